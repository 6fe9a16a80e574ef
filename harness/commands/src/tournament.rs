//! The `tournament` command, which ranks entries by playing them on the same seeds.

use std::path::Path;
use std::str::FromStr;

use anyhow::Context;
use isnork_text::spelling::option;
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
    /// With --resume, save replays although the run was started with --no-replays
    #[arg(long, conflicts_with = "no_replays")]
    replays: bool,
    /// Check the entries instead of ranking them: start each, play a few dives, and list all
    /// problems, with each entry's score and time for a dive. Nothing is saved
    #[arg(long)]
    check: bool,
    #[command(flatten)]
    seeds: SeedCount,
    #[command(flatten)]
    changes: Changes,
    #[command(flatten)]
    grading: GradingOptions,
}

// The options that the run's folder stores. This is not a doc comment, because clap would show a
// doc comment as help.
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[group(skip)]
pub(crate) struct StoredOptions {
    #[command(flatten)]
    #[serde(flatten)]
    lineup: Lineup,
    /// Do not save replays of each entry's notable dives in replays/. Handouts then have no replays
    /// either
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

/// The grading options, which `tournament` and `report` share. They change how the results are
/// ranked, and never what is played.
#[derive(Clone, Debug, Default, PartialEq, clap::Args, Serialize, Deserialize)]
#[group(skip)]
#[command(next_help_heading = "Grading (the run remembers it, and `report` can change it)", about = None, long_about = None)]
pub(crate) struct GradingOptions {
    /// How a failed dive counts: played-out (the team stands still until the end), so-far (its
    /// score at the failure), last (the entry ranks below all entries that failed less often),
    /// ignored, worst (the worst rival's result on that seed), or a fixed score such as 0 [default:
    /// played-out, or last in a game that cannot play out a failure]
    #[arg(long, value_name = "RULE", allow_negative_numbers = true)]
    #[serde(deserialize_with = "parse_option")]
    failed_as: Option<FailedAs>,
    /// The figure by which entries are ranked: floored-mean (the share, with no scenario counted
    /// below the game's floor), mean (the share without a floor), mean-rank, or iqm (the
    /// interquartile mean). An entry that does not start always ranks last [default: floored-mean]
    #[arg(long, value_name = "FIGURE")]
    #[serde(deserialize_with = "parse_option")]
    rank_by: Option<RankBy>,
    /// Write a folder for each entry under handouts/, with its own results, failures and replays
    #[arg(long)]
    handouts: bool,
}

impl GradingOptions {
    /// Returns `tournament` with these options, set up to write `report.html`.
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

/// Deserialises an optional value from the text that the command line would take for it.
fn parse_option<'de, D: Deserializer<'de>, T: FromStr<Err = &'static str>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    match Option::<String>::deserialize(deserializer)? {
        Some(text) => text.parse().map(Some).map_err(serde::de::Error::custom),
        None => Ok(None),
    }
}

/// Returns the folder of an entry's program, if that folder contains neither the roster nor a
/// rival's folder. Every file in such a folder belongs to the entry.
///
/// Entries with the same strategy and folder are not rivals, because they run one program.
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

/// Fails if a submitted or replaced entry does not start, although it did start earlier in the
/// resumed run. Going on would replace the entry's results with failures.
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

/// Plays every entry on the same scenarios and seeds, and ranks the entries. With `--check`, only
/// looks for problems in the entries.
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
    invocation.former_entries = stored.amendments.former().to_vec();
    if !invocation.changed_labels.is_empty() {
        invocation.game.check_late_entries()?;
    }

    if replays {
        stored.no_replays = false;
    }
    stored.lineup.draw_secret_seeds(&invocation)?;
    // The amendments and the secret have to be saved with the run.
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

    // After a change of entries, a stored `--set` may be meant for an entry that has been dropped.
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

    let if_changed = &format!(
        " If an entry is meant to change, name it in {}, {} or {}.",
        option("--add"),
        option("--replace"),
        option("--drop")
    );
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
