//! The `tournament` command.

use std::path::Path;
use std::str::FromStr;

use anyhow::Context;
use isnork_tournament::{Candidate, FailedAs, RankBy, Tournament};
use serde::{Deserialize, Deserializer, Serialize};

use crate::amendments::{Amendments, Changes};
use crate::entries::Entry;
use crate::invocation::Invocation;
use crate::lineup::{Lineup, Seeds, Tolerance, refuse_non_starters};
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
    stored: Stored,
    /// Undo the --no-replays of the run that is resumed
    #[arg(long, conflicts_with = "no_replays")]
    replays: bool,
    /// Only start every entry, play a few dives, and list all problems; it writes no run
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    seeds: Seeds,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    grading: GradingOptions,
}

// The options that the run's folder stores. This is no doc comment, because clap would show it as help.
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[group(skip)]
pub(crate) struct Stored {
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

impl_merge!(Stored {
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
    #[serde(deserialize_with = "parsed")]
    failed_as: Option<FailedAs>,
    /// What orders the entries: floored-mean (the floored share, in which no scenario counts
    /// below the game's floor), mean (the share), mean-rank, or iqm for the interquartile mean. An entry that does
    /// not start always ranks last [default: floored-mean]
    #[arg(long, value_name = "FIGURE")]
    #[serde(deserialize_with = "parsed")]
    rank_by: Option<RankBy>,
    /// Write a folder for each entry under handouts/, with its own results, failures and replays
    #[arg(long)]
    handouts: bool,
}

impl GradingOptions {
    pub fn apply<'a>(&self, tournament: Tournament<'a>) -> Tournament<'a> {
        let tournament = self
            .failed_as
            .into_iter()
            .fold(tournament, Tournament::failed_as);
        let tournament = self
            .rank_by
            .into_iter()
            .fold(tournament, Tournament::rank_by);
        (tournament.handouts(self.handouts)).report(isnork_reports::tournament_report)
    }
}

/// Reads a value in the words of the command line.
fn parsed<'de, D: Deserializer<'de>, T: FromStr<Err = &'static str>>(
    from: D,
) -> Result<Option<T>, D::Error> {
    let text = Option::<String>::deserialize(from)?;
    text.map(|it| it.parse().map_err(serde::de::Error::custom))
        .transpose()
}

/// The entries' folders that hold one program and nothing else: neither the roster nor a rival.
fn submissions<'a>(
    entries: &'a [Entry],
    roster: Option<&Path>,
    game: &About,
) -> Vec<(&'a str, &'a Path)> {
    let submission = |entry: &'a Entry| {
        let folder = entry.folder.as_deref().filter(|_| entry.is_program(game))?;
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
    invocation.renewed = stored.amendments.settle(
        changes,
        &listed,
        &roster,
        invocation.resumed_run(),
        &about,
        monitor,
    )?;
    if !invocation.renewed.is_empty() {
        invocation.game.check_late_entries()?;
    }
    stored.no_replays &= !replays;
    stored.lineup.hide_seeds(&invocation)?;
    invocation.setup.options = stored.to_json().unwrap_or_default();
    let entries = stored.amendments.apply(&listed);
    disclosure::refuse_late_work(&invocation, stored.lineup.common.secret(), &entries)?;
    if invocation
        .resumed_run()
        .is_none_or(|run| entries.len() > run.candidates.len())
    {
        Tournament::check_entries(entries.len())?;
    }
    for (label, folder) in submissions(&entries, stored.lineup.roster.as_deref(), &about) {
        invocation.watch_folder(label, folder);
    }
    // The entry that `--set` was for may have been dropped.
    let must_fit = stored.amendments.is_empty();
    let tolerance = if check {
        Tolerance::Everything
    } else {
        Tolerance::Players
    };
    let Lineup { roster, common, .. } = &stored.lineup;
    let entries = common.candidates(
        (&entries, roster.as_deref()),
        must_fit,
        tolerance,
        &mut invocation,
    )?;
    if check {
        let checked = check::run(entries, common, &mut invocation)?;
        return invocation.finish(Results::Check(checked));
    }
    let earlier = invocation
        .resumed_run()
        .into_iter()
        .flat_map(|run| &run.candidates);
    let has_played = |it: &&Candidate| {
        it.problem.is_none() && (it.is_submitted || invocation.renewed.contains(&it.label))
    };
    let earlier = Vec::from_iter(earlier.filter(has_played).map(|it| &it.label));
    refuse_non_starters(entries.iter().filter(|it| earlier.contains(&&it.label)))
        .context("the run and its earlier results stay as they were")?;
    let if_changed = " If an entry is meant to change, name it in --add, --replace or --drop.";
    let standings = common.play(
        entries,
        |it, _| seeds.count(it),
        &mut invocation,
        if_changed,
        |it| grading.apply(it).keep_replays(!stored.no_replays).run(),
    )?;
    let handouts = handouts::refresh(&standings, &invocation.folder.path, monitor)?;
    invocation.finish(Results::Tournament {
        standings,
        handouts,
    })
}
