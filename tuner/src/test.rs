//! The final test of the answer against the start, and the verdict that follows from it.

use std::sync::Arc;

use isnork_parameters::Values;
use isnork_tournament::{
    Background, Horizon, Look, LossTally, Luck, Pair, PairedTest, Side, Tally, rough_count,
};

use crate::disasters::Disasters;
use crate::history::History;
use crate::model::Model;
use crate::phase::Phase;
use crate::round_robin::WeightedRoundRobin;
use crate::session::Session;
use crate::{Comparison, Error, Estimate, Proposal, Rejected, Tuning, Verdict};

/// The final test plays at least this many trials before it first checks whether it can stop.
const FIRST_LOOK: u64 = 6;
/// Before it first checks whether it can stop, the final test plays at least its maximum number of
/// trials divided by this number.
const FIRST_LOOK_DIVISOR: u64 = 10;

/// A final test that has been played.
pub(crate) struct Test {
    /// The values that were tested against the start.
    answer: Values,
    /// The comparison over all trials of the test.
    paired: PairedTest,
    /// The comparison over the trials in the scenarios that the search never played.
    held_out: PairedTest,
    /// What the start and the answer each lost to each way of losing points that the objective
    /// names.
    losses: LossTally,
    /// The rare disasters that the search and the test have met.
    disasters: Disasters,
}

/// Runs the final test, which plays the answer against the start until the result is settled, or
/// until the run has played `limit` dives in all. The test checks whether it can stop whenever the
/// number of trials has doubled. Its dives are added to `history`.
pub(crate) fn run(
    session: &mut Session,
    history: &mut History,
    model: &Model,
    tuning: &Tuning,
    answer: Values,
    limit: u64,
) -> Result<Test, Error> {
    let about = &tuning.description;
    let scenarios = session.scenarios() as u64;
    let disasters = Disasters::survey(session, history, &answer, limit)?;
    let background = Background {
        luck: if disasters.worst() > 0.0 {
            Luck::Seen
        } else {
            history.luck()
        },
        disaster: disasters.worst(),
    };
    let most_trials = (session.room(limit) / 2).max(scenarios);
    let empty_test = PairedTest::new(about, Horizon::Fixed(most_trials)).knowing(background);
    let candidates: Arc<[Values]> = [tuning.start.clone(), answer.clone()].into();
    let mut test = Test {
        answer,
        paired: empty_test.clone(),
        held_out: empty_test,
        losses: LossTally::new(about, &Tally::with_distinct_seeds(2, session.scenarios())),
        disasters,
    };

    let first_seed = session.first_test_seed(tuning.budget);
    let mut trials = (0..most_trials)
        .zip(deal_scenarios(noise_by_scenario(model, tuning)))
        .map(|(index, scenario)| Proposal::new(scenario, first_seed + index, candidates.clone()));
    let mut look_at = FIRST_LOOK
        .max(most_trials / FIRST_LOOK_DIVISOR)
        .max(2 * scenarios);
    // A run that has seen failures plays enough trials to show which side fails more often.
    if session.log.failure_count > 0 {
        look_at = look_at.max(PairedTest::TRIALS_TO_SEE_FAILURES);
    }
    loop {
        let batch = trials
            .by_ref()
            .take((look_at - test.paired.trials()) as usize);
        session.play(Phase::Test, batch, |asked, trial| {
            let scenario = asked.scenario;
            let pair = Pair::new(scenario, asked.seed_index, &trial);
            if pair.failed == [false, false] {
                let place = (test.paired.trials_in(scenario), scenario);
                let outcomes = [&trial.outcomes[0], &trial.outcomes[1]];
                test.losses.add(about, place, trial.weight, outcomes);
            }
            test.paired.add(pair);
            if tuning.held_out.binary_search(&scenario).is_ok() {
                test.held_out.add(pair);
            }
            test.disasters.add_test_trial(scenario, &trial);

            let features = &about.scenarios[scenario].features;
            let played: Vec<Values> = candidates
                .iter()
                .map(|values| values.resolve(features))
                .collect();
            history.push(scenario, asked.seed_index, &played, &trial);
        })?;
        // If the answer is the start, one look is enough to report the start's share.
        if test.answer == tuning.start || test.paired.look().is_settled {
            return Ok(test);
        }
        look_at *= 2;
    }
}

/// Returns an endless sequence of scenario indices, one for each trial of the final test.
///
/// The first trials go through all scenarios twice. After that, every third trial continues the
/// even rotation, and the others go to the scenarios in proportion to their `noise`.
fn deal_scenarios(noise: Vec<f64>) -> impl Iterator<Item = usize> {
    let scenarios = noise.len();
    let mut by_noise = WeightedRoundRobin::new(scenarios);
    let mut dealt_evenly = 0;
    (0..).map(move |trial| {
        if trial < 2 * scenarios || trial % 3 == 0 {
            dealt_evenly += 1;
            (dealt_evenly - 1) % scenarios
        } else {
            by_noise.next(&noise)
        }
    })
}

/// Returns the fraction of the noise in the suite's share that comes from each scenario. The
/// fractions add up to 1. The search has not measured the held-out scenarios, so each of those gets
/// the average.
fn noise_by_scenario(model: &Model, tuning: &Tuning) -> Vec<f64> {
    let scenarios = tuning.by_scenario.len();
    let searched_part = 1.0 - tuning.held_out.len() as f64 / scenarios as f64;
    let mut noise = vec![1.0 / scenarios as f64; scenarios];
    for (stratum, weight) in model.strata.iter().zip(model.observations.allocation()) {
        for &scenario in &stratum.scenarios {
            noise[scenario] = searched_part * weight / stratum.scenarios.len() as f64;
        }
    }
    noise
}

impl Test {
    /// Returns the largest change in the answer's share that is too small to matter in practice.
    pub fn small_difference(&self) -> f64 {
        self.paired.small_difference(Side::New)
    }

    /// Gives `tuning` its verdict and the test's figures. If no dive of the test had a result,
    /// `tuning` is left as it is.
    pub fn judge(self, tuning: &mut Tuning) {
        let Some(mut result) = Comparison::from_test(&self.paired, None) else {
            return;
        };
        let look = self.paired.look();
        let missed = self.disasters.missed_by_test();
        if self.answer == tuning.start {
            result.tuned = result.start;
            result.gain = Estimate::default();
            tuning.verdict = Verdict::NoGain;
        } else {
            if let Some(gain) = look.gain {
                result.gain = gain;
                result.gain.low -= missed;
            }
            tuning.verdict = verdict(&look, result.gain, missed);
        }

        tuning.test = Some(result);
        tuning.test_failures = [Side::Old, Side::New].map(|side| self.paired.lone_failures(side));
        tuning.losses = self.losses.changes();
        tuning.held_out_test = Comparison::from_test(&self.held_out, None);
        for (scenario, comparison) in tuning.by_scenario.iter_mut().enumerate() {
            *comparison = Comparison::from_test(&self.paired, Some(scenario));
        }
        if tuning.verdict == Verdict::Probable {
            tuning.dives_to_settle = dives_to_settle(result.gain, missed, self.paired.trials());
        }

        if tuning.verdict != Verdict::NoGain {
            tuning.best = self.answer;
            return;
        }
        tuning.best = tuning.start.clone();
        if self.answer != tuning.start {
            let failed = look.fails_more == Some(Side::New);
            let won_the_test = result.gain.mean > 0.0 && !failed;
            tuning.rejected = Some(Rejected {
                values: self.answer,
                test: result,
                failed,
                missed_disasters: if won_the_test { Some(missed) } else { None },
            });
        }
    }
}

/// Decides from the final test whether the answer replaces the start. `missed` is the expected loss
/// of share from rare, very bad dives that the search met and the test did not.
fn verdict(look: &Look, gain: Estimate, missed: f64) -> Verdict {
    let start_fails_more = look.fails_more == Some(Side::Old);
    let start_always_fails = start_fails_more && look.gain.is_none();
    if look.fails_more == Some(Side::New) {
        Verdict::NoGain
    } else if gain.low > 0.0 || start_always_fails {
        Verdict::Improved
    } else if gain.mean > missed || (start_fails_more && gain.high >= 0.0) {
        Verdict::Probable
    } else {
        Verdict::NoGain
    }
}

/// Estimates how many dives a new test needs for an 80% chance of proving a gain of
/// `gain.mean - missed`, where `gain` was measured in `trials` trials. The estimate is rounded to
/// two significant digits. Returns `None` if that gain is not positive.
fn dives_to_settle(gain: Estimate, missed: f64, trials: u64) -> Option<u64> {
    /// The 97.5% quantile of the normal distribution, for a two-sided 95% confidence interval.
    const CONFIDENCE: f64 = 1.96;
    /// The 80% quantile of the normal distribution, for a power of 80%.
    const POWER: f64 = 0.84;

    if gain.mean <= missed {
        return None;
    }
    // The standard error falls with the square root of the number of trials, and must come down to
    // the gain divided by `CONFIDENCE + POWER`. Each trial has two dives.
    let standard_error = (gain.high - gain.low) / (2.0 * CONFIDENCE);
    let ratio = (CONFIDENCE + POWER) * standard_error / (gain.mean - missed);
    rough_count(2.0 * trials as f64 * (ratio * ratio).max(1.0))
}
