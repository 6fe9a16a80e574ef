//! The protocol's messages, for a host whose players live in an interpreter of its own process.
//!
//! ```
//! let declared = r#"[{"name": "bold", "kind": "boolean", "default": true}]"#;
//! let space = isnork_bridge::messages::read_parameters(declared)?;
//! assert!(space.defaults().boolean("bold"));
//! # Ok::<(), isnork_bridge::messages::Invalid>(())
//! ```

use isnork_snorkeler::{Briefing, Grid, Rules, Seat, Space, Values, View};
use serde_json::{Map, Value};

use crate::wire::{self, Flaw, Greeting, VERSION};

pub use crate::wire::Answer;

/// What is wrong with a message.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(String);

fn invalid(flaw: Flaw) -> Invalid {
    Invalid(flaw.to_string())
}

/// Reads the JSON of a `hello`'s `parameters`.
pub fn read_parameters(json: &str) -> Result<Space, Invalid> {
    let hello = format!(r#"{{"type":"hello","protocol":{VERSION},"parameters":{json}}}"#);
    let greeting = Greeting::read(hello.as_bytes()).map_err(invalid)?;
    Ok(greeting.parameters(Rules::default()).clone())
}

/// The JSON of one snorkeler's `dive`.
pub fn write_dive(briefing: &Briefing, values: &Values, seat: &Seat) -> Vec<u8> {
    wire::write_dive(briefing, values, seat)
}

/// Reads the fields of an `action`, which may leave out `type` and `minute`.
pub fn read_action(
    mut fields: Map<String, Value>,
    view: &View,
    grid: Grid,
) -> Result<Answer, Invalid> {
    if fields.is_empty() {
        return Ok(Answer::default());
    }

    fields.entry("type").or_insert("action".into());
    fields.entry("minute").or_insert(view.minute().into());
    let line = serde_json::to_vec(&fields).expect("JSON values can be written");
    Answer::read(&line, view, grid).map_err(invalid)
}
