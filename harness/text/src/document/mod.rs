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

// A file that is cut off between two lines is often still valid TOML, so ours say where they end.
const PROMISE: &str = ", down to the line \"# end\".";
const CLOSING: &str = "# end";

/// What is wrong on one line.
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
    /// A list with its line. The `[[key]]` sections of one key make a list too.
    List(usize, Vec<Item>),
    /// A table.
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
            Self::Word(Word { line, .. })
            | Self::List(line, _)
            | Self::Table(Table { line, .. }) => *line,
        }
    }

    /// Returns the elements of a list. Any other item counts as a list with one element.
    pub fn items(self) -> Vec<Self> {
        match self {
            Self::List(_, items) => items,
            single => vec![single],
        }
    }

    /// Returns this item as a single value, or an error that names `key`.
    ///
    /// Lists and tables are errors. So is unquoted text that looks like several values.
    pub fn word(self, key: &str) -> Result<Word, Problem> {
        match self {
            Self::Word(word) if word.is_run_on() => Err(word.refuse(key, strict::LAYOUT)),
            Self::Word(word) => Ok(word),
            other => {
                let problem = format!("`{key}` has a list or a table here; give a plain value");
                Err(Problem::at(other.line(), problem))
            }
        }
    }

    /// Returns this item as a table. If it is not a table, the error advises a `[[key]]` section.
    pub fn table(self, key: &str) -> Result<Table, Problem> {
        let problem = format!("`{key}` holds tables; start each with a line [[{key}]]");
        match self {
            Self::Table(table) => Ok(table),
            other => Err(Problem::at(other.line(), problem)),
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
            let key = find_key(&given.text, known)
                .ok_or_else(|| Problem::at(given.line, unknown("key", &given.text, known)))?;
            let earlier = entries.iter_mut().find(|(earlier, _)| earlier.text == key);
            match (earlier, item) {
                (None, section @ Item::Table(_)) => {
                    let sections = Item::List(given.line, vec![section]);
                    entries.push((Word::new(given.line, key), sections));
                }
                (None, item) => entries.push((Word::new(given.line, key), item)),
                (Some((_, Item::List(_, items))), section @ Item::Table(_)) => items.push(section),
                (Some((earlier, _)), _) => return Err(given.repeats(earlier.line)),
            }
        }
        Ok(Self { entries, ..self })
    }

    /// Returns the line of the table's first key that [`find_key`] matches with any of `keys`.
    pub fn line_of_any(&self, keys: &[&'static str]) -> Option<usize> {
        let mut given = self.entries.iter().map(|(key, _)| key);
        (given.find(|key| find_key(&key.text, keys).is_some())).map(|key| key.line)
    }

    /// Removes `key` from the table and returns its value.
    ///
    /// The spelling must match exactly, so call [`Self::with_keys`] first to accept other spellings.
    pub fn take(&mut self, key: &str) -> Option<Item> {
        let index = (self.entries.iter()).position(|(given, _)| given.text == key)?;
        Some(self.entries.remove(index).1)
    }

    /// Removes an optional `key` from the table and returns its value, which must be a single value.
    pub fn word(&mut self, key: &str) -> Result<Option<Word>, Problem> {
        self.take(key).map(|item| item.word(key)).transpose()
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
    let lines = || text.trim_start_matches('\u{feff}').lines().map(str::trim);
    let is_ours = lines().next().is_some_and(|line| line.ends_with(PROMISE));
    if is_ours && !lines().any(|line| line == CLOSING) {
        let problem = format!("the file is cut off; if nothing is missing, add a line `{CLOSING}`");
        return Err(Problem::at(lines().count(), problem));
    }
    let mut root = strict::parse(text.trim_start_matches('\u{feff}'))?;
    check_version(&mut root, newest)?;
    Ok(root)
}

/// Takes the version out, before any other key is judged.
pub fn check_version(table: &mut Table, newest: u32) -> Result<(), Problem> {
    let is_version = |(key, _): &mut (Word, Item)| key.text.eq_ignore_ascii_case(VERSION_KEY);
    for (_, version) in table.entries.extract_if(.., is_version) {
        let version = version.word(VERSION_KEY)?;
        if !parse_integer(&version.text).is_some_and(|found| (1..=newest.into()).contains(&found)) {
            let fix = format!("this program reads up to version {newest}, so upgrade it");
            return Err(version.refuse(VERSION_KEY, &fix));
        }
    }
    Ok(())
}

/// Returns the text of a TOML file: a title comment, the format version, `body` and an end marker.
///
/// The marker lets [`parse`] reject a truncated copy. `body` must end with a line end.
pub fn write(title: &str, version: u32, body: &str) -> String {
    format!("# {title}{PROMISE}\n{VERSION_KEY} = {version}\n{body}\n{CLOSING}\n")
}

/// Turns each table whose key `is_prefix` back into dotted keys, as in `tabu.size = 3`.
pub fn dotted(entries: Vec<(Word, Item)>, is_prefix: &dyn Fn(&str) -> bool) -> Vec<(Word, Item)> {
    let flatten = |(key, item): (Word, Item)| match item {
        Item::Table(table) if is_prefix(&key.text) => {
            let join = |(inner, item): (Word, Item)| {
                (
                    Word::new(inner.line, &format!("{}.{}", key.text, inner.text)),
                    item,
                )
            };
            dotted(table.entries.into_iter().map(join).collect(), is_prefix)
        }
        item => vec![(key, item)],
    };
    entries.into_iter().flat_map(flatten).collect()
}
