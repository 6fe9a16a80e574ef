//! A diver's nine possible actions, numbered so that they can index tables.
//!
//! Actions 0 to 7 are the steps, in the order of [`Direction::ALL`]. The even ones are straight and
//! the odd ones are diagonal. Action 8 is to wait for a minute.

use isnork_snorkeler::{Cell, Direction};

/// The number of actions that are steps.
pub const STEPS: usize = 8;
/// The action of waiting for a minute.
pub const WAIT: usize = STEPS;
/// The number of actions.
pub const ACTIONS: usize = STEPS + 1;

/// A cost for each action.
pub type ActionCosts = [f32; ACTIONS];

/// The cells east that each step leads, ready to be loaded as a SIMD vector.
pub const STEP_X: [f32; STEPS] = step_components(Cell::new(1, 0));
/// The cells north that each step leads, ready to be loaded as a SIMD vector.
pub const STEP_Y: [f32; STEPS] = step_components(Cell::new(0, 1));

/// Returns how far each step leads along `axis`, which is a vector of length 1.
const fn step_components(axis: Cell) -> [f32; STEPS] {
    let mut components = [0.0; STEPS];
    let mut step = 0;
    while step < STEPS {
        let offset = Direction::ALL[step].offset();
        components[step] = (offset.x * axis.x + offset.y * axis.y) as f32;
        step += 1;
    }
    components
}

/// Where an action leads, and how long it takes.
#[derive(Clone, Copy)]
pub struct Effect {
    /// The diver's cell after the action minus her cell before it.
    pub offset: Cell,
    pub minutes: u32,
}

impl Effect {
    #[inline]
    pub fn of(action: usize) -> Self {
        match Direction::ALL.get(action) {
            Some(step) => Self {
                offset: step.offset(),
                minutes: step.minutes(),
            },
            None => Self {
                offset: Cell::new(0, 0),
                minutes: 1,
            },
        }
    }
}

/// A quantity that has one value for a straight step and another for a diagonal step.
#[derive(Clone, Copy, Debug, Default)]
pub struct PerStep {
    pub straight: f32,
    pub diagonal: f32,
}

impl PerStep {
    /// Returns the value for `step`.
    #[inline]
    pub fn of(self, step: Direction) -> f32 {
        if step.is_diagonal() {
            self.diagonal
        } else {
            self.straight
        }
    }
}
