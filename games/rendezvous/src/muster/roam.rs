//! Muster's fallback: it follows useful trails, and explores the cells that have been out of view
//! for longest.

use crate::tactics::memory::SeenMap;
use crate::tactics::prelude::*;

/// A tactic that explores the board and follows useful traces, by taking the move with the highest
/// [score](Self::score). Occasional random detours stop Friends from chasing each other in circles.
#[derive(Clone)]
pub struct Roam {
    /// Seeing a cell again after this many rounds adds half as much to a move's score as seeing a
    /// cell for the first time.
    ground_memory: f64,
    /// A step onto a trace that is worth following scores half of `trail_pull` if the trace's cell
    /// was last in view this many rounds ago. More recently seen cells score less.
    trail_memory: f64,
    /// The bonus to a move's score for stepping onto a trace that is worth following, if the
    /// trace's cell was not in view in any earlier round. Cells seen earlier earn a part of the
    /// bonus.
    trail_pull: f64,
    /// The bonus to a move's score for continuing in the same direction.
    inertia: f64,
    /// The probability per round of starting a detour, which is a few steps in a random direction.
    detour_chance: f64,
    detour_steps: u32,
    map: SeenMap,
    heading: Step,
    /// The first round in which the latest detour (a few steps in a random direction) is over.
    detour_until: u32,
    /// A bit set of the Friends whom this Friend has seen to know every piece.
    seen_complete: Vec<u64>,
}

/// Returns how out of date the Friend's knowledge of a cell is, from 0 to 1.
///
/// `last_seen` is the round in which the cell was last in view, or 0 for never. The result is near
/// 0 for a cell that was just seen, ½ after `memory` rounds, and 1 for a cell that was never seen.
fn staleness(view: &View, last_seen: u32, memory: f64) -> f64 {
    if last_seen == 0 {
        return 1.0;
    }
    let age = f64::from(view.round() - last_seen);
    age / (age + memory)
}

/// Returns whether the viewing Friend knows every piece.
fn is_complete(view: &View) -> bool {
    view.known_count() == view.setting().friends()
}

impl Roam {
    /// Returns the total [`staleness`] of the cells that `step` would bring into view.
    fn revealed(&self, view: &View, step: Step) -> f64 {
        let setting = view.setting();
        let destination = setting.neighbour(self.map.here(), step);

        let mut total = 0.0;
        for at in Step::AROUND {
            // A neighbour of the destination is new if it lies outside the current 3×3 view.
            let is_new = (at.dx() + step.dx()).abs() > 1 || (at.dy() + step.dy()).abs() > 1;
            if is_new {
                let cell = setting.neighbour(destination, at);
                total += staleness(view, self.map.last_seen(setting, cell), self.ground_memory);
            }
        }
        total
    }

    /// Returns whether the cell `at` has a trace that is worth following.
    ///
    /// A Friend that lacks pieces wants the traces of those pieces. A Friend that knows every
    /// piece wants the traces of the Friends who may still lack some.
    fn has_wanted_trace(&self, view: &View, at: Step) -> bool {
        let unwanted = if is_complete(view) {
            &self.seen_complete
        } else {
            view.known().words()
        };
        let mut words = view.traces(at).words().iter().zip(unwanted);
        words.any(|(traces, unwanted)| traces & !unwanted != 0)
    }

    /// Returns how attractive a move is. One point is the worth of seeing one cell for the first
    /// time. Keeping the heading and stepping onto a wanted trace earn extra points.
    fn score(&self, view: &View, step: Step) -> f64 {
        let mut score = self.revealed(view, step);
        if step == self.heading {
            score += self.inertia;
        }
        if self.has_wanted_trace(view, step) {
            let last_seen = self.map.last_seen_at(view.setting(), step);
            score += self.trail_pull * staleness(view, last_seen, self.trail_memory);
        }
        score
    }
}

impl Tactic for Roam {
    fn parameters() -> Vec<Parameter> {
        vec![
            Parameter::log_real("ground_memory", 0.001..=1.0, 0.05)
                .unit("× W·H")
                .meaning("Rounds after which seeing a cell again is worth half as much as seeing a new cell"),
            Parameter::log_real("trail_memory", 0.05..=20.0, 0.7)
                .unit("rounds")
                .meaning("A wanted trace earns half of trail_pull if its cell was last seen this long ago"),
            Parameter::log_real("trail_pull", 1.0..=100.0, 20.0)
                .unit("new cells")
                .meaning("The reward for stepping onto the trace of a Friend who is worth meeting"),
            Parameter::real("inertia", 0.0..=5.0, 1.0)
                .unit("new cells")
                .meaning("The reward for continuing in the same direction"),
            Parameter::log_real("detours", 0.1..=10.0, 0.4)
                .unit("per M rounds")
                .meaning("How often to make a random detour, which breaks up chases that go round in circles"),
            Parameter::integer("detour_steps", 2..=10, 3)
                .unit("steps")
                .meaning("The length of a detour"),
        ]
    }

    fn new(values: &Values, setting: &Setting) -> Self {
        Self {
            ground_memory: values.real("ground_memory") * setting.cells() as f64,
            trail_memory: values.real("trail_memory"),
            trail_pull: values.real("trail_pull"),
            inertia: values.real("inertia"),
            detour_chance: (values.real("detours") / f64::from(setting.long_side())).min(1.0),
            detour_steps: count_value(values, "detour_steps"),
            map: SeenMap::default(),
            heading: Step::Stay,
            detour_until: 0,
            seen_complete: vec![0; setting.friends().div_ceil(64)],
        }
    }

    fn notice(&mut self, view: &View) {
        if !is_complete(view) {
            return;
        }

        // This Friend knows every piece, so any Friend in view who is not a partner does too.
        let mut mark_complete = |id: usize| self.seen_complete[id / 64] |= 1 << (id % 64);
        mark_complete(view.id());
        for at in Step::ALL {
            if !view.has_partner(at) {
                for id in view.occupants(at) {
                    mark_complete(id);
                }
            }
        }
    }

    fn propose(&mut self, view: &View, rng: &mut FriendRng) -> Option<Step> {
        if view.round() < self.detour_until {
            return Some(self.heading);
        }

        if rng.random_bool(self.detour_chance) {
            self.detour_until = view.round().saturating_add(self.detour_steps);
            self.heading = pick(Step::AROUND, rng);
        } else {
            self.heading = best_step(rng, |step, _| Some(self.score(view, step)))?;
        }
        Some(self.heading)
    }

    fn record(&mut self, view: &View, step: Step) {
        self.map.record(view, step);
    }
}
