package isnork.sim;

import java.awt.geom.Point2D;
import java.util.Locale;

/** A letter from the minute before, with the sender's id and her cell at that time. */
public class iSnorkMessage {
    String letter;
    int sender;
    Point2D location;

    public iSnorkMessage(String text) {
        letter = HostedDive.isLetter(text) ? text.toLowerCase(Locale.ROOT) : null;
    }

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
