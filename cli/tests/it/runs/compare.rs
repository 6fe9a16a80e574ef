//! `compare`, and the losses that it shares with `tournament`.

use std::collections::BTreeMap;

use serde_json::Value;

use super::{column, folder_with, run};

fn compare(options: &str, code: i32) -> Value {
    let said = run(
        folder_with(&[]).path(),
        &format!("isnork compare {options} --json --no-replays 2>/dev/null"),
        code,
    );
    serde_json::from_str(&said).unwrap()
}

#[test]
fn clear_cases_take_few_dives_and_guards_exit_with_3() {
    let better = compare("sweep pod --fail-if-worse", 0);
    assert!(
        better["verdict"] == "better" && better["dives"].as_u64().unwrap() < 60,
        "{better}"
    );
    assert!(better["gain_low"].as_f64().unwrap() > 0.0);
    assert_eq!(compare("pod sweep --fail-if-worse", 3)["verdict"], "worse");
    assert_eq!(
        compare("pod sweep --fail-if-worse --margin 0.9", 0)["verdict"],
        "same"
    );
    let twins = compare("sweep sweep", 0);
    assert!(
        twins["verdict"] == "identical" && twins["dives"] == 16,
        "{twins}"
    );
    let short = compare("sweep random --seeds 3", 0);
    assert!(
        short["verdict"] == "inconclusive" && short["dives_needed"].as_u64().unwrap() > 0,
        "{short}"
    );
    compare("idle idle --fail-if-slower 1e-9", 3);
    compare("idle idle --fail-if-slower 1e9", 0);
}

#[test]
fn a_comparison_resumes_is_rebuilt_and_has_both_replays() {
    let folder = folder_with(&[]);
    let folder = folder.path();
    let line = "isnork compare random sweep -d 12 -n 2";
    let said = run(folder, &format!("{line} --out calm"), 0);
    let pages = Vec::from_iter(
        said.split_whitespace()
            .filter(|it| it.ends_with(".replay.html")),
    );
    assert!(
        pages.len() == 6 && pages.iter().all(|it| folder.join(it).exists()),
        "{said}"
    );
    run(
        folder,
        &format!("{line} --seeds 5 --out rough --threads 1"),
        0,
    );
    run(
        folder,
        "isnork compare --out rough --resume --seeds 2000 && rm rough/*.csv && isnork report rough",
        0,
    );
    super::assert_same(folder, &["dives.csv", "losses.csv", "summary.json"]);
}

#[test]
fn a_failed_dive_is_not_shown_as_a_plain_score() {
    let crasher = r#"read hello; echo '{"type":"hello","protocol":1}'; read dive; exit 3"#;
    let folder = folder_with(&[("player.sh", crasher)]);
    let line = "isnork compare sweep 'exec:sh player.sh' -d 12 -n 1 --out run";
    let said = run(folder.path(), line, 0);
    assert!(said.contains("The new one is worse"), "{said}");
    assert_eq!(said.matches("This dive failed: ").count(), 3, "{said}");
    let page = std::fs::read_to_string(folder.path().join("run/report.html")).unwrap();
    let (_, differing) = page.split_once("id=\"differing\"").unwrap();
    let (differing, _) = differing.split_once("</section>").unwrap();
    assert_eq!(differing.matches(">failed<").count(), 3, "{differing}");
}

#[test]
fn an_entrys_losses_add_up_to_its_gap_in_each_scenario() {
    let folder = folder_with(&[]);
    let folder = folder.path();
    let line = "isnork tournament --strategy random,sweep --board kraken,menagerie -d 12 -n 3 --rules classic --seeds 4 --out run --handouts";
    run(folder, line, 0);
    let sums = |file: &str, name: &str| {
        let [entries, boards, figures] =
            ["strategy", "board", name].map(|it| column(&folder.join(file), it));
        let mut sums = BTreeMap::new();
        for (key, figure) in entries.into_iter().zip(boards).zip(figures) {
            *sums.entry(key).or_insert(0.0) += figure.parse::<f64>().unwrap();
        }
        Vec::from_iter(sums.into_values())
    };
    let gaps = sums("run/dives.csv", "ceiling")
        .into_iter()
        .zip(sums("run/dives.csv", "score"));
    let gaps = Vec::from_iter(gaps.map(|(ceiling, score)| (ceiling - score) / 4.0));
    assert_eq!((gaps.len(), gaps), (4, sums("run/losses.csv", "points")));
    assert!(
        column(&folder.join("run/losses.csv"), "species").contains(&"other species".to_owned())
    );
    for (home, page) in [
        ("run", "report.html"),
        ("run/handouts/random", "index.html"),
    ] {
        let page = std::fs::read_to_string(folder.join(home).join(page)).unwrap();
        let links = page
            .split("<a href=\"")
            .filter_map(|it| it.split_once('"')?.0.split_once("#t="));
        let links = Vec::from_iter(links.map(|(file, _)| folder.join(home).join(file)));
        assert!(
            links.len() >= 3 && links.iter().all(|it| it.exists()),
            "{links:?}"
        );
    }
}
