//! Tunes how a bakery orders flour, with `tuner` alone.

use std::collections::VecDeque;

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use tuner::{Candidate, FnObjective, Goal, Parameter, Space, Tuner, Values};

const DAYS: u32 = 365;
const STORAGE_PER_SACK: f64 = 0.1;
const LOSS_PER_MISSING_SACK: f64 = 12.0;

/// The mean daily cost of one year. Everything random comes from the seed.
fn daily_cost(values: &Values, seed: u64) -> f64 {
    let (reorder_at, order_size) = (values.integer("reorder_at"), values.integer("order_size"));
    let (delivery_days, delivery_fee) = if values.boolean("express") {
        (1, 90.0)
    } else {
        (5, 40.0)
    };
    let mut rng = ChaCha8Rng::seed_from_u64(seed);
    let (mut sacks, mut cost, mut arrivals) = (100, 0.0, VecDeque::new());
    for day in 0..DAYS {
        if arrivals
            .pop_front_if(|&mut arrival| arrival == day)
            .is_some()
        {
            sacks += order_size;
        }
        let demand = rng.random_range(0..=20);
        cost += LOSS_PER_MISSING_SACK * (demand - sacks).max(0) as f64;
        sacks = (sacks - demand).max(0);
        cost += STORAGE_PER_SACK * sacks as f64;
        if sacks + order_size * arrivals.len() as i64 <= reorder_at {
            arrivals.push_back(day + delivery_days);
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
