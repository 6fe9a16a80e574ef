//! Tests of `play`, `tournament` and `tune`, and of the options that the commands refuse.

use isnork_submarines::{Contest, Crew, Rules};
use isnork_tournament::{Candidate, Objective};
use serde_json::Value;

use super::Shell;

#[test]
fn the_default_match_has_seven_submarines_and_its_seed_decides_it() {
    let shell = Shell::new();
    let played = shell.run("play --json");
    let result: Value = serde_json::from_str(&played).unwrap();
    assert_eq!(result["crews"].as_array().unwrap().len(), 7);
    assert_eq!(shell.run("play --json --seed 1"), played);
    assert_ne!(
        shell
            .run("play --json --seed 2")
            .replace("\"seed\":2", "\"seed\":1"),
        played
    );
}

#[test]
fn the_audio_holds_the_frames_of_the_match_and_the_replay_shows_them() {
    let shell = Shell::new();
    let game = "play -n 3 --turns 4 --frames --slot 1.3";
    let played = shell.run(&format!(
        "{game} --sample-rate 8000 --noise 0 --audio hunt.wav --replay hunt.html"
    ));
    assert_eq!(played, shell.run(game));
    let decoded = shell.run("decode hunt.wav");
    assert!(decoded.lines().count() > 16 && played.starts_with(&format!("{decoded}submarine")));
    let page = String::from_utf8(shell.read("hunt.html")).unwrap();
    assert!(
        decoded
            .lines()
            .all(|line| page.contains(line.split_whitespace().nth(1).unwrap()))
    );
}

#[test]
fn a_person_gives_orders_and_is_told_why_one_is_illegal() {
    let typed = "MOVE\r\nmove\nomni\ndance\nl\n\nquit\n";
    let shown = Shell::new().run_with_input("play -n 2 --crew random --person 0:conn", typed);
    let mut rest = shown.as_str();
    for expected in [
        "Turn 0, submarine 0 CONN: at (6,0), heading south-west",
        "Turn 1, submarine 0 CONN: at (5,1), heading south-west",
        "two turns running",
        "not for CONN",
        "not an order",
        "Turn 2, submarine 0 CONN: at (5,1), heading south-east",
        "Turn 3",
        "stopped early",
    ] {
        let Some((_, after)) = rest.split_once(expected) else {
            panic!("no {expected:?} in {shown}");
        };
        rest = after;
    }
}

#[test]
fn a_person_who_hears_nothing_sees_no_enemy_and_ending_the_input_ends_the_match() {
    for station in ["conn", "sonar", "torpedo"] {
        let shown = Shell::new().run_with_input(
            &format!("play --loss 1 --turns 20 --person 0:{station}"),
            "\n".repeat(10),
        );
        let (during, after) = shown.split_once("input has ended").unwrap();
        let lower_case = during.to_lowercase();
        for enemy in 1..7 {
            assert!(
                !lower_case.contains(&format!("submarine {enemy}")),
                "{during}"
            );
        }
        assert!(during.contains("Turn 10") && after.contains("out of turns"));
    }
}

#[test]
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
fn a_keyboard_thread_that_cannot_start_is_an_error() {
    let shell = Shell::new();
    let mut command = shell.command("play -n 2 --person 0:conn");
    // No thread can be given a stack of this size.
    command.env("RUST_MIN_STACK", (1u64 << 60).to_string());
    let output = command.output().unwrap();

    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(message.contains("cannot start a thread"), "{message}");
}

#[test]
fn a_tournament_row_is_played_again_by_its_command() {
    let shell = Shell::new();
    shell.run("tournament --strategy hunter --set caution=1 --opponent hunter -n 3 --loss 0.1 --turns 60 --seeds 3 --out run");
    let rows = String::from_utf8(shell.read("run/dives.csv")).unwrap();
    assert!(
        rows.starts_with("strategy,opponent,submarines,loss,seed,won,drawn,lost,turns,"),
        "{rows}"
    );
    assert_eq!(rows.lines().count(), 4);

    let rules = Rules::new(3).unwrap().with_turns(60).unwrap();
    let contest = Contest::new().against(Crew::hunter(), rules, 0.1).unwrap();
    let values = Crew::hunter()
        .values()
        .space()
        .parse("caution = 1")
        .unwrap();
    let candidate = Candidate::new("hunter", values);
    for row in rows.lines().skip(1) {
        let cells: Vec<&str> = row.split(',').collect();
        let seed: u64 = cells[4].parse().unwrap();
        let won = cells[5] == "1";
        let turns = cells[8];

        let command = contest.command(&candidate, 0, seed);
        let command = command.strip_prefix("isnork submarines ").unwrap();
        let result: Value = serde_json::from_str(&shell.run(&format!("{command} --json"))).unwrap();
        assert_eq!(result["turns"].to_string(), turns);
        // The entry operates the submarine whose number is the seed modulo 3.
        assert_eq!(result["winner"] == seed % 3, won);
    }
}

#[test]
fn tuning_mends_a_hunter_that_will_not_fire() {
    let shell = Shell::new();
    shell.run("tune --opponent random --turns 30 --set fire_threshold=0.6 --only fire_threshold,caution --budget 2000 --out run");
    let summary: Value = serde_json::from_slice(&shell.read("run/summary.json")).unwrap();
    assert!(
        summary["test"]["gain_low"].as_f64().unwrap() > 0.0,
        "{summary}"
    );
    shell.run("play -n 2 --params run/best.toml");
}

#[test]
fn bad_options_are_refused_by_name() {
    let shell = Shell::new();
    for (arguments, cause) in [
        ("play -n 1", "--submarines"),
        ("play --loss 5", "from 0 to 1"),
        ("play --noise nan", "--noise"),
        ("play --copies 4", "--copies"),
        ("play --slot 1", "--slot"),
        ("play --crew pirate", "hunter and random"),
        ("play --person 7:conn", "from 0 to 6"),
        ("play --person 0:conn --person 1:conn", "one submarine"),
        ("play --person conn", "such as 0:conn"),
        ("play --set cation=1", "caution"),
        ("play --crew random --set caution=1", "only the hunter"),
        ("play --set-for 9", "--set-for"),
        ("play --audio same --replay same", "already in use"),
        ("station --speaker --seat 7:conn", "from 0 to 6"),
        (
            "station --speaker --seat 0:conn --frames",
            "more than your station knows",
        ),
        ("tournament --opponent pirate", "--opponent"),
    ] {
        shell.assert_refused(arguments, cause);
    }
    #[cfg(not(feature = "mumble"))]
    shell.assert_refused(
        "station --mumble 127.0.0.1:1 --timekeeper",
        "--features mumble",
    );
    #[cfg(not(feature = "devices"))]
    shell.assert_refused("station --speaker --timekeeper", "--features devices");
}
