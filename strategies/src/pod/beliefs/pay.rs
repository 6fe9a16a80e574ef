//! Formulas for what the individuals of a species pay.
//!
//! Only the first three individuals of a species pay, and each pays less than the one before. So
//! seeking out an individual gains little if the diver will meet three others by chance.

use crate::pod::parameters::Parameters;
use scoring::{PAYING_PLACES, Points, Stock};

/// The number of squarings in [`exp_of_negative`]. More would make it more exact, and slower.
const SQUARINGS: u32 = 4;

/// The points for seeing the first, second and third individual of a species, as fractions of the
/// species' happiness.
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

/// Returns the chance that a diver meets a given creature within `minutes`, without seeking it.
/// That is the share of the ocean that she sees in that time, times the parameter `optimism`.
pub fn chance_to_meet(parameters: &Parameters, swept_per_minute: f32, minutes: u32) -> f32 {
    (parameters.optimism * swept_per_minute * minutes as f32).min(1.0)
}

/// Returns what one more individual adds to a diver's final score, as a share of the species'
/// happiness.
///
/// The diver has been paid for `paid` individuals, and will meet `met_anyway` more by chance, on
/// average. If she meets exactly k more, the extra individual adds `SHARES[paid + k]`. The result
/// is the mean of that over a Poisson distribution of k.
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

/// Returns what `count` individuals pay together, as a multiple of the species' happiness. The
/// result is interpolated between whole counts.
pub fn total_share(count: f32) -> f32 {
    let mut total = 0.0;
    for (place, share) in SHARES.iter().enumerate() {
        total += share * (count - place as f32).clamp(0.0, 1.0);
    }
    total
}

/// Returns a fast approximation of exp(-x), namely (1 + x / m) to the power of -m, where m is 2 to
/// the power of [`SQUARINGS`].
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
        // With a mean of 1, the chances of meeting 0, 1 and 2 are 1/e, 1/e and 1/(2e).
        assert!((marginal_share(0, 1.0) - 1.625 / std::f32::consts::E).abs() < 0.03);
        assert!(marginal_share(0, 10.0) < 0.01);
    }
}
