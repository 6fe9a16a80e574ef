//! Roams, tells the others of what is worth a trip, and answers their calls.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use isnork::prelude::*;

pub struct Callers;

impl Strategy for Callers {
    fn name(&self) -> &str {
        "callers"
    }

    fn team(&self, briefing: &Briefing, _: &Values) -> Team {
        let (briefing, setting) = (briefing.clone(), *briefing.setting());
        let words = Arc::new(Codebook::new(&briefing.figures(), setting.sight()));
        let shown = words.clone();
        let team = Team::new(move |seat| Caller {
            steering: Steering::new(&briefing, 4.0, 10.0),
            briefing: briefing.clone(),
            words: words.clone(),
            speaker: Speaker::default(),
            listener: Listener::new(0..setting.n()),
            met: BTreeSet::new(),
            calls: BTreeMap::new(),
            bearing: Direction::North.turned(seat.index() * 8 / setting.n()),
        });
        team.with_convention(shown)
    }
}

struct Caller {
    briefing: Briefing,
    steering: Steering,
    words: Arc<Codebook>,
    speaker: Speaker,
    listener: Listener,
    /// Each as its species and id.
    met: BTreeSet<(usize, u32)>,
    calls: BTreeMap<(usize, u32), Cell>,
    bearing: Direction,
}

impl Caller {
    /// What one more of the species would pay her.
    fn worth(&self, species: usize) -> u32 {
        let met = self.met.range((species, 0)..(species + 1, 0)).count();
        let quarters = [4, 2, 1].get(met).unwrap_or(&0);
        self.briefing.species()[species].happiness * quarters
    }

    /// The call that pays most for its trip, or else the next corner of a lap.
    fn goal(&mut self, view: &View) -> Cell {
        let (here, setting) = (view.cell(), self.briefing.setting());
        if here.minutes_to(Cell::BOAT) + 20 >= view.minutes_left() {
            return Cell::BOAT;
        }
        let (reach, towards) = (setting.d() as i32 * 3 / 4, self.bearing.offset());
        let corner = Cell::new(towards.x * reach, towards.y * reach);
        if here.distance_squared(corner) <= 16 {
            self.bearing = self.bearing.turned(1);
        }
        let calls = self.calls.iter().map(|(&(species, _), &cell)| {
            (100 * self.worth(species) / (20 + here.minutes_to(cell)), cell)
        });
        let best = calls.filter(|it| it.0 > 0).max_by_key(|it| it.0);
        best.map_or(corner, |it| it.1)
    }
}

impl Snorkeler for Caller {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        let hear = |heard: Heard| {
            let who = (heard.report.species, heard.report.id.unwrap_or(0));
            self.calls.insert(who, heard.cell);
        };
        self.listener.catch_up(&*self.words, view.history(), hear);
        let (here, seen) = (view.cell(), view.creatures());
        self.met.extend(seen.iter().map(|it| (it.species, it.id)));
        let is_open = |who: &_, cell: Cell| !self.met.contains(who) && here.distance_squared(cell) > 4;
        self.calls.retain(|who, cell| is_open(who, *cell));

        let letter = self.speaker.letter(|| {
            let species = self.briefing.species();
            let best = seen.iter().max_by_key(|it| species[it.species].happiness)?;
            let report = Report::of(best.species).id(best.id);
            self.words.spell(&report.offset(best.cell - here))
        });
        let goal = self.goal(view);
        Ok(Action::new(self.steering.step(view, goal)).pressing(letter))
    }
}
