//! Reads and writes single messages of the protocol, without starting a process.
//!
//! This is for a host whose players run inside its own process, such as the Python package. Those
//! players get the same data, and the same checks, as players in other processes.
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

/// The error for a message that breaks the protocol. Its text says what is wrong.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct Invalid(String);

fn invalid(flaw: Flaw) -> Invalid {
    Invalid(flaw.to_string())
}

/// Parses a JSON list of parameter declarations, as in the `parameters` field of a player's `hello`.
pub fn read_parameters(json: &str) -> Result<Space, Invalid> {
    let hello = format!(r#"{{"type":"hello","protocol":{VERSION},"parameters":{json}}}"#);
    let greeting = Greeting::read(hello.as_bytes()).map_err(invalid)?;
    Ok(greeting.parameters(Rules::default()).clone())
}

/// Returns the `dive` message for the snorkeler in `seat`, as one line of JSON.
pub fn write_dive(briefing: &Briefing, values: &Values, seat: &Seat) -> Vec<u8> {
    wire::write_dive(briefing, values, seat)
}

/// Converts the fields of an `action` message into an [`Answer`], and checks that the action is
/// legal in `view`. The fields `type` and `minute` may be left out.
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
