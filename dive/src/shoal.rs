//! Where the creatures are now, laid out for a vectorised search.
//!
//! The search compares only the low byte of each coordinate, 32 creatures at a time, against a
//! square. That finds every creature in range and a few more, which the caller's exact test drops.

use creatures::{Creature, Ocean, decode_step};
use fearless_simd::{Simd, i8x32, i16x16, mask8x32, prelude::*, u8x32};
use isnork_snorkeler::{Cell, Direction, Sight, Sighting};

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

/// 32 creatures. The arrays of two are for x and for y.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
pub(crate) struct Group {
    low_bytes: [[i8; LANES]; 2],
    coordinates: [[i16; LANES]; 2],
    last_step: [u8; LANES],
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
            .select(earlier, codes)
            .store_array(&mut self.last_step);
    }

    /// The lanes whose creatures are surely beyond their reach from `eye`. A difference of -128
    /// has no absolute value, so even a lane without reach can be missing from these.
    #[inline(always)]
    pub(crate) fn beyond<S: Simd>(&self, simd: S, eye: &Eye, reaches: &Reaches) -> mask8x32<S> {
        let across = i8x32::load_array_ref(simd, &self.low_bytes[0])
            - i8x32::load_array_ref(simd, &eye.0[0]);
        let up = i8x32::load_array_ref(simd, &self.low_bytes[1])
            - i8x32::load_array_ref(simd, &eye.0[1]);
        across
            .abs()
            .max(up.abs())
            .simd_gt(i8x32::load_array_ref(simd, reaches))
    }

    #[inline(always)]
    pub(crate) fn cell(&self, lane: usize) -> Cell {
        Cell::new(
            self.coordinates[0][lane].into(),
            self.coordinates[1][lane].into(),
        )
    }
}

pub(crate) struct Shoal<'a> {
    ocean: &'a Ocean,
    pub(crate) groups: Vec<Group>,
    shows_headings: bool,
}

impl<'a> Shoal<'a> {
    pub(crate) fn new(ocean: &'a Ocean, shows_headings: bool) -> Self {
        let mut groups = vec![Group::default(); ocean.creatures().len().div_ceil(LANES)];
        for (index, creature) in ocean.creatures().iter().enumerate() {
            let (group, lane) = (&mut groups[index / LANES], index % LANES);
            let Cell { x, y } = creature.start;
            for (axis, coordinate) in [x, y].into_iter().enumerate() {
                group.coordinates[axis][lane] = coordinate as i16;
                group.low_bytes[axis][lane] = coordinate as i8;
            }
        }
        Self {
            ocean,
            groups,
            shows_headings,
        }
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
        self.sighting_in(
            &self.groups[creature / LANES],
            creature % LANES,
            &self.ocean.creatures()[creature],
        )
    }

    /// Adds the creatures in sight of `from` to `sightings`, in order.
    #[inline(always)]
    pub(crate) fn look<S: Simd>(
        &self,
        simd: S,
        from: Cell,
        sight: Sight,
        reaches: &Reaches,
        sightings: &mut Vec<Sighting>,
    ) {
        let eye = Eye::at(from);
        for (group, members) in self.groups.iter().zip(self.ocean.creatures().chunks(LANES)) {
            for lane in each_lane(!(group.beyond(simd, &eye, reaches).to_bitmask() as u32)) {
                if let Some(who) = members
                    .get(lane)
                    .filter(|_| sight.reaches(from, group.cell(lane)))
                {
                    sightings.push(self.sighting_in(group, lane, who));
                }
            }
        }
    }

    #[inline(always)]
    fn sighting_in(&self, group: &Group, lane: usize, who: &Creature) -> Sighting {
        let heading = decode_step(group.last_step[lane]);
        Sighting::new(who.species, who.id, group.cell(lane))
            .heading(heading.filter(|_| self.shows_headings))
    }
}
