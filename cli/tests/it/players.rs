//! Tests of `exec:` players, `serve-player` and `check-player`.

use std::io::Write;
use std::process::{Command, Stdio};

use isnork_tournament::shell_quote;
use serde_json::Value;

use crate::support::{BAD_INPUT, Folder, ISNORK, Printed, SUCCESS};

/// Prepares to run `isnork` with `--strategy`. The strategy is passed as one word, whatever spaces
/// or quotes it contains.
fn command(folder: &Folder, arguments: &str, strategy: &str) -> Command {
    let mut command = folder.command(arguments);
    command.args(["--strategy", strategy]);
    command
}

/// Returns the name of a player that runs `isnork serve-player` with these options.
fn served(options: &str) -> String {
    format!("exec:{} serve-player {options}", shell_quote(ISNORK))
}

/// Everything that a dive produced, except for the name of its strategy.
#[derive(PartialEq)]
struct DiveRecord {
    result: Value,
    trace: String,
}

/// Plays a small dive with these extra options.
fn dive(options: &str, strategy: &str) -> DiveRecord {
    let folder = Folder::new();
    let arguments = format!("dive --json --trace trace.csv --no-time-limits -d 12 -n 3 {options}");
    let printed = Printed::by(&mut command(&folder, &arguments, strategy), SUCCESS);

    let mut result: Value = printed.stdout.parse().unwrap();
    assert_eq!(result["strategy"].take(), strategy);
    DiveRecord {
        result,
        trace: folder.read("trace.csv"),
    }
}

#[test]
fn a_served_strategy_gives_exactly_the_in_process_dive() {
    let strategies = isnork::lab::strategies::all();
    let every_strategy = strategies
        .iter()
        .map(|strategy| (strategy.name(), "--board treasure --seed 7"));
    let other_settings = [
        ("pod", "--board kraken --rules classic -r 3.3"),
        ("pod", "--board whale --mute"),
    ];
    for (name, options) in every_strategy.chain(other_settings) {
        let over_the_protocol = dive(options, &served(&format!("--strategy {name}")));
        assert!(over_the_protocol == dive(options, name), "{name} {options}");
    }
}

#[test]
fn parameters_reach_a_served_strategy_from_either_side() {
    let options = "--board whale --set inwards=true";
    let expected = dive(options, "sweep");
    assert!(expected.trace != dive("--board whale", "sweep").trace);

    let set_by_host = dive(options, &served("--strategy sweep"));
    let set_by_player = dive(
        "--board whale",
        &served("--strategy sweep --set inwards=true"),
    );
    assert!(set_by_host == expected);
    assert!(set_by_player == expected);
    assert!(
        dive(
            "--board whale",
            &served("--strategy sweep --set inwards=true")
        ) == expected
    );
}

#[test]
fn tuning_a_served_strategy_finds_the_same_values() {
    let folder = Folder::new();
    let tune = |out: &str, strategy: &str| {
        let options = format!(
            "tune --board whale -d 10 -n 1 --budget 60 --threads 2 --no-time-limits --out {out}"
        );
        Printed::by(&mut command(&folder, &options, strategy), SUCCESS);
        folder.read(&format!("{out}/trials.csv"))
    };
    assert_eq!(
        tune("served", &served("--strategy sweep")),
        tune("direct", "sweep")
    );
}

#[test]
fn serve_player_refuses_a_bad_line() {
    let folder = Folder::new();
    let mut child = command(&folder, "serve-player", "pod")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    child
        .stdin
        .take()
        .unwrap()
        .write_all(b"{\"type\":\"hello\",\"protocol\":1}\n{\"type\":\"dive\"}\n")
        .unwrap();

    let printed = Printed::from_output(child.wait_with_output().unwrap(), BAD_INPUT);
    let hello: Value = printed.stdout.parse().unwrap();
    assert_eq!(hello["name"], "pod");
    assert!(
        printed
            .stderr
            .contains("line 2 from the host: missing field `index`")
    );
}

#[test]
fn bad_commands_and_limits_are_bad_input() {
    for (options, strategy, expected) in [
        ("dive", "exec:", "command is empty"),
        (
            "dive",
            "exec:./no-such-player",
            "cannot run `./no-such-player`",
        ),
        ("check-player", "exec:'open", "not closed"),
        ("check-player", "pod", "is built in"),
        ("dive --turn-limit 0", "pod", "above 0"),
        ("dive --startup-limit nan", "pod", "above 0"),
    ] {
        let message =
            Printed::by(&mut command(&Folder::new(), options, strategy), BAD_INPUT).both();
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn check_player_passes_a_sound_player_and_warns_of_bad_habits() {
    let folder = Folder::new();
    let mut check = command(
        &folder,
        "check-player --no-time-limits",
        &served("--strategy random"),
    );
    let report = Printed::by(&mut check, SUCCESS).stdout;
    for expected in [
        "away from the boat",
        "off the grid",
        "ok    acts the same after other dives",
    ] {
        assert!(report.contains(expected), "{report}");
    }
}

/// Tests with faulty players, which are shell scripts.
#[cfg(unix)]
mod misbehaving {
    use std::fs;
    use std::thread::sleep;
    use std::time::{Duration, Instant};

    use super::*;
    use crate::support::FAILED;

    /// The start of a player's script. It answers `hello` and `dive`, and reads the first turn.
    const UNTIL_THE_FIRST_TURN: &str = r#"read hello; echo '{"type":"hello","protocol":1}'; read dive; echo '{"type":"ready"}'; read turn"#;

    /// Returns a folder with `player.sh`, which runs the shell code `first_turn` when it should act.
    fn folder_with_player(first_turn: &str) -> Folder {
        let script = format!("{UNTIL_THE_FIRST_TURN}\n{first_turn}\n");
        Folder::with_files(&[("player.sh", &script)])
    }

    /// Waits until `condition` holds, and fails the test if that takes more than a minute.
    #[track_caller]
    fn wait_until(condition: impl Fn() -> bool) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while !condition() {
            assert!(Instant::now() < deadline, "the condition never held");
            sleep(Duration::from_millis(20));
        }
    }

    /// Sends the signal called `name` to a process, and returns whether the process exists.
    fn signal(name: &str, pid: &str) -> bool {
        Command::new("sh")
            .args(["-c", "kill -$0 $1 2>&-", name, pid])
            .status()
            .unwrap()
            .success()
    }

    /// Returns whether a process exists and has not exited.
    fn is_running(pid: &str) -> bool {
        let status = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
        let is_zombie = status.contains(") Z");
        signal("0", pid) && !is_zombie
    }

    #[test]
    fn dive_and_check_player_say_where_a_player_failed() {
        let folder = folder_with_player("echo out of air >&2; exit 3");
        for name in ["dive", "check-player"] {
            let message =
                Printed::by(&mut command(&folder, name, "exec:sh player.sh"), FAILED).both();
            for expected in [
                "snorkeler 0 failed in minute 0",
                "exit status: 3",
                "| out of air",
            ] {
                assert!(message.contains(expected), "{message}");
            }
        }
    }

    #[test]
    fn shown_stderr_names_the_snorkeler_and_the_minute() {
        let folder = Folder::new();
        let script = r#"read hello; echo hi >&2; echo '{"type":"hello","protocol":1,"features":["team","sleep"]}'
            for index in 0 1; do read dive; echo "dive $index" >&2; echo '{"type":"ready"}'; done
            for minute in 0 5; do for index in 0 1; do
                read turn; printf "a\n$index at $minute" >&2
                echo '{"type":"action","minute":'$minute',"sleep_until":'$((5 + 100 * minute))'}'
            done; done; read end; echo bye >&2"#;
        folder.write("player.sh", script);
        folder.write(
            "none.csv",
            "name,happiness,min_count,max_count\nEel,1,0,0\n",
        );
        let options = "dive -n 2 --board none.csv --show-stderr --no-time-limits";
        let output = command(&folder, options, "exec:sh player.sh")
            .output()
            .unwrap();
        let shown = String::from_utf8(output.stderr).unwrap();
        for expected in [
            "[start-up] hi\n[snorkeler 0, briefing] dive 0\n[snorkeler 1, briefing] dive 1\n",
            "[snorkeler 1, minute 0] 1 at 0\n[snorkeler 0, minute 5] a\n[snorkeler 0, minute 5] 0 at 5\n",
            "[snorkeler 1, minute 5] 1 at 5\n[end] bye\n",
        ] {
            assert!(shown.contains(expected), "{shown}");
        }
    }

    #[test]
    fn a_tournament_goes_on_and_can_rank_failures_below_a_bad_score() {
        let folder = folder_with_player("echo out of air >&2; exit 3");
        let options = "tournament --board whale -n 2 --rescue-penalty 1000000 --seeds 3 \
            --failed-as last --out run";
        let strategies = "exec:sh player.sh,exec:false,random";
        let printed = Printed::by(&mut command(&folder, options, strategies), SUCCESS);
        assert!(printed.both().contains("out of air"));

        let summary = folder.read("run/summary.csv");
        let winner = summary.lines().nth(1).unwrap();
        assert!(winner.contains("random"));

        let dives = folder.read("run/dives.csv");
        assert_eq!(dives.matches("out of air").count(), 3);
        assert_eq!(dives.matches("before it answered `hello`").count(), 3);
    }

    #[test]
    fn no_child_or_grandchild_outlives_isnork() {
        for name in ["TERM", "KILL"] {
            let folder = folder_with_player(
                "trap '' INT TERM HUP; sleep 600 & echo $$ $! >new; mv new pids; wait",
            );
            let mut host = command(&folder, "dive --no-time-limits", "exec:sh player.sh")
                .spawn()
                .unwrap();
            wait_until(|| folder.join("pids").exists());
            let pids = folder.read("pids");
            assert!(pids.split_whitespace().all(is_running));
            assert!(signal(name, &host.id().to_string()));
            assert!(!host.wait().unwrap().success());
            wait_until(|| !pids.split_whitespace().any(is_running));
        }
    }
}
