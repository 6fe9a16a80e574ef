//! The parameter file: TOML with one `name = value` a line, and then any `[[case]]` tables.
//!
//! It is read line by line, since people type `yes`, `TRUE` and bare labels, which a TOML parser
//! refuses. That also bounds the memory and rules out nesting.

use std::path::Path;

use crate::text::{self, excerpt};
use crate::{Case, Error, Value, Values};

pub(crate) const VERSION_KEY: &str = "format_version";
const FLAT_VERSION: i64 = 1;
const VERSION: i64 = 2;
const MAX_LINE_BYTES: usize = 64 << 10;

// A file that is cut off at any byte is often still valid TOML, so ours say where they end.
const OPENING: &str = "# Parameter values, down to the line \"# end\".";
const CLOSING: &str = "# end";

pub(crate) fn write(values: &Values) -> String {
    let is_flat = values.cases().is_empty();
    let version = if is_flat { FLAT_VERSION } else { VERSION };
    let mut text = format!("{OPENING}\n{VERSION_KEY} = {version}\n");
    for (parameter, value) in values.iter() {
        let about = [parameter.meaning.trim_end_matches('.'), &parameter.unit];
        let about: Vec<_> = about.into_iter().filter(|part| !part.is_empty()).collect();
        let about = format!("{} ({})", about.join("; "), parameter.kind);
        let about = about.replace(char::is_control, " ");
        let line = assignment(&parameter.name, value, if is_flat { "" } else { "case" });
        text += &format!("\n# {}\n{line}", about.trim());
    }
    for case in values.cases() {
        let remark = case.remark().map(|remark| format!("# {remark}\n"));
        let (remark, when) = (remark.unwrap_or_default(), case.when());
        text += &format!("\n{remark}[[case]]\nwhen = \"{when}\"\n");
        text.extend(
            case.values()
                .map(|(name, value)| assignment(name, value, "when")),
        );
    }
    text + "\n" + CLOSING + "\n"
}

/// One line. A name that the file uses there itself is set in capitals, which TOML keeps apart.
fn assignment(name: &str, value: &Value, taken: &str) -> String {
    let name = if name == taken {
        &name.to_uppercase()
    } else {
        name
    };
    match value {
        Value::Real(real) => format!("{name} = {real:?}\n"),
        Value::Choice(label) => format!("{name} = {}\n", quoted(label)),
        other => format!("{name} = {other}\n"),
    }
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
    let all: Vec<_> = lines().zip(1..).collect();
    let is_heading = |line: &str| without_comment(line).eq_ignore_ascii_case("[[case]]");
    for section in all.chunk_by(|_, (line, _)| !is_heading(line)) {
        let (first, start) = section[0];
        let in_case = is_heading(first);
        let (mut case, mut set) = (None, Vec::new());
        let mut set_on_line = vec![None; values.space().len()];
        for &(line, number) in &section[usize::from(in_case)..] {
            let mut read_line = || {
                let Some((name, given)) = split(line)? else {
                    return Ok(());
                };
                if name.eq_ignore_ascii_case(VERSION_KEY) {
                    return check_version(&given);
                }
                if in_case && name == "when" {
                    case = Some(Case::parse(&given)?);
                    return Ok(());
                }
                if let Some(earlier) = set_on_line[values.space().index_of(name)?].replace(number) {
                    let problem =
                        format!("`{name}` is already set on line {earlier}; keep only one");
                    return Err(Error::Syntax(problem));
                }
                set.push((name, values.space().find(name)?.parse(&given)?));
                Ok(())
            };
            read_line().map_err(|problem| at(number, problem))?;
        }
        if !in_case {
            (set.into_iter()).try_for_each(|(name, value)| values.set_value(name, value))?;
            continue;
        }
        let problem = "this case has no conditions; add a line such as when = \"r < 5\"";
        let case = case.ok_or_else(|| at(start, Error::Syntax(problem.to_owned())))?;
        let remark = all[..start - 1]
            .last()
            .and_then(|(line, _)| line.strip_prefix('#'));
        let case = case.with_remark(remark.unwrap_or_default());
        let case = (set.into_iter()).fold(case, |case, (name, value)| case.with_value(name, value));
        values = values.with_case(case)?;
    }
    Ok(values)
}

fn check_version(given: &str) -> Result<(), Error> {
    if matches!(text::parse_integer(given), Some(FLAT_VERSION..=VERSION)) {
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
