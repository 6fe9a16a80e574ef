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

/** Tells a player's year from its class files. Other teams' classes may lie beside them. */
final class HostedClasses {
    private HostedClasses() {}

    /** Whether the entry class, or any that it leads to, names the direction that 2011 added. */
    static boolean useStayput(String entry, URLClassLoader loader) throws IOException {
        var known = new HashSet<String>();
        var unread = new ArrayDeque<>(List.of(entry.replace('.', '/')));
        while (!unread.isEmpty()) {
            String name = unread.pop();
            URL file = known.add(name) && !name.startsWith("isnork/sim/") ? loader.findResource(name + ".class") : null;
            if (file != null && read(file, unread).contains("STAYPUT Lisnork/sim/GameObject$Direction;")) {
                return true;
            }
        }
        return false;
    }

    /**
     * Reads the constant pool (section 4.4 of the JVM's specification). Adds the classes in it to
     * `classes`, and gives each member's name and type.
     */
    private static List<String> read(URL file, ArrayDeque<String> classes) throws IOException {
        try (var in = new DataInputStream(new BufferedInputStream(file.openStream()))) {
            in.skipNBytes(8);
            var texts = new String[in.readUnsignedShort()];
            var classNames = new ArrayList<Integer>();
            var members = new ArrayList<int[]>();
            for (int i = 1; i < texts.length; i++) {
                switch (in.readUnsignedByte()) {
                    case 1 -> texts[i] = in.readUTF();
                    case 7 -> classNames.add(in.readUnsignedShort());
                    case 12 -> members.add(new int[] {in.readUnsignedShort(), in.readUnsignedShort()});
                    case 5, 6 -> {
                        in.skipNBytes(8);
                        i++;
                    }
                    case 8, 16, 19, 20 -> in.skipNBytes(2);
                    case 15 -> in.skipNBytes(3);
                    default -> in.skipNBytes(4);
                }
            }
            classNames.forEach(name -> classes.add(texts[name]));
            return members.stream().map(member -> texts[member[0]] + " " + texts[member[1]]).toList();
        }
    }
}
