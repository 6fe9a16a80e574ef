//! Plays an old and a new entry on the same seeds until a [`PairedTest`] says how they compare.

use isnork_runs::Job;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::scoreboard::{Scoreboard, link_replays, write_losses};
use crate::seeds::Schedule;
use crate::{
    Description, Dive, Error, Estimate, Horizon, LossChange, LossTally, Outcome, Pair, PairedTest,
    Side, Standings, Trial, migration, rough_count,
};

/// The least number of trials that a comparison plays before its first *look*. A look is a pause at
/// which the results so far are checked for a verdict.
const FIRST_LOOK: u64 = 8;
/// A comparison plays at least this many of the suite's scenarios, chosen at random, before it
/// first checks for a verdict. A smaller suite is played whole.
const SCENARIOS_BEFORE_FIRST_LOOK: u64 = 32;
/// The number of trials with equal results after which a comparison may stop and call two entries
/// identical. With 95% confidence, the entries then differ in under 1% of all trials.
const IDENTICAL_TRIALS: u64 = 300;
/// A comparison shows this many of the trials in which the two entries differ most.
const TRIALS_SHOWN: usize = 3;

/// The settings that decide when a [`Comparison`] ends.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stopping {
    /// The largest difference between the two entries' shares that is too small to matter. The
    /// default is 0.01 if the game's measure is a percentage. Otherwise it is a tenth of the
    /// standard deviation of the old entry's dives.
    pub margin: Option<f64>,
    /// The least number of trials to play before giving a verdict. Raise it to measure the entries'
    /// running times more precisely.
    pub least_trials: u64,
}

/// How the new entry compares with the old entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The new entry's gain has a confidence interval wholly above 0, and a mean above the margin
    /// (the largest difference that does not matter). The interval may reach below the margin.
    ///
    /// The new entry is also better if it clearly fails less often, provided that the gain's
    /// interval, if there is one, does not reach below `-margin`.
    Better,
    /// The new entry's gain has a confidence interval wholly below 0, and a mean below `-margin`,
    /// where the margin is the largest difference that does not matter. The interval may reach
    /// above `-margin`.
    ///
    /// The new entry is also worse if it clearly fails more often, whatever its gain.
    Worse,
    /// The whole confidence interval of the new entry's gain lies between `-margin` and `margin`,
    /// so any difference is too small to matter. The interval need not contain 0.
    Same,
    /// The two entries had the same result in every trial.
    Identical,
    /// The seeds ran out, or the run was interrupted, before any other verdict was reached.
    Inconclusive,
}

/// The results of [`Tournament::compare`](crate::Tournament::compare).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// The standings of the two entries, with the old entry first. Their `seeds` counts every seed
    /// that was played, in whichever scenario.
    pub standings: Standings,
    /// How the new entry compares with the old entry.
    pub verdict: Verdict,
    /// How much better the new entry's share is than the old entry's. The 95% confidence interval
    /// is valid although the run stops as soon as it has a verdict.
    pub gain: Option<Estimate>,
    /// The largest difference between the two entries' shares that is too small to matter.
    pub margin: f64,
    /// The number of dives of both entries together.
    pub dives: u64,
    /// About how many more dives an inconclusive comparison needs.
    pub dives_needed: Option<u64>,
    /// For each of the game's causes of lost points, what it cost the old and the new entry.
    pub losses: Vec<LossChange>,
    /// The seconds that a typical dive took, for the old entry and then the new. Each figure is the
    /// median time within a scenario, averaged over the scenarios.
    pub seconds: [f64; 2],
    /// The trials in which the entries differ most. Each has the old entry's dive first.
    pub differing: Vec<[Dive; 2]>,
}

/// What a comparison records about its trials, beyond the standings of each entry.
struct Evidence {
    test: PairedTest,
    losses: LossTally,
    /// The time of each dive, by entry and then by scenario.
    seconds: [Vec<Vec<f64>>; 2],
    /// The trials in which the entries differ most, the largest difference first.
    differing: Vec<Difference>,
}

/// A trial in which the two entries got different results.
struct Difference {
    /// The size of the difference, in shares.
    size: f64,
    dives: [Dive; 2],
}

impl Evidence {
    fn new(board: &Scoreboard) -> Self {
        let about = &board.about;
        let no_times = vec![Vec::new(); about.scenarios.len()];
        Self {
            test: match board.seeds.schedule {
                Schedule::Shuffled => PairedTest::new(about, Horizon::Open),
                Schedule::Rounds => PairedTest::with_shared_seeds(about, Horizon::Open),
            },
            losses: LossTally::new(about, &board.seeds.tally(2, about.scenarios.len())),
            seconds: [no_times.clone(), no_times],
            differing: Vec::new(),
        }
    }

    /// Adds a trial. `counted` holds what each dive counts as under the run's grading.
    fn add(&mut self, about: &Description, job: &Job, trial: &Trial, counted: &[Option<&Outcome>]) {
        let outcomes = [&trial.outcomes[0], &trial.outcomes[1]];
        if let [Some(old), Some(new)] = *counted {
            let place = (self.test.trials_in(job.scenario), job.scenario);
            self.losses.add(about, place, trial.weight, [old, new]);
        }
        self.test.add(Pair {
            values: [counted[0], counted[1]].map(|outcome| outcome?.value),
            ..Pair::new(job.scenario, job.seed, trial)
        });
        for (times, outcome) in self.seconds.iter_mut().zip(outcomes) {
            times[job.scenario].extend(outcome.seconds);
        }

        let size = match outcomes.map(Outcome::final_value) {
            [Some(old), Some(new)] => (new - old).abs() / trial.weight,
            // One dive failed and could not be played out, so it differs more than any score.
            [Some(_), None] | [None, Some(_)] => f64::INFINITY,
            [None, None] => 0.0,
        };
        if size > 0.0 && trial.weight > 0.0 {
            let dives =
                outcomes.map(|outcome| Dive::of(job.scenario, job.seed, outcome, trial.weight));
            let place = self.differing.partition_point(|other| other.size >= size);
            self.differing.insert(place, Difference { size, dives });
            self.differing.truncate(TRIALS_SHOWN);
        }
    }
}

/// A comparison's verdict on the trials so far, with the gain and the margin behind it.
struct Judgement {
    verdict: Verdict,
    gain: Option<Estimate>,
    margin: f64,
}

/// Plays up to `most_seeds` trials of each scenario, and writes the comparison's files.
pub(crate) fn run(
    mut board: Scoreboard,
    most_seeds: u64,
    stopping: Stopping,
    keeps_replays: bool,
) -> Result<Comparison, Error> {
    let mut evidence = Evidence::new(&board);
    let Judgement {
        verdict,
        gain,
        margin,
    } = play_until_clear(&mut board, &mut evidence, most_seeds, stopping)?;

    let dives = 2 * board.trials;
    let seeds = board.trials / trials_per_seed(&board);
    let mut differing: Vec<[Dive; 2]> = evidence
        .differing
        .into_iter()
        .map(|difference| board.with_commands(difference.dives))
        .collect();
    let (runner, mut standings) = board.finish()?;
    standings.seeds = seeds;
    if standings.finished {
        let entries = || standings.entries.iter().map(|entry| &entry.candidate);
        let dives = differing.iter_mut().flat_map(|both| entries().zip(both));
        standings.finished = link_replays(&runner, dives.collect(), keeps_replays)?;
    }

    let comparison = Comparison {
        dives_needed: match gain {
            Some(gain) if verdict == Verdict::Inconclusive => dives_needed(gain, margin, dives),
            _ => None,
        },
        losses: evidence.losses.changes(),
        seconds: evidence.seconds.map(mean_of_medians),
        standings,
        verdict,
        gain,
        margin,
        dives,
        differing,
    };
    write_losses(&runner, &comparison.standings)?;
    let summary = format!("{:#}\n", comparison.to_json());
    runner.write_file("summary.json", summary.as_bytes())?;
    Ok(comparison)
}

/// Returns the number of trials that are played on one seed.
fn trials_per_seed(board: &Scoreboard) -> u64 {
    match board.seeds.schedule {
        Schedule::Shuffled => 1,
        Schedule::Rounds => board.scenarios.len() as u64,
    }
}

/// Plays trials until there is a verdict, the seeds run out, or the run is interrupted. It checks
/// for a verdict whenever the number of seeds has grown by a quarter.
fn play_until_clear(
    board: &mut Scoreboard,
    evidence: &mut Evidence,
    most_seeds: u64,
    stopping: Stopping,
) -> Result<Judgement, Error> {
    let about = board.about.clone();
    let scenarios = board.scenarios.len() as u64;
    let per_seed = trials_per_seed(board);
    let most_trials = most_seeds.saturating_mul(scenarios);

    let least_trials = FIRST_LOOK.max(stopping.least_trials);
    let mut seeds =
        migration::seeds_before_first_look(board.seeds.schedule, scenarios, least_trials)
            .unwrap_or(least_trials.max(scenarios.min(SCENARIOS_BEFORE_FIRST_LOOK)));
    loop {
        let look_at = seeds.saturating_mul(per_seed).min(most_trials);
        let reached_look = board.play_until(look_at, |job, trial, counted| {
            evidence.add(&about, job, trial, counted);
        })?;
        seeds = seeds.saturating_add(seeds.div_ceil(4));

        // A stored run keeps all its dives, even if its verdict is clear before the last of them.
        let is_last = look_at == most_trials || !reached_look;
        if !is_last && board.runner.is_replaying() {
            continue;
        }
        let judgement = judge(board, &evidence.test, stopping, most_trials);
        if is_last || judgement.verdict != Verdict::Inconclusive {
            return Ok(judgement);
        }
    }
}

/// Decides how the new entry compares with the old entry, from the trials that `test` holds so far.
fn judge(board: &Scoreboard, test: &PairedTest, stopping: Stopping, most_trials: u64) -> Judgement {
    let look = test.look();
    let is_last = test.trials() >= most_trials;
    let margin = stopping
        .margin
        .unwrap_or_else(|| test.small_difference(Side::Old) / 2.0);

    let failures_agree = test.lone_failures(Side::Old) + test.lone_failures(Side::New) == 0;
    let identical_is_proven =
        is_last || test.trials() >= IDENTICAL_TRIALS || board.has_only_one_player();
    let can_wait = !is_last && migration::may_postpone_verdict(board.seeds.schedule);
    let could_hide_failures = can_wait && test.trials() < PairedTest::TRIALS_TO_SEE_FAILURES;
    let verdict = match look.gain {
        _ if look.fails_more == Some(Side::New) => Verdict::Worse,
        Some(gain) if gain.identical_on.is_some() && failures_agree => {
            if identical_is_proven {
                Verdict::Identical
            } else {
                Verdict::Inconclusive
            }
        }
        Some(_) if look.may_become_exact && can_wait => Verdict::Inconclusive,
        Some(gain) if gain.high < 0.0 && gain.mean < -margin => Verdict::Worse,
        gain if look.fails_more == Some(Side::Old)
            && gain.is_none_or(|gain| gain.low >= -margin) =>
        {
            Verdict::Better
        }
        // The verdicts below clear the new entry, which must first show that it does not crash.
        _ if look.new_may_fail_more || could_hide_failures => Verdict::Inconclusive,
        Some(gain) if gain.low > 0.0 && gain.mean > margin => Verdict::Better,
        Some(gain) if -margin <= gain.low && gain.high <= margin => Verdict::Same,
        _ => Verdict::Inconclusive,
    };
    Judgement {
        verdict,
        gain: look.gain,
        margin,
    }
}

/// Estimates how many more dives it would take for the confidence interval of `gain` to exclude 0,
/// or to lie within `margin` of 0. The estimate is rounded to two significant digits.
fn dives_needed(gain: Estimate, margin: f64, dives: u64) -> Option<u64> {
    let size = gain.mean.abs();
    let wanted_half_width = if size > margin {
        size
    } else {
        (margin - size).max(margin / 2.0)
    };
    // An interval shrinks with the square root of the dives, and the next look adds a quarter.
    let ratio = (gain.high - gain.low) / 2.0 / wanted_half_width;
    let more = dives as f64 * (ratio * ratio - 1.0).max(0.25);
    rough_count(more)
}

/// Returns the mean of the scenarios' median times, over the scenarios that have any.
fn mean_of_medians(mut by_scenario: Vec<Vec<f64>>) -> f64 {
    by_scenario.retain(|times| !times.is_empty());
    let count = by_scenario.len().max(1) as f64;
    let median = |mut times: Vec<f64>| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    };
    by_scenario.into_iter().map(median).sum::<f64>() / count
}

impl Comparison {
    /// Returns the contents of `summary.json`. It holds no times, so that the same seeds give the
    /// same bytes. An unknown end of an interval is null.
    pub fn to_json(&self) -> serde_json::Value {
        let (old, new) = (&self.standings.entries[0], &self.standings.entries[1]);
        let causes = self.standings.description.causes.iter().zip(&self.losses);
        let losses: Vec<_> = causes
            .map(|(cause, change)| {
                json!({
                    "cause": cause.name,
                    "old": change.before,
                    "new": change.after,
                    "gain": change.gain.mean,
                    "gain_low": change.gain.low,
                    "gain_high": change.gain.high,
                })
            })
            .collect();
        json!({
            "format_version": 1,
            "verdict": self.verdict,
            "gain": self.gain.map(|gain| gain.mean),
            "gain_low": self.gain.map(|gain| gain.low),
            "gain_high": self.gain.map(|gain| gain.high),
            "margin": self.margin,
            "dives": self.dives,
            "dives_needed": self.dives_needed,
            "old_share": old.share.map(|share| share.mean),
            "new_share": new.share.map(|share| share.mean),
            "old_failures": old.failure_count,
            "new_failures": new.failure_count,
            "losses": losses,
        })
    }
}
