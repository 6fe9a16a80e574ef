//! Converts a view to an observation: a fixed-length array of numbers from -1 to 1.

use isnork_snorkeler::{Briefing, Cell, Direction, LAST_MINUTE, Letter, Sighting, Species, View};

use crate::{ACTIONS, Error, action};

/// The names of the features that describe the observing snorkeler.
const OWN_FEATURES: [&str; 6] = ["time_left", "time_to_boat", "can_step", "x", "y", "index"];
/// The names of the features that describe each member of the team.
const TEAMMATE_FEATURES: [&str; 3] = ["x", "y", "letter"];
/// The names of the features that describe each listed creature.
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

/// Any number of observations, stored one after another in flat arrays.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Observations {
    /// The features of each observation in turn. An observation has one number for each of
    /// [`Observer::names`].
    pub features: Vec<f32>,
    /// The action mask of each observation in turn. A mask has [`ACTIONS`] flags. A flag is 0 if
    /// that action's step would count as waiting, and otherwise 1.
    pub masks: Vec<i8>,
}

/// Converts snorkelers' views of one dive to observations, which are the fixed-length lists of
/// numbers that a learning agent gets as input.
///
/// An observer uses only the briefing and the view, so an agent learns nothing that an ordinary
/// snorkeler could not know.
#[derive(Clone, Debug)]
pub struct Observer {
    briefing: Briefing,
    /// The number of creatures that an observation lists.
    creatures: usize,
    /// The highest happiness of any species, but at least 1. An observation gives each creature's
    /// happiness as a fraction of this value.
    top_happiness: u32,
    /// A reusable buffer for sorting the creatures in sight by distance.
    nearest: Vec<Sighting>,
}

impl Observer {
    /// The default number of creatures that an observation lists.
    pub const DEFAULT_CREATURES: usize = 16;
    /// The maximum number of creatures that an observation can list.
    pub const MAX_CREATURES: usize = 10_000;

    /// Returns an observer whose observations list up to `creatures` of the creatures in sight,
    /// nearest first.
    ///
    /// # Errors
    ///
    /// Returns [`Error::Creatures`] if `creatures` is more than [`Self::MAX_CREATURES`].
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

    /// Returns the name of each feature in an observation, in order. `docs/python.md` defines the
    /// features.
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

    /// Returns the number of features in one observation.
    pub(crate) fn width(&self) -> usize {
        let team = TEAMMATE_FEATURES.len() * self.briefing.setting().n();
        OWN_FEATURES.len() + action::STEPS + team + CREATURE_FEATURES.len() * self.creatures
    }

    /// Returns an empty list with memory allocated for `count` observations.
    pub(crate) fn with_capacity_for(&self, count: usize) -> Observations {
        Observations {
            features: Vec::with_capacity(count * self.width()),
            masks: Vec::with_capacity(count * ACTIONS),
        }
    }

    /// Appends the features and the action mask for `view` to `into`.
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

    /// Appends the features that describe the observing snorkeler, and her ability to return to the
    /// boat.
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

    /// Appends each snorkeler's relative position, and her letter from the previous minute.
    ///
    /// The list starts with the observing snorkeler and wraps round, so that an agent finds herself
    /// first whatever her index in the team.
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

    /// Appends the features of the nearest creatures in sight, nearest first.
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
