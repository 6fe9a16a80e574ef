//! The messages before each dive: the host's `dive`, and the player's `ready`.

use super::{Flaw, MessageType, parse, to_line, value_text};
use creatures::Board;
use isnork_snorkeler::{Briefing, Rules, Seat, Setting, Space, Species, Values};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use std::collections::BTreeMap;

/// The JSON form of a `dive`. `Parameters` is [`Values`] when the message is written, and a map of
/// JSON values when it is read.
#[derive(Serialize, Deserialize)]
struct DiveMessage<Parameters> {
    r#type: MessageType,
    index: usize,
    key: String,
    d: u32,
    r: f64,
    n: usize,
    rules: String,
    rescue_penalty: u32,
    /// A host that leaves this field out may be recording the dive.
    watched: Option<bool>,
    species: Vec<SpeciesEntry>,
    #[serde(default)]
    parameters: Parameters,
}

/// The JSON form of one species in a `dive`.
#[derive(Serialize, Deserialize)]
struct SpeciesEntry {
    name: String,
    happiness: u32,
    dangerous: bool,
    moves: bool,
    min_count: u32,
    max_count: u32,
}

impl From<&Species> for SpeciesEntry {
    fn from(species: &Species) -> Self {
        Self {
            name: species.name.to_string(),
            happiness: species.happiness,
            dangerous: species.dangerous,
            moves: species.moves,
            min_count: species.min_count,
            max_count: species.max_count,
        }
    }
}

impl From<SpeciesEntry> for Species {
    fn from(entry: SpeciesEntry) -> Self {
        Self::new(entry.name, entry.happiness)
            .dangerous(entry.dangerous)
            .moves(entry.moves)
            .count(entry.min_count, entry.max_count)
    }
}

/// The JSON form of a `ready`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Ready {
    r#type: MessageType,
}

/// Returns the line of the `dive` message for the snorkeler in `seat`.
pub(crate) fn write_dive(briefing: &Briefing, values: &Values, seat: &Seat) -> Vec<u8> {
    let setting = briefing.setting();
    to_line(&DiveMessage {
        r#type: MessageType::Dive,
        index: seat.index(),
        key: key_to_hex(&seat.key()[..]),
        d: setting.d(),
        r: setting.r(),
        n: setting.n(),
        rules: setting.rules().to_string(),
        rescue_penalty: setting.rescue_penalty(),
        watched: Some(seat.is_watched()),
        species: briefing.species().iter().map(SpeciesEntry::from).collect(),
        parameters: values,
    })
}

/// The contents of a `dive` message, which are all that a strategy needs to create one snorkeler.
#[derive(Debug, PartialEq)]
pub(crate) struct DiveStart {
    pub(crate) briefing: Briefing,
    pub(crate) values: Values,
    pub(crate) seat: Seat,
}

impl DiveStart {
    /// Parses and checks the host's `dive` message.
    ///
    /// `parameters` returns the strategy's space under the dive's rules. A parameter that the message
    /// leaves out keeps its default.
    pub(crate) fn read(line: &[u8], parameters: impl FnOnce(Rules) -> Space) -> Result<Self, Flaw> {
        let dive: DiveMessage<BTreeMap<String, Json>> = parse(line)?;
        let DiveMessage { index, n, .. } = dive;

        let setting = Setting::new(dive.d, dive.r, n)
            .map_err(Flaw::invalid)?
            .with_rules(dive.rules.parse().map_err(Flaw::invalid)?)
            .with_rescue_penalty(dive.rescue_penalty);
        if index >= n {
            return Err(Flaw::invalid(format_args!(
                "`index` is {index}, but must be below n = {n}"
            )));
        }
        let key = key_from_hex(&dive.key)
            .ok_or_else(|| Flaw::invalid("`key` must be 64 hexadecimal digits"))?;
        let board =
            Board::new(dive.species.into_iter().map(Species::from)).map_err(Flaw::invalid)?;

        let mut values = parameters(setting.rules()).defaults();
        for (name, value) in &dive.parameters {
            values
                .set(name, &value_text(value))
                .map_err(Flaw::invalid)?;
        }

        Ok(Self {
            briefing: Briefing::new(setting, board),
            values,
            seat: Seat::new(index, key).watched(dive.watched.unwrap_or(true)),
        })
    }
}

fn key_to_hex(key: &[u8]) -> String {
    key.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Parses the `key` of a `dive` message, which seeds the snorkeler's random choices. Returns `None`
/// unless `text` is exactly 64 hexadecimal digits.
fn key_from_hex(text: &str) -> Option<[u8; 32]> {
    let mut key = [0; 32];
    if text.len() != 2 * key.len() {
        return None;
    }

    let digit = |character: u8| char::from(character).to_digit(16);
    for (byte, pair) in key.iter_mut().zip(text.as_bytes().chunks(2)) {
        *byte = (digit(pair[0])? * 16 + digit(pair[1])?) as u8;
    }
    Some(key)
}

/// Returns the line of the player's `ready` message.
pub(crate) fn write_ready() -> Vec<u8> {
    to_line(&Ready {
        r#type: MessageType::Ready,
    })
}

/// Checks that `line` is a valid `ready` message.
pub(crate) fn read_ready(line: &[u8]) -> Result<(), Flaw> {
    MessageType::Ready.expect_in(line)?;
    parse::<Ready>(line)?;
    Ok(())
}
