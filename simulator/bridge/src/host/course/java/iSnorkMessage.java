package isnork.sim;

import java.awt.geom.Point2D;
import java.util.Locale;

/** A message that a snorkeler sent in the previous minute. */
public class iSnorkMessage extends HostedObject {
    /** The letter in lower case, or null if the sender's string was not a single letter. */
    String letter;
    /** The sender's id, which is her index with a minus sign. */
    int sender;
    /** The sender's cell when she sent the message. */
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
