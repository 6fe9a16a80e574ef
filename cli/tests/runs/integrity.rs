//! A run never loses or mixes results.

use std::fs;

use crate::{CHEAP, Running, check, column, folder_with, run};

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
