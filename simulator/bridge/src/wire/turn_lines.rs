//! Writes the host's `turn` messages, and the `turns` message that stands for several of them.
//!
//! A dive has thousands of turns, so each part of a turn is converted to JSON once, and the parts
//! are then joined into lines. They hold no text from a user, so nothing in them needs escaping.

use isnork_snorkeler::{Cell, Letter, View};
use serde::Serialize;

/// Says whether a `turn` has an `index` field. Only a player that uses the feature `team` gets one.
#[derive(Clone, Copy, Debug)]
pub(crate) enum TurnAddress {
    WithIndex,
    WithoutIndex,
}

/// The part of a minute's turns that is the same for the whole team.
///
/// It has only the newest cells and letters from the history. A player that needs older ones must
/// store them itself.
pub(crate) struct TeamPart {
    minute: u32,
    /// The fields `cells` and `letters` as JSON, without braces.
    fields: Vec<u8>,
}

/// The part of a turn that is one snorkeler's own.
pub(crate) struct OwnPart {
    index: usize,
    can_step: bool,
    /// The list of the creatures in her sight, as JSON.
    creatures: Vec<u8>,
}

impl TeamPart {
    /// Returns the part of `view` that her teammates' views have too.
    pub(crate) fn of(view: &View) -> Self {
        /// The usual size of one snorkeler's cell and letter, which saves growing the buffer.
        const BYTES_PER_SNORKELER: usize = 32;

        let cells = view.team_cells();
        let letters = match view.minute().checked_sub(1) {
            Some(previous_minute) => view.history().letters_at(previous_minute),
            None => &vec![None; cells.len()],
        };

        let mut fields = Vec::with_capacity(BYTES_PER_SNORKELER * cells.len());
        fields.extend_from_slice(br#""cells":"#);
        push_list(&mut fields, cells, |json, &cell| push_cell(json, cell));
        fields.extend_from_slice(br#","letters":"#);
        push_list(&mut fields, letters, |json, letter| {
            push_value(json, letter.map(Letter::to_char));
        });
        Self {
            minute: view.minute(),
            fields,
        }
    }

    pub(crate) fn minute(&self) -> u32 {
        self.minute
    }

    /// Appends the line of one snorkeler's `turn` message to `line`.
    pub(crate) fn write_turn(&self, own: &OwnPart, address: TurnAddress, line: &mut Vec<u8>) {
        line.extend_from_slice(br#"{"type":"turn","#);
        if let TurnAddress::WithIndex = address {
            line.extend_from_slice(br#""index":"#);
            push_value(line, own.index);
            line.push(b',');
        }
        line.extend_from_slice(br#""minute":"#);
        push_value(line, self.minute);
        line.extend_from_slice(br#","can_step":"#);
        push_value(line, own.can_step);
        line.push(b',');
        line.extend_from_slice(&self.fields);
        line.extend_from_slice(br#","creatures":"#);
        line.extend_from_slice(&own.creatures);
        line.extend_from_slice(b"}\n");
    }

    /// Appends the line of a `turns` message, with the turns of several snorkelers, to `line`.
    pub(crate) fn write_turns(&self, turns: impl IntoIterator<Item = OwnPart>, line: &mut Vec<u8>) {
        line.extend_from_slice(br#"{"type":"turns","minute":"#);
        push_value(line, self.minute);
        line.push(b',');
        line.extend_from_slice(&self.fields);
        line.extend_from_slice(br#","turns":"#);
        push_list(line, turns, |json, own| {
            json.push(b'[');
            push_value(json, own.index);
            json.push(b',');
            push_value(json, own.can_step);
            json.push(b',');
            json.extend_from_slice(&own.creatures);
            json.push(b']');
        });
        line.extend_from_slice(b"}\n");
    }
}

impl OwnPart {
    /// Returns the part of `view` that is the snorkeler's own.
    pub(crate) fn of(view: &View) -> Self {
        /// The usual size of one creature, which saves growing the buffer.
        const BYTES_PER_CREATURE: usize = 64;

        let sightings = view.creatures();
        let mut creatures = Vec::with_capacity(BYTES_PER_CREATURE * sightings.len());
        push_list(&mut creatures, sightings, |json, sighting| {
            json.extend_from_slice(br#"{"species":"#);
            push_value(json, sighting.species);
            json.extend_from_slice(br#","id":"#);
            push_value(json, sighting.id);
            json.extend_from_slice(br#","cell":"#);
            push_cell(json, sighting.cell);
            if let Some(heading) = sighting.heading {
                json.extend_from_slice(br#","heading":"#);
                push_value(json, format_args!("{heading}"));
            }
            json.push(b'}');
        });
        Self {
            index: view.index(),
            can_step: view.can_step(),
            creatures,
        }
    }
}

fn push_value(json: &mut Vec<u8>, value: impl Serialize) {
    serde_json::to_writer(json, &value).expect("numbers and strings have a JSON form");
}

fn push_cell(json: &mut Vec<u8>, cell: Cell) {
    push_value(json, [cell.x, cell.y]);
}

/// Appends a JSON list, and calls `push_item` to append each of its items.
fn push_list<Item>(
    json: &mut Vec<u8>,
    items: impl IntoIterator<Item = Item>,
    push_item: impl Fn(&mut Vec<u8>, Item),
) {
    json.push(b'[');
    for (position, item) in items.into_iter().enumerate() {
        if position > 0 {
            json.push(b',');
        }
        push_item(json, item);
    }
    json.push(b']');
}
