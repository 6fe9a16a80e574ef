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

/// The number of sightings at which a batch is full. Snorkelers' views are computed a batch of
/// snorkelers at a time, so that their sightings fit in the processor's cache.
const BATCH_SIGHTINGS: usize = 512;

/// Which creatures one snorkeler can see, out of the 64 in two consecutive SIMD groups.
#[derive(Clone, Copy, Default)]
struct Visible {
    /// The index in `Positions::groups` of the first of the two groups of creatures.
    first_group: usize,
    /// A bit mask with a bit set for each creature in sight. The low 32 bits are for the group at
    /// `first_group`, and the high 32 bits for the next group.
    lanes: u64,
}

/// The creatures that each snorkeler can see. They are computed for one *batch* of consecutive
/// snorkelers at a time, in buffers that every batch reuses.
pub(crate) struct Views {
    sight_test: SightTest,
    /// Bit masks of the creatures in sight, for each snorkeler of the batch in turn. `find_visible`
    /// writes them, and leaves out the masks that are empty.
    visible: Vec<Visible>,
    /// The sightings of each snorkeler of the batch in turn. `list_sightings` builds them from the
    /// bit masks in `visible`.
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

    /// Sizes the buffers for the most sightings that one call to `compute` can produce. Only the
    /// first call to this method allocates.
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

    /// Computes the sightings of the snorkelers at `cells`, in order, and stops early once there
    /// are at least `BATCH_SIGHTINGS` sightings. Returns the number of snorkelers whose sightings
    /// were computed.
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

    /// Finds the creatures in sight from each of `cells`, and stores them as bit masks in
    /// `visible`. Also stores in `bounds` where each snorkeler's sightings will end.
    ///
    /// Stops early once there are at least `BATCH_SIGHTINGS` sightings, and returns the number of
    /// cells that were handled. `BYTES` must equal [`SightTest::fits_bytes`].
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

    /// Fills `self.sightings` from the bit masks that `find_visible` left in `self.visible`. Each
    /// set bit stands for a creature that a snorkeler can see, and becomes one `Sighting`. `count`
    /// is the total number of set bits.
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

    /// Returns the creatures that one snorkeler can see. `index_in_batch` is her index in the
    /// `cells` that were last passed to `compute`, which may differ from her index in the team.
    #[inline(always)]
    pub(crate) fn sightings_of(&self, index_in_batch: usize) -> &[Sighting] {
        &self.sightings[self.bounds[index_in_batch]..self.bounds[index_in_batch + 1]]
    }
}
