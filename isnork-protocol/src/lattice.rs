//! The offsets that a word can name: the disc of sight, thinned to a lattice when it is large.

use ocean_core::{Cell, Sight};

/// Lattice points from the centre to the edge. With 5, sight up to r = 5 is exact.
const HALF: i32 = 5;
const SIDE: usize = 2 * HALF as usize + 1;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Places {
    /// Cells between lattice points. It is odd, so that every cell has one nearest point.
    spacing: i32,
    offsets: Vec<Cell>,
    numbers: [[Option<u8>; SIDE]; SIDE],
}

impl Places {
    pub(crate) fn new(sight: Sight) -> Self {
        let slack = |spacing: i32| spacing / 2;
        let mut spacing = 1;
        while HALF * spacing + slack(spacing) < sight.whole_cells() as i32 {
            spacing += 2;
        }
        let mut places = Self {
            spacing,
            offsets: Vec::new(),
            numbers: [[None; SIDE]; SIDE],
        };
        for y in -HALF..=HALF {
            for x in -HALF..=HALF {
                let nearest = |steps: i32| (steps.abs() * spacing - slack(spacing)).max(0);
                if sight.reaches(Cell::BOAT, Cell::new(nearest(x), nearest(y))) {
                    places.numbers[(y + HALF) as usize][(x + HALF) as usize] =
                        Some(places.offsets.len() as u8);
                    places.offsets.push(Cell::new(x * spacing, y * spacing));
                }
            }
        }
        places
    }

    #[inline]
    pub(crate) fn count(&self) -> u32 {
        self.offsets.len() as u32
    }

    #[inline]
    pub(crate) fn offset(&self, number: u32) -> Cell {
        self.offsets[number as usize]
    }

    pub(crate) fn number(&self, offset: Cell) -> Option<u32> {
        let nearest = |cells: i32| {
            let steps = cells
                .saturating_add(self.spacing / 2)
                .div_euclid(self.spacing);
            usize::try_from(steps.saturating_add(HALF)).ok()
        };
        self.numbers
            .get(nearest(offset.y)?)?
            .get(nearest(offset.x)?)?
            .map(u32::from)
    }

    pub(crate) fn error(&self) -> f64 {
        f64::from(self.spacing / 2) * std::f64::consts::SQRT_2
    }
}
