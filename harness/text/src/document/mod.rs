//! TOML as people type it, with the line of every value.
//!
//! It reads all TOML, and also bare words, curly quotes, and keys in any case.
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

/// The key of a file's format version.
pub const VERSION_KEY: &str = "format_version";

// A file that is cut off between two lines is often still valid TOML, so ours say where they end.
const PROMISE: &str = ", down to the line \"# end\".";
const CLOSING: &str = "# end";

/// What is wrong on one line.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
#[non_exhaustive]
pub struct Problem {
    /// The line, counted from 1.
    pub line: usize,
    /// The cause and the fix.
    pub message: String,
}

impl Problem {
    /// A problem on `line`.
    pub fn at(line: usize, message: impl ToString) -> Self {
        let message = message.to_string();
        Self { line, message }
    }
}

/// What a key holds.
#[derive(Clone, Debug)]
pub enum Item {
    /// A number, a switch or some text.
    Word(Word),
    /// A list with its line. The `[[key]]` sections of one key make a list too.
    List(usize, Vec<Item>),
    /// A table.
    Table(Table),
}

/// Keys and what they hold, in the file's order.
#[derive(Clone, Debug)]
pub struct Table {
    /// Where it starts.
    pub line: usize,
    /// Each key with its item.
    pub entries: Vec<(Word, Item)>,
}

impl Item {
    /// Where it starts.
    pub fn line(&self) -> usize {
        match self {
            Self::Word(Word { line, .. })
            | Self::List(line, _)
            | Self::Table(Table { line, .. }) => *line,
        }
    }

    /// The items of a list, or a single item as a list of one.
    pub fn items(self) -> Vec<Self> {
        match self {
            Self::List(_, items) => items,
            single => vec![single],
        }
    }

    /// The one plain value that `key` holds.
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

    /// One of the tables that `key` holds.
    pub fn table(self, key: &str) -> Result<Table, Problem> {
        let problem = format!("`{key}` holds tables; start each with a line [[{key}]]");
        match self {
            Self::Table(table) => Ok(table),
            other => Err(Problem::at(other.line(), problem)),
        }
    }
}

impl Table {
    /// Checks that every key spells one of `known`, and that only sections repeat one.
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

    /// The line of the first key that spells one of `keys`.
    pub fn line_of_any(&self, keys: &[&'static str]) -> Option<usize> {
        let mut given = self.entries.iter().map(|(key, _)| key);
        (given.find(|key| find_key(&key.text, keys).is_some())).map(|key| key.line)
    }

    /// Removes what exactly this key holds.
    pub fn take(&mut self, key: &str) -> Option<Item> {
        let index = (self.entries.iter()).position(|(given, _)| given.text == key)?;
        Some(self.entries.remove(index).1)
    }

    /// Removes the plain value of `key`, if there is one.
    pub fn word(&mut self, key: &str) -> Result<Option<Word>, Problem> {
        self.take(key).map(|item| item.word(key)).transpose()
    }

    /// Removes the plain value of `key`, which must be there.
    pub fn require(&mut self, key: &str) -> Result<Word, Problem> {
        let word = self.word(key)?;
        word.ok_or_else(|| Problem::at(self.line, format!("this table has no `{key}`; add it")))
    }
}

/// Reads a whole file, whose `format_version`, if it has one, is at most `newest`.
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

/// The text of a file that [`parse`] refuses if it is cut off. `body` ends with a line end.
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
