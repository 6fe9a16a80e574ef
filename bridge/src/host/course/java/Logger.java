package org.apache.log4j;

/** Stands in for log4j, and drops every line. */
public class Logger {
    public static Logger getLogger(Class<?> owner) {
        return new Logger();
    }

    public static Logger getLogger(String owner) {
        return new Logger();
    }

    public void trace(Object line) {}

    public void debug(Object line) {}

    public void info(Object line) {}

    public void warn(Object line) {}

    public void error(Object line) {}
}
