package isnork.probe;

import isnork.sim.GameObject.Direction;
import isnork.sim.Observation;
import isnork.sim.Player;
import isnork.sim.SeaLifePrototype;
import isnork.sim.iSnorkMessage;
import java.awt.geom.Point2D;
import java.util.*;

/**
 * A player that prints everything that it is shown, so that check.py can compare that with the engine's
 * trace. It checks the simulator's types itself, and throws an exception if one is wrong.
 */
public class Probe extends Player {
    /** What `tick` may return: two letters, some strings that are not letters, and silence. */
    static final String[] WORDS = {"a", "Z", "ab", "", "7", "\u00e9", null, null, null, null};
    static final Set<Player> TEAM = new HashSet<>();
    /** Every observation so far, to check that the host never reuses one. */
    static final Set<Object> SHOWN = Collections.newSetFromMap(new IdentityHashMap<>());
    static Set<SeaLifePrototype> firstSpecies;

    final int index = TEAM.size();
    int n;

    /** Some real players extend Observation, so that must be possible. */
    static class Remembered extends Observation {
        @Override
        public int getId() {
            return 7;
        }
    }

    public Probe() {
        check(getId() == 0 && random == null, "nothing is set in the constructor");
        TEAM.add(this);
    }

    static void check(boolean holds, String fact) {
        if (!holds) {
            throw new IllegalStateException("untrue: " + fact);
        }
    }

    static void print(Object... fields) {
        System.out.println(String.join("|", Arrays.stream(fields).map(String::valueOf).toList()));
    }

    static String text(Point2D cell) {
        return cell.getClass().getSimpleName() + " " + cell.getX() + " " + cell.getY();
    }

    @Override
    public String getName() {
        return "probe" + index;
    }

    @Override
    public void newGame(Set<SeaLifePrototype> species, int penalty, int d, int r, int n) {
        this.n = n;
        check(getId() == -index && TEAM.size() == index + 1, "each is built just before her newGame");
        check(hashCode() == index && TEAM.contains(this), "her hash follows from her id");
        if (index == 0) {
            firstSpecies = species;
        }
        check(species == firstSpecies && species instanceof HashSet, "one hash set serves the team");

        print("game", penalty, d, r, n);
        for (SeaLifePrototype kind : species) {
            print("species", kind.getName(), kind.getHappiness(), kind.getHappinessD(), kind.isDangerous(),
                kind.getSpeed(), kind.getMinCount(), kind.getMaxCount());
        }
        checkTypes();
    }

    static void checkTypes() {
        var table = new StringBuilder();
        for (Direction direction : Direction.values()) {
            check(direction.dx == direction.getDx() && direction.dy == direction.getDy(), "fields match getters");
            table.append(direction + " " + direction.dx + " " + direction.dy + " " + direction.getDegrees()
                + (direction.isDiag() ? "/" : ","));
        }
        check(table.toString().equals("E 1 0 0,NE 1 -1 45/N 0 -1 90,NW -1 -1 135/W -1 0 180,SW -1 1 225/"
            + "S 0 1 270,SE 1 1 315/STAYPUT 0 0 0,"), "the directions");

        Direction.allBut(null).clear();
        check(Direction.allBut(null).equals(List.of(Direction.values())), "allBut(null) is fresh and whole");
        check(Direction.allBut(Direction.N).toString().equals("[E, NE, NW, W, SW, S, SE, STAYPUT]"), "allBut(N)");
        for (Direction flat : List.of(Direction.E, Direction.STAYPUT)) {
            check(Direction.allBut(flat).toString().equals("[NE, N, NW, W, SW, S, SE]"), "allBut goes by degrees");
        }

        check(new Remembered().getId() == 7 && !new Observation().equals(new Observation()), "observations");
        var made = new SeaLifePrototype();
        made.setHappiness(3);
        check(made.getHappinessD() == 3 && !made.equals(new SeaLifePrototype()), "prototypes");
    }

    @Override
    public String tick(Point2D position, Set<Observation> seen, Set<iSnorkMessage> messages, Set<Observation> team) {
        check(TEAM.size() == n, "every newGame comes before the first tick");
        print("tick", text(position), getHappiness());

        // She spoils each object after printing it, which must affect neither the host nor her teammates.
        for (Set<Observation> set : List.of(seen, team)) {
            for (Observation observed : set) {
                check(SHOWN.add(observed), "observations are fresh");
                print(set == seen ? "seen" : "team", observed.getId(), observed.getName(), text(observed.getLocation()),
                    observed.isDangerous(), observed.getDirection(), observed.happinessD(), observed.happiness());
                observed.getLocation().setLocation(99, 99);
            }
        }
        for (iSnorkMessage message : messages) {
            print("heard", message.getMsg(), message.getSender(), text(message.getLocation()));
            message.getLocation().setLocation(99, 99);
        }
        for (Set<?> set : List.of(seen, team, messages)) {
            check(set instanceof HashSet, "the sets are hash sets");
            set.clear();
        }
        position.setLocation(99, 99);

        String word = WORDS[random.nextInt(WORDS.length)];
        print("said", word);
        return word;
    }

    @Override
    public Direction getMove() {
        int choice = random.nextInt(10);
        Direction move = choice < 9 ? Direction.values()[choice] : null;
        print("move", move);
        return move;
    }
}
