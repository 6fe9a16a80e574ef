//! The iSnork, the snorkelers' only channel: one letter a minute each, and everyone's cell.
//!
//! A [`Convention`] spells a [`Report`] of a creature as a [`Word`]. Two are built in, and both
//! follow from the briefing's figures alone, so a team agrees on them without a word:
//! [`SpeciesLetters`] and [`Codebook`]. A [`Speaker`] presses words, and a [`Listener`] reads
//! reports back from the [`History`].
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
mod speaker;
mod species_letters;

pub use codebook::Codebook;
pub use convention::{Convention, Figures, Reading, Report};
pub use history::History;
pub use letter::{Letter, Word};
pub use listener::{Heard, Listener};
pub use speaker::Speaker;
pub use species_letters::SpeciesLetters;
