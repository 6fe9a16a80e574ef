//! What each release stored opens, resumes and plays to the same bytes. `store.py` made `stored/`.
//!
//! The solvers have been revised, so a tuning run keeps its dives, and goes on to another answer.
//! `pod` has been revised since, so its runs open, and resume only once it has played them anew.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

const STORED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/stored");

/// The runs whose players are `awk` or `sh` scripts.
const NEED_UNIX: [&str; 3] = ["objective", "compare-script", "roster"];
/// The run whose players are confined, which only Linux can do.
const NEEDS_LINUX: &str = "class";

/// A copy of the stored files, to run in.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        copy(Path::new(STORED), folder.path());
        Self(folder)
    }

    fn output(&self, line: &str) -> Output {
        Command::new(env!("CARGO_BIN_EXE_isnork"))
            .args(shell_words::split(line).unwrap())
            .current_dir(self.0.path())
            .stdin(Stdio::null())
            .output()
            .unwrap()
    }

    #[track_caller]
    fn run(&self, line: &str) -> Vec<u8> {
        let output = self.output(line);
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success(), "isnork {line}\n{said}");
        output.stdout
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.path().join(file)).unwrap_or_else(|e| panic!("{file}: {e}"))
    }

    /// Compares the results in `out` with those that the release stored for the run `name`.
    fn assert_results(&self, out: &str, name: &str) {
        for file in [
            "dives.csv",
            "trials.csv",
            "best.toml",
            "summary.csv",
            "summary.json",
            "scan.csv",
        ] {
            let Ok(then) = fs::read_to_string(format!("{STORED}/runs/{name}/{file}")) else {
                continue;
            };
            // The release left failed dives out of the means, though they counted as 0.
            let then = then.replace(",24,24,,,,,,,", ",24,24,0,0,0,0,0,0,");
            let place = format!("{out}/{file}");
            let now = self.read(&place);
            match file {
                "summary.csv" | "scan.csv" => {
                    assert_within(&columns(&then), &columns(&now), &place)
                }
                "summary.json" => assert_within(&json(&then), &json(&now), &place),
                _ => assert!(then == now, "{place} differs:\n{now}"),
            }
        }
        assert!(self.read(&format!("{out}/report.html")).contains("</html>"));
    }
}

fn copy(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        if entry.path().is_dir() {
            copy(&entry.path(), &to.join(entry.file_name()));
        } else {
            fs::copy(entry.path(), to.join(entry.file_name())).unwrap();
        }
    }
}

fn json(text: impl AsRef<[u8]>) -> Value {
    serde_json::from_slice(text.as_ref()).unwrap()
}

/// The rows of a CSV file, each as an object.
fn columns(text: &str) -> Value {
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let rows = reader.deserialize::<BTreeMap<String, String>>();
    serde_json::to_value(rows.map(Result::unwrap).collect::<Vec<_>>()).unwrap()
}

fn is_corrected(then: &Value, now: &Value) -> bool {
    let pair = format!("{then} {now}").replace('"', "");
    include_str!("../released/corrected.txt")
        .lines()
        .any(|it| it == pair)
}

/// All that was there still is. Keys may be added, and the listed ends of intervals corrected.
fn assert_within(then: &Value, now: &Value, place: &str) {
    match (then, now) {
        (Value::Object(then), Value::Object(now)) => {
            for (key, value) in then {
                assert!(now.contains_key(key), "{place} has lost `{key}`");
                assert_within(value, &now[key], &format!("{place}, {key}"));
            }
        }
        (Value::Array(then), Value::Array(now)) => {
            assert_eq!(then.len(), now.len(), "{place}");
            (then.iter().zip(now)).for_each(|(then, now)| assert_within(then, now, place));
        }
        _ => assert!(
            then == now || is_corrected(then, now),
            "{place}: {then} is {now}"
        ),
    }
}

/// Each run's name and command, with or without the one that needs Python.
fn runs(python: bool) -> impl Iterator<Item = (&'static str, &'static str)> {
    let lists = [
        include_str!("../released/runs-9a4907c.txt"),
        include_str!("../released/runs-448bb13.txt"),
        include_str!("../released/runs-5839072.txt"),
    ];
    (lists.into_iter().flat_map(str::lines))
        .map(|line| line.split_once(": ").unwrap())
        .filter(move |(name, _)| (*name == "python") == python)
        .filter(|(name, _)| cfg!(unix) || !NEED_UNIX.contains(name))
        .filter(|(name, _)| cfg!(target_os = "linux") || *name != NEEDS_LINUX)
}

fn has_pod((_, line): &(&str, &str)) -> bool {
    line.contains("pod")
}

fn is_tuning(line: &str) -> bool {
    line.split(' ').take(2).any(|word| word == "tune")
}

fn assert_finished(folder: &Folder, out: &str) {
    let summary = json(folder.read(&format!("{out}/summary.json")));
    assert!(summary["test"].is_object(), "{out}");
    assert!(summary["dives_used"].as_u64().unwrap() <= summary["budget"].as_u64().unwrap());
}

fn resume(python: bool, ending: &str) {
    let folder = Folder::new();
    for (name, line) in runs(python).filter(|run| !has_pod(run)) {
        let (command, _) = line.split_once(" --").unwrap();
        let out = format!("runs/{name}{ending}");
        let trust = if name == "roster" { "--no-sandbox" } else { "" };
        folder.run(&format!("{command} --out {out} --resume {trust}"));
        if ending.is_empty() || !is_tuning(line) {
            folder.assert_results(&out, name);
            continue;
        }
        let then = fs::read_to_string(format!("{STORED}/{out}/trials.csv")).unwrap();
        let now = folder.read(&format!("{out}/trials.csv"));
        assert!(now.starts_with(&then) && now.len() > then.len(), "{out}");
        assert_finished(&folder, &out);
    }
}

fn play_again(python: bool) {
    let folder = Folder::new();
    for (name, line) in runs(python).filter(|run| !has_pod(run)) {
        // The upgrade steps of the changelog.
        let former = match line.split(' ').next() {
            _ if name == "roster" => "--no-sandbox --first-seed 1 --rank-by mean",
            _ if name == "class" => "",
            Some("tournament") => "--rank-by mean",
            _ => "",
        };
        folder.run(&format!("{line} {former} --out {name}"));
        if is_tuning(line) {
            assert_finished(&folder, name);
        } else if line.starts_with("compare") {
            // A new comparison gives each pair a seed of its own, so only its verdict is the same.
            let verdict =
                |out: &str| json(folder.read(&format!("{out}/summary.json")))["verdict"].take();
            assert_eq!(verdict(name), verdict(&format!("runs/{name}")));
        } else {
            folder.assert_results(name, name);
        }
    }
}

#[test]
fn every_run_opens_and_a_finished_one_keeps_its_results() {
    let folder = Folder::new();
    for (name, _) in runs(false) {
        folder.run(&format!("report runs/{name}"));
        folder.assert_results(&format!("runs/{name}"), name);
        folder.run(&format!("report runs/{name}-killed"));
        let page = folder.read(&format!("runs/{name}-killed/report.html"));
        assert!(page.contains("</html>"), "{name}");
    }
}

#[test]
#[cfg(unix)]
fn stored_handouts_follow_a_new_grading() {
    let folder = Folder::new();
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
    resume(false, "");
}

#[test]
fn killed_runs_resume_with_every_dive() {
    resume(false, "-killed");
}

#[test]
fn the_same_commands_give_the_same_results() {
    play_again(false);
}

#[test]
fn runs_of_the_released_pod_are_not_continued_by_this_one() {
    let folder = Folder::new();
    for ((name, line), ending) in runs(false)
        .filter(has_pod)
        .flat_map(|run| [(run, ""), (run, "-killed")])
    {
        let (command, _) = line.split_once(" --").unwrap();
        let out = format!("runs/{name}{ending}");
        let output = folder.output(&format!("{command} --out {out} --resume"));
        let said = String::from_utf8_lossy(&output.stderr);
        assert!(
            output.status.code() == Some(2) && said.contains("revision 1 of `pod`"),
            "{out}: {said}"
        );
        for file in fs::read_dir(format!("{STORED}/{out}"))
            .unwrap()
            .map(Result::unwrap)
        {
            let now = fs::read(folder.0.path().join(&out).join(file.file_name())).unwrap();
            assert!(
                now == fs::read(file.path()).unwrap(),
                "{file:?} has changed"
            );
        }
    }
}

#[test]
fn the_commands_of_those_runs_still_work_and_only_pods_dives_differ() {
    let folder = Folder::new();
    for (name, line) in runs(false).filter(has_pod) {
        folder.run(&format!("{line} --out {name}"));
        if line.starts_with("tournament") {
            let others = |out: &str| {
                let dives = folder.read(&format!("{out}/dives.csv"));
                Vec::from_iter(
                    dives
                        .lines()
                        .filter(|row| row.contains("sweep") || row.contains("random"))
                        .map(str::to_owned),
                )
            };
            assert!(!others(name).is_empty());
            assert_eq!(others(name), others(&format!("runs/{name}")));
        }
    }
}

#[test]
#[ignore = "needs python3; .ci/steps/45-released.sh runs it"]
fn the_python_starter_plays_and_resumes() {
    resume(true, "");
    resume(true, "-killed");
    play_again(true);
}

#[test]
fn a_finished_tournament_takes_more_seeds() {
    let folder = Folder::new();
    folder.run("tournament --out runs/tournament --resume --replace tuned=pod@pod.toml");
    let before = folder.read("runs/tournament/dives.csv");
    folder.run("tournament --out runs/tournament --resume --seeds 7");
    let after = folder.read("runs/tournament/dives.csv");
    assert!(after.starts_with(&before) && after.len() > before.len());
}

#[test]
fn boards_convert_between_all_formats() {
    let (folder, formats) = (Folder::new(), ["toml", "csv", "xml"]);
    for (from, to) in formats.iter().flat_map(|from| formats.map(|to| (from, to))) {
        let (written, stored) = (format!("from-{from}.{to}"), format!("boards/cove.{to}"));
        folder.run(&format!("board convert boards/cove.{from} {written}"));
        assert_eq!(folder.read(&written), folder.read(&stored));
    }
}

#[test]
fn a_parameter_file_plays_with_the_same_values_in_the_same_ocean() {
    let folder = Folder::new();
    let now = folder.run("dive --board boards/cove.xml --params pod.toml --json");
    let (mut then, now) = (json(folder.read("dive.json")), json(now));
    for played in [
        "score",
        "share",
        "earned",
        "danger",
        "never_found",
        "snorkelers",
    ] {
        assert_eq!(
            then.get(played).is_some(),
            now.get(played).is_some(),
            "{played}"
        );
        then.as_object_mut().unwrap().remove(played);
    }
    assert_within(&then, &now, "dive.json");
}

#[test]
fn the_version_of_the_rules_decides_a_resume_and_that_of_the_program_does_not() {
    let folder = Folder::new();
    let (file, resume) = (
        "runs/scan-killed/checkpoint.json",
        "scan --out runs/scan-killed --resume",
    );
    let stored = json(folder.read(file));
    assert_ne!(stored["run"]["version"], env!("CARGO_PKG_VERSION"));

    let mut under_other_rules = stored.clone();
    let facts = under_other_rules["run"]["description"]["facts"]
        .as_array_mut()
        .unwrap();
    let rules_version = facts.iter_mut().find(|fact| fact[0] == "rules version");
    rules_version.unwrap()[1] = "0".into();
    fs::write(folder.0.path().join(file), under_other_rules.to_string()).unwrap();
    let refusal = folder.output(resume);
    let said = String::from_utf8_lossy(&refusal.stderr);
    assert_eq!(refusal.status.code(), Some(2), "{said}");
    assert!(said.contains("rules version was 0"), "{said}");

    fs::write(folder.0.path().join(file), stored.to_string()).unwrap();
    folder.run(resume);
    let resumed = json(folder.read(file));
    assert_eq!(resumed["run"]["version"], env!("CARGO_PKG_VERSION"));
}

#[test]
fn force_clears_a_released_run_of_another_kind_and_protects_its_files_as_inputs() {
    let folder = Folder::new();
    let tournament = "tournament --strategy sweep -d 8 -n 1 --seeds 1 --out runs/tune-3 --force";

    let refusal = folder.output(&format!("{tournament} --params runs/tune-3/best.toml"));
    let said = String::from_utf8_lossy(&refusal.stderr);
    assert!(said.contains("this run reads"), "{said}");

    let exists = |name: &str| folder.0.path().join("runs/tune-3").join(name).exists();
    let tuning_files = ["best.toml", "trials.csv", "summary.json"];
    assert!(tuning_files.into_iter().all(exists));
    folder.run(tournament);
    assert!(!tuning_files.into_iter().any(exists));
    assert!(exists("dives.csv"));
}
