package org.apache.log4j;

public enum Level { ALL, TRACE, DEBUG, INFO, WARN, ERROR, FATAL, OFF }
