package isnork.sim;

import isnork.sim.GameObject.Direction;
import java.awt.geom.Point2D;

/** A creature or a snorkeler in one minute. Its happiness is what it has just paid her. */
public class Observation {
    Point2D location;
    int id;
    String name;
    boolean dangerous;
    Direction direction;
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
