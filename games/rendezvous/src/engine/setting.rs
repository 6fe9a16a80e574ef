use std::fmt;
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use crate::{Error, Step};

/// A place on the board. Players are never told theirs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    /// Column, from 0 in the west.
    pub x: u32,
    /// Row, from 0 in the north.
    pub y: u32,
}

/// The board, the number of Friends and the optional rules. A `Setting` is always valid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Setting {
    width: u32,
    height: u32,
    friends: usize,
    carried_traces: bool,
    trace_life: Option<NonZeroU32>,
    cutoff: u32,
}

impl Setting {
    /// The longest side of a board.
    pub const MAX_SIDE: u32 = 1_000;
    /// The most that width × height × Friends may be: a cell can hold a trace of every Friend.
    pub const MAX_TRACES: u64 = 100_000_000;
    /// Unless told otherwise, a game is cut off after this many rounds for each cell.
    pub const CUTOFF_PER_CELL: u32 = 100;
    /// The widths and heights in the grid on which the built-in players are compared.
    pub const GRID_BOARDS: [(u32, u32); 4] = [(10, 10), (25, 25), (50, 50), (60, 20)];
    /// The numbers of Friends in the grid on which the built-in players are compared.
    pub const GRID_FRIENDS: [usize; 2] = [2, 9];
    /// The densities in the grid on which the built-in players are compared.
    pub const GRID_DENSITIES: [f64; 4] = [0.05, 0.25, 0.6, 1.0];

    /// The standard rules: permanent traces of the visitor alone.
    pub fn new(width: u32, height: u32, friends: usize) -> Result<Self, Error> {
        for (name, cells) in [("width", width), ("height", height)] {
            if !(1..=Self::MAX_SIDE).contains(&cells) {
                return Err(Error::Side { name, cells });
            }
        }

        let cells = width * height;
        if friends == 0 {
            return Err(Error::NoFriends);
        }
        if friends > cells as usize {
            return Err(Error::Crowded {
                width,
                height,
                friends,
            });
        }
        if u64::from(cells) * friends as u64 > Self::MAX_TRACES {
            return Err(Error::TooLarge {
                width,
                height,
                friends,
            });
        }

        Ok(Self {
            width,
            height,
            friends,
            carried_traces: false,
            trace_life: None,
            cutoff: Self::CUTOFF_PER_CELL * cells,
        })
    }

    /// A board with this share of its cells filled: rounded, and two Friends at least if they fit.
    pub fn at_density(width: u32, height: u32, density: f64) -> Result<Self, Error> {
        if !(density > 0.0 && density <= 1.0) {
            return Err(Error::Density(density));
        }
        let cells = Self::new(width, height, 1)?.cells();
        let friends = (density * cells as f64).round() as usize;
        Self::new(width, height, friends.max(2).min(cells))
    }

    /// Whether a Friend leaves a trace of every piece that it carries, instead of its own alone.
    #[must_use]
    pub fn with_carried_traces(mut self, carried: bool) -> Self {
        self.carried_traces = carried;
        self
    }

    /// Makes a trace vanish this many rounds after the last visit.
    #[must_use]
    pub fn with_trace_life(mut self, rounds: Option<NonZeroU32>) -> Self {
        self.trace_life = rounds;
        self
    }

    /// Cuts an unfinished game off after this many rounds.
    #[must_use]
    pub fn with_cutoff(mut self, rounds: u32) -> Self {
        self.cutoff = rounds;
        self
    }

    /// Columns.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Rows.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// The number of Friends, and so of pieces.
    pub fn friends(&self) -> usize {
        self.friends
    }

    /// The numbers that a parameter file's cases may test.
    pub fn features(&self) -> isnork_parameters::Features {
        isnork_parameters::Features::new()
            .with("width", self.width().into())
            .with("height", self.height().into())
            .with("n", self.friends() as f64)
            .with("density", self.density())
    }

    /// Width × height.
    pub fn cells(&self) -> usize {
        (self.width * self.height) as usize
    }

    /// The larger of width and height.
    pub fn long_side(&self) -> u32 {
        self.width.max(self.height)
    }

    /// Friends for each cell, up to 1.
    pub fn density(&self) -> f64 {
        self.friends as f64 / self.cells() as f64
    }

    /// See [`Self::with_carried_traces`].
    pub fn carried_traces(&self) -> bool {
        self.carried_traces
    }

    /// See [`Self::with_trace_life`].
    pub fn trace_life(&self) -> Option<NonZeroU32> {
        self.trace_life
    }

    /// See [`Self::with_cutoff`].
    pub fn cutoff(&self) -> u32 {
        self.cutoff
    }

    /// Where a step from a cell of this board leads, wrapping at the edges.
    #[inline]
    pub fn neighbour(&self, cell: Cell, step: Step) -> Cell {
        let wrap = |at: u32, by: i32, size: u32| match at.checked_add_signed(by) {
            None => size - 1,
            Some(to) if to >= size => 0,
            Some(to) => to,
        };
        Cell {
            x: wrap(cell.x, step.dx(), self.width),
            y: wrap(cell.y, step.dy(), self.height),
        }
    }

    /// The shortest displacement from one cell to another.
    pub(crate) fn displacement(&self, from: Cell, to: Cell) -> (i32, i32) {
        let shortest = |from: u32, to: u32, size: u32| {
            let ahead = (to + size - from) % size;
            if ahead > size / 2 {
                ahead as i32 - size as i32
            } else {
                ahead as i32
            }
        };
        (
            shortest(from.x, to.x, self.width),
            shortest(from.y, to.y, self.height),
        )
    }

    pub(crate) fn index(&self, cell: Cell) -> usize {
        (cell.y * self.width + cell.x) as usize
    }

    /// The indices of the 3×3 cells round one, in the order of [`Step::ALL`].
    #[inline]
    pub(crate) fn window(&self, centre: Cell) -> [usize; 9] {
        let first = self.neighbour(centre, Step::NorthWest);
        let last = self.neighbour(centre, Step::SouthEast);
        let columns = [first.x, centre.x, last.x];
        let row_starts = [first.y, centre.y, last.y].map(|y| y * self.width);
        std::array::from_fn(|i| (row_starts[i / 3] + columns[i % 3]) as usize)
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}x{} n={}", self.width, self.height, self.friends)
    }
}

#[derive(Deserialize)]
struct Unchecked {
    width: u32,
    height: u32,
    friends: usize,
    carried_traces: bool,
    trace_life: Option<NonZeroU32>,
    cutoff: u32,
}

impl TryFrom<Unchecked> for Setting {
    type Error = Error;

    fn try_from(raw: Unchecked) -> Result<Self, Error> {
        Ok(Self::new(raw.width, raw.height, raw.friends)?
            .with_carried_traces(raw.carried_traces)
            .with_trace_life(raw.trace_life)
            .with_cutoff(raw.cutoff))
    }
}
