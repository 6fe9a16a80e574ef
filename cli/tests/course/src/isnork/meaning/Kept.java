package isnork.meaning;

import java.io.ObjectStreamClass;
import java.io.Serializable;

/** Uses of fields whose meaning must not change when check.py makes the fields tunable. */
public class Kept {
    static final int K = 98;
    static final int DOUBLED = K // This initialiser has a comment and a line break.
        * 2;
    static final String NAME = "reef";
    static final String LABEL = NAME + K;
    static final boolean VERBOSE = false;
    static final float TINY = 1.5e-20f;
    static final double ZERO = -0;
    static final long WRAPPED = -0x80000000;
    static final String MIXED = "\"\\\n" + (char) K + (byte) -K + ~K + K * 1e-20f + K * 0.1 + (K >>> 1L)
        + (!VERBOSE ? 'x' : 'y') + (NAME + 1 == "reef1") + Long.MIN_VALUE + Double.NaN;
    static Byte boxed = 3;

    static final StringBuilder EVENTS = new StringBuilder();
    final int own = 7;

    static class Lazy {
        static final int SIZE = 4;
        static final Kept INSTANCE = new Kept();

        static {
            EVENTS.append("initialised ");
        }
    }

    static class Stored implements Serializable {
        static final int VERSION = 2;
    }

    static class Early {
        final int seenByConstructor = read();
        final int late = 5;

        int read() {
            return this.late;
        }
    }

    static class Child extends Kept {
        int inherited() {
            return super.own;
        }
    }

    static Kept next(int argument) {
        EVENTS.append("next(" + argument + ") ");
        return null;
    }

    static void show(String what, Object value) {
        System.out.println("kept " + what + ": " + String.valueOf(value).replace('\n', ' '));
    }

    public static void show() throws ReflectiveOperationException {
        show("qualifier", next(K).K + next(next(1).DOUBLED).NAME + " " + EVENTS);
        try {
            show("null qualifier", next(2).own);
        } catch (NullPointerException e) {
            show("null qualifier", "throws");
        }
        show("class not initialised", Lazy.SIZE + " " + EVENTS);
        show("class initialised by a qualifier", Lazy.INSTANCE.own + " " + EVENTS);
        show("read before the declaration", new Early().seenByConstructor + new Child().inherited());
        show("serial version", ObjectStreamClass.lookup(Stored.class).getSerialVersionUID() + Stored.VERSION);

        final String local = NAME + "s";
        String label = LABEL;
        show("interned", (label == "reef98") + " " + (local == "reefs") + " " + (NAME + 1 == "reef1"));
        show("not interned", next(3).NAME + "s" == "reefs");
        show("wide conditional", label.isEmpty() ? 'a' : new Kept().own);
        show("values", TINY + " " + ZERO + " " + WRAPPED + " " + boxed + " " + MIXED);

        int isnork = DOUBLED;
        show("line", isnork + " " + new Throwable().getStackTrace()[0].getLineNumber());
        if (VERBOSE) {
            show("dead code", Year.NINTH);
        }
    }
}

/** Only dead code mentions this class, so the player counts as one from 2010. */
class Year {
    static final Object NINTH = isnork.sim.GameObject.Direction.STAYPUT;
}
