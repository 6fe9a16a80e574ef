use isnork_tournament::Trial;

use crate::compare::Validator;
use crate::cube::Cube;
use crate::session::{Heat, Phase, Session};
use crate::{Error, Tuning, Validation, Waypoint, summary};

/// The path is thinned to between half this many waypoints and this many.
const MOST_WAYPOINTS: usize = 400;

pub(crate) type OnValidation<'a> = Box<dyn FnMut(&Validation) + Send + 'a>;

/// What a solver sees of the run: it plays heats here, and reports its answer after each step.
pub(crate) struct Search<'s, 'a> {
    pub session: &'s mut Session<'a>,
    pub cube: &'s Cube,
    tuning: &'s mut Tuning,
    on_validation: OnValidation<'s>,
    validator: Validator,
    limit: u64,
    waypoint_gap: u64,
    /// argmin's solvers unwrap some errors, so the first one waits here while they wind down.
    error: Option<Error>,
}

impl<'s, 'a> Search<'s, 'a> {
    pub fn new(
        session: &'s mut Session<'a>,
        cube: &'s Cube,
        tuning: &'s mut Tuning,
        on_validation: OnValidation<'s>,
        limit: u64,
    ) -> Result<Self, Error> {
        let mut validator = Validator::default();
        validator.probe(session, cube.start(), limit)?;
        tuning.path.push(Waypoint {
            dives: 0,
            values: cube.start().clone(),
        });
        Ok(Self {
            session,
            cube,
            tuning,
            on_validation,
            validator,
            limit,
            waypoint_gap: 1,
            error: None,
        })
    }

    /// The dives that the solver may still play.
    pub fn room(&self) -> u64 {
        if self.error.is_some() {
            0
        } else {
            self.session.room(self.limit)
        }
    }

    /// The heats' trials, in order; or nothing if the run has to stop.
    pub fn play(&mut self, heats: impl Iterator<Item = Heat> + Send) -> Option<Vec<Trial>> {
        let mut trials = Vec::new();
        self.error = self
            .session
            .play(Phase::Search, heats, |_, _, trial| trials.push(trial))
            .err();
        self.error.is_none().then_some(trials)
    }

    /// Takes note of the solver's present answer, and validates it if that is due.
    pub fn report(&mut self, answer: &[f64]) {
        if self.error.is_none() {
            self.error = self.follow(answer).err();
        }
    }

    fn follow(&mut self, answer: &[f64]) -> Result<(), Error> {
        let (values, dives) = (self.cube.values(answer), self.session.runner.dives());
        let path = &mut self.tuning.path;
        if path.len() >= MOST_WAYPOINTS {
            *path = path.drain(..).step_by(2).collect();
            self.waypoint_gap = dives / path.len() as u64;
        }
        if path
            .last()
            .is_none_or(|last| dives >= last.dives + self.waypoint_gap)
        {
            path.push(Waypoint {
                dives,
                values: values.clone(),
            });
        }

        let Some(trials) = self.validator.due(self.session, self.limit) else {
            return Ok(());
        };
        let duel = self
            .validator
            .validate(self.session, self.cube.start(), &values, trials)?;
        let Some(comparison) = duel.comparison(None) else {
            return Ok(());
        };
        let validation = Validation {
            dives: self.session.runner.dives(),
            comparison,
        };
        self.tuning.validations.push(validation);
        if comparison.gain.mean > 0.0 && !duel.challenger_failed {
            self.tuning.best = values;
        }
        if !self.session.runner.is_replaying() {
            (self.on_validation)(&validation);
            crate::tuner::take_stock(self.tuning, self.session, self.cube, &[]);
            summary::write(&self.session.runner, self.tuning)?;
        }
        Ok(())
    }

    /// Ends the search, with the error that stopped it if there was one.
    pub fn finish(self) -> Result<(), Error> {
        self.error.map_or(Ok(()), Err)
    }
}

/// Deals scenarios out in given proportions, as evenly as it can.
pub(crate) struct Rota {
    credits: Vec<f64>,
}

impl Rota {
    pub fn new(scenarios: usize) -> Self {
        // Unequal at first, so that early deals mix the suite and do not run down it in order.
        const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;
        Self {
            credits: (0..scenarios)
                .map(|s| (s as f64 * GOLDEN_RATIO).fract() * 1e-6)
                .collect(),
        }
    }

    /// The scenario that is furthest behind its proportion. The proportions sum to 1.
    pub fn next(&mut self, proportions: &[f64]) -> usize {
        self.credits
            .iter_mut()
            .zip(proportions)
            .for_each(|(credit, part)| *credit += part);
        let by_credit = |a: &usize, b: &usize| self.credits[*a].total_cmp(&self.credits[*b]);
        let scenario = (0..self.credits.len()).max_by(by_credit).unwrap_or(0);
        self.credits[scenario] -= 1.0;
        scenario
    }
}
