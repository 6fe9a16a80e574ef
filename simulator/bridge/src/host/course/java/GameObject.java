package isnork.sim;

import java.util.ArrayList;

/** Exists only to hold Direction, which players import from this class. */
public abstract class GameObject {
    /** The direction of a step. North is -y, and degrees run anticlockwise from east. */
    public enum Direction {
        E(1, 0, 0), NE(1, -1, 45), N(0, -1, 90), NW(-1, -1, 135),
        W(-1, 0, 180), SW(-1, 1, 225), S(0, 1, 270), SE(1, 1, 315),
        STAYPUT(0, 0, 0);

        /**
         * Whether `allBut` includes STAYPUT. It must not do so for a player from 2010, which knows
         * only eight directions and can loop for ever on a ninth.
         */
        static boolean offersStayput;

        public final int dx;
        public final int dy;
        private final int degrees;

        Direction(int dx, int dy, int degrees) {
            this.dx = dx;
            this.dy = dy;
            this.degrees = degrees;
        }

        public int getDx() {
            return dx;
        }

        public int getDy() {
            return dy;
        }

        public int getDegrees() {
            return degrees;
        }

        public boolean isDiag() {
            return dx != 0 && dy != 0;
        }

        /**
         * Returns a new list of every direction except `unwanted`, which may be null.
         *
         * <p>As in the course's simulator, directions are compared by their degrees. E and STAYPUT both
         * have 0 degrees, so leaving out either one leaves out both.
         */
        public static ArrayList<Direction> allBut(Direction unwanted) {
            var others = new ArrayList<Direction>();
            for (Direction direction : values()) {
                boolean isOffered = direction != STAYPUT || offersStayput;
                boolean isUnwanted = unwanted != null && direction.degrees == unwanted.degrees;
                if (isOffered && !isUnwanted) {
                    others.add(direction);
                }
            }
            return others;
        }
    }
}
