package isnork.sim;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;

/**
 * Finds out from a player's class files whether it was written for the course of 2010 or of 2011.
 * The only sign is Direction.STAYPUT, which 2011 added.
 */
final class HostedClasses {
    /** The name and the type of Direction.STAYPUT, as a class file spells them. */
    private static final String STAYPUT = "STAYPUT Lisnork/sim/GameObject$Direction;";

    // The tags of constant pool entries, from section 4.4 of the JVM specification.
    private static final int UTF8 = 1;
    private static final int LONG = 5;
    private static final int DOUBLE = 6;
    private static final int CLASS = 7;
    private static final int STRING = 8;
    private static final int NAME_AND_TYPE = 12;
    private static final int METHOD_HANDLE = 15;
    private static final int METHOD_TYPE = 16;
    private static final int MODULE = 19;
    private static final int PACKAGE = 20;

    /** The classes that a class file mentions, and its fields and methods as "name type". */
    private record References(List<String> classes, List<String> members) {}

    /** The positions in the constant pool of a member's name and of its type. */
    private record NameAndType(int name, int type) {}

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

            References references = readConstantPool(file);
            if (references.members.contains(STAYPUT)) {
                return true;
            }
            pending.addAll(references.classes);
        }
        return false;
    }

    private static References readConstantPool(URL file) throws IOException {
        try (var in = new DataInputStream(new BufferedInputStream(file.openStream()))) {
            // The magic number and the version come first.
            in.skipNBytes(8);
            var texts = new String[in.readUnsignedShort()];
            var classes = new ArrayList<Integer>();
            var members = new ArrayList<NameAndType>();

            for (int i = 1; i < texts.length; i++) {
                switch (in.readUnsignedByte()) {
                    case UTF8 -> texts[i] = in.readUTF();
                    case CLASS -> classes.add(in.readUnsignedShort());
                    case NAME_AND_TYPE -> members.add(new NameAndType(in.readUnsignedShort(), in.readUnsignedShort()));
                    case LONG, DOUBLE -> {
                        in.skipNBytes(8);
                        // These entries take up two positions in the pool.
                        i++;
                    }
                    case STRING, METHOD_TYPE, MODULE, PACKAGE -> in.skipNBytes(2);
                    case METHOD_HANDLE -> in.skipNBytes(3);
                    default -> in.skipNBytes(4);
                }
            }

            return new References(
                classes.stream().map(position -> texts[position]).toList(),
                members.stream().map(member -> texts[member.name] + " " + texts[member.type]).toList());
        }
    }
}
