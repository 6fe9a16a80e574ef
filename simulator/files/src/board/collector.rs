//! Validates the fields of each species and builds the board, in the same way for every format.
//!
//! A format's reader only finds the text of each field, and stores it in [`Fields`]. The
//! [`Collector`] does the rest, so that all formats share their defaults, limits and messages.

use std::collections::HashMap;
use std::sync::Arc;

use creatures::{Board, Species};
use isnork_text::document::Word;
use isnork_text::excerpt;

use crate::{Error, Warning};

/// The keys that a file may give for a species. `count` is a shorthand for both `min_count` and
/// `max_count`.
pub(super) const KEYS: &[&str] = &[
    "count",
    "name",
    "happiness",
    "dangerous",
    "moves",
    "min_count",
    "max_count",
];

/// The most warnings that are shown for one board. More would bury a command's other output.
const MAX_WARNINGS: usize = 10;

/// The ways to separate the two ends of a range of counts, as in `2 to 5` and `2-5`.
const RANGE_SEPARATORS: [&str; 6] = ["to", "-", "–", "—", "..=", ".."];

/// The fields that a file gives for one species, as text that has not been validated yet.
#[derive(Clone)]
pub(super) struct Fields {
    /// The line on which the species starts.
    line: usize,
    /// Each of the [`KEYS`] that the file gives, with its value.
    given: Vec<(&'static str, Word)>,
}

/// The fewest and the most creatures of a species that a dive may have.
struct CountRange {
    min: u32,
    max: u32,
}

impl Fields {
    /// Creates an empty set of fields for a species that starts on `line`.
    pub(super) fn new(line: usize) -> Self {
        Self {
            line,
            given: Vec::new(),
        }
    }

    /// Returns these fields with `line` as the line on which the species starts, for error
    /// messages.
    pub(super) fn on_line(self, line: usize) -> Self {
        Self { line, ..self }
    }

    /// Stores the value of `key`. It is an error if the species already has that key.
    pub(super) fn set(&mut self, key: &'static str, word: Word) -> Result<(), Error> {
        if let Some(earlier) = self.get(key) {
            return Err(Word::new(word.line, key).repeats(earlier.line).into());
        }
        self.given.push((key, word));
        Ok(())
    }

    /// Stores `text` as the value of `key`, unless the file has given a value.
    pub(super) fn set_default(&mut self, key: &'static str, text: &str) {
        if self.get(key).is_none() {
            self.given.push((key, Word::new(self.line, text)));
        }
    }

    /// Returns the value of `key`, if the species has that key.
    pub(super) fn get(&self, key: &str) -> Option<&Word> {
        self.given
            .iter()
            .find(|(given, _)| *given == key)
            .map(|(_, word)| word)
    }

    /// Returns the value of `key`, or an error that names the species which lacks the key.
    fn require(&self, key: &str) -> Result<&Word, Error> {
        if let Some(word) = self.get(key) {
            return Ok(word);
        }
        let species = match self.get("name") {
            Some(name) => format!("`{}`", excerpt(&name.text)),
            None => "this species".to_owned(),
        };
        let fix = "add it, or check that the file is not cut off";
        let message = format!("{species} has no `{key}`; {fix}");
        Err(Error::at(self.line, message))
    }

    /// Validates the fields, and converts them to a species.
    fn to_species(&self) -> Result<Species, Error> {
        let name = self.require("name")?;
        if name.text.is_empty() || name.text.contains(is_forbidden_in_name) {
            let fix = "write some text without control characters";
            return Err(name.refuse("name", fix).into());
        }

        let happiness = self
            .require("happiness")?
            .whole("happiness", Board::MAX_HAPPINESS)?;
        let dangerous = self.flag("dangerous")?;
        let moves = self.flag("moves")?;
        let count = self.count_range()?;

        Ok(Species::new(name.text.as_str(), happiness)
            .dangerous(dangerous)
            .moves(moves)
            .count(count.min, count.max))
    }

    /// Reads the boolean field `key`, which is false if the file does not give it.
    fn flag(&self, key: &str) -> Result<bool, Error> {
        match self.get(key) {
            Some(word) => Ok(word.boolean(key)?),
            None => Ok(false),
        }
    }

    /// Reads the range of counts, either from `count` or from `min_count` and `max_count`.
    fn count_range(&self) -> Result<CountRange, Error> {
        let (line, range) = if let Some(bound) = self.get("min_count").or(self.get("max_count")) {
            if self.get("count").is_some() {
                let message = "give `count`, or `min_count` and `max_count`, but not both";
                return Err(Error::at(bound.line, message));
            }
            let min = self.count_bound("min_count")?;
            let max = self.count_bound("max_count")?;
            (bound.line, CountRange { min, max })
        } else {
            let count = self.require("count")?;
            (count.line, parse_count(count)?)
        };

        let CountRange { min, max } = range;
        if min > max {
            let name = excerpt(&self.require("name")?.text);
            let message = format!(
                "`{name}` has counts from {min} to {max}, which is upside down; put the smaller first"
            );
            return Err(Error::at(line, message));
        }
        Ok(range)
    }

    /// Reads the required field `key`, which is `min_count` or `max_count`.
    fn count_bound(&self, key: &str) -> Result<u32, Error> {
        Ok(self.require(key)?.whole(key, Board::MAX_CREATURES)?)
    }
}

/// Returns whether a species' name may not contain `c`. XML cannot represent these characters,
/// and a terminal would take some of them for commands.
fn is_forbidden_in_name(c: char) -> bool {
    match c {
        '\t' | '\n' => false,
        '\u{fffe}' | '\u{ffff}' => true,
        _ => c.is_control(),
    }
}

/// Parses the value of `count`, which is one number or a range such as `2 to 5`.
fn parse_count(count: &Word) -> Result<CountRange, Error> {
    let parse_number = |text| Word::new(count.line, text).whole("count", Board::MAX_CREATURES);

    let text = count.text.to_lowercase();
    for separator in RANGE_SEPARATORS {
        if let Some((left, right)) = text.split_once(separator)
            && let (Ok(min), Ok(max)) = (parse_number(left), parse_number(right))
        {
            return Ok(CountRange { min, max });
        }
    }

    let number = parse_number(&count.text).map_err(|problem| {
        let message = problem.message + ", or a range such as `2 to 5`";
        Error::at(count.line, message)
    })?;
    Ok(CountRange {
        min: number,
        max: number,
    })
}

/// Gathers the species and the warnings while a board file is being read.
#[derive(Default)]
pub(super) struct Collector {
    species: Vec<Species>,
    /// The line on which each element of `species` starts.
    lines: Vec<usize>,
    /// The line on which each species name first appears, for the warning about a repeated name.
    first_line_by_name: HashMap<Arc<str>, usize>,
    warnings: Vec<Warning>,
    /// The number of warnings that were dropped because there were already [`MAX_WARNINGS`].
    warnings_left_out: usize,
}

impl Collector {
    /// Returns the number of species that have been added.
    pub(super) fn species_count(&self) -> usize {
        self.species.len()
    }

    /// Validates the fields of one species, and adds the species to the board.
    pub(super) fn add(&mut self, fields: &Fields) -> Result<(), Error> {
        let limit = Board::MAX_SPECIES;
        if self.species_count() == limit {
            let message = format!("a board has at most {limit} species; remove some");
            return Err(Error::at(fields.line, message));
        }

        let species = fields.to_species()?;
        if let Some(first_line) = self.first_line_by_name.get(&species.name) {
            let name = excerpt(&species.name);
            let message = format!(
                "the name `{name}` is repeated from line {first_line}; the two are kept as \
                 separate species"
            );
            self.warn(fields.line, &message);
        } else {
            self.first_line_by_name
                .insert(species.name.clone(), fields.line);
        }

        self.species.push(species);
        self.lines.push(fields.line);
        Ok(())
    }

    /// Records a warning about `line`. Beyond [`MAX_WARNINGS`], warnings are only counted.
    pub(super) fn warn(&mut self, line: usize, message: &str) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(Warning::at(line, message));
        } else {
            self.warnings_left_out += 1;
        }
    }

    /// Checks the limits that apply to the whole board, and returns the board with its warnings.
    pub(super) fn finish(mut self) -> Result<(Board, Vec<Warning>), Error> {
        let board = Board::new(self.species)
            .map_err(|error| Error::at(self.lines[error.species_index()], error))?;
        if self.warnings_left_out > 0 {
            let message = format!("and {} more warnings", self.warnings_left_out);
            self.warnings.push(Warning::new(message));
        }
        Ok((board, self.warnings))
    }
}
