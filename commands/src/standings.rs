//! A tournament's results in the terminal, and the options that grade them.

use std::path::Path;

use isnork_reports::figures::{Unit, count, few_differ, identical, number, rank, rank_interval};
use isnork_reports::remarks;
use isnork_tournament::{FailedAs, Goal, Place, RankBy, Standings, Tournament};

use crate::launch::{warn_of_failures, warn_of_left_out};
use crate::output::{print, warn};
use crate::{handouts, table};

/// The options that `tournament` and `report` share. They play nothing.
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Grading (the run remembers it, and `report` can change it)", about = None, long_about = None)]
pub(crate) struct Grading {
    /// What a failure counts as: last (it ranks the entry below all that failed less), ignored,
    /// worst (the worst rival's result on that seed), or a score such as 0 [default: last]
    #[arg(long, value_name = "RULE", allow_negative_numbers = true)]
    failed_as: Option<FailedAs>,
    /// What orders the entries: mean, mean-rank, or iqm for the interquartile mean [default: mean]
    #[arg(long, value_name = "FIGURE")]
    rank_by: Option<RankBy>,
    /// Write a folder for each entry under handouts/, with its own results, failures and replays
    #[arg(long)]
    handouts: bool,
}

impl Grading {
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

    /// Prints the warnings and the ranking, and writes any handouts.
    pub fn present(&self, standings: &Standings, folder: &Path) -> anyhow::Result<()> {
        let about = &standings.description;
        warn_of_left_out(about, standings.left_out.iter().copied());
        for entry in &standings.entries {
            let (label, groups) = (&entry.candidate.label, &entry.failure_groups);
            warn_of_failures(about, label, entry.failure_count, entry.failures.first());
            if groups.len() > 1 {
                warn(format!(
                    "`{label}` failed in several ways; report.html has each"
                ));
            }
        }
        print(format!("{}\n\n{}", heading(standings), ranking(standings)))?;
        if standings.entries.len() > 1 && standings.has_several_scenarios() {
            print(format!("\n{}", other_measures(standings)))?;
        }
        if let Some(rule) = remarks::on_failures(standings) {
            print(format!(
                "\n{rule} --failed-as changes that, also in `report`."
            ))?;
        }
        remarks::on_cut_offs(standings).map_or(Ok(()), |it| print(format!("\n{it}")))?;
        if let Some(swamped) = remarks::on_decider(standings) {
            warn(format!("{swamped} Consider --rank-by mean-rank."));
        }
        handouts::refresh(standings, folder)
    }
}

fn other_measures(standings: &Standings) -> String {
    let unit = Unit::of(&standings.description.terms);
    let heading = [
        "",
        "strategy",
        "mean rank",
        "interval",
        "interquartile mean",
        "95% interval",
    ];
    let mut rows = vec![heading.map(str::to_owned).to_vec()];
    for (place, entry) in (1..).zip(&standings.entries) {
        let mut row = vec![u64::to_string(&place), entry.candidate.label.clone()];
        row.extend(
            entry
                .mean_rank
                .map(|it| [rank(it.mean), rank_interval(it)])
                .unwrap_or_default(),
        );
        let middle = entry.interquartile_mean;
        row.extend(
            middle
                .map(|it| [unit.level(it.mean), unit.level_interval(it)])
                .unwrap_or_default(),
        );
        rows.push(row);
    }
    table::render("><><><", &rows)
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
        let identical = lead.and_then(|it| identical(it, &about.terms));
        let noise = lead.filter(|lead| !lead.excludes_zero()).map(|lead| {
            let why = few_differ(lead).map(|few| format!(": {few}"));
            format!("the lead may be noise{}", why.unwrap_or_default())
        });
        let Place {
            best_rank,
            worst_rank,
            ..
        } = entry.place;
        let is_tied_below = worst_rank > entry.place.rank;
        let noise = identical.or(noise).or_else(|| {
            is_tied_below.then(|| format!("within noise of ranks {best_rank} to {worst_rank}"))
        });
        let ties = entry
            .share
            .and_then(few_differ)
            .map(|few| format!("{few} from the rest"));
        let note = failures.or(noise).or(ties).unwrap_or_default();
        let has_value = entry.counted > 0;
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
    table::render("><><>><", &rows)
}

/// What was played.
pub(crate) fn heading(standings: &Standings) -> String {
    let about = &standings.description;
    format!(
        "{}{} on {}{}{}",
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
        remarks::order(standings).map_or(String::new(), |it| format!("; in order of {it}")),
    )
}
