//! Where the creatures are now, laid out for a vectorised search.
//!
//! The search compares only the low byte of each coordinate, 32 creatures at a time, against a
//! square. That finds every creature in range and a few more, which the caller's exact test drops.

use creatures::{Arrival, Ocean};
use fearless_simd::{Simd, i8x32, prelude::*};
use isnork_snorkeler::{Cell, Sighting};

pub(crate) const LANES: usize = 32;

/// For each of 32 creatures, half the side of the square in which it matters.
pub(crate) type Reaches = [i8; LANES];

/// The reach of a creature that does not matter anywhere.
pub(crate) const NO_REACH: i8 = -1;

/// The reach that covers `cells` along each axis. The largest one covers every byte.
pub(crate) fn reach(cells: u32) -> i8 {
    cells.min(i8::MAX as u32) as i8
}

/// `reach` for each of `creatures`, padded to whole vectors.
pub(crate) fn uniform_reaches(creatures: usize, reach: i8) -> Vec<Reaches> {
    let mut reaches = vec![[NO_REACH; LANES]; creatures.div_ceil(LANES)];
    reaches.as_flattened_mut()[..creatures].fill(reach);
    reaches
}

#[derive(Clone, Copy, Default)]
struct Group {
    low_x: [i8; LANES],
    low_y: [i8; LANES],
    x: [i16; LANES],
    y: [i16; LANES],
    last_step: [Arrival; LANES],
}

impl Group {
    #[inline(always)]
    fn advance(&mut self, arrivals: &[Arrival; LANES]) {
        for (lane, &arrival) in arrivals.iter().enumerate() {
            self.x[lane] += i16::from(arrival.dx());
            self.y[lane] += i16::from(arrival.dy());
            self.low_x[lane] = self.low_x[lane].wrapping_add(arrival.dx());
            self.low_y[lane] = self.low_y[lane].wrapping_add(arrival.dy());
            self.last_step[lane] = if arrival.is_step() {
                arrival
            } else {
                self.last_step[lane]
            };
        }
    }
}

pub(crate) struct Shoal<'a> {
    ocean: &'a Ocean,
    groups: Vec<Group>,
    shows_headings: bool,
}

impl<'a> Shoal<'a> {
    pub(crate) fn new(ocean: &'a Ocean, shows_headings: bool) -> Self {
        let mut groups = vec![Group::default(); ocean.creatures().len().div_ceil(LANES)];
        for (index, creature) in ocean.creatures().iter().enumerate() {
            let (group, lane) = (&mut groups[index / LANES], index % LANES);
            let Cell { x, y } = creature.start;
            (group.x[lane], group.y[lane]) = (x as i16, y as i16);
            (group.low_x[lane], group.low_y[lane]) = (x as i8, y as i8);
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
    pub(crate) fn advance(&mut self, minute: u32) {
        let (whole, rest) = self.ocean.arrivals(minute).as_chunks();
        let mut last = [Arrival::default(); LANES];
        last[..rest.len()].copy_from_slice(rest);
        for (index, group) in self.groups.iter_mut().enumerate() {
            group.advance(whole.get(index).unwrap_or(&last));
        }
    }

    #[inline(always)]
    pub(crate) fn cell(&self, creature: usize) -> Cell {
        let (group, lane) = (&self.groups[creature / LANES], creature % LANES);
        Cell::new(group.x[lane].into(), group.y[lane].into())
    }

    #[inline(always)]
    pub(crate) fn sighting(&self, creature: usize) -> Sighting {
        let who = &self.ocean.creatures()[creature];
        let last_step = self.groups[creature / LANES].last_step[creature % LANES];
        Sighting::new(who.species, who.id, self.cell(creature))
            .heading(last_step.direction().filter(|_| self.shows_headings))
    }

    /// Calls `found`, in order, with every creature within its reach of `from`, and a few others.
    #[inline(always)]
    pub(crate) fn search<S: Simd>(
        &self,
        simd: S,
        from: Cell,
        reaches: &[Reaches],
        mut found: impl FnMut(usize, Cell),
    ) {
        let (from_x, from_y) = (
            i8x32::splat(simd, from.x as i8),
            i8x32::splat(simd, from.y as i8),
        );
        for (index, (group, reaches)) in self.groups.iter().zip(reaches).enumerate() {
            let across = (i8x32::load_array_ref(simd, &group.low_x) - from_x).abs();
            let up = (i8x32::load_array_ref(simd, &group.low_y) - from_y).abs();
            let beyond = across.max(up).simd_gt(i8x32::load_array_ref(simd, reaches));
            let mut lanes = !(beyond.to_bitmask() as u32);
            while lanes != 0 {
                let lane = lanes.trailing_zeros() as usize % LANES;
                lanes &= lanes - 1;
                // A difference of -128 has no absolute value, and lets even padding through.
                if reaches[lane] != NO_REACH {
                    found(
                        index * LANES + lane,
                        Cell::new(group.x[lane].into(), group.y[lane].into()),
                    );
                }
            }
        }
    }
}
