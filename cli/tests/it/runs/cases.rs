//! Parameter files with cases play the same wherever they are given.

use super::{column, folder_with, run};

#[test]
fn a_case_follows_each_dives_own_counts_in_every_command() {
    // The middle of the range is at the threshold, so seeds fall on both sides.
    let folder = folder_with(&[
        (
            "sea.csv",
            "name,happiness,min_count,max_count\nClam,5,1,9\nEel,9,1,1\n",
        ),
        (
            "p.toml",
            "[[case]]\nwhen = 'creatures > 13.7'\nreturn_margin = 120\n",
        ),
    ]);
    let (folder, sea) = (folder.path(), "--board sea.csv -d 10 -r 3 -n 1");
    let entries = "--entry own=sweep@p.toml --entry 'served=exec:isnork serve-player --strategy sweep --params p.toml' \
        --entry 'sent=exec:isnork serve-player --strategy sweep@p.toml'";
    run(
        folder,
        &format!("isnork tournament {sea} {entries} --seeds 8 --no-time-limits --out run"),
        0,
    );
    let mut margins = Vec::new();
    for (seed, scores) in (1..).zip(column(&folder.join("run/dives.csv"), "score").chunks(3)) {
        let line =
            format!("isnork dive {sea} --strategy sweep --params p.toml --seed {seed} --json");
        let dive: serde_json::Value = run(folder, &line, 0).parse().unwrap();
        assert!(
            scores
                .iter()
                .all(|score| score.parse().ok() == dive["score"].as_f64()),
            "seed {seed}: {scores:?}"
        );
        margins.push(dive["parameters"]["return_margin"] == 120);
    }
    assert!(margins.contains(&true) && margins.contains(&false));

    let said = run(
        folder,
        "sed s/120/119/ p.toml > q && mv q p.toml && isnork tournament --out run --resume",
        2,
    );
    assert!(
        said.contains("the list of cases of `own` has changed"),
        "{said}"
    );
}

#[test]
fn a_feature_that_the_game_lacks_is_an_error() {
    let folder = folder_with(&[(
        "i.toml",
        "[[case]]\nwhen = 'clasic = 1'\nreturn_margin = 9\n",
    )]);
    for command in ["dive", "tournament --strategy sweep", "serve-player"] {
        let said = run(
            folder.path(),
            &format!("isnork {command} --params i.toml"),
            2,
        );
        assert!(
            said.contains("did you mean `classic`?"),
            "{command}: {said}"
        );
    }
}

#[test]
fn the_companion_games_resolve_cases() {
    for (game, play, when, set, one, other) in [
        (
            "rendezvous",
            "--strategy pinkeye --width 12",
            "n > 3",
            "search_steps=40",
            "-n 3",
            "-n 4",
        ),
        (
            "submarines",
            "--turns 20",
            "submarines > 3",
            "ping_threshold=0.9",
            "-n 3",
            "-n 4",
        ),
    ] {
        let folder = folder_with(&[
            ("p.toml", &format!("[[case]]\nwhen = '{when}'\n{set}\n")),
            ("typo.toml", &format!("[[case]]\nwhen = 'd > 3'\n{set}\n")),
        ]);
        let play = |options: String, code| {
            run(
                folder.path(),
                &format!("isnork {game} play {play} {options}"),
                code,
            )
        };
        assert_eq!(
            play(format!("{one} --params p.toml"), 0),
            play(one.to_owned(), 0)
        );
        let with_case = play(format!("{other} --params p.toml"), 0);
        assert_eq!(with_case, play(format!("{other} --set {set}"), 0));
        assert_ne!(with_case, play(other.to_owned(), 0));
        assert!(play("--params typo.toml".to_owned(), 2).contains("the features are"));
    }
}

#[test]
fn a_minor_parameter_is_tuned_only_if_named() {
    let folder = folder_with(&[]);
    let is_searched = |options: &str, name: &str| {
        let line = format!(
            "isnork tune -d 6 -n 1 --budget 200 --solver evolution {options} --force --out run"
        );
        run(folder.path(), &line, 0);
        let trials = std::fs::read_to_string(folder.path().join("run/curves.csv")).unwrap();
        trials
            .lines()
            .any(|row| row.starts_with(&format!("{name},")))
    };
    assert!(is_searched("", "crowding") && !is_searched("", "diffusion"));
    assert!(is_searched("--only diffusion", "diffusion"));
    assert!(is_searched("--bounds diffusion=0.5..2", "diffusion"));
}
