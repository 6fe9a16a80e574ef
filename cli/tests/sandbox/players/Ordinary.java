import java.io.File;
import java.io.RandomAccessFile;
import java.lang.management.ManagementFactory;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.SecureRandom;
import java.time.ZoneId;
import java.util.logging.FileHandler;
import java.util.stream.IntStream;

/** Uses Java's standard library in ordinary ways, which must all work in the sandbox. */
public class Ordinary {
    public static void main(String[] arguments) throws Exception {
        useFiles();
        useProcesses();
        useSystem();
        System.err.println("all is well");
    }

    private static void useFiles() throws Exception {
        Path own = Path.of("Ordinary.java");
        Path copy = Files.createTempDirectory("first").resolve("copy");
        Files.copy(own, copy, StandardCopyOption.COPY_ATTRIBUTES);
        check(copy.toFile().lastModified() == own.toFile().lastModified());

        Path moved = Files.createTempDirectory("second").resolve("moved");
        Files.move(copy, moved, StandardCopyOption.ATOMIC_MOVE);
        Files.setPosixFilePermissions(moved, PosixFilePermissions.fromString("rw-------"));
        Files.setLastModifiedTime(moved, FileTime.fromMillis(2000));
        File file = moved.toFile();
        check(file.lastModified() == 2000 && file.setLastModified(3000) && file.setExecutable(true));

        try (RandomAccessFile opened = new RandomAccessFile(file, "rw")) {
            opened.setLength(8);
            check(opened.getChannel().lock().isValid());
            opened.getChannel().map(FileChannel.MapMode.READ_WRITE, 0, 8).putLong(7);
            check(opened.readLong() == 7);
        }

        // This writes a log file in the user's home folder.
        new FileHandler().close();
    }

    private static void useProcesses() throws Exception {
        check(ProcessHandle.current().info().command().isPresent());
        check(Files.readString(Path.of("/proc/self/status")).contains("VmRSS"));
        check(IntStream.range(0, 1000).parallel().sum() == 499_500);

        Process child = new ProcessBuilder("sleep", "600").start();
        child.destroy();
        check(child.waitFor() != 0);
    }

    private static void useSystem() {
        var system = (com.sun.management.OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean();
        check(system.getCommittedVirtualMemorySize() > 0);
        check(system.getSystemLoadAverage() >= 0);
        check(new SecureRandom().generateSeed(4).length == 4);
        check(ZoneId.systemDefault() != null);
    }

    private static void check(boolean condition) {
        if (!condition) {
            throw new AssertionError();
        }
    }
}
