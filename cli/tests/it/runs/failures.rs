//! Tests of how the terminal, the result files and the handouts report a player that crashes or never
//! starts.

use std::fs;

use super::{column, first_command, sh, sh_exits};
use crate::support::{BAD_INPUT, FAILED, Folder};

/// A player that leaves the boat and crashes in minute 50 if its team has two snorkelers. In any other
/// team, it stays aboard and does not crash.
const CRASHER: &str = r#"while read -r line; do case $line in
*'"hello"'*) echo '{"type":"hello","protocol":1}';;
*'"dive"'*) m=0; case $line in *'"n":2'*) crashes=yes;; *) crashes=;; esac; echo '{"type":"ready"}';;
*) [ "$m$crashes" = 50yes ] && { echo "a bug in $PWD/player.sh" >&2; exit 3; }
   step=; [ "$m$crashes" = 0yes ] && step=',"step":"N"'
   echo "{\"type\":\"action\",\"minute\":$m$step}"; m=$((m + 1));;
esac; done"#;

/// A player that exits before it answers `hello`.
const BROKEN: &str = "echo 'no such module' >&2; exit 1";
const BOARD: &str = "name,happiness,count\nFish,10,3\n";

/// Plays a tournament of `crasher`, `broken` and `rival` on two board files that have the same name.
/// The results go to the subfolder `run`. Returns the folder, and what the command printed.
fn play_class() -> (Folder, String) {
    let folder = Folder::new();

    let mut roster = "[[entry]]\nlabel = 'rival'\nstrategy = 'sweep'\n".to_owned();
    for (team, player) in [("crasher", CRASHER), ("broken", BROKEN)] {
        folder.write(&format!("class/{team}/player.sh"), player);
        roster += &format!(
            "[[entry]]\nlabel = '{team}'\nstrategy = 'exec:sh player.sh'\nfolder = '{team}'\n"
        );
    }
    folder.write("class/roster.toml", &roster);
    folder.write("one/my sea.csv", BOARD);
    folder.write("two/my sea.csv", &BOARD.replace("10", "20"));

    let boards = r#"--board "$PWD/one/my sea.csv" --board "$PWD/two/my sea.csv""#;
    let options = "-d 5 -n 1,2 --seeds 1 --first-seed 1 --no-time-limits --no-sandbox --handouts";
    let line = format!("isnork tournament --roster class/roster.toml {boards} {options} --out run");
    let printed = sh(&folder, &line);
    (folder, printed)
}

#[test]
fn a_crash_is_the_largest_loss_and_the_worst_dive_under_any_grading() {
    let (folder, printed) = play_class();
    let folder = &folder;
    assert!(
        printed.contains("failed dives") && !printed.contains("stranding"),
        "{printed}"
    );

    for rule in ["played-out", "so-far", "0", "last"] {
        let printed = sh(folder, &format!("isnork report run --failed-as {rule}"));
        assert!(
            !printed.contains("a replay is missing"),
            "{rule}: {printed}"
        );

        let cells = |name| column(&folder.join("run/losses.csv"), name);
        let (labels, sizes, causes) = (cells("strategy"), cells("n"), cells("cause"));
        let failed_rows =
            (0..causes.len()).filter(|&row| labels[row] == "crasher" && sizes[row] == "2");
        let blamed: Vec<_> = failed_rows.map(|row| causes[row].as_str()).collect();
        let expected: &[&str] = if rule == "last" { &[] } else { &["failure"; 2] };
        assert_eq!(blamed, expected, "{rule}");
    }

    let worst = folder.read("run/handouts/crasher/worst.html");
    assert!(worst.contains(r#"{"minute":50,"#) && worst.contains("a bug in player.sh"));
}

#[test]
fn a_handout_has_the_boards_of_its_commands_and_nothing_of_others() {
    let (folder, _) = play_class();
    let folder = &folder;
    // The run's folder alone must be enough.
    sh(folder, "rm -r one two run/handouts && isnork report run");

    let handout = folder.join("run/handouts/crasher");
    for file in fs::read_dir(&handout).unwrap() {
        let path = file.unwrap().path();
        let text = fs::read_to_string(&path).unwrap();
        for foreign in [
            &folder.display().to_string(),
            "class/",
            "rival ",
            "no such module",
        ] {
            assert!(!text.contains(foreign), "{foreign} in {}", path.display());
        }
    }
    assert!(!folder.join("run/handouts/rival/my-sea.toml").exists());

    let home = folder.join("class/crasher");
    sh(&home, "cp ../../run/handouts/crasher/*.toml .");
    let command = first_command(&folder.read("run/handouts/crasher/index.html"));
    assert!(command.contains("--board my-sea.toml"), "{command}");
    assert!(sh_exits(&home, FAILED, &command).contains("minute 50"));
}

#[test]
fn a_handouts_boards_go_with_it_and_the_instructors_files_stay() {
    let (folder, _) = play_class();
    let folder = &folder;
    let handout = folder.join("run/handouts/crasher");
    assert!(handout.join("my-sea.toml").exists());
    fs::write(handout.join("marks.toml"), "mark = 7").unwrap();

    sh(
        folder,
        "isnork tournament --out run --resume --drop crasher",
    );
    let left: Vec<_> = fs::read_dir(&handout)
        .unwrap()
        .map(|file| file.unwrap().file_name())
        .collect();
    assert_eq!(left, ["marks.toml"]);
}

#[test]
fn an_entry_that_does_not_start_is_last_and_marked_everywhere() {
    let (folder, printed) = play_class();
    let folder = &folder;
    let row = printed
        .lines()
        .find(|line| line.trim_start().starts_with("3  broken"));
    assert!(
        row.is_some_and(|row| row.ends_with("did not start")),
        "{printed}"
    );

    // `broken` ranks last although its team, which stays aboard, scores far more than `crasher`.
    let summary = |name| column(&folder.join("run/summary.csv"), name);
    assert_eq!(summary("strategy"), ["rival", "crasher", "broken"]);
    assert_eq!(summary("started"), ["true", "true", "false"]);
    let rankings = |name| column(&folder.join("run/rankings.csv"), name);
    for (rank, started) in rankings("rank").iter().zip(rankings("started")) {
        assert_eq!(rank == "3", started == "false");
    }

    assert!(folder.read("run/report.html").contains("did not start"));
    assert!(
        folder
            .read("run/handouts/broken/index.html")
            .contains("did not start")
    );
    assert!(
        folder
            .read("run/handouts/broken/worst.html")
            .contains("no such module")
    );
}

#[test]
fn the_terminal_names_the_two_shares_as_the_summary_does() {
    let (folder, printed) = play_class();
    let cells = |start: &str| -> Vec<String> {
        let line = printed
            .lines()
            .find(|line| line.trim_start().starts_with(start))
            .unwrap();
        let cells = line
            .split("  ")
            .map(str::trim)
            .filter(|cell| !cell.is_empty());
        cells.map(str::to_owned).collect()
    };
    let (headings, row) = (cells("strategy"), cells("2  crasher"));

    for name in ["floored_share", "share"] {
        let place = headings
            .iter()
            .position(|heading| *heading == name.replace('_', " "));
        // The rank has no heading.
        let shown = row[place.unwrap() + 1]
            .replace('−', "-")
            .replace([',', '%'], "");
        let stored = &column(&folder.join("run/summary.csv"), name)[1];
        let gap = shown.parse::<f64>().unwrap() - 100.0 * stored.parse::<f64>().unwrap();
        assert!(gap.abs() <= 0.051, "{name}: {shown}% is not {stored}");
    }
}

#[test]
fn a_failed_dive_still_writes_its_replay() {
    let folder = &Folder::with_files(&[("crasher.sh", CRASHER), ("broken.sh", BROKEN)]);
    for (player, minute, reason) in [("crasher", 50, "a bug"), ("broken", 0, "no such module")] {
        let options = format!("--strategy 'exec:sh {player}.sh' --replay {player}.html");
        let printed = sh_exits(
            folder,
            FAILED,
            &format!("isnork dive -d 5 -n 2 --no-time-limits {options}"),
        );
        assert!(printed.contains(reason), "{printed}");

        let page = folder.read(&format!("{player}.html"));
        assert!(page.contains(&format!(r#"{{"minute":{minute},"#)) && page.contains(reason));
    }

    sh_exits(
        folder,
        BAD_INPUT,
        "isnork dive --strategy swep --replay typo.html",
    );
    assert!(!folder.join("typo.html").exists());
}

#[test]
fn a_scan_warns_of_failures_at_a_point_that_does_not_come_last() {
    // At `swims = true` the team is stranded, which costs more than the other point's crash on the boat.
    let player = r#"while read -r line; do case $line in
*'"hello"'*) echo '{"type":"hello","protocol":1,"parameters":[{"name":"swims","kind":"boolean","default":true}]}';;
*'"dive"'*) m=0; case $line in *'"swims":true'*) swims=yes;; *) swims=no;; esac; echo '{"type":"ready"}';;
*) [ "$m$swims" = 9no ] && exit 3; step=; [ "$m$swims" = 0yes ] && step=',"step":"N"'
   echo "{\"type\":\"action\",\"minute\":$m$step}"; m=$((m + 1));;
esac; done"#;
    let folder = Folder::with_files(&[("player.sh", player), ("sea.csv", BOARD)]);
    let options = "--board sea.csv -d 5 -n 1 --seeds 1 --no-time-limits --vary swims";
    let printed = sh(
        &folder,
        &format!("isnork scan --strategy 'exec:sh player.sh' {options}"),
    );

    assert!(
        printed.contains("swims=false` failed in 1 dive"),
        "{printed}"
    );
    assert!(printed.contains("includes its failed dives"), "{printed}");
}
