//! The exchange before each dive: the briefing, the seat and the parameters' values.

use super::{Flaw, Type, line_of, parse};
use creatures::Board;
use isnork_snorkeler::{Briefing, Rules, Seat, Setting, Space, Species, Values};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use std::collections::BTreeMap;

#[derive(Serialize, Deserialize)]
struct DiveMessage<Parameters> {
    r#type: Type,
    index: usize,
    key: String,
    d: u32,
    r: f64,
    n: usize,
    rules: String,
    rescue_penalty: u32,
    species: Vec<SpeciesEntry>,
    #[serde(default)]
    parameters: Parameters,
}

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
        let &Species {
            happiness,
            dangerous,
            moves,
            min_count,
            max_count,
            ..
        } = species;
        Self {
            name: species.name.to_string(),
            happiness,
            dangerous,
            moves,
            min_count,
            max_count,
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

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Ready {
    r#type: Type,
}

/// The host's `dive`.
pub(crate) fn write_dive(briefing: &Briefing, values: &Values, seat: &Seat) -> Vec<u8> {
    let setting = briefing.setting();
    line_of(&DiveMessage {
        r#type: Type::Dive,
        index: seat.index(),
        key: seat
            .key()
            .iter()
            .map(|byte| format!("{byte:02x}"))
            .collect(),
        d: setting.d(),
        r: setting.r(),
        n: setting.n(),
        rules: setting.rules().to_string(),
        rescue_penalty: setting.rescue_penalty(),
        species: briefing.species().iter().map(SpeciesEntry::from).collect(),
        parameters: values,
    })
}

/// All that a `dive` tells one snorkeler.
#[derive(Debug, PartialEq)]
pub(crate) struct Assignment {
    pub(crate) briefing: Briefing,
    pub(crate) values: Values,
    pub(crate) seat: Seat,
}

impl Assignment {
    /// Reads the host's `dive`. Parameters that it leaves out keep their defaults.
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
        let key = key_from(&dive.key)
            .ok_or_else(|| Flaw::invalid("`key` must be 64 hexadecimal digits"))?;
        let board =
            Board::new(dive.species.into_iter().map(Species::from)).map_err(Flaw::invalid)?;
        let mut values = parameters(setting.rules()).defaults();
        for (name, value) in &dive.parameters {
            let text = value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned);
            values.set(name, &text).map_err(Flaw::invalid)?;
        }
        Ok(Self {
            briefing: Briefing::new(setting, board),
            values,
            seat: Seat::new(index, key),
        })
    }
}

fn key_from(text: &str) -> Option<[u8; 32]> {
    let (pairs, []) = text.as_bytes().as_chunks() else {
        return None;
    };
    let digit = |byte| char::from(byte).to_digit(16);
    let bytes = pairs
        .iter()
        .map(|&[high, low]| Some((digit(high)? * 16 + digit(low)?) as u8));
    bytes.collect::<Option<Vec<_>>>()?.try_into().ok()
}

/// The player's `ready`.
pub(crate) fn write_ready() -> Vec<u8> {
    line_of(&Ready {
        r#type: Type::Ready,
    })
}

/// Reads the player's `ready`.
pub(crate) fn read_ready(line: &[u8]) -> Result<(), Flaw> {
    Type::Ready.expect_in(line)?;
    parse(line).map(|Ready { .. }| ())
}
