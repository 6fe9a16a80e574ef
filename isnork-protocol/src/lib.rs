//! Communication over the iSnork, the device that is the snorkelers' only channel.
//!
//! The iSnork shows everyone's cell, and lets each snorkeler press one [`Letter`] a minute. Its
//! [`History`] holds all the cells and letters so far.
//!
//! To say more than one letter can, a team needs a [`Convention`], which encodes a [`Report`] of a
//! creature as a [`Word`] of several letters. A [`Speaker`] sends a word one letter at a time, and
//! a [`Listener`] decodes teammates' words from the history.
//!
//! Two conventions are built in. [`SpeciesLetters`] names only the species, and [`Codebook`] also
//! names the individual and its position. Both are computed from the briefing alone, so all
//! teammates arrive at the same convention without having to communicate. If you write a
//! convention of your own, call [`check_round_trip`] in a test.
//!
//! ```
//! use isnork_protocol::{Codebook, Convention, Figures, Reading, Report};
//! use ocean_core::{Cell, Sight};
//!
//! // Up to 20 creatures that are worth 5 points, and up to 2 moving ones that are worth 500.
//! let species = [Figures::new(5, 20), Figures::new(500, 2).moves(true)];
//! let codebook = Codebook::new(&species, Sight::new(5.0)?);
//!
//! // "I see individual 1 of species 1, three cells east and two cells south of me."
//! let report = Report::of(1).id(1).offset(Cell::new(3, -2));
//! let word = codebook.spell(&report).unwrap();
//! assert!(word.letters().len() <= 3);
//! assert_eq!(codebook.read(&word), Reading::Report(report));
//! # Ok::<(), ocean_core::GeometryError>(())
//! ```

mod codebook;
mod convention;
mod history;
mod lattice;
mod letter;
mod listener;
mod round_trip;
mod speaker;
mod species_letters;

pub use codebook::Codebook;
pub use convention::{Convention, Figures, Reading, Report};
pub use history::History;
pub use letter::{Letter, Word};
pub use listener::{Heard, Listener};
pub use round_trip::{RoundTripError, check_round_trip};
pub use speaker::Speaker;
pub use species_letters::SpeciesLetters;
