//! Reads and writes boards as TOML, with one `[[species]]` table for each species.

use creatures::Board;
use isnork_text::document::{self, Item, Table, Word};
use isnork_text::excerpt;
use toml_writer::{ToTomlValue, TomlStringBuilder};

use super::collector::{Collector, Fields, KEYS};
use crate::{Error, FORMAT_VERSION};

pub(super) fn read(text: &str, collector: &mut Collector) -> Result<(), Error> {
    const NO_HEADING: &str = "start each species with a line [[species]]";
    let root = document::parse(text, FORMAT_VERSION)?;
    if let Some(line) = root.line_of_any(&["boards"]) {
        return Err(Error::at(
            line,
            "this is a suite, not a board; pass it as a suite",
        ));
    }
    if let Some(line) = root.line_of_any(KEYS) {
        return Err(Error::at(
            line,
            format!("this key belongs to a species; {NO_HEADING}"),
        ));
    }
    let species = (root
        .with_keys(&["species", "format_version"])?
        .take("species"))
    .ok_or_else(|| {
        Error::at(
            text.lines().count(),
            format!("the board has no species; {NO_HEADING}"),
        )
    })?;
    for item in species.items() {
        let fields = fields(item.table("species")?, collector)?;
        collector.add(&fields)?;
    }
    Ok(())
}

fn fields(table: Table, collector: &mut Collector) -> Result<Fields, Error> {
    let mut fields = Fields::new(table.line);
    let mut entries = table.with_keys(KEYS)?;
    for &key in KEYS {
        match entries.take(key) {
            Some(Item::List(line, items)) if key == "count" => {
                let [min, max] = <[Item; 2]>::try_from(items).map_err(|_| {
                    Error::at(
                        line,
                        "`count` is one number, or a range of two such as [2, 5]",
                    )
                })?;
                fields.set("min_count", min.word(key)?)?;
                fields.set("max_count", max.word(key)?)?;
            }
            Some(value) if key == "name" => fields.set(key, name(value.word(key)?, collector))?,
            Some(value) => fields.set(key, value.word(key)?)?,
            None => {}
        }
    }
    Ok(fields)
}

/// In `name = Fish #2` the `#` belongs to the name, and in `name = Eel # rare` it starts a comment.
fn name(word: Word, collector: &mut Collector) -> Word {
    let Some(rest) = word.cut_off_text() else {
        return word;
    };
    let is_number = (rest.trim_start_matches([' ', '\t', '#'])).starts_with(char::is_numeric);
    let kept = if is_number || rest.starts_with('#') {
        rest
    } else {
        ""
    };
    let name = Word::new(word.line, &format!("{}{kept}", word.text));
    let doubt = format!(
        "the name is read as `{}`; put quotes round it to show where it ends",
        excerpt(&name.text)
    );
    collector.warn(word.line, &doubt);
    name
}

pub(super) fn write(board: &Board) -> String {
    let mut text = String::new();
    if board.species().is_empty() {
        text += "species = []\n";
    }
    for species in board.species() {
        let name = TomlStringBuilder::new(&species.name)
            .as_basic()
            .to_toml_value();
        let count = match (species.min_count, species.max_count) {
            (min, max) if min == max => min.to_string(),
            (min, max) => format!("[{min}, {max}]"),
        };
        text += &format!(
            "\n[[species]]\nname = {name}\nhappiness = {}\ndangerous = {}\nmoves = {}\ncount = {count}\n",
            species.happiness, species.dangerous, species.moves,
        );
    }
    document::write("An iSnork board", FORMAT_VERSION, &text)
}
