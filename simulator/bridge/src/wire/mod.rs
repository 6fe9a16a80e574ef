//! Converts between the protocol's lines and the game's types, and checks every line that it reads.
//!
//! This module does no I/O. The fuzz target in `dev/fuzz` includes it by path, so it must not use
//! anything from the rest of this crate.

mod dive;
mod hello;
mod thoughts;
mod turn;
mod turn_lines;

pub(crate) use dive::{DiveStart, read_ready, write_dive, write_ready};
pub(crate) use hello::{Greeting, answer_hello, offers_thoughts, write_hello};
pub(crate) use thoughts::{Omission, Thoughts};
pub use turn::Answer;
pub(crate) use turn::Turn;
pub(crate) use turn_lines::{OwnPart, TeamPart, TurnAddress};

use isnork_text::excerpt;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::fmt;

/// The version of the protocol.
pub(crate) const VERSION: u32 = 1;

/// The bytes with which some Windows programs start UTF-8 output.
const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
/// The length at which an error message is cut off, since it may quote a value of any length.
const MAX_ERROR_CHARS: usize = 300;

/// The reason why a line is not a valid message.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    /// The line is not a JSON object at all, so it is most likely a stray debugging print.
    NoMessage,
    /// The line is meant as a message, but has the error that the string describes.
    Invalid(String),
}

impl Flaw {
    /// Creates a [`Flaw::Invalid`] whose text is short and has no control characters.
    fn invalid(error: impl fmt::Display) -> Self {
        let text = error.to_string().replace(char::is_control, " ");
        Self::Invalid(text.chars().take(MAX_ERROR_CHARS).collect())
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoMessage => f.write_str("it is not a JSON object"),
            Self::Invalid(error) => f.write_str(error),
        }
    }
}

/// The value of a message's `type` field.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum MessageType {
    Hello,
    Dive,
    Ready,
    Turn,
    Action,
}

impl MessageType {
    /// Returns the type of the message on `line`, without checking its other fields.
    pub(crate) fn of(line: &[u8]) -> Result<Self, Flaw> {
        #[derive(Deserialize)]
        struct Envelope {
            r#type: MessageType,
        }

        let envelope: Envelope = parse(line)?;
        Ok(envelope.r#type)
    }

    /// Returns an error unless the message on `line` has this type.
    pub(crate) fn expect_in(self, line: &[u8]) -> Result<(), Flaw> {
        let found = Self::of(line)?;
        if found != self {
            return Err(Flaw::invalid(format_args!(
                "`type` is \"{found}\" where \"{self}\" is due"
            )));
        }
        Ok(())
    }
}

impl fmt::Display for MessageType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Parses `line` as a message of the type `T`.
///
/// Each message has a struct of its own. One enum tagged by `type` would be slower, because serde
/// copies all of a message's fields before it looks at such a tag.
fn parse<T: DeserializeOwned>(line: &[u8]) -> Result<T, Flaw> {
    let line = line
        .strip_prefix(BYTE_ORDER_MARK)
        .unwrap_or(line)
        .trim_ascii();
    if !line.starts_with(b"{") {
        return Err(Flaw::NoMessage);
    }
    serde_json::from_slice(line).map_err(|error| explain::<T>(line, &error))
}

/// Describes the `error` from parsing `line` as a `T`, and names the field at fault if there is one.
fn explain<T: DeserializeOwned>(line: &[u8], error: &serde_json::Error) -> Flaw {
    // serde's message ends with "at line 1", which would mislead, since every message is line 1.
    let text = error.to_string();
    let cause = match text.rsplit_once(" at line ") {
        Some((cause, _position)) => cause,
        None => &text,
    };
    if !error.is_data() {
        return Flaw::invalid(format_args!(
            "it is not one valid JSON object: {cause} at column {}",
            error.column()
        ));
    }

    // Tracking the current field slows parsing down, so only this second pass does it.
    let mut deserializer = serde_json::Deserializer::from_slice(line);
    match serde_path_to_error::deserialize::<_, T>(&mut deserializer) {
        Err(tracked) if tracked.path().iter().len() > 0 => {
            let field = excerpt(&tracked.path().to_string());
            Flaw::invalid(format_args!("`{field}`: {cause}"))
        }
        _ => Flaw::invalid(cause),
    }
}

/// Serialises a message as one line, with its newline.
///
/// The line is pure ASCII, so that it survives whatever default encoding the reader has.
fn to_line(message: &impl Serialize) -> Vec<u8> {
    let mut text = serde_json::to_string(message).expect("every map in a message has text keys");
    if !text.is_ascii() {
        text = escape_non_ascii(&text);
    }
    text.push('\n');
    text.into_bytes()
}

/// Replaces each character beyond ASCII with JSON's `\uXXXX` escapes.
fn escape_non_ascii(json: &str) -> String {
    let mut escaped = String::new();
    for character in json.chars() {
        if character.is_ascii() {
            escaped.push(character);
        } else {
            for unit in character.encode_utf16(&mut [0; 2]) {
                escaped.push_str(&format!("\\u{unit:04x}"));
            }
        }
    }
    escaped
}

/// Converts a JSON value to the text from which a parameter's value is parsed. A string is returned
/// without its quotes, and any other value as JSON.
fn value_text(value: &serde_json::Value) -> String {
    match value.as_str() {
        Some(text) => text.to_owned(),
        None => value.to_string(),
    }
}

#[cfg(test)]
mod tests;
