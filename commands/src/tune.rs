//! The `tune` command.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Context;
use isnork_parameters::{Space, Values};
use isnork_reports::figures::{Unit, count};
use isnork_runs::shell_quote;
use serde::{Deserialize, Serialize};
use tuner::{Candidate, Comparison, Region, Solver, Tuner, Verdict};

use crate::entries::refuse_repeats;
use crate::output::print;
use crate::resume::Resumable;
use crate::{Game, Purpose, table, tuned};

/// The options that every game's `tune` has. The run's folder stores them, but for those that its
/// description has.
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[group(skip)]
#[command(next_help_heading = "Search", about = None, long_about = None)]
pub struct Args {
    /// The strategy to tune [default: the strongest]
    #[arg(long, value_name = "S")]
    strategy: Option<String>,
    /// The most dives (or games) to play, over all phases
    #[arg(long, value_name = "DIVES")]
    #[serde(skip)]
    budget: Option<u64>,
    /// Tune for about this long, such as 90s or 3m, in place of a budget
    #[arg(long, value_name = "TIME", value_parser = time, conflicts_with = "budget")]
    #[serde(skip)]
    time: Option<Duration>,
    /// Find values that depend on the scenario, as a few cases that can be read and edited
    #[arg(long)]
    #[serde(default)]
    adapt: bool,
    /// The seed from which the whole run follows
    #[arg(long, value_name = "K", default_value_t = 1)]
    seed: u64,
    /// model, evolution, particle-swarm, nelder-mead, annealing or random [default: the first]
    #[arg(long, value_name = "X")]
    #[serde(skip)]
    solver: Option<Solver>,
    /// Start from this parameter file [default: the strategy's defaults]
    #[arg(long, value_name = "FILE", visible_alias = "start")]
    params: Option<PathBuf>,
    /// Begin with the search dives of this earlier run, which do not count against the budget
    #[arg(long, value_name = "DIR")]
    #[serde(default)]
    from: Option<PathBuf>,
    /// Start a parameter at this value; repeat for more
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// Start each searched number at the centre of its bounds
    #[arg(long, alias = "from-center", conflicts_with = "set")]
    from_centre: bool,
    /// Search only these parameters
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    only: Vec<String>,
    /// Keep these parameters at their start value, or at the one given
    #[arg(long, value_name = "NAME[=VALUE]")]
    fix: Vec<String>,
    /// Narrow a parameter's bounds; repeat for more
    #[arg(long, value_name = "NAME=LOW..HIGH", value_delimiter = ',')]
    bounds: Vec<String>,
}

fn time(text: &str) -> Result<Duration, &'static str> {
    let time = humantime::parse_duration(text)
        .ok()
        .filter(|it| !it.is_zero());
    time.ok_or("write a time above 0 with its unit, such as 90s, 3m or 1h30m")
}

impl Args {
    /// The strategy to tune, at its start values.
    fn start(
        &self,
        default: &str,
        defaults_of: impl FnOnce(&str) -> anyhow::Result<Values>,
    ) -> anyhow::Result<Candidate> {
        let name = self.strategy.as_deref().unwrap_or(default);
        let mut values = defaults_of(name)?;
        if let Some(path) = &self.params {
            values.apply_file(path)?;
        }
        for assignment in self.assignments(values.space()) {
            values.assign(&assignment)?;
        }
        Ok(Candidate::new(name, values))
    }

    /// Each `NAME=VALUE` of `--set` and `--fix`.
    fn assignments(&self, space: &Space) -> Vec<String> {
        let fixed = self
            .fixed(space)
            .into_iter()
            .filter(|fix| fix.contains('='));
        self.set.iter().cloned().chain(fixed).collect()
    }

    /// The items of `--fix`. A comma ends one, unless it is inside a label.
    fn fixed(&self, space: &Space) -> Vec<String> {
        let mut items = Vec::new();
        for list in &self.fix {
            let mut parts = &list.split(',').collect::<Vec<_>>()[..];
            while !parts.is_empty() {
                let fits =
                    |&count: &usize| space.defaults().assign(&parts[..count].join(",")).is_ok();
                let count = (2..=parts.len()).rfind(fits).unwrap_or(1);
                items.push(parts[..count].join(","));
                parts = &parts[count..];
            }
        }
        items
    }

    fn region(&self, space: &Space) -> anyhow::Result<Region> {
        let mut region = self
            .only
            .iter()
            .fold(Region::all(), |region, name| region.only(name.trim()));
        for fix in self.fixed(space) {
            region = region.fix(fix.split('=').next().unwrap_or(&fix).trim());
        }
        for bounds in &self.bounds {
            let parts = bounds.split_once('=').and_then(|(name, range)| {
                // `1...5` could be 1 to .5 or 1. to 5.
                let range = Some(range).filter(|range| !range.contains("..."))?;
                Some((
                    name,
                    range.split_once("..").or_else(|| range.split_once(':'))?,
                ))
            });
            let (name, (low, high)) = parts.with_context(|| {
                format!("--bounds `{bounds}` is not of the form NAME=LOW..HIGH")
            })?;
            region = region.bounds(name.trim(), low, high.trim_start_matches('='));
        }
        Ok(if self.from_centre {
            region.start_at_centre()
        } else {
            region
        })
    }
}

/// Tunes a strategy and presents the result.
pub(crate) fn run<G: Game>(game: &mut G, given: Resumable<G, Args>) -> anyhow::Result<()> {
    let purpose = Purpose::Tune;
    let (scenarios, args, mut launch) = given.open(game, "tune", purpose)?;
    let start = args.start(G::about(&scenarios).tuned, |name| {
        launch.defaults(game, &scenarios, name, purpose)
    })?;
    let space = start.values.space().clone();
    if launch.saved.is_none() {
        refuse_repeats(&args.assignments(&space))?;
        refuse_repeats(&args.bounds)?;
    }
    let objective = game.objective(&scenarios, std::slice::from_ref(&start), purpose)?;
    let (about, budget) = (
        objective.describe(),
        launch.size(args.budget, G::about(&scenarios).budget),
    );
    let saved = launch.saved.as_ref().and_then(|run| run.search());
    let solver = args
        .solver
        .or(saved.map(|it| it.solver.parse()).transpose()?);
    let (log, unit) = (launch.logger(), Unit::of(&about.terms));
    let mut tuner = Tuner::new(&*objective, start);
    if let Some(time) = args.time {
        tuner = tuner.time(time);
    }
    if let Some(folder) = &args.from {
        tuner = tuner.from(folder);
    }
    // A timed run shows no total until its pace has fixed one.
    let total = Some(budget).filter(|&it| args.time.is_none() && it != u64::MAX);
    let tuning = tuner
        .adapt(args.adapt)
        .on_budget(launch.total_setter())
        .region(args.region(&space)?)
        .budget(budget)
        .seed(args.seed)
        .solver(solver.unwrap_or_default())
        .options(launch.options(&about, total))
        .on_validation(move |validation| {
            let Comparison {
                start, tuned, gain, ..
            } = validation.comparison;
            log(format!(
                "validation after {}: start {}, now {}, gain {}",
                count(validation.dives, &about.terms.trial),
                unit.level(start),
                unit.level(tuned),
                match gain.excludes_zero() {
                    true => table::change(unit, gain),
                    false => "not yet clear".to_owned(),
                }
            ));
        })
        .report(isnork_reports::tuning_report)
        .run();
    launch.end_progress();
    let tuning = tuning.map_err(|error| match error {
        tuner::Error::Run(error) => launch.explain(error),
        other => other.into(),
    })?;
    tuned::present(&tuning)?;
    if args.time.is_some() && tuning.budget != u64::MAX {
        print(format!(
            "\n--budget {} in place of --time repeats this run.",
            tuning.budget
        ))?;
    }
    if [Verdict::Improved, Verdict::Probable].contains(&tuning.verdict) && !tuning.is_outranked {
        let command = if G::takes_parameter_files(&scenarios) {
            let defaults = game.defaults(&scenarios, &tuning.strategy, purpose)?;
            let play = objective.command(&Candidate::new(&tuning.strategy, defaults), 0, 1);
            let file = launch.folder().join("best.toml");
            format!("{play} --params {}", shell_quote(&file.to_string_lossy()))
        } else {
            tuning.command.clone()
        };
        print(format!("\nTo use the values:\n  {command}"))?;
    }
    let is_finished = tuning.verdict != Verdict::Unfinished;
    let files = if is_finished {
        "curves.csv"
    } else {
        "provisional.toml"
    };
    let edited = (1..)
        .map(|it| format!("best.edited-{it}.toml"))
        .take_while(|it| launch.folder().join(it).exists());
    let edited = edited.last().map_or(String::new(), |it| {
        format!(" (the one that you edited is {it})")
    });
    launch.finish(
        &format!("best.toml{edited}, {files}, trials.csv, summary.json"),
        is_finished,
    )
}
