package isnork.sim;

/** Gives a player the setting of the current dive. */
public class GameConfig {
    /** The ocean reaches from -d to d, in both x and y. */
    public static int d;
    /** The distance that a snorkeler can see, in cells, rounded down. */
    static int r;
    /** The number of snorkelers in the team. */
    static int divers;
    /** The happiness that a snorkeler loses if she is not on the boat at the end. */
    static int penalty;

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
