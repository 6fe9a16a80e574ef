//! Groups an entry's failures by their message, so that a report lists each bug once.

use crate::Failure;

/// In a failure's message, a number that follows one of these texts is a line number, an exit
/// status or a signal. Failures that differ in such a number are put in different groups.
const BEFORE_SIGNIFICANT_NUMBER: [&str; 4] = ["line ", ".java:", "status: ", "signal: "];

/// Failures of one entry that have the same message, apart from incidental numbers such as the
/// minute.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FailureGroup {
    /// The first failure in the group.
    pub first: Failure,
    /// The number of failures in the group.
    pub count: u64,
    /// The indices of the scenarios in which the failures happened, in ascending order.
    pub scenarios: Vec<usize>,
    /// The command with which the entry's authors can repeat the first failure in their own folder.
    pub home_command: String,
    /// The group's message without its incidental numbers.
    pattern: String,
}

/// Counts a failure in its group, or starts a group for it. Once there are [`Failure::KEPT`] groups,
/// a failure that fits none of them is left out.
pub(crate) fn add(groups: &mut Vec<FailureGroup>, failure: &Failure) {
    let pattern = pattern(&failure.message);
    if let Some(group) = groups.iter_mut().find(|group| group.pattern == pattern) {
        group.count += 1;
        if let Err(position) = group.scenarios.binary_search(&failure.scenario) {
            group.scenarios.insert(position, failure.scenario);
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

/// Returns the message without the numbers that vary between two occurrences of one bug, such as
/// minutes, coordinates and addresses.
fn pattern(message: &str) -> String {
    let mut pattern = String::new();
    // Each token is a word or a number, followed by one separator.
    for token in message.split_inclusive(|character: char| !character.is_alphanumeric()) {
        // A hyphen with no word before it is taken to be a number's minus sign.
        if token == "-" {
            continue;
        }
        let is_number = token.starts_with(|character: char| character.is_ascii_digit());
        let is_significant = BEFORE_SIGNIFICANT_NUMBER
            .iter()
            .any(|prefix| pattern.ends_with(prefix));
        if is_number && !is_significant {
            let separator = token.trim_start_matches(char::is_alphanumeric);
            pattern += separator;
        } else {
            pattern += token;
        }
    }
    pattern
}

#[cfg(test)]
mod tests {
    use super::pattern;

    #[test]
    fn only_incidental_numbers_are_ignored() {
        let alike = [
            (
                "snorkeler 0 failed in minute 7: no",
                "snorkeler 12 failed in minute 431: no",
            ),
            (
                "KeyError: (3, -4) at 0x7f3a",
                "KeyError: (-10, 2) at 0x55e1",
            ),
        ];
        for (first, second) in alike {
            assert_eq!(pattern(first), pattern(second));
        }

        let different = [
            ("File \"p.py\", line 12", "File \"p.py\", line 40"),
            ("at Team.java:12)", "at Team.java:40)"),
            ("ended (exit status: 1)", "ended (exit status: 3)"),
            ("no weights1", "no weights2"),
        ];
        for (first, second) in different {
            assert_ne!(pattern(first), pattern(second));
        }
    }
}
