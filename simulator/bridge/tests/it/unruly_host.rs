//! Checks that every built-in strategy survives a host that ignores its orders.
//!
//! Another simulator may move a snorkeler in a different way than she asked. The fuzzer does not
//! cover this, because a whole valid dive is too long an input for it to find.

use isnork_snorkeler::{Cell, Direction, Grid, LAST_MINUTE};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

const MINUTES: usize = LAST_MINUTE as usize + 1;

/// What the host makes up for one minute.
#[derive(Debug)]
struct Minute {
    /// The step that the host gives the snorkeler, whatever she asked for.
    own_step: Direction,
    /// Her teammate's step. It is also the direction in which she sees a creature.
    teammate_step: Direction,
    can_step: bool,
    teammate_letter: char,
    creature_species: i32,
    creature_id: i32,
}

prop_compose! {
    fn any_minute()(
        // Only three directions are used, so that she drifts far from the boat.
        own_step in 0..3_usize,
        teammate_step in 0..8_usize,
        can_step in any::<bool>(),
        letter in b'A'..=b'Z',
        creature_species in 0..2,
        creature_id in 0..3,
    ) -> Minute {
        Minute {
            own_step: Direction::ALL[own_step],
            teammate_step: Direction::ALL[teammate_step],
            can_step,
            teammate_letter: char::from(letter),
            creature_species,
            creature_id,
        }
    }
}

/// Returns the `dive` message for snorkeler 0 of two, with one harmless and one dangerous species.
fn dive_message(d: u32, r: f64, rules: &str) -> Value {
    let species = [false, true].map(|dangerous| {
        json!({
            "name": "",
            "happiness": 1_000_000_000,
            "dangerous": dangerous,
            "moves": dangerous,
            "min_count": 0,
            "max_count": 3,
        })
    });
    json!({
        "type": "dive",
        "index": 0,
        "key": "7".repeat(64),
        "d": d,
        "r": r,
        "n": 2,
        "rules": rules,
        "rescue_penalty": 0,
        "species": species,
    })
}

/// Returns a `turn` message for each of `minutes`.
fn turn_messages(grid: Grid, minutes: &[Minute]) -> Vec<Value> {
    let mut own = Cell::BOAT;
    let mut teammate = Cell::BOAT;
    let mut turns = Vec::new();
    for (number, minute) in minutes.iter().enumerate() {
        let creature = grid.clamp(own.step(minute.teammate_step));
        turns.push(json!({
            "type": "turn",
            "minute": number,
            "can_step": minute.can_step,
            "cells": [[own.x, own.y], [teammate.x, teammate.y]],
            "letters": [null, minute.teammate_letter],
            "creatures": [{
                "species": minute.creature_species,
                "id": minute.creature_id,
                "cell": [creature.x, creature.y],
            }],
        }));
        own = grid.clamp(own.step(minute.own_step));
        teammate = grid.clamp(teammate.step(minute.teammate_step));
    }
    turns
}

proptest! {
    #![proptest_config(Config {
        cases: 12,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn every_strategy_answers_every_turn(
        d in select(vec![1, 12, 1000]),
        r in select(vec![2.01, 7.0, 1e300]),
        rules in select(vec!["standard", "classic"]),
        minutes in vec(any_minute(), MINUTES),
    ) {
        let mut messages = vec![json!({"type": "hello", "protocol": 1}), dive_message(d, r, rules)];
        messages.extend(turn_messages(Grid::new(d).unwrap(), &minutes));
        let input: String = messages.iter().map(|message| format!("{message}\n")).collect();

        for strategy in strategies::all() {
            let mut output = Vec::new();
            isnork_bridge::serve(strategy.as_ref(), input.as_bytes(), &mut output).unwrap();
            let answer_count = output.iter().filter(|&&byte| byte == b'\n').count();
            prop_assert_eq!(answer_count, messages.len());
        }
    }
}
