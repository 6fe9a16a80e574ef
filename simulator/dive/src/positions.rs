//! The creatures' current positions, laid out for a search with SIMD instructions.
//!
//! Creatures are stored in [`Group`]s of 32, one creature in each lane of a vector. A search looks
//! only at the low byte of each coordinate, and tests all 32 creatures at once against a square
//! around a snorkeler. That finds every creature in range and a few others, which an exact test
//! then drops.
//!
//! With the usual grid sizes and sight radii, the exact test of sight can work on the low bytes
//! too. [`SightTest`] decides whether it can.

use creatures::{Board, Ocean};
use fearless_simd::{Simd, i8x32, i16x16, mask8x32, prelude::*, u8x32};
use isnork_snorkeler::{Cell, Direction, Rules, Setting, Sight, Sighting};

/// The number of creatures in a [`Group`], which is the number of bytes in a 256-bit vector.
pub(crate) const LANES: usize = 32;

/// The *reach* of each creature in a group, for one snorkeler.
///
/// A reach is a distance in cells. The creature matters to the snorkeler only if it is within that
/// distance of her along both axes.
pub(crate) type Reaches = [i8; LANES];

/// The value in `Reaches` for a creature that cannot change the snorkeler's score at any distance.
pub(crate) const NO_REACH: i8 = -1;

/// Converts a distance in cells to an entry of `Reaches`, capping it at 127. The cap excludes no
/// creature, because reaches are compared with 8-bit differences of coordinates, which never exceed
/// that value.
pub(crate) fn reach(cells: u32) -> i8 {
    cells.min(i8::MAX as u32) as i8
}

/// A snorkeler's position, ready for a SIMD comparison with the 32 creatures of a [`Group`]. The
/// low byte of each of her coordinates is repeated 32 times.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(crate) struct Viewpoint {
    x: [i8; LANES],
    y: [i8; LANES],
}

impl Viewpoint {
    #[inline(always)]
    pub(crate) fn at(cell: Cell) -> Self {
        Self {
            x: [cell.x as i8; LANES],
            y: [cell.y as i8; LANES],
        }
    }
}

/// Returns the indices of the set bits in the mask `lanes`, from the lowest up.
#[inline(always)]
pub(crate) fn each_lane(mut lanes: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if lanes == 0 {
            return None;
        }
        // The remainder changes nothing, but lets the compiler drop bounds checks on the lane.
        let lane = lanes.trailing_zeros() as usize % LANES;
        // Clear the lowest set bit.
        lanes &= lanes - 1;
        Some(lane)
    })
}

/// Two lookup tables, which map a [step code](Ocean::step_codes) to its change in x and in y.
///
/// A SIMD byte shuffle looks up values within each 16-byte half of a vector, so both halves hold a
/// copy of the table.
const OFFSETS_BY_CODE: [[i8; LANES]; 2] = {
    let mut offsets = [[0; LANES]; 2];
    let mut index = 0;
    while index < Direction::ALL.len() {
        let Cell { x, y } = Direction::ALL[index].offset();
        let code = index + 1;
        offsets[0][code] = x as i8;
        offsets[1][code] = y as i8;
        offsets[0][code + LANES / 2] = x as i8;
        offsets[1][code + LANES / 2] = y as i8;
        index += 1;
    }
    offsets
};

/// Maps a step code to its direction. The table is padded to a power of two, so that a cheap
/// remainder can replace the bounds check.
const HEADINGS_BY_CODE: [Option<Direction>; 16] = {
    let mut headings = [None; 16];
    let mut index = 0;
    while index < Direction::ALL.len() {
        headings[index + 1] = Some(Direction::ALL[index]);
        index += 1;
    }
    headings
};

/// The precomputed values with which [`Group::in_sight`] finds the creatures that a snorkeler can
/// see. They depend only on the sight radius and the grid size.
#[derive(Clone, Copy)]
pub(crate) struct SightTest {
    sight: Sight,
    /// The sight radius rounded down to whole cells, repeated in every SIMD lane.
    reaches: Reaches,
    /// The largest squared distance that is in sight. It is `None` if the sight radius or the grid
    /// is too large for sight to be tested with only the low byte of each coordinate.
    byte_limit: Option<u8>,
}

/// The largest distance whose square is in the lookup table [`SQUARES`]. Longer distances along an
/// axis are capped to this value before the lookup.
const MAX_TABLE_DISTANCE: u8 = 15;
/// A lookup table of the squares of 0 to 15, with a copy in each 16-byte half of the vector.
const SQUARES: [u8; LANES] = {
    let mut squares = [0; LANES];
    let mut lane = 0;
    while lane < LANES {
        let distance = lane % (LANES / 2);
        squares[lane] = (distance * distance) as u8;
        lane += 1;
    }
    squares
};

impl SightTest {
    /// Returns whether the low bytes of the coordinates are enough for an exact test of sight.
    pub(crate) fn fits_bytes(&self) -> bool {
        self.byte_limit.is_some()
    }

    pub(crate) fn new(setting: &Setting) -> Self {
        let sight = setting.sight();
        let table_limit = u32::from(MAX_TABLE_DISTANCE);
        // In a wider ocean, a distant creature can have the same low bytes as a nearby cell.
        let bytes_suffice =
            sight.whole_cells() < table_limit && 2 * setting.d() + table_limit <= 256;
        let byte_limit = if bytes_suffice {
            (0..u8::MAX)
                .take_while(|&squared| f64::from(squared).sqrt() <= sight.r())
                .last()
        } else {
            None
        };

        Self {
            sight,
            reaches: [reach(sight.whole_cells()); LANES],
            byte_limit,
        }
    }
}

// A group stores each species index in 16 bits.
const _: () = assert!(Board::MAX_SPECIES <= u16::MAX as usize);

/// Up to 32 creatures, stored as one array for each attribute so that SIMD instructions can process
/// them together. A creature's index in those arrays is its *lane*.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(crate) struct Group {
    /// The low byte of each creature's x coordinate, and then of each y coordinate.
    low_bytes: [[i8; LANES]; 2],
    /// Each creature's full x coordinate, and then each y coordinate.
    coordinates: [[i16; LANES]; 2],
    /// The direction of each creature's last completed step, as a code from `Ocean::step_codes`. It
    /// stays 0 if the rules hide headings.
    last_step: [u8; LANES],
    /// The bit mask that is applied to a step's code before it is stored in `last_step`: all ones
    /// if the rules let snorkelers see headings, and otherwise 0.
    heading_mask: u8,
    /// A bit mask of the lanes that hold a creature. Only the dive's last group of creatures can
    /// have empty lanes.
    occupied_lanes: u32,
    species: [u16; LANES],
    ids: [u32; LANES],
}

impl Group {
    /// Moves each creature by the step that its entry in `codes` names.
    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S, codes: &[u8; LANES]) {
        let codes = u8x32::load_array_ref(simd, codes);
        for (axis, offsets) in OFFSETS_BY_CODE.iter().enumerate() {
            let changes = i8x32::load_array_ref(simd, offsets).swizzle_dyn_within_blocks(codes);
            let low_bytes = &mut self.low_bytes[axis];
            (i8x32::load_array_ref(simd, low_bytes) + changes).store_array(low_bytes);

            // The full coordinates are twice as wide, so they take two vectors.
            let wide_changes: [i16x16<S>; 2] = changes.widen().into();
            let (halves, _) = self.coordinates[axis].as_chunks_mut();
            for (half, changes) in halves.iter_mut().zip(wide_changes) {
                (i16x16::load_array_ref(simd, half) + changes).store_array(half);
            }
        }

        // A creature that completes no step keeps its earlier heading.
        let earlier = u8x32::load_array_ref(simd, &self.last_step);
        codes
            .simd_eq(0)
            .select(earlier, codes & self.heading_mask)
            .store_array(&mut self.last_step);
    }

    /// Returns a SIMD mask of the creatures that are certainly too far from the snorkeler at
    /// `viewpoint` to matter. A creature is too far if its distance along either axis exceeds its
    /// entry in `reaches`.
    ///
    /// Only the low byte of each coordinate is compared, so the other creatures still need an exact
    /// test. They can even include a creature with [`NO_REACH`], because the absolute value of a
    /// difference of -128 overflows and stays negative.
    #[inline(always)]
    pub(crate) fn out_of_reach<S: Simd>(
        &self,
        simd: S,
        viewpoint: &Viewpoint,
        reaches: &Reaches,
    ) -> mask8x32<S> {
        let [dx, dy] = self.distances(simd, viewpoint);
        dx.max(dy).simd_gt(i8x32::load_array_ref(simd, reaches))
    }

    /// Returns each creature's distance from `viewpoint` along x and along y. Only the low byte of
    /// each coordinate is used, so a distant creature may appear to be near.
    #[inline(always)]
    fn distances<S: Simd>(&self, simd: S, viewpoint: &Viewpoint) -> [i8x32<S>; 2] {
        let dx = i8x32::load_array_ref(simd, &self.low_bytes[0])
            - i8x32::load_array_ref(simd, &viewpoint.x);
        let dy = i8x32::load_array_ref(simd, &self.low_bytes[1])
            - i8x32::load_array_ref(simd, &viewpoint.y);
        [dx.abs(), dy.abs()]
    }

    /// Returns a bit mask in which bit `i` is set if, and only if, this group's creature `i` is in
    /// sight from `cell`.
    ///
    /// `viewpoint` must be `Viewpoint::at(cell)`, and `BYTES` must equal [`SightTest::fits_bytes`].
    #[inline(always)]
    pub(crate) fn in_sight<S: Simd, const BYTES: bool>(
        &self,
        simd: S,
        test: &SightTest,
        viewpoint: &Viewpoint,
        cell: Cell,
    ) -> u32 {
        if !BYTES {
            // Start with the creatures in the square around the circle of sight, and clear the
            // bit of each one that fails the exact test.
            let outside_square = self
                .out_of_reach(simd, viewpoint, &test.reaches)
                .to_bitmask() as u32;
            let mut lanes = !outside_square & self.occupied_lanes;
            for lane in each_lane(lanes) {
                lanes ^= u32::from(!test.sight.reaches(cell, self.cell(lane))) << lane;
            }
            return lanes;
        }

        let limit = test.byte_limit.unwrap_or_default();
        let squares = u8x32::load_array_ref(simd, &SQUARES);
        let [dx, dy] = self.distances(simd, viewpoint);
        let (dx, dy): (u8x32<S>, u8x32<S>) = (dx.bitcast(), dy.bitcast());
        let dx_squared = squares.swizzle_dyn_within_blocks(dx.min(MAX_TABLE_DISTANCE));
        let dy_squared = squares.swizzle_dyn_within_blocks(dy.min(MAX_TABLE_DISTANCE));
        let in_range = dx_squared.saturating_add(dy_squared).simd_le(limit);
        in_range.to_bitmask() as u32 & self.occupied_lanes
    }

    /// Returns the creature in `lane` as a snorkeler would see it.
    #[inline(always)]
    pub(crate) fn sighting(&self, lane: usize) -> Sighting {
        Sighting::new(self.species[lane].into(), self.ids[lane], self.cell(lane))
            .heading(HEADINGS_BY_CODE[usize::from(self.last_step[lane]) % HEADINGS_BY_CODE.len()])
    }

    /// Returns the cell of the creature in `lane`.
    #[inline(always)]
    pub(crate) fn cell(&self, lane: usize) -> Cell {
        Cell::new(
            self.coordinates[0][lane].into(),
            self.coordinates[1][lane].into(),
        )
    }
}

/// The current cell and heading of every creature in a dive.
pub(crate) struct Positions<'a> {
    ocean: &'a Ocean,
    /// The creatures, in the ocean's order. Creature `i` is in lane `i % LANES` of group
    /// `i / LANES`.
    pub(crate) groups: Vec<Group>,
}

impl<'a> Positions<'a> {
    /// Returns the positions of the ocean's creatures in minute 0.
    pub(crate) fn new(ocean: &'a Ocean, rules: Rules) -> Self {
        let mut groups = vec![Group::default(); ocean.creatures().len().div_ceil(LANES)];
        for (index, creature) in ocean.creatures().iter().enumerate() {
            let group = &mut groups[index / LANES];
            let lane = index % LANES;
            group.occupied_lanes |= 1 << lane;
            group.heading_mask = if rules.shows_headings() { u8::MAX } else { 0 };
            group.species[lane] = creature.species as u16;
            group.ids[lane] = creature.id;

            let Cell { x, y } = creature.start;
            for (axis, coordinate) in [x, y].into_iter().enumerate() {
                group.coordinates[axis][lane] = coordinate as i16;
                group.low_bytes[axis][lane] = coordinate as i8;
            }
        }
        Self { ocean, groups }
    }

    /// Returns the number of creatures.
    pub(crate) fn len(&self) -> usize {
        self.ocean.creatures().len()
    }

    /// Moves the creatures whose steps end in `minute`. Call this method once for each minute, in
    /// order.
    #[inline(always)]
    pub(crate) fn advance<S: Simd>(&mut self, simd: S, minute: u32) {
        let (full_chunks, remainder) = self.ocean.step_codes(minute).as_chunks();
        // The last group may have empty lanes, which get the code for no step.
        let mut padded_chunk = [0; LANES];
        padded_chunk[..remainder.len()].copy_from_slice(remainder);

        for (index, group) in self.groups.iter_mut().enumerate() {
            group.advance(simd, full_chunks.get(index).unwrap_or(&padded_chunk));
        }
    }

    /// Returns one creature's current cell. `creature` is an index into `Ocean::creatures`.
    #[inline(always)]
    pub(crate) fn cell(&self, creature: usize) -> Cell {
        self.groups[creature / LANES].cell(creature % LANES)
    }

    /// Returns one creature's species, id, current cell and heading, as a snorkeler would see them.
    /// `creature` is an index into `Ocean::creatures`.
    #[inline(always)]
    pub(crate) fn sighting(&self, creature: usize) -> Sighting {
        self.groups[creature / LANES].sighting(creature % LANES)
    }
}
