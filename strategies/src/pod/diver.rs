//! One snorkeler of the pod, and her minute.

use crate::pod::beliefs::tracks::Tracks;
use crate::pod::beliefs::worth::Worth;
use crate::pod::context::Context;
use crate::pod::danger::hazards::Hazards;
use crate::pod::geometry::{distance_squared, point};
use crate::pod::goals::costs::Costs;
use crate::pod::goals::goal::{Goal, Purpose, Situation};
use crate::pod::goals::outing::is_besieged;
use crate::pod::goals::prospects::Prospects;
use crate::pod::goals::route::Planner;
use crate::pod::steering::Steering;
use crate::pod::talk::best_news;
use isnork_protocol::Speaker;

use isnork_protocol::{Heard, Listener};
use isnork_snorkeler::{Action, Cell, Direction, Fault, Letter, Note, Snorkeler, View};
use std::ops::Range;
use std::rc::Rc;

/// A chase has missed once her sight covers this many standard deviations round the expected
/// place, or once that place is within r over the second number.
const SURE_DEVIATIONS: f32 = 1.5;
const SURE_PART_OF_SIGHT: f32 = 3.0;
/// Minutes from the end of a chase to a new route: one step.
const MINUTES_TO_RETHINK: u32 = 2;
/// The squared distance, in cells, at which a waypoint is reached: the nearest cell or one beside.
const AT_WAYPOINT: f32 = 1.5;
/// The least and the most cells that a block's side counts as, in a route's life.
const ROUTE_BLOCK: (f32, f32) = (3.0, 6.0);

pub struct Diver {
    context: Rc<Context>,
    index: usize,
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
    /// The minute from which the route is out of date.
    route_expires: u32,
    /// When it was planned.
    planned: u32,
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
            route_expires: 0,
            planned: 0,
            goal: Goal::HOME,
            squad,
            context,
        }
    }

    fn take_in(&mut self, view: &View) {
        let context = &*self.context;
        let mut is_news = false;
        if view.can_step() || !view.creatures().is_empty() {
            let mut hear = |heard: Heard| {
                if heard.minute > 0 && heard.sender != self.index {
                    is_news |= self.tracks.hear(context, view, &heard, &mut self.worth);
                }
            };
            match &context.codebook {
                Some(codebook) => self.listener.catch_up(&**codebook, view.history(), hear),
                None => {
                    (self.listener).catch_up(&*context.convention, view.history(), |mut heard| {
                        // Somebody else's convention may name what there is not.
                        let kind = context.species.get(heard.report.species);
                        if kind.is_some_and(|it| heard.report.id.unwrap_or(0) < it.max_count) {
                            heard.cell = context.setting.grid().clamp(heard.cell);
                            hear(heard);
                        }
                    })
                }
            }
        }
        if view.creatures().is_empty() {
            self.tracks.see_nothing(view.cell());
        } else {
            is_news |= self.tracks.look(context, view, &mut self.worth, |hazard| {
                self.hazards.add(hazard)
            });
        }
        if is_news {
            self.route_expires = self
                .route_expires
                .min(self.planned + context.effort.news_wait);
        }
    }

    /// Minute 0 tests the iSnork with a letter that means nothing, and minute 1 ends that word.
    fn speak(&mut self, view: &View) -> Option<Letter> {
        match view.minute() {
            _ if self.worth.listeners == 0.0 => None,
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

    /// Gives up a chase that has ended, with the creature found or not.
    fn review_chase(&mut self, view: &View) {
        let Purpose::Chase(place) = self.goal.purpose else {
            return;
        };
        let (context, minute, track) = (&*self.context, view.minute(), self.tracks.get_mut(place));
        let (mean, variance) = track.forecast(context, minute);
        let sure =
            (context.r - SURE_DEVIATIONS * variance.sqrt()).max(context.r / SURE_PART_OF_SIGHT);
        if track.minute < minute && distance_squared(point(view.cell()), mean) <= sure * sure {
            track.missed = true;
        }
        if track.missed || track.spent {
            self.route_expires = self.route_expires.min(minute + MINUTES_TO_RETHINK);
        }
    }

    #[inline(never)]
    fn replan(&mut self, view: &View) {
        let (context, totals) = (&*self.context, &self.worth.totals);
        let mut blocks_ahead = context.effort.waypoint_ahead;
        if totals.remaining > 0.0 || totals.fixed.sum() + totals.moving.sum() > 0.0 {
            let stake = self
                .prospects
                .redraw(context, view, &self.tracks, &self.worth);
            blocks_ahead += usize::from(stake < context.effort.low_stake * context.ceiling);
            self.planner.replan(
                context,
                view,
                &self.prospects.map,
                &self.costs,
                blocks_ahead,
            );
        } else {
            self.planner.route = None;
        }

        self.planned = view.minute();
        self.route_expires = view.minute()
            + (blocks_ahead as f32
                * context.effort.route_minutes
                * context.blocks.size.clamp(ROUTE_BLOCK.0, ROUTE_BLOCK.1)) as u32;
    }

    /// Whether she has something in hand that a new route is unlikely to beat.
    fn is_busy(&self) -> bool {
        let Some(route) = self.planner.route else {
            return false;
        };
        match self.goal.purpose {
            Purpose::Home => true,
            Purpose::Chase(place) => {
                let track = self.tracks.get(place);
                !track.missed && !track.spent && self.goal.rate > route.rate
            }
            Purpose::Shadow(_) => true,
            Purpose::Explore | Purpose::Outing | Purpose::Lurk | Purpose::Rest => false,
        }
    }

    #[inline(never)]
    fn swim(&mut self, view: &View) -> Option<Direction> {
        self.review_chase(view);
        let is_at_waypoint = self.goal.purpose == Purpose::Explore
            && distance_squared(self.goal.target, point(view.cell())) <= AT_WAYPOINT;
        let grace = if self.is_busy() {
            self.context.effort.busy_grace
        } else {
            0
        };
        let replans = view.minute() >= self.route_expires + grace || is_at_waypoint;
        if replans {
            self.tracks
                .forget_stale(&self.context, view.minute(), &mut self.worth);
        }
        if self
            .worth
            .update(&self.context, view.minute(), view.minutes_left())
            || replans
        {
            self.costs = Costs::new(&self.context, &self.worth, view.minutes_left());
        }
        if replans {
            self.replan(view);
        }
        let (context, squad) = (&*self.context, &view.team_cells()[self.squad.clone()]);
        let situation = Situation {
            context,
            view,
            tracks: &self.tracks,
            worth: &self.worth,
            costs: &self.costs,
            squad,
            me: self.index - self.squad.start,
        };
        let (route, before) = (self.planner.route.as_ref(), self.goal.track());
        let candidates = self.tracks.candidates(replans);
        let is_settled = matches!(self.goal.purpose, Purpose::Explore | Purpose::Rest)
            && !replans
            && candidates.is_empty();
        if !is_settled || situation.must_go_home() {
            self.goal = situation.best_goal(route, candidates);
            if !replans && before.is_some() && self.goal.track().is_none() {
                self.goal = situation.best_goal(route, self.tracks.candidates(true));
            }
        }
        let step = self
            .steering
            .steer(&situation, &self.goal, &mut self.hazards);
        self.tracks.chose(self.goal.track());
        step
    }
}

impl Snorkeler for Diver {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        if is_besieged(&self.context, view) {
            self.tracks.see_nothing(view.cell());
            return Ok(Action::new(None).pressing(self.speak(view)));
        }
        self.take_in(view);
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
        let (x, y) = self.goal.target;
        Some(Note::new(text).goal(Some(Cell::new(x.round() as i32, y.round() as i32))))
    }
}
