//! Tests that a run never loses results, and never mixes results from different inputs.

use std::fs;

use super::{CHEAP, Running, SPACE, column, sh, sh_exits};
use crate::support::{BAD_INPUT, FAILED, Folder, SUCCESS};

/// A player that appends a line to the file in its argument whenever it starts, and then plays `idle`.
const PLAYER: &str = "echo started >> \"$1\"; exec isnork serve-player --strategy idle\n";

#[test]
fn each_option_left_out_comes_from_the_folder() {
    let folder = &Folder::new();
    sh(
        folder,
        &format!("isnork tournament {CHEAP} --mute --first-seed 5 --seeds 2 --out run"),
    );
    sh(
        folder,
        "isnork tournament --out run --resume -d 10 --turn-limit 9 --show-stderr --seeds 3",
    );
    assert_eq!(
        column(&folder.join("run/dives.csv"), "seed"),
        ["5", "6", "7"]
    );
    let printed = sh_exits(
        folder,
        BAD_INPUT,
        "isnork tournament --out run --resume -r 4",
    );
    assert!(
        printed.contains("setting `r` was 5, and is now 4"),
        "{printed}"
    );

    sh(
        folder,
        "isnork tournament --suite builtin --strategy idle --seeds 1 --out suite",
    );
    assert!(
        sh_exits(
            folder,
            BAD_INPUT,
            "isnork tournament --out suite \
            --resume -d 9"
        )
        .contains("either --suite or")
    );
}

#[test]
fn an_edited_player_is_refused_and_a_file_that_it_writes_is_not() {
    let folder = &Folder::with_files(&[("player.sh", PLAYER), ("starts.txt", "")]);
    let resume = |seeds, code| {
        sh_exits(
            folder,
            code,
            &format!("isnork tournament --out run --resume --seeds {seeds}"),
        )
    };
    sh(
        folder,
        "isnork tournament --strategy 'exec:sh player.sh starts.txt' -n 1 --seeds 1 \
        --no-time-limits --out run",
    );
    resume(2, SUCCESS);
    resume(3, SUCCESS);
    fs::write(folder.join("player.sh"), format!("# mended\n{PLAYER}")).unwrap();
    assert!(resume(4, BAD_INPUT).contains("the file `player.sh` has changed"));
    assert_eq!(column(&folder.join("run/dives.csv"), "seed").len(), 3);
}

#[test]
fn running_out_of_files_is_not_the_players_failure() {
    let folder = &Folder::new();
    let line = "isnork tournament --strategy 'exec:isnork serve-player --strategy idle' -n 8 \
        --seeds 1 --no-time-limits --out run";
    assert!(sh_exits(folder, FAILED, &format!("ulimit -n 32; {line}")).contains("--resume"));
    sh(folder, "isnork tournament --out run --resume");
    assert_eq!(column(&folder.join("run/dives.csv"), "failure"), [""]);
}

#[test]
fn runs_started_together_get_a_folder_each() {
    let folder = Folder::new();
    let line = format!("isnork tournament {CHEAP} --seeds 1 &");
    sh(&folder, &format!("{} wait", line.repeat(6)));
    for number in 1..=6 {
        assert!(
            folder
                .join(format!("runs/tournament-{number}/summary.csv"))
                .exists()
        );
    }
}

#[test]
fn a_folder_that_vanishes_fails_the_run() {
    let folder = Folder::new();
    let line = format!("isnork tournament {CHEAP} --seeds 1000000000 --threads 1 --out run");
    let running = Running::until(&folder, &line, "run/journal.bin", 0);
    fs::rename(folder.join("run"), folder.join("gone")).unwrap();
    running.exits(FAILED);
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_is_cut_short_leaves_nothing() {
    let folder = &Folder::new();
    for line in [
        "dive --strategy idle --trace out",
        "dive --strategy idle --replay out",
        "submarines play --audio out",
    ] {
        sh_exits(folder, FAILED, &format!("ulimit -f 8; exec isnork {line}"));
    }

    // Interrupt a dive whose trace is open, which it is by the time that the player gets `dive`.
    let stalling = "read hello; echo '{\"type\":\"hello\",\"protocol\":1}'; read dive; echo > asked; read never";
    folder.write("player.sh", stalling);
    Running::until(
        folder,
        "isnork dive --strategy 'exec:sh player.sh' --trace out",
        "asked",
        0,
    )
    .interrupt()
    .wait();
    assert_eq!(sh(folder, "ls -A"), "asked\nplayer.sh\n");
}

#[test]
fn a_forced_run_that_gets_no_result_leaves_the_old_one() {
    let folder = &Folder::with_files(&[("space.toml", SPACE)]);
    sh(
        folder,
        &format!("isnork tune {CHEAP} --budget 100 --out run && cp -r run copy"),
    );
    for command in [
        "tune --objective 'sh typo.sh' --space space.toml",
        "tournament --objective 'sh typo.sh' --space space.toml --failed-as 0",
        "scan --objective 'sh typo.sh' --space space.toml --vary x --seeds 2",
        "tournament --strategy 'exec:sh typo.sh' --seeds 500",
    ] {
        let printed = sh_exits(
            folder,
            BAD_INPUT,
            &format!("isnork {command} --out run --force"),
        );
        assert!(printed.contains("typo.sh"), "{printed}");
        sh(folder, "diff -r run copy");
    }
    sh(
        folder,
        &format!("isnork tournament {CHEAP} --seeds 2 --failed-as 0 --out run --force"),
    );
    assert_eq!(column(&folder.join("run/dives.csv"), "seed"), ["1", "2"]);
    sh(
        folder,
        "test -s run/grading.json -a ! -e run/best.toml -a ! -e run/.starting",
    );
}

#[test]
fn an_edited_best_file_is_never_lost() {
    let folder = &Folder::new();
    let line = "isnork tune --strategy sweep --board kraken -d 12 -n 2 --out run --resume --budget";
    sh(
        folder,
        &format!("{line} 200 && echo '# mine' >> run/best.toml && cp run/best.toml mine"),
    );
    sh(
        folder,
        &format!("{line} 200 && isnork report run && cmp mine run/best.toml"),
    );
    sh(
        folder,
        &format!("{line} 400 && cmp mine run/best.edited-1.toml"),
    );
    sh(
        folder,
        &format!("{line} 500 && test ! -e run/best.edited-2.toml"),
    );
}

#[test]
fn a_resume_remembers_replays_and_handouts_and_clears_drafts() {
    let folder = &Folder::new();
    sh(
        folder,
        &format!("isnork tournament {CHEAP} --seeds 2 --no-replays --handouts --out run"),
    );
    // Leave temporary files behind, as a killed run would. `.notes.backup` is the user's own file.
    sh(
        folder,
        "cd run && touch .report.html.a1B2c3 .notes.backup && cd handouts/sweep && mv index.html .index.html.XyZ123",
    );
    sh(folder, "isnork tournament --out run --resume");
    assert_eq!(
        sh(
            folder,
            "find run -name '.*' -o -name index.html -o -name replays | sort"
        ),
        "run/.notes.backup\nrun/handouts/sweep/index.html\n"
    );
    sh(folder, "isnork tournament --out run --resume --replays");
    sh(folder, "test -s run/handouts/sweep/best.html");
}

#[test]
fn an_edited_module_or_data_file_is_refused_by_name() {
    let folder = &Folder::with_files(&[
        ("player.sh", ". ./helper.sh"),
        ("helper.sh", "exec isnork serve-player --strategy idle"),
        ("space.toml", SPACE),
        ("instances.txt", "--graph=graph.txt size=3"),
        ("graph.txt", "1 2"),
    ]);
    for (options, file, label) in [
        (
            "--entry 'mine=exec:sh player.sh' -n 1 --no-time-limits",
            "helper.sh",
            "mine",
        ),
        (
            "--objective \"sh -c 'echo 1'\" --space space.toml --instances instances.txt",
            "graph.txt",
            "script",
        ),
    ] {
        let resume = format!("isnork tournament --out {label} --resume --seeds");
        sh(folder, &format!("{resume} 1 {options} && {resume} 2"));
        let printed = sh_exits(folder, BAD_INPUT, &format!("echo >> {file}; {resume} 3"));
        assert!(
            printed.contains(&format!("`{file}` has changed, and `{label}` uses it")),
            "{printed}"
        );
    }
}

#[test]
fn time_in_which_the_host_is_suspended_is_not_charged_to_a_player() {
    // The player suspends the host for longer than any time limit, and answers in the meantime.
    let player = r#"read hello; echo '{"type":"hello","protocol":1}'
        read dive; echo '{"type":"ready"}'; read turn
        wait_a_minute() { echo "{\"type\":\"action\",\"minute\":$((minute))}"; minute=$((minute + 1)); }
        kill -STOP $PPID; wait_a_minute; sleep 4; kill -CONT $PPID
        while read turn; do wait_a_minute; done"#;
    let folder = Folder::with_files(&[("player.sh", player)]);
    let line = "isnork dive --strategy 'exec:sh player.sh' -n 1 --dive-limit 3 --turn-limit 3";
    sh(&folder, line);
}

#[test]
fn input_past_a_limit_is_refused_with_the_limit() {
    let roster: String = (0..1001)
        .map(|index| format!("[[entry]]\nlabel = 'a{index}'\nstrategy = 'idle'\n"))
        .collect();
    let space = |count: usize| -> String {
        (0..count)
            .map(|index| SPACE.replace("'x'", &format!("'x{index}'")) + "\n")
            .collect()
    };
    let folder = Folder::with_files(&[
        ("roster.toml", &roster),
        ("wide.toml", &space(1001)),
        ("huge.toml", &space(5001)),
    ]);

    let values: String = (0..1000).map(|index| format!("2.{index:03},")).collect();
    for (line, limit) in [
        ("tournament --roster roster.toml".to_owned(), 1_000),
        ("tune --objective true --space wide.toml".to_owned(), 1_000),
        ("tune --objective true --space huge.toml".to_owned(), 5_000),
        (
            format!("scan --strategy sweep --vary caution={values} --vary danger_radius={values}"),
            10_000,
        ),
    ] {
        let printed = sh_exits(&folder, BAD_INPUT, &format!("isnork {line}"));
        assert!(
            printed.contains(&format!("the limit is {limit}")),
            "{printed}"
        );
    }
}
