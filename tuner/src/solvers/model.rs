//! The default solver: Thompson sampling on a model of all the dives so far.
//!
//! Each candidate is the top of one surface that the dives make plausible. So the search goes
//! wherever the best values may still be, and narrows as the doubt does. Only its end depends on the
//! budget, so a longer run begins exactly like a shorter one.

use isnork_parameters::Values;
use isnork_tournament::Trial;
use rand::Rng;

use crate::ask_and_tell::{AskAndTell, Context, Proposal};
use crate::landscape::Landscape;
use crate::model::{Group, Model, Point, Surface};
use crate::round_robin::WeightedRoundRobin;
use crate::{Error, Solver, answer};

/// The candidates that share a seed.
pub(crate) const CANDIDATES: usize = 6;
/// A batch has at least this many dives, and this part of the dives so far. Batches that grow keep
/// the work of all fits in proportion to the dives.
const BATCH: (u64, f64) = (36, 0.2);
/// The search is uniform for this many dives for each parameter.
const UNIFORM_DIVES: usize = 6;
/// The least and the most by which the model's doubt is multiplied. Plain Thompson sampling seeks
/// good dives along the way; only the answer counts here, which gains from looking further afield.
const BOLDNESS: (f64, f64) = (2.0, 4.0);
/// Tops lie mostly on the bounds, where the doubt is greatest. So this part of the candidates is
/// drawn from round the top of a less bold surface, which finds the peaks that lie inside.
const SCATTERED: (f64, f64) = (0.5, 1.5);
/// The part of the candidates that are the answer with one parameter drawn anew. They check the
/// model where it is too sure to look.
const PROBES: f64 = 0.15;
/// The part of the trials that is dealt evenly, in case a quiet scenario only seems so.
const EVEN_PART: f64 = 0.25;
/// The plausible errors that a fit draws.
const ERRORS: usize = 32;
/// An answer has cases only if together they gain this many standard deviations.
const LEAST_ADAPTING: f64 = 1.4;

pub(crate) struct ModelSearch {
    pub landscape: Landscape,
    adapts: bool,
    model: Option<Model>,
    /// The groups that are searched apart, whether or not the evidence yet makes them cases.
    groups: Vec<Group>,
    /// The groups of the answer.
    chosen: Vec<Group>,
    schedule: WeightedRoundRobin,
    turns: Vec<u64>,
    batch: Vec<Proposal>,
    is_over: bool,
}

impl ModelSearch {
    pub fn new(landscape: Landscape, adapts: bool) -> Self {
        let strata = landscape.dives.strata.len();
        Self {
            landscape,
            adapts,
            model: None,
            groups: Vec::new(),
            chosen: Vec::new(),
            schedule: WeightedRoundRobin::new(strata),
            turns: vec![0; strata],
            batch: Vec::new(),
            is_over: false,
        }
    }

    /// The gain that the model expects, in standard deviations of one trial of the final test.
    fn effect_size(&self, model: &Model) -> f64 {
        let start = self.landscape.groups(self.landscape.cube.start());
        let gain = model.gain(&self.chosen, &start);
        let noise = model.noise.iter().zip(&model.misfits).zip(&model.parts);
        let deviation = |((noise, misfit), part): ((&f64, &f64), &f64)| {
            part * (2.0 * noise * noise + misfit * gain.mean * gain.mean).sqrt()
        };
        gain.at_least(1.0) / noise.map(deviation).sum::<f64>()
    }

    /// The next candidate in a stratum, from its group's surface or, when adapting, often its own.
    fn draw(&mut self, stratum: usize, grouped: &[Surface], own: Option<&Surface>) -> Point {
        let landscape = &mut self.landscape;
        let group = self
            .groups
            .iter()
            .position(|it| it.strata.contains(&stratum));
        let is_uniform = landscape.dives.len() < UNIFORM_DIVES * landscape.axes.len();
        let Some(group) = group.filter(|_| !is_uniform) else {
            return landscape.random_point();
        };
        let mut best = self.groups[group].point.clone();
        if landscape.generator.random_bool(PROBES) {
            landscape.vary_one(&mut best);
            return best;
        }
        let elsewhere = match landscape.generator.random() {
            true => landscape.random_point(),
            false => landscape.recent_point(),
        };
        let generator = &mut landscape.generator;
        let surface = own
            .filter(|_| generator.random())
            .unwrap_or(&grouped[group]);
        // A compromise between scenarios has far-apart tops, and needs all the bold candidates.
        let is_compromise = !self.adapts && self.turns.len() > 1;
        if !is_compromise && generator.random_bool(SCATTERED.0) {
            let doubt = surface.change(&best, &elsewhere).deviation();
            let temperature = doubt / (best.len() as f64).sqrt();
            let drawn = surface.plausible(SCATTERED.1, generator);
            return drawn.scatter(drawn.rough_top(&[best, elsewhere]), temperature, generator);
        }
        let boldness = generator.random_range(BOLDNESS.0..BOLDNESS.1);
        let drawn = surface.plausible(boldness, generator);
        drawn.rough_top(&[best, elsewhere])
    }

    /// Candidates that all differ, since the same values on the same seed would teach nothing.
    fn candidates(
        &mut self,
        stratum: usize,
        grouped: &[Surface],
        own: Option<&Surface>,
    ) -> Vec<Values> {
        let mut points: Vec<Point> = Vec::new();
        for _ in 0..CANDIDATES {
            let mut point = self.draw(stratum, grouped, own);
            for _ in 0..20 {
                if !points.contains(&point) {
                    points.push(point);
                    break;
                }
                self.landscape.vary_one(&mut point);
            }
        }
        points
            .iter()
            .map(|point| self.landscape.values(point))
            .collect()
    }
}

/// Each stratum's part of the trials. Following the noise gives the suite's share the least variance.
pub(crate) fn proportions(model: &Model) -> Vec<f64> {
    let noise = || {
        model
            .noise
            .iter()
            .zip(&model.parts)
            .map(|(noise, part)| noise * part)
    };
    let (total, even) = (noise().sum::<f64>(), 1.0 / model.parts.len() as f64);
    let part = |noise: f64| if total > 0.0 { noise / total } else { even };
    noise()
        .map(|noise| EVEN_PART * even + (1.0 - EVEN_PART) * part(noise))
        .collect()
}

impl AskAndTell for ModelSearch {
    fn name(&self) -> &str {
        Solver::Model.name()
    }

    fn ask(&mut self, context: &Context) -> Result<Vec<Proposal>, Error> {
        let strata = self.turns.len();
        let for_test = |model| context.budget.kept_back(self.effect_size(model));
        let room = (context.dives_left()).saturating_sub(self.model.as_ref().map_or(0, for_test));
        let wanted = ((BATCH.1 * self.landscape.dives.len() as f64) as u64).max(BATCH.0);
        if std::mem::replace(&mut self.is_over, room < wanted) {
            return Ok(Vec::new());
        }

        let (mut grouped, mut own, mut parts) =
            (Vec::new(), Vec::new(), vec![1.0 / strata as f64; strata]);
        if let Some(model) = &self.model {
            grouped.extend(self.groups.iter().map(|group| model.surface(&group.strata)));
            own.extend(
                (0..strata)
                    .filter(|_| self.adapts)
                    .map(|s| model.surface(&[s])),
            );
            parts = proportions(model);
        }
        let mut dives = 0;
        while dives + CANDIDATES as u64 <= wanted.min(room) {
            let (seed_index, stratum) = (self.turns.iter().sum(), self.schedule.next(&parts));
            self.turns[stratum] += 1;
            let scenario = self.landscape.scenario(stratum, self.turns[stratum]);
            let candidates = self.candidates(stratum, &grouped, own.get(stratum));
            dives += candidates.len() as u64;
            self.batch
                .push(Proposal::new(scenario, seed_index, candidates));
        }
        Ok(self.batch.clone())
    }

    fn tell(&mut self, _: &Context, trials: Vec<Trial>) {
        for (asked, trial) in std::mem::take(&mut self.batch).iter().zip(&trials) {
            self.landscape.add(asked.scenario, &asked.candidates, trial);
        }
        let model = self
            .landscape
            .fit(if self.model.is_none() { 3 } else { 1 }, ERRORS);
        let origins = self.landscape.origins(&self.groups);
        self.chosen = vec![model.one_group(&origins)];
        self.groups.clone_from(&self.chosen);
        if self.adapts {
            self.groups = model.split(self.chosen[0].clone(), &self.landscape.spans, &origins);
            if model
                .gain(&self.groups, &self.chosen)
                .at_least(LEAST_ADAPTING)
                > 0.0
            {
                self.chosen.clone_from(&self.groups);
            }
        }
        self.model = Some(model);
    }

    fn answer(&mut self, _: &Context) -> Option<Values> {
        Some(answer::values(
            &self.landscape,
            self.model.as_ref()?,
            &self.chosen,
        ))
    }

    fn race_percent(&self) -> u64 {
        0
    }

    fn noise(&self) -> Option<Vec<f64>> {
        let (parts, dives) = (proportions(self.model.as_ref()?), &self.landscape.dives);
        let of = |stratum: usize| parts[stratum] / dives.strata[stratum].scenarios.len() as f64;
        let usual = (0..parts.len()).map(of).sum::<f64>() / parts.len() as f64;
        let by_scenario =
            Vec::from_iter((0..dives.scenarios()).map(|s| dives.stratum_of(s).map_or(usual, of)));
        let total: f64 = by_scenario.iter().sum();
        Some(by_scenario.iter().map(|part| part / total).collect())
    }

    fn reads_history(&self) -> bool {
        false
    }
}
