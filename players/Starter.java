import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * A starter iSnork player for Java 17 or later. Copy it, and change PARAMETERS and Snorkeler.
 *
 * <pre>
 * javac Starter.java
 * isnork check-player "java Starter"
 * isnork dive --strategy "exec:java Starter" --replay dive.html
 * </pre>
 *
 * It roams between random cells, calls its teammates to prizes, keeps away from danger and turns
 * home in time. docs/players.md describes the protocol.
 */
public class Starter {
    static final String PARAMETERS = """
        [{"name": "danger_radius", "kind": "real", "low": 1.5, "high": 8, "default": 3,
          "unit": "cells", "meaning": "Distance from danger at which a cell starts to look bad"},
         {"name": "return_margin", "kind": "integer", "low": 0, "high": 120, "default": 20,
          "unit": "minutes", "meaning": "Time kept in hand for dodging on the way home"},
         {"name": "prize_share", "kind": "log_real", "low": 0.01, "high": 1, "default": 0.3,
          "meaning": "Part of the best happiness from which a species is called"}]
        """.replace('\n', ' ');

    static final int LAST_MINUTE = 480;
    static final int LETTERS = 26;
    static final int PAYING_INDIVIDUALS = 3;
    static final double DETOUR_MINUTES_PER_CELL = 10;
    static final Cell BOAT = new Cell(0, 0);

    record Cell(int x, int y) {
        static Cell of(Json pair) {
            return new Cell(pair.get(0).integer(), pair.get(1).integer());
        }

        /** A straight step takes 2 minutes, and a diagonal one 3. */
        int minutesTo(Cell other) {
            int across = Math.abs(x - other.x), up = Math.abs(y - other.y);
            return 2 * Math.max(across, up) + Math.min(across, up);
        }
    }

    enum Step {
        N(0, 1), NE(1, 1), E(1, 0), SE(1, -1), S(0, -1), SW(-1, -1), W(-1, 0), NW(-1, 1);

        final int across, up;

        Step(int across, int up) {
            this.across = across;
            this.up = up;
        }
    }

    /**
     * A null step waits, and a null letter is silence. The note and goal show in replays. With a
     * null sleepUntil she is asked in the next minute, even if she is under way.
     */
    record Action(Step step, Character letter, String note, Cell goal, Integer sleepUntil) {}

    /** One snorkeler in one dive. Keep all state here, and none in statics. */
    static class Snorkeler {
        final int index, d, returnMargin;
        final double dangerRadius;
        final List<Json> species;
        final Random random;
        final Map<Integer, Character> letterOf = new HashMap<>();
        final Map<Character, Set<Integer>> seen = new HashMap<>();
        final Set<Cell> calls = new LinkedHashSet<>();
        Cell waypoint = BOAT, goal = BOAT;
        String note = "";
        boolean goingHome;

        Snorkeler(Json dive) {
            index = dive.get("index").integer();
            d = dive.get("d").integer();
            species = dive.get("species").list();
            Json parameters = dive.get("parameters");
            dangerRadius = parameters.get("danger_radius").number();
            returnMargin = parameters.get("return_margin").integer();
            // The only source of randomness, so that a seed replays exactly.
            random = new Random(Long.parseUnsignedLong(dive.get("key").text().substring(0, 16), 16));

            // Teammates get the same briefing, so all agree on what a letter means.
            int best = IntStream.range(0, species.size()).map(this::happiness).max().orElse(0);
            double least = best * parameters.get("prize_share").number();
            IntStream.range(0, species.size()).boxed()
                .filter(kind -> happiness(kind) >= least)
                .sorted(Comparator.comparingInt(kind -> -happiness(kind)))
                .limit(LETTERS)
                .forEachOrdered(kind -> letterOf.put(kind, (char) ('A' + letterOf.size())));
        }

        int happiness(int kind) {
            return species.get(kind).get("happiness").integer();
        }

        /** Decides one minute. */
        Action act(Json turn) {
            Character letter = look(turn);
            listen(turn);
            Step step = null;
            if (turn.get("can_step").bool()) {
                Cell here = Cell.of(turn.get("cells").get(index));
                int minutesLeft = LAST_MINUTE - turn.get("minute").integer();
                chooseGoal(here, minutesLeft);
                step = steer(here, minutesLeft, turn.get("creatures").list());
            }
            // Skip the minutes under way. A letter or a new creature still wakes her.
            return new Action(step, letter, note, goal, turn.get("minute").integer() + 1);
        }

        /** Notes the prizes in sight, and gives the letter of a new one. */
        Character look(Json turn) {
            Character call = null;
            for (Json creature : turn.get("creatures").list()) {
                Character letter = letterOf.get(creature.get("species").integer());
                if (letter != null) {
                    Set<Integer> ids = seen.computeIfAbsent(letter, key -> new HashSet<>());
                    if (ids.size() < PAYING_INDIVIDUALS && ids.add(creature.get("id").integer())) {
                        call = letter;
                    }
                }
            }
            return call;
        }

        /** Remembers where teammates were when they called a prize. */
        void listen(Json turn) {
            List<Json> letters = turn.get("letters").list();
            for (int caller = 0; caller < letters.size(); caller++) {
                String letter = letters.get(caller).text();
                if (letter != null && caller != index && !seen.containsKey(letter.charAt(0))) {
                    calls.add(Cell.of(turn.get("cells").get(caller)));
                }
            }
        }

        void chooseGoal(Cell here, int minutesLeft) {
            goingHome |= here.minutesTo(BOAT) + returnMargin >= minutesLeft;
            calls.remove(here);
            if (here.equals(waypoint)) {
                roam();
            }
            Cell call = calls.stream().min(Comparator.comparingInt(here::minutesTo)).orElse(null);
            goal = goingHome ? BOAT : call != null ? call : waypoint;
            note = goingHome ? "going home" : call != null ? "answering a call" : "roaming";
        }

        void roam() {
            waypoint = new Cell(random.nextInt(2 * d + 1) - d, random.nextInt(2 * d + 1) - d);
        }

        /** The step, or the wait, with the least time to the goal plus unease. */
        Step steer(Cell here, int minutesLeft, List<Json> creatures) {
            Step best = null;
            double leastCost = Double.POSITIVE_INFINITY;
            if (here.minutesTo(BOAT) < minutesLeft) {
                leastCost = 1 + here.minutesTo(goal) + unease(here, creatures);
            }
            for (Step step : Step.values()) {
                Cell there = new Cell(here.x + step.across, here.y + step.up);
                int minutes = here.minutesTo(there);
                boolean onGrid = Math.abs(there.x) <= d && Math.abs(there.y) <= d;
                double cost = minutes + there.minutesTo(goal) + unease(there, creatures);
                if (onGrid && cost < leastCost && minutes + there.minutesTo(BOAT) <= minutesLeft) {
                    best = step;
                    leastCost = cost;
                }
            }
            if (best == null) {
                // Danger bars the way, so try somewhere else.
                calls.remove(goal);
                roam();
            }
            return best;
        }

        /** The minutes of detour that staying out of this cell is worth. */
        double unease(Cell cell, List<Json> creatures) {
            double intrusion = 0;
            for (Json creature : creatures) {
                if (species.get(creature.get("species").integer()).get("dangerous").bool()) {
                    Cell danger = Cell.of(creature.get("cell"));
                    int across = cell.x - danger.x, up = cell.y - danger.y;
                    intrusion += Math.max(0, dangerRadius - Math.sqrt(across * across + up * up));
                }
            }
            return DETOUR_MINUTES_PER_CELL * intrusion;
        }
    }

    /** Answers each line from the host with one line, until the input ends. */
    public static void main(String[] arguments) throws IOException {
        // Only answers may go to stdout, so send System.out to stderr.
        PrintStream answers = System.out;
        System.setOut(System.err);
        var host = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        // One process plays the whole team, but each message is for one snorkeler.
        var team = new HashMap<Integer, Snorkeler>();
        for (String line; (line = host.readLine()) != null; ) {
            Json message = new Json.Parser(line).value();
            answers.print(switch (message.get("type").text()) {
                case "hello" -> "{\"type\":\"hello\",\"protocol\":1,\"features\":[\"team\",\"sleep\"]"
                    + ",\"parameters\":" + PARAMETERS + "}\n";
                case "dive" -> {
                    team.put(message.get("index").integer(), new Snorkeler(message));
                    yield "{\"type\":\"ready\"}\n";
                }
                default -> lineOf(
                    message.get("minute").integer(), team.get(message.get("index").integer()).act(message));
            });
            answers.flush();
        }
    }

    static String lineOf(int minute, Action action) {
        Cell goal = action.goal;
        return "{\"type\":\"action\",\"minute\":" + minute
            + ",\"step\":" + Json.quote(action.step)
            + ",\"letter\":" + Json.quote(action.letter)
            + ",\"note\":" + Json.quote(action.note)
            + ",\"sleep_until\":" + action.sleepUntil
            + ",\"goal\":" + (goal == null ? "null" : "[" + goal.x + "," + goal.y + "]") + "}\n";
    }

    /** Just enough JSON for the host's lines, so that this file needs no library. */
    record Json(Object value) {
        /** A missing field, such as a creature's heading, has null as its text. */
        Json get(String field) {
            return ((Map<?, ?>) value).get(field) instanceof Json found ? found : new Json(null);
        }

        Json get(int place) {
            return list().get(place);
        }

        List<Json> list() {
            return List.of((Json[]) value);
        }

        String text() {
            return (String) value;
        }

        boolean bool() {
            return (Boolean) value;
        }

        double number() {
            return (Double) value;
        }

        int integer() {
            return (int) number();
        }

        static String quote(Object text) {
            if (text == null) {
                return "null";
            }
            var quoted = new StringBuilder("\"");
            for (char c : text.toString().toCharArray()) {
                boolean plain = c >= ' ' && c <= '~' && c != '"' && c != '\\';
                quoted.append(plain ? String.valueOf(c) : String.format("\\u%04x", (int) c));
            }
            return quoted.append('"').toString();
        }

        static class Parser {
            final String line;
            int at;

            Parser(String line) {
                this.line = line;
            }

            Json value() {
                if (skip('{')) {
                    var fields = new HashMap<String, Json>();
                    for (; !skip('}'); skip(',')) {
                        String field = value().text();
                        skip(':');
                        fields.put(field, value());
                    }
                    return new Json(fields);
                }
                if (skip('[')) {
                    var items = new ArrayList<Json>();
                    for (; !skip(']'); skip(',')) {
                        items.add(value());
                    }
                    return new Json(items.toArray(new Json[0]));
                }
                return new Json(skip('"') ? restOfText() : word());
            }

            boolean skip(char expected) {
                while (line.charAt(at) <= ' ') {
                    at++;
                }
                boolean found = line.charAt(at) == expected;
                at += found ? 1 : 0;
                return found;
            }

            String restOfText() {
                var text = new StringBuilder();
                for (char c; (c = line.charAt(at++)) != '"'; ) {
                    text.append(c == '\\' ? escaped() : c);
                }
                return text.toString();
            }

            char escaped() {
                char c = line.charAt(at++);
                if (c == 'u') {
                    at += 4;
                    return (char) Integer.parseInt(line, at - 4, at, 16);
                }
                int control = "bfnrt".indexOf(c);
                return control < 0 ? c : "\b\f\n\r\t".charAt(control);
            }

            Object word() {
                int start = at;
                while (",]} ".indexOf(line.charAt(at)) < 0) {
                    at++;
                }
                String word = line.substring(start, at);
                return switch (word) {
                    case "null" -> null;
                    case "true", "false" -> Boolean.valueOf(word);
                    default -> Double.valueOf(word);
                };
            }
        }
    }
}
