//! What one more individual of a species pays, given those that she will meet anyway.

use crate::pod::parameters::Parameters;
use scoring::{PAYING_PLACES, Points, Stock};

/// (1 + x / 2ⁿ) to the power of -2ⁿ, for this n, stands in for exp(-x), which is slower.
const SQUARINGS: u32 = 4;

/// What the first, second and third individual pay, as shares of the happiness.
const SHARES: [f32; PAYING_PLACES as usize] = {
    let (stock, mut shares, mut place) = (Stock::new(1, false, PAYING_PLACES), [0.0; _], 0);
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
    let root = 1.0 / (1.0 + met_anyway / (1 << SQUARINGS) as f32);
    let none = (0..SQUARINGS).fold(root, |power, _| power * power);
    let chances = [
        none,
        none * met_anyway,
        none * met_anyway * met_anyway / 2.0,
    ];
    let shares = SHARES.iter().skip(paid as usize);
    shares
        .zip(chances)
        .fold(0.0, |sum, (share, chance)| sum + share * chance)
}

/// What `count` individuals pay, as a multiple of the happiness.
pub fn places(count: f32) -> f32 {
    let filled = |place: usize| (count - place as f32).clamp(0.0, 1.0);
    (0..SHARES.len()).fold(0.0, |sum, place| sum + SHARES[place] * filled(place))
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
