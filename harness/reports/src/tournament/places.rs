//! The entries' ranks in each part of the suite, and two summaries that a single extreme scenario
//! cannot dominate: the mean rank and the interquartile mean.

use isnork_tournament::{Scope, Standings};
use maud::{Markup, html};

use super::cells::{TIES_EXPLAINED, entry_headings, label, leading, rank};
use crate::figures::{self, MISSING, Unit, count, rank_interval};
use crate::report::level;

/// A table of ranks that has more rows than this starts collapsed.
const MOST_ROWS_SHOWN: usize = 12;

/// Renders each entry's mean rank and interquartile mean, if there are several entries and several
/// scenarios.
pub(super) fn other_measures(standings: &Standings) -> Markup {
    if standings.entries.len() <= 1 || !standings.has_several_scenarios() {
        return Markup::default();
    }
    let terms = &standings.description.terms;
    let rows = standings.entries.iter().enumerate().map(|(place, entry)| {
        html! {
            tr {
                th { (label(place, entry)) }
                td.number {
                    @if let Some(mean_rank) = entry.mean_rank {
                        strong { (figures::rank(mean_rank.mean)) }
                        small { (rank_interval(mean_rank)) }
                    } @else {
                        (MISSING)
                    }
                }
                td.number { (level(Unit::of(terms), entry.interquartile_mean)) }
            }
        }
    });
    html! {
        section.card #measures {
            h2 { "Mean rank and interquartile mean" }
            p {
                "One extreme scenario cannot dominate these two figures. The mean rank is the "
                "average of an entry’s ranks in the scenarios, where 1 is the best. Its range "
                "shows how far luck could have moved it. The interquartile mean is the "
                (terms.measure) " after dropping the entry’s best quarter and worst quarter of "
                "the scenarios. Its range is the 95% interval."
            }
            div.scroll {
                table {
                    thead {
                        tr {
                            th { "Entry" }
                            th.number { "Mean rank" }
                            th.number { "Interquartile mean" }
                        }
                    }
                    tbody { @for row in rows { (row) } }
                }
            }
        }
    }
}

/// Renders the entries' ranks by board, by setting and by scenario, if there are several scenarios.
pub(super) fn by_part(standings: &Standings) -> Markup {
    if !standings.has_several_scenarios() {
        return Markup::default();
    }
    let scenario_count = parts_with_scope(standings, Scope::Scenario).len();
    let mut tables = Vec::new();
    for scope in [Scope::Board, Scope::Setting, Scope::Scenario] {
        let parts = parts_with_scope(standings, scope);
        // A table with one row would repeat the overall ranking. A table with as many rows as there
        // are scenarios would repeat the table by scenario.
        if scope == Scope::Scenario || (2..scenario_count).contains(&parts.len()) {
            tables.push(ranks_table(standings, scope, &parts));
        }
    }

    let measure = &standings.description.terms.measure;
    html! {
        section.card #ranks {
            h2 { "Ranks in each part of the suite" }
            p {
                "Each cell shows an entry’s rank, its " (measure) " and the 95% interval. "
                "The best entry in each row is blue. "
                (TIES_EXPLAINED)
            }
            @for table in tables { (table) }
        }
    }
}

/// Returns the indices in [`Standings::parts`] of the parts that have this scope.
fn parts_with_scope(standings: &Standings, scope: Scope) -> Vec<usize> {
    (0..standings.parts.len())
        .filter(|&part| standings.parts[part].scope == scope)
        .collect()
}

/// Renders a table with a row for each of `parts`, and a column for each entry.
fn ranks_table(standings: &Standings, scope: Scope, parts: &[usize]) -> Markup {
    html! {
        details open[parts.len() <= MOST_ROWS_SHOWN] {
            summary { "By " (scope.name(&standings.description)) }
            div.scroll {
                table.matrix.pinned {
                    (entry_headings(standings))
                    tbody { @for &part in parts { (ranks_row(standings, part)) } }
                }
            }
        }
    }
}

fn ranks_row(standings: &Standings, part: usize) -> Markup {
    let unit = Unit::of(&standings.description.terms);
    let has_rivals = standings.entries.len() > 1;
    html! {
        tr {
            th { (standings.parts[part].name) }
            @for (_, entry) in leading(standings) {
                @let place = entry.places[part];
                td.ahead[place.rank == 1 && has_rivals] {
                    div { (rank(place)) }
                    (level(unit, place.share))
                    @if place.failures > 0 { small.bad { (count(place.failures, "failure")) } }
                }
            }
        }
    }
}
