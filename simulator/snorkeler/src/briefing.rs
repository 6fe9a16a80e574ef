use crate::Setting;
use creatures::{Board, Species};
use isnork_parameters::Features;
use isnork_protocol::{Figures, Letter};
use scoring::{Rules, Stock};

/// What every snorkeler is told before a dive. Cloning one is cheap.
#[derive(Clone, Debug, PartialEq)]
pub struct Briefing {
    setting: Setting,
    board: Board,
}

impl Briefing {
    /// A briefing that lists the species of `board` as they stand.
    pub fn new(setting: Setting, board: Board) -> Self {
        Self { setting, board }
    }

    /// d, r, n, the rule set and the rescue penalty.
    #[inline]
    pub fn setting(&self) -> &Setting {
        &self.setting
    }

    /// The species. Under `standard`, both ends of each range are this dive's exact count.
    #[inline]
    pub fn species(&self) -> &[Species] {
        self.board.species()
    }

    /// Each species' figures, to build a convention from.
    pub fn figures(&self) -> Vec<Figures> {
        let figures = |species: &Species| {
            let initial = species.name.chars().find_map(Letter::from_char);
            Figures::new(species.happiness, species.max_count)
                .moves(species.moves)
                .initial(initial)
        };
        self.species().iter().map(figures).collect()
    }

    /// The numbers that a parameter file's cases may test. `docs/files.md` defines them.
    pub fn features(&self) -> Features {
        let (setting, all) = (&self.setting, self.species());
        let sum = |counts: fn(&Species) -> bool, figure: fn(&Species) -> f64| {
            (all.iter().filter(|species| counts(species))).fold(0.0, |sum, s| sum + figure(s))
        };
        let density =
            |counts| 1000.0 * sum(counts, middle_count) / f64::from(setting.grid().area());
        let ceiling = sum(|_| true, middle_ceiling);
        let of_ceiling = |points: f64| if ceiling > 0.0 { points / ceiling } else { 0.0 };
        let bite = (all.iter().filter(|s| s.dangerous && s.max_count > 0))
            .map(|s| Stock::new(s.happiness, true, 1).penalty().to_f64())
            .fold(0.0, f64::max);
        Features::new()
            .with("d", setting.d().into())
            .with("r", setting.r())
            .with("n", setting.n() as f64)
            .with("classic", (setting.rules() == Rules::Classic).into())
            .with("rescue_penalty", setting.rescue_penalty().into())
            .with("moving_danger", density(|s| s.dangerous && s.moves))
            .with("fixed_danger", density(|s| s.dangerous && !s.moves))
            .with("creatures", density(|_| true))
            .with("moving_prize", of_ceiling(sum(|s| s.moves, middle_ceiling)))
            .with(
                "dangerous_prize",
                of_ceiling(sum(|s| s.dangerous, middle_ceiling)),
            )
            .with("bite", of_ceiling(bite))
            .with("species", all.len() as f64)
    }
}

fn middle_count(species: &Species) -> f64 {
    f64::midpoint(species.min_count.into(), species.max_count.into())
}

/// What one snorkeler can earn from the species, halfway between two counts where need be.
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
        // On 25 cells, with ceilings of 25, 5 and 70 points.
        let found = features(vec![
            shark.count(1, 2),
            urchin.count(0, 1),
            clam.count(2, 4),
        ]);
        assert_eq!(found[..5], [2.0, 4.5, 3.0, 1.0, 1000.0]);
        assert_eq!(found[5..], [60.0, 20.0, 200.0, 0.25, 0.3, 0.4, 3.0]);
    }

    #[test]
    fn an_empty_ocean_has_features_of_zero() {
        let absent = Species::new("Shark", 20).dangerous(true).count(0, 0);
        assert_eq!(features(vec![absent])[5..11], [0.0; 6]);
    }
}
