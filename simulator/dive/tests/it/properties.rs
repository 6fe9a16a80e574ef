//! Checks the engine on random boards and settings, against the reference engine and against the
//! properties that the rules promise.

use crate::reference;
use creatures::{Board, Species};
use isnork_dive::{Cause, Dive, DiveError, Frame, Outcome};
use isnork_snorkeler::{
    Action, Direction, Fault, Letter, Rules, Seat, Senses, Setting, Snorkeler, Team, View,
};
use proptest::prelude::*;
use rand::RngCore;
use scoring::Points;

/// A snorkeler who acts on a hash of everything that she has been shown, so that any difference in
/// a view changes the dive.
pub struct Scrambler {
    digest: u64,
    heading: Direction,
}

impl Scrambler {
    /// Mixes `number` into the digest.
    fn absorb(&mut self, number: i64) {
        let mixed = self.digest.rotate_left(23) ^ number as u64;
        self.digest = mixed.wrapping_mul(0x9E37_79B9_7F4A_7C15) | 1;
    }

    pub fn team() -> Team {
        Team::new(|seat| Self {
            digest: seat.rng().next_u64(),
            heading: Direction::North.turned(seat.index()),
        })
    }
}

impl Snorkeler for Scrambler {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        self.absorb(view.can_step().into());
        for creature in view.creatures() {
            self.absorb(creature.species as i64);
            self.absorb(creature.id.into());
            self.absorb(creature.cell.x.into());
            self.absorb(creature.cell.y.into());
            self.absorb(creature.heading.map_or(8, Direction::index) as i64);
        }
        for cell in view.team_cells() {
            self.absorb((cell.x * 4096 + cell.y).into());
        }
        assert!(
            view.history().letters_at(view.minute()).is_empty(),
            "letters are readable a minute later"
        );
        for letter in view.history().letters_at(view.minute().saturating_sub(1)) {
            self.absorb(letter.map_or(26, Letter::index) as i64);
        }

        // She sometimes turns, sometimes waits, and presses a letter in 26 minutes out of 40.
        let draw = (self.digest >> 32) as usize;
        if draw.is_multiple_of(16) {
            self.heading = self.heading.turned(draw / 16);
        }
        let step = if draw.is_multiple_of(7) {
            None
        } else {
            Some(self.heading)
        };
        Ok(Action::new(step).pressing(Letter::from_index(draw % 40)))
    }
}

/// A snorkeler who always swims east. She returns an error in the minute `fails_at`, if that is
/// set.
#[derive(Default)]
struct Eastward {
    fails_at: Option<u32>,
}

impl Snorkeler for Eastward {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        if self.fails_at == Some(view.minute()) {
            Err("cramp".into())
        } else {
            Ok(Action::new(Some(Direction::East)))
        }
    }
}

fn board() -> impl Strategy<Value = Board> {
    let species = (0..60_u32, any::<bool>(), any::<bool>(), 0..5_u32, 0..40_u32).prop_map(
        |(happiness, dangerous, moves, fewest, more)| {
            Species::new("Fish", happiness)
                .dangerous(dangerous)
                .moves(moves)
                .count(fewest, fewest + more)
        },
    );
    prop::collection::vec(species, 0..6).prop_map(|species| Board::new(species).unwrap())
}

/// Generates a setting. One in four has a large grid and a long sight radius, for which coordinates
/// and distances overflow a byte.
fn setting() -> impl Strategy<Value = Setting> {
    let d_and_r = prop_oneof![3 => (1..20_u32, 2.01..9.0), 1 => (100..400_u32, 20.0..300.0)];
    let n = 1..6_usize;
    let rules = prop::sample::select(Rules::ALL);
    let rescue_penalty = 0..2000_u32;
    (d_and_r, n, rules, rescue_penalty).prop_map(|((d, r), n, rules, rescue_penalty)| {
        Setting::new(d, r, n)
            .unwrap()
            .with_rules(rules)
            .with_rescue_penalty(rescue_penalty)
    })
}

/// Returns the sum of the losses in `outcome` that belong to `species` and have the given cause.
fn loss(outcome: &Outcome, species: usize, cause: Cause) -> Points {
    outcome
        .losses
        .iter()
        .filter(|loss| loss.species == Some(species) && loss.cause == cause)
        .map(|loss| loss.points)
        .sum()
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(96)
    })]

    #[test]
    fn the_engine_agrees_with_the_reference(
        board in board(),
        setting in setting(),
        seed in any::<u64>(),
    ) {
        let dive = Dive::new(&board, setting, seed);
        let blind_team = Team::new(|_| Eastward::default()).with_senses(Senses::Blind);
        for team in [Scrambler::team(), blind_team] {
            let outcome = dive.play(&team).unwrap();
            let results: Vec<_> = outcome
                .snorkelers
                .iter()
                .map(|snorkeler| (snorkeler.score().to_f64(), snorkeler.end))
                .collect();
            prop_assert_eq!(results, reference::play(dive.ocean(), &setting, seed, &team));
        }
    }

    #[test]
    fn the_score_is_the_sum_of_its_parts_and_recording_changes_nothing(
        board in board(),
        setting in setting(),
        seed in any::<u64>(),
    ) {
        let dive = Dive::new(&board, setting, seed);
        let mut event_total = Points::ZERO;
        let mut add_events = |frame: &Frame| {
            for event in frame.events() {
                event_total += event.earned - event.penalty;
            }
        };
        let outcome = dive.play_recorded(&Scrambler::team(), &mut add_events).unwrap();

        let snorkeler_total = outcome.snorkelers.iter().map(|snorkeler| snorkeler.score()).sum();
        prop_assert_eq!(outcome.score, snorkeler_total);
        prop_assert_eq!(outcome.score, event_total - outcome.rescue);
        prop_assert!(outcome.earned + outcome.never_found <= outcome.ceiling);
        prop_assert_eq!(outcome, dive.play(&Scrambler::team()).unwrap());
    }

    #[test]
    fn the_losses_add_up_to_the_gap_exactly(
        board in board(),
        setting in setting(),
        seed in any::<u64>(),
        failure_minute in 0..481_u32,
    ) {
        let dive = Dive::new(&board, setting, seed);
        let mut earned = vec![Points::ZERO; board.species().len()];
        let mut penalties = earned.clone();
        let mut add_events = |frame: &Frame| {
            for event in frame.events() {
                let species = dive.ocean().creatures()[event.creature].species;
                earned[species] += event.earned;
                penalties[species] += event.penalty;
            }
        };
        let completed = dive.play_recorded(&Scrambler::team(), &mut add_events).unwrap();

        for (species, stock) in dive.tariff().stocks().iter().enumerate() {
            let lost = |cause| loss(&completed, species, cause);
            let not_earned = stock.ceiling() * setting.n() - earned[species];
            prop_assert_eq!(lost(Cause::NeverFound) + lost(Cause::NotReached), not_earned);
            prop_assert_eq!(lost(Cause::Danger), penalties[species]);
        }

        let failing_team = Team::new(move |_| Eastward { fails_at: Some(failure_minute) });
        let ending = dive.play_out(&failing_team, None).unwrap();
        let at_failure = ending.failure.unwrap().outcome_so_far;
        for outcome in [completed, ending.outcome, at_failure] {
            prop_assert!(outcome.losses.iter().all(|loss| loss.points > Points::ZERO));
            let total_loss = outcome.losses.iter().map(|loss| loss.points).sum();
            prop_assert_eq!(outcome.ceiling - outcome.score, total_loss);
        }
    }

    #[test]
    fn creatures_do_not_depend_on_the_strategy_n_r_or_rules(
        board in board(),
        first in setting(),
        second in setting(),
        seed in any::<u64>(),
    ) {
        let second = Setting::new(first.d(), second.r(), second.n())
            .unwrap()
            .with_rules(second.rules());
        let creature_cells = |setting, team| {
            let mut cells = Vec::new();
            let mut record = |frame: &Frame| {
                cells.extend(frame.creatures().map(|creature| creature.cell));
            };
            Dive::new(&board, setting, seed).play_recorded(&team, &mut record).unwrap();
            cells
        };
        prop_assert_eq!(
            creature_cells(first, Scrambler::team()),
            creature_cells(second, Team::new(|_| Eastward::default()))
        );
    }
}

fn clam_dive(rules: Rules) -> Dive {
    let board = Board::new([Species::new("Clam", 4).count(1, 50)]).unwrap();
    let setting = Setting::new(5, 3.0, 2).unwrap().with_rules(rules);
    Dive::new(&board, setting, 3)
}

#[test]
fn only_standard_briefs_the_exact_counts() {
    let briefed_range = |dive: &Dive| {
        let clams = &dive.briefing().species()[0];
        clams.min_count..=clams.max_count
    };
    let standard = clam_dive(Rules::Standard);
    let count = standard.ocean().counts()[0];
    assert_eq!(briefed_range(&standard), count..=count);
    assert_eq!(briefed_range(&clam_dive(Rules::Classic)), 1..=50);
}

#[test]
fn muting_drops_every_letter() {
    let letters = |muted| {
        let mut letters = 0;
        let mut count = |frame: &Frame| letters += frame.letters().iter().flatten().count();
        clam_dive(Rules::Standard)
            .muted(muted)
            .play_recorded(&Scrambler::team(), &mut count)
            .unwrap();
        letters
    };
    assert!(letters(false) > 100);
    assert_eq!(letters(true), 0);
}

#[test]
fn a_fault_names_the_snorkeler_and_the_minute() {
    let team = Team::new(|seat| match seat.index() {
        1 => Eastward { fails_at: Some(9) },
        _ => Eastward::default(),
    });
    let error = clam_dive(Rules::Standard).play(&team).unwrap_err();
    assert!(
        matches!(
            error,
            DiveError::Snorkeler {
                snorkeler: 1,
                minute: 9,
                ..
            }
        ),
        "{error}"
    );
}

#[test]
fn a_fixed_seed_always_gives_the_same_seats() {
    let first_draws: Vec<u32> = Seat::all(1)
        .take(2)
        .map(|seat| seat.rng().next_u32())
        .collect();
    assert_eq!(first_draws, [39_435_003, 1_486_922_828]);
}
