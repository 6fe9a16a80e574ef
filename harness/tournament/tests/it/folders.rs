//! Tournaments that are saved in a folder: resuming, extending, rebuilding and refusing them.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::atomic::Ordering;

use isnork_tournament::{Candidate, Error, Existing, RunOptions, SavedRun, Standings, Tournament};
use tempfile::{TempDir, tempdir};

use crate::{Toy, entry, pair};

const PRIZES: [f64; 3] = [1.0, 20.0, 300.0];

/// Plays a tournament in the folder, or resumes the tournament that the folder holds.
fn resume(
    toy: &Toy,
    entries: [Candidate; 2],
    seeds: u64,
    folder: &Path,
) -> Result<Standings, Error> {
    let options = RunOptions::new()
        .folder(folder)
        .existing(Existing::Resume)
        .stop_flag(toy.stop_flag.clone());
    Tournament::new(toy, entries)
        .seeds(seeds)
        .options(options.threads(1))
        .run()
}

/// Returns a folder that holds a finished tournament of this many seeds.
fn finished(seeds: u64) -> TempDir {
    let folder = tempdir().unwrap();
    resume(&Toy::new(&PRIZES), pair(), seeds, folder.path()).unwrap();
    folder
}

/// Returns the text of `dives.csv` and of `summary.csv`.
fn results(folder: &Path) -> [String; 2] {
    ["dives.csv", "summary.csv"].map(|name| fs::read_to_string(folder.join(name)).unwrap())
}

/// Returns the bytes of every file in the folder, by name.
fn contents(folder: &Path) -> BTreeMap<std::ffi::OsString, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().flatten();
    entries
        .map(|entry| (entry.file_name(), fs::read(entry.path()).unwrap()))
        .collect()
}

#[test]
fn files_are_the_same_on_any_number_of_threads() {
    let folder = tempdir().unwrap();
    let options = RunOptions::new().folder(folder.path()).threads(5);
    Tournament::new(&Toy::new(&PRIZES), pair())
        .seeds(500)
        .options(options)
        .run()
        .unwrap();
    let [dives, summary] = results(folder.path());
    assert!(dives.starts_with("strategy,pond,seed,score,ceiling,odd,failure,reproduce\nweak,0,1,"));
    assert_eq!(dives.lines().count(), 1 + 2 * 3 * 500);
    assert_eq!([dives, summary], results(finished(500).path()));
}

#[test]
fn an_interrupted_run_leaves_results_and_resumes_to_the_same_bytes() {
    let folder = tempdir().unwrap();
    let mut toy = Toy::new(&PRIZES);
    toy.stop_at_trial = Some(100);
    let interrupted = resume(&toy, pair(), 60, folder.path()).unwrap();
    assert!(!interrupted.finished && interrupted.seeds < 60);

    let [all_dives, summary] = results(finished(60).path());
    let [dives_so_far, _] = results(folder.path());
    assert!(all_dives.starts_with(&dives_so_far));

    // A killed process can leave half a record in the journal, and half a row in the table.
    for name in ["journal.bin", "dives.csv"] {
        let path = folder.path().join(name);
        let mut bytes = fs::read(&path).unwrap();
        bytes.extend(b"torn");
        fs::write(&path, bytes).unwrap();
    }
    let resumed = resume(&Toy::new(&PRIZES), pair(), 60, folder.path()).unwrap();
    assert!(resumed.finished);
    assert_eq!(results(folder.path()), [all_dives, summary]);
}

#[test]
fn more_seeds_play_only_what_is_new() {
    let folder = finished(400);
    let toy = Toy::new(&PRIZES);
    fs::remove_file(folder.path().join("dives.csv")).unwrap();
    resume(&toy, pair(), 410, folder.path()).unwrap();
    assert_eq!(results(folder.path()), results(finished(410).path()));
    // There are 30 new trials, and a few stored trials are played again as a check.
    assert!((31..=38).contains(&toy.trials.load(Ordering::SeqCst)));
}

#[test]
fn a_change_is_refused_by_name_and_touches_nothing() {
    let folder = finished(10);
    let before = contents(folder.path());
    let same = || Toy::new(&PRIZES);
    for (toy, entries, seeds, message) in [
        (
            Toy::new(&[1.0, 21.0, 300.0]),
            pair(),
            10,
            "pond 1 has changed",
        ),
        (
            Toy::new(&[1.0, 20.0]),
            pair(),
            10,
            "setting `pond` was 0, 1, 2, and is now 0, 1",
        ),
        (
            same(),
            [entry("weak", 0.3), entry("strong", 0.5)],
            10,
            "parameter `skill` of `weak` was 0.4, and is now 0.3",
        ),
        (
            same(),
            [entry("weak", 0.4), entry("other", 0.5)],
            10,
            "strategies was weak, strong",
        ),
        (same(), pair(), 9, "the number of seeds was 10"),
        (
            Toy {
                bonus: 0.1,
                ..same()
            },
            pair(),
            20,
            "strategy `weak` now gets another result",
        ),
    ] {
        let error = resume(&toy, entries, seeds, folder.path())
            .unwrap_err()
            .to_string();
        assert!(error.contains(message), "{error}");
        assert_eq!(contents(folder.path()), before, "{message}");
    }
}

#[test]
fn damage_is_named_and_touches_nothing() {
    /// Damages the bytes of a file.
    type Damage = fn(&mut Vec<u8>);
    let newer_format: Damage = |bytes| *bytes = br#"{"format_version": 4}"#.to_vec();
    let smaller_size: Damage = |bytes| {
        *bytes = String::from_utf8_lossy(bytes)
            .replace(r#""size": 10"#, r#""size": 4"#)
            .into()
    };
    let cases: [(&str, Damage, &str); 6] = [
        (
            "checkpoint.json",
            smaller_size,
            "holds more than a run of its size, 4",
        ),
        (
            "journal.bin",
            |bytes| bytes[100] ^= 1,
            "journal.bin is damaged",
        ),
        (
            "journal.bin",
            |bytes| bytes.truncate(100),
            "journal.bin is damaged",
        ),
        (
            "checkpoint.json",
            |bytes| bytes.truncate(100),
            "checkpoint.json is damaged",
        ),
        ("checkpoint.json", Vec::clear, "checkpoint.json is damaged"),
        ("checkpoint.json", newer_format, "has format version 4"),
    ];
    for (name, damage, message) in cases {
        let folder = finished(10);
        let mut bytes = fs::read(folder.path().join(name)).unwrap();
        damage(&mut bytes);
        fs::write(folder.path().join(name), bytes).unwrap();
        let before = contents(folder.path());
        let error = resume(&Toy::new(&PRIZES), pair(), 20, folder.path())
            .unwrap_err()
            .to_string();
        assert!(error.contains(message), "{error}");
        assert_eq!(contents(folder.path()), before);
    }
}

#[test]
fn a_missing_journal_is_named_and_stays_missing() {
    let folder = finished(10);
    fs::remove_file(folder.path().join("journal.bin")).unwrap();
    let before = contents(folder.path());
    let error = resume(&Toy::new(&PRIZES), pair(), 10, folder.path()).unwrap_err();
    assert!(error.to_string().contains("journal.bin is missing"));
    assert_eq!(contents(folder.path()), before);
}

#[test]
fn a_saved_run_writes_its_results_again_without_its_objective() {
    let folder = tempdir().unwrap();
    resume(
        &Toy::new(&PRIZES),
        [entry("panicky", 0.4), entry("shy", 0.5)],
        9,
        folder.path(),
    )
    .unwrap();
    let before = contents(folder.path());
    for name in ["dives.csv", "summary.csv"] {
        fs::remove_file(folder.path().join(name)).unwrap();
    }
    let saved = SavedRun::open(folder.path()).unwrap();
    assert!(Tournament::saved(&saved).unwrap().run().unwrap().finished);
    assert_eq!(contents(folder.path()), before);
}

#[test]
fn an_objective_gets_the_values_of_the_case_that_matches_its_scenario() {
    let mut varied = entry("varied", 0.1);
    varied
        .values
        .apply("[[case]]\nwhen = 'pond >= 1'\nskill = 0.9")
        .unwrap();
    let shares = |entry| {
        let standings = Tournament::new(&Toy::new(&PRIZES), [entry]).seeds(3).run();
        standings.unwrap().entries[0].by_scenario.clone()
    };
    let low = shares(entry("low", 0.1));
    let high = shares(entry("high", 0.9));
    assert_eq!(shares(varied), [low[0], high[1], high[2]]);
}

#[test]
fn a_folder_is_taken_only_when_free() {
    let folder = finished(10);
    let toy = Toy::new(&PRIZES);
    let start = |existing| {
        let options = RunOptions::new().folder(folder.path()).existing(existing);
        Tournament::new(&toy, pair())
            .seeds(3)
            .options(options)
            .run()
    };
    assert!(matches!(
        start(Existing::Refuse),
        Err(Error::Occupied { is_run: true, .. })
    ));

    // A folder cannot be replaced while another run is using it.
    let mut was_busy = false;
    let options = RunOptions::new()
        .folder(folder.path())
        .existing(Existing::Resume);
    let options = options.on_progress(|_| {
        was_busy = matches!(start(Existing::Replace), Err(Error::Busy { .. }));
    });
    Tournament::new(&toy, pair())
        .seeds(11)
        .options(options)
        .run()
        .unwrap();
    assert!(was_busy);

    // Replacing a run keeps the user's own files.
    fs::write(folder.path().join("notes.txt"), "mine").unwrap();
    start(Existing::Replace).unwrap();
    assert_eq!(results(folder.path()), results(finished(3).path()));

    // A folder that has files but no run is not taken over.
    for name in ["checkpoint.json", "journal.bin"] {
        fs::remove_file(folder.path().join(name)).unwrap();
    }
    assert!(matches!(
        start(Existing::Resume),
        Err(Error::Occupied { is_run: false, .. })
    ));
    assert_eq!(
        fs::read_to_string(folder.path().join("notes.txt")).unwrap(),
        "mine"
    );
}

#[test]
fn labels_stay_text_in_a_spreadsheet() {
    let folder = tempdir().unwrap();
    resume(
        &Toy::new(&[1.0]),
        [entry("=1+1", 0.5), entry("a,\"b\"", 0.1)],
        2,
        folder.path(),
    )
    .unwrap();
    for text in results(folder.path()) {
        assert!(
            text.contains("'=1+1,") && text.contains("\"a,\"\"b\"\"\","),
            "{text}"
        );
    }
}
