//! A view as numbers from -1 to 1.

use isnork_snorkeler::{Briefing, Cell, Direction, LAST_MINUTE, Letter, Sighting, Species, View};

use crate::{ACTIONS, Error, action};

const OWN_FEATURES: [&str; 6] = ["time_left", "time_to_boat", "can_step", "x", "y", "index"];
const TEAMMATE_FEATURES: [&str; 3] = ["x", "y", "letter"];
const CREATURE_FEATURES: [&str; 11] = [
    "present",
    "x",
    "y",
    "happiness",
    "dangerous",
    "moves",
    "rarity",
    "species",
    "id",
    "heading_x",
    "heading_y",
];

/// Observations, back to back.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Observations {
    /// For each, a number for each of [`Observer::names`].
    pub features: Vec<f32>,
    /// For each, [`ACTIONS`] flags: 0 where the action's step would count as waiting.
    pub masks: Vec<i8>,
}

/// Turns the views of one dive into observations. It knows nothing but the briefing.
#[derive(Clone, Debug)]
pub struct Observer {
    briefing: Briefing,
    creatures: usize,
    top_happiness: u32,
    nearest: Vec<Sighting>,
}

impl Observer {
    /// How many creatures an observation lists, unless set otherwise.
    pub const DEFAULT_CREATURES: usize = 16;
    /// The most that it can list.
    pub const MAX_CREATURES: usize = 10_000;

    /// An observer that lists the nearest `creatures` in sight.
    pub fn new(briefing: &Briefing, creatures: usize) -> Result<Self, Error> {
        if creatures > Self::MAX_CREATURES {
            return Err(Error::Creatures(creatures));
        }
        let happiness = briefing.species().iter().map(|species| species.happiness);
        Ok(Self {
            briefing: briefing.clone(),
            creatures,
            top_happiness: happiness.fold(1, u32::max),
            nearest: Vec::new(),
        })
    }

    /// The name of each number in an observation. `docs/python.md` defines them.
    pub fn names(&self) -> Vec<String> {
        let mut names = Vec::from(OWN_FEATURES.map(str::to_owned));
        names.push("returns.wait".to_owned());
        names.extend(Direction::ALL.map(|step| format!("returns.{step}")));
        for index in 0..self.briefing.setting().n() {
            names.extend(TEAMMATE_FEATURES.map(|name| format!("team.{index}.{name}")));
        }
        for index in 0..self.creatures {
            names.extend(CREATURE_FEATURES.map(|name| format!("creature.{index}.{name}")));
        }
        names
    }

    /// The number of [`Self::names`].
    pub(crate) fn width(&self) -> usize {
        let team = TEAMMATE_FEATURES.len() * self.briefing.setting().n();
        OWN_FEATURES.len() + action::STEPS + team + CREATURE_FEATURES.len() * self.creatures
    }

    pub(crate) fn with_capacity_for(&self, count: usize) -> Observations {
        Observations {
            features: Vec::with_capacity(count * self.width()),
            masks: Vec::with_capacity(count * ACTIONS),
        }
    }

    /// Adds the observation of this view.
    pub fn observe(&mut self, view: &View, into: &mut Observations) {
        let mask = action::mask(view, self.briefing.setting().grid());
        into.masks.extend_from_slice(mask.as_flattened());
        let end = into.features.len() + self.width();
        self.push_own_features(view, &mut into.features);
        self.push_team_features(view, &mut into.features);
        self.push_creature_features(view, &mut into.features);
        // If too few creatures are in sight to fill the list, the rest of it is zeros.
        into.features.resize(end, 0.0);
    }

    fn push_own_features(&self, view: &View, features: &mut Vec<f32>) {
        let setting = self.briefing.setting();
        let here = view.cell();
        let d = setting.d() as f32;
        let to_boat = here.minutes_to(Cell::BOAT);

        let own: [f32; OWN_FEATURES.len()] = [
            view.minutes_left() as f32 / LAST_MINUTE as f32,
            to_boat as f32 / LAST_MINUTE as f32,
            view.can_step().into(),
            here.x as f32 / d,
            here.y as f32 / d,
            view.index() as f32 / setting.n() as f32,
        ];
        features.extend(own);

        // For each choice of step, say whether she can still get back to the boat after it.
        let can_wait = here == Cell::BOAT || to_boat < view.minutes_left();
        features.push(can_wait.into());
        features.extend(Direction::ALL.map(|step| f32::from(view.can_return_after(step, 0))));
    }

    /// She comes first, so that one policy suits every seat.
    fn push_team_features(&self, view: &View, features: &mut Vec<f32>) {
        let here = view.cell();
        let index = view.index();
        let cells = view.team_cells();
        let ocean_width = 2.0 * self.briefing.setting().d() as f32;
        let letters = match view.minute().checked_sub(1) {
            Some(previous_minute) => view.history().letters_at(previous_minute),
            None => &[],
        };

        for other in (index..cells.len()).chain(0..index) {
            let letter = letters.get(other).copied().flatten();
            let teammate: [f32; TEAMMATE_FEATURES.len()] = [
                (cells[other].x - here.x) as f32 / ocean_width,
                (cells[other].y - here.y) as f32 / ocean_width,
                letter.map_or(0, |letter| letter.index() + 1) as f32 / Letter::COUNT as f32,
            ];
            features.extend(teammate);
        }
    }

    fn push_creature_features(&mut self, view: &View, features: &mut Vec<f32>) {
        let setting = self.briefing.setting();
        let here = view.cell();
        let max_offset = setting.r().min(2.0 * f64::from(setting.d())) as f32;
        let species = self.briefing.species();

        view.creatures().clone_into(&mut self.nearest);
        self.nearest
            .sort_by_key(|creature| here.distance_squared(creature.cell));
        for seen in self.nearest.iter().take(self.creatures) {
            let &Species {
                happiness,
                dangerous,
                moves,
                max_count,
                ..
            } = &species[seen.species];
            let heading = seen.heading.map_or(Cell::new(0, 0), Direction::offset);
            let creature: [f32; CREATURE_FEATURES.len()] = [
                1.0,
                (seen.cell.x - here.x) as f32 / max_offset,
                (seen.cell.y - here.y) as f32 / max_offset,
                happiness as f32 / self.top_happiness as f32,
                dangerous.into(),
                moves.into(),
                1.0 / max_count as f32,
                seen.species as f32 / species.len() as f32,
                seen.id as f32 / max_count as f32,
                heading.x as f32,
                heading.y as f32,
            ];
            features.extend(creature);
        }
    }
}
