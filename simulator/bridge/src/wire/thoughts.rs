//! The fields of an `action` that only a replay shows: `note`, `goal`, `meaning` and `marks`.
//!
//! These fields never fail a dive. So the message is first parsed with the fields as raw JSON, and
//! each field is then parsed by itself. A malformed one is left out.

use isnork_snorkeler::{Cell, Grid, Mark, Note};
use isnork_text::excerpt;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

/// The JSON text of a field, or `None` if the field is missing or null.
pub(super) type RawField = Option<Box<RawValue>>;

/// The words that Python and Java write for numbers that JSON cannot express.
const NON_FINITE_NUMBERS: [&str; 3] = ["NaN", "Infinity", "-Infinity"];

/// The fields of an `action` that only a replay shows, before they have been parsed.
pub(super) struct RawThoughts {
    pub(super) note: RawField,
    pub(super) goal: RawField,
    pub(super) meaning: RawField,
    pub(super) marks: RawField,
}

/// The JSON form of one of the `marks`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct MarkEntry<Coordinate> {
    cell: [Coordinate; 2],
    text: Option<String>,
}

/// A field of an action, or a part of one, that is left out of the replay.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Omission {
    /// The field's name.
    pub(crate) field: &'static str,
    /// What the field must be, in words that can follow "must be".
    pub(crate) expected: &'static str,
    /// A short description of what the player sent.
    pub(crate) sent: String,
}

/// What an `action` says for the replay alone.
#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Thoughts {
    /// The action's `note`, `goal`, `meaning` and `marks`.
    pub(crate) note: Note,
    /// Whether the action has `marks`. Without that field, the snorkeler keeps her earlier marks.
    pub(crate) replaces_marks: bool,
    pub(crate) omissions: Vec<Omission>,
}

impl Thoughts {
    /// Parses the fields. A cell outside `grid` is moved to the nearest cell inside.
    pub(super) fn read(raw: RawThoughts, grid: Grid) -> Self {
        const TEXT: &str = "a string";
        const CELL: &str = "two whole numbers, such as [3, -2]";

        let mut thoughts = Self::default();
        // Most actions have none of these fields, because most dives are not watched.
        let fields = [&raw.note, &raw.goal, &raw.meaning, &raw.marks];
        if fields.iter().all(|field| field.is_none()) {
            return thoughts;
        }

        let text: Option<String> = thoughts.read_field("note", TEXT, raw.note, parse);
        let meaning: Option<String> = thoughts.read_field("meaning", TEXT, raw.meaning, parse);
        let goal = thoughts.read_field("goal", CELL, raw.goal, |json| to_cell(parse(json)?, grid));
        let marks = thoughts.read_marks(raw.marks, grid);

        thoughts.replaces_marks = marks.is_some();
        thoughts.note = Note::new(text.unwrap_or_default())
            .goal(goal)
            .meaning(meaning.unwrap_or_default())
            .marks(marks.unwrap_or_default())
            .shortened();
        thoughts
    }

    /// Converts one field with `convert`, and records an omission if that fails.
    fn read_field<T>(
        &mut self,
        field: &'static str,
        expected: &'static str,
        json: RawField,
        convert: impl FnOnce(&RawValue) -> Option<T>,
    ) -> Option<T> {
        let json = json?;
        let value = convert(&json);
        if value.is_none() {
            self.omissions.push(Omission {
                field,
                expected,
                sent: excerpt(json.get()),
            });
        }
        value
    }

    /// Returns the well-formed marks, or `None` if the action has no list of marks.
    fn read_marks(&mut self, json: RawField, grid: Grid) -> Option<Vec<Mark>> {
        const MARKS: &str =
            r#"a list of up to 50 marks such as {"cell": [3, -2], "text": "shark"}"#;

        let entries: Vec<Box<RawValue>> = self.read_field("marks", MARKS, json, parse)?;
        if entries.len() > Note::MAX_MARKS {
            self.omissions.push(Omission {
                field: "marks",
                expected: MARKS,
                sent: format!("more than {} marks", Note::MAX_MARKS),
            });
        }

        let to_mark = |json: &RawValue| {
            let MarkEntry { cell, text } = parse(json)?;
            Some(Mark::new(to_cell(cell, grid)?, text.unwrap_or_default()))
        };
        let marks = entries
            .into_iter()
            .take(Note::MAX_MARKS)
            .filter_map(|entry| self.read_field("marks", MARKS, Some(entry), to_mark));
        Some(marks.collect())
    }

    /// Returns the fields as JSON. An empty text is left out.
    pub(super) fn write(self) -> RawThoughts {
        let Note {
            text,
            goal,
            meaning,
            marks,
            ..
        } = self.note.shortened();
        let marks: Vec<_> = marks
            .into_iter()
            .map(|mark| MarkEntry {
                cell: [mark.cell.x, mark.cell.y],
                text: Some(mark.text),
            })
            .collect();

        RawThoughts {
            note: to_raw(Some(text).filter(|text| !text.is_empty())),
            goal: to_raw(goal.map(|cell| [cell.x, cell.y])),
            meaning: to_raw(Some(meaning).filter(|text| !text.is_empty())),
            marks: to_raw(self.replaces_marks.then_some(marks)),
        }
    }
}

fn parse<T: DeserializeOwned>(json: &RawValue) -> Option<T> {
    serde_json::from_str(json.get()).ok()
}

fn to_raw(value: Option<impl Serialize>) -> RawField {
    Some(serde_json::value::to_raw_value(&value?).expect("strings and numbers have a JSON form"))
}

/// Returns the nearest cell of `grid`, or `None` unless both coordinates are whole numbers. A whole
/// number may be written as `3.0`.
fn to_cell([x, y]: [f64; 2], grid: Grid) -> Option<Cell> {
    if x.fract() != 0.0 || y.fract() != 0.0 {
        return None;
    }
    Some(grid.clamp(Cell::new(x as i32, y as i32)))
}

/// Returns a line without the two flaws by which a careless note or goal makes a whole message
/// invalid JSON. Bytes that are not UTF-8 are replaced, and a number such as `NaN` is wrapped in a
/// list of one string, which is a valid value for no field.
pub(super) fn repair(line: &[u8]) -> Vec<u8> {
    let text = String::from_utf8_lossy(line);
    let mut repaired = String::new();
    let mut rest = &*text;
    let mut is_in_string = false;
    let mut is_escaped = false;

    while let Some(character) = rest.chars().next() {
        if !is_in_string
            && let Some(word) = NON_FINITE_NUMBERS
                .iter()
                .find(|&word| rest.starts_with(word))
        {
            repaired += &format!("[\"{word}\"]");
            rest = &rest[word.len()..];
            continue;
        }
        if character == '"' && !is_escaped {
            is_in_string = !is_in_string;
        }
        is_escaped = character == '\\' && !is_escaped;
        repaired.push(character);
        rest = &rest[character.len_utf8()..];
    }
    repaired.into_bytes()
}
