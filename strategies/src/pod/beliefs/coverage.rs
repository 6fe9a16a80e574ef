//! Where nobody has looked, and so where the creatures that nobody knows of can be.

use crate::pod::beliefs::blocks::Blocks;
use crate::pod::context::Context;
use crate::pod::kernels::lanes::{LANES, load, splat, store, total};
use fearless_simd::{Simd, dispatch, f32x8, prelude::*};
use isnork_snorkeler::{Cell, View};
use std::ops::Range;

/// The most that a block can trade with each neighbour at once without overshooting.
const LARGEST_TRADE: f32 = 0.2;
/// Per cell of a block's side. The discs of sight then still overlap well.
const MINUTES_BETWEEN_LOOKS: f32 = 3.6;
/// Rounds of diffusion in one update. More would change little, and cost time.
const MOST_ROUNDS: u32 = 4;
/// Blocks inside the rim of sight from which a corner can stick out, and the share of the block
/// that does for each block further out.
const CORNER_DEPTH: f32 = 0.3;
const CORNER_SHARE: f32 = 0.2;
/// The share of its unseen fixed creatures that a block keeps after a look: at least, and more
/// for each share of it that the look missed.
const LEAST_KEPT: f32 = 0.3;
const KEPT_PER_MISSED: f32 = 4.0;

/// For each block, the share of its creatures that have escaped some divers' sight.
pub struct Unseen {
    pub fixed: Vec<f32>,
    /// Moving creatures drift back into water that was seen.
    pub moving: Vec<f32>,
    /// The sums of the two maps.
    pub blocks: [f32; 2],
}

impl Unseen {
    fn new(blocks: &Blocks) -> Self {
        Self {
            fixed: blocks.inside.clone(),
            moving: blocks.inside.clone(),
            blocks: [blocks.count(); 2],
        }
    }

    /// Takes off what is in sight from `cell`.
    #[inline(always)]
    fn look<S: Simd>(&mut self, simd: S, blocks: &Blocks, cell: Cell) {
        let (columns, rows) = (blocks.sight_lines(cell.x), blocks.sight_lines(cell.y));
        let across = f32x8::load_array_ref(simd, &columns.squared_distances);
        let mut start = blocks.index((columns.first, rows.first));
        let (fixed, moving) = (self.fixed.as_mut_slice(), self.moving.as_mut_slice());
        let wholly_seen = blocks.sight - blocks.size / 2.0;
        for &up in rows.squared_distances.iter().take(rows.count) {
            let distance = (across + up).sqrt();
            let beyond = (distance - wholly_seen) * blocks.per_cell;
            // A block's far corner can escape even when its middle is well in sight.
            let missed = beyond.max((beyond + CORNER_DEPTH) * CORNER_SHARE).max(0.0);
            // Each further look makes that less likely, or she would search the same water for ever.
            let kept = (missed * KEPT_PER_MISSED + LEAST_KEPT).min(1.0);
            store((load(simd, fixed, start) * kept).min(missed), fixed, start);
            store(load(simd, moving, start).min(missed), moving, start);
            start += blocks.stride;
        }
    }

    /// Lets each block trade `share` of its moving creatures with each neighbour.
    #[inline(always)]
    fn diffuse<S: Simd>(&mut self, simd: S, blocks: &Blocks, share: f32, scratch: &mut Vec<f32>) {
        let Range { start, end } = blocks.interior();
        let shifted = |by: usize| self.moving[by..by + end - start].as_chunks::<LANES>().0;
        let beside = shifted(start - 1).iter().zip(shifted(start + 1));
        let above_and_below = shifted(start - blocks.stride)
            .iter()
            .zip(shifted(start + blocks.stride));
        let own = shifted(start)
            .iter()
            .zip(blocks.neighbours[start..end].as_chunks::<LANES>().0);
        let after = scratch[start..end].as_chunks_mut::<LANES>().0;
        for (((after, (here, neighbours)), (west, east)), (south, north)) in
            after.iter_mut().zip(own).zip(beside).zip(above_and_below)
        {
            let (here, neighbours) = (
                f32x8::load_array_ref(simd, here),
                f32x8::load_array_ref(simd, neighbours),
            );
            let around = f32x8::load_array_ref(simd, west)
                + f32x8::load_array_ref(simd, east)
                + f32x8::load_array_ref(simd, south)
                + f32x8::load_array_ref(simd, north);
            (here + (around - here * neighbours) * neighbours.min(share)).store_array(after);
        }
        std::mem::swap(&mut self.moving, scratch);
    }

    #[inline(always)]
    fn add_up<S: Simd>(&mut self, simd: S) {
        for (map, blocks) in [&self.fixed, &self.moving]
            .into_iter()
            .zip(&mut self.blocks)
        {
            let mut sum = splat(simd, 0.0);
            for chunk in map.as_chunks::<LANES>().0 {
                sum += f32x8::load_array_ref(simd, chunk);
            }
            *blocks = total(sum);
        }
    }
}

pub struct Coverage {
    pub by_me: Unseen,
    pub by_squad: Unseen,
    updated: u32,
    scratch: Vec<f32>,
}

impl Coverage {
    pub fn new(blocks: &Blocks) -> Self {
        Self {
            by_me: Unseen::new(blocks),
            by_squad: Unseen::new(blocks),
            updated: 0,
            scratch: blocks.inside.clone(),
        }
    }

    /// Brings the maps up to date from the iSnork's history of cells.
    pub fn update(&mut self, context: &Context, view: &View, me: usize, squad: Range<usize>) {
        let blocks = &context.blocks;
        let share = context.parameters.diffusion * (view.minute() - self.updated) as f32
            / (blocks.size * blocks.size);
        let rounds = (1 + (share / LARGEST_TRADE) as u32).min(MOST_ROUNDS);
        let share = (share / rounds as f32).min(LARGEST_TRADE);
        let elapsed = view.minute() - self.updated;
        let looks = 1 + (elapsed as f32 / (MINUTES_BETWEEN_LOOKS * blocks.size)) as u32;
        dispatch!(context.simd_level, simd => {
            for _ in 0..rounds {
                self.by_me.diffuse(simd, blocks, share, &mut self.scratch);
                self.by_squad.diffuse(simd, blocks, share, &mut self.scratch);
            }
            for look in 0..looks { let cells = view.history().cells_at(view.minute() - look * elapsed / looks);
                self.by_me.look(simd, blocks, cells[me]);
                for &cell in &cells[squad.clone()] {
                    self.by_squad.look(simd, blocks, cell);
                }
            }
            self.by_me.add_up(simd);
            self.by_squad.add_up(simd);
        });
        self.updated = view.minute();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::Level;
    use isnork_snorkeler::Setting;

    #[test]
    fn a_look_clears_a_disc_and_only_moving_creatures_drift_back() {
        let blocks = Blocks::new(&Setting::new(30, 5.0, 1).unwrap());
        let (mut unseen, mut scratch) = (Unseen::new(&blocks), blocks.inside.clone());
        dispatch!(Level::new(), simd => {
            unseen.look(simd, &blocks, Cell::new(-25, 25));
            for _ in 0..20 {
                unseen.diffuse(simd, &blocks, LARGEST_TRADE, &mut scratch);
            }
            unseen.add_up(simd);
        });
        let looked_at = blocks.index(blocks.block_of(Cell::new(-25, 25)));
        assert!(unseen.fixed[looked_at] == 0.0 && unseen.moving[looked_at] > 0.5);
        let cells_seen = unseen
            .blocks
            .map(|left| (blocks.count() - left) * blocks.size * blocks.size);
        assert!(
            (70.0..95.0).contains(&cells_seen[0]) && (cells_seen[0] - cells_seen[1]).abs() < 0.1,
            "{cells_seen:?}"
        );
    }
}
