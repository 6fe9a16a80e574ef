use std::collections::HashSet;

use isnork_parameters::{Kind, Value};
use isnork_rendezvous::Step::*;
use isnork_rendezvous::{Cell, Game, Lineup, Setting, Step, Strategy};

use crate::{Seat, named, scripted, setting, walker};

/// A Friend who plays `strategy`, as Friend 0, beside scripted others.
fn beside(
    strategy: &str,
    setting: Setting,
    start: (u32, u32),
    seed: u64,
    mut others: Vec<Seat>,
) -> Game {
    others.insert(0, (start, named(strategy).player(&setting)));
    scripted(setting, seed, others)
}

fn moves(mut game: Game, rounds: usize) -> Vec<Step> {
    std::iter::from_fn(|| game.play_round().then(|| game.last_steps()[0]))
        .take(rounds)
        .collect()
}

/// The moves of a Friend who meets nobody.
fn alone(strategy: &str, seed: u64, rounds: usize) -> Vec<Step> {
    let far = vec![((50, 0), walker(&[]))];
    moves(
        beside(strategy, setting(100, 100, 2), (0, 50), seed, far),
        rounds,
    )
}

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
            let other = setting.neighbour(Cell { x: 4, y: 4 }, step);
            let seat = ((other.x, other.y), named(name).player(&setting));
            assert_eq!(
                beside(name, setting, (4, 4), 1, vec![seat]).finish().rounds,
                1,
                "{name}"
            );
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
        let game = beside(
            name,
            setting(9, 9, 2),
            (4, 4),
            1,
            vec![((5, 4), walker(&[]))],
        );
        assert_eq!(runs(&moves(game, 6))[0], (Stay, patience), "{name}");
    }
}

#[test]
fn probabilistic_meeting_needs_no_agreement() {
    let (name, setting) = (
        "bees-fixed:flower_share=1:meeting=probabilistic",
        setting(9, 9, 2),
    );
    let rounds: Vec<_> = (0..100)
        .map(|seed| {
            let other = ((5, 4), named(name).player(&setting));
            beside(name, setting, (4, 4), seed, vec![other])
                .finish()
                .rounds
        })
        .collect();
    assert!(
        (150..250).contains(&rounds.iter().sum::<u32>()),
        "two rounds on average"
    );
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
    assert_eq!(diagonal[..2], [(diagonal[2].0, 10), (East, 1)]);
    let local = runs(&alone("local-spiral:longest_leg=0.05:travel=0.09", 1, 21));
    assert!(local.last().unwrap().1 >= 9, "{local:?}");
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
        let waits = runs(&alone(&format!("{name}:lonely_spell=0.01"), 1, 1_000));
        waits
            .iter()
            .filter(|run| run.0 == Stay)
            .map(|run| run.1)
            .max()
            .unwrap_or(0)
    };
    // Combined never chooses to stay, so its waits are exact.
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
    let switching = runs(&alone(
        "bees-switching:flower_share=1:lonely_spell=0.01",
        1,
        150,
    ));
    assert!(
        switching[0].0 == Stay && (99..105).contains(&switching[0].1),
        "{switching:?}"
    );
}

#[test]
fn trackers_follow_a_trail_to_its_owner() {
    for name in [
        "pinkeye",
        "pinkeye-late",
        "memory-chase",
        "muster:line_crowding=0.01:detours=0.1",
    ] {
        let owner = ((11, 10), walker(&[East; 25]));
        let outcome = beside(name, setting(100, 100, 2), (10, 10), 1, vec![owner]).finish();
        assert!(outcome.rounds < 45, "{name}: {outcome:?}");
    }
}

#[test]
fn the_late_improvements_end_pinkeyes_endless_chases() {
    let cut_off = |name| {
        let (player, setting) = (named(name), setting(10, 10, 2).with_cutoff(1_000));
        (0..1_000)
            .filter(|&seed| !player.game(setting, seed).finish().finished)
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
        for (friends, seed) in [2, 5]
            .into_iter()
            .flat_map(|n| (0..10).map(move |seed| (n, seed)))
        {
            let outcome = lineup.game(&muster, setting(12, 9, friends), seed).finish();
            assert!(
                outcome.finished,
                "beside {other}, {friends} Friends, seed {seed}"
            );
        }
    }
}

#[test]
fn muster_needs_a_quarter_fewer_rounds_than_the_tuned_report_players() {
    for setting in [setting(25, 25, 2), setting(25, 25, 9), setting(30, 30, 900)] {
        let total = |name| -> u32 {
            let seeds = 0..(400 / setting.friends() as u64).max(2);
            seeds
                .map(|seed| {
                    named(name)
                        .game(setting.with_cutoff(1_000), seed)
                        .finish()
                        .rounds
                })
                .sum()
        };
        assert!(
            4 * total("muster") <= 3 * total("combined-tuned").min(total("pinkeye-tuned")),
            "{setting}"
        );
    }
}

#[test]
fn every_strategy_plays_at_each_bound_on_the_narrowest_boards() {
    for strategy in Strategy::builtins() {
        for parameter in strategy.values().space().parameters() {
            assert!(!parameter.meaning.is_empty(), "{}", parameter.name);
            let bounds = match &parameter.kind {
                Kind::Real { low, high } | Kind::LogReal { low, high } => {
                    vec![Value::Real(*low), Value::Real(*high)]
                }
                Kind::Integer { low, high } => vec![Value::Integer(*low), Value::Integer(*high)],
                Kind::Choice { labels } => labels.iter().cloned().map(Value::Choice).collect(),
                _ => vec![Value::Boolean(false), Value::Boolean(true)],
            };
            for bound in bounds {
                let changed = strategy
                    .clone()
                    .with(&format!("{}={bound}", parameter.name))
                    .unwrap();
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
