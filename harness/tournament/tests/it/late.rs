//! Entries that are added, replaced and dropped.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};

use isnork_parameters::Values;
use isnork_tournament::Existing;
use isnork_tournament::{
    Candidate, Description, Error, Goal, Objective, Outcome, RunOptions, SavedRun, Scenario,
    Tournament, Trial,
};
use tempfile::tempdir;

/// A strategy is a number, from which its results follow. It counts each entry's dives.
#[derive(Default)]
struct Counting {
    dives: Mutex<BTreeMap<String, u64>>,
    bonus: f64,
    stop_at_seed: Option<u64>,
    stop: Arc<AtomicBool>,
}

impl Counting {
    fn outcome(&self, strategy: &str, scenario: usize, seed: u64) -> Outcome {
        match (strategy.parse::<u64>().unwrap() * seed + scenario as u64) % 11 {
            0 => Outcome::failed(format!("{strategy} sank")),
            value => Outcome::new(value as f64 + self.bonus),
        }
    }

    /// Plays entries such as `a=1 b=2`, and returns who dived how often.
    fn play(
        self,
        folder: &Path,
        entries: &str,
        renewed: &[&str],
        seeds: u64,
    ) -> Result<String, Error> {
        let entries = entries
            .split(' ')
            .map(|it| Candidate::new(&it[2..], Values::default()).labelled(&it[..1]));
        let options = RunOptions::new()
            .folder(folder)
            .existing(Existing::Resume)
            .threads(1);
        let options = options
            .stop_flag(self.stop.clone())
            .renewing(renewed.iter().copied());
        Tournament::new(&self, entries)
            .seeds(seeds)
            .options(options)
            .keep_replays(true)
            .run()?;
        Ok(format!("{:?}", self.dives.into_inner().unwrap()).replace(['"', '{', '}'], ""))
    }
}

impl Objective for Counting {
    fn describe(&self) -> Description {
        Description::new(
            "Counting",
            Goal::Raise,
            ["x", "y"].map(|it| Scenario::new(it).setting("pond", it)),
        )
    }

    fn evaluate(&self, candidates: &[Candidate], scenario: usize, seed: u64) -> Trial {
        if self.stop_at_seed == Some(seed) {
            // Long enough for the trials so far to be delivered.
            std::thread::sleep(std::time::Duration::from_millis(200));
            self.stop.store(true, Ordering::SeqCst);
        }
        let play = |it: &Candidate| {
            *self
                .dives
                .lock()
                .unwrap()
                .entry(it.label.clone())
                .or_default() += 1;
            self.outcome(&it.strategy, scenario, seed)
        };
        Trial::new(candidates.iter().map(play).collect()).weight(seed as f64)
    }

    fn record(&self, candidate: &Candidate, scenario: usize, seed: u64) -> Option<(String, f64)> {
        let value = self.outcome(&candidate.strategy, scenario, seed).value?;
        Some((format!("{} got {value}", candidate.strategy), value))
    }
}

fn play(folder: &Path, entries: &str, renewed: &[&str], seeds: u64) -> String {
    Counting::default()
        .play(folder, entries, renewed, seeds)
        .unwrap()
}

/// Every table and replay.
fn results(folder: &Path) -> BTreeMap<String, String> {
    let files = [folder.to_owned(), folder.join("replays")].map(|it| fs::read_dir(it).unwrap());
    let paths = files.into_iter().flatten().map(|it| it.unwrap().path());
    paths
        .filter(|path| {
            path.extension()
                .is_some_and(|it| it == "csv" || it == "html")
        })
        .map(|path| {
            (
                path.file_name().unwrap().display().to_string(),
                fs::read_to_string(path).unwrap(),
            )
        })
        .collect()
}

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
        // It has the same best and worst dives, whose replays are stale all the same.
        ("a=12 c=3 b=2", &["a"], "a: 40"),
        ("a=12 b=2", &["c"], ""),
        ("b=2 c=5 d=6", &["a", "c", "d"], "c: 40, d: 40"),
    ] {
        assert_eq!(play(folder.path(), entries, renewed, 20), dives);
        assert_as_from_the_start(folder.path(), entries, 20);
    }
}

#[test]
fn entries_change_again_before_the_last_change_is_played_out() {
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
    // Each goes on from where it stopped, after one trial as a check.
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
        let said = game
            .play(folder.path(), entries, &["c"], 6)
            .unwrap_err()
            .to_string();
        assert!(said.contains(message), "{said}");
    }
    play(folder.path(), "a=1 b=2 c=3", &[], 6);
    assert_as_from_the_start(folder.path(), "a=1 b=2 c=3", 6);
}
