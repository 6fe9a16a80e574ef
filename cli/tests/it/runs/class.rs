//! Tests of an instructor's tournament, with a roster, late entries and handouts.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use super::{INTERRUPTED, Running, column, first_command, sh, sh_exits};
use crate::support::{BAD_INPUT, FAILED, Folder, SUCCESS};

/// The options of the class's tournament. The sandbox is off because the players write logs in their
/// own folders, which a confined player cannot do.
const SUITE: &str = "--board whale,treasure -d 8 -n 1 --seeds 2 --no-time-limits --no-sandbox \
    --secret 0123456789abcdef0123456789abcdef";

/// A player that plays the strategy named in its `strategy.txt`, and logs every message that it gets.
const PLAYER: &str =
    "tee -a dives.log | exec isnork serve-player --strategy \"$(cat strategy.txt)\"\n";

/// A player that answers in minute 0, so that it counts as started, and crashes in minute 1.
const CRASHER: &str = r#"read hello; echo '{"type":"hello","protocol":1}'
read dive; echo '{"type":"ready"}'
read turn; echo '{"type":"action","minute":0}'
read turn; echo "secret $$" >&2; exit 3"#;

/// Returns a folder with a roster of three teams in `class/`. `ann` and `bob` work, and `cyd` crashes.
fn class() -> Folder {
    let folder = Folder::new();
    let mut roster = String::new();
    for (team, player, strategy) in [
        ("ann", PLAYER, "sweep"),
        ("bob", PLAYER, "idle"),
        ("cyd", CRASHER, ""),
    ] {
        folder.write(&format!("class/{team}/player.sh"), player);
        folder.write(&format!("class/{team}/strategy.txt"), strategy);
        roster += &format!(
            "[[entry]]\nlabel = '{team}'\nstrategy = 'exec:sh player.sh'\nfolder = '{team}'\n"
        );
    }
    folder.write("class/roster.toml", &roster);
    folder
}

/// Asserts that the runs `late` and `fresh` have the same files, except for those that hold times.
fn assert_same_results(folder: &Path) {
    assert_same_but(folder, "");
}

/// Like [`assert_same_results`], but also skips the files in `exclusions`, which are options of `diff`.
fn assert_same_but(folder: &Path, exclusions: &str) {
    sh(
        folder,
        &format!(
            "diff -r -x report.html -x journal.bin -x checkpoint.json {exclusions} late fresh"
        ),
    );
}

#[test]
fn a_roster_pairs_muted_and_talking_entries() {
    let entry = "[[entry]]\nstrategy = 'pod'\nparams = 'p.toml'\nlabel =";
    let roster =
        format!("{entry} 'talking'\n{entry} 'muted'\nmuted = true\nset = ['return_margin=7']");
    let folder = &Folder::with_files(&[("r.toml", &roster), ("p.toml", "return_margin = 30")]);
    let suite = "--board kraken -d 25 -r 3 -n 3 --seeds 1 --first-seed 1";
    sh(
        folder,
        &format!("isnork tournament --roster r.toml {suite} --out both"),
    );
    let alone = |options: &str| {
        sh(
            folder,
            &format!("isnork tournament --strategy pod {options} {suite} --out one --force"),
        );
        column(&folder.join("one/dives.csv"), "score").remove(0)
    };
    let muted = alone("--set return_margin=7 --mute");
    assert_ne!(muted, alone("--set return_margin=7"));
    assert_eq!(
        column(&folder.join("both/dives.csv"), "score"),
        [alone("--params p.toml"), muted]
    );

    // Another game has neither this switch nor this strategy.
    let printed = sh_exits(
        folder,
        BAD_INPUT,
        "isnork submarines tournament --roster r.toml",
    );
    assert!(printed.contains("there is no key `muted`"), "{printed}");
    sh(folder, "grep -v '^muted' r.toml > unmuted.toml");
    let printed = sh_exits(
        folder,
        BAD_INPUT,
        "isnork submarines tournament --roster unmuted.toml",
    );
    assert!(printed.contains("for `talking`"), "{printed}");
}

#[test]
fn late_entries_play_alone_and_end_as_if_there_from_the_start() {
    let folder = &class();
    let resume = |options: &str, code| {
        sh_exits(
            folder,
            code,
            &format!("isnork tournament --out late --resume {options}"),
        )
    };
    let dives = |team: &str| {
        let log = fs::read_to_string(folder.join(format!("class/{team}/dives.log"))).unwrap();
        log.matches(r#""type":"dive""#).count()
    };
    sh(
        folder,
        &format!("isnork tournament --roster class/roster.toml {SUITE} --out late"),
    );

    // Changes to other entries do not make `ann` or `bob` play again.
    let before = [dives("ann"), dives("bob")];
    resume("--add dan=random", SUCCESS);
    assert!(resume("--add dan=random", SUCCESS).contains("already"));
    resume("--replace dan=sweep --drop cyd", SUCCESS);
    assert_eq!([dives("ann"), dives("bob")], before);

    sh(
        folder,
        "rm -r class/cyd; echo '# mended' >> class/bob/player.sh; echo random > class/bob/strategy.txt",
    );
    assert!(resume("", BAD_INPUT).contains("`class/bob/player.sh` has changed, and `bob` uses it"));
    resume("--replace bob", SUCCESS);
    assert_eq!(dives("ann"), before[0]);

    // A roster's new entry needs no option.
    sh(
        folder,
        "head -8 class/roster.toml > r; printf '[[entry]]\\nlabel=eve\\nstrategy=idle\\n' >> r; mv r class/roster.toml",
    );
    resume("--seeds 3 --handouts", SUCCESS);
    sh(
        folder,
        &format!("isnork tournament --roster class/roster.toml {SUITE} --out fresh --handouts"),
    );
    sh(
        folder,
        "isnork tournament --out fresh --resume --seeds 3 --add dan=sweep",
    );
    assert_same_results(folder);

    for (options, message) in [
        ("--add ann=pod", "has an entry `ann` already"),
        ("--replace anne=pod", "did you mean `ann`?"),
        ("--drop nobody", "no entry `nobody`"),
        ("--drop ann --replace ann", "named twice"),
        ("--add new=sweeep", "did you mean `sweep`?"),
        (
            "--drop ann --drop bob --drop dan --drop eve",
            "at least one entry",
        ),
    ] {
        let printed = resume(options, BAD_INPUT);
        assert!(printed.contains(message), "{options}: {printed}");
    }
    assert_same_results(folder);
}

#[test]
fn released_folders_of_every_game_take_late_entries() {
    for line in include_str!("../../released/runs-9a4907c.txt").lines() {
        let (name, line) = line.split_once(": ").unwrap();
        let (command, _) = line.split_once(" --").unwrap();
        if !command.ends_with("tournament") || name == "python" {
            continue;
        }
        // These options make a new run use the defaults of the release.
        let released_defaults = if name == "submarines" {
            "--strategy hunter,random"
        } else if command == "tournament" {
            "--failed-as last --rank-by mean"
        } else {
            ""
        };
        let folder = &Folder::with_released_files();
        folder.run(&format!(
            "{line} {released_defaults} --entry new=random --out fresh"
        ));

        // `pod` differs from the released revision, so its entries must play their dives again.
        let replacement = match name {
            "tournament" => "--replace tuned=pod@pod.toml",
            "mixed-rules" => "--replace pod=pod",
            _ => "",
        };
        for ending in ["", "-killed"] {
            sh(
                folder,
                &format!(
                    "rm -rf late; mv runs/{name}{ending} late; isnork {command} --out late \
                     --resume {replacement} --add new=random"
                ),
            );
            // The release did not store its dives' losses by species.
            assert_same_but(folder, "-x losses.csv -x replays");
        }
        sh(
            folder,
            "isnork report late --handouts && test -s late/handouts/new/worst.html",
        );
    }
}

#[test]
fn no_entry_can_be_added_if_teammates_are_drawn_from_the_entries() {
    let folder = Folder::new();
    let line = "isnork rendezvous tournament --out run";
    sh(
        &folder,
        &format!("{line} --strategy pinkeye --lineup mixed --board 8x8 -n 3 --seeds 1"),
    );
    assert!(
        sh_exits(
            &folder,
            BAD_INPUT,
            &format!("{line} --resume --add combined")
        )
        .contains("changes every result")
    );
}

#[test]
fn an_interrupted_change_is_continued_and_not_made_again() {
    let folder = &Folder::new();
    sh(
        folder,
        "isnork tournament --strategy idle,random -d 8 -n 1 --seeds 1 --out run",
    );
    let line = "isnork tournament --seeds 1000000000 --threads 1 --replace idle=random \
        --drop=random --out run --resume";
    let printed = Running::until(folder, line, "run/journal.bin", 1000)
        .interrupt()
        .exits(INTERRUPTED);
    assert!(
        printed.trim().ends_with("--threads 1 --out run --resume"),
        "{printed}"
    );
}

#[test]
fn a_handout_holds_its_own_team_alone_and_needs_no_player() {
    let folder = &class();
    sh(
        folder,
        &format!("isnork tournament --roster class/roster.toml {SUITE} --out run"),
    );
    let reproduce = column(&folder.join("run/dives.csv"), "reproduce");
    assert!(sh_exits(folder, FAILED, &reproduce[2]).contains("secret"));
    sh(
        folder,
        "rm -r class && isnork report run --failed-as 1e9 && isnork report run --handouts",
    );

    let read = |file: &str| fs::read_to_string(folder.join("run/handouts").join(file)).unwrap();
    let own = read("cyd/index.html");
    assert!(own.contains("Rank 1 of 3") && own.contains("<strong>4 dives</strong> in 2 scenarios"));
    assert_eq!(own.matches("| secret").count(), 1);
    for page in ["index", "best", "worst"].map(|name| read(&format!("ann/{name}.html"))) {
        assert!(page.contains("ann "));
        for foreign in [
            "| secret",
            "bob",
            "cyd",
            "player.sh",
            &folder.display().to_string(),
        ] {
            assert!(!page.contains(foreign), "{foreign}");
        }
    }
}

#[test]
fn a_roster_has_secret_seeds_that_its_key_repeats_and_handouts_keep() {
    let folder = &Folder::with_files(&[("r.toml", "[[entry]]\nlabel = a\nstrategy = sweep")]);
    let play = |options: &str| {
        let line =
            "isnork tournament --roster r.toml --board whale -d 8 -n 1,2 --seeds 6 --handouts";
        sh(folder, &format!("{line} {options} --out run"))
    };
    let stored_seeds = || column(&folder.join("run/dives.csv"), "seed");
    let seeds_of = |options: &str| {
        play(options);
        stored_seeds()
    };

    let printed = play("");
    let key = &printed.split_once("--secret ").unwrap().1[..32];
    let seeds = stored_seeds();
    assert_eq!(seeds.iter().collect::<HashSet<_>>().len(), 12);
    assert!(seeds.iter().all(|seed| seed.len() > 10));

    // A handout shows the seeds of its best and worst dives, and never the key.
    let page = folder.read("run/handouts/a/index.html");
    let shown = seeds.iter().filter(|seed| page.contains(*seed)).count();
    assert!((1..=2).contains(&shown));
    // `grep` exits with 1 if it finds nothing.
    sh_exits(folder, 1, &format!("grep -r {key} run/handouts"));

    assert_eq!(seeds_of("--resume"), seeds);
    assert!(seeds_of("--force").iter().all(|seed| !seeds.contains(seed)));
    assert_eq!(seeds_of(&format!("--force --secret {key}")), seeds);
    assert_eq!(seeds_of("--force --first-seed 7")[..3], ["7", "7", "8"]);
}

/// A player that swims three cells east, and runs a command in minute 20. Tests put that command in
/// place of the word `ENDING`.
const EASTBOUND: &str = r#"while read -r line; do case $line in
*'"hello"'*) echo '{"type":"hello","protocol":1}';;
*'"dive"'*) m=0; echo '{"type":"ready"}';;
*) step=; [ $m = 20 ] && ENDING; [ $m -lt 6 ] && [ $((m % 2)) = 0 ] && step=',"step":"E"'
   echo "{\"type\":\"action\",\"minute\":$m$step}"; m=$((m + 1));;
esac; done"#;

#[test]
fn a_failed_dive_is_played_out_standing_still() {
    let [crash, rest] = ["exit 3", "true"].map(|ending| EASTBOUND.replace("ENDING", ending));
    let folder = &Folder::with_files(&[("crash.sh", &crash), ("rest.sh", &rest)]);
    let entries = "--entry 'crash=exec:sh crash.sh' --entry 'rest=exec:sh rest.sh'";
    let printed = sh(
        folder,
        &format!(
            "isnork tournament {entries} -d 6 -n 2 --seeds 1 \
        --no-time-limits --out run"
        ),
    );
    assert!(
        printed.contains("played out") && printed.contains("stranding snorkelers"),
        "{printed}"
    );
    let figures = |name| column(&folder.join("run/dives.csv"), name);
    assert_eq!(figures("score")[0], figures("score")[1]);
    assert_eq!(figures("rescue"), ["2000", "2000"]);
    assert!(figures("failure")[0].contains("minute 20") && figures("failure")[1].is_empty());
    assert_eq!(
        column(&folder.join("run/summary.csv"), "failures"),
        ["1", "0"]
    );

    sh(folder, "isnork report run --failed-as so-far");
    assert_eq!(figures("rescue"), ["0", "2000"]);
    let earned = figures("earned");
    let [by_crash, by_rest] = [0, 1].map(|row| earned[row].parse::<f64>().unwrap());
    assert!(0.0 < by_crash && by_crash < by_rest);
}

#[test]
fn a_bad_submission_is_listed_stops_nobody_and_replaces_nothing() {
    let folder = &class();
    sh(
        folder,
        "printf '[[entry]]\\nlabel = dan\\nstrategy = \"exec:./lost\"\\nfolder = nowhere\\n' >> class/roster.toml",
    );
    let line = format!("isnork tournament --roster class/roster.toml {SUITE}");
    let printed = sh_exits(folder, FAILED, &format!("{line} --check"));
    for expected in [
        "ok    ann: class/ann/player.sh",
        "FAIL  cyd: class/cyd/player.sh",
        "secret",
        "FAIL  dan",
        "2 of 4 entries",
    ] {
        assert!(printed.contains(expected), "{expected}: {printed}");
    }
    assert!(!folder.join("runs").exists());
    assert!(sh(folder, &format!("{line} --out run")).contains("`dan` fails every dive"));
    sh(
        folder,
        "cp -r run before; echo 'exit 4' > class/ann/player.sh",
    );
    let printed = sh_exits(
        folder,
        FAILED,
        "isnork tournament --out run --resume --replace ann",
    );
    assert!(printed.contains("earlier results stay"), "{printed}");
    sh(folder, "diff -r run before");
}

#[test]
fn a_team_that_shares_a_variable_is_found_out() {
    // The player sets a variable when snorkeler 0 is briefed. In `cheat.sh`, every snorkeler who
    // sees the variable leaves the boat, although no letter told her about it.
    let player = r#"while read -r line; do case $line in
*'"hello"'*) echo '{"type":"hello","protocol":1,"features":["team"]}';;
*'"dive"'*) case $line in *'"index":0'*) knows=SHARES;; esac; echo '{"type":"ready"}';;
*) m=${line#*'"minute":'}; m=${m%%,*}; step=; [ "$m$knows" = 0yes ] && step=',"step":"E"'
   echo "{\"type\":\"action\",\"minute\":$m$step}";;
esac; done"#;
    let entry = |name| format!("[[entry]]\nlabel = {name}\nstrategy = 'exec:sh {name}.sh'\n");
    let folder = Folder::with_files(&[
        ("cheat.sh", &player.replace("SHARES", "yes")),
        ("fair.sh", &player.replace("SHARES", "no")),
        ("r.toml", &(entry("cheat") + &entry("fair"))),
    ]);
    let line = "isnork tournament --roster r.toml -d 6 -n 2 --seeds 1 --no-time-limits \
        --no-sandbox --out run";
    for line in [line, "isnork report run"] {
        let printed = sh(&folder, line);
        assert!(
            printed.contains("`cheat` plays differently") && printed.contains("seem to share"),
            "{printed}"
        );
        assert!(!printed.contains("`fair`"), "{printed}");
    }
}

#[test]
fn a_handout_repeats_a_failure_without_the_instructors_folders() {
    let folder = &class();
    let crash = r#"read hello; echo '{"type":"hello","protocol":1}'; read dive
echo "File \"$PWD/lib/a.py\", File \"/opt/my python/json.py\" at /srv/x/y.py:3, 1 / 0" >&2; exit 3"#;
    folder.write("class/cyd/player.sh", crash);
    sh(
        folder,
        &format!("isnork tournament --roster class/roster.toml {SUITE} --out run --handouts"),
    );
    let page = folder.read("run/handouts/cyd/index.html");
    assert!(page.contains("File &quot;lib/a.py&quot;, File &quot;json.py&quot; at y.py:3, 1 / 0"));
    assert!(!page.contains("class/") && !page.contains("rival"));

    let command = first_command(&page);
    assert!(sh_exits(&folder.join("class/cyd"), FAILED, &command).contains("json.py"));
}
