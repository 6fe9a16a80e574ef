//! Property tests of the rules, on random settings with random mixes of strategies.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::num::NonZeroU32;

use isnork_rendezvous::{self as rendezvous, Cell, Game, Lineup, Setting, Step};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{known, scripted, seat, setting, walker};

/// Returns a proptest configuration that generates the same cases on every run.
pub fn config(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(8),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

prop_compose! {
    /// Generates settings with boards from 1×1 to 10×10. Some have more than 64 Friends, so that a
    /// set of pieces takes more than one word.
    pub fn settings()(
        width in 1..=10u32,
        height in 1..=10u32,
        fill in 0.1..=1.0f64,
        carried in any::<bool>(),
        life in prop::option::of(1..8u32),
    ) -> Setting {
        // Squaring makes sparse boards more common.
        Setting::at_density(width, height, fill * fill).unwrap()
            .with_carried_traces(carried)
            .with_trace_life(life.and_then(NonZeroU32::new))
            .with_cutoff(30)
    }
}

/// Starts a game in which each Friend can play any built-in strategy.
pub fn mixed_game(setting: Setting, seed: u64) -> Game {
    let all = rendezvous::Strategy::builtins();
    let tested = all[seed as usize % all.len()].clone();
    Lineup::mixed(all).unwrap().game(&tested, setting, seed)
}

/// Returns the set of pieces that each Friend knows.
fn knowledge(game: &Game) -> Vec<BTreeSet<usize>> {
    (0..game.setting().friends())
        .map(|friend| game.known(friend).iter().collect())
        .collect()
}

proptest! {
    #![proptest_config(config(60))]

    #[test]
    fn friends_start_apart_with_their_own_piece(setting in settings(), seed: u64) {
        let game = mixed_game(setting, seed);
        let occupied: HashSet<_> = game.positions().iter().collect();
        prop_assert_eq!(occupied.len(), setting.friends());
        for friend in 0..setting.friends() {
            prop_assert_eq!(known(&game, friend), [friend]);
        }
    }

    #[test]
    fn knowledge_only_grows_until_all_know_all(setting in settings(), seed: u64) {
        let mut game = mixed_game(setting, seed);
        let mut before = knowledge(&game);
        while game.play_round() {
            prop_assert!(before.iter().any(|pieces| pieces.len() < setting.friends()));
            let after = knowledge(&game);
            prop_assert!(before.iter().zip(&after).all(|(old, new)| old.is_subset(new)));
            before = after;
        }

        let complete = before.iter().filter(|pieces| pieces.len() == setting.friends()).count();
        prop_assert_eq!(game.outcome().complete, complete);
        prop_assert_eq!(game.outcome().finished, complete == setting.friends());
    }

    #[test]
    fn pieces_pass_within_a_cell_and_nowhere_else(setting in settings(), seed: u64) {
        let mut game = mixed_game(setting, seed);
        let mut before = knowledge(&game);
        while game.play_round() {
            let mut pooled: HashMap<Cell, BTreeSet<usize>> = HashMap::new();
            for (cell, pieces) in game.positions().iter().zip(before) {
                pooled.entry(*cell).or_default().extend(pieces);
            }

            let after = knowledge(&game);
            for (cell, pieces) in game.positions().iter().zip(&after) {
                prop_assert_eq!(pieces, &pooled[cell]);
            }
            before = after;
        }
    }

    #[test]
    fn swapping_passes_nothing(
        (width, height) in (2..9u32, 2..9u32),
        (x, y) in (0..9u32, 0..9u32),
        step in prop::sample::select(&Step::AROUND[..]),
    ) {
        let setting = setting(width, height, 2);
        let first = Cell { x: x % width, y: y % height };
        let second = setting.neighbour(first, step);
        let seats = vec![
            seat(first.x, first.y, walker(&[step])),
            seat(second.x, second.y, walker(&[step.opposite()])),
        ];
        let mut game = scripted(setting, 1, seats);
        game.play_round();

        prop_assert_eq!(game.positions(), [second, first]);
        prop_assert_eq!(known(&game, 0), [0]);
        prop_assert_eq!(known(&game, 1), [1]);
    }
}
