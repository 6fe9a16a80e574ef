package isnork.meaning;

/** Fields with extreme values or odd names. The space that is written for them must be accepted. */
public class Extremes {
    static final int OFFSET = 2;
    static final char LETTER = 'a' + OFFSET;
    static final int NARROWED = 4;
    static char variable = 'a' + NARROWED;

    static final long TOO_LARGE = 9007199254740993L;
    static final long LARGEST = 9007199254740991L;
    static final long SMALLEST = -9007199254740992L;
    static final long TOO_SMALL = -9223372036854775808L;
    static final int INT = -2147483648;
    static final short SHORT = 32767;
    static final byte BYTE = -128;
    static final float FLOAT = 3.4028235e38f;
    static final float TINY_FLOAT = 1.4e-45f;
    static final double DOUBLE = -1.7976931348623157e308;
    static final double TINY_DOUBLE = 4.9e-324;
    static final double NOT_A_NUMBER = 0.0 / 0;
    static final double INFINITE = Double.POSITIVE_INFINITY;

    static int isnork = 3;
    static int java = 3;
    static int format_version = 3;
    static int cost$ = 3;
    static int größe = 3;
    static int twin = 3;
    static int TWIN = 4;

    /** In this class, the name of isnork's package means another class. */
    static class Shadowed {
        static class isnork {}

        static int reach = 3;
    }

    public static String show() {
        return "" + LETTER + variable + " " + TOO_LARGE + " " + LARGEST + " " + SMALLEST + " " + TOO_SMALL
            + " " + INT + " " + SHORT + " " + BYTE + " " + FLOAT + " " + TINY_FLOAT + " " + DOUBLE
            + " " + TINY_DOUBLE + " " + NOT_A_NUMBER + " " + INFINITE + " " + isnork + java + format_version
            + cost$ + größe + twin + TWIN + Shadowed.reach + new Object() { int anonymous = 3; }.anonymous;
    }
}
