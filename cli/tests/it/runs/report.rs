//! `isnork report`.

use std::fs;
use std::path::Path;

use super::{folder_with, run};

const TUNED: [&str; 5] = [
    "tune",
    "tune-pod",
    "annealing",
    "rendezvous-tune",
    "submarines-tune",
];

fn results(folder: &Path) -> [String; 2] {
    ["dives.csv", "summary.csv"].map(|name| fs::read_to_string(folder.join(name)).unwrap())
}

#[test]
fn a_report_needs_neither_the_board_nor_the_player() {
    let player = "echo >> starts; echo '{\"type\":\"hello\",\"protocol\":1}'";
    let folder = folder_with(&[
        ("sea.csv", "name,happiness,count\nEel,5,3\n"),
        ("quits.sh", player),
    ]);
    let folder = folder.path();
    let line = "isnork tournament --board sea.csv -d 9 -n 1,2 --rules standard,classic --strategy 'pod,exec:sh quits.sh' --seeds 2 --out run";
    run(folder, line, 0);
    let before = results(&folder.join("run"));
    run(
        folder,
        "rm sea.csv starts run/*.csv run/*.html && sed 's/0\\.1\\.0/0.0.1/' run/checkpoint.json > c && cp c run/checkpoint.json",
        0,
    );

    run(
        folder,
        "isnork report run && cmp c run/checkpoint.json && test ! -e starts",
        0,
    );
    assert_eq!(results(&folder.join("run")), before);
    assert!(
        fs::read_to_string(folder.join("run/report.html"))
            .unwrap()
            .contains("sea.csv")
    );
    assert!(run(folder, "isnork report .", 2).contains("holds no run"));
}

#[test]
fn released_tournaments_are_rebuilt() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/stored");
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
        let folder = folder_with(&[]);
        let folder = folder.path();
        run(
            folder,
            &format!("cp -R '{}'/* . && {loss}", stored.display()),
            0,
        );
        for name in names {
            let dives = |root: &Path, ending| {
                fs::read_to_string(root.join(format!("runs/{name}{ending}/dives.csv"))).unwrap()
            };
            run(folder, &format!("isnork report runs/{name}"), 0);
            assert_eq!(dives(folder, ""), dives(&stored, ""), "{name} after {loss}");
            assert!(
                run(folder, &format!("isnork report runs/{name}-killed"), 0).contains("Unfinished")
            );
            assert!(
                dives(&stored, "").starts_with(&dives(folder, "-killed")),
                "{name} after {loss}"
            );
        }
    }
}

#[test]
fn a_tuning_run_is_rebuilt_with_its_curves() {
    let folder = folder_with(&[]);
    let folder = folder.path();
    let line = "isnork tune --board kraken,treasure -d 12 -n 1 --strategy sweep --adapt --budget 600 --out run";
    run(folder, &format!("{line} && cp -R run kept"), 0);
    for loss in ["curves.csv best.toml", "trials.csv summary.json"] {
        run(folder, &format!("cd run && rm report.html {loss}"), 0);
        run(
            folder,
            "isnork report run && grep -q 'id=\"curves' run/report.html",
            0,
        );
        for name in ["best.toml", "curves.csv", "trials.csv", "summary.json"] {
            run(folder, &format!("cmp run/{name} kept/{name}"), 0);
        }
    }
}

#[test]
fn released_tuning_runs_are_rebuilt() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/stored");
    for loss in [
        "rm runs/*/best.toml",
        "rm runs/*/best.toml runs/*/trials.csv",
    ] {
        let folder = folder_with(&[]);
        let folder = folder.path();
        run(
            folder,
            &format!("cp -R '{}'/* . && {loss}", stored.display()),
            0,
        );
        for name in TUNED {
            run(folder, &format!("isnork report runs/{name}"), 0);
            let file = format!("runs/{name}/best.toml");
            // A folder of format 1 does not store the parameters' descriptions, so the comments
            // of a rebuilt file are today's.
            let [now, before] = [folder, &stored].map(|root| {
                let text = fs::read_to_string(root.join(&file)).unwrap();
                let assignments = text.lines().filter(|line| !line.starts_with('#'));
                assignments.collect::<Vec<_>>().join("\n")
            });
            assert!(now == before, "{name} after {loss}");
            let said = run(folder, &format!("isnork report runs/{name}-killed"), 0);
            assert!(said.contains("Unfinished"), "{said}");
        }
    }
}
