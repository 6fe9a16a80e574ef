//! The conditions of a game (board size, number of Friends and optional rules), and the geometry
//! of the wrapping board.

use std::fmt;
use std::num::NonZeroU32;

use serde::{Deserialize, Serialize};

use crate::{Error, Step};

/// A position on the board. A player is never told the position of its Friend.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cell {
    /// The column, counted from 0 at the west edge.
    pub x: u32,
    /// The row, counted from 0 at the north edge.
    pub y: u32,
}

/// The conditions of a game: the board's size, the number of Friends and the optional rules.
///
/// The constructors and deserialization check the limits, so a `Setting` is always valid.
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
    /// The largest allowed width or height of a board, in cells.
    pub const MAX_SIDE: u32 = 1_000;
    /// The largest allowed product of width, height and number of Friends. The limit bounds a
    /// game's memory, because every cell can hold a trace of every Friend.
    pub const MAX_TRACES: u64 = 100_000_000;
    /// By default, an unfinished game is cut off after this many rounds per cell of the board.
    pub const CUTOFF_PER_CELL: u32 = 100;
    /// The boards of the standard grid, as `(width, height)`.
    ///
    /// The standard grid is the set of settings that `tournament` and `tune` play by default. It
    /// pairs each board with each of [`Self::GRID_FRIENDS`] and [`Self::GRID_DENSITIES`].
    pub const GRID_BOARDS: [(u32, u32); 4] = [(10, 10), (25, 25), (50, 50), (60, 20)];
    /// The fixed numbers of Friends that play on each of [`Self::GRID_BOARDS`].
    pub const GRID_FRIENDS: [usize; 2] = [2, 9];
    /// The densities, in Friends per cell, at which each of [`Self::GRID_BOARDS`] is played.
    pub const GRID_DENSITIES: [f64; 4] = [0.05, 0.25, 0.6, 1.0];

    /// Creates a setting with the standard rules: a Friend leaves only its own trace, and traces
    /// never expire.
    ///
    /// # Errors
    /// Fails if a side is 0 or above [`Self::MAX_SIDE`], if there are no Friends or more Friends
    /// than cells, or if the game would exceed [`Self::MAX_TRACES`].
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

    /// Creates a setting in which the fraction `density` of the cells start with a Friend.
    ///
    /// The number of Friends is rounded, and is at least two unless the board has only one cell.
    ///
    /// # Errors
    /// Fails unless `density` is above 0 and at most 1, and wherever [`Self::new`] fails.
    pub fn at_density(width: u32, height: u32, density: f64) -> Result<Self, Error> {
        if !(density > 0.0 && density <= 1.0) {
            return Err(Error::Density(density));
        }
        let cells = Self::new(width, height, 1)?.cells();
        let friends = (density * cells as f64).round() as usize;
        Self::new(width, height, friends.max(2).min(cells))
    }

    /// Sets whether a Friend leaves a trace of every piece that it knows, instead of only its own.
    #[must_use]
    pub fn with_carried_traces(mut self, carried: bool) -> Self {
        self.carried_traces = carried;
        self
    }

    /// Makes each trace expire this many rounds after it was last laid. With `None`, traces are
    /// permanent.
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

    /// Returns the number of columns of the board.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// Returns the number of rows of the board.
    pub fn height(&self) -> u32 {
        self.height
    }

    /// Returns the number of Friends, which is also the number of pieces.
    pub fn friends(&self) -> usize {
        self.friends
    }

    /// Returns the features `width`, `height`, `n` and `density`. A `[[case]]` in a parameter file
    /// can test them, to give a strategy different values in different settings.
    pub fn features(&self) -> isnork_parameters::Features {
        isnork_parameters::Features::new()
            .with("width", self.width().into())
            .with("height", self.height().into())
            .with("n", self.friends() as f64)
            .with("density", self.density())
    }

    /// Returns the number of cells on the board.
    pub fn cells(&self) -> usize {
        (self.width * self.height) as usize
    }

    /// Returns the larger of the board's width and height. A parameter whose unit is "× M" is a
    /// multiple of this length.
    pub fn long_side(&self) -> u32 {
        self.width.max(self.height)
    }

    /// Returns the number of Friends per cell, which is at most 1.
    pub fn density(&self) -> f64 {
        self.friends as f64 / self.cells() as f64
    }

    /// Returns whether a Friend leaves a trace of every piece that it knows.
    pub fn carried_traces(&self) -> bool {
        self.carried_traces
    }

    /// Returns the number of rounds for which a trace lasts, or `None` if traces are permanent.
    pub fn trace_life(&self) -> Option<NonZeroU32> {
        self.trace_life
    }

    /// Returns the number of rounds after which an unfinished game is cut off.
    pub fn cutoff(&self) -> u32 {
        self.cutoff
    }

    /// Returns the cell to which `step` leads from `cell`, wrapping around the board's edges.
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

    /// Returns the shortest displacement `(dx, dy)` from one cell to another, which may cross an
    /// edge of the board.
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

    /// Returns a cell's index in an array that stores the board row by row.
    pub(crate) fn index(&self, cell: Cell) -> usize {
        (cell.y * self.width + cell.x) as usize
    }

    /// Returns the indices of the 3×3 cells centred on `centre`, in the order of [`Step::ALL`].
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

/// The fields of a [`Setting`] as they are deserialized, before the limits have been checked.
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
