//! The entries and seeds of a tournament or a scan.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Context;
use isnork_tournament::{Candidate, Secret, Tournament};
use serde::{Deserialize, Serialize};

use crate::entries::{Entry, Given, apply_to_those_it_fits, refuse_repeats, split_list};
use crate::invocation::Invocation;
use crate::{About, Error, Purpose, Unplayable, failed, impl_merge, roster};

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
    /// A TOML file with an [[entry]] for each: its label, strategy, folder, params, set and allow
    #[arg(long, value_name = "FILE")]
    pub roster: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: Common,
}

impl_merge!(Lineup {
    values: [strategy, entry, roster],
    groups: [common]
});

/// What holds for all entries.
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[group(skip)]
#[command(next_help_heading = "Entries and seeds", about = None, long_about = None)]
pub(crate) struct Common {
    /// Parameter file for the strategies that have its parameters
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,
    /// Set a parameter of the strategies that have it; repeat for more
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// The first seed; the rest follow it [default: 1, or secret seeds for a roster]
    #[arg(long, value_name = "K")]
    first_seed: Option<u64>,
    /// Play the secret seeds of an earlier run, which printed this key
    #[arg(long, value_name = "KEY", conflicts_with = "first_seed")]
    secret: Option<Secret>,
}

impl_merge!(Common {
    values: [params, set, first_seed, secret]
});

/// Which entries' faults leave the others to play.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tolerance {
    /// Those of a player that cannot start, and of a submission's values.
    Players,
    /// All.
    Everything,
}

impl Lineup {
    /// Draws a secret for a roster's new run, unless its seeds are given.
    pub fn hide_seeds(&mut self, invocation: &Invocation) -> anyhow::Result<()> {
        let Common {
            first_seed, secret, ..
        } = &mut self.common;
        if self.roster.is_some()
            && invocation.resumed_run().is_none()
            && first_seed.is_none()
            && secret.is_none()
        {
            let mut key = [0; 16];
            getrandom::fill(&mut key)
                .map_err(|it| failed(anyhow::anyhow!("cannot draw seeds: {it}")))?;
            *secret = Some(Secret(u128::from_le_bytes(key)));
        }
        Ok(())
    }

    /// Returns the roster's entries, or none if there is no roster.
    pub fn roster(&self, game: &About) -> anyhow::Result<Vec<Entry>> {
        match &self.roster {
            Some(path) => roster::read(path, game.switches),
            None => Ok(Vec::new()),
        }
    }

    /// Returns the entries that the options and the `roster` name, or else the `defaults`.
    pub fn listed(
        &self,
        roster: &[Entry],
        defaults: &[&str],
        game: &About,
    ) -> anyhow::Result<Vec<Entry>> {
        let mut names = Vec::from_iter(self.strategy.iter().flat_map(|list| split_list(list)));
        if names.is_empty() && self.entry.is_empty() && roster.is_empty() {
            names.extend(defaults);
        }
        let mut entries = Vec::from_iter(names.into_iter().map(|name| Entry::new(name, name)));
        for given in &self.entry {
            entries.push(given.entry([], game).context("--entry")?);
        }
        entries.extend_from_slice(roster);
        Ok(entries)
    }
}

impl Common {
    /// Unless `must_fit`, `--params` and `--set` may apply to none of them.
    pub fn candidates(
        &self,
        (entries, roster): (&[Entry], Option<&Path>),
        must_fit: bool,
        tolerance: Tolerance,
        invocation: &mut Invocation,
    ) -> anyhow::Result<Vec<Candidate>> {
        let own_files = entries.iter().filter_map(|entry| entry.params.as_deref());
        let files = own_files.chain(self.params.as_deref()).chain(roster);
        invocation.inputs.extend(files.map(Path::to_owned));

        let game = invocation.game.about();
        let mut candidates = invocation.admit(entries, roster)?;
        let excuse =
            |candidate: &mut Candidate, entry: &Entry, error: anyhow::Error, is_own: bool| {
                let is_submission = candidate.is_submitted && entry.is_program(&game);
                let is_machines = matches!(error.downcast_ref(), Some(Error::Failed(_)));
                let is_excused = error.is::<Unplayable>() || is_own && is_submission;
                if is_machines || !is_excused && tolerance != Tolerance::Everything {
                    return Err(entry.blame(error));
                }
                candidate.problem = Some(Error::from(error).to_string());
                Ok(())
            };
        for (candidate, entry) in candidates.iter_mut().zip(entries) {
            match invocation.defaults(candidate) {
                Ok(values) => candidate.values = values,
                Err(error) => excuse(candidate, entry, error, false)?,
            }
            if let Some(file) = entry
                .params
                .as_ref()
                .filter(|_| candidate.problem.is_none())
                && let Err(error) = candidate.values.apply_file(file)
            {
                excuse(candidate, entry, error.into(), true)?;
            }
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
                invocation.monitor,
                |v| v.apply_file(path),
            )?;
        }
        for (candidate, entry) in candidates.iter_mut().zip(entries) {
            if candidate.problem.is_none()
                && let Err(error) = entry
                    .set
                    .iter()
                    .try_for_each(|it| candidate.values.assign(it))
            {
                excuse(candidate, entry, error.into(), true)?;
            }
        }
        for assignment in &self.set {
            apply_to_those_it_fits(
                &format!("--set {assignment}"),
                candidates.iter_mut(),
                must_fit,
                invocation.monitor,
                |v| v.assign(assignment),
            )?;
        }
        Ok(candidates)
    }

    /// Returns the key from which the seeds are drawn, if they are secret.
    pub fn secret(&self) -> Option<Secret> {
        self.secret.filter(|_| self.first_seed.is_none())
    }

    /// Gives a tournament its seeds.
    pub fn seeded<'a>(&self, tournament: Tournament<'a>) -> Tournament<'a> {
        tournament
            .first_seed(self.first_seed.unwrap_or(1))
            .secret(self.secret())
    }

    /// Has `run` play the entries on as many `seeds` as the number of scenarios calls for. See
    /// [`Invocation::explain`] for `if_changed`.
    pub fn play<T>(
        &self,
        entries: Vec<Candidate>,
        seeds: impl FnOnce(&Invocation, u64) -> u64,
        invocation: &mut Invocation,
        if_changed: &str,
        run: impl FnOnce(Tournament) -> Result<T, isnork_runs::Error>,
    ) -> anyhow::Result<Box<T>> {
        if invocation.resumed_run().is_none() {
            refuse_repeats(&self.set)?;
        }
        for Candidate { label, problem, .. } in &entries {
            (problem.iter()).for_each(|it| {
                invocation
                    .monitor
                    .warn(format!("`{label}` fails every dive, since {it}"))
            });
        }
        let objective = invocation.game.objective(&entries, Purpose::Compare)?;
        let about = objective.describe();
        let seeds = seeds(invocation, about.scenarios.len() as u64);
        let dives = seeds.saturating_mul((entries.len() * about.scenarios.len()) as u64);
        invocation.total_dives.store(dives, Relaxed);
        let tournament = self
            .seeded(Tournament::new(&*objective, entries))
            .seeds(seeds);
        let played = run(tournament.options(invocation.run_options(&about)));
        Ok(played
            .map_err(|error| invocation.explain(error, if_changed))?
            .into())
    }
}

impl Seeds {
    pub fn count(&self, invocation: &Invocation) -> u64 {
        invocation.size(self.seeds, invocation.game.about().seeds)
    }
}

/// For a command that has no use for an entry's failures.
pub(crate) fn refuse_non_starters<'a>(
    entries: impl IntoIterator<Item = &'a Candidate>,
) -> anyhow::Result<()> {
    let mut problems = entries
        .into_iter()
        .filter_map(|it| Some((&it.label, it.problem.as_ref()?)));
    problems.next().map_or(Ok(()), |(label, problem)| {
        Err(failed(anyhow::anyhow!(
            "`{label}` does not start: {problem}"
        )))
    })
}
