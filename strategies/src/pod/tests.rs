//! Each concern in a small scripted ocean.

use super::{Context, Parameters, Pod, team_with};
use creatures::{Board, Ocean, Script, Species};
use fearless_simd::Level;
use isnork_dive::{Dive, Frame, Outcome};
use isnork_protocol::{History, Listener};
use isnork_snorkeler::Direction::{self, East, North, South, West};
use isnork_snorkeler::{Cell, Rules, Setting, Strategy};
use scoring::Points;

fn setting(d: u32, r: f64, n: usize, rules: Rules) -> Setting {
    Setting::new(d, r, n).unwrap().with_rules(rules)
}

fn scripted(setting: Setting, species: &[Species], scripts: &[Script]) -> Dive {
    let board = Board::new(species.to_vec()).unwrap();
    Dive::in_ocean(
        Ocean::scripted(&board, setting.grid(), scripts).unwrap(),
        setting,
        1,
    )
    .unwrap()
}

fn fixed(species: usize, x: i32, y: i32) -> Script {
    Script::new(species, Cell::new(x, y), [])
}

/// Goes round and round, `length` steps along each of `legs`.
fn patrol(species: usize, start: (i32, i32), legs: &[Direction], length: usize) -> Script {
    let steps = legs
        .iter()
        .cycle()
        .flat_map(|&leg| std::iter::repeat_n(leg, length));
    Script::new(species, Cell::new(start.0, start.1), steps.take(240))
}

fn watch(dive: &Dive, assignments: &[&str], mut recorder: impl FnMut(&Frame)) -> Outcome {
    let mut values = Pod.parameters(dive.briefing().setting().rules()).defaults();
    assignments
        .iter()
        .for_each(|assignment| values.assign(assignment).unwrap());
    let outcome = dive
        .play_recorded(&Pod.team(dive.briefing(), &values), &mut recorder)
        .unwrap();
    assert_eq!(outcome.stranded, 0);
    outcome
}

fn play(dive: &Dive) -> Outcome {
    watch(dive, &[], |_| {})
}

fn treasure() -> Species {
    Species::new("Treasure", 1000)
}

fn mines(count: u32) -> Species {
    Species::new("Mine", 50).dangerous(true).count(count, count)
}

fn shark() -> Species {
    Species::new("Shark", 100).dangerous(true).moves(true)
}

#[test]
fn routes_reach_every_corner() {
    for (x, y) in [(12, 12), (-12, 12), (12, -12), (-12, -12)] {
        let outcome = play(&scripted(
            setting(12, 5.0, 1, Rules::Standard),
            &[treasure()],
            &[fixed(0, x, y)],
        ));
        assert_eq!(outcome.score, outcome.ceiling, "({x}, {y})");
    }
}

#[test]
fn prospects_spread_the_team_out() {
    let dive = scripted(
        setting(40, 5.0, 4, Rules::Standard),
        &[treasure()],
        &[fixed(0, 40, 40)],
    );
    watch(&dive, &[], |frame| {
        let cells = frame.snorkelers();
        let pairs = (0..4)
            .flat_map(|one| (0..one).map(move |other| cells[one].distance_squared(cells[other])));
        assert!(
            frame.minute() != 40 || pairs.min().unwrap() > 100,
            "{cells:?}"
        );
    });
}

#[test]
fn a_fixed_prize_is_announced_once_and_everyone_comes() {
    for (r, convention, most_letters) in [
        (4.0, "convention=words", 2),
        (9.0, "convention=words", 2),
        (4.0, "convention=species", 1),
    ] {
        let dive = scripted(
            setting(25, r, 6, Rules::Standard),
            &[treasure()],
            &[fixed(0, 15, -9)],
        );
        let mut letters = 0;
        // Minute 0 has the test letters.
        let outcome = watch(&dive, &[convention], |frame| {
            letters += frame
                .letters()
                .iter()
                .flatten()
                .filter(|_| frame.minute() > 0)
                .count()
        });
        // A species' letter has no position, so one diver may look in the wrong place.
        let may_miss = Points::whole(if most_letters == 1 { 1000 } else { 0 });
        assert!(
            outcome.score + may_miss >= outcome.ceiling,
            "r = {r}, {convention}"
        );
        assert!(
            (1..=2 * most_letters).contains(&letters),
            "{letters} letters"
        );
    }
}

#[test]
fn a_muted_team_stops_relying_on_each_other() {
    let dive = scripted(
        setting(12, 5.0, 4, Rules::Standard),
        &[treasure()],
        &[fixed(0, 9, -9)],
    );
    let outcome = play(&dive.muted(true));
    assert_eq!(outcome.score, outcome.ceiling);
}

#[test]
fn a_moving_prize_is_followed_until_everyone_has_seen_it() {
    let whale = Species::new("Whale", 1000).moves(true);
    let dive = scripted(
        setting(30, 5.0, 8, Rules::Classic),
        &[whale],
        &[patrol(0, (12, 12), &[East, North, West, South], 10)],
    );
    let mut minutes_followed = 0;
    let outcome = watch(&dive, &["shadow_gain=1"], |frame| {
        minutes_followed += (0..8)
            .filter(|&diver| frame.note(diver).unwrap().text.starts_with("following"))
            .count();
    });
    assert_eq!(outcome.score, outcome.ceiling);
    assert!(
        (10..300).contains(&minutes_followed),
        "{minutes_followed} minutes"
    );
}

#[test]
fn a_wall_of_hazards_is_swum_round() {
    let mut scripts = vec![fixed(0, 14, 0)];
    scripts.extend([-3, 0, 3].map(|y| fixed(1, 5, y)));
    for &rules in Rules::ALL {
        let outcome = play(&scripted(
            setting(15, 4.0, 3, rules),
            &[treasure(), mines(3)],
            &scripts,
        ));
        assert_eq!(
            (outcome.score, outcome.danger),
            (outcome.ceiling, Points::ZERO),
            "{rules}"
        );
    }
}

#[test]
fn a_toll_that_cannot_be_avoided_is_paid_only_for_a_prize_that_is_worth_it() {
    let score = |prize: u32| {
        let species = [Species::new("Treasure", prize), mines(1)];
        play(&scripted(
            setting(10, 5.0, 1, Rules::Classic),
            &species,
            &[fixed(0, 8, 0), fixed(1, 0, 0)],
        ))
        .score
    };
    assert!(score(2000) > Points::whole(1000));
    assert_eq!(score(20), Points::ZERO);
}

#[test]
fn a_shark_that_patrols_across_the_boat_is_dodged() {
    // At r = 3 it can drive her from the boat, until she must turn and meet it to get home.
    for (r, safe_until) in [(3.0, 460), (6.0, 480)] {
        let dive = scripted(
            setting(12, r, 1, Rules::Standard),
            &[shark()],
            &[patrol(0, (-11, 0), &[East, West], 22)],
        );
        watch(&dive, &[], |frame| {
            if frame.minute() == safe_until {
                assert_eq!(frame.happiness(0), Points::whole(100), "r = {r}");
            }
        });
    }
}

#[test]
fn a_creature_seen_from_the_boat_is_worth_stepping_off_for() {
    let outcome = play(&scripted(
        setting(10, 5.0, 1, Rules::Classic),
        &[mines(1)],
        &[fixed(0, 3, 0)],
    ));
    assert_eq!(outcome.score, Points::whole(50));
}

#[test]
fn a_hazard_beside_the_boat_does_not_keep_her_from_a_prize_in_sight() {
    for (prize, mine) in [((-2, -4), (1, -2)), ((1, 3), (-1, 0)), ((0, 2), (0, -2))] {
        let scripts = [fixed(0, prize.0, prize.1), fixed(1, mine.0, mine.1)];
        let outcome = play(&scripted(
            setting(10, 5.0, 1, Rules::Classic),
            &[treasure(), mines(1)],
            &scripts,
        ));
        assert!(outcome.score >= Points::whole(1000), "{prize:?}, {mine:?}");
    }
}

#[test]
fn a_dense_swarm_is_watched_from_beside_the_boat() {
    let board = Board::new([shark().count(60, 60), treasure()]).unwrap();
    let outcomes = (0..12).map(|seed| {
        play(&Dive::new(
            &board,
            setting(14, 4.0, 2, Rules::Classic),
            seed,
        ))
    });
    assert!(outcomes.map(|outcome| outcome.score).sum::<Points>() > Points::whole(12 * 2 * 100));
}

#[test]
fn a_crowd_round_the_boat_keeps_her_aboard_unless_a_prize_is_worth_the_toll() {
    let crowd = Species::new("Sprat", 1).dangerous(true).count(300, 300);
    let score = |species: &[Species]| {
        let board = Board::new(species.to_vec()).unwrap();
        play(&Dive::new(&board, setting(4, 6.0, 1, Rules::Classic), 1)).score
    };
    assert_eq!(score(std::slice::from_ref(&crowd)), Points::whole(0));
    assert!(score(&[crowd, treasure()]) > Points::whole(500));
}

#[test]
fn a_tiny_ocean_pays_more_than_staying_aboard() {
    let fish = Species::new("Fish", 50).moves(true).count(5, 5);
    let board = Board::new([shark(), fish]).unwrap();
    for (d, r) in [(2, 2.5), (2, 3.0), (3, 2.5), (4, 2.5)] {
        let score = |seed| play(&Dive::new(&board, setting(d, r, 1, Rules::Classic), seed)).score;
        let total: Points = (0..12).map(score).sum();
        assert!(total > Points::whole(12 * 60), "d = {d}, r = {r}: {total}");
    }
}

#[test]
fn at_short_sight_a_dangerous_prize_is_kept_in_sight_without_harm() {
    let (mut minutes_in_sight, mut score) = (0, Points::whole(0));
    for start in 0..10 {
        let dive = scripted(
            setting(30, 3.0, 8, Rules::Classic),
            &[shark()],
            &[patrol(
                0,
                (start - 18, 9 + start),
                &[East, South, West, North],
                26,
            )],
        );
        let outcome = watch(&dive, &[], |frame| {
            let is_following = |diver| frame.note(diver).unwrap().text.starts_with("following");
            minutes_in_sight += usize::from(
                (0..8).any(|diver| is_following(diver) && frame.in_sight(diver).count() == 1),
            );
        });
        score += outcome.score;
    }
    assert!(
        minutes_in_sight >= 10 * 10 && score > Points::whole(10 * 200),
        "{minutes_in_sight} minutes, {score}"
    );
}

#[test]
fn no_word_names_a_cell_outside_the_ocean() {
    let board = Board::new(vec![Species::new("Turtle", 90).moves(true); 40]).unwrap();
    let mut rounded_off = 0;
    for (seed, d) in (0..).zip(10..18) {
        let dive = Dive::new(&board, setting(d, 12.0, 3, Rules::Standard), seed);
        let team = Pod.team(dive.briefing(), &Pod.parameters(Rules::Standard).defaults());
        let mut history = History::new(3);
        let mut record = |frame: &Frame| {
            history.record_cells(frame.snorkelers());
            history.record_letters(frame.letters());
        };
        dive.play_recorded(&team, &mut record).unwrap();
        let grid = dive.briefing().setting().grid();
        Listener::new(0..3).catch_up(&**team.convention().unwrap(), &history, |heard| {
            assert!(grid.contains(heard.cell), "{heard:?}");
            let sender = history.cells_at(heard.minute)[heard.sender];
            rounded_off += usize::from(!grid.contains(sender + heard.report.offset.unwrap()));
        });
    }
    assert!(rounded_off > 0, "no position was rounded past the edge");
}

#[test]
fn with_nothing_left_to_gain_she_shelters() {
    let dive = scripted(
        setting(12, 5.0, 1, Rules::Classic),
        &[shark()],
        &[patrol(0, (-6, 4), &[East, West], 12)],
    );
    let outcome = watch(&dive, &[], |frame| {
        assert!(frame.minute() < 200 || frame.snorkelers() == [Cell::BOAT])
    });
    assert_eq!(outcome.score, Points::whole(100));
}

#[test]
fn every_team_splits_into_squads_that_agree() {
    for n in [1, 32, 33, 41, 200, 1000] {
        let dive = scripted(setting(5, 3.0, n, Rules::Standard), &[], &[]);
        let context = Context::new(
            dive.briefing(),
            Parameters::read(&Pod.parameters(Rules::Standard).defaults()),
            |_| None,
        );
        for index in 0..n {
            let squad = context.squad_of(index);
            assert!(
                squad.contains(&index)
                    && squad.len() <= 32
                    && context.squad_of(squad.start) == squad
            );
        }
    }
}

#[test]
fn every_vector_path_plays_the_same_dive() {
    let mut levels = vec![Level::fallback(), Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(
        [
            Level::new().as_sse4_2().map(Level::Sse4_2),
            Level::new().as_avx2().map(Level::Avx2),
        ]
        .into_iter()
        .flatten(),
    );
    for (seed, &rules) in (0..12).zip(Rules::ALL.iter().cycle()) {
        let dive = Dive::new(
            &Board::generate(seed),
            setting(25, 3.0 + (seed % 3) as f64, 3, rules),
            seed,
        );
        let paths = |simd_level| {
            let context = Context::new(
                dive.briefing(),
                Parameters::read(&Pod.parameters(rules).defaults()),
                |_| None,
            );
            let mut cells = Vec::new();
            let mut record = |frame: &Frame| cells.extend_from_slice(frame.snorkelers());
            dive.play_recorded(
                &team_with(Context {
                    simd_level,
                    ..context
                }),
                &mut record,
            )
            .unwrap();
            cells
        };
        let expected = paths(Level::new());
        assert!(
            levels.iter().all(|&level| paths(level) == expected),
            "seed {seed}"
        );
    }
}
