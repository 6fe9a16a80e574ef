//! A tolerant TOML parser, which keeps the line number of every key and value.
//!
//! It accepts all valid TOML. It also accepts text without quotes, curly quotes, and keys in any
//! letter case. [`parse`] returns a tree of [`Item`]s whose leaves are still text. The caller then
//! takes out the keys that it expects, and converts each value to the type that it needs.
//!
//! ```
//! let root = isnork_text::document::parse("\nMin Count = twelve", 1)?;
//! let count = root.with_keys(&["min_count"])?.require("min_count")?;
//! assert_eq!((count.line, &*count.text), (2, "twelve"));
//! # Ok::<(), isnork_text::document::Problem>(())
//! ```

mod strict;
mod word;

pub use word::{Word, find_key};

use crate::{parse_integer, unknown};

/// The key under which a file states the version of its format.
pub const VERSION_KEY: &str = "format_version";

/// The last line of every file from [`write()`]. A TOML file that is truncated between two lines is
/// often still valid, so only a missing marker reveals the damage.
const END_MARKER: &str = "# end";

/// The text that ends the title comment on the first line of every file from [`write()`]. It tells
/// [`parse`] to require [`END_MARKER`], which a hand-written file does not need.
const TITLE_SUFFIX: &str = ", down to the line \"# end\".";

/// An error in a file, with the line on which it was found.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
#[non_exhaustive]
pub struct Problem {
    /// The number of the line with the error, counted from 1.
    pub line: usize,
    /// A message for the user, which says what is wrong and how to fix it.
    pub message: String,
}

impl Problem {
    /// Creates an error with this message on `line`.
    pub fn at(line: usize, message: impl ToString) -> Self {
        let message = message.to_string();
        Self { line, message }
    }
}

/// The value of a key in a TOML file: a single value, a list or a table.
#[derive(Clone, Debug)]
pub enum Item {
    /// A single number, boolean or string, kept as text.
    Word(Word),
    /// A list in brackets. [`Table::with_keys`] also gathers the `[[key]]` sections of one key
    /// into a list.
    List {
        /// The line on which the list starts.
        line: usize,
        /// The elements of the list.
        items: Vec<Item>,
    },
    /// A table, written either as a section or in braces.
    Table(Table),
}

/// A TOML table, whose entries stay in the order in which the file gives them.
#[derive(Clone, Debug)]
pub struct Table {
    /// The line on which the table starts.
    pub line: usize,
    /// Each key of the table, with its value.
    pub entries: Vec<(Word, Item)>,
}

impl Item {
    /// Returns the line on which this item starts.
    pub fn line(&self) -> usize {
        match self {
            Self::Word(word) => word.line,
            Self::List { line, .. } => *line,
            Self::Table(table) => table.line,
        }
    }

    /// Returns the elements of a list. Any other item counts as a list with one element.
    pub fn items(self) -> Vec<Self> {
        match self {
            Self::List { items, .. } => items,
            single => vec![single],
        }
    }

    /// Returns this item as a single value, or an error that names `key`.
    ///
    /// Lists and tables are errors. So is unquoted text that looks like several values.
    pub fn word(self, key: &str) -> Result<Word, Problem> {
        match self {
            Self::Word(word) if word.has_stray_syntax() => {
                Err(word.refuse(key, strict::SYNTAX_ADVICE))
            }
            Self::Word(word) => Ok(word),
            other => {
                let message = format!("`{key}` has a list or a table here; give a plain value");
                Err(Problem::at(other.line(), message))
            }
        }
    }

    /// Returns this item as a table. If it is not a table, the error advises a `[[key]]` section.
    pub fn table(self, key: &str) -> Result<Table, Problem> {
        match self {
            Self::Table(table) => Ok(table),
            other => {
                let message = format!("`{key}` holds tables; start each with a line [[{key}]]");
                Err(Problem::at(other.line(), message))
            }
        }
    }
}

impl Table {
    /// Checks the table's keys against the `known` keys, and gives each its standard spelling.
    ///
    /// Keys are matched by [`find_key`]. An unknown or repeated key is an error, except that
    /// sections may repeat: all the `[[key]]` sections of one key become one [`Item::List`].
    pub fn with_keys(self, known: &[&'static str]) -> Result<Self, Problem> {
        let mut entries: Vec<(Word, Item)> = Vec::new();
        for (given, item) in self.entries {
            let line = given.line;
            let Some(key) = find_key(&given.text, known) else {
                return Err(Problem::at(line, unknown("key", &given.text, known)));
            };

            let earlier = entries.iter_mut().find(|(earlier, _)| earlier.text == key);
            match (earlier, item) {
                (None, section @ Item::Table(_)) => {
                    let items = vec![section];
                    entries.push((Word::new(line, key), Item::List { line, items }));
                }
                (None, item) => entries.push((Word::new(line, key), item)),
                (Some((_, Item::List { items, .. })), section @ Item::Table(_)) => {
                    items.push(section);
                }
                (Some((earlier, _)), _) => return Err(given.repeats(earlier.line)),
            }
        }
        Ok(Self { entries, ..self })
    }

    /// Returns the line of the table's first key that [`find_key`] matches with any of `keys`.
    pub fn line_of_any(&self, keys: &[&'static str]) -> Option<usize> {
        self.entries
            .iter()
            .find(|(given, _)| find_key(&given.text, keys).is_some())
            .map(|(given, _)| given.line)
    }

    /// Removes `key` from the table and returns its value.
    ///
    /// The spelling must match exactly, so call [`Self::with_keys`] first to accept other spellings.
    pub fn take(&mut self, key: &str) -> Option<Item> {
        let index = self
            .entries
            .iter()
            .position(|(given, _)| given.text == key)?;
        let (_, item) = self.entries.remove(index);
        Some(item)
    }

    /// Removes an optional `key` from the table and returns its value, which must be a single value.
    pub fn word(&mut self, key: &str) -> Result<Option<Word>, Problem> {
        match self.take(key) {
            Some(item) => Ok(Some(item.word(key)?)),
            None => Ok(None),
        }
    }

    /// Removes a required `key` from the table and returns its value, which must be a single value.
    pub fn require(&mut self, key: &str) -> Result<Word, Problem> {
        let word = self.word(key)?;
        word.ok_or_else(|| Problem::at(self.line, format!("this table has no `{key}`; add it")))
    }
}

/// Parses the text of a TOML file, and returns its top-level table without `format_version`.
///
/// `newest` is the highest format version that the caller can read. A file with a higher version
/// is an error, and so is a truncated copy of a file from [`write()`].
pub fn parse(text: &str, newest: u32) -> Result<Table, Problem> {
    let text = text.trim_start_matches('\u{feff}');
    check_not_truncated(text)?;

    let mut root = strict::parse(text)?;
    check_version(&mut root, newest)?;
    Ok(root)
}

/// Returns an error if the first line announces an end marker that the text does not have.
fn check_not_truncated(text: &str) -> Result<(), Problem> {
    let first_line = text.lines().next().unwrap_or_default();
    let needs_marker = first_line.trim().ends_with(TITLE_SUFFIX);
    if needs_marker && !text.lines().any(|line| line.trim() == END_MARKER) {
        let message =
            format!("the file is cut off; if nothing is missing, add a line `{END_MARKER}`");
        return Err(Problem::at(text.lines().count(), message));
    }
    Ok(())
}

/// Removes every `format_version` key from `table`, and checks that its value is from 1 to `newest`.
///
/// Call this before checking the other keys. A file from a newer release then gets the advice to
/// upgrade, and not an error about an unknown key.
pub fn check_version(table: &mut Table, newest: u32) -> Result<(), Problem> {
    let supported = 1..=i64::from(newest);
    let is_version = |(key, _): &mut (Word, Item)| key.text.eq_ignore_ascii_case(VERSION_KEY);
    for (_, item) in table.entries.extract_if(.., is_version) {
        let word = item.word(VERSION_KEY)?;
        if !parse_integer(&word.text).is_some_and(|version| supported.contains(&version)) {
            let fix = format!("this program reads up to version {newest}, so upgrade it");
            return Err(word.refuse(VERSION_KEY, &fix));
        }
    }
    Ok(())
}

/// Returns the text of a TOML file: a title comment, the format version, `body` and an end marker.
///
/// The marker lets [`parse`] reject a truncated copy. `body` must end with a line end.
pub fn write(title: &str, version: u32, body: &str) -> String {
    format!("# {title}{TITLE_SUFFIX}\n{VERSION_KEY} = {version}\n{body}\n{END_MARKER}\n")
}

/// Replaces nested tables by entries whose keys contain dots.
///
/// TOML reads `tabu.size = 3` as a table `tabu` with the key `size`. This function turns that
/// table back into one entry with the key `tabu.size`. It flattens only the tables for whose key
/// `is_prefix` returns true.
pub fn flatten_dotted_keys(
    entries: Vec<(Word, Item)>,
    is_prefix: &dyn Fn(&str) -> bool,
) -> Vec<(Word, Item)> {
    let mut flat = Vec::new();
    for (key, item) in entries {
        match item {
            Item::Table(mut table) if is_prefix(&key.text) => {
                for (inner_key, _) in &mut table.entries {
                    let dotted = format!("{}.{}", key.text, inner_key.text);
                    *inner_key = Word::new(inner_key.line, &dotted);
                }
                flat.extend(flatten_dotted_keys(table.entries, is_prefix));
            }
            item => flat.push((key, item)),
        }
    }
    flat
}
