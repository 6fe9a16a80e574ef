use crate::Setting;
use creatures::{Board, Species};
use isnork_protocol::{Figures, Letter};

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
}
