//! The report's claims about bees, flowers and slowing down.

use super::evidence::*;
use super::{Claim, Finding, Verdict};
use crate::Lineup;

pub const CLAIMS: &[Claim] = &[
    Claim::new("all-flowers", "All-flower games never end", all_flowers),
    Claim::new(
        "uncapped-stalls",
        "Uncapped slowing stalls beside random players",
        uncapped_stalls,
    ),
    Claim::new(
        "remote-flowers",
        "Remote flowers prolong large games",
        remote_flowers,
    ),
    Claim::new(
        "last-two-pieces",
        "The last two pieces dominate",
        last_two_pieces,
    ),
];

fn all_flowers(seeds: u64) -> Finding {
    let flowers = named("bees-fixed:flower_share=1");
    let setting = square(12, 4);
    let cut_off = mean(&cut_offs(seeds, |seed| flowers.game(setting, seed)));

    // The threshold is below 100%, because flowers that all start side by side can still finish
    // by the meeting convention.
    Verdict::holds_if(cut_off >= 0.95).because(format!("{setting}: {} cut off", percent(cut_off)))
}

/// Tests the claim that games hit the round limit more often if Friends who see nobody may slow
/// down without a cap. Three Friends play `bees-slowing` (no cap) or `bees-capped`, and a fourth
/// plays `random`.
fn uncapped_stalls(seeds: u64) -> Finding {
    let setting = square(25, 4);
    let lineup = Lineup::mixed([named("random")])
        .expect("a pool")
        .with_own_share(0.75);
    let [uncapped, capped] = ["bees-slowing", "bees-capped"].map(|name| {
        let bees = named(name);
        sample(seeds, |seed| {
            lineup.game(&bees, setting, seed).finish().rounds.into()
        })
    });

    let uncapped_stalls = reached_cutoff(&uncapped, setting);
    let capped_stalls = reached_cutoff(&capped, setting);
    more_frequent(&uncapped_stalls, &capped_stalls).because(format!(
        "{setting}, one of them random: {} cut off without the cap and {} with it; \
         uncapped slowing takes {} times as many rounds",
        percent(mean(&uncapped_stalls)),
        percent(mean(&capped_stalls)),
        Ratio::of(&uncapped, &capped)
    ))
}

/// Tests the claim that Friends who wait to be found ("flowers") prolong games on a large board. It
/// plays `combined` with and without its rule that a Friend who lacks few pieces never waits.
fn remote_flowers(seeds: u64) -> Finding {
    let setting = square(60, 9);
    let with_exception = game_lengths(&named("combined"), setting, seeds);
    // With this threshold, a 60×60 board does not count as large.
    let without_exception = game_lengths(&named("combined:large_board=100"), setting, seeds);

    let ratio = Ratio::of(&without_exception, &with_exception);
    ratio.exceeds_one().because(format!(
        "{setting}: without its endgame exception, combined takes {ratio} times as many rounds; \
         games average {:.0} rounds, and slowing starts after {} rounds of seeing nobody",
        mean(&with_exception),
        setting.cells()
    ))
}

/// Tests whether Friends spend most of their search looking for their last two pieces.
fn last_two_pieces(seeds: u64) -> Finding {
    let combined = named("combined");
    let setting = square(50, 9);
    let shares = sample(seeds, |seed| {
        let mut game = combined.game(setting, seed);

        // Both counts are rounds, summed over the Friends.
        let mut searching = 0;
        let mut nearly_done = 0;
        loop {
            for friend in 0..setting.friends() {
                let missing = setting.friends() - game.known(friend).count();
                searching += u32::from(missing > 0);
                nearly_done += u32::from(matches!(missing, 1 | 2));
            }
            if !game.play_round() {
                return f64::from(nearly_done) / f64::from(searching);
            }
        }
    });

    let share = estimate(&shares, FRACTION_BOUNDS);
    Verdict::from_evidence(share.low > 0.5, share.high < 0.5).because(format!(
        "{setting}, combined: a Friend spends {} [{}, {}] of its search on the last two of 8 pieces",
        percent(share.mean),
        percent(share.low),
        percent(share.high)
    ))
}
