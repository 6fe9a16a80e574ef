//! The report's claims about when Friends meet, and about what keeps them from meeting.

use super::evidence::*;
use super::{Claim, Finding, Verdict};
use crate::{Cell, Step};

pub const CLAIMS: &[Claim] = &[
    Claim::new(
        "random-in-crowds",
        "Random matches the combined player above 60% density",
        random_in_crowds,
    ),
    Claim::new(
        "mirrored-deadlock",
        "Opposite conventions deadlock without the timeout",
        mirrored_deadlock,
    ),
    Claim::new(
        "same-generator-walks",
        "Identical generators cause parallel walks",
        parallel_walks,
    ),
    Claim::new(
        "same-generator-follows",
        "Identical generators cause endless following",
        endless_following,
    ),
];

/// Tests the claim that `random` is about as fast as `combined` when Friends start on more than 60%
/// of the cells. Lower densities are reported too, but do not count toward the verdict.
fn random_in_crowds(seeds: u64) -> Finding {
    /// `random` counts as being as fast as `combined` if its rounds divided by those of `combined`
    /// are at most this ratio.
    const MATCH: f64 = 1.1;

    let random = named("random");
    // By default, `combined` itself moves randomly in crowds. This value turns that rule off.
    let combined = named("combined:random_density=1");

    let mut verdict = Verdict::Holds;
    let mut figures = Vec::new();
    for density in [20, 40, 60, 70, 80, 100] {
        // The board has 400 cells, so each percent of density is 4 Friends.
        let setting = square(20, 4 * density);
        let ratio = Ratio::of(
            &game_lengths(&random, setting, seeds),
            &game_lengths(&combined, setting, seeds),
        );
        if density > 60 {
            verdict = verdict.and(Verdict::from_evidence(
                ratio.high <= MATCH,
                ratio.low > MATCH,
            ));
        }
        figures.push(format!("{:.2} at {density}%", ratio.mean));
    }

    verdict.because(format!(
        "20x20, random's rounds divided by those of combined without its random moves in crowds: {}",
        figures.join(", ")
    ))
}

/// Tests the claim that two adjacent Friends with opposite rules for who moves and who waits never
/// meet, unless a timeout makes them give up the attempt and move on.
fn mirrored_deadlock(seeds: u64) -> Finding {
    let setting = square(10, 2);
    let centre = Cell { x: 5, y: 5 };
    let fraction_cut_off = |assignments: &str| {
        let usual = named(&format!("focused{assignments}"));
        let mirrored = named(&format!("focused:meeting=mirrored{assignments}"));
        mean(&cut_offs(seeds, |seed| {
            let beside = setting.neighbour(centre, Step::AROUND[seed as usize % 8]);
            let seats = [
                Seat {
                    start: centre,
                    strategy: &usual,
                },
                Seat {
                    start: beside,
                    strategy: &mirrored,
                },
            ];
            scripted(setting, &seats, seed)
        }))
    };

    let without_timeout = fraction_cut_off(":ignore_rounds=0");
    let with_timeout = fraction_cut_off("");
    Verdict::holds_if(without_timeout == 1.0 && with_timeout < without_timeout).because(format!(
        "An adjacent mirrored pair: {} cut off without the timeout, {} with it",
        percent(without_timeout),
        percent(with_timeout)
    ))
}

/// Tests whether a game of two Friends, who play the strategy `name`, hits the round limit more
/// often if both draw the same random numbers.
fn identical_generators(name: &str, seeds: u64) -> Finding {
    let strategy = named(name);
    let setting = square(12, 2);
    let independent = cut_offs(seeds, |seed| strategy.game(setting, seed));
    let identical = cut_offs(seeds, |seed| {
        strategy.game(setting, seed).with_identical_generators()
    });

    more_frequent(&identical, &independent).because(format!(
        "{setting}, {name}: {} cut off with identical generators, {} with independent ones",
        percent(mean(&identical)),
        percent(mean(&independent))
    ))
}

fn parallel_walks(seeds: u64) -> Finding {
    identical_generators("random", seeds)
}

fn endless_following(seeds: u64) -> Finding {
    identical_generators("combined", seeds)
}
