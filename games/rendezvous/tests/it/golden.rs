//! A golden test, which fails if any built-in strategy plays a seed differently from the games in
//! `tests/playthroughs.txt`.
//!
//! After an intended change, raise `RULES_VERSION` and run this test with `UPDATE_GOLDEN=1` to
//! rewrite that file.

use std::fmt::Write;

use isnork_rendezvous::{RULES_VERSION, Strategy};

use crate::setting;

/// The symbol of each move, in the order of `Step::ALL`.
const ARROWS: [char; 9] = ['↖', '↑', '↗', '←', '·', '→', '↙', '↓', '↘'];

/// Returns a strategy's section of the golden file. It gives the lengths of three games, and each
/// Friend's starting cell and first 60 moves in the smallest of them.
fn playthrough(strategy: &Strategy) -> String {
    let mut game = strategy.game(setting(14, 11, 3), 1);
    let mut lines: Vec<_> = game
        .positions()
        .iter()
        .map(|start| format!("  {:2},{:2} ", start.x, start.y))
        .collect();
    while game.outcome().rounds < 60 && game.play_round() {
        for (line, &step) in lines.iter_mut().zip(game.last_steps()) {
            line.push(ARROWS[step as usize]);
        }
    }
    let rounds = game.finish().rounds;

    let crowded = [30, 154].map(|friends| {
        strategy
            .game(setting(14, 11, friends).with_cutoff(300), 1)
            .finish()
            .rounds
    });

    format!(
        "{}: {rounds} rounds; {crowded:?} with 30 and 154 Friends\n{}\n",
        strategy.name(),
        lines.join("\n")
    )
}

#[test]
fn playthroughs_are_unchanged() {
    let mut text =
        format!("Rules version {RULES_VERSION}, 14x11, seed 1: starts and the first 60 moves\n");
    for strategy in Strategy::builtins() {
        write!(text, "\n{}", playthrough(&strategy)).unwrap();
    }

    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/playthroughs.txt");
    if std::env::var_os("UPDATE_GOLDEN").is_some() {
        std::fs::write(path, &text).unwrap();
    }
    assert_eq!(
        text,
        std::fs::read_to_string(path).unwrap().replace("\r\n", "\n")
    );
}
