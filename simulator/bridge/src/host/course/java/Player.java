package isnork.sim;

import isnork.sim.GameObject.Direction;
import java.awt.geom.Point2D;
import java.util.Random;
import java.util.Set;

/** The class that every course player extends. One instance plays one snorkeler in one dive. */
public abstract class Player extends HostedObject {
    /** The index of the snorkeler whose constructor is about to run. */
    static int nextIndex;

    /** A generator that follows from the dive's seed. It is set after the constructor has run. */
    protected Random random;
    /** Her index with a minus sign. It is set after the constructor has run. */
    int id;
    /** Her total happiness so far, under the classic rules. */
    double happiness;
    /** Her hash code. It is fixed before a subclass's constructor runs, which may put her in a hash table. */
    private final int hash = nextIndex;

    public abstract String getName();

    /** Is called once, before the dive, with the species and the setting. */
    public abstract void newGame(Set<SeaLifePrototype> species, int penalty, int d, int r, int n);

    /** Is called in every minute with what she sees and hears. Returns a letter to send, or null. */
    public abstract String tick(
        Point2D position, Set<Observation> seen, Set<iSnorkMessage> messages, Set<Observation> team);

    /** Is called after `tick`, unless she is in the middle of a move. Returns her step, or null to wait. */
    public abstract Direction getMove();

    public int getId() {
        return id;
    }

    public double getHappiness() {
        return happiness;
    }

    /** Sets `random`. The capital letter is the course's own spelling. */
    public void Register(Random random) {
        this.random = random;
    }

    @Override
    public String toString() {
        return getName();
    }

    /** Returns her index. Some teams assign roles in hash order, so that order must be the same in every run. */
    @Override
    public int hashCode() {
        return hash;
    }
}
