//! The `tournament` command.

use std::path::PathBuf;

use isnork_parameters::Values;
use isnork_reports::figures::{Unit, count, few_differ, number};
use isnork_tournament::{Candidate, Goal, Standings, Tournament};
use serde::{Deserialize, Serialize};

use crate::entries::{Entry, apply_to_those_it_fits, refuse_repeats, split_list};
use crate::launch::{Launch, warn_of_failures, warn_of_left_out};
use crate::output::print;
use crate::resume::Resumable;
use crate::{Game, Purpose, table};

/// The options that every game's `tournament` has. The run's folder stores them.
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[group(skip)]
#[command(next_help_heading = "Entries and seeds", about = None, long_about = None)]
pub struct Args {
    /// Strategies to compare
    #[arg(long, value_name = "A,B")]
    strategy: Vec<String>,
    /// A strategy under a label, with its own parameter file; repeat for more
    #[arg(long, value_name = "LABEL=STRATEGY[@PARAMS]")]
    entry: Vec<String>,
    /// Parameter file for the strategies that have its parameters
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,
    /// Set a parameter of the strategies that have it; repeat for more
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// Number of seeds for each scenario
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u64).range(1..))]
    #[serde(skip)]
    seeds: Option<u64>,
    /// The first seed; the rest follow it
    #[arg(long, value_name = "K", default_value_t = 1)]
    first_seed: u64,
}

impl Args {
    /// The entries that the options name, or else the `defaults`.
    pub(crate) fn entries(
        &self,
        defaults: &[&str],
        mut defaults_of: impl FnMut(&str) -> anyhow::Result<Values>,
    ) -> anyhow::Result<Vec<Candidate>> {
        let mut names: Vec<&str> = self
            .strategy
            .iter()
            .flat_map(|list| split_list(list))
            .collect();
        if names.is_empty() && self.entry.is_empty() {
            names.extend(defaults);
        }
        let mut entries: Vec<Entry> = names
            .into_iter()
            .map(|name| Entry {
                label: name,
                strategy: name,
                params: None,
            })
            .collect();
        for text in &self.entry {
            entries.push(Entry::parse(text)?);
        }

        let mut candidates = Vec::new();
        for entry in &entries {
            let mut values = defaults_of(entry.strategy)?;
            entry
                .params
                .map_or(Ok(()), |path| values.apply_file(path))?;
            candidates.push(Candidate::new(entry.strategy, values).labelled(entry.label));
        }
        if let Some(path) = &self.params {
            let without_file = candidates
                .iter_mut()
                .zip(&entries)
                .filter(|(_, e)| e.params.is_none());
            let option = format!("--params {}", path.display());
            apply_to_those_it_fits(&option, without_file.map(|(candidate, _)| candidate), |v| {
                v.apply_file(path)
            })?;
        }
        for assignment in &self.set {
            apply_to_those_it_fits(&format!("--set {assignment}"), candidates.iter_mut(), |v| {
                v.assign(assignment)
            })?;
        }
        Ok(candidates)
    }

    /// Plays the entries on the seeds that the options name.
    pub(crate) fn play<G: Game>(
        &self,
        game: &mut G,
        scenarios: &G::Scenarios,
        entries: Vec<Candidate>,
        launch: &Launch,
        report: Option<fn(&Standings) -> String>,
    ) -> anyhow::Result<Standings> {
        if launch.saved.is_none() {
            refuse_repeats(&self.set)?;
        }
        let objective = game.objective(scenarios, &entries, Purpose::Compare)?;
        let about = objective.describe();
        let seeds = launch.size(self.seeds, G::about(scenarios).seeds);
        let dives = seeds.saturating_mul((entries.len() * about.scenarios.len()) as u64);
        let tournament = Tournament::new(&*objective, entries)
            .seeds(seeds)
            .first_seed(self.first_seed)
            .options(launch.options(&about, dives));
        let standings = report
            .into_iter()
            .fold(tournament, Tournament::report)
            .run();
        launch.end_progress();
        standings.map_err(|error| launch.explain(error))
    }
}

/// Runs a tournament and presents its results.
pub(crate) fn run<G: Game>(game: &mut G, given: Resumable<G, Args>) -> anyhow::Result<()> {
    let purpose = Purpose::Compare;
    let (scenarios, args, mut launch) = given.open(game, "tournament", purpose)?;
    let entries = args.entries(G::about(&scenarios).entries, |name| {
        launch.defaults(game, &scenarios, name, purpose)
    })?;
    let report = isnork_reports::tournament_report;
    let standings = args.play(game, &scenarios, entries, &launch, Some(report))?;
    present(&standings)?;
    launch.finish("dives.csv, summary.csv", standings.finished)
}

/// Prints the warnings and the ranking.
pub(crate) fn present(standings: &Standings) -> anyhow::Result<()> {
    let about = &standings.description;
    warn_of_left_out(about, standings.left_out.iter().copied());
    for entry in &standings.entries {
        warn_of_failures(
            about,
            &entry.candidate.label,
            entry.failure_count,
            entry.failures.first(),
        );
    }
    print(ranking(standings))
}

fn ranking(standings: &Standings) -> String {
    let about = &standings.description;
    let entries = &standings.entries;
    let unit = Unit::of(&about.terms);
    let mean_value = format!("{} a {}", about.terms.value, about.terms.trial);
    let heading = [
        "",
        "strategy",
        &about.terms.measure,
        "95% interval",
        &mean_value,
        "lead over the next",
        "",
    ];
    let mut rows = vec![heading.map(str::to_owned).to_vec()];
    for (place, entry) in entries.iter().enumerate() {
        let lead = standings.lead(place, place + 1);
        let failures = (entry.failure_count > 0).then(|| {
            format!(
                "failed in {}",
                count(entry.failure_count, &about.terms.trial)
            )
        });
        let noise = lead.filter(|lead| !lead.excludes_zero()).map(|lead| {
            let why = few_differ(lead).map(|few| format!(": {few}"));
            format!("the lead may be noise{}", why.unwrap_or_default())
        });
        let ties = entry
            .share
            .and_then(few_differ)
            .map(|few| format!("{few} from the rest"));
        let note = failures.or(noise).or(ties).unwrap_or_default();
        let has_value = entry.dives > entry.failure_count;
        rows.push(vec![
            (place + 1).to_string(),
            entry.candidate.label.clone(),
            entry
                .share
                .map_or("none".to_owned(), |share| unit.level(share.mean)),
            entry
                .share
                .map(|share| unit.level_interval(share))
                .unwrap_or_default(),
            if has_value {
                number(entry.mean_value)
            } else {
                String::new()
            },
            lead.map(|lead| table::change(unit, lead))
                .unwrap_or_default(),
            note,
        ]);
    }
    format!(
        "{}\n\n{}",
        self::heading(standings),
        table::render("><><>><", &rows)
    )
}

/// What was played.
pub(crate) fn heading(standings: &Standings) -> String {
    let about = &standings.description;
    format!(
        "{}{} on {}{}",
        if standings.finished {
            ""
        } else {
            "Unfinished: "
        },
        count(standings.seeds, "seed"),
        table::suite_line(about),
        if about.goal == Goal::Lower {
            "; lower is better"
        } else {
            ""
        },
    )
}
