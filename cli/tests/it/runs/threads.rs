//! Tests that a command which cannot start a thread fails with a clear message, and loses no work.
//!
//! A limit on processes does not apply to root. So these tests leave no memory for the threads' stacks
//! instead.

use std::path::Path;

use super::{CHEAP, assert_same, sh, sh_exits};
use crate::support::{FAILED, Folder};

/// Asks for a default stack that no machine can provide. Thread pools choose their own size.
const NO_PLAIN_THREADS: &str = "export RUST_MIN_STACK=1000000000000000000";
/// Leaves too little memory for the 32 MB stack of a pool's thread.
const NO_POOL: &str = "ulimit -d 30000";
/// Leaves enough memory for the stack of one pool's thread, but not for a second one.
const ONE_POOL: &str = "ulimit -d 60000";

/// Runs `command` under `limit`, and checks that it ends with an error about threads.
#[track_caller]
fn assert_lacks_threads(folder: &Path, limit: &str, command: &str) {
    let printed = sh_exits(folder, FAILED, &format!("{limit}; exec isnork {command}"));
    assert!(
        printed.contains("the machine cannot start a thread"),
        "{printed}"
    );
    assert!(!printed.contains("panicked"), "{printed}");
}

#[test]
fn a_run_that_cannot_start_its_threads_leaves_the_folder_as_it_was() {
    let folder = &Folder::new();
    let tournament = format!("tournament {CHEAP} --seeds 2");
    sh(
        folder,
        &format!("isnork {tournament} --out run && cp -R run before"),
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
            sh(folder, "diff -r run before");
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
        let folder = &Folder::new();
        let command = format!("{command} {CHEAP} --threads 1");
        sh(folder, &format!("isnork {command} --out reference"));

        assert_lacks_threads(folder, ONE_POOL, &format!("{command} --out resumed"));
        if results.contains(&"dives.csv") {
            assert_same(folder, &["dives.csv"]);
        }
        sh(folder, &format!("isnork {command} --out resumed --resume"));
        assert_same(folder, &results);
    }
}
