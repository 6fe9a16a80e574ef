//! The `compare` command.

use std::path::Path;

use anyhow::{Context, anyhow};
use isnork_runs::{Run, write_atomically};
use isnork_tournament::{Comparison, Stopping, Verdict};
use serde::{Deserialize, Serialize};

use crate::entries::{Entry, Given};
use crate::invocation::Invocation;
use crate::lineup::{Common, Tolerance, refuse_non_starters};
use crate::{About, Completed, Error, Game, Monitor, Request, Results, impl_merge};

const COMMAND: &str = "compare";
/// By default it plays up to this many trials, and in a large suite this many seeds.
const MOST: (u64, u64) = (2_000, 30);
/// The medians of fewer times are too unsteady to fail a build on.
const TIMED_TRIALS: u64 = 30;

/// The options of [`compare`].
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[group(skip)]
#[command(about = None, long_about = None)]
pub struct CompareOptions {
    #[command(flatten)]
    stored: Stored,
    /// The most seeds for each scenario [default: enough for 2,000 pairs, and at least 30]
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u64).range(1..))]
    seeds: Option<u64>,
    /// Print JSON
    #[arg(long, help_heading = "Verdict")]
    json: bool,
}

#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[group(skip)]
#[command(next_help_heading = "Verdict")]
struct Stored {
    /// The one to beat, as STRATEGY[@PARAMS]
    #[arg(help_heading = "Arguments")]
    old: Option<Given>,
    /// The one with the change, in the same form
    #[arg(help_heading = "Arguments")]
    new: Option<Given>,
    /// The difference in share that does not matter; 0.01 is one percentage point [default: 0.01]
    #[arg(long, value_name = "SHARE", allow_negative_numbers = true)]
    margin: Option<f64>,
    /// Exit with 3 if the new one is worse
    #[arg(long)]
    fail_if_worse: bool,
    /// Exit with 3 if a dive of the new one takes over this many times as long
    #[arg(long, value_name = "RATIO", allow_negative_numbers = true)]
    fail_if_slower: Option<f64>,
    /// Do not play the dives that differ most again for replays/
    #[arg(long)]
    no_replays: bool,
    #[command(flatten)]
    common: Common,
}

impl_merge!(Stored {
    values: [old, new, margin, fail_if_worse, fail_if_slower, no_replays],
    groups: [common],
});

impl Stored {
    fn stopping(&self) -> Stopping {
        Stopping {
            margin: self.margin,
            least_trials: self.fail_if_slower.map_or(0, |_| TIMED_TRIALS),
        }
    }

    /// Returns the old entry and the new one, with different labels.
    fn entries(&self, game: &About) -> anyhow::Result<[Entry; 2]> {
        let read = |side: &Option<Given>| {
            let example = game.entries.last().unwrap_or(&game.tuned);
            let given = side.as_ref().with_context(|| {
                format!("name the old strategy and the new one, as in `compare {example} {example}@best.toml`")
            })?;
            given.entry([], game)
        };
        let (old, mut new) = (read(&self.old)?, read(&self.new)?);
        if new.label == old.label {
            new.label += " (new)";
        }
        Ok([old, new])
    }

    fn objection(&self, comparison: &Comparison) -> Option<String> {
        let ratio = comparison.seconds[1] / comparison.seconds[0];
        if self.fail_if_worse && comparison.verdict == Verdict::Worse {
            return Some("the new one is worse".to_owned());
        }
        let limit = self.fail_if_slower.filter(|&limit| ratio > limit)?;
        Some(format!(
            "the new one takes {ratio:.2} times as long, and the limit is {limit}"
        ))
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
        .is_some_and(|it| !it.is_finite() || it <= 0.0)
    {
        return Err(anyhow!("--fail-if-slower takes a ratio above 0, such as 1.2").into());
    }
    let common = &stored.common;
    let entries = common.candidates(
        (&stored.entries(&invocation.game.about())?, None),
        true,
        Tolerance::Players,
        &mut invocation,
    )?;
    refuse_non_starters(&entries)?;
    let most = |invocation: &Invocation, scenarios: u64| {
        invocation.size(seeds, (MOST.0 / scenarios.max(1)).max(MOST.1))
    };
    let comparison = common.play(entries, most, &mut invocation, "", |it| {
        it.keep_replays(!stored.no_replays)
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

/// When a stored run was to stop, if this command started it.
pub(crate) fn saved(run: &Run) -> anyhow::Result<Option<Stopping>> {
    let setup = run.setup.as_ref().filter(|it| it.command == COMMAND);
    (setup.map(|it| Ok(Stored::deserialize(&it.options)?.stopping()))).transpose()
}

pub(crate) fn write_report(
    comparison: &Comparison,
    folder: &Path,
) -> Result<(), isnork_runs::Error> {
    let page = isnork_reports::comparison_report(comparison);
    write_atomically(&folder.join("report.html"), page.as_bytes())
}
