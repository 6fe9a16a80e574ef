package isnork.sim;

import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.net.URLClassLoader;
import java.security.CodeSigner;
import java.security.CodeSource;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Loads a player's classes for one dive, after HostedSeeding has rewritten them. */
final class HostedLoader extends URLClassLoader {
    /** A rewritten class file, and the folder or jar that it came from. */
    private record Rewritten(byte[] bytes, CodeSource source) {}

    /** The classes by name. A JVM plays only one player, so all of its dives share them. */
    private static final Map<String, Rewritten> CACHE = new ConcurrentHashMap<>();

    HostedLoader(URL[] classPath) {
        super(classPath, Host.class.getClassLoader());
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
        Rewritten rewritten = CACHE.get(name);
        if (rewritten == null) {
            rewritten = readAndRewrite(name);
            CACHE.put(name, rewritten);
        }
        return defineClass(name, rewritten.bytes, 0, rewritten.bytes.length, rewritten.source);
    }

    private Rewritten readAndRewrite(String name) throws ClassNotFoundException {
        String path = name.replace('.', '/') + ".class";
        URL file = findResource(path);
        if (file == null) {
            throw new ClassNotFoundException(name);
        }

        try (InputStream in = file.openStream()) {
            var source = new CodeSource(rootOf(file, path), (CodeSigner[]) null);
            return new Rewritten(HostedSeeding.rewrite(in.readAllBytes()), source);
        } catch (IOException | RuntimeException e) {
            throw new ClassFormatError(path + " is damaged or cannot be read: " + e);
        }
    }

    /** Returns the jar that holds `file`, or the folder in which `file` has the relative path `path`. */
    private static URL rootOf(URL file, String path) throws IOException {
        if (file.openConnection() instanceof JarURLConnection jar) {
            return jar.getJarFileURL();
        }
        int depth = path.split("/").length - 1;
        return URI.create(file.toString()).resolve("./" + "../".repeat(depth)).toURL();
    }
}
