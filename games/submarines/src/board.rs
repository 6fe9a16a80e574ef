//! The geometry of the board: cells, headings and the areas that sonar pings cover.
//!
//! The board is a hexagon of 127 hexagonal cells. A cell has the axial coordinates `(q,r)`, where
//! `q` grows to the east, `r` grows to the south-east, and the centre is `(0,0)`.

use std::{fmt, iter, sync::LazyLock};

/// The number of cells on the board.
pub(crate) const CELLS: usize = 127;
/// The distance in cells that an omnidirectional ping reaches.
const OMNI_RANGE: u8 = 3;
/// The number of cells ahead that a directed ping reaches.
const DIRECTED_RANGE: usize = 6;
/// The change in `(q, r)` from one step along each heading.
const STEPS: [(i8, i8); 6] = [(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)];

/// The coordinates of each cell, indexed by the cell's number. They are stored as `(r, q)`, so
/// that the list is sorted and [`Cell::at`] can use a binary search.
static COORDINATES: LazyLock<Vec<(i8, i8)>> = LazyLock::new(|| {
    let span = -Cell::RADIUS..=Cell::RADIUS;
    let mut coordinates = Vec::new();
    for r in span.clone() {
        for q in span.clone() {
            if span.contains(&(q + r)) {
                coordinates.push((r, q));
            }
        }
    }
    coordinates
});

/// Each cell's neighbour along each heading, or `None` at the edge of the board.
static NEIGHBOURS: LazyLock<Vec<[Option<Cell>; 6]>> = LazyLock::new(|| {
    Cell::all()
        .map(|cell| STEPS.map(|(q, r)| Cell::at(cell.q() + q, cell.r() + r)))
        .collect()
});

/// One of the board's 127 hexagonal cells, displayed by its coordinates as `(q,r)`.
///
/// Cells are numbered row by row: in order of `r`, and within a row in order of `q`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u8);

impl Cell {
    /// The distance in cells from the centre to the edge. On the board, the absolute values of `q`,
    /// `r` and `q + r` are all at most this radius.
    pub const RADIUS: i8 = 6;

    /// Returns the cell with this number, or `None` if the number is above 126.
    pub fn numbered(number: u8) -> Option<Self> {
        if usize::from(number) < CELLS {
            Some(Self(number))
        } else {
            None
        }
    }

    /// Returns the cell at these coordinates, or `None` if they are off the board.
    pub fn at(q: i8, r: i8) -> Option<Self> {
        COORDINATES
            .binary_search(&(r, q))
            .ok()
            .map(|number| Self(number as u8))
    }

    /// Returns all the board's cells, in order of their numbers.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..CELLS as u8).map(Self)
    }

    /// Returns the cell's number, from 0 to 126, which is how frames refer to a cell.
    pub fn number(self) -> u8 {
        self.0
    }

    /// Returns the cell's `q` coordinate, which grows to the east.
    pub fn q(self) -> i8 {
        COORDINATES[self.index()].1
    }

    /// Returns the cell's `r` coordinate, which grows to the south-east.
    pub fn r(self) -> i8 {
        COORDINATES[self.index()].0
    }

    /// Returns the fewest steps between neighbouring cells that lead from this cell to `other`.
    pub fn distance(self, other: Self) -> u8 {
        let (q, r) = (self.q() - other.q(), self.r() - other.r());
        q.abs().max(r.abs()).max((q + r).abs()).unsigned_abs()
    }

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({},{})", self.q(), self.r())
    }
}

/// One of the six directions in which a submarine can point. Headings are numbered clockwise from
/// 0, which is east.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Heading(u8);

impl Heading {
    /// All six headings, in order of their numbers.
    pub const ALL: [Self; 6] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5)];

    /// Returns the heading with this number, or `None` if the number is above 5.
    pub fn numbered(number: u8) -> Option<Self> {
        Self::ALL.get(usize::from(number)).copied()
    }

    /// Returns the heading's number, from 0 to 5, which is how frames refer to a heading.
    pub fn number(self) -> u8 {
        self.0
    }

    /// Returns the heading after a turn of 60° anticlockwise.
    pub fn left(self) -> Self {
        Self((self.0 + 5) % 6)
    }

    /// Returns the heading after a turn of 60° clockwise.
    pub fn right(self) -> Self {
        Self((self.0 + 1) % 6)
    }

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

impl fmt::Display for Heading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NAMES: [&str; 6] = [
            "east",
            "south-east",
            "south-west",
            "west",
            "north-west",
            "north-east",
        ];
        f.write_str(NAMES[self.index()])
    }
}

/// Where a submarine is and which way it points.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Pose {
    /// The cell that the submarine is on.
    pub cell: Cell,
    /// The direction in which the submarine points.
    pub heading: Heading,
}

impl Pose {
    /// Returns the cells straight ahead of the submarine, from the nearest cell to the edge of the
    /// board.
    pub fn ahead(self) -> impl Iterator<Item = Cell> + Clone {
        let next = move |cell: &Cell| NEIGHBOURS[cell.index()][self.heading.index()];
        iter::successors(next(&self.cell), next)
    }
}

/// A sonar ping, which reveals the submarines in an area around or ahead of its sender.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ping {
    /// An omnidirectional ping from this cell. It covers every cell within 3 steps.
    Omni(Cell),
    /// A directed ping from this pose. It covers the sender's cell and the 6 cells straight ahead.
    Directed(Pose),
}

impl Ping {
    /// Returns the cell from which the ping was sent.
    pub fn origin(self) -> Cell {
        match self {
            Self::Omni(cell) | Self::Directed(Pose { cell, .. }) => cell,
        }
    }

    /// Returns whether the ping reaches a submarine on `cell`.
    pub fn covers(self, cell: Cell) -> bool {
        match self {
            Self::Omni(origin) => origin.distance(cell) <= OMNI_RANGE,
            Self::Directed(pose) => {
                pose.cell == cell || pose.ahead().take(DIRECTED_RANGE).any(|ahead| ahead == cell)
            }
        }
    }

    /// Returns all the cells that the ping reaches.
    pub fn area(self) -> impl Iterator<Item = Cell> {
        Cell::all().filter(move |&cell| self.covers(cell))
    }
}
