//! Reads a roster, which is a TOML file with an `[[entry]]` table for each entry of a tournament.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, ensure};
use isnork_text as text;
use isnork_text::document::{self, Item, Problem, Table, Word};

use crate::entries::{Entry, Origin, refuse_repeats};

/// The newest version of the roster format that this module can read.
const FORMAT_VERSION: u32 = 1;

/// Reads the roster at `path`, and returns its entries. Relative paths in the file are resolved
/// against the roster's folder. `switches` are the game's own boolean keys, which an entry may set
/// in addition to the keys that all games have.
pub(crate) fn read(path: &Path, switches: &[&'static str]) -> anyhow::Result<Vec<Entry>> {
    let is_csv = path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("csv"));
    ensure!(
        !is_csv,
        "{}: a roster is TOML; for each entry write a line [[entry]], then its `label` and `strategy`",
        path.display()
    );
    let roster_folder = path.parent().unwrap_or(Path::new(""));
    parse(&text::read(path)?, roster_folder, switches).with_context(|| path.display().to_string())
}

/// Parses the text of a roster. No two entries may have the same label.
fn parse(
    text: &str,
    roster_folder: &Path,
    switches: &[&'static str],
) -> Result<Vec<Entry>, Problem> {
    let mut keys = vec!["label", "strategy", "folder", "params", "set"];
    keys.extend(switches);
    keys.push("allow");

    let mut root = document::parse(text, FORMAT_VERSION)?.with_keys(&["entry"])?;
    let tables = root.take("entry").map(Item::items).unwrap_or_default();
    if tables.is_empty() {
        return Err(Problem::at(
            1,
            "there are no entries; start each with a line [[entry]]",
        ));
    }

    let mut entries: Vec<Entry> = Vec::new();
    let mut entry_lines = Vec::new();
    for table in tables {
        let line = table.line();
        let table = table.table("entry")?.with_keys(&keys)?;
        let entry = parse_entry(table, roster_folder, switches)?;
        if let Some(duplicate) = entries.iter().position(|other| other.label == entry.label) {
            let label = entry.label;
            let first = entry_lines[duplicate];
            return Err(Problem::at(
                line,
                format!("the entry on line {first} is also called `{label}`; label them apart"),
            ));
        }
        entries.push(entry);
        entry_lines.push(line);
    }
    Ok(entries)
}

/// Parses one `[[entry]]` table.
fn parse_entry(
    mut table: Table,
    roster_folder: &Path,
    switches: &[&'static str],
) -> Result<Entry, Problem> {
    let label = one_line(table.require("label")?, "label")?;
    let strategy = one_line(table.require("strategy")?, "strategy")?;
    let mut entry = Entry::new(&label, &strategy);

    if let Some(word) = table.word("params")? {
        entry.params = Some(resolve(roster_folder, &one_line(word, "params")?));
    }

    let written_folder = match table.word("folder")? {
        Some(word) => one_line(word, "folder")?,
        None => String::new(),
    };
    let folder = resolve(roster_folder, &written_folder);
    if folder != Path::new("") {
        entry.folder = Some(folder);
    }

    let mut allowed = Vec::new();
    for item in table.take("allow").map(Item::items).unwrap_or_default() {
        let path = one_line(item.word("allow")?, "allow")?;
        allowed.push(resolve(roster_folder, &path));
    }
    entry.origin = Origin::Submitted { allowed };

    for &switch in switches {
        if let Some(word) = table.word(switch)?
            && word.boolean(switch)?
        {
            entry.switches.insert(switch.to_owned(), true);
        }
    }

    for item in table.take("set").map(Item::items).unwrap_or_default() {
        let line = item.line();
        match item.word("set") {
            Ok(word) if word.text.contains('=') => entry.set.push(word.text),
            _ => {
                let advice = r#"write `set` as a list such as ["caution=2", "return_margin=20"]"#;
                return Err(Problem::at(line, advice));
            }
        }
        refuse_repeats(&entry.set).map_err(|error| Problem::at(line, error))?;
    }
    Ok(entry)
}

/// Returns `word`, which is the value of the roster's `key`, with its whitespace trimmed. Fails if
/// the value is empty or contains a control character. A backslash in a Windows path is the usual
/// cause of a control character.
fn one_line(word: Word, key: &str) -> Result<String, Problem> {
    let text = word.text.trim();
    if text.is_empty() {
        return Err(Problem::at(
            word.line,
            format!("`{key}` is empty; fill it in"),
        ));
    }
    if text.contains(char::is_control) {
        return Err(word.refuse(key, "keep it on one line, and write / between folders"));
    }
    Ok(text.to_owned())
}

/// Resolves a path from the roster against the roster's folder, or against the user's home folder
/// if it starts with `~`.
///
/// The result is normalised, so that a resumed run recognises the same path. Backslashes count as
/// separators, so that a roster from Windows works on every system.
fn resolve(roster_folder: &Path, path: &str) -> PathBuf {
    let path = PathBuf::from(path.replace('\\', "/"));
    let joined = match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(home)) => home.join(rest),
        _ => roster_folder.join(path),
    };
    joined
        .components()
        .filter(|component| *component != Component::CurDir)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_start_at_the_roster() {
        let text = r"
            [[entry]]
            label = 'Team 1'
            strategy = 'shell:./run'
            folder = 'teams\one/'
            params = 'p.toml'
            set = ['a=1']
            blind = yes
            allow = ['../lib']

            [[Entry]]
            Label = 2
            strategy = fast";
        let first = Entry {
            folder: Some("class/teams/one".into()),
            params: Some("class/p.toml".into()),
            set: vec!["a=1".into()],
            switches: [("blind".to_owned(), true)].into(),
            origin: Origin::Submitted {
                allowed: vec!["class/../lib".into()],
            },
            ..Entry::new("Team 1", "shell:./run")
        };
        let second = Entry {
            folder: Some("class".into()),
            origin: Origin::Submitted {
                allowed: Vec::new(),
            },
            ..Entry::new("2", "fast")
        };
        assert_eq!(
            parse(text, "./class".as_ref(), &["blind"]).unwrap(),
            [first, second]
        );
        assert_eq!(
            parse(text, ".".as_ref(), &["blind"]).unwrap()[1].folder,
            None
        );
    }

    #[test]
    fn mistakes_name_their_line() {
        for (rest, message) in [
            ("", "line 1: this table has no `strategy`"),
            ("strategy = ' '", "line 3: `strategy` is empty"),
            (
                "strategy = fast\nfolders = a",
                "line 4: there is no key `folders`; did you mean `folder`?",
            ),
            (
                "strategy = fast\nset = { a = 1 }",
                "line 4: write `set` as a list",
            ),
            (
                "strategy = fast\nset = ['a=1', 'a=2']",
                "line 4: `a` is given twice",
            ),
            (
                "strategy = fast\n[[entry]]\nlabel = a\nstrategy = idle",
                "line 4: the entry on line 1 is also called `a`",
            ),
        ] {
            let text = format!("[[entry]]\nlabel = a\n{rest}");
            let error = parse(&text, "".as_ref(), &["blind"]).unwrap_err();
            assert!(error.to_string().contains(message), "{error}");
        }
    }
}
