//! Tests of what a roster's players can and cannot do in the sandbox. The players aim only at files,
//! processes and loopback servers that the test itself has created.

use std::net::{TcpListener, UdpSocket};
use std::path::Path;

use isnork_bridge::Sandbox;

use super::{Running, column, sh, sh_exits, shell};
use crate::support::{BAD_INPUT, FAILED, Folder};

const PLAY: &str =
    "isnork tournament --roster roster.toml -d 5 -n 1 --seeds 1 --no-time-limits --out run";

/// Returns a folder with a roster of two teams, `probe` and `rival`. `entry` holds the keys of `probe`
/// in the roster.
///
/// The player of `probe` runs each shell command in `attempts`, writes `can,` or `cannot,` to stderr
/// for each, and then exits. So the results end up in the failure message of its dive.
fn class(attempts: &[&str], entry: &str) -> Folder {
    let roster = format!(
        "[[entry]]\nlabel = probe\n{entry}\n[[entry]]\nlabel = rival\nstrategy = 'exec:sh p.sh'\nfolder = rival"
    );
    let folder = Folder::with_files(&[("roster.toml", &roster), ("grades.txt", "A")]);
    let mut script = r#"read hello; echo '{"type":"hello","protocol":1}'; read dive"#.to_owned();
    for attempt in attempts {
        script += &format!(
            "\nif ({attempt}) >/dev/null 2>&1; then printf can, >&2; else printf cannot, >&2; fi"
        );
    }
    for (team, text) in [("probe", &*script), ("rival", "exit")] {
        folder.write(&format!("{team}/p.sh"), text);
    }
    std::os::unix::fs::symlink("../rival/p.sh", folder.join("probe/link")).unwrap();
    folder
}

/// Runs the tournament in `line`, and returns whether each of the probe's attempts succeeded.
///
/// On a machine that has no sandbox, asserts that the tournament is refused, and returns `None`.
fn successes(folder: &Path, line: &str) -> Option<Vec<bool>> {
    if Sandbox::new(&[]).is_err() && !line.contains("--no-sandbox") {
        assert!(sh_exits(folder, BAD_INPUT, line).contains("--no-sandbox"));
        return None;
    }
    sh(folder, line);
    let failure = column(&folder.join("run/dives.csv"), "failure").remove(0);
    let (_, stderr) = failure.rsplit_once("| ").unwrap();
    Some(
        stderr
            .split_terminator(',')
            .map(|word| word == "can")
            .collect(),
    )
}

#[test]
fn a_player_has_its_own_folder_and_nothing_else() {
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let bystander = Running(Some(
        shell(Path::new("."), "exec sleep 600").spawn().unwrap(),
    ));
    let pid = bystander.id();
    let allowed = [
        "cat p.sh",
        "echo x > $TMPDIR/x && touch $TMPDIR/x && rm $TMPDIR/x",
        "cp -p p.sh $TMPDIR/y && chmod 600 $TMPDIR/y",
        "test ! -d /proc/self || cat /proc/self/status",
        "sleep 600 & kill $!",
        "isnork --version",
    ];
    let denied = [
        "cat ../rival/p.sh",
        "cat link",
        "ls ..",
        "cat ../run/journal.bin",
        "echo F >> ../grades.txt",
        "chmod 600 ../grades.txt",
        "touch -c -d 2001-01-01 ../grades.txt",
        "touch p.sh",
        "cat <&7",
        "echo x > new.txt",
        "test -n \"$INSTRUCTORS_TOKEN\"",
        &format!("kill -0 {pid}"),
        &format!("cat /proc/{pid}/cmdline"),
        &format!(
            "bash -c 'echo > /dev/tcp/127.0.0.1/{}'",
            tcp.local_addr().unwrap().port()
        ),
        &format!(
            "bash -c 'echo > /dev/udp/127.0.0.1/{}'",
            udp.local_addr().unwrap().port()
        ),
        "ulimit -d 3000000",
    ];
    let folder = class(
        &[&allowed[..], &denied].concat(),
        "strategy = 'exec:sh p.sh'\nfolder = probe",
    );
    let line = format!("INSTRUCTORS_TOKEN=x {PLAY} 7<grades.txt");
    if let Some(confined) = successes(&folder, &line) {
        assert_eq!(
            confined,
            [vec![true; allowed.len()], vec![false; denied.len()]].concat()
        );

        // Without the sandbox every attempt succeeds, so the sandbox is what denied them.
        let trusted = successes(
            &folder,
            &format!("rm -r run; TMPDIR=$PWD {line} --no-sandbox"),
        );
        assert_eq!(trusted, Some(vec![true; confined.len()]));
    }
}

#[test]
fn the_rosters_folder_is_nobodys_own_and_allow_opens_more() {
    let attempts = [
        "cat probe/p.sh",
        "cat rival/p.sh",
        "cat roster.toml",
        "cat grades.txt",
    ];
    for (allow, expected) in [("", false), ("allow = ['grades.txt']", true)] {
        let folder = class(
            &attempts,
            &format!("strategy = 'exec:sh probe/p.sh'\n{allow}"),
        );
        if let Some(found) = successes(&folder, PLAY) {
            assert_eq!(found, [true, false, false, expected]);
        }
    }
}

#[test]
fn a_rivals_file_stays_closed_after_the_rival_has_left_a_shared_folder() {
    if Sandbox::new(&[]).is_err() {
        return;
    }
    let entry = |label: &str| {
        format!("[[entry]]\nlabel = {label}\nstrategy = 'exec:sh {label}.sh'\nfolder = all\n")
    };
    let hello = r#"read hello; echo '{"type":"hello","protocol":1}'; read dive"#;

    for (change, remaining_roster) in [
        ("--drop b", entry("a") + &entry("b")),
        ("--drop b", entry("a")),
        ("--replace b=idle", entry("a") + &entry("b")),
    ] {
        let folder = &Folder::with_files(&[
            ("roster.toml", &(entry("a") + &entry("b"))),
            ("all/a.sh", &format!("{hello}; cat b.sh >&2")),
            ("all/b.sh", hello),
        ]);
        sh(folder, PLAY);
        folder.write("roster.toml", &remaining_roster);
        let resume = "isnork tournament --out run --resume";
        sh(folder, &format!("{resume} --seeds 2 {change}"));
        sh(folder, &format!("{resume} --seeds 3"));

        let failures = column(&folder.join("run/dives.csv"), "failure");
        let denials = failures.iter().filter(|text| text.contains("denied"));
        assert_eq!(denials.count(), 3, "{change}: {failures:?}");
    }
}

#[test]
fn a_denial_names_allow_and_only_sandbox_confines_ones_own_player() {
    let folder = &class(&[], "");
    folder.write("probe/p.sh", "cat grades.txt >&2");
    let line = "isnork dive --strategy 'exec:sh probe/p.sh'";
    assert!(sh_exits(folder, FAILED, line).contains("| A"));
    if Sandbox::new(&[]).is_ok() {
        assert!(sh_exits(folder, FAILED, &format!("{line} --sandbox")).contains("`allow = "));
        assert!(
            sh_exits(
                folder,
                FAILED,
                &format!("{line} --sandbox --allow grades.txt")
            )
            .contains("| A")
        );
        assert!(
            sh_exits(folder, BAD_INPUT, &format!("{line} --sandbox --allow lost"))
                .contains("`allow` names lost")
        );
    }
}
