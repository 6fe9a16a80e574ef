//! Tests of `isnork compare`, and of the breakdown of losses that it shares with `tournament`.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{assert_same, column, sh};
use crate::support::{Folder, SUCCESS};

/// The exit code of a comparison in which a `--fail-if` condition is met.
const CONDITION_MET: i32 = 3;

/// Runs `isnork compare`, asserts that it exits with `code`, and returns its JSON.
fn compare(options: &str, code: i32) -> Value {
    let arguments = format!("compare {options} --json --no-replays");
    Folder::new()
        .exits(code, &arguments)
        .stdout
        .parse()
        .unwrap()
}

#[test]
fn clear_cases_take_few_dives_and_guards_exit_with_3() {
    let better = compare("sweep pod --fail-if-worse", SUCCESS);
    assert!(
        better["verdict"] == "better" && better["dives"].as_u64().unwrap() < 60,
        "{better}"
    );
    assert!(better["gain_low"].as_f64().unwrap() > 0.0);
    assert_eq!(
        compare("pod sweep --fail-if-worse", CONDITION_MET)["verdict"],
        "worse"
    );
    assert_eq!(
        compare("pod sweep --fail-if-worse --margin 0.9", SUCCESS)["verdict"],
        "same"
    );
    let twins = compare("sweep sweep", SUCCESS);
    assert!(
        twins["verdict"] == "identical" && twins["dives"] == 16,
        "{twins}"
    );
    let short = compare("sweep random --seeds 3", SUCCESS);
    assert!(
        short["verdict"] == "inconclusive" && short["dives_needed"].as_u64().unwrap() > 0,
        "{short}"
    );
    compare("idle idle --fail-if-slower 1e-9", CONDITION_MET);
    compare("idle idle --fail-if-slower 1e9", SUCCESS);
}

#[test]
fn a_comparison_resumes_is_rebuilt_and_has_both_replays() {
    let folder = &Folder::new();
    let line = "isnork compare random sweep -d 12 -n 2";
    let printed = sh(folder, &format!("{line} --out reference"));
    let pages: Vec<&str> = printed
        .split_whitespace()
        .filter(|word| word.ends_with(".replay.html"))
        .collect();
    assert_eq!(pages.len(), 6, "{printed}");
    assert!(
        pages.iter().all(|page| folder.join(page).exists()),
        "{printed}"
    );
    sh(
        folder,
        &format!("{line} --seeds 5 --out resumed --threads 1"),
    );
    sh(
        folder,
        "isnork compare --out resumed --resume \
        --seeds 2000 && rm resumed/*.csv && isnork report resumed",
    );
    assert_same(folder, &["dives.csv", "losses.csv", "summary.json"]);
}

#[test]
fn a_failed_dive_is_not_shown_as_a_plain_score() {
    let crasher = r#"read hello; echo '{"type":"hello","protocol":1}'; read dive; exit 3"#;
    let folder = Folder::with_files(&[("player.sh", crasher)]);
    let line = "isnork compare sweep 'exec:sh player.sh' -d 12 -n 1 --out run";
    let printed = sh(&folder, line);
    assert!(printed.contains("The new one is worse"), "{printed}");
    assert_eq!(
        printed.matches("This dive failed: ").count(),
        3,
        "{printed}"
    );
    let page = folder.read("run/report.html");
    let (_, differing) = page.split_once("id=\"differing\"").unwrap();
    let (differing, _) = differing.split_once("</section>").unwrap();
    assert_eq!(differing.matches(">failed<").count(), 3, "{differing}");
}

#[test]
fn an_entrys_losses_add_up_to_its_gap_in_each_scenario() {
    let folder = &Folder::new();
    let line = "isnork tournament --strategy random,sweep --board kraken,menagerie -d 12 -n 3 \
        --rules classic --seeds 4 --out run --handouts";
    sh(folder, line);
    // Sums a column for each pair of an entry and a board.
    let sums = |file: &str, name: &str| {
        let [entries, boards, figures] =
            ["strategy", "board", name].map(|heading| column(&folder.join(file), heading));
        let mut sums = BTreeMap::new();
        for (key, figure) in entries.into_iter().zip(boards).zip(figures) {
            *sums.entry(key).or_insert(0.0) += figure.parse::<f64>().unwrap();
        }
        sums.into_values().collect::<Vec<f64>>()
    };

    // The losses are means over the 4 seeds.
    let ceilings = sums("run/dives.csv", "ceiling");
    let scores = sums("run/dives.csv", "score");
    let mean_gaps: Vec<f64> = ceilings
        .iter()
        .zip(scores)
        .map(|(ceiling, score)| (ceiling - score) / 4.0)
        .collect();
    assert_eq!(mean_gaps.len(), 4);
    assert_eq!(mean_gaps, sums("run/losses.csv", "points"));
    assert!(
        column(&folder.join("run/losses.csv"), "species").contains(&"other species".to_owned())
    );

    // The pages link to moments in replays, as `FILE#t=MINUTE`.
    for (home, page) in [
        ("run", "report.html"),
        ("run/handouts/random", "index.html"),
    ] {
        let page = std::fs::read_to_string(folder.join(home).join(page)).unwrap();
        let links: Vec<_> = page
            .split("<a href=\"")
            .filter_map(|rest| {
                let (target, _) = rest.split_once('"')?;
                let (file, _minute) = target.split_once("#t=")?;
                Some(folder.join(home).join(file))
            })
            .collect();
        assert!(
            links.len() >= 3 && links.iter().all(|file| file.exists()),
            "{links:?}"
        );
    }
}
