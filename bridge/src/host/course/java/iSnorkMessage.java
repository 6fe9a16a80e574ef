package isnork.sim;

import java.awt.geom.Point2D;

/** A letter from the minute before, with the sender's id and her cell at that time. */
public class iSnorkMessage {
    String letter;
    int sender;
    Point2D location;

    public String getMsg() {
        return letter;
    }

    public int getSender() {
        return sender;
    }

    public Point2D getLocation() {
        return location;
    }
}
