package isnork.sim;

import java.security.SecureRandom;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator.SplittableGenerator;
import java.util.stream.Stream;

/**
 * The classes that HostedSeeding puts in place of the JDK's random generators. Where the JDK would
 * choose a seed, they take one from HostedChance. Given a seed, they draw the same numbers as the
 * JDK's classes.
 */
public final class HostedGenerators {
    private HostedGenerators() {}

    /** Stands in for Random. */
    public static class SeededRandom extends Random {
        private static final long serialVersionUID = 1;

        public SeededRandom() {
            super(HostedChance.nextLong());
        }

        public SeededRandom(long seed) {
            super(seed);
        }
    }

    /** Stands in for SecureRandom, which makes all of its numbers from `nextBytes`. */
    public static class SeededSecureRandom extends SecureRandom {
        private static final long serialVersionUID = 1;
        private final Random source = new SeededRandom();

        public SeededSecureRandom() {}

        /** Ignores the seed, which in a SecureRandom only adds to the system's own randomness. */
        public SeededSecureRandom(byte[] seed) {}

        @Override
        public void nextBytes(byte[] bytes) {
            source.nextBytes(bytes);
        }
    }

    /** Stands in for ThreadLocalRandom. A player may keep the instance, so it has no state of its own. */
    public static final class SeededThreadLocalRandom extends Random {
        private static final long serialVersionUID = 1;
        private static final SeededThreadLocalRandom INSTANCE = new SeededThreadLocalRandom();

        public static SeededThreadLocalRandom current() {
            return INSTANCE;
        }

        @Override
        protected int next(int bits) {
            return (int) (HostedChance.nextLong() >>> (Long.SIZE - bits));
        }

        /** Random's own method would keep a spare number for the next call, even in a later dive. */
        @Override
        public double nextGaussian() {
            return new SeededRandom().nextGaussian();
        }
    }

    /** Stands in for SplittableRandom. */
    public static final class SeededSplittableRandom implements SplittableGenerator {
        private final SplittableRandom source;

        public SeededSplittableRandom() {
            this(HostedChance.nextLong());
        }

        public SeededSplittableRandom(long seed) {
            this(new SplittableRandom(seed));
        }

        private SeededSplittableRandom(SplittableRandom source) {
            this.source = source;
        }

        @Override
        public int nextInt() {
            return source.nextInt();
        }

        @Override
        public long nextLong() {
            return source.nextLong();
        }

        @Override
        public SeededSplittableRandom split() {
            return new SeededSplittableRandom(source.split());
        }

        @Override
        public SeededSplittableRandom split(SplittableGenerator bits) {
            return new SeededSplittableRandom(source.split(bits));
        }

        @Override
        public Stream<SplittableGenerator> splits(long count) {
            return wrap(source.splits(count));
        }

        @Override
        public Stream<SplittableGenerator> splits(SplittableGenerator bits) {
            return wrap(source.splits(bits));
        }

        @Override
        public Stream<SplittableGenerator> splits(long count, SplittableGenerator bits) {
            return wrap(source.splits(count, bits));
        }

        private static Stream<SplittableGenerator> wrap(Stream<SplittableGenerator> generators) {
            return generators.map(generator -> new SeededSplittableRandom((SplittableRandom) generator));
        }
    }
}
