//! Tests of how a player's thoughts and mistakes reach its author: the replay's log, the warnings,
//! the stack of a hanging player, and the dives that a report offers to watch.

use isnork_tournament::shell_quote;
use serde_json::{Value, json};

use crate::support::{FAILED, Folder, ISNORK, csv_rows};

/// A player whose team waits on the boat, in one process.
///
/// Tests replace `BEFORE` and `AFTER` with shell code that runs around each answer to a turn. That
/// code can read `$index` and `$minute`, and can set `$extra` to add fields to the action.
const PLAYER: &str = r#"
read hello; echo '{"type":"hello","protocol":1,"features":["team","sleep"]}'
while read -r line; do
    index=${line#*index\":}; index=${index%%,*}; minute=${line#*minute\":}; minute=${minute%%,*}
    case $line in
    '{"type":"dive"'*) echo '{"type":"ready"}' ;;
    *) extra=; BEFORE
       echo "{\"type\":\"action\",\"minute\":$minute$extra}"; AFTER ;;
    esac
done"#;

const DIVE: &str = "dive -d 5 -n 3 --no-time-limits --strategy 'exec:sh player.sh'";

fn player(before: &str, after: &str) -> String {
    PLAYER.replace("BEFORE", before).replace("AFTER", after)
}

/// Returns a folder whose `player.sh` runs this code before each answer.
fn folder_with(before: &str) -> Folder {
    Folder::with_files(&[("player.sh", &player(before, ":"))])
}

/// Parses the thoughts that a replay page embeds.
fn thoughts_in(page: &str) -> Value {
    let (_, data) = page.split_once(r#"id="data-thoughts">"#).unwrap();
    data.split_once("</script>").unwrap().0.parse().unwrap()
}

/// Returns the lines that a snorkeler printed according to a replay, each as `MINUTE: TEXT`.
fn printed(page: &str, snorkeler: usize) -> Vec<String> {
    let thoughts = thoughts_in(page);
    let entries = thoughts["snorkelers"][snorkeler]["printed"]["entries"].as_array();
    let line = |entry: &Value| {
        let text = &thoughts["texts"][entry[1].as_u64().unwrap() as usize];
        format!("{}: {}", entry[0], text.as_str().unwrap())
    };
    entries.unwrap().iter().map(line).collect()
}

#[test]
fn printed_lines_land_on_their_snorkeler_and_minute() {
    // The first text has no newline. Only Linux can wait for what is printed after an answer.
    let before =
        r#"printf "$index at $minute" >&2; [ $minute = 40 ] && extra=',"sleep_until":481'"#;
    let (after, ending) = if cfg!(target_os = "linux") {
        (
            "i=0; while [ $i -lt 30 ]; do i=$((i + 1)); done; printf ! >&2",
            "!",
        )
    } else {
        (":", "")
    };
    let script = format!("echo starting >&2; {}", player(before, after));
    let folder = Folder::with_files(&[("player.sh", &script)]);

    for (options, starts_of_last) in [("", 0), ("--show-stderr", 0), ("--separate-processes", 1)] {
        let shown = folder.run(&format!("{DIVE} --replay dive.html {options}"));
        assert!(!shown.stderr.contains("not shown"), "{}", shown.stderr);

        let page = folder.read("dive.html");
        for (index, starts) in [(0, 1), (2, starts_of_last)] {
            let mut expected = vec!["0: starting".to_owned(); starts];
            expected
                .extend((0..=40).map(|minute| format!("{minute}: {index} at {minute}{ending}")));
            assert_eq!(printed(&page, index), expected, "{options}");
        }
    }
}

#[test]
fn a_flood_starves_no_teammate_and_hides_no_last_words() {
    let folder = folder_with(
        r#"case $index.$minute in
           1.9) yes flood | head -n 200000 >&2 ;;
           2.9) echo quiet >&2 ;;
           1.300) echo last words >&2; exit 3 ;;
           esac"#,
    );
    folder.exits(FAILED, &format!("{DIVE} --replay dive.html"));
    let page = folder.read("dive.html");

    assert!(page.len() < 400_000, "{} bytes", page.len());
    assert_eq!(printed(&page, 2), ["9: quiet"]);
    let flood = printed(&page, 1);
    assert_eq!(flood.last().unwrap(), "300: last words");
    let dropped = &thoughts_in(&page)["snorkelers"][1]["printed"]["gap"]["count"];
    assert_eq!(*dropped, 200_001 - flood.len());
}

#[test]
fn dive_says_when_printed_output_was_not_shown() {
    let notice = "To see it, add --show-stderr";
    assert!(!folder_with(":").run(DIVE).stderr.contains(notice));

    let folder = folder_with("[ $index.$minute = 2.480 ] && echo hello >&2");
    for (options, is_hidden) in [
        ("", true),
        ("--trace t.csv", true),
        ("--show-stderr", false),
    ] {
        let stderr = folder.run(&format!("{DIVE} {options}")).stderr;
        assert_eq!(stderr.contains(notice), is_hidden, "{options}: {stderr}");
    }
}

#[test]
fn marks_stay_until_others_come_and_a_meaning_needs_a_letter() {
    let folder = folder_with(
        r#"case $index.$minute in
           1.3) extra=',"letter":"A","meaning":"eel","marks":[{"cell":[1,2],"text":"eel"}]' ;;
           1.5) extra=',"meaning":"nothing"' ;;
           1.8) extra=',"marks":[]' ;;
           esac"#,
    );
    folder.run(&format!("{DIVE} --replay dive.html"));
    let thoughts = thoughts_in(&folder.read("dive.html"));
    let mind = &thoughts["snorkelers"][1];

    assert_eq!(thoughts["texts"], json!(["", "eel"]));
    assert_eq!(mind["marks"]["entries"], json!([[3, [[1, 2, 1]]], [8, []]]));
    let notes = json!([[3, [0, null, 1]], [4, [0, null, 0]]]);
    assert_eq!(mind["notes"]["entries"], notes);
}

#[test]
fn a_served_strategy_explains_its_words() {
    let folder = Folder::new();
    let served = format!("exec:{} serve-player", shell_quote(ISNORK));
    let strategy = shell_quote(&served);
    folder.run(&format!(
        "dive --board whale -d 12 -n 2 --no-time-limits --replay dive.html --strategy {strategy}"
    ));
    let texts = thoughts_in(&folder.read("dive.html"))["texts"].to_string();
    assert!(texts.contains(" near ("), "{texts}");
}

#[test]
fn malformed_thoughts_fail_no_dive_and_get_one_warning() {
    let folder = folder_with(r#"extra=',"goal":[1.5,2],"note":7,"sleep_until":400'"#);
    let strategy = "--no-time-limits --strategy 'exec:sh player.sh'";
    let tournament = format!("tournament -d 5 -n 2 --seeds 3 --threads 1 --out run {strategy}");
    for command in [DIVE, &tournament] {
        let stderr = folder.run(command).stderr;
        assert_eq!(stderr.matches("warning").count(), 1, "{stderr}");
        assert!(stderr.contains("`note` must be a string"), "{stderr}");
        assert!(
            stderr.contains("in minute 0 snorkeler 0 sent [1.5,2]"),
            "{stderr}"
        );
    }
    let dives = csv_rows(&folder.read("run/dives.csv"));
    assert!(dives.iter().all(|dive| dive["failure"] == ""));
}

#[test]
fn a_handouts_replay_has_only_its_own_output_and_the_same_bytes_on_any_threads() {
    let folder = Folder::new();
    let mut roster = String::new();
    for team in ["first", "second"] {
        // The count of dives reveals any process that has played before.
        let before = format!(
            r#"if [ $index.$minute = 0.2 ]; then
                 dives=$((dives + 1)); echo "{team} team, dive $dives, in [$PWD/a.py]" >&2
                 extra=",\"note\":\"file->$PWD/b.py\""
               fi
               [ $minute -ge 2 ] && extra=$extra',"sleep_until":481'"#
        );
        folder.write(&format!("class/{team}/player.sh"), &player(&before, ":"));
        roster += &format!(
            "[[entry]]\nlabel = '{team}'\nstrategy = 'exec:sh player.sh'\nfolder = 'class/{team}'\n"
        );
    }
    folder.write("roster.toml", &roster);

    let pages = [1, 3].map(|threads| {
        folder.run(&format!(
            "tournament --roster roster.toml --no-sandbox --no-time-limits -d 5 -n 2 --seeds 4 \
             --first-seed 1 --handouts --threads {threads} --out run{threads}"
        ));
        folder.read(&format!("run{threads}/handouts/first/best.html"))
    });
    assert!(pages[0] == pages[1]);
    assert_eq!(printed(&pages[0], 0), ["2: first team, dive 1, in [a.py]"]);
    assert!(pages[0].contains("file->b.py") && !pages[0].contains("second team"));
}

/// Plays a tournament of `player.sh` into the folder `out`, and returns its replays, ordered by name.
fn tournament_replays(folder: &Folder, out: &str, options: &str) -> Vec<String> {
    folder.run(&format!(
        "tournament -d 5 -n 2 --seeds 3 --threads 1 --no-time-limits --out {out} {options} \
         --strategy 'exec:sh player.sh'"
    ));
    let files = std::fs::read_dir(folder.join(out).join("replays")).unwrap();
    let mut paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    assert!(!paths.is_empty());
    paths.sort();
    let read = |path| std::fs::read_to_string(path).unwrap();
    paths.into_iter().map(read).collect()
}

#[test]
fn a_silent_players_replays_start_no_process_and_lack_nothing() {
    let before = r#"extra=",\"note\":\"$index dozes\",\"sleep_until\":$((minute + 100))""#;
    let script = format!("echo started >>starts; {}", player(before, ":"));
    let folder = Folder::with_files(&[("player.sh", &script)]);

    let pages = tournament_replays(&folder, "quick", "");
    assert_eq!(folder.read("starts"), "started\n");
    assert!(pages[0].contains("1 dozes"));
    // With this option, the host keeps the printouts of every replay.
    assert!(pages == tournament_replays(&folder, "thorough", "--show-stderr"));
}

#[test]
fn a_player_that_prints_only_when_watched_is_heard_in_every_replay() {
    let before = r#"extra=',"sleep_until":480'
        [ "$watched.$index.$minute" = yes.1.480 ] && echo goodbye >&2"#;
    let script = player(before, ":").replace(
        "    case $line in",
        r#"case $line in *'"watched":true'*) watched=yes ;; esac; case $line in"#,
    );
    let folder = Folder::with_files(&[("player.sh", &script)]);
    for page in tournament_replays(&folder, "run", "") {
        assert_eq!(printed(&page, 1), ["480: goodbye"]);
    }
}

#[test]
fn a_report_offers_no_dive_for_a_penalty_that_nobody_can_avoid() {
    // An eel is beside the boat in about half of these dives, and then hurts the whole team.
    let board = "name,happiness,dangerous,moves,count\nEel,50,true,false,8\n";
    let folder = Folder::with_files(&[("eels.csv", board)]);
    folder.run(
        "tournament --board eels.csv -d 5 -r 3 -n 4 --strategy random,idle --seeds 20 \
         --rescue-penalty 0 --handouts --out run",
    );

    let has_penalty_at_start = |file: &str| {
        let page = folder.read(file);
        let (_, data) = page.split_once(r#""events":"#).unwrap();
        let events: Value = data.split_once(r#","words""#).unwrap().0.parse().unwrap();
        // An event is `[minute, snorkeler, creature, earned, lost]`.
        let mut events = events.as_array().unwrap().iter();
        events.any(|event| event[0] == 0 && event[4] != 0.0)
    };
    let handout = folder.read("run/handouts/random/index.html");
    assert!(handout.contains("loss-1.html#t=") && !handout.contains("loss-1.html#t=0&"));
    assert!(!has_penalty_at_start("run/handouts/random/loss-1.html"));

    // A team that stays on the boat has only unavoidable penalties.
    let handout = folder.read("run/handouts/idle/index.html");
    assert!(handout.contains("before any player could avoid it"));
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs Python; .ci/steps/python/starters.sh runs it"]
fn a_hanging_python_program_is_reported_with_its_stack() {
    // This player is no copy of the starter. It is blocked, and would swallow an interrupt.
    const HANGER: &str = r#"import json, sys, time

def ponder():
    while True:
        try:
            time.sleep(600)
        except BaseException:
            pass

for line in sys.stdin:
    kind = json.loads(line)["type"]
    if kind == "turn":
        print("thinking", file=sys.stderr)
        ponder()
    answer = {"type": "hello", "protocol": 1} if kind == "hello" else {"type": "ready"}
    print(json.dumps(answer), flush=True)
"#;
    let folder = Folder::with_files(&[("hanger.py", HANGER), ("run.sh", "python3 hanger.py; :")]);
    for options in [
        "--strategy 'exec:python3 hanger.py'",
        "--strategy 'exec:python3 hanger.py' --sandbox",
        "--strategy 'exec:sh run.sh' --replay dive.html",
    ] {
        let command = format!("dive -n 1 --startup-limit 120 --turn-limit 1 {options}");
        let stderr = folder.exits(FAILED, &command).stderr;
        let (_, stack) = stderr
            .split_once("| thinking\nit was busy:\n")
            .expect(&stderr);
        let frames: Vec<_> = stack.lines().collect();
        assert!(
            frames[0].ends_with(r#"hanger.py", line 6 in ponder"#),
            "{stderr}"
        );
        assert!(frames[1].ends_with("line 14 in <module>"), "{stderr}");
    }
    assert_eq!(printed(&folder.read("dive.html"), 0), ["0: thinking"]);
    assert_eq!(
        std::fs::read_dir(&*folder).unwrap().count(),
        3,
        "no core dump"
    );
}

#[test]
#[ignore = "needs Java; .ci/steps/python/starters.sh runs it"]
fn a_course_players_prints_and_logs_reach_the_replay() {
    const TALKER: &str = r#"package isnork.talk;

import isnork.sim.*;
import java.awt.geom.Point2D;
import java.util.Set;
import org.apache.log4j.Logger;

public class Talker extends Player {
    static final Logger LOG = Logger.getLogger(Talker.class);
    int minute = -1;

    public String getName() { return "talker"; }
    public void newGame(Set<SeaLifePrototype> species, int penalty, int d, int r, int n) {}
    public GameObject.Direction getMove() { return null; }

    public String tick(Point2D cell, Set<Observation> seen, Set<iSnorkMessage> heard, Set<Observation> team) {
        if (++minute == 9) {
            System.out.println("printed by " + -getId());
            LOG.debug("logged by " + -getId());
        }
        return null;
    }
}
"#;
    let folder = Folder::with_files(&[("src/isnork/talk/Talker.java", TALKER)]);
    let sandbox = if cfg!(target_os = "linux") {
        "--sandbox"
    } else {
        ""
    };
    folder.run(&format!(
        "dive -d 5 -n 2 --no-time-limits --strategy 'course:isnork.talk.Talker src' \
         --replay dive.html {sandbox}"
    ));
    let page = folder.read("dive.html");
    for index in 0..2 {
        let expected = [
            format!("9: printed by {index}"),
            format!("9: DEBUG logged by {index}"),
        ];
        assert_eq!(printed(&page, index), expected);
    }
}
