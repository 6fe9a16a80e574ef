//! The messages in each minute: reads the host's `turn`, and reads and writes the player's `action`.

use super::thoughts::{RawField, RawThoughts, repair};
use super::{Flaw, MessageType, Thoughts, parse, to_line};
use isnork_snorkeler::{
    Action, Briefing, Cell, Direction, Grid, History, LAST_MINUTE, Letter, Sighting, View,
};
use isnork_text::excerpt;
use serde::{Deserialize, Serialize};

/// The JSON form of a cell, `[x, y]`.
type Pair = [i32; 2];

/// The JSON form of a `turn`.
#[derive(Deserialize)]
struct TurnMessage {
    minute: u32,
    can_step: bool,
    cells: Vec<Pair>,
    letters: Vec<Option<char>>,
    creatures: Vec<CreatureEntry>,
}

/// The JSON form of one creature in a `turn`.
#[derive(Deserialize)]
struct CreatureEntry {
    species: usize,
    id: u32,
    cell: Pair,
    heading: Option<String>,
}

/// The JSON form of an `action`.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ActionMessage {
    r#type: MessageType,
    minute: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    letter: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: RawField,
    #[serde(skip_serializing_if = "Option::is_none")]
    goal: RawField,
    #[serde(skip_serializing_if = "Option::is_none")]
    meaning: RawField,
    #[serde(skip_serializing_if = "Option::is_none")]
    marks: RawField,
    #[serde(skip_serializing_if = "Option::is_none")]
    sleep_until: Option<u32>,
}

/// The contents of a `turn` message, apart from the team's cells and letters, which `Turn::read`
/// stores in a `History` instead.
pub(crate) struct Turn {
    pub(crate) can_step: bool,
    /// The creatures in sight, ordered by species and id.
    pub(crate) creatures: Vec<Sighting>,
}

impl Turn {
    /// Parses the `turn` message that the snorkeler with this `index` expects in `minute`, and adds
    /// its cells and letters to `history`.
    ///
    /// Strategies trust their view, so a turn that no real dive could produce is refused here.
    pub(crate) fn read(
        line: &[u8],
        briefing: &Briefing,
        index: usize,
        minute: u32,
        history: &mut History,
    ) -> Result<Self, Flaw> {
        let turn: TurnMessage = parse(line)?;
        let grid = briefing.setting().grid();
        let n = briefing.setting().n();

        if minute > LAST_MINUTE {
            return Err(Flaw::invalid(format_args!(
                "the dive ended with minute {LAST_MINUTE}"
            )));
        }
        check_minute(turn.minute, minute)?;
        if turn.cells.len() != n || turn.letters.len() != n {
            return Err(Flaw::invalid(format_args!(
                "`cells` and `letters` must each have n = {n} entries"
            )));
        }

        let mut cells = Vec::with_capacity(n);
        for &cell in &turn.cells {
            cells.push(read_cell(cell, grid)?);
        }
        let mut letters = Vec::with_capacity(n);
        for letter in &turn.letters {
            letters.push(match letter {
                Some(character) => Some(read_letter(&character.to_string())?),
                None => None,
            });
        }
        let creatures = read_sightings(&turn.creatures, briefing, cells[index])?;

        if minute > 0 {
            check_moves(history.cells_at(minute - 1), &cells)?;
            history.record_letters(&letters);
        } else if cells.iter().any(|&cell| cell != Cell::BOAT) {
            return Err(Flaw::invalid("every snorkeler starts at (0, 0)"));
        }
        history.record_cells(&cells);

        Ok(Self {
            can_step: turn.can_step,
            creatures,
        })
    }
}

/// Checks that no snorkeler has moved by more than one step since the previous minute.
fn check_moves(before: &[Cell], after: &[Cell]) -> Result<(), Flaw> {
    for (from, &to) in before.iter().zip(after) {
        // The longest step is a diagonal one, whose squared length is 2.
        if from.distance_squared(to) > 2 {
            return Err(Flaw::invalid(format_args!(
                "a snorkeler jumps from {from} to {to}"
            )));
        }
    }
    Ok(())
}

/// Checks the creatures that a snorkeler at `viewer` is shown, and sorts them by species and id.
fn read_sightings(
    entries: &[CreatureEntry],
    briefing: &Briefing,
    viewer: Cell,
) -> Result<Vec<Sighting>, Flaw> {
    let mut sightings = entries
        .iter()
        .map(|entry| read_sighting(entry, briefing, viewer))
        .collect::<Result<Vec<_>, _>>()?;

    let identity = |sighting: &Sighting| (sighting.species, sighting.id);
    sightings.sort_by_key(identity);
    let has_duplicate = sightings
        .array_windows()
        .any(|[first, second]| identity(first) == identity(second));
    if has_duplicate {
        return Err(Flaw::invalid("`creatures` lists one creature twice"));
    }
    Ok(sightings)
}

/// Checks that a creature exists in this dive, and that it is in sight from `viewer`.
fn read_sighting(
    entry: &CreatureEntry,
    briefing: &Briefing,
    viewer: Cell,
) -> Result<Sighting, Flaw> {
    let &CreatureEntry { species, id, .. } = entry;
    let exists = briefing
        .species()
        .get(species)
        .is_some_and(|species| id < species.max_count);
    if !exists {
        return Err(Flaw::invalid(format_args!(
            "the briefing has no species {species} with an id {id}"
        )));
    }

    let setting = briefing.setting();
    let cell = read_cell(entry.cell, setting.grid())?;
    if !setting.sight().reaches(viewer, cell) {
        return Err(Flaw::invalid(format_args!(
            "a creature at {cell} is out of sight from {viewer}"
        )));
    }

    let heading = match &entry.heading {
        Some(text) => Some(read_direction("heading", text)?),
        None => None,
    };
    Ok(Sighting::new(species, id, cell).heading(heading))
}

/// The contents of a player's `action` message, which is its answer to a `turn`.
#[derive(Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// The step that the snorkeler takes, and the letter that she presses.
    pub action: Action,
    /// The fields that only the replay shows. A [`Notebook`](crate::Notebook) reads them.
    pub(crate) thoughts: Thoughts,
    /// The minute until which the snorkeler wants to get no turns. Pass it to
    /// [`Sleep::until`](crate::Sleep::until).
    pub sleep_until: Option<u32>,
}

impl Answer {
    /// Parses a player's `action` message, and checks that the action is legal in `view`.
    pub(crate) fn read(line: &[u8], view: &View, grid: Grid) -> Result<Self, Flaw> {
        // A wrong `type` is the most useful error to report. Checking it takes a second parse, and
        // this code runs in every turn, so the check is made only when something is wrong.
        let parsed =
            parse::<ActionMessage>(line).or_else(|flaw| parse(&repair(line)).map_err(|_| flaw));
        if !matches!(&parsed, Ok(message) if message.r#type == MessageType::Action) {
            MessageType::Action.expect_in(line)?;
        }
        let message = parsed?;
        check_minute(message.minute, view.minute())?;

        let step = match &message.step {
            Some(text) => Some(read_direction("step", text)?),
            None => None,
        };
        if step.is_some() && !view.can_step() {
            return Err(Flaw::invalid(
                "illegal move: she is under way, so `step` must be null until `can_step` is true",
            ));
        }
        let letter = message.letter.as_deref().map(read_letter).transpose()?;

        let thoughts = RawThoughts {
            note: message.note,
            goal: message.goal,
            meaning: message.meaning,
            marks: message.marks,
        };

        Ok(Self {
            action: Action::new(step).pressing(letter),
            thoughts: Thoughts::read(thoughts, grid),
            sleep_until: message.sleep_until,
        })
    }

    /// Returns the line of the `action` message that answers `view`.
    pub(crate) fn write(self, view: &View) -> Vec<u8> {
        // A Rust strategy may return a step while she is under way, but the protocol forbids that.
        let step = if view.can_step() {
            self.action.step
        } else {
            None
        };
        let thoughts = self.thoughts.write();
        to_line(&ActionMessage {
            r#type: MessageType::Action,
            minute: view.minute(),
            step: step.map(|step| step.to_string()),
            letter: self.action.letter.map(|letter| letter.to_string()),
            note: thoughts.note,
            goal: thoughts.goal,
            meaning: thoughts.meaning,
            marks: thoughts.marks,
            sleep_until: self.sleep_until,
        })
    }
}

fn check_minute(given: u32, due: u32) -> Result<(), Flaw> {
    if given != due {
        return Err(Flaw::invalid(format_args!(
            "`minute` is {given} where {due} is due; each minute takes exactly one line"
        )));
    }
    Ok(())
}

/// Converts a pair into a cell, which must be on the grid.
fn read_cell([x, y]: Pair, grid: Grid) -> Result<Cell, Flaw> {
    let cell = Cell::new(x, y);
    if !grid.contains(cell) {
        return Err(Flaw::invalid(format_args!("{cell} is off the grid")));
    }
    Ok(cell)
}

/// Parses a direction such as `NE`, which must be in upper case. `field` is the name of the JSON
/// field that held `text`, for the error message.
fn read_direction(field: &str, text: &str) -> Result<Direction, Flaw> {
    let is_upper_case = text.bytes().all(|byte| byte.is_ascii_uppercase());
    match text.parse() {
        Ok(direction) if is_upper_case => Ok(direction),
        _ => Err(Flaw::invalid(format_args!(
            "illegal {field} \"{}\": use N, NE, E, SE, S, SW, W, NW or null",
            excerpt(text)
        ))),
    }
}

/// Parses a single upper-case letter.
fn read_letter(text: &str) -> Result<Letter, Flaw> {
    if let [byte @ b'A'..=b'Z'] = *text.as_bytes()
        && let Some(letter) = Letter::from_char(byte.into())
    {
        return Ok(letter);
    }
    Err(Flaw::invalid(format_args!(
        "illegal letter \"{}\": use one of A to Z, or null",
        excerpt(text)
    )))
}
