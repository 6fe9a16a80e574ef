//! Roaming: along wanted trails, and toward the ground that has been out of sight longest.

use crate::tactics::memory::SeenMap;
use crate::tactics::prelude::*;

#[derive(Clone)]
pub struct Roam {
    ground_memory: f64,
    trail_memory: f64,
    trail_pull: f64,
    inertia: f64,
    detour_chance: f64,
    detour_steps: u32,
    map: SeenMap,
    heading: Step,
    detour_until: u32,
    /// A bit for each Friend who has been seen knowing everything.
    seen_complete: Vec<u64>,
}

/// From 0 for a cell seen just now, through ½ at the age `memory`, to 1 for one never seen.
fn staleness(view: &View, seen: u32, memory: f64) -> f64 {
    let age = f64::from(view.round() - seen);
    if seen == 0 { 1.0 } else { age / (age + memory) }
}

fn is_complete(view: &View) -> bool {
    view.known_count() == view.setting().friends()
}

impl Roam {
    /// The summed staleness of the cells that a step brings into view.
    fn revealed(&self, view: &View, step: Step) -> f64 {
        let setting = view.setting();
        let there = setting.neighbour(self.map.here(), step);
        let is_new = |at: &Step| (at.dx() + step.dx()).abs() > 1 || (at.dy() + step.dy()).abs() > 1;
        (Step::AROUND.into_iter().filter(is_new))
            .map(|at| self.map.seen(setting, setting.neighbour(there, at)))
            .map(|seen| staleness(view, seen, self.ground_memory))
            .sum()
    }

    /// A Friend that lacks pieces seeks their owners; after that, those who may still lack some.
    fn bears_wanted_trace(&self, view: &View, at: Step) -> bool {
        let unwanted = if is_complete(view) {
            &self.seen_complete
        } else {
            view.known().words()
        };
        let mut words = view.traces(at).words().iter().zip(unwanted);
        words.any(|(traces, unwanted)| traces & !unwanted != 0)
    }

    fn appeal(&self, view: &View, step: Step) -> f64 {
        let mut appeal = self.revealed(view, step);
        if step == self.heading {
            appeal += self.inertia;
        }
        if self.bears_wanted_trace(view, step) {
            let seen = self.map.seen_at(view.setting(), step);
            appeal += self.trail_pull * staleness(view, seen, self.trail_memory);
        }
        appeal
    }
}

impl Tactic for Roam {
    fn parameters() -> Vec<Parameter> {
        vec![
            Parameter::log_real("ground_memory", 0.001..=1.0, 0.05)
                .unit("× W·H")
                .meaning("The age at which a cell is half as good to see again as a new one"),
            Parameter::log_real("trail_memory", 0.05..=20.0, 0.7)
                .unit("rounds")
                .meaning("The age at which a wanted trace has half its pull"),
            Parameter::log_real("trail_pull", 1.0..=100.0, 20.0)
                .unit("new cells")
                .meaning("The worth of stepping onto a wanted trace"),
            Parameter::real("inertia", 0.0..=5.0, 1.0)
                .unit("new cells")
                .meaning("The worth of keeping the heading"),
            Parameter::log_real("detours", 0.1..=10.0, 0.4)
                .unit("per M rounds")
                .meaning("Random detours, which break up chases that go round in circles"),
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
            detour_steps: whole(values, "detour_steps"),
            map: SeenMap::default(),
            heading: Step::Stay,
            detour_until: 0,
            seen_complete: vec![0; setting.friends().div_ceil(64)],
        }
    }

    fn notice(&mut self, view: &View) {
        if is_complete(view) {
            let alike = Step::ALL.into_iter().filter(|&at| !view.has_partner(at));
            for id in alike.flat_map(|at| view.occupants(at)).chain([view.id()]) {
                self.seen_complete[id / 64] |= 1 << (id % 64);
            }
        }
    }

    fn propose(&mut self, view: &View, rng: &mut FriendRng) -> Option<Step> {
        if view.round() >= self.detour_until {
            self.heading = if rng.random_bool(self.detour_chance) {
                self.detour_until = view.round().saturating_add(self.detour_steps);
                pick(Step::AROUND, rng)
            } else {
                best_step(rng, |step, _| Some(self.appeal(view, step)))?
            };
        }
        Some(self.heading)
    }

    fn record(&mut self, view: &View, step: Step) {
        self.map.record(view, step);
    }
}
