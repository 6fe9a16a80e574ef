//! Where nobody has looked, and so where the creatures that nobody knows of can be.

use crate::pod::beliefs::blocks::Blocks;
use crate::pod::context::Context;
use crate::pod::kernels::maps;

use fearless_simd::dispatch;
use isnork_snorkeler::View;
use std::ops::Range;

/// The most that a block can trade with each neighbour at once without overshooting.
const LARGEST_TRADE: f32 = 0.2;
/// Rounds of diffusion in one update. More would change little, and cost time.
const MOST_ROUNDS: u32 = 2;
/// Minutes after which a look says too little about moving creatures to be worth catching up on.
const LONGEST_CATCH_UP: u32 = 60;

/// For each block, the share of its fixed or moving creatures that have escaped some divers' sight.
pub struct Unseen {
    pub map: Vec<f32>,
    /// The sum of the map.
    pub blocks: f32,
    divers: Range<usize>,
    /// Moving creatures drift back into water that was seen.
    moves: bool,
    updated: u32,
}

impl Unseen {
    pub fn new(blocks: &Blocks, divers: Range<usize>, moves: bool) -> Self {
        Self {
            map: blocks.inside.clone(),
            blocks: blocks.count(),
            divers,
            moves,
            updated: 0,
        }
    }

    /// Brings the map up to date from the iSnork's history of cells. `scratch` is any other map.
    pub fn update(&mut self, context: &Context, view: &View, scratch: &mut Vec<f32>) {
        let (blocks, mut elapsed) = (&context.blocks, view.minute() - self.updated);
        let share = context.parameters.diffusion * elapsed as f32 / (blocks.size * blocks.size);
        let rounds = (1 + (share / LARGEST_TRADE) as u32).min(MOST_ROUNDS);
        let share = (share / rounds as f32).min(LARGEST_TRADE);
        if self.moves {
            elapsed = elapsed.min(LONGEST_CATCH_UP);
        }
        let looks = 1 + (elapsed as f32 / (context.effort.look_minutes * blocks.size)) as u32;
        dispatch!(context.simd_level, simd => {
            for _ in 0..if self.moves { rounds } else { 0 } {
                maps::diffuse(simd, blocks, &self.map, share, scratch);
                std::mem::swap(&mut self.map, scratch);
            }
            for look in 0..looks {
                let cells = view.history().cells_at(view.minute() - look * elapsed / looks);
                for &cell in &cells[self.divers.clone()] {
                    if self.moves {
                        maps::look::<_, false>(simd, blocks, &mut self.map, cell);
                    } else {
                        maps::look::<_, true>(simd, blocks, &mut self.map, cell);
                    }
                }
            }
            self.blocks = maps::sum(simd, blocks, &self.map);
        });
        self.updated = view.minute();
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
        let (mut map, mut scratch) = (blocks.inside.clone(), blocks.inside.clone());
        let looked_at = blocks.index(blocks.block_of(Cell::new(-25, 25)));
        let cells_seen =
            |map: &[f32]| (blocks.count() - map.iter().sum::<f32>()) * blocks.size * blocks.size;
        dispatch!(Level::new(), simd => maps::look::<_, false>(simd, &blocks, &mut map, Cell::new(-25, 25)));
        let at_first = cells_seen(&map);
        assert!(
            map[looked_at] == 0.0 && (70.0..95.0).contains(&at_first),
            "{at_first}"
        );
        for _ in 0..20 {
            dispatch!(Level::new(), simd => maps::diffuse(simd, &blocks, &map, LARGEST_TRADE, &mut scratch));
            std::mem::swap(&mut map, &mut scratch);
        }
        assert!(map[looked_at] > 0.5 && (cells_seen(&map) - at_first).abs() < 0.1);
    }
}
