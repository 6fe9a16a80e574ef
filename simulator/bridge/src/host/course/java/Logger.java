package org.apache.log4j;

/** Replaces log4j's Logger, so that players need no log4j jar. Everything that is logged is discarded. */
public class Logger {
    public static Logger getLogger(Class<?> owner) {
        return new Logger();
    }

    public static Logger getLogger(String owner) {
        return new Logger();
    }

    public static Logger getRootLogger() {
        return new Logger();
    }

    public void setLevel(Level level) {}
    public Level getLevel() { return Level.OFF; }
    public boolean isEnabledFor(Level level) { return false; }
    public boolean isTraceEnabled() { return false; }
    public boolean isDebugEnabled() { return false; }
    public boolean isInfoEnabled() { return false; }

    public void log(Level level, Object line) {}
    public void log(Level level, Object line, Throwable cause) {}

    public void trace(Object line) {}
    public void trace(Object line, Throwable cause) {}
    public void debug(Object line) {}
    public void debug(Object line, Throwable cause) {}
    public void info(Object line) {}
    public void info(Object line, Throwable cause) {}
    public void warn(Object line) {}
    public void warn(Object line, Throwable cause) {}
    public void error(Object line) {}
    public void error(Object line, Throwable cause) {}
    public void fatal(Object line) {}
    public void fatal(Object line, Throwable cause) {}
}
