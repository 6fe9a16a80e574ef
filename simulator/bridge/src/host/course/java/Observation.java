package isnork.sim;

import isnork.sim.GameObject.Direction;
import java.awt.geom.Point2D;

/** What a snorkeler sees of one creature, or of one snorkeler, in one minute. */
public class Observation extends HostedObject {
    Point2D location;
    /** A creature's number, counted across all species, or a snorkeler's index with a minus sign. */
    int id;
    String name;
    boolean dangerous;
    /** The creature's last completed step, or null if that is not known. */
    Direction direction;
    /** The happiness that the creature has paid the observer in this minute. Danger makes it negative. */
    double happiness;

    public Point2D getLocation() {
        return location;
    }

    public int getId() {
        return id;
    }

    public String getName() {
        return name;
    }

    public boolean isDangerous() {
        return dangerous;
    }

    public Direction getDirection() {
        return direction;
    }

    public double happinessD() {
        return happiness;
    }

    public int happiness() {
        return (int) happiness;
    }

    @Override
    public String toString() {
        return getName() + " " + getId() + " at " + getLocation();
    }
}
