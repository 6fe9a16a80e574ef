//! A diver's nine choices, numbered for tables: the steps in the order of [`Direction::ALL`],
//! then waiting.

use isnork_snorkeler::{Cell, Direction};

pub const STEPS: usize = 8;
pub const WAIT: usize = STEPS;
pub const ACTIONS: usize = STEPS + 1;

pub type ActionCosts = [f32; ACTIONS];

pub const STEP_X: [f32; STEPS] = step_components(Cell::new(1, 0));
pub const STEP_Y: [f32; STEPS] = step_components(Cell::new(0, 1));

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

#[derive(Clone, Copy)]
pub struct Effect {
    pub offset: Cell,
    pub minutes: u32,
}

impl Effect {
    /// The offset that an action leads to, and the minutes that it takes.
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

#[derive(Clone, Copy, Debug, Default)]
pub struct PerStep {
    pub straight: f32,
    pub diagonal: f32,
}

impl PerStep {
    #[inline]
    pub fn of(self, step: Direction) -> f32 {
        if step.is_diagonal() {
            self.diagonal
        } else {
            self.straight
        }
    }
}
