use isnork_tournament::{Estimate, Goal, RunOptions, Standings, Tournament};

use crate::{Toy, entry, pair};

fn labels(standings: &Standings) -> Vec<&str> {
    standings
        .entries
        .iter()
        .map(|entry| entry.candidate.label.as_str())
        .collect()
}

#[test]
fn intervals_cover_the_truth_95_times_in_100() {
    let covers = |estimate: Option<Estimate>, truth| {
        estimate.is_some_and(|e| (e.low..=e.high).contains(&truth))
    };
    // Few seeds, which give cautious intervals, and more seeds than the tally has groups.
    for (seeds, runs, most) in [(6, 400, 99), (150, 200, 98)] {
        let mut hits = [0; 3];
        for run in 0..runs {
            let toy = Toy::new(&[1.0, 1000.0]);
            let entries = [entry("best", 0.9), entry("shy", 0.1), entry("good", 0.6)];
            let tournament = Tournament::new(&toy, entries)
                .seeds(seeds)
                .first_seed(run * seeds);
            let standings = tournament
                .options(RunOptions::new().threads(1))
                .run()
                .unwrap();
            let place = |label| labels(&standings).iter().position(|&l| l == label).unwrap();
            hits[0] += u64::from(covers(standings.entries[place("best")].share, 0.9));
            hits[1] += u64::from(covers(standings.lead(place("best"), place("good")), 0.3));
            hits[2] += u64::from(covers(standings.lead(place("best"), place("shy")), 0.8));
        }
        assert!(
            hits.iter()
                .all(|hits| (91..=most).contains(&(100 * hits / runs))),
            "{hits:?} of {runs}"
        );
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
fn a_goal_to_lower_turns_the_ranking_and_the_extremes() {
    let toy = Toy {
        goal: Goal::Lower,
        ..Toy::new(&[10.0])
    };
    let standings = Tournament::new(&toy, pair()).run().unwrap();
    assert_eq!(labels(&standings), ["weak", "strong"]);
    assert!(standings.lead(0, 1).unwrap().low > 0.0);
    let (best, worst) = (
        standings.entries[0].best.clone().unwrap(),
        standings.entries[0].worst.clone().unwrap(),
    );
    assert!(best.value / best.weight < 0.0 && worst.value / worst.weight > 0.8);
    assert_eq!(best.command, format!("toy weak 0 {}", best.seed));
}

#[test]
fn a_scenario_without_weight_is_left_out() {
    let share = |prizes: &[f64]| {
        let standings = Tournament::new(&Toy::new(prizes), [entry("only", 0.4)])
            .run()
            .unwrap();
        (standings.entries[0].share, standings.left_out)
    };
    assert_eq!(share(&[0.0, 5.0]), (share(&[5.0]).0, vec![0]));
    assert_eq!(share(&[0.0]), (None, vec![0]));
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
        .map(|e| (e.dives, e.failure_count))
        .collect();
    assert_eq!(counts, [(5, 0), (5, 1), (5, 1)]);
    let failure = &standings.entries[1].failures[0];
    assert_eq!(
        (&*failure.message, &*failure.command),
        ("panicked: lost my mask", "toy panicky 0 3")
    );
    assert_eq!(
        standings.entries[2].failures[0].message,
        "the result is NaN"
    );
}

#[test]
fn one_seed_claims_nothing() {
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
