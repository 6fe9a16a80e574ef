//! Reads and writes the files of the iSnork game, and provides the built-in boards.
//!
//! - A *board* lists the species of an ocean. [`NamedBoard`] opens a board, and [`Format`] converts
//!   a board to and from TOML, CSV or XML.
//! - A [`Suite`] lists the boards and the settings on which a strategy is to be played.
//! - A [`Trace`] records the position of every snorkeler and creature in each minute of a dive.
//!
//! The readers accept files as editors and spreadsheets save them. Wrong or ambiguous input gives
//! an [`Error`] that names the file, the line and the fix.
//!
//! ```
//! use isnork_files::{Format, NamedBoard, Suite};
//!
//! let typed = "Name;Happiness;Dangerous;Moves;Count\nReef shark;50;yes;yes;2\n";
//! let (board, _warnings) = Format::Csv.read(typed)?;
//! assert!(Format::Toml.write(&board).contains("dangerous = true"));
//!
//! assert_eq!(NamedBoard::open("whale")?.name, "whale");
//! assert_eq!(Suite::open("builtin")?.boards().len(), 8);
//! # Ok::<(), isnork_files::Error>(())
//! ```

mod board;
mod built_in;
mod named;
mod problem;
mod suite;
mod suite_file;
mod trace;

pub use board::Format;
pub use named::NamedBoard;
pub use problem::{Error, Warning};
pub use suite::Suite;
pub use trace::Trace;

/// The version of the board and suite files that this crate writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 1;
