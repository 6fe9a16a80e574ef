//! What every built-in strategy promises.

use creatures::{Board, Species};
use isnork_dive::{Dive, Frame};
use isnork_parameters::Kind;
use isnork_snorkeler::{
    Briefing, Cell, History, Rules, Seat, Setting, Sighting, Strategy as Player, Values, View,
};
use proptest::prelude::*;
use std::fmt::Write;
use strategies::{Pod, Sweep};

fn board() -> impl Strategy<Value = Board> {
    let happiness = prop_oneof![0..20_u32, 0..2000_u32, Just(Board::MAX_HAPPINESS)];
    let species = (
        happiness,
        any::<bool>(),
        any::<bool>(),
        0..3_u32,
        prop_oneof![0..3_u32, 0..80_u32],
    )
        .prop_map(|(happiness, dangerous, moves, fewest, more)| {
            Species::new("Fish", happiness)
                .dangerous(dangerous)
                .moves(moves)
                .count(fewest, fewest + more)
        });
    let random =
        prop::collection::vec(species, 0..6).prop_map(|species| Board::new(species).unwrap());
    prop_oneof![3 => random, 1 => any::<u64>().prop_map(Board::generate)]
}

fn setting() -> impl Strategy<Value = Setting> {
    let d = prop_oneof![2 => 1..6_u32, 6 => 6..50_u32, 1 => 100..=1000_u32];
    let r = prop_oneof![6 => 2.01..8.0, 2 => 8.0..80.0, 1 => Just(1e9)];
    let n = prop_oneof![19 => 1..5_usize, 1 => 31..35_usize];
    (d, r, n, prop::sample::select(Rules::ALL))
        .prop_map(|(d, r, n, rules)| Setting::new(d, r, n).unwrap().with_rules(rules))
}

/// Places within bounds, from 0 to 1, with the ends as likely as the rest.
fn places() -> impl Strategy<Value = Vec<f64>> {
    prop::collection::vec((-0.5..1.5_f64).prop_map(|place| place.clamp(0.0, 1.0)), 64)
}

fn values_at(player: &dyn Player, rules: Rules, places: &[f64]) -> Values {
    let space = player.parameters(rules);
    let mut values = space.defaults();
    for (parameter, &place) in space.parameters().iter().zip(places) {
        let text = match &parameter.kind {
            &Kind::Real { low, high } | &Kind::LogReal { low, high } => {
                (low + (high - low) * place).min(high).to_string()
            }
            &Kind::Integer { low, high } => {
                (low + ((high - low) as f64 * place) as i64).to_string()
            }
            Kind::Choice { labels } => {
                labels[((labels.len() - 1) as f64 * place).round() as usize].clone()
            }
            _ => (place > 0.5).to_string(),
        };
        values.set(&parameter.name, &text).unwrap();
    }
    values
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, max_shrink_iters: 50, ..ProptestConfig::with_cases(160) })]

    #[test]
    fn nobody_is_stranded(board in board(), setting in setting(), places in places(), seed in any::<u64>(), muted in prop::bool::weighted(0.1)) {
        let dive = Dive::new(&board, setting, seed).muted(muted);
        for player in [&Pod as &dyn Player, &Sweep] {
            let team = player.team(dive.briefing(), &values_at(player, setting.rules(), &places));
            prop_assert_eq!(dive.play(&team).unwrap().stranded, 0, "{}", player.name());
        }
    }
}

/// Plays a dive, then shows one snorkeler her recorded views with no teammate in existence.
fn check_replayed_alone(player: &dyn Player, dive: &Dive, index: usize) {
    let setting = dive.briefing().setting();
    let values = player.parameters(setting.rules()).defaults();
    let mut minutes = Vec::new();
    let mut record = |frame: &Frame| {
        let creatures: Vec<Sighting> = frame.creatures().collect();
        let in_sight: Vec<Sighting> = frame
            .in_sight(index)
            .map(|creature| creatures[creature])
            .collect();
        minutes.push((
            frame.snorkelers().to_vec(),
            frame.letters().to_vec(),
            in_sight,
        ));
    };
    dive.play_recorded(&player.team(dive.briefing(), &values), &mut record)
        .unwrap();

    let mut alone = player
        .team(dive.briefing(), &values)
        .snorkeler(Seat::all(dive.seed()).nth(index).unwrap());
    let mut history = History::new(setting.n());
    let (mut cell, mut next, mut free_at) = (Cell::BOAT, Cell::BOAT, 0);
    for (minute, (cells, letters, in_sight)) in (0..).zip(&minutes) {
        cell = if minute == free_at { next } else { cell };
        history.record_cells(cells);
        let view = View::new(setting, &history, minute, index)
            .seeing(in_sight)
            .under_way(minute < free_at);
        let action = alone.act(&view).unwrap();
        assert_eq!(
            (cell, action.letter),
            (cells[index], letters[index]),
            "{} in minute {minute}",
            player.name()
        );
        if let Some(step) = action
            .step
            .filter(|&step| view.can_step() && setting.grid().contains(cell.step(step)))
        {
            (next, free_at) = (cell.step(step), minute + step.minutes());
        }
        history.record_letters(letters);
    }
}

#[test]
fn nothing_passes_between_snorkelers_but_the_isnork() {
    for (seed, &rules) in (0..6).zip(Rules::ALL.iter().cycle()) {
        let dive = Dive::new(
            &Board::generate(seed),
            Setting::new(22, 4.0, 5).unwrap().with_rules(rules),
            seed,
        );
        for player in strategies::all() {
            check_replayed_alone(&*player, &dive, seed as usize % 5);
        }
    }
}

#[test]
fn names_make_no_difference() {
    let board = Board::generate(3);
    let renamed = board
        .species()
        .iter()
        .zip(["Zebra", "Clam", "Crab"].into_iter().cycle())
        .map(|(species, name)| {
            let mut species = species.clone();
            species.name = name.into();
            species
        });
    let renamed = Board::new(renamed).unwrap();
    for convention in ["words", "species"] {
        let mut values = Pod.parameters(Rules::Standard).defaults();
        values.set("convention", convention).unwrap();
        let [one, other] = [&board, &renamed].map(|board| {
            let dive = Dive::new(board, Setting::new(25, 4.0, 5).unwrap(), 1);
            dive.play(&Pod.team(dive.briefing(), &values)).unwrap()
        });
        assert_eq!(one, other);
    }
}

/// `UPDATE_GOLDEN=1 cargo test -p strategies golden` rewrites the file.
#[test]
fn golden_playthroughs() {
    let board = Board::new([
        Species::new("Clam", 5).count(10, 20),
        Species::new("Turtle", 100).moves(true).count(2, 2),
        Species::new("Shark", 40)
            .moves(true)
            .dangerous(true)
            .count(4, 4),
    ]);
    let mut text = String::new();
    for &rules in Rules::ALL {
        let dive = Dive::new(
            board.as_ref().unwrap(),
            Setting::new(25, 4.0, 3).unwrap().with_rules(rules),
            1,
        );
        for player in strategies::all() {
            writeln!(text, "# {} under {rules}", player.name()).unwrap();
            let mut record = |frame: &Frame| {
                if frame.minute() % 60 == 30 {
                    let (cell, note) = (frame.snorkelers()[0], frame.note(0).unwrap_or_default());
                    let line = format!(
                        "minute {}: at {cell} with {} {}",
                        frame.minute(),
                        frame.happiness(0),
                        note.text
                    );
                    writeln!(text, "{}", line.trim_end()).unwrap();
                }
            };
            let team = player.team(dive.briefing(), &player.parameters(rules).defaults());
            let outcome = dive.play_recorded(&team, &mut record).unwrap();
            writeln!(
                text,
                "score {} of {}, {} stranded\n",
                outcome.score, outcome.ceiling, outcome.stranded
            )
            .unwrap();
        }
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

#[test]
fn pod_refuses_only_a_dive_that_it_cannot_remember() {
    let board = Board::new(vec![Species::new("Fish", 1).count(10, 10); 10_000]).unwrap();
    let team = |r| {
        let briefing = Briefing::new(Setting::new(1000, r, 1000).unwrap(), board.clone());
        Pod.team(&briefing, &Pod.parameters(Rules::Standard).defaults())
    };
    assert_eq!(team(20.0).refusal(), None);
    let dive = Dive::new(&board, Setting::new(1000, 1e9, 1000).unwrap(), 1);
    let error = dive.play(&team(1e9)).unwrap_err().to_string();
    assert!(error.contains("at most 20000000 creatures"), "{error}");
}
