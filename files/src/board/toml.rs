use creatures::Board;
use toml_writer::{ToTomlValue, TomlStringBuilder};

use super::collector::{Collector, Fields, KEYS};
use crate::document::{self, Table, Value};
use crate::{Error, FORMAT_VERSION};

// A file that is cut off between two species is still valid TOML, so ours say where they end.
const OPENING: &str = "# An iSnork board, down to the line \"# end\".";
const CLOSING: &str = "# end";

pub(super) fn read(text: &str, collector: &mut Collector) -> Result<(), Error> {
    let lines = || text.lines().map(str::trim);
    if lines().next() == Some(OPENING) && !lines().any(|line| line == CLOSING) {
        let problem = format!("the file is cut off; if nothing is missing, add a line `{CLOSING}`");
        return Err(Error::at(lines().count(), problem));
    }
    const NO_HEADING: &str = "start each species with a line [[species]]";
    let root = document::parse(text)?;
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
            lines().count(),
            format!("the board has no species; {NO_HEADING}"),
        )
    })?;
    species
        .items()
        .into_iter()
        .try_for_each(|item| collector.add(&fields(item.table("species")?)?))
}

fn fields(table: Table) -> Result<Fields, Error> {
    let mut fields = Fields::new(table.line);
    let mut entries = table.with_keys(KEYS)?;
    for &key in KEYS {
        match entries.take(key) {
            Some(Value::List { line, items }) if key == "count" => {
                let [min, max] = <[Value; 2]>::try_from(items).map_err(|_| {
                    Error::at(
                        line,
                        "`count` is one number, or a range of two such as [2, 5]",
                    )
                })?;
                fields.set("min_count", min.word(key)?)?;
                fields.set("max_count", max.word(key)?)?;
            }
            Some(value) => fields.set(key, value.word(key)?)?,
            None => {}
        }
    }
    Ok(fields)
}

pub(super) fn write(board: &Board) -> String {
    let mut text = format!("{OPENING}\nformat_version = {FORMAT_VERSION}\n");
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
    text + "\n" + CLOSING + "\n"
}
