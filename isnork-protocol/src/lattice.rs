//! Numbers the positions that a codebook's words can name.

use ocean_core::{Cell, Sight};

/// The number of lattice points on each side of the central point, along one axis. With 5, every
/// cell in sight has its own point as long as the sight radius is below 6.
const RADIUS: i32 = 5;
/// The number of lattice points along one side.
const SIDE: usize = 2 * RADIUS as usize + 1;

/// A square lattice of numbered points that covers a snorkeler's circle of sight. A codebook's word
/// gives a creature's position as the number of the nearest point.
///
/// The lattice has at most 11 × 11 points, so that words stay short. If the circle is wider than
/// that, the points are spread out, and a position is rounded to the nearest point.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lattice {
    /// The distance between neighbouring points, in cells. It is odd, so that every cell has
    /// exactly one nearest point.
    spacing: i32,
    /// The offset of each point from the snorkeler, indexed by the point's number.
    offsets: Vec<Cell>,
    /// For each row and column of the lattice, the index of that point in `offsets`, or `None` if
    /// no cell in sight rounds to the point.
    numbers: [[Option<u8>; SIDE]; SIDE],
}

impl Lattice {
    /// Returns the finest lattice that covers every cell within `sight`.
    pub(crate) fn new(sight: Sight) -> Self {
        // A point stands for the cells up to `spacing / 2` away from it along each axis.
        let mut spacing = 1;
        while RADIUS * spacing + spacing / 2 < sight.whole_cells() as i32 {
            spacing += 2;
        }
        // Along one axis, this is the distance from the centre to the closest of a point's cells.
        let closest = |coordinate: i32| (coordinate.abs() * spacing - spacing / 2).max(0);

        let mut offsets = Vec::new();
        let mut numbers = [[None; SIDE]; SIDE];
        for y in -RADIUS..=RADIUS {
            for x in -RADIUS..=RADIUS {
                if sight.reaches(Cell::BOAT, Cell::new(closest(x), closest(y))) {
                    let (row, column) = ((y + RADIUS) as usize, (x + RADIUS) as usize);
                    numbers[row][column] = Some(offsets.len() as u8);
                    offsets.push(Cell::new(x * spacing, y * spacing));
                }
            }
        }
        Self {
            spacing,
            offsets,
            numbers,
        }
    }

    /// Returns the number of points. They are numbered from 0.
    #[inline]
    pub(crate) fn point_count(&self) -> u32 {
        self.offsets.len() as u32
    }

    /// Returns the offset from the snorkeler to the point with the number `point`.
    #[inline]
    pub(crate) fn offset(&self, point: u32) -> Cell {
        self.offsets[point as usize]
    }

    /// Returns the number of the point to which `offset` rounds, or `None` if `offset` is too far
    /// out of sight to have a point.
    pub(crate) fn nearest_point(&self, offset: Cell) -> Option<u32> {
        let to_index = |cells: i32| {
            let coordinate = cells
                .saturating_add(self.spacing / 2)
                .div_euclid(self.spacing);
            usize::try_from(coordinate.saturating_add(RADIUS)).ok()
        };
        let row = self.numbers.get(to_index(offset.y)?)?;
        let number = row.get(to_index(offset.x)?)?;
        number.map(u32::from)
    }

    /// Returns the largest distance between a cell and its nearest point, in cells.
    pub(crate) fn max_error(&self) -> f64 {
        f64::from(self.spacing / 2) * std::f64::consts::SQRT_2
    }
}
