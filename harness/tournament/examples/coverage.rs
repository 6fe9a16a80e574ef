//! Measures how often intervals cover the long-run figure, by resampling a long tournament.
//!
//! Usage: `coverage TITLE DIVES.csv LEAST MOST`, with `none` for a bound that the game lacks. It
//! prints rows for the table in `docs/intervals.md`.

use std::collections::BTreeMap;
use std::error::Error;

use isnork_tournament::Tally;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

const SEEDS: [u64; 5] = [5, 10, 20, 50, 100];
const SAMPLES: u32 = 1000;

/// An entry's value and weight, by scenario and then by seed.
type Dives = BTreeMap<Vec<String>, Vec<(f64, f64)>>;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [title, path, least, most] = &arguments[..] else {
        return Err("usage: coverage TITLE DIVES.csv LEAST MOST".into());
    };
    let bounds = [least, most].map(|bound| bound.parse().ok());
    let entries = read(path)?;
    let (first, dives) = entries.first().ok_or("there are no dives")?;
    for (name, dives) in &entries {
        println!("| {title} | `{name}` |{}", row(dives, None, bounds, true));
    }
    for (name, other) in &entries[1..] {
        let lead = |shared| row(dives, Some(other), bounds, shared);
        println!("| {title} | `{first}` over `{name}` |{}", lead(true));
        if dives.len() > 1 {
            println!("| {title} | the same, as a tuner's gain |{}", lead(false));
        }
    }
    Ok(())
}

fn read(path: &str) -> Result<Vec<(String, Dives)>, Box<dyn Error>> {
    let mut reader = csv::Reader::from_path(path)?;
    let header = reader.headers()?.clone();
    let column = |name| header.iter().position(|heading| heading == name);
    let (seed, ceiling) = (column("seed").ok_or("no seeds")?, column("ceiling"));
    let mut entries: Vec<(String, Dives)> = Vec::new();
    for record in reader.records() {
        let record = record?;
        let known = entries.iter().position(|(name, _)| name == &record[0]);
        let entry = known.unwrap_or_else(|| {
            entries.push((record[0].to_owned(), Dives::new()));
            entries.len() - 1
        });
        let scenario = record
            .iter()
            .take(seed)
            .skip(1)
            .map(str::to_owned)
            .collect();
        let weight = ceiling.map_or(Ok(1.0), |ceiling| record[ceiling].parse())?;
        let dives = entries[entry].1.entry(scenario).or_default();
        dives.push((record[seed + 1].parse()?, weight));
    }
    Ok(entries)
}

fn long_run_share(dives: &Dives) -> f64 {
    let share = |dives: &Vec<(f64, f64)>| {
        dives.iter().map(|dive| dive.0).sum::<f64>() / dives.iter().map(|dive| dive.1).sum::<f64>()
    };
    dives.values().map(share).sum::<f64>() / dives.len() as f64
}

/// For each number of seeds: the coverage, Student's coverage, and the ratio of their mean widths.
fn row(a: &Dives, b: Option<&Dives>, bounds: [Option<f64>; 2], share_seeds: bool) -> String {
    let truth = long_run_share(a) - b.map_or(0.0, long_run_share);
    let mut generator = ChaCha8Rng::seed_from_u64(1);
    let cell = |seeds| {
        let (mut hits, mut widths) = ([0; 2], [0.0; 2]);
        for _ in 0..SAMPLES {
            let tally = match share_seeds {
                true => Tally::with_shared_seeds(2, a.len()),
                false => Tally::with_distinct_seeds(2, a.len()),
            };
            let mut tally = tally.within(bounds);
            for round in 0..seeds {
                let mut seed = 0;
                for (index, (scenario, dives)) in a.iter().enumerate() {
                    if index == 0 || !share_seeds {
                        seed = generator.random_range(0..dives.len());
                    }
                    let (value, weight) = dives[seed];
                    // A share is a lead over an entry that scores nothing.
                    let other = b.map_or(0.0, |b| b[scenario][seed].0);
                    tally.add(round, index, 0, value, weight);
                    tally.add(round, index, 1, other, weight);
                }
            }
            let ours = b.map_or_else(|| tally.share(0, None), |_| tally.lead(0, 1, 1.0, None));
            for (index, estimate) in ours
                .into_iter()
                .chain(tally.student_lead(0, 1, 1.0))
                .enumerate()
            {
                hits[index] += u32::from((estimate.low..=estimate.high).contains(&truth));
                widths[index] += estimate.high - estimate.low;
            }
        }
        let [ours, student] = hits.map(|hits| 100 * hits / SAMPLES);
        format!(" {ours} ({student}) ×{:.2} |", widths[0] / widths[1])
    };
    SEEDS.map(cell).concat()
}
