package isnork.sim;

import java.util.ArrayList;

public abstract class GameObject {
    /** A step. North is -y. */
    public enum Direction {
        E(1, 0, 0), NE(1, -1, 45), N(0, -1, 90), NW(-1, -1, 135),
        W(-1, 0, 180), SW(-1, 1, 225), S(0, 1, 270), SE(1, 1, 315),
        STAYPUT(0, 0, 0);

        /** A player from 2010 can loop for ever on a ninth direction. */
        static boolean offersStayput;

        public final int dx, dy;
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

        /** Directions are told apart by their degrees, so E and STAYPUT go together. */
        public static ArrayList<Direction> allBut(Direction unwanted) {
            var others = new ArrayList<Direction>();
            for (Direction one : values()) {
                if ((one != STAYPUT || offersStayput) && (unwanted == null || one.degrees != unwanted.degrees)) {
                    others.add(one);
                }
            }
            return others;
        }
    }
}
