//! Checks the data that a replay embeds against the engine. The tests in `dev/browser` cover the
//! page's scripts.

use creatures::{Board, Species};
use isnork_dive::{Dive, Outcome};
use isnork_protocol::{Codebook, Convention, Report};
use isnork_snorkeler::{
    Action, Cell, Direction, Fault, Letter, Mark, Note, Printout, Rules, Setting, Snorkeler, Team,
    View,
};
use isnork_viewer::{Replay, editor_page};
use serde_json::{Value, json};
use std::sync::Arc;

/// Text that would end a script and start an element, if a page failed to escape it.
const HOSTILE: &str = "</script><b>";

/// A snorkeler who makes a large recording. She swims in loops, reports whatever she sees, and
/// has a new note in every minute.
struct Chatterbox {
    index: usize,
    minute: u32,
    codebook: Arc<Codebook>,
    /// The rest of her current word, with the next letter last.
    unsent: Vec<Letter>,
}

impl Snorkeler for Chatterbox {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        self.minute = view.minute();
        if self.unsent.is_empty()
            && let Some(seen) = view.creatures().first()
        {
            let report = Report::of(seen.species)
                .id(seen.id)
                .offset(seen.cell - view.cell());
            let word = self.codebook.spell(&report).unwrap_or_default();
            self.unsent = word.letters().iter().rev().copied().collect();
        }

        let minutes_between_turns = 11 + self.index;
        let turns = self.minute as usize / minutes_between_turns;
        let step = Direction::North.turned(self.index + turns);
        Ok(Action::new(Some(step)).pressing(self.unsent.pop()))
    }

    fn note(&self) -> Option<Note> {
        Some(Note::new(format!("{HOSTILE} at {}", self.minute)).goal(Some(Cell::new(3, -4))))
    }
}

/// Returns a board of 150 creatures. The last of its 13 species is dangerous, and is named
/// `HOSTILE`.
fn board() -> Board {
    let shark = Species::new(HOSTILE, 50)
        .dangerous(true)
        .moves(true)
        .count(30, 30);
    let fish = (0..12).map(|index| {
        Species::new(format!("Fish {index}"), 7)
            .moves(index > 0)
            .count(10, 10)
    });
    Board::new(fish.chain([shark])).unwrap()
}

/// A dive that has been played, with the HTML of its replay.
struct Recorded {
    dive: Dive,
    outcome: Outcome,
    page: String,
}

/// Plays and records a dive of twenty chatterboxes on `board()`.
fn record(rules: Rules) -> Recorded {
    let setting = Setting::new(20, 5.0, 20).unwrap().with_rules(rules);
    let dive = Dive::new(&board(), setting, 3);

    let briefing = dive.briefing();
    let codebook = Arc::new(Codebook::new(
        &briefing.figures(),
        briefing.setting().sight(),
    ));
    let team_codebook = codebook.clone();
    let team = Team::new(move |seat| Chatterbox {
        index: seat.index(),
        minute: 0,
        codebook: team_codebook.clone(),
        unsent: vec![],
    })
    .with_convention(codebook);

    let mut replay = Replay::new(&dive, &team).title(HOSTILE).fact(HOSTILE);
    let outcome = dive.play_recorded(&team, &mut replay).unwrap();
    let page = replay.page(&outcome);
    Recorded {
        dive,
        outcome,
        page,
    }
}

/// Parses the JSON that a page embeds under `name`.
fn embedded(page: &str, name: &str) -> Value {
    let (_, after_tag) = page.split_once(&format!(r#"id="data-{name}">"#)).unwrap();
    let (json, _) = after_tag.split_once("</script>").unwrap();
    serde_json::from_str(json).unwrap()
}

fn as_array(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn as_usize(number: &Value) -> usize {
    number.as_u64().unwrap() as usize
}

/// Decodes a track, which is `[x, y, steps]`, into its cell in each minute from 0 to 480.
fn unpack_track(track: &Value) -> Vec<Cell> {
    let start_x = track[0].as_i64().unwrap() as i32;
    let start_y = track[1].as_i64().unwrap() as i32;
    // The digits end at the last step. Pad them with 4, which means no step.
    let digits = format!("{:4<480}", track[2].as_str().unwrap());

    let mut cell = Cell::new(start_x, start_y);
    let mut cells = vec![cell];
    for digit in digits.bytes() {
        let code = i32::from(digit - b'0');
        cell = cell + Cell::new(code / 3 - 1, code % 3 - 1);
        cells.push(cell);
    }
    cells
}

#[test]
fn events_and_rescues_add_up_to_the_score() {
    for &rules in Rules::ALL {
        let Recorded { outcome, page, .. } = record(rules);

        let mut earned = 0.0;
        let mut lost = 0.0;
        // An event is `[minute, snorkeler, creature, earned, lost]`.
        for event in as_array(&embedded(&page, "recording")["events"]) {
            earned += event[3].as_f64().unwrap();
            lost += event[4].as_f64().unwrap();
        }
        let rescues: f64 = as_array(&embedded(&page, "rescues"))
            .iter()
            .filter_map(Value::as_f64)
            .sum();

        assert!(lost > 0.0 && rescues > 0.0);
        assert_eq!(earned - lost - rescues, outcome.score.to_f64());
    }
}

#[test]
fn tracks_hold_every_cell() {
    let Recorded {
        dive,
        outcome,
        page,
    } = record(Rules::Standard);
    let recording = embedded(&page, "recording");

    let creatures = as_array(&recording["creatures"]);
    assert_eq!(creatures.len(), 150);
    // A creature is `[species, id, track]`.
    for (index, creature) in creatures.iter().enumerate() {
        let path: Vec<_> = dive.ocean().path(index).collect();
        assert_eq!(unpack_track(&creature[2]), path);
    }

    let snorkelers = as_array(&recording["snorkelers"]);
    for (snorkeler, expected) in snorkelers.iter().zip(&outcome.snorkelers) {
        assert_eq!(
            unpack_track(&snorkeler["track"]).last(),
            Some(&expected.end)
        );
    }
}

#[test]
fn words_match_the_letters_and_notes_keep_their_goal() {
    let page = record(Rules::Standard).page;
    let recording = embedded(&page, "recording");
    let snorkelers = &recording["snorkelers"];

    let words = as_array(&recording["words"]);
    assert!(words.len() > 1000);
    for word in words {
        let first_minute = as_usize(&word[0]);
        let sender = as_usize(&word[1]);
        let letters = word[2].as_str().unwrap();
        let pressed = snorkelers[sender]["letters"].as_str().unwrap();
        assert!(pressed[first_minute..].starts_with(letters));
    }

    // A note is `[minute, [text, goal, meaning]]`, with indices in place of the texts.
    let thoughts = embedded(&page, "thoughts");
    let entry = &thoughts["snorkelers"][4]["notes"]["entries"][9];
    assert_eq!((&entry[0], &entry[1][1]), (&json!(9), &json!([3, -4])));
    let text = &thoughts["texts"][as_usize(&entry[1][0])];
    assert_eq!(*text, format!("{HOSTILE} at 9"));
}

#[test]
fn a_talkative_dive_stays_under_a_megabyte() {
    let bytes = record(Rules::Classic).page.len();
    assert!(bytes < 1_000_000, "{bytes} bytes");
}

#[test]
fn markup_in_a_name_is_escaped() {
    let replay = record(Rules::Standard).page;
    let editor = editor_page(HOSTILE, &board());
    assert!(!replay.contains("<b>") && !editor.contains("<b>"));
    assert_eq!(
        embedded(&replay, "recording")["species"][12]["name"],
        HOSTILE
    );
    assert_eq!(embedded(&editor, "species")[12]["name"], HOSTILE);
}

/// A snorkeler who fills every kind of thought with new text in every minute, and that in the
/// character that takes most room in a page.
struct Flooder {
    index: usize,
    minute: u32,
    printout: Option<Printout>,
}

impl Flooder {
    fn long_text(&self, number: usize) -> String {
        format!("{}.{}.{number}{}", self.index, self.minute, "<".repeat(600))
    }
}

impl Snorkeler for Flooder {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        self.minute = view.minute();
        let lines = format!("{}\n{}\n", self.long_text(0), self.long_text(1));
        if let Some(printout) = &mut self.printout {
            printout.begin_minute(view.minute());
            printout.write(lines.as_bytes());
        }
        Ok(Action::WAIT.pressing(Letter::from_char('A')))
    }

    fn note(&self) -> Option<Note> {
        let marks = (0..8).map(|number| Mark::new(Cell::BOAT, self.long_text(number)));
        Some(
            Note::new(self.long_text(8))
                .meaning(self.long_text(9))
                .marks(marks),
        )
    }

    fn take_printout(&mut self) -> Option<Printout> {
        self.printout.take()
    }
}

#[test]
fn a_flood_of_thoughts_is_cut_to_its_start_and_its_end() {
    let dive = Dive::new(
        &Board::new([]).unwrap(),
        Setting::new(5, 3.0, 2).unwrap(),
        1,
    );
    let team = Team::new(|seat| Flooder {
        index: seat.index(),
        minute: 0,
        printout: Some(Printout::new(2)),
    });
    let mut replay = Replay::new(&dive, &team);
    let outcome = dive.play_recorded(&team, &mut replay).unwrap();
    let page = replay.page(&outcome);

    // Each snorkeler has 100 kB for her printed lines, as much for her notes, and twice that for
    // her marks.
    let (_, data) = page.split_once(r#"id="data-thoughts">"#).unwrap();
    let bytes = data.find("</script>").unwrap();
    assert!((700_000..=800_000).contains(&bytes), "{bytes} bytes");

    for mind in as_array(&embedded(&page, "thoughts")["snorkelers"]) {
        for kind in ["notes", "marks", "printed"] {
            let entries = as_array(&mind[kind]["entries"]);
            assert_eq!(entries[0][0], 0);
            assert_eq!(entries[entries.len() - 1][0], 480);
            assert!(as_usize(&mind[kind]["gap"]["count"]) > 400);
        }
    }
}
