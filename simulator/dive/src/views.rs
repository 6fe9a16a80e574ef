//! Lists the creatures that each snorkeler can see, for a batch of snorkelers at a time.
//!
//! The number of creatures in sight varies too much for the processor to predict, so a loop over
//! each snorkeler's creatures would mispredict many branches. Instead, a first pass records which
//! lanes are in sight for the whole batch, and a second pass turns those lanes into sightings.
//! Neither pass branches on which creatures it finds.

use crate::positions::{LANES, Positions, SightTest, Viewpoint};
use fearless_simd::Simd;
use isnork_snorkeler::{Cell, Setting, Sighting};
use std::hint::select_unpredictable;

/// A batch takes no more snorkelers once it has this many sightings, so that it fits in the
/// processor's cache.
const BATCH_SIGHTINGS: usize = 512;

/// The creatures that one snorkeler can see in two consecutive groups.
#[derive(Clone, Copy, Default)]
struct Visible {
    /// The index of the first of the two groups.
    first_group: usize,
    /// A bit mask of the lanes in sight. The low 32 bits belong to the first group.
    lanes: u64,
}

/// The sightings of the latest batch of snorkelers, in buffers that every batch reuses.
pub(crate) struct Views {
    sight_test: SightTest,
    /// The result of the first pass, without the pairs of groups in which nothing is in sight.
    visible: Vec<Visible>,
    /// The result of the second pass: the sightings of each snorkeler in turn.
    sightings: Vec<Sighting>,
    /// The sightings of the batch's snorkeler `i` run from `bounds[i]` up to `bounds[i + 1]`.
    bounds: Vec<usize>,
}

impl Views {
    /// Returns empty buffers. Call [`Self::reserve`] before computing any views.
    pub(crate) fn new(setting: &Setting) -> Self {
        Self {
            sight_test: SightTest::new(setting),
            visible: Vec::new(),
            sightings: Vec::new(),
            bounds: vec![0; setting.n() + 1],
        }
    }

    /// Sizes the buffers for the largest possible batch. Only the first call allocates.
    pub(crate) fn reserve(&mut self, positions: &Positions) {
        // The last snorkeler can take a batch past its limit by seeing every creature. Both passes
        // also touch an entry of `visible` beyond the last one that is in use.
        self.visible.resize(
            BATCH_SIGHTINGS + positions.groups.len() + 2,
            Visible::default(),
        );
        self.sightings.resize(
            BATCH_SIGHTINGS + positions.len(),
            Sighting::new(0, 0, Cell::BOAT),
        );
    }

    /// Computes the sightings of the snorkelers at `cells`, in order, until the batch is full.
    /// Returns the number of snorkelers in the batch.
    #[inline(always)]
    pub(crate) fn compute<S: Simd>(
        &mut self,
        simd: S,
        positions: &Positions,
        cells: &[Cell],
    ) -> usize {
        let snorkelers = if self.sight_test.fits_bytes() {
            self.find_visible::<S, true>(simd, positions, cells)
        } else {
            self.find_visible::<S, false>(simd, positions, cells)
        };
        self.list_sightings(positions, self.bounds[snorkelers]);
        snorkelers
    }

    /// Runs the first pass, which fills `visible` and `bounds`. Returns the number of snorkelers in
    /// the batch. `BYTES` must equal [`SightTest::fits_bytes`].
    #[inline(always)]
    fn find_visible<S: Simd, const BYTES: bool>(
        &mut self,
        simd: S,
        positions: &Positions,
        cells: &[Cell],
    ) -> usize {
        let visible = self.visible.as_mut_slice();
        let test = self.sight_test;
        let (pairs, unpaired) = positions.groups.as_chunks::<2>();
        let mut snorkelers = 0;
        let mut entries = 0;
        let mut sighting_count = 0;

        for (&cell, end) in cells.iter().zip(&mut self.bounds[1..]) {
            let viewpoint = Viewpoint::at(cell);
            // To avoid a branch, an entry is always written, but kept only if it has lanes.
            let mut record = |first_group: usize, lanes: u64| {
                visible[entries] = Visible { first_group, lanes };
                entries += usize::from(lanes != 0);
                sighting_count += lanes.count_ones() as usize;
            };
            for (pair, [first, second]) in pairs.iter().enumerate() {
                let low = first.in_sight::<S, BYTES>(simd, &test, &viewpoint, cell);
                let high = second.in_sight::<S, BYTES>(simd, &test, &viewpoint, cell);
                record(2 * pair, u64::from(low) | (u64::from(high) << LANES));
            }
            if let [last] = unpaired {
                let lanes = last.in_sight::<S, BYTES>(simd, &test, &viewpoint, cell);
                record(2 * pairs.len(), lanes.into());
            }

            *end = sighting_count;
            snorkelers += 1;
            if sighting_count >= BATCH_SIGHTINGS {
                break;
            }
        }
        snorkelers
    }

    /// Runs the second pass, which turns the `count` set bits in `visible` into sightings.
    #[inline(always)]
    fn list_sightings(&mut self, positions: &Positions, count: usize) {
        let visible = self.visible.as_slice();
        // The current entry stays in registers. The next entry is loaded in every iteration, and
        // replaces the current entry without a branch when its lanes run out.
        let mut current = visible[0];
        let mut next_entry = 1;
        for sighting in &mut self.sightings[..count] {
            let bit = current.lanes.trailing_zeros() as usize;
            *sighting = positions.groups[current.first_group + bit / LANES].sighting(bit % LANES);

            // Clear the lowest set bit.
            current.lanes &= current.lanes.wrapping_sub(1);
            let is_used_up = current.lanes == 0;
            current = select_unpredictable(is_used_up, visible[next_entry], current);
            next_entry += usize::from(is_used_up);
        }
    }

    /// Returns the creatures that one snorkeler of the latest batch can see.
    #[inline(always)]
    pub(crate) fn sightings_of(&self, index_in_batch: usize) -> &[Sighting] {
        &self.sightings[self.bounds[index_in_batch]..self.bounds[index_in_batch + 1]]
    }
}
