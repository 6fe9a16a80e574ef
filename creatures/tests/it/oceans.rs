//! Checks the statistics of placement and of the walk, the forecast's accuracy, the oceans of fixed
//! seeds, and the errors for invalid boards and scripts.

use creatures::{
    Board, BoardError, Forecast, Ocean, Script, ScriptError, Species, decode_step, turn_probability,
};
use ocean_core::{Cell, Direction, Grid, LAST_MINUTE};
use std::collections::BTreeMap;

/// Returns an ocean of `count` moving creatures on a grid of size `d`.
fn ocean_of_movers(count: u32, d: u32) -> Ocean {
    let board = Board::new([Species::new("Wrasse", 1).moves(true).count(count, count)]).unwrap();
    Ocean::generate(&board, Grid::new(d).unwrap(), 1)
}

/// One completed step of a creature.
#[derive(Clone, Copy)]
struct Step {
    from: Cell,
    direction: Direction,
    end_minute: u32,
}

/// Returns every step that one creature completes during the dive.
fn steps(ocean: &Ocean, creature: usize) -> Vec<Step> {
    let mut steps = Vec::new();
    for (from, end_minute) in ocean.path(creature).zip(1..=LAST_MINUTE) {
        if let Some(direction) = decode_step(ocean.step_codes(end_minute)[creature]) {
            steps.push(Step {
                from,
                direction,
                end_minute,
            });
        }
    }
    steps
}

/// Asserts that `hits` out of `draws` is within 4.5 standard errors of the probability `chance`.
#[track_caller]
fn assert_frequency(hits: usize, draws: usize, chance: f64) {
    let standard_error = (chance * (1.0 - chance) / draws as f64).sqrt();
    let observed = hits as f64 / draws as f64;
    assert!(
        (observed - chance).abs() <= 4.5 * standard_error,
        "{hits} of {draws}, but the chance is {chance}"
    );
}

#[test]
fn turns_have_their_frequencies_in_open_water_at_edges_and_in_corners() {
    assert_eq!(turn_probability(Direction::East, Direction::East), 0.79);
    assert_eq!(turn_probability(Direction::East, Direction::West), 0.03);

    // For each region of the grid and each facing, count the directions of the next step.
    let ocean = ocean_of_movers(3000, 2);
    let mut counts: BTreeMap<(Cell, Direction), [usize; 8]> = BTreeMap::new();
    for creature in 0..3000 {
        for pair in steps(&ocean, creature).windows(2) {
            let (previous, next) = (pair[0], pair[1]);
            // With d = 2, rounding towards 0 to an even number groups the cells by the edges
            // that they touch.
            let region = Cell::new(next.from.x / 2 * 2, next.from.y / 2 * 2);
            counts.entry((region, previous.direction)).or_default()[next.direction.index()] += 1;
        }
    }
    // A creature can arrive in open water from 8 directions, at each edge from 5, and in each
    // corner from 3.
    assert_eq!(counts.len(), 8 + 4 * 5 + 4 * 3);

    for ((region, facing), counts) in counts {
        let weight = |next| match ocean.grid().step(region, next) {
            Some(_) => turn_probability(facing, next),
            None => 0.0,
        };
        let total_weight: f64 = Direction::ALL.map(weight).iter().sum();
        let draws = counts.iter().sum();
        for next in Direction::ALL {
            assert_frequency(counts[next.index()], draws, weight(next) / total_weight);
        }
    }
}

#[test]
fn steps_follow_back_to_back_to_the_end_and_stay_on_the_grid() {
    for d in [1, 30, 1000] {
        let ocean = ocean_of_movers(50, d);
        for creature in 0..50 {
            let mut minute = 0;
            for step in steps(&ocean, creature) {
                assert_eq!(step.end_minute, minute + step.direction.minutes());
                assert!(ocean.grid().step(step.from, step.direction).is_some());
                minute = step.end_minute;
            }
            assert!(minute + 3 > LAST_MINUTE);
        }
    }
}

#[test]
fn counts_and_starting_cells_are_uniform() {
    let board = Board::new([Species::new("Clam", 1).count(2, 5)]).unwrap();
    let oceans: Vec<Ocean> = (0..4000)
        .map(|seed| Ocean::generate(&board, Grid::new(1).unwrap(), seed))
        .collect();

    for count in 2..=5 {
        let hits = oceans
            .iter()
            .filter(|ocean| ocean.counts() == [count])
            .count();
        assert_frequency(hits, 4000, 0.25);
    }
    for x in -1..=1 {
        for y in -1..=1 {
            let stays_there = |ocean: &&Ocean| ocean.path(0).all(|cell| cell == Cell::new(x, y));
            let hits = oceans.iter().filter(stays_there).count();
            assert_frequency(hits, 4000, 1.0 / 9.0);
        }
    }
}

#[test]
fn first_steps_are_uniform() {
    let ocean = ocean_of_movers(4000, 1000);
    let mut counts = [0; 8];
    for creature in 0..4000 {
        let first_step = steps(&ocean, creature)[0];
        counts[first_step.direction.index()] += 1;
    }
    for hits in counts {
        assert_frequency(hits, 4000, 0.125);
    }
}

#[test]
fn the_forecast_is_near_the_real_walk() {
    let ocean = ocean_of_movers(4000, 1000);
    for minutes in [10, 30, 120] {
        let (mut drift, mut variance) = (0.0, 0.0);
        for creature in 0..4000 {
            // Each creature is last seen in minute 100.
            let last_step = steps(&ocean, creature)
                .into_iter()
                .rfind(|step| step.end_minute <= 100)
                .unwrap();
            let heading = last_step.direction.offset();
            let path: Vec<Cell> = ocean.path(creature).collect();
            let moved = path[100 + minutes] - path[100];

            let dot_product = f64::from(moved.x * heading.x + moved.y * heading.y);
            let heading_length = f64::from(heading.x).hypot(heading.y.into());
            drift += dot_product / heading_length / 4000.0;
            variance += f64::from(moved.distance_squared(Cell::BOAT)) / 2.0 / 4000.0;
        }
        let forecast = Forecast::after(minutes as u32);
        assert!(
            (f64::from(forecast.drift) / drift - 1.0).abs() < 0.12,
            "{forecast:?}, drift {drift}"
        );
        assert!(
            (f64::from(forecast.variance) / variance - 1.0).abs() < 0.12,
            "{forecast:?}, variance {variance}"
        );
    }
}

#[test]
fn a_fixed_seed_always_gives_the_same_ocean_and_board() {
    let ocean = ocean_of_movers(2, 30);
    assert_eq!(ocean.creatures()[0].start, Cell::new(-21, 10));
    assert_eq!(ocean.path(0).last(), Some(Cell::new(-16, -8)));
    assert_eq!(ocean.creatures()[1].start, Cell::new(7, 15));
    assert_eq!(ocean.path(1).last(), Some(Cell::new(-19, -23)));

    let board = Board::generate(1);
    let first = &board.species()[0];
    assert_eq!(
        (first.happiness, first.min_count, first.max_count),
        (354, 1, 1)
    );
}

#[test]
fn generated_boards_are_valid_and_pay() {
    for seed in 0..300 {
        let board = Board::generate(seed);
        assert!(board.can_pay());
        assert_eq!(Board::new(board.species().to_vec()), Ok(board));
    }
}

#[test]
fn boards_past_the_limits_name_the_species() {
    let clam = || Species::new("Clam", 1);
    let error_for = |species: Species| Board::new([clam(), species]).unwrap_err();
    assert!(matches!(
        error_for(clam().count(3, 2)),
        BoardError::CountRange { index: 1, .. }
    ));
    assert!(matches!(
        error_for(clam().count(0, u32::MAX)),
        BoardError::TooManyCreatures { index: 1, .. }
    ));
    assert!(matches!(
        error_for(Species::new("Gold", 1_000_000_001)),
        BoardError::Happiness { index: 1, .. }
    ));
    assert_eq!(
        Board::new(std::iter::repeat_with(clam)),
        Err(BoardError::TooManySpecies)
    );
}

#[test]
fn bad_scripts_are_refused() {
    let board = Board::new([Species::new("Eel", 1).moves(true)]).unwrap();
    let error_for =
        |scripts: &[Script]| Ocean::scripted(&board, Grid::new(1).unwrap(), scripts).unwrap_err();
    let resting = |species| Script::new(species, Cell::BOAT, []);
    assert_eq!(error_for(&[resting(1)]), ScriptError::UnknownSpecies(0));
    assert_eq!(
        error_for(&[resting(0), resting(0)]),
        ScriptError::TooMany(1)
    );
    assert_eq!(
        error_for(&[Script::new(0, Cell::BOAT, [Direction::East; 2])]),
        ScriptError::OffGrid(0)
    );
}
