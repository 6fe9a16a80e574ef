//! Four dives recorded from the course's Java simulator, replayed minute for minute.

use creatures::{Board, Ocean, Script, Species};
use isnork_dive::{Dive, Frame};
use isnork_snorkeler::{Action, Cell, Direction, Fault, Rules, Setting, Snorkeler, Team, View};
use serde::Deserialize;

#[derive(Deserialize)]
struct Recording {
    d: u32,
    r: f64,
    rescue_penalty: u32,
    score: f64,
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
    steps: String,
}

#[derive(Clone, Deserialize)]
struct RecordedSnorkeler {
    end: (i32, i32),
    final_happiness: f64,
    orders: Vec<(u32, String)>,
    happiness: Vec<(u32, f64)>,
    in_view: Vec<usize>,
}

impl Snorkeler for RecordedSnorkeler {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        assert_eq!(
            view.creatures().len(),
            self.in_view[view.minute() as usize],
            "minute {}",
            view.minute()
        );
        let order = self.orders.iter().find(|order| order.0 == view.minute());
        assert!(
            order.is_none() || view.can_step(),
            "an order in minute {} while under way",
            view.minute()
        );
        Ok(Action::new(
            order
                .map(|order| order.1.parse::<Direction>())
                .transpose()?,
        ))
    }
}

fn cell((x, y): (i32, i32)) -> Cell {
    Cell::new(x, y)
}

impl Recording {
    fn dive(&self, rules: Rules) -> Dive {
        let species = self.species.iter().map(|one| {
            Species::new(one.name.as_str(), one.happiness)
                .dangerous(one.dangerous)
                .moves(one.moves)
                .count(0, 1000)
        });
        let script = |creature: &RecordedCreature| {
            let species = self
                .species
                .iter()
                .position(|one| one.name == creature.species)
                .unwrap();
            Script::new(
                species,
                cell(creature.start),
                creature
                    .steps
                    .split_whitespace()
                    .map(|step| step.parse().unwrap()),
            )
        };
        let setting = Setting::new(self.d, self.r, self.snorkelers.len())
            .unwrap()
            .with_rules(rules)
            .with_rescue_penalty(self.rescue_penalty);
        let scripts: Vec<Script> = self.creatures.iter().map(script).collect();
        let ocean =
            Ocean::scripted(&Board::new(species).unwrap(), setting.grid(), &scripts).unwrap();
        Dive::in_ocean(ocean, setting, 0).unwrap()
    }
}

fn check(json: &str) {
    let recording: Recording = serde_json::from_str(json).unwrap();
    let scripts = recording.snorkelers.clone();
    let team = Team::new(move |seat| scripts[seat.index()].clone());
    let mut creature_ends = Vec::new();
    let mut watch = |frame: &Frame| {
        for (index, snorkeler) in recording.snorkelers.iter().enumerate() {
            let expected = snorkeler
                .happiness
                .iter()
                .rfind(|change| change.0 <= frame.minute())
                .map_or(0.0, |change| change.1);
            assert_eq!(
                frame.happiness(index).to_f64(),
                expected,
                "snorkeler {index}, minute {}",
                frame.minute()
            );
            assert_eq!(
                frame.in_sight(index).count(),
                snorkeler.in_view[frame.minute() as usize]
            );
        }
        creature_ends = frame.creatures().map(|creature| creature.cell).collect();
    };
    let classic = recording
        .dive(Rules::Classic)
        .play_recorded(&team, &mut watch)
        .unwrap();
    assert_eq!(
        creature_ends,
        recording
            .creatures
            .iter()
            .map(|creature| cell(creature.end))
            .collect::<Vec<_>>()
    );
    for (outcome, snorkeler) in classic.snorkelers.iter().zip(&recording.snorkelers) {
        assert_eq!(
            (outcome.end, outcome.score().to_f64()),
            (cell(snorkeler.end), snorkeler.final_happiness)
        );
    }
    assert_eq!(
        (classic.score.to_f64(), classic.stranded),
        (recording.score, recording.stranded)
    );
    assert_eq!(
        recording
            .dive(Rules::Standard)
            .play(&team)
            .unwrap()
            .score
            .to_f64(),
        recording.standard_score
    );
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
