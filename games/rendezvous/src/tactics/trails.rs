//! Tactics that follow the traces of Friends whose pieces are still needed.

use super::prelude::*;

/// A tactic that follows traces for as long as an adjacent cell has the trace of a piece that the
/// Friend lacks. The tactic `F` chooses the cell to step to.
///
/// A trail can loop, so a Friend that has chased for too long without learning a piece ignores
/// all traces for a while.
#[derive(Clone)]
pub struct Chase<F> {
    follower: F,
    /// The number of rounds of following traces without learning a piece after which the Friend
    /// gives up for a while.
    limit: u32,
    /// The number of rounds for which the Friend ignores all traces after it gives up following
    /// them.
    rest: u32,
    /// The number of consecutive rounds in which the Friend has followed traces and learnt no
    /// piece.
    chased: u32,
    /// How many pieces the Friend knew when this tactic was last asked for a move.
    last_known_count: usize,
    /// The first round in which traces may be followed again.
    resting_until: u32,
}

impl<F: Tactic> Tactic for Chase<F> {
    fn parameters() -> Vec<Parameter> {
        let own = vec![
            Parameter::log_real("chase_limit", 0.05..=20.0, 1.0)
                .unit("× M")
                .meaning("Rounds of chasing without learning anything before giving up"),
            Parameter::real("chase_rest", 0.0..=4.0, 1.0)
                .unit("× M")
                .meaning("Rounds for which traces are ignored after giving up a chase; 0 means never give up"),
        ];
        [own, F::parameters()].concat()
    }

    fn new(values: &Values, setting: &Setting) -> Self {
        Self {
            follower: F::new(values, setting),
            limit: scaled_value(values, "chase_limit", setting.long_side()).max(1),
            rest: scaled_value(values, "chase_rest", setting.long_side()),
            chased: 0,
            last_known_count: 0,
            resting_until: 0,
        }
    }

    fn propose(&mut self, view: &View, rng: &mut FriendRng) -> Option<Step> {
        if view.known_count() > self.last_known_count {
            self.chased = 0;
        }
        self.last_known_count = view.known_count();

        if self.chased >= self.limit {
            self.chased = 0;
            self.resting_until = view.round().saturating_add(self.rest);
        }

        let on_trail = || Step::AROUND.iter().any(|&at| view.needed_traces(at) > 0);
        if view.round() < self.resting_until || !on_trail() {
            self.chased = 0;
            return None;
        }
        self.chased += 1;
        self.follower.propose(view, rng)
    }
}

/// Steps to the adjacent cell that has the most traces of pieces that the Friend lacks.
#[derive(Clone)]
pub struct Greedy;

impl Tactic for Greedy {
    fn new(_: &Values, _: &Setting) -> Self {
        Self
    }

    fn propose(&mut self, view: &View, rng: &mut FriendRng) -> Option<Step> {
        best_step(rng, |at, _| Some(view.needed_traces(at)))
    }
}

/// Steps to the adjacent cell that has the most traces, including those of pieces that the Friend
/// already knows.
#[derive(Clone)]
pub struct MostVisited;

impl Tactic for MostVisited {
    fn new(_: &Values, _: &Setting) -> Self {
        Self
    }

    fn propose(&mut self, view: &View, rng: &mut FriendRng) -> Option<Step> {
        best_step(rng, |at, _| Some(view.traces(at).count()))
    }
}

/// Steps to the adjacent cell with the highest sum of two terms: the number of traces of pieces
/// that the Friend lacks, and a noisy weight that favours cells that few Friends have visited.
pub type WeightedSum = Weighted<false>;

/// Steps to the adjacent cell that has the most traces of pieces that the Friend lacks. Ties are
/// broken by a noisy weight that favours cells that few Friends have visited.
pub type WeightedTieBreak = Weighted<true>;

/// Follows the traces of pieces that the Friend lacks, but prefers cells that few Friends have
/// visited.
///
/// A cell's weight is some random noise, minus a penalty for each trace on the cell, minus a
/// further penalty if this Friend has been there. [`WeightedSum`] and [`WeightedTieBreak`] are
/// the two ways to use the weight.
#[derive(Clone)]
pub struct Weighted<const ONLY_FOR_TIES: bool> {
    visitor_penalty: f64,
    own_penalty: f64,
    noise: f64,
}

impl<const ONLY_FOR_TIES: bool> Tactic for Weighted<ONLY_FOR_TIES> {
    fn parameters() -> Vec<Parameter> {
        vec![
            Parameter::real("visitor_penalty", 0.0..=3.0, 1.0)
                .meaning("Weight that a cell loses for each Friend who has visited it"),
            Parameter::real("own_penalty", 0.0..=5.0, 1.0)
                .meaning("Weight that a cell loses if this Friend has visited it"),
            Parameter::real("weight_noise", 0.0..=3.0, 1.0)
                .meaning("The largest random amount that is added to a cell's weight"),
        ]
    }

    fn new(values: &Values, _: &Setting) -> Self {
        Self {
            visitor_penalty: values.real("visitor_penalty"),
            own_penalty: values.real("own_penalty"),
            noise: values.real("weight_noise"),
        }
    }

    fn propose(&mut self, view: &View, rng: &mut FriendRng) -> Option<Step> {
        best_step(rng, |at, rng| {
            let traces = view.traces(at);
            let needed = view.needed_traces(at);
            let weight = self.noise * rng.random::<f64>()
                - self.visitor_penalty * traces.count() as f64
                - self.own_penalty * f64::from(traces.contains(view.id()));

            // Tuples are compared by their first element, and by the second only on a tie.
            if ONLY_FOR_TIES {
                Some((needed, weight))
            } else {
                Some((0, needed as f64 + weight))
            }
        })
    }
}
