//! The `tournament` command.

use std::path::{Path, PathBuf};

use anyhow::Context;
use isnork_parameters::Values;
use isnork_tournament::{Candidate, Standings, Tournament};
use serde::{Deserialize, Serialize};

use crate::amendments::Amendments;
use crate::entries::{Entry, apply_to_those_it_fits, refuse_repeats, split_list};
use crate::launch::Launch;
use crate::resume::Resumable;
use crate::standings::Grading;
use crate::{Game, Purpose, roster};

pub(crate) const COMMAND: &str = "tournament";

/// The options that `tournament` and `scan` share. The run's folder stores them.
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
    /// A TOML file with an [[entry]] for each: its label, strategy, folder, params, set and muted
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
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

/// The options of `tournament` itself.
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[group(skip)]
#[command(about = None, long_about = None)]
pub struct Options {
    #[command(flatten)]
    #[serde(flatten)]
    args: Args,
    /// Do not play each entry's best and worst again for replays/, which handouts take theirs from
    #[arg(long)]
    #[serde(default)]
    no_replays: bool,
    /// Undo the --no-replays of the run that is resumed
    #[arg(long, conflicts_with = "no_replays")]
    #[serde(skip)]
    replays: bool,
    #[command(flatten)]
    #[serde(default)]
    amendments: Amendments,
    #[command(flatten)]
    #[serde(skip)]
    grading: Grading,
}

impl Args {
    fn roster(&self) -> anyhow::Result<Vec<Entry>> {
        self.roster.as_deref().map_or(Ok(Vec::new()), roster::read)
    }

    /// The entries that the options name, or else the `defaults`.
    fn listed(&self, roster: &[Entry], defaults: &[&str]) -> anyhow::Result<Vec<Entry>> {
        let mut names = Vec::from_iter(self.strategy.iter().flat_map(|list| split_list(list)));
        if names.is_empty() && self.entry.is_empty() && roster.is_empty() {
            names.extend(defaults);
        }
        let mut entries = Vec::from_iter(names.into_iter().map(|name| Entry::new(name, name)));
        for text in &self.entry {
            entries.push(Entry::parse(text).context("--entry")?);
        }
        entries.extend_from_slice(roster);
        Ok(entries)
    }

    /// The candidates that the options name, or else the `defaults`. `declare` gives one its
    /// strategy's values.
    pub(crate) fn entries(
        &self,
        defaults: &[&str],
        declare: impl FnMut(&Candidate) -> anyhow::Result<Values>,
    ) -> anyhow::Result<Vec<Candidate>> {
        self.candidates(&self.listed(&self.roster()?, defaults)?, true, declare)
    }

    /// Unless `must_fit`, `--params` and `--set` may apply to none of them.
    fn candidates(
        &self,
        entries: &[Entry],
        must_fit: bool,
        mut declare: impl FnMut(&Candidate) -> anyhow::Result<Values>,
    ) -> anyhow::Result<Vec<Candidate>> {
        let mut candidates = Vec::new();
        for entry in entries {
            candidates.push(
                entry
                    .candidate(&mut declare)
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
                |v| v.assign(assignment),
            )?;
        }
        Ok(candidates)
    }

    /// Plays the entries on the seeds that the options name, in a tournament that `prepare` sets up.
    pub(crate) fn play<G: Game>(
        &self,
        game: &mut G,
        scenarios: &G::Scenarios,
        entries: Vec<Candidate>,
        launch: &Launch,
        prepare: impl FnOnce(Tournament) -> Tournament,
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
        let standings = prepare(tournament).run();
        launch.end_progress();
        standings.map_err(|error| launch.explain(error))
    }
}

/// The entries' folders that hold one program and nothing else: neither the roster nor a rival.
fn submissions<'a>(entries: &'a [Entry], roster: Option<&Path>) -> Vec<(&'a str, &'a Path)> {
    let submission = |entry: &'a Entry| {
        let folder = entry.folder.as_deref().filter(|_| entry.is_external())?;
        let holds = |path: &Path| path.strip_prefix(".").unwrap_or(path).starts_with(folder);
        let is_rival = |it: &Entry| it.strategy != entry.strategy || it.folder != entry.folder;
        let rivals = entries.iter().filter(|it| is_rival(it));
        let is_shared = rivals
            .filter_map(|it| it.folder.as_deref())
            .chain(roster)
            .any(holds);
        (!is_shared && folder.file_name().is_some()).then_some((entry.label.as_str(), folder))
    };
    entries.iter().filter_map(submission).collect()
}

/// Runs a tournament and presents its results.
pub(crate) fn run<G: Game>(game: &mut G, given: Resumable<G, Options>) -> anyhow::Result<()> {
    let purpose = Purpose::Compare;
    let (scenarios, mut options, mut launch) = given.open(game, COMMAND, purpose)?;
    let roster = options.args.roster()?;
    let listed = options.args.listed(&roster, G::about(&scenarios).entries)?;
    launch.renewed = options
        .amendments
        .settle(&listed, &roster, launch.saved.as_ref())?;
    if !launch.renewed.is_empty() {
        G::check_late_entries(&scenarios)?;
    }
    options.no_replays &= !options.replays;
    if let Some(setup) = &mut launch.setup {
        setup.options = serde_json::to_value(&options)?;
    }
    let Options {
        args,
        no_replays,
        amendments,
        grading,
        ..
    } = options;
    let entries = amendments.apply(&listed);
    if launch
        .saved
        .as_ref()
        .is_none_or(|it| entries.len() > it.candidates.len())
    {
        Tournament::check_entries(entries.len())?;
    }
    for (label, folder) in submissions(&entries, args.roster.as_deref()) {
        launch.watch_folder(label, folder);
    }
    // The entry that `--set` was for may have been dropped.
    let must_fit = amendments.is_empty();
    let entries = args.candidates(&entries, must_fit, |entry| {
        launch.declare(game, &scenarios, entry, purpose)
    })?;
    let standings = args.play(game, &scenarios, entries, &launch, |tournament| {
        grading.apply(tournament).keep_replays(!no_replays)
    })?;
    grading.present(&standings, launch.folder())?;
    launch.finish(
        "dives.csv, summary.csv, rankings.csv, pairs.csv",
        standings.finished,
    )
}
