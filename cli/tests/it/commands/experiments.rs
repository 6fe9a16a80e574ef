//! Tests that `tournament` and `tune` play the scenarios that their options describe.

use serde_json::Value;

use crate::support::{Folder, csv_rows};

/// Parses a cell of a CSV row as a number.
fn number(cell: &Value) -> f64 {
    cell.as_str().unwrap().parse().unwrap()
}

#[test]
fn each_row_of_a_tournament_is_what_dive_gives() {
    let folder = Folder::new();
    let shared = "-d 12 -r 3.5 --set return_margin=25 --rescue-penalty 9";
    folder.run(&format!(
        "tournament --strategy pod --board kraken,generated:3 -n 2,3 --rules standard,classic \
         --seeds 1 --first-seed 8 --out run {shared}"
    ));

    let rows = csv_rows(&folder.read("run/dives.csv"));
    assert_eq!(rows.len(), 8);
    for row in rows {
        let [board, rules, n] = ["board", "rules", "n"].map(|key| row[key].as_str().unwrap());
        let dive = folder.json(&format!(
            "dive --board {board} --rules {rules} -n {n} --seed 8 {shared}"
        ));
        for key in [
            "d",
            "r",
            "seed",
            "score",
            "ceiling",
            "stranded",
            "earned",
            "danger",
            "rescue",
            "never_found",
        ] {
            assert_eq!(
                Some(number(&row[key])),
                dive[key].as_f64(),
                "{key} in {row}"
            );
        }
    }
}

#[test]
fn options_replace_a_suites_rules_and_penalty() {
    let suite = "rules = 'classic'\nboards = ['lagoon']\nsettings = [{d = 30, r = 3, n = 5}]\n";
    let folder = Folder::with_files(&[
        ("my,sea.csv", "name,happiness,count\nEel,1,1\n"),
        ("suite.toml", suite),
    ]);
    folder.run(
        "tournament --suite suite.toml --strategy random --seeds 1 --rules standard \
         --rescue-penalty 3 --out a",
    );
    let row = &csv_rows(&folder.read("a/dives.csv"))[0];
    assert_eq!(row["rules"], "standard");
    assert_eq!(number(&row["rescue"]), 3.0 * number(&row["stranded"]));

    // A comma in the name of an existing file does not separate two boards.
    folder.run("tournament --board my,sea.csv --strategy idle --seeds 1 --out b");
    assert!(
        folder
            .read("b/dives.csv")
            .contains("idle,\"my,sea\",standard,")
    );
}

#[test]
fn a_tuned_file_is_the_same_on_any_threads_and_plays_better() {
    let folder = Folder::new();
    let shared = "--board lagoon -d 15 -r 3 -n 1";
    for threads in [1, 3] {
        let start = "--strategy sweep --set lane_spacing=4 --set wall_gap=2";
        folder.run(&format!(
            "tune {shared} {start} --budget 1000 --threads {threads} --out {threads}"
        ));
    }
    for file in ["best.toml", "trials.csv"] {
        assert_eq!(
            folder.read(&format!("1/{file}")),
            folder.read(&format!("3/{file}"))
        );
    }

    let summary = folder.read_json("1/summary.json");
    assert!(summary["dives_used"].as_u64().unwrap() <= 1000);
    assert!(summary["test"]["gain_low"].as_f64().unwrap() > 0.0);

    folder.run(&format!(
        "dive {shared} --strategy sweep --params 1/best.toml"
    ));
    folder.run(&format!(
        "tournament {shared} --entry tuned=sweep@1/best.toml --seeds 30 --out check"
    ));
    let rows = csv_rows(&folder.read("check/dives.csv"));
    let total = |key: &str| rows.iter().map(|row| number(&row[key])).sum::<f64>();
    assert!(total("score") / total("ceiling") > summary["test"]["start_share"].as_f64().unwrap());
}

#[test]
fn a_board_that_pays_nothing_is_left_out_or_refused() {
    let folder = Folder::with_files(&[("desert.csv", "name,happiness,count\nGhost,5,0\n")]);
    folder.assert_refused(
        "tune --board desert.csv",
        "desert.csv has no creatures that pay",
    );

    let printed = folder.run("tournament --board desert.csv,reef --strategy idle --seeds 2");
    assert!(printed.stderr.contains("is left out"));
}

#[test]
fn a_changed_board_does_not_resume() {
    let arguments = "tournament --board sea.csv --strategy idle --seeds 2 --out run";
    let folder = Folder::with_files(&[("sea.csv", "name,happiness,count\nEel,5,1\n")]);
    folder.run(arguments);
    folder.assert_refused(arguments, "already holds a run");

    folder.write("sea.csv", "name,happiness,count\nEel,6,1\n");
    folder.assert_refused(&format!("{arguments} --resume"), "the board `sea`");
}
