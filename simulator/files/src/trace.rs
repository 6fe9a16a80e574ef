//! Writes the trace of a dive, which is a CSV file with every position in every minute.

use std::collections::HashMap;
use std::io::{self, Write};

use isnork_dive::{Dive, Frame, Recorder};
use isnork_text::protect_cell;

/// Records a dive as CSV: `minute,kind,id,species,x,y,letter`.
///
/// Each minute has a row for every snorkeler, and then a row for every creature. Creatures are
/// numbered from 0 within their species. If several species have the same name, the numbering
/// continues from one species to the next, so a name and an id always identify one creature.
pub struct Trace<W: Write> {
    writer: csv::Writer<W>,
    /// Each species' name cell and first id.
    species: Vec<(String, u32)>,
    written: io::Result<()>,
}

impl<W: Write> Trace<W> {
    /// Creates a recorder that writes the trace of `dive` to `out` while the dive is played.
    /// The output is buffered, so call [`Self::finish`] afterwards.
    pub fn new(dive: &Dive, out: W) -> Self {
        let (ocean, mut next_ids) = (dive.ocean(), HashMap::new());
        let species = ocean
            .board()
            .species()
            .iter()
            .zip(ocean.counts())
            .map(|(species, count)| {
                let next_id = next_ids.entry(&species.name).or_insert(0);
                *next_id += count;
                (protect_cell(&species.name).into_owned(), *next_id - count)
            });
        let mut writer = csv::Writer::from_writer(out);
        let written = writer.write_record(["minute", "kind", "id", "species", "x", "y", "letter"]);
        Self {
            writer,
            species: species.collect(),
            written: written.map_err(as_io_error),
        }
    }

    /// Flushes the trace and returns the underlying writer. If any write has failed, it returns
    /// the first error.
    pub fn finish(self) -> io::Result<W> {
        self.written?;
        self.writer.into_inner().map_err(|error| error.into_error())
    }

    fn write(&mut self, frame: &Frame) -> csv::Result<()> {
        let minute = frame.minute();
        for (id, (cell, letter)) in frame.snorkelers().iter().zip(frame.letters()).enumerate() {
            let letter = letter.map(|letter| letter.to_string());
            self.writer
                .serialize((minute, "snorkeler", id, "", cell.x, cell.y, letter))?;
        }
        for creature in frame.creatures() {
            let ((name, first_id), cell) = (&self.species[creature.species], creature.cell);
            self.writer.serialize((
                minute,
                "creature",
                first_id + creature.id,
                name,
                cell.x,
                cell.y,
                "",
            ))?;
        }
        Ok(())
    }
}

impl<W: Write> Recorder for Trace<W> {
    fn minute(&mut self, frame: &Frame) {
        if self.written.is_ok() {
            self.written = self.write(frame).map_err(as_io_error);
        }
    }
}

/// Converts a CSV error to an I/O error, and keeps its [`io::ErrorKind`].
///
/// The `csv` crate's own conversion loses the kind. Callers need the kind to tell a closed pipe
/// from a full disk.
fn as_io_error(error: csv::Error) -> io::Error {
    match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    }
}
