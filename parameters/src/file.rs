//! The parameter file: flat TOML, one `name = value` a line.
//!
//! It is read line by line, since people type `yes`, `TRUE` and bare labels, which a TOML parser
//! refuses. That also bounds the memory and rules out nesting.

use std::path::Path;

use crate::text::{self, excerpt};
use crate::{Error, Value, Values};

pub(crate) const VERSION_KEY: &str = "format_version";
const VERSION: i64 = 1;
const MAX_LINE_BYTES: usize = 64 << 10;

// A file that is cut off at any byte is often still valid TOML, so ours say where they end.
const OPENING: &str = "# Parameter values, down to the line \"# end\".";
const CLOSING: &str = "# end";

pub(crate) fn write(values: &Values) -> String {
    let mut text = format!("{OPENING}\n{VERSION_KEY} = {VERSION}\n");
    for (parameter, value) in values.iter() {
        let about = [parameter.meaning.trim_end_matches('.'), &parameter.unit];
        let about: Vec<_> = about.into_iter().filter(|part| !part.is_empty()).collect();
        let about = format!("{} ({})", about.join("; "), parameter.kind);
        let value = match value {
            Value::Real(real) => format!("{real:?}"),
            Value::Choice(label) => quoted(label),
            other => other.to_string(),
        };
        let about = about.replace(char::is_control, " ");
        text += &format!("\n# {}\n{} = {value}\n", about.trim(), parameter.name);
    }
    text + "\n" + CLOSING + "\n"
}

/// A TOML string that stays on one line.
fn quoted(label: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c.is_control() => format!("\\u{:04X}", u32::from(c)),
        _ => c.to_string(),
    };
    format!("\"{}\"", label.chars().map(escape).collect::<String>())
}

pub(crate) fn read(text: &str, path: Option<&Path>, mut values: Values) -> Result<Values, Error> {
    let at = |line, problem| Error::Line {
        path: path.map(Path::to_owned),
        line,
        problem: Box::new(problem),
    };
    let lines = || text.trim_start_matches('\u{feff}').lines().map(str::trim);
    if lines().next() == Some(OPENING) && !lines().any(|line| line == CLOSING) {
        let problem = format!("the file is cut off; if nothing is missing, add a line `{CLOSING}`");
        return Err(at(lines().count(), Error::Syntax(problem)));
    }
    let mut set_on_line = vec![None; values.space().len()];
    for (line, number) in lines().zip(1..) {
        let mut read_line = || {
            let Some((name, given)) = split(line)? else {
                return Ok(());
            };
            if name.eq_ignore_ascii_case(VERSION_KEY) {
                return check_version(&given);
            }
            if let Some(earlier) = set_on_line[values.space().index_of(name)?].replace(number) {
                let problem = format!("`{name}` is already set on line {earlier}; keep only one");
                return Err(Error::Syntax(problem));
            }
            values.set(name, &given)
        };
        read_line().map_err(|problem| at(number, problem))?;
    }
    Ok(values)
}

fn check_version(given: &str) -> Result<(), Error> {
    if text::parse_integer(given) == Some(VERSION) {
        return Ok(());
    }
    Err(Error::Syntax(format!(
        "the file has format version {}, and this program reads version {VERSION}; upgrade it",
        excerpt(given)
    )))
}

/// The name and the unquoted value on a line, unless it sets nothing.
fn split(line: &str) -> Result<Option<(&str, String)>, Error> {
    let code = without_comment(line);
    let is_heading = |name: &str| code.eq_ignore_ascii_case(name);
    if code.is_empty() || is_heading("[parameters]") || is_heading("[params]") {
        return Ok(None);
    }
    let malformed = |fix: &str| Error::Syntax(format!("cannot read `{}`; {fix}", excerpt(line)));
    let (name, given) = (code.split_once('='))
        .filter(|_| code.len() <= MAX_LINE_BYTES)
        .ok_or_else(|| malformed("write one `name = value` on each line"))?;
    let (name, given) = (name.trim().trim_matches(['"', '\'']), given.trim());
    if given.is_empty() || given.starts_with(['[', '{']) {
        return Err(malformed(
            "give one number, `true`, `false` or a label after the `=`",
        ));
    }
    let given = match given.parse() {
        Ok(toml::Value::String(label)) => label,
        Ok(toml::Value::Integer(integer)) => integer.to_string(),
        Ok(toml::Value::Float(real)) => format!("{real:?}"),
        _ if given.starts_with(['"', '\'']) => return Err(malformed("close the quotes")),
        _ => given.trim_matches(['“', '”', '‘', '’']).to_owned(),
    };
    Ok(Some((name, given)))
}

fn without_comment(line: &str) -> &str {
    let (mut open_quote, mut escaped) = (None, false);
    for (index, c) in line.char_indices() {
        match (open_quote, c) {
            _ if escaped => escaped = false,
            (None, '#') => return line[..index].trim_end(),
            (None, '"' | '\'') => open_quote = Some(c),
            (Some('"'), '\\') => escaped = true,
            (Some(quote), _) if quote == c => open_quote = None,
            _ => {}
        }
    }
    line
}
