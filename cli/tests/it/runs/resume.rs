//! Tests that a run resumes to the same results after a kill, Ctrl-C or a full disk, and that
//! mistakes in its options are explained.

use super::{CHEAP, INTERRUPTED, Running, assert_same, sh, sh_exits};
use crate::support::{BAD_INPUT, FAILED, Folder};

#[test]
fn killed_runs_resume_to_the_same_bytes() {
    for (command, results) in [
        ("tune --budget 4000", ["trials.csv", "best.toml"]),
        ("tournament --seeds 4000", ["dives.csv", "summary.csv"]),
    ] {
        let folder = &Folder::new();
        sh(folder, &format!("isnork {command} {CHEAP} --out reference"));
        let line = format!("isnork {command} {CHEAP} --out resumed --resume --threads 1");

        // Kill the run when it has made its folder, when it has first saved, and well into its work.
        drop(Running::until(folder, &line, "resumed", 0));
        drop(Running::until(folder, &line, "resumed/journal.bin", 0));
        drop(Running::until(
            folder,
            &line,
            &format!("resumed/{}", results[0]),
            120_000,
        ));
        sh(folder, &line);
        assert_same(folder, &results);
    }
}

#[test]
fn ctrl_c_saves_and_prints_a_command_that_continues() {
    let folder = &Folder::new();
    let endless =
        format!("isnork tournament {CHEAP} --seeds 1000000000 --threads 1 --out 'my run'");
    let first = Running::until(folder, &endless, "my run/journal.bin", 0);
    assert!(
        sh_exits(folder, BAD_INPUT, &format!("{endless} --resume"))
            .contains("another run is using my run")
    );
    let printed = first.interrupt().exits(INTERRUPTED);
    let rows = folder.read("my run/dives.csv");

    let again = printed.lines().last().unwrap().trim();
    assert_eq!(again, format!("{endless} --resume"));
    let second = Running::until(folder, again, "my run/dives.csv", rows.len() as u64);
    second.interrupt().exits(INTERRUPTED);
    let more_rows = folder.read("my run/dives.csv");
    assert!(more_rows.len() > rows.len() && more_rows.starts_with(&rows));
}

#[test]
fn a_full_disk_is_a_clear_error_and_the_run_goes_on_later() {
    let folder = &Folder::new();
    let line = format!("isnork tournament {CHEAP} --seeds 2000");
    sh(folder, &format!("{line} --out reference"));
    sh(
        folder,
        &format!("isnork tournament {CHEAP} --seeds 100 --out resumed"),
    );
    let rows = || folder.read("resumed/dives.csv");
    let before = rows();

    // A limit on the size of files has the same effect as a full disk.
    let printed = sh_exits(
        folder,
        FAILED,
        &format!("ulimit -f 40; exec {line} --out resumed --resume"),
    );
    assert!(
        printed.contains("resumed/") && printed.contains("Make room"),
        "{printed}"
    );
    assert!(rows().starts_with(&before) && rows().ends_with('\n'));
    sh(folder, &format!("{line} --out resumed --resume"));
    assert_same(folder, &["dives.csv", "summary.csv"]);
}

#[test]
fn resume_alone_recalls_the_options_and_takes_a_larger_budget() {
    let folder = &Folder::new();
    let line = format!("isnork tune {CHEAP} --seed 5 --fix caution=2 --bounds lane_spacing=3..4");
    sh(folder, &format!("{line} --budget 500 --out reference"));
    sh(folder, &format!("{line} --budget 300"));
    sh(
        folder,
        "isnork tune --resume --budget=500 && mv runs/tune-1 resumed",
    );
    assert_same(folder, &["best.toml", "trials.csv", "summary.json"]);
    assert!(
        folder
            .read("resumed/best.toml")
            .contains("\ncaution = 2.0\n")
    );
}

#[test]
fn mistakes_name_their_cause() {
    let folder = &Folder::new();
    sh(
        folder,
        &format!("isnork tune {CHEAP} --budget 100 --out old && : > empty.toml"),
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
        let printed = sh_exits(folder, BAD_INPUT, &format!("isnork {options}"));
        assert!(printed.contains(message), "{options}: {printed}");
    }
    assert!(!folder.join("runs").exists());
}
