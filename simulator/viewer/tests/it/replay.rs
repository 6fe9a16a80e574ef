//! What a replay embeds, checked against the engine. The browser tests cover the scripts.

use creatures::{Board, Species};
use isnork_dive::{Dive, Outcome};
use isnork_protocol::{Codebook, Convention, Report};
use isnork_snorkeler::{
    Action, Cell, Direction, Fault, Letter, Note, Rules, Setting, Snorkeler, Team, View,
};
use isnork_viewer::{Replay, editor_page};
use serde_json::{Value, json};
use std::sync::Arc;

const HOSTILE: &str = "</script><b>";

/// Swims in loops, reports whatever she sees, and has a new note every minute.
struct Chatterbox {
    index: usize,
    minute: u32,
    codebook: Arc<Codebook>,
    unsent: Vec<Letter>,
}

impl Snorkeler for Chatterbox {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        self.minute = view.minute();
        if let ([], [seen, ..]) = (&*self.unsent, view.creatures()) {
            let report = Report::of(seen.species)
                .id(seen.id)
                .offset(seen.cell - view.cell());
            self.unsent = self
                .codebook
                .spell(&report)
                .unwrap_or_default()
                .letters()
                .iter()
                .rev()
                .copied()
                .collect();
        }
        let step = Direction::North.turned(self.index + self.minute as usize / (11 + self.index));
        Ok(Action::new(Some(step)).pressing(self.unsent.pop()))
    }

    fn note(&self) -> Option<Note> {
        Some(Note::new(format!("{HOSTILE} at {}", self.minute)).goal(Some(Cell::new(3, -4))))
    }
}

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

/// Twenty snorkelers among 150 creatures.
fn record(rules: Rules) -> (Dive, Outcome, String) {
    let dive = Dive::new(
        &board(),
        Setting::new(20, 5.0, 20).unwrap().with_rules(rules),
        3,
    );
    let codebook = Arc::new(Codebook::new(
        &dive.briefing().figures(),
        dive.briefing().setting().sight(),
    ));
    let shared = codebook.clone();
    let team = Team::new(move |seat| Chatterbox {
        index: seat.index(),
        minute: 0,
        codebook: shared.clone(),
        unsent: vec![],
    })
    .with_convention(codebook);
    let mut replay = Replay::new(&dive, &team).title(HOSTILE).fact(HOSTILE);
    let outcome = dive.play_recorded(&team, &mut replay).unwrap();
    let page = replay.page(&outcome);
    (dive, outcome, page)
}

fn embedded(page: &str, name: &str) -> Value {
    let (_, rest) = page.split_once(&format!(r#"id="data-{name}">"#)).unwrap();
    serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap()
}

fn items(list: &Value) -> &[Value] {
    list.as_array().unwrap()
}

fn unpack(track: &Value) -> Vec<Cell> {
    let mut cell = Cell::new(
        track[0].as_i64().unwrap() as i32,
        track[1].as_i64().unwrap() as i32,
    );
    let digits = format!("4{:4<480}", track[2].as_str().unwrap());
    let steps = digits.bytes().map(|digit| i32::from(digit - b'0'));
    steps
        .map(|digit| {
            cell = cell + Cell::new(digit / 3 - 1, digit % 3 - 1);
            cell
        })
        .collect()
}

#[test]
fn events_and_rescues_add_up_to_the_score() {
    for &rules in Rules::ALL {
        let (_, outcome, page) = record(rules);
        let recording = embedded(&page, "recording");
        let total = |column: usize| {
            items(&recording["events"])
                .iter()
                .map(|event| event[column].as_f64().unwrap())
                .sum::<f64>()
        };
        let rescues: f64 = items(&embedded(&page, "rescues"))
            .iter()
            .filter_map(Value::as_f64)
            .sum();
        assert!(total(4) > 0.0 && rescues > 0.0);
        assert_eq!(total(3) - total(4) - rescues, outcome.score.to_f64());
    }
}

#[test]
fn tracks_hold_every_cell() {
    let (dive, outcome, page) = record(Rules::Standard);
    let recording = embedded(&page, "recording");
    assert_eq!(items(&recording["creatures"]).len(), 150);
    for (index, creature) in items(&recording["creatures"]).iter().enumerate() {
        assert_eq!(
            unpack(&creature[2]),
            dive.ocean().path(index).collect::<Vec<_>>()
        );
    }
    for (snorkeler, outcome) in items(&recording["snorkelers"])
        .iter()
        .zip(&outcome.snorkelers)
    {
        assert_eq!(unpack(&snorkeler["track"]).last(), Some(&outcome.end));
    }
}

#[test]
fn words_match_the_letters_and_notes_keep_their_goal() {
    let recording = embedded(&record(Rules::Standard).2, "recording");
    assert!(items(&recording["words"]).len() > 1000);
    for word in items(&recording["words"]) {
        let pressed = recording["snorkelers"][word[1].as_u64().unwrap() as usize]["letters"]
            .as_str()
            .unwrap();
        assert!(
            pressed[word[0].as_u64().unwrap() as usize..].starts_with(word[2].as_str().unwrap())
        );
    }
    assert_eq!(
        recording["snorkelers"][4]["notes"][9],
        json!([9, 9, [3, -4]])
    );
    assert_eq!(recording["texts"][9], format!("{HOSTILE} at 9"));
}

#[test]
fn a_talkative_dive_stays_under_a_megabyte() {
    let bytes = record(Rules::Classic).2.len();
    assert!(bytes < 1_000_000, "{bytes} bytes");
}

#[test]
fn names_stay_text() {
    let (replay, editor) = (record(Rules::Standard).2, editor_page(HOSTILE, &board()));
    assert!(!replay.contains("<b>") && !editor.contains("<b>"));
    assert_eq!(
        embedded(&replay, "recording")["species"][12]["name"],
        HOSTILE
    );
    assert_eq!(embedded(&editor, "species")[12]["name"], HOSTILE);
}
