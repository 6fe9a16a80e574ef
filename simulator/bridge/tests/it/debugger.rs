//! Tests `players/debug_player.py`, which the manual's recipe for `pdb` uses.

use creatures::Board;
use isnork_bridge::{Home, Options, Player};
use isnork_dive::Dive;
use isnork_snorkeler::{Rules, Setting, Strategy};
use std::fs::{self, File};
use std::process::Command;

/// Windows has no `python3` command.
const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
const PLAYERS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../players");

/// Code that gives the starter a breakpoint in minute 3, and a crash in minute 5.
const BUGS: &str = r#"
def act(self, turn):
    if turn["minute"] == 3:
        breakpoint()
    spare = 5 - turn["minute"]
    return {"note": str(1 / spare)}

Snorkeler.act = act

"#;

#[test]
#[ignore = "needs Python; .ci/steps/python/starters.sh runs it"]
fn a_recorded_dive_stops_in_pdb_at_a_breakpoint_and_at_a_crash() {
    let folder = tempfile::tempdir().unwrap();
    let script = format!("{PLAYERS}/debug_player.py");
    fs::copy(script, folder.path().join("debug_player.py")).unwrap();
    let starter = fs::read_to_string(format!("{PLAYERS}/starter.py")).unwrap();
    let buggy = starter.replace("def main(", &format!("{BUGS}def main("));
    fs::write(folder.path().join("buggy.py"), buggy).unwrap();

    // While it is recorded, the player ignores the breakpoint and crashes as usual.
    let command = format!("{PYTHON} debug_player.py record host.jsonl {PYTHON} buggy.py");
    let home = Home {
        folder: Some(folder.path().to_owned()),
        ..Home::default()
    };
    let options = Options::default().startup_limit(None).turn_limit(None);
    let player = Player::start_in(&command, &home, options).unwrap();
    let dive = Dive::new(&Board::generate(1), Setting::new(9, 3.0, 1).unwrap(), 1);
    let values = player.parameters(Rules::Standard).defaults();
    let team = player.team(dive.briefing(), &values);
    let failure = dive.play(&team).unwrap_err().to_string();
    assert!(failure.contains("failed in minute 5"), "{failure}");
    assert!(failure.contains("ZeroDivisionError"), "{failure}");

    let keys = folder.path().join("keys");
    let commands = "p ('paused', turn['minute'])\ncontinue\np ('crashed', spare)\nquit\n";
    fs::write(&keys, commands).unwrap();
    let replay = Command::new(PYTHON)
        .args(["debug_player.py", "replay", "host.jsonl", "buggy.py"])
        .current_dir(folder.path())
        .stdin(File::open(keys).unwrap())
        .output()
        .unwrap();
    let shown = String::from_utf8_lossy(&replay.stdout);
    assert!(shown.contains("('paused', 3)"), "{shown}");
    assert!(shown.contains("('crashed', 0)"), "{shown}");
    assert_eq!(replay.status.code(), Some(1));
}
