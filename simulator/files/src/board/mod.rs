//! A board's three formats. Each reader hands its fields to one [`collector`], which judges them.

mod collector;
mod csv;
mod toml;
mod xml;

use std::path::Path;

use creatures::Board;

use crate::{Error, Warning};
use collector::Collector;

/// A way to store a board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One `[[species]]` table for each species.
    Toml,
    /// One row for each species, under a header.
    Csv,
    /// What the course's Java simulator reads and writes.
    Xml,
}

impl Format {
    /// Every format.
    pub const ALL: &[Self] = &[Self::Toml, Self::Csv, Self::Xml];

    /// The file extension, without its dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Toml => "toml",
            Self::Csv => "csv",
            Self::Xml => "xml",
        }
    }

    /// The format that the path's extension names, in any case.
    pub fn of_path(path: impl AsRef<Path>) -> Option<Self> {
        let extension = path.as_ref().extension()?;
        Self::ALL
            .iter()
            .copied()
            .find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }

    /// The format that the text looks like, for a file whose name does not say.
    pub(crate) fn of_text(text: &str) -> Self {
        let starts_species = |line: &str| {
            let rest = line.trim_start().strip_prefix("species");
            line.trim_start().starts_with("[[")
                || rest.is_some_and(|rest| rest.trim_start().starts_with('='))
        };
        if text.trim_start().starts_with('<') {
            Self::Xml
        } else if text.lines().any(starts_species) {
            Self::Toml
        } else {
            Self::Csv
        }
    }

    /// Reads a board from text. [`NamedBoard::open`](crate::NamedBoard::open) reads a file.
    pub fn read(self, text: &str) -> Result<(Board, Vec<Warning>), Error> {
        let text = text.trim_start_matches('\u{feff}');
        if text.trim().is_empty() {
            return Err(Error::new("the file is empty; list at least one species"));
        }
        let mut collector = Collector::default();
        match self {
            Self::Toml => toml::read(text, &mut collector),
            Self::Csv => csv::read(text, &mut collector),
            Self::Xml => xml::read(text, &mut collector),
        }?;
        if text.ends_with(|c: char| c.is_ascii_digit()) {
            // Nothing else shows that `12` was cut to `1`.
            let doubt = "the file ends in a number with no line end; check that it is not cut off";
            collector.warn(text.lines().count(), doubt);
        }
        collector.finish()
    }

    /// The text of a file that holds `board`.
    pub fn write(self, board: &Board) -> String {
        match self {
            Self::Toml => toml::write(board),
            Self::Csv => csv::write(board),
            Self::Xml => xml::write(board),
        }
    }
}
