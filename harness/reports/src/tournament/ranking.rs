//! The table that ranks a tournament's entries.

use isnork_tournament::{Standing, Standings};
use maud::{Markup, html};

use super::cells::{self, TIES_EXPLAINED, few_seeds_caveat, label, rank};
use crate::chart::{Scale, Series, axis, interval_bar};
use crate::figures::{Unit, count, duration, heading};
use crate::remarks;
use crate::report::{level, which_is_better};

/// Renders the ranking, with each entry's result, its lead over the next entry, its failures and
/// its speed.
pub(super) fn section(standings: &Standings) -> Markup {
    let about = &standings.description;
    let unit = Unit::of(&about.terms);
    let measure = heading(&remarks::counted_measure(standings));
    let shares: Vec<_> = standings
        .entries
        .iter()
        .filter_map(|entry| standings.counted_share(entry))
        .collect();
    let figures = shares
        .iter()
        .flat_map(|share| [share.low, share.mean, share.high]);
    let scale = Scale::for_levels(unit, figures);

    let has_leads = standings.entries.len() > 1;
    let has_ties = standings.entries.iter().any(|entry| entry.place.is_tied());
    let has_outliers = shares.iter().any(|share| !scale.contains(share.mean));
    html! {
        section.card #ranking {
            h2 { "Ranking" }
            p {
                "Each entry’s " (remarks::counted_measure(standings)) " is averaged over the "
                "scenarios. The range under a figure and the bar beside it show its 95% interval. "
                (which_is_better(about))
                @if let Some(order) = remarks::order(standings) {
                    " The entries are ranked by their " (order) "."
                }
                @if unit == Unit::Percent && has_leads { " Leads are in percentage points (pp)." }
                @if has_ties { " " (TIES_EXPLAINED) }
                @if has_outliers { " A hollow marker shows a figure that is off the scale." }
            }
            div.scroll {
                table.stacked {
                    thead {
                        tr {
                            th { "#" }
                            th { "Entry" }
                            th.number { (measure) }
                            th.bars { (axis(scale)) }
                            th.number.wide { "Lead over the next" }
                            th.number.wide { "Failures" }
                            th.number.wide { "Time per " (about.terms.trial) }
                        }
                    }
                    tbody {
                        @for place in 0..standings.entries.len() { (row(standings, place, scale)) }
                    }
                }
            }
        }
    }
}

/// Renders the row of the entry with index `place`. On a phone the last three columns have no
/// headings, so their cells carry their own names in `data-name`.
fn row(standings: &Standings, place: usize, scale: Scale) -> Markup {
    let terms = &standings.description.terms;
    let unit = Unit::of(terms);
    let entry = &standings.entries[place];
    let counted_share = standings.counted_share(entry);
    // The share without the floor is shown only where the floor changed it.
    let unfloored_share = entry.share.filter(|&share| Some(share) != counted_share);
    html! {
        tr {
            td.place { (rank(entry.place)) }
            th { (label(place, entry)) (notes(entry, &terms.trial)) }
            td.number {
                (level(unit, counted_share))
                @if let Some(share) = counted_share { (few_seeds_caveat(share)) }
                @if let Some(share) = unfloored_share {
                    small { (terms.measure) " " (unit.level(share.mean)) }
                }
            }
            td.bars {
                @if let Some(share) = counted_share { (interval_bar(scale, share, Series(place))) }
            }
            td.number.lead data-name="Lead over the next" {
                @if let Some(lead) = standings.lead_over_next(place) { (cells::lead(terms, lead)) }
            }
            td.number.failed.bad[entry.failure_count > 0] data-name="Failures" {
                (entry.failure_count)
                small { "of " (count(entry.dives, &terms.trial)) }
            }
            td.number.time data-name={ "Time per " (terms.trial) } {
                (duration(entry.seconds_per_dive))
            }
        }
    }
}

/// Renders the small print under an entry's label: its strategy, its options and its problems.
fn notes(entry: &Standing, trial: &str) -> Markup {
    let candidate = &entry.candidate;
    html! {
        @if candidate.label != candidate.strategy { small { (candidate.strategy) } }
        @for option in candidate.switched_on() { small { (option) } }
        @if !entry.has_started { small.bad { "did not start" } }
        @if entry.cut_off > 0 { small.bad { (count(entry.cut_off, trial)) " cut off" } }
    }
}
