use std::collections::HashSet;

use super::evidence::*;
use super::{Claim, Finding, Verdict};
use crate::tactics::bees::Slowing;
use crate::tactics::meeting::Meeting;
use crate::tactics::patterns::{FocusedWandering, Spiral};
use crate::tactics::strategy;
use crate::{Cell, Step};

pub const CLAIMS: &[Claim] = &[
    Claim::new(
        "diagonal-reveals",
        "Diagonal steps reveal more than straight ones",
        diagonal_reveals,
    ),
    Claim::new(
        "diagonal-misses",
        "An unchanging diagonal can miss cells",
        diagonal_misses,
    ),
    Claim::new("spiral-local", "Spirals suit local search", spiral_local),
    Claim::new(
        "spiral-slowing",
        "Spirals with slowing fail on large boards",
        spiral_slowing,
    ),
    Claim::new("zigzag-slow", "Zig-zag converges slowly", zigzag_slow),
    Claim::new(
        "focused-beats-rigid",
        "Focused wandering beats rigid patterns",
        focused_beats_rigid,
    ),
];

fn diagonal_reveals(_: u64) -> Finding {
    let (setting, centre) = (square(9, 1), Cell { x: 4, y: 4 });
    let revealed = |step| {
        let after = setting.window(setting.neighbour(centre, step));
        after
            .iter()
            .filter(|cell| !setting.window(centre).contains(cell))
            .count()
    };
    let (diagonal, straight) = (revealed(Step::NorthEast), revealed(Step::East));
    Verdict::exactly(diagonal > straight)
        .because(format!("{diagonal} new cells against {straight}"))
}

fn diagonal_misses(_: u64) -> Finding {
    let setting = square(20, 1);
    let seen = |name| {
        let mut game = named(name).game(setting, 1);
        let mut cells = HashSet::new();
        for _ in 0..2 * setting.cells() {
            cells.extend(setting.window(game.positions()[0]));
            game.play_on();
        }
        cells.len() as f64 / setting.cells() as f64
    };
    let (fixed, shifting) = (seen("diagonal:sidestep=false"), seen("diagonal"));
    Verdict::exactly(fixed < 1.0).because(format!(
        "20x20: it sees {} of the board, and {} with the sidestep",
        percent(fixed),
        percent(shifting)
    ))
}

fn spiral_local(seeds: u64) -> Finding {
    let setting = square(50, 2).with_cutoff(100);
    let flower = named("bees-fixed:flower_share=1");
    let misses = |name| {
        let seeker = named(name);
        cut_offs(seeds, |seed| {
            // The places within 5 cells, taken in a stride that spreads any number of seeds.
            let place = (seed * 37 % 120 + 61) as u32 % 121;
            let hidden = (20 + place % 11, 20 + place / 11);
            scripted(setting, &[((25, 25), &seeker), (hidden, &flower)], seed)
        })
    };
    let (spiral, focused) = (misses("spiral"), misses("focused"));
    more_frequent(&focused, &spiral).because(format!(
        "A flower within 5 cells is found in 100 rounds by {} of spirals and {} of focused wanderers",
        percent(1.0 - mean(&spiral)),
        percent(1.0 - mean(&focused))
    ))
}

fn spiral_slowing(seeds: u64) -> Finding {
    // Spirals that all open the same way never meet on a board of any size.
    let spiral = strategy::<(Meeting, Slowing, Spiral<false>)>("slowing spiral")
        .with("random_first_leg=true")
        .expect("a declared parameter");
    let focused = strategy::<(Meeting, Slowing, FocusedWandering)>("slowing wanderer");
    let [small, large] = [25, 100].map(|side| {
        let setting = square(side, 9);
        Ratio::of(
            &rounds(&spiral, setting, seeds),
            &rounds(&focused, setting, seeds),
        )
    });
    let worsens = Verdict::of(large.low > small.high, large.high < small.mean * 1.1);
    large.exceeds_one().and(worsens).because(format!(
        "n=9, both slowing, a randomly turned spiral's rounds over focused wandering's: {small} on 25x25, \
         {large} on 100x100"
    ))
}

fn slower_than_focused(patterns: &[&str], seeds: u64) -> Finding {
    let setting = short_square(25, 9);
    let focused = rounds(&named("focused"), setting, seeds);
    let mut verdict = Verdict::Holds;
    let mut figures = Vec::new();
    for pattern in patterns {
        let lengths = rounds(&named(pattern), setting, seeds);
        let ratio = Ratio::of(&lengths, &focused);
        let cut_off = percent(mean(&reached_cutoff(&lengths, setting)));
        verdict = verdict.and(ratio.exceeds_one());
        figures.push(format!("{pattern} {ratio} with {cut_off} cut off"));
    }
    verdict.because(format!(
        "{setting}, rounds over focused wandering's: {}",
        figures.join("; ")
    ))
}

fn zigzag_slow(seeds: u64) -> Finding {
    slower_than_focused(&["zigzag"], seeds)
}

fn focused_beats_rigid(seeds: u64) -> Finding {
    slower_than_focused(&["diagonal", "spiral", "local-spiral", "zigzag"], seeds)
}
