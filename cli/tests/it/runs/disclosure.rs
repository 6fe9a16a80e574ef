//! Tests that a late submission is never graded on secret seeds that handouts have already revealed.

use std::fs;
use std::path::Path;

use super::{column, sh, sh_exits};
use crate::support::{BAD_INPUT, Folder};

const ROSTER: &str = "\
[[entry]]\nlabel = ann\nstrategy = sweep
[[entry]]\nlabel = bob\nstrategy = random
";
const START: &str =
    "isnork tournament --roster roster.toml --board whale -d 8 -n 1 --seeds 2 --out run";
const RESUME: &str = "isnork tournament --out run --resume";

/// Returns a folder in which the roster has been played with these extra options.
fn played(options: &str) -> Folder {
    let folder = Folder::with_files(&[("roster.toml", ROSTER), ("fitted.toml", "caution = 2")]);
    sh(&folder, &format!("{START} {options}"));
    folder
}

/// Checks that this change of entries is refused, and that the run is left as it was.
#[track_caller]
fn assert_refused(folder: &Path, change: &str) {
    sh(folder, "rm -rf before && cp -R run before");
    let printed = sh_exits(folder, BAD_INPUT, &format!("{RESUME} {change}"));
    assert!(printed.contains("have shown its secret seeds"), "{printed}");
    assert!(printed.contains("in a new run"), "{printed}");
    sh(folder, "diff -r run before");
}

#[test]
fn late_work_is_refused_however_it_is_entered() {
    let folder = &played("--handouts");
    for change in [
        "--replace ann",
        "--replace ann=idle",
        "--add 'again=exec:isnork serve-player --strategy sweep'",
        "--add again=sweep@fitted.toml",
    ] {
        assert_refused(folder, change);
    }

    sh(folder, &format!("{RESUME} --drop ann"));
    assert_refused(folder, "--add ann");

    let with_late_team = format!("{ROSTER}[[entry]]\nlabel = cyd\nstrategy = idle");
    fs::write(folder.join("roster.toml"), with_late_team).unwrap();
    assert_refused(folder, "");
}

#[test]
fn a_baseline_and_more_seeds_are_still_accepted() {
    let folder = &played("--handouts");
    sh(folder, &format!("{RESUME} --add baseline=idle --seeds 3"));
    assert_eq!(column(&folder.join("run/dives.csv"), "seed").len(), 9);
    sh(folder, "test -s run/handouts/baseline/index.html");
}

#[test]
fn handouts_from_a_report_count_even_after_they_are_gone() {
    let folder = &played("");
    sh(folder, &format!("{RESUME} --replace ann"));

    sh(folder, "isnork report run --handouts");
    sh(folder, "mv run/handouts sent && rm run/grading.json");
    assert_refused(folder, "--replace ann");

    sh(folder, &format!("{RESUME} --seeds 3"));
    assert_refused(folder, "--replace ann");
}

#[test]
fn a_forced_run_is_free_of_the_old_handouts_only_with_new_seeds() {
    let key = "--secret 0123456789abcdef0123456789abcdef";
    let folder = &played(&format!("--handouts {key}"));
    sh(
        folder,
        &format!("rm -r run/handouts && {START} --force {key}"),
    );
    assert_refused(folder, "--replace ann");

    sh(folder, &format!("{START} --force"));
    sh(folder, &format!("{RESUME} --replace ann"));
}

#[test]
fn handouts_that_the_checkpoint_does_not_record_count_too() {
    // A checkpoint of an earlier release lacks the key `disclosed`. Either the handouts or the stored
    // grading must then be enough to show that the seeds are known.
    for gone in ["handouts", "grading.json"] {
        let folder = &played("--handouts");
        let file = folder.join("run/checkpoint.json");
        let mut checkpoint: serde_json::Map<_, _> =
            serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
        checkpoint.remove("disclosed").unwrap();
        fs::write(file, serde_json::to_vec(&checkpoint).unwrap()).unwrap();

        sh(folder, &format!("rm -r run/{gone}"));
        assert_refused(folder, "--replace ann");
    }
}

#[test]
fn public_seeds_have_nothing_to_leak() {
    let folder = &played("--handouts --first-seed 1");
    let handout = || fs::read(folder.join("run/handouts/ann/best.html")).unwrap();
    let before = handout();
    sh(folder, &format!("{RESUME} --replace ann=idle --drop bob"));
    assert!(handout() != before, "the handout shows the replaced entry");
    assert!(!folder.join("run/handouts/bob").exists());
}
