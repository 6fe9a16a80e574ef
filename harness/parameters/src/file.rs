//! Reads and writes parameter files.
//!
//! A parameter file is TOML. It has one `name = value` line for each base value, followed by any
//! `[[case]]` tables. `docs/files.md` describes the format for users.

use crate::{Case, Error, Space, Value, Values};
use isnork_text::document::{self, Item, Problem, Table, Word};
use isnork_text::quoted;

const FLAT_VERSION: u32 = 1;
const VERSION: u32 = 2;

pub(crate) fn write(values: &Values) -> String {
    let (version, taken) = match values.cases() {
        [] => (FLAT_VERSION, ""),
        _ => (VERSION, "case"),
    };
    let mut text = String::new();
    for (parameter, value) in values.iter() {
        let about = [parameter.meaning.trim_end_matches('.'), &parameter.unit];
        let about: Vec<_> = about.into_iter().filter(|part| !part.is_empty()).collect();
        let about = format!("{} ({})", about.join("; "), parameter.kind);
        let about = about.replace(char::is_control, " ");
        let line = assignment(&parameter.name, value, taken);
        text += &format!("\n# {}\n{line}", about.trim());
    }
    for case in values.cases() {
        let remark = case.remark().map(|remark| format!("# {remark}\n"));
        let (remark, when) = (remark.unwrap_or_default(), case.when());
        text += &format!("\n{remark}[[case]]\nwhen = \"{when}\"\n");
        for (name, value) in case.values() {
            text += &assignment(name, value, "when");
        }
    }
    document::write("Parameter values", version, &text)
}

/// One line. A name that the file uses there itself is set in capitals, which TOML keeps apart.
pub(crate) fn assignment(name: &str, value: &Value, taken: &str) -> String {
    let name = match name {
        _ if name == taken => name.to_uppercase(),
        _ if name.contains('.') => quoted(name),
        _ => name.to_owned(),
    };
    match value {
        Value::Real(real) => format!("{name} = {real:?}\n"),
        Value::Choice(label) => format!("{name} = {}\n", quoted(label)),
        other => format!("{name} = {other}\n"),
    }
}

pub(crate) fn read(text: &str, mut values: Values) -> Result<Values, Error> {
    let (mut base, mut cases) = (Vec::new(), Vec::new());
    for (key, item) in document::parse(text, VERSION)?.entries {
        match (&*key.text.to_ascii_lowercase(), item) {
            ("parameters" | "params", Item::Table(mut table)) => {
                document::check_version(&mut table, VERSION)?;
                base.extend(table.entries);
            }
            ("case", item @ (Item::Table(_) | Item::List(..))) => cases.extend(item.items()),
            (_, item) => base.push((key, item)),
        }
    }
    for (name, value) in settings(values.space(), base)? {
        values.set_value(&name.text, value)?;
    }
    let lines: Vec<_> = text
        .lines()
        .take(cases.last().map_or(0, Item::line))
        .collect();
    for item in cases {
        let line = item.line();
        let above = lines[..line - 1].last().unwrap_or(&"").trim();
        let case = case(values.space(), item.table("case")?)?;
        let case = case.with_remark(above.strip_prefix('#').unwrap_or_default());
        values = values.with_case(case)?;
    }
    Ok(values)
}

fn case(space: &Space, mut table: Table) -> Result<Case, Error> {
    let spellings = ["when", "When", "WHEN"];
    let Some(Item::Word(when)) = spellings.into_iter().find_map(|key| table.take(key)) else {
        let problem = "this case has no conditions; add a line such as when = \"r < 5 and n > 2\"";
        return Err(Problem::at(table.line, problem).into());
    };
    let case = Case::parse(&when.text).map_err(|error| error.on_line(when.line))?;
    let settings = settings(space, table.entries)?.into_iter();
    Ok(settings.fold(case, |case, (name, value)| {
        case.with_value(name.text, value)
    }))
}

/// The value that each entry gives its parameter.
fn settings(space: &Space, entries: Vec<(Word, Item)>) -> Result<Vec<(Word, Value)>, Error> {
    let mut set_on_line = vec![None; space.len()];
    let read = |(name, item): (Word, Item)| {
        // Names and labels come from a list, so a stray quote cannot make one ambiguous.
        let name = Word::new(name.line, name.text.trim_matches(['"', '\'']));
        let at = |error: Error| error.on_line(name.line);
        let index = space.index_of(&name.text).map_err(at)?;
        if let Some(earlier) = set_on_line[index].replace(name.line) {
            return Err(name.repeats(earlier).into());
        }
        let Item::Word(given) = item else {
            let fix = "give one number, `true`, `false` or a label after the `=`";
            return Err(Problem::at(name.line, fix).into());
        };
        let parse = |text| space.parameters()[index].parse(text);
        let value =
            parse(&given.text).or_else(|_| parse(given.text.trim_matches(['“', '”', '‘', '’'])));
        let value = value.map_err(at)?;
        Ok((name, value))
    };
    let is_prefix = |key: &str| {
        let start = key.to_ascii_lowercase() + ".";
        (space.parameters().iter()).any(|it| it.name.to_ascii_lowercase().starts_with(&start))
    };
    document::dotted(entries, &is_prefix)
        .into_iter()
        .map(read)
        .collect()
}
