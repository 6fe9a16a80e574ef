//! The record of a dive that a replay page embeds as JSON. `assets/replay/recording.js` reads it.
//!
//! A dive has thousands of creatures, events and words. Each of those is serialized as a
//! JSON array of its fields, which takes a third of the space of an object.

use crate::ceiling_by_count;
use crate::footprint::Footprint;
use isnork_dive::{Dive, Frame};
use isnork_protocol::Heard;
use isnork_snorkeler::{Cell, LAST_MINUTE, Letter};
use serde::{Serialize, Serializer};
use std::iter::repeat_n;

/// Everything that happened in a dive, with the rules that the page needs to draw the dive.
#[derive(Serialize)]
pub(crate) struct Recording {
    /// The number of cells from the boat to each edge of the ocean.
    d: u32,
    /// The sight radius, in cells.
    r: f64,
    /// The last minute of the dive.
    last: u32,
    /// The team's ceiling, in points.
    ceiling: f64,
    /// The most that one snorkeler can earn from a species, as a multiple of its happiness, indexed
    /// by its number of creatures. See [`ceiling_by_count`].
    #[serde(rename = "ceilingByCount")]
    ceiling_by_count: Vec<f64>,
    /// The cells that a snorkeler can see.
    sight: Footprint,
    /// The cells that are too close to a dangerous creature.
    danger: Footprint,
    species: Vec<Species>,
    creatures: Vec<Creature>,
    snorkelers: Vec<Snorkeler>,
    /// The payments and penalties, in order of time.
    events: Vec<Event>,
    words: Vec<Word>,
}

#[derive(Serialize)]
struct Species {
    name: String,
    happiness: u32,
    dangerous: bool,
    moves: bool,
    /// The number of the species' creatures in this dive.
    count: u32,
}

struct Creature {
    /// An index into [`Recording::species`].
    species: usize,
    /// The creature's number within its species.
    id: u32,
    track: Track,
}

impl Serialize for Creature {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.species, self.id, &self.track).serialize(serializer)
    }
}

#[derive(Serialize)]
struct Snorkeler {
    track: Track,
    /// The letter that the snorkeler pressed in each minute, or a space if she pressed none.
    letters: String,
}

/// A payment or a danger penalty, or both, between one snorkeler and one creature.
struct Event {
    minute: u32,
    /// An index into [`Recording::snorkelers`].
    snorkeler: usize,
    /// An index into [`Recording::creatures`].
    creature: usize,
    /// The points that the snorkeler earned.
    earned: f64,
    /// The points that the snorkeler lost, as a positive amount.
    lost: f64,
}

impl Serialize for Event {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let fields = (
            self.minute,
            self.snorkeler,
            self.creature,
            self.earned,
            self.lost,
        );
        fields.serialize(serializer)
    }
}

/// A run of letters that the team's convention decodes into a report of a creature.
struct Word {
    /// The minute of the word's first letter.
    minute: u32,
    /// An index into [`Recording::snorkelers`].
    sender: usize,
    letters: String,
    /// The reported species, as an index into [`Recording::species`].
    species: usize,
    /// The creature's id, if the word gives it.
    id: Option<u32>,
    /// The creature's cell, if the word gives it.
    cell: Option<Cell>,
}

impl Serialize for Word {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let cell = self.cell.map(coordinates);
        let fields = (
            self.minute,
            self.sender,
            &self.letters,
            self.species,
            self.id,
            cell,
        );
        fields.serialize(serializer)
    }
}

/// The path of a snorkeler or a creature. It is serialized as `[start.x, start.y, steps]`.
struct Track {
    /// The cell in minute 0.
    start: Cell,
    /// One digit for each minute from minute 1 up to the last step. The digit for a move by
    /// (dx, dy) is 3(dx + 1) + (dy + 1).
    steps: String,
    /// The cell after the last step so far.
    current: Cell,
}

impl Track {
    /// The digit for a minute in which the cell does not change.
    const NO_STEP: char = '4';

    fn new(start: Cell) -> Self {
        Self {
            start,
            steps: String::new(),
            current: start,
        }
    }

    /// Records the track's cell in `minute`.
    fn visit(&mut self, minute: u32, cell: Cell) {
        if cell == self.current {
            return;
        }
        // Minutes without a step are written only when a step follows. So a fixed creature's track
        // stays empty.
        let minutes_without_step = (minute as usize).saturating_sub(self.steps.len() + 1);
        self.steps
            .extend(repeat_n(Self::NO_STEP, minutes_without_step));

        let step = cell - self.current;
        let code = 3 * (step.x + 1) + (step.y + 1);
        if let Some(digit) = char::from_digit(code as u32, 9) {
            self.steps.push(digit);
        }
        self.current = cell;
    }
}

impl Serialize for Track {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (self.start.x, self.start.y, &self.steps).serialize(serializer)
    }
}

impl Recording {
    /// Creates the recording of a dive that has not yet begun.
    pub(crate) fn new(dive: &Dive) -> Self {
        let setting = dive.briefing().setting();
        let ocean = dive.ocean();

        let species_and_counts = ocean.board().species().iter().zip(ocean.counts());
        let species = species_and_counts.map(|(species, &count)| Species {
            name: species.name.to_string(),
            happiness: species.happiness,
            dangerous: species.dangerous,
            moves: species.moves,
            count,
        });
        let creatures = ocean.creatures().iter().map(|creature| Creature {
            species: creature.species,
            id: creature.id,
            track: Track::new(creature.start),
        });
        let snorkelers = (0..setting.n()).map(|_| Snorkeler {
            track: Track::new(Cell::BOAT),
            letters: String::new(),
        });

        Self {
            d: setting.d(),
            r: setting.r(),
            last: LAST_MINUTE,
            ceiling: dive.ceiling().to_f64(),
            ceiling_by_count: ceiling_by_count(),
            sight: Footprint::in_sight(setting.sight(), setting.grid()),
            danger: Footprint::too_close(),
            species: species.collect(),
            creatures: creatures.collect(),
            snorkelers: snorkelers.collect(),
            events: Vec::new(),
            words: Vec::new(),
        }
    }

    /// Records the positions, letters and events of the next minute.
    pub(crate) fn add_minute(&mut self, frame: &Frame) {
        let minute = frame.minute();
        for (recorded, creature) in self.creatures.iter_mut().zip(frame.creatures()) {
            recorded.track.visit(minute, creature.cell);
        }

        for (index, snorkeler) in self.snorkelers.iter_mut().enumerate() {
            snorkeler.track.visit(minute, frame.snorkelers()[index]);
            let letter = frame.letters()[index].map_or(' ', Letter::to_char);
            snorkeler.letters.push(letter);
        }

        for event in frame.events() {
            self.events.push(Event {
                minute,
                snorkeler: event.snorkeler,
                creature: event.creature,
                earned: event.earned.to_f64(),
                lost: event.penalty.to_f64(),
            });
        }
    }

    /// Records a decoded word. A word that names a species which is not on the board is ignored.
    pub(crate) fn add_word(&mut self, heard: Heard) {
        let report = heard.report;
        if report.species >= self.species.len() {
            return;
        }
        // `Heard` always has a cell, but the page shows the cell only if the word gave a position.
        let cell = if report.offset.is_some() {
            Some(heard.cell)
        } else {
            None
        };
        self.words.push(Word {
            minute: heard.minute,
            sender: heard.sender,
            letters: heard.word.to_string(),
            species: report.species,
            id: report.id,
            cell,
        });
    }
}

/// Returns a cell as `[x, y]`, which is how the page's scripts represent a cell.
pub(crate) fn coordinates(cell: Cell) -> [i32; 2] {
    [cell.x, cell.y]
}
