package org.apache.log4j;

/**
 * Replaces log4j's Logger, so that players need no log4j jar. What is logged goes to stderr in a dive
 * that someone watches, and is discarded in any other dive.
 */
public class Logger {
    private static final Logger ROOT = new Logger();
    private static boolean isWatched;

    /** The least level that is logged, or null to follow the root logger. */
    private Level level;

    /** Called by the host before each dive, so that no dive inherits the settings of another. */
    public static void beginDive(boolean watched) {
        isWatched = watched;
        ROOT.level = null;
    }

    public static Logger getLogger(Class<?> owner) {
        return new Logger();
    }

    public static Logger getLogger(String owner) {
        return new Logger();
    }

    public static Logger getRootLogger() {
        return ROOT;
    }

    public void setLevel(Level level) { this.level = level; }

    public Level getLevel() {
        if (!isWatched) {
            return Level.OFF;
        }
        Level chosen = level != null ? level : ROOT.level;
        return chosen != null ? chosen : Level.ALL;
    }

    public boolean isEnabledFor(Level level) { return isWatched && level.compareTo(getLevel()) >= 0; }
    public boolean isTraceEnabled() { return isEnabledFor(Level.TRACE); }
    public boolean isDebugEnabled() { return isEnabledFor(Level.DEBUG); }
    public boolean isInfoEnabled() { return isEnabledFor(Level.INFO); }

    public void log(Level level, Object line) { log(level, line, null); }

    public void log(Level level, Object line, Throwable cause) {
        if (!isEnabledFor(level)) {
            return;
        }
        try {
            System.err.println(level + " " + line + (cause == null ? "" : ": " + cause));
        } catch (RuntimeException e) {
            // A broken toString() must not fail a dive that would succeed if nobody watched it.
            System.err.println(level + " (toString() threw " + e + ")");
        }
    }

    public void trace(Object line) { log(Level.TRACE, line); }
    public void trace(Object line, Throwable cause) { log(Level.TRACE, line, cause); }
    public void debug(Object line) { log(Level.DEBUG, line); }
    public void debug(Object line, Throwable cause) { log(Level.DEBUG, line, cause); }
    public void info(Object line) { log(Level.INFO, line); }
    public void info(Object line, Throwable cause) { log(Level.INFO, line, cause); }
    public void warn(Object line) { log(Level.WARN, line); }
    public void warn(Object line, Throwable cause) { log(Level.WARN, line, cause); }
    public void error(Object line) { log(Level.ERROR, line); }
    public void error(Object line, Throwable cause) { log(Level.ERROR, line, cause); }
    public void fatal(Object line) { log(Level.FATAL, line); }
    public void fatal(Object line, Throwable cause) { log(Level.FATAL, line, cause); }
}
