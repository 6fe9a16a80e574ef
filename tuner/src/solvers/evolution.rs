//! A natural evolution strategy for objectives whose noise dwarfs the
//! differences between candidates.
//!
//! Each trial plays a few mirrored pairs on one fresh seed. The
//! difference within a pair is free of the seed's luck and measures the slope; the differences
//! between the pairs' means measure the curvature. The mean of the distribution follows the slope,
//! and its spread narrows along the axes that curve. Values are used as they are, with only far
//! outliers pulled in, since ranks would overlook rare disasters that the share does count.
//!
//! A generation grows when its slope is mostly noise. The answer is a running average of the mean.
//! That climbs one hill, so once it has had time to, scouts look for a higher one.
//! Nothing depends on the budget, so a longer run begins exactly like a shorter one.

use isnork_parameters::Values;
use isnork_tournament::Estimate;
use rand::Rng;
use rand_chacha::ChaCha8Rng;

use super::coroutine::{Asker, Finalists};
use super::distribution::Distribution;
use super::population::Population;
use super::strata::Strata;
use crate::ask_and_tell::Proposal;
use crate::cube::Point;
use crate::normals::normals;

const PAIRS_PER_TRIAL: usize = 4;
/// The first spread of the main population and of a scout, as parts of each range.
const FIRST_SPREAD: f64 = 0.2;
const SCOUT_SPREAD: f64 = 0.12;
/// Scouts start after this many dives for each axis squared, and get this part of the later ones.
const SETTLING_DIVES: u64 = 80;
const SCOUTING_SHARE: f64 = 0.5;
const MOST_SCOUTS: u32 = 6;
/// A scout starts at the winner of a race among random points. These are each stage's field and trials.
const SCOUT_RACE: [(usize, u64); 4] = [(48, 4), (24, 6), (12, 10), (6, 16)];
/// It then climbs for this many dives for each axis.
const CLIMBING_DIVES: u64 = 100;
/// It then has up to this many stages, of this many trials, to show a clear lead.
const DUEL: (u32, u64) = (6, 80);

type Scores = Vec<Vec<Option<f64>>>;

pub(super) fn search(search: &mut Asker) -> Finalists {
    let distribution = Distribution::new(
        search.context.history.cube.origin(),
        FIRST_SPREAD,
        cell_widths(search),
    );
    let sampler = Sampler {
        strata: Strata::new(search.context.description.scenarios.len()),
        generator: search.context.generator(),
        seeds_used: 0,
    };
    let mut solver = Evolution {
        main: Population::new(distribution),
        sampler,
        scouts: 0,
        scouting_dives: 0,
    };
    while solver.step(search).is_some() {
        search.report(&solver.main.answer);
    }
    Ok(vec![solver.main.answer, solver.main.distribution.mean])
}

struct Evolution {
    main: Population,
    sampler: Sampler,
    scouts: u32,
    scouting_dives: u64,
}

impl Evolution {
    /// Sends out a scout or plays a generation. Returns nothing when the dives have run out.
    fn step(&mut self, search: &mut Asker) -> Option<()> {
        let (dives, axes) = (search.context.dives, self.main.answer.len() as u64);
        let settled = dives.saturating_sub(SETTLING_DIVES * axes.max(6).pow(2));
        if self.scouts < MOST_SCOUTS
            && (self.scouting_dives as f64) < SCOUTING_SHARE * settled as f64
        {
            if let Some(better) = self.scout(search) {
                self.main = better;
            }
            self.scouts += 1;
            self.scouting_dives += search.context.dives - dives;
            return Some(());
        }
        self.sampler.evolve(search, &mut self.main)
    }

    /// Climbs from a promising random point. Returns that population if it beats the main one.
    fn scout(&mut self, search: &mut Asker) -> Option<Population> {
        let axes = self.main.answer.len();
        let origin = self.promising_point(search)?;
        let mut scout =
            Population::new(Distribution::new(origin, SCOUT_SPREAD, cell_widths(search)));
        let until = search.context.dives + CLIMBING_DIVES * axes as u64;
        while search.context.dives < until {
            self.sampler.evolve(search, &mut scout)?;
        }

        let mut leads = Vec::new();
        for _ in 0..DUEL.0 {
            let contenders = [self.main.answer.clone(), scout.answer.clone()];
            for trial in self.sampler.compare(search, &contenders, DUEL.1)? {
                let challenger = trial[1]?;
                leads.extend(trial[0].map(|holder| challenger - holder));
            }
            let count = leads.len() as f64;
            let mean = leads.iter().sum::<f64>() / count;
            let squares: f64 = leads.iter().map(|lead| (lead - mean) * (lead - mean)).sum();
            match Estimate::new(mean, squares / (count * (count - 1.0)), count - 1.0) {
                lead if lead.low > 0.0 => return Some(scout),
                lead if lead.mean + (lead.high - lead.mean) / 4.0 > 0.0 => {}
                _ => break,
            }
        }
        None
    }

    fn promising_point(&mut self, search: &mut Asker) -> Option<Point> {
        let mut point = || {
            self.main
                .answer
                .iter()
                .map(|_| self.sampler.generator.random())
                .collect()
        };
        let mut field: Vec<(f64, Point)> = (0..SCOUT_RACE[0].0).map(|_| (0.0, point())).collect();
        for (size, trials) in SCOUT_RACE {
            field.truncate(size);
            let points: Vec<Point> = field.iter().map(|(_, point)| point.clone()).collect();
            for trial in self.sampler.compare(search, &points, trials)? {
                for ((total, _), value) in field.iter_mut().zip(trial) {
                    *total += value.unwrap_or(f64::NEG_INFINITY);
                }
            }
            field.sort_by(|a, b| b.0.total_cmp(&a.0));
        }
        Some(field.swap_remove(0).1)
    }
}

/// Plays points on fresh seeds. Its methods return nothing if the run has to stop.
struct Sampler {
    strata: Strata,
    generator: ChaCha8Rng,
    seeds_used: u64,
}

impl Sampler {
    /// Plays one generation, or as much of it as the budget allows.
    fn evolve(&mut self, search: &mut Asker, population: &mut Population) -> Option<()> {
        let wanted = (population.pairs / PAIRS_PER_TRIAL as f64).ceil() as u64;
        let trials = wanted.min(search.context.dives_left / (2 * PAIRS_PER_TRIAL as u64));
        let axes = population.answer.len();
        let draws: Vec<Vec<f64>> = (0..trials as usize * PAIRS_PER_TRIAL)
            .map(|_| normals(&mut self.generator, axes))
            .collect();
        let line_ups = draws.chunks(PAIRS_PER_TRIAL).map(|draws| {
            draws
                .iter()
                .flat_map(|z| population.distribution.mirrored_pair(z))
                .collect()
        });
        let results = self.play(search, line_ups.collect())?;
        self.strata.rebalance();
        population.learn(draws.into_iter(), &results, trials as f64 / wanted as f64);
        Some(())
    }

    /// Plays all the points together on each of some seeds.
    fn compare(&mut self, search: &mut Asker, points: &[Point], trials: u64) -> Option<Scores> {
        let is_affordable = trials * points.len() as u64 <= search.context.dives_left;
        self.play(
            search,
            vec![points.to_vec(); if is_affordable { trials as usize } else { 0 }],
        )
    }

    fn play(&mut self, search: &mut Asker, line_ups: Vec<Vec<Point>>) -> Option<Scores> {
        if line_ups.is_empty() {
            return None;
        }
        let batch: Vec<Proposal> = (line_ups.iter().zip(self.seeds_used..))
            .map(|(points, seed_index)| {
                let candidates: Vec<Values> =
                    points.iter().map(|p| search.context.values_at(p)).collect();
                Proposal::new(self.strata.next_scenario(), seed_index, candidates)
            })
            .collect();
        self.seeds_used += batch.len() as u64;
        let scenarios: Vec<usize> = batch.iter().map(|proposal| proposal.scenario).collect();
        let (trials, sign) = (search.play(batch)?, search.context.description.goal.sign());
        Some(
            scenarios
                .into_iter()
                .zip(&trials)
                .map(|(scenario, trial)| self.strata.absorb(scenario, trial, sign))
                .collect(),
        )
    }
}

fn cell_widths(search: &Asker) -> Vec<f64> {
    search
        .context
        .history
        .cube
        .axes
        .iter()
        .map(|it| it.cell_width())
        .collect()
}
