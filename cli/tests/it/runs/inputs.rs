//! Tests that no command deletes or overwrites one of its own inputs.

use std::path::Path;

use super::{CHEAP, SPACE, sh, sh_exits};
use crate::support::{BAD_INPUT, Folder};

/// A player that reads a result of the run in `run`.
const PLAYER: &str = "exec isnork serve-player --strategy sweep --params run/best.toml\n";

/// Checks that `command` is refused because of `input`, and that the folder `run` is left as it was.
#[track_caller]
fn assert_refused(folder: &Path, command: &str, input: &str) {
    sh(folder, "rm -rf before && cp -R run before");
    let printed = sh_exits(folder, BAD_INPUT, &format!("isnork {command} --force"));
    assert!(
        printed.contains(&format!("this run reads {input},")),
        "{printed}"
    );
    sh(folder, "diff -r run before");
}

/// Returns a folder that holds a finished tuning run, called `run`.
fn folder_with_a_run(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::with_files(files);
    let line = format!("isnork tune {CHEAP} --budget 100 --out run");
    sh(&folder, &line);
    folder
}

#[test]
fn force_keeps_the_result_that_a_command_starts_from() {
    let roster = "[[entry]]\nlabel = a\nstrategy = sweep\nparams = 'run/best.toml'";
    let folder = &folder_with_a_run(&[("roster.toml", roster), ("player.sh", PLAYER)]);
    for command in [
        "compare sweep sweep@run/best.toml",
        "tune --strategy sweep --params run/best.toml",
        "tournament --strategy sweep --params run/best.toml",
        "tournament --entry tuned=sweep@run/best.toml",
        "tournament --roster roster.toml",
        "tournament --strategy 'exec:sh player.sh' --no-time-limits",
        "scan --strategy sweep --params run/best.toml --vary caution",
    ] {
        assert_refused(folder, &format!("{command} --out run"), "run/best.toml");
    }
    assert_refused(folder, &format!("tune {CHEAP} --from run --out run"), "run");
}

#[test]
fn force_sees_through_other_spellings_of_a_path() {
    let folder = &folder_with_a_run(&[]);
    sh(folder, "ln -s run/best.toml link.toml && ln -s run alias");
    let absolute = folder.join("run/best.toml").display().to_string();
    for (params, out) in [
        ("link.toml", "run"),
        ("alias/best.toml", "run"),
        ("run/best.toml", "alias"),
        ("./run/../run/best.toml", "run/"),
        ("run/best.toml", "missing/../run"),
        (&absolute, "run"),
    ] {
        let command = format!("tune {CHEAP} --params '{params}' --out {out}");
        assert_refused(folder, &command, params);
    }

    // The file in the run's folder may itself be a link, which the new run would remove.
    sh(folder, "mv run/best.toml kept.toml");
    sh(folder, "ln -s ../kept.toml run/best.toml");
    let command = format!("tune {CHEAP} --params run/best.toml --out run");
    assert_refused(folder, &command, "run/best.toml");
}

#[test]
fn force_keeps_every_kind_of_input_that_has_the_name_of_a_result() {
    let folder = &Folder::with_files(&[
        ("space.toml", SPACE),
        (
            "suite.toml",
            "boards = ['run/summary.csv']\nd = 8\nr = 3\nn = 1",
        ),
        ("instances.txt", "run/summary.csv"),
    ]);
    for line in [
        "isnork board convert whale run/summary.csv",
        "isnork board convert whale run/handouts/team/whale.toml",
        "cp space.toml run/best.toml",
        "sed s,run/summary.csv,whale, suite.toml > run/rejected.toml",
        "printf '[[entry]]\\nlabel = a\\nstrategy = idle' > run/provisional.toml",
        "echo 1 > run/trials.csv",
    ] {
        sh(folder, line);
    }

    let script = "--objective 'echo 1' --space space.toml";
    for (options, input) in [
        ("--board run/summary.csv", "run/summary.csv"),
        (
            "--board reef,run/handouts/team/whale.toml",
            "run/handouts/team/whale.toml",
        ),
        ("--suite suite.toml", "run/summary.csv"),
        ("--suite run/rejected.toml", "run/rejected.toml"),
        ("--roster run/provisional.toml", "run/provisional.toml"),
        (
            "--objective 'echo 1' --space run/best.toml",
            "run/best.toml",
        ),
        (
            &format!("{script} --instances run/trials.csv"),
            "run/trials.csv",
        ),
        (
            &format!("{script} --instances instances.txt"),
            "run/summary.csv",
        ),
    ] {
        assert_refused(folder, &format!("tournament {options} --out run"), input);
    }
}

#[test]
#[cfg(feature = "games")]
fn force_keeps_the_inputs_of_the_companion_games() {
    for (game, options) in [("rendezvous", "--strategy combined"), ("submarines", "")] {
        let folder = &Folder::new();
        let tune = format!("{game} tune {options} --budget 100 --solver random --out run");
        sh(folder, &format!("isnork {tune}"));
        assert_refused(
            folder,
            &format!("{tune} --params run/best.toml"),
            "run/best.toml",
        );
    }
}

#[test]
fn force_accepts_an_input_that_only_shares_the_folder() {
    let folder = &folder_with_a_run(&[]);
    sh(
        folder,
        "cp run/best.toml run/start.toml && cp run/best.toml kept.toml",
    );
    let line = format!("isnork tournament {CHEAP} --params run/start.toml --seeds 2 --out run");
    sh(folder, &format!("{line} --force"));
    sh(
        folder,
        "cmp run/start.toml kept.toml && test ! -e run/best.toml",
    );
    sh(folder, "isnork tournament --out run --resume --seeds 3");
}

#[test]
fn a_single_output_file_never_replaces_an_input() {
    let player = "cat weights.csv > /dev/null; exec isnork serve-player --strategy idle\n";
    let folder = &Folder::new();
    let work = folder.join("work");
    sh(folder, "isnork board convert whale work/board.toml");
    std::fs::write(work.join("player.sh"), player).unwrap();
    std::fs::write(work.join("weights.csv"), "1,2\n").unwrap();
    sh(folder, "cp -R work before");

    let dive = "dive -d 8 -n 1 --board board.toml --strategy 'exec:sh player.sh' --no-time-limits";
    for command in [
        &format!("{dive} --replay player.sh"),
        &format!("{dive} --trace weights.csv"),
        &format!("{dive} --trace missing/../board.toml"),
        "board convert board.toml missing/../board.toml",
        "board edit board.toml --no-open --out missing/../board.toml",
        "strategies sweep --write-space missing/../board.toml",
    ] {
        let printed = sh_exits(&work, BAD_INPUT, &format!("isnork {command}"));
        assert!(printed.contains("already"), "{command}: {printed}");
        sh(folder, "diff -r work before");
    }
}
