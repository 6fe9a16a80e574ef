//! Puts quotes round the bare words that people type, so that the `toml` crate can read the rest.

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::Source;
use toml_parser::lexer::TokenKind::{self, *};

use super::{Item, Problem, Table, VERSION_KEY, Word};
use crate::{excerpt, quoted};

pub(super) const LAYOUT: &str =
    "write one `key = value` on each line, with text in \"quotes\" and any list in [brackets]";

/// How deeply lists and tables may be nested. A board file needs a depth of three.
const MAX_DEPTH: usize = 9;
const MAX_VERSIONS: usize = 1000;
/// More than the largest board has. The `toml` crate holds them all before it refuses any.
const MAX_TOKENS: usize = 1_000_000;

/// Strict TOML without spaces and comments.
#[derive(Default)]
struct Strict {
    toml: String,
    /// Where each token starts in `toml`, and how it was typed.
    tokens: Vec<(usize, Word)>,
}

pub(super) fn parse(text: &str) -> Result<Table, Problem> {
    let strict = Strict::new(text)?;
    let root = DeTable::parse(&strict.toml).map_err(|error| strict.explain(&error))?;
    Ok(strict.table(1, root.into_inner()))
}

fn is_punctuation(kind: TokenKind) -> bool {
    let is_bracket = matches!(kind, LeftSquareBracket | RightSquareBracket);
    is_bracket || matches!(kind, Equals | Comma | LeftCurlyBracket | RightCurlyBracket)
}

impl Strict {
    fn new(text: &str) -> Result<Self, Problem> {
        let (mut strict, mut tokens) = (Self::default(), Source::new(text).lex().peekable());
        let (mut line, mut opened, mut previous, mut in_heading) = (1, Vec::new(), Newline, false);
        let mut versions = 0;
        while let Some(token) = tokens.next() {
            let (kind, start, mut end) = (token.kind(), token.span().start(), token.span().end());
            let ends_line = |kind| matches!(kind, Newline | Comment | Eof);
            if !ends_line(kind) && !is_punctuation(kind) && !text[start..end].trim().is_empty() {
                // A label such as `a,b` needs no quotes where it has the line to itself.
                let owns_line = previous == Equals && opened.is_empty();
                let goes_on = |kind| !ends_line(kind) && (owns_line || !is_punctuation(kind));
                while let Some(part) = tokens.next_if(|part| goes_on(part.kind())) {
                    end = part.span().end();
                }
                let next = tokens.peek().map(|next| (next.kind(), next.span()));
                let mut word = Word::new(line, &text[start..end]);
                if let Some((Comment, comment)) = next {
                    word.comment =
                        text[start + text[start..end].trim_end().len()..comment.end()].into();
                }
                match next {
                    _ if in_heading => strict.push_key(word, " ")?,
                    // Joined files give their version twice. Spaces keep the keys apart.
                    Some((Equals, _)) if word.text == VERSION_KEY => {
                        strict.push_key(word, &" ".repeat(versions.min(MAX_VERSIONS)))?;
                        versions += 1;
                    }
                    Some((Equals, _)) => strict.push_key(word, "")?,
                    _ if previous == Newline => {
                        let fix = "write `key = value`, or start a comment with #";
                        let problem = format!("`{}` has no `=`; {fix}", excerpt(&word.text));
                        return Err(Problem::at(line, problem));
                    }
                    _ => strict.push_value(word)?,
                }
                previous = Atom;
            } else if is_punctuation(kind) {
                in_heading |= previous == Newline && kind == LeftSquareBracket;
                match kind {
                    LeftSquareBracket | LeftCurlyBracket => opened.push(line),
                    RightSquareBracket | RightCurlyBracket => _ = opened.pop(),
                    _ => {}
                }
                if opened.len() > MAX_DEPTH {
                    let problem =
                        "lists or tables are nested too deeply; remove the extra brackets";
                    return Err(Problem::at(line, problem));
                }
                // People repeat `[species]`, which TOML allows only with two brackets.
                let copies = match (in_heading, previous == kind) {
                    (false, _) => 1,
                    (true, false) => 2,
                    (true, true) => 0,
                };
                strict.push(&text[start..end].repeat(copies), Word::new(line, ""))?;
                previous = kind;
            } else if matches!(kind, Newline | Eof)
                && previous != Newline
                && (in_heading || opened.is_empty())
            {
                strict.push("\n", Word::new(line, ""))?;
                (previous, in_heading) = (Newline, false);
            }
            line += text[start..end].matches('\n').count();
        }
        match opened.pop() {
            Some(from) => {
                let problem = format!(
                    "the bracket from line {from} is never closed; close it, or check that the file is not cut off"
                );
                Err(Problem::at(text.lines().count(), problem))
            }
            None => Ok(strict),
        }
    }

    /// A space at the end keeps the heading `[[case]]` apart from a plain key `case`.
    fn push_key(&mut self, word: Word, end: &str) -> Result<(), Problem> {
        if word.text.starts_with(['"', '\'']) || word.text.contains('.') {
            return self.push(&word.text.clone(), word);
        }
        self.push(
            &quoted(&(without_curly_quotes(&word.text).to_owned() + end)),
            word,
        )
    }

    fn push_value(&mut self, mut word: Word) -> Result<(), Problem> {
        let toml = match DeValue::parse(&word.text) {
            Ok(_) => word.text.clone(),
            Err(_) if word.text.starts_with(['"', '\'']) => {
                let fix =
                    "close the quotes, write each \\ as \\\\ or /, and put any list in [brackets]";
                let problem = format!("cannot read `{}`; {fix}", excerpt(&word.text));
                return Err(Problem::at(word.line, problem));
            }
            Err(_) => {
                word.is_bare = without_curly_quotes(&word.text) == word.text;
                quoted(without_curly_quotes(&word.text))
            }
        };
        self.push(&toml, word)
    }

    fn push(&mut self, toml: &str, word: Word) -> Result<(), Problem> {
        if self.tokens.len() == MAX_TOKENS {
            let problem = "the file has too many values; remove some";
            return Err(Problem::at(word.line, problem));
        }
        self.tokens.push((self.toml.len(), word));
        self.toml += toml;
        Ok(())
    }

    /// The token at an offset of the strict text.
    fn typed(&self, offset: usize) -> &Word {
        let after = self.tokens.partition_point(|(start, _)| *start <= offset);
        &self.tokens[after - 1].1
    }

    fn explain(&self, error: &toml::de::Error) -> Problem {
        let span = error.span().unwrap_or_default();
        let (word, before) = (self.typed(span.start), &self.toml[..span.start]);
        match before.rfind(&format!("{}=", &self.toml[span])) {
            Some(first) if error.message() == "duplicate key" => {
                word.repeats(self.typed(first).line)
            }
            _ if before.ends_with('=') => Problem::at(word.line, "give a value after the `=`"),
            _ => Problem::at(word.line, format!("{}; {LAYOUT}", error.message())),
        }
    }

    fn table(&self, line: usize, table: DeTable) -> Table {
        let mut entries = Vec::new();
        for (key, value) in table {
            let offset = key.span().start;
            let word = |line| Word::new(line, key.get_ref());
            match value.get_ref() {
                // Each section is an entry, so that differently spelt headings keep their order.
                DeValue::Array(sections) if self.toml[..offset].ends_with("[[") => {
                    entries.extend(sections.iter().map(|section| {
                        let item = self.item(section.clone());
                        (section.span().start, word(item.line()), item)
                    }));
                }
                _ => entries.push((offset, word(self.typed(offset).line), self.item(value))),
            }
        }
        entries.sort_by_key(|(offset, ..)| *offset);
        let entries = entries
            .into_iter()
            .map(|(_, key, item)| (key, item))
            .collect();
        Table { line, entries }
    }

    fn item(&self, value: Spanned<DeValue>) -> Item {
        let typed = self.typed(value.span().start);
        let text = match value.into_inner() {
            DeValue::Table(table) => return Item::Table(self.table(typed.line, table)),
            DeValue::Array(items) => {
                let items = items.into_iter().map(|item| self.item(item));
                return Item::List(typed.line, items.collect());
            }
            DeValue::String(text) => text.trim().to_owned(),
            DeValue::Float(real) => real.to_string(),
            DeValue::Integer(whole) => i64::from_str_radix(whole.as_str(), whole.radix())
                .map_or_else(|_| whole.to_string(), |whole| whole.to_string()),
            DeValue::Boolean(_) | DeValue::Datetime(_) => typed.text.clone(),
        };
        Item::Word(Word {
            text,
            ..typed.clone()
        })
    }
}

/// Text from a word processor has them.
fn without_curly_quotes(text: &str) -> &str {
    let inside = text.strip_prefix(['“', '‘']);
    (inside.and_then(|rest| rest.strip_suffix(['”', '’', '"']))).unwrap_or(text)
}
