//! The briefing that snorkelers get before a dive, and the numeric features that summarise it.

use crate::Setting;
use creatures::{Board, Species};
use isnork_parameters::Features;
use isnork_protocol::{Figures, Letter};
use scoring::{Rules, Stock};

/// What every snorkeler is told before a dive: the setting and the list of species. A briefing is
/// cheap to clone.
#[derive(Clone, Debug, PartialEq)]
pub struct Briefing {
    setting: Setting,
    board: Board,
}

impl Briefing {
    /// The name of each of the [features](Self::features), with a sentence that defines it.
    pub const FEATURE_MEANINGS: &[(&str, &str)] = &[
        (
            "d",
            "The size of the ocean, which reaches d cells from the boat in each direction.",
        ),
        ("r", "The sight radius, in cells."),
        ("n", "The number of snorkelers."),
        ("classic", "1 under the classic rules, and otherwise 0."),
        (
            "rescue_penalty",
            "The points lost for each snorkeler who is not at the boat at the end.",
        ),
        (
            "moving_danger",
            "The number of dangerous creatures that move, per 1,000 cells.",
        ),
        (
            "fixed_danger",
            "The number of dangerous creatures that do not move, per 1,000 cells.",
        ),
        ("creatures", "The number of creatures per 1,000 cells."),
        (
            "moving_prize",
            "The fraction of the available points that comes from species that move.",
        ),
        (
            "dangerous_prize",
            "The fraction of the available points that comes from dangerous species.",
        ),
        (
            "bite",
            "The largest penalty for coming too close to one creature, divided by the most \
             that one snorkeler can earn.",
        ),
        ("species", "The number of species."),
    ];

    /// Returns a briefing that lists the species of `board`, with their ranges of counts unchanged.
    pub fn new(setting: Setting, board: Board) -> Self {
        Self { setting, board }
    }

    /// Returns the dive's setting: the grid size, sight radius, team size, rule set and rescue
    /// penalty.
    #[inline]
    pub fn setting(&self) -> &Setting {
        &self.setting
    }

    /// Returns the species of the dive. [`Sighting::species`](crate::Sighting::species) is an index
    /// into this slice.
    ///
    /// Under the standard rules, a species' `min_count` and `max_count` both equal its exact count
    /// in this dive. Under the classic rules, they are the board's range.
    #[inline]
    pub fn species(&self) -> &[Species] {
        self.board.species()
    }

    /// Returns each species' happiness, maximum count, ability to move and initial letter. The
    /// built-in conventions of [`isnork_protocol`] use these facts to assign words to species.
    pub fn figures(&self) -> Vec<Figures> {
        let figures = |species: &Species| {
            let initial = species.name.chars().find_map(Letter::from_char);
            Figures::new(species.happiness, species.max_count)
                .moves(species.moves)
                .initial(initial)
        };
        self.species().iter().map(figures).collect()
    }

    /// Returns named numbers that summarise the dive, such as its density of dangerous creatures.
    ///
    /// A parameter file can test these features, in order to use different values in different
    /// kinds of dive. `docs/files.md` defines each feature.
    pub fn features(&self) -> Features {
        let setting = &self.setting;
        let area = f64::from(setting.grid().area());
        let ceiling = self.sum_over_species(|_| true, middle_ceiling);

        // The number of creatures per 1,000 cells, counting only the included species.
        let density = |include| 1000.0 * self.sum_over_species(include, middle_count) / area;
        let part_of_ceiling = |points: f64| if ceiling > 0.0 { points / ceiling } else { 0.0 };

        let moving_danger = density(|species| species.dangerous && species.moves);
        let fixed_danger = density(|species| species.dangerous && !species.moves);
        let moving_prize = self.sum_over_species(|species| species.moves, middle_ceiling);
        let dangerous_prize = self.sum_over_species(|species| species.dangerous, middle_ceiling);

        Features::new()
            .with("d", setting.d().into())
            .with("r", setting.r())
            .with("n", setting.n() as f64)
            .with("classic", (setting.rules() == Rules::Classic).into())
            .with("rescue_penalty", setting.rescue_penalty().into())
            .with("moving_danger", moving_danger)
            .with("fixed_danger", fixed_danger)
            .with("creatures", density(|_| true))
            .with("moving_prize", part_of_ceiling(moving_prize))
            .with("dangerous_prize", part_of_ceiling(dangerous_prize))
            .with("bite", part_of_ceiling(self.largest_penalty()))
            .with("species", self.species().len() as f64)
    }

    /// Returns the sum of `value` over the species for which `include` is true.
    fn sum_over_species(&self, include: fn(&Species) -> bool, value: fn(&Species) -> f64) -> f64 {
        // `Iterator::sum` would give -0.0 if no species is included.
        let mut sum = 0.0;
        for species in self.species() {
            if include(species) {
                sum += value(species);
            }
        }
        sum
    }

    /// Returns the largest single danger penalty that the dive can have, in points.
    fn largest_penalty(&self) -> f64 {
        self.species()
            .iter()
            .filter(|species| species.max_count > 0)
            .map(|species| {
                Stock::new(species.happiness, species.dangerous, 1)
                    .penalty()
                    .to_f64()
            })
            .fold(0.0, f64::max)
    }
}

/// Returns the midpoint of the species' range of counts.
fn middle_count(species: &Species) -> f64 {
    f64::midpoint(species.min_count.into(), species.max_count.into())
}

/// Returns the most that one snorkeler can earn from `species` if its count is at the midpoint of
/// its range. If the midpoint is not a whole number, the results for the two nearest counts are
/// averaged.
fn middle_ceiling(species: &Species) -> f64 {
    let ceiling = |count: f64| {
        Stock::new(species.happiness, false, count as u32)
            .ceiling()
            .to_f64()
    };
    let count = middle_count(species);
    f64::midpoint(ceiling(count.floor()), ceiling(count.ceil()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn features(species: Vec<Species>) -> Vec<f64> {
        let setting = Setting::new(2, 4.5, 3).unwrap().with_rules(Rules::Classic);
        let features = Briefing::new(setting, Board::new(species).unwrap()).features();
        features.iter().map(|(_, value)| value).collect()
    }

    #[test]
    fn features_use_the_middle_of_each_range() {
        let shark = Species::new("Shark", 20).dangerous(true).moves(true);
        let urchin = Species::new("Urchin", 10).dangerous(true);
        let clam = Species::new("Clam", 40);
        // The grid has 25 cells. The three species have ceilings of 25, 5 and 70 points.
        let found = features(vec![
            shark.count(1, 2),
            urchin.count(0, 1),
            clam.count(2, 4),
        ]);
        assert_eq!(found[..5], [2.0, 4.5, 3.0, 1.0, 1000.0]);
        assert_eq!(found[5..], [60.0, 20.0, 200.0, 0.25, 0.3, 0.4, 3.0]);
    }

    #[test]
    fn every_feature_has_a_meaning() {
        let board = Board::new(vec![Species::new("Clam", 40)]).unwrap();
        let features = Briefing::new(Setting::new(2, 4.5, 3).unwrap(), board).features();
        let names: Vec<_> = features.iter().map(|(name, _)| name).collect();
        let defined: Vec<_> = Briefing::FEATURE_MEANINGS
            .iter()
            .map(|&(name, _)| name)
            .collect();
        assert_eq!(names, defined);
    }

    #[test]
    fn an_empty_ocean_has_features_of_zero() {
        let absent = Species::new("Shark", 20).dangerous(true).count(0, 0);
        assert_eq!(features(vec![absent])[5..11], [0.0; 6]);
    }
}
