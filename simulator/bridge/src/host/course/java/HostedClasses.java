package isnork.sim;

import isnork.sim.HostedClassFile.Member;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;

/**
 * Finds out from a player's class files whether it was written for the course of 2010 or of 2011.
 * The only sign is Direction.STAYPUT, which 2011 added.
 */
final class HostedClasses {
    private static final String DIRECTION = "isnork/sim/GameObject$Direction";
    private static final Member STAYPUT = new Member(DIRECTION, "STAYPUT", "L" + DIRECTION + ";");

    private HostedClasses() {}

    /**
     * Returns whether the player's class, or any class that it uses, mentions Direction.STAYPUT.
     * Classes that it does not use are ignored, since they may belong to other teams.
     */
    static boolean usesStayput(String playerClass, URLClassLoader loader) throws IOException {
        var visited = new HashSet<String>();
        var pending = new ArrayDeque<>(List.of(playerClass.replace('.', '/')));
        while (!pending.isEmpty()) {
            String name = pending.pop();
            if (!visited.add(name) || name.startsWith("isnork/sim/")) {
                continue;
            }
            // The JDK's classes are not on the player's class path, and so are not found.
            URL file = loader.findResource(name + ".class");
            if (file == null) {
                continue;
            }

            try (InputStream in = file.openStream()) {
                var classFile = new HostedClassFile(in.readAllBytes());
                if (classFile.fields().contains(STAYPUT)) {
                    return true;
                }
                pending.addAll(classFile.classNames());
            }
        }
        return false;
    }
}
