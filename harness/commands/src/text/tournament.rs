//! Formats the results of `tournament` as text.

use isnork_reports::figures::{Unit, count, few_differ, identical, number, rank, rank_interval};
use isnork_reports::remarks;
use isnork_text::spelling::{either, with_text};
use isnork_tournament::{Losses, Standings};

use super::common::{
    change, describe_run, failure_warning, left_out_warnings, share_or_none, spell_audit,
};
use super::table::{heading_row, table};

/// The table of where each entry lost points shows at most this many entries.
const MOST_ENTRIES_WITH_LOSSES: usize = 40;

/// Returns the warnings about scenarios that were left out, failed dives, failed audits, and a
/// ranking that one part of the suite decides.
pub(super) fn warnings(standings: &Standings) -> Vec<String> {
    let about = &standings.description;
    let mut warnings = left_out_warnings(about, &standings.left_out);
    for entry in &standings.entries {
        let label = &entry.candidate.label;
        warnings.extend(failure_warning(
            about,
            label,
            entry.failure_count,
            &entry.failures,
        ));
        if entry.failure_groups.len() > 1 {
            warnings.push(format!(
                "`{label}` failed in several ways; report.html lists them"
            ));
        }
    }
    warnings.extend(remarks::on_audits(standings).map(spell_audit));
    if let Some(decider) = remarks::on_decider(standings) {
        warnings.push(format!(
            "{decider} Consider {}.",
            with_text("--rank-by", "mean-rank")
        ));
    }
    warnings
}

/// Returns the paragraphs of the results, beginning with the ranking.
pub(super) fn paragraphs(standings: &Standings) -> Vec<String> {
    let mut paragraphs = vec![describe_run(standings), ranking_table(standings)];
    paragraphs.extend(ranking_legend(standings));
    paragraphs.extend(remarks::on_non_starters(standings));
    paragraphs.extend(remarks::on_floor(standings));
    if standings.entries.len() > 1 && standings.has_several_scenarios() {
        paragraphs.push(other_measures_table(standings));
        paragraphs.push(format!(
            "Mean rank: The average of a strategy's ranks in the scenarios.\n\
             Interquartile mean: The {} without the best and the worst quarter of the scenarios.",
            standings.description.terms.measure
        ));
    }
    paragraphs.extend(losses_table(standings));
    if let Some(rule) = remarks::on_failures(standings) {
        paragraphs.push(format!(
            "{rule} To change that, give {}.",
            either(
                "--failed-as to this command or to `report`",
                "failed_as=, with resume=True to keep the results"
            )
        ));
    }
    paragraphs.extend(remarks::on_cut_offs(standings));
    paragraphs.extend(remarks::on_secret(standings));
    paragraphs
}

fn ranking_table(standings: &Standings) -> String {
    let terms = &standings.description.terms;
    let unit = Unit::of(terms);
    // If the ranking uses a floored share, another column gives the share without the floor.
    let has_floor = standings.floor().is_some();

    let mut heading = heading_row(&[
        "",
        "strategy",
        &remarks::counted_measure(standings),
        "95% interval",
    ]);
    if has_floor {
        heading.push(terms.measure.clone());
    }
    heading.push(format!("{} per {}", terms.value, terms.trial));
    heading.extend(heading_row(&["lead over the next", ""]));

    let mut rows = vec![heading];
    for (place, entry) in standings.entries.iter().enumerate() {
        let share = standings.counted_share(entry);
        let mut row = vec![
            (place + 1).to_string(),
            entry.candidate.label.clone(),
            share_or_none(unit, share),
            share
                .map(|share| unit.level_interval(share))
                .unwrap_or_default(),
        ];
        if has_floor {
            row.push(
                entry
                    .share
                    .map(|share| unit.level(share.mean))
                    .unwrap_or_default(),
            );
        }

        let mean_value = if entry.counted > 0 {
            number(entry.mean_value)
        } else {
            String::new()
        };
        let lead = standings
            .lead_over_next(place)
            .map(|lead| change(unit, lead));
        row.extend([
            mean_value,
            lead.unwrap_or_default(),
            caveat(standings, place).unwrap_or_default(),
        ]);
        rows.push(row);
    }
    let alignment = if has_floor { "><><>>><" } else { "><><>><" };
    table(alignment, &rows)
}

/// Explains the ranking's columns. Returns `None` if they need no explanation.
fn ranking_legend(standings: &Standings) -> Option<String> {
    let about = &standings.description;
    let mut lines = Vec::new();
    lines.extend(remarks::on_measure(about));
    if standings.entries.len() > 1 {
        lines.push(format!(
            "Lead: How much better a strategy did on the same seeds{}, with the 95% interval.",
            Unit::of(&about.terms).difference_clause()
        ));
    }
    if lines.is_empty() {
        None
    } else {
        Some(lines.join("\n"))
    }
}

/// Returns the most important caveat about an entry's rank, such as failed dives or a lead that may
/// be noise, if there is any. `place` is the entry's index in the standings.
fn caveat(standings: &Standings, place: usize) -> Option<String> {
    let terms = &standings.description.terms;
    let entry = &standings.entries[place];
    if !entry.has_started {
        return Some("did not start".to_owned());
    }
    if entry.failure_count > 0 {
        return Some(format!(
            "failed in {}",
            count(entry.failure_count, &terms.trial)
        ));
    }

    if let Some(lead) = standings.lead_over_next(place) {
        if let Some(identical) = identical(lead, terms) {
            return Some(identical);
        }
        if !lead.excludes_zero() {
            return Some(match few_differ(lead) {
                Some(reason) => format!("the lead may be noise: {reason}"),
                None => "the lead may be noise".to_owned(),
            });
        }
    }

    // The lead over the next entry is clear, but a lead over an entry further down may not be.
    if entry.place.worst_rank > entry.place.rank {
        let (best, worst) = (entry.place.best_rank, entry.place.worst_rank);
        return Some(format!("could rank anywhere from {best} to {worst}"));
    }
    let few_seeds = few_differ(standings.counted_share(entry)?)?;
    Some(format!("{few_seeds} from the rest"))
}

/// Returns a table of each entry's mean rank and interquartile mean.
fn other_measures_table(standings: &Standings) -> String {
    let unit = Unit::of(&standings.description.terms);
    let mut rows = vec![heading_row(&[
        "",
        "strategy",
        "mean rank",
        "interval",
        "interquartile mean",
        "95% interval",
    ])];
    for (place, entry) in standings.entries.iter().enumerate() {
        let mean_rank_cells = match entry.mean_rank {
            Some(estimate) => [rank(estimate.mean), rank_interval(estimate)],
            None => Default::default(),
        };
        let interquartile_cells = match entry.interquartile_mean {
            Some(estimate) => [unit.level(estimate.mean), unit.level_interval(estimate)],
            None => Default::default(),
        };

        let mut row = vec![(place + 1).to_string(), entry.candidate.label.clone()];
        row.extend(mean_rank_cells);
        row.extend(interquartile_cells);
        rows.push(row);
    }
    table("><><><", &rows)
}

/// Returns a table of the causes through which each entry lost the most points, or `None` if no
/// such losses are known.
fn losses_table(standings: &Standings) -> Option<String> {
    let about = &standings.description;
    let unit = Unit::of(&about.terms);
    let mut rows = Vec::new();
    for entry in standings.entries.iter().take(MOST_ENTRIES_WITH_LOSSES) {
        for (index, loss) in entry.losses.by_item.iter().take(Losses::SHOWN).enumerate() {
            let label = if index == 0 {
                entry.candidate.label.clone()
            } else {
                String::new()
            };
            let mut cause = loss.phrase(about);
            if standings.has_several_scenarios() {
                cause += &format!(", above all on {}", about.scenarios[loss.scenario].label);
            }
            rows.push(vec![label, unit.level(loss.share), cause]);
        }
    }
    if rows.is_empty() {
        return None;
    }
    let lost = format!("{} lost", about.terms.measure);
    rows.insert(0, heading_row(&["strategy", &lost, "largest causes"]));
    Some(table("<><", &rows))
}
