//! Confidence intervals where disasters are rare, where outcomes are well spread, and where all
//! outcomes are equal.

use isnork_tournament::{Estimate, Tally};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::covers;

/// The lower and the upper bound of a share.
type Bounds = [Option<f64>; 2];

const UNBOUNDED: Bounds = [None, None];
const AT_MOST_1: Bounds = [None, Some(1.0)];
const WIN_RATE: Bounds = [Some(0.0), Some(1.0)];

/// Adds `seeds` rounds to a tally of two candidates. `play` returns their shares in one trial. The
/// trials' weights vary a little, so that equal shares differ by rounding.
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

/// Returns a [filled](fill) tally that has a single scenario.
fn single(bounds: Bounds, seeds: u64, play: impl FnMut() -> [f64; 2]) -> Tally {
    let tally = Tally::with_shared_seeds(2, 1).within(bounds);
    fill(tally, 1, seeds, play)
}

/// Returns the first candidate's lead over the second, where higher is better.
fn lead(tally: &Tally) -> Estimate {
    tally.lead(0, 1, 1.0, None).unwrap()
}

fn width(estimate: Estimate) -> f64 {
    estimate.high - estimate.low
}

#[test]
fn rare_disasters_are_covered_9_times_in_10_from_5_seeds_up() {
    let mut generator = ChaCha8Rng::seed_from_u64(1);
    for (chance, bounds) in [
        (0.004, AT_MOST_1),
        (0.03, UNBOUNDED),
        (0.03, WIN_RATE),
        (0.15, AT_MOST_1),
    ] {
        // The first candidate scores 1, or 0.1 in a disaster. The second has no disasters. In a game
        // with bounds, its steady score is a little below the first candidate's usual score.
        let true_share = 1.0 - 0.9 * chance;
        let steady = if bounds == UNBOUNDED { 1.0 } else { 0.99 };

        for (seeds, scenarios) in [(5, 1), (20, 1), (100, 1), (300, 1), (5, 4), (20, 4)] {
            let mut share_hits = 0;
            let mut lead_hits = 0;
            for run in 0..200 {
                let empty = if run % 2 == 0 {
                    Tally::with_shared_seeds(2, scenarios)
                } else {
                    Tally::with_distinct_seeds(2, scenarios)
                };
                let tally = fill(empty.within(bounds), scenarios, seeds, || {
                    let is_disaster = generator.random_bool(chance);
                    [if is_disaster { 0.1 } else { 1.0 }, steady]
                });
                share_hits += u32::from(covers(tally.share(0, None), true_share));
                lead_hits += u32::from(covers(Some(lead(&tally)), true_share - steady));
            }

            let case = format!("{chance}, {bounds:?}, {seeds} seeds, {scenarios} scenarios");
            assert!(share_hits >= 180, "{share_hits} shares of 200: {case}");
            assert!(lead_hits >= 180, "{lead_hits} leads of 200: {case}");
        }
    }
}

#[test]
fn well_spread_outcomes_widen_an_interval_by_under_half_and_little_at_100_seeds() {
    let mut generator = ChaCha8Rng::seed_from_u64(2);
    for (seeds, highest_ratio) in [(5, 1.5), (10, 1.5), (20, 1.35), (100, 1.05), (1000, 1.05)] {
        let mut reported_width = 0.0;
        let mut student_width = 0.0;
        for _ in 0..50 {
            let tally = single(AT_MOST_1, seeds, || {
                [0.6, 0.5].map(|lowest| lowest + 0.1 * generator.random::<f64>())
            });
            reported_width += width(lead(&tally));
            student_width += width(tally.student_lead(0, 1, 1.0).unwrap());
        }
        let ratio = reported_width / student_width;
        assert!((1.0..highest_ratio).contains(&ratio), "{seeds}: {ratio}");
    }
}

#[test]
fn equal_scores_leave_room_for_what_was_not_seen() {
    for bounds in [UNBOUNDED, AT_MOST_1, WIN_RATE] {
        for score in [0.0, 0.3, 1.0] {
            let tally = single(bounds, 5, || [score; 2]);
            for estimate in [tally.share(0, None).unwrap(), lead(&tally)] {
                assert!(width(estimate) > 0.2, "{estimate:?}");
                assert_eq!(estimate.few_differ, Some(0));
            }
        }
    }

    // Twenty wins out of twenty give Wilson's score interval.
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

    let too_few = with_wins(4);
    assert_eq!(too_few.few_differ, Some(4));
    assert!(!too_few.excludes_zero());

    let enough = with_wins(9);
    assert_eq!(enough.few_differ, None);
    assert!(enough.excludes_zero());
}

#[test]
fn a_constant_lead_of_unknown_scale_is_clear_whatever_the_offset_and_the_goal() {
    let mut luck = 0.0;
    let tally = single(UNBOUNDED, 5, || {
        luck += 0.37;
        [1001.0 + luck, 1000.0 + luck]
    });
    let up = lead(&tally);
    let down = tally.lead(0, 1, -1.0, None).unwrap();
    assert!(up.low > 0.0 && up.high > 1.1, "{up:?}");
    assert!((up.low + down.high).abs() < 1e-9, "{down:?}");
}

#[test]
fn an_interval_follows_the_offset_and_the_scale_of_the_values() {
    // Returns three ends of intervals, with the offset and the scale taken out again.
    let ends = |offset: f64, scale: f64| {
        let mut luck = (0..).map(|index| f64::from(index * 7 % 11) / 100.0);
        let mut draw = |gain: f64| offset + scale * (gain + luck.next().unwrap());
        let tally = single(UNBOUNDED, 40, || [draw(0.6), draw(0.0)]);
        let lead = lead(&tally);
        let share = tally.share(0, None).unwrap();
        [lead.low, lead.high, share.low - offset].map(|end| end / scale)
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
