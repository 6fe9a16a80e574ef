//! The part of TOML that boards and suites use, read from the standard lexer's tokens.
//!
//! A full parser holds every token before it refuses anything, and refuses `yes`, `TRUE` and bare
//! words, which people type. This one bounds the size and the depth as it goes.

use std::iter::Peekable;

use isnork_parameters::text::excerpt;
use toml_parser::decoder::ScalarKind;
use toml_parser::lexer::{Lexer, Token, TokenKind};
use toml_parser::{ParseError, Source};

use crate::Error;
use crate::problem::LineCounter;
use crate::words::{Word, find_key, unknown};

/// Lists and tables inside one another. A board needs three.
const MAX_DEPTH: usize = 8;
/// Enough for the largest board, at ten values a species.
const MAX_VALUES: usize = 150_000;

pub(crate) enum Value {
    Word(Word),
    List { line: usize, items: Vec<Value> },
    Table(Table),
}

pub(crate) struct Table {
    pub(crate) line: usize,
    entries: Vec<(Word, Value)>,
}

/// A table whose keys are all known. Each `[[key]]` section adds to one list.
pub(crate) struct Entries(Vec<(&'static str, Value)>);

impl Value {
    pub(crate) fn line(&self) -> usize {
        match self {
            Self::Word(Word { line, .. })
            | Self::List { line, .. }
            | Self::Table(Table { line, .. }) => *line,
        }
    }

    /// The items of a list, or a single value as a list of one.
    pub(crate) fn items(self) -> Vec<Self> {
        match self {
            Self::List { items, .. } => items,
            single => vec![single],
        }
    }

    pub(crate) fn word(self, key: &str) -> Result<Word, Error> {
        match self {
            Self::Word(word) => Ok(word),
            other => Err(Error::at(
                other.line(),
                format!("`{key}` has a list or a table here; give a plain value"),
            )),
        }
    }

    pub(crate) fn table(self, key: &str) -> Result<Table, Error> {
        match self {
            Self::Table(table) => Ok(table),
            other => Err(Error::at(
                other.line(),
                format!("`{key}` holds tables; start each with a line [[{key}]]"),
            )),
        }
    }
}

impl Table {
    pub(crate) fn with_keys(self, known: &[&'static str]) -> Result<Entries, Error> {
        let mut entries: Vec<(&str, Value)> = Vec::new();
        for (given, value) in self.entries {
            let key = find_key(&given.text, known)
                .ok_or_else(|| Error::at(given.line, unknown("key", &given.text, known)))?;
            match (
                entries.iter_mut().find(|(earlier, _)| *earlier == key),
                value,
            ) {
                (None, section @ Value::Table(_)) => {
                    entries.push((
                        key,
                        Value::List {
                            line: given.line,
                            items: vec![section],
                        },
                    ));
                }
                (None, value) => entries.push((key, value)),
                (Some((_, Value::List { items, .. })), section @ Value::Table(_)) => {
                    items.push(section)
                }
                (Some((_, earlier)), _) => {
                    let problem = format!(
                        "`{key}` is already set on line {}; keep only one",
                        earlier.line()
                    );
                    return Err(Error::at(given.line, problem));
                }
            }
        }
        Ok(Entries(entries))
    }

    /// The line of the first key that is one of `keys`.
    pub(crate) fn line_of_any(&self, keys: &[&'static str]) -> Option<usize> {
        let mut given = self.entries.iter().map(|(key, _)| key);
        given
            .find(|key| find_key(&key.text, keys).is_some())
            .map(|key| key.line)
    }
}

impl Entries {
    pub(crate) fn take(&mut self, key: &str) -> Option<Value> {
        let index = self.0.iter().position(|(known, _)| *known == key)?;
        Some(self.0.swap_remove(index).1)
    }

    pub(crate) fn word(&mut self, key: &str) -> Result<Option<Word>, Error> {
        self.take(key).map(|value| value.word(key)).transpose()
    }
}

/// Reads a whole file, and checks its `format_version` before any other key is judged.
pub(crate) fn parse(text: &str) -> Result<Table, Error> {
    let source = Source::new(text);
    let tokens = source.lex().peekable();
    let mut root = Parser {
        source,
        tokens,
        lines: LineCounter::new(text),
        values: 0,
    }
    .document()?;
    let is_version =
        |(key, _): &mut (Word, Value)| find_key(&key.text, &["format_version"]).is_some();
    for (_, version) in root.entries.extract_if(.., is_version) {
        version.word("format_version")?.check_format_version()?;
    }
    Ok(root)
}

struct Parser<'a> {
    source: Source<'a>,
    tokens: Peekable<Lexer<'a>>,
    lines: LineCounter<'a>,
    values: usize,
}

impl Parser<'_> {
    fn document(mut self) -> Result<Table, Error> {
        let mut root = Table {
            line: 1,
            entries: Vec::new(),
        };
        let mut in_section = false;
        while self.peek_past_lines() != TokenKind::Eof {
            if self.peek() == TokenKind::LeftSquareBracket {
                root.entries.push(self.section_heading()?);
                in_section = true;
            } else {
                let entry = self.entry(0)?;
                match root.entries.last_mut() {
                    Some((_, Value::Table(section))) if in_section => section.entries.push(entry),
                    _ => root.entries.push(entry),
                }
            }
            if !matches!(self.peek(), TokenKind::Newline | TokenKind::Eof) {
                return Err(
                    self.expected("one `key = value` on each line, with any list in [brackets]")
                );
            }
        }
        Ok(root)
    }

    fn section_heading(&mut self) -> Result<(Word, Value), Error> {
        const HEADING: &str = "a heading such as [[species]]";
        self.count_value()?;
        self.tokens.next();
        let doubled = self.accept(TokenKind::LeftSquareBracket);
        let key = self.word(HEADING)?;
        if !self.accept(TokenKind::RightSquareBracket)
            || doubled != self.accept(TokenKind::RightSquareBracket)
        {
            return Err(self.expected(HEADING));
        }
        let table = Table {
            line: key.line,
            entries: Vec::new(),
        };
        Ok((key, Value::Table(table)))
    }

    fn entry(&mut self, depth: usize) -> Result<(Word, Value), Error> {
        let key = self.word("`key = value`")?;
        if !self.accept(TokenKind::Equals) {
            let problem = format!(
                "`{}` has no `=`; write `key = value`, or start a comment with #",
                excerpt(&key.text)
            );
            return Err(Error::at(key.line, problem));
        }
        Ok((key, self.value(depth)?))
    }

    fn value(&mut self, depth: usize) -> Result<Value, Error> {
        self.count_value()?;
        let line = self.line();
        if depth > MAX_DEPTH {
            return Err(Error::at(
                line,
                "lists or tables are nested too deeply; remove the extra brackets",
            ));
        }
        Ok(if self.accept(TokenKind::LeftSquareBracket) {
            let items = self.until(TokenKind::RightSquareBracket, |parser| {
                parser.value(depth + 1)
            })?;
            Value::List { line, items }
        } else if self.accept(TokenKind::LeftCurlyBracket) {
            let entries = self.until(TokenKind::RightCurlyBracket, |parser| {
                parser.entry(depth + 1)
            })?;
            Value::Table(Table { line, entries })
        } else {
            Value::Word(self.word("a value")?)
        })
    }

    /// Items with commas between them, up to the closing bracket.
    fn until<T>(
        &mut self,
        close: TokenKind,
        item: impl Fn(&mut Self) -> Result<T, Error>,
    ) -> Result<Vec<T>, Error> {
        let (opened, mut items) = (self.line(), Vec::new());
        while self.peek_past_lines() != close {
            items.push(item(self)?);
            if self.peek_past_lines() != close && !self.accept(TokenKind::Comma) {
                return Err(self.expected(&format!(
                    "a comma, or the end of the bracket from line {opened}"
                )));
            }
        }
        self.tokens.next();
        Ok(items)
    }

    fn word(&mut self, wanted: &str) -> Result<Word, Error> {
        let line = self.line();
        if let Some(string) = self
            .tokens
            .next_if(|token| token.kind().encoding().is_some())
        {
            let (text, _) = self.decode(string).map_err(|error| {
                let fix = "close the quotes, and write each \\ as \\\\ or /";
                Error::at(line, format!("{}; {fix}", error.description()))
            })?;
            return Ok(Word::new(line, &text));
        }
        let is_bare = |token: &Token| {
            matches!(
                token.kind(),
                TokenKind::Atom | TokenKind::Dot | TokenKind::Whitespace
            )
        };
        let Some(first) = self.tokens.next_if(is_bare) else {
            return Err(self.expected(wanted));
        };
        let mut end = first.span().end();
        while let Some(token) = self.tokens.next_if(is_bare) {
            end = token.span().end();
        }
        let bare = self.source.input()[first.span().start()..end].trim();
        if bare.len() == first.span().len()
            && let Ok((digits, ScalarKind::Integer(radix))) = self.decode(first)
            && let Ok(number) = i64::from_str_radix(&digits, radix.value())
        {
            return Ok(Word::new(line, &number.to_string()));
        }
        // Text from a word processor has curly quotes, or no-break spaces before straight ones.
        let unquoted = bare
            .strip_prefix(['“', '‘', '"'])
            .and_then(|rest| rest.strip_suffix(['”', '’', '"']));
        let text = unquoted.unwrap_or(bare);
        if text.contains('"') || text.starts_with(['“', '‘']) {
            return Err(Error::at(
                line,
                format!(
                    "cannot read `{}`; put a straight \" at each end",
                    excerpt(bare)
                ),
            ));
        }
        Ok(Word::new(line, text))
    }

    fn decode(&self, token: Token) -> Result<(String, ScalarKind), ParseError> {
        let raw = self
            .source
            .get(token)
            .expect("the token is from this source");
        let (mut text, mut error) = (String::new(), None);
        let kind = raw.decode_scalar(&mut text, &mut error);
        error.map_or(Ok((text, kind)), Err)
    }

    fn count_value(&mut self) -> Result<(), Error> {
        self.values += 1;
        if self.values <= MAX_VALUES {
            return Ok(());
        }
        let most = creatures::Board::MAX_SPECIES;
        Err(Error::at(
            self.line(),
            format!("the file has too many values; a board has at most {most} species"),
        ))
    }

    /// The next token that is no space or comment.
    fn peek(&mut self) -> TokenKind {
        let is_blank =
            |token: &Token| matches!(token.kind(), TokenKind::Whitespace | TokenKind::Comment);
        while self.tokens.next_if(is_blank).is_some() {}
        self.tokens.peek().map_or(TokenKind::Eof, Token::kind)
    }

    fn peek_past_lines(&mut self) -> TokenKind {
        while self.accept(TokenKind::Newline) {}
        self.peek()
    }

    fn accept(&mut self, kind: TokenKind) -> bool {
        self.peek() == kind && self.tokens.next().is_some()
    }

    /// The line of the next token.
    fn line(&mut self) -> usize {
        self.peek();
        self.lines.line_at(
            self.tokens
                .peek()
                .map_or(usize::MAX, |token| token.span().start()),
        )
    }

    fn expected(&mut self, wanted: &str) -> Error {
        let problem = match self.peek() {
            TokenKind::Eof => format!("the file is cut off; expected {wanted}"),
            _ => format!("expected {wanted}"),
        };
        Error::at(self.line(), problem)
    }
}
