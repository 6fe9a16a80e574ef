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
import java.util.List;
import java.util.Optional;
import java.util.Properties;

/**
 * The main class of the JVM that plays a team of course players. It speaks the player's side of
 * isnork's protocol on stdin and stdout.
 *
 * <p>Its arguments are:
 *
 * <ol>
 *   <li>the full name of the player's class;
 *   <li>the names of the player's parameters, separated by commas;
 *   <li>the folder of the classes with tunable fields, or "" if no field is tuned;
 *   <li>any number of folders and jars, which hold the player's original classes.
 * </ol>
 *
 * <p>The names of all the host's classes start with "Host", so that their frames can be left out of
 * a player's stack trace.
 */
final class Host {
    /**
     * The most frames of one exception that are printed. isnork quotes only the end of stderr, so a
     * longer trace would push out its own top, which matters most.
     */
    private static final int SHOWN_FRAMES = 8;
    /** The most exceptions in a chain of causes that are printed. */
    private static final int SHOWN_CAUSES = 3;
    /** The host's own stream to stderr. A player may close or replace System.err. */
    private static final PrintStream ERRORS = new PrintStream(new FileOutputStream(FileDescriptor.err));

    /** The system properties before any player has run. Every dive starts with a copy of them. */
    private final Properties initialProperties = (Properties) System.getProperties().clone();
    private final String playerClass;
    private final String[] parameterNames;
    /** The class path of the player as it was written. */
    private final URL[] originalClassPath;
    /** The class path that is played: any tunable classes, and then the original class path. */
    private final URL[] classPath;
    /** The class loader of the current dive. */
    private URLClassLoader loader;
    private HostedDive dive;

    private Host(String[] arguments) throws IOException {
        playerClass = arguments[0];
        parameterNames = arguments[1].split(",");
        originalClassPath = toUrls(Arrays.copyOfRange(arguments, 3, arguments.length));
        boolean isTuned = !arguments[2].isEmpty();
        classPath = isTuned ? toUrls(Arrays.copyOfRange(arguments, 2, arguments.length)) : originalClassPath;
    }

    private static URL[] toUrls(String[] paths) throws IOException {
        var urls = new URL[paths.length];
        for (int i = 0; i < paths.length; i++) {
            urls[i] = new File(paths[i]).toURI().toURL();
        }
        return urls;
    }

    public static void main(String[] arguments) {
        // The protocol keeps the real stdin and stdout. The player gets no input, and prints to stderr.
        var messages = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.US_ASCII));
        var answers = new FileOutputStream(FileDescriptor.out);
        System.setIn(InputStream.nullInputStream());
        System.setOut(System.err);

        // The host ends with halt(), which skips this hook. So the hook runs when the player exits.
        Thread mainThread = Thread.currentThread();
        Runtime.getRuntime().addShutdownHook(
            new Thread(() -> printTrace("System.exit was called", mainThread.getStackTrace())));

        try {
            var host = new Host(arguments);
            String line;
            while ((line = messages.readLine()) != null) {
                String answer = host.answer(HostedJson.parse(line));
                answers.write((answer + "\n").getBytes(StandardCharsets.US_ASCII));
            }
        } catch (Throwable thrown) {
            printException(thrown);
            Runtime.getRuntime().halt(1);
        }
        // Without halt(), threads that the player has started would keep the process alive.
        Runtime.getRuntime().halt(0);
    }

    /** Prints an exception and its first few causes. */
    private static void printException(Throwable thrown) {
        // Reflection wraps an exception that comes from the player's constructor.
        Throwable cause = thrown instanceof InvocationTargetException ? thrown.getCause() : thrown;
        for (int depth = 0; cause != null && depth < SHOWN_CAUSES; depth++) {
            String heading = (depth == 0 ? "" : "Caused by: ") + cause;
            printTrace(heading, cause.getStackTrace());
            cause = cause.getCause();
        }
    }

    /** Prints a heading and the top frames of a stack, without the frames of the JDK and the host. */
    private static void printTrace(String heading, StackTraceElement[] frames) {
        ERRORS.println("\n" + heading);
        Arrays.stream(frames)
            .filter(frame -> frame.getModuleName() == null && !frame.getClassName().startsWith("isnork.sim.Host"))
            .limit(SHOWN_FRAMES)
            .forEach(frame -> ERRORS.println("    at " + frame));
    }

    /** Handles one message from isnork, and returns the answer as a line of JSON. */
    private String answer(HostedJson message) throws Exception {
        return switch (message.text("type")) {
            case "turn" -> dive.play(message);
            case "dive" -> answerDive(message);
            default -> answerHello();
        };
    }

    private String answerDive(HostedJson message) throws Exception {
        int index = message.integer("index");
        if (dive == null || !dive.canSeat(index)) {
            System.setProperties((Properties) initialProperties.clone());
            HostedValues.set(parameterNames, message.object("parameters"));
            dive = new HostedDive(message, loadAfresh());
        }
        dive.seat(index, message.text("key"));
        return "{\"type\":\"ready\"}";
    }

    /**
     * Returns the `hello` answer, or prints why the class cannot be played and ends the process. None
     * of the player's code runs here.
     */
    private String answerHello() throws IOException {
        Optional<String> problem = findProblemWithClass();
        if (problem.isPresent()) {
            ERRORS.println(problem.get());
            Runtime.getRuntime().halt(2);
        }

        // The original classes decide the year. The tunable classes can name other things, because
        // javac drops a block such as `if (DEBUG)` only while DEBUG is a constant.
        try (var original = new URLClassLoader(originalClassPath, null)) {
            GameObject.Direction.offersStayput = HostedClasses.usesStayput(playerClass, original);
        }
        int year = GameObject.Direction.offersStayput ? 2011 : 2010;
        return "{\"type\":\"hello\",\"protocol\":1,\"features\":[\"team\"],"
            + "\"description\":\"A Java player for the course of " + year + "\"}";
    }

    /** Loads the player's class, and returns the reason why it cannot be played, if there is one. */
    private Optional<String> findProblemWithClass() throws IOException {
        int modifiers;
        try {
            modifiers = loadAfresh().getDeclaringClass().getModifiers();
        } catch (ClassNotFoundException e) {
            return Optional.of("there is no such class");
        } catch (ClassCastException e) {
            return Optional.of("it does not extend isnork.sim.Player");
        } catch (NoSuchMethodException e) {
            return Optional.of("it has no constructor without arguments");
        } catch (LinkageError e) {
            return Optional.of(e.toString());
        }

        // Folders come first on the class path, and win. Between two jars there is no clear choice.
        List<URL> copies = Collections.list(loader.findResources(playerClass.replace('.', '/') + ".class"));
        if (copies.size() > 1 && copies.get(0).getProtocol().equals("jar")) {
            return Optional.of("it is in both " + copies.get(0).getPath() + " and " + copies.get(1).getPath());
        }
        if (Modifier.isAbstract(modifiers)) {
            return Optional.of("it is abstract");
        }
        return Optional.empty();
    }

    /**
     * Loads the player's class with a new class loader, and returns its constructor.
     *
     * <p>Each dive has its own loader. So teammates share their static fields, as they did in the
     * course's simulator, but no dive sees the static fields of an earlier dive.
     */
    private Constructor<? extends Player> loadAfresh()
            throws IOException, ClassNotFoundException, NoSuchMethodException {
        if (loader != null) {
            loader.close();
        }
        loader = new HostedLoader(classPath);
        Thread.currentThread().setContextClassLoader(loader);

        var constructor = loader.loadClass(playerClass).asSubclass(Player.class).getDeclaredConstructor();
        constructor.setAccessible(true);
        return constructor;
    }
}
