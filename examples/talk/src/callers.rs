//! A small strategy that talks.
//!
//! Each snorkeler roams along a random route, and calls out the most valuable creature that she can
//! see. She leaves her route to answer a teammate's call if the creature is worth the trip.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use isnork::prelude::*;

pub struct Callers;

impl Strategy for Callers {
    fn name(&self) -> &str {
        "callers"
    }

    fn parameters(&self, _: Rules) -> Space {
        Space::new([
            Parameter::log_real("least_rate", 0.1..=20.0, 1.0).unit("points a minute"),
            Parameter::integer("memory", 5..=200, 90).unit("minutes"),
            Parameter::real("danger_radius", 1.5..=6.0, 3.0).unit("cells"),
        ])
        .expect("each default is within its bounds")
    }

    fn team(&self, briefing: &Briefing, values: &Values) -> Team {
        let briefing = briefing.clone();
        let values = values.clone();
        let setting = *briefing.setting();
        let codebook = Arc::new(Codebook::new(&briefing.figures(), setting.sight()));
        let codebook_for_replays = codebook.clone();

        let team = Team::new(move |seat| Caller {
            steering: Steering::new(&briefing, values.real("danger_radius"), 10.0),
            least_rate: values.real("least_rate"),
            memory: values.integer("memory") as u32,
            route: random_route(&seat, &setting),
            briefing: briefing.clone(),
            codebook: codebook.clone(),
            speaker: Speaker::default(),
            listener: Listener::new(0..setting.n()),
            seen: BTreeSet::new(),
            calls: BTreeMap::new(),
        });
        team.with_convention(codebook_for_replays)
    }
}

/// Returns 16 random cells of the grid, made from the 32 random bytes of the seat's key.
fn random_route(seat: &Seat, setting: &Setting) -> Vec<Cell> {
    let coordinate = |byte: u8| (i32::from(byte) - 128) * setting.d() as i32 / 128;
    seat.key()
        .chunks(2)
        .map(|bytes| Cell::new(coordinate(bytes[0]), coordinate(bytes[1])))
        .collect()
}

/// A creature's species index, and its id within the species.
type CreatureKey = (usize, u32);

struct Caller {
    steering: Steering,
    /// A call must promise more than this many points for each minute of the trip.
    least_rate: f64,
    /// The number of minutes for which she remembers a call about a moving creature.
    memory: u32,
    /// The waypoints that she has yet to visit. The next waypoint is the last in the list.
    route: Vec<Cell>,
    briefing: Briefing,
    codebook: Arc<Codebook>,
    speaker: Speaker,
    listener: Listener,
    /// The creatures that she has seen herself.
    seen: BTreeSet<CreatureKey>,
    /// The latest call about each creature that she has not seen.
    calls: BTreeMap<CreatureKey, Heard>,
}

impl Caller {
    /// Takes in new calls and sightings, and forgets the calls that are no longer useful.
    fn update_calls(&mut self, view: &View) {
        self.listener
            .catch_up(&*self.codebook, view.history(), |call| {
                let key = (call.report.species, call.report.id.unwrap_or(0));
                self.calls.insert(key, call);
            });
        for creature in view.creatures() {
            self.seen.insert((creature.species, creature.id));
        }
        self.calls.retain(|key, call| {
            let moves = self.briefing.species()[call.report.species].moves;
            let is_stale = moves && call.minute + self.memory < view.minute();
            !is_stale && !self.seen.contains(key)
        });
    }

    /// Returns this minute's letter. Each word reports the most valuable creature in sight.
    fn next_letter(&mut self, view: &View) -> Option<Letter> {
        self.speaker.letter(|| {
            let species = self.briefing.species();
            let best = view
                .creatures()
                .iter()
                .max_by_key(|creature| species[creature.species].happiness)?;
            let report = Report::of(best.species)
                .id(best.id)
                .offset(best.cell - view.cell());
            self.codebook.spell(&report)
        })
    }

    /// Returns the points that answering `call` would earn, for each minute of the trip.
    fn rate(&self, call: &Heard, here: Cell) -> f64 {
        let species = call.report.species;
        let already_seen = self.seen.range((species, 0)..(species + 1, 0)).count();
        let fraction = [1.0, 0.5, 0.25].get(already_seen).unwrap_or(&0.0);
        let points = fraction * f64::from(self.briefing.species()[species].happiness);
        // The extra 10 minutes keep a nearby call from getting a huge rate.
        points / f64::from(10 + here.minutes_to(call.cell))
    }

    /// Returns the cell of the best call, or else her next waypoint. She heads for the boat when
    /// time is short, or when she has nowhere else to go.
    fn goal(&self, view: &View) -> Cell {
        let here = view.cell();
        if here.minutes_to(Cell::BOAT) + 15 >= view.minutes_left() {
            return Cell::BOAT;
        }

        let best_call = self
            .calls
            .values()
            .max_by(|a, b| self.rate(a, here).total_cmp(&self.rate(b, here)));
        match best_call {
            Some(call) if self.rate(call, here) > self.least_rate => call.cell,
            _ => self.route.last().copied().unwrap_or(Cell::BOAT),
        }
    }
}

impl Snorkeler for Caller {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        self.update_calls(view);
        let letter = self.next_letter(view);
        let goal = self.goal(view);
        let step = self.steering.step(view, goal);

        if step.is_none() && view.can_step() {
            // She has arrived, or danger blocks the way. In both cases she drops this goal.
            self.calls.retain(|_, call| call.cell != goal);
            self.route.pop_if(|waypoint| *waypoint == goal);
        }
        Ok(Action::new(step).pressing(letter))
    }
}
