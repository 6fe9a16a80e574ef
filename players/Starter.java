import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;

/**
 * A starter iSnork player for Java 17 or later.
 *
 * <p>To write your own player, copy this file and change PARAMETERS and Snorkeler. You can leave
 * everything from main() onwards alone. Try your player with these commands:
 *
 * <pre>
 * javac Starter.java
 * isnork check-player "java Starter"
 * isnork dive --strategy "exec:java Starter" --replay dive.html
 * </pre>
 *
 * <p>Each snorkeler follows this plan:
 *
 * <ul>
 *   <li>She swims to one random cell after another.
 *   <li>When she sees a valuable creature, she calls her teammates by pressing the letter of its
 *       species.
 *   <li>When she hears a call for a species that she has not seen, she swims to the cell that the
 *       call came from.
 *   <li>She swims around dangerous creatures.
 *   <li>She turns back in time to reach the boat before the dive ends.
 * </ul>
 *
 * <p>The host is the program that runs the dive. docs/players.md describes every field of its
 * messages. docs/debugging.md shows how to see what a snorkeler was thinking.
 */
public class Starter {
    /**
     * The settings that `isnork tune` searches, and that `--set NAME=VALUE` changes, in JSON. Each
     * dive's values arrive in the "parameters" field of its `dive` message.
     */
    static final String PARAMETERS = """
        [
          {"name": "danger_radius", "kind": "real", "low": 1.5, "high": 8, "default": 3,
           "unit": "cells", "meaning": "How far she tries to stay from dangerous creatures"},
          {"name": "return_margin", "kind": "integer", "low": 0, "high": 120, "default": 20,
           "unit": "minutes", "meaning": "Spare time for detours on the way back to the boat"},
          {"name": "prize_share", "kind": "log_real", "low": 0.01, "high": 1, "default": 0.3,
           "meaning": "Fraction of the highest happiness that makes a species worth a call"}
        ]
        """;

    static final int LAST_MINUTE = 480;
    static final Cell BOAT = new Cell(0, 0);
    static final int LETTER_COUNT = 26;
    /** Only the first three creatures that she sees of a species give her happiness. */
    static final int PAYING_INDIVIDUALS = 3;
    /** The most cells that an action may mark in the replay. */
    static final int MAX_MARKS = 50;
    /** How many minutes of detour she accepts to stay one cell further from a danger. */
    static final double DETOUR_MINUTES_PER_CELL = 10;

    /** A position in the ocean. East is +x, and north is +y. */
    record Cell(int x, int y) {
        /** Converts the host's form of a cell, which is [x, y]. */
        static Cell of(Json pair) {
            return new Cell(pair.get(0).integer(), pair.get(1).integer());
        }

        Cell after(Step step) {
            return new Cell(x + step.dx, y + step.dy);
        }

        /**
         * Returns the time that the fastest swim to another cell takes.
         *
         * <p>A straight step takes 2 minutes, and a diagonal step takes 3. The longer of the two
         * distances gives the number of steps. The shorter distance gives the number of those steps
         * that are diagonal.
         */
        int minutesTo(Cell other) {
            int dx = Math.abs(x - other.x);
            int dy = Math.abs(y - other.y);
            return 2 * Math.max(dx, dy) + Math.min(dx, dy);
        }

        /** Returns the straight-line distance to another cell. */
        double distanceTo(Cell other) {
            int dx = x - other.x;
            int dy = y - other.y;
            return Math.sqrt(dx * dx + dy * dy);
        }
    }

    /** The eight steps, each with the change in x and y that it makes. */
    enum Step {
        N(0, 1), NE(1, 1), E(1, 0), SE(1, -1), S(0, -1), SW(-1, -1), W(-1, 0), NW(-1, 1);

        final int dx;
        final int dy;

        Step(int dx, int dy) {
            this.dx = dx;
            this.dy = dy;
        }
    }

    /**
     * What a snorkeler does in one minute. Every part may be null.
     *
     * @param step the step to take, or null to wait
     * @param letter the letter to press, from 'A' to 'Z', or null to stay silent
     * @param sleepUntil the minute of her next turn, or null to get a turn in every minute, even in
     *     the middle of a step
     * @param thoughts what the replay shows, or null if nobody watches the dive
     */
    record Action(Step step, Character letter, Integer sleepUntil, Thoughts thoughts) {}

    /**
     * The parts of an action that only the replay shows, to help you debug. The replay also shows
     * whatever she prints. Every part may be null.
     *
     * @param note a few words on what she is doing
     * @param goal the cell that she is swimming to
     * @param meaning a few words on what her letter means
     * @param marks up to 50 cells to point out, or null to keep her earlier marks
     */
    record Thoughts(String note, Cell goal, String meaning, List<Mark> marks) {}

    /** A cell that the replay points out, with a label. */
    record Mark(Cell cell, String text) {}

    /**
     * One snorkeler in one dive.
     *
     * <p>Keep everything that changes in this object, and nothing in static fields. Teammates run in
     * the same process, but the rules let them communicate only through the iSnork. The process is
     * also reused for later dives.
     */
    static class Snorkeler {
        /** Her position in the team, from 0. */
        final int index;
        /** The ocean reaches from -d to d, in both x and y. */
        final int d;
        final List<Json> species;
        final double dangerRadius;
        final int returnMargin;
        /** Whether anyone will see her thoughts, as in a dive with --replay. */
        final boolean isWatched;
        /** Take all randomness from here, so that the same seed gives the same dive. */
        final Random random;

        /** The letter of each prize, by species number. A prize is a species that is worth a call. */
        final Map<Integer, Character> letterOf = new HashMap<>();
        /** For each prize's letter, the ids of the creatures that she has seen. */
        final Map<Character, Set<Integer>> seenIds = new HashMap<>();
        /** The cells from which teammates have called, and that she has yet to visit. */
        final Set<Cell> calls = new LinkedHashSet<>();
        /** The random cell that she swims to while there is no call to answer. */
        Cell waypoint = BOAT;
        /** The cell that she is swimming to: the boat, a call or the waypoint. */
        Cell goal = BOAT;
        /** A few words that say why she chose her goal. */
        String note = "";
        boolean goingHome;

        /** Prepares for a dive, given the host's `dive` message. */
        Snorkeler(Json dive) {
            index = dive.get("index").integer();
            d = dive.get("d").integer();
            species = dive.get("species").list();
            // A host that does not say whether the dive is watched may be recording it.
            Json watched = dive.get("watched");
            isWatched = watched.value() == null ? hostTakesThoughts : watched.bool();

            Json parameters = dive.get("parameters");
            dangerRadius = parameters.get("danger_radius").number();
            returnMargin = parameters.get("return_margin").integer();
            assignLetters(parameters.get("prize_share").number());

            // The key has 64 hexadecimal digits, and a seed has room for 16 of them.
            String seedDigits = dive.get("key").text().substring(0, 16);
            random = new Random(Long.parseUnsignedLong(seedDigits, 16));
        }

        /**
         * Gives the letter A to the most valuable prize, B to the next, and so on. Every teammate is
         * given the same list of species, so they all agree on what each letter means.
         */
        void assignLetters(double prizeShare) {
            List<Integer> bestFirst = new ArrayList<>();
            int highestHappiness = 0;
            for (int number = 0; number < species.size(); number++) {
                bestFirst.add(number);
                highestHappiness = Math.max(highestHappiness, happinessOf(number));
            }
            bestFirst.sort(Comparator.comparingInt(number -> -happinessOf(number)));

            double threshold = highestHappiness * prizeShare;
            for (int number : bestFirst) {
                if (happinessOf(number) >= threshold && letterOf.size() < LETTER_COUNT) {
                    letterOf.put(number, (char) ('A' + letterOf.size()));
                }
            }
        }

        int happinessOf(int speciesNumber) {
            return species.get(speciesNumber).get("happiness").integer();
        }

        /** Returns her action for one minute, given the host's `turn` message. */
        Action act(Json turn) {
            int minute = turn.get("minute").integer();
            Character letter = lookForPrizes(turn);
            listenForCalls(turn);

            Step step = null;
            if (turn.get("can_step").bool()) {
                Cell here = Cell.of(turn.get("cells").get(index));
                int minutesLeft = LAST_MINUTE - minute;
                chooseGoal(here, minutesLeft);
                step = cheapestStep(here, minutesLeft, dangersIn(turn));
                if (step == null) {
                    // Danger blocks the way to this goal, so she will try another.
                    calls.remove(goal);
                    pickWaypoint();
                }
            }

            // Sleeping until the next minute skips the turns in which she is in the middle of a step,
            // which makes dives run faster. A teammate's letter or a new creature still wakes her.
            return new Action(step, letter, minute + 1, isWatched ? thoughts(letter) : null);
        }

        /** Returns what the replay shows of an action in which she presses this letter, or none. */
        Thoughts thoughts(Character letter) {
            String meaning = null;
            for (Map.Entry<Integer, Character> prize : letterOf.entrySet()) {
                if (prize.getValue().equals(letter)) {
                    meaning = species.get(prize.getKey()).get("name").text() + " in sight";
                }
            }
            List<Mark> marks = calls.stream().limit(MAX_MARKS).map(call -> new Mark(call, "call")).toList();
            return new Thoughts(note, goal, meaning, marks);
        }

        /** Records the prizes in sight. Returns the letter of a new one, or null if none is new. */
        Character lookForPrizes(Json turn) {
            Character letterToPress = null;
            for (Json creature : turn.get("creatures").list()) {
                Character letter = letterOf.get(creature.get("species").integer());
                if (letter == null) {
                    continue;
                }
                int id = creature.get("id").integer();
                Set<Integer> ids = seenIds.computeIfAbsent(letter, key -> new HashSet<>());
                if (ids.size() < PAYING_INDIVIDUALS && !ids.contains(id)) {
                    ids.add(id);
                    letterToPress = letter;
                }
            }
            return letterToPress;
        }

        /** Records the cell of each teammate who calls a prize that she has not seen. */
        void listenForCalls(Json turn) {
            List<Json> letters = turn.get("letters").list();
            for (int caller = 0; caller < letters.size(); caller++) {
                String letter = letters.get(caller).text();
                if (letter != null && caller != index && !seenIds.containsKey(letter.charAt(0))) {
                    calls.add(Cell.of(turn.get("cells").get(caller)));
                }
            }
        }

        /** Returns the cells of the dangerous creatures in sight. */
        List<Cell> dangersIn(Json turn) {
            List<Cell> dangers = new ArrayList<>();
            for (Json creature : turn.get("creatures").list()) {
                Json itsSpecies = species.get(creature.get("species").integer());
                if (itsSpecies.get("dangerous").bool()) {
                    dangers.add(Cell.of(creature.get("cell")));
                }
            }
            return dangers;
        }

        /** Sets `goal` to the cell that she should swim to, and `note` to the reason. */
        void chooseGoal(Cell here, int minutesLeft) {
            if (here.minutesTo(BOAT) + returnMargin >= minutesLeft) {
                goingHome = true;
            }
            calls.remove(here);
            if (here.equals(waypoint)) {
                pickWaypoint();
            }

            if (goingHome) {
                goal = BOAT;
                note = "going home";
            } else if (!calls.isEmpty()) {
                goal = Collections.min(calls, Comparator.comparingInt(here::minutesTo));
                note = "answering a call";
            } else {
                goal = waypoint;
                note = "roaming";
            }
        }

        /** Picks a new waypoint at random, anywhere in the ocean. */
        void pickWaypoint() {
            int x = random.nextInt(2 * d + 1) - d;
            int y = random.nextInt(2 * d + 1) - d;
            waypoint = new Cell(x, y);
        }

        /**
         * Returns the step with the lowest cost, or null if waiting costs least.
         *
         * <p>The cost is the time to reach the goal by way of that step, plus a penalty for danger.
         * She never makes a choice that leaves too little time to get back to the boat.
         */
        Step cheapestStep(Cell here, int minutesLeft, List<Cell> dangers) {
            Step bestStep = null;
            double bestCost = Double.POSITIVE_INFINITY;
            if (here.minutesTo(BOAT) < minutesLeft) {
                // She has time to wait, which takes 1 minute.
                bestCost = 1 + here.minutesTo(goal) + dangerCost(here, dangers);
            }

            for (Step step : Step.values()) {
                Cell there = here.after(step);
                int stepMinutes = here.minutesTo(there);
                boolean isInOcean = Math.abs(there.x) <= d && Math.abs(there.y) <= d;
                boolean canGetBack = stepMinutes + there.minutesTo(BOAT) <= minutesLeft;
                double cost = stepMinutes + there.minutesTo(goal) + dangerCost(there, dangers);
                if (isInOcean && canGetBack && cost < bestCost) {
                    bestStep = step;
                    bestCost = cost;
                }
            }
            return bestStep;
        }

        /** Returns the penalty, in minutes, for being in a cell near these dangers. */
        double dangerCost(Cell cell, List<Cell> dangers) {
            double cellsTooClose = 0;
            for (Cell danger : dangers) {
                cellsTooClose += Math.max(0, dangerRadius - cell.distanceTo(danger));
            }
            return DETOUR_MINUTES_PER_CELL * cellsTooClose;
        }
    }

    /** Whether the host's `hello` offers the feature `thoughts`. */
    static boolean hostTakesThoughts;

    /** The longest time that the host lets a finished answer wait in a buffer. */
    static final long FLUSH_MILLISECONDS = 50;

    /** Answers the host's messages, until the input ends. */
    public static void main(String[] arguments) throws IOException {
        // The host reads stdout, and accepts nothing there but answers. So this method keeps the real
        // stdout for itself, and sends System.out to stderr.
        var answers = new BufferedOutputStream(System.out);
        System.setOut(System.err);
        var host = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        flushRegularly(answers);

        // This process plays the whole team. Each message says which snorkeler it is for.
        Map<Integer, Snorkeler> team = new HashMap<>();
        String line;
        while ((line = host.readLine()) != null) {
            try {
                for (Json message : messagesIn(Json.parse(line))) {
                    answers.write(answer(message, team).getBytes(StandardCharsets.UTF_8));
                    answers.write('\n');
                }
            } finally {
                // Waking the host is slow, so the answers to one line are sent together. If a
                // snorkeler crashes, the host still needs her teammates' answers.
                answers.flush();
            }
        }
    }

    /**
     * Starts a thread that sends the finished answers even while a teammate is slow or hangs. The
     * host blames the first snorkeler whose answer is missing.
     */
    static void flushRegularly(OutputStream answers) {
        Thread flusher = new Thread(() -> {
            try {
                while (true) {
                    Thread.sleep(FLUSH_MILLISECONDS);
                    answers.flush();
                }
            } catch (IOException | InterruptedException error) {
                // The main thread still flushes after each line from the host.
            }
        });
        flusher.setDaemon(true);
        flusher.start();
    }

    /** Returns the `turn` messages for which a `turns` message stands, or else the message itself. */
    static List<Json> messagesIn(Json received) {
        if (!received.get("type").text().equals("turns")) {
            return List.of(received);
        }
        List<Json> turns = new ArrayList<>();
        for (Json own : received.get("turns").list()) {
            turns.add(new Json(Map.of(
                "type", new Json("turn"),
                "index", own.get(0),
                "minute", received.get("minute"),
                "can_step", own.get(1),
                "cells", received.get("cells"),
                "letters", received.get("letters"),
                "creatures", own.get(2))));
        }
        return turns;
    }

    /** Handles one message from the host, and returns the answer as a line of JSON. */
    static String answer(Json message, Map<Integer, Snorkeler> team) {
        String type = message.get("type").text();
        if (type.equals("hello")) {
            Json features = message.get("features");
            List<Json> offered = features.value() == null ? List.of() : features.list();
            hostTakesThoughts = offered.contains(new Json("thoughts"));
            String batch = offered.contains(new Json("batch")) ? ",\"batch\"" : "";
            return "{\"type\":\"hello\",\"protocol\":1,\"features\":[\"team\",\"sleep\"" + batch + "]"
                + ",\"parameters\":" + PARAMETERS.replace('\n', ' ') + "}";
        }

        int index = message.get("index").integer();
        if (type.equals("dive")) {
            team.put(index, new Snorkeler(message));
            return "{\"type\":\"ready\"}";
        }

        // The only other message is `turn`.
        Action action = team.get(index).act(message);
        return toJson(action, message.get("minute").integer());
    }

    /** Returns the `action` message for this minute. */
    static String toJson(Action action, int minute) {
        return "{\"type\":\"action\",\"minute\":" + minute
            + ",\"step\":" + Json.quote(action.step)
            + ",\"letter\":" + Json.quote(action.letter)
            + ",\"sleep_until\":" + action.sleepUntil
            + (action.thoughts == null ? "" : toJsonFields(action.thoughts)) + "}";
    }

    /** Returns the fields of an `action` message for these thoughts, each with a comma before it. */
    static String toJsonFields(Thoughts thoughts) {
        String fields = ",\"note\":" + Json.quote(thoughts.note)
            + ",\"goal\":" + toJson(thoughts.goal)
            + ",\"meaning\":" + Json.quote(thoughts.meaning);
        if (thoughts.marks == null) {
            return fields;
        }

        List<String> marks = new ArrayList<>();
        for (Mark mark : thoughts.marks) {
            marks.add("{\"cell\":" + toJson(mark.cell) + ",\"text\":" + Json.quote(mark.text) + "}");
        }
        return fields + ",\"marks\":[" + String.join(",", marks) + "]";
    }

    static String toJson(Cell cell) {
        return cell == null ? "null" : "[" + cell.x + "," + cell.y + "]";
    }

    /**
     * A JSON value from the host. Java has no JSON library of its own, so this file includes just
     * enough of one.
     *
     * @param value a Map of fields, an array of Json, a String, a Double, a Boolean or null
     */
    record Json(Object value) {
        static Json parse(String line) {
            return new JsonParser(line).readValue();
        }

        /**
         * Returns a field of an object. A missing field, such as the heading of a creature that has
         * not moved, is returned as a Json whose text() is null.
         */
        Json get(String name) {
            Json field = (Json) ((Map<?, ?>) value).get(name);
            return field == null ? new Json(null) : field;
        }

        /** Returns an item of a list. */
        Json get(int position) {
            return ((Json[]) value)[position];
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

        /** Returns an object's text as a JSON string, with its quotes. Null becomes JSON's null. */
        static String quote(Object object) {
            if (object == null) {
                return "null";
            }
            var quoted = new StringBuilder("\"");
            for (char c : object.toString().toCharArray()) {
                boolean needsEscape = c < ' ' || c > '~' || c == '"' || c == '\\';
                if (needsEscape) {
                    quoted.append(String.format("\\u%04x", (int) c));
                } else {
                    quoted.append(c);
                }
            }
            return quoted.append('"').toString();
        }
    }

    /** Parses one line from the host. Those lines are always valid, so errors are not reported. */
    static class JsonParser {
        final String line;
        /** The position of the next character to read. */
        int position;

        JsonParser(String line) {
            this.line = line;
        }

        Json readValue() {
            if (skip('{')) {
                return new Json(readRestOfObject());
            }
            if (skip('[')) {
                return new Json(readRestOfList());
            }
            if (skip('"')) {
                return new Json(readRestOfString());
            }
            return new Json(readWord());
        }

        /** Skips any spaces. Then skips `expected` if it comes next, and returns whether it did. */
        boolean skip(char expected) {
            while (line.charAt(position) <= ' ') {
                position++;
            }
            if (line.charAt(position) != expected) {
                return false;
            }
            position++;
            return true;
        }

        Map<String, Json> readRestOfObject() {
            Map<String, Json> fields = new HashMap<>();
            while (!skip('}')) {
                String name = readValue().text();
                skip(':');
                fields.put(name, readValue());
                skip(',');
            }
            return fields;
        }

        Json[] readRestOfList() {
            List<Json> items = new ArrayList<>();
            while (!skip(']')) {
                items.add(readValue());
                skip(',');
            }
            return items.toArray(new Json[0]);
        }

        String readRestOfString() {
            var text = new StringBuilder();
            char c = line.charAt(position++);
            while (c != '"') {
                text.append(c == '\\' ? readRestOfEscape() : c);
                c = line.charAt(position++);
            }
            return text.toString();
        }

        /** Reads what follows a backslash, and returns the character that it stands for. */
        char readRestOfEscape() {
            char c = line.charAt(position++);
            if (c == 'u') {
                String digits = line.substring(position, position + 4);
                position += 4;
                return (char) Integer.parseInt(digits, 16);
            }
            return switch (c) {
                case 'b' -> '\b';
                case 'f' -> '\f';
                case 'n' -> '\n';
                case 'r' -> '\r';
                case 't' -> '\t';
                default -> c;
            };
        }

        /** Reads a number, true, false or null. */
        Object readWord() {
            int start = position;
            while (",]} ".indexOf(line.charAt(position)) < 0) {
                position++;
            }
            String word = line.substring(start, position);
            return switch (word) {
                case "null" -> null;
                case "true", "false" -> Boolean.valueOf(word);
                default -> parseNumber(word);
            };
        }

        /** Parses a number. A turn has only short whole numbers, for which parseInt is faster. */
        static double parseNumber(String word) {
            boolean isShortInteger = word.length() < 5 && word.indexOf('.') < 0 && word.indexOf('e') < 0;
            return isShortInteger ? Integer.parseInt(word) : Double.parseDouble(word);
        }
    }
}
