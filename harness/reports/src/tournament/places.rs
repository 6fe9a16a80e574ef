//! The orders that no one scenario can swamp, and the ranks in each part of the suite.

use super::{label, level};
use crate::figures::{self, MISSING, Unit, count, rank_interval};
use isnork_tournament::{Place, Scope, Standings};
use maud::{Markup, html};

/// A table with more rows than this starts folded.
const MOST_ROWS_SHOWN: usize = 12;

pub(super) const TIES: &str = "“=” marks a tie within noise, beside the ranks that it may have.";

/// The rank, and where it is a tie the ranks that noise allows.
pub(super) fn rank(place: Place) -> Markup {
    html! {
        span.rank { (place.rank) @if place.is_tied() { "=" } }
        @if place.is_tied() { " " span.tag { (place.best_rank) "–" (place.worst_rank) } }
    }
}

pub(super) fn other_measures(standings: &Standings) -> Markup {
    let terms = &standings.description.terms;
    html! { @if standings.entries.len() > 1 && standings.has_several_scenarios() {
        section.card #measures {
            h2 { "Mean rank and interquartile mean" }
            p {
                "The mean rank gives each scenario one vote; its interval runs from the best ranks that noise allows to the worst. "
                "The interquartile mean is the " (terms.measure) " without an entry’s lowest and highest quarter of scenarios, with its 95% interval."
            }
            div.scroll { table {
                thead { tr { th { "Entry" } th.number { "Mean rank" } th.number { "Interquartile mean" } } }
                tbody { @for (place, entry) in standings.entries.iter().enumerate() { tr {
                    th { (label(place, entry)) }
                    td.number { @match entry.mean_rank {
                        Some(mean) => { strong { (figures::rank(mean.mean)) } small { (rank_interval(mean)) } },
                        None => (MISSING),
                    } }
                    td.number { (level(Unit::of(terms), entry.interquartile_mean)) }
                } } }
            } }
        }
    } }
}

pub(super) fn by_part(standings: &Standings) -> Markup {
    let about = &standings.description;
    let of = |scope| {
        Vec::from_iter(
            standings
                .parts
                .iter()
                .enumerate()
                .filter(|(_, it)| it.scope == scope),
        )
    };
    let scenarios = of(Scope::Scenario).len();
    let tables = [Scope::Board, Scope::Setting, Scope::Scenario].map(|scope| (scope, of(scope)));
    // Others would only repeat the whole suite or its scenarios.
    let tables = tables.iter().filter(|(scope, parts)| {
        *scope == Scope::Scenario || (2..scenarios).contains(&parts.len())
    });
    let entries = || super::leading(standings);
    html! { @if standings.has_several_scenarios() {
        section.card #ranks {
            h2 { "Ranks in each part of the suite" }
            p { "Each entry’s rank, and its " (about.terms.measure) " with the 95% interval. The first is blue. " (TIES) }
            @for (scope, parts) in tables {
                details open[parts.len() <= MOST_ROWS_SHOWN] {
                    summary { "By " (scope.name(about)) }
                    div.scroll { table.matrix.pinned {
                        thead { tr { th {} @for (place, entry) in entries() { th { (label(place, entry)) } } } }
                        tbody { @for (index, part) in parts { tr {
                            th { (part.name) }
                            @for place in entries().map(|(_, entry)| entry.places[*index]) {
                                td.ahead[place.rank == 1 && standings.entries.len() > 1] {
                                    div { (rank(place)) }
                                    (level(Unit::of(&about.terms), place.share))
                                    @if place.failures > 0 { small.bad { (count(place.failures, "failure")) } }
                                }
                            }
                        } } }
                    } }
                }
            }
        }
    } }
}
