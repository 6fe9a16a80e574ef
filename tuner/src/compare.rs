//! Paired comparisons of some values with the start: along the way, and in the final test.

use std::sync::Arc;

use isnork_parameters::Values;
use isnork_tournament::Tally;

use crate::ask_and_tell::Proposal;
use crate::budget::Budget;
use crate::phase::Phase;
use crate::round_robin::WeightedRoundRobin;
use crate::session::Session;
use crate::{Comparison, Error};

/// The part of the dives so far that validation may have spent.
const VALIDATION_SHARE: f64 = 0.04;
/// One validation is at least this part of the dives so far, and at least this many trials.
const VALIDATION_SIZE: (f64, u64) = (0.01, 12);

/// The start's and a challenger's results on the same trials.
pub(crate) struct Duel {
    tally: Tally,
    sign: f64,
    rounds: Vec<u64>,
    /// The trials in which the start alone failed, and the challenger alone.
    failures: [u64; 2],
}

impl Duel {
    pub fn new(session: &Session) -> Self {
        let scenarios = session.scenarios();
        let tally =
            Tally::with_distinct_seeds(2, scenarios).within(session.runner.description().bounds);
        Self {
            tally,
            sign: session.sign(),
            rounds: vec![0; scenarios],
            failures: [0; 2],
        }
    }

    pub fn add(
        &mut self,
        scenario: usize,
        weight: f64,
        start: Option<f64>,
        challenger: Option<f64>,
    ) {
        self.failures[0] += u64::from(start.is_none() && challenger.is_some());
        self.failures[1] += u64::from(start.is_some() && challenger.is_none());
        if let (Some(start), Some(challenger)) = (start, challenger) {
            self.tally
                .add(self.rounds[scenario], scenario, 0, start, weight);
            self.tally
                .add(self.rounds[scenario], scenario, 1, challenger, weight);
            self.rounds[scenario] += 1;
        }
    }

    /// Whether the challenger failed where the start did not, and not merely because both fail now
    /// and then by chance.
    pub fn challenger_failed(&self) -> bool {
        let [start, challenger] = self.failures;
        challenger > start + 3 * start.isqrt()
    }

    /// The result in one scenario, or else over the suite.
    pub fn comparison(&self, scenario: Option<usize>) -> Option<Comparison> {
        Some(Comparison {
            start: self.tally.share(0, scenario)?.mean,
            tuned: self.tally.share(1, scenario)?.mean,
            gain: self.tally.lead(1, 0, self.sign, scenario)?,
        })
    }
}

/// Compares the search's answers with the start. Every validation uses the same seeds, so its
/// figures form a smooth curve and the start is played only once on each.
#[derive(Default)]
pub(crate) struct Validator {
    /// The weight and the start's value on each seed so far.
    baseline: Vec<(f64, Option<f64>)>,
    spent: u64,
}

impl Validator {
    /// Plays the start until it has a share, so that a hopeless run ends at once.
    pub fn probe(
        &mut self,
        session: &mut Session,
        start: &Values,
        limit: u64,
    ) -> Result<(), Error> {
        let most = session
            .room(limit / 2)
            .min((session.scenarios() as u64).max(32));
        while !self
            .baseline
            .iter()
            .any(|&(weight, value)| weight > 0.0 && value.is_some())
        {
            let played = self.baseline.len() as u64;
            if played < most {
                self.extend_baseline(session, start, (2 * played + 2).min(most))?;
            } else if let Some(failure) = session.failures.first() {
                return Err(Error::StartFails(failure.clone()));
            } else {
                return Err(no_weight(session));
            }
        }
        Ok(())
    }

    fn extend_baseline(
        &mut self,
        session: &mut Session,
        start: &Values,
        trials: u64,
    ) -> Result<(), Error> {
        let missing = self.baseline.len() as u64..trials;
        if missing.is_empty() {
            return Ok(());
        }
        self.spent += missing.end - missing.start;
        let batch = session.round_robin(vec![start.clone()], missing);
        session.play(Phase::Validate, batch, |_, _, trial| {
            self.baseline.push((trial.weight, trial.outcomes[0].value));
        })
    }

    /// The size of a validation in trials, if one can be afforded now. This depends on the dives
    /// so far and not on the budget, so that a longer run begins exactly like a shorter one.
    pub fn due(&self, session: &Session, limit: u64) -> Option<u64> {
        let (dives, scenarios) = (session.runner.dives() as f64, session.scenarios() as u64);
        let wanted =
            ((VALIDATION_SIZE.0 * dives) as u64 / scenarios * scenarios).max(VALIDATION_SIZE.1);
        let trials = wanted.next_multiple_of(scenarios);
        let cost = trials + trials.saturating_sub(self.baseline.len() as u64);
        let is_affordable = (self.spent + cost) as f64 <= VALIDATION_SHARE * dives;
        (is_affordable && cost <= session.room(limit)).then_some(trials)
    }

    pub fn validate(
        &mut self,
        session: &mut Session,
        start: &Values,
        answer: &Values,
        trials: u64,
    ) -> Result<Duel, Error> {
        self.extend_baseline(session, start, trials)?;
        self.spent += trials;
        let mut duel = Duel::new(session);
        let batch = session.round_robin(vec![answer.clone()], 0..trials);
        session.play(Phase::Validate, batch, |number, scenario, trial| {
            let (weight, start) = self.baseline[number];
            duel.add(scenario, weight, start, trial.outcomes[0].value);
        })?;
        Ok(duel)
    }
}

pub(crate) fn no_weight(session: &Session) -> Error {
    let weight = session.runner.description().terms.weight.as_deref();
    Error::NoWeight {
        weight: weight.unwrap_or("weight").to_owned(),
    }
}

/// The results of the final test.
pub(crate) struct Test {
    /// The start against itself.
    pub kept: Duel,
    pub duel: Duel,
    /// The duel in the scenarios that the search never played.
    pub held_out: Duel,
}

/// Its size is fixed before it begins, which keeps its interval honest.
///
/// Noisy scenarios get more of the seeds, by the `noise` that the search saw in each.
pub(crate) fn final_test(
    session: &mut Session,
    contenders: [&Values; 2],
    noise: &[f64],
    held_out: &[usize],
    budget: Budget,
) -> Result<Test, Error> {
    let (trials, scenarios) = (session.room(budget.test) / 2, session.scenarios());
    let evenly = (trials / 3).max(2 * scenarios as u64).min(trials);
    let mut schedule = WeightedRoundRobin::new(scenarios);
    let candidates: Arc<[Values]> = contenders.map(Values::clone).into();
    let by_noise = (evenly..trials)
        .map(|seed_index| Proposal::new(schedule.next(noise), seed_index, candidates.clone()));
    let batch = Proposal::round_robin(scenarios, 0..evenly, candidates.clone()).chain(by_noise);
    let skipped = session.tests_skip(budget.total);
    let batch = batch.map(|trial| Proposal {
        seed_index: skipped + trial.seed_index,
        ..trial
    });
    let [mut kept, mut duel, mut unseen] = [(); 3].map(|()| Duel::new(session));
    session.play(Phase::Test, batch, |_, scenario, trial| {
        let [start, challenger] = [0, 1].map(|index| trial.outcomes[index].value);
        kept.add(scenario, trial.weight, start, start);
        duel.add(scenario, trial.weight, start, challenger);
        if held_out.binary_search(&scenario).is_ok() {
            unseen.add(scenario, trial.weight, start, challenger);
        }
    })?;
    Ok(Test {
        kept,
        duel,
        held_out: unseen,
    })
}
