//! Pinkeye's steps, its late improvements, and the memory chase that its authors only described.

use std::collections::HashSet;

use super::meeting::{MOVING_SIDE, conventional_step};
use super::memory::SeenMap;
use super::prelude::*;
use crate::Cell;

/// "Really don't bother me": random opening moves that break up a crowded start.
#[derive(Clone)]
pub struct OpeningShuffle {
    last_round: u32,
}

impl Tactic for OpeningShuffle {
    fn parameters() -> Vec<Parameter> {
        vec![
            Parameter::real("shuffle_density", 0.0..=1.0, 0.8)
                .meaning("Above this density, open with random moves"),
            Parameter::integer("shuffle_rounds", 0..=30, 4)
                .unit("rounds")
                .meaning("How many random opening moves"),
        ]
    }

    fn new(values: &Values, setting: &Setting) -> Self {
        let crowded = setting.density() > values.real("shuffle_density");
        let last_round = if crowded {
            whole(values, "shuffle_rounds")
        } else {
            0
        };
        Self { last_round }
    }

    fn propose(&mut self, view: &View, rng: &mut FriendRng) -> Option<Step> {
        (view.round() <= self.last_round).then(|| pick(Step::ALL, rng))
    }
}

/// The convention with any neighbour, whatever it knows, and then "don't bother me".
#[derive(Clone)]
pub struct Interact {
    patience: u32,
    aloof_rounds: u32,
    interacted: u32,
    aloof_until: u32,
}

impl Tactic for Interact {
    fn parameters() -> Vec<Parameter> {
        vec![
            Parameter::integer("interact_rounds", 1..=12, 4)
                .unit("rounds")
                .meaning("Interacting rounds in a row before taking a break"),
            Parameter::integer("aloof_rounds", 1..=20, 4)
                .unit("rounds")
                .meaning("How long neighbours are then ignored"),
        ]
    }

    fn new(values: &Values, _: &Setting) -> Self {
        Self {
            patience: whole(values, "interact_rounds"),
            aloof_rounds: whole(values, "aloof_rounds"),
            interacted: 0,
            aloof_until: 0,
        }
    }

    fn propose(&mut self, view: &View, _: &mut FriendRng) -> Option<Step> {
        if view.round() <= self.aloof_until {
            return None;
        }
        let step = conventional_step(MOVING_SIDE, |at| view.neighbour_pieces(at).is_some());
        self.interacted = if step.is_some() {
            self.interacted + 1
        } else {
            0
        };
        if self.interacted == self.patience {
            self.interacted = 0;
            self.aloof_until = view.round().saturating_add(self.aloof_rounds);
        }
        step
    }
}

/// The one trace that a Friend is following, and its map.
#[derive(Clone, Default)]
struct Quarry {
    map: SeenMap,
    piece: Option<usize>,
    followed_this_round: bool,
}

impl Quarry {
    /// Drops a piece that is learnt or out of sight, and says whether one is left.
    fn still_wanted(&mut self, view: &View) -> bool {
        self.piece = self.piece.filter(|&piece| {
            !view.known().contains(piece)
                && Step::AROUND
                    .iter()
                    .any(|&at| view.traces(at).contains(piece))
        });
        self.piece.is_some()
    }

    /// Draws one of the needed traces in view.
    fn choose(&mut self, view: &View, rng: &mut FriendRng, allowed: impl Fn(usize) -> bool) {
        let needed = |at| view.traces(at).beyond(view.known()).filter(|&p| allowed(p));
        self.piece = best_step(rng, |at, _| needed(at).next().map(drop)).and_then(|at| {
            let count = needed(at).count() as u32;
            needed(at).nth(rng.random_range(0..count) as usize)
        });
    }

    /// The open neighbouring cell with the trace that was seen longest ago.
    fn follow(
        &self,
        view: &View,
        rng: &mut FriendRng,
        open: impl Fn(Step) -> bool,
    ) -> Option<Step> {
        let piece = self.piece?;
        best_step(rng, |at, _| {
            (view.traces(at).contains(piece) && open(at))
                .then(|| std::cmp::Reverse(self.map.seen_at(view.setting(), at)))
        })
    }

    /// Any round spent otherwise, as when a Friend appears, ends the chase.
    fn record(&mut self, view: &View, step: Step) {
        if !std::mem::take(&mut self.followed_this_round) {
            self.piece = None;
        }
        self.map.record(view, step);
    }
}

/// Follows one needed trace toward the ground that was seen longest ago.
#[derive(Clone)]
pub struct Track(Quarry);

impl Tactic for Track {
    fn new(_: &Values, _: &Setting) -> Self {
        Self(Quarry::default())
    }

    fn propose(&mut self, view: &View, rng: &mut FriendRng) -> Option<Step> {
        if !self.0.still_wanted(view) {
            self.0.choose(view, rng, |_| true);
        }
        self.0.followed_this_round = true;
        self.0.follow(view, rng, |_| true)
    }

    fn record(&mut self, view: &View, step: Step) {
        self.0.record(view, step);
    }
}

/// Tracking with the late improvements: it backs out of dead ends, and notices circling.
#[derive(Clone)]
pub struct BacktrackingTrack {
    quarry: Quarry,
    circling_laps: f64,
    ignore_rounds: u32,
    moves: Vec<Step>,
    entered: HashSet<Cell>,
    displacement: (i32, i32),
    /// Pieces, each with the round from which it may be chased again.
    ignored: Vec<(usize, u32)>,
}

impl BacktrackingTrack {
    fn is_circling(&self, setting: &Setting) -> bool {
        // A chase never re-enters its first cell, so the lap counts as closed one step short of it.
        let laps = |moved: i32, side: u32| f64::from(moved.abs() + 1) / f64::from(side.max(2));
        let (dx, dy) = self.displacement;
        laps(dx, setting.width()).max(laps(dy, setting.height())) >= self.circling_laps
    }
}

impl Tactic for BacktrackingTrack {
    fn parameters() -> Vec<Parameter> {
        vec![
            Parameter::real("circling_laps", 0.2..=3.0, 1.0)
                .unit("× W or H")
                .meaning("A chase that has gone this far along an axis is circling"),
            Parameter::real("circling_rest", 0.0..=4.0, 1.0)
                .unit("× M")
                .meaning("Rounds for which that trace is then ignored"),
        ]
    }

    fn new(values: &Values, setting: &Setting) -> Self {
        Self {
            quarry: Quarry::default(),
            circling_laps: values.real("circling_laps"),
            ignore_rounds: rounds(values, "circling_rest", setting.long_side()),
            moves: Vec::new(),
            entered: HashSet::new(),
            displacement: (0, 0),
            ignored: Vec::new(),
        }
    }

    fn propose(&mut self, view: &View, rng: &mut FriendRng) -> Option<Step> {
        let (setting, here) = (view.setting(), self.quarry.map.here());
        if self.is_circling(setting)
            && let Some(piece) = self.quarry.piece.take()
        {
            let until = view.round().saturating_add(self.ignore_rounds);
            self.ignored.push((piece, until));
        }
        if !self.quarry.still_wanted(view) {
            self.ignored.retain(|&(_, until)| view.round() < until);
            let allowed = |piece| self.ignored.iter().all(|&(other, _)| other != piece);
            self.quarry.choose(view, rng, allowed);
            self.quarry.piece?;
            self.moves.clear();
            self.entered.clear();
            self.displacement = (0, 0);
        }
        self.entered.insert(here);
        let open = |at| !self.entered.contains(&setting.neighbour(here, at));
        let step = match self.quarry.follow(view, rng, open) {
            Some(onward) => {
                self.moves.push(onward);
                onward
            }
            None => self.moves.pop()?.opposite(),
        };
        self.displacement.0 += step.dx();
        self.displacement.1 += step.dy();
        self.quarry.followed_this_round = true;
        Some(step)
    }

    fn record(&mut self, view: &View, step: Step) {
        self.quarry.record(view, step);
    }
}

/// With no trace to track, walks back to where a needed one was last seen.
#[derive(Clone)]
pub struct ReturnToTrace {
    capacity: usize,
    here: Cell,
    /// Pieces and where their traces were, the latest last.
    sightings: Vec<(usize, Cell)>,
}

impl Tactic for ReturnToTrace {
    fn parameters() -> Vec<Parameter> {
        vec![
            Parameter::integer("remembered_traces", 1..=32, 8)
                .meaning("How many needed traces' places are kept"),
        ]
    }

    fn new(values: &Values, _: &Setting) -> Self {
        Self {
            capacity: whole(values, "remembered_traces") as usize,
            here: Cell::default(),
            sightings: Vec::new(),
        }
    }

    fn notice(&mut self, view: &View) {
        let known = view.known();
        (self.sightings).retain(|&(piece, cell)| !known.contains(piece) && cell != self.here);
        for at in Step::AROUND {
            let cell = view.setting().neighbour(self.here, at);
            for piece in view.traces(at).beyond(known).take(self.capacity) {
                self.sightings.retain(|&(other, _)| other != piece);
                if self.sightings.len() == self.capacity {
                    self.sightings.remove(0);
                }
                self.sightings.push((piece, cell));
            }
        }
    }

    fn propose(&mut self, view: &View, _: &mut FriendRng) -> Option<Step> {
        let &(_, cell) = self.sightings.last()?;
        let (dx, dy) = view.setting().displacement(self.here, cell);
        Some(Step::toward(dx, dy))
    }

    fn record(&mut self, view: &View, step: Step) {
        self.here = view.setting().neighbour(self.here, step);
    }
}

/// A few steps in one random direction, then in another.
#[derive(Clone)]
pub struct Search {
    leg: u32,
    heading: Step,
    steps_left: u32,
    last_round: u32,
}

impl Tactic for Search {
    fn parameters() -> Vec<Parameter> {
        vec![
            Parameter::integer("search_steps", 1..=60, 3)
                .unit("steps")
                .meaning("Steps in one direction while searching"),
        ]
    }

    fn new(values: &Values, _: &Setting) -> Self {
        Self {
            leg: whole(values, "search_steps"),
            heading: Step::Stay,
            steps_left: 0,
            last_round: 0,
        }
    }

    fn propose(&mut self, view: &View, rng: &mut FriendRng) -> Option<Step> {
        let interrupted = std::mem::replace(&mut self.last_round, view.round()) + 1 < view.round();
        if self.steps_left == 0 || interrupted {
            (self.heading, self.steps_left) = (pick(Step::AROUND, rng), self.leg);
        }
        self.steps_left -= 1;
        Some(self.heading)
    }
}
