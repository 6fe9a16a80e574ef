//! Tests that the `[[case]]` tables of a parameter file have the same effect in every command.

use super::{column, sh, sh_exits};
use crate::support::{BAD_INPUT, Folder};

#[test]
fn a_case_follows_each_dives_own_counts_in_every_command() {
    // The number of clams varies around the case's threshold, so the case applies on only some seeds.
    let folder = &Folder::with_files(&[
        (
            "sea.csv",
            "name,happiness,min_count,max_count\nClam,5,1,9\nEel,9,1,1\n",
        ),
        (
            "p.toml",
            "[[case]]\nwhen = 'creatures > 13.7'\nreturn_margin = 120\n",
        ),
    ]);
    let sea = "--board sea.csv -d 10 -r 3 -n 1";
    let entries = "--entry own=sweep@p.toml --entry 'served=exec:isnork serve-player --strategy sweep --params p.toml' \
        --entry 'sent=exec:isnork serve-player --strategy sweep@p.toml'";
    sh(
        folder,
        &format!("isnork tournament {sea} {entries} --seeds 8 --no-time-limits --out run"),
    );

    // Each seed has a row for each of the three entries.
    let all_scores = column(&folder.join("run/dives.csv"), "score");
    let mut case_applied = Vec::new();
    for (seed, scores) in (1..).zip(all_scores.chunks(3)) {
        let line =
            format!("isnork dive {sea} --strategy sweep --params p.toml --seed {seed} --json");
        let dive: serde_json::Value = sh(folder, &line).parse().unwrap();
        assert!(
            scores
                .iter()
                .all(|score| score.parse().ok() == dive["score"].as_f64()),
            "seed {seed}: {scores:?}"
        );
        case_applied.push(dive["parameters"]["return_margin"] == 120);
    }
    assert!(case_applied.contains(&true) && case_applied.contains(&false));

    let printed = sh_exits(
        folder,
        BAD_INPUT,
        "sed s/120/119/ p.toml > q && mv q p.toml && isnork tournament --out run --resume",
    );
    assert!(
        printed.contains("the list of cases of `own` has changed"),
        "{printed}"
    );
}

#[test]
fn a_feature_that_the_game_lacks_is_an_error() {
    let folder = Folder::with_files(&[(
        "i.toml",
        "[[case]]\nwhen = 'clasic = 1'\nreturn_margin = 9\n",
    )]);
    for command in ["dive", "tournament --strategy sweep", "serve-player"] {
        let printed = sh_exits(
            &folder,
            BAD_INPUT,
            &format!("isnork {command} --params i.toml"),
        );
        assert!(
            printed.contains("did you mean `classic`?"),
            "{command}: {printed}"
        );
    }
}

#[test]
fn the_companion_games_resolve_cases() {
    // In both games, the condition holds for `-n 4` and not for `-n 3`.
    for (game, setting, when, set) in [
        (
            "rendezvous",
            "--strategy pinkeye --width 12",
            "n > 3",
            "search_steps=40",
        ),
        (
            "submarines",
            "--turns 20",
            "submarines > 3",
            "ping_threshold=0.9",
        ),
    ] {
        let folder = Folder::with_files(&[
            ("p.toml", &format!("[[case]]\nwhen = '{when}'\n{set}\n")),
            ("typo.toml", &format!("[[case]]\nwhen = 'd > 3'\n{set}\n")),
        ]);
        let line = format!("{game} play {setting}");
        let play = |options: &str| folder.run(&format!("{line} {options}")).both();

        assert_eq!(play("-n 3 --params p.toml"), play("-n 3"));

        let with_case = play("-n 4 --params p.toml");
        assert_eq!(with_case, play(&format!("-n 4 --set {set}")));
        assert_ne!(with_case, play("-n 4"));

        folder.assert_refused(&format!("{line} --params typo.toml"), "the features are");
    }
}

#[test]
fn a_minor_parameter_is_tuned_only_if_named() {
    let folder = Folder::new();
    let is_searched = |options: &str, name: &str| {
        let line = format!(
            "isnork tune -d 6 -n 1 --budget 200 --solver evolution {options} --force --out run"
        );
        sh(&folder, &line);
        let curves = folder.read("run/curves.csv");
        curves
            .lines()
            .any(|row| row.starts_with(&format!("{name},")))
    };
    assert!(is_searched("", "crowding") && !is_searched("", "diffusion"));
    assert!(is_searched("--only diffusion", "diffusion"));
    assert!(is_searched("--bounds diffusion=0.5..2", "diffusion"));
}
