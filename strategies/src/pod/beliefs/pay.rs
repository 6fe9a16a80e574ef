//! What one more individual of a species pays, given those that she will meet anyway.

use crate::pod::parameters::Parameters;
use scoring::{PAYING_PLACES, Points, Stock};

/// (1 + x / 2ⁿ) to the power of -2ⁿ, for this n, stands in for exp(-x), which is slower.
const SQUARINGS: u32 = 4;

/// What the first, second and third individual pay, as shares of the happiness.
const SHARES: [f32; PAYING_PLACES as usize] = {
    let stock = Stock::new(1, false, PAYING_PLACES);
    let mut shares = [0.0; _];
    let mut place = 0;
    while place < PAYING_PLACES {
        shares[place as usize] =
            stock.pay(place).quarters() as f32 / Points::whole(1).quarters() as f32;
        place += 1;
    }
    shares
};

/// The chance that she meets any one creature without trying, in this many minutes.
pub fn chance_to_meet(parameters: &Parameters, swept_per_minute: f32, minutes: u32) -> f32 {
    (parameters.optimism * swept_per_minute * minutes as f32).min(1.0)
}

/// The share of its happiness that one more individual adds, to a diver who has been paid for
/// `paid` and will meet `met_anyway` more on average. Their number is taken to be Poisson.
pub fn marginal_share(paid: u32, met_anyway: f32) -> f32 {
    let chance_of_none = exp_of_negative(met_anyway);
    let chance_of_one = chance_of_none * met_anyway;
    let chance_of_two = chance_of_one * met_anyway / 2.0;
    let chances = [chance_of_none, chance_of_one, chance_of_two];

    let mut mean = 0.0;
    for (share, chance) in SHARES.iter().skip(paid as usize).zip(chances) {
        mean += share * chance;
    }
    mean
}

/// What `count` individuals pay, as a multiple of the happiness.
pub fn total_share(count: f32) -> f32 {
    let mut total = 0.0;
    for (place, share) in SHARES.iter().enumerate() {
        total += share * (count - place as f32).clamp(0.0, 1.0);
    }
    total
}

fn exp_of_negative(x: f32) -> f32 {
    let mut power = 1.0 / (1.0 + x / (1 << SQUARINGS) as f32);
    for _ in 0..SQUARINGS {
        power *= power;
    }
    power
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_species_that_will_be_met_anyway_is_worth_little() {
        assert_eq!(
            [0, 1, 2, 3].map(|paid| marginal_share(paid, 0.0)),
            [1.0, 0.5, 0.25, 0.0]
        );
        assert!((marginal_share(0, 1.0) - 1.625 / std::f32::consts::E).abs() < 0.03);
        assert!(marginal_share(0, 10.0) < 0.01);
    }
}
