//! Long runs meet signals, full disks and each other.

mod cases;
mod class;
mod compare;
mod disclosure;
mod failures;
mod inputs;
mod integrity;
mod report;
mod reproduce;
mod sandbox;
mod scan;
mod script;
#[cfg(target_os = "linux")]
mod threads;

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Output, Stdio};
use std::time::Duration;

const CHEAP: &str = "--board lagoon -d 10 -n 1 --strategy sweep";

fn shell(folder: &Path, line: &str) -> Command {
    let binaries = Path::new(env!("CARGO_BIN_EXE_isnork")).parent().unwrap();
    let mut command = Command::new("sh");
    command.args(["-c", line]).current_dir(folder);
    command.env(
        "PATH",
        format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()),
    );
    command
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped());
    command
}

#[track_caller]
fn check(output: Output, code: i32) -> String {
    let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert_eq!(output.status.code(), Some(code), "{said}");
    said
}

#[track_caller]
fn run(folder: &Path, line: &str, code: i32) -> String {
    check(shell(folder, line).output().unwrap(), code)
}

fn folder_with(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        fs::write(folder.path().join(name), text).unwrap();
    }
    folder
}

/// One column of a CSV file.
fn column(file: &Path, name: &str) -> Vec<String> {
    let mut csv = csv::Reader::from_path(file).unwrap();
    let index = csv
        .headers()
        .unwrap()
        .iter()
        .position(|it| it == name)
        .unwrap();
    csv.records()
        .map(|row| row.unwrap()[index].to_owned())
        .collect()
}

/// A process that does not outlive a failed test.
struct Running(Option<Child>);

impl Running {
    /// Starts a command, and waits until `file` is longer than `bytes` or the command has ended.
    fn until(folder: &Path, line: &str, file: &str, bytes: u64) -> Self {
        let mut child = shell(folder, &format!("exec {line}")).spawn().unwrap();
        while !fs::metadata(folder.join(file)).is_ok_and(|about| about.len() > bytes)
            && child.try_wait().unwrap().is_none()
        {
            std::thread::sleep(Duration::from_millis(2));
        }
        Self(Some(child))
    }

    fn interrupt(mut self) -> Output {
        let child = self.0.take().unwrap();
        run(Path::new("."), &format!("kill -INT {}", child.id()), 0);
        child.wait_with_output().unwrap()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(child) = &mut self.0 {
            let _ = child.kill();
            let _ = child.wait();
        }
    }
}

#[track_caller]
fn assert_same(folder: &Path, names: &[&str]) {
    for name in names {
        let [calm, rough] =
            ["calm", "rough"].map(|run| fs::read(folder.join(run).join(name)).unwrap());
        assert!(calm == rough, "{name} differs");
    }
}

#[test]
fn killed_runs_resume_to_the_same_bytes() {
    for (command, results) in [
        ("tune --budget 4000", ["trials.csv", "best.toml"]),
        ("tournament --seeds 4000", ["dives.csv", "summary.csv"]),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path();
        run(folder, &format!("isnork {command} {CHEAP} --out calm"), 0);
        let line = format!("isnork {command} {CHEAP} --out rough --resume --threads 1");
        drop(Running::until(folder, &line, "rough", 0));
        drop(Running::until(folder, &line, "rough/journal.bin", 0));
        drop(Running::until(
            folder,
            &line,
            &format!("rough/{}", results[0]),
            120_000,
        ));
        run(folder, &line, 0);
        assert_same(folder, &results);
    }
}

#[test]
fn ctrl_c_saves_and_prints_a_command_that_continues() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let endless =
        format!("isnork tournament {CHEAP} --seeds 1000000000 --threads 1 --out 'my run'");
    let first = Running::until(folder, &endless, "my run/journal.bin", 0);
    assert!(run(folder, &format!("{endless} --resume"), 2).contains("another run is using my run"));
    let said = check(first.interrupt(), 130);
    let rows = fs::read_to_string(folder.join("my run/dives.csv")).unwrap();

    let again = said.lines().last().unwrap().trim();
    assert_eq!(again, format!("{endless} --resume"));
    let second = Running::until(folder, again, "my run/dives.csv", rows.len() as u64);
    check(second.interrupt(), 130);
    let more_rows = fs::read_to_string(folder.join("my run/dives.csv")).unwrap();
    assert!(more_rows.len() > rows.len() && more_rows.starts_with(&rows));
}

#[test]
fn a_full_disk_is_a_clear_error_and_the_run_goes_on_later() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let line = format!("isnork tournament {CHEAP} --seeds 2000");
    run(folder, &format!("{line} --out calm"), 0);
    run(
        folder,
        &format!("isnork tournament {CHEAP} --seeds 100 --out rough"),
        0,
    );
    let rows = || fs::read_to_string(folder.join("rough/dives.csv")).unwrap();
    let before = rows();
    let said = run(
        folder,
        &format!("ulimit -f 40; exec {line} --out rough --resume"),
        1,
    );
    assert!(
        said.contains("rough/") && said.contains("Make room"),
        "{said}"
    );
    assert!(rows().starts_with(&before) && rows().ends_with('\n'));
    run(folder, &format!("{line} --out rough --resume"), 0);
    assert_same(folder, &["dives.csv", "summary.csv"]);
}

#[test]
fn resume_alone_recalls_the_options_and_takes_a_larger_budget() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let line = format!("isnork tune {CHEAP} --seed 5 --fix caution=2 --bounds lane_spacing=3..4");
    run(folder, &format!("{line} --budget 500 --out calm"), 0);
    run(folder, &format!("{line} --budget 300"), 0);
    run(
        folder,
        "isnork tune --resume --budget=500 && mv runs/tune-1 rough",
        0,
    );
    assert_same(folder, &["best.toml", "trials.csv", "summary.json"]);
    assert!(
        fs::read_to_string(folder.join("rough/best.toml"))
            .unwrap()
            .contains("\ncaution = 2.0\n")
    );
}

#[test]
fn mistakes_name_their_cause() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    run(
        folder,
        &format!("isnork tune {CHEAP} --budget 100 --out old && : > empty.toml"),
        0,
    );
    for (options, message) in [
        ("tune --strategy sweep --out old", "add --resume"),
        (
            "tune --strategy sweep --board lagoon -d 11 -n 1 --out old --resume",
            "setting `d` was 10, and is now 11",
        ),
        (
            "tournament --seeds 100 --strategy sweep --out old --resume",
            "holds a tuning run",
        ),
        ("tune --strategy random", "`random` has no parameters"),
        ("tune --budget 5", "give at least 40"),
        ("tune --solver anealing", "did you mean `annealing`?"),
        ("tune --bounds danger_radius=3", "NAME=LOW..HIGH"),
        ("tune --params empty.toml", "empty.toml: the file is empty"),
        ("tune --cluster localhost", "tcp://HOST:PORT"),
        (
            "tournament --strategy idle,sweep --set cation=1",
            "did you mean `caution`?",
        ),
        (
            "tournament --entry a=idle --entry a=sweep",
            "two entries are called `a`",
        ),
    ] {
        let said = run(folder, &format!("isnork {options}"), 2);
        assert!(said.contains(message), "{options}: {said}");
    }
    assert!(!folder.join("runs").exists());
}
