//! The `tournament` command.

use std::path::Path;
use std::str::FromStr;

use anyhow::Context;
use isnork_tournament::{Candidate, FailedAs, RankBy, Tournament};
use serde::{Deserialize, Deserializer, Serialize};

use crate::amendments::{Amendments, Changes};
use crate::entries::{Entry, IfUnused};
use crate::invocation::Invocation;
use crate::lineup::{Lineup, SeedCount, Tolerance, refuse_non_starters};
use crate::{
    About, Completed, Error, Game, Monitor, Options, Request, Results, check, disclosure, handouts,
    impl_merge,
};

pub(crate) const COMMAND: &str = "tournament";

/// The options of [`tournament`].
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[group(skip)]
#[command(about = None, long_about = None)]
pub struct TournamentOptions {
    #[command(flatten)]
    stored: StoredOptions,
    /// Undo the --no-replays of the run that is resumed
    #[arg(long, conflicts_with = "no_replays")]
    replays: bool,
    /// Only start every entry, play a few dives, and list all problems; it writes no run
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    seeds: SeedCount,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    grading: GradingOptions,
}

// The options that the run's folder stores. This is no doc comment, because clap would show it as help.
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[group(skip)]
pub(crate) struct StoredOptions {
    #[command(flatten)]
    #[serde(flatten)]
    lineup: Lineup,
    /// Do not play each entry's notable dives again for replays/, which handouts take theirs from
    #[arg(long)]
    #[serde(default)]
    no_replays: bool,
    #[arg(skip)]
    amendments: Amendments,
}

impl_merge!(StoredOptions {
    values: [no_replays, amendments],
    groups: [lineup]
});

/// The options that `tournament` and `report` share. They play nothing.
#[derive(Clone, Debug, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[group(skip)]
#[command(next_help_heading = "Grading (the run remembers it, and `report` can change it)", about = None, long_about = None)]
pub(crate) struct GradingOptions {
    /// What a failure counts as: played-out (the team stands still), so-far (the score until then),
    /// last (it ranks the entry below all that failed less), ignored, worst (the worst rival's result
    /// on that seed), or a score such as 0 [default: played-out, or last in a game that has none]
    #[arg(long, value_name = "RULE", allow_negative_numbers = true)]
    #[serde(deserialize_with = "parse_option")]
    failed_as: Option<FailedAs>,
    /// What orders the entries: floored-mean (the floored share, in which no scenario counts
    /// below the game's floor), mean (the share), mean-rank, or iqm for the interquartile mean. An entry that does
    /// not start always ranks last [default: floored-mean]
    #[arg(long, value_name = "FIGURE")]
    #[serde(deserialize_with = "parse_option")]
    rank_by: Option<RankBy>,
    /// Write a folder for each entry under handouts/, with its own results, failures and replays
    #[arg(long)]
    handouts: bool,
}

impl GradingOptions {
    pub fn apply<'a>(&self, mut tournament: Tournament<'a>) -> Tournament<'a> {
        if let Some(rule) = self.failed_as {
            tournament = tournament.failed_as(rule);
        }
        if let Some(figure) = self.rank_by {
            tournament = tournament.rank_by(figure);
        }
        tournament
            .handouts(self.handouts)
            .report(isnork_reports::tournament_report)
    }
}

/// Reads a value in the words of the command line.
fn parse_option<'de, D: Deserializer<'de>, T: FromStr<Err = &'static str>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    match Option::<String>::deserialize(deserializer)? {
        Some(text) => text.parse().map(Some).map_err(serde::de::Error::custom),
        None => Ok(None),
    }
}

fn own_folder<'a>(
    entry: &'a Entry,
    entries: &[Entry],
    roster: Option<&Path>,
    game: &About,
) -> Option<&'a Path> {
    let folder = entry.folder.as_deref()?;
    // A path without a last name, such as `..`, is no team's own folder.
    if !entry.is_program(game) || folder.file_name().is_none() {
        return None;
    }

    let is_inside = |path: &Path| path.strip_prefix(".").unwrap_or(path).starts_with(folder);
    let holds_rival = entries
        .iter()
        .filter(|other| other.strategy != entry.strategy || other.folder != entry.folder)
        .filter_map(|rival| rival.folder.as_deref())
        .any(is_inside);
    if holds_rival || roster.is_some_and(is_inside) {
        return None;
    }
    Some(folder)
}

fn refuse_broken_resubmissions(
    candidates: &[Candidate],
    invocation: &Invocation,
) -> anyhow::Result<()> {
    let Some(run) = invocation.resumed_run() else {
        return Ok(());
    };
    let protected_labels: Vec<&String> = run
        .candidates
        .iter()
        .filter(|earlier| earlier.problem.is_none())
        .filter(|earlier| {
            earlier.is_submitted || invocation.changed_labels.contains(&earlier.label)
        })
        .map(|earlier| &earlier.label)
        .collect();
    let protected = candidates
        .iter()
        .filter(|candidate| protected_labels.contains(&&candidate.label));
    refuse_non_starters(protected).context("the run and its earlier results stay as they were")
}

/// Ranks strategies on the same seeds.
pub fn tournament(
    game: &mut dyn Game,
    request: Request<TournamentOptions>,
    monitor: &Monitor,
) -> Result<Completed, Error> {
    let TournamentOptions {
        mut stored,
        replays,
        check,
        seeds,
        changes,
        grading,
    } = request.options.clone();
    let mut invocation = Invocation::begin(COMMAND, game, &request, &mut stored, monitor)?;

    let about = invocation.game.about();
    let roster = stored.lineup.roster(&about)?;
    let listed = stored.lineup.listed(&roster, about.entries, &about)?;
    invocation.changed_labels = stored.amendments.record(
        changes,
        &listed,
        &roster,
        invocation.resumed_run(),
        &about,
        monitor,
    )?;
    if !invocation.changed_labels.is_empty() {
        invocation.game.check_late_entries()?;
    }

    if replays {
        stored.no_replays = false;
    }
    stored.lineup.draw_secret_seeds(&invocation)?;
    invocation.setup.options = stored.to_json().unwrap_or_default();

    let entries = stored.amendments.apply(&listed);
    disclosure::refuse_late_work(&invocation, stored.lineup.common.secret(), &entries)?;
    let has_more_entries = invocation
        .resumed_run()
        .is_none_or(|run| entries.len() > run.candidates.len());
    if has_more_entries {
        Tournament::check_entries(entries.len())?;
    }
    let roster_path = stored.lineup.roster.as_deref();
    for entry in &entries {
        if let Some(folder) = own_folder(entry, &entries, roster_path, &about) {
            invocation.watch_folder(&entry.label, folder);
        }
    }

    // The entry that `--set` was for may have been dropped.
    let if_unused = if stored.amendments.is_empty() {
        IfUnused::Fail
    } else {
        IfUnused::Continue
    };
    let tolerance = if check {
        Tolerance::Everything
    } else {
        Tolerance::Players
    };
    let common = &stored.lineup.common;
    let candidates =
        common.candidates(&entries, roster_path, if_unused, tolerance, &mut invocation)?;
    if check {
        let checked = check::run(candidates, common, &mut invocation)?;
        return invocation.finish(Results::Check(checked));
    }
    refuse_broken_resubmissions(&candidates, &invocation)?;

    let if_changed = " If an entry is meant to change, name it in --add, --replace or --drop.";
    let standings = common.play(
        candidates,
        |invocation, _scenarios| seeds.count(invocation),
        &mut invocation,
        if_changed,
        |tournament| {
            grading
                .apply(tournament)
                .keep_replays(!stored.no_replays)
                .run()
        },
    )?;
    let handouts = handouts::refresh(&standings, &invocation.folder.path, monitor)?;
    invocation.finish(Results::Tournament {
        standings,
        handouts,
    })
}
