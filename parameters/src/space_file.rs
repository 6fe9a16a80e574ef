//! The file that declares a space: a `[[parameters]]` table for each parameter.

use crate::document::{self, Item, Problem, Table, find_key};
use crate::text::{parse_integer, unknown};
use crate::{Parameter, Space};

const KEYS: &[&str] = &[
    "name", "kind", "low", "high", "labels", "default", "unit", "meaning",
];
const KINDS: &[&str] = &["real", "log_real", "integer", "boolean", "choice"];

pub(crate) fn read(text: &str) -> Result<Space, Problem> {
    let mut root = document::parse(text, 1)?.with_keys(&["parameters"])?;
    let none = "there are no parameters; start each with a line [[parameters]]";
    let tables = root.take("parameters").ok_or(Problem::at(1, none))?;
    let (mut parameters, mut lines) = (Vec::new(), Vec::new());
    for table in tables.items() {
        lines.push(table.line());
        parameters.push(parameter(table.table("parameters")?.with_keys(KEYS)?)?);
    }
    Space::checked(parameters).map_err(|(index, error)| Problem::at(lines[index], error))
}

fn parameter(mut table: Table) -> Result<Parameter, Problem> {
    let (name, kind) = (table.require("name")?.text, table.require("kind")?);
    let mut real = |key| table.require(key)?.real(key);
    let parameter = match find_key(&kind.text, KINDS) {
        Some("real") => Parameter::real(name, real("low")?..=real("high")?, real("default")?),
        Some("log_real") => {
            Parameter::log_real(name, real("low")?..=real("high")?, real("default")?)
        }
        Some("integer") => {
            let mut whole = |key| {
                let word = table.require(key)?;
                parse_integer(&word.text).ok_or_else(|| word.refuse(key, "write a whole number"))
            };
            Parameter::integer(name, whole("low")?..=whole("high")?, whole("default")?)
        }
        Some("boolean") => Parameter::boolean(name, table.require("default")?.boolean("default")?),
        Some(_) => {
            let labels = table.take("labels").map(Item::items).unwrap_or_default();
            let labels = labels.into_iter().map(|label| label.word("labels"));
            let labels = labels.collect::<Result<Vec<_>, _>>()?;
            let labels: Vec<_> = labels.iter().map(|label| &*label.text).collect();
            let default = table.require("default")?;
            if !labels.contains(&&*default.text) {
                return Err(default.refuse("default", "list it under `labels`"));
            }
            Parameter::choice(name, &labels, &default.text)
        }
        None => return Err(Problem::at(kind.line, unknown("kind", &kind.text, KINDS))),
    };
    let mut text = |key| Ok(table.word(key)?.map(|word| word.text).unwrap_or_default());
    Ok(parameter.unit(text("unit")?).meaning(text("meaning")?))
}
