//! The shares, leads and failures in a tournament's standings, and the settings that it refuses.

use isnork_tournament::{Goal, RunOptions, Tournament};

use crate::{Toy, covers, entry, find, labels, pair, position};

#[test]
fn intervals_cover_the_truth_95_times_in_100() {
    // The first case has few seeds, which give cautious intervals. The second has more seeds than the
    // tally has groups.
    for (seeds, runs, highest_percent) in [(6, 400, 99), (150, 200, 98)] {
        let mut share_hits = 0;
        let mut lead_hits = 0;
        let mut lead_over_shy_hits = 0;
        for run in 0..runs {
            let toy = Toy::new(&[1.0, 1000.0]);
            let entries = [entry("best", 0.9), entry("shy", 0.1), entry("good", 0.6)];
            let standings = Tournament::new(&toy, entries)
                .seeds(seeds)
                .first_seed(run * seeds)
                .options(RunOptions::new().threads(1))
                .run()
                .unwrap();

            let best = position(&standings, "best");
            let lead_over = |label| standings.lead(best, position(&standings, label));
            share_hits += u64::from(covers(find(&standings, "best").share, 0.9));
            lead_hits += u64::from(covers(lead_over("good"), 0.3));
            lead_over_shy_hits += u64::from(covers(lead_over("shy"), 0.8));
        }

        let percents = [share_hits, lead_hits, lead_over_shy_hits].map(|hits| 100 * hits / runs);
        for percent in percents {
            assert!((91..=highest_percent).contains(&percent), "{percents:?}");
        }
    }
}

#[test]
fn pairing_shows_a_lead_that_the_shares_alone_would_hide() {
    let standings = Tournament::new(&Toy::new(&[10.0]), pair())
        .seeds(20)
        .run()
        .unwrap();
    assert_eq!(labels(&standings), ["strong", "weak"]);
    assert!(standings.entries[0].share.unwrap().low < standings.entries[1].share.unwrap().high);
    assert!(standings.lead(0, 1).unwrap().low > 0.0);
    assert_eq!(standings.entries[0].column_means, [0.5]);
}

#[test]
fn a_goal_to_lower_reverses_the_ranking_and_the_extremes() {
    let toy = Toy {
        goal: Goal::Lower,
        ..Toy::new(&[10.0])
    };
    let standings = Tournament::new(&toy, pair()).run().unwrap();
    assert_eq!(labels(&standings), ["weak", "strong"]);
    assert!(standings.lead(0, 1).unwrap().low > 0.0);
    let best = standings.entries[0].best.as_ref().unwrap();
    let worst = standings.entries[0].worst.as_ref().unwrap();
    assert!(best.value / best.weight < 0.0 && worst.value / worst.weight > 0.8);
    assert_eq!(best.command, format!("toy weak 0 {}", best.seed));
}

#[test]
fn a_scenario_without_weight_is_left_out() {
    let play = |prizes: &[f64]| {
        Tournament::new(&Toy::new(prizes), [entry("only", 0.4)])
            .run()
            .unwrap()
    };

    let with_empty_scenario = play(&[0.0, 5.0]);
    assert_eq!(with_empty_scenario.left_out, [0]);
    assert_eq!(
        with_empty_scenario.entries[0].share,
        play(&[5.0]).entries[0].share
    );

    let only_empty_scenario = play(&[0.0]);
    assert_eq!(only_empty_scenario.left_out, [0]);
    assert_eq!(only_empty_scenario.entries[0].share, None);
}

#[test]
fn a_failure_is_recorded_and_ranks_below_an_honest_bad_score() {
    let entries = [
        entry("panicky", 1.0),
        entry("undefined", 0.9),
        entry("honest", 0.0),
    ];
    let standings = Tournament::new(&Toy::new(&[10.0]), entries)
        .seeds(5)
        .run()
        .unwrap();
    assert_eq!(labels(&standings), ["honest", "panicky", "undefined"]);
    let counts: Vec<_> = standings
        .entries
        .iter()
        .map(|entry| (entry.dives, entry.failure_count))
        .collect();
    assert_eq!(counts, [(5, 0), (5, 1), (5, 1)]);

    let failure = &standings.entries[1].failures[0];
    assert_eq!(failure.message, "panicked: lost my mask");
    assert_eq!(failure.command, "toy panicky 0 3");
    assert_eq!(
        standings.entries[2].failures[0].message,
        "the result is NaN"
    );
}

#[test]
fn one_seed_gives_no_clear_lead() {
    let standings = Tournament::new(&Toy::new(&[1.0, 2.0]), pair())
        .seeds(1)
        .run()
        .unwrap();
    assert!(!standings.lead(0, 1).unwrap().excludes_zero());
}

#[test]
fn senseless_settings_are_refused() {
    let toy = Toy::new(&[1.0]);
    for (tournament, message) in [
        (Tournament::new(&toy, []), "at least one entry"),
        (Tournament::new(&toy, pair()).seeds(0), "at least one seed"),
        (
            Tournament::new(&toy, pair()).first_seed(u64::MAX),
            "64 bits",
        ),
        (
            Tournament::new(&toy, [entry("a", 0.1), entry("a", 0.2)]),
            "two entries are called `a`",
        ),
        (Tournament::new(&Toy::new(&[]), pair()), "no scenarios"),
    ] {
        let error = tournament.run().unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}
