//! The `tune` command.

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::Context;
use isnork_parameters::{Space, Values};
use isnork_reports::figures::{Unit, count};
use isnork_runs::{Description, Objective, shell_quote};
use serde::{Deserialize, Serialize};
use tuner::{Candidate, Region, Solver, Tuner, Tuning, Validation, Verdict};

use crate::entries::refuse_repeats;
use crate::launch::Launch;
use crate::migration::Syntax;
use crate::text::change;
use crate::{Completed, Error, Event, Game, Monitor, Purpose, Request, Results};

pub(crate) const COMMAND: Syntax = ("tune", <Request<TuneOptions> as clap::Args>::augment_args);

/// The options of [`tune`].
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[group(skip)]
#[command(next_help_heading = "Search", about = None, long_about = None)]
pub struct TuneOptions {
    /// The most dives (or games) to play, over all phases
    #[arg(long, value_name = "DIVES")]
    budget: Option<u64>,
    /// Tune for about this long, such as 90s or 3m, in place of a budget
    #[arg(long, value_name = "TIME", conflicts_with = "budget")]
    time: Option<String>,
    /// model, evolution, particle-swarm, nelder-mead, annealing or random [default: the first]
    #[arg(long, value_name = "X")]
    solver: Option<String>,
    #[command(flatten)]
    stored: Stored,
}

#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[group(skip)]
struct Stored {
    /// The strategy to tune [default: the strongest]
    #[arg(long, value_name = "S")]
    strategy: Option<String>,
    /// Find values that depend on the scenario, as a few cases that can be read and edited
    #[arg(long)]
    adapt: bool,
    /// The seed from which the whole run follows
    #[arg(long, value_name = "K", default_value_t = 1)]
    seed: u64,
    /// Start from this parameter file [default: the strategy's defaults]
    #[arg(long, value_name = "FILE", visible_alias = "start")]
    params: Option<PathBuf>,
    /// Begin with the search dives of this earlier run, which do not count against the budget
    #[arg(long, value_name = "DIR")]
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

fn duration(text: &str) -> anyhow::Result<Duration> {
    let time = humantime::parse_duration(text)
        .ok()
        .filter(|it| !it.is_zero());
    time.with_context(|| {
        format!("--time is `{text}`; write a time above 0 with its unit, such as 90s, 3m or 1h30m")
    })
}

impl Stored {
    /// The strategy to tune, at its start values.
    fn start(&self, launch: &mut Launch) -> anyhow::Result<Candidate> {
        let name = self
            .strategy
            .as_deref()
            .unwrap_or(launch.game.about().tuned);
        let mut start = Candidate::new(name, Values::default());
        launch.admit(std::slice::from_mut(&mut start), None)?;
        start.values = launch.defaults(&start)?;
        if let Some(path) = &self.params {
            start.values.apply_file(path)?;
        }
        for assignment in self.assignments(start.values.space()) {
            start.values.assign(&assignment)?;
        }
        Ok(start)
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

/// Searches for a strategy's best parameters, and tests them on untouched seeds.
pub fn tune(
    game: &mut dyn Game,
    request: Request<TuneOptions>,
    monitor: &Monitor,
) -> Result<Completed, Error> {
    let TuneOptions {
        budget,
        time,
        solver,
        mut stored,
    } = request.options;
    let time = time.as_deref().map(duration).transpose()?;
    let mut launch = Launch::open(
        COMMAND,
        game,
        &mut stored,
        (request.running, &request.given),
        monitor,
    )?;
    let solver = solver.or(launch.saved.as_ref().and_then(Tuner::solver_of));
    let solver = solver
        .map(|it| it.parse::<Solver>().context("--solver"))
        .transpose()?;
    launch.inputs.extend(stored.params.clone());
    let start = stored.start(&mut launch)?;
    let region = stored.region(start.values.space())?;
    if launch.saved.is_none() {
        refuse_repeats(&stored.assignments(start.values.space()))?;
        refuse_repeats(&stored.bounds)?;
    }
    let objective = launch
        .game
        .objective(std::slice::from_ref(&start), Purpose::Tune)?;
    let (about, budget) = (
        objective.describe(),
        launch.size(budget, launch.game.about().budget),
    );
    // A timed run has no total until its pace has fixed one.
    if time.is_none() && budget != u64::MAX {
        launch.total.store(budget, Relaxed);
    }
    let tuner = time
        .into_iter()
        .fold(Tuner::new(&*objective, start.clone()), Tuner::time);
    let total = launch.total.clone();
    let tuning = (stored.from.iter().fold(tuner, Tuner::from))
        .adapt(stored.adapt)
        .region(region)
        .budget(budget)
        .seed(stored.seed)
        .solver(solver.unwrap_or_default())
        .options(launch.start(&about))
        .on_budget(move |budget| total.store(budget, Relaxed))
        .on_validation(|it| monitor.send(Event::Status(status(&about, it))))
        .report(isnork_reports::tuning_report)
        .run();
    let tuning = tuning.map_err(|error| match error {
        tuner::Error::Run(error) => launch.explain(error, &format!(
            " If the strategy is meant to change, give the new run --from {0} to begin with this one's dives, or --params {0}/best.toml to start at its values.",
            shell_quote(&launch.folder.to_string_lossy())
        )),
        other => Error::BadInput(other.to_string()),
    })?;
    let is_kept =
        [Verdict::Improved, Verdict::Probable].contains(&tuning.verdict) && !tuning.is_outranked;
    let usage = is_kept
        .then(|| usage(&mut launch, &*objective, &tuning, start))
        .transpose()?;
    let was_timed = time.is_some() && tuning.budget != u64::MAX;
    launch.finish(Results::Tuning {
        tuning: tuning.into(),
        was_timed,
        usage,
    })
}

fn status(about: &Description, validation: &Validation) -> String {
    let (unit, result) = (Unit::of(&about.terms), validation.comparison);
    format!(
        "validation after {}: start {}, now {}, gain {}",
        count(validation.dives, &about.terms.trial),
        unit.level(result.start),
        unit.level(result.tuned),
        match result.gain.excludes_zero() {
            true => change(unit, result.gain),
            false => "not yet clear".to_owned(),
        }
    )
}

/// The command that plays one dive with the answer.
fn usage(
    launch: &mut Launch,
    objective: &dyn Objective,
    tuning: &Tuning,
    mut plain: Candidate,
) -> anyhow::Result<String> {
    if !launch.game.about().takes_parameter_files {
        return Ok(tuning.command.clone());
    }
    plain.values = launch.game.defaults(&plain, Purpose::Tune)?;
    let file = launch.folder.join("best.toml");
    Ok(format!(
        "{} --params {}",
        objective.command(&plain, 0, 1),
        shell_quote(&file.to_string_lossy())
    ))
}
