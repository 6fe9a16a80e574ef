//! The `tune` command.

use std::path::PathBuf;

use anyhow::Context;
use isnork_parameters::{Space, Values};
use isnork_reports::figures::{Unit, count, value};
use serde::{Deserialize, Serialize};
use tuner::{Bound, Candidate, Comparison, Finding, Goal, Region, Solver, Tuner, Tuning, Verdict};

use crate::entries::refuse_repeats;
use crate::launch::{warn_of_failures, warn_of_left_out};
use crate::output::print;
use crate::resume::Resumable;
use crate::{Game, Purpose, table};

/// With more scenarios than this, the terminal shows those that gained most and least.
const MOST_SCENARIOS_SHOWN: usize = 12;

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
    /// The seed from which the whole run follows
    #[arg(long, value_name = "K", default_value_t = 1)]
    seed: u64,
    /// evolution, particle-swarm, nelder-mead, annealing or random [default: the first]
    #[arg(long, value_name = "X")]
    #[serde(skip)]
    solver: Option<Solver>,
    /// Start from this parameter file [default: the strategy's defaults]
    #[arg(long, value_name = "FILE", visible_alias = "start")]
    params: Option<PathBuf>,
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
    let tuning = Tuner::new(&*objective, start)
        .region(args.region(&space)?)
        .budget(budget)
        .seed(args.seed)
        .solver(solver.unwrap_or_default())
        .options(launch.options(&about, budget))
        .on_validation(move |validation| {
            let Comparison {
                start, tuned, gain, ..
            } = validation.comparison;
            log(format!(
                "validation after {}: start {}, now {}, gain {}",
                count(validation.dives, &about.terms.trial),
                unit.level(start),
                unit.level(tuned),
                table::change(unit, gain)
            ));
        })
        .report(isnork_reports::tuning_report)
        .run();
    launch.end_progress();
    let tuning = tuning.map_err(|error| match error {
        tuner::Error::Run(error) => launch.explain(error),
        other => other.into(),
    })?;
    present(&tuning)?;
    launch.finish(
        "best.toml, trials.csv, summary.json",
        tuning.verdict != Verdict::Unfinished,
    )
}

/// Prints the warnings and the result.
pub(crate) fn present(tuning: &Tuning) -> anyhow::Result<()> {
    let about = &tuning.description;
    let is_finished = tuning.verdict != Verdict::Unfinished;
    let scenarios = 0..tuning.by_scenario.len();
    warn_of_left_out(
        about,
        scenarios.filter(|&s| {
            is_finished && tuning.by_scenario[s].is_none() && tuning.failure_count == 0
        }),
    );
    warn_of_failures(
        about,
        &tuning.strategy,
        tuning.failure_count,
        tuning.failures.first(),
    );
    let shares = Unit::of(&about.terms);
    print(format!(
        "Tuned `{}` on {} with {}.",
        tuning.strategy,
        table::suite_line(&tuning.description),
        count(tuning.dives_used, &tuning.description.terms.trial)
    ))?;
    if tuning.verdict == Verdict::Improved {
        print(format!("\n{}", parameters(tuning, shares)))?;
        if tuning.by_scenario.len() > 1 {
            print(format!("\n{}", scenario_gains(tuning, shares)))?;
        }
    }
    print(format!("\n{}", verdict(tuning, shares)))
}

fn verdict(tuning: &Tuning, shares: Unit) -> String {
    let about = &tuning.description;
    let line = |test: &Comparison| {
        format!(
            "start {}, tuned {}, gain {}{} (95% interval {})",
            shares.level(test.start),
            shares.level(test.tuned),
            shares.difference(test.gain.mean),
            shares.difference_suffix(),
            shares.difference_interval(test.gain)
        )
    };
    let Some(test) = &tuning.test else {
        return "Unfinished, so nothing is tested yet. best.toml holds the latest values that led in validation, or else the start.".to_owned();
    };
    let direction = if about.goal == Goal::Lower {
        " (lower is better)"
    } else {
        ""
    };
    let result = format!(
        "On untouched seeds, the {}{direction}:\n  {}",
        about.terms.measure,
        line(test)
    );
    match (&tuning.rejected, tuning.verdict) {
        (_, Verdict::Improved) => result,
        (None, _) => format!(
            "{result}\nNo gain: the search found nothing better, so best.toml keeps the start."
        ),
        (Some(rejected), _) => format!(
            "{result}\nNo gain: the search's answer {}, so best.toml keeps the start. That answer is in rejected.toml:\n  {}",
            if rejected.failed {
                "failed in the test"
            } else {
                "was not clearly better"
            },
            line(&rejected.test)
        ),
    }
}

fn parameters(tuning: &Tuning, shares: Unit) -> String {
    let mut findings: Vec<&Finding> = tuning
        .parameters
        .iter()
        .filter(|finding| finding.searched)
        .collect();
    let loss = |finding: &Finding| finding.loss.map_or(f64::NEG_INFINITY, |loss| loss.mean);
    findings.sort_by(|a, b| loss(b).total_cmp(&loss(a)));
    let mut rows = vec![
        ["parameter", "start", "tuned", "", "lost if put back", ""]
            .map(str::to_owned)
            .to_vec(),
    ];
    rows.extend(findings.into_iter().map(|finding| {
        let note = match finding.at_bound {
            Some(Bound::Low) => "at its lower bound",
            Some(Bound::High) => "at its upper bound",
            None => "",
        };
        let unmeasured = if finding.start == finding.tuned {
            "unchanged"
        } else {
            "not measured"
        };
        vec![
            finding.parameter.name.clone(),
            value(&finding.start),
            value(&finding.tuned),
            finding.parameter.unit.clone(),
            finding
                .loss
                .map_or(unmeasured.to_owned(), |loss| table::change(shares, loss)),
            note.to_owned(),
        ]
    }));
    table::render("<>><><", &rows)
}

fn scenario_gains(tuning: &Tuning, shares: Unit) -> String {
    let scenarios = tuning.description.scenarios.iter().zip(&tuning.by_scenario);
    let mut tested: Vec<_> = scenarios
        .filter_map(|(scenario, test)| Some((&scenario.label, (*test)?)))
        .collect();
    tested.sort_by(|a, b| b.1.gain.mean.total_cmp(&a.1.gain.mean));
    let mut rows: Vec<Vec<String>> = (tested.into_iter())
        .map(|(label, test)| {
            vec![
                label.clone(),
                shares.level(test.start),
                shares.level(test.tuned),
                table::change(shares, test.gain),
            ]
        })
        .collect();
    if rows.len() > MOST_SCENARIOS_SHOWN {
        let middle = 4..rows.len() - 4;
        let gap = [
            format!("({} more in the report)", middle.len()),
            String::new(),
            String::new(),
            String::new(),
        ];
        rows.splice(middle, [gap.to_vec()]);
    }
    rows.insert(
        0,
        ["scenario", "start", "tuned", "gain"]
            .map(str::to_owned)
            .to_vec(),
    );
    table::render("<>>>", &rows)
}

#[cfg(test)]
mod tests {
    use clap::{Args as _, FromArgMatches};
    use isnork_parameters::Parameter;

    use super::*;

    #[test]
    fn a_comma_in_a_label_does_not_split_it() {
        let route = Parameter::choice("route", &["a", "a,b"], "a");
        let space = Space::new([route, Parameter::boolean("b", true)]).unwrap();
        let fixed = |line: &str| {
            let matches =
                Args::augment_args(clap::Command::new("tune")).get_matches_from(line.split(' '));
            Args::from_arg_matches(&matches).unwrap().fixed(&space)
        };
        assert_eq!(fixed("tune --fix route=a,b,b=no"), ["route=a,b", "b=no"]);
        assert_eq!(fixed("tune --fix route=a --fix b"), ["route=a", "b"]);
    }
}
