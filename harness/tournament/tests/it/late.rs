//! Entries that are added to a stored tournament, replaced in it, or dropped from it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use isnork_parameters::Values;
use isnork_tournament::{
    Candidate, Description, Error, Existing, Goal, Objective, Outcome, RunOptions, SavedRun,
    Scenario, Tournament, Trial,
};
use tempfile::tempdir;

use crate::interrupt;

/// A game that counts the dives of each entry. The name of a strategy is a number, from which the
/// strategy's results follow.
#[derive(Default)]
struct Counting {
    /// The number of dives so far, by the entry's label.
    dives: Mutex<BTreeMap<String, u64>>,
    /// An amount that is added to every value, to imitate a change to the game.
    bonus: f64,
    /// The seed at which the game raises `stop_flag`, to imitate an interrupt.
    stop_at_seed: Option<u64>,
    stop_flag: Arc<AtomicBool>,
}

impl Counting {
    fn outcome(&self, strategy: &str, scenario: usize, seed: u64) -> Outcome {
        match (strategy.parse::<u64>().unwrap() * seed + scenario as u64) % 11 {
            0 => Outcome::failed(format!("{strategy} sank")),
            value => Outcome::new(value as f64 + self.bonus),
        }
    }

    /// Plays or resumes the tournament in a folder. `entries` has the form `LABEL=STRATEGY`, as in
    /// `a=1 b=2`. `renewed` lists the labels that may be added, replaced or dropped.
    ///
    /// Returns the number of dives that each entry played in this call, as in `a: 40, b: 40`.
    fn play(
        self,
        folder: &Path,
        entries: &str,
        renewed: &[&str],
        seeds: u64,
    ) -> Result<String, Error> {
        let entries = entries.split(' ').map(|entry| {
            let (label, strategy) = entry.split_once('=').unwrap();
            Candidate::new(strategy, Values::default()).labelled(label)
        });
        let options = RunOptions::new()
            .folder(folder)
            .existing(Existing::Resume)
            .threads(1)
            .stop_flag(self.stop_flag.clone())
            .renewing(renewed.iter().copied());
        Tournament::new(&self, entries)
            .seeds(seeds)
            .options(options)
            .keep_replays(true)
            .run()?;

        let dives = self.dives.into_inner().unwrap();
        let counts: Vec<String> = dives
            .iter()
            .map(|(label, count)| format!("{label}: {count}"))
            .collect();
        Ok(counts.join(", "))
    }
}

impl Objective for Counting {
    fn describe(&self) -> Description {
        Description::new(
            "Counting",
            Goal::Raise,
            ["x", "y"].map(|pond| Scenario::new(pond).setting("pond", pond)),
        )
    }

    fn evaluate(&self, candidates: &[Candidate], scenario: usize, seed: u64) -> Trial {
        if self.stop_at_seed == Some(seed) {
            interrupt(&self.stop_flag);
        }
        let play = |candidate: &Candidate| {
            let mut dives = self.dives.lock().unwrap();
            *dives.entry(candidate.label.clone()).or_default() += 1;
            self.outcome(&candidate.strategy, scenario, seed)
        };
        Trial::new(candidates.iter().map(play).collect()).weight(seed as f64)
    }

    fn record(&self, candidate: &Candidate, scenario: usize, seed: u64) -> Option<(String, f64)> {
        let value = self.outcome(&candidate.strategy, scenario, seed).value?;
        Some((format!("{} got {value}", candidate.strategy), value))
    }
}

/// Calls [`Counting::play`] on the unchanged game, and expects it to succeed.
fn play(folder: &Path, entries: &str, renewed: &[&str], seeds: u64) -> String {
    Counting::default()
        .play(folder, entries, renewed, seeds)
        .unwrap()
}

/// Returns the text of every table and replay in a run's folder, by file name.
fn results(folder: &Path) -> BTreeMap<String, String> {
    let mut texts = BTreeMap::new();
    for directory in [folder.to_owned(), folder.join("replays")] {
        for file in fs::read_dir(directory).unwrap() {
            let path = file.unwrap().path();
            let extension = path.extension().unwrap_or_default();
            if extension == "csv" || extension == "html" {
                let name = path.file_name().unwrap().display().to_string();
                texts.insert(name, fs::read_to_string(path).unwrap());
            }
        }
    }
    texts
}

/// Asserts that the folder has the same results as a tournament that had these entries from the
/// start, both as it is and after its result files have been rebuilt.
#[track_caller]
fn assert_as_from_the_start(folder: &Path, entries: &str, seeds: u64) {
    let fresh = tempdir().unwrap();
    play(fresh.path(), entries, &[], seeds);
    assert_eq!(results(folder), results(fresh.path()));
    let saved = SavedRun::open(folder).unwrap();
    Tournament::saved(&saved).unwrap().run().unwrap();
    assert_eq!(results(folder), results(fresh.path()));
}

#[test]
fn only_what_is_new_is_played() {
    let folder = tempdir().unwrap();
    play(folder.path(), "a=1 b=2", &[], 20);
    for (entries, renewed, dives) in [
        ("a=1 c=3 b=2", &["c"][..], "c: 40"),
        // Strategy 12 has the same results as strategy 1, but its replays must still be recorded anew.
        ("a=12 c=3 b=2", &["a"], "a: 40"),
        ("a=12 b=2", &["c"], ""),
        ("b=2 c=5 d=6", &["a", "c", "d"], "c: 40, d: 40"),
    ] {
        assert_eq!(play(folder.path(), entries, renewed, 20), dives);
        assert_as_from_the_start(folder.path(), entries, 20);
    }
}

#[test]
fn entries_change_again_before_the_last_change_is_complete() {
    let folder = tempdir().unwrap();
    for (entries, renewed, seed) in [
        ("a=1", &[][..], 30),
        ("a=1 b=2", &["b"], 20),
        ("a=1 b=2 c=3", &["c"], 10),
    ] {
        let game = Counting {
            stop_at_seed: Some(seed),
            ..Counting::default()
        };
        game.play(folder.path(), entries, renewed, 40).unwrap();
    }
    let dives = play(folder.path(), "a=1 b=2 c=3 d=4", &["d"], 50);
    // Each entry goes on from where it stopped, after one stored trial is played again as a check.
    assert_eq!(dives, "a: 43, b: 63, c: 83, d: 100");
    assert_as_from_the_start(folder.path(), "a=1 b=2 c=3 d=4", 50);
}

#[test]
fn other_changes_are_still_refused() {
    let folder = tempdir().unwrap();
    play(folder.path(), "a=1 b=2", &[], 5);
    for (entries, bonus, message) in [
        (
            "a=7 b=2 c=3",
            0.0,
            "the strategy of `a` was 1, and is now 7",
        ),
        ("a=1 c=3", 0.0, "strategies was a, b, and is now a"),
        ("a=1 b=2 c=3", 1.0, "strategy `1` now gets another result"),
    ] {
        let game = Counting {
            bonus,
            ..Counting::default()
        };
        let error = game
            .play(folder.path(), entries, &["c"], 6)
            .unwrap_err()
            .to_string();
        assert!(error.contains(message), "{error}");
    }
    play(folder.path(), "a=1 b=2 c=3", &[], 6);
    assert_as_from_the_start(folder.path(), "a=1 b=2 c=3", 6);
}
