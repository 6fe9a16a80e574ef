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

/// A block's column and row, from the south-west corner.
pub type Block = (usize, usize);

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
    pub east: Vec<f32>,
    pub north: Vec<f32>,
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
        let per_side =
            ((2.0 * half_width / wanted_size - STRETCH).ceil() as usize).max(FEWEST_PER_SIDE);
        let size = 2.0 * half_width / per_side as f32;
        let stride = per_side + 1;
        let empty = vec![0.0; (stride * (per_side + 2) + BAND + LANES).next_multiple_of(LANES)];
        let mut blocks = Self {
            per_side,
            size,
            per_cell: 1.0 / size,
            stride,
            centres: (0..per_side + BAND)
                .map(|line| (line as f32 + 0.5) * size - half_width)
                .collect(),
            inside: empty.clone(),
            neighbours: empty.clone(),
            east: empty.clone(),
            north: empty,
            sight: setting.r().min(4.0 * f64::from(half_width)) as f32 + SIGHT_SLACK,
            sight_lines: Vec::new(),
            half_width,
        };
        let reach = half_width as i32;
        blocks.sight_lines = (-reach..=reach)
            .map(|coordinate| {
                let from = coordinate as f32;
                let first = blocks.line_of(from - blocks.sight);
                let distances: [f32; LANES] =
                    std::array::from_fn(|lane| blocks.centres[first + lane] - from);
                SightLines {
                    first,
                    count: blocks.line_of(from + blocks.sight) + 1 - first,
                    squared_distances: distances.map(|cells| cells * cells / (size * size)),
                }
            })
            .collect();
        let beside = |line: usize| f32::from(line > 0) + f32::from(line + 1 < per_side);
        for row in 0..per_side {
            for column in 0..per_side {
                let index = blocks.index((column, row));
                blocks.inside[index] = 1.0;
                blocks.neighbours[index] = beside(column) + beside(row);
                (blocks.east[index], blocks.north[index]) =
                    (blocks.centres[column], blocks.centres[row]);
            }
        }
        blocks
    }

    /// The place of a block in a map.
    #[inline]
    pub fn index(&self, (column, row): Block) -> usize {
        (row + 1) * self.stride + column + 1
    }

    /// The places of all blocks, in whole vectors.
    #[inline]
    pub fn interior(&self) -> Range<usize> {
        let start = self.index((0, 0));
        start..start + (self.per_side * self.stride).next_multiple_of(LANES)
    }

    /// The column or row that holds this coordinate, or the nearest one.
    #[inline]
    pub fn line_of(&self, coordinate: f32) -> usize {
        (((coordinate + self.half_width) * self.per_cell) as i32)
            .max(0)
            .min(self.per_side as i32 - 1) as usize
    }

    #[inline]
    pub fn block_of(&self, cell: Cell) -> Block {
        (self.line_of(cell.x as f32), self.line_of(cell.y as f32))
    }

    #[inline]
    pub fn sight_lines(&self, coordinate: i32) -> &SightLines {
        let place = (coordinate + self.sight_lines.len() as i32 / 2).max(0) as usize;
        &self.sight_lines[place.min(self.sight_lines.len() - 1)]
    }

    pub fn count(&self) -> f32 {
        (self.per_side * self.per_side) as f32
    }
}
