//! The numbering of actions, and the mask that says which actions are available.

use isnork_snorkeler::{Action, Direction, Grid, Letter, View};

use crate::Error;

/// The number of choices of step. Choice 0 is to wait, and choices 1 to 8 are the directions,
/// clockwise from north.
pub const STEPS: usize = 1 + Direction::ALL.len();

/// The number of actions, which is one for each combination of a choice of step and a choice of
/// letter. [`action()`] explains the numbering.
pub const ACTIONS: usize = STEPS * (1 + Letter::COUNT);

/// Converts an action's number to the action.
///
/// The number is `step + STEPS * letter`. `step` is 0 to wait, or 1 to 8 for the directions
/// clockwise from north. `letter` is 0 for no letter, or 1 to 26 for A to Z.
///
/// # Errors
///
/// Returns [`Error::Action`] if `number` is negative, or is [`ACTIONS`] or more.
pub fn action(number: i64) -> Result<Action, Error> {
    let index = match usize::try_from(number) {
        Ok(index) if index < ACTIONS => index,
        _ => return Err(Error::Action(number)),
    };
    let step = match index % STEPS {
        0 => None,
        choice => Some(Direction::ALL[choice - 1]),
    };
    let letter = match index / STEPS {
        0 => None,
        choice => Letter::from_index(choice - 1),
    };
    Ok(Action::new(step).pressing(letter))
}

/// Returns which numbered actions are available to the snorkeler who has `view`. The mask has a row
/// for each choice of letter, and a column for each choice of step.
///
/// An entry is 0 if the action's step would be ignored, because the snorkeler is in the middle of a
/// step or would leave the grid. Otherwise it is 1.
pub(crate) fn mask(view: &View, grid: Grid) -> [[i8; STEPS]; ACTIONS / STEPS] {
    let mut steps = [1; STEPS];
    for (is_open, step) in steps[1..].iter_mut().zip(Direction::ALL) {
        *is_open = (view.can_step() && grid.step(view.cell(), step).is_some()).into();
    }
    [steps; ACTIONS / STEPS]
}
