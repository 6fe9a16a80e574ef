//! Tests that a run resumes only the checkpoint that it read, and that it removes exactly the files
//! of the run that it replaces.

use std::fs;
use std::path::Path;

use isnork_parameters::Values;
use isnork_runs::{
    Candidate, Error, Existing, Facts, FnObjective, Goal, Job, Objective, Plan, Run, RunOptions,
    Runner, SavedRun,
};
use serde::{Deserialize, Serialize};

/// A kind of run whose only result file is `census.txt`.
#[derive(Serialize, Deserialize)]
struct Census;

impl Plan for Census {
    const NAME: &str = "census";
    const SIZE: &str = "the number of seeds";
    const PLAYS_ALL: bool = true;
    const RESULT_FILES: &[&str] = &["census.txt"];

    fn facts(&self, _: &[Candidate]) -> Facts {
        Facts::new()
    }
}

/// A second kind of run, with a different result file.
#[derive(Serialize, Deserialize)]
struct Survey;

impl Plan for Survey {
    const NAME: &str = "survey";
    const SIZE: &str = "the number of seeds";
    const PLAYS_ALL: bool = true;
    const RESULT_FILES: &[&str] = &["survey.txt"];

    fn facts(&self, _: &[Candidate]) -> Facts {
        Facts::new()
    }
}

/// Plays `seeds` trials, and writes the plan's result file.
fn play<P: Plan>(plan: P, seeds: u64, options: RunOptions<'static>) -> Result<(), Error> {
    let game = FnObjective::new(Goal::Raise, |_, seed| seed as f64);
    let entries = [Candidate::new("player", Values::default())];
    let run = Run::new(&plan, seeds, entries.clone(), game.describe());
    let jobs = (1..=seeds).map(|seed| Job::new(entries.clone().into(), 0, seed));

    let mut runner = Runner::start(&game, options.threads(1), run)?;
    runner.play(jobs, |_, _| Ok(()))?;
    runner.save()?;
    runner.write_file(P::RESULT_FILES[0], b"results")
}

fn options(folder: &Path, existing: Existing) -> RunOptions<'static> {
    RunOptions::new().folder(folder).existing(existing)
}

fn file_names(folder: &Path) -> Vec<String> {
    let mut names: Vec<String> = fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

#[test]
fn a_run_that_changed_after_it_was_read_is_not_resumed() {
    let folder = tempfile::tempdir().unwrap();
    let resume = || options(folder.path(), Existing::Resume);
    let read_while_empty = resume();
    assert!(read_while_empty.saved().unwrap().is_none());

    play(Census, 2, resume()).unwrap();
    let read_by_the_plan = resume();
    assert_eq!(read_by_the_plan.saved().unwrap().unwrap().size, 2);
    let read_by_the_caller = RunOptions::new().resuming(&SavedRun::open(folder.path()).unwrap());

    play(Census, 3, resume()).unwrap();
    assert_eq!(read_by_the_plan.saved().unwrap().unwrap().size, 2);
    for outdated in [read_while_empty, read_by_the_plan, read_by_the_caller] {
        let result = play(Census, 4, outdated);
        assert!(matches!(result, Err(Error::Overtaken { .. })), "{result:?}");
    }
    assert_eq!(SavedRun::open(folder.path()).unwrap().run.size, 3);
}

#[test]
fn a_run_of_another_kind_is_cleared_unless_its_files_are_inputs() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    play(
        Census,
        2,
        options(folder, Existing::Refuse).result_files(["extra.txt"]),
    )
    .unwrap();
    fs::write(folder.join("extra.txt"), "the caller's").unwrap();
    fs::write(folder.join("notes.txt"), "the user's").unwrap();

    let replace = |input| options(folder, Existing::Replace).inputs([folder.join(input)]);
    for input in ["census.txt", "extra.txt"] {
        let result = play(Survey, 2, replace(input));
        assert!(
            matches!(result, Err(Error::OverwritesInput { .. })),
            "{result:?}"
        );
    }

    play(Survey, 2, replace("notes.txt")).unwrap();
    assert_eq!(
        file_names(folder),
        ["checkpoint.json", "journal.bin", "notes.txt", "survey.txt"]
    );
}

#[test]
fn a_damaged_list_of_result_files_deletes_nothing_else() {
    let parent = tempfile::tempdir().unwrap();
    let (folder, outside) = (parent.path().join("run"), parent.path().join("outside.txt"));
    play(Census, 2, options(&folder, Existing::Refuse)).unwrap();
    fs::write(&outside, "the user's").unwrap();

    let file = folder.join("checkpoint.json");
    let mut checkpoint: serde_json::Value =
        serde_json::from_slice(&fs::read(&file).unwrap()).unwrap();
    checkpoint["result_files"] =
        serde_json::json!(["../outside.txt", outside, "journal.bin", "census.txt"]);
    fs::write(file, checkpoint.to_string()).unwrap();

    play(Survey, 2, options(&folder, Existing::Replace)).unwrap();
    assert!(outside.exists());
    assert_eq!(
        file_names(&folder),
        ["checkpoint.json", "journal.bin", "survey.txt"]
    );
}
