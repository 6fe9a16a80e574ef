//! Every printed command plays its dive again.

use std::fs;
use std::path::Path;

use super::{column, folder_with, run};

/// The text of each element that starts so, without its markup.
fn texts(page: &str, start: &str, end: &str) -> Vec<String> {
    let text = |part: &str| {
        let markup = part.split(end).next().unwrap();
        let plain: String = markup
            .split('<')
            .map(|piece| piece.rsplit('>').next().unwrap())
            .collect();
        plain.replace("&quot;", "\"").replace("&amp;", "&")
    };
    page.split(start).skip(1).map(text).collect()
}

fn report(folder: &Path) -> String {
    fs::read_to_string(folder.join("run/report.html")).unwrap()
}

#[test]
fn the_best_and_worst_dives_give_their_scores() {
    for (options, key, column_name) in [
        (
            "tournament '--board=-it is.csv' -d 9 -n 2,3 --rules classic,standard --rescue-penalty 7 --mute --entry a=pod@cases.toml --strategy random",
            "score",
            "score",
        ),
        (
            "rendezvous tournament --board 9x7 -n 3 --lineup mixed --own-share 0.5 --trace-life 9 --cutoff 99 --strategy pinkeye,greedy",
            "rounds",
            "rounds",
        ),
        (
            "submarines tournament --opponent hunter -n 3 --loss 0.1 --turns 30 --strategy hunter --set ping_threshold=0.9",
            "turns",
            "turns",
        ),
    ] {
        let folder = folder_with(&[
            (
                "-it is.csv",
                "name,happiness,count,dangerous,moves\nEel,5,9,yes,yes\nClam,7,3,no,no\n",
            ),
            (
                "cases.toml",
                "[[case]]\nwhen = 'n > 2'\nreturn_margin = 33\n",
            ),
        ]);
        let folder = folder.path();
        run(folder, &format!("isnork {options} --seeds 3 --out run"), 0);
        let file = folder.join("run/dives.csv");
        let rows = Vec::from_iter(
            column(&file, "seed")
                .into_iter()
                .zip(column(&file, column_name)),
        );
        let commands = texts(&report(folder), "<div class=\"command\">", "<button");
        assert!(commands.len() >= 2);
        for command in commands {
            let dive: serde_json::Value = run(folder, &format!("{command} --json"), 0)
                .parse()
                .unwrap();
            let played = (
                dive["seed"].to_string(),
                dive[key].as_f64().unwrap().to_string(),
            );
            assert!(rows.contains(&played), "{command}");
        }
    }
}

#[test]
fn a_failure_repeats_under_the_limits_that_it_had() {
    let stalls = "read hello; echo '{\"type\":\"hello\",\"protocol\":1}'; read dive; echo '{\"type\":\"ready\"}'; read turn; read never";
    let folder = folder_with(&[("stalls.sh", stalls)]);
    let folder = folder.path();
    let said = run(
        folder,
        "isnork tournament --strategy 'exec:sh stalls.sh' -n 1 --seeds 1 --turn-limit 0.01 --out run",
        0,
    );
    let place = fs::canonicalize(folder).unwrap().display().to_string();
    assert!(
        said.contains(&place) && report(folder).contains(&place),
        "{said}"
    );

    run(
        folder,
        "isnork tournament --out run --resume --seeds 2 --turn-limit 0.02",
        0,
    );
    let commands = column(&folder.join("run/dives.csv"), "reproduce");
    assert_eq!(commands.len(), 2);
    for (command, limit) in commands.iter().zip(["0.01", "0.02"]) {
        assert!(
            run(folder, command, 1).contains(&format!("turn limit of {limit} s")),
            "{command}"
        );
    }
}
