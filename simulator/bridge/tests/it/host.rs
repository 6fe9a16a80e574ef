//! Tests the host with players that behave and players that misbehave. The players are `sh` scripts,
//! so that the tests need nothing installed.

use creatures::{Board, Species};
use isnork_bridge::{Home, Options, Player, StartError};
use isnork_dive::{Dive, DiveError, Outcome};
use isnork_snorkeler::{Rules, Senses, Setting, Strategy};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{fs, thread};

/// A player that waits on the boat for the whole dive.
///
/// Tests replace `HOOK` with shell code that runs before each answer to a turn. That code can read
/// `$index` and `$minute`, and can set `$extra` to add fields to the action.
const SCRIPT: &str = r#"
read hello; echo '{"type":"hello","protocol":1}'
while read -r line; do
    case $line in
    '{"type":"dive","index":'*) index=${line#*index\":}; index=${index%%,*}; minute=0; echo '{"type":"ready"}' ;;
    *) extra=; HOOK
       echo "{\"type\":\"action\",\"minute\":$minute$extra}"; minute=$((minute + 1)) ;;
    esac
done"#;

fn no_limits() -> Options {
    Options::default().startup_limit(None).turn_limit(None)
}

fn start(script: &str, options: Options) -> Result<Player, StartError> {
    Player::start(&shell_words::join(["sh", "-c", script]), options)
}

/// Starts [`SCRIPT`] with this hook.
fn player(hook: &str, options: Options) -> Player {
    start(&SCRIPT.replace("HOOK", hook), options).unwrap()
}

/// Plays one dive with `n` snorkelers, in an ocean so small that they see all of it from the boat.
fn play(player: &Player, n: usize, seed: u64) -> Result<Outcome, DiveError> {
    let board = Board::new([Species::new("Wrasse", 8).count(3, 3)]).unwrap();
    let dive = Dive::new(&board, Setting::new(2, 5.0, n).unwrap(), seed);
    let values = player.parameters(Rules::Standard).defaults();
    dive.play(&player.team(dive.briefing(), &values))
}

/// Plays a dive with `n` snorkelers that must fail, and returns the error message.
#[track_caller]
fn failure_of(player: &Player, n: usize) -> String {
    play(player, n, 1).unwrap_err().to_string()
}

#[track_caller]
fn assert_contains_all(message: &str, parts: &[&str]) {
    for part in parts {
        assert!(message.contains(part), "`{message}` lacks `{part}`");
    }
}

/// Waits up to a minute for the process to end. A zombie counts as ended.
#[track_caller]
fn assert_ends(pid: &str) {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        let state = fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
        let exists = Command::new("sh")
            .args(["-c", "kill -0 $0 2>&-", pid])
            .status()
            .unwrap()
            .success();
        let is_zombie = state.contains(") Z");
        if !exists || is_zombie {
            return;
        }
        assert!(Instant::now() < deadline, "process {pid} lives on");
        thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn processes_are_kept_between_dives() {
    let player = player(":", no_limits());
    for seed in 0..3 {
        let outcome = play(&player, 2, seed).unwrap();
        assert_eq!(outcome.score, outcome.ceiling);
    }
    assert_eq!(player.processes_started(), 2);
}

#[test]
fn threads_share_a_player() {
    let player = player(":", no_limits());
    thread::scope(|scope| {
        for seed in 0..3 {
            let player = &player;
            scope.spawn(move || assert_eq!(play(player, 2, seed).unwrap().stranded, 0));
        }
    });
    assert!((2..=6).contains(&player.processes_started()));
}

#[test]
fn a_failure_names_the_snorkeler_the_minute_and_the_stderr() {
    for (misbehaviour, expected) in [
        ("exit 3", "ended (exit status: 3) before it answered `turn`"),
        ("kill -9 $$", "signal: 9"),
        ("sleep 600 & exit 4", "exit status: 4"),
        (
            "echo debugging",
            "printed `debugging` where its answer to `turn` is due",
        ),
        ("echo", "printed an empty line"),
        (r"printf '\033[2J\377\n'", "printed `\u{fffd}[2J\u{fffd}`"),
        (
            r"yes | tr -d '\n'",
            "a line of more than 1 MiB, which starts `yyy",
        ),
        (r#"extra=',"step":"UP"'"#, r#"illegal step "UP""#),
        ("minute=4", "`minute` is 4 where 5 is due"),
    ] {
        let hook =
            format!("if [ $index.$minute = 1.5 ]; then echo last words >&2; {misbehaviour}; fi");
        let message = failure_of(&player(&hook, no_limits()), 2);
        assert_contains_all(
            &message,
            &[
                "snorkeler 1 failed in minute 5",
                expected,
                "\n  | last words",
            ],
        );
    }
}

#[test]
fn a_second_step_while_under_way_is_illegal() {
    let message = failure_of(&player(r#"extra=',"step":"N"'"#, no_limits()), 1);
    assert_contains_all(
        &message,
        &["minute 1", "she is under way", "its stderr is empty"],
    );
}

#[test]
fn each_limit_ends_its_own_kind_of_hang() {
    let short = Some(Duration::from_millis(100));
    for hang in ["sleep 600", "yes >&2"] {
        let message = failure_of(&player(hang, no_limits().turn_limit(short)), 1);
        assert_contains_all(
            &message,
            &["minute 0", "within the turn limit of 0.1 s", "flush"],
        );
        assert!(message.len() < 5000);
    }

    let message = start("sleep 600", no_limits().startup_limit(short))
        .unwrap_err()
        .to_string();
    assert_contains_all(
        &message,
        &["did not answer `hello` within the start-up limit of 0.1 s"],
    );

    // The turn limit does not apply to the start-up.
    assert!(
        start(
            &format!("sleep 0.3; {SCRIPT}"),
            no_limits().turn_limit(short)
        )
        .is_ok()
    );
}

#[test]
fn the_dive_limit_ends_a_slow_dive_and_a_hang() {
    let options = no_limits().dive_limit(Some(Duration::from_millis(100)));
    for slow in ["sleep 0.02", "sleep 600"] {
        let message = failure_of(&player(slow, options), 2);
        assert_contains_all(&message, &["used up the dive limit of 0.1 s"]);
    }

    // The dive limit does not apply to the start-up.
    assert!(start(&format!("sleep 0.2; {SCRIPT}"), options).is_ok());
}

#[test]
fn every_process_starts_in_the_working_folder() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("player.sh"), SCRIPT.replace("HOOK", ":")).unwrap();
    std::os::unix::fs::symlink("/bin/sh", folder.path().join("sh")).unwrap();
    let start_in = |folder: &Path| {
        let home = Home {
            folder: Some(folder.to_owned()),
            ..Home::default()
        };
        Player::start_in("./sh player.sh", &home, no_limits())
    };

    assert!(play(&start_in(folder.path()).unwrap(), 2, 1).is_ok());
    let message = start_in(&folder.path().join("lost"))
        .unwrap_err()
        .to_string();
    assert_contains_all(&message, &["lost` is not a folder"]);
}

/// Starts a player that uses the features `team` and `sleep`. `hook` works as in [`SCRIPT`].
///
/// The player appends each message that it gets to the file `log`, as `INDEX.dive` or `INDEX.MINUTE`.
fn team_player(hook: &str, log: &Path, options: Options) -> Player {
    let script = r#"
read hello; echo '{"type":"hello","protocol":1,"features":["team","sleep"]}'
while read -r line; do
    index=${line#*index\":}; index=${index%%,*}; minute=${line#*minute\":}; minute=${minute%%,*}
    case $line in
    '{"type":"dive"'*) echo "$index.dive" >>LOG; echo '{"type":"ready"}' ;;
    *) echo "$index.$minute" >>LOG; extra=; HOOK
       echo "{\"type\":\"action\",\"minute\":$minute$extra}" ;;
    esac
done"#;
    let log = shell_words::join([log.to_str().unwrap()]);
    start(&script.replace("HOOK", hook).replace("LOG", &log), options).unwrap()
}

#[test]
fn one_process_plays_a_team_whose_sleepers_are_not_asked() {
    // Everyone sleeps for good, except that snorkeler 1 wakes in minute 7 and presses a letter.
    let hook = r#"extra=',"sleep_until":999'
        [ $index.$minute = 1.0 ] && extra=',"sleep_until":7'
        [ $index.$minute = 1.7 ] && extra=$extra',"letter":"A"'"#;
    for passes_previews_on in [true, false] {
        let log = tempfile::NamedTempFile::new().unwrap();
        let player = team_player(hook, log.path(), no_limits());
        let setting = Setting::new(2, 5.0, 3).unwrap();
        let dive = Dive::new(&Board::new([]).unwrap(), setting, 1);
        let values = player.parameters(Rules::Standard).defaults();
        let mut team = player.team(dive.briefing(), &values);
        if !passes_previews_on {
            team = team.with_senses(Senses::Full);
        }

        assert_eq!(dive.play(&team).unwrap(), dive.play(&team).unwrap());
        let asked = fs::read_to_string(log.path()).unwrap().replace('\n', " ");
        assert_eq!(
            asked,
            "0.dive 1.dive 2.dive 0.0 1.0 2.0 1.7 0.8 2.8 ".repeat(2)
        );
        assert_eq!(player.processes_started(), 1);
    }
}

#[test]
fn a_team_can_have_separate_processes_and_its_failures_name_the_snorkeler() {
    let log = tempfile::NamedTempFile::new().unwrap();
    for (separate, processes) in [(false, 1), (true, 3)] {
        let options = no_limits().separate_processes(separate);
        let player = team_player("[ $index.$minute = 1.5 ] && exit 3", log.path(), options);
        let message = failure_of(&player, 3);
        assert_contains_all(&message, &["snorkeler 1 failed in minute 5", "status: 3"]);
        assert_eq!(player.processes_started(), processes);
    }
}

#[test]
fn a_thread_that_has_shared_its_core_has_all_cores_again_after_the_dive() {
    let cores = thread::available_parallelism().unwrap();
    let log = tempfile::NamedTempFile::new().unwrap();
    for (hook, succeeds) in [(":", true), ("[ $minute = 100 ] && exit 3", false)] {
        let player = team_player(hook, log.path(), no_limits().share_cores(true));
        assert_eq!(play(&player, 2, 1).is_ok(), succeeds);
        assert_eq!(thread::available_parallelism().unwrap(), cores);
    }
}

/// Starts a player that uses the features `team` and `batch`, and that answers a `turns` message
/// for a team of three. `hook` works as in [`SCRIPT`].
///
/// The player appends the type of each message that has turns to the file `log`.
fn batch_player(hook: &str, log: &Path, options: Options) -> Player {
    let script = r#"
read hello; echo '{"type":"hello","protocol":1,"features":["team","batch"]}'
while read -r line; do
    minute=${line#*minute\":}; minute=${minute%%,*}
    case $line in
    '{"type":"dive"'*) indexes=; echo '{"type":"ready"}' ;;
    '{"type":"turns"'*) indexes='0 1 2'; echo turns >>LOG ;;
    *) indexes=${line#*index\":}; indexes=${indexes%%,*}; echo turn >>LOG ;;
    esac
    for index in $indexes; do
        extra=; HOOK
        echo "{\"type\":\"action\",\"minute\":$minute$extra}"
    done
done"#;
    let log = shell_words::join([log.to_str().unwrap()]);
    start(&script.replace("HOOK", hook).replace("LOG", &log), options).unwrap()
}

#[test]
fn only_a_shared_process_that_is_asked_for_several_turns_gets_a_batch() {
    for (options, n, expected) in [
        (no_limits(), 3, "turns\n".repeat(481)),
        (no_limits(), 1, "turn\n".repeat(481)),
        (
            no_limits().separate_processes(true),
            3,
            "turn\n".repeat(3 * 481),
        ),
    ] {
        let log = tempfile::NamedTempFile::new().unwrap();
        play(&batch_player(":", log.path(), options), n, 1).unwrap();
        assert!(fs::read_to_string(log.path()).unwrap() == expected);
    }
}

#[test]
fn a_failure_in_a_batch_names_the_snorkeler() {
    let log = tempfile::NamedTempFile::new().unwrap();
    for (misbehaviour, expected) in [
        ("exit 3", "exit status: 3"),
        (r#"extra=',"step":"UP"'"#, r#"illegal step "UP""#),
    ] {
        let hook = format!("[ $index.$minute = 1.5 ] && {misbehaviour}");
        let message = failure_of(&batch_player(&hook, log.path(), no_limits()), 3);
        assert_contains_all(&message, &["snorkeler 1 failed in minute 5", expected]);
    }
}

#[test]
fn a_short_turn_limit_rules_out_batches() {
    let log = tempfile::NamedTempFile::new().unwrap();
    let options = no_limits().turn_limit(Some(Duration::from_millis(499)));
    failure_of(&batch_player("exit", log.path(), options), 3);
    // On a busy machine, the player may be killed before it has read anything.
    assert!(!fs::read_to_string(log.path()).unwrap().contains("turns"));
}

#[test]
fn separate_teammates_are_asked_at_the_same_time() {
    let folder = tempfile::tempdir().unwrap();
    // In minute 3, snorkeler 0 answers only after snorkeler 1 has been asked.
    let hook = "case $index.$minute in 0.3) until [ -e FILE ]; do sleep 0.01; done ;; 1.3) : >FILE ;; esac";
    let hook = hook.replace("FILE", &format!("'{}/asked'", folder.path().display()));
    let options = no_limits().turn_limit(Some(Duration::from_secs(60)));
    assert!(play(&player(&hook, options), 2, 1).is_ok());
}

#[test]
fn a_team_that_is_always_slow_gains_nothing_from_being_asked_together() {
    let options = no_limits().turn_limit(Some(Duration::from_millis(300)));
    let player = player("[ $minute -gt 0 ] && sleep 0.4", options);
    let message = failure_of(&player, 3);
    assert_contains_all(&message, &["within the turn limit of 0.3 s"]);
}

#[test]
fn teammates_that_crash_together_do_not_spoil_the_next_dive() {
    // Only a team of three crashes, in minute 9.
    let hook = r#"case $line in *'[0,0],[0,0],[0,0]'*) [ $minute = 9 ] && exit 1 ;; esac"#;
    let player = player(hook, no_limits());
    assert!(play(&player, 3, 1).is_err());
    assert!(play(&player, 2, 1).is_ok());
}

#[test]
fn a_flood_on_stderr_blocks_nothing() {
    let player = player("[ $minute = 3 ] && yes | head -c 1000000 >&2", no_limits());
    assert_eq!(play(&player, 1, 1).unwrap().stranded, 0);
}

#[test]
fn only_the_failed_process_is_replaced() {
    let player = player("[ $index.$minute = 2.9 ] && exit 1", no_limits());
    assert!(play(&player, 3, 1).is_err());
    assert!(play(&player, 2, 1).is_ok());
    assert_eq!(player.processes_started(), 3);
}

#[test]
fn a_player_that_exits_after_each_dive_is_started_again() {
    let player = player(
        r#"[ $minute = 480 ] && echo '{"type":"action","minute":480}' && exit"#,
        no_limits(),
    );
    assert_eq!(play(&player, 2, 1).unwrap(), play(&player, 2, 1).unwrap());
    assert_eq!(player.processes_started(), 4);
}

#[test]
fn every_process_must_send_the_same_hello() {
    // Each process puts its own process id in its description.
    let script = SCRIPT
        .replace("HOOK", ":")
        .replace(r#""protocol":1"#, r#""protocol":1,"description":"'$$'""#);
    let message = failure_of(&start(&script, no_limits()).unwrap(), 2);
    assert_contains_all(&message, &["snorkeler 1", "another `hello`"]);
}

#[test]
fn a_bad_command_is_explained() {
    for (command, expected) in [
        (" ", "is empty"),
        ("python3 'my player.py", "not closed"),
        ("./no-such-player --fast", "cannot run `./no-such-player`"),
        ("echo $HOME; '*' | b", "printed `$HOME; * | b`"),
        (
            "sh -c 'echo syntax error >&2; exit 2'",
            "answered `hello`\nits stderr ends with:\n  | syntax error",
        ),
    ] {
        assert_contains_all(
            &Player::start(command, no_limits()).unwrap_err().to_string(),
            &[expected],
        );
    }
}

#[test]
fn dropping_a_player_ends_its_input_and_then_all_that_it_started() {
    let folder = tempfile::tempdir().unwrap();
    let pids = folder.path().join("pids");
    // Each process starts a child, records both ids, ignores signals, and does not exit by itself.
    let script = SCRIPT.replace("HOOK", ":");
    let script = format!(
        "trap '' TERM HUP; sleep 600 & echo $$ $! >>'{}'; {script}; wait",
        pids.display()
    );
    let player = start(&script, no_limits()).unwrap();
    play(&player, 2, 1).unwrap();
    drop(player);

    let pids = fs::read_to_string(pids).unwrap();
    assert_eq!(pids.split_whitespace().count(), 4);
    for pid in pids.split_whitespace() {
        assert_ends(pid);
    }
}
