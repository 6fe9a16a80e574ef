//! Reads suite files, which list boards and settings in TOML. `docs/files.md` describes the format.

use std::collections::HashSet;
use std::path::Path;

use isnork_snorkeler::{Grid, Rules, Setting, Sight};
use isnork_text::document::{self, Item, Table, Word};
use isnork_text::unknown;

use crate::{Error, FORMAT_VERSION, NamedBoard, Suite};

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
const SETTING_KEYS: &[&str] = &["d", "r", "n"];

pub(crate) fn read(text: &str, folder: &Path) -> Result<Suite, Error> {
    let root = document::parse(text, FORMAT_VERSION)?;
    if let Some(line) = root.line_of_any(&["species"]) {
        return Err(Error::at(
            line,
            "this is a board, not a suite; pass it as a board, or list it under `boards`",
        ));
    }
    let list_line = root.line_of_any(SETTING_KEYS);
    let mut entries = root.with_keys(KEYS)?;
    // A key that is missing may have been cut off, so only the rules and the penalty have defaults.
    let missing = |what: &str| {
        let problem =
            format!("the suite has no {what}; add it, or check that the file is not cut off");
        Error::at(text.lines().count().max(1), problem)
    };
    let rules = list(&mut entries, "rules", rules)?.unwrap_or_else(|| vec![Rules::default()]);
    let penalty = entries
        .word("rescue_penalty")?
        .map(|word| word.whole("rescue_penalty", u32::MAX))
        .transpose()?;
    let sources = list(&mut entries, "boards", |word| Ok(word.clone()))?
        .ok_or_else(|| missing("list `boards`"))?;
    let suite = match (entries.take("settings"), list_line) {
        (Some(_), Some(line)) => {
            return Err(Error::at(
                line,
                "give `settings`, or the lists d, r and n, but not both",
            ));
        }
        (None, None) => return Err(missing("`settings`")),
        (Some(settings), None) => {
            let settings: Vec<_> = filled(settings, "settings")?
                .into_iter()
                .map(setting)
                .collect::<Result<_, _>>()?;
            Suite::new(boards(&sources, folder)?, settings)
        }
        (None, Some(_)) => {
            let d = list(&mut entries, "d", d)?.ok_or_else(|| missing("`d`"))?;
            let r = list(&mut entries, "r", r)?.ok_or_else(|| missing("`r`"))?;
            let n = list(&mut entries, "n", n)?.ok_or_else(|| missing("`n`"))?;
            Suite::cross(boards(&sources, folder)?, &d, &r, &n)
        }
    };
    suite?
        .with_rescue_penalty(penalty.unwrap_or(Setting::DEFAULT_RESCUE_PENALTY))
        .with_rules(&rules)
}

fn filled(value: Item, key: &str) -> Result<Vec<Item>, Error> {
    let line = value.line();
    let items = value.items();
    if items.is_empty() {
        return Err(Error::at(
            line,
            format!("`{key}` is empty; list at least one"),
        ));
    }
    Ok(items)
}

fn list<T>(
    entries: &mut Table,
    key: &str,
    read: impl Fn(&Word) -> Result<T, Error>,
) -> Result<Option<Vec<T>>, Error> {
    let read_all = |value| {
        filled(value, key)?
            .into_iter()
            .map(|item| read(&item.word(key)?))
            .collect()
    };
    entries.take(key).map(read_all).transpose()
}

fn boards(sources: &[Word], folder: &Path) -> Result<Vec<NamedBoard>, Error> {
    let open = |source: &Word| {
        // A suite from Windows should work anywhere.
        let path = source.text.replace('\\', "/");
        if path.is_empty() || path.contains(char::is_control) {
            return Err(source
                .refuse("boards", "name a board, and write / between folders")
                .into());
        }
        NamedBoard::open_in(folder, Path::new(&path)).map_err(|error| Error::at(source.line, error))
    };
    let mut seen = HashSet::new();
    sources
        .iter()
        .filter(|source| seen.insert(&source.text))
        .map(open)
        .collect()
}

fn setting(value: Item) -> Result<Setting, Error> {
    let line = value.line();
    let mut entries = value.table("settings")?.with_keys(SETTING_KEYS)?;
    let mut word = |key| entries.require(key);
    Setting::new(d(&word("d")?)?, r(&word("r")?)?, n(&word("n")?)?)
        .map_err(|error| Error::at(line, error))
}

fn d(word: &Word) -> Result<u32, Error> {
    counted(word, "d", Grid::MAX_D)
}

fn r(word: &Word) -> Result<f64, Error> {
    Sight::new(word.real("r")?)
        .map(|sight| sight.r())
        .map_err(|error| Error::at(word.line, error))
}

fn n(word: &Word) -> Result<usize, Error> {
    counted(word, "n", Setting::MAX_N as u32).map(|n| n as usize)
}

fn counted(word: &Word, key: &str, most: u32) -> Result<u32, Error> {
    let fix = format!("write a whole number from 1 to {most}");
    let number = word.whole(key, most).ok().filter(|&number| number > 0);
    Ok(number.ok_or_else(|| word.refuse(key, &fix))?)
}

fn rules(word: &Word) -> Result<Rules, Error> {
    let names: Vec<_> = Rules::ALL.iter().map(|rules| rules.name()).collect();
    word.text
        .parse()
        .map_err(|_| Error::at(word.line, unknown("rule set", &word.text, &names)))
}
