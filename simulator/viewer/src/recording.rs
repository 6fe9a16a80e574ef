//! What a replay embeds. `assets/replay/recording.js` reads it.

use crate::ceiling_by_count;
use crate::footprint::Footprint;
use isnork_dive::{Dive, Frame};
use isnork_protocol::Heard;
use isnork_snorkeler::{Cell, LAST_MINUTE, Letter, Note};
use serde::Serialize;
use std::collections::HashMap;
use std::iter::repeat_n;

/// The digit for a minute without a step.
const STAY: char = '4';

/// The long lists hold tuples, which take a third of the room of objects.
#[derive(Serialize)]
pub(crate) struct Recording {
    d: u32,
    r: f64,
    last: u32,
    ceiling: f64,
    #[serde(rename = "ceilingByCount")]
    ceiling_by_count: Vec<f64>,
    sight: Footprint,
    danger: Footprint,
    species: Vec<Species>,
    /// Species, id and track.
    creatures: Vec<(usize, u32, Track)>,
    snorkelers: Vec<Snorkeler>,
    /// Minute, snorkeler, creature, points earned and points lost.
    events: Vec<(u32, usize, usize, f64, f64)>,
    words: Vec<Word>,
    texts: Vec<String>,
    #[serde(skip)]
    text_places: HashMap<String, usize>,
}

#[derive(Serialize)]
struct Species {
    name: String,
    happiness: u32,
    dangerous: bool,
    moves: bool,
    count: u32,
}

#[derive(Serialize)]
struct Snorkeler {
    track: Track,
    /// One for each minute, with a space for silence.
    letters: String,
    /// At each change: the minute, the place of the note in `texts`, and the goal.
    notes: Vec<(u32, usize, Option<[i32; 2]>)>,
    #[serde(skip)]
    note: Note,
}

/// First minute, sender, letters, and the species, id and cell that they name.
#[derive(Serialize)]
struct Word(u32, usize, String, usize, Option<u32>, Option<[i32; 2]>);

/// The first cell, and a digit for each later minute up to the last step: 3(dx + 1) + (dy + 1).
#[derive(Serialize)]
struct Track(i32, i32, String, #[serde(skip)] Cell);

impl Track {
    fn new(start: Cell) -> Self {
        Self(start.x, start.y, String::new(), start)
    }

    fn visit(&mut self, minute: u32, cell: Cell) {
        let Self(_, _, steps, latest) = self;
        if cell != *latest {
            let step = cell - *latest;
            steps.extend(repeat_n(
                STAY,
                (minute as usize).saturating_sub(steps.len() + 1),
            ));
            steps.extend(char::from_digit((3 * (step.x + 1) + step.y + 1) as u32, 9));
            *latest = cell;
        }
    }
}

impl Recording {
    pub(crate) fn new(dive: &Dive) -> Self {
        let (setting, ocean) = (dive.briefing().setting(), dive.ocean());
        let species =
            ocean
                .board()
                .species()
                .iter()
                .zip(ocean.counts())
                .map(|(species, &count)| Species {
                    name: species.name.to_string(),
                    happiness: species.happiness,
                    dangerous: species.dangerous,
                    moves: species.moves,
                    count,
                });
        let snorkeler = |_| Snorkeler {
            track: Track::new(Cell::BOAT),
            letters: String::new(),
            notes: Vec::new(),
            note: Note::default(),
        };
        Self {
            d: setting.d(),
            r: setting.r(),
            last: LAST_MINUTE,
            ceiling: dive.ceiling().to_f64(),
            ceiling_by_count: ceiling_by_count(),
            sight: Footprint::in_sight(setting.sight(), setting.grid()),
            danger: Footprint::too_close(),
            species: species.collect(),
            creatures: ocean
                .creatures()
                .iter()
                .map(|one| (one.species, one.id, Track::new(one.start)))
                .collect(),
            snorkelers: (0..setting.n()).map(snorkeler).collect(),
            events: Vec::new(),
            words: Vec::new(),
            texts: Vec::new(),
            text_places: HashMap::new(),
        }
    }

    pub(crate) fn add_minute(&mut self, frame: &Frame) {
        let minute = frame.minute();
        for ((.., track), creature) in self.creatures.iter_mut().zip(frame.creatures()) {
            track.visit(minute, creature.cell);
        }
        for (index, snorkeler) in self.snorkelers.iter_mut().enumerate() {
            snorkeler.track.visit(minute, frame.snorkelers()[index]);
            snorkeler
                .letters
                .push(frame.letters()[index].map_or(' ', Letter::to_char));
            let note = frame.note(index).unwrap_or_default();
            if note != snorkeler.note {
                let place = *self
                    .text_places
                    .entry(note.text.clone())
                    .or_insert_with(|| {
                        self.texts.push(note.text.clone());
                        self.texts.len() - 1
                    });
                snorkeler.notes.push((minute, place, note.goal.map(pair)));
                snorkeler.note = note;
            }
        }
        for event in frame.events() {
            let (earned, lost) = (event.earned.to_f64(), event.penalty.to_f64());
            self.events
                .push((minute, event.snorkeler, event.creature, earned, lost));
        }
    }

    pub(crate) fn add_word(
        &mut self,
        Heard {
            minute,
            sender,
            word,
            report,
            cell,
            ..
        }: Heard,
    ) {
        if report.species < self.species.len() {
            let cell = report.offset.map(|_| pair(cell));
            self.words.push(Word(
                minute,
                sender,
                word.to_string(),
                report.species,
                report.id,
                cell,
            ));
        }
    }
}

fn pair(cell: Cell) -> [i32; 2] {
    [cell.x, cell.y]
}
