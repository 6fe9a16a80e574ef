//! Reads the file of `--instances`, and turns each of its lines into a scenario.

use std::path::{Path, PathBuf};

use anyhow::ensure;
use isnork_bridge::Player;
use isnork_files::Suite;
use isnork_runs::files_in;
use isnork_text as text;
use isnork_text::spelling::option;
use isnork_tournament::Scenario;

/// The name of the scenario setting whose value is the scenario's line of the `--instances` file.
/// If the line is just a number, the scenario also gets a numeric feature of this name.
const SETTING: &str = "instance";

/// Returns the instances in a file, which are its lines except for blank lines and `#` comments.
pub(super) fn read(path: &Path) -> anyhow::Result<Vec<String>> {
    let text = text::read(path)?;
    let instances: Vec<String> = text
        .split(['\r', '\n'])
        .map(str::trim)
        .filter(|line| !line.is_empty() && !line.starts_with('#'))
        .map(str::to_owned)
        .collect();
    ensure!(
        !instances.is_empty(),
        "{} has no instances; write one on each line, or leave out {}",
        path.display(),
        option("--instances")
    );
    ensure!(
        instances.len() <= Suite::MAX_SCENARIOS,
        "{} has {} instances, and the limit is {}",
        path.display(),
        instances.len(),
        Suite::MAX_SCENARIOS
    );
    Ok(instances)
}

/// Returns the existing files that one line of the `--instances` file may refer to. A path can be
/// the whole line, a word, an option's value or an item of a list.
pub(super) fn files(line: &str) -> Vec<PathBuf> {
    let words = line.split(|c: char| c.is_whitespace() || "=,;:\"'".contains(c));
    let quoted = Player::words(line).unwrap_or_default();
    let names = words.chain(quoted.iter().map(String::as_str)).chain([line]);
    // A bare `.` or `/` is more likely to be punctuation than the name of a folder.
    let paths = names
        .map(Path::new)
        .filter(|path| path.file_name().is_some());
    paths.flat_map(files_in).collect()
}

/// Returns a scenario for each instance. A scenario gets only the features that every instance has.
/// Without instances, there is a single scenario called `all`.
pub(super) fn scenarios(instances: &[String]) -> Vec<Scenario> {
    let Some(first) = instances.first() else {
        return vec![Scenario::new("all")];
    };

    let mut shared_names: Vec<&str> = features(first).map(|(name, _)| name).collect();
    for line in instances {
        shared_names.retain(|shared| features(line).any(|(name, _)| name == *shared));
    }

    let mut scenarios = Vec::new();
    for line in instances {
        let mut scenario = Scenario::new(line);
        scenario.settings.push((SETTING.to_owned(), line.clone()));
        for (name, number) in features(line) {
            if shared_names.contains(&name) {
                scenario = scenario.feature(name, number);
            }
        }
        scenarios.push(scenario);
    }
    scenarios
}

/// Returns the name and value of each numeric feature in one line of the `--instances` file. A
/// feature is a word of the form `NAME=NUMBER`. A line that is just a number gives the feature
/// `instance`.
fn features(line: &str) -> impl Iterator<Item = (&str, f64)> {
    let is_name = |name: &str| {
        name.starts_with(|c: char| c.is_ascii_alphabetic())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
    };
    let assignments = line
        .split_whitespace()
        .filter_map(|word| word.split_once('='));
    assignments
        .chain([(SETTING, line)])
        .filter_map(move |(name, text)| {
            let number: f64 = text.parse().ok()?;
            if is_name(name) && number.is_finite() {
                Some((name, number))
            } else {
                None
            }
        })
}

#[test]
fn features_are_the_numbers_that_every_line_has() {
    let features = |lines: [&str; 2]| -> Vec<String> {
        let last = scenarios(&lines.map(str::to_owned)).remove(1);
        last.features
            .iter()
            .map(|(name, number)| format!("{name} {number}"))
            .collect()
    };
    assert_eq!(
        features(["a size=3 k=1", "b size=40 j=2 k=nan"]),
        ["size 40"]
    );
    assert_eq!(features(["1", "2.5"]), ["instance 2.5"]);
    assert!(features(["one", "2"]).is_empty());
}
