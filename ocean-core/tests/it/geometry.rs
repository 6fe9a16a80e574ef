//! Checks distances, travel times and sight against their definitions in the rules.

use ocean_core::{Cell, Direction, GeometryError, Grid, Sight};
use proptest::prelude::*;

fn cell() -> impl Strategy<Value = Cell> {
    (-40..=40, -40..=40).prop_map(|(x, y)| Cell::new(x, y))
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(512)
    })]

    #[test]
    fn following_the_directions_takes_the_travel_time(from in cell(), to in cell()) {
        let mut here = from;
        let mut minutes = 0;
        while let Some(step) = here.direction_to(to) {
            here = here.step(step);
            minutes += step.minutes();
        }
        prop_assert_eq!((here, minutes), (to, from.minutes_to(to)));
    }

    #[test]
    fn no_first_step_beats_the_travel_time(from in cell(), to in cell()) {
        prop_assert_eq!(from.minutes_to(to), to.minutes_to(from));
        for step in Direction::ALL {
            prop_assert!(step.minutes() + from.step(step).minutes_to(to) >= from.minutes_to(to));
        }
    }

    #[test]
    fn sight_is_euclidean(from in cell(), to in cell(), r in 2.001..90.0) {
        let distance = f64::from(from.x - to.x).hypot(f64::from(from.y - to.y));
        prop_assert_eq!(Sight::new(r).unwrap().reaches(from, to), distance <= r);
    }

    #[test]
    fn too_close_is_within_one_and_a_half(x in -3..=3, y in -3..=3) {
        let distance = f64::from(x).hypot(f64::from(y));
        prop_assert_eq!(Cell::BOAT.is_too_close_to(Cell::new(x, y)), distance <= 1.5);
    }

    #[test]
    fn steps_and_clamps_stay_on_the_grid(d in 1..40_u32, cell in cell()) {
        let grid = Grid::new(d).unwrap();
        let inside = grid.clamp(cell);
        prop_assert_eq!(inside == cell, grid.contains(cell));
        for step in Direction::ALL {
            prop_assert_eq!(grid.step(inside, step).is_some(), grid.contains(inside.step(step)));
        }
    }
}

#[test]
fn sight_includes_its_edge_even_where_squaring_rounds() {
    for (x, y) in [(3, 4), (2, 2), (2, 3), (1, 5), (7, 9)] {
        let cell = Cell::new(x, y);
        let distance = f64::from(x * x + y * y).sqrt();
        let just_enough = Sight::new(distance).unwrap();
        let just_short = Sight::new(distance.next_down()).unwrap();
        assert!(just_enough.reaches(Cell::BOAT, cell));
        assert!(!just_short.reaches(Cell::BOAT, cell));
    }
}

#[test]
fn a_huge_radius_reaches_across_the_largest_grid() {
    let sight = Sight::new(1e300).unwrap();
    assert!(sight.reaches(Cell::new(-1000, -1000), Cell::new(1000, 1000)));
}

#[test]
fn directions_round_trip_through_text_and_offsets() {
    assert_eq!(Direction::North.offset(), Cell::new(0, 1));
    for direction in Direction::ALL {
        assert_eq!(direction.to_string().parse(), Ok(direction));
        assert_eq!(Direction::from_offset(direction.offset()), Some(direction));
        assert_eq!(
            direction.offset() + direction.turned(4).offset(),
            Cell::BOAT
        );
    }
}

#[test]
fn sizes_outside_the_limits_are_refused() {
    assert_eq!(Grid::new(0), Err(GeometryError::GridSize(0)));
    assert_eq!(Grid::new(1001), Err(GeometryError::GridSize(1001)));
    for r in [2.0, -5.0, f64::NAN, f64::INFINITY] {
        assert!(Sight::new(r).is_err());
    }
}
