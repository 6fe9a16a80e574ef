package isnork.sim;

import isnork.sim.GameObject.Direction;
import java.awt.Point;
import java.awt.geom.Point2D;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;

/**
 * Plays one team's dive. It turns the protocol's messages into the calls that the course's simulator
 * would make, and turns the players' replies into actions.
 *
 * <p>The same seed must give the same dive. So every set that a player is given keeps its order of
 * insertion, and each snorkeler's code runs with her own HostedChance.
 */
final class HostedDive {
    /** The number of minutes in a dive, which runs from minute 0 to minute 480. */
    private static final int MINUTES = 481;
    /** The number of creatures of each species that pay a snorkeler happiness. */
    private static final int PAYING_PLACES = 3;
    /** The minutes that a diagonal step takes. No step takes longer. */
    private static final int LONGEST_STEP_MINUTES = 3;
    /** The minutes for which Direction.STAYPUT keeps a snorkeler in her cell. */
    private static final int STAYPUT_MINUTES = 2;
    /** The distance, in cells, within which a dangerous creature costs happiness. */
    private static final double DANGER_DISTANCE = 1.5;

    /**
     * The host's own copy of a species, which it needs because players can change a SeaLifePrototype.
     * Creature ids run on across species, and `firstId` is the id of this species' first creature.
     */
    private record Species(String name, int happiness, boolean dangerous, boolean moves, int firstId) {}

    /** The uses of a snorkeler's key. Each takes the next 16 of its 64 hexadecimal digits. */
    private enum KeyPart { REGISTERED_RANDOM, CHANCE, SPECIES }

    /** A player object, and what the host tracks about her. */
    private final class Snorkeler {
        final Player player;
        final HostedChance chance;
        /** The ids of the creatures that she has seen while away from the boat. */
        final BitSet metIds = new BitSet();
        /** For each species, the number of creatures that have paid her. */
        final int[] placesUsed = new int[species.size()];
        /** Everyone's cells in the previous minute. */
        List<Point> previousCells;
        /** The first minute in which she is asked for a move again after a STAYPUT. */
        int restsUntil;

        Snorkeler(Player player, HostedChance chance) {
            this.player = player;
            this.chance = chance;
        }
    }

    private final Constructor<? extends Player> constructor;
    /** The team's first `dive` message. */
    private final HostedJson briefing;
    private final List<Species> species = new ArrayList<>();
    /** The species as players see them. As in the course's simulator, the whole team shares one set. */
    private final Set<SeaLifePrototype> prototypes = new LinkedHashSet<>();
    /** The snorkelers by index. An entry is null if another strategy plays that seat. */
    private final Snorkeler[] team;
    /** The string that each call of `tick` returned, by minute and then by index. */
    private final String[][] sent;
    /** The lowest index that can still join this dive. */
    private int nextSeat;
    /** Whether a letter has failed to arrive, which shows that the dive is played with `--mute`. */
    private boolean isMuted;

    HostedDive(HostedJson briefing, Constructor<? extends Player> constructor) {
        org.apache.log4j.Logger.beginDive(briefing.bool("watched"));
        this.briefing = briefing;
        this.constructor = constructor;
        team = new Snorkeler[briefing.integer("n")];
        sent = new String[MINUTES][team.length];

        GameConfig.d = briefing.integer("d");
        GameConfig.r = briefing.integer("r");
        GameConfig.divers = team.length;
        GameConfig.penalty = briefing.integer("rescue_penalty");

        // The set hashes the species, and those hash codes must not depend on an earlier dive.
        new HostedChance(seedFrom(briefing.text("key"), KeyPart.SPECIES)).makeCurrent();
        int firstId = 0;
        for (HostedJson entry : briefing.<HostedJson>list("species")) {
            SeaLifePrototype prototype = toPrototype(entry);
            prototypes.add(prototype);
            species.add(
                new Species(prototype.name, prototype.happiness, prototype.dangerous, prototype.speed > 0, firstId));
            firstId += prototype.maxCount;
        }
    }

    /** Returns one of the seeds in a key. A cipher derives the key, so it does not reveal the dive's seed. */
    private static long seedFrom(String key, KeyPart part) {
        int start = 16 * part.ordinal();
        return Long.parseUnsignedLong(key, start, start + 16, 16);
    }

    private static SeaLifePrototype toPrototype(HostedJson entry) {
        var prototype = new SeaLifePrototype();
        prototype.name = entry.text("name");
        prototype.happiness = entry.integer("happiness");
        prototype.dangerous = entry.bool("dangerous");
        prototype.speed = entry.bool("moves") ? 1 : 0;
        prototype.minCount = entry.integer("min_count");
        prototype.maxCount = entry.integer("max_count");
        return prototype;
    }

    /**
     * Returns whether a `dive` message with this index belongs to this dive. A team's messages come in
     * order of index, before any turn, so any other `dive` message starts a new dive.
     */
    boolean canSeat(int index) {
        return index >= nextSeat;
    }

    /** Constructs the player with this index and this key, and calls her `newGame`. */
    void seat(int index, String key) throws ReflectiveOperationException {
        nextSeat = index + 1;
        var chance = new HostedChance(seedFrom(key, KeyPart.CHANCE));
        chance.makeCurrent();
        Player.nextIndex = index;
        Player player = constructor.newInstance();
        player.id = -index;

        // The course's simulator uses the dive's seed here, but that would give away the ocean. The
        // first snorkeler's key takes its place.
        long seed = seedFrom(briefing.text("key"), KeyPart.REGISTERED_RANDOM);
        player.Register(new Random(seed + 3L * index));

        team[index] = new Snorkeler(player, chance);
        player.newGame(
            prototypes, briefing.integer("rescue_penalty"), briefing.integer("d"), briefing.integer("r"), team.length);
    }

    /** Plays one snorkeler's `turn` message, and returns her `action` message. */
    String play(HostedJson turn) {
        // Nobody can join after the first turn.
        nextSeat = Integer.MAX_VALUE;
        int index = turn.integer("index");
        int minute = turn.integer("minute");
        Snorkeler snorkeler = team[index];
        snorkeler.chance.makeCurrent();

        String text = tick(index, minute, turn);
        sent[minute][index] = text;
        String action = "{\"type\":\"action\",\"minute\":" + minute;
        if (isLetter(text)) {
            action += ",\"letter\":\"" + text.toUpperCase(Locale.ROOT) + "\"";
        }

        if (turn.bool("can_step") && minute >= snorkeler.restsUntil) {
            Direction step = snorkeler.player.getMove();
            if (step == Direction.STAYPUT) {
                snorkeler.restsUntil = minute + STAYPUT_MINUTES;
            } else if (step != null) {
                action += ",\"step\":\"" + step + "\"";
            }
        }
        return action + "}";
    }

    /** Calls a player's `tick` with all that she sees and hears in `turn`, and returns what she sends. */
    private String tick(int index, int minute, HostedJson turn) {
        Snorkeler snorkeler = team[index];
        List<Point> cells = turn.<List<Double>>list("cells").stream().map(HostedDive::toCell).toList();
        Point here = cells.get(index);

        Set<Observation> seen = new LinkedHashSet<>();
        for (HostedJson creature : turn.<HostedJson>list("creatures")) {
            seen.add(observeCreature(snorkeler, here, creature, minute));
        }

        Set<Observation> everyone = new LinkedHashSet<>();
        for (int other = 0; other < team.length; other++) {
            everyone.add(observeSnorkeler(other, cells.get(other)));
            if (other != index && here.distance(cells.get(other)) <= briefing.number("r")) {
                seen.add(observeSnorkeler(other, cells.get(other)));
            }
        }

        Set<iSnorkMessage> messages = minute == 0
            ? new LinkedHashSet<>()
            : deliver(turn.list("letters"), sent[minute - 1], snorkeler.previousCells);
        snorkeler.previousCells = cells;

        return snorkeler.player.tick(toDoublePoint(here), seen, messages, everyone);
    }

    /** Returns the observation of a creature, and adds what it pays or costs to the player's happiness. */
    private Observation observeCreature(Snorkeler snorkeler, Point here, HostedJson creature, int minute) {
        int speciesNumber = creature.integer("species");
        Species kind = species.get(speciesNumber);
        Point there = toCell(creature.list("cell"));
        String heading = creature.text("heading");

        var observation = new Observation();
        observation.id = kind.firstId + creature.integer("id");
        observation.name = kind.name;
        observation.dangerous = kind.dangerous;
        observation.direction = heading == null ? null : Direction.valueOf(heading);

        // The course's simulator gives a creature's location as a Point until the creature has made a
        // step, and as a Point2D.Double afterwards. The standard rules show no headings, so there a
        // moving creature is taken to have made a step once it has had the time for one.
        boolean hasMoved = heading != null || (kind.moves && minute >= LONGEST_STEP_MINUTES);
        observation.location = hasMoved ? toDoublePoint(there) : there;

        boolean isOnBoat = here.x == 0 && here.y == 0;
        if (isOnBoat) {
            return observation;
        }
        int placesUsed = snorkeler.placesUsed[speciesNumber];
        if (kind.dangerous && here.distance(there) <= DANGER_DISTANCE) {
            observation.happiness -= 2.0 * kind.happiness;
        } else if (!snorkeler.metIds.get(observation.id) && placesUsed < PAYING_PLACES) {
            // The first creature pays in full, the second pays half, and the third pays a quarter.
            observation.happiness = (double) kind.happiness / (1 << placesUsed);
            snorkeler.placesUsed[speciesNumber]++;
        }
        snorkeler.metIds.set(observation.id);
        snorkeler.player.happiness += observation.happiness;
        return observation;
    }

    private Observation observeSnorkeler(int index, Point cell) {
        var observation = new Observation();
        observation.id = -index;
        observation.name = team[index] == null ? "" : team[index].player.getName();
        observation.location = toDoublePoint(cell);
        return observation;
    }

    /**
     * Returns the messages from the previous minute. The arguments give, for each sender, the letter
     * that the protocol delivered, the string that her `tick` returned, and her cell at that time.
     *
     * <p>The course's simulator also delivers a string that is not a letter, as a message whose text is
     * null. The protocol cannot carry those strings, so they are delivered from within this JVM. That
     * stops once the dive turns out to be muted.
     */
    private Set<iSnorkMessage> deliver(List<String> letters, String[] texts, List<Point> cells) {
        for (int sender = 0; sender < team.length; sender++) {
            if (isLetter(texts[sender]) && letters.get(sender) == null) {
                isMuted = true;
            }
        }

        var messages = new LinkedHashSet<iSnorkMessage>();
        for (int sender = 0; sender < team.length; sender++) {
            String letter = letters.get(sender);
            if (letter != null || (texts[sender] != null && !isMuted)) {
                var message = new iSnorkMessage(letter);
                message.sender = -sender;
                message.location = toDoublePoint(cells.get(sender));
                messages.add(message);
            }
        }
        return messages;
    }

    /** Returns whether `text` is a single ASCII letter, in either case. */
    static boolean isLetter(String text) {
        return text != null && text.length() == 1 && text.charAt(0) < 128 && Character.isLetter(text.charAt(0));
    }

    /** Converts the protocol's [x, y], where north is +y, into the course's cell, where north is -y. */
    private static Point toCell(List<Double> pair) {
        return new Point(pair.get(0).intValue(), -pair.get(1).intValue());
    }

    /** Returns a new Point2D.Double, which a player may cast or change without affecting the host. */
    private static Point2D toDoublePoint(Point cell) {
        return new Point2D.Double(cell.x, cell.y);
    }
}
