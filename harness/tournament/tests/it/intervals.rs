//! Intervals where disasters are rare, where outcomes are well spread, and where all are equal.

use isnork_tournament::{Estimate, Tally};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const UNKNOWN: [Option<f64>; 2] = [None, None];
const CEILING: [Option<f64>; 2] = [None, Some(1.0)];
const WIN_RATE: [Option<f64>; 2] = [Some(0.0), Some(1.0)];

/// Adds `seeds` rounds of two candidates' shares, at weights that vary.
fn fill(
    mut tally: Tally,
    scenarios: usize,
    seeds: u64,
    mut play: impl FnMut() -> [f64; 2],
) -> Tally {
    for round in 0..seeds {
        for scenario in 0..scenarios {
            let weight = 700.0 + (round % 3) as f64;
            for (candidate, share) in play().into_iter().enumerate() {
                tally.add(round, scenario, candidate, share * weight, weight);
            }
        }
    }
    tally
}

fn single(bounds: [Option<f64>; 2], seeds: u64, play: impl FnMut() -> [f64; 2]) -> Tally {
    fill(
        Tally::with_shared_seeds(2, 1).within(bounds),
        1,
        seeds,
        play,
    )
}

fn lead(tally: &Tally) -> Estimate {
    tally.lead(0, 1, 1.0, None).unwrap()
}

#[test]
fn rare_disasters_are_covered_9_times_in_10_from_5_seeds_up() {
    let mut generator = ChaCha8Rng::seed_from_u64(1);
    for (chance, bounds) in [
        (0.004, CEILING),
        (0.03, UNKNOWN),
        (0.03, WIN_RATE),
        (0.15, CEILING),
    ] {
        for (seeds, scenarios) in [(5, 1), (20, 1), (100, 1), (300, 1), (5, 4), (20, 4)] {
            // The second is a little worse as a rule, where the game has bounds, but has no disasters.
            let steady = if bounds == UNKNOWN { 1.0 } else { 0.99 };
            let truth = 1.0 - 0.9 * chance;
            let mut hits = [0; 2];
            for run in 0..200 {
                let new = [Tally::with_shared_seeds, Tally::with_distinct_seeds][run % 2];
                let tally = fill(new(2, scenarios).within(bounds), scenarios, seeds, || {
                    [
                        if generator.random_bool(chance) {
                            0.1
                        } else {
                            1.0
                        },
                        steady,
                    ]
                });
                let figures = [
                    (tally.share(0, None).unwrap(), truth),
                    (lead(&tally), truth - steady),
                ];
                for (hits, (estimate, truth)) in hits.iter_mut().zip(figures) {
                    *hits += u32::from((estimate.low..=estimate.high).contains(&truth));
                }
            }
            let case = format!("{chance}, {bounds:?}, {seeds} seeds, {scenarios} scenarios");
            assert!(
                hits.iter().all(|&hits| hits >= 180),
                "{hits:?} of 200: {case}"
            );
        }
    }
}

#[test]
fn well_spread_outcomes_widen_an_interval_by_under_half_and_little_at_100_seeds() {
    let mut generator = ChaCha8Rng::seed_from_u64(2);
    for (seeds, most) in [(5, 1.5), (10, 1.5), (20, 1.35), (100, 1.05), (1000, 1.05)] {
        let (mut ours, mut student) = (0.0, 0.0);
        for _ in 0..50 {
            let tally = single(CEILING, seeds, || {
                [0.6, 0.5].map(|x| x + 0.1 * generator.random::<f64>())
            });
            let width = |estimate: Estimate| estimate.high - estimate.low;
            ours += width(lead(&tally));
            student += width(tally.student_lead(0, 1, 1.0).unwrap());
        }
        assert!(
            (1.0..most).contains(&(ours / student)),
            "{seeds}: {}",
            ours / student
        );
    }
}

#[test]
fn equal_scores_leave_room_for_what_was_not_seen() {
    for bounds in [UNKNOWN, CEILING, WIN_RATE] {
        for score in [0.0, 0.3, 1.0] {
            let tally = single(bounds, 5, || [score; 2]);
            for estimate in [tally.share(0, None).unwrap(), lead(&tally)] {
                assert!(estimate.high - estimate.low > 0.2, "{estimate:?}");
                assert_eq!(estimate.few_differ, Some(0));
            }
        }
    }
    // Wilson's interval for 20 wins out of 20.
    let perfect = single(WIN_RATE, 20, || [1.0; 2]).share(0, None).unwrap();
    assert!(
        (perfect.low - 0.8389).abs() < 1e-4 && perfect.high == 1.0,
        "{perfect:?}"
    );
}

#[test]
fn a_lead_is_clear_only_if_enough_seeds_differ() {
    let with_wins = |wins| {
        let mut results = (0..).map(|seed| [f64::from(seed < wins), 0.0]);
        lead(&single(WIN_RATE, 50, || results.next().unwrap()))
    };
    assert_eq!(
        (with_wins(4).few_differ, with_wins(4).excludes_zero()),
        (Some(4), false)
    );
    assert_eq!(
        (with_wins(9).few_differ, with_wins(9).excludes_zero()),
        (None, true)
    );
}

#[test]
fn a_constant_lead_of_unknown_scale_is_clear_whatever_the_offset_and_the_goal() {
    let mut luck = 0.0;
    let tally = single(UNKNOWN, 5, || {
        luck += 0.37;
        [1001.0 + luck, 1000.0 + luck]
    });
    let (up, down) = (lead(&tally), tally.lead(0, 1, -1.0, None).unwrap());
    assert!(up.low > 0.0 && up.high > 1.1, "{up:?}");
    assert!((up.low + down.high).abs() < 1e-9, "{down:?}");
}

#[test]
fn an_interval_follows_the_offset_and_the_scale_of_the_values() {
    let ends = |offset: f64, scale: f64| {
        let mut luck = (0..).map(|it| f64::from(it * 7 % 11) / 100.0);
        let mut draw = |gain: f64| offset + scale * (gain + luck.next().unwrap());
        let tally = single(UNKNOWN, 40, || [draw(0.6), draw(0.0)]);
        let (lead, share) = (lead(&tally), tally.share(0, None).unwrap());
        [lead.low, lead.high, share.low - offset].map(|it| it / scale)
    };
    for (offset, scale) in [(1e12, 1.0), (0.0, 1e200), (0.0, 1e305), (0.0, 1e-200)] {
        for (end, plain) in ends(offset, scale).into_iter().zip(ends(0.0, 1.0)) {
            assert!(
                (end - plain).abs() < 1e-3,
                "{offset} {scale}: {end} {plain}"
            );
        }
    }
}
