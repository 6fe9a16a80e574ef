package isnork.sim;

import isnork.sim.HostedClassFile.Member;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds the readings of the clock that a class uses as seeds, as in `new Random(System.nanoTime())`.
 *
 * <p>All other readings must stay real, because a player may search until its time is up. So a reading
 * counts as a seed only if its statement seeds a generator, or assigns a variable that such a statement
 * reads. A variable that the class also subtracts or compares is measuring time, and does not count.
 */
final class HostedClockSeeds {
    private static final Set<String> CLOCKS = Set.of(
        "java/lang/System.currentTimeMillis()J",
        "java/lang/System.nanoTime()J",
        "java/util/Date.getTime()J",
        "java/util/Calendar.getTimeInMillis()J",
        "java/time/Instant.toEpochMilli()J");

    /** The instructions up to a store, a jump, or a call that returns nothing. */
    private static final class Statement {
        final List<HostedInstruction> clockReadings = new ArrayList<>();
        /** The names of the fields and local variables that the statement reads. */
        final Set<String> read = new HashSet<>();
        /** The name of the field or local variable that the statement assigns, or null. */
        String assigned;
        boolean seedsGenerator;
        boolean comparesLongs;
    }

    private HostedClockSeeds() {}

    /** Returns the instructions in `file` that read the clock for a seed. */
    static List<HostedInstruction> find(HostedClassFile file) {
        var statements = new ArrayList<Statement>();
        List<List<HostedInstruction>> methods = file.methods();
        for (int method = 0; method < methods.size(); method++) {
            statements.addAll(split(file, methods.get(method), "method " + method + ", local "));
        }

        var seedVariables = new HashSet<String>();
        var timerVariables = new HashSet<String>();
        for (Statement statement : statements) {
            if (statement.seedsGenerator) {
                seedVariables.addAll(statement.read);
            } else if (statement.comparesLongs) {
                timerVariables.addAll(statement.read);
            }
        }
        seedVariables.removeAll(timerVariables);

        var readings = new ArrayList<HostedInstruction>();
        for (Statement statement : statements) {
            if (statement.seedsGenerator || seedVariables.contains(statement.assigned)) {
                readings.addAll(statement.clockReadings);
            }
        }
        return readings;
    }

    /** Splits a method into statements. A local variable is named by `localPrefix` and its number. */
    private static List<Statement> split(HostedClassFile file, List<HostedInstruction> method, String localPrefix) {
        var statements = new ArrayList<Statement>();
        var statement = new Statement();
        for (HostedInstruction instruction : method) {
            boolean isLast = instruction.storesOrJumps();
            if (instruction.isCall()) {
                Member called = file.member(instruction.constant());
                if (CLOCKS.contains(called.toString())) {
                    statement.clockReadings.add(instruction);
                }
                statement.seedsGenerator = takesSeed(called);
                isLast = called.type().endsWith(")V");
            } else if (instruction.readsField()) {
                statement.read.add(file.member(instruction.constant()).toString());
            } else if (instruction.writesField()) {
                statement.assigned = file.member(instruction.constant()).toString();
            } else if (instruction.readsLocal()) {
                statement.read.add(localPrefix + instruction.local());
            } else if (instruction.writesLocal()) {
                statement.assigned = localPrefix + instruction.local();
            } else if (instruction.comparesLongs()) {
                statement.comparesLongs = true;
            }

            if (isLast) {
                statements.add(statement);
                statement = new Statement();
            }
        }
        return statements;
    }

    /** Returns whether a method is a `setSeed`, or the constructor of a class such as Random with a seed. */
    private static boolean takesSeed(Member method) {
        boolean makesGenerator = method.name().equals("<init>") && method.owner().contains("Random");
        return method.type().equals("(J)V") && (makesGenerator || method.name().equals("setSeed"));
    }
}
