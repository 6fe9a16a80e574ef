//! The exchange in each minute: what is new in the view, and the action.

use super::{Flaw, Type, line_of, parse};
use isnork_snorkeler::{
    Action, Briefing, Cell, Direction, Grid, History, LAST_MINUTE, Letter, Note, Sighting, View,
};
use isnork_text::excerpt;
use serde::{Deserialize, Serialize};

/// A replay keeps every note.
const MAX_NOTE_CHARS: usize = 200;

type Pair = [i32; 2];

fn pair(cell: Cell) -> Pair {
    [cell.x, cell.y]
}

#[derive(Serialize, Deserialize)]
struct TurnMessage {
    r#type: Type,
    #[serde(skip_deserializing, skip_serializing_if = "Option::is_none")]
    index: Option<usize>,
    minute: u32,
    can_step: bool,
    cells: Vec<Pair>,
    letters: Vec<Option<char>>,
    creatures: Vec<CreatureEntry>,
}

#[derive(Serialize, Deserialize)]
struct CreatureEntry {
    species: usize,
    id: u32,
    cell: Pair,
    #[serde(skip_serializing_if = "Option::is_none")]
    heading: Option<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct ActionMessage {
    r#type: Type,
    minute: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    step: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    letter: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    goal: Option<Pair>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sleep_until: Option<u32>,
}

/// The host's `turn`. It carries only the history's newest rows; a player keeps what it needs.
pub(crate) fn write_turn(view: &View, names_her: bool) -> Vec<u8> {
    let letters = match view.minute().checked_sub(1) {
        Some(last) => view
            .history()
            .letters_at(last)
            .iter()
            .map(|key| key.map(Letter::to_char))
            .collect(),
        None => vec![None; view.team_cells().len()],
    };
    let entry = |seen: &Sighting| CreatureEntry {
        species: seen.species,
        id: seen.id,
        cell: pair(seen.cell),
        heading: seen.heading.map(|heading| heading.to_string()),
    };
    line_of(&TurnMessage {
        r#type: Type::Turn,
        index: names_her.then(|| view.index()),
        minute: view.minute(),
        can_step: view.can_step(),
        cells: view.team_cells().iter().copied().map(pair).collect(),
        letters,
        creatures: view.creatures().iter().map(entry).collect(),
    })
}

/// The part of a `turn` that the history does not keep.
pub(crate) struct Turn {
    pub(crate) can_step: bool,
    pub(crate) creatures: Vec<Sighting>,
}

impl Turn {
    /// Reads the `turn` that is due in `minute`, and adds it to `history`.
    ///
    /// Strategies trust their view, so what no dive can show is refused here.
    pub(crate) fn read(
        line: &[u8],
        briefing: &Briefing,
        index: usize,
        minute: u32,
        history: &mut History,
    ) -> Result<Self, Flaw> {
        let turn: TurnMessage = parse(line)?;
        let (grid, n) = (briefing.setting().grid(), briefing.setting().n());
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
        let cells = turn
            .cells
            .iter()
            .map(|&cell| cell_on(grid, cell))
            .collect::<Result<Vec<_>, _>>()?;
        let letters = turn
            .letters
            .iter()
            .map(|key| key.map(|key| letter_from(&key.to_string())).transpose());
        let letters = letters.collect::<Result<Vec<_>, _>>()?;
        let creatures = sightings(&turn.creatures, briefing, cells[index])?;
        if minute > 0 {
            let mut moves = history.cells_at(minute - 1).iter().zip(&cells);
            if let Some((from, to)) = moves.find(|&(from, &to)| from.distance_squared(to) > 2) {
                return Err(Flaw::invalid(format_args!(
                    "a snorkeler jumps from {from} to {to}"
                )));
            }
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

fn sightings(
    entries: &[CreatureEntry],
    briefing: &Briefing,
    from: Cell,
) -> Result<Vec<Sighting>, Flaw> {
    let setting = briefing.setting();
    let sighting = |entry: &CreatureEntry| {
        let &CreatureEntry { species, id, .. } = entry;
        if briefing
            .species()
            .get(species)
            .is_none_or(|species| id >= species.max_count)
        {
            return Err(Flaw::invalid(format_args!(
                "the briefing has no species {species} with an id {id}"
            )));
        }
        let cell = cell_on(setting.grid(), entry.cell)?;
        if !setting.sight().reaches(from, cell) {
            return Err(Flaw::invalid(format_args!(
                "a creature at {cell} is out of sight from {from}"
            )));
        }
        let heading = entry
            .heading
            .as_deref()
            .map(|text| direction_from("heading", text))
            .transpose()?;
        Ok(Sighting::new(species, id, cell).heading(heading))
    };
    let mut seen = entries
        .iter()
        .map(sighting)
        .collect::<Result<Vec<_>, _>>()?;
    let who = |seen: &Sighting| (seen.species, seen.id);
    seen.sort_by_key(who);
    if seen
        .array_windows()
        .any(|[one, next]| who(one) == who(next))
    {
        return Err(Flaw::invalid("`creatures` lists one creature twice"));
    }
    Ok(seen)
}

/// What a player's `action` says.
#[derive(Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Answer {
    /// The step and the letter.
    pub action: Action,
    /// The note and the goal.
    pub note: Option<Note>,
    /// What [`Sleep::until`](crate::Sleep::until) takes.
    pub sleep_until: Option<u32>,
}

impl Answer {
    /// Reads the player's `action` for this view.
    pub(crate) fn read(line: &[u8], view: &View, grid: Grid) -> Result<Self, Flaw> {
        // This runs in every turn, so the type is read apart only once something is wrong.
        let message = match parse::<ActionMessage>(line) {
            Ok(message) if message.r#type == Type::Action => message,
            other => Type::Action.expect_in(line).and(other)?,
        };
        check_minute(message.minute, view.minute())?;
        let step = message
            .step
            .map(|text| direction_from("step", &text))
            .transpose()?;
        if step.is_some() && !view.can_step() {
            return Err(Flaw::invalid(
                "illegal move: she is under way, so `step` must be null until `can_step` is true",
            ));
        }
        let letter = message.letter.map(|text| letter_from(&text)).transpose()?;
        let goal = message.goal.map(|[x, y]| grid.clamp(Cell::new(x, y)));
        let note = (message.note.is_some() || goal.is_some()).then(|| {
            let text: String = message
                .note
                .unwrap_or_default()
                .chars()
                .take(MAX_NOTE_CHARS)
                .collect();
            Note::new(text).goal(goal)
        });
        Ok(Self {
            action: Action::new(step).pressing(letter),
            note,
            sleep_until: message.sleep_until,
        })
    }

    /// The player's `action` for this view.
    pub(crate) fn write(self, view: &View) -> Vec<u8> {
        line_of(&ActionMessage {
            r#type: Type::Action,
            minute: view.minute(),
            step: self
                .action
                .step
                .filter(|_| view.can_step())
                .map(|step| step.to_string()),
            letter: self.action.letter.map(|letter| letter.to_string()),
            goal: self.note.as_ref().and_then(|note| note.goal).map(pair),
            note: self.note.map(|note| note.text),
            sleep_until: self.sleep_until,
        })
    }
}

fn check_minute(given: u32, due: u32) -> Result<(), Flaw> {
    if given == due {
        return Ok(());
    }
    Err(Flaw::invalid(format_args!(
        "`minute` is {given} where {due} is due; each minute takes exactly one line"
    )))
}

fn cell_on(grid: Grid, [x, y]: Pair) -> Result<Cell, Flaw> {
    let cell = Cell::new(x, y);
    grid.contains(cell)
        .then_some(cell)
        .ok_or_else(|| Flaw::invalid(format_args!("{cell} is off the grid")))
}

fn direction_from(field: &str, text: &str) -> Result<Direction, Flaw> {
    text.parse()
        .ok()
        .filter(|_| text.bytes().all(|byte| byte.is_ascii_uppercase()))
        .ok_or_else(|| {
            let text = excerpt(text);
            Flaw::invalid(format_args!(
                "illegal {field} \"{text}\": use N, NE, E, SE, S, SW, W, NW or null"
            ))
        })
}

fn letter_from(text: &str) -> Result<Letter, Flaw> {
    match *text.as_bytes() {
        [byte @ b'A'..=b'Z'] => Letter::from_char(byte.into()),
        _ => None,
    }
    .ok_or_else(|| {
        Flaw::invalid(format_args!(
            "illegal letter \"{}\": use one of A to Z, or null",
            excerpt(text)
        ))
    })
}
