//! Muster's way of meeting a neighbour, which works whether or not the neighbour follows the
//! meeting convention.
//!
//! A Friend who waits loses a neighbour who walks on. A Friend who steps onto the neighbour's cell
//! never loses it, because the neighbour can move only one cell away from there. So Muster pursues
//! by default. It follows the convention when the two have just swapped places, since a swap shows
//! that the neighbour is pursuing too.

use crate::tactics::meeting::MOVING_SIDE;
use crate::tactics::prelude::*;

/// A tactic that steps toward the adjacent Friend with whom the most pieces would be exchanged.
#[derive(Clone)]
pub struct Approach {
    /// A meeting is worth stopping for if the pieces exchanged are at least this fraction of all
    /// the pieces that the two Friends know between them.
    least_exchange: f64,
    /// Whether the Friend starts a pursuit by waiting one round if the meeting convention says so.
    /// That convention decides by direction which of two adjacent Friends moves and which waits.
    waits_first: bool,
    /// The number of rounds without a new piece after which a pursuit is given up.
    pursuit_limit: u32,
    /// The number of rounds for which neighbours are ignored after a pursuit is given up.
    pursuit_rest: u32,
    last_step: Step,
    /// The number of rounds that the current pursuit has lasted without a new piece.
    pursued: u32,
    /// How many pieces the Friend knew when this tactic was last asked for a move.
    last_known_count: usize,
    /// The first round in which neighbours may be pursued again.
    resting_until: u32,
}

impl Approach {
    /// Returns how many pieces would pass, in both directions, in a meeting with the Friends on
    /// the cell `at`. Returns `None` if the cell is empty or the meeting is not worth stopping for.
    fn worthwhile_exchange(&self, view: &View, at: Step) -> Option<usize> {
        let mine = view.known();
        let theirs = view.neighbour_pieces(at)?;
        let received = theirs.count_beyond(mine);
        let exchanged = received + mine.count_beyond(theirs);
        if exchanged == 0 {
            return None;
        }

        let pooled = view.known_count() + received;
        let completes = pooled == view.setting().friends();
        if completes || exchanged as f64 >= self.least_exchange * pooled as f64 {
            Some(exchanged)
        } else {
            None
        }
    }
}

impl Tactic for Approach {
    fn parameters() -> Vec<Parameter> {
        vec![
            Parameter::real("least_news", 0.0..=2.0, 1.0)
                .unit("× √density")
                .meaning("Stop for a neighbour only if at least this share of their combined pieces would be exchanged"),
            Parameter::log_real("waiting_density", 0.001..=1.0, 0.02)
                .meaning("Above this density, follow the meeting convention for one round before pursuing a neighbour"),
            Parameter::integer("pursuit_limit", 2..=40, 20)
                .unit("rounds")
                .meaning("Rounds of pursuit without learning anything before giving up"),
            Parameter::integer("pursuit_rest", 1..=20, 4)
                .unit("rounds")
                .meaning("How long neighbours are ignored after giving up a pursuit"),
        ]
    }

    fn new(values: &Values, setting: &Setting) -> Self {
        Self {
            least_exchange: values.real("least_news") * setting.density().sqrt(),
            waits_first: setting.density() > values.real("waiting_density"),
            pursuit_limit: count_value(values, "pursuit_limit"),
            pursuit_rest: count_value(values, "pursuit_rest"),
            last_step: Step::Stay,
            pursued: 0,
            last_known_count: 0,
            resting_until: 0,
        }
    }

    fn propose(&mut self, view: &View, rng: &mut FriendRng) -> Option<Step> {
        if view.known_count() > self.last_known_count {
            self.pursued = 0;
        }
        self.last_known_count = view.known_count();

        if self.pursued >= self.pursuit_limit {
            self.pursued = 0;
            self.resting_until = view.round().saturating_add(self.pursuit_rest);
        }
        if view.round() < self.resting_until {
            return None;
        }

        let Some(at) = best_step(rng, |at, _| self.worthwhile_exchange(view, at)) else {
            self.pursued = 0;
            return None;
        };
        self.pursued += 1;

        // After a swap, the neighbour stands on the cell that this Friend has just left.
        let swapped = self.pursued > 1 && at == self.last_step.opposite();
        let follows_convention = swapped || (self.waits_first && self.pursued == 1);
        if follows_convention && !MOVING_SIDE.contains(&at) {
            Some(Step::Stay)
        } else {
            Some(at)
        }
    }

    fn record(&mut self, _: &View, step: Step) {
        self.last_step = step;
    }
}
