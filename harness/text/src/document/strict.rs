//! Parses hand-typed TOML by first rewriting it as strict TOML.
//!
//! There are three steps:
//!
//! 1. [`Rewriter`] goes through the tokens of the typed text. It puts quotes round unquoted keys
//!    and values, and drops spaces and comments. The result is a [`StrictToml`].
//! 2. The `toml` crate parses the strict text.
//! 3. [`StrictToml`] converts the parsed values, or the parser's error, to our own types. It looks
//!    up how each token was typed, so that line numbers refer to the user's file.

use std::iter::Peekable;

use toml::Spanned;
use toml::de::{DeTable, DeValue};
use toml_parser::Source;
use toml_parser::lexer::{Lexer, TokenKind};

use super::{Item, Problem, Table, VERSION_KEY, Word};
use crate::{excerpt, quoted};

/// The advice that ends an error message when no more specific fix is known.
pub(super) const SYNTAX_ADVICE: &str =
    "write one `key = value` on each line, with text in \"quotes\" and any list in [brackets]";

/// How deeply lists and tables may be nested. A board file needs a depth of three.
const MAX_DEPTH: usize = 9;

/// The most spaces that are added to a repeated `format_version` key to make it unique. Without a
/// limit, the size of the strict text would be quadratic in the number of repeats.
const MAX_VERSION_PADDING: usize = 1000;

/// The most tokens in a file, which is more than the largest board needs. The limit bounds memory
/// use, because the `toml` crate stores every token before it reports any error.
const MAX_TOKENS: usize = 1_000_000;

/// Parses hand-typed TOML, and returns its top-level table.
pub(super) fn parse(text: &str) -> Result<Table, Problem> {
    let strict = Rewriter::new(text).rewrite()?;
    let root = DeTable::parse(&strict.text).map_err(|error| strict.explain(&error))?;
    Ok(strict.convert_table(1, root.into_inner()))
}

/// Rewrites hand-typed TOML as strict TOML, in one pass over its tokens.
struct Rewriter<'a> {
    /// The text as the user typed it.
    typed: &'a str,
    /// The tokens of `typed` that have not been read yet.
    lexer: Peekable<Lexer<'a>>,
    output: StrictToml,
    /// The number of the current line in `typed`, counted from 1.
    line: usize,
    /// The line of each `[` or `{` that has not been closed yet.
    open_brackets: Vec<usize>,
    /// The kind of the last token that was written. A key or a value counts as `Atom`.
    previous: TokenKind,
    /// Whether the current line is the heading of a section, such as `[[species]]`.
    in_heading: bool,
    /// The number of `format_version` keys that have been read so far.
    versions_seen: usize,
}

impl<'a> Rewriter<'a> {
    fn new(typed: &'a str) -> Self {
        Self {
            typed,
            lexer: Source::new(typed).lex().peekable(),
            output: StrictToml::default(),
            line: 1,
            open_brackets: Vec::new(),
            previous: TokenKind::Newline,
            in_heading: false,
            versions_seen: 0,
        }
    }

    /// Rewrites the whole text.
    fn rewrite(mut self) -> Result<StrictToml, Problem> {
        let typed = self.typed;
        while let Some(token) = self.lexer.next() {
            let kind = token.kind();
            let start = token.span().start();
            let mut end = token.span().end();
            let is_blank = typed[start..end].trim().is_empty();

            if is_punctuation(kind) {
                self.write_punctuation(kind, &typed[start..end])?;
            } else if matches!(kind, TokenKind::Newline | TokenKind::Eof) {
                self.write_line_end()?;
            } else if kind != TokenKind::Comment && !is_blank {
                end = self.read_rest_of_word(end);
                let word = self.word_between(start, end);
                self.write_word(word)?;
            }
            self.line += typed[start..end].matches('\n').count();
        }

        if let Some(opened_on) = self.open_brackets.last() {
            let message = format!(
                "the bracket from line {opened_on} is never closed; close it, or check that the \
                 file is not cut off"
            );
            return Err(Problem::at(typed.lines().count(), message));
        }
        Ok(self.output)
    }

    /// Consumes the remaining tokens of a key or a value, and returns the offset of its end.
    ///
    /// Unquoted text such as `Reef shark` consists of several tokens. `end` is the offset at which
    /// the first token ends.
    fn read_rest_of_word(&mut self, mut end: usize) -> usize {
        // Outside brackets, a value takes the rest of its line. So a label such as `a,b` needs no
        // quotes there.
        let takes_whole_line = self.previous == TokenKind::Equals && self.open_brackets.is_empty();
        let continues_word = |kind| !ends_line(kind) && (takes_whole_line || !is_punctuation(kind));

        while let Some(token) = self.lexer.next_if(|token| continues_word(token.kind())) {
            end = token.span().end();
        }
        end
    }

    /// Returns the word between two offsets of the typed text, with any comment that follows it.
    fn word_between(&mut self, start: usize, end: usize) -> Word {
        let text = self.typed[start..end].trim_end();
        let mut word = Word::new(self.line, text);
        if let Some(next) = self.lexer.peek()
            && next.kind() == TokenKind::Comment
        {
            word.comment = self.typed[start + text.len()..next.span().end()].into();
        }
        word
    }

    /// Appends a word to the strict TOML, as a key or as a value, depending on the neighbouring
    /// tokens.
    fn write_word(&mut self, word: Word) -> Result<(), Problem> {
        let next_kind = self.lexer.peek().map(|token| token.kind());
        let precedes_equals = next_kind == Some(TokenKind::Equals);

        if self.in_heading {
            // The padding keeps the heading `[[case]]` from clashing with a plain key `case`.
            self.write_key(word, 1)?;
        } else if precedes_equals && word.text == VERSION_KEY {
            // Files that were concatenated state their version more than once.
            self.write_key(word, self.versions_seen.min(MAX_VERSION_PADDING))?;
            self.versions_seen += 1;
        } else if precedes_equals {
            self.write_key(word, 0)?;
        } else if self.previous == TokenKind::Newline {
            let fix = "write `key = value`, or start a comment with #";
            let message = format!("`{}` has no `=`; {fix}", excerpt(&word.text));
            return Err(Problem::at(self.line, message));
        } else {
            self.write_value(word)?;
        }
        self.previous = TokenKind::Atom;
        Ok(())
    }

    /// Writes a key in quotes. A key that is already quoted, or that has dots, is copied as typed.
    ///
    /// `padding` is a number of spaces to add inside the new quotes. The spaces make equal keys
    /// differ, so that the `toml` crate accepts both. [`Word::new`] trims them off after parsing.
    fn write_key(&mut self, word: Word, padding: usize) -> Result<(), Problem> {
        let strict = if word.text.starts_with(['"', '\'']) || word.text.contains('.') {
            word.text.clone()
        } else {
            let key = without_curly_quotes(&word.text);
            quoted(&format!("{key}{}", " ".repeat(padding)))
        };
        self.output.push(&strict, word)
    }

    /// Writes a value. Valid TOML is copied as typed, and other text becomes a quoted string.
    fn write_value(&mut self, mut word: Word) -> Result<(), Problem> {
        let strict = if DeValue::parse(&word.text).is_ok() {
            word.text.clone()
        } else if word.text.starts_with(['"', '\'']) {
            let fix =
                "close the quotes, write each \\ as \\\\ or /, and put any list in [brackets]";
            let message = format!("cannot read `{}`; {fix}", excerpt(&word.text));
            return Err(Problem::at(word.line, message));
        } else {
            let content = without_curly_quotes(&word.text);
            word.is_unquoted = content == word.text;
            quoted(content)
        };
        self.output.push(&strict, word)
    }

    /// Writes a bracket, a comma or an equals sign, and keeps track of the open brackets.
    fn write_punctuation(&mut self, kind: TokenKind, text: &str) -> Result<(), Problem> {
        if self.previous == TokenKind::Newline && kind == TokenKind::LeftSquareBracket {
            self.in_heading = true;
        }

        match kind {
            TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                self.open_brackets.push(self.line);
            }
            TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                self.open_brackets.pop();
            }
            _ => {}
        }
        if self.open_brackets.len() > MAX_DEPTH {
            let message = "lists or tables are nested too deeply; remove the extra brackets";
            return Err(Problem::at(self.line, message));
        }

        // People repeat the heading `[species]`, but TOML lets only `[[species]]` repeat. So in a
        // heading, each run of brackets becomes exactly two brackets.
        let copies = if !self.in_heading {
            1
        } else if self.previous == kind {
            0
        } else {
            2
        };
        self.previous = kind;
        self.output
            .push(&text.repeat(copies), Word::new(self.line, ""))
    }

    /// Writes a line end, unless the line is empty or lies inside a list or an inline table.
    fn write_line_end(&mut self) -> Result<(), Problem> {
        let is_empty_line = self.previous == TokenKind::Newline;
        let is_inside_value = !self.in_heading && !self.open_brackets.is_empty();
        if is_empty_line || is_inside_value {
            return Ok(());
        }

        self.previous = TokenKind::Newline;
        self.in_heading = false;
        self.output.push("\n", Word::new(self.line, ""))
    }
}

/// Strict TOML without spaces or comments, and a map from its tokens back to the typed text.
#[derive(Default)]
struct StrictToml {
    text: String,
    /// The tokens of `text`, in order of their offsets.
    tokens: Vec<StrictToken>,
}

/// Links one token of the strict text to what the user typed.
struct StrictToken {
    /// The byte offset at which the token starts in the strict text.
    offset: usize,
    /// The token as it was typed, with its line. Its text is empty for punctuation and line ends.
    typed: Word,
}

impl StrictToml {
    /// Appends the token `strict`, and records that the user typed it as `typed`.
    fn push(&mut self, strict: &str, typed: Word) -> Result<(), Problem> {
        if self.tokens.len() == MAX_TOKENS {
            let message = "the file has too many values; remove some";
            return Err(Problem::at(typed.line, message));
        }
        let offset = self.text.len();
        self.tokens.push(StrictToken { offset, typed });
        self.text += strict;
        Ok(())
    }

    /// Returns the typed form of the token that covers this byte offset of the strict text.
    fn typed_at(&self, offset: usize) -> &Word {
        let next = self.tokens.partition_point(|token| token.offset <= offset);
        &self.tokens[next - 1].typed
    }

    /// Converts an error of the `toml` crate to a message about a line of the user's file.
    fn explain(&self, error: &toml::de::Error) -> Problem {
        let span = error.span().unwrap_or_default();
        let word = self.typed_at(span.start);
        let text_before = &self.text[..span.start];

        if error.message() == "duplicate key"
            && let Some(first) = text_before.rfind(&format!("{}=", &self.text[span]))
        {
            word.repeats(self.typed_at(first).line)
        } else if text_before.ends_with('=') {
            Problem::at(word.line, "give a value after the `=`")
        } else {
            Problem::at(word.line, format!("{}; {SYNTAX_ADVICE}", error.message()))
        }
    }

    /// Converts a parsed table that starts on `line`, and puts its entries in the file's order.
    fn convert_table(&self, line: usize, table: DeTable) -> Table {
        let mut by_offset = Vec::new();
        for (key, value) in table {
            let key_offset = key.span().start;
            let is_heading = self.text[..key_offset].ends_with("[[");

            if is_heading && let DeValue::Array(sections) = value.get_ref() {
                // Each section becomes an entry of its own. Sections whose headings are spelt
                // differently, such as `[[Species]]` and `[[species]]`, then keep their order.
                for section in sections.iter() {
                    let item = self.convert_value(section.clone());
                    let key = Word::new(item.line(), key.get_ref());
                    by_offset.push((section.span().start, (key, item)));
                }
            } else {
                let key = Word::new(self.typed_at(key_offset).line, key.get_ref());
                by_offset.push((key_offset, (key, self.convert_value(value))));
            }
        }

        by_offset.sort_by_key(|(offset, _)| *offset);
        let entries = by_offset.into_iter().map(|(_, entry)| entry).collect();
        Table { line, entries }
    }

    /// Converts a parsed value. A single value becomes text, with an integer written in decimal.
    fn convert_value(&self, value: Spanned<DeValue>) -> Item {
        let typed = self.typed_at(value.span().start);
        let line = typed.line;
        let text = match value.into_inner() {
            DeValue::Table(table) => return Item::Table(self.convert_table(line, table)),
            DeValue::Array(values) => {
                let items = values
                    .into_iter()
                    .map(|value| self.convert_value(value))
                    .collect();
                return Item::List { line, items };
            }
            DeValue::String(text) => text.trim().to_owned(),
            DeValue::Float(real) => real.to_string(),
            DeValue::Integer(integer) => {
                match i64::from_str_radix(integer.as_str(), integer.radix()) {
                    Ok(number) => number.to_string(),
                    Err(_) => integer.to_string(),
                }
            }
            DeValue::Boolean(_) | DeValue::Datetime(_) => typed.text.clone(),
        };
        Item::Word(Word {
            text,
            ..typed.clone()
        })
    }
}

fn is_punctuation(kind: TokenKind) -> bool {
    matches!(
        kind,
        TokenKind::Equals
            | TokenKind::Comma
            | TokenKind::LeftSquareBracket
            | TokenKind::RightSquareBracket
            | TokenKind::LeftCurlyBracket
            | TokenKind::RightCurlyBracket
    )
}

/// Returns whether nothing else can follow on the line once a token of this kind has started.
fn ends_line(kind: TokenKind) -> bool {
    matches!(
        kind,
        TokenKind::Newline | TokenKind::Comment | TokenKind::Eof
    )
}

/// Removes a pair of curly quotes that encloses `text`. Word processors put curly quotes in place
/// of straight quotes.
fn without_curly_quotes(text: &str) -> &str {
    text.strip_prefix(['“', '‘'])
        .and_then(|rest| rest.strip_suffix(['”', '’', '"']))
        .unwrap_or(text)
}
