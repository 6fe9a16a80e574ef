//! Names options and commands in messages, as the user would write them.
//!
//! The same code serves the command line and the Python package, so a message must not have an
//! option's name in its fixed text. It calls [`option`] or [`switch`] instead, which give `--resume`
//! to one user and `resume=True` to the other. A finished message is never rewritten, so the paths,
//! labels and output that it quotes stay as they are.
//!
//! ```
//! use isnork_text::spelling::{self, Spelling, option, switch};
//!
//! let advice = || format!("add {}, or choose another {}", switch("--resume"), option("--out"));
//! assert_eq!(advice(), "add --resume, or choose another --out");
//!
//! spelling::set(Spelling::Python { as_call: |_| None });
//! assert_eq!(advice(), "add resume=True, or choose another out=");
//! assert_eq!(spelling::for_files(advice), "add --resume, or choose another --out");
//! ```

use std::cell::Cell;
use std::fmt::Display;
use std::sync::{PoisonError, RwLock};

/// The way in which the user of this process writes options.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Spelling {
    /// Options are flags, such as `--first-seed 7`. This is the default.
    CommandLine,
    /// Options are keywords, such as `first_seed=7`.
    Python {
        /// Converts a shell command to the Python call that does the same. It returns `None` if
        /// there is no such call.
        as_call: fn(&str) -> Option<String>,
    },
}

/// A process has one front end, and its messages are written on many threads and in many crates.
static SPELLING: RwLock<Spelling> = RwLock::new(Spelling::CommandLine);

thread_local! {
    /// Whether this thread is inside [`for_files`].
    static WRITES_FILE: Cell<bool> = const { Cell::new(false) };
}

/// Sets the spelling of all later messages in this process. Only a front end calls this function.
pub fn set(spelling: Spelling) {
    *SPELLING.write().unwrap_or_else(PoisonError::into_inner) = spelling;
}

fn current() -> Spelling {
    if WRITES_FILE.get() {
        return Spelling::CommandLine;
    }
    *SPELLING.read().unwrap_or_else(PoisonError::into_inner)
}

/// Calls `write` with the command line's spelling. A run's report must have the same bytes
/// whichever front end wrote it.
pub fn for_files<T>(write: impl FnOnce() -> T) -> T {
    let before = WRITES_FILE.replace(true);
    let text = write();
    WRITES_FILE.set(before);
    text
}

/// Returns one of two wordings, for advice that differs in more than an option's name.
pub fn either<T>(on_command_line: T, in_python: T) -> T {
    match current() {
        Spelling::CommandLine => on_command_line,
        Spelling::Python { .. } => in_python,
    }
}

/// Returns the Python keyword for a flag, such as `first_seed` for `--first-seed`.
pub fn keyword(flag: &str) -> String {
    match flag.trim_start_matches('-') {
        // `from` is a reserved word in Python.
        "from" => "from_".to_owned(),
        name => name.replace('-', "_"),
    }
}

/// Names an option that takes a value: `--out` or `out=`.
pub fn option(flag: &str) -> String {
    either(flag.to_owned(), format!("{}=", keyword(flag)))
}

/// Names an option that takes no value, and is turned on: `--resume` or `resume=True`.
pub fn switch(flag: &str) -> String {
    either(flag.to_owned(), format!("{}=True", keyword(flag)))
}

/// Writes an option with a number: `--budget 300` or `budget=300`.
pub fn with_number(flag: &str, number: impl Display) -> String {
    either(
        format!("{flag} {number}"),
        format!("{}={number}", keyword(flag)),
    )
}

/// Writes an option with a text: `--rank-by mean` or `rank_by="mean"`. The text is not quoted for
/// a shell.
pub fn with_text(flag: &str, text: impl Display) -> String {
    either(
        format!("{flag} {text}"),
        format!("{}={}", keyword(flag), python_string(&text.to_string())),
    )
}

/// Returns a shell command that repeats a dive, or the Python call that does the same.
pub fn command(shell_command: &str) -> String {
    let call = match current() {
        Spelling::CommandLine => None,
        Spelling::Python { as_call } => as_call(shell_command),
    };
    call.unwrap_or_else(|| shell_command.to_owned())
}

/// Returns the Python literal of a string.
pub fn python_string(text: &str) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
        if character.is_control() {
            literal += &format!("\\x{:02x}", u32::from(character));
            continue;
        }
        if matches!(character, '"' | '\\') {
            literal.push('\\');
        }
        literal.push(character);
    }
    literal.push('"');
    literal
}

#[test]
fn a_python_string_escapes_quotes_backslashes_and_control_characters() {
    assert_eq!(python_string("é \"a\\b\"\n"), r#""é \"a\\b\"\x0a""#);
}
