//! Tests of what an instructor takes from a roster's run: the check's figures, `grades.csv`, and the
//! folders of the handouts.

use std::fs;

use serde_json::Value;

use crate::support::{FAILED, Folder, csv_rows};

const START: &str = "tournament --roster roster.toml --board reef,whale -d 8 -n 2 --first-seed 1 \
    --rules classic --no-sandbox";

/// Returns a folder with a roster of two equal teams, a stub, and a team that does not start.
fn class() -> Folder {
    let mut roster = String::new();
    for (label, strategy) in [
        ("=1+1", "idle"),
        ("Müller, José", "sweep"),
        ("lost", "exec:./lost"),
        ("twin", "sweep"),
    ] {
        roster += &format!("[[entry]]\nlabel = '{label}'\nstrategy = '{strategy}'\n");
    }
    Folder::with_files(&[("roster.toml", &roster)])
}

/// Returns the cells of one column of a file in the folder `run`.
fn cells(folder: &Folder, file: &str, heading: &str) -> Vec<Value> {
    let rows = csv_rows(&folder.read(&format!("run/{file}")));
    rows.iter().map(|row| row[heading].clone()).collect()
}

/// Asserts that the grades and their intervals are this figure of `summary.csv`.
#[track_caller]
fn assert_grades_are(folder: &Folder, figure: &str) {
    for suffix in ["", "_low", "_high"] {
        assert_eq!(
            cells(folder, "grades.csv", &format!("grade{suffix}")),
            cells(folder, "summary.csv", &format!("{figure}{suffix}"))
        );
    }
}

#[test]
fn a_check_shows_each_score_and_time() {
    let folder = class();
    let printed = folder.exits(FAILED, &format!("{START} --check")).stdout;
    let row = |label: &str| -> Vec<&str> {
        let line = printed.lines().find(|line| line.starts_with(label));
        line.unwrap().split_whitespace().skip(1).collect()
    };

    folder.run(&format!("{START} --seeds 1 --out run"));
    let score = &cells(&folder, "summary.csv", "score_per_dive")[0];
    let score: f64 = score.as_str().unwrap().parse().unwrap();
    let shown: f64 = row("twin")[0].replace(',', "").parse().unwrap();
    assert!(score > 0.0 && (shown - score).abs() <= 0.5, "{printed}");
    assert_eq!(row("=1+1")[..2], ["0", "0.0%"]);
    assert_eq!(row("lost"), ["-"; 4]);
    // Each of the two times is a number and a unit.
    assert!(row("twin")[3].ends_with('s') && row("twin")[5].ends_with('s'));
}

#[test]
fn grades_follow_the_ranking_and_the_entries() {
    let folder = class();
    folder.run(&format!("{START} --seeds 3 --out run"));
    let start =
        "\u{feff}label,rank,grade,grade_low,grade_high,dives,failures,started\n\"Müller, José\",1,";
    assert!(folder.read("run/grades.csv").starts_with(start));
    let column = |heading| cells(&folder, "grades.csv", heading);
    assert_eq!(column("label"), ["Müller, José", "twin", "'=1+1", "lost"]);
    assert_eq!(column("rank"), ["1", "1", "3", "4"]);
    assert_eq!(column("failures"), ["0", "0", "0", "6"]);
    assert_eq!(column("started"), ["true", "true", "true", "false"]);
    assert_grades_are(&folder, "floored_share");

    for (rank_by, figure) in [
        ("mean", "share"),
        ("iqm", "interquartile_mean"),
        ("mean-rank", "mean_rank"),
    ] {
        folder.run(&format!("report run --rank-by {rank_by}"));
        assert_grades_are(&folder, figure);
    }

    folder.run("tournament --out run --resume --seeds 4 --drop twin --drop lost --add late=pod");
    let mut labels = column("label");
    labels.sort_by_key(Value::to_string);
    assert_eq!(labels, ["'=1+1", "Müller, José", "late"]);
    assert_eq!(column("dives"), ["8"; 3]);
    assert_grades_are(&folder, "mean_rank");

    folder.run("tournament --strategy idle --seeds 1 --out run --force");
    assert!(!folder.join("run/grades.csv").exists());
}

#[test]
fn an_instructors_own_grades_are_not_overwritten() {
    let folder = class();
    folder.run(&format!("{START} --seeds 1 --out run"));
    let written = folder.read("run/grades.csv");
    folder.write("run/grades.csv", "name,mark\nann,A\n");
    folder.run("report run");
    folder.run("report run");

    assert_eq!(folder.read("run/grades.csv"), written);
    assert_eq!(folder.read("run/grades.edited-1.csv"), "name,mark\nann,A\n");
    assert!(!folder.join("run/grades.edited-2.csv").exists());
}

#[test]
fn a_handout_under_a_released_name_moves_with_the_instructors_files() {
    let folder = class();
    folder.run(&format!("{START} --seeds 1 --out run --handouts"));
    let released_name = isnork_runs::file_stem("Müller, José");
    let name = released_name.replace("M-ller-Jos_", "Müller-José_");
    let [old, new] = [released_name, name].map(|name| folder.join("run/handouts").join(name));

    fs::rename(&new, &old).unwrap();
    fs::write(old.join("comments.txt"), "Well done.").unwrap();
    folder.run("report run");
    assert!(!old.exists());
    for file in ["comments.txt", "index.html", "best.html"] {
        assert!(new.join(file).is_file(), "{file}");
    }
}
