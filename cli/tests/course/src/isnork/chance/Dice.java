package isnork.chance;

import static java.lang.Math.random;

import isnork.sim.GameObject.Direction;
import isnork.sim.Observation;
import isnork.sim.SeaLifePrototype;
import isnork.sim.iSnorkMessage;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Calendar;
import java.util.Collection;
import java.util.Collections;
import java.util.Date;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;

/** Prints a draw from every source of chance that isnork seeds, and results that seeding must not change. */
public class Dice {
    static final Random STATIC = new Random();
    static final long STATIC_SEED = System.currentTimeMillis();
    static final Random FROM_STATIC_SEED = new Random(STATIC_SEED);
    static final Random INITIALISED;

    static {
        INITIALISED = new java.util.Random();
    }

    interface Shared {
        Random IN_INTERFACE = new Random();
        Object LOCK = new Object();
    }

    static class Subclass extends Random {}

    static class ClockSubclass extends Random {
        ClockSubclass() {
            super(System.nanoTime());
        }
    }

    static class Node implements Cloneable {
        final int number;

        Node(int number) {
            this.number = number;
        }

        Node copy() throws CloneNotSupportedException {
            return (Node) super.clone();
        }
    }

    enum Mood { CALM, KEEN, LOST, TIRED, WARY, BOLD, COLD, GLAD, SHY, WET, DRY, LATE }

    record Plan(Mood mood, Direction direction) {}

    static void show(String kind, String what, Object value) {
        System.out.println(kind + "|" + what + "|" + value);
    }

    /** Prints values that must follow from the dive's seed, and differ between snorkelers and seeds. */
    public static void draw(int id) throws InterruptedException {
        DoubleSupplier reference = Math::random;
        Supplier<Random> constructor = Random::new;
        var shuffled = new ArrayList<>(IntStream.range(0, 20).boxed().toList());
        Collections.shuffle(shuffled);
        show("drawn", "Math.random", Math.random());
        show("drawn", "StrictMath.random", java.lang.StrictMath.random());
        show("drawn", "static import", random());
        show("drawn", "method reference", reference.getAsDouble());
        show("drawn", "constructor reference", constructor.get().nextLong());
        show("drawn", "shuffle", shuffled);
        show("drawn", "static field", STATIC.nextLong());
        show("drawn", "static initialiser", INITIALISED.nextLong());
        show("drawn", "interface", Shared.IN_INTERFACE.nextLong());
        show("drawn", "subclass", new Subclass().nextLong());
        show("drawn", "anonymous subclass", new Random() {}.nextLong());
        show("drawn", "ThreadLocalRandom", ThreadLocalRandom.current().nextLong(5, Long.MAX_VALUE));
        show("drawn", "gaussian", ThreadLocalRandom.current().nextGaussian());
        show("drawn", "SplittableRandom", new SplittableRandom().split().nextDouble(2, 3));
        show("drawn", "SecureRandom", new SecureRandom().nextLong());
        show("drawn", "RandomGenerator", RandomGenerator.getDefault().nextLong());
        show("drawn", "UUID", UUID.randomUUID());
        show("drawn", "hash", new Object().hashCode() + " " + System.identityHashCode(new Node(0)));
        show("drawn", "message's hash", new iSnorkMessage("a").hashCode() + " " + new Observation().hashCode());

        var nodes = new HashSet<Node>();
        IntStream.range(0, 20).forEach(number -> nodes.add(new Node(number)));
        show("drawn", "order of objects", nodes.stream().map(node -> node.number).toList());

        var thread = new Thread(() -> show("drawn", "thread", Math.random()));
        thread.start();
        thread.join();
        drawWithClockSeeds(id);
    }

    private static void drawWithClockSeeds(int id) {
        // The rewriter must find its way past both kinds of switch, whose lengths vary.
        int salt = switch (id) { case -1 -> 3; case 0 -> 5; case 1 -> 7; default -> 9; };
        salt += switch (id) { case -1000 -> 3; case 1000 -> 5; default -> 9; };
        salt += 1000;

        long seed = System.nanoTime() % 1_000_000_007;
        var reseeded = new Random(1);
        reseeded.setSeed(System.currentTimeMillis());
        show("drawn", "milliseconds", new Random(System.currentTimeMillis()).nextLong());
        show("drawn", "arithmetic", new Random((int) System.nanoTime() * 31L + salt).nextLong());
        show("drawn", "local seed", new Random(seed).nextLong());
        show("drawn", "static seed", FROM_STATIC_SEED.nextLong());
        show("drawn", "setSeed", reseeded.nextLong());
        show("drawn", "super", new ClockSubclass().nextLong());
        show("drawn", "Date", new Random(new Date().getTime()).nextLong());
        show("drawn", "Calendar", new Random(Calendar.getInstance().getTimeInMillis()).nextLong());
        show("drawn", "Instant", new SplittableRandom(Instant.now().toEpochMilli()).nextLong());
    }

    /** Prints orders that must be the same in every play of a dive. */
    public static void order(Collection<SeaLifePrototype> species) {
        show("ordered", "directions", new HashSet<>(List.of(Direction.values())));
        show("ordered", "own enum", new HashSet<>(List.of(Mood.values())));
        show("ordered", "records", new HashSet<>(List.of(Mood.values()).stream().map(mood -> new Plan(mood, Direction.N)).toList()));
        show("ordered", "species", new HashSet<>(species).stream().map(SeaLifePrototype::getName).toList());
        show("ordered", "property", System.setProperty("dived", "yes"));
    }

    /** Prints results that must be the same as in a plain JVM. */
    public static void main(String[] arguments) throws Exception {
        show("fixed", "Random", new Random(42).nextInt(1000) + " " + new Random(42).nextGaussian());
        var splittable = new SplittableRandom(42);
        show("fixed", "SplittableRandom",
            splittable.nextInt(1000) + " " + splittable.split().nextDouble() + " " + splittable.ints(3, 0, 9).sum());

        var node = new Node(1);
        int hash = node.hashCode();
        show("fixed", "clone", (node.copy().hashCode() != hash) + " " + node.equals(node.copy()) + " " + Shared.LOCK.equals(Shared.LOCK));

        // This reading is a seed too, but it must stay real, because it also measures time.
        long start = System.currentTimeMillis();
        new Random(start).nextInt();
        Thread.sleep(20);
        long elapsed = System.currentTimeMillis() - start;
        show("fixed", "clock", 10 <= elapsed && elapsed < 3_600_000);
        show("fixed", "code source", Dice.class.getProtectionDomain().getCodeSource().getLocation().getProtocol());
    }
}
