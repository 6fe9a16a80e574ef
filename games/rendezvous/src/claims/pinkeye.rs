//! The report's claims about how Pinkeye behaves in crowds.

use std::ops::Range;

use super::evidence::*;
use super::{Claim, Finding, Verdict};
use crate::{Cell, Game};

pub const CLAIMS: &[Claim] = &[
    Claim::new(
        "clumps-gather",
        "Pinkeye clumps gather top-left unless they wrap",
        clumps_gather,
    ),
    Claim::new(
        "full-boards-quick",
        "Pinkeye finishes full boards quickly",
        full_boards_quick,
    ),
    Claim::new(
        "shuffle-helps",
        "Pinkeye's opening shuffle helps slightly",
        shuffle_helps,
    ),
];

/// Starts a `pinkeye` Friend on every cell of a rectangle on a 12×12 board, and returns the game
/// after four rounds.
fn clump(columns: Range<u32>, rows: Range<u32>) -> Game {
    let pinkeye = named("pinkeye:shuffle_rounds=0");
    let mut seats = Vec::new();
    for y in rows {
        for x in columns.clone() {
            seats.push(Seat {
                start: Cell { x, y },
                strategy: &pinkeye,
            });
        }
    }

    let mut game = scripted(square(12, seats.len()).with_cutoff(4), &seats, 1);
    game.finish();
    game
}

/// Tests the claim that most `pinkeye` Friends in a packed square move toward its top-left corner,
/// whereas none of them meet if they fill a whole row of the wrapping board.
fn clumps_gather(_seeds: u64) -> Finding {
    let block = clump(4..8, 4..8);
    let in_corner = block
        .positions()
        .iter()
        .filter(|cell| cell.x <= 5 && cell.y <= 5)
        .count();

    let ring = clump(0..12, 4..5);
    let learners = (0..12)
        .filter(|&friend| ring.known(friend).count() > 1)
        .count();

    Verdict::holds_if(in_corner > 8 && learners == 0).because(format!(
        "After 4 rounds, {in_corner} of a 4x4 clump's 16 are in or past its top-left quarter; \
         in a row that wraps, {learners} of 12 have met anyone"
    ))
}

fn full_boards_quick(seeds: u64) -> Finding {
    let [few, full] =
        [9, 400].map(|friends| game_lengths(&named("pinkeye"), square(20, friends), seeds));
    let ratio = Ratio::of(&few, &full);
    ratio.exceeds_one().because(format!(
        "20x20: a full board takes {:.0} rounds; 9 Friends take {ratio} times as many",
        mean(&full)
    ))
}

fn shuffle_helps(seeds: u64) -> Finding {
    let setting = square(20, 400);
    let with_shuffle = game_lengths(&named("pinkeye"), setting, seeds);
    let without_shuffle = game_lengths(&named("pinkeye:shuffle_rounds=0"), setting, seeds);

    let ratio = Ratio::of(&without_shuffle, &with_shuffle);
    ratio.exceeds_one().because(format!(
        "{setting}: without the shuffle, games take {ratio} times as many rounds"
    ))
}
