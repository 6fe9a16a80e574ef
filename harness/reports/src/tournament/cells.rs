//! The contents of table cells that several sections of a tournament's report use.

use isnork_tournament::{Estimate, Place, Standing, Standings, Terms};
use maud::{Markup, html};

use crate::chart::Series;
use crate::figures::{Unit, few_differ, identical};

/// A table or chart that has a column or a line for each entry shows at most this many entries.
pub(super) const MOST_COMPARED: usize = 40;

/// The sentences that explain how [`rank`] shows a tie.
pub(super) const TIES_EXPLAINED: &str = "“=” marks a rank that luck may have decided, and the \
    range beside it shows the ranks that the entry could really have.";

/// Returns the [`MOST_COMPARED`] highest-ranked entries, each with its index in the ranking.
pub(super) fn leading(standings: &Standings) -> impl Iterator<Item = (usize, &Standing)> {
    standings.entries.iter().enumerate().take(MOST_COMPARED)
}

/// Renders an entry's label after the marker that identifies the entry in every chart. `place` is
/// the entry's index in the ranking.
pub(super) fn label(place: usize, entry: &Standing) -> Markup {
    Series(place).label(&entry.candidate.label)
}

/// Renders the head of a table that has a column of row labels, and then a column for each of the
/// [`leading`] entries.
pub(super) fn entry_headings(standings: &Standings) -> Markup {
    html! {
        thead {
            tr {
                th {}
                @for (place, entry) in leading(standings) {
                    th { (label(place, entry)) }
                }
            }
        }
    }
}

/// Renders a rank. If the entry is statistically tied with another, the rank is followed by `=` and
/// the range of ranks that the entry could have.
pub(super) fn rank(place: Place) -> Markup {
    html! {
        span.rank {
            (place.rank)
            @if place.is_tied() { "=" }
        }
        @if place.is_tied() {
            " " span.tag { (place.best_rank) "–" (place.worst_rank) }
        }
    }
}

/// Renders one entry's lead over another, with its interval and a tag if it may be only noise.
pub(super) fn lead(terms: &Terms, lead: Estimate) -> Markup {
    let unit = Unit::of(terms);
    html! {
        (unit.difference(lead.mean))
        @if unit == Unit::Percent { " pp" }
        @if let Some(identical) = identical(lead, terms) {
            small { (identical) }
        } @else {
            @if !lead.excludes_zero() { " " span.tag { "noise" } }
            small { (unit.difference_interval(lead)) }
            (few_seeds_caveat(lead))
        }
    }
}

/// Renders a warning if the results differ on too few seeds for the interval to be reliable.
pub(super) fn few_seeds_caveat(estimate: Estimate) -> Markup {
    html! {
        @if let Some(caveat) = few_differ(estimate) { small { (caveat) } }
    }
}
