//! The engine against the reference engine, on random boards and settings.

use crate::reference;
use creatures::{Board, Species};
use isnork_dive::{Cause, Dive, DiveError, Frame};
use isnork_snorkeler::{
    Action, Direction, Fault, Letter, Rules, Seat, Senses, Setting, Snorkeler, Team, View,
};
use proptest::prelude::*;
use rand::RngCore;
use scoring::Points;

/// Acts on a digest of all that she has been shown, so any difference in a view changes the dive.
pub struct Scrambler {
    digest: u64,
    heading: Direction,
}

impl Scrambler {
    pub fn team() -> Team {
        Team::new(|seat| Self {
            digest: seat.rng().next_u64(),
            heading: Direction::North.turned(seat.index()),
        })
    }
}

impl Snorkeler for Scrambler {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        let mut absorb = |number: i64| {
            self.digest = (self.digest.rotate_left(23) ^ number as u64)
                .wrapping_mul(0x9E37_79B9_7F4A_7C15)
                | 1
        };
        absorb(view.can_step().into());
        for seen in view.creatures() {
            let heading = seen.heading.map_or(8, Direction::index);
            [
                seen.species as i64,
                seen.id.into(),
                seen.cell.x.into(),
                seen.cell.y.into(),
                heading as i64,
            ]
            .into_iter()
            .for_each(&mut absorb);
        }
        view.team_cells()
            .iter()
            .for_each(|cell| absorb((cell.x * 4096 + cell.y).into()));
        assert!(
            view.history().letters_at(view.minute()).is_empty(),
            "letters are readable a minute later"
        );
        for letter in view.history().letters_at(view.minute().saturating_sub(1)) {
            absorb(letter.map_or(26, Letter::index) as i64);
        }
        let draw = (self.digest >> 32) as usize;
        if draw.is_multiple_of(16) {
            self.heading = self.heading.turned(draw / 16);
        }
        Ok(
            Action::new((!draw.is_multiple_of(7)).then_some(self.heading))
                .pressing(Letter::from_index(draw % 40)),
        )
    }
}

/// Swims east for ever, or fails in the given minute.
struct Eastward(Option<u32>);

impl Snorkeler for Eastward {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        if self.0 == Some(view.minute()) {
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

/// Large grids and long sight are where coordinates overflow a byte.
fn setting() -> impl Strategy<Value = Setting> {
    let size = prop_oneof![3 => (1..20_u32, 2.01..9.0), 1 => (100..400_u32, 20.0..300.0)];
    (
        size,
        1..6_usize,
        prop::sample::select(Rules::ALL),
        0..2000_u32,
    )
        .prop_map(|((d, r), n, rules, rescue)| {
            Setting::new(d, r, n)
                .unwrap()
                .with_rules(rules)
                .with_rescue_penalty(rescue)
        })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(96) })]

    #[test]
    fn the_engine_agrees_with_the_reference(board in board(), setting in setting(), seed in any::<u64>()) {
        let dive = Dive::new(&board, setting, seed);
        for team in [Scrambler::team(), Team::new(|_| Eastward(None)).with_senses(Senses::Blind)] {
            let outcome = dive.play(&team).unwrap();
            let parts: Vec<_> = outcome.snorkelers.iter().map(|one| (one.score().to_f64(), one.end)).collect();
            prop_assert_eq!(parts, reference::play(dive.ocean(), &setting, seed, &team));
        }
    }

    #[test]
    fn the_team_is_the_sum_and_recording_changes_nothing(board in board(), setting in setting(), seed in any::<u64>()) {
        let dive = Dive::new(&board, setting, seed);
        let mut from_events = Points::ZERO;
        let mut add_up = |frame: &Frame| from_events += frame.events().iter().map(|event| event.earned - event.penalty).sum();
        let outcome = dive.play_recorded(&Scrambler::team(), &mut add_up).unwrap();
        prop_assert_eq!(outcome.score, outcome.snorkelers.iter().map(|one| one.score()).sum());
        prop_assert_eq!(outcome.score, from_events - outcome.rescue);
        prop_assert!(outcome.earned + outcome.never_found <= outcome.ceiling);
        prop_assert_eq!(outcome, dive.play(&Scrambler::team()).unwrap());
    }

    #[test]
    fn the_losses_add_up_to_the_gap_exactly(board in board(), setting in setting(), seed in any::<u64>(), minute in 0..481_u32) {
        let dive = Dive::new(&board, setting, seed);
        let mut by_species = vec![[Points::ZERO; 2]; board.species().len()];
        let mut add_up = |frame: &Frame| for event in frame.events() {
            let [earned, penalty] = &mut by_species[dive.ocean().creatures()[event.creature].species];
            (*earned, *penalty) = (*earned + event.earned, *penalty + event.penalty);
        };
        let whole = dive.play_recorded(&Scrambler::team(), &mut add_up).unwrap();
        for (species, [earned, penalty]) in by_species.into_iter().enumerate() {
            let lost = |is_danger| whole.losses.iter().filter(|it| it.species == Some(species) && (it.cause == Cause::Danger) == is_danger).map(|it| it.points).sum::<Points>();
            prop_assert_eq!([lost(false), lost(true)], [dive.tariff().stocks()[species].ceiling() * setting.n() - earned, penalty]);
        }
        let failed = dive.play_out(&Team::new(move |_| Eastward(Some(minute))), None).unwrap();
        for outcome in [whole, failed.outcome, failed.failure.unwrap().1] {
            prop_assert!(outcome.losses.iter().all(|it| it.points > Points::ZERO));
            prop_assert_eq!(outcome.ceiling - outcome.score, outcome.losses.iter().map(|it| it.points).sum());
        }
    }

    #[test]
    fn creatures_do_not_depend_on_the_strategy_n_r_or_rules(board in board(), one in setting(), other in setting(), seed in any::<u64>()) {
        let other = Setting::new(one.d(), other.r(), other.n()).unwrap().with_rules(other.rules());
        let cells = |setting, team| {
            let mut cells = Vec::new();
            let mut watch = |frame: &Frame| cells.extend(frame.creatures().map(|creature| creature.cell));
            Dive::new(&board, setting, seed).play_recorded(&team, &mut watch).unwrap();
            cells
        };
        prop_assert_eq!(cells(one, Scrambler::team()), cells(other, Team::new(|_| Eastward(None))));
    }
}

fn clams(rules: Rules) -> Dive {
    let board = Board::new([Species::new("Clam", 4).count(1, 50)]).unwrap();
    Dive::new(
        &board,
        Setting::new(5, 3.0, 2).unwrap().with_rules(rules),
        3,
    )
}

#[test]
fn only_standard_briefs_the_exact_counts() {
    let briefed = |dive: &Dive| {
        (
            dive.briefing().species()[0].min_count,
            dive.briefing().species()[0].max_count,
        )
    };
    let standard = clams(Rules::Standard);
    assert_eq!(
        briefed(&standard),
        (standard.ocean().counts()[0], standard.ocean().counts()[0])
    );
    assert_eq!(briefed(&clams(Rules::Classic)), (1, 50));
}

#[test]
fn muting_drops_every_letter() {
    let letters = |muted| {
        let mut letters = 0;
        let mut count = |frame: &Frame| letters += frame.letters().iter().flatten().count();
        clams(Rules::Standard)
            .muted(muted)
            .play_recorded(&Scrambler::team(), &mut count)
            .unwrap();
        letters
    };
    assert!(letters(false) > 100 && letters(true) == 0);
}

#[test]
fn a_fault_names_the_snorkeler_and_the_minute() {
    let team = Team::new(|seat| Eastward((seat.index() == 1).then_some(9)));
    let error = clams(Rules::Standard).play(&team).unwrap_err();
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
fn seats_keep_their_meaning() {
    let firsts: Vec<u32> = Seat::all(1)
        .take(2)
        .map(|seat| seat.rng().next_u32())
        .collect();
    assert_eq!(firsts, [39_435_003, 1_486_922_828]);
}
