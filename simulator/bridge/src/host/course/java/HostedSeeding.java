package isnork.sim;

import isnork.sim.HostedClassFile.Member;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Rewrites a player's class, as it is loaded, so that it takes its randomness from HostedChance.
 *
 * <p>Working on bytecode covers players that come without sources, and every way to spell a call in
 * the source, such as a static import or a method reference.
 */
final class HostedSeeding {
    private static final String CHANCE = "isnork/sim/HostedChance";
    private static final String GENERATORS = "isnork/sim/HostedGenerators$";

    /** The static methods that are replaced by HostedChance's methods of the same name and type. */
    private static final Set<String> STATIC_METHODS = Set.of(
        "java/lang/Math.random()D",
        "java/lang/StrictMath.random()D",
        "java/lang/System.identityHashCode(Ljava/lang/Object;)I",
        "java/util/Collections.shuffle(Ljava/util/List;)V",
        "java/util/UUID.randomUUID()Ljava/util/UUID;",
        "java/util/random/RandomGenerator.getDefault()Ljava/util/random/RandomGenerator;");

    /** For each of these classes, the subclass that a player constructs or extends in its place. */
    private static final Map<String, String> SUBCLASSES = Map.of(
        "java/lang/Object", "isnork/sim/HostedObject",
        "java/util/Random", GENERATORS + "SeededRandom",
        "java/security/SecureRandom", GENERATORS + "SeededSecureRandom");

    /**
     * The final classes, which can have no subclass, and the classes that replace every mention of them.
     * That is safe because no other class of the JDK takes or returns them.
     */
    private static final Map<String, String> FINAL_CLASSES = Map.of(
        "java/util/concurrent/ThreadLocalRandom", GENERATORS + "SeededThreadLocalRandom",
        "java/util/SplittableRandom", GENERATORS + "SeededSplittableRandom");

    private HostedSeeding() {}

    /** Returns the rewritten form of a class file. */
    static byte[] rewrite(byte[] original) throws IOException {
        var file = new HostedClassFile(original);
        for (HostedInstruction reading : HostedClockSeeds.find(file)) {
            replaceClockReading(file, reading);
        }

        file.changeTexts(HostedSeeding::renameFinalClasses);
        file.changeMethods(HostedSeeding::redirect);
        file.changeSuperclass(name -> SUBCLASSES.getOrDefault(name, name));
        for (List<HostedInstruction> method : file.methods()) {
            for (HostedInstruction instruction : method) {
                if (instruction.opcode() == HostedInstruction.NEW) {
                    constructSubclass(file, instruction);
                }
            }
        }
        return file.toBytes();
    }

    /** Replaces a call such as `date.getTime()` with a static call that takes the same values off the stack. */
    private static void replaceClockReading(HostedClassFile file, HostedInstruction call) {
        boolean isStatic = call.opcode() == HostedInstruction.INVOKESTATIC;
        String receiver = isStatic ? "" : "L" + file.member(call.constant()).owner() + ";";
        var replacement = new Member(CHANCE, "clockSeed", "(" + receiver + ")J");
        call.replace(HostedInstruction.INVOKESTATIC, file.addMethod(replacement));
    }

    private static String renameFinalClasses(String text) {
        for (Map.Entry<String, String> names : FINAL_CLASSES.entrySet()) {
            text = text.replace(names.getKey(), names.getValue());
        }
        return text;
    }

    /** Returns the method that is called in place of `method`, which is usually that method itself. */
    private static Member redirect(Member method) {
        if (STATIC_METHODS.contains(method.toString())) {
            return new Member(CHANCE, method.name(), method.type());
        }
        if (method.name().equals("<init>") && SUBCLASSES.containsKey(method.owner())) {
            return new Member(SUBCLASSES.get(method.owner()), method.name(), method.type());
        }
        return method;
    }

    /** Makes a `new` instruction create the stand-in for its class, if that class has one. */
    private static void constructSubclass(HostedClassFile file, HostedInstruction instruction) {
        String subclass = SUBCLASSES.get(file.className(instruction.constant()));
        if (subclass != null) {
            instruction.replace(HostedInstruction.NEW, file.addClass(subclass));
        }
    }
}
