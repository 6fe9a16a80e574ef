//! A machine that cannot start a thread ends the command with 1 and a message, and loses no work.
//!
//! A limit on processes does not bind root, so these tests deny the threads their stacks instead.

use std::path::Path;

use super::{CHEAP, assert_same, folder_with, run};

/// Asks for a default stack that no machine can provide. Thread pools choose their own size.
const NO_PLAIN_THREADS: &str = "export RUST_MIN_STACK=1000000000000000000";
/// Leaves too little memory for the 32 MB stack of a pool's thread.
const NO_POOL: &str = "ulimit -d 30000";
/// Leaves memory for one such stack, and not for two.
const ONE_POOL: &str = "ulimit -d 60000";

/// Runs `command` under `limit`, and checks that it ends with an error about threads.
#[track_caller]
fn assert_lacks_threads(folder: &Path, limit: &str, command: &str) {
    let said = run(folder, &format!("{limit}; exec isnork {command}"), 1);
    assert!(said.contains("the machine cannot start a thread"), "{said}");
    assert!(!said.contains("panicked"), "{said}");
}

#[test]
fn a_run_that_cannot_start_its_threads_leaves_the_folder_as_it_was() {
    let folder = folder_with(&[]);
    let folder = folder.path();
    let tournament = format!("tournament {CHEAP} --seeds 2");
    run(
        folder,
        &format!("isnork {tournament} --out run && cp -R run before"),
        0,
    );
    for limit in [NO_PLAIN_THREADS, NO_POOL] {
        for command in [
            &format!("{tournament} --force"),
            &format!("tune {CHEAP} --force"),
            &format!("scan {CHEAP} --vary caution --force"),
            "compare sweep idle --force",
            "tournament --resume --seeds 3",
        ] {
            assert_lacks_threads(folder, limit, &format!("{command} --out run"));
            run(folder, "diff -r run before", 0);
        }
    }
}

#[test]
fn a_run_that_lacks_threads_later_on_resumes_to_the_same_bytes() {
    // A tournament starts a second pool for its replays, and tuning starts one for its model.
    for (command, results) in [
        ("tournament --seeds 5", ["dives.csv", "summary.csv"]),
        ("tune --budget 100", ["trials.csv", "best.toml"]),
    ] {
        let folder = folder_with(&[]);
        let folder = folder.path();
        let command = format!("{command} {CHEAP} --threads 1");
        run(folder, &format!("isnork {command} --out calm"), 0);

        assert_lacks_threads(folder, ONE_POOL, &format!("{command} --out rough"));
        if results.contains(&"dives.csv") {
            assert_same(folder, &["dives.csv"]);
        }
        run(folder, &format!("isnork {command} --out rough --resume"), 0);
        assert_same(folder, &results);
    }
}
