//! Tests that `isnork report` rebuilds a run's results from the run's folder alone.

use std::fs;
use std::path::Path;

use super::{sh, sh_exits};
use crate::support::{BAD_INPUT, Folder, STORED};

/// The names of the tuning runs that the first release stored.
const TUNED: [&str; 5] = [
    "tune",
    "tune-pod",
    "annealing",
    "rendezvous-tune",
    "submarines-tune",
];

/// Returns the text of `dives.csv` and `summary.csv` in a tournament's folder.
fn results(folder: &Path) -> [String; 2] {
    ["dives.csv", "summary.csv"].map(|name| fs::read_to_string(folder.join(name)).unwrap())
}

#[test]
fn a_report_needs_neither_the_board_nor_the_player() {
    let player = "echo >> starts; echo '{\"type\":\"hello\",\"protocol\":1}'";
    let folder = &Folder::with_files(&[
        ("sea.csv", "name,happiness,count\nEel,5,3\n"),
        ("quits.sh", player),
    ]);
    let line = "isnork tournament --board sea.csv -d 9 -n 1,2 --rules standard,classic \
        --strategy 'pod,exec:sh quits.sh' --seeds 2 --out run";
    sh(folder, line);
    let before = results(&folder.join("run"));

    // Remove the inputs and the results, and pretend that another version stored the run.
    sh(folder, "rm sea.csv starts run/*.csv run/*.html");
    let checkpoint = folder.join("run/checkpoint.json");
    let stored = fs::read_to_string(&checkpoint).unwrap();
    assert!(stored.contains(env!("CARGO_PKG_VERSION")));
    let altered = stored.replace(env!("CARGO_PKG_VERSION"), "0.0.1");
    fs::write(&checkpoint, &altered).unwrap();

    sh(folder, "isnork report run && test ! -e starts");
    assert_eq!(fs::read_to_string(&checkpoint).unwrap(), altered);
    assert_eq!(results(&folder.join("run")), before);
    assert!(folder.read("run/report.html").contains("sea.csv"));
    assert!(sh_exits(folder, BAD_INPUT, "isnork report .").contains("holds no run"));
}

#[test]
fn released_tournaments_are_rebuilt() {
    let stored = Path::new(STORED);
    let all = [
        "tournament",
        "mixed-rules",
        "rendezvous",
        "submarines",
        "python",
    ];
    for (loss, names) in [
        ("rm runs/*/*.csv", &all[..]),
        ("rm -r boards *.toml *.py", &all),
        ("rm -r boards *.toml *.py runs/*/*.csv", &all),
    ] {
        let folder = &Folder::with_released_files();
        sh(folder, loss);
        for name in names {
            let dives = |root: &Path, ending| {
                fs::read_to_string(root.join(format!("runs/{name}{ending}/dives.csv"))).unwrap()
            };
            sh(folder, &format!("isnork report runs/{name}"));
            assert_eq!(dives(folder, ""), dives(stored, ""), "{name} after {loss}");
            assert!(
                sh(folder, &format!("isnork report runs/{name}-killed")).contains("Unfinished")
            );
            assert!(
                dives(stored, "").starts_with(&dives(folder, "-killed")),
                "{name} after {loss}"
            );
        }
    }
}

#[test]
fn a_tuning_run_is_rebuilt_with_its_curves() {
    let folder = &Folder::new();
    let line = "isnork tune --board kraken,treasure -d 12 -n 1 --strategy sweep --adapt \
        --budget 600 --out run";
    sh(folder, &format!("{line} && cp -R run kept"));
    for loss in ["curves.csv best.toml", "trials.csv summary.json"] {
        sh(folder, &format!("cd run && rm report.html {loss}"));
        sh(
            folder,
            "isnork report run && grep -q 'id=\"curves' run/report.html",
        );
        for name in ["best.toml", "curves.csv", "trials.csv", "summary.json"] {
            sh(folder, &format!("cmp run/{name} kept/{name}"));
        }
    }
}

#[test]
fn released_tuning_runs_are_rebuilt() {
    let stored = Path::new(STORED);
    for loss in [
        "rm runs/*/best.toml",
        "rm runs/*/best.toml runs/*/trials.csv",
    ] {
        let folder = &Folder::with_released_files();
        sh(folder, loss);
        for name in TUNED {
            sh(folder, &format!("isnork report runs/{name}"));
            let file = format!("runs/{name}/best.toml");
            // A folder of format 1 does not store the parameters' descriptions, so the comments
            // of a rebuilt file are today's.
            let assignments_in = |root: &Path| {
                let text = fs::read_to_string(root.join(&file)).unwrap();
                let assignments = text.lines().filter(|line| !line.starts_with('#'));
                assignments.collect::<Vec<_>>().join("\n")
            };
            assert!(
                assignments_in(folder) == assignments_in(stored),
                "{name} after {loss}"
            );
            let printed = sh(folder, &format!("isnork report runs/{name}-killed"));
            assert!(printed.contains("Unfinished"), "{printed}");
        }
    }
}
