//! Tests that the built-in strategies behave as their descriptions say.

use std::collections::HashSet;

use isnork_parameters::{Kind, Value};
use isnork_rendezvous::Step::*;
use isnork_rendezvous::{Cell, Game, Lineup, Setting, Step, Strategy};

use crate::{Seat, named, scripted, seat, setting, walker};

/// The middle cell of a 9×9 board.
const CENTRE: Cell = Cell { x: 4, y: 4 };

/// Starts a game of two Friends. Friend 0 plays `strategy` from `start`, and Friend 1 is `other`.
fn pair(strategy: &str, setting: Setting, start: Cell, seed: u64, other: Seat) -> Game {
    let player = named(strategy).player(&setting);
    scripted(setting, seed, vec![Seat { start, player }, other])
}

/// Plays up to this many rounds, and returns Friend 0's moves.
fn moves(mut game: Game, rounds: usize) -> Vec<Step> {
    let mut moves = Vec::new();
    while moves.len() < rounds && game.play_round() {
        moves.push(game.last_steps()[0]);
    }
    moves
}

/// Returns the first moves of a Friend who is far from the only other Friend.
fn alone(strategy: &str, seed: u64, rounds: usize) -> Vec<Step> {
    let start = Cell { x: 0, y: 50 };
    let far_away = seat(50, 0, walker(&[]));
    let game = pair(strategy, setting(100, 100, 2), start, seed, far_away);
    moves(game, rounds)
}

/// Run-length encodes moves, as pairs of a move and the number of times that it is repeated.
fn runs(steps: &[Step]) -> Vec<(Step, usize)> {
    steps
        .chunk_by(|a, b| a == b)
        .map(|run| (run[0], run.len()))
        .collect()
}

#[test]
fn the_convention_meets_from_every_side_in_one_round() {
    let setting = setting(9, 9, 2);
    for name in [
        "combined",
        "pinkeye",
        "greedy",
        "bees-fixed",
        "focused:meeting=mirrored",
    ] {
        for step in Step::AROUND {
            let other = Seat {
                start: setting.neighbour(CENTRE, step),
                player: named(name).player(&setting),
            };
            let outcome = pair(name, setting, CENTRE, 1, other).finish();
            assert_eq!(outcome.rounds, 1, "{name}");
        }
    }
}

#[test]
fn waiting_for_a_neighbour_times_out() {
    for (name, patience) in [
        ("focused", 5),
        ("focused:meeting_timeout=2", 2),
        ("pinkeye", 4),
    ] {
        // The convention waits for a neighbour to the east, but this neighbour never moves.
        let game = pair(name, setting(9, 9, 2), CENTRE, 1, seat(5, 4, walker(&[])));
        assert_eq!(runs(&moves(game, 6))[0], (Stay, patience), "{name}");
    }
}

#[test]
fn probabilistic_meeting_needs_no_agreement() {
    let name = "bees-fixed:flower_share=1:meeting=probabilistic";
    let setting = setting(9, 9, 2);

    let mut total_rounds = 0;
    for seed in 0..100 {
        let other = seat(5, 4, named(name).player(&setting));
        total_rounds += pair(name, setting, CENTRE, seed, other).finish().rounds;
    }

    // In each round, the chance that exactly one of the two Friends moves is a half.
    assert!((150..250).contains(&total_rounds), "two rounds on average");
}

#[test]
fn patterns_have_their_shapes() {
    let spiral = runs(&alone("spiral", 1, 18));
    assert_eq!(
        spiral,
        [
            (NorthEast, 2),
            (SouthEast, 2),
            (SouthWest, 4),
            (NorthWest, 4),
            (NorthEast, 6)
        ]
    );

    let zigzag = runs(&alone("zigzag:westward_share=1:rise=0.03", 1, 10));
    assert_eq!(zigzag, [(NorthWest, 3), (SouthWest, 4), (NorthWest, 3)]);

    let sweep = runs(&alone("sweeper", 1, 103));
    assert_eq!(sweep, [(East, 99), (South, 3), (East, 1)]);

    let diagonal = runs(&alone("diagonal:lap=0.1", 1, 12));
    let (heading_after_sidestep, _) = diagonal[2];
    assert_eq!(diagonal[..2], [(heading_after_sidestep, 10), (East, 1)]);

    let local = runs(&alone("local-spiral:longest_leg=0.05:travel=0.09", 1, 21));
    let &(_, steps_travelled) = local.last().unwrap();
    assert!(steps_travelled >= 9, "{local:?}");
}

#[test]
fn focused_wandering_keeps_its_drift_and_never_turns_back() {
    let steps = alone("focused:up_share=1", 1, 60);
    let used: HashSet<_> = steps.iter().copied().collect();
    assert_eq!(
        used,
        HashSet::from([West, NorthWest, North, NorthEast, East])
    );
    assert!(steps.windows(2).all(|pair| pair[1] != pair[0].opposite()));
}

#[test]
fn lonely_bees_slow_down_as_their_variant_says() {
    let longest_wait = |name: &str| {
        let steps = alone(&format!("{name}:lonely_spell=0.01"), 1, 1_000);
        runs(&steps)
            .into_iter()
            .filter(|&(step, _)| step == Stay)
            .map(|(_, length)| length)
            .max()
            .unwrap_or(0)
    };

    // `combined` never stays still while it wanders, so every `Stay` comes from slowing.
    assert_eq!(
        longest_wait("combined:never_slow_share=0:longest_wait=3:up_share=1:large_board=100"),
        3
    );
    assert_eq!(longest_wait("combined:never_slow_share=1:up_share=1"), 0);
    assert_eq!(
        longest_wait("combined:never_slow_share=0:endgame_missing=0.5:up_share=1"),
        0
    );
    assert!(longest_wait("bees-slowing") > longest_wait("bees-growing:spell_growth=3"));

    // A lonely spell lasts 100 rounds here, after which the flower becomes a bee.
    let switching = runs(&alone(
        "bees-switching:flower_share=1:lonely_spell=0.01",
        1,
        150,
    ));
    let (first_step, length) = switching[0];
    assert_eq!(first_step, Stay, "{switching:?}");
    assert!((99..105).contains(&length), "{switching:?}");
}

#[test]
fn trackers_follow_a_trail_to_its_owner() {
    for name in [
        "pinkeye",
        "pinkeye-late",
        "memory-chase",
        "muster:line_crowding=0.01:detours=0.1",
    ] {
        let start = Cell { x: 10, y: 10 };
        let owner = seat(11, 10, walker(&[East; 25]));
        let outcome = pair(name, setting(100, 100, 2), start, 1, owner).finish();
        assert!(outcome.rounds < 45, "{name}: {outcome:?}");
    }
}

#[test]
fn the_late_improvements_end_pinkeyes_endless_chases() {
    let cut_off = |name| {
        let strategy = named(name);
        let setting = setting(10, 10, 2).with_cutoff(1_000);
        (0..1_000)
            .filter(|&seed| !strategy.game(setting, seed).finish().finished)
            .count()
    };
    assert!(cut_off("pinkeye") > 0);
    assert_eq!(cut_off("pinkeye-late"), 0);
}

#[test]
fn muster_gathers_within_its_bound_on_any_sparse_board() {
    for (width, height, friends) in [
        (7, 7, 2),
        (20, 20, 3),
        (30, 12, 9),
        (9, 40, 8),
        (50, 50, 20),
    ] {
        for seed in 0..30 {
            let outcome = named("muster")
                .game(setting(width, height, friends), seed)
                .finish();
            // Everyone is on the line after W + H rounds. The bound then allows one lap of the
            // line, and a round of waiting for each Friend.
            let bound = width + height + width.min(height) + friends as u32;
            assert!(
                outcome.rounds <= bound,
                "{width}x{height} seed {seed}: {outcome:?}"
            );
        }
    }
}

#[test]
fn muster_finishes_beside_any_strategy() {
    let muster = named("muster");
    for other in Strategy::builtins() {
        let lineup = Lineup::mixed([other.clone()]).unwrap();
        for friends in [2, 5] {
            for seed in 0..10 {
                let outcome = lineup.game(&muster, setting(12, 9, friends), seed).finish();
                assert!(
                    outcome.finished,
                    "beside {other}, {friends} Friends, seed {seed}"
                );
            }
        }
    }
}

#[test]
fn muster_needs_a_quarter_fewer_rounds_than_the_tuned_report_players() {
    for setting in [setting(25, 25, 2), setting(25, 25, 9), setting(30, 30, 900)] {
        // Crowded games are slow to play, so they get fewer seeds.
        let seeds = (400 / setting.friends() as u64).max(2);
        let total_rounds = |name| -> u32 {
            (0..seeds)
                .map(|seed| {
                    named(name)
                        .game(setting.with_cutoff(1_000), seed)
                        .finish()
                        .rounds
                })
                .sum()
        };

        let best_rival = total_rounds("combined-tuned").min(total_rounds("pinkeye-tuned"));
        assert!(4 * total_rounds("muster") <= 3 * best_rival, "{setting}");
    }
}

/// Returns the two bounds of a numeric parameter, or every value of any other parameter.
fn extreme_values(kind: &Kind) -> Vec<Value> {
    match kind {
        Kind::Real { low, high } | Kind::LogReal { low, high } => {
            vec![Value::Real(*low), Value::Real(*high)]
        }
        Kind::Integer { low, high } => vec![Value::Integer(*low), Value::Integer(*high)],
        Kind::Choice { labels } => labels.iter().cloned().map(Value::Choice).collect(),
        _ => vec![Value::Boolean(false), Value::Boolean(true)],
    }
}

#[test]
fn every_strategy_plays_at_each_bound_on_the_narrowest_boards() {
    for strategy in Strategy::builtins() {
        for parameter in strategy.values().space().parameters() {
            assert!(!parameter.meaning.is_empty(), "{}", parameter.name);

            for bound in extreme_values(&parameter.kind) {
                let changed = strategy
                    .clone()
                    .with(&format!("{}={bound}", parameter.name))
                    .unwrap();
                // The strategy's text form must parse back to the same values.
                assert_eq!(named(&changed.to_string()).values(), changed.values());

                for (width, height, friends) in [(1, 2, 2), (7, 1, 2), (2, 2, 4), (8, 8, 3)] {
                    let outcome = changed
                        .game(setting(width, height, friends).with_cutoff(40), 1)
                        .finish();
                    assert!(outcome.finished || outcome.rounds == 40);
                }
            }
        }
    }
}

#[test]
fn mistyped_names_get_a_suggestion() {
    for (typed, hint) in [
        ("pinkey", "`pinkeye`"),
        ("combined:up_shar=1", "`up_share`"),
        ("?", "zigzag"),
    ] {
        let message = typed.parse::<Strategy>().unwrap_err().to_string();
        assert!(message.contains(hint), "{message}");
    }
}
