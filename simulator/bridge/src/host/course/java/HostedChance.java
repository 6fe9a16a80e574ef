package isnork.sim;

import java.time.Instant;
import java.util.Calendar;
import java.util.Collections;
import java.util.Date;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.random.RandomGenerator;

/**
 * The source of everything that would otherwise differ between two plays of one dive: unseeded random
 * numbers, seeds from the clock, and identity hash codes.
 *
 * <p>Each snorkeler has her own instance, which is seeded from her key. HostedSeeding redirects a
 * player's calls to the public methods, which draw from the snorkeler whose code is running.
 */
public final class HostedChance {
    /**
     * The instance that each thread draws from. A thread that a player starts gets its own, so that a
     * thread which outlives its dive takes no numbers from a later dive.
     */
    private static final ThreadLocal<HostedChance> CURRENT = new InheritableThreadLocal<>() {
        @Override
        protected HostedChance initialValue() {
            return new HostedChance(0);
        }

        @Override
        protected HostedChance childValue(HostedChance parent) {
            return new HostedChance(parent.threadSeeds.nextLong());
        }
    };

    /** The number of bits in a reading of the clock that serves as a seed, as in today's milliseconds. */
    private static final int CLOCK_BITS = 41;

    // The three streams are separate, so that hashing one more object changes no random number.
    private final SplittableRandom numbers;
    private final SplittableRandom hashes;
    private final SplittableRandom threadSeeds;

    HostedChance(long seed) {
        numbers = new SplittableRandom(seed);
        hashes = numbers.split();
        threadSeeds = numbers.split();
    }

    /** Makes the calling thread draw from this instance. */
    void makeCurrent() {
        CURRENT.set(this);
    }

    /** Returns 64 random bits, such as the seed of a new generator. */
    static long nextLong() {
        return CURRENT.get().numbers.nextLong();
    }

    /** Returns a hash code for a new object. It is positive, as the JVM's own are. */
    static int nextHash() {
        return CURRENT.get().hashes.nextInt(1, Integer.MAX_VALUE);
    }

    /** Replaces Math.random and StrictMath.random. */
    public static double random() {
        return CURRENT.get().numbers.nextDouble();
    }

    /** Replaces the Collections.shuffle that takes no generator. */
    public static void shuffle(List<?> list) {
        Collections.shuffle(list, new Random(nextLong()));
    }

    /** Replaces RandomGenerator.getDefault. */
    public static RandomGenerator getDefault() {
        return new Random(nextLong());
    }

    /** Replaces UUID.randomUUID. The fixed bits mark the result as a random UUID, of version 4. */
    public static UUID randomUUID() {
        long high = nextLong() & ~0xF000L | 0x4000L;
        long low = nextLong() >>> 2 | Long.MIN_VALUE;
        return new UUID(high, low);
    }

    /** Replaces System.identityHashCode. */
    public static int identityHashCode(Object object) {
        return object instanceof HostedObject hosted ? hosted.identityHash() : System.identityHashCode(object);
    }

    /** Replaces a reading of the clock that the player uses as a seed. See HostedClockSeeds. */
    public static long clockSeed() {
        return nextLong() >>> (Long.SIZE - CLOCK_BITS);
    }

    /** Replaces `date.getTime()` where that is a seed. */
    public static long clockSeed(Date date) {
        return clockSeed();
    }

    /** Replaces `calendar.getTimeInMillis()` where that is a seed. */
    public static long clockSeed(Calendar calendar) {
        return clockSeed();
    }

    /** Replaces `instant.toEpochMilli()` where that is a seed. */
    public static long clockSeed(Instant instant) {
        return clockSeed();
    }
}
