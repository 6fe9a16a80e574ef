//! Reads and writes space files, which declare parameters in TOML.
//!
//! A space file has one `[[parameters]]` table for each parameter. It gives a parameter's type
//! and bounds, whereas a parameter file (see [`crate::file`]) gives only values.

use crate::file::assignment;
use crate::{Kind, Parameter, Space, Value};
use isnork_text::document::{self, Item, Problem, Table, dotted, find_key};
use isnork_text::{parse_integer, quoted, unknown};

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
const KINDS: &[&str] = &[
    "real",
    "log_real",
    "integer",
    "log_integer",
    "boolean",
    "choice",
];

pub(crate) fn write(parameters: &[Parameter]) -> String {
    let list = |texts: &mut dyn Iterator<Item = String>| {
        format!(
            "[{}]",
            Vec::from_iter(texts.map(|it| quoted(&it))).join(", ")
        )
    };
    let mut text = String::new();
    for parameter in parameters.iter().filter(|it| !it.is_minor) {
        let (kind, values) = match &parameter.kind {
            Kind::Real { low, high } => ("real", format!("low = {low:?}\nhigh = {high:?}\n")),
            Kind::LogReal { low, high } => {
                ("log_real", format!("low = {low:?}\nhigh = {high:?}\n"))
            }
            Kind::Integer { low, high } => ("integer", format!("low = {low}\nhigh = {high}\n")),
            Kind::LogInteger { low, high } => {
                ("log_integer", format!("low = {low}\nhigh = {high}\n"))
            }
            Kind::Boolean => ("boolean", String::new()),
            Kind::Choice { labels } => (
                "choice",
                format!("labels = {}\n", list(&mut labels.iter().cloned())),
            ),
        };
        let (name, kind) = (quoted(&parameter.name), quoted(kind));
        text += &format!("\n[[parameters]]\nname = {name}\nkind = {kind}\n{values}");
        text += &assignment("default", &parameter.default, "");
        for (parent, values) in &parameter.active_when {
            let values = list(&mut values.iter().map(Value::to_string));
            text += &format!("active_when.{} = {values}\n", quoted(parent));
        }
        for (key, words) in [("unit", &parameter.unit), ("meaning", &parameter.meaning)] {
            text.extend((!words.is_empty()).then(|| format!("{key} = {}\n", quoted(words))));
        }
    }
    document::write("Parameters to tune", 1, &text)
}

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
    let (mut real, mut whole) = (table.clone(), table.clone());
    let mut real = |key| real.require(key)?.real(key);
    let mut whole = |key| {
        let word = whole.require(key)?;
        parse_integer(&word.text).ok_or_else(|| word.refuse(key, "write a whole number"))
    };
    let kind = match find_key(&kind.text, KINDS) {
        Some("real") => Kind::Real {
            low: real("low")?,
            high: real("high")?,
        },
        Some("log_real") => Kind::LogReal {
            low: real("low")?,
            high: real("high")?,
        },
        Some("integer") => Kind::Integer {
            low: whole("low")?,
            high: whole("high")?,
        },
        Some("log_integer") => Kind::LogInteger {
            low: whole("low")?,
            high: whole("high")?,
        },
        Some("boolean") => Kind::Boolean,
        Some(_) => Kind::Choice {
            labels: texts(table.take("labels"), "labels")?,
        },
        None => return Err(Problem::at(kind.line, unknown("kind", &kind.text, KINDS))),
    };
    let default = match (table.word("default")?, &kind) {
        (None, _) => kind.centre(),
        (Some(word), Kind::Boolean) => Value::Boolean(word.boolean("default")?),
        (Some(word), Kind::Choice { labels }) if labels.contains(&word.text) => {
            Value::Choice(word.text)
        }
        (Some(word), Kind::Choice { .. }) => {
            return Err(word.refuse("default", "list it under `labels`"));
        }
        _ if kind.is_whole() => Value::Integer(whole("default")?),
        _ => Value::Real(real("default")?),
    };
    let mut parameter = Parameter::new(name, kind, default);
    for conditions in table
        .take("active_when")
        .map(Item::items)
        .unwrap_or_default()
    {
        let Item::Table(conditions) = conditions else {
            let form = "write it as active_when = { restart = [true] }";
            return Err(Problem::at(conditions.line(), form));
        };
        for (parent, values) in dotted(conditions.entries, &|_| true) {
            parameter = parameter.active_when(&parent.text, texts(Some(values), "active_when")?);
        }
    }
    let mut text = |key| Ok(table.word(key)?.map(|word| word.text).unwrap_or_default());
    Ok(parameter.unit(text("unit")?).meaning(text("meaning")?))
}

fn texts(list: Option<Item>, key: &str) -> Result<Vec<String>, Problem> {
    let items = list.map(Item::items).unwrap_or_default().into_iter();
    items.map(|item| Ok(item.word(key)?.text)).collect()
}
