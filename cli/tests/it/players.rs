//! `exec:` players, `serve-player` and `check-player`, through the real binary.

use std::fs;
use std::io::Write;
use std::path::Path;
use std::process::{Command, Output, Stdio};

use isnork_tournament::shell_quote;
use serde_json::Value;

const ISNORK: &str = env!("CARGO_BIN_EXE_isnork");

/// `options` are split at spaces; the strategy is not.
fn isnork(folder: &Path, options: &str, strategy: &str) -> Command {
    let mut command = Command::new(ISNORK);
    command
        .current_dir(folder)
        .args(options.split(' '))
        .args(["--strategy", strategy]);
    command
}

fn served(options: &str) -> String {
    format!("exec:{} serve-player {options}", shell_quote(ISNORK))
}

#[track_caller]
fn run(mut command: Command, code: i32) -> String {
    let Output {
        status,
        stdout,
        stderr,
    } = command.output().unwrap();
    let (stdout, stderr) = (
        String::from_utf8(stdout).unwrap(),
        String::from_utf8(stderr).unwrap(),
    );
    assert_eq!(status.code(), Some(code), "{stdout}{stderr}");
    if code == 0 { stdout } else { stdout + &stderr }
}

/// A dive's result and its whole trace.
fn dive(options: &str, strategy: &str) -> (Value, String) {
    let folder = tempfile::tempdir().unwrap();
    let options = format!("dive --json --trace trace.csv --no-time-limits -d 12 -n 3 {options}");
    let mut result: Value = run(isnork(folder.path(), &options, strategy), 0)
        .parse()
        .unwrap();
    assert_eq!(result["strategy"].take(), strategy);
    (
        result,
        fs::read_to_string(folder.path().join("trace.csv")).unwrap(),
    )
}

#[test]
fn a_served_strategy_gives_exactly_the_in_process_dive() {
    let every = isnork::lab::strategies::all();
    let others = every
        .iter()
        .map(|strategy| (strategy.name(), "--board treasure --seed 7"));
    let classic = [
        ("pod", "--board kraken --rules classic -r 3.3"),
        ("pod", "--board whale --mute"),
    ];
    for (name, options) in others.chain(classic) {
        let over_the_protocol = dive(options, &served(&format!("--strategy {name}")));
        assert!(over_the_protocol == dive(options, name), "{name} {options}");
    }
}

#[test]
fn parameters_reach_a_served_strategy_from_either_side() {
    let options = "--board whale --set inwards=true";
    let expected = dive(options, "sweep");
    assert!(expected.1 != dive("--board whale", "sweep").1);
    assert!(dive(options, &served("--strategy sweep")) == expected);
    assert!(
        dive(
            "--board whale",
            &served("--strategy sweep --set inwards=true")
        ) == expected
    );
}

#[test]
fn tuning_a_served_strategy_finds_the_same_values() {
    let folder = tempfile::tempdir().unwrap();
    let tune = |out: &str, strategy: &str| {
        let options = format!(
            "tune --board whale -d 10 -n 1 --budget 60 --threads 2 --no-time-limits --out {out}"
        );
        run(isnork(folder.path(), &options, strategy), 0);
        fs::read_to_string(folder.path().join(out).join("trials.csv")).unwrap()
    };
    assert_eq!(
        tune("served", &served("--strategy sweep")),
        tune("direct", "sweep")
    );
}

#[test]
fn serve_player_refuses_a_bad_line() {
    let mut command = isnork(Path::new("."), "serve-player", "pod");
    let mut child = command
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
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert_eq!(
        serde_json::from_slice::<Value>(&output.stdout).unwrap()["name"],
        "pod"
    );
    assert!(
        String::from_utf8_lossy(&output.stderr)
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
        let message = run(isnork(Path::new("."), options, strategy), 2);
        assert!(message.contains(expected), "{message}");
    }
}

#[test]
fn check_player_passes_a_sound_player_and_warns_of_bad_habits() {
    let report = run(
        isnork(
            Path::new("."),
            "check-player --no-time-limits",
            &served("--strategy random"),
        ),
        0,
    );
    for expected in [
        "away from the boat",
        "off the grid",
        "ok    acts the same after other dives",
    ] {
        assert!(report.contains(expected), "{report}");
    }
}

#[cfg(unix)]
mod misbehaving {
    use std::thread::sleep;
    use std::time::{Duration, Instant};

    use super::*;

    const UNTIL_THE_FIRST_TURN: &str = r#"read hello; echo '{"type":"hello","protocol":1}'; read dive; echo '{"type":"ready"}'; read turn"#;

    fn folder_with_player(first_turn: &str) -> tempfile::TempDir {
        let folder = tempfile::tempdir().unwrap();
        fs::write(
            folder.path().join("player.sh"),
            format!("{UNTIL_THE_FIRST_TURN}\n{first_turn}\n"),
        )
        .unwrap();
        folder
    }

    #[track_caller]
    fn eventually<T>(mut probe: impl FnMut() -> Option<T>) -> T {
        let deadline = Instant::now() + Duration::from_secs(60);
        loop {
            if let Some(found) = probe() {
                return found;
            }
            assert!(Instant::now() < deadline, "it never happened");
            sleep(Duration::from_millis(20));
        }
    }

    fn signal(name: &str, pid: &str) -> bool {
        Command::new("sh")
            .args(["-c", "kill -$0 $1 2>&-", name, pid])
            .status()
            .unwrap()
            .success()
    }

    fn is_running(pid: &str) -> bool {
        signal("0", pid)
            && !fs::read_to_string(format!("/proc/{pid}/stat"))
                .unwrap_or_default()
                .contains(") Z")
    }

    #[test]
    fn dive_and_check_player_say_where_a_player_failed() {
        let folder = folder_with_player("echo out of air >&2; exit 3");
        for command in ["dive", "check-player"] {
            let message = run(isnork(folder.path(), command, "exec:sh player.sh"), 1);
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
        let folder = tempfile::tempdir().unwrap();
        let script = r#"read hello; echo hi >&2; echo '{"type":"hello","protocol":1,"features":["team","sleep"]}'
            for index in 0 1; do read dive; echo "dive $index" >&2; echo '{"type":"ready"}'; done
            for minute in 0 5; do for index in 0 1; do
                read turn; printf "a\n$index at $minute" >&2
                echo '{"type":"action","minute":'$minute',"sleep_until":'$((5 + 100 * minute))'}'
            done; done; read end; echo bye >&2"#;
        fs::write(folder.path().join("player.sh"), script).unwrap();
        fs::write(
            folder.path().join("none.csv"),
            "name,happiness,min_count,max_count\nEel,1,0,0\n",
        )
        .unwrap();
        let options = "dive -n 2 --board none.csv --show-stderr --no-time-limits";
        let output = isnork(folder.path(), options, "exec:sh player.sh")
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
        let options = "tournament --board whale -n 2 --rescue-penalty 1000000 --seeds 3 --failed-as last --out run";
        let output = isnork(
            folder.path(),
            options,
            "exec:sh player.sh,exec:false,random",
        )
        .output()
        .unwrap();
        let read = |name: &str| fs::read_to_string(folder.path().join("run").join(name)).unwrap();
        assert!(
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat())
                .contains("out of air")
        );
        assert!(
            read("summary.csv")
                .lines()
                .nth(1)
                .unwrap()
                .contains("random")
        );
        assert_eq!(read("dives.csv").matches("out of air").count(), 3);
        assert_eq!(
            read("dives.csv")
                .matches("before it answered `hello`")
                .count(),
            3
        );
    }

    #[test]
    fn no_child_or_grandchild_outlives_isnork() {
        for name in ["TERM", "KILL"] {
            let folder = folder_with_player(
                "trap '' INT TERM HUP; sleep 600 & echo $$ $! >new; mv new pids; wait",
            );
            let mut host = isnork(folder.path(), "dive --no-time-limits", "exec:sh player.sh")
                .spawn()
                .unwrap();
            let pids = eventually(|| fs::read_to_string(folder.path().join("pids")).ok());
            assert!(pids.split_whitespace().all(is_running));
            assert!(signal(name, &host.id().to_string()));
            assert!(!host.wait().unwrap().success());
            eventually(|| (!pids.split_whitespace().any(is_running)).then_some(()));
        }
    }
}
