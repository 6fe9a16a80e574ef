//! Tests of `isnork roster`, with submissions in the forms that students hand in.

use std::fs;

use crate::support::{FAILED, Folder, SUCCESS};

/// A small Python player, which never leaves the boat.
const PLAYER: &str = r#"import json, sys
def main():
    for line in sys.stdin:
        message = json.loads(line)
        answers = {"hello": {"type": "hello", "protocol": 1}, "dive": {"type": "ready"}}
        action = {"type": "action", "minute": message.get("minute")}
        print(json.dumps(answers.get(message["type"], action)), flush=True)
"#;
const GUARD: &str = "if __name__ == '__main__':\n    main()\n";
const CHECK: &str = "tournament --roster roster.toml -d 5 -n 1 --no-time-limits --check";

/// Returns a folder whose subfolder `in` holds these files.
fn submissions(files: &[(&str, &str)]) -> Folder {
    let folder = Folder::new();
    for (name, text) in files {
        folder.write(&format!("in/{name}"), text);
    }
    folder
}

/// Drafts `roster.toml`, and returns the warnings.
fn draft(folder: &Folder) -> String {
    let printed = folder.run("roster in");
    folder.write("roster.toml", &printed.stdout);
    for warning in printed.stderr.lines() {
        let comment = warning.replace("warning:", "#");
        assert!(printed.stdout.contains(&comment), "{}", printed.both());
    }
    printed.stderr
}

/// Checks the roster, in the sandbox where there is one, and returns the lines with a verdict.
fn verdicts(folder: &Folder, code: i32) -> Vec<String> {
    let trust = if cfg!(target_os = "linux") {
        ""
    } else {
        "--no-sandbox"
    };
    let printed = folder.exits(code, &format!("{CHECK} {trust}")).stdout;
    let is_verdict = |line: &&str| line.starts_with("ok ") || line.starts_with("FAIL ");
    printed.lines().filter(is_verdict).map(Into::into).collect()
}

#[test]
fn each_python_player_is_found_among_its_clutter_and_plays() {
    let program = &format!("{PLAYER}{GUARD}");
    let folder = submissions(&[
        ("__MACOSX/a/._player.py", "\0"),
        (".git/hooks/player.py", program),
        ("clutter/.backup/player.py", program),
        ("clutter/__MACOSX/player.py", program),
        ("clutter/env/pyvenv.cfg", ""),
        ("clutter/env/lib/player.py", program),
        ("clutter/diver.py", program),
        ("clutter/plot.py", "import diver\nprint(diver)"),
        ("clutter/tests/test_diver.py", "from diver import main"),
        ("clutter/setup.py", "open('ran', 'w')"),
        ("data/work/src/weights.json", "[]"),
        (
            "data/work/src/go.py",
            &format!("open('weights.json')\n{program}"),
        ),
        ("helpers/wire.py", PLAYER),
        ("helpers/brain.py", "from wire import main\nthink = main"),
        ("helpers/run.py", "import brain\nbrain.think()"),
        ("package/src/reef/__init__.py", ""),
        ("package/src/reef/wire.py", PLAYER),
        (
            "package/src/reef/cli.py",
            &format!("from .wire import main\n{GUARD}"),
        ),
        ("Zoë's \"team\" #1 /it's $mine/-my player.py", program),
    ]);

    assert_eq!(draft(&folder), "");
    assert!(!folder.join("ran").exists() && !folder.join("in/clutter/ran").exists());
    assert_eq!(
        verdicts(&folder, SUCCESS),
        [
            "ok    Zoë's \"team\" #1: in/Zoë's \"team\" #1 /it's $mine/-my player.py",
            "ok    clutter: in/clutter/diver.py",
            "ok    data: in/data/work/src/go.py",
            "ok    helpers: in/helpers/run.py",
            "ok    package: in/package/src/reef/cli.py",
        ]
    );
}

#[test]
fn doubts_get_a_comment_and_a_warning_and_every_team_keeps_its_entry() {
    let handed_out = &format!("{PLAYER}{GUARD}");
    let own = &format!("# Our own.\n{handed_out}");
    let folder = submissions(&[
        ("a/diver.py", handed_out),
        ("a /diver.py", handed_out),
        ("leftovers/starter.py", handed_out),
        ("leftovers/old/player.py", &format!("{own}# Longer.")),
        ("leftovers/player.py", own),
        ("zipped/work.zip", ""),
        ("late.zip", ""),
        ("a.zip", ""),
        ("x\nallow = ['..']/notes.txt", ""),
    ]);
    fs::create_dir(folder.join("in/empty")).unwrap();
    std::os::unix::fs::symlink("../a/diver.py", folder.join("in/empty/link.py")).unwrap();

    let warnings = draft(&folder);
    for expected in [
        "in/late.zip is in no subfolder",
        "this one is `a (2)`",
        "`empty` has no Python or Java player",
        "the team meant player.py, and not old/player.py or starter.py",
        "Unpack in/zipped/work.zip",
        "Rename the folder",
    ] {
        assert!(warnings.contains(expected), "{expected}: {warnings}");
    }
    assert!(!warnings.contains("a.zip"), "{warnings}");
    assert!(!folder.read("roster.toml").contains("\nallow"));
    assert_eq!(
        verdicts(&folder, FAILED),
        [
            "ok    a: in/a/diver.py",
            "ok    a (2): in/a /diver.py",
            "FAIL  empty",
            "ok    leftovers: in/leftovers/player.py",
            "FAIL  x allow = ['..']",
            "FAIL  zipped",
        ]
    );
}

#[test]
fn classes_are_named_in_the_form_that_can_be_confined() {
    let course = |package: &str, declaration: &str| {
        format!(
            "package {package};\nimport isnork.sim.*;\n/* class Old extends Player */\n{declaration} {{}}"
        )
    };
    let folder = submissions(&[
        (
            "java/src/Base.java",
            &course("reef", "abstract class Base extends Player"),
        ),
        (
            "java/src/Diver.java",
            &course("reef", "public final class Diver\n extends Base"),
        ),
        ("java/src/Old.java", &course("reef", "class Old")),
        (
            "java/sim/Own.java",
            &course("isnork.sim", "class Own extends Player"),
        ),
        (
            "python/base.py",
            "class Base:\n    def act(self, turn): ...",
        ),
        (
            "python/ours.py",
            "from base import Base\nclass Ours(Base):\n    def act(self, turn): ...\nclass Map: ...",
        ),
    ]);

    assert_eq!(draft(&folder), "");
    let roster = folder.read("roster.toml");
    for expected in [
        "strategy = \"course:reef.Diver .\"\nfolder = \"in/java\"",
        "\"exec:python3 -m isnork serve-player --strategy python:ours.py:Ours\"",
    ] {
        assert!(roster.contains(expected), "{roster}");
    }
}

#[test]
fn a_folder_without_submissions_is_refused() {
    let folder = submissions(&[("all.zip", "")]);
    folder.assert_refused("roster in", "in has no subfolders");
    folder.assert_refused("roster lost", "cannot read the folder lost");
}
