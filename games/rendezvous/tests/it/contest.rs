//! Tests of line-ups, and of the game as an objective for tournaments.

use isnork_rendezvous::{Contest, Lineup, Measure};
use isnork_tournament::{Objective, RunOptions, Tournament};
use proptest::prelude::*;

use crate::properties::{config, settings};
use crate::{named, setting};

proptest! {
    #![proptest_config(config(6))]

    #[test]
    fn results_do_not_depend_on_the_thread_count(
        settings in prop::collection::vec(settings(), 1..3),
        first_seed: u32,
        threads in 2..6usize,
    ) {
        let field = ["muster", "combined", "pinkeye-late", "random"].map(named);
        let contest = Contest::new(settings)
            .with_lineups([Lineup::single(), Lineup::mixed(field.clone()).unwrap()]);
        let results_csv = |threads| {
            let folder = tempfile::tempdir().unwrap();
            Tournament::new(&contest, field.iter().map(|strategy| strategy.candidate()))
                .seeds(8)
                .first_seed(first_seed.into())
                .options(RunOptions::new().threads(threads).folder(folder.path()))
                .run()
                .unwrap();
            std::fs::read_to_string(folder.path().join("dives.csv")).unwrap()
        };

        let on_one_thread = results_csv(1);
        // Each setting gives 64 rows: 4 entries under 2 line-ups on 8 seeds.
        prop_assert!(on_one_thread.lines().count() > 64);
        prop_assert_eq!(on_one_thread, results_csv(threads));
    }
}

#[test]
fn strategies_tested_on_one_seed_get_the_same_teammates() {
    let pool = ["random", "combined", "pinkeye"].map(named);
    let lineup = Lineup::mixed(pool).unwrap().with_own_share(0.1);
    let seats = |tested: &str| -> Vec<String> {
        let strategy = named(tested);
        let seats = lineup.seats(&strategy, &setting(50, 50, 1_000), 4);
        seats
            .iter()
            .map(|seat| seat.name().replace(tested, "tested"))
            .collect()
    };

    let drawn = seats("muster");
    assert_eq!(drawn, seats("zigzag"));

    // The tested strategy holds a tenth of the seats, and the pool shares the rest about equally.
    let count = |name| drawn.iter().filter(|seat| *seat == name).count();
    assert_eq!(count("tested"), 100);
    for name in ["random", "combined", "pinkeye"] {
        assert!((250..350).contains(&count(name)), "{name}");
    }
    assert!(Lineup::mixed([]).is_err());
}

#[test]
fn a_cut_off_game_counts_in_full_and_is_flagged() {
    let contest = Contest::new([setting(30, 30, 9).with_cutoff(5)]);
    let outcome = |contest: &Contest| {
        contest
            .evaluate(&[named("random").candidate()], 0, 1)
            .outcomes
            .remove(0)
    };

    // The only extra column is `cut_off`.
    let plain = outcome(&contest.clone().with_measure(Measure::Rounds));
    assert_eq!(plain.value, Some(5.0));
    assert_eq!(plain.columns, [1.0]);

    // The extra columns are `rounds` and `cut_off`.
    let log = outcome(&contest);
    assert!((log.value.unwrap() - 5f64.ln()).abs() < 1e-12);
    assert_eq!(log.columns, [5.0, 1.0]);
}
