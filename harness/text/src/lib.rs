//! Reads text that people have typed by hand or saved from an editor or a spreadsheet.
//!
//! - [`read`] and [`decode`] accept the usual encodings and line ends.
//! - [`parse_boolean`] and [`parse_integer`] accept the usual ways to write a value.
//! - [`document`] parses TOML, and forgives common slips such as missing quotes.
//! - [`hint`], [`unknown`] and [`excerpt`] help to write error messages about such input.
//! - [`spelling`] names an option in a message, as a flag or as a Python keyword.
//! - [`protect_cell`] stops a spreadsheet from running text as a formula.
//!
//! ```
//! assert_eq!(isnork_text::decode(b"M\xe9rou\r\n")?, "Mérou\n");
//! assert_eq!(isnork_text::parse_boolean("Yes"), Some(true));
//! # Ok::<(), isnork_text::TextError>(())
//! ```

pub mod document;
mod encoding;
mod messages;
pub mod spelling;
mod spreadsheet;
mod values;

pub use encoding::{MAX_FILE_BYTES, ReadError, TextError, decode, read};
pub use messages::{did_you_mean, excerpt, hint, unknown};
pub use spreadsheet::{protect_cell, unprotect_cell};
pub use values::{is_name, parse_boolean, parse_integer, quoted, whole};
