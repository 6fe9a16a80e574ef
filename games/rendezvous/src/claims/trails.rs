//! The report's claims about following trails.

use std::collections::HashSet;

use super::evidence::*;
use super::{Claim, Finding, Verdict};
use crate::{Game, Step};

pub const CLAIMS: &[Claim] = &[
    Claim::new(
        "weighted-fresh",
        "Weighted beats greedy on large fresh boards",
        weighted_fresh,
    ),
    Claim::new(
        "weighted-filled",
        "Weighted does not beat greedy on trace-filled boards",
        weighted_filled,
    ),
    Claim::new(
        "most-visited-trapped",
        "Most-visited gets trapped",
        most_visited_trapped,
    ),
    Claim::new(
        "chase-loops",
        "Unlimited chasing loops on horizontal-vertical trails",
        chase_loops,
    ),
];

/// Returns how many pieces `weighted` Friends know after 300 rounds, relative to `greedy` Friends.
///
/// Each game first runs for `warm_up` rounds to fill the board with traces. The Friends then
/// forget the pieces that they have learnt, and the 300 rounds begin.
fn learning_ratio(warm_up: u32, seeds: u64) -> Ratio {
    let setting = square(50, 9);
    let pieces_known = |name| {
        let strategy = named(name);
        sample(seeds, |seed| {
            let mut game = strategy.game(setting, seed);
            for _ in 0..warm_up {
                game.force_round();
            }
            game.forget_pieces();
            for _ in 0..300 {
                game.force_round();
            }
            (0..setting.friends())
                .map(|friend| game.known(friend).count() as f64)
                .sum()
        })
    };
    Ratio::of(&pieces_known("weighted"), &pieces_known("greedy"))
}

fn weighted_fresh(seeds: u64) -> Finding {
    let ratio = learning_ratio(0, seeds);
    ratio.exceeds_one().because(format!(
        "50x50 n=9: after 300 rounds, weighted knows {ratio} times as many pieces as greedy"
    ))
}

fn weighted_filled(seeds: u64) -> Finding {
    let ratio = learning_ratio(5_000, seeds);

    // The claim is that weighted does not beat greedy, so the verdict is inverted.
    let verdict = match ratio.exceeds_one() {
        Verdict::Holds => Verdict::Fails,
        Verdict::Fails => Verdict::Holds,
        Verdict::Unclear => Verdict::Unclear,
    };
    verdict.because(format!(
        "50x50 n=9, starting with the traces of 5,000 rounds: after 300 more, \
         weighted knows {ratio} times as many pieces as greedy"
    ))
}

/// Compares how many distinct cells Friend 0 visits under `most-visited` and under `greedy`.
fn most_visited_trapped(seeds: u64) -> Finding {
    let setting = square(50, 9).with_cutoff(1_000);
    let cells_visited = |name| {
        let strategy = named(name);
        sample(seeds, |seed| {
            let mut game = strategy.game(setting, seed);
            let mut cells = HashSet::new();
            for _ in 0..setting.cutoff() {
                game.force_round();
                cells.insert(game.positions()[0]);
            }
            cells.len() as f64
        })
    };

    let most_visited = cells_visited("most-visited:chase_rest=0");
    let greedy = cells_visited("greedy:chase_rest=0");
    Ratio::of(&greedy, &most_visited)
        .exceeds_one()
        .because(format!(
            "{setting}, no chase limit: in 1,000 rounds it visits {:.0} cells, and greedy {:.0}",
            mean(&most_visited),
            mean(&greedy)
        ))
}

/// Plays a game, and returns the longest run of consecutive rounds in which Friend 1 is adjacent to
/// the trace of a piece that it lacks. The result is at least 1.
fn longest_chase(mut game: Game) -> f64 {
    let mut longest = 1;
    let mut current = 0;
    while game.play_round() {
        let on_trail = Step::AROUND
            .iter()
            .any(|&at| game.view(1).needed_traces(at) > 0);
        current = if on_trail { current + 1 } else { 0 };
        longest = longest.max(current);
    }
    longest.into()
}

/// Tests the claim that `combined` follows a circling Friend's trace for more than two laps of the
/// board more often if its time limit on following traces is turned off.
fn chase_loops(seeds: u64) -> Finding {
    let setting = square(25, 2);
    let circler = named("horizontal-vertical");
    let longest_chases = |name| {
        let seats = [&circler, &named(name)];
        sample(seeds, |seed| {
            longest_chase(Game::new(setting, seed, |friend| {
                seats[friend].player(&setting)
            }))
        })
    };
    let unlimited = longest_chases("combined:chase_rest=0");
    let limited = longest_chases("combined");

    // A chase counts as a loop if it lasts for more than two laps of the board.
    let two_laps = f64::from(2 * setting.width());
    let loops = |chases: &[f64]| -> Vec<f64> {
        chases
            .iter()
            .map(|&rounds| f64::from(rounds > two_laps))
            .collect()
    };
    let unlimited_loops = loops(&unlimited);
    let limited_loops = loops(&limited);

    more_frequent(&unlimited_loops, &limited_loops).because(format!(
        "{setting}, combined chasing a circling Friend: a chase passes two laps in {} of games \
         without the limit and {} with it; the longest averages {:.0} and {:.0} rounds",
        percent(mean(&unlimited_loops)),
        percent(mean(&limited_loops)),
        mean(&unlimited),
        mean(&limited)
    ))
}
