//! The `tune` command, which translates its options for the tuner and runs it.

mod values;

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

use isnork_parameters::Space;
use isnork_reports::figures::{Unit, count};
use isnork_reports::tuning::best_so_far;
use isnork_runs::{Description, Objective, shell_quote};
use isnork_text::spelling::{either, with_text};
use serde::{Deserialize, Serialize};
use tuner::{Candidate, Region, Solver, Tuner, Tuning, Validation, Verdict};

use self::values::{Bounds, SolverChoice, TuningTime, ValueParser};
use crate::entries::{Entry, refuse_repeats};
use crate::invocation::Invocation;
use crate::text::change;
use crate::{Completed, Error, Event, Game, Monitor, Purpose, Request, Results, impl_merge};

pub(crate) const COMMAND: &str = "tune";

/// The options of [`tune`].
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[group(skip)]
#[command(next_help_heading = "Search", about = None, long_about = None)]
pub struct TuneOptions {
    /// The total number of dives (or games) that may be played, including the final test
    #[arg(long, value_name = "DIVES")]
    budget: Option<u64>,
    /// Tune for about this long instead of using --budget, for example 90s or 3m
    #[arg(long, value_name = "TIME", conflicts_with = "budget")]
    #[arg(value_parser = ValueParser(TuningTime::try_from))]
    time: Option<TuningTime>,
    /// The search method: model, evolution, particle-swarm, nelder-mead, annealing or random
    /// [default: model]
    #[arg(long, value_name = "NAME")]
    #[arg(value_parser = ValueParser(SolverChoice::try_from))]
    solver: Option<SolverChoice>,
    #[command(flatten)]
    stored: StoredOptions,
}

// The options that the run's folder stores. This is not a doc comment, because clap would show a
// doc comment as help.
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[group(skip)]
pub(crate) struct StoredOptions {
    /// The strategy to tune [default: the strongest]
    #[arg(long, value_name = "S")]
    strategy: Option<String>,
    /// Allow different values in different scenarios. The result is a few cases that you can read
    /// and edit
    #[arg(long)]
    adapt: bool,
    /// The seed from which all the run's other seeds are derived
    #[arg(long, value_name = "K", default_value_t = 1)]
    seed: u64,
    /// Start from this parameter file [default: the strategy's defaults]
    #[arg(long, value_name = "FILE", visible_alias = "start")]
    params: Option<PathBuf>,
    /// Reuse the search dives of the earlier run in this folder. They do not count against the
    /// budget
    #[arg(long, value_name = "DIR")]
    from: Option<PathBuf>,
    /// Start a parameter at this value. Can be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// Start each numeric parameter that is searched at the centre of its bounds
    #[arg(long, alias = "from-center", conflicts_with = "set")]
    from_centre: bool,
    /// Search only these parameters
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    only: Vec<String>,
    /// Do not search these parameters. Each keeps the given value, or else its start value
    #[arg(long, value_name = "NAME[=VALUE]")]
    fix: Vec<String>,
    /// Search a parameter only between these bounds. Can be repeated
    #[arg(long, value_name = "NAME=LOW..HIGH", value_delimiter = ',')]
    #[arg(value_parser = ValueParser(Bounds::try_from))]
    bounds: Vec<Bounds>,
}

impl_merge!(StoredOptions {
    values: [
        strategy,
        adapt,
        seed,
        params,
        from,
        set,
        from_centre,
        only,
        fix,
        bounds
    ],
});

impl StoredOptions {
    /// Returns the strategy to tune with its start values. These are its defaults, overridden by
    /// `--params` and then by `--set` and `--fix`.
    fn start(&self, invocation: &mut Invocation) -> anyhow::Result<Candidate> {
        let name = self
            .strategy
            .as_deref()
            .unwrap_or(invocation.game.about().tuned);
        let mut start = invocation.admit(&[Entry::new(name, name)], None)?.remove(0);
        start.values = invocation.defaults(&start)?;
        if let Some(path) = &self.params {
            start.values.apply_file(path)?;
        }
        for assignment in self.assignments(start.values.space()) {
            start.values.assign(&assignment)?;
        }
        Ok(start)
    }

    /// Returns every `NAME=VALUE` assignment in `--set` and `--fix`.
    fn assignments(&self, space: &Space) -> Vec<String> {
        let fixed = self
            .fixed(space)
            .into_iter()
            .filter(|fix| fix.contains('='));
        self.set.iter().cloned().chain(fixed).collect()
    }

    /// Splits the lists in `--fix` into items of the form `NAME` or `NAME=VALUE`.
    ///
    /// Commas separate the items, but the label of a choice may contain commas too. Each item is
    /// therefore the longest run of parts that is a valid assignment, or else a single part.
    fn fixed(&self, space: &Space) -> Vec<String> {
        let mut items = Vec::new();
        for list in &self.fix {
            let all_parts: Vec<&str> = list.split(',').collect();
            let mut parts = all_parts.as_slice();
            while !parts.is_empty() {
                let is_assignment = |&count: &usize| {
                    let item = parts[..count].join(",");
                    space.defaults().assign(&item).is_ok()
                };
                let count = (2..=parts.len()).rfind(is_assignment).unwrap_or(1);
                items.push(parts[..count].join(","));
                parts = &parts[count..];
            }
        }
        items
    }

    /// Returns the part of `space` that is to be searched.
    fn region(&self, space: &Space) -> Region {
        let mut region = Region::all();
        for name in &self.only {
            region = region.only(name.trim());
        }
        for fix in self.fixed(space) {
            let name = fix.split('=').next().unwrap_or(&fix);
            region = region.fix(name.trim());
        }
        for bounds in &self.bounds {
            region = region.bounds(&bounds.name, &bounds.low, &bounds.high);
        }
        if self.from_centre {
            region = region.start_at_centre();
        }
        region
    }
}

/// Searches for a strategy's best parameter values, and tests them on seeds that the search did not
/// use.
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
    } = request.options.clone();
    let mut invocation = Invocation::begin(COMMAND, game, &request, &mut stored, monitor)?;
    let solver = match (solver, invocation.resumed_run().and_then(Tuner::solver_of)) {
        (Some(given), _) => given.0,
        (None, Some(stored_name)) => SolverChoice::try_from(stored_name)?.0,
        (None, None) => Solver::default(),
    };

    invocation.inputs.extend(stored.params.clone());
    let start = stored.start(&mut invocation)?;
    let region = stored.region(start.values.space());
    if invocation.resumed_run().is_none() {
        refuse_repeats(&stored.assignments(start.values.space()))?;
        let bounds: Vec<&str> = stored
            .bounds
            .iter()
            .map(|bounds| bounds.text.as_str())
            .collect();
        refuse_repeats(&bounds)?;
    }

    let objective = invocation
        .game
        .objective(std::slice::from_ref(&start), Purpose::Tune)?;
    let about = objective.describe();
    let budget = invocation.size(budget, invocation.game.about().budget);
    // A timed run has no total until the tuner has derived a budget from its speed. A budget of
    // `u64::MAX` means that there is no limit.
    if time.is_none() && budget != u64::MAX {
        invocation.total_dives.store(budget, Relaxed);
    }

    let mut tuner = Tuner::new(&*objective, start.clone());
    if let Some(TuningTime(time)) = time {
        tuner = tuner.time(time);
    }
    if let Some(folder) = &stored.from {
        tuner = tuner.from(folder);
    }
    let total = invocation.total_dives.clone();
    let tuning = tuner
        .adapt(stored.adapt)
        .region(region)
        .budget(budget)
        .seed(stored.seed)
        .solver(solver)
        .options(invocation.run_options(&about))
        .on_budget(move |budget| total.store(budget, Relaxed))
        .on_validation(|validation| {
            monitor.send(Event::Status(validation_line(&about, validation)))
        })
        .on_batch(|progress| {
            monitor.send(Event::Best(best_so_far(&start.values, &progress.values)));
            monitor.after_batch(progress)
        })
        .report(isnork_reports::tuning_report)
        .run();
    let tuning = tuning.map_err(|error| explain(error, &invocation))?;

    let has_gain = matches!(tuning.verdict, Verdict::Improved | Verdict::Probable);
    let usage = if has_gain && !tuning.is_outranked {
        Some(command_for_answer(
            &mut invocation,
            &*objective,
            &tuning,
            start,
        )?)
    } else {
        None
    };
    let was_timed = time.is_some() && tuning.budget != u64::MAX && tuning.search_ended_at.is_none();
    invocation.finish(Results::Tuning {
        tuning: tuning.into(),
        was_timed,
        usage,
    })
}

/// Converts the tuner's error into the command's error. If a changed strategy prevents a resume,
/// the message says how a new run can reuse this run's work.
fn explain(error: tuner::Error, invocation: &Invocation) -> Error {
    let tuner::Error::Run(error) = error else {
        return Error::BadInput(error.to_string());
    };
    let path = invocation.folder.path.to_string_lossy();
    let folder = either(shell_quote(&path), path.clone());
    let if_changed = format!(
        " If the strategy is meant to change, give the new run {} to begin with this one's dives, or {} to start at its values.",
        with_text("--from", &folder),
        with_text("--params", format!("{folder}/best.toml"))
    );
    invocation.explain(error, &if_changed)
}

/// Returns the status line for a validation, which compares the best values so far with the start
/// values during the search. A validation is not the final test.
fn validation_line(about: &Description, validation: &Validation) -> String {
    let unit = Unit::of(&about.terms);
    let result = validation.comparison;
    let gain = if result.gain.excludes_zero() {
        change(unit, result.gain)
    } else {
        "not yet clear".to_owned()
    };
    format!(
        "validation after {}: start {}, now {}, gain {gain}",
        count(validation.dives, &about.terms.trial),
        unit.level(result.start),
        unit.level(result.tuned),
    )
}

/// Returns the shell command that plays one dive with the answer. If the game takes parameter
/// files, the command names `best.toml` instead of listing every value.
fn command_for_answer(
    invocation: &mut Invocation,
    objective: &dyn Objective,
    tuning: &Tuning,
    mut candidate: Candidate,
) -> anyhow::Result<String> {
    if !invocation.game.about().takes_parameter_files {
        return Ok(tuning.command.clone());
    }
    candidate.values = invocation.game.defaults(&candidate, Purpose::Tune)?;
    let (scenario, seed) = (0, 1);
    let file = invocation.folder.path.join("best.toml");
    Ok(format!(
        "{} --params {}",
        objective.command(&candidate, scenario, seed),
        shell_quote(&file.to_string_lossy())
    ))
}
