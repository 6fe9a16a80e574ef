package isnork.sim;

/** Holds the course's methods for debugging output. As in the course's simulator, they print nothing. */
public class GameEngine {
    public static void println(Object line) {}

    public static void println(String line) {}

    public static void println(double number) {}
}
