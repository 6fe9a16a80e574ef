//! One snorkeler of the pod, and what she does in each minute.
//!
//! [`Diver::act`] is the entry point. It calls [`Diver::observe`], [`Diver::speak`] and
//! [`Diver::swim`], in that order.

use crate::pod::beliefs::tracks::Tracks;
use crate::pod::beliefs::worth::Worth;
use crate::pod::context::Context;
use crate::pod::danger::hazards::Hazards;
use crate::pod::geometry::Point;
use crate::pod::goals::costs::Costs;
use crate::pod::goals::goal::{Goal, Purpose, Situation};
use crate::pod::goals::outing::is_surrounded;
use crate::pod::goals::prospects::Prospects;
use crate::pod::goals::route::Planner;
use crate::pod::steering::Steering;
use crate::pod::talk::best_news;
use isnork_protocol::{Heard, Listener, Speaker};
use isnork_snorkeler::{Action, Cell, Direction, Fault, Letter, Note, Snorkeler, View};
use std::ops::Range;
use std::rc::Rc;

/// A chase has failed once the diver can see this many standard deviations around the creature's
/// expected position, and the creature is not there.
const SEARCHED_DEVIATIONS: f32 = 1.5;
/// A diver gives up chasing a creature if she does not see it when her distance from its expected
/// position is within the radius of sight divided by this number. That holds however uncertain the
/// position is.
const SEARCHED_SIGHT_DIVISOR: f32 = 3.0;
/// The minutes from the end of a diver's chase of a creature until she plans a new route. That is
/// the time of one straight step.
const REPLAN_AFTER_CHASE: u32 = 2;
/// The squared distance, in cells, within which a waypoint counts as reached. It takes in the
/// nearest cell and a cell beside it.
const AT_WAYPOINT: f32 = 1.5;
/// The time for which a route stays valid grows with the side of a map block. In that formula, the
/// side counts as at least this many cells.
const SMALLEST_ROUTE_BLOCK: f32 = 3.0;
/// The time for which a route stays valid grows with the side of a map block. In that formula, the
/// side counts as at most this many cells.
const LARGEST_ROUTE_BLOCK: f32 = 6.0;

/// The state that one snorkeler keeps from minute to minute.
pub struct Diver {
    context: Rc<Context>,
    /// The diver's index in the whole team.
    index: usize,
    /// The indices of the divers in her squad, including her own.
    squad: Range<usize>,
    listener: Listener,
    speaker: Speaker,
    tracks: Tracks,
    hazards: Hazards,
    worth: Worth,
    costs: Costs,
    prospects: Prospects,
    planner: Planner,
    steering: Steering,
    /// The minute in which the current route was planned.
    route_planned: u32,
    /// The minute from which the current route is out of date.
    route_expires: u32,
    goal: Goal,
}

impl Diver {
    pub fn new(context: Rc<Context>, index: usize) -> Self {
        let squad = context.squad_of(index);
        Self {
            index,
            listener: Listener::new(squad.clone()),
            speaker: Speaker::default(),
            tracks: Tracks::new(&context, squad.clone()),
            hazards: Hazards::default(),
            worth: Worth::new(&context, squad.len() - 1),
            costs: Costs::default(),
            prospects: Prospects::new(&context, squad.clone(), index),
            planner: Planner::default(),
            steering: Steering::default(),
            route_planned: 0,
            route_expires: 0,
            goal: Goal::HOME,
            squad,
            context,
        }
    }

    /// Updates the diver's beliefs from her squad's reports and from what she sees. News of a prize
    /// (a highly valuable creature) makes her plan a new route early.
    fn observe(&mut self, view: &View) {
        let mut is_news = false;
        // In mid-step with nothing in sight she has nothing to decide, so the reports can wait.
        if view.can_step() || !view.creatures().is_empty() {
            is_news |= self.listen(view);
        }

        let context = &*self.context;
        if view.creatures().is_empty() {
            self.tracks.see_nothing(view.cell());
        } else {
            is_news |= self.tracks.look(context, view, &mut self.worth, |hazard| {
                self.hazards.add(hazard)
            });
        }

        if is_news {
            let earliest = self.route_planned + context.effort.news_wait;
            self.route_expires = self.route_expires.min(earliest);
        }
    }

    /// Reads the reports that the squad has completed since the last call. Returns whether any of
    /// them gives a new position for a prize (a highly valuable creature) that the diver has yet to
    /// see.
    #[inline]
    fn listen(&mut self, view: &View) -> bool {
        let context = &*self.context;
        let mut is_news = false;
        let mut hear = |heard: Heard| {
            // The letter of minute 0 only tests the iSnork.
            if heard.minute > 0 && heard.sender != self.index {
                is_news |= self.tracks.hear(context, view, &heard, &mut self.worth);
            }
        };

        if let Some(codebook) = &context.codebook {
            self.listener.catch_up(&**codebook, view.history(), hear);
        } else {
            // A user's convention may name a creature or a cell that does not exist.
            let check_and_hear = |mut heard: Heard| {
                let id = heard.report.id.unwrap_or(0);
                let facts = context.species.get(heard.report.species);
                if facts.is_some_and(|facts| id < facts.max_count) {
                    heard.cell = context.setting.grid().clamp(heard.cell);
                    hear(heard);
                }
            };
            self.listener
                .catch_up(&*context.convention, view.history(), check_and_hear);
        }
        is_news
    }

    /// Returns the letter that the diver presses in this minute, if any.
    ///
    /// In minute 0 she presses a letter that means nothing, to test the iSnork. In minute 1 she is
    /// silent, which ends that word. If the test letter does not show up, the iSnork is muted and
    /// she stops counting on her teammates.
    fn speak(&mut self, view: &View) -> Option<Letter> {
        if self.worth.listeners == 0.0 {
            return None;
        }
        match view.minute() {
            0 => Letter::from_index(0),
            1 => {
                if view.history().letters_at(0)[self.index].is_none() {
                    self.worth.lose_listeners();
                }
                None
            }
            _ => {
                let news = || best_news(&self.context, view, &mut self.tracks, self.squad.clone());
                self.speaker.letter(news)
            }
        }
    }

    /// Brings the diver's plans up to date, and returns her next step, or `None` to wait.
    #[inline(never)]
    fn swim(&mut self, view: &View) -> Option<Direction> {
        self.review_chase(view);

        let (minute, minutes_left) = (view.minute(), view.minutes_left());
        let is_replanning = self.needs_new_route(view);
        if is_replanning {
            self.tracks
                .forget_stale(&self.context, minute, &mut self.worth);
        }
        let totals_changed = self.worth.update(&self.context, minute, minutes_left);
        if totals_changed || is_replanning {
            self.costs = Costs::new(&self.context, &self.worth, minutes_left);
        }
        if is_replanning {
            self.replan(view);
        }

        let situation = Situation {
            context: &self.context,
            view,
            tracks: &self.tracks,
            worth: &self.worth,
            costs: &self.costs,
            squad: &view.team_cells()[self.squad.clone()],
            me: self.index - self.squad.start,
        };
        let route = self.planner.route.as_ref();
        self.goal = if is_replanning {
            situation.best_goal(route, self.tracks.active_ids())
        } else {
            situation.reconsider(self.goal, route)
        };

        let step = self
            .steering
            .steer(&situation, &self.goal, &mut self.hazards);
        self.tracks.note_goal_chosen(self.goal.track());
        step
    }

    /// Checks whether a chase is over, because the creature was found or was not where it should
    /// be. If so, the route expires soon.
    fn review_chase(&mut self, view: &View) {
        let Purpose::Chase(track_id) = self.goal.purpose else {
            return;
        };
        let (context, minute) = (&*self.context, view.minute());
        let track = self.tracks.get_mut(track_id);

        let expected = track.forecast(context, minute);
        let near_enough = (context.r - SEARCHED_DEVIATIONS * expected.variance.sqrt())
            .max(context.r / SEARCHED_SIGHT_DIVISOR);
        let is_out_of_sight = track.minute < minute;
        let distance_squared = Point::from(view.cell()).distance_squared(expected.mean);
        if is_out_of_sight && distance_squared <= near_enough * near_enough {
            track.is_missed = true;
        }

        if track.is_missed || track.is_scored {
            self.route_expires = self.route_expires.min(minute + REPLAN_AFTER_CHASE);
        }
    }

    /// Returns whether the route has expired, or the diver has reached its waypoint.
    fn needs_new_route(&self, view: &View) -> bool {
        let is_at_waypoint = self.goal.purpose == Purpose::Explore
            && self.goal.target.distance_squared(view.cell().into()) <= AT_WAYPOINT;
        let grace = if self.is_busy() {
            self.context.effort.busy_grace
        } else {
            0
        };
        view.minute() >= self.route_expires + grace || is_at_waypoint
    }

    /// Returns whether the diver has a goal that a new route is unlikely to beat.
    fn is_busy(&self) -> bool {
        let Some(route) = self.planner.route else {
            return false;
        };
        match self.goal.purpose {
            Purpose::Home | Purpose::Shadow(_) => true,
            Purpose::Chase(track_id) => {
                let track = self.tracks.get(track_id);
                !track.is_missed && !track.is_scored && self.goal.rate > route.rate
            }
            Purpose::Explore | Purpose::Outing | Purpose::Lurk | Purpose::Rest => false,
        }
    }

    /// Redraws the map of the points that the diver expects from each block, plans a new route
    /// across that map, and sets when the route expires.
    #[inline(never)]
    fn replan(&mut self, view: &View) {
        let (context, totals) = (&*self.context, &self.worth.totals);
        let mut blocks_ahead = context.effort.waypoint_ahead;

        let has_something_to_find =
            totals.remaining > 0.0 || totals.fixed.sum() + totals.moving.sum() > 0.0;
        if has_something_to_find {
            let stake = self
                .prospects
                .redraw(context, view, &self.tracks, &self.worth);
            if stake < context.effort.low_stake * context.ceiling {
                blocks_ahead += 1;
            }
            let map = &self.prospects.map;
            self.planner
                .replan(context, view, map, &self.costs, blocks_ahead);
        } else {
            self.planner.route = None;
        }

        let block_size = context.blocks.size;
        let block_cells = block_size.clamp(SMALLEST_ROUTE_BLOCK, LARGEST_ROUTE_BLOCK);
        let lifetime = blocks_ahead as f32 * context.effort.route_minutes * block_cells;
        self.route_planned = view.minute();
        self.route_expires = view.minute() + lifetime as u32;
    }
}

impl Snorkeler for Diver {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        if is_surrounded(&self.context, view) {
            self.tracks.see_nothing(view.cell());
            return Ok(Action::new(None).pressing(self.speak(view)));
        }

        self.observe(view);
        let letter = self.speak(view);
        let step = if view.can_step() {
            self.swim(view)
        } else {
            None
        };
        Ok(Action::new(step).pressing(letter))
    }

    fn note(&self) -> Option<Note> {
        let text = match self.goal.purpose {
            Purpose::Explore => "exploring",
            Purpose::Chase(_) => "going to see a creature",
            Purpose::Shadow(_) => "following a prize for the others",
            Purpose::Outing => "stepping off the boat for a look",
            Purpose::Lurk => "waiting for creatures to pass",
            Purpose::Rest => "keeping safe",
            Purpose::Home => "going home",
        };
        let Point { x, y } = self.goal.target;
        let target = Cell::new(x.round() as i32, y.round() as i32);
        Some(Note::new(text).goal(Some(target)))
    }
}
