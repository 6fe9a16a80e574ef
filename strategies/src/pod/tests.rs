//! Tests of `pod`'s behaviour. Most of them check one skill in a small ocean whose creatures follow
//! a script.

use super::{Context, ConventionChoice, Parameters, Pod, team_with};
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

/// Returns a dive whose creatures follow `scripts`.
fn scripted(setting: Setting, species: &[Species], scripts: &[Script]) -> Dive {
    let board = Board::new(species.to_vec()).unwrap();
    let ocean = Ocean::scripted(&board, setting.grid(), scripts).unwrap();
    Dive::in_ocean(ocean, setting, 1).unwrap()
}

/// Returns the script of a creature that stays at (`x`, `y`).
fn fixed(species: usize, x: i32, y: i32) -> Script {
    Script::new(species, Cell::new(x, y), [])
}

/// Returns the script of a creature that takes `length` steps in each direction of `legs`, and then
/// repeats that round until the dive ends.
fn patrol(species: usize, start: Cell, legs: &[Direction], length: usize) -> Script {
    let steps = legs
        .iter()
        .cycle()
        .flat_map(|&leg| std::iter::repeat_n(leg, length));
    Script::new(species, start, steps.take(240))
}

/// Plays `dive` with `pod`, shows each minute to `recorder`, and checks that nobody is stranded.
/// Each of `assignments` changes a parameter from its default, and reads `name=value`.
fn watch(dive: &Dive, assignments: &[&str], mut recorder: impl FnMut(&Frame)) -> Outcome {
    let mut values = Pod.parameters(dive.briefing().setting().rules()).defaults();
    for assignment in assignments {
        values.assign(assignment).unwrap();
    }

    let team = Pod.team(dive.briefing(), &values);
    let outcome = dive.play_recorded(&team, &mut recorder).unwrap();
    assert_eq!(outcome.stranded, 0);
    outcome
}

/// Plays `dive` with `pod`'s defaults, and checks that nobody is stranded.
fn play(dive: &Dive) -> Outcome {
    watch(dive, &[], |_| {})
}

/// Returns the context that `pod` has for `dive` with its default parameters.
fn default_context(dive: &Dive) -> Context {
    let values = Pod.parameters(dive.briefing().setting().rules()).defaults();
    let parameters = Parameters::read(&values);
    Context::new(dive.briefing(), parameters, ConventionChoice::Words)
}

/// Returns whether `diver` says that she is following a prize for her teammates.
fn is_following(frame: &Frame, diver: usize) -> bool {
    frame.note(diver).unwrap().text.starts_with("following")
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
    let setting = setting(12, 5.0, 1, Rules::Standard);
    for (x, y) in [(12, 12), (-12, 12), (12, -12), (-12, -12)] {
        let outcome = play(&scripted(setting, &[treasure()], &[fixed(0, x, y)]));
        assert_eq!(outcome.score, outcome.ceiling, "({x}, {y})");
    }
}

#[test]
fn prospects_spread_the_team_out() {
    let setting = setting(40, 5.0, 4, Rules::Standard);
    let dive = scripted(setting, &[treasure()], &[fixed(0, 40, 40)]);
    watch(&dive, &[], |frame| {
        if frame.minute() != 40 {
            return;
        }
        let cells = frame.snorkelers();
        for (index, one) in cells.iter().enumerate() {
            for &other in &cells[..index] {
                assert!(one.distance_squared(other) > 100, "{cells:?}");
            }
        }
    });
}

#[test]
fn a_fixed_prize_is_announced_once_and_everyone_comes() {
    // A species' letter gives no position, so with it one diver may look in the wrong place.
    for (r, convention, word_length, points_missed) in [
        (4.0, "convention=words", 2, 0),
        (9.0, "convention=words", 2, 0),
        (4.0, "convention=species", 1, 1000),
    ] {
        let setting = setting(25, r, 6, Rules::Standard);
        let dive = scripted(setting, &[treasure()], &[fixed(0, 15, -9)]);

        let mut letters = 0;
        let outcome = watch(&dive, &[convention], |frame| {
            // The letters of minute 0 only test the iSnork.
            if frame.minute() > 0 {
                letters += frame.letters().iter().flatten().count();
            }
        });

        assert!(
            outcome.score + Points::whole(points_missed) >= outcome.ceiling,
            "r = {r}, {convention}"
        );
        assert!(
            (1..=2 * word_length).contains(&letters),
            "{letters} letters"
        );
    }
}

#[test]
fn a_muted_team_stops_relying_on_each_other() {
    let setting = setting(12, 5.0, 4, Rules::Standard);
    let dive = scripted(setting, &[treasure()], &[fixed(0, 9, -9)]);
    let outcome = play(&dive.muted(true));
    assert_eq!(outcome.score, outcome.ceiling);
}

#[test]
fn a_moving_prize_is_followed_until_everyone_has_seen_it() {
    let whale = Species::new("Whale", 1000).moves(true);
    let circuit = patrol(0, Cell::new(12, 12), &[East, North, West, South], 10);
    let dive = scripted(setting(30, 5.0, 8, Rules::Classic), &[whale], &[circuit]);

    let mut minutes_followed = 0;
    let outcome = watch(&dive, &["shadow_gain=1"], |frame| {
        minutes_followed += (0..8).filter(|&diver| is_following(frame, diver)).count();
    });

    assert_eq!(outcome.score, outcome.ceiling);
    assert!(
        (10..300).contains(&minutes_followed),
        "{minutes_followed} minutes"
    );
}

#[test]
fn a_wall_of_hazards_is_swum_round() {
    let species = [treasure(), mines(3)];
    let mut scripts = vec![fixed(0, 14, 0)];
    scripts.extend([-3, 0, 3].map(|y| fixed(1, 5, y)));

    for &rules in Rules::ALL {
        let outcome = play(&scripted(setting(15, 4.0, 3, rules), &species, &scripts));
        assert_eq!(outcome.score, outcome.ceiling, "{rules}");
        assert_eq!(outcome.danger, Points::ZERO, "{rules}");
    }
}

#[test]
fn a_toll_that_cannot_be_avoided_is_paid_only_for_a_prize_that_is_worth_it() {
    let setting = setting(10, 5.0, 1, Rules::Classic);
    // The mine lies under the boat, so every cell beside the boat is too close to it.
    let scripts = [fixed(0, 8, 0), fixed(1, 0, 0)];
    let score = |prize: u32| {
        let species = [Species::new("Treasure", prize), mines(1)];
        play(&scripted(setting, &species, &scripts)).score
    };

    assert!(score(2000) > Points::whole(1000));
    assert_eq!(score(20), Points::ZERO);
}

#[test]
fn a_shark_that_patrols_across_the_boat_is_dodged() {
    // At r = 3 the shark can drive the diver away from the boat, until she has to turn and meet it
    // to get home. So the last 20 minutes are not checked there.
    for (r, safe_until) in [(3.0, 460), (6.0, 480)] {
        let crossing = patrol(0, Cell::new(-11, 0), &[East, West], 22);
        let dive = scripted(setting(12, r, 1, Rules::Standard), &[shark()], &[crossing]);
        watch(&dive, &[], |frame| {
            if frame.minute() == safe_until {
                assert_eq!(frame.happiness(0), Points::whole(100), "r = {r}");
            }
        });
    }
}

#[test]
fn a_creature_seen_from_the_boat_is_worth_stepping_off_for() {
    let setting = setting(10, 5.0, 1, Rules::Classic);
    let outcome = play(&scripted(setting, &[mines(1)], &[fixed(0, 3, 0)]));
    assert_eq!(outcome.score, Points::whole(50));
}

#[test]
fn a_hazard_beside_the_boat_does_not_keep_her_from_a_prize_in_sight() {
    let setting = setting(10, 5.0, 1, Rules::Classic);
    for (prize, mine) in [
        (Cell::new(-2, -4), Cell::new(1, -2)),
        (Cell::new(1, 3), Cell::new(-1, 0)),
        (Cell::new(0, 2), Cell::new(0, -2)),
    ] {
        let scripts = [fixed(0, prize.x, prize.y), fixed(1, mine.x, mine.y)];
        let outcome = play(&scripted(setting, &[treasure(), mines(1)], &scripts));
        assert!(outcome.score >= Points::whole(1000), "{prize}, {mine}");
    }
}

#[test]
fn a_dense_swarm_is_watched_from_beside_the_boat() {
    let board = Board::new([shark().count(60, 60), treasure()]).unwrap();
    let setting = setting(14, 4.0, 2, Rules::Classic);
    let total: Points = (0..12)
        .map(|seed| play(&Dive::new(&board, setting, seed)).score)
        .sum();
    // Each of 2 divers earns over 100 points a dive, on average over 12 dives.
    assert!(total > Points::whole(12 * 2 * 100));
}

#[test]
fn a_crowd_round_the_boat_keeps_her_aboard_unless_a_prize_is_worth_the_toll() {
    let crowd = Species::new("Sprat", 1).dangerous(true).count(300, 300);
    let score = |species: Vec<Species>| {
        let board = Board::new(species).unwrap();
        play(&Dive::new(&board, setting(4, 6.0, 1, Rules::Classic), 1)).score
    };

    assert_eq!(score(vec![crowd.clone()]), Points::ZERO);
    assert!(score(vec![crowd, treasure()]) > Points::whole(500));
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
    let mut minutes_in_sight = 0;
    let mut score = Points::ZERO;
    for shift in 0..10 {
        let start = Cell::new(shift - 18, 9 + shift);
        let circuit = patrol(0, start, &[East, South, West, North], 26);
        let dive = scripted(setting(30, 3.0, 8, Rules::Classic), &[shark()], &[circuit]);

        let outcome = watch(&dive, &[], |frame| {
            let keeps_in_sight =
                |diver| is_following(frame, diver) && frame.in_sight(diver).count() == 1;
            if (0..8).any(keeps_in_sight) {
                minutes_in_sight += 1;
            }
        });
        score += outcome.score;
    }

    // On average over the 10 dives, the shark is followed for 10 minutes and pays 200 points.
    assert!(minutes_in_sight >= 10 * 10, "{minutes_in_sight} minutes");
    assert!(score > Points::whole(10 * 200), "{score}");
}

#[test]
fn no_word_names_a_cell_outside_the_ocean() {
    let board = Board::new(vec![Species::new("Turtle", 90).moves(true); 40]).unwrap();
    let mut rounded_past_edge = 0;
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
            if !grid.contains(sender + heard.report.offset.unwrap()) {
                rounded_past_edge += 1;
            }
        });
    }
    assert!(
        rounded_past_edge > 0,
        "no position was rounded past the edge"
    );
}

#[test]
fn with_nothing_left_to_gain_she_shelters() {
    let crossing = patrol(0, Cell::new(-6, 4), &[East, West], 12);
    let dive = scripted(setting(12, 5.0, 1, Rules::Classic), &[shark()], &[crossing]);
    let outcome = watch(&dive, &[], |frame| {
        if frame.minute() >= 200 {
            assert_eq!(frame.snorkelers(), [Cell::BOAT]);
        }
    });
    assert_eq!(outcome.score, Points::whole(100));
}

#[test]
fn every_team_splits_into_squads_that_agree() {
    for n in [1, 32, 33, 41, 200, 1000] {
        let dive = scripted(setting(5, 3.0, n, Rules::Standard), &[], &[]);
        let context = default_context(&dive);
        for index in 0..n {
            let squad = context.squad_of(index);
            assert!(squad.contains(&index));
            assert!(squad.len() <= 32);
            assert_eq!(context.squad_of(squad.start), squad);
        }
    }
}

/// Returns the sets of SIMD instructions to compare with the one that is chosen by default.
fn simd_levels() -> Vec<Level> {
    let portable = vec![Level::fallback(), Level::baseline()];
    #[cfg(target_arch = "x86_64")]
    let optional = [
        Level::new().as_sse4_2().map(Level::Sse4_2),
        Level::new().as_avx2().map(Level::Avx2),
    ];
    #[cfg(not(target_arch = "x86_64"))]
    let optional: [Option<Level>; 0] = [];

    let supported = optional.into_iter().flatten();
    portable.into_iter().chain(supported).collect()
}

#[test]
fn every_simd_level_plays_the_same_dive() {
    for (seed, &rules) in (0..12).zip(Rules::ALL.iter().cycle()) {
        let r = 3.0 + (seed % 3) as f64;
        let dive = Dive::new(&Board::generate(seed), setting(25, r, 3, rules), seed);
        let cells_visited = |simd_level| {
            let team = team_with(Context {
                simd_level,
                ..default_context(&dive)
            });
            let mut cells = Vec::new();
            let mut record = |frame: &Frame| cells.extend_from_slice(frame.snorkelers());
            dive.play_recorded(&team, &mut record).unwrap();
            cells
        };

        let expected = cells_visited(Level::new());
        for level in simd_levels() {
            assert!(cells_visited(level) == expected, "seed {seed}, {level:?}");
        }
    }
}
