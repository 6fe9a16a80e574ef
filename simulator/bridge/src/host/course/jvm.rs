//! The command that starts a JVM, and the errors of a JVM that cannot start.

use super::CourseError;
use crate::StartError;
use crate::host::failure::quote;
use std::io;
use std::path::Path;

/// The environment variables for every JVM. A JVM that finds no locale set cannot open paths with
/// characters beyond ASCII.
pub(super) const ENVIRONMENT: &[(&str, &str)] = &[("LC_ALL", "C.UTF-8")];

/// The options for a JVM that runs one of the simulator's classes.
const OPTIONS: &[&str] = &[
    // The heap starts small, and grows only with what the player keeps alive, up to 1 GB.
    "-XX:+UseSerialGC",
    "-Xms48m",
    "-Xmn24m",
    "-Xmx1g",
    "-XX:MinHeapFreeRatio=20",
    "-XX:MaxHeapFreeRatio=40",
    // A large stack allows deep recursion.
    "-Xss8m",
    // Every dive loads new classes, so the slower, optimising JIT compiler would not pay off.
    "-XX:TieredStopAtLevel=1",
    // The JVM writes no statistics file, and keeps its own messages off stdout.
    "-XX:-UsePerfData",
    "-Xlog:disable",
    "-XX:-PrintWarnings",
    // Players use `java.awt` for its points, and need no display.
    "-Djava.awt.headless=true",
    // Java 6's sort accepts inconsistent comparators, for which later versions throw an exception.
    "-Djava.util.Arrays.useLegacyMergeSort=true",
];

/// The further options for the JVM that plays dives. They give every object the same identity hash
/// code, since the JVM's own codes depend on all that it has done before. A `HashMap` whose keys are
/// enums then has the same order in every play of a dive. The player's other objects get distinct
/// codes from `HostedObject.java`, which keeps large hash tables fast.
pub(super) const HOST_OPTIONS: &[&str] = &["-XX:+UnlockExperimentalVMOptions", "-XX:hashCode=2"];

/// What a JVM prints to stdout when it cannot start, for example because it cannot create a thread.
const START_FAILURES: [&str; 2] = [
    "Error occurred during initialization of VM",
    "There is insufficient memory for the Java Runtime Environment",
];

/// Returns the command that runs the class `isnork.sim.{main_class}`, given the folder of the
/// simulator's classes and any JVM options that only this class needs.
pub(super) fn command(simulator: &Path, main_class: &str, own_options: &[&str]) -> Vec<String> {
    let mut words = vec!["java".to_owned()];
    let options = OPTIONS.iter().chain(own_options);
    words.extend(options.map(|&option| option.to_owned()));
    words.push("-cp".to_owned());
    words.push(simulator.display().to_string());
    words.push(format!("isnork.sim.{main_class}"));
    words
}

/// Turns "program not found" into an error that asks for a JDK. Other errors are returned as they
/// are.
pub(super) fn explain_missing_jdk(error: StartError) -> StartError {
    match error {
        StartError::Spawn { program, cause } if cause.kind() == io::ErrorKind::NotFound => {
            CourseError::NoJdk(program).into()
        }
        other => other,
    }
}

/// Returns an error if `stdout` shows that a JVM could not start.
///
/// Use this only for a JVM that has run none of a player's code. A player could otherwise print the
/// same words, and so end a whole tournament.
pub(in crate::host) fn start_failure(stdout: &[u8]) -> Option<CourseError> {
    let text = String::from_utf8_lossy(stdout);
    let start = START_FAILURES.iter().find_map(|words| text.find(words))?;
    // The line after the announcement gives the cause.
    let lines: Vec<_> = text[start..]
        .lines()
        .take(2)
        .map(|line| quote(line.as_bytes()))
        .collect();
    Some(CourseError::NoJvm(lines.join("\n")))
}
