//! Reads and writes space files, which declare parameters in TOML.
//!
//! A space file has one `[[parameters]]` table for each parameter. It gives a parameter's type
//! and bounds, whereas a parameter file (see [`crate::file`]) gives only values.

use crate::file::assignment;
use crate::{Kind, Parameter, Space, Value};
use isnork_text::document::{self, Item, Problem, Table, Word, find_key, flatten_dotted_keys};
use isnork_text::{parse_integer, quoted, unknown};

/// The version of the space file format.
const VERSION: u32 = 1;

/// The keys that a `[[parameters]]` table may have.
const KEYS: &[&str] = &[
    "name",
    "kind",
    "low",
    "high",
    "labels",
    "default",
    "unit",
    "meaning",
    "active_when",
];

/// The values that the key `kind` may have.
const KINDS: &[&str] = &[
    "real",
    "log_real",
    "integer",
    "log_integer",
    "boolean",
    "choice",
];

/// Returns the text of a space file that declares these parameters, except the minor parameters.
pub(crate) fn write(parameters: &[Parameter]) -> String {
    let mut body = String::new();
    for parameter in parameters.iter().filter(|parameter| !parameter.is_minor) {
        body += &format!("\n[[parameters]]\nname = {}\n", quoted(&parameter.name));
        body += &write_kind(&parameter.kind);
        body += &assignment("default", &parameter.default);
        for (parent, values) in &parameter.active_when {
            body += &format!("active_when.{} = {}\n", quoted(parent), write_list(values));
        }
        for (key, text) in [("unit", &parameter.unit), ("meaning", &parameter.meaning)] {
            if !text.is_empty() {
                body += &format!("{key} = {}\n", quoted(text));
            }
        }
    }
    document::write("Parameters to tune", VERSION, &body)
}

/// Returns the line for `kind`, followed by the lines for the bounds or the labels.
fn write_kind(kind: &Kind) -> String {
    /// Returns the TOML lines for `low` and `high`. It uses the debug format, which keeps the `.0`
    /// of a whole `f64` and so makes it a TOML float.
    fn bounds<T: std::fmt::Debug>(low: T, high: T) -> String {
        format!("low = {low:?}\nhigh = {high:?}\n")
    }

    let (name, details) = match kind {
        Kind::Real { low, high } => ("real", bounds(low, high)),
        Kind::LogReal { low, high } => ("log_real", bounds(low, high)),
        Kind::Integer { low, high } => ("integer", bounds(low, high)),
        Kind::LogInteger { low, high } => ("log_integer", bounds(low, high)),
        Kind::Boolean => ("boolean", String::new()),
        Kind::Choice { labels } => ("choice", format!("labels = {}\n", write_list(labels))),
    };
    format!("kind = {}\n{details}", quoted(name))
}

/// Returns `items` as a TOML list of strings.
fn write_list(items: &[impl ToString]) -> String {
    let strings: Vec<_> = items.iter().map(|item| quoted(&item.to_string())).collect();
    format!("[{}]", strings.join(", "))
}

/// Parses the text of a space file, and checks its declarations.
pub(crate) fn read(text: &str) -> Result<Space, Problem> {
    let mut root = document::parse(text, VERSION)?.with_keys(&["parameters"])?;
    let Some(tables) = root.take("parameters") else {
        let message = "there are no parameters; start each with a line [[parameters]]";
        return Err(Problem::at(1, message));
    };

    let mut parameters = Vec::new();
    let mut lines = Vec::new();
    for item in tables.items() {
        lines.push(item.line());
        let table = item.table("parameters")?.with_keys(KEYS)?;
        parameters.push(read_parameter(table)?);
    }
    Space::checked(parameters).map_err(|invalid| Problem::at(lines[invalid.index], invalid.error))
}

/// Reads one `[[parameters]]` table.
fn read_parameter(mut table: Table) -> Result<Parameter, Problem> {
    let name = table.require("name")?.text;
    let kind = read_kind(&mut table)?;
    let default = read_default(&mut table, &kind)?;
    let mut parameter = Parameter::new(name, kind, default);

    for item in take_list(&mut table, "active_when") {
        let Item::Table(conditions) = item else {
            let fix = "write it as active_when = { restart = [true] }";
            return Err(Problem::at(item.line(), fix));
        };
        for (parent, values) in flatten_dotted_keys(conditions.entries, &|_| true) {
            let values = read_strings(values.items(), "active_when")?;
            parameter = parameter.active_when(&parent.text, values);
        }
    }

    if let Some(unit) = table.word("unit")? {
        parameter.unit = unit.text;
    }
    if let Some(meaning) = table.word("meaning")? {
        parameter.meaning = meaning.text;
    }
    Ok(parameter)
}

/// Reads a parameter's `kind`, together with its bounds or its labels.
fn read_kind(table: &mut Table) -> Result<Kind, Problem> {
    let word = table.require("kind")?;
    let kind = match find_key(&word.text, KINDS) {
        Some("real") => Kind::Real {
            low: require_real(table, "low")?,
            high: require_real(table, "high")?,
        },
        Some("log_real") => Kind::LogReal {
            low: require_real(table, "low")?,
            high: require_real(table, "high")?,
        },
        Some("integer") => Kind::Integer {
            low: require_integer(table, "low")?,
            high: require_integer(table, "high")?,
        },
        Some("log_integer") => Kind::LogInteger {
            low: require_integer(table, "low")?,
            high: require_integer(table, "high")?,
        },
        Some("boolean") => Kind::Boolean,
        Some("choice") => Kind::Choice {
            labels: read_strings(take_list(table, "labels"), "labels")?,
        },
        _ => return Err(Problem::at(word.line, unknown("kind", &word.text, KINDS))),
    };
    Ok(kind)
}

/// Reads a parameter's `default`. If the table gives none, the default is [`Kind::centre`].
fn read_default(table: &mut Table, kind: &Kind) -> Result<Value, Problem> {
    let Some(word) = table.word("default")? else {
        return Ok(kind.centre());
    };
    let default = match kind {
        Kind::Real { .. } | Kind::LogReal { .. } => Value::Real(word.real("default")?),
        Kind::Integer { .. } | Kind::LogInteger { .. } => {
            Value::Integer(read_integer(&word, "default")?)
        }
        Kind::Boolean => Value::Boolean(word.boolean("default")?),
        Kind::Choice { labels } if labels.contains(&word.text) => Value::Choice(word.text),
        Kind::Choice { .. } => return Err(word.refuse("default", "list it under `labels`")),
    };
    Ok(default)
}

fn require_real(table: &mut Table, key: &str) -> Result<f64, Problem> {
    table.require(key)?.real(key)
}

fn require_integer(table: &mut Table, key: &str) -> Result<i64, Problem> {
    read_integer(&table.require(key)?, key)
}

fn read_integer(word: &Word, key: &str) -> Result<i64, Problem> {
    parse_integer(&word.text).ok_or_else(|| word.refuse(key, "write a whole number"))
}

/// Removes `key` from the table and returns its elements. A missing key counts as an empty list.
fn take_list(table: &mut Table, key: &str) -> Vec<Item> {
    table.take(key).map(Item::items).unwrap_or_default()
}

/// Returns the text of each element of the list `key`. Every element must be a single value.
fn read_strings(items: Vec<Item>, key: &str) -> Result<Vec<String>, Problem> {
    items
        .into_iter()
        .map(|item| Ok(item.word(key)?.text))
        .collect()
}
