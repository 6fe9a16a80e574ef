package isnork.sim;

import java.util.Objects;

/**
 * Holds the current dive's values of the tuned fields. The code that HostedRewriter generates reads
 * these values, and calls the public methods.
 */
public final class HostedValues {
    /** Each parameter's value as a number, in the order of the space. True is 1, and false is 0. */
    public static double[] numbers;
    /** Each parameter's value as an interned string, in the order of the space. */
    public static String[] texts;

    private HostedValues() {}

    /** Stores the `parameters` of a `dive` message. `names` gives their order. */
    static void set(String[] names, HostedJson values) {
        numbers = new double[names.length];
        texts = new String[names.length];
        for (int i = 0; i < names.length; i++) {
            texts[i] = String.valueOf(values.fields().get(names[i])).intern();
            try {
                numbers[i] = Double.parseDouble(texts[i]);
            } catch (NumberFormatException e) {
                numbers[i] = texts[i].equals("true") ? 1 : 0;
            }
        }
    }

    /** Returns `value`. The qualifier is an argument only so that the caller evaluates it. */
    public static <T> T after(Object qualifier, T value) {
        return value;
    }

    /** Returns `value`, or throws a NullPointerException if the qualifier is null. */
    public static <T> T afterNullCheck(Object qualifier, T value) {
        Objects.requireNonNull(qualifier);
        return value;
    }

    /** Interns a string. HostedRefusals can tell a call of this method from the player's own calls. */
    public static String intern(String text) {
        return text.intern();
    }
}
