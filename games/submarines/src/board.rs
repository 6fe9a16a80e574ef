//! The board: a hexagon of 127 hexagonal cells, in axial coordinates.

use std::{fmt, iter, sync::LazyLock};

pub(crate) const CELLS: usize = 127;
const OMNI_RANGE: u8 = 3;
const DIRECTED_RANGE: usize = 6;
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

static NEIGHBOURS: LazyLock<Vec<[Option<Cell>; 6]>> = LazyLock::new(|| {
    Cell::all()
        .map(|cell| STEPS.map(|(q, r)| Cell::at(cell.q() + q, cell.r() + r)))
        .collect()
});

/// A cell of the board. Cells are numbered by `r`, then `q`, and displayed as `(q,r)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cell(u8);

impl Cell {
    /// The largest size of `q`, `r` and `q + r`.
    pub const RADIUS: i8 = 6;

    /// The cell with this number, from 0 to 126.
    pub fn numbered(number: u8) -> Option<Self> {
        if usize::from(number) < CELLS {
            Some(Self(number))
        } else {
            None
        }
    }

    /// The cell at these coordinates, if it is on the board.
    pub fn at(q: i8, r: i8) -> Option<Self> {
        COORDINATES
            .binary_search(&(r, q))
            .ok()
            .map(|number| Self(number as u8))
    }

    /// Every cell, in order.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..CELLS as u8).map(Self)
    }

    /// Its number, as sent in frames.
    pub fn number(self) -> u8 {
        self.0
    }

    /// The coordinate that grows eastwards.
    pub fn q(self) -> i8 {
        COORDINATES[self.index()].1
    }

    /// The coordinate that grows south-eastwards.
    pub fn r(self) -> i8 {
        COORDINATES[self.index()].0
    }

    /// The fewest steps to `other`.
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

/// One of six directions, numbered clockwise from east.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Heading(u8);

impl Heading {
    /// Every heading, in order.
    pub const ALL: [Self; 6] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5)];

    /// The heading with this number, from 0 to 5.
    pub fn numbered(number: u8) -> Option<Self> {
        Self::ALL.get(usize::from(number)).copied()
    }

    /// Its number, as sent in frames.
    pub fn number(self) -> u8 {
        self.0
    }

    /// The heading 60° anticlockwise.
    pub fn left(self) -> Self {
        Self((self.0 + 5) % 6)
    }

    /// The heading 60° clockwise.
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
    /// Its cell.
    pub cell: Cell,
    /// Its heading.
    pub heading: Heading,
}

impl Pose {
    /// The cells straight ahead, from the nearest to the edge of the board.
    pub fn ahead(self) -> impl Iterator<Item = Cell> + Clone {
        let next = move |cell: &Cell| NEIGHBOURS[cell.index()][self.heading.index()];
        iter::successors(next(&self.cell), next)
    }
}

/// A sonar ping, from the sender's place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ping {
    /// Covers every cell within 3 steps.
    Omni(Cell),
    /// Covers the sender's cell and 6 cells ahead.
    Directed(Pose),
}

impl Ping {
    /// The sender's cell.
    pub fn origin(self) -> Cell {
        match self {
            Self::Omni(cell) | Self::Directed(Pose { cell, .. }) => cell,
        }
    }

    /// Whether a submarine on `cell` is in range.
    pub fn covers(self, cell: Cell) -> bool {
        match self {
            Self::Omni(origin) => origin.distance(cell) <= OMNI_RANGE,
            Self::Directed(pose) => {
                pose.cell == cell || pose.ahead().take(DIRECTED_RANGE).any(|ahead| ahead == cell)
            }
        }
    }

    /// The cells in range.
    pub fn area(self) -> impl Iterator<Item = Cell> {
        Cell::all().filter(move |&cell| self.covers(cell))
    }
}
