//! Where the creatures are now, laid out for a vectorised search.
//!
//! The search compares only the low byte of each coordinate, 32 creatures at a time, against a
//! square. That finds every creature in range and a few more, which an exact test drops. In the
//! usual settings, bytes are enough for the exact test of sight too.

use creatures::{Board, Ocean};
use fearless_simd::{Simd, i8x32, i16x16, mask8x32, prelude::*, u8x32};
use isnork_snorkeler::{Cell, Direction, Rules, Setting, Sight, Sighting};

pub(crate) const LANES: usize = 32;

/// For each of 32 creatures, half the side of the square in which it matters.
pub(crate) type Reaches = [i8; LANES];

/// The reach of a creature that does not matter anywhere.
pub(crate) const NO_REACH: i8 = -1;

/// The reach that covers `cells` along each axis. The largest one covers every byte.
pub(crate) fn reach(cells: u32) -> i8 {
    cells.min(i8::MAX as u32) as i8
}

/// The low bytes of a snorkeler's x and y, in every lane.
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

/// The set bits of `lanes`, lowest first.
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

/// For each step code, the change of x and of y. Byte shuffles look up within each half
/// of a vector, so both halves hold the table.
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

/// The direction of each step code.
const HEADINGS_BY_CODE: [Option<Direction>; 16] = {
    let mut headings = [None; 16];
    let mut index = 0;
    while index < Direction::ALL.len() {
        headings[index + 1] = Some(Direction::ALL[index]);
        index += 1;
    }
    headings
};

/// The test of sight.
#[derive(Clone, Copy)]
pub(crate) struct SightTest {
    sight: Sight,
    reaches: Reaches,
    /// The largest squared distance in sight, if low bytes are enough to test it.
    byte_limit: Option<u8>,
}

/// The largest distance along an axis whose square is looked up. Larger ones count as this one.
const MAX_TABLE_DISTANCE: u8 = 15;
/// Both halves hold the squares up to that.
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

/// 32 creatures. The arrays of two are for x and for y.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(crate) struct Group {
    low_bytes: [[i8; LANES]; 2],
    coordinates: [[i16; LANES]; 2],
    last_step: [u8; LANES],
    /// All ones if the rules show headings, and 0 otherwise.
    heading_mask: u8,
    /// The lanes that hold a creature.
    occupied_lanes: u32,
    species: [u16; LANES],
    ids: [u32; LANES],
}

impl Group {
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

    /// The lanes whose creatures are surely beyond their reach from `viewpoint`. A difference of -128
    /// has no absolute value, so even a lane without reach can be missing from these.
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

    #[inline(always)]
    fn distances<S: Simd>(&self, simd: S, viewpoint: &Viewpoint) -> [i8x32<S>; 2] {
        let dx = i8x32::load_array_ref(simd, &self.low_bytes[0])
            - i8x32::load_array_ref(simd, &viewpoint.x);
        let dy = i8x32::load_array_ref(simd, &self.low_bytes[1])
            - i8x32::load_array_ref(simd, &viewpoint.y);
        [dx.abs(), dy.abs()]
    }

    /// Exactly the lanes whose creatures are in sight from `cell`, which is where `viewpoint` is.
    /// `BYTES` is [`SightTest::fits_bytes`].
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

    #[inline(always)]
    pub(crate) fn sighting(&self, lane: usize) -> Sighting {
        Sighting::new(self.species[lane].into(), self.ids[lane], self.cell(lane))
            .heading(HEADINGS_BY_CODE[usize::from(self.last_step[lane]) % HEADINGS_BY_CODE.len()])
    }

    #[inline(always)]
    pub(crate) fn cell(&self, lane: usize) -> Cell {
        Cell::new(
            self.coordinates[0][lane].into(),
            self.coordinates[1][lane].into(),
        )
    }
}

pub(crate) struct Positions<'a> {
    ocean: &'a Ocean,
    pub(crate) groups: Vec<Group>,
}

impl<'a> Positions<'a> {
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

    pub(crate) fn len(&self) -> usize {
        self.ocean.creatures().len()
    }

    /// Completes the steps that end in `minute`.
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

    #[inline(always)]
    pub(crate) fn cell(&self, creature: usize) -> Cell {
        self.groups[creature / LANES].cell(creature % LANES)
    }

    #[inline(always)]
    pub(crate) fn sighting(&self, creature: usize) -> Sighting {
        self.groups[creature / LANES].sighting(creature % LANES)
    }
}
