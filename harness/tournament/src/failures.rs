//! Failures that are alike, counted together.

use crate::Failure;

/// An entry's failures with one message, but for numbers such as the minute.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FailureGroup {
    /// The first of them.
    pub first: Failure,
    /// How many there are.
    pub count: u64,
    /// The scenarios in which they came, in order.
    pub scenarios: Vec<usize>,
    /// The command with which the entry's authors repeat the first.
    pub home_command: String,
    pattern: String,
}

/// Counts a failure in its group. One that would start a group beyond [`Failure::KEPT`] is left out.
pub(crate) fn add(groups: &mut Vec<FailureGroup>, failure: &Failure) {
    let pattern = pattern(&failure.message);
    if let Some(group) = groups.iter_mut().find(|it| it.pattern == pattern) {
        group.count += 1;
        if let Err(place) = group.scenarios.binary_search(&failure.scenario) {
            group.scenarios.insert(place, failure.scenario);
        }
    } else if groups.len() < Failure::KEPT {
        groups.push(FailureGroup {
            first: failure.clone(),
            count: 1,
            scenarios: vec![failure.scenario],
            home_command: String::new(),
            pattern,
        });
    }
}

/// The message without its numbers, but for those that tell causes apart.
fn pattern(message: &str) -> String {
    const BEFORE_A_CAUSE: [&str; 4] = ["line ", ".java:", "status: ", "signal: "];
    let is_separator = |c: char| !c.is_alphanumeric();
    let mut pattern = String::new();
    for word in message.split_inclusive(is_separator) {
        let is_incidental = word.starts_with(|c: char| c.is_ascii_digit())
            && !BEFORE_A_CAUSE
                .iter()
                .any(|before| pattern.ends_with(before));
        match word {
            "-" => {}
            _ if is_incidental => pattern += word.trim_start_matches(char::is_alphanumeric),
            _ => pattern += word,
        }
    }
    pattern
}

#[test]
fn only_incidental_numbers_are_ignored() {
    for (a, b, are_alike) in [
        (
            "snorkeler 0 failed in minute 7: no",
            "snorkeler 12 failed in minute 431: no",
            true,
        ),
        (
            "KeyError: (3, -4) at 0x7f3a",
            "KeyError: (-10, 2) at 0x55e1",
            true,
        ),
        ("File \"p.py\", line 12", "File \"p.py\", line 40", false),
        ("at Team.java:12)", "at Team.java:40)", false),
        ("ended (exit status: 1)", "ended (exit status: 3)", false),
        ("no weights1", "no weights2", false),
    ] {
        assert_eq!(pattern(a) == pattern(b), are_alike, "{a}");
    }
}
