//! Maps of the water that has not been looked at, which is where undiscovered creatures can be.
//!
//! The iSnork shows where every diver has been, so a diver can map her whole squad's coverage
//! without any reports.

use crate::pod::beliefs::blocks::Blocks;
use crate::pod::context::Context;
use crate::pod::kernels::maps;
use fearless_simd::{Simd, dispatch};
use isnork_snorkeler::View;
use std::ops::Range;

/// Unseen creatures are spread over a map by rounds of diffusion. In one round, a block exchanges
/// at most this fraction of its value with each neighbour. More would make the map oscillate.
const LARGEST_EXCHANGE: f32 = 0.2;
/// The most rounds of diffusion in one update of a map of unseen moving creatures. More rounds
/// would cost time and change little.
const MOST_ROUNDS: u32 = 2;
/// An update of a map of unseen moving creatures uses the divers' positions from at most this many
/// past minutes. What they saw earlier says too little about where those creatures are now.
const LONGEST_CATCH_UP: u32 = 60;

/// The water that a group of divers has not seen. Fixed and moving creatures have separate maps,
/// because only moving creatures return to water that has been seen.
pub struct Coverage {
    pub fixed: Unseen,
    pub moving: Unseen,
}

impl Coverage {
    /// Returns the coverage of `divers` at the start of a dive, when they have seen nothing.
    pub fn new(blocks: &Blocks, divers: Range<usize>) -> Self {
        Self {
            fixed: Unseen::new(blocks, divers.clone(), Mobility::Fixed),
            moving: Unseen::new(blocks, divers, Mobility::Moving),
        }
    }
}

/// Whether a map of unseen water is about fixed creatures or moving ones.
#[derive(Clone, Copy, PartialEq)]
enum Mobility {
    Fixed,
    Moving,
}

/// A map of where fixed creatures, or moving creatures, can be without a group of divers having
/// seen them.
pub struct Unseen {
    /// For each block, the share of its creatures that the divers have not seen, from 0 to 1.
    pub map: Vec<f32>,
    /// The sum of the map, which is the unseen area in blocks.
    pub total: f32,
    /// The indices of the divers whose sight counts.
    divers: Range<usize>,
    mobility: Mobility,
    /// The minute of the last update.
    updated: u32,
}

impl Unseen {
    fn new(blocks: &Blocks, divers: Range<usize>, mobility: Mobility) -> Self {
        Self {
            map: blocks.inside.clone(),
            total: blocks.count(),
            divers,
            mobility,
            updated: 0,
        }
    }

    /// Brings the map up to date from the iSnork's history of the divers' cells. `scratch` is
    /// another map of the same size, whose contents are lost.
    pub fn update(&mut self, context: &Context, view: &View, scratch: &mut Vec<f32>) {
        let elapsed = view.minute() - self.updated;
        dispatch!(context.simd_level, simd => {
            if self.mobility == Mobility::Moving {
                self.diffuse(simd, context, elapsed, scratch);
                self.mark_seen(simd, context, view, elapsed.min(LONGEST_CATCH_UP));
            } else {
                self.mark_seen(simd, context, view, elapsed);
            }
            self.total = maps::sum(simd, &context.blocks, &self.map);
        });
        self.updated = view.minute();
    }

    /// Spreads the unseen creatures into neighbouring blocks, as they would wander in `minutes`.
    #[inline(always)]
    fn diffuse<S: Simd>(
        &mut self,
        simd: S,
        context: &Context,
        minutes: u32,
        scratch: &mut Vec<f32>,
    ) {
        let blocks = &context.blocks;
        let exchange = context.parameters.diffusion * minutes as f32 / (blocks.size * blocks.size);
        let rounds = (1 + (exchange / LARGEST_EXCHANGE) as u32).min(MOST_ROUNDS);
        let exchange_per_round = (exchange / rounds as f32).min(LARGEST_EXCHANGE);
        for _ in 0..rounds {
            maps::diffuse(simd, blocks, &self.map, exchange_per_round, scratch);
            std::mem::swap(&mut self.map, scratch);
        }
    }

    /// Marks the water around the divers as seen, at evenly spaced times in the last `minutes`.
    #[inline(always)]
    fn mark_seen<S: Simd>(&mut self, simd: S, context: &Context, view: &View, minutes: u32) {
        let blocks = &context.blocks;
        let looks = 1 + (minutes as f32 / (context.effort.look_minutes * blocks.size)) as u32;
        for look in 0..looks {
            let minute = view.minute() - look * minutes / looks;
            for &cell in &view.history().cells_at(minute)[self.divers.clone()] {
                match self.mobility {
                    Mobility::Moving => maps::look_for_moving(simd, blocks, &mut self.map, cell),
                    Mobility::Fixed => maps::look_for_fixed(simd, blocks, &mut self.map, cell),
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use fearless_simd::Level;
    use isnork_snorkeler::{Cell, Setting};

    #[test]
    fn a_look_clears_a_disc_and_diffusion_refills_it_from_the_rest() {
        let blocks = Blocks::new(&Setting::new(30, 5.0, 1).unwrap());
        let mut map = blocks.inside.clone();
        let mut scratch = blocks.inside.clone();
        let diver = Cell::new(-25, 25);
        let looked_at = blocks.index(blocks.block_of(diver));
        let cells_seen =
            |map: &[f32]| (blocks.count() - map.iter().sum::<f32>()) * blocks.size * blocks.size;

        dispatch!(Level::new(), simd => maps::look_for_moving(simd, &blocks, &mut map, diver));
        let at_first = cells_seen(&map);
        assert_eq!(map[looked_at], 0.0);
        assert!((70.0..95.0).contains(&at_first), "{at_first}");

        for _ in 0..20 {
            dispatch!(Level::new(), simd => {
                maps::diffuse(simd, &blocks, &map, LARGEST_EXCHANGE, &mut scratch);
            });
            std::mem::swap(&mut map, &mut scratch);
        }
        assert!(map[looked_at] > 0.5);
        assert!((cells_seen(&map) - at_first).abs() < 0.1);
    }
}
