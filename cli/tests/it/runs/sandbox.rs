//! What a roster's players can do, tried on this test's own files, processes and loopback servers.

use std::fs;
use std::net::{TcpListener, UdpSocket};
use std::path::Path;

use isnork_bridge::Sandbox;

use super::{Running, column, folder_with, run, shell};

const PLAY: &str =
    "isnork tournament --roster roster.toml -d 5 -n 1 --seeds 1 --no-time-limits --out run";

/// A class whose team `probe` tries each command, and then fails with a word on each.
fn class(attempts: &[&str], entry: &str) -> tempfile::TempDir {
    let roster = format!(
        "[[entry]]\nlabel = probe\n{entry}\n[[entry]]\nlabel = rival\nstrategy = 'exec:sh p.sh'\nfolder = rival"
    );
    let folder = folder_with(&[("roster.toml", &roster), ("grades.txt", "A")]);
    let mut script = r#"read hello; echo '{"type":"hello","protocol":1}'; read dive"#.to_owned();
    for attempt in attempts {
        script += &format!(
            "\nif ({attempt}) >/dev/null 2>&1; then printf can, >&2; else printf cannot, >&2; fi"
        );
    }
    for (team, text) in [("probe", &*script), ("rival", "exit")] {
        fs::create_dir(folder.path().join(team)).unwrap();
        fs::write(folder.path().join(team).join("p.sh"), text).unwrap();
    }
    std::os::unix::fs::symlink("../rival/p.sh", folder.path().join("probe/link")).unwrap();
    folder
}

/// Which attempts succeed. A machine that cannot confine must refuse, and gives none.
fn successes(folder: &Path, line: &str) -> Option<Vec<bool>> {
    if Sandbox::new(&[]).is_err() && !line.contains("--no-sandbox") {
        assert!(run(folder, line, 2).contains("--no-sandbox"));
        return None;
    }
    run(folder, line, 0);
    let failure = column(&folder.join("run/dives.csv"), "failure").remove(0);
    let words = failure.rsplit_once("| ").unwrap().1.split_terminator(',');
    Some(words.map(|it| it == "can").collect())
}

#[test]
fn a_player_has_its_own_folder_and_nothing_else() {
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let bystander = Running(Some(
        shell(Path::new("."), "exec sleep 600").spawn().unwrap(),
    ));
    let pid = bystander.0.as_ref().unwrap().id();
    let allowed = [
        "cat p.sh",
        "echo x > $TMPDIR/x && touch $TMPDIR/x && rm $TMPDIR/x",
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
    let line = format!("INSTRUCTORS_TOKEN=x {PLAY}");
    if let Some(confined) = successes(folder.path(), &line) {
        assert_eq!(
            confined,
            [vec![true; allowed.len()], vec![false; denied.len()]].concat()
        );
        let trusted = successes(
            folder.path(),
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
        if let Some(found) = successes(folder.path(), PLAY) {
            assert_eq!(found, [true, false, false, expected]);
        }
    }
}

#[test]
fn a_denial_names_allow_and_only_sandbox_confines_ones_own_player() {
    let folder = class(&[], "");
    let folder = folder.path();
    fs::write(folder.join("probe/p.sh"), "cat grades.txt >&2").unwrap();
    let line = "isnork dive --strategy 'exec:sh probe/p.sh'";
    assert!(run(folder, line, 1).contains("| A"));
    if Sandbox::new(&[]).is_ok() {
        assert!(run(folder, &format!("{line} --sandbox"), 1).contains("`allow = "));
        assert!(run(folder, &format!("{line} --sandbox --allow grades.txt"), 1).contains("| A"));
        assert!(
            run(folder, &format!("{line} --sandbox --allow lost"), 2)
                .contains("`allow` names lost")
        );
    }
}
