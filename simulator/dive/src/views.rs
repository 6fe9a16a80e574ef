//! What each snorkeler sees, listed for many of them at once.
//!
//! How many creatures a snorkeler sees is beyond the processor's guessing. So one pass notes
//! which lanes are in sight, and a second lists them, and neither branches on what it finds.

use crate::positions::{Disc, Eye, LANES, Positions};
use fearless_simd::Simd;
use isnork_snorkeler::{Cell, Setting, Sighting};
use std::hint::select_unpredictable;

/// A batch takes no more snorkelers once it has this many sightings, so that it stays in the cache.
const BATCH: usize = 512;

pub(crate) struct Views {
    disc: Disc,
    /// The pairs of groups with anything in sight: the first group, and those lanes.
    found: Vec<(usize, u64)>,
    sightings: Vec<Sighting>,
    /// Where the sightings of each snorkeler of the batch start, and where the last one's end.
    bounds: Vec<usize>,
}

impl Views {
    pub(crate) fn new(setting: &Setting) -> Self {
        Self {
            disc: Disc::new(setting),
            found: Vec::new(),
            sightings: Vec::new(),
            bounds: vec![0; setting.n() + 1],
        }
    }

    /// Makes room for any batch. Only the first call allocates.
    pub(crate) fn reserve(&mut self, positions: &Positions) {
        self.found
            .resize(BATCH + positions.groups.len() + 2, (0, 0));
        self.sightings
            .resize(BATCH + positions.len(), Sighting::new(0, 0, Cell::BOAT));
    }

    /// Lists the views from as many of `cells` as fit one batch, and returns how many that is.
    #[inline(always)]
    pub(crate) fn list<S: Simd>(
        &mut self,
        simd: S,
        positions: &Positions,
        cells: &[Cell],
    ) -> usize {
        if self.disc.fits_bytes() {
            self.list_by::<S, true>(simd, positions, cells)
        } else {
            self.list_by::<S, false>(simd, positions, cells)
        }
    }

    #[inline(always)]
    fn list_by<S: Simd, const BYTES: bool>(
        &mut self,
        simd: S,
        positions: &Positions,
        cells: &[Cell],
    ) -> usize {
        let (found, disc) = (self.found.as_mut_slice(), self.disc);
        let (pairs, rest) = positions.groups.as_chunks::<2>();
        let (mut snorkelers, mut entries, mut total) = (0, 0, 0);
        for (&cell, end) in cells.iter().zip(&mut self.bounds[1..]) {
            let eye = Eye::at(cell);
            let mut note = |group: usize, lanes: u64| {
                found[entries] = (group, lanes);
                entries += usize::from(lanes != 0);
                total += lanes.count_ones() as usize;
            };
            for (index, [low, high]) in pairs.iter().enumerate() {
                let lanes = u64::from(low.in_sight::<S, BYTES>(simd, &disc, &eye, cell))
                    | u64::from(high.in_sight::<S, BYTES>(simd, &disc, &eye, cell)) << LANES;
                note(2 * index, lanes);
            }
            if let [last] = rest {
                note(
                    2 * pairs.len(),
                    last.in_sight::<S, BYTES>(simd, &disc, &eye, cell).into(),
                );
            }
            (*end, snorkelers) = (total, snorkelers + 1);
            if total >= BATCH {
                break;
            }
        }
        // The lanes in hand stay in a register, and the next entry's are fetched ahead of need.
        let (mut entry, (mut group, mut lanes)) = (1, found[0]);
        for sighting in &mut self.sightings[..total] {
            let lane = lanes.trailing_zeros() as usize;
            *sighting = positions.groups[group + lane / LANES].sighting(lane % LANES);
            lanes &= lanes.wrapping_sub(1);
            let is_done = lanes == 0;
            (group, lanes) = select_unpredictable(is_done, found[entry], (group, lanes));
            entry += usize::from(is_done);
        }
        snorkelers
    }

    /// The creatures in sight of the snorkeler at this place in the batch.
    #[inline(always)]
    pub(crate) fn of(&self, place: usize) -> &[Sighting] {
        &self.sightings[self.bounds[place]..self.bounds[place + 1]]
    }
}
