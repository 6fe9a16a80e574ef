//! Tunes how a bakery orders flour. The example uses only the `tuner` crate, and nothing of iSnork.

use std::collections::VecDeque;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tuner::{Candidate, FnObjective, Goal, Parameter, Space, Tuner, Values};

const DAYS: u32 = 365;
/// The cost of storing one sack for one day.
const STORAGE_PER_SACK: f64 = 0.1;
/// The sales that are lost for each sack that is needed but not in stock.
const LOSS_PER_MISSING_SACK: f64 = 12.0;

/// Simulates one year with the given ordering policy, and returns the mean cost per day. All
/// randomness comes from `seed`.
fn daily_cost(values: &Values, seed: u64) -> f64 {
    let reorder_at = values.integer("reorder_at");
    let order_size = values.integer("order_size");
    let (delivery_days, delivery_fee) = if values.boolean("express") {
        (1, 90.0)
    } else {
        (5, 40.0)
    };

    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let mut sacks = 100;
    let mut cost = 0.0;
    // The day on which each outstanding order will be delivered.
    let mut deliveries = VecDeque::new();
    for day in 0..DAYS {
        if deliveries.front() == Some(&day) {
            deliveries.pop_front();
            sacks += order_size;
        }

        let demand = rng.random_range(0..=20);
        cost += LOSS_PER_MISSING_SACK * (demand - sacks).max(0) as f64;
        sacks = (sacks - demand).max(0);
        cost += STORAGE_PER_SACK * sacks as f64;

        let sacks_on_order = order_size * deliveries.len() as i64;
        if sacks + sacks_on_order <= reorder_at {
            deliveries.push_back(day + delivery_days);
            cost += delivery_fee;
        }
    }
    cost / f64::from(DAYS)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let space = Space::new([
        Parameter::integer("reorder_at", 0..=200, 20).unit("sacks"),
        Parameter::integer("order_size", 10..=400, 40).unit("sacks"),
        Parameter::boolean("express", true),
    ])?;
    let objective = FnObjective::new(Goal::Lower, daily_cost);
    let start = Candidate::new("ordering", space.defaults());

    let tuning = Tuner::new(&objective, start).budget(5_000).run()?;

    let test = tuning.test.ok_or("the run did not finish")?;
    println!(
        "{:?}: {}",
        tuning.verdict,
        tuning.best.assignments().join(" ")
    );
    println!("daily cost {:.2}, down from {:.2}", test.tuned, test.start);
    println!("saving {:.2} to {:.2} (95%)", test.gain.low, test.gain.high);
    Ok(())
}
