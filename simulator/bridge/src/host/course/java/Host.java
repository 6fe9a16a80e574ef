package isnork.sim;

import java.io.BufferedReader;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collections;

/**
 * Plays a team of the course's players over isnork's protocol. Its arguments are the player's class,
 * the names of its parameters, the folder of its tunable classes or "", and then the folders and jars that it is loaded from.
 */
final class Host {
    /** The host quotes only the end of stderr, and the top of a trace matters most. */
    private static final int SHOWN_FRAMES = 8, SHOWN_CAUSES = 3;
    /** Apart from System.err, which a player may close or replace. */
    private static final PrintStream COMPLAINTS = new PrintStream(new FileOutputStream(FileDescriptor.err));

    private final String entry;
    private final String[] parameters;
    private final URL[] places;
    private final URL[] originalPlaces;
    private URLClassLoader loader;
    private HostedDive dive;

    private Host(String[] arguments) throws IOException {
        entry = arguments[0];
        parameters = arguments[1].split(",");
        originalPlaces = urls(Arrays.copyOfRange(arguments, 3, arguments.length));
        places = arguments[2].isEmpty() ? originalPlaces : urls(Arrays.copyOfRange(arguments, 2, arguments.length));
    }

    private static URL[] urls(String[] paths) throws IOException {
        var urls = new URL[paths.length];
        for (int i = 0; i < paths.length; i++) {
            urls[i] = new File(paths[i]).toURI().toURL();
        }
        return urls;
    }

    public static void main(String[] arguments) {
        var questions = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII));
        var answers = new FileOutputStream(FileDescriptor.out);
        System.setIn(InputStream.nullInputStream());
        System.setOut(System.err);
        Thread main = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(
            new Thread(() -> complain("System.exit was called", main.getStackTrace())));
        try {
            var host = new Host(arguments);
            for (String line; (line = questions.readLine()) != null; ) {
                answers.write((host.answer(HostedJson.parse(line)) + "\n").getBytes(StandardCharsets.US_ASCII));
            }
        } catch (Throwable thrown) {
            Throwable cause = thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
            for (int i = 0; cause != null && i < SHOWN_CAUSES; i++, cause = cause.getCause()) {
                complain((i == 0 ? "" : "Caused by: ") + cause, cause.getStackTrace());
            }
            Runtime.getRuntime().halt(1);
        }
        // A player's own threads would keep the process alive.
        Runtime.getRuntime().halt(0);
    }

    private static void complain(String what, StackTraceElement[] frames) {
        COMPLAINTS.println("\n" + what);
        Arrays.stream(frames)
            .filter(frame -> frame.getModuleName() == null && !frame.getClassName().startsWith("isnork.sim.Host"))
            .limit(SHOWN_FRAMES)
            .forEach(frame -> COMPLAINTS.println("    at " + frame));
    }

    private String answer(HostedJson message) throws Exception {
        switch (message.text("type")) {
            case "turn":
                return dive.play(message);
            case "dive":
                if (dive == null || !dive.awaits(message.whole("index"))) {
                    HostedValues.set(parameters, (HostedJson) message.fields().get("parameters"));
                    dive = new HostedDive(message, loadAfresh());
                }
                dive.seat(message.whole("index"));
                return "{\"type\":\"ready\"}";
            default:
                return "{\"type\":\"hello\",\"protocol\":1,\"features\":[\"team\"],"
                    + "\"description\":\"A Java player for the course of " + inspect() + "\"}";
        }
    }

    /** Gives the player's year, or says why it cannot be played. None of its code runs yet. */
    private int inspect() throws IOException {
        String problem;
        try {
            int modifiers = loadAfresh().getDeclaringClass().getModifiers();
            var copies = Collections.list(loader.findResources(entry.replace('.', '/') + ".class"));
            if (copies.size() > 1 && copies.get(0).getProtocol().equals("jar")) {
                problem = "it is in both " + copies.get(0).getPath() + " and " + copies.get(1).getPath();
            } else if (Modifier.isAbstract(modifiers)) {
                problem = "it is abstract";
            } else {
                // The tunable classes can name other things, since javac drops an `if (false)` block.
                try (var original = new URLClassLoader(originalPlaces, null)) {
                    GameObject.Direction.offersStayput = HostedClasses.useStayput(entry, original);
                }
                return GameObject.Direction.offersStayput ? 2011 : 2010;
            }
        } catch (ClassNotFoundException e) {
            problem = "there is no such class";
        } catch (ClassCastException e) {
            problem = "it does not extend isnork.sim.Player";
        } catch (NoSuchMethodException e) {
            problem = "it has no constructor without arguments";
        } catch (LinkageError e) {
            problem = e.toString();
        }
        COMPLAINTS.println(problem);
        Runtime.getRuntime().halt(2);
        return 0;
    }

    /** Teammates share a loader, and so their static fields, but no dive sees an earlier one's. */
    private Constructor<? extends Player> loadAfresh()
            throws IOException, ClassNotFoundException, NoSuchMethodException {
        if (loader != null) {
            loader.close();
        }
        loader = new URLClassLoader(places, Host.class.getClassLoader());
        Thread.currentThread().setContextClassLoader(loader);
        var constructor = loader.loadClass(entry).asSubclass(Player.class).getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor;
    }
}
