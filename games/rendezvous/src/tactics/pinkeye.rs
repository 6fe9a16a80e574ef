//! The tactics of Pinkeye, one of the report's players.
//!
//! Pinkeye is [`OpeningShuffle`], [`Interact`], [`Track`] and [`Search`], in that order of
//! priority. [`BacktrackingTrack`] adds improvements that its authors made too late for their
//! tournament. [`ReturnToTrace`] is the "memory chase", which they described but never built.

use std::cmp::Reverse;
use std::collections::HashSet;

use super::meeting::{MOVING_SIDE, conventional_step};
use super::memory::SeenMap;
use super::prelude::*;
use crate::Cell;

/// Opens the game with a few random moves if the board is crowded, to break up the starting
/// crowd. The report calls this "really don't bother me".
#[derive(Clone)]
pub struct OpeningShuffle {
    /// The last round with a random move, or 0 if the board is not crowded.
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
            count_value(values, "shuffle_rounds")
        } else {
            0
        };
        Self { last_round }
    }

    fn propose(&mut self, view: &View, rng: &mut FriendRng) -> Option<Step> {
        if view.round() <= self.last_round {
            Some(pick(Step::ALL, rng))
        } else {
            None
        }
    }
}

/// A tactic that tries to meet any adjacent Friend, even one who knows the same pieces. The
/// direction between the two decides which of them moves and which waits.
///
/// After several such rounds in a row, the Friend ignores all neighbours for a while so that it
/// can get away. The report calls this break "don't bother me".
#[derive(Clone)]
pub struct Interact {
    /// The number of consecutive rounds of trying to meet neighbours after which the Friend ignores
    /// all neighbours for a while.
    interact_rounds: u32,
    /// The number of rounds for which the Friend ignores its neighbours, to get away from them.
    aloof_rounds: u32,
    /// The number of consecutive rounds in which the Friend has tried to meet a neighbour.
    interacted: u32,
    /// The Friend ignores its neighbours up to and including this round.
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
            interact_rounds: count_value(values, "interact_rounds"),
            aloof_rounds: count_value(values, "aloof_rounds"),
            interacted: 0,
            aloof_until: 0,
        }
    }

    fn propose(&mut self, view: &View, _: &mut FriendRng) -> Option<Step> {
        if view.round() <= self.aloof_until {
            return None;
        }

        let step = conventional_step(MOVING_SIDE, |at| view.neighbour_pieces(at).is_some());
        if step.is_some() {
            self.interacted += 1;
        } else {
            self.interacted = 0;
        }

        if self.interacted == self.interact_rounds {
            self.interacted = 0;
            self.aloof_until = view.round().saturating_add(self.aloof_rounds);
        }
        step
    }
}

/// The state that [`Track`] and [`BacktrackingTrack`] need in order to follow one piece's trace.
#[derive(Clone, Default)]
struct Tracker {
    map: SeenMap,
    /// The piece whose trace is being followed, or `None` between chases.
    target: Option<usize>,
    /// Whether following a trace decided this round's move. If it did not, `record` clears
    /// `target`.
    followed_this_round: bool,
}

impl Tracker {
    /// Returns whether the Friend can go on following the trace of the piece `self.target`: it
    /// still lacks that piece, and the trace is on an adjacent cell.
    fn can_continue(&self, view: &View) -> bool {
        let Some(piece) = self.target else {
            return false;
        };
        let has_trace = |&at: &Step| view.traces(at).contains(piece);
        !view.known().contains(piece) && Step::AROUND.iter().any(has_trace)
    }

    /// Sets `self.target`, the piece whose trace to follow, to an `allowed` piece that the Friend
    /// lacks and whose trace is adjacent. It draws a random cell first, and then a trace on that
    /// cell. If there is no such piece, the target becomes `None`.
    fn choose_target(&mut self, view: &View, rng: &mut FriendRng, allowed: impl Fn(usize) -> bool) {
        let choices = |at| {
            let needed = view.traces(at).beyond(view.known());
            needed.filter(|&piece| allowed(piece))
        };

        self.target = None;
        if let Some(at) = pick_where(rng, |at| choices(at).next().is_some()) {
            let count = choices(at).count() as u32;
            self.target = choices(at).nth(rng.random_range(0..count) as usize);
        }
    }

    /// Returns a move onto the trace of the piece `self.target`, or `None` if no `allowed` move
    /// leads onto that trace. The cell that was seen longest ago is preferred, because it is most
    /// likely to lead onward.
    fn follow(
        &self,
        view: &View,
        rng: &mut FriendRng,
        allowed: impl Fn(Step) -> bool,
    ) -> Option<Step> {
        let piece = self.target?;
        best_step(rng, |at, _| {
            if view.traces(at).contains(piece) && allowed(at) {
                Some(Reverse(self.map.last_seen_at(view.setting(), at)))
            } else {
                None
            }
        })
    }

    /// Updates the Friend's map with this round's move. Also stops following the current trace if
    /// the round was spent on something else, such as meeting a neighbour.
    fn record(&mut self, view: &View, step: Step) {
        if !self.followed_this_round {
            self.target = None;
        }
        self.followed_this_round = false;
        self.map.record(view, step);
    }
}

/// A tactic that follows the trace of one piece that the Friend lacks. Among the adjacent cells
/// that have the trace, the Friend steps to the cell that it saw longest ago.
#[derive(Clone)]
pub struct Track {
    tracker: Tracker,
}

impl Tactic for Track {
    fn new(_: &Values, _: &Setting) -> Self {
        Self {
            tracker: Tracker::default(),
        }
    }

    fn propose(&mut self, view: &View, rng: &mut FriendRng) -> Option<Step> {
        if !self.tracker.can_continue(view) {
            self.tracker.choose_target(view, rng, |_| true);
        }
        self.tracker.followed_this_round = true;
        self.tracker.follow(view, rng, |_| true)
    }

    fn record(&mut self, view: &View, step: Step) {
        self.tracker.record(view, step);
    }
}

/// A tactic that follows the trace of one piece that the Friend lacks, as [`Track`] does, but also
/// escapes from dead ends and loops.
///
/// At a dead end, the Friend retraces its moves until it finds an unexplored branch of the trail.
/// If a chase leads all the way around the board, the Friend ignores that trace for a while.
#[derive(Clone)]
pub struct BacktrackingTrack {
    tracker: Tracker,
    /// The Friend gives up on a trace after following it this many times around the wrapping board.
    circling_laps: f64,
    /// The number of rounds for which a trace is ignored after it has led around the wrapping
    /// board.
    ignore_rounds: u32,
    /// A stack of the moves from the cell where the Friend began to follow the current trace to the
    /// cell where it stands. They are undone at a dead end.
    moves: Vec<Step>,
    /// The cells that the Friend has stood on while following the current trace.
    entered: HashSet<Cell>,
    /// The net number of cells that the Friend has moved east while following the current trace.
    /// The count does not wrap at the board's edge.
    moved_east: i32,
    /// The net number of cells that the Friend has moved south while following the current trace.
    /// The count does not wrap at the board's edge.
    moved_south: i32,
    ignored: Vec<IgnoredTrace>,
}

/// A piece whose trace is not followed for a while, because it led around the board.
#[derive(Clone)]
struct IgnoredTrace {
    piece: usize,
    /// The first round in which the trace may be followed again.
    until: u32,
}

impl BacktrackingTrack {
    /// Returns whether the current trace has led the Friend at least `circling_laps` times around
    /// the wrapping board, horizontally or vertically.
    fn is_circling(&self, setting: &Setting) -> bool {
        // A chase never re-enters its first cell, so the lap counts as closed one step short of it.
        let laps = |moved: i32, side: u32| f64::from(moved.abs() + 1) / f64::from(side.max(2));
        let horizontal_laps = laps(self.moved_east, setting.width());
        let vertical_laps = laps(self.moved_south, setting.height());
        horizontal_laps.max(vertical_laps) >= self.circling_laps
    }

    /// Starts to follow an adjacent trace of a piece that the Friend lacks and is not ignoring.
    /// Returns false if there is no such trace.
    fn start_chase(&mut self, view: &View, rng: &mut FriendRng) -> bool {
        self.ignored.retain(|trace| view.round() < trace.until);
        let allowed = |piece| self.ignored.iter().all(|trace| trace.piece != piece);
        self.tracker.choose_target(view, rng, allowed);
        if self.tracker.target.is_none() {
            return false;
        }

        self.moves.clear();
        self.entered.clear();
        self.moved_east = 0;
        self.moved_south = 0;
        true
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
                .meaning("Rounds for which a trace is ignored after it has led around the board"),
        ]
    }

    fn new(values: &Values, setting: &Setting) -> Self {
        Self {
            tracker: Tracker::default(),
            circling_laps: values.real("circling_laps"),
            ignore_rounds: scaled_value(values, "circling_rest", setting.long_side()),
            moves: Vec::new(),
            entered: HashSet::new(),
            moved_east: 0,
            moved_south: 0,
            ignored: Vec::new(),
        }
    }

    fn propose(&mut self, view: &View, rng: &mut FriendRng) -> Option<Step> {
        let setting = view.setting();
        if self.is_circling(setting)
            && let Some(piece) = self.tracker.target.take()
        {
            let until = view.round().saturating_add(self.ignore_rounds);
            self.ignored.push(IgnoredTrace { piece, until });
        }
        if !self.tracker.can_continue(view) && !self.start_chase(view, rng) {
            return None;
        }

        let here = self.tracker.map.here();
        self.entered.insert(here);
        let is_unexplored = |at| !self.entered.contains(&setting.neighbour(here, at));
        let step = match self.tracker.follow(view, rng, is_unexplored) {
            Some(onward) => {
                self.moves.push(onward);
                onward
            }
            // This is a dead end. Undo the latest move, or give up if no move is left to undo.
            None => self.moves.pop()?.opposite(),
        };

        self.moved_east += step.dx();
        self.moved_south += step.dy();
        self.tracker.followed_this_round = true;
        Some(step)
    }

    fn record(&mut self, view: &View, step: Step) {
        self.tracker.record(view, step);
    }
}

/// A tactic that walks back to the cell where the Friend last saw the trace of a piece that it
/// lacks. [`Track`] has priority, so this tactic acts only when no such trace is adjacent.
#[derive(Clone)]
pub struct ReturnToTrace {
    /// The largest number of pieces for which the Friend remembers where it last saw their trace.
    capacity: usize,
    /// The Friend's position, relative to its starting cell.
    here: Cell,
    /// Where the Friend last saw the traces of pieces that it lacks, from oldest to newest. There
    /// is at most one entry for each piece.
    sightings: Vec<Sighting>,
}

/// The cell on which a Friend last saw the trace of a piece that it lacks.
#[derive(Clone)]
struct Sighting {
    piece: usize,
    cell: Cell,
}

impl Tactic for ReturnToTrace {
    fn parameters() -> Vec<Parameter> {
        vec![
            Parameter::integer("remembered_traces", 1..=32, 8)
                .meaning("How many places with a needed trace a Friend remembers"),
        ]
    }

    fn new(values: &Values, _: &Setting) -> Self {
        Self {
            capacity: count_value(values, "remembered_traces") as usize,
            here: Cell::default(),
            sightings: Vec::new(),
        }
    }

    fn notice(&mut self, view: &View) {
        let known = view.known();

        // A sighting is of no more use once its piece is learnt or its cell is reached.
        self.sightings
            .retain(|sighting| !known.contains(sighting.piece) && sighting.cell != self.here);

        for at in Step::AROUND {
            let cell = view.setting().neighbour(self.here, at);
            for piece in view.traces(at).beyond(known).take(self.capacity) {
                self.sightings.retain(|sighting| sighting.piece != piece);
                if self.sightings.len() == self.capacity {
                    self.sightings.remove(0);
                }
                self.sightings.push(Sighting { piece, cell });
            }
        }
    }

    fn propose(&mut self, view: &View, _: &mut FriendRng) -> Option<Step> {
        let newest = self.sightings.last()?;
        let (dx, dy) = view.setting().displacement(self.here, newest.cell);
        Some(Step::toward(dx, dy))
    }

    fn record(&mut self, view: &View, step: Step) {
        self.here = view.setting().neighbour(self.here, step);
    }
}

/// Walks a few steps in a random direction, and then picks a new direction. It also picks a new
/// direction whenever another tactic has interrupted the walk.
#[derive(Clone)]
pub struct Search {
    /// The number of steps to take in each direction.
    leg: u32,
    heading: Step,
    steps_left: u32,
    /// The latest round in which this tactic chose the move.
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
            leg: count_value(values, "search_steps"),
            heading: Step::Stay,
            steps_left: 0,
            last_round: 0,
        }
    }

    fn propose(&mut self, view: &View, rng: &mut FriendRng) -> Option<Step> {
        let interrupted = self.last_round + 1 < view.round();
        self.last_round = view.round();

        if self.steps_left == 0 || interrupted {
            self.heading = pick(Step::AROUND, rng);
            self.steps_left = self.leg;
        }
        self.steps_left -= 1;
        Some(self.heading)
    }
}
