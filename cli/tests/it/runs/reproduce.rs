//! Tests that each command which a run prints for a dive really repeats that dive.

use super::{column, sh, sh_exits};
use crate::support::{FAILED, Folder};

/// Returns each part of an HTML page that lies between `start` and `end`, as plain text.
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

fn report(folder: &Folder) -> String {
    folder.read("run/report.html")
}

#[test]
fn the_best_and_worst_dives_give_their_scores() {
    // `figure` is both a column of `dives.csv` and a key of the JSON that a single dive prints.
    for (options, figure) in [
        (
            "tournament '--board=-it is.csv' -d 9 -n 2,3 --rules classic,standard \
             --rescue-penalty 7 --mute --entry a=pod@cases.toml --strategy random",
            "score",
        ),
        (
            "rendezvous tournament --board 9x7 -n 3 --lineup mixed --own-share 0.5 \
             --trace-life 9 --cutoff 99 --strategy pinkeye,greedy",
            "rounds",
        ),
        (
            "submarines tournament --opponent hunter -n 3 --loss 0.1 --turns 30 \
             --strategy hunter --set ping_threshold=0.9",
            "turns",
        ),
    ] {
        let folder = &Folder::with_files(&[
            (
                "-it is.csv",
                "name,happiness,count,dangerous,moves\nEel,5,9,yes,yes\nClam,7,3,no,no\n",
            ),
            (
                "cases.toml",
                "[[case]]\nwhen = 'n > 2'\nreturn_margin = 33\n",
            ),
        ]);
        sh(folder, &format!("isnork {options} --seeds 3 --out run"));

        let file = folder.join("run/dives.csv");
        let seeds = column(&file, "seed");
        let rows: Vec<_> = seeds.into_iter().zip(column(&file, figure)).collect();
        let commands = texts(&report(folder), "<div class=\"command\">", "<button");
        assert!(commands.len() >= 2);
        for command in commands {
            let dive: serde_json::Value = sh(folder, &format!("{command} --json")).parse().unwrap();
            let played = (
                dive["seed"].to_string(),
                dive[figure].as_f64().unwrap().to_string(),
            );
            assert!(rows.contains(&played), "{command}");
        }
    }
}

#[test]
fn a_failure_repeats_under_the_limits_that_it_had() {
    let stalls = "read hello; echo '{\"type\":\"hello\",\"protocol\":1}'; read dive; echo '{\"type\":\"ready\"}'; read turn; read never";
    let folder = &Folder::with_files(&[("stalls.sh", stalls)]);
    let printed = sh(
        folder,
        "isnork tournament --strategy 'exec:sh stalls.sh' -n 1 --seeds 1 \
        --turn-limit 0.01 --out run",
    );
    let place = folder.canonicalize().unwrap().display().to_string();
    assert!(
        printed.contains(&place) && report(folder).contains(&place),
        "{printed}"
    );

    sh(
        folder,
        "isnork tournament --out run --resume --seeds 2 --turn-limit 0.02",
    );
    let commands = column(&folder.join("run/dives.csv"), "reproduce");
    assert_eq!(commands.len(), 2);
    for (command, limit) in commands.iter().zip(["0.01", "0.02"]) {
        assert!(
            sh_exits(folder, FAILED, command).contains(&format!("turn limit of {limit} s")),
            "{command}"
        );
    }
}
