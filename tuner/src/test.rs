//! The final test of the answer against the start, and the verdict.

use std::cell::LazyCell;
use std::sync::Arc;

use isnork_parameters::Values;
use isnork_tournament::{LossTally, Tally};

use crate::duel::Duel;
use crate::history::History;
use crate::model::{Model, Normal, Tails};
use crate::phase::Phase;
use crate::round_robin::WeightedRoundRobin;
use crate::session::Session;
use crate::{Comparison, Error, Estimate, Proposal, Rejected, Tuning, Verdict};

/// The first look comes after at least this many trials, and this part of all.
const FIRST_LOOK: (u64, u64) = (6, 10);
/// An interval from an early look is this much wider, which is Pocock's allowance for five looks.
const REPEATED_LOOKS: f64 = 1.23;
/// The test stops early once the gain is this many times as large as its margin.
const PRECISION: f64 = 3.0;
/// A gain is probable if the surrogate puts it this many standard deviations above 0. It takes so
/// many because the answer is the best of many: on a flat objective, 1 run in 6 still passes.
const LIKELY: f64 = 1.85;
/// It takes fewer if the surrogate's [skill](Model::skill) shows that the objective is not flat.
const LIKELY_WITH_SKILL: f64 = 0.5;
const SKILLED: f64 = 1.55;
/// Either way, the test's own z-score must be above this.
const CONTRADICTED: f64 = -0.9;

pub(crate) struct Test {
    pub duel: Duel,
    /// The duel in the scenarios that the search never played.
    held_out: Duel,
    losses: LossTally,
    result: Option<Comparison>,
}

/// A group sequential test, which doubles its trials from look to look. Its dives join `history`.
pub(crate) fn run(
    session: &mut Session,
    history: &mut History,
    model: &Model,
    tuning: &Tuning,
    answer: &Values,
    limit: u64,
) -> Result<Test, Error> {
    let (about, scenarios) = (&tuning.description, session.scenarios() as u64);
    let most = (session.room(limit) / 2).max(scenarios);
    let candidates: Arc<[Values]> = [tuning.start.clone(), answer.clone()].into();
    let (noise, mut schedule) = (
        noise(model, tuning),
        WeightedRoundRobin::new(session.scenarios()),
    );
    let first_seed = session.first_test_seed(tuning.budget);
    // Two rounds and every third trial go evenly round the scenarios, and the rest by their noise.
    let mut even = (0..session.scenarios()).cycle();
    let mut trials = (0..most).map(|index| {
        let is_even = index < 2 * scenarios || index % 3 == 0;
        let scenario = is_even
            .then(|| even.next())
            .flatten()
            .unwrap_or_else(|| schedule.next(&noise));
        Proposal::new(scenario, first_seed + index, candidates.clone())
    });
    let (mut duel, mut held_out) = (Duel::new(about), Duel::new(about));
    let mut losses = LossTally::new(about, &Tally::with_distinct_seeds(2, session.scenarios()));
    let mut look = FIRST_LOOK.0.max(most / FIRST_LOOK.1).max(2 * scenarios);
    loop {
        let batch = trials.by_ref().take((look - duel.trials) as usize);
        session.play(Phase::Test, batch, |asked, trial| {
            let both = [&trial.outcomes[0], &trial.outcomes[1]];
            if both.iter().all(|it| it.value.is_some()) {
                let round = duel.paired_rounds(asked.scenario);
                losses.add(about, (round, asked.scenario), trial.weight, both);
            }
            duel.add(asked.scenario, &trial);
            if tuning.held_out.binary_search(&asked.scenario).is_ok() {
                held_out.add(asked.scenario, &trial);
            }
            let features = &about.scenarios[asked.scenario].features;
            let flat = Vec::from_iter(candidates.iter().map(|it| it.resolve(features)));
            history.push(asked.scenario, asked.seed_index, &flat, &trial);
        })?;
        let result = match duel.trials == most {
            _ if *answer == tuning.start => Some(duel.comparison(None).map(|it| Comparison {
                gain: Estimate::default(),
                tuned: it.start,
                ..it
            })),
            true => Some(duel.comparison(None)),
            false => settled(&duel, model.observations.widest_gap).map(Some),
        };
        if let Some(result) = result {
            return Ok(Test {
                duel,
                held_out,
                losses,
                result,
            });
        }
        look *= 2;
    }
}

/// Each scenario's part of the noise in the suite's share.
fn noise(model: &Model, tuning: &Tuning) -> Vec<f64> {
    let scenarios = tuning.by_scenario.len() as f64;
    let searched = 1.0 - tuning.held_out.len() as f64 / scenarios;
    let mut noise = vec![1.0 / scenarios; tuning.by_scenario.len()];
    for (stratum, weight) in model.strata.iter().zip(model.observations.allocation(1.0)) {
        let each = searched * weight / stratum.scenarios.len() as f64;
        stratum.scenarios.iter().for_each(|&it| noise[it] = each);
    }
    noise
}

/// The result, if more trials would not change it, even with rare losses as large as `disaster`.
fn settled(duel: &Duel, disaster: f64) -> Option<Comparison> {
    let mut result = duel.comparison(None)?;
    if duel.failures[1] > duel.failures[0] {
        return duel.fails_more(1).then_some(result);
    }
    let gain = &mut result.gain;
    if !duel.has_luck && (gain.excludes_zero() || gain.mean.is_nan()) {
        return Some(result);
    }
    [gain.low, gain.high] =
        [gain.low, gain.high].map(|end| gain.mean + REPEATED_LOOKS * (end - gain.mean));
    // By the rule of three, what no trial has shown may yet come three times in as many.
    let unseen = 3.0 * disaster / duel.trials as f64;
    (gain.mean.abs() > unseen.max(PRECISION * (gain.high - gain.low) / 2.0)).then_some(result)
}

/// What `answer` gains over the start, in shares. Disasters count in full if they turn its sign.
fn expected_gain(history: &History, tuning: &Tuning, answer: &Values) -> Normal {
    let gain = |tails| {
        let mut model = Model::new(&history.cube, &tuning.description, &tuning.held_out);
        model.fit(history, tails, false);
        let gain = model.gain(&model.policy(answer), &model.policy(model.cube.start()));
        let [mean, deviation] = [gain.mean, gain.deviation].map(|it| it * model.observations.unit);
        (Normal { mean, deviation }, model.observations.has_disasters)
    };
    let (compressed, has_disasters) = gain(Tails::Compressed);
    let raw = has_disasters.then(|| gain(Tails::Raw).0);
    (raw.filter(|it| (it.mean < 0.0) != (compressed.mean < 0.0))).unwrap_or(compressed)
}

impl Test {
    /// Gives `tuning` its verdict. `history` has the dives of search and test.
    pub fn judge(&self, tuning: &mut Tuning, answer: Values, history: &History) {
        let (duel, Some(result)) = (&self.duel, self.result) else {
            return;
        };
        let about = tuning.clone();
        let expected = LazyCell::new(|| expected_gain(history, &about, &answer));
        let is_likely = || {
            duel.z_score() > CONTRADICTED
                && (expected.at_least(LIKELY) > 0.0
                    || expected.at_least(LIKELY_WITH_SKILL) > 0.0
                        && Model::skill(history, &about) > SKILLED)
        };
        tuning.verdict = match result.gain {
            _ if duel.fails_more(1) || answer == tuning.start => Verdict::NoGain,
            gain if gain.low > 0.0 || gain.mean.is_nan() && duel.fails_more(0) => Verdict::Improved,
            gain if gain.high >= 0.0 && duel.fails_more(0) => Verdict::Probable,
            gain if gain.mean.is_finite() && gain.identical_on.is_none() && is_likely() => {
                Verdict::Probable
            }
            _ => Verdict::NoGain,
        };
        tuning.test = Some(result);
        tuning.test_failures = duel.failures;
        tuning.losses = self.losses.changes();
        tuning.held_out_test = self.held_out.comparison(None);
        tuning.by_scenario = (0..tuning.by_scenario.len())
            .map(|it| duel.comparison(Some(it)))
            .collect();
        tuning.dives_to_settle = (tuning.verdict == Verdict::Probable)
            .then(|| self.dives_to_settle(result, *expected))
            .flatten();
        if tuning.verdict == Verdict::NoGain {
            tuning.best = tuning.start.clone();
            let (test, failed) = (result, duel.fails_more(1));
            tuning.rejected = (answer != tuning.start).then_some(Rejected {
                values: answer.clone(),
                test,
                failed,
            });
        } else {
            tuning.best = answer.clone();
        }
    }

    /// The dives that give a new test an 80% chance of proving a gain midway between the two estimates.
    fn dives_to_settle(&self, result: Comparison, expected: Normal) -> Option<u64> {
        let error = (result.gain.high - result.gain.low) / (2.0 * 1.96);
        let ratio =
            (1.96 + 0.84) * error / result.gain.mean.max(0.0).midpoint(expected.mean.max(0.0));
        let dives = 2.0 * self.duel.trials as f64 * (ratio * ratio).max(1.0);
        let short: f64 = format!("{dives:.1e}").parse().ok()?;
        short.is_finite().then_some(short as u64)
    }
}
