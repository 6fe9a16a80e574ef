package isnork.meaning;

/** Every field here but FINE must be refused, because tuning it would change or break the program. */
public class Refused {
    static final int FINE = 1;
    static final int LETTER = 98;
    static final int THROUGH_LOCAL = 99;
    static final int SWITCH_RESULT = 100;
    static final int YIELDED = 101;
    static final int NARROWED = 2;
    static final int BOXED = 3;
    static final int BASE = 4;
    static final int DERIVED_LABEL = BASE + 1;
    static final int ANNOTATED = 6;
    static final int OVERLOADED = 7;
    static final boolean FOR_EVER = true;
    static final boolean ASSIGNS = true;
    static final long HUGE = 9007199254740993L;
    static final double MINUS_ZERO = -0.0;

    @interface Weight {
        int value();
    }

    interface ByteSource {
        byte get();
    }

    static void take(ByteSource source) {}

    static void take(java.util.function.Supplier<Object> source) {}

    @Weight(ANNOTATED)
    static int loop() {
        while (FOR_EVER) {}
    }

    public static void use(int d) {
        final int local = THROUGH_LOCAL + 1;
        System.out.println(d < 0 ? 'a' : LETTER);
        System.out.println("" + (d < 0 ? Character.valueOf('a') : local));
        System.out.println("" + switch (d) {
            case 0 -> 'a';
            case 1 -> SWITCH_RESULT;
            default -> {
                yield YIELDED;
            }
        });
        byte narrowed = NARROWED;
        Short boxed = BOXED;
        switch (d) {
            case DERIVED_LABEL:
        }
        take(() -> OVERLOADED);
        int assigned;
        if (ASSIGNS) {
            assigned = FINE;
        }
        System.out.println(assigned + HUGE + MINUS_ZERO);
    }
}
