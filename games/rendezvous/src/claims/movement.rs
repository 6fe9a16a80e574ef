//! The report's claims about movement patterns.

use std::collections::HashSet;

use super::evidence::*;
use super::{Claim, Finding, Verdict};
use crate::tactics::bees::Slowing;
use crate::tactics::meeting::Meeting;
use crate::tactics::patterns::{FocusedWandering, WideSpiral};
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

/// Counts the cells that a diagonal step and a straight step bring into view.
fn diagonal_reveals(_seeds: u64) -> Finding {
    let setting = square(9, 1);
    let centre = Cell { x: 4, y: 4 };
    let before = setting.window(centre);
    let revealed = |step| {
        let after = setting.window(setting.neighbour(centre, step));
        after.iter().filter(|cell| !before.contains(cell)).count()
    };

    let diagonal = revealed(Step::NorthEast);
    let straight = revealed(Step::East);
    Verdict::holds_if(diagonal > straight)
        .because(format!("{diagonal} new cells against {straight}"))
}

/// Tests the claim that a Friend who keeps to one diagonal never sees some cells. It measures how
/// much of a square board a lone `diagonal` Friend sees, with and without a step east after each
/// lap.
fn diagonal_misses(_seeds: u64) -> Finding {
    let setting = square(20, 1);
    let fraction_seen = |name| {
        let mut game = named(name).game(setting, 1);
        let mut cells = HashSet::new();
        for _ in 0..2 * setting.cells() {
            cells.extend(setting.window(game.positions()[0]));
            game.force_round();
        }
        cells.len() as f64 / setting.cells() as f64
    };

    let fixed = fraction_seen("diagonal:sidestep=false");
    let shifting = fraction_seen("diagonal");
    Verdict::holds_if(fixed < 1.0).because(format!(
        "20x20: it sees {} of the board, and {} with the sidestep",
        percent(fixed),
        percent(shifting)
    ))
}

/// Returns one of the 120 cells within 5 steps of `centre`, other than `centre` itself.
fn cell_near(centre: Cell, seed: u64) -> Cell {
    // The 121 cells of the 11×11 square are numbered row by row, so the centre is number 60.
    // Counting 0 to 119 cells onward from number 61, with wrapping, reaches every other cell. The
    // stride of 37 is coprime to 120, and spreads even a few seeds over the whole square.
    let index = (seed * 37 % 120 + 61) as u32 % 121;
    Cell {
        x: centre.x - 5 + index % 11,
        y: centre.y - 5 + index / 11,
    }
}

/// Compares how often the strategies `spiral` and `focused` find a stationary Friend within 100
/// rounds, when that Friend starts at most 5 steps away.
fn spiral_local(seeds: u64) -> Finding {
    let setting = square(50, 2).with_cutoff(100);
    let flower = named("bees-fixed:flower_share=1");
    let centre = Cell { x: 25, y: 25 };
    let misses = |name| {
        let seeker = named(name);
        cut_offs(seeds, |seed| {
            let seats = [
                Seat {
                    start: centre,
                    strategy: &seeker,
                },
                Seat {
                    start: cell_near(centre, seed),
                    strategy: &flower,
                },
            ];
            scripted(setting, &seats, seed)
        })
    };

    let spiral = misses("spiral");
    let focused = misses("focused");
    more_frequent(&focused, &spiral).because(format!(
        "A flower within 5 cells is found in 100 rounds by {} of spirals and {} of focused wanderers",
        percent(1.0 - mean(&spiral)),
        percent(1.0 - mean(&focused))
    ))
}

/// Compares spiralling with focused wandering (a random walk with a drift), when Friends also slow
/// down while they see nobody. The claim holds if spirals need more rounds on a large board, and
/// their ratio of rounds to wandering's is higher there than on a small board.
fn spiral_slowing(seeds: u64) -> Finding {
    // The first leg is random, because spirals that all start in the same direction move in
    // lockstep and never meet, whatever the board's size.
    let spiral = strategy::<(Meeting, Slowing, WideSpiral)>("slowing spiral")
        .with("random_first_leg=true")
        .expect("a declared parameter");
    let focused = strategy::<(Meeting, Slowing, FocusedWandering)>("slowing wanderer");

    let [small, large] = [25, 100].map(|side| {
        let setting = square(side, 9);
        Ratio::of(
            &game_lengths(&spiral, setting, seeds),
            &game_lengths(&focused, setting, seeds),
        )
    });

    let worsens = Verdict::from_evidence(large.low > small.high, large.high < small.mean * 1.1);
    large.exceeds_one().and(worsens).because(format!(
        "n=9, both slowing: spirals with a random first leg take {small} times as many rounds \
         as focused wandering on 25x25, and {large} times as many on 100x100"
    ))
}

/// Tests the claim that each strategy named in `patterns` needs more rounds than `focused`, which
/// is a random walk with a drift.
fn slower_than_focused(patterns: &[&str], seeds: u64) -> Finding {
    let setting = square_with_short_cutoff(25, 9);
    let focused = game_lengths(&named("focused"), setting, seeds);

    let mut verdict = Verdict::Holds;
    let mut figures = Vec::new();
    for pattern in patterns {
        let lengths = game_lengths(&named(pattern), setting, seeds);
        let ratio = Ratio::of(&lengths, &focused);
        let cut_off = percent(mean(&reached_cutoff(&lengths, setting)));
        verdict = verdict.and(ratio.exceeds_one());
        figures.push(format!("{pattern} {ratio} with {cut_off} cut off"));
    }

    verdict.because(format!(
        "{setting}, rounds divided by those of focused wandering: {}",
        figures.join("; ")
    ))
}

fn zigzag_slow(seeds: u64) -> Finding {
    slower_than_focused(&["zigzag"], seeds)
}

fn focused_beats_rigid(seeds: u64) -> Finding {
    slower_than_focused(&["diagonal", "spiral", "local-spiral", "zigzag"], seeds)
}
