//! Roams, tells the others of the best creature in sight, and answers calls that pay for the trip.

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
        let (briefing, setting) = (briefing.clone(), *briefing.setting());
        let words = Arc::new(Codebook::new(&briefing.figures(), setting.sight()));
        let (shown, values) = (words.clone(), values.clone());
        let place = move |byte: u8| (i32::from(byte) - 128) * setting.d() as i32 / 128;
        let team = Team::new(move |seat| Caller {
            steering: Steering::new(&briefing, values.real("danger_radius"), 10.0),
            least_rate: values.real("least_rate"),
            memory: values.integer("memory") as u32,
            route: Vec::from_iter(
                seat.key()
                    .chunks(2)
                    .map(|it| Cell::new(place(it[0]), place(it[1]))),
            ),
            briefing: briefing.clone(),
            words: words.clone(),
            speaker: Speaker::default(),
            listener: Listener::new(0..setting.n()),
            met: BTreeSet::new(),
            calls: BTreeMap::new(),
        });
        team.with_convention(shown)
    }
}

struct Caller {
    steering: Steering,
    least_rate: f64,
    memory: u32,
    route: Vec<Cell>,
    briefing: Briefing,
    words: Arc<Codebook>,
    speaker: Speaker,
    listener: Listener,
    /// Creatures go by their species and id.
    met: BTreeSet<(usize, u32)>,
    calls: BTreeMap<(usize, u32), Heard>,
}

impl Caller {
    /// The call that pays most for its trip, or else the next cell of her route.
    fn goal(&mut self, view: &View) -> Cell {
        let here = view.cell();
        let rates = self.calls.iter().map(|(&(species, _), call)| {
            let met = self.met.range((species, 0)..(species + 1, 0)).count();
            let pay = [1.0, 0.5, 0.25].get(met).unwrap_or(&0.0);
            let worth = pay * f64::from(self.briefing.species()[species].happiness);
            (
                worth / f64::from(10 + here.minutes_to(call.cell)),
                call.cell,
            )
        });
        let best = rates
            .filter(|it| it.0 > self.least_rate)
            .max_by(|a, b| a.0.total_cmp(&b.0));
        let goal = best.map(|it| it.1).or(self.route.last().copied());
        let has_time = here.minutes_to(Cell::BOAT) + 15 < view.minutes_left();
        goal.filter(|_| has_time).unwrap_or(Cell::BOAT)
    }
}

impl Snorkeler for Caller {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        self.listener
            .catch_up(&*self.words, view.history(), |heard| {
                let who = (heard.report.species, heard.report.id.unwrap_or(0));
                self.calls.insert(who, heard);
            });
        let (here, seen, species) = (view.cell(), view.creatures(), self.briefing.species());
        self.met.extend(seen.iter().map(|it| (it.species, it.id)));
        self.calls.retain(|who, call| {
            let is_stale = species[who.0].moves && call.minute + self.memory < view.minute();
            !is_stale && !self.met.contains(who)
        });
        let letter = self.speaker.letter(|| {
            let best = seen.iter().max_by_key(|it| species[it.species].happiness)?;
            let report = Report::of(best.species).id(best.id);
            self.words.spell(&report.offset(best.cell - here))
        });
        let goal = self.goal(view);
        let step = self.steering.step(view, goal);
        if step.is_none() && view.can_step() {
            // She has arrived, or danger bars the way.
            self.calls.retain(|_, call| call.cell != goal);
            self.route.pop_if(|cell| *cell == goal);
        }
        Ok(Action::new(step).pressing(letter))
    }
}
