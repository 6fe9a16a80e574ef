//! Tests of `isnork rendezvous`, which run the binary as a user does.

use std::fs;
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

/// A temporary folder in which commands run.
struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// Runs `isnork rendezvous` with the arguments in `line`, whether or not it succeeds.
    fn attempt(&self, line: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_isnork"));
        command.arg("rendezvous").args(line.split_whitespace());
        command.current_dir(&self.0).output().unwrap()
    }

    /// Runs a command that must succeed, and returns its standard output.
    fn run(&self, line: &str) -> String {
        let output = self.attempt(line);
        assert!(
            output.status.success(),
            "{line}: {}",
            String::from_utf8_lossy(&output.stderr)
        );
        String::from_utf8(output.stdout).unwrap()
    }

    /// Runs a command with `--json`, and parses its output.
    fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{line} --json"))).unwrap()
    }

    /// Asserts that a command is refused as bad input, with a message that contains `cause`.
    fn refuses(&self, line: &str, cause: &str) {
        let output = self.attempt(line);
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(2), "{line}: {message}");
        assert!(message.contains(cause), "{line}: {message}");
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.0.path().join(file)).unwrap()
    }
}

#[test]
fn a_replay_does_not_change_the_game() {
    let folder = Folder::new();
    for strategy in ["random", "combined", "pinkeye", "muster"] {
        let line = format!("play --width 12 --height 9 -n 5 --strategy {strategy} --seed 4");
        let result = folder.json(&line);
        assert_eq!(result["finished"], true);
        assert_eq!(result["complete"], 5);

        assert_eq!(result, folder.json(&format!("{line} --replay game.html")));
        let page = folder.read("game.html");
        assert!(page.contains(&format!("\"rounds\":{},", result["rounds"])));
    }
}

#[test]
fn a_game_that_cannot_end_is_flagged() {
    let line = "play --width 9 -n 2 --strategy bees-fixed --set flower_share=1";
    let result = Folder::new().json(line);
    assert_eq!(result["rounds"], 8_100);
    assert_eq!(result["finished"], false);
    assert!(Folder::new().run(line).contains("cut off"));
}

#[test]
fn bad_input_names_its_cause() {
    let folder = Folder::new();
    fs::write(folder.0.path().join("p.toml"), "\ninertia = 99").unwrap();
    for (line, cause) in [
        ("play --width 3 --height 3 -n 10", "at most 9"),
        ("play --width 1001", "from 1 to 1000"),
        ("play --width 1000 -n 500", "at most 100 Friends"),
        ("play -n 0", "at least 1"),
        ("play --density 25", "25%"),
        ("play --strategy pinkey", "`pinkeye`"),
        ("play --set inertai=1", "`inertia`"),
        ("play --params p.toml", "line 2"),
        ("tournament --board 5 --out o", "60x20"),
        ("tournament --width 3 -n 2,10 --out o", "at most 9"),
        (
            "tournament --lineup single --with-random --out o",
            "add mixed",
        ),
        ("tune --strategy random --out o", "parameter"),
        ("claims nonsense", "shuffle-helps"),
    ] {
        folder.refuses(line, cause);
    }
}

#[test]
fn a_resumed_tournament_matches_an_undisturbed_one() {
    let folder = Folder::new();
    let line = "tournament --strategy combined,muster --board 9x7 -n 3 --density 50% --lineup single,mixed";
    folder.run(&format!("{line} --seeds 6 --threads 1 --out whole"));
    folder.run(&format!("{line} --seeds 2 --threads 3 --out parts"));

    // A run cannot be resumed with other teammates or other rules.
    folder.refuses(
        &format!("{line} --with-random --out parts --resume"),
        "--with",
    );
    folder.refuses(
        &format!("{line} --trace-life 5 --out parts --resume"),
        "--trace-life",
    );

    folder.run("tournament --seeds 6 --out parts --resume");
    let results = folder.read("whole/dives.csv");
    assert_eq!(results, folder.read("parts/dives.csv"));
    // There is a header, and a row for each of 2 entries in 4 scenarios on 6 seeds.
    assert_eq!(results.lines().count(), 1 + 2 * 4 * 6);
    assert!(folder.read("whole/summary.csv").contains("muster"));
}

#[test]
fn the_reports_command_replays_a_mixed_game() {
    let folder = Folder::new();
    folder.run(
        "tournament --strategy pinkeye --set search_steps=7 --board 14x9 -n 6 --seeds 1 \
         --with combined:up_share=0.9 --with-random --own-share 50% --trace-life 9 \
         --carried-traces --cutoff 999 --out run",
    );

    // Take the options of the `play` command that the report gives for the only game.
    let report = folder.read("run/report.html");
    let (_, command) = report.split_once("isnork rendezvous play").unwrap();
    let (marked_up, _) = command.split_once("</code>").unwrap();
    let options = marked_up.replace("<span>", "").replace("</span>", "");

    let table = folder.read("run/dives.csv");
    let (header, row) = table.split_once('\n').unwrap();
    let mut cells = header.split(',').zip(row.split(','));
    let (_, rounds) = cells.find(|&(name, _)| name == "rounds").unwrap();

    let replayed = folder.json(&format!("play {options}"));
    assert_eq!(replayed["rounds"].to_string(), rounds);
}

#[test]
fn tuning_repairs_a_bad_start_and_its_file_plays() {
    let folder = Folder::new();
    folder.run("tune --set random_density=0 --only random_density --board 12x12 -n 4 --budget 600 --out run");
    let summary: Value = serde_json::from_str(&folder.read("run/summary.json")).unwrap();
    assert!(
        summary["test"]["gain_low"].as_f64().unwrap() > 0.5,
        "{summary}"
    );

    // The tuned threshold must be above this board's density, so that `combined` is not random.
    let game = folder.json("play --strategy combined --params run/best.toml");
    assert!(game["parameters"]["random_density"].as_f64().unwrap() > 4.0 / 144.0);
}

#[test]
fn strategies_and_claims_are_listed() {
    let folder = Folder::new();
    assert!(folder.run("strategies").contains("pinkeye-late"));
    assert_eq!(
        folder.json("strategies pinkeye")[0]["parameters"][0]["default"],
        0.8
    );
    assert_eq!(
        folder.json("claims mirrored-deadlock --seeds 8")[0]["verdict"],
        "holds"
    );
}

#[test]
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
fn threads_that_cannot_start_are_an_error() {
    // No thread can start with a stack that is larger than the address space.
    let output = Command::new(env!("CARGO_BIN_EXE_isnork"))
        .args(["rendezvous", "claims", "all-flowers"])
        .env("RUST_MIN_STACK", (1u64 << 60).to_string())
        .output()
        .unwrap();

    let message = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{message}");
    assert!(message.contains("cannot start the threads"), "{message}");
}

#[test]
fn a_tournament_measures_log_rounds_and_says_what_was_cut_off() {
    let folder = Folder::new();
    let printed = folder
        .run("tournament --strategy random --board 30x30 -n 9 --cutoff 5 --seeds 3 --out run");
    assert!(printed.contains("mean log rounds"), "{printed}");
    for text in [printed, folder.read("run/report.html")] {
        assert!(text.contains("random in 3 of 3 games"), "{text}");
    }
}
