//! The messages, and their checked translation to and from the game's types. No I/O is done here.

mod dive;
mod hello;
mod turn;

pub(crate) use dive::{Assignment, read_ready, write_dive, write_ready};
pub(crate) use hello::{Greeting, answer_hello, write_hello};
pub use turn::Answer;
pub(crate) use turn::{Turn, write_turn};

use isnork_text::excerpt;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::fmt;

pub(crate) const VERSION: u32 = 1;

const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";
/// A complaint can repeat a value of any length.
const MAX_COMPLAINT_CHARS: usize = 300;

/// What is wrong with a line.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Flaw {
    /// It is no JSON object at all, so most likely a stray print.
    NoMessage,
    /// It is meant as a message, and this is wrong with it.
    Invalid(String),
}

impl Flaw {
    fn invalid(complaint: impl fmt::Display) -> Self {
        let complaint = complaint.to_string();
        let plain = complaint
            .chars()
            .map(|c| if c.is_control() { ' ' } else { c });
        Self::Invalid(plain.take(MAX_COMPLAINT_CHARS).collect())
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoMessage => f.write_str("it is not a JSON object"),
            Self::Invalid(complaint) => f.write_str(complaint),
        }
    }
}

/// A message's `type`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Type {
    Hello,
    Dive,
    Ready,
    Turn,
    Action,
}

impl Type {
    /// Reads only the type of a message.
    pub(crate) fn of(line: &[u8]) -> Result<Self, Flaw> {
        #[derive(Deserialize)]
        struct Envelope {
            r#type: Type,
        }
        parse(line).map(|Envelope { r#type }| r#type)
    }

    pub(crate) fn expect_in(self, line: &[u8]) -> Result<(), Flaw> {
        match Self::of(line)? {
            found if found == self => Ok(()),
            found => Err(Flaw::invalid(format_args!(
                "`type` is \"{found}\" where \"{self}\" is due"
            ))),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Reads a message. It is not an internally tagged enum, for which serde would copy the line.
fn parse<T: DeserializeOwned>(line: &[u8]) -> Result<T, Flaw> {
    let line = line
        .strip_prefix(BYTE_ORDER_MARK)
        .unwrap_or(line)
        .trim_ascii();
    if !line.starts_with(b"{") {
        return Err(Flaw::NoMessage);
    }
    serde_json::from_slice(line).map_err(|error| {
        if !error.is_data() {
            return Flaw::invalid(format_args!(
                "it is not one valid JSON object: {}",
                without_line(&error)
            ));
        }
        // Tracking the place costs time, so only a second reading does it.
        let mut reader = serde_json::Deserializer::from_slice(line);
        match serde_path_to_error::deserialize::<_, T>(&mut reader) {
            Err(placed) if placed.path().iter().len() > 0 => {
                let field = excerpt(&placed.path().to_string());
                Flaw::invalid(format_args!("`{field}`: {}", without_line(&error)))
            }
            _ => Flaw::invalid(without_line(&error)),
        }
    })
}

/// Every message is line 1 to the parser, which would only mislead.
fn without_line(error: &serde_json::Error) -> String {
    let (text, column) = (error.to_string(), error.column());
    let complaint = text
        .rsplit_once(" at line ")
        .map_or(&*text, |(complaint, _)| complaint);
    if error.is_data() {
        complaint.to_owned()
    } else {
        format!("{complaint} at column {column}")
    }
}

/// A message's line. It is all ASCII, so that no reader's default encoding can garble it.
fn line_of(message: &impl Serialize) -> Vec<u8> {
    let mut text = serde_json::to_string(message).expect("every map in a message has text keys");
    if !text.is_ascii() {
        for character in std::mem::take(&mut text).chars() {
            if character.is_ascii() {
                text.push(character);
            } else {
                let mut units = [0; 2];
                text.extend(
                    character
                        .encode_utf16(&mut units)
                        .iter()
                        .map(|unit| format!("\\u{unit:04x}")),
                );
            }
        }
    }
    text.push('\n');
    text.into_bytes()
}

#[cfg(test)]
mod tests;
