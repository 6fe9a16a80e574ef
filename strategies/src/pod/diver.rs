//! One snorkeler of the pod, and her minute.

use super::costs::Costs;
use super::coverage::Coverage;
use super::goal::{Goal, Purpose, Situation};
use super::hazards::Hazards;
use super::lore::Lore;
use super::point::{distance_squared, point};
use super::prospects::{Beliefs, Prospects};
use super::route::Planner;
use super::steering::Helm;
use super::talk::Voice;
use super::tracks::Tracks;
use super::worth::Worth;
use isnork_protocol::Listener;
use isnork_snorkeler::{Action, Cell, Direction, Fault, Letter, Note, Snorkeler, View};
use std::ops::Range;
use std::rc::Rc;

pub(super) struct Diver {
    lore: Rc<Lore>,
    index: usize,
    squad: Range<usize>,
    listener: Listener,
    voice: Voice,
    tracks: Tracks,
    hazards: Hazards,
    worth: Worth,
    coverage: Coverage,
    prospects: Prospects,
    planner: Planner,
    helm: Helm,
    /// The minute from which the route is out of date.
    route_expires: u32,
    goal: Goal,
}

impl Diver {
    pub(super) fn new(lore: Rc<Lore>, index: usize) -> Self {
        let squad = lore.squad_of(index);
        Self {
            index,
            listener: Listener::new(squad.clone()),
            voice: Voice::default(),
            tracks: Tracks::new(&lore, squad.clone()),
            hazards: Hazards::default(),
            worth: Worth::new(&lore, squad.len() - 1),
            coverage: Coverage::new(&lore.blocks),
            prospects: Prospects::new(&lore, squad.len(), index - squad.start),
            planner: Planner::default(),
            helm: Helm::default(),
            route_expires: 0,
            goal: Goal::HOME,
            squad,
            lore,
        }
    }

    fn take_in(&mut self, view: &View) {
        let lore = &*self.lore;
        let mut is_news = false;
        if view.can_step() || !view.creatures().is_empty() {
            self.listener
                .catch_up(&*lore.convention, view.history(), |heard| {
                    if heard.minute > 0 && heard.sender != self.index {
                        is_news |= self.tracks.hear(lore, view, &heard, &mut self.worth);
                    }
                });
        }
        is_news |= self.tracks.look(lore, view, &mut self.worth, |hazard| {
            self.hazards.add(hazard)
        });
        if is_news {
            self.route_expires = 0;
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
            _ => self.voice.next_letter(&self.lore, view, &mut self.tracks),
        }
    }

    /// Gives up a chase that has ended, with the creature found or not.
    fn review_chase(&mut self, view: &View) {
        let Purpose::Chase(place) = self.goal.purpose else {
            return;
        };
        let (lore, minute, track) = (&*self.lore, view.minute(), self.tracks.get_mut(place));
        let (mean, variance) = track.forecast(lore, minute);
        let sure = (lore.r - 2.0 * variance.sqrt()).max(lore.r / 3.0);
        if track.minute < minute && distance_squared(point(view.cell()), mean) <= sure * sure {
            track.missed = true;
        }
        if track.missed || track.spent {
            self.route_expires = self.route_expires.min(minute + 2);
        }
    }

    fn replan(&mut self, view: &View, costs: &Costs) {
        let (lore, totals) = (&*self.lore, &self.worth.totals);
        if totals.remaining > 0.0 || totals.fixed.sum() + totals.moving.sum() > 0.0 {
            self.coverage
                .update(lore, view, self.index, self.squad.clone());
            let beliefs = Beliefs {
                coverage: &self.coverage,
                tracks: &self.tracks,
                worth: &self.worth,
            };
            self.prospects
                .redraw(lore, view, &view.team_cells()[self.squad.clone()], &beliefs);
            self.planner.replan(lore, view, &self.prospects.map, costs);
        } else {
            self.planner.route = None;
        }
        // Nearly the time to swim to the waypoint.
        self.route_expires = view.minute() + (3.65 * lore.blocks.size.clamp(3.0, 6.0)) as u32;
    }

    fn swim(&mut self, view: &View) -> Option<Direction> {
        self.review_chase(view);
        let is_at_waypoint = self.goal.purpose == Purpose::Explore
            && distance_squared(self.goal.target, point(view.cell())) <= 1.5;
        let replans = view.minute() >= self.route_expires || is_at_waypoint;
        if replans {
            self.tracks
                .forget_stale(&self.lore, view.minute(), &mut self.worth);
        }
        self.worth
            .reckon(&self.lore, view.minute(), view.minutes_left());
        let costs = Costs::new(&self.lore, &self.worth, view.minutes_left());
        if replans {
            self.replan(view, &costs);
        }
        let (lore, squad) = (&*self.lore, &view.team_cells()[self.squad.clone()]);
        let situation = Situation {
            lore,
            view,
            tracks: &self.tracks,
            worth: &self.worth,
            costs: &costs,
            squad,
            me: self.index - self.squad.start,
        };
        self.goal = situation.best_goal(self.planner.route.as_ref());
        self.helm.steer(&situation, &self.goal, &mut self.hazards)
    }
}

impl Snorkeler for Diver {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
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
            Purpose::Shadow => "following a prize for the others",
            Purpose::Lurk => "waiting for creatures to pass",
            Purpose::Rest => "keeping safe",
            Purpose::Home => "going home",
        };
        let (x, y) = self.goal.target;
        Some(Note::new(text).goal(Some(Cell::new(x.round() as i32, y.round() as i32))))
    }
}
