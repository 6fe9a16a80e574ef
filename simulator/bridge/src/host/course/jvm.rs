//! Tells a JVM that could not start from a player that failed.

use super::CourseError;
use crate::host::failure::quote;

/// What a JVM prints to stdout when it cannot start, for example because it cannot create a thread.
const START_FAILURES: [&str; 2] = [
    "Error occurred during initialization of VM",
    "There is insufficient memory for the Java Runtime Environment",
];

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
