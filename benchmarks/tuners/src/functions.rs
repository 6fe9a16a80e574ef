//! The two problems that are formulas and not games.

use anyhow::Result;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tuner::{Candidate, FnObjective, Goal, Parameter, Space, Values};

use crate::problems::Game;

/// The Hartmann function of six variables, which is smooth and has a narrow peak of 3.32. Its
/// normal noise has a standard deviation of 0.5, and no seed cancels it.
pub fn hartmann() -> Result<Game> {
    const HEIGHTS: [f64; 4] = [1.0, 1.2, 3.0, 3.2];
    const STEEPNESS: [[f64; 6]; 4] = [
        [10.0, 3.0, 17.0, 3.5, 1.7, 8.0],
        [0.05, 10.0, 17.0, 0.1, 8.0, 14.0],
        [3.0, 3.5, 1.7, 10.0, 17.0, 8.0],
        [17.0, 8.0, 0.05, 10.0, 0.1, 14.0],
    ];
    const CENTRES: [[f64; 6]; 4] = [
        [0.1312, 0.1696, 0.5569, 0.0124, 0.8283, 0.5886],
        [0.2329, 0.4135, 0.8307, 0.3736, 0.1004, 0.9991],
        [0.2348, 0.1451, 0.3522, 0.2883, 0.3047, 0.6650],
        [0.4047, 0.8828, 0.8732, 0.5743, 0.1091, 0.0381],
    ];

    let space =
        Space::new((1..=6).map(|axis| Parameter::real(format!("x{axis}"), 0.0..=1.0, 0.5)))?;
    let objective = FnObjective::new(Goal::Raise, |values, seed| {
        let mut height = 0.0;
        for peak in 0..4 {
            let mut distance = 0.0;
            for (axis, (parameter, value)) in values.iter().enumerate() {
                let offset = parameter.position(value) - CENTRES[peak][axis];
                distance += STEEPNESS[peak][axis] * offset * offset;
            }
            height += HEIGHTS[peak] * libm::exp(-distance);
        }
        height + 0.5 * normal(&mut own_luck(values, seed))
    });
    Ok(Game {
        objective: Box::new(objective),
        start: Candidate::new("hartmann", space.defaults()),
    })
}

/// A boat that earns more the faster it goes, but that sinks now and then above half speed. Its
/// ordinary results point to full speed, where it sinks on 1 seed in 20 and loses more than it gains.
pub fn disasters() -> Result<Game> {
    let space = Space::new([
        Parameter::real("speed", 0.0..=1.0, 0.2),
        Parameter::real("load", 0.0..=1.0, 0.3),
        Parameter::real("trim", 0.0..=1.0, 0.7),
    ])?;
    let objective = FnObjective::new(Goal::Raise, |values, seed| {
        let speed = values.real("speed");
        let misfit = (values.real("load") - 0.7).powi(2) + (values.real("trim") - 0.4).powi(2);
        let risk = 0.2 * (speed - 0.5).max(0.0).powi(2);
        let weather: f64 = ChaCha8Rng::seed_from_u64(seed).random();
        let sinking = if weather < risk { 50.0 } else { 0.0 };
        speed - 2.0 * misfit - sinking + 0.5 * normal(&mut own_luck(values, seed))
    });
    Ok(Game {
        objective: Box::new(objective),
        start: Candidate::new("boat", space.defaults()),
    })
}

/// Returns a generator that depends on the values as well as the seed, so that two candidates on one
/// seed share none of its numbers.
fn own_luck(values: &Values, seed: u64) -> ChaCha8Rng {
    let mut key = seed;
    for (parameter, value) in values.iter() {
        key ^= parameter.position(value).to_bits();
        key = key.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29);
    }
    ChaCha8Rng::seed_from_u64(key)
}

/// Draws from the standard normal distribution, by the Box–Muller transform.
fn normal(generator: &mut ChaCha8Rng) -> f64 {
    let radius = (-2.0 * libm::log(1.0 - generator.random::<f64>())).sqrt();
    radius * libm::cos(std::f64::consts::TAU * generator.random::<f64>())
}
