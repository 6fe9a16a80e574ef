//! Tests that the runs and files which earlier releases stored still open, resume and give the same
//! results. `tests/released/store.py` created them, in `tests/released/stored`.
//!
//! There are two exceptions, because the solvers and `pod` differ from their released versions:
//!
//! - A resumed tuning run keeps its stored dives, but may go on to a different answer.
//! - A run with `pod` opens, but resumes only after `pod` has played its dives again.

use std::fs;

use serde_json::Value;

use crate::support::{Folder, STORED, csv_rows};

/// The runs whose players are `awk` or `sh` scripts.
const NEED_UNIX: [&str; 3] = ["objective", "compare-script", "roster"];
/// The run whose players are confined, which only Linux can do.
const NEEDS_LINUX: &str = "class";

/// The run whose player needs Python.
const NEEDS_PYTHON: &str = "python";

/// The suffix of the folder that holds a run as it was when it was killed.
const KILLED: &str = "-killed";

/// A run that a release stored, both finished and killed part of the way through.
#[derive(Clone, Copy)]
struct StoredRun {
    /// The name of the finished run's folder in `runs/`.
    name: &'static str,
    /// The arguments of `isnork` that started the run.
    line: &'static str,
}

impl StoredRun {
    /// Returns the arguments that resume this run in the folder `out`.
    fn resume_line(&self, out: &str) -> String {
        let (command, _options) = self.line.split_once(" --").unwrap();
        format!("{command} --out {out} --resume")
    }

    fn has_pod(&self) -> bool {
        self.line.contains("pod")
    }

    /// Returns whether the command is `tune`, which may follow the name of a companion game.
    fn is_tuning(&self) -> bool {
        self.line.split(' ').take(2).any(|word| word == "tune")
    }
}

/// Returns the stored runs that this operating system can play.
fn all_runs() -> impl Iterator<Item = StoredRun> {
    let lists = [
        include_str!("../released/runs-9a4907c.txt"),
        include_str!("../released/runs-448bb13.txt"),
        include_str!("../released/runs-5839072.txt"),
    ];
    lists
        .into_iter()
        .flat_map(str::lines)
        .map(|listed| {
            let (name, line) = listed.split_once(": ").unwrap();
            StoredRun { name, line }
        })
        .filter(|run| cfg!(unix) || !NEED_UNIX.contains(&run.name))
        .filter(|run| cfg!(target_os = "linux") || run.name != NEEDS_LINUX)
}

fn runs_without_python() -> impl Iterator<Item = StoredRun> {
    all_runs().filter(|run| run.name != NEEDS_PYTHON)
}

fn runs_with_python() -> impl Iterator<Item = StoredRun> {
    all_runs().filter(|run| run.name == NEEDS_PYTHON)
}

/// Asserts that the results in the folder `out` match those that the release stored for the run `name`.
fn assert_results(folder: &Folder, out: &str, name: &str) {
    for file in [
        "dives.csv",
        "trials.csv",
        "best.toml",
        "summary.csv",
        "summary.json",
        "scan.csv",
    ] {
        let Ok(released) = fs::read_to_string(format!("{STORED}/runs/{name}/{file}")) else {
            continue;
        };
        // The release left the means blank for an entry whose 24 dives all failed, although each
        // of those dives counted as 0.
        let released = released.replace(",24,24,,,,,,,", ",24,24,0,0,0,0,0,0,");

        let place = format!("{out}/{file}");
        let current = folder.read(&place);
        match file {
            "summary.csv" | "scan.csv" => {
                assert_preserved(
                    &csv_rows(&released).into(),
                    &csv_rows(&current).into(),
                    &place,
                );
            }
            "summary.json" => {
                assert_preserved(
                    &released.parse().unwrap(),
                    &current.parse().unwrap(),
                    &place,
                );
            }
            _ => assert!(released == current, "{place} differs:\n{current}"),
        }
    }
    assert!(
        folder
            .read(&format!("{out}/report.html"))
            .contains("</html>")
    );
}

/// Returns whether `corrected.txt` lists `current` as the correction of the value `released`.
fn is_corrected(released: &Value, current: &Value) -> bool {
    let pair = format!("{released} {current}").replace('"', "");
    include_str!("../released/corrected.txt")
        .lines()
        .any(|line| line == pair)
}

/// Asserts that `current` has every value of `released`. Objects may have gained keys, and the
/// interval ends in `corrected.txt` may have been corrected. `place` goes into the failure's message.
fn assert_preserved(released: &Value, current: &Value, place: &str) {
    match (released, current) {
        (Value::Object(released), Value::Object(current)) => {
            for (key, value) in released {
                assert!(current.contains_key(key), "{place} has lost `{key}`");
                assert_preserved(value, &current[key], &format!("{place}, {key}"));
            }
        }
        (Value::Array(released), Value::Array(current)) => {
            assert_eq!(released.len(), current.len(), "{place}");
            for (released, current) in released.iter().zip(current) {
                assert_preserved(released, current, place);
            }
        }
        _ => assert!(
            released == current || is_corrected(released, current),
            "{place}: {released} has become {current}"
        ),
    }
}

/// Asserts that the tuning run in `out` has reached its final test within its budget.
fn assert_finished(folder: &Folder, out: &str) {
    let summary = folder.read_json(&format!("{out}/summary.json"));
    assert!(summary["test"].is_object(), "{out}");
    assert!(summary["dives_used"].as_u64().unwrap() <= summary["budget"].as_u64().unwrap());
}

/// Resumes each run that does not involve `pod`, and checks its results. `suffix` is empty for the
/// finished runs, or [`KILLED`].
fn assert_runs_resume(runs: impl Iterator<Item = StoredRun>, suffix: &str) {
    let folder = Folder::with_released_files();
    for run in runs.filter(|run| !run.has_pod()) {
        let out = format!("runs/{}{suffix}", run.name);
        let trust = if run.name == "roster" {
            "--no-sandbox"
        } else {
            ""
        };
        folder.run(&format!("{} {trust}", run.resume_line(&out)));

        if suffix == KILLED && run.is_tuning() {
            // The solver differs from the release's, so only the stored trials stay the same.
            let released = fs::read_to_string(format!("{STORED}/{out}/trials.csv")).unwrap();
            let current = folder.read(&format!("{out}/trials.csv"));
            assert!(
                current.starts_with(&released) && current.len() > released.len(),
                "{out}"
            );
            assert_finished(&folder, &out);
        } else {
            assert_results(&folder, &out, run.name);
        }
    }
}

/// Plays the command of each run that does not involve `pod` from the start, and checks its results.
fn assert_commands_repeat(runs: impl Iterator<Item = StoredRun>) {
    let folder = Folder::with_released_files();
    for run in runs.filter(|run| !run.has_pod()) {
        let StoredRun { name, line } = run;
        // These options restore the release's defaults, as the changelog's upgrade steps describe.
        let released_defaults = match name {
            "roster" => "--no-sandbox --first-seed 1 --rank-by mean",
            "class" => "",
            _ if line.starts_with("tournament ") => "--rank-by mean",
            _ => "",
        };
        folder.run(&format!("{line} {released_defaults} --out {name}"));

        if run.is_tuning() {
            assert_finished(&folder, name);
        } else if line.starts_with("compare") {
            // A new comparison gives each pair a seed of its own, so only its verdict is the same.
            let verdict =
                |out: &str| folder.read_json(&format!("{out}/summary.json"))["verdict"].take();
            assert_eq!(verdict(name), verdict(&format!("runs/{name}")));
        } else {
            assert_results(&folder, name, name);
        }
    }
}

#[test]
fn every_run_opens_and_a_finished_one_keeps_its_results() {
    let folder = Folder::with_released_files();
    for StoredRun { name, .. } in runs_without_python() {
        folder.run(&format!("report runs/{name}"));
        assert_results(&folder, &format!("runs/{name}"), name);

        folder.run(&format!("report runs/{name}{KILLED}"));
        let page = folder.read(&format!("runs/{name}{KILLED}/report.html"));
        assert!(page.contains("</html>"), "{name}");
    }
}

#[test]
#[cfg(unix)]
fn stored_handouts_follow_a_new_grading() {
    let folder = Folder::with_released_files();
    folder.run("report runs/roster --failed-as 5000");
    let page = folder.read("runs/roster/handouts/Team 1/index.html");
    assert!(page.contains("Rank 2 of 2"), "{page}");
    assert_eq!(
        folder.read("runs/roster/handouts/Team 1/best.html"),
        "replay\n"
    );
}

#[test]
fn finished_runs_resume_unchanged() {
    assert_runs_resume(runs_without_python(), "");
}

#[test]
fn killed_runs_resume_with_every_dive() {
    assert_runs_resume(runs_without_python(), KILLED);
}

#[test]
fn the_same_commands_give_the_same_results() {
    assert_commands_repeat(runs_without_python());
}

#[test]
fn runs_of_the_released_pod_are_not_continued_by_this_one() {
    let folder = Folder::with_released_files();
    for run in runs_without_python().filter(StoredRun::has_pod) {
        for suffix in ["", KILLED] {
            let out = format!("runs/{}{suffix}", run.name);
            folder.assert_refused(&run.resume_line(&out), "revision 1 of `pod`");

            for file in fs::read_dir(format!("{STORED}/{out}")).unwrap() {
                let file = file.unwrap();
                let current = fs::read(folder.join(&out).join(file.file_name())).unwrap();
                assert!(
                    current == fs::read(file.path()).unwrap(),
                    "{file:?} has changed"
                );
            }
        }
    }
}

#[test]
fn released_commands_with_pod_work_and_only_its_dives_differ() {
    let folder = Folder::with_released_files();
    for StoredRun { name, line } in runs_without_python().filter(StoredRun::has_pod) {
        folder.run(&format!("{line} --out {name}"));
        if line.starts_with("tournament") {
            let rivals_rows = |out: &str| -> Vec<String> {
                let dives = folder.read(&format!("{out}/dives.csv"));
                dives
                    .lines()
                    .filter(|row| row.contains("sweep") || row.contains("random"))
                    .map(str::to_owned)
                    .collect()
            };
            assert!(!rivals_rows(name).is_empty());
            assert_eq!(rivals_rows(name), rivals_rows(&format!("runs/{name}")));
        }
    }
}

#[test]
#[ignore = "needs python3; .ci/steps/python/released.sh runs it"]
fn the_python_starter_plays_and_resumes() {
    assert_runs_resume(runs_with_python(), "");
    assert_runs_resume(runs_with_python(), KILLED);
    assert_commands_repeat(runs_with_python());
}

#[test]
fn a_finished_tournament_takes_more_seeds() {
    let folder = Folder::with_released_files();
    folder.run("tournament --out runs/tournament --resume --replace tuned=pod@pod.toml");
    let before = folder.read("runs/tournament/dives.csv");
    folder.run("tournament --out runs/tournament --resume --seeds 7");
    let after = folder.read("runs/tournament/dives.csv");
    assert!(after.starts_with(&before) && after.len() > before.len());
}

#[test]
fn boards_convert_between_all_formats() {
    let folder = Folder::with_released_files();
    let formats = ["toml", "csv", "xml"];
    for from in formats {
        for to in formats {
            let written = format!("from-{from}.{to}");
            folder.run(&format!("board convert boards/cove.{from} {written}"));
            assert_eq!(
                folder.read(&written),
                folder.read(&format!("boards/cove.{to}"))
            );
        }
    }
}

#[test]
fn a_parameter_file_plays_with_the_same_values_in_the_same_ocean() {
    let folder = Folder::with_released_files();
    let current = folder.json("dive --board boards/cove.xml --params pod.toml");
    let mut released = folder.read_json("dive.json");

    // These keys depend on how `pod` plays, which differs from the release.
    for key in [
        "score",
        "share",
        "earned",
        "danger",
        "never_found",
        "snorkelers",
    ] {
        assert_eq!(
            released.get(key).is_some(),
            current.get(key).is_some(),
            "{key}"
        );
        released.as_object_mut().unwrap().remove(key);
    }
    assert_preserved(&released, &current, "dive.json");
}

#[test]
fn the_version_of_the_rules_decides_a_resume_and_that_of_the_program_does_not() {
    let folder = Folder::with_released_files();
    let file = "runs/scan-killed/checkpoint.json";
    let resume = "scan --out runs/scan-killed --resume";
    let stored = folder.read_json(file);
    assert_ne!(stored["run"]["version"], env!("CARGO_PKG_VERSION"));

    let mut under_other_rules = stored.clone();
    let facts = under_other_rules["run"]["description"]["facts"]
        .as_array_mut()
        .unwrap();
    let rules_version = facts.iter_mut().find(|fact| fact[0] == "rules version");
    rules_version.unwrap()[1] = "0".into();
    folder.write(file, &under_other_rules.to_string());
    folder.assert_refused(resume, "rules version was 0");

    folder.write(file, &stored.to_string());
    folder.run(resume);
    let resumed = folder.read_json(file);
    assert_eq!(resumed["run"]["version"], env!("CARGO_PKG_VERSION"));
}

#[test]
fn force_clears_a_released_run_of_another_kind_and_protects_its_files_as_inputs() {
    let folder = Folder::with_released_files();
    let tournament = "tournament --strategy sweep -d 8 -n 1 --seeds 1 --out runs/tune-3 --force";

    let with_input = format!("{tournament} --params runs/tune-3/best.toml");
    folder.assert_refused(&with_input, "this run reads");

    let exists = |name: &str| folder.join("runs/tune-3").join(name).exists();
    let tuning_files = ["best.toml", "trials.csv", "summary.json"];
    assert!(tuning_files.into_iter().all(exists));
    folder.run(tournament);
    assert!(!tuning_files.into_iter().any(exists));
    assert!(exists("dives.csv"));
}
