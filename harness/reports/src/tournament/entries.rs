//! The sections that go into detail about each entry: its parameters, its losses, and its best and
//! worst dives.

use isnork_parameters::Parameter;
use isnork_tournament::{Dive, Standing, Standings};
use maud::{Markup, html};

use super::cells::{label, leading};
use crate::dives;
use crate::figures::{self, MISSING};
use crate::losses::{self, LossRow};

/// Renders a table for each strategy that has several entries, with the parameters in which those
/// entries differ.
pub(super) fn parameters(standings: &Standings) -> Markup {
    let mut seen_strategies = Vec::new();
    let mut tables = Vec::new();
    for (_, entry) in leading(standings) {
        let strategy = &entry.candidate.strategy;
        if !seen_strategies.contains(&strategy) {
            seen_strategies.push(strategy);
            tables.extend(parameter_table(standings, entry));
        }
    }
    html! {
        @if !tables.is_empty() {
            section.card #parameters {
                h2 { "Parameters" }
                p { "These are the parameters in which entries of the same strategy differ." }
                @for table in tables { (table) }
            }
        }
    }
}

/// Renders the parameters that differ among the entries that have the same strategy as `first`.
/// Returns `None` if no parameter differs.
fn parameter_table(standings: &Standings, first: &Standing) -> Option<Markup> {
    let strategy = &first.candidate.strategy;
    let variants: Vec<_> = leading(standings)
        .filter(|(_, entry)| entry.candidate.strategy == *strategy)
        .collect();

    let mut rows = Vec::new();
    for (parameter, value) in first.candidate.values.iter() {
        let differs = variants
            .iter()
            .any(|(_, entry)| entry.candidate.values.get(&parameter.name) != Some(value));
        if differs {
            rows.push(parameter_row(parameter, &variants));
        }
    }
    if rows.is_empty() {
        return None;
    }

    Some(html! {
        div.scroll.short {
            table.pinned {
                thead {
                    tr {
                        th { (strategy) }
                        @for &(place, entry) in &variants { th.number { (label(place, entry)) } }
                    }
                }
                tbody { @for row in rows { (row) } }
            }
        }
    })
}

fn parameter_row(parameter: &Parameter, variants: &[(usize, &Standing)]) -> Markup {
    html! {
        tr {
            th {
                code { (parameter.name) }
                @if !parameter.unit.is_empty() { " (" (parameter.unit) ")" }
                small { (parameter.meaning) }
            }
            @for (_, entry) in variants {
                td.number {
                    @if let Some(value) = entry.candidate.values.get(&parameter.name) {
                        (figures::value(value))
                    } @else {
                        (MISSING)
                    }
                }
            }
        }
    }
}

/// Renders each entry's losses by cause, and then each entry's largest losses.
pub(super) fn losses(standings: &Standings) -> Markup {
    let about = &standings.description;
    let entries: Vec<_> = leading(standings)
        .filter(|(_, entry)| !entry.losses.by_item.is_empty())
        .collect();
    if entries.is_empty() {
        return Markup::default();
    }
    let rows: Vec<_> = entries
        .iter()
        .map(|(_, entry)| LossRow {
            label: &entry.candidate.label,
            by_cause: &entry.losses.by_cause,
        })
        .collect();
    let replay_url = |_, dive: &Dive| dive.replay.as_ref().map(|replay| replay.path.clone());
    html! {
        section.card #losses {
            h2 { "Where points are lost" }
            p {
                "The table splits the gap between each entry’s " (about.terms.measure)
                " and 100% by cause. Below it are each entry’s largest single losses. "
                "losses.csv lists all the losses."
            }
            (losses::by_cause(about, "Entry", &rows))
            (losses::cause_definitions(about, &rows))
            div.multiples style="--least:520px" {
                @for (place, entry) in entries {
                    div {
                        h3 { (label(place, entry)) }
                        (losses::largest(about, &entry.losses, replay_url))
                    }
                }
            }
        }
    }
}

/// Renders each entry's best and worst dives, with the commands that play them again.
pub(super) fn best_and_worst_dives(standings: &Standings) -> Markup {
    let about = &standings.description;
    html! {
        section.card #extremes {
            h2 { "Best and worst " (about.terms.trial) "s" }
            @for (place, entry) in standings.entries.iter().enumerate() {
                @if let Some(worst) = &entry.worst {
                    h3 { (label(place, entry)) }
                    div.multiples style="--least:420px" {
                        @if let Some(best) = &entry.best {
                            (dives::summary_with_command(about, "Best", best))
                        }
                        (dives::summary_with_command(about, dives::worst_title(about), worst))
                    }
                }
            }
        }
    }
}
