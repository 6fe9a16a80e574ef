//! Measures the coverage of the confidence intervals: how often they contain the true value.
//!
//! The program reads the `dives.csv` of a long tournament, whose shares stand for the true values.
//! It resamples many short tournaments from those dives, and checks the intervals of each. It prints
//! rows for the table in `docs/intervals.md`.
//!
//! Usage: `coverage TITLE DIVES.csv LEAST MOST`. `LEAST` and `MOST` are the bounds of a share, with
//! `none` for a bound that the game does not have.

use std::collections::BTreeMap;
use std::error::Error;

use isnork_tournament::{Estimate, Tally};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// The numbers of seeds in the short tournaments. Each has a column in the table.
const SEED_COUNTS: [u64; 5] = [5, 10, 20, 50, 100];
/// The number of short tournaments behind each cell of the table.
const SAMPLES: u32 = 1000;

#[derive(Clone, Copy)]
struct Dive {
    value: f64,
    weight: f64,
}

/// One entry's dives in the long tournament.
struct Entry {
    label: String,
    /// The dives of each scenario, in the order of their seeds. The key is the scenario's settings.
    dives: BTreeMap<Vec<String>, Vec<Dive>>,
}

impl Entry {
    /// Returns the entry's share over all its recorded dives, which stands for the true share that
    /// the intervals of small samples should contain.
    fn true_share(&self) -> f64 {
        let share_of_scenario = |dives: &Vec<Dive>| {
            let value: f64 = dives.iter().map(|dive| dive.value).sum();
            let weight: f64 = dives.iter().map(|dive| dive.weight).sum();
            value / weight
        };
        self.dives.values().map(share_of_scenario).sum::<f64>() / self.dives.len() as f64
    }
}

/// How the seeds of a short tournament are drawn.
#[derive(Clone, Copy, PartialEq)]
enum Seeds {
    /// A round plays every scenario on the same seed, as a tournament does.
    Shared,
    /// Every trial has a seed of its own, as in the tuner's final test.
    Distinct,
}

/// The figure whose intervals one row of the table checks.
struct Case<'a> {
    entry: &'a Entry,
    /// The figure is the entry's lead over this rival, or the entry's share if there is no rival.
    rival: Option<&'a Entry>,
    bounds: [Option<f64>; 2],
    seeds: Seeds,
}

/// How often one kind of confidence interval contained the true value over many samples, and how
/// wide the intervals were.
#[derive(Default)]
struct Coverage {
    /// The number of intervals that contained the true value.
    hits: u32,
    total_width: f64,
}

impl Coverage {
    fn add(&mut self, estimate: Option<Estimate>, truth: f64) {
        if let Some(estimate) = estimate {
            self.hits += u32::from((estimate.low..=estimate.high).contains(&truth));
            self.total_width += estimate.high - estimate.low;
        }
    }

    fn percent(&self) -> u32 {
        100 * self.hits / SAMPLES
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [title, path, least, most] = &arguments[..] else {
        return Err("usage: coverage TITLE DIVES.csv LEAST MOST".into());
    };
    let bounds = [least, most].map(|bound| bound.parse().ok());
    let entries = read_entries(path)?;
    let (first, rivals) = entries.split_first().ok_or("there are no dives")?;

    for entry in &entries {
        let share = Case {
            entry,
            rival: None,
            bounds,
            seeds: Seeds::Shared,
        };
        println!("| {title} | `{}` |{}", entry.label, share.cells());
    }

    for rival in rivals {
        let lead = Case {
            entry: first,
            rival: Some(rival),
            bounds,
            seeds: Seeds::Shared,
        };
        let figure = format!("`{}` over `{}`", first.label, rival.label);
        println!("| {title} | {figure} |{}", lead.cells());

        // The two ways of drawing seeds differ only if there are several scenarios.
        if first.dives.len() > 1 {
            let gain = Case {
                seeds: Seeds::Distinct,
                ..lead
            };
            println!("| {title} | the same, as a tuner's gain |{}", gain.cells());
        }
    }
    Ok(())
}

/// Reads a `dives.csv`. Its columns are the entry's label, the scenario's settings, the seed and the
/// value, followed by others. The weight is the `ceiling` column, or 1 if there is no such column.
fn read_entries(path: &str) -> Result<Vec<Entry>, Box<dyn Error>> {
    let mut reader = csv::Reader::from_path(path)?;
    let header = reader.headers()?.clone();
    let column = |name| header.iter().position(|heading| heading == name);
    let seed_column = column("seed").ok_or("no seeds")?;
    let ceiling_column = column("ceiling");

    let mut entries: Vec<Entry> = Vec::new();
    for record in reader.records() {
        let record = record?;
        let label = &record[0];
        let settings = (1..seed_column)
            .map(|column| record[column].to_owned())
            .collect();
        let dive = Dive {
            value: record[seed_column + 1].parse()?,
            weight: match ceiling_column {
                Some(column) => record[column].parse()?,
                None => 1.0,
            },
        };

        let known = entries.iter().position(|entry| entry.label == label);
        let index = known.unwrap_or(entries.len());
        if known.is_none() {
            entries.push(Entry {
                label: label.to_owned(),
                dives: BTreeMap::new(),
            });
        }
        entries[index].dives.entry(settings).or_default().push(dive);
    }
    Ok(entries)
}

impl Case<'_> {
    /// Returns the row's cell for each number of seeds. A cell has the coverage of the reported
    /// interval, the coverage of Student's interval in brackets, and the ratio of their mean widths.
    fn cells(&self) -> String {
        let truth = self.entry.true_share() - self.rival.map_or(0.0, Entry::true_share);
        let mut generator = ChaCha8Rng::seed_from_u64(1);
        let mut cells = String::new();
        for seed_count in SEED_COUNTS {
            let mut reported = Coverage::default();
            let mut student = Coverage::default();
            for _ in 0..SAMPLES {
                let tally = self.resample(seed_count, &mut generator);
                let estimate = match self.rival {
                    Some(_) => tally.lead(0, 1, 1.0, None),
                    None => tally.share(0, None),
                };
                reported.add(estimate, truth);
                student.add(tally.student_lead(0, 1, 1.0), truth);
            }
            cells += &format!(
                " {} ({}) ×{:.2} |",
                reported.percent(),
                student.percent(),
                reported.total_width / student.total_width
            );
        }
        cells
    }

    /// Draws a short tournament from the long one, with replacement. In the tally, the entry is
    /// candidate 0 and its rival is candidate 1.
    fn resample(&self, seed_count: u64, generator: &mut ChaCha8Rng) -> Tally {
        let scenarios = self.entry.dives.len();
        let mut tally = match self.seeds {
            Seeds::Shared => Tally::with_shared_seeds(2, scenarios),
            Seeds::Distinct => Tally::with_distinct_seeds(2, scenarios),
        }
        .within(self.bounds);

        for round in 0..seed_count {
            let mut seed = 0;
            for (scenario, (settings, dives)) in self.entry.dives.iter().enumerate() {
                if scenario == 0 || self.seeds == Seeds::Distinct {
                    seed = generator.random_range(0..dives.len());
                }
                let Dive { value, weight } = dives[seed];
                // A tally gives Student's interval only for leads. A share is the same as a lead over
                // a rival that always scores 0.
                let rival_value = self
                    .rival
                    .map_or(0.0, |rival| rival.dives[settings][seed].value);
                tally.add(round, scenario, 0, value, weight);
                tally.add(round, scenario, 1, rival_value, weight);
            }
        }
        tally
    }
}
