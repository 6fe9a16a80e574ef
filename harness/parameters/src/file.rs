//! Reads and writes parameter files.
//!
//! A parameter file is TOML. It has one `name = value` line for each base value, followed by any
//! `[[case]]` tables. `docs/files.md` describes the format for users.

use crate::{Case, Error, Parameter, Space, Value, Values};
use isnork_text::document::{self, Item, Problem, Table, Word};
use isnork_text::quoted;

/// The format version of a file that has only base values.
const VERSION_WITHOUT_CASES: u32 = 1;

/// The format version of a file that has `[[case]]` tables. It is the newest version.
const VERSION_WITH_CASES: u32 = 2;

/// Returns the text of a parameter file that holds `values`.
pub(crate) fn write(values: &Values) -> String {
    let has_cases = !values.cases().is_empty();
    let mut body = String::new();

    for (parameter, value) in values.iter() {
        let key = if has_cases {
            avoid_reserved_key(&parameter.name, "case")
        } else {
            parameter.name.clone()
        };
        body += &format!("\n# {}\n", describe(parameter));
        body += &assignment(&key, value);
    }

    for case in values.cases() {
        body += "\n";
        if let Some(remark) = case.remark() {
            body += &format!("# {remark}\n");
        }
        body += &format!("[[case]]\nwhen = \"{}\"\n", case.when());
        for (name, value) in case.values() {
            body += &assignment(&avoid_reserved_key(name, "when"), value);
        }
    }

    let version = if has_cases {
        VERSION_WITH_CASES
    } else {
        VERSION_WITHOUT_CASES
    };
    document::write("Parameter values", version, &body)
}

/// Returns the comment for the line above a parameter: its meaning, its unit and its valid values.
fn describe(parameter: &Parameter) -> String {
    let mut parts = vec![parameter.meaning.trim_end_matches('.'), &parameter.unit];
    parts.retain(|part| !part.is_empty());

    let comment = format!("{} ({})", parts.join("; "), parameter.kind);
    comment.replace(char::is_control, " ").trim().to_owned()
}

/// Returns a parameter's name in capitals if it equals a key that the file format uses itself.
///
/// The capitals prevent a duplicate key, because TOML keys are case-sensitive. The parameter is
/// still found when the file is read, because parameter names are not case-sensitive.
fn avoid_reserved_key(name: &str, reserved: &str) -> String {
    if name == reserved {
        name.to_uppercase()
    } else {
        name.to_owned()
    }
}

/// Returns the TOML line `name = value`, with its line end.
pub(crate) fn assignment(name: &str, value: &Value) -> String {
    // Without quotes, TOML would take a dotted name for a nested table.
    let key = if name.contains('.') {
        quoted(name)
    } else {
        name.to_owned()
    };
    match value {
        // The debug format keeps the `.0` of a whole number, which makes it a TOML float.
        Value::Real(real) => format!("{key} = {real:?}\n"),
        Value::Choice(label) => format!("{key} = {}\n", quoted(label)),
        other => format!("{key} = {other}\n"),
    }
}

/// Applies the text of a parameter file to `values`, and returns the result.
pub(crate) fn read(text: &str, mut values: Values) -> Result<Values, Error> {
    let mut base_entries = Vec::new();
    let mut case_items = Vec::new();
    for (key, item) in document::parse(text, VERSION_WITH_CASES)?.entries {
        match (key.text.to_ascii_lowercase().as_str(), item) {
            // People often put the base values under a heading, although none is needed.
            ("parameters" | "params", Item::Table(mut table)) => {
                document::check_version(&mut table, VERSION_WITH_CASES)?;
                base_entries.extend(table.entries);
            }
            ("case", item @ (Item::Table(_) | Item::List { .. })) => {
                case_items.extend(item.items());
            }
            (_, item) => base_entries.push((key, item)),
        }
    }

    for (name, value) in read_assignments(values.space(), base_entries)? {
        values.set_value(&name, value)?;
    }

    // A comment on the line above a case is the case's remark.
    let last_case_line = case_items.last().map_or(0, Item::line);
    let lines: Vec<_> = text.lines().take(last_case_line).collect();
    for item in case_items {
        let line_above = lines[..item.line() - 1].last().unwrap_or(&"");
        let remark = line_above.trim().strip_prefix('#').unwrap_or_default();
        let case = read_case(values.space(), item.table("case")?)?;
        values = values.with_case(case.with_remark(remark))?;
    }
    Ok(values)
}

/// Reads one `[[case]]` table.
fn read_case(space: &Space, mut table: Table) -> Result<Case, Error> {
    // Lower case is tried first, because `WHEN` may be the name of a parameter.
    let spellings = ["when", "When", "WHEN"];
    let Some(Item::Word(when)) = spellings.into_iter().find_map(|key| table.take(key)) else {
        let problem = "this case has no conditions; add a line such as when = \"r < 5 and n > 2\"";
        return Err(Problem::at(table.line, problem).into());
    };

    let mut case = Case::parse(&when.text).map_err(|error| error.on_line(when.line))?;
    for (name, value) in read_assignments(space, table.entries)? {
        case = case.with_value(name, value);
    }
    Ok(case)
}

/// Reads `name = value` entries, and returns each parameter's name with its checked value.
fn read_assignments(
    space: &Space,
    entries: Vec<(Word, Item)>,
) -> Result<Vec<(String, Value)>, Error> {
    let is_prefix = |key: &str| {
        let prefix = key.to_ascii_lowercase() + ".";
        space
            .parameters()
            .iter()
            .any(|parameter| parameter.name.to_ascii_lowercase().starts_with(&prefix))
    };

    let mut assignments = Vec::new();
    // For each parameter of the space, this holds the line that has already set it.
    let mut set_on_line = vec![None; space.len()];
    for (key, item) in document::flatten_dotted_keys(entries, &is_prefix) {
        // A name must match a declared parameter, so it is safe to ignore a stray quote.
        let name = Word::new(key.line, key.text.trim_matches(['"', '\'']));
        let with_line = |error: Error| error.on_line(name.line);

        let index = space.index_of(&name.text).map_err(with_line)?;
        if let Some(earlier_line) = set_on_line[index] {
            return Err(name.repeats(earlier_line).into());
        }
        set_on_line[index] = Some(name.line);

        let Item::Word(given) = item else {
            let fix = "give one number, `true`, `false` or a label after the `=`";
            return Err(Problem::at(name.line, fix).into());
        };
        let value = parse_value(&space.parameters()[index], &given.text).map_err(with_line)?;
        assignments.push((name.text, value));
    }
    Ok(assignments)
}

/// Parses a value for `parameter`. If that fails, it tries again without stray curly quotes.
fn parse_value(parameter: &Parameter, text: &str) -> Result<Value, Error> {
    parameter
        .parse(text)
        .or_else(|_| parameter.parse(text.trim_matches(['“', '”', '‘', '’'])))
}
