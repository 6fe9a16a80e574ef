//! The coarse grid that beliefs and routes live on. A diver's sight is three blocks wide.

use crate::pod::kernels::lanes::LANES;
use isnork_snorkeler::{Cell, LAST_MINUTE, Setting};
use std::ops::Range;

/// The blocks across the band in which a path is sought.
pub const BAND: usize = 16;

const FEWEST_PER_SIDE: usize = 5;
/// Blocks across her sight. The route's search counts on one to each side of her own.
const BLOCKS_IN_SIGHT: f32 = 3.0;
/// The share of a block by which the ocean may be wider than whole blocks before one is added.
const STRETCH: f32 = 0.2;
/// Cells by which the seen cells, as squares, reach beyond the disc through their centres.
const SIGHT_SLACK: f32 = 0.2;

#[derive(Clone, Copy, Debug)]
pub struct Block {
    pub column: usize,
    pub row: usize,
}

impl Block {
    pub const fn new(column: usize, row: usize) -> Self {
        Self { column, row }
    }

    pub fn transposed(self) -> Self {
        Self::new(self.row, self.column)
    }
}

/// A map is a flat array of rows, with an empty block between them and an empty row at each end.
/// A block's neighbours therefore need no check, and a vector may run on past the end of a row.
pub struct Blocks {
    pub per_side: usize,
    /// A block's side in cells, and its inverse.
    pub size: f32,
    pub per_cell: f32,
    /// Values from one row of a map to the next.
    pub stride: usize,
    /// The coordinate of each column's or row's centre, in cells, and on past the last.
    pub centres: Vec<f32>,
    /// The map of 1 for each block, and 0 for the padding.
    pub inside: Vec<f32>,
    /// The map of how many blocks share a side with each block.
    pub neighbours: Vec<f32>,
    /// The maps of each block's centre.
    pub centre_x: Vec<f32>,
    pub centre_y: Vec<f32>,
    /// The radius of sight, in cells.
    pub sight: f32,
    /// One for each coordinate that a diver can reach.
    sight_lines: Vec<SightLines>,
    half_width: f32,
}

/// The columns, or the rows, that are partly in sight from one coordinate.
pub struct SightLines {
    pub first: usize,
    pub count: usize,
    /// To their centres, in blocks, and on past the last.
    pub squared_distances: [f32; LANES],
}

impl Blocks {
    pub fn new(setting: &Setting) -> Self {
        // Nobody can see further out than this and still return.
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

    /// The place of a block in a map.
    #[inline]
    pub fn index(&self, block: Block) -> usize {
        (block.row + 1) * self.stride + block.column + 1
    }

    /// The places of all blocks, in whole vectors.
    #[inline]
    pub fn interior(&self) -> Range<usize> {
        let start = self.index(Block::new(0, 0));
        start..start + (self.per_side * self.stride).next_multiple_of(LANES)
    }

    /// The column or row that holds this coordinate, or the nearest one.
    #[inline]
    pub fn line_of(&self, coordinate: f32) -> usize {
        let line = ((coordinate + self.half_width) * self.per_cell) as i32;
        line.max(0).min(self.per_side as i32 - 1) as usize
    }

    #[inline]
    pub fn block_of(&self, cell: Cell) -> Block {
        Block::new(self.line_of(cell.x as f32), self.line_of(cell.y as f32))
    }

    #[inline]
    pub fn sight_lines(&self, coordinate: i32) -> &SightLines {
        let index = (coordinate + self.sight_lines.len() as i32 / 2).max(0) as usize;
        &self.sight_lines[index.min(self.sight_lines.len() - 1)]
    }

    pub fn count(&self) -> f32 {
        (self.per_side * self.per_side) as f32
    }
}
