//! Where the creatures are now, laid out for a vectorised search.
//!
//! The search compares only the low byte of each coordinate, 32 creatures at a time, against a
//! square. That finds every creature in range and a few more, which an exact test drops. In the
//! usual settings, bytes are enough for the exact test of sight too.

use creatures::{Board, Ocean};
use fearless_simd::{Simd, i8x32, i16x16, mask8x32, prelude::*, u8x32};
use isnork_snorkeler::{Cell, Direction, Setting, Sight, Sighting};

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
pub(crate) struct Eye([[i8; LANES]; 2]);

impl Eye {
    #[inline(always)]
    pub(crate) fn at(cell: Cell) -> Self {
        Self([[cell.x as i8; LANES], [cell.y as i8; LANES]])
    }
}

/// The set bits of `lanes`, lowest first.
#[inline(always)]
pub(crate) fn each_lane(mut lanes: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (lanes != 0).then(|| lanes.trailing_zeros() as usize % LANES)?;
        lanes &= lanes - 1;
        Some(lane)
    })
}

/// For each step code, the change of x and of y. Byte shuffles look up within each half
/// of a vector, so both halves hold the table.
const CHANGES: [[i8; LANES]; 2] = {
    let mut changes = [[0; LANES]; 2];
    let mut step = 0;
    while step < 16 {
        let direction = Direction::ALL[step % 8];
        let lane = direction.index() + 1 + step / 8 * LANES / 2;
        changes[0][lane] = direction.offset().x as i8;
        changes[1][lane] = direction.offset().y as i8;
        step += 1;
    }
    changes
};

/// The direction of each step code.
const HEADINGS: [Option<Direction>; 16] = {
    let (mut headings, mut step) = ([None; 16], 0);
    while step < 8 {
        headings[step + 1] = Some(Direction::ALL[step]);
        step += 1;
    }
    headings
};

/// The test of sight.
#[derive(Clone, Copy)]
pub(crate) struct Disc {
    sight: Sight,
    reaches: Reaches,
    /// The largest squared distance in sight, if low bytes are enough to test it.
    squared_bytes: Option<u8>,
}

/// The largest distance along an axis whose square is looked up. Larger ones count as this one.
const FURTHEST: u8 = 15;
/// Both halves hold the squares up to that.
const SQUARES: [u8; LANES] = {
    let (mut squares, mut lane) = ([0; LANES], 0);
    while lane < LANES {
        squares[lane] = (lane % 16 * (lane % 16)) as u8;
        lane += 1;
    }
    squares
};

impl Disc {
    pub(crate) fn fits_bytes(&self) -> bool {
        self.squared_bytes.is_some()
    }

    pub(crate) fn new(setting: &Setting) -> Self {
        let (sight, furthest) = (setting.sight(), u32::from(FURTHEST));
        // In a wider ocean, a far creature can have the low bytes of a near one.
        let bytes_suffice = sight.whole_cells() < furthest && 2 * setting.d() + furthest <= 256;
        let is_in_sight = |&squared: &u8| f64::from(squared).sqrt() <= sight.r();
        Self {
            sight,
            reaches: [reach(sight.whole_cells()); LANES],
            squared_bytes: (0..u8::MAX)
                .take_while(is_in_sight)
                .last()
                .filter(|_| bytes_suffice),
        }
    }
}

const _: () = assert!(Board::MAX_SPECIES <= u16::MAX as usize);

/// 32 creatures. The arrays of two are for x and for y.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(crate) struct Group {
    low_bytes: [[i8; LANES]; 2],
    coordinates: [[i16; LANES]; 2],
    last_step: [u8; LANES],
    /// All ones if the rules show headings, and 0 otherwise.
    shown_step: u8,
    /// The lanes that hold a creature.
    members: u32,
    species: [u16; LANES],
    ids: [u32; LANES],
}

impl Group {
    #[inline(always)]
    fn advance<S: Simd>(&mut self, simd: S, codes: &[u8; LANES]) {
        let codes = u8x32::load_array_ref(simd, codes);
        for (axis, changes) in CHANGES.iter().enumerate() {
            let changes = i8x32::load_array_ref(simd, changes).swizzle_dyn_within_blocks(codes);
            let low_bytes = &mut self.low_bytes[axis];
            (i8x32::load_array_ref(simd, low_bytes) + changes).store_array(low_bytes);
            let halves: [i16x16<S>; 2] = changes.widen().into();
            for (half, changes) in self.coordinates[axis]
                .as_chunks_mut()
                .0
                .iter_mut()
                .zip(halves)
            {
                (i16x16::load_array_ref(simd, half) + changes).store_array(half);
            }
        }
        let earlier = u8x32::load_array_ref(simd, &self.last_step);
        codes
            .simd_eq(0)
            .select(earlier, codes & self.shown_step)
            .store_array(&mut self.last_step);
    }

    /// The lanes whose creatures are surely beyond their reach from `eye`. A difference of -128
    /// has no absolute value, so even a lane without reach can be missing from these.
    #[inline(always)]
    pub(crate) fn beyond<S: Simd>(&self, simd: S, eye: &Eye, reaches: &Reaches) -> mask8x32<S> {
        let [across, up] = self.distances(simd, eye);
        across.max(up).simd_gt(i8x32::load_array_ref(simd, reaches))
    }

    #[inline(always)]
    fn distances<S: Simd>(&self, simd: S, eye: &Eye) -> [i8x32<S>; 2] {
        let across = i8x32::load_array_ref(simd, &self.low_bytes[0])
            - i8x32::load_array_ref(simd, &eye.0[0]);
        let up = i8x32::load_array_ref(simd, &self.low_bytes[1])
            - i8x32::load_array_ref(simd, &eye.0[1]);
        [across.abs(), up.abs()]
    }

    /// Exactly the lanes whose creatures are in sight from `cell`, which is where `eye` is.
    /// `BYTES` is [`Disc::fits_bytes`].
    #[inline(always)]
    pub(crate) fn in_sight<S: Simd, const BYTES: bool>(
        &self,
        simd: S,
        disc: &Disc,
        eye: &Eye,
        cell: Cell,
    ) -> u32 {
        if !BYTES {
            let mut lanes =
                !(self.beyond(simd, eye, &disc.reaches).to_bitmask() as u32) & self.members;
            for lane in each_lane(lanes) {
                lanes ^= u32::from(!disc.sight.reaches(cell, self.cell(lane))) << lane;
            }
            return lanes;
        }
        let limit = disc.squared_bytes.unwrap_or_default();
        let squares = u8x32::load_array_ref(simd, &SQUARES);
        let [across, up] = self.distances(simd, eye);
        let (across, up): (u8x32<S>, u8x32<S>) = (across.bitcast(), up.bitcast());
        let squared = squares
            .swizzle_dyn_within_blocks(across.min(FURTHEST))
            .saturating_add(squares.swizzle_dyn_within_blocks(up.min(FURTHEST)));
        squared.simd_le(limit).to_bitmask() as u32 & self.members
    }

    #[inline(always)]
    pub(crate) fn sighting(&self, lane: usize) -> Sighting {
        Sighting::new(self.species[lane].into(), self.ids[lane], self.cell(lane))
            .heading(HEADINGS[usize::from(self.last_step[lane]) % HEADINGS.len()])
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
    pub(crate) fn new(ocean: &'a Ocean, shows_headings: bool) -> Self {
        let mut groups = vec![Group::default(); ocean.creatures().len().div_ceil(LANES)];
        for (index, creature) in ocean.creatures().iter().enumerate() {
            let (group, lane) = (&mut groups[index / LANES], index % LANES);
            group.members |= 1 << lane;
            group.shown_step = if shows_headings { u8::MAX } else { 0 };
            (group.species[lane], group.ids[lane]) = (creature.species as u16, creature.id);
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
        let (whole, rest) = self.ocean.step_codes(minute).as_chunks();
        let mut last = [0; LANES];
        last[..rest.len()].copy_from_slice(rest);
        for (index, group) in self.groups.iter_mut().enumerate() {
            group.advance(simd, whole.get(index).unwrap_or(&last));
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
