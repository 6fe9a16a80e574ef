//! Reads and writes boards as TOML, with one `[[species]]` table for each species.

use creatures::Board;
use isnork_text::document::{self, Item, Table, Word};
use isnork_text::{excerpt, quoted};

use super::collector::{Collector, Fields, KEYS};
use crate::{Error, FORMAT_VERSION};

/// Reads a board in TOML, and adds its species to `collector`.
pub(super) fn read(text: &str, collector: &mut Collector) -> Result<(), Error> {
    const ADD_HEADING: &str = "start each species with a line [[species]]";

    let root = document::parse(text, FORMAT_VERSION)?;
    if let Some(line) = root.line_of_any(&["boards"]) {
        let message = "this is a suite, not a board; pass it as a suite";
        return Err(Error::at(line, message));
    }
    if let Some(line) = root.line_of_any(KEYS) {
        let message = format!("this key belongs to a species; {ADD_HEADING}");
        return Err(Error::at(line, message));
    }

    let mut root = root.with_keys(&["species", "format_version"])?;
    let Some(species) = root.take("species") else {
        let message = format!("the board has no species; {ADD_HEADING}");
        return Err(Error::at(text.lines().count(), message));
    };
    for item in species.items() {
        let fields = read_fields(item.table("species")?, collector)?;
        collector.add(&fields)?;
    }
    Ok(())
}

/// Returns the fields in one `[[species]]` table. Any warnings go to `collector`.
fn read_fields(table: Table, collector: &mut Collector) -> Result<Fields, Error> {
    let mut fields = Fields::new(table.line);
    let mut table = table.with_keys(KEYS)?;
    for &key in KEYS {
        match table.take(key) {
            Some(Item::List { line, items }) if key == "count" => {
                let Ok([min, max]) = <[Item; 2]>::try_from(items) else {
                    let message = "`count` is one number, or a range of two such as [2, 5]";
                    return Err(Error::at(line, message));
                };
                fields.set("min_count", min.word(key)?)?;
                fields.set("max_count", max.word(key)?)?;
            }
            Some(item) if key == "name" => {
                fields.set(key, read_name(item.word(key)?, collector))?;
            }
            Some(item) => fields.set(key, item.word(key)?)?,
            None => {}
        }
    }
    Ok(fields)
}

/// Returns a species' name, and decides what a `#` after an unquoted name means.
///
/// The `#` is part of the name if a number follows it, as in `Fish #2`, or if it touches the name,
/// as in `C#`. Otherwise it starts a comment, as in `Eel # rare`. Because this is a guess, a
/// warning shows how the name was read.
fn read_name(word: Word, collector: &mut Collector) -> Word {
    let Some(comment) = word.ambiguous_comment() else {
        return word;
    };

    let number_follows = comment
        .trim_start_matches([' ', '\t', '#'])
        .starts_with(char::is_numeric);
    let touches_name = comment.starts_with('#');
    let mut text = word.text.clone();
    if number_follows || touches_name {
        text += comment;
    }

    let name = Word::new(word.line, &text);
    let warning = format!(
        "the name is read as `{}`; put quotes round it to show where it ends",
        excerpt(&name.text)
    );
    collector.warn(word.line, &warning);
    name
}

/// Returns the text of a TOML file that holds `board`.
pub(super) fn write(board: &Board) -> String {
    let mut body = String::new();
    if board.species().is_empty() {
        body += "species = []\n";
    }
    for species in board.species() {
        body += "\n[[species]]\n";
        body += &format!("name = {}\n", quoted(&species.name));
        body += &format!("happiness = {}\n", species.happiness);
        body += &format!("dangerous = {}\n", species.dangerous);
        body += &format!("moves = {}\n", species.moves);
        if species.min_count == species.max_count {
            body += &format!("count = {}\n", species.min_count);
        } else {
            body += &format!("count = [{}, {}]\n", species.min_count, species.max_count);
        }
    }
    document::write("An iSnork board", FORMAT_VERSION, &body)
}
