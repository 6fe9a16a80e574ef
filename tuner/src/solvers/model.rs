//! The default solver, which searches by a model of all the dives so far.
//!
//! It plays a batch of [candidates](super::candidates), fits the model, and moves its answer to the
//! model's top. Only its end depends on the budget, so a longer run begins exactly like a shorter one.

use isnork_parameters::Values;
use isnork_tournament::Trial;

use super::candidates::{self, CANDIDATES, Guide};
use crate::ask_and_tell::{AskAndTell, Context, Proposal};
use crate::landscape::Landscape;
use crate::model::{Group, Model};
use crate::round_robin::WeightedRoundRobin;
use crate::{Error, Solver, answer};

/// A batch has at least this many dives, and this part of the dives so far. Batches that grow keep
/// the work of all fits in proportion to the dives.
const BATCH: (u64, f64) = (36, 0.2);
/// A point is chosen by its mean less this many standard deviations.
const CAUTION: f64 = 0.7;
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

    /// What guides the candidates of each group.
    fn guides(&self, model: &Model) -> Vec<Guide> {
        let guide = |group: &Group| Guide {
            best: group.point.clone(),
            surface: model.surface(&group.strata),
            noise: (group
                .strata
                .iter()
                .map(|&s| model.noise[s] * model.parts[s]))
            .sum(),
        };
        self.groups.iter().map(guide).collect()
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

        let (mut guides, mut own, mut parts) =
            (Vec::new(), Vec::new(), vec![1.0 / strata as f64; strata]);
        if let Some(model) = &self.model {
            guides = self.guides(model);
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
            let group = (self.groups.iter()).position(|it| it.strata.contains(&stratum));
            let guide = group.map(|group| &guides[group]);
            let candidates = candidates::draw(&mut self.landscape, guide, own.get(stratum));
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
        let cautious = |mut groups: Vec<Group>| {
            for group in &mut groups {
                let top = std::mem::take(&mut group.point);
                group.point = model.surface(&group.strata).safe_top(top, CAUTION);
            }
            groups
        };
        let whole = vec![model.one_group(&origins)];
        let apart = match self.adapts {
            true => model.split(whole[0].clone(), &self.landscape.spans, &origins),
            false => whole.clone(),
        };
        let stays_whole =
            apart.len() > 1 && model.gain(&apart, &whole).at_least(LEAST_ADAPTING) <= 0.0;
        self.groups = cautious(apart);
        self.chosen = match stays_whole {
            true => cautious(whole),
            false => self.groups.clone(),
        };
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
