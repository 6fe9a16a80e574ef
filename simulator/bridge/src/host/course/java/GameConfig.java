package isnork.sim;

/** The setting of the dive under way. */
public class GameConfig {
    public static int d;
    static int r, divers, penalty;

    public int getD() {
        return d;
    }

    public int getR() {
        return r;
    }

    public int getNumDivers() {
        return divers;
    }

    public int getPenalty() {
        return penalty;
    }
}
