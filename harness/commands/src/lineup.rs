//! The options that choose a run's entries and seeds, and the steps that turn entries into
//! candidates and play them. `tournament`, `compare` and `scan` share this code.

use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Context;
use isnork_text::spelling::{either, option, with_text};
use isnork_tournament::{Candidate, Secret, Tournament};
use serde::{Deserialize, Serialize};

use crate::entries::{
    Entry, GivenEntry, IfUnused, apply_shared_option, refuse_repeats, split_list,
};
use crate::invocation::Invocation;
use crate::{About, Error, Purpose, Unplayable, failed, impl_merge, roster};

// The `--seeds` option. It is not among the stored options, because the run's folder stores the
// number of seeds separately.
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[group(skip)]
#[command(next_help_heading = "Entries and seeds")]
pub(crate) struct SeedCount {
    /// The number of seeds to play in each scenario
    #[arg(long, value_name = "COUNT", value_parser = clap::value_parser!(u64).range(1..))]
    seeds: Option<u64>,
}

/// The options that list the entries of `tournament` and `scan`. The run's folder stores them.
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[group(skip)]
#[command(next_help_heading = "Entries and seeds", about = None, long_about = None)]
pub(crate) struct Lineup {
    /// The strategies to play, separated by commas
    #[arg(long, value_name = "A,B")]
    strategy: Vec<String>,
    /// An entry with its own label and, optionally, its own parameter file. Can be repeated
    #[arg(long, value_name = "LABEL=STRATEGY[@PARAMS]")]
    entry: Vec<GivenEntry>,
    /// A TOML file that lists the entries. Each [[entry]] table has a label and a strategy, and may
    /// have folder, params, set and allow
    #[arg(long, value_name = "FILE")]
    pub roster: Option<PathBuf>,
    #[command(flatten)]
    #[serde(flatten)]
    pub common: CommonOptions,
}

impl_merge!(Lineup {
    values: [strategy, entry, roster],
    groups: [common]
});

/// The options for parameter values and seeds that apply to all the entries of a run.
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[group(skip)]
#[command(next_help_heading = "Entries and seeds", about = None, long_about = None)]
pub(crate) struct CommonOptions {
    /// Apply this parameter file to every entry that has these parameters and no file of its own
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,
    /// Set a parameter in every entry that has it. Can be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// Play consecutive seeds, starting with this one [default: 1, or secret seeds for a roster]
    #[arg(long, value_name = "K")]
    first_seed: Option<u64>,
    /// Play the same secret seeds as the earlier run that printed this key
    #[arg(long, value_name = "KEY", conflicts_with = "first_seed")]
    secret: Option<Secret>,
}

impl_merge!(CommonOptions {
    values: [params, set, first_seed, secret]
});

/// Which errors in one entry's set-up are tolerated. A tolerated error makes that entry fail its
/// dives, and any other error ends the command.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tolerance {
    /// Tolerates only a player that cannot start, and invalid parameter values of a program that a
    /// roster lists.
    Players,
    /// Tolerates every error that is not the machine's fault, so that `--check` can list them all.
    Everything,
}

/// An error in setting up one entry, classified by the step that failed.
enum EntryError {
    /// The game could not supply the entry's default values.
    Defaults(anyhow::Error),
    /// The entry's own parameter file or assignments are invalid.
    OwnValues(isnork_parameters::Error),
}

impl Tolerance {
    /// Stores `error` in `candidate.problem` if this tolerance allows the error, so that only that
    /// candidate's dives fail. Otherwise returns the error, which ends the command.
    fn handle(
        self,
        error: EntryError,
        candidate: &mut Candidate,
        entry: &Entry,
        game: &About,
    ) -> anyhow::Result<()> {
        let (error, is_players_fault) = match error {
            EntryError::Defaults(error) => {
                let cannot_start = error.is::<Unplayable>();
                (error, cannot_start)
            }
            EntryError::OwnValues(error) => {
                let is_submission = candidate.is_submitted && entry.is_program(game);
                (error.into(), is_submission)
            }
        };
        let is_machines_fault = matches!(error.downcast_ref(), Some(Error::Failed(_)));
        let is_tolerated = is_players_fault || self == Self::Everything;
        if is_machines_fault || !is_tolerated {
            return Err(entry.name_in_error(error));
        }
        candidate.problem = Some(Error::from(error).to_string());
        Ok(())
    }
}

impl Lineup {
    /// Draws a random key for secret seeds, if this is a new run with a roster and the user has not
    /// chosen the seeds.
    pub fn draw_secret_seeds(&mut self, invocation: &Invocation) -> anyhow::Result<()> {
        let is_new_roster_run = self.roster.is_some() && invocation.resumed_run().is_none();
        let has_seeds = self.common.first_seed.is_some() || self.common.secret.is_some();
        if is_new_roster_run && !has_seeds {
            let mut key = [0; 16];
            getrandom::fill(&mut key)
                .map_err(|error| failed(anyhow::anyhow!("cannot draw seeds: {error}")))?;
            self.common.secret = Some(Secret(u128::from_le_bytes(key)));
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

    /// Returns the entries from `--strategy`, `--entry` and the `roster`, in that order. If there
    /// are none, returns an entry for each strategy in `defaults`.
    pub fn listed(
        &self,
        roster: &[Entry],
        defaults: &[&str],
        game: &About,
    ) -> anyhow::Result<Vec<Entry>> {
        let mut names: Vec<&str> = self
            .strategy
            .iter()
            .flat_map(|list| split_list(list))
            .collect();
        if names.is_empty() && self.entry.is_empty() && roster.is_empty() {
            names.extend(defaults);
        }

        let mut entries: Vec<Entry> = names
            .into_iter()
            .map(|name| Entry::new(name, name))
            .collect();
        for given in &self.entry {
            entries.push(given.entry([], game).with_context(|| option("--entry"))?);
        }
        entries.extend_from_slice(roster);
        Ok(entries)
    }
}

impl CommonOptions {
    /// Turns `entries` into candidates, by marking each as trusted or confined and giving it its
    /// parameter values.
    ///
    /// A candidate starts with its strategy's defaults. Its own parameter file is applied next, or
    /// `--params` if it has none. Its own assignments follow, and `--set` comes last. `roster` is
    /// the path of the file that listed the entries, if there is one.
    pub fn candidates(
        &self,
        entries: &[Entry],
        roster: Option<&Path>,
        if_unused: IfUnused,
        tolerance: Tolerance,
        invocation: &mut Invocation,
    ) -> anyhow::Result<Vec<Candidate>> {
        let own_files = entries.iter().filter_map(|entry| entry.params.as_deref());
        let files = own_files.chain(self.params.as_deref()).chain(roster);
        invocation.inputs.extend(files.map(Path::to_owned));

        let game = invocation.game.about();
        let mut candidates = invocation.admit(entries, roster)?;

        for (candidate, entry) in candidates.iter_mut().zip(entries) {
            match invocation.defaults(candidate) {
                Ok(values) => candidate.values = values,
                Err(error) => {
                    tolerance.handle(EntryError::Defaults(error), candidate, entry, &game)?
                }
            }
            if candidate.problem.is_none()
                && let Some(file) = &entry.params
                && let Err(error) = candidate.values.apply_file(file)
            {
                tolerance.handle(EntryError::OwnValues(error), candidate, entry, &game)?;
            }
        }

        if let Some(path) = &self.params {
            let without_own_file = candidates
                .iter_mut()
                .zip(entries)
                .filter(|(_, entry)| entry.params.is_none())
                .map(|(candidate, _)| candidate);
            apply_shared_option(
                &with_text("--params", path.display()),
                without_own_file,
                if_unused,
                invocation.monitor,
                |values| values.apply_file(path),
            )?;
        }

        for (candidate, entry) in candidates.iter_mut().zip(entries) {
            for assignment in &entry.set {
                if candidate.problem.is_none()
                    && let Err(error) = candidate.values.assign(assignment)
                {
                    tolerance.handle(EntryError::OwnValues(error), candidate, entry, &game)?;
                }
            }
        }

        for assignment in &self.set {
            apply_shared_option(
                &either(
                    format!("--set {assignment}"),
                    format!("`{assignment}` in set="),
                ),
                candidates.iter_mut(),
                if_unused,
                invocation.monitor,
                |values| values.assign(assignment),
            )?;
        }
        Ok(candidates)
    }

    /// Returns the key from which the seeds are drawn, if they are secret.
    pub fn secret(&self) -> Option<Secret> {
        self.secret.filter(|_| self.first_seed.is_none())
    }

    /// Returns `tournament` with the first seed or the secret key that these options choose.
    pub fn with_seeds<'a>(&self, tournament: Tournament<'a>) -> Tournament<'a> {
        tournament
            .first_seed(self.first_seed.unwrap_or(1))
            .secret(self.secret())
    }

    /// Sets up a tournament of `entries`, passes it to `run`, and returns the results.
    ///
    /// `count_seeds` is given the number of scenarios, and returns the number of seeds for each.
    /// See [`Invocation::explain`] for `if_changed`.
    pub fn play<T>(
        &self,
        entries: Vec<Candidate>,
        count_seeds: impl FnOnce(&Invocation, u64) -> u64,
        invocation: &mut Invocation,
        if_changed: &str,
        run: impl FnOnce(Tournament) -> Result<T, isnork_runs::Error>,
    ) -> anyhow::Result<Box<T>> {
        if invocation.resumed_run().is_none() {
            refuse_repeats(&self.set)?;
        }
        for Candidate { label, problem, .. } in &entries {
            if let Some(problem) = problem {
                invocation
                    .monitor
                    .warn(format!("`{label}` fails every dive, since {problem}"));
            }
        }

        let objective = invocation.game.objective(&entries, Purpose::Compare)?;
        let about = objective.describe();
        let seeds = count_seeds(invocation, about.scenarios.len() as u64);
        let dives = seeds.saturating_mul((entries.len() * about.scenarios.len()) as u64);
        invocation.total_dives.store(dives, Relaxed);

        let tournament = self
            .with_seeds(Tournament::new(&*objective, entries))
            .seeds(seeds);
        let played = run(tournament.options(invocation.run_options(&about)));
        let results = played.map_err(|error| invocation.explain(error, if_changed))?;
        Ok(Box::new(results))
    }
}

impl SeedCount {
    /// Returns the number of seeds for each scenario. It comes from `--seeds`, or else from the
    /// resumed run, or else from the game's default.
    pub fn count(&self, invocation: &Invocation) -> u64 {
        invocation.size(self.seeds, invocation.game.about().seeds)
    }
}

/// Fails if any of the `entries` cannot start. Use this where an entry that fails every dive would
/// make the results useless.
pub(crate) fn refuse_non_starters<'a>(
    entries: impl IntoIterator<Item = &'a Candidate>,
) -> anyhow::Result<()> {
    for Candidate { label, problem, .. } in entries {
        if let Some(problem) = problem {
            return Err(failed(anyhow::anyhow!(
                "`{label}` does not start: {problem}"
            )));
        }
    }
    Ok(())
}
