//! Replays four dives that were recorded from the course's Java simulator, and checks that the
//! engine agrees with them in every minute.

use creatures::{Board, Ocean, Script, Species};
use isnork_dive::{Dive, Frame};
use isnork_snorkeler::{Action, Cell, Direction, Fault, Rules, Setting, Snorkeler, Team, View};
use serde::Deserialize;

/// One file from `recorded/`. All results are under the classic rules, except `standard_score`.
#[derive(Deserialize)]
struct Recording {
    d: u32,
    r: f64,
    rescue_penalty: u32,
    score: f64,
    /// The score of the same dive under the standard rules, computed by a separate scorer.
    standard_score: f64,
    stranded: usize,
    species: Vec<RecordedSpecies>,
    creatures: Vec<RecordedCreature>,
    snorkelers: Vec<RecordedSnorkeler>,
}

#[derive(Deserialize)]
struct RecordedSpecies {
    name: String,
    happiness: u32,
    dangerous: bool,
    moves: bool,
}

#[derive(Deserialize)]
struct RecordedCreature {
    species: String,
    start: (i32, i32),
    end: (i32, i32),
    /// The directions of the steps that the creature took from minute 0, separated by spaces.
    steps: String,
}

#[derive(Clone, Deserialize)]
struct RecordedSnorkeler {
    end: (i32, i32),
    /// The snorkeler's final score, including any rescue penalty.
    final_happiness: f64,
    /// The minute and direction of each step that she ordered. Some lead off the grid.
    orders: Vec<(u32, String)>,
    /// The minute of each change to her score, with the new running total.
    happiness: Vec<(u32, f64)>,
    /// The number of creatures in her sight in each minute.
    in_view: Vec<usize>,
}

impl RecordedSnorkeler {
    /// Returns her recorded running total at the end of `minute`.
    fn happiness_at(&self, minute: u32) -> f64 {
        let latest_change = self
            .happiness
            .iter()
            .rfind(|&&(changed_at, _)| changed_at <= minute);
        latest_change.map_or(0.0, |&(_, total)| total)
    }
}

/// Repeats the recorded orders, and checks each view against the recording.
impl Snorkeler for RecordedSnorkeler {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        let minute = view.minute();
        assert_eq!(
            view.creatures().len(),
            self.in_view[minute as usize],
            "minute {minute}"
        );

        let order = self
            .orders
            .iter()
            .find(|&&(given_at, _)| given_at == minute);
        let Some((_, direction)) = order else {
            return Ok(Action::WAIT);
        };
        assert!(
            view.can_step(),
            "an order in minute {minute} while under way"
        );
        Ok(Action::new(Some(direction.parse::<Direction>()?)))
    }
}

fn cell((x, y): (i32, i32)) -> Cell {
    Cell::new(x, y)
}

impl Recording {
    /// Builds a dive whose creatures repeat the recorded steps.
    fn dive(&self, rules: Rules) -> Dive {
        let species = self.species.iter().map(|species| {
            Species::new(species.name.as_str(), species.happiness)
                .dangerous(species.dangerous)
                .moves(species.moves)
                .count(0, 1000)
        });
        let board = Board::new(species).unwrap();
        let setting = Setting::new(self.d, self.r, self.snorkelers.len())
            .unwrap()
            .with_rules(rules)
            .with_rescue_penalty(self.rescue_penalty);

        let scripts: Vec<Script> = self
            .creatures
            .iter()
            .map(|creature| self.script(creature))
            .collect();
        let ocean = Ocean::scripted(&board, setting.grid(), &scripts).unwrap();
        Dive::in_ocean(ocean, setting, 0).unwrap()
    }

    fn script(&self, creature: &RecordedCreature) -> Script {
        let species = self
            .species
            .iter()
            .position(|species| species.name == creature.species)
            .unwrap();
        let steps = creature
            .steps
            .split_whitespace()
            .map(|step| step.parse().unwrap());
        Script::new(species, cell(creature.start), steps)
    }
}

/// Replays one recording under both rule sets, and compares the results with the recorded results.
fn check(json: &str) {
    let recording: Recording = serde_json::from_str(json).unwrap();
    let snorkelers = recording.snorkelers.clone();
    let team = Team::new(move |seat| snorkelers[seat.index()].clone());

    let mut creature_ends = Vec::new();
    let mut check_minute = |frame: &Frame| {
        let minute = frame.minute();
        for (index, snorkeler) in recording.snorkelers.iter().enumerate() {
            assert_eq!(
                frame.happiness(index).to_f64(),
                snorkeler.happiness_at(minute),
                "snorkeler {index}, minute {minute}"
            );
            assert_eq!(
                frame.in_sight(index).count(),
                snorkeler.in_view[minute as usize]
            );
        }
        creature_ends = frame.creatures().map(|creature| creature.cell).collect();
    };
    let classic = recording
        .dive(Rules::Classic)
        .play_recorded(&team, &mut check_minute)
        .unwrap();

    let recorded_ends: Vec<Cell> = recording
        .creatures
        .iter()
        .map(|creature| cell(creature.end))
        .collect();
    assert_eq!(creature_ends, recorded_ends);
    for (outcome, snorkeler) in classic.snorkelers.iter().zip(&recording.snorkelers) {
        assert_eq!(outcome.end, cell(snorkeler.end));
        assert_eq!(outcome.score().to_f64(), snorkeler.final_happiness);
    }
    assert_eq!(classic.score.to_f64(), recording.score);
    assert_eq!(classic.stranded, recording.stranded);

    let standard = recording.dive(Rules::Standard).play(&team).unwrap();
    assert_eq!(standard.score.to_f64(), recording.standard_score);
}

#[test]
fn calm() {
    check(include_str!("recorded/calm.json"));
}

#[test]
fn crowded() {
    check(include_str!("recorded/crowded.json"));
}

#[test]
fn hazards() {
    check(include_str!("recorded/hazards.json"));
}

#[test]
fn wide() {
    check(include_str!("recorded/wide.json"));
}
