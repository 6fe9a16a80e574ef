package org.apache.log4j;

/** Replaces log4j's logging levels, so that players which name them compile. */
public enum Level { ALL, TRACE, DEBUG, INFO, WARN, ERROR, FATAL, OFF }
