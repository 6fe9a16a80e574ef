//! A run never loses or mixes results.

use std::fs;

use super::{CHEAP, Running, check, column, folder_with, run};

const PLAYER: &str = "echo started >> \"$1\"; exec isnork serve-player --strategy idle\n";

#[test]
fn each_option_left_out_comes_from_the_folder() {
    let folder = folder_with(&[]);
    let folder = folder.path();
    run(
        folder,
        &format!("isnork tournament {CHEAP} --mute --first-seed 5 --seeds 2 --out run"),
        0,
    );
    run(
        folder,
        "isnork tournament --out run --resume -d 10 --turn-limit 9 --show-stderr --seeds 3",
        0,
    );
    assert_eq!(
        column(&folder.join("run/dives.csv"), "seed"),
        ["5", "6", "7"]
    );
    let said = run(folder, "isnork tournament --out run --resume -r 4", 2);
    assert!(said.contains("setting `r` was 5, and is now 4"), "{said}");

    run(
        folder,
        "isnork tournament --suite builtin --strategy idle --seeds 1 --out suite",
        0,
    );
    assert!(
        run(folder, "isnork tournament --out suite --resume -d 9", 2).contains("either --suite or")
    );
}

#[test]
fn an_edited_player_is_refused_and_a_file_that_it_writes_is_not() {
    let folder = folder_with(&[("player.sh", PLAYER), ("starts.txt", "")]);
    let folder = folder.path();
    let resume = |seeds, code| {
        run(
            folder,
            &format!("isnork tournament --out run --resume --seeds {seeds}"),
            code,
        )
    };
    run(
        folder,
        "isnork tournament --strategy 'exec:sh player.sh starts.txt' -n 1 --seeds 1 --no-time-limits --out run",
        0,
    );
    resume(2, 0);
    resume(3, 0);
    fs::write(folder.join("player.sh"), format!("# mended\n{PLAYER}")).unwrap();
    assert!(resume(4, 2).contains("the file `player.sh` has changed"));
    assert_eq!(column(&folder.join("run/dives.csv"), "seed").len(), 3);
}

#[test]
fn running_out_of_files_is_not_the_players_failure() {
    let folder = folder_with(&[]);
    let folder = folder.path();
    let line = "isnork tournament --strategy 'exec:isnork serve-player --strategy idle' -n 8 --seeds 1 --no-time-limits --out run";
    assert!(run(folder, &format!("ulimit -n 32; {line}"), 1).contains("--resume"));
    run(folder, "isnork tournament --out run --resume", 0);
    assert_eq!(column(&folder.join("run/dives.csv"), "failure"), [""]);
}

#[test]
fn runs_started_together_get_a_folder_each() {
    let folder = folder_with(&[]);
    let line = format!("isnork tournament {CHEAP} --seeds 1 &");
    run(folder.path(), &format!("{} wait", line.repeat(6)), 0);
    assert!((1..=6).all(|number| {
        folder
            .path()
            .join(format!("runs/tournament-{number}/summary.csv"))
            .exists()
    }));
}

#[test]
fn a_folder_that_vanishes_fails_the_run() {
    let folder = folder_with(&[]);
    let line = format!("isnork tournament {CHEAP} --seeds 1000000000 --threads 1 --out run");
    let mut running = Running::until(folder.path(), &line, "run/journal.bin", 0);
    fs::rename(folder.path().join("run"), folder.path().join("gone")).unwrap();
    check(running.0.take().unwrap().wait_with_output().unwrap(), 1);
}

#[test]
#[cfg(target_os = "linux")]
fn a_file_that_is_cut_short_leaves_nothing() {
    let folder = folder_with(&[]);
    let folder = folder.path();
    for line in [
        "dive --strategy idle --trace out",
        "dive --strategy idle --replay out",
        "submarines play --audio out",
    ] {
        run(folder, &format!("ulimit -f 8; exec isnork {line}"), 1);
    }
    // The trace is open by the time that the player is asked for a dive.
    let stalling = "read hello; echo '{\"type\":\"hello\",\"protocol\":1}'; read dive; echo > asked; read never";
    fs::write(folder.join("player.sh"), stalling).unwrap();
    Running::until(
        folder,
        "isnork dive --strategy 'exec:sh player.sh' --trace out",
        "asked",
        0,
    )
    .interrupt();
    assert_eq!(run(folder, "ls -A", 0), "asked\nplayer.sh\n");
}

const SPACE: &str = "[[parameters]]\nname = 'x'\nkind = 'real'\nlow = 0\nhigh = 1\ndefault = 0.1";

#[test]
fn a_forced_run_that_gets_no_result_leaves_the_old_one() {
    let folder = folder_with(&[("space.toml", SPACE)]);
    let folder = folder.path();
    run(
        folder,
        &format!("isnork tune {CHEAP} --budget 100 --out run && cp -r run copy"),
        0,
    );
    for command in [
        "tune --objective 'sh typo.sh' --space space.toml",
        "tournament --objective 'sh typo.sh' --space space.toml --failed-as 0",
        "scan --objective 'sh typo.sh' --space space.toml --vary x --seeds 2",
        "tournament --strategy 'exec:sh typo.sh' --seeds 500",
    ] {
        let said = run(folder, &format!("isnork {command} --out run --force"), 2);
        assert!(said.contains("typo.sh"), "{said}");
        run(folder, "diff -r run copy", 0);
    }
    run(
        folder,
        &format!("isnork tournament {CHEAP} --seeds 2 --failed-as 0 --out run --force"),
        0,
    );
    assert_eq!(column(&folder.join("run/dives.csv"), "seed"), ["1", "2"]);
    run(
        folder,
        "test -s run/grading.json -a ! -e run/best.toml -a ! -e run/.starting",
        0,
    );
}

#[test]
fn an_edited_best_file_is_never_lost() {
    let folder = folder_with(&[]);
    let folder = folder.path();
    let line = "isnork tune --strategy sweep --board kraken -d 12 -n 2 --out run --resume --budget";
    run(
        folder,
        &format!("{line} 200 && echo '# mine' >> run/best.toml && cp run/best.toml mine"),
        0,
    );
    run(
        folder,
        &format!("{line} 200 && isnork report run && cmp mine run/best.toml"),
        0,
    );
    run(
        folder,
        &format!("{line} 400 && cmp mine run/best.edited-1.toml"),
        0,
    );
    run(
        folder,
        &format!("{line} 500 && test ! -e run/best.edited-2.toml"),
        0,
    );
}

#[test]
fn a_resume_remembers_replays_and_handouts_and_clears_drafts() {
    let folder = folder_with(&[]);
    let folder = folder.path();
    run(
        folder,
        &format!("isnork tournament {CHEAP} --seeds 2 --no-replays --handouts --out run"),
        0,
    );
    // As a kill leaves it.
    run(
        folder,
        "cd run && touch .report.html.a1B2c3 .notes.backup && cd handouts/sweep && mv index.html .index.html.XyZ123",
        0,
    );
    run(folder, "isnork tournament --out run --resume", 0);
    assert_eq!(
        run(
            folder,
            "find run -name '.*' -o -name index.html -o -name replays | sort",
            0
        ),
        "run/.notes.backup\nrun/handouts/sweep/index.html\n"
    );
    run(folder, "isnork tournament --out run --resume --replays", 0);
    run(folder, "test -s run/handouts/sweep/best.html", 0);
}

#[test]
fn an_edited_module_or_data_file_is_refused_by_name() {
    let folder = folder_with(&[
        ("player.sh", ". ./helper.sh"),
        ("helper.sh", "exec isnork serve-player --strategy idle"),
        ("space.toml", SPACE),
        ("instances.txt", "--graph=graph.txt size=3"),
        ("graph.txt", "1 2"),
    ]);
    let folder = folder.path();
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
        run(folder, &format!("{resume} 1 {options} && {resume} 2"), 0);
        let said = run(folder, &format!("echo >> {file}; {resume} 3"), 2);
        assert!(
            said.contains(&format!("`{file}` has changed, and `{label}` uses it")),
            "{said}"
        );
    }
}

#[test]
fn time_in_which_the_host_is_suspended_is_not_charged_to_a_player() {
    // It stops the host for longer than any limit, and answers in the meantime.
    let player = r#"read hello; echo '{"type":"hello","protocol":1}'
        read dive; echo '{"type":"ready"}'; read turn
        wait_a_minute() { echo "{\"type\":\"action\",\"minute\":$((minute))}"; minute=$((minute + 1)); }
        kill -STOP $PPID; wait_a_minute; sleep 4; kill -CONT $PPID
        while read turn; do wait_a_minute; done"#;
    let folder = folder_with(&[("player.sh", player)]);
    let line = "isnork dive --strategy 'exec:sh player.sh' -n 1 --dive-limit 3 --turn-limit 3";
    run(folder.path(), line, 0);
}

#[test]
fn input_past_a_limit_is_refused_with_the_limit() {
    let many = |count, text: &dyn Fn(usize) -> String| String::from_iter((0..count).map(text));
    let roster = many(1001, &|it| {
        format!("[[entry]]\nlabel = 'a{it}'\nstrategy = 'idle'\n")
    });
    let space = |count| {
        many(count, &|it| {
            SPACE.replace("'x'", &format!("'x{it}'")) + "\n"
        })
    };
    let folder = folder_with(&[
        ("roster.toml", &roster),
        ("wide.toml", &space(1001)),
        ("huge.toml", &space(5001)),
    ]);
    let values = many(1000, &|it| format!("2.{it:03},"));
    for (line, limit) in [
        ("tournament --roster roster.toml".to_owned(), 1_000),
        ("tune --objective true --space wide.toml".to_owned(), 1_000),
        ("tune --objective true --space huge.toml".to_owned(), 5_000),
        (
            format!("scan --strategy sweep --vary caution={values} --vary danger_radius={values}"),
            10_000,
        ),
    ] {
        let said = run(folder.path(), &format!("isnork {line}"), 2);
        assert!(said.contains(&format!("the limit is {limit}")), "{said}");
    }
}
