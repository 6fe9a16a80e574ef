//! The coarse grid on which a diver keeps her maps and plans her routes.
//!
//! The ocean is cut into square blocks, sized so that a diver's field of view is about three blocks
//! wide. A *map* is a `Vec<f32>` with one value for each block, stored row by row from the south.
//! Zeros pad the blocks on every side:
//!
//! ```text
//! 0 0 0 0    a row of padding
//! 0 a b c    the southernmost row of blocks
//! 0 d e f    the zero between c and d pads both rows
//! 0 g h i
//! 0 0 0 0    a row of padding, followed by room for a few SIMD vectors
//! ```
//!
//! Thanks to the padding, code can read a block's neighbours without checking for the ocean's edge,
//! and a SIMD vector can run past the end of a row.

use crate::pod::kernels::lanes::LANES;
use isnork_snorkeler::{Cell, LAST_MINUTE, Setting};
use std::ops::Range;

/// The width, in blocks, of the band in which a route is searched for.
pub const BAND: usize = 16;

/// The fewest blocks along a side of the ocean, however large the radius of sight is.
const FEWEST_PER_SIDE: usize = 5;
/// The width of a diver's field of view, in blocks. The route search relies on her seeing one block
/// to each side of her own.
const BLOCKS_IN_SIGHT: f32 = 3.0;
/// If the ocean is wider than a whole number of blocks by at most this share of a block, the blocks
/// are stretched to fit. Otherwise a block is added.
const STRETCH: f32 = 0.2;
/// The cells added to the radius of sight. A cell is seen if its centre is within r, so the seen
/// cells reach a little beyond the disc of radius r.
const SIGHT_SLACK: f32 = 0.2;

/// The position of a block, counted from the ocean's south-west corner.
#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub column: usize,
    pub row: usize,
}

impl Block {
    pub const fn new(column: usize, row: usize) -> Self {
        Self { column, row }
    }

    /// Returns the position that this block has in a transposed map.
    pub fn transposed(self) -> Self {
        Self::new(self.row, self.column)
    }
}

/// The layout of the coarse grid of square blocks that covers the ocean, with the constant tables
/// that the SIMD kernels need.
///
/// The grid is square, so one table often serves both columns and rows. A *line* is either.
pub struct Blocks {
    /// The number of blocks along each side of the grid.
    pub per_side: usize,
    /// The length of a block's side, in cells.
    pub size: f32,
    /// The number of blocks per cell along an axis, which is 1 / `size`.
    pub per_cell: f32,
    /// The difference between the indices of a block and of the block north of it.
    pub stride: usize,
    /// The coordinate of the centre of each column of blocks, in cells. The rows have the same
    /// centres. The list continues past the last column, so that a whole SIMD vector can be loaded
    /// from any index.
    pub centres: Vec<f32>,
    /// A map that holds 1 for each block, and 0 for the padding.
    pub inside: Vec<f32>,
    /// A map of the number of blocks that share a side with each block.
    pub neighbours: Vec<f32>,
    /// A map of the x coordinate of each block's centre.
    pub centre_x: Vec<f32>,
    /// A map of the y coordinate of each block's centre.
    pub centre_y: Vec<f32>,
    /// The radius of sight in cells, including [`SIGHT_SLACK`].
    pub sight: f32,
    /// For each whole coordinate on the grid, from the lowest to the highest, the columns or rows
    /// of blocks that are in sight from there.
    sight_lines: Vec<SightLines>,
    /// The distance from the boat to the grid's edge, in cells.
    half_width: f32,
}

/// The columns that are at least partly in sight from an x coordinate, or likewise the rows from a
/// y coordinate.
pub struct SightLines {
    /// The index of the first column or row of blocks that is in sight.
    pub first: usize,
    /// The number of columns or rows of blocks that are in sight.
    pub count: usize,
    /// The squared distance, in blocks, from the diver's coordinate to the centre of each column or
    /// row from `first` on. The array fills a SIMD vector, so it continues past the last one in
    /// sight.
    pub squared_distances: [f32; LANES],
}

impl Blocks {
    pub fn new(setting: &Setting) -> Self {
        // A round trip takes 4 minutes for each cell of distance. In a huge ocean, the grid covers
        // only the water that a diver can see and still get home.
        let sight = setting.sight().whole_cells();
        let half_width = setting.d().min(LAST_MINUTE / 4 + sight) as f32 + 0.5;

        let wanted_size = (2 * sight + 1) as f32 / BLOCKS_IN_SIGHT;
        let wanted_per_side = (2.0 * half_width / wanted_size - STRETCH).ceil() as usize;
        let per_side = wanted_per_side.max(FEWEST_PER_SIDE);
        let size = 2.0 * half_width / per_side as f32;
        let centres = (0..per_side + BAND)
            .map(|line| (line as f32 + 0.5) * size - half_width)
            .collect();

        let stride = per_side + 1;
        let map_length = (stride * (per_side + 2) + BAND + LANES).next_multiple_of(LANES);
        let mut blocks = Self {
            per_side,
            size,
            per_cell: 1.0 / size,
            stride,
            centres,
            inside: vec![0.0; map_length],
            neighbours: vec![0.0; map_length],
            centre_x: vec![0.0; map_length],
            centre_y: vec![0.0; map_length],
            sight: setting.r().min(4.0 * f64::from(half_width)) as f32 + SIGHT_SLACK,
            sight_lines: Vec::new(),
            half_width,
        };

        let reach = half_width as i32;
        blocks.sight_lines = (-reach..=reach)
            .map(|coordinate| blocks.find_sight_lines(coordinate as f32))
            .collect();
        blocks.fill_constant_maps();
        blocks
    }

    fn find_sight_lines(&self, coordinate: f32) -> SightLines {
        let first = self.line_of(coordinate - self.sight);
        let last = self.line_of(coordinate + self.sight);
        SightLines {
            first,
            count: last + 1 - first,
            squared_distances: std::array::from_fn(|lane| {
                let cells = self.centres[first + lane] - coordinate;
                cells * cells / (self.size * self.size)
            }),
        }
    }

    fn fill_constant_maps(&mut self) {
        let per_side = self.per_side;
        let lines_beside = |line: usize| f32::from(line > 0) + f32::from(line + 1 < per_side);
        for row in 0..per_side {
            for column in 0..per_side {
                let index = self.index(Block::new(column, row));
                self.inside[index] = 1.0;
                self.neighbours[index] = lines_beside(column) + lines_beside(row);
                self.centre_x[index] = self.centres[column];
                self.centre_y[index] = self.centres[row];
            }
        }
    }

    /// Returns the index of `block` in a map.
    #[inline]
    pub fn index(&self, block: Block) -> usize {
        (block.row + 1) * self.stride + block.column + 1
    }

    /// Returns a range of indices that covers all blocks of a map, and whose length is a whole
    /// number of SIMD vectors.
    #[inline]
    pub fn interior(&self) -> Range<usize> {
        let start = self.index(Block::new(0, 0));
        start..start + (self.per_side * self.stride).next_multiple_of(LANES)
    }

    /// Returns the column or row that holds `coordinate`, or the nearest one if the coordinate is
    /// outside the grid.
    #[inline]
    pub fn line_of(&self, coordinate: f32) -> usize {
        let line = ((coordinate + self.half_width) * self.per_cell) as i32;
        line.max(0).min(self.per_side as i32 - 1) as usize
    }

    /// Returns the block that holds `cell`, or the nearest block if the cell is outside the grid.
    #[inline]
    pub fn block_of(&self, cell: Cell) -> Block {
        Block::new(self.line_of(cell.x as f32), self.line_of(cell.y as f32))
    }

    /// Returns the columns or rows that are in sight from `coordinate`.
    #[inline]
    pub fn sight_lines(&self, coordinate: i32) -> &SightLines {
        let index = (coordinate + self.sight_lines.len() as i32 / 2).max(0) as usize;
        &self.sight_lines[index.min(self.sight_lines.len() - 1)]
    }

    /// Returns the number of blocks.
    pub fn count(&self) -> f32 {
        (self.per_side * self.per_side) as f32
    }
}
