//! The model, in terms of a run's parameters and scenarios.

use isnork_parameters::{Features, Parameter, Values};
use isnork_tournament::{Description, Trial};
use rand::Rng;
use rand_chacha::ChaCha8Rng;

use crate::axes;
use crate::cube::Cube;
use crate::history::History;
use crate::model::{self, Axis, Dives, Group, Learner, Model, Point, Span};
use crate::phase::Phase;

/// A climb to the top also starts from this many recent dives.
const RECENT_ORIGINS: usize = 8;

/// The dives of a search, ready to be fitted.
pub(crate) struct Landscape {
    pub cube: Cube,
    /// The searched parameters, with the bounds of the search.
    pub parameters: Vec<Parameter>,
    pub axes: Vec<Axis>,
    pub dives: Dives,
    /// The features of each stratum's first scenario.
    pub features: Vec<Features>,
    /// For each stratum and feature, how far it varies.
    pub spans: Vec<Vec<Span>>,
    pub generator: ChaCha8Rng,
    /// The factor that makes higher better.
    pub sign: f64,
    learner: Learner,
}

impl Landscape {
    /// Without dives, for all the scenarios but those held out.
    pub fn new(cube: &Cube, about: &Description, held_out: &[usize], seed: u64) -> Self {
        let parameters: Vec<Parameter> = cube.searched().iter().flatten().cloned().collect();
        let axes = Vec::from_iter(parameters.iter().map(|it| axes::axis(&it.kind)));
        let names = || about.scenarios[0].features.iter().map(|(name, _)| name);
        let row = |features: &Features| -> Vec<f64> {
            names()
                .map(|name| features.get(name).unwrap_or(0.0))
                .collect()
        };
        let rows = Vec::from_iter(about.scenarios.iter().map(|it| row(&it.features)));
        let searched = (0..rows.len()).filter(|s| held_out.binary_search(s).is_err());
        let dives = Dives::new(axes.len(), &rows, searched.collect());

        let spans = dives.strata.iter().map(|stratum| {
            let mut spans = vec![(f64::MAX, f64::MIN); rows[0].len()];
            for scenario in stratum.scenarios.iter().map(|&s| &about.scenarios[s]) {
                for features in scenario.extremes.iter().chain([&scenario.features]) {
                    for (span, value) in spans.iter_mut().zip(row(features)) {
                        *span = (span.0.min(value), span.1.max(value));
                    }
                }
            }
            spans
        });
        let first = |scenarios: &[usize]| about.scenarios[scenarios[0]].features.clone();
        Self {
            learner: Learner::new(&axes, &point(&parameters, cube.start()), &dives),
            features: dives.strata.iter().map(|it| first(&it.scenarios)).collect(),
            spans: spans.collect(),
            cube: cube.clone(),
            generator: Phase::Search.generator(seed),
            sign: about.goal.sign(),
            parameters,
            axes,
            dives,
        }
    }

    /// Adds the trials of a solver that has no model of its own. Its dives on one seed are put
    /// together, even if it played them apart.
    pub fn recall(&mut self, history: &History) {
        let mut trials: Vec<_> = history.trials().collect();
        trials.sort_by_key(|trial| (trial.seed_index, trial.scenario));
        for same in trials.chunk_by(|a, b| (a.seed_index, a.scenario) == (b.seed_index, b.scenario))
        {
            let dives = same.iter().flat_map(|trial| trial.dives()).map(|dive| {
                let point = dive.searched().map(|(it, value)| axes::place(it, &value));
                (point.collect(), dive.result.map(|value| self.sign * value))
            });
            self.dives.add(same[0].scenario, same[0].weight, dives);
        }
    }

    pub fn add(&mut self, scenario: usize, candidates: &[Values], trial: &Trial) {
        let points = candidates.iter().map(|it| point(&self.parameters, it));
        let values = (trial.outcomes.iter()).map(|it| it.value.map(|value| self.sign * value));
        self.dives.add(scenario, trial.weight, points.zip(values));
    }

    /// Fits `times` over, since each fit teaches the next its prior and noise.
    pub fn fit(&mut self, times: usize, errors: usize) -> Model {
        for _ in 1..times {
            self.learner.fit(&self.dives, 0, &mut self.generator);
        }
        self.learner.fit(&self.dives, errors, &mut self.generator)
    }

    pub fn values(&self, point: &[f64]) -> Values {
        let values = self.parameters.iter().zip(point);
        self.cube
            .with(values.map(|(it, &place)| axes::value(&it.kind, place)))
    }

    /// The strata, in groups by what they play under these values and their cases.
    pub fn groups(&self, values: &Values) -> Vec<Group> {
        let mut groups: Vec<Group> = Vec::new();
        for (stratum, features) in self.features.iter().enumerate() {
            let point = point(&self.parameters, &values.resolve(features));
            match groups.iter_mut().find(|group| group.point == point) {
                Some(group) => group.strata.push(stratum),
                None => groups.push(Group {
                    cuts: Vec::new(),
                    strata: vec![stratum],
                    point,
                }),
            }
        }
        groups
    }

    /// Where climbs to the top start: the groups' points, the start, and some recent dives.
    pub fn origins(&mut self, groups: &[Group]) -> Vec<Point> {
        let mut origins = Vec::from_iter(groups.iter().map(|group| group.point.clone()));
        origins.push(self.start());
        origins.extend((0..RECENT_ORIGINS).map(|_| self.recent_point()));
        origins
    }

    pub fn random_point(&mut self) -> Point {
        self.axes
            .iter()
            .map(|axis| axis.uniform(self.generator.random()))
            .collect()
    }

    /// One of the later half of the dives.
    pub fn recent_point(&mut self) -> Point {
        let count = self.dives.len() as u64;
        if count == 0 {
            return self.random_point();
        }
        let point = self
            .dives
            .point(self.generator.random_range(count / 2..count) as usize);
        point
            .iter()
            .zip(&self.axes)
            .map(|(&place, axis)| axis.snap(place))
            .collect()
    }

    /// Gives one parameter, drawn at random, a value drawn at random.
    pub fn vary_one(&mut self, point: &mut [f64]) {
        let axis = self.generator.random_range(0..point.len() as u64) as usize;
        point[axis] = self.axes[axis].uniform(self.generator.random());
    }

    /// Moves each parameter by about `reach`, as a part of its range.
    pub fn jitter(&mut self, mut point: Point, reach: f64) -> Point {
        for (place, &axis) in point.iter_mut().zip(&self.axes) {
            *place = model::drawn(axis, &[], *place, reach, &mut self.generator);
        }
        point
    }

    /// `point`, but with each parameter as in `other` by this chance.
    pub fn cross(&mut self, mut point: Point, other: &[f64], chance: f64) -> Point {
        for (place, &other) in point.iter_mut().zip(other) {
            if self.generator.random_bool(chance) {
                *place = other;
            }
        }
        point
    }

    pub fn start(&self) -> Point {
        point(&self.parameters, self.cube.start())
    }

    /// The next scenario of a stratum, in turn.
    pub fn scenario(&self, stratum: usize, turn: u64) -> usize {
        let scenarios = &self.dives.strata[stratum].scenarios;
        scenarios[(turn % scenarios.len() as u64) as usize]
    }
}

fn point(parameters: &[Parameter], values: &Values) -> Point {
    let place = |it: &Parameter| values.get(&it.name).map(|value| axes::place(it, value));
    parameters.iter().filter_map(place).collect()
}
