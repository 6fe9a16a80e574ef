//! The walk's frequencies, placement, the forecast, and what seeds mean.

use creatures::{
    Board, BoardError, Forecast, Ocean, Script, ScriptError, Species, decode_step, turn_probability,
};
use ocean_core::{Cell, Direction, Grid, LAST_MINUTE};
use std::collections::BTreeMap;

fn walkers(count: u32, d: u32) -> Ocean {
    let board = Board::new([Species::new("Wrasse", 1).moves(true).count(count, count)]).unwrap();
    Ocean::generate(&board, Grid::new(d).unwrap(), 1)
}

/// Each step of one creature: the cell that it left, its direction, and the minute it ended.
fn steps(ocean: &Ocean, creature: usize) -> Vec<(Cell, Direction, u32)> {
    let ends = ocean.path(creature).zip(1..=LAST_MINUTE);
    ends.filter_map(|(from, minute)| {
        Some((
            from,
            decode_step(ocean.step_codes(minute)[creature])?,
            minute,
        ))
    })
    .collect()
}

#[track_caller]
fn assert_frequency(hits: u32, draws: u32, chance: f64) {
    let error = (chance * (1.0 - chance) / f64::from(draws)).sqrt();
    let seen = f64::from(hits) / f64::from(draws);
    assert!(
        (seen - chance).abs() <= 4.5 * error,
        "{hits} of {draws}, but the chance is {chance}"
    );
}

#[test]
fn turns_have_their_frequencies_in_open_water_at_walls_and_in_corners() {
    assert_eq!(turn_probability(Direction::East, Direction::East), 0.79);
    assert_eq!(turn_probability(Direction::East, Direction::West), 0.03);
    let ocean = walkers(3000, 2);
    let mut counts: BTreeMap<(Cell, Direction), [u32; 8]> = BTreeMap::new();
    for creature in 0..3000 {
        for pair in steps(&ocean, creature).windows(2) {
            // Halving groups the cells by the walls that they touch.
            let walls = Cell::new(pair[1].0.x / 2 * 2, pair[1].0.y / 2 * 2);
            counts.entry((walls, pair[0].1)).or_default()[pair[1].1.index()] += 1;
        }
    }
    assert_eq!(counts.len(), 8 + 4 * 5 + 4 * 3);
    for ((cell, facing), counts) in counts {
        let weight = |next| {
            ocean
                .grid()
                .step(cell, next)
                .map_or(0.0, |_| turn_probability(facing, next))
        };
        let total: f64 = Direction::ALL.map(weight).iter().sum();
        for next in Direction::ALL {
            assert_frequency(
                counts[next.index()],
                counts.iter().sum(),
                weight(next) / total,
            );
        }
    }
}

#[test]
fn steps_follow_back_to_back_to_the_end_and_stay_on_the_grid() {
    for d in [1, 30, 1000] {
        let ocean = walkers(50, d);
        for creature in 0..50 {
            let mut free = 0;
            for (from, step, minute) in steps(&ocean, creature) {
                assert_eq!(minute, free + step.minutes());
                assert!(ocean.grid().step(from, step).is_some());
                free = minute;
            }
            assert!(free + 3 > LAST_MINUTE);
        }
    }
}

#[test]
fn counts_cells_and_first_steps_are_uniform() {
    let board = Board::new([Species::new("Clam", 1).count(2, 5)]).unwrap();
    let oceans: Vec<Ocean> = (0..4000)
        .map(|seed| Ocean::generate(&board, Grid::new(1).unwrap(), seed))
        .collect();
    for count in 2..=5 {
        assert_frequency(
            oceans
                .iter()
                .filter(|ocean| ocean.counts() == [count])
                .count() as u32,
            4000,
            0.25,
        );
    }
    for cell in Direction::ALL
        .map(Direction::offset)
        .into_iter()
        .chain([Cell::BOAT])
    {
        let stays_there = |ocean: &&Ocean| ocean.path(0).all(|there| there == cell);
        assert_frequency(
            oceans.iter().filter(stays_there).count() as u32,
            4000,
            1.0 / 9.0,
        );
    }
    let ocean = walkers(4000, 1000);
    let first_steps: Vec<Direction> = (0..4000)
        .map(|creature| steps(&ocean, creature)[0].1)
        .collect();
    for direction in Direction::ALL {
        assert_frequency(
            first_steps
                .iter()
                .filter(|&&step| step == direction)
                .count() as u32,
            4000,
            0.125,
        );
    }
}

#[test]
fn the_forecast_is_near_the_real_walk() {
    let ocean = walkers(4000, 1000);
    for minutes in [10, 30, 120] {
        let (mut drift, mut variance) = (0.0, 0.0);
        for creature in 0..4000 {
            let (_, heading, _) = *steps(&ocean, creature)
                .iter()
                .rfind(|step| step.2 <= 100)
                .unwrap();
            let path: Vec<Cell> = ocean.path(creature).collect();
            let (moved, ahead) = (path[100 + minutes] - path[100], heading.offset());
            drift += f64::from(moved.x * ahead.x + moved.y * ahead.y)
                / f64::from(ahead.x).hypot(ahead.y.into())
                / 4000.0;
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
fn seeds_keep_their_meaning() {
    let ocean = walkers(2, 30);
    let ends = [0, 1].map(|creature| {
        (
            ocean.creatures()[creature].start,
            ocean.path(creature).last().unwrap(),
        )
    });
    assert_eq!(
        ends,
        [
            (Cell::new(-21, 10), Cell::new(-16, -8)),
            (Cell::new(7, 15), Cell::new(-19, -23))
        ]
    );
    let first = Board::generate(1).species()[0].clone();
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
    let fault = |species: Species| Board::new([clam(), species]).unwrap_err();
    assert!(matches!(
        fault(clam().count(3, 2)),
        BoardError::CountRange { index: 1, .. }
    ));
    assert!(matches!(
        fault(clam().count(0, u32::MAX)),
        BoardError::TooManyCreatures { index: 1, .. }
    ));
    assert!(matches!(
        fault(Species::new("Gold", 1_000_000_001)),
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
    let fault =
        |scripts: &[Script]| Ocean::scripted(&board, Grid::new(1).unwrap(), scripts).unwrap_err();
    let resting = |species| Script::new(species, Cell::BOAT, []);
    assert_eq!(fault(&[resting(1)]), ScriptError::UnknownSpecies(0));
    assert_eq!(fault(&[resting(0), resting(0)]), ScriptError::TooMany(1));
    assert_eq!(
        fault(&[Script::new(0, Cell::BOAT, [Direction::East; 2])]),
        ScriptError::OffGrid(0)
    );
}
