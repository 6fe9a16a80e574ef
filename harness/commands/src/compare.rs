//! The `compare` command, which finds out whether a new strategy is better than an old strategy.

use std::path::Path;

use anyhow::{Context, anyhow};
use isnork_runs::{Run, write_atomically};
use isnork_text::spelling::{either, option};
use isnork_tournament::{Comparison, Stopping, Verdict};
use serde::{Deserialize, Serialize};

use crate::entries::{Entry, GivenEntry, IfUnused};
use crate::invocation::Invocation;
use crate::lineup::{CommonOptions, Tolerance, refuse_non_starters};
use crate::{About, Completed, Error, Game, Monitor, Request, Results, impl_merge};

const COMMAND: &str = "compare";
/// Without `--seeds`, a comparison may play about this many trials over all its scenarios.
const DEFAULT_MAX_TRIALS: u64 = 2_000;
/// Without `--seeds`, a comparison may play this many seeds in each scenario, even if that exceeds
/// [`DEFAULT_MAX_TRIALS`].
const DEFAULT_SEEDS_AT_LEAST: u64 = 30;
/// The smallest number of trials that a comparison plays under `--fail-if-slower`. With fewer
/// trials, the median time is too noisy to fail a build on.
const MIN_TIMED_TRIALS: u64 = 30;

/// The options of [`compare`].
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[group(skip)]
#[command(about = None, long_about = None)]
pub struct CompareOptions {
    #[command(flatten)]
    stored: StoredOptions,
    /// The largest number of seeds to play in each scenario [default: enough for 2,000 pairs of
    /// dives, and at least 30]
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u64).range(1..))]
    seeds: Option<u64>,
    /// Print the result as JSON
    #[arg(long, help_heading = "Verdict")]
    json: bool,
}

// The options that the run's folder stores. This is not a doc comment, because clap would show a
// doc comment as help.
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[group(skip)]
#[command(next_help_heading = "Verdict")]
struct StoredOptions {
    /// The strategy before the change, as STRATEGY[@PARAMS]
    #[arg(help_heading = "Arguments")]
    old: Option<GivenEntry>,
    /// The strategy after the change, in the same form
    #[arg(help_heading = "Arguments")]
    new: Option<GivenEntry>,
    /// The largest difference in share that does not matter to you. 0.01 is one percentage point
    /// [default: 0.01]
    #[arg(long, value_name = "SHARE", allow_negative_numbers = true)]
    margin: Option<f64>,
    /// Exit with code 3 if the new strategy is worse
    #[arg(long)]
    fail_if_worse: bool,
    /// Exit with code 3 if the new strategy takes more than RATIO times as long for a dive
    #[arg(long, value_name = "RATIO", allow_negative_numbers = true)]
    fail_if_slower: Option<f64>,
    /// Do not save replays of the dives that differ most in replays/
    #[arg(long)]
    no_replays: bool,
    #[command(flatten)]
    common: CommonOptions,
}

impl_merge!(StoredOptions {
    values: [old, new, margin, fail_if_worse, fail_if_slower, no_replays],
    groups: [common],
});

impl StoredOptions {
    /// Returns the rule that decides when the comparison has played enough trials.
    fn stopping(&self) -> Stopping {
        let least_trials = if self.fail_if_slower.is_some() {
            MIN_TIMED_TRIALS
        } else {
            0
        };
        Stopping {
            margin: self.margin,
            least_trials,
        }
    }

    /// Returns the old entry and the new one, with different labels.
    fn entries(&self, game: &About) -> anyhow::Result<[Entry; 2]> {
        let read = |side: &Option<GivenEntry>| {
            let example = game.entries.last().unwrap_or(&game.tuned);
            let given = side.as_ref().with_context(|| {
                let usage = either(
                    format!("compare {example} {example}@best.toml"),
                    format!(r#"compare("{example}", ("{example}", "best.toml"))"#),
                );
                format!("name the old strategy and the new one, as in `{usage}`")
            })?;
            given.entry([], game)
        };
        let old = read(&self.old)?;
        let mut new = read(&self.new)?;
        if new.label == old.label {
            new.label += " (new)";
        }
        Ok([old, new])
    }

    /// Returns the reason why the comparison fails `--fail-if-worse` or `--fail-if-slower`, or
    /// `None` if it fails neither.
    fn objection(&self, comparison: &Comparison) -> Option<String> {
        if self.fail_if_worse && comparison.verdict == Verdict::Worse {
            return Some("the new one is worse".to_owned());
        }

        let [old_seconds, new_seconds] = comparison.seconds;
        let ratio = new_seconds / old_seconds;
        if let Some(limit) = self.fail_if_slower
            && ratio > limit
        {
            return Some(format!(
                "the new one takes {ratio:.2} times as long, and the limit is {limit}"
            ));
        }
        None
    }
}

/// Plays an old and a new strategy on the same seeds, until it is clear how they compare.
pub fn compare(
    game: &mut dyn Game,
    request: Request<CompareOptions>,
    monitor: &Monitor,
) -> Result<Completed, Error> {
    let CompareOptions {
        mut stored,
        seeds,
        json,
    } = request.options.clone();
    let mut invocation = Invocation::begin(COMMAND, game, &request, &mut stored, monitor)?;
    if stored
        .fail_if_slower
        .is_some_and(|ratio| !ratio.is_finite() || ratio <= 0.0)
    {
        return Err(anyhow!(
            "{} takes a ratio above 0, such as 1.2",
            option("--fail-if-slower")
        )
        .into());
    }

    let common = &stored.common;
    let entries = stored.entries(&invocation.game.about())?;
    let candidates = common.candidates(
        &entries,
        None,
        IfUnused::Fail,
        Tolerance::Players,
        &mut invocation,
    )?;
    refuse_non_starters(&candidates)?;

    let max_seeds = |invocation: &Invocation, scenarios: u64| {
        let default = (DEFAULT_MAX_TRIALS / scenarios.max(1)).max(DEFAULT_SEEDS_AT_LEAST);
        invocation.size(seeds, default)
    };
    let comparison = common.play(candidates, max_seeds, &mut invocation, "", |tournament| {
        tournament
            .keep_replays(!stored.no_replays)
            .compare(stored.stopping())
    })?;

    write_report(&comparison, &invocation.folder.path)
        .map_err(|error| invocation.explain(error, ""))?;
    invocation.finish(Results::Comparison {
        objection: stored.objection(&comparison),
        comparison,
        as_json: json,
    })
}

/// Returns the stopping rule of a stored comparison, or `None` if another command started the run.
pub(crate) fn saved(run: &Run) -> anyhow::Result<Option<Stopping>> {
    let Some(setup) = run.setup.as_ref().filter(|setup| setup.command == COMMAND) else {
        return Ok(None);
    };
    let stored = StoredOptions::deserialize(&setup.options)?;
    Ok(Some(stored.stopping()))
}

/// Writes the comparison's `report.html` to `folder`.
pub(crate) fn write_report(
    comparison: &Comparison,
    folder: &Path,
) -> Result<(), isnork_runs::Error> {
    let page = isnork_reports::comparison_report(comparison);
    write_atomically(&folder.join("report.html"), page.as_bytes())
}
