//! Two entries on the same seeds, until the difference is clear.
//!
//! The interval is a confidence sequence from Robbins's normal mixture, which is the mixture form of
//! the sequential probability ratio test. It holds at all looks at once, so stopping early is safe.

use isnork_runs::Job;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::scoreboard::{Scoreboard, link_replays, write_losses};
use crate::{Dive, Error, Estimate, LossChange, LossTally, Outcome, Standings, Tally, Trial};

/// The chance that equal entries are ever called different.
const RISK: f64 = 0.05;
/// The mixture's weight, in seeds. The interval is tightest at about ten times as many.
const PRIOR_SEEDS: f64 = 8.0;
/// The least trials, and the least seeds, before the first look.
const FIRST_LOOK: (u64, u64) = (8, 3);
/// This many equal trials rule out a difference in more than 1 of 100.
const IDENTICAL_TRIALS: u64 = 300;
const DIVES_SHOWN: usize = 3;

/// When a [`Comparison`] ends.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stopping {
    /// The difference in share that does not matter. By default it is 0.01 for a percentage, and
    /// otherwise a tenth of one dive's standard deviation.
    pub margin: Option<f64>,
    /// The least trials to play, as when their times matter too.
    pub least_trials: u64,
}

/// How the new entry compares with the old.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// Its gain is clear, and above the margin; or it is no worse, and clearly fails less often.
    Better,
    /// Its loss is clear, and above the margin; or it clearly fails more often.
    Worse,
    /// The whole interval lies within the margin.
    Same,
    /// Every dive had the same result.
    Identical,
    /// The seeds ran out first.
    Inconclusive,
}

/// The results of [`Tournament::compare`](crate::Tournament::compare).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// Those of the old entry, and then of the new.
    pub standings: Standings,
    /// The answer.
    pub verdict: Verdict,
    /// How much better the new one did, with a 95% interval that holds wherever the run stops.
    pub gain: Option<Estimate>,
    /// The difference that does not matter.
    pub margin: f64,
    /// The dives of both together.
    pub dives: u64,
    /// If it is inconclusive, about how many more it needs.
    pub dives_needed: Option<u64>,
    /// The change in each of the game's causes of loss.
    pub losses: Vec<LossChange>,
    /// Each side's time for a dive: the mean of the scenarios' medians.
    pub seconds: [f64; 2],
    /// The trials in which the two differ most, each as the old one's dive and the new one's.
    pub differing: Vec<[Dive; 2]>,
}

/// What a scoreboard does not keep of the trials so far.
struct Pairs {
    losses: LossTally,
    /// The trials in which the old one alone failed, and the new one alone.
    failures: [f64; 2],
    /// By side and scenario.
    seconds: [Vec<Vec<f64>>; 2],
    /// With the size of the difference, the largest first.
    differing: Vec<(f64, [Dive; 2])>,
}

impl Pairs {
    fn add(&mut self, job: &Job, trial: &Trial) {
        let both = [&trial.outcomes[0], &trial.outcomes[1]];
        for side in 0..2 {
            self.failures[side] +=
                f64::from(both[side].failure.is_some() && both[1 - side].failure.is_none());
            self.seconds[side][job.scenario].extend(both[side].seconds);
        }
        if let [Some(old), Some(new)] = both.map(Outcome::final_value)
            && old != new
            && trial.weight > 0.0
        {
            let gap = (new - old).abs() / trial.weight;
            let dives = [old, new].map(|it| Dive::new(job.scenario, job.seed, it, trial.weight));
            (self.differing).insert(
                self.differing.partition_point(|it| it.0 >= gap),
                (gap, dives),
            );
            self.differing.truncate(DIVES_SHOWN);
        }
    }
}

struct Look {
    verdict: Verdict,
    gain: Option<Estimate>,
    margin: f64,
}

pub(crate) fn run(
    mut board: Scoreboard,
    most: u64,
    stopping: Stopping,
    keeps_replays: bool,
) -> Result<Comparison, Error> {
    let (about, scenarios) = (board.about.clone(), board.scenarios.len());
    let mut pairs = Pairs {
        losses: LossTally::new(&about, &Tally::with_shared_seeds(2, scenarios)),
        failures: [0.0; 2],
        seconds: [(); 2].map(|()| vec![Vec::new(); scenarios]),
        differing: Vec::new(),
    };
    let first = FIRST_LOOK
        .0
        .max(stopping.least_trials)
        .div_ceil(scenarios as u64);
    let mut rounds = 0..first.max(FIRST_LOOK.1).min(most);
    let Look {
        verdict,
        gain,
        margin,
    } = loop {
        let goes_on = board.play(rounds.clone(), |round, job, trial, counted| {
            pairs.add(job, trial);
            if let [Some(old), Some(new)] = *counted {
                pairs
                    .losses
                    .add(&about, (round, job.scenario), trial.weight, [old, new]);
            }
        })?;
        let look = look(&board, &pairs, stopping, goes_on && rounds.end == most);
        if look.verdict != Verdict::Inconclusive || !goes_on || rounds.end == most {
            break look;
        }
        rounds = rounds.end..rounds.end.saturating_add(rounds.end.div_ceil(4)).min(most);
    };

    let (dives, mut differing) = (2 * board.trials, Vec::new());
    differing.extend(
        pairs
            .differing
            .into_iter()
            .map(|(_, both)| board.with_commands(both)),
    );
    let (runner, mut standings) = board.finish()?;
    if standings.finished {
        let entries = || standings.entries.iter().map(|it| &it.candidate);
        let dives = differing.iter_mut().flat_map(|both| entries().zip(both));
        standings.finished = link_replays(&runner, dives.collect(), keeps_replays)?;
    }
    let comparison = Comparison {
        dives_needed: gain
            .filter(|_| verdict == Verdict::Inconclusive)
            .and_then(|it| dives_needed(it, margin, dives)),
        losses: pairs.losses.changes(),
        seconds: pairs.seconds.map(mean_of_medians),
        standings,
        verdict,
        gain,
        margin,
        dives,
        differing,
    };
    write_losses(&runner, &comparison.standings)?;
    runner.write_file(
        "summary.json",
        format!("{:#}\n", comparison.to_json()).as_bytes(),
    )?;
    Ok(comparison)
}

fn look(board: &Scoreboard, pairs: &Pairs, stopping: Stopping, is_last: bool) -> Look {
    let (about, trials) = (&board.about, board.trials as f64);
    let seeds = trials / board.scenarios.len() as f64;
    let z = ((1.0 + PRIOR_SEEDS / seeds) * libm::log((1.0 + seeds / PRIOR_SEEDS) / (RISK * RISK)))
        .sqrt();
    // By the rule of three, a disaster that no trial has shown may yet come three times in as many.
    let disaster = match (about.floor.or(about.bounds[0]), about.bounds[1]) {
        (Some(least), Some(most)) => most - least,
        _ => pairs.differing.first().map_or(0.0, |it| it.0),
    };
    let gain = (board.tally.lead(1, 0, about.goal.sign(), None)).map(|mut gain| {
        let reach = |end: f64| ((end - gain.mean).abs() * z / 1.96).max(3.0 * disaster / trials);
        [gain.low, gain.high] = [gain.mean - reach(gain.low), gain.mean + reach(gain.high)];
        gain
    });
    let margin = (stopping.margin)
        .unwrap_or_else(|| board.tally.small_difference(0, None, &about.terms) / 2.0);
    let [old, new] = pairs.failures;
    let fails_more = |own: f64, other: f64| own - other > z * (own + other).sqrt();
    let is_enough = is_last || board.trials >= IDENTICAL_TRIALS || board.has_twins();
    let verdict = match gain {
        _ if fails_more(new, old) => Verdict::Worse,
        Some(gain) if gain.high < 0.0 && gain.mean < -margin => Verdict::Worse,
        _ if fails_more(old, new) && gain.is_none_or(|it| it.low > -margin) => Verdict::Better,
        Some(gain) if gain.low > 0.0 && gain.mean > margin => Verdict::Better,
        Some(gain) if gain.identical_on.is_some() && old + new == 0.0 => match is_enough {
            true => Verdict::Identical,
            false => Verdict::Inconclusive,
        },
        Some(gain) if -margin <= gain.low && gain.high <= margin => Verdict::Same,
        _ => Verdict::Inconclusive,
    };
    Look {
        verdict,
        gain,
        margin,
    }
}

/// The further dives after which the interval would leave out 0, or lie within the margin.
fn dives_needed(gain: Estimate, margin: f64, dives: u64) -> Option<u64> {
    let size = gain.mean.abs();
    let room = if size > margin {
        size
    } else {
        (margin - size).max(margin / 2.0)
    };
    let ratio = (gain.high - gain.low) / 2.0 / room;
    let more = dives as f64 * (ratio * ratio - 1.0).max(0.25);
    let short: f64 = format!("{more:.1e}").parse().ok()?;
    short.is_finite().then_some(short.ceil() as u64)
}

fn mean_of_medians(mut by_scenario: Vec<Vec<f64>>) -> f64 {
    by_scenario.retain(|it| !it.is_empty());
    let count = by_scenario.len().max(1) as f64;
    let median = |mut times: Vec<f64>| {
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    };
    by_scenario.into_iter().map(median).sum::<f64>() / count
}

impl Comparison {
    /// The contents of `summary.json`, which has no times. An end that is unknown is null.
    pub fn to_json(&self) -> serde_json::Value {
        let [old, new] = [0, 1].map(|side| &self.standings.entries[side]);
        let causes = self.standings.description.causes.iter().zip(&self.losses);
        let losses = causes.map(|(cause, it)| {
            json!({
                "cause": cause.name, "old": it.before, "new": it.after,
                "gain": it.gain.mean, "gain_low": it.gain.low, "gain_high": it.gain.high,
            })
        });
        json!({
            "format_version": 1, "verdict": self.verdict, "gain": self.gain.map(|it| it.mean),
            "gain_low": self.gain.map(|it| it.low), "gain_high": self.gain.map(|it| it.high),
            "margin": self.margin, "dives": self.dives, "dives_needed": self.dives_needed,
            "old_share": old.share.map(|it| it.mean), "new_share": new.share.map(|it| it.mean),
            "old_failures": old.failure_count, "new_failures": new.failure_count,
            "losses": Vec::from_iter(losses),
        })
    }
}
