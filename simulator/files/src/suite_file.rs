//! Reads suite files, which list boards and settings in TOML. `docs/files.md` describes the format.

use std::collections::HashSet;
use std::path::Path;

use isnork_snorkeler::{Grid, Rules, Setting, Sight};
use isnork_text::document::{self, Item, Table, Word};
use isnork_text::unknown;

use crate::{Error, FORMAT_VERSION, NamedBoard, Suite};

/// The keys that a suite file may have at its top level.
const KEYS: &[&str] = &[
    "boards",
    "settings",
    "d",
    "r",
    "n",
    "rules",
    "rescue_penalty",
    "format_version",
];

/// The keys of one setting: the ocean's size `d`, the sight radius `r` and the team's size `n`.
const SETTING_KEYS: &[&str] = &["d", "r", "n"];

/// Parses the text of a suite file and opens its boards, whose paths are relative to `folder`.
pub(crate) fn read(text: &str, folder: &Path) -> Result<Suite, Error> {
    let root = document::parse(text, FORMAT_VERSION)?;
    if let Some(line) = root.line_of_any(&["species"]) {
        let message = "this is a board, not a suite; pass it as a board, or list it under `boards`";
        return Err(Error::at(line, message));
    }
    let line_of_lists = root.line_of_any(SETTING_KEYS);
    let mut table = root.with_keys(KEYS)?;

    // A key may be missing because the file is truncated. So only the rules and the rescue penalty
    // have defaults, and any other missing key is an error.
    let missing = |what: &str| {
        let last_line = text.lines().count().max(1);
        let fix = "add it, or check that the file is not cut off";
        Error::at(last_line, format!("the suite has no {what}; {fix}"))
    };

    let rules = read_list(&mut table, "rules", read_rules)?;
    let rules = rules.unwrap_or_else(|| vec![Rules::default()]);
    let rescue_penalty = match table.word("rescue_penalty")? {
        Some(word) => word.whole("rescue_penalty", u32::MAX)?,
        None => Setting::DEFAULT_RESCUE_PENALTY,
    };
    let Some(sources) = read_list(&mut table, "boards", |word| Ok(word.clone()))? else {
        return Err(missing("list `boards`"));
    };

    // The file either lists its settings one by one, or gives lists of d, r and n to combine.
    let suite = match (table.take("settings"), line_of_lists) {
        (Some(_), Some(line)) => {
            let message = "give `settings`, or the lists d, r and n, but not both";
            return Err(Error::at(line, message));
        }
        (None, None) => return Err(missing("`settings`")),
        (Some(list), None) => {
            let mut settings = Vec::new();
            for item in non_empty_items(list, "settings")? {
                settings.push(read_setting(item)?);
            }
            Suite::new(open_boards(&sources, folder)?, settings)?
        }
        (None, Some(_)) => {
            let d = read_list(&mut table, "d", read_d)?.ok_or_else(|| missing("`d`"))?;
            let r = read_list(&mut table, "r", read_r)?.ok_or_else(|| missing("`r`"))?;
            let n = read_list(&mut table, "n", read_n)?.ok_or_else(|| missing("`n`"))?;
            Suite::cross(open_boards(&sources, folder)?, &d, &r, &n)?
        }
    };
    suite.with_rescue_penalty(rescue_penalty).with_rules(&rules)
}

/// Returns the elements of `list`, which is the value of `key`. An empty list is an error.
fn non_empty_items(list: Item, key: &str) -> Result<Vec<Item>, Error> {
    let line = list.line();
    let items = list.items();
    if items.is_empty() {
        let message = format!("`{key}` is empty; list at least one");
        return Err(Error::at(line, message));
    }
    Ok(items)
}

/// Removes `key` from the table, and converts each element of its list with `read_element`.
///
/// A single value counts as a list with one element. Returns `None` if the key is missing.
fn read_list<T>(
    table: &mut Table,
    key: &str,
    read_element: impl Fn(&Word) -> Result<T, Error>,
) -> Result<Option<Vec<T>>, Error> {
    let Some(list) = table.take(key) else {
        return Ok(None);
    };
    let mut elements = Vec::new();
    for item in non_empty_items(list, key)? {
        elements.push(read_element(&item.word(key)?)?);
    }
    Ok(Some(elements))
}

/// Opens each board that the suite names. A board that is named twice is opened once.
fn open_boards(sources: &[Word], folder: &Path) -> Result<Vec<NamedBoard>, Error> {
    let mut boards = Vec::new();
    let mut seen = HashSet::new();
    for source in sources {
        if !seen.insert(&source.text) {
            continue;
        }

        // Every system accepts `/` in a path, so a suite that was written on Windows works anywhere.
        let path = source.text.replace('\\', "/");
        // In double quotes, TOML reads the `\r` of `"seas\reef.csv"` as a control character.
        if path.is_empty() || path.contains(char::is_control) {
            let fix = "name a board, and write / between folders";
            return Err(source.refuse("boards", fix).into());
        }

        let board = NamedBoard::open_in(folder, Path::new(&path))
            .map_err(|error| Error::at(source.line, error))?;
        boards.push(board);
    }
    Ok(boards)
}

/// Reads one element of `settings`, such as `{ d = 25, r = 4, n = 5 }`.
fn read_setting(item: Item) -> Result<Setting, Error> {
    let line = item.line();
    let mut table = item.table("settings")?.with_keys(SETTING_KEYS)?;
    let d = read_d(&table.require("d")?)?;
    let r = read_r(&table.require("r")?)?;
    let n = read_n(&table.require("n")?)?;
    Setting::new(d, r, n).map_err(|error| Error::at(line, error))
}

/// Reads and checks `d`, the size of the ocean.
fn read_d(word: &Word) -> Result<u32, Error> {
    read_positive(word, "d", Grid::MAX_D)
}

/// Reads and checks `r`, the radius within which a snorkeler sees.
fn read_r(word: &Word) -> Result<f64, Error> {
    let sight = Sight::new(word.real("r")?).map_err(|error| Error::at(word.line, error))?;
    Ok(sight.r())
}

/// Reads and checks `n`, the number of snorkelers.
fn read_n(word: &Word) -> Result<usize, Error> {
    let n = read_positive(word, "n", Setting::MAX_N as u32)?;
    Ok(n as usize)
}

/// Reads the value of `key` as an integer from 1 to `max`.
fn read_positive(word: &Word, key: &str, max: u32) -> Result<u32, Error> {
    match word.whole(key, max) {
        Ok(number) if number > 0 => Ok(number),
        _ => {
            let fix = format!("write a whole number from 1 to {max}");
            Err(word.refuse(key, &fix).into())
        }
    }
}

/// Reads the name of a rule set, such as `classic`.
fn read_rules(word: &Word) -> Result<Rules, Error> {
    let names: Vec<_> = Rules::ALL.iter().map(|rules| rules.name()).collect();
    word.text
        .parse()
        .map_err(|_| Error::at(word.line, unknown("rule set", &word.text, &names)))
}
