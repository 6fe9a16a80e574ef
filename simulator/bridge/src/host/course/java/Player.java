package isnork.sim;

import isnork.sim.GameObject.Direction;
import java.awt.geom.Point2D;
import java.util.Random;
import java.util.Set;

/** One snorkeler in one dive. */
public abstract class Player {
    /** The index of the snorkeler who is being built. */
    static int nextIndex;

    protected Random random;
    int id;
    double happiness;
    /** Known before the id is set, so that a constructor can put her in a hash table. */
    private final int hash = nextIndex;

    public abstract String getName();

    public abstract void newGame(Set<SeaLifePrototype> species, int penalty, int d, int r, int n);

    public abstract String tick(
        Point2D position, Set<Observation> seen, Set<iSnorkMessage> messages, Set<Observation> team);

    public abstract Direction getMove();

    public int getId() {
        return id;
    }

    public double getHappiness() {
        return happiness;
    }

    public void Register(Random random) {
        this.random = random;
    }

    @Override
    public String toString() {
        return getName();
    }

    /** Some teams deal out roles in hash order. */
    @Override
    public int hashCode() {
        return hash;
    }
}
