//! The entries and seeds of a tournament or a scan.

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Context;
use isnork_tournament::{Candidate, Standings, Tournament};
use serde::{Deserialize, Serialize};

use crate::Purpose;
use crate::entries::{Entry, Given, apply_to_those_it_fits, refuse_repeats, split_list};
use crate::launch::Launch;
use crate::roster;

#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[group(skip)]
#[command(next_help_heading = "Entries and seeds")]
pub(crate) struct Seeds {
    /// Number of seeds for each scenario
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u64).range(1..))]
    seeds: Option<u64>,
}

/// The options that `tournament` and `scan` share, and a run's folder stores.
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[group(skip)]
#[command(next_help_heading = "Entries and seeds", about = None, long_about = None)]
pub(crate) struct Lineup {
    /// Strategies to compare
    #[arg(long, value_name = "A,B")]
    strategy: Vec<String>,
    /// A strategy under a label, with its own parameter file; repeat for more
    #[arg(long, value_name = "LABEL=STRATEGY[@PARAMS]")]
    entry: Vec<Given>,
    /// A TOML file with an [[entry]] for each: its label, strategy, folder, params, set and muted
    #[arg(long, value_name = "FILE")]
    pub roster: Option<PathBuf>,
    /// Parameter file for the strategies that have its parameters
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,
    /// Set a parameter of the strategies that have it; repeat for more
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// The first seed; the rest follow it
    #[arg(long, value_name = "K", default_value_t = 1)]
    first_seed: u64,
}

impl Lineup {
    pub fn roster(&self) -> anyhow::Result<Vec<Entry>> {
        self.roster.as_deref().map_or(Ok(Vec::new()), roster::read)
    }

    /// The entries that the options name, or else the `defaults`.
    pub fn listed(&self, roster: &[Entry], defaults: &[&str]) -> anyhow::Result<Vec<Entry>> {
        let mut names = Vec::from_iter(self.strategy.iter().flat_map(|list| split_list(list)));
        if names.is_empty() && self.entry.is_empty() && roster.is_empty() {
            names.extend(defaults);
        }
        let mut entries = Vec::from_iter(names.into_iter().map(|name| Entry::new(name, name)));
        for given in &self.entry {
            entries.push(given.entry(std::iter::empty()).context("--entry")?);
        }
        entries.extend_from_slice(roster);
        Ok(entries)
    }

    /// Unless `must_fit`, `--params` and `--set` may apply to none of them.
    pub fn candidates(
        &self,
        entries: &[Entry],
        must_fit: bool,
        launch: &mut Launch,
    ) -> anyhow::Result<Vec<Candidate>> {
        let mut candidates = Vec::new();
        for entry in entries {
            candidates.push(
                entry
                    .candidate(|it| launch.defaults(it))
                    .map_err(|error| entry.blame(error))?,
            );
        }
        if let Some(path) = &self.params {
            let without_file = candidates
                .iter_mut()
                .zip(entries)
                .filter(|(_, e)| e.params.is_none());
            let option = format!("--params {}", path.display());
            apply_to_those_it_fits(
                &option,
                without_file.map(|(candidate, _)| candidate),
                must_fit,
                launch.monitor,
                |v| v.apply_file(path),
            )?;
        }
        for (Candidate { values, .. }, entry) in candidates.iter_mut().zip(entries) {
            let assigned = entry.set.iter().try_for_each(|it| values.assign(it));
            assigned.map_err(|error| entry.blame(error.into()))?;
        }
        for assignment in &self.set {
            apply_to_those_it_fits(
                &format!("--set {assignment}"),
                candidates.iter_mut(),
                must_fit,
                launch.monitor,
                |v| v.assign(assignment),
            )?;
        }
        Ok(candidates)
    }

    /// Plays the entries, in a tournament that `prepare` sets up. See [`Launch::explain`] for `if_changed`.
    pub fn play(
        &self,
        entries: Vec<Candidate>,
        seeds: &Seeds,
        launch: &mut Launch,
        if_changed: &str,
        prepare: &dyn Fn(Tournament) -> Tournament,
    ) -> anyhow::Result<Box<Standings>> {
        if launch.saved.is_none() {
            refuse_repeats(&self.set)?;
        }
        let objective = launch.game.objective(&entries, Purpose::Compare)?;
        let about = objective.describe();
        let seeds = launch.size(seeds.seeds, launch.game.about().seeds);
        let dives = seeds.saturating_mul((entries.len() * about.scenarios.len()) as u64);
        launch.total.store(dives, Relaxed);
        let tournament = Tournament::new(&*objective, entries)
            .seeds(seeds)
            .first_seed(self.first_seed)
            .options(launch.start(&about));
        Ok(prepare(tournament)
            .run()
            .map_err(|error| launch.explain(error, if_changed))?
            .into())
    }
}
