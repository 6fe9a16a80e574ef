//! Meeting neighbours, whether or not they keep the convention.
//!
//! Waiting loses a neighbour who walks on. Stepping onto its cell never does: wherever it goes,
//! it is still adjacent. So pursue, and wait only once a swap shows that it is coming too.

use crate::tactics::meeting::MOVING_SIDE;
use crate::tactics::prelude::*;

#[derive(Clone)]
pub struct Approach {
    least_news: f64,
    waits_first: bool,
    pursuit_limit: u32,
    pursuit_rest: u32,
    last_step: Step,
    pursued: u32,
    known: usize,
    resting_until: u32,
}

impl Approach {
    /// The pieces that one side of a meeting would gain, if they are worth stopping for.
    fn news(&self, view: &View, at: Step) -> Option<usize> {
        let (mine, theirs) = (view.known(), view.neighbour_pieces(at)?);
        let (gain, gift) = (theirs.count_beyond(mine), mine.count_beyond(theirs));
        let pooled = view.known_count() + gain;
        let completes = pooled == view.setting().friends();
        let worth = completes || (gain + gift) as f64 >= self.least_news * pooled as f64;
        (gain + gift > 0 && worth).then_some(gain + gift)
    }
}

impl Tactic for Approach {
    fn parameters() -> Vec<Parameter> {
        vec![
            Parameter::real("least_news", 0.0..=2.0, 1.0)
                .unit("× √density")
                .meaning("Stop for a neighbour only if this share of the pooled pieces would pass"),
            Parameter::log_real("waiting_density", 0.001..=1.0, 0.02)
                .meaning("Above this density, give a neighbour one round to keep the convention"),
            Parameter::integer("pursuit_limit", 2..=40, 20)
                .unit("rounds")
                .meaning("Rounds of pursuit without learning anything before giving up"),
            Parameter::integer("pursuit_rest", 1..=20, 4)
                .unit("rounds")
                .meaning("How long neighbours are then ignored"),
        ]
    }

    fn new(values: &Values, setting: &Setting) -> Self {
        Self {
            least_news: values.real("least_news") * setting.density().sqrt(),
            waits_first: setting.density() > values.real("waiting_density"),
            pursuit_limit: whole(values, "pursuit_limit"),
            pursuit_rest: whole(values, "pursuit_rest"),
            last_step: Step::Stay,
            pursued: 0,
            known: 0,
            resting_until: 0,
        }
    }

    fn propose(&mut self, view: &View, rng: &mut FriendRng) -> Option<Step> {
        if std::mem::replace(&mut self.known, view.known_count()) < view.known_count() {
            self.pursued = 0;
        }
        if self.pursued >= self.pursuit_limit {
            self.pursued = 0;
            self.resting_until = view.round().saturating_add(self.pursuit_rest);
        }
        if view.round() < self.resting_until {
            return None;
        }
        let Some(at) = best_step(rng, |at, _| self.news(view, at)) else {
            self.pursued = 0;
            return None;
        };
        self.pursued += 1;
        let swapped = self.pursued > 1 && at == self.last_step.opposite();
        let waits = swapped || (self.waits_first && self.pursued == 1);
        Some(if waits && !MOVING_SIDE.contains(&at) {
            Step::Stay
        } else {
            at
        })
    }

    fn record(&mut self, _: &View, step: Step) {
        self.last_step = step;
    }
}
