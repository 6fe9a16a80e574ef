//! Reads a roster: an `[[entry]]` table for each entry.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, ensure};
use isnork_text as text;
use isnork_text::document::{self, Item, Problem, Table, Word};

use crate::entries::{Entry, Origin, refuse_repeats};

const FORMAT_VERSION: u32 = 1;

/// Returns the roster's entries, with paths that start where the roster is. Beside the keys that every
/// game has, an entry may set the game's own `switches`.
pub(crate) fn read(path: &Path, switches: &[&'static str]) -> anyhow::Result<Vec<Entry>> {
    ensure!(
        !(path.extension()).is_some_and(|it| it.eq_ignore_ascii_case("csv")),
        "{}: a roster is TOML; for each entry write a line [[entry]], then its `label` and `strategy`",
        path.display()
    );
    let home = path.parent().unwrap_or(Path::new(""));
    parse(&text::read(path)?, home, switches).with_context(|| path.display().to_string())
}

fn parse(text: &str, home: &Path, switches: &[&'static str]) -> Result<Vec<Entry>, Problem> {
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
    let (mut entries, mut lines) = (Vec::<Entry>::new(), Vec::new());
    for table in tables {
        let line = table.line();
        let entry = entry(table.table("entry")?.with_keys(&keys)?, home, switches)?;
        if let Some(twin) = entries.iter().position(|it| it.label == entry.label) {
            let (label, first) = (entry.label, lines[twin]);
            return Err(Problem::at(
                line,
                format!("the entry on line {first} is also called `{label}`; label them apart"),
            ));
        }
        entries.push(entry);
        lines.push(line);
    }
    Ok(entries)
}

fn entry(mut table: Table, home: &Path, switches: &[&'static str]) -> Result<Entry, Problem> {
    let filled = |word: Word, key: &str| match word.text.trim() {
        "" => Err(Problem::at(
            word.line,
            format!("`{key}` is empty; fill it in"),
        )),
        text if text.contains(char::is_control) => {
            Err(word.refuse(key, "keep it on one line, and write / between folders"))
        }
        text => Ok(text.to_owned()),
    };
    let label = filled(table.require("label")?, "label")?;
    let mut entry = Entry::new(&label, &filled(table.require("strategy")?, "strategy")?);
    let mut path = |key| table.word(key)?.map(|word| filled(word, key)).transpose();
    entry.params = path("params")?.map(|file| below(home, &file));
    let folder = below(home, &path("folder")?.unwrap_or_default());
    entry.folder = (folder != Path::new("")).then_some(folder);
    let allowed = table.take("allow").map(Item::items).unwrap_or_default();
    let allowed = allowed
        .into_iter()
        .map(|it| Ok(below(home, &filled(it.word("allow")?, "allow")?)));
    entry.origin = Origin::Submitted {
        allowed: allowed.collect::<Result<_, Problem>>()?,
    };
    for &switch in switches {
        if let Some(word) = table.word(switch)?
            && word.boolean(switch)?
        {
            entry.switches.insert(switch.to_owned(), true);
        }
    }
    for item in table.take("set").map(Item::items).unwrap_or_default() {
        let line = item.line();
        let word = item.word("set").ok().filter(|word| word.text.contains('='));
        let form = r#"write `set` as a list such as ["caution=2", "return_margin=20"]"#;
        entry.set.push(word.ok_or(Problem::at(line, form))?.text);
        refuse_repeats(&entry.set).map_err(|error| Problem::at(line, error))?;
    }
    Ok(entry)
}

/// In one spelling, so that a resumed run knows it again. A roster from Windows works anywhere.
fn below(home: &Path, path: &str) -> PathBuf {
    let path = PathBuf::from(path.replace('\\', "/"));
    let joined = match (path.strip_prefix("~"), std::env::home_dir()) {
        (Ok(rest), Some(users)) => users.join(rest),
        _ => home.join(path),
    };
    joined
        .components()
        .filter(|it| *it != Component::CurDir)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_start_at_the_roster() {
        let text = "[[entry]]\nlabel = 'Team 1'\nstrategy = 'shell:./run'\nfolder = 'teams\\one/'\nparams = 'p.toml'\nset = ['a=1']\nblind = yes\nallow = ['../lib']\n[[Entry]]\nLabel = 2\nstrategy = fast";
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
            let said = parse(
                &format!("[[entry]]\nlabel = a\n{rest}"),
                "".as_ref(),
                &["blind"],
            )
            .unwrap_err()
            .to_string();
            assert!(said.contains(message), "{said}");
        }
    }
}
