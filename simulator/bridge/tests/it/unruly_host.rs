//! Another simulator may not move a snorkeler as she ordered. Whole dives are also too long for
//! the fuzzer to find.

use isnork_snorkeler::{Cell, Direction, Grid, LAST_MINUTE};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

const MINUTES: usize = LAST_MINUTE as usize + 1;

proptest! {
    #![proptest_config(Config { cases: 12, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_strategy_answers_every_turn(
        d in prop::sample::select(vec![1, 12, 1000]),
        r in prop::sample::select(vec![2.01, 7.0, 1e300]),
        rules in prop::sample::select(vec!["standard", "classic"]),
        minutes in vec((0..3_usize, 0..8_usize, any::<bool>(), b'A'..=b'Z', 0..2, 0..3), MINUTES),
    ) {
        let species = |dangerous| json!({
            "name": "", "happiness": 1_000_000_000, "dangerous": dangerous, "moves": dangerous,
            "min_count": 0, "max_count": 3,
        });
        let mut lines = vec![json!({"type": "hello", "protocol": 1}), json!({
            "type": "dive", "index": 0, "key": "7".repeat(64), "d": d, "r": r, "n": 2, "rules": rules,
            "rescue_penalty": 0, "species": [species(false), species(true)],
        })];
        let (grid, mut cells) = (Grid::new(d).unwrap(), [Cell::BOAT; 2]);
        for (minute, (drift, turn, can_step, letter, species, id)) in minutes.into_iter().enumerate() {
            let near = grid.clamp(cells[0].step(Direction::ALL[turn]));
            lines.push(json!({
                "type": "turn", "minute": minute, "can_step": can_step,
                "cells": cells.map(|cell| [cell.x, cell.y]), "letters": [null, char::from(letter)],
                "creatures": [{"species": species, "id": id, "cell": [near.x, near.y]}],
            }));
            cells = [grid.clamp(cells[0].step(Direction::ALL[drift])), grid.clamp(cells[1].step(Direction::ALL[turn]))];
        }
        let input: String = lines.iter().map(|line| format!("{line}\n")).collect();
        for strategy in strategies::all() {
            let mut output = Vec::new();
            isnork_bridge::serve(strategy.as_ref(), input.as_bytes(), &mut output).unwrap();
            prop_assert_eq!(output.iter().filter(|&&byte| byte == b'\n').count(), lines.len());
        }
    }
}
