package isnork.sim;

import isnork.sim.GameObject.Direction;
import java.awt.geom.Point2D;

/** One creature of a species. The host makes none, but some players keep their own records in this form. */
public class SeaLife extends SeaLifePrototype {
    int id;
    Point2D location;
    Direction direction;

    public SeaLife() {}

    /** Creates a creature with a copy of the properties of `species`. */
    public SeaLife(SeaLifePrototype species) {
        name = species.name;
        minCount = species.minCount;
        maxCount = species.maxCount;
        speed = species.speed;
        dangerous = species.dangerous;
        happiness = species.happiness;
    }

    public int getId() {
        return id;
    }

    public void setId(int id) {
        this.id = id;
    }

    public Point2D getLocation() {
        return location;
    }

    public void setLocation(Point2D location) {
        this.location = location;
    }

    public Direction getDirection() {
        return direction;
    }

    public void setDirection(Direction direction) {
        this.direction = direction;
    }

    @Override
    public SeaLife clone() {
        return (SeaLife) super.clone();
    }
}
