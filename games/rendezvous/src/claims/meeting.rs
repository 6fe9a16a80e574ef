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

fn random_in_crowds(seeds: u64) -> Finding {
    /// Random "matches" if it needs at most this many times the rounds.
    const MATCH: f64 = 1.1;
    let (random, combined) = (named("random"), named("combined:random_density=1"));
    let mut verdict = Verdict::Holds;
    let mut figures = Vec::new();
    for density in [20, 40, 60, 70, 80, 100] {
        let setting = square(20, 4 * density);
        let ratio = Ratio::of(
            &rounds(&random, setting, seeds),
            &rounds(&combined, setting, seeds),
        );
        if density > 60 {
            verdict = verdict.and(Verdict::of(ratio.high <= MATCH, ratio.low > MATCH));
        }
        figures.push(format!("{:.2} at {density}%", ratio.mean));
    }
    verdict.because(format!(
        "20x20, random's rounds over those of combined without its first step: {}",
        figures.join(", ")
    ))
}

fn mirrored_deadlock(seeds: u64) -> Finding {
    let setting = square(10, 2);
    let stuck = |values: &str| {
        let usual = named(&format!("focused{values}"));
        let mirrored = named(&format!("focused:meeting=mirrored{values}"));
        mean(&cut_offs(seeds, |seed| {
            let beside = setting.neighbour(Cell { x: 5, y: 5 }, Step::AROUND[seed as usize % 8]);
            scripted(
                setting,
                &[((5, 5), &usual), ((beside.x, beside.y), &mirrored)],
                seed,
            )
        }))
    };
    let (without, with) = (stuck(":ignore_rounds=0"), stuck(""));
    Verdict::exactly(without == 1.0 && with < without).because(format!(
        "An adjacent mirrored pair: {} cut off without the timeout, {} with it",
        percent(without),
        percent(with)
    ))
}

fn identical_generators(strategy: &str, seeds: u64) -> Finding {
    let (player, setting) = (named(strategy), square(12, 2));
    let own = cut_offs(seeds, |seed| player.game(setting, seed));
    let same = cut_offs(seeds, |seed| {
        player.game(setting, seed).with_identical_generators()
    });
    more_frequent(&same, &own).because(format!(
        "{setting}, {strategy}: {} cut off with one generator state, {} with two",
        percent(mean(&same)),
        percent(mean(&own))
    ))
}

fn parallel_walks(seeds: u64) -> Finding {
    identical_generators("random", seeds)
}

fn endless_following(seeds: u64) -> Finding {
    identical_generators("combined", seeds)
}
