//! Muster's plan for crowded boards: the Friends pass pieces on without stopping.
//!
//! Under the meeting convention one Friend waits, which delays its pieces by a round. This plan
//! makes moves predictable instead. In each round some Friends are *couriers*, who step in a fixed
//! direction. Any Friend can compute who the couriers are and where they will land. Each other
//! Friend steps to the cell where it will exchange the most pieces with couriers, so pieces cross
//! the board at one cell per round.

use crate::tactics::prelude::*;

/// A tactic that spreads pieces across a crowded board. In each round some Friends are couriers,
/// who step in a direction that everyone can predict. Each other Friend steps to the cell where it
/// will exchange the most pieces with couriers.
#[derive(Clone)]
pub struct Relay {
    /// The directions in which couriers (Friends whose move is predictable in a round) can step. A
    /// Friend's number selects its direction from this list.
    headings: &'static [Step],
    /// The probability that a Friend is a courier in a given round. A courier steps in a fixed
    /// direction, so that other Friends can intercept it.
    courier_share: f64,
    /// The last round in which this tactic proposes moves, or 0 if the board is too sparse for it.
    last_round: u32,
}

impl Relay {
    /// Returns the fixed direction in which Friend `id` steps whenever it is a courier, that is,
    /// whenever it moves predictably so that other Friends can intercept it.
    fn heading(&self, id: usize) -> Step {
        self.headings[id % self.headings.len()]
    }

    /// Returns whether Friend `id` is a courier in `round`, and so must step in its fixed
    /// direction. The answer is a hash of `id` and `round`, so all Friends agree on it.
    fn is_courier(&self, id: usize, round: u32) -> bool {
        // This is 2⁶⁴ divided by the golden ratio, the usual constant for multiplicative hashing.
        const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;

        // Two passes mix well enough that roles are unrelated to Friends' numbers and headings.
        let mut hash = ((id as u64) << 32) | u64::from(round);
        for _ in 0..2 {
            hash = hash.wrapping_mul(MULTIPLIER);
            hash ^= hash >> 32;
        }

        let threshold = self.courier_share * (f64::from(u32::MAX) + 1.0);
        f64::from(hash as u32) < threshold
    }

    /// Returns, for each move in [`Step::ALL`], how many pieces this Friend would give to or get
    /// from the couriers that it would meet by that move. Couriers are the Friends who step in a
    /// fixed, known direction in this round.
    fn exchanges_by_step(&self, view: &View) -> [usize; 9] {
        let mine = view.known();
        let mut exchanges = [0; 9];
        for at in Step::AROUND {
            let Some(theirs) = view.neighbour_pieces(at) else {
                continue;
            };
            for id in view.occupants(at) {
                if !self.is_courier(id, view.round()) {
                    continue;
                }

                // The courier will land at this offset from this Friend's current cell.
                let heading = self.heading(id);
                let dx = at.dx() + heading.dx();
                let dy = at.dy() + heading.dy();
                if dx.abs() <= 1 && dy.abs() <= 1 {
                    let exchanged = theirs.count_beyond(mine) + mine.count_beyond(theirs);
                    exchanges[Step::toward(dx, dy) as usize] += exchanged;
                }
            }
        }
        exchanges
    }
}

impl Tactic for Relay {
    fn parameters() -> Vec<Parameter> {
        vec![
            Parameter::real("relay_density", 0.0..=1.0, 0.4)
                .meaning("Above this density, open the game by relaying pieces through couriers"),
            Parameter::real("relay_rounds", 0.0..=3.0, 1.4)
                .unit("× M")
                .meaning("Rounds for which pieces are relayed"),
            Parameter::real("courier_share", 0.1..=0.9, 0.5)
                .meaning("The share of Friends that are couriers, and step in a fixed direction, in a round of relaying"),
            Parameter::boolean("straight_couriers", false)
                .meaning("Couriers use all eight headings instead of the diagonals alone"),
        ]
    }

    fn new(values: &Values, setting: &Setting) -> Self {
        let crowded = setting.density() > values.real("relay_density");
        let straight = values.boolean("straight_couriers");
        Self {
            headings: if straight {
                &Step::AROUND
            } else {
                &Step::DIAGONALS
            },
            courier_share: values.real("courier_share"),
            last_round: if crowded {
                scaled_value(values, "relay_rounds", setting.long_side())
            } else {
                0
            },
        }
    }

    fn propose(&mut self, view: &View, _: &mut FriendRng) -> Option<Step> {
        if view.round() > self.last_round {
            return None;
        }

        let heading = self.heading(view.id());
        if self.is_courier(view.id(), view.round()) {
            return Some(heading);
        }

        // Take the largest exchange. On a tie, keep as close as possible to the own heading.
        let exchanges = self.exchanges_by_step(view);
        let progress = |step: Step| step.dx() * heading.dx() + step.dy() * heading.dy();
        Step::ALL
            .into_iter()
            .max_by_key(|&step| (exchanges[step as usize], progress(step), step == heading))
    }
}
