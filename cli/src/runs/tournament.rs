use std::fmt::Display;
use std::path::PathBuf;

use isnork_parameters::Space;
use isnork_tournament::{Candidate, Goal, Standings, Tournament};

use super::entries::{Entry, apply_to_those_it_fits, split_list};
use super::launch::{Launch, RunArgs};
use super::table::{self, Figures, counted};
use super::{Error, Game, print};

/// The options that every game's `tournament` has.
#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Entries and seeds", about = None, long_about = None)]
pub struct TournamentArgs {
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
    seeds: Option<u64>,
    /// The first seed; the rest follow it
    #[arg(long, value_name = "K", default_value_t = 1)]
    first_seed: u64,
    #[command(flatten)]
    run: RunArgs,
}

impl TournamentArgs {
    /// The entries that the options name, or else the `defaults`.
    pub fn entries<E: Display>(
        &self,
        defaults: &[&str],
        mut space_of: impl FnMut(&str) -> Result<Space, E>,
    ) -> Result<Vec<Candidate>, Error> {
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
            let space = space_of(entry.strategy).map_err(Error::input)?;
            let values = entry
                .params
                .map_or_else(|| Ok(space.defaults()), |path| space.read(path));
            candidates.push(
                Candidate::new(entry.strategy, values.map_err(Error::input)?).labelled(entry.label),
            );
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
}

/// Runs a tournament and presents its results.
pub fn tournament(
    args: &TournamentArgs,
    game: &Game,
    entries: Vec<Candidate>,
    default_seeds: u64,
) -> Result<(), Error> {
    let launch = Launch::new(&args.run, game);
    let seeds = launch.size(args.seeds, default_seeds)?;
    let dives = seeds.saturating_mul((entries.len() * launch.description.scenarios.len()) as u64);
    let options = launch.options(dives)?;
    let standings = Tournament::new(game.objective, entries)
        .seeds(seeds)
        .first_seed(args.first_seed)
        .options(options)
        .run();
    launch.end_progress();
    let standings = standings.map_err(|error| launch.explain(error))?;

    launch.warn_of_left_out(standings.left_out.iter().copied());
    for entry in &standings.entries {
        let who = format!("`{}`", entry.candidate.label);
        launch.warn_of_failures(&who, entry.failure_count, entry.failures.first());
    }
    print(ranking(&standings))?;
    let report = isnork_reports::tournament_report(&standings);
    launch.finish(&report, "dives.csv, summary.csv", standings.finished)
}

fn ranking(standings: &Standings) -> String {
    let about = &standings.description;
    let entries = &standings.entries;
    let shares = Figures::like(entries.iter().filter_map(|entry| Some(entry.share?.mean)));
    let values = Figures::like(entries.iter().map(|entry| entry.mean_value));
    let mean_value = format!("{} a {}", about.terms.value, about.terms.trial);
    let heading = [
        "",
        "strategy",
        &about.terms.measure,
        "95%",
        &mean_value,
        "lead over the next",
        "",
    ];
    let mut rows = vec![heading.map(str::to_owned).to_vec()];
    for (place, entry) in entries.iter().enumerate() {
        let lead = standings.lead(place, place + 1);
        let note = match (entry.failure_count, lead) {
            (1.., _) => format!(
                "failed in {}",
                counted(entry.failure_count, &about.terms.trial)
            ),
            (_, Some(lead)) if !lead.excludes_zero() => "the lead may be noise".to_owned(),
            _ => String::new(),
        };
        let has_value = entry.dives > entry.failure_count;
        rows.push(vec![
            (place + 1).to_string(),
            entry.candidate.label.clone(),
            entry
                .share
                .map_or("none".to_owned(), |share| shares.plain(share.mean)),
            entry
                .share
                .map(|share| shares.margin(share))
                .unwrap_or_default(),
            if has_value {
                values.plain(entry.mean_value)
            } else {
                String::new()
            },
            lead.map(|lead| shares.change(lead)).unwrap_or_default(),
            note,
        ]);
    }
    format!(
        "{}{} on {}{}\n\n{}",
        if standings.finished {
            ""
        } else {
            "Unfinished: "
        },
        counted(standings.seeds, "seed"),
        table::suite_line(about),
        if about.goal == Goal::Lower {
            "; lower is better"
        } else {
            ""
        },
        table::render("><><>><", &rows)
    )
}
