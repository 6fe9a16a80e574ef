//! An instructor's tournament: a roster, late entries and handouts.

use std::fs;
use std::path::Path;

use super::{Running, check, column, folder_with, run};

/// The players keep logs in their own folders, which no confined one could.
const SUITE: &str = "--board whale,treasure -d 8 -n 1 --seeds 2 --no-time-limits --no-sandbox --secret 0123456789abcdef0123456789abcdef";

/// Plays the strategy that its own folder names, and notes each dive.
const PLAYER: &str =
    "tee -a dives.log | exec isnork serve-player --strategy \"$(cat strategy.txt)\"\n";

/// Plays minute 0, so that it has started, and crashes in minute 1.
const CRASHER: &str = r#"read hello; echo '{"type":"hello","protocol":1}'
read dive; echo '{"type":"ready"}'
read turn; echo '{"type":"action","minute":0}'
read turn; echo "secret $$" >&2; exit 3"#;

fn class() -> tempfile::TempDir {
    let folder = folder_with(&[]);
    let mut roster = String::new();
    for (team, player, strategy) in [
        ("ann", PLAYER, "sweep"),
        ("bob", PLAYER, "idle"),
        ("cyd", CRASHER, ""),
    ] {
        let home = folder.path().join("class").join(team);
        fs::create_dir_all(&home).unwrap();
        fs::write(home.join("player.sh"), player).unwrap();
        fs::write(home.join("strategy.txt"), strategy).unwrap();
        roster += &format!(
            "[[entry]]\nlabel = '{team}'\nstrategy = 'exec:sh player.sh'\nfolder = '{team}'\n"
        );
    }
    fs::write(folder.path().join("class/roster.toml"), roster).unwrap();
    folder
}

/// All but what holds times.
fn assert_same_results(folder: &Path) {
    assert_same_but(folder, "");
}

fn assert_same_but(folder: &Path, others: &str) {
    run(
        folder,
        &format!("diff -r -x report.html -x journal.bin -x checkpoint.json {others} late fresh"),
        0,
    );
}

#[test]
fn a_roster_pairs_muted_and_talking_entries() {
    let entry = "[[entry]]\nstrategy = 'pod'\nparams = 'p.toml'\nlabel =";
    let roster =
        format!("{entry} 'talking'\n{entry} 'muted'\nmuted = true\nset = ['return_margin=7']");
    let folder = folder_with(&[("r.toml", &roster), ("p.toml", "return_margin = 30")]);
    let folder = folder.path();
    let suite = "--board kraken -d 25 -r 3 -n 3 --seeds 1 --first-seed 1";
    run(
        folder,
        &format!("isnork tournament --roster r.toml {suite} --out both"),
        0,
    );
    let alone = |options: &str| {
        run(
            folder,
            &format!("isnork tournament --strategy pod {options} {suite} --out one --force"),
            0,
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
    let said = run(folder, "isnork submarines tournament --roster r.toml", 2);
    assert!(said.contains("there is no key `muted`"), "{said}");
    run(folder, "grep -v '^muted' r.toml > unmuted.toml", 0);
    let said = run(
        folder,
        "isnork submarines tournament --roster unmuted.toml",
        2,
    );
    assert!(said.contains("for `talking`"), "{said}");
}

#[test]
fn late_entries_play_alone_and_end_as_if_there_from_the_start() {
    let folder = class();
    let folder = folder.path();
    let resume = |options: &str, code| {
        run(
            folder,
            &format!("isnork tournament --out late --resume {options}"),
            code,
        )
    };
    let dives = |team: &str| {
        let log = fs::read_to_string(folder.join(format!("class/{team}/dives.log"))).unwrap();
        log.matches(r#""type":"dive""#).count()
    };
    run(
        folder,
        &format!("isnork tournament --roster class/roster.toml {SUITE} --out late"),
        0,
    );
    let before = [dives("ann"), dives("bob")];
    resume("--add dan=random", 0);
    assert!(resume("--add dan=random", 0).contains("already"));
    resume("--replace dan=sweep --drop cyd", 0);
    assert_eq!([dives("ann"), dives("bob")], before);

    run(
        folder,
        "rm -r class/cyd; echo '# mended' >> class/bob/player.sh; echo random > class/bob/strategy.txt",
        0,
    );
    assert!(resume("", 2).contains("`class/bob/player.sh` has changed, and `bob` uses it"));
    resume("--replace bob", 0);
    assert_eq!(dives("ann"), before[0]);

    // A roster's new entry needs no option.
    run(
        folder,
        "head -8 class/roster.toml > r; printf '[[entry]]\\nlabel=eve\\nstrategy=idle\\n' >> r; mv r class/roster.toml",
        0,
    );
    resume("--seeds 3 --handouts", 0);
    run(
        folder,
        &format!("isnork tournament --roster class/roster.toml {SUITE} --out fresh --handouts"),
        0,
    );
    run(
        folder,
        "isnork tournament --out fresh --resume --seeds 3 --add dan=sweep",
        0,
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
        let said = resume(options, 2);
        assert!(said.contains(message), "{options}: {said}");
    }
    assert_same_results(folder);
}

#[test]
fn released_folders_of_every_game_take_late_entries() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/stored");
    for line in include_str!("../../released/runs-9a4907c.txt").lines() {
        let (name, line) = line.split_once(": ").unwrap();
        let (command, _) = line.split_once(" --").unwrap();
        if !command.ends_with("tournament") || name == "python" {
            continue;
        }
        let usual = if name == "submarines" {
            "--strategy hunter,random"
        } else if command == "tournament" {
            "--failed-as last --rank-by mean"
        } else {
            ""
        };
        let folder = folder_with(&[]);
        let folder = folder.path();
        run(
            folder,
            &format!(
                "cp -R '{}'/* . && isnork {line} {usual} --entry new=random --out fresh",
                stored.display()
            ),
            0,
        );
        // The released pod's dives are not continued by its next revision.
        let anew = match name {
            "tournament" => "--replace tuned=pod@pod.toml",
            "mixed-rules" => "--replace pod=pod",
            _ => "",
        };
        for ending in ["", "-killed"] {
            run(
                folder,
                &format!(
                    "rm -rf late; mv runs/{name}{ending} late; isnork {command} --out late --resume {anew} --add new=random"
                ),
                0,
            );
            // The release did not store its dives' losses by species.
            assert_same_but(folder, "-x losses.csv -x replays");
        }
        run(
            folder,
            "isnork report late --handouts && test -s late/handouts/new/worst.html",
            0,
        );
    }
}

#[test]
fn company_that_is_drawn_from_the_entries_cannot_change() {
    let folder = folder_with(&[]);
    let line = "isnork rendezvous tournament --out run";
    run(
        folder.path(),
        &format!("{line} --strategy pinkeye --lineup mixed --board 8x8 -n 3 --seeds 1"),
        0,
    );
    assert!(
        run(folder.path(), &format!("{line} --resume --add combined"), 2)
            .contains("changes every result")
    );
}

#[test]
fn an_interrupted_change_is_continued_and_not_made_again() {
    let folder = folder_with(&[]);
    let folder = folder.path();
    run(
        folder,
        "isnork tournament --strategy idle,random -d 8 -n 1 --seeds 1 --out run",
        0,
    );
    let line = "isnork tournament --seeds 1000000000 --threads 1 --replace idle=random --drop=random --out run --resume";
    let said = check(
        Running::until(folder, line, "run/journal.bin", 1000).interrupt(),
        130,
    );
    assert!(
        said.trim().ends_with("--threads 1 --out run --resume"),
        "{said}"
    );
}

#[test]
fn a_handout_holds_its_own_team_alone_and_needs_no_player() {
    let folder = class();
    let folder = folder.path();
    run(
        folder,
        &format!("isnork tournament --roster class/roster.toml {SUITE} --out run"),
        0,
    );
    let reproduce = column(&folder.join("run/dives.csv"), "reproduce");
    assert!(run(folder, &reproduce[2], 1).contains("secret"));
    run(
        folder,
        "rm -r class && isnork report run --failed-as 1e9 && isnork report run --handouts",
        0,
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
    let folder = folder_with(&[("r.toml", "[[entry]]\nlabel = a\nstrategy = sweep")]);
    let folder = folder.path();
    let play = |options: &str| {
        let line =
            "isnork tournament --roster r.toml --board whale -d 8 -n 1,2 --seeds 6 --handouts";
        let said = run(folder, &format!("{line} {options} --out run"), 0);
        (said, column(&folder.join("run/dives.csv"), "seed"))
    };
    let (said, seeds) = play("");
    let key = &said.split_once("--secret ").unwrap().1[..32];
    assert_eq!(std::collections::HashSet::<_>::from_iter(&seeds).len(), 12);
    assert!(seeds.iter().all(|it| it.len() > 10));
    let page = fs::read_to_string(folder.join("run/handouts/a/index.html")).unwrap();
    assert!((1..=2).contains(&seeds.iter().filter(|it| page.contains(*it)).count()));
    run(folder, &format!("grep -r {key} run/handouts"), 1);
    assert_eq!(play("--resume").1, seeds);
    assert!(play("--force").1.iter().all(|it| !seeds.contains(it)));
    assert_eq!(play(&format!("--force --secret {key}")).1, seeds);
    assert_eq!(play("--force --first-seed 7").1[..3], ["7", "7", "8"]);
}

/// Swims east from minute 0, and in minute 20 does `ENDING`.
const EASTBOUND: &str = r#"while read -r line; do case $line in
*'"hello"'*) echo '{"type":"hello","protocol":1}';;
*'"dive"'*) m=0; echo '{"type":"ready"}';;
*) step=; [ $m = 20 ] && ENDING; [ $m -lt 6 ] && [ $((m % 2)) = 0 ] && step=',"step":"E"'
   echo "{\"type\":\"action\",\"minute\":$m$step}"; m=$((m + 1));;
esac; done"#;

#[test]
fn a_failed_dive_is_played_out_standing_still() {
    let [crash, rest] = ["exit 3", "true"].map(|it| EASTBOUND.replace("ENDING", it));
    let folder = folder_with(&[("crash.sh", &crash), ("rest.sh", &rest)]);
    let folder = folder.path();
    let entries = "--entry 'crash=exec:sh crash.sh' --entry 'rest=exec:sh rest.sh'";
    let said = run(
        folder,
        &format!("isnork tournament {entries} -d 6 -n 2 --seeds 1 --no-time-limits --out run"),
        0,
    );
    assert!(
        said.contains("played out") && said.contains("stranding snorkelers"),
        "{said}"
    );
    let figures = |name| column(&folder.join("run/dives.csv"), name);
    assert_eq!(figures("score")[0], figures("score")[1]);
    assert_eq!(figures("rescue"), ["2000", "2000"]);
    assert!(figures("failure")[0].contains("minute 20") && figures("failure")[1].is_empty());
    assert_eq!(
        column(&folder.join("run/summary.csv"), "failures"),
        ["1", "0"]
    );
    run(folder, "isnork report run --failed-as so-far", 0);
    assert_eq!(figures("rescue"), ["0", "2000"]);
    let earned = figures("earned")
        .into_iter()
        .map(|it| it.parse::<f64>().unwrap());
    assert!(Vec::from_iter(earned).is_sorted_by(|a, b| 0.0 < *a && a < b));
}

#[test]
fn a_bad_submission_is_listed_stops_nobody_and_replaces_nothing() {
    let folder = class();
    let folder = folder.path();
    run(
        folder,
        "printf '[[entry]]\\nlabel = dan\\nstrategy = \"exec:./lost\"\\nfolder = nowhere\\n' >> class/roster.toml",
        0,
    );
    let line = format!("isnork tournament --roster class/roster.toml {SUITE}");
    let said = run(folder, &format!("{line} --check"), 1);
    for expected in [
        "ok    ann: class/ann/player.sh",
        "FAIL  cyd: class/cyd/player.sh",
        "secret",
        "FAIL  dan",
        "2 of 4 entries",
    ] {
        assert!(said.contains(expected), "{expected}: {said}");
    }
    assert!(!folder.join("runs").exists());
    assert!(run(folder, &format!("{line} --out run"), 0).contains("`dan` fails every dive"));
    run(
        folder,
        "cp -r run before; echo 'exit 4' > class/ann/player.sh",
        0,
    );
    let said = run(
        folder,
        "isnork tournament --out run --resume --replace ann",
        1,
    );
    assert!(said.contains("earlier results stay"), "{said}");
    run(folder, "diff -r run before", 0);
}

#[test]
fn a_team_that_shares_a_variable_is_found_out() {
    // Everyone stays aboard unless she has heard of snorkeler 0, which the iSnork never told her.
    let player = r#"while read -r line; do case $line in
*'"hello"'*) echo '{"type":"hello","protocol":1,"features":["team"]}';;
*'"dive"'*) case $line in *'"index":0'*) knows=SHARES;; esac; echo '{"type":"ready"}';;
*) m=${line#*'"minute":'}; m=${m%%,*}; step=; [ "$m$knows" = 0yes ] && step=',"step":"E"'
   echo "{\"type\":\"action\",\"minute\":$m$step}";;
esac; done"#;
    let entry = |name| format!("[[entry]]\nlabel = {name}\nstrategy = 'exec:sh {name}.sh'\n");
    let folder = folder_with(&[
        ("cheat.sh", &player.replace("SHARES", "yes")),
        ("fair.sh", &player.replace("SHARES", "no")),
        ("r.toml", &(entry("cheat") + &entry("fair"))),
    ]);
    let line = "isnork tournament --roster r.toml -d 6 -n 2 --seeds 1 --no-time-limits --no-sandbox --out run";
    for line in [line, "isnork report run"] {
        let said = run(folder.path(), line, 0);
        assert!(
            said.contains("`cheat` plays differently") && said.contains("seem to share"),
            "{said}"
        );
        assert!(!said.contains("`fair`"), "{said}");
    }
}

#[test]
fn a_handout_repeats_a_failure_without_the_instructors_folders() {
    let folder = class();
    let folder = folder.path();
    let crash = r#"read hello; echo '{"type":"hello","protocol":1}'; read dive
echo "File \"$PWD/lib/a.py\", File \"/opt/my python/json.py\" at /srv/x/y.py:3, 1 / 0" >&2; exit 3"#;
    fs::write(folder.join("class/cyd/player.sh"), crash).unwrap();
    run(
        folder,
        &format!("isnork tournament --roster class/roster.toml {SUITE} --out run --handouts"),
        0,
    );
    let page = fs::read_to_string(folder.join("run/handouts/cyd/index.html")).unwrap();
    assert!(page.contains("File &quot;lib/a.py&quot;, File &quot;json.py&quot; at y.py:3, 1 / 0"));
    assert!(!page.contains("class/") && !page.contains("rival"));
    let command = page
        .split_once("class=\"command\"><code>")
        .unwrap()
        .1
        .split_once("</code>")
        .unwrap()
        .0;
    let command = command.replace("<span>", "").replace("</span>", "");
    assert!(run(&folder.join("class/cyd"), &command, 1).contains("json.py"));
}
