//! Actions as numbers.

use isnork_snorkeler::{Action, Direction, Grid, Letter, View};

use crate::Error;

/// The choices of step: a wait, then the directions clockwise from north.
pub const STEPS: usize = 1 + Direction::ALL.len();

/// The number of actions: each step with no letter, then each with A, and so on.
pub const ACTIONS: usize = STEPS * (1 + Letter::COUNT);

/// The action with this number.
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

/// For each action, 1 if its step would be taken.
pub(crate) fn mask(view: &View, grid: Grid) -> [[i8; STEPS]; ACTIONS / STEPS] {
    let mut steps = [1; STEPS];
    for (is_open, step) in steps[1..].iter_mut().zip(Direction::ALL) {
        *is_open = (view.can_step() && grid.step(view.cell(), step).is_some()).into();
    }
    [steps; ACTIONS / STEPS]
}
