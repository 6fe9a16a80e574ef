package org.apache.log4j;

import java.net.URL;
import java.util.Properties;

/** Replaces the class that reads log4j's settings. The host decides what is logged, so the settings are ignored. */
public class PropertyConfigurator {
    public static void configure(String file) {}

    public static void configure(URL file) {}

    public static void configure(Properties settings) {}
}
