//! Writes the trace of a dive, which is a CSV file with every position in every minute.

use std::collections::HashMap;
use std::io::{self, Write};

use isnork_dive::{Dive, Frame, Recorder};
use isnork_text::protect_cell;

/// The header row of a trace.
const HEADER: [&str; 7] = ["minute", "kind", "id", "species", "x", "y", "letter"];

/// A [`Recorder`] that writes a dive as CSV, with the columns `minute,kind,id,species,x,y,letter`.
///
/// Each minute has a row for every snorkeler, and then a row for every creature. Creatures are
/// numbered from 0 within their species. If several species have the same name, the numbering
/// continues from one species to the next, so a name and an id always identify one creature.
pub struct Trace<W: Write> {
    writer: csv::Writer<W>,
    /// The label of each species, in the board's order.
    labels: Vec<SpeciesLabel>,
    /// The first write error, if there was one. A recorder cannot return errors, so the error
    /// waits here for [`Self::finish`].
    status: io::Result<()>,
}

/// How the rows of a trace identify the creatures of one species.
struct SpeciesLabel {
    /// The species' name, escaped so that a spreadsheet does not run it as a formula.
    name: String,
    /// The id of the species' first creature. It is 0 unless an earlier species has the same name.
    first_id: u32,
}

impl<W: Write> Trace<W> {
    /// Creates a recorder that writes the trace of `dive` to `out` while the dive is played.
    /// The output is buffered, so call [`Self::finish`] afterwards.
    pub fn new(dive: &Dive, out: W) -> Self {
        let ocean = dive.ocean();
        let mut labels = Vec::new();
        let mut next_id_by_name = HashMap::new();
        for (species, count) in ocean.board().species().iter().zip(ocean.counts()) {
            let next_id = next_id_by_name.entry(&species.name).or_insert(0);
            labels.push(SpeciesLabel {
                name: protect_cell(&species.name).into_owned(),
                first_id: *next_id,
            });
            *next_id += count;
        }

        let mut writer = csv::Writer::from_writer(out);
        let status = writer.write_record(HEADER).map_err(as_io_error);
        Self {
            writer,
            labels,
            status,
        }
    }

    /// Flushes the trace and returns the underlying writer. If any write has failed, it returns
    /// the first error.
    pub fn finish(self) -> io::Result<W> {
        self.status?;
        self.writer.into_inner().map_err(|error| error.into_error())
    }

    /// Writes the rows for one minute.
    fn write(&mut self, frame: &Frame) -> csv::Result<()> {
        let minute = frame.minute();
        for (id, (cell, letter)) in frame.snorkelers().iter().zip(frame.letters()).enumerate() {
            let letter = letter.map(|letter| letter.to_string());
            self.writer
                .serialize((minute, "snorkeler", id, "", cell.x, cell.y, letter))?;
        }

        for creature in frame.creatures() {
            let SpeciesLabel { name, first_id } = &self.labels[creature.species];
            let id = first_id + creature.id;
            let cell = creature.cell;
            self.writer
                .serialize((minute, "creature", id, name, cell.x, cell.y, ""))?;
        }
        Ok(())
    }
}

impl<W: Write> Recorder for Trace<W> {
    fn minute(&mut self, frame: &Frame) {
        if self.status.is_ok() {
            self.status = self.write(frame).map_err(as_io_error);
        }
    }

    fn reads_thoughts(&self) -> bool {
        false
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
