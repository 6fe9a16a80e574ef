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
 * One team's dive, as the course's simulator shows it. Its sets keep the order of insertion, so
 * that a player with no randomness of its own repeats itself.
 */
final class HostedDive {
    private static final int MINUTES = 481, PAYING_PLACES = 3, LONGEST_STEP = 3;
    private static final double TOO_CLOSE = 1.5;

    /** The host's own record, since players can change a prototype. */
    private record Species(String name, int happiness, boolean dangerous, boolean moves, int firstId) {}

    private final class Snorkeler {
        Player player;
        final BitSet met = new BitSet();
        final int[] placesUsed = new int[species.size()];
        List<Point> lastCells;
        int restsUntil;
    }

    private final Constructor<? extends Player> constructor;
    private final HostedJson briefing;
    private final List<Species> species = new ArrayList<>();
    private final Set<SeaLifePrototype> prototypes = new LinkedHashSet<>();
    private final Snorkeler[] team;
    /** What each tick returned, by minute and index. */
    private final String[][] said;
    private int nextSeat;
    private boolean isMuted;

    HostedDive(HostedJson briefing, Constructor<? extends Player> constructor) {
        this.briefing = briefing;
        this.constructor = constructor;
        team = new Snorkeler[briefing.whole("n")];
        said = new String[MINUTES][team.length];
        GameConfig.d = briefing.whole("d");
        GameConfig.r = briefing.whole("r");
        GameConfig.divers = team.length;
        GameConfig.penalty = briefing.whole("rescue_penalty");
        int firstId = 0;
        for (HostedJson entry : briefing.<HostedJson>list("species")) {
            var one = new SeaLifePrototype();
            one.name = entry.text("name");
            one.happiness = entry.whole("happiness");
            one.dangerous = entry.flag("dangerous");
            one.speed = entry.flag("moves") ? 1 : 0;
            one.minCount = entry.whole("min_count");
            one.maxCount = entry.whole("max_count");
            prototypes.add(one);
            species.add(new Species(one.name, one.happiness, one.dangerous, one.speed > 0, firstId));
            firstId += one.maxCount;
        }
    }

    /** Whether this index is still to be seated. If not, its `dive` message starts another dive. */
    boolean awaits(int index) {
        return index >= nextSeat;
    }

    void seat(int index) throws ReflectiveOperationException {
        nextSeat = index + 1;
        Player.nextIndex = index;
        Player player = constructor.newInstance();
        player.id = -index;
        // The first key takes the place of the dive's seed, which would give away the ocean.
        long seed = Long.parseUnsignedLong(briefing.text("key"), 0, 16, 16);
        player.Register(new Random(seed + 3L * index));
        team[index] = new Snorkeler();
        team[index].player = player;
        player.newGame(
            prototypes, briefing.whole("rescue_penalty"), briefing.whole("d"), briefing.whole("r"), team.length);
    }

    /** Answers one snorkeler's `turn`. */
    String play(HostedJson turn) {
        nextSeat = Integer.MAX_VALUE;
        int index = turn.whole("index"), minute = turn.whole("minute");
        Snorkeler her = team[index];
        List<Point> cells = turn.<List<Double>>list("cells").stream().map(HostedDive::cell).toList();
        Point here = cells.get(index);

        Set<Observation> seen = new LinkedHashSet<>(), everyone = new LinkedHashSet<>();
        for (HostedJson creature : turn.<HostedJson>list("creatures")) {
            seen.add(meet(her, here, creature, minute));
        }
        for (int other = 0; other < team.length; other++) {
            everyone.add(snorkeler(other, cells.get(other)));
            if (other != index && here.distance(cells.get(other)) <= briefing.number("r")) {
                seen.add(snorkeler(other, cells.get(other)));
            }
        }
        Set<iSnorkMessage> messages = minute == 0
            ? new LinkedHashSet<>()
            : messages(turn.list("letters"), said[minute - 1], her.lastCells);
        her.lastCells = cells;

        String word = said[minute][index] = her.player.tick(exact(here), seen, messages, everyone);
        String action = "{\"type\":\"action\",\"minute\":" + minute;
        if (isLetter(word)) {
            action += ",\"letter\":\"" + word.toUpperCase(Locale.ROOT) + "\"";
        }
        Direction step = turn.flag("can_step") && minute >= her.restsUntil ? her.player.getMove() : null;
        if (step == Direction.STAYPUT) {
            her.restsUntil = minute + 2;
        } else if (step != null) {
            action += ",\"step\":\"" + step + "\"";
        }
        return action + "}";
    }

    private Observation meet(Snorkeler her, Point here, HostedJson creature, int minute) {
        Species kind = species.get(creature.whole("species"));
        Point there = cell(creature.list("cell"));
        String heading = creature.text("heading");
        var seen = new Observation();
        seen.id = kind.firstId + creature.whole("id");
        seen.name = kind.name;
        seen.dangerous = kind.dangerous;
        seen.direction = heading == null ? null : Direction.valueOf(heading);
        // Under the standard rules no heading tells of its first arrival.
        seen.location = heading != null || (kind.moves && minute >= LONGEST_STEP) ? exact(there) : there;
        if (here.x != 0 || here.y != 0) {
            int place = creature.whole("species");
            if (kind.dangerous && here.distance(there) <= TOO_CLOSE) {
                seen.happiness -= 2.0 * kind.happiness;
            } else if (!her.met.get(seen.id) && her.placesUsed[place] < PAYING_PLACES) {
                seen.happiness = (double) kind.happiness / (1 << her.placesUsed[place]++);
            }
            her.met.set(seen.id);
            her.player.happiness += seen.happiness;
        }
        return seen;
    }

    private Observation snorkeler(int index, Point cell) {
        var seen = new Observation();
        seen.id = -index;
        // Some seats may be played by another strategy.
        seen.name = team[index] == null ? "" : team[index].player.getName();
        seen.location = exact(cell);
        return seen;
    }

    /** The iSnork carries only letters, so other strings go round it unless it is seen to be muted. */
    private Set<iSnorkMessage> messages(List<String> letters, String[] words, List<Point> cells) {
        for (int sender = 0; sender < team.length; sender++) {
            isMuted |= isLetter(words[sender]) && letters.get(sender) == null;
        }
        var messages = new LinkedHashSet<iSnorkMessage>();
        for (int sender = 0; sender < team.length; sender++) {
            String letter = letters.get(sender);
            if (letter != null || (words[sender] != null && !isMuted)) {
                var message = new iSnorkMessage(letter);
                message.sender = -sender;
                message.location = exact(cells.get(sender));
                messages.add(message);
            }
        }
        return messages;
    }

    static boolean isLetter(String word) {
        return word != null && word.length() == 1 && word.charAt(0) < 128 && Character.isLetter(word.charAt(0));
    }

    /** The protocol's north is +y, and the course's is -y. */
    private static Point cell(List<Double> pair) {
        return new Point(pair.get(0).intValue(), -pair.get(1).intValue());
    }

    private static Point2D exact(Point cell) {
        return new Point2D.Double(cell.x, cell.y);
    }
}
