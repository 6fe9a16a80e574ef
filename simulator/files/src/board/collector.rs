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
/// The keys with one field of a species each.
pub(super) const FIELDS: &[&str] = KEYS.split_at(1).1;

/// The most warnings that are shown for one board. More would bury a command's other output.
const MAX_WARNINGS: usize = 10;

/// What a file says about one species.
#[derive(Clone)]
pub(super) struct Fields {
    line: usize,
    given: Vec<(&'static str, Word)>,
}

impl Fields {
    pub(super) fn new(line: usize) -> Self {
        Self {
            line,
            given: Vec::new(),
        }
    }

    pub(super) fn on_line(self, line: usize) -> Self {
        Self { line, ..self }
    }

    pub(super) fn set(&mut self, key: &'static str, word: Word) -> Result<(), Error> {
        if let Some(earlier) = self.get(key) {
            return Err(Word::new(word.line, key).repeats(earlier.line).into());
        }
        self.given.push((key, word));
        Ok(())
    }

    pub(super) fn set_default(&mut self, key: &'static str, text: &str) {
        if self.get(key).is_none() {
            self.given.push((key, Word::new(self.line, text)));
        }
    }

    pub(super) fn get(&self, key: &str) -> Option<&Word> {
        self.given
            .iter()
            .find(|(given, _)| *given == key)
            .map(|(_, word)| word)
    }

    fn require(&self, key: &str) -> Result<&Word, Error> {
        self.get(key).ok_or_else(|| {
            let who = self.get("name").map_or("this species".to_owned(), |name| {
                format!("`{}`", excerpt(&name.text))
            });
            Error::at(
                self.line,
                format!("{who} has no `{key}`; add it, or check that the file is not cut off"),
            )
        })
    }

    fn species(&self) -> Result<Species, Error> {
        let name = self.require("name")?;
        // XML cannot hold these, and a terminal would obey some of them.
        let is_unprintable =
            |c: char| (c.is_control() && !"\t\n".contains(c)) || "\u{fffe}\u{ffff}".contains(c);
        if name.text.is_empty() || name.text.contains(is_unprintable) {
            return Err(name
                .refuse("name", "write some text without control characters")
                .into());
        }
        let happiness = self
            .require("happiness")?
            .whole("happiness", Board::MAX_HAPPINESS)?;
        let flag = |key| self.get(key).map_or(Ok(false), |word| word.boolean(key));
        let species = Species::new(name.text.as_str(), happiness)
            .dangerous(flag("dangerous")?)
            .moves(flag("moves")?);
        let (min, max) = self.counts()?;
        Ok(species.count(min, max))
    }

    fn counts(&self) -> Result<(u32, u32), Error> {
        let read = |key| Ok::<_, Error>(self.require(key)?.whole(key, Board::MAX_CREATURES)?);
        let (line, (min, max)) = match self.get("min_count").or(self.get("max_count")) {
            Some(bound) if self.get("count").is_some() => {
                let problem = "give `count`, or `min_count` and `max_count`, but not both";
                return Err(Error::at(bound.line, problem));
            }
            Some(bound) => (bound.line, (read("min_count")?, read("max_count")?)),
            None => self
                .require("count")
                .and_then(|count| Ok((count.line, range(count)?)))?,
        };
        if min > max {
            let name = excerpt(&self.require("name")?.text);
            let problem = format!(
                "`{name}` has counts from {min} to {max}, which is upside down; put the smaller first"
            );
            return Err(Error::at(line, problem));
        }
        Ok((min, max))
    }
}

/// One number, or two as in `2 to 5` and `2-5`.
fn range(count: &Word) -> Result<(u32, u32), Error> {
    let read = |text| Word::new(count.line, text).whole("count", Board::MAX_CREATURES);
    let text = count.text.to_lowercase();
    let ends = ["to", "-", "–", "—", "..=", ".."]
        .into_iter()
        .filter_map(|dash| text.split_once(dash));
    let mut ranges = ends.filter_map(|(min, max)| read(min).ok().zip(read(max).ok()));
    match (read(&count.text), ranges.next()) {
        (_, Some(range)) => Ok(range),
        (Ok(count), _) => Ok((count, count)),
        (Err(problem), _) => Err(Error::at(
            count.line,
            problem.message + ", or a range such as `2 to 5`",
        )),
    }
}

#[derive(Default)]
pub(super) struct Collector {
    species: Vec<Species>,
    lines: Vec<usize>,
    first_lines: HashMap<Arc<str>, usize>,
    warnings: Vec<Warning>,
    warnings_left_out: usize,
}

impl Collector {
    pub(super) fn len(&self) -> usize {
        self.species.len()
    }

    pub(super) fn add(&mut self, fields: &Fields) -> Result<(), Error> {
        if self.len() == Board::MAX_SPECIES {
            let problem = format!(
                "a board has at most {} species; remove some",
                Board::MAX_SPECIES
            );
            return Err(Error::at(fields.line, problem));
        }
        let species = fields.species()?;
        if let Some(first) = self.first_lines.get(&species.name) {
            let name = excerpt(&species.name);
            let doubt = format!(
                "the name `{name}` is repeated from line {first}; the two are kept as separate species"
            );
            self.warn(fields.line, &doubt);
        } else {
            self.first_lines.insert(species.name.clone(), fields.line);
        }
        self.species.push(species);
        self.lines.push(fields.line);
        Ok(())
    }

    pub(super) fn warn(&mut self, line: usize, doubt: &str) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(Warning::at(line, doubt));
        } else {
            self.warnings_left_out += 1;
        }
    }

    pub(super) fn finish(mut self) -> Result<(Board, Vec<Warning>), Error> {
        let board = Board::new(self.species)
            .map_err(|error| Error::at(self.lines[error.species_index()], error))?;
        if self.warnings_left_out > 0 {
            self.warnings.push(Warning::new(format!(
                "and {} more warnings",
                self.warnings_left_out
            )));
        }
        Ok((board, self.warnings))
    }
}
