//! Tests of what the built-in strategies promise: they get home, communicate only through the
//! iSnork, ignore the species' names, and play a given seed the same way every time.

use creatures::{Board, Species};
use isnork_dive::{Dive, Frame};
use isnork_parameters::Kind;
use isnork_snorkeler::{
    Briefing, Cell, History, Letter, Rules, Seat, Setting, Sighting, Strategy as Player, Values,
    View,
};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use std::fmt::Write;
use strategies::{Pod, Sweep};

/// Generates boards, including empty ones and ones with extreme happiness or counts.
fn board() -> impl Strategy<Value = Board> {
    let happiness = prop_oneof![0..20_u32, 0..2000_u32, Just(Board::MAX_HAPPINESS)];
    let extra_count = prop_oneof![0..3_u32, 0..80_u32];
    let traits = (
        happiness,
        any::<bool>(),
        any::<bool>(),
        0..3_u32,
        extra_count,
    );
    let species = traits.prop_map(|(happiness, dangerous, moves, fewest, extra)| {
        Species::new("Fish", happiness)
            .dangerous(dangerous)
            .moves(moves)
            .count(fewest, fewest + extra)
    });

    let random =
        prop::collection::vec(species, 0..6).prop_map(|species| Board::new(species).unwrap());
    prop_oneof![3 => random, 1 => any::<u64>().prop_map(Board::generate)]
}

/// Generates settings. Most are ordinary, and some have an extreme d, r or n.
fn setting() -> impl Strategy<Value = Setting> {
    let d = prop_oneof![2 => 1..6_u32, 6 => 6..50_u32, 1 => 100..=1000_u32];
    let r = prop_oneof![6 => 2.01..8.0, 2 => 8.0..80.0, 1 => Just(1e9)];
    let n = prop_oneof![19 => 1..5_usize, 1 => 31..35_usize];
    (d, r, n, prop::sample::select(Rules::ALL))
        .prop_map(|(d, r, n, rules)| Setting::new(d, r, n).unwrap().with_rules(rules))
}

/// Generates a position within each parameter's bounds, from 0 for the lower bound to 1 for the
/// upper bound. Half of the positions lie exactly on a bound.
fn positions() -> impl Strategy<Value = Vec<f64>> {
    let position = (-0.5..1.5_f64).prop_map(|position| position.clamp(0.0, 1.0));
    prop::collection::vec(position, 64)
}

/// Returns the values of `player`'s parameters that lie at these `positions` within their bounds.
fn values_at(player: &dyn Player, rules: Rules, positions: &[f64]) -> Values {
    let space = player.parameters(rules);
    let mut values = space.defaults();
    for (parameter, &position) in space.parameters().iter().zip(positions) {
        let text = match &parameter.kind {
            &Kind::Real { low, high } | &Kind::LogReal { low, high } => {
                (low + (high - low) * position).min(high).to_string()
            }
            &Kind::Integer { low, high } => {
                (low + ((high - low) as f64 * position) as i64).to_string()
            }
            Kind::Choice { labels } => {
                labels[((labels.len() - 1) as f64 * position).round() as usize].clone()
            }
            _ => (position > 0.5).to_string(),
        };
        values.set(&parameter.name, &text).unwrap();
    }
    values
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 50,
        ..ProptestConfig::with_cases(160)
    })]

    #[test]
    fn nobody_is_stranded(
        board in board(),
        setting in setting(),
        positions in positions(),
        seed in any::<u64>(),
        muted in prop::bool::weighted(0.1),
    ) {
        let dive = Dive::new(&board, setting, seed).muted(muted);
        for player in [&Pod as &dyn Player, &Sweep] {
            let values = values_at(player, setting.rules(), &positions);
            let team = player.team(dive.briefing(), &values);
            prop_assert_eq!(dive.play(&team).unwrap().stranded, 0, "{}", player.name());
        }
    }
}

/// One minute of a dive, as one snorkeler experienced it.
struct Minute {
    /// The cell of every snorkeler.
    cells: Vec<Cell>,
    /// The letter that each snorkeler pressed.
    letters: Vec<Option<Letter>>,
    /// The creatures that this snorkeler saw.
    in_sight: Vec<Sighting>,
}

/// Plays `dive`, and returns every minute of it as the snorkeler `index` experienced it.
fn record_minutes(player: &dyn Player, values: &Values, dive: &Dive, index: usize) -> Vec<Minute> {
    let mut minutes = Vec::new();
    let mut record = |frame: &Frame| {
        let creatures: Vec<Sighting> = frame.creatures().collect();
        let in_sight = frame.in_sight(index).map(|creature| creatures[creature]);
        minutes.push(Minute {
            cells: frame.snorkelers().to_vec(),
            letters: frame.letters().to_vec(),
            in_sight: in_sight.collect(),
        });
    };
    let team = player.team(dive.briefing(), values);
    dive.play_recorded(&team, &mut record).unwrap();
    minutes
}

/// Checks that the snorkeler `index` acts only on her own views.
///
/// The dive is played once and recorded. Her recorded views are then shown to a new snorkeler who
/// has no teammates to share state with, and who must act in the same way.
fn check_replayed_alone(player: &dyn Player, dive: &Dive, index: usize) {
    let setting = dive.briefing().setting();
    let values = player.parameters(setting.rules()).defaults();
    let minutes = record_minutes(player, &values, dive, index);

    let seat = Seat::all(dive.seed()).nth(index).unwrap();
    let mut alone = player.team(dive.briefing(), &values).snorkeler(seat);
    let mut history = History::new(setting.n());
    let mut cell = Cell::BOAT;
    let mut destination = Cell::BOAT;
    let mut arrival_minute = 0;

    for (minute, recorded) in (0..).zip(&minutes) {
        if minute == arrival_minute {
            cell = destination;
        }
        history.record_cells(&recorded.cells);
        let view = View::new(setting, &history, minute, index)
            .seeing(&recorded.in_sight)
            .under_way(minute < arrival_minute);

        let action = alone.act(&view).unwrap();
        assert_eq!(
            (cell, action.letter),
            (recorded.cells[index], recorded.letters[index]),
            "{} in minute {minute}",
            player.name()
        );

        if let Some(step) = action.step
            && view.can_step()
            && setting.grid().contains(cell.step(step))
        {
            destination = cell.step(step);
            arrival_minute = minute + step.minutes();
        }
        history.record_letters(&recorded.letters);
    }
}

#[test]
fn nothing_passes_between_snorkelers_but_the_isnork() {
    for (seed, &rules) in (0..6).zip(Rules::ALL.iter().cycle()) {
        let setting = Setting::new(22, 4.0, 5).unwrap().with_rules(rules);
        let dive = Dive::new(&Board::generate(seed), setting, seed);
        for player in strategies::all() {
            check_replayed_alone(&*player, &dive, seed as usize % 5);
        }
    }
}

#[test]
fn names_make_no_difference() {
    let board = Board::generate(3);
    let mut all_species = board.species().to_vec();
    let names = ["Zebra", "Clam", "Crab"].into_iter().cycle();
    for (species, name) in all_species.iter_mut().zip(names) {
        species.name = name.into();
    }
    let renamed = Board::new(all_species).unwrap();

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

/// Plays `dive`, and appends to `text` one line an hour about the first snorkeler, and the result.
fn write_playthrough(text: &mut String, player: &dyn Player, dive: &Dive) {
    let rules = dive.briefing().setting().rules();
    writeln!(text, "# {} under {rules}", player.name()).unwrap();

    let mut record = |frame: &Frame| {
        let minute = frame.minute();
        if minute % 60 == 30 {
            let cell = frame.snorkelers()[0];
            let happiness = frame.happiness(0);
            let note = frame.note(0).unwrap_or_default().text;
            let line = format!("minute {minute}: at {cell} with {happiness} {note}");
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

/// Compares a dive of each strategy with `tests/playthroughs.txt`, to catch unintended changes in
/// play. After an intended change, `UPDATE_GOLDEN=1 cargo test -p strategies golden` rewrites that
/// file.
#[test]
fn golden_playthroughs() {
    let board = Board::new([
        Species::new("Clam", 5).count(10, 20),
        Species::new("Turtle", 100).moves(true).count(2, 2),
        Species::new("Shark", 40)
            .moves(true)
            .dangerous(true)
            .count(4, 4),
    ])
    .unwrap();

    let mut text = String::new();
    for &rules in Rules::ALL {
        let setting = Setting::new(25, 4.0, 3).unwrap().with_rules(rules);
        let dive = Dive::new(&board, setting, 1);
        for player in strategies::all() {
            write_playthrough(&mut text, &*player, &dive);
        }
    }

    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/playthroughs.txt");
    if std::env::var_os("UPDATE_GOLDEN").is_some() {
        std::fs::write(path, &text).unwrap();
    }
    let golden = std::fs::read_to_string(path).unwrap();
    assert_eq!(text, golden.replace("\r\n", "\n"));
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
