//! Who won, and which leads are more than noise.

use super::label;
use crate::chart::{Scale, Series, axis, interval_bar};
use crate::figures::{MISSING, Unit, count, duration, few_differ, has_interval, heading};
use crate::report::which_is_better;
use isnork_tournament::{Estimate, Standings};
use maud::{Markup, html};

pub(super) fn verdict(standings: &Standings) -> Markup {
    let about = &standings.description;
    let left_out: Vec<_> = standings
        .left_out
        .iter()
        .map(|&index| about.scenarios[index].label.as_str())
        .collect();
    html! {
        section.card.verdict #verdict {
            p { (headline(standings)) }
            @if !standings.finished { p.bad { "The run was interrupted. These are the results of the seeds that it finished." } }
            @if standings.entries.iter().any(|entry| entry.failure_count > 0) {
                p.bad { "An entry with a failure ranks below all without. Failed " (about.terms.trial) "s count towards no mean." }
            }
            @if !left_out.is_empty() {
                p.note { "Left out, since the " (about.terms.weight.as_deref().unwrap_or("weight")) " is always 0: " (left_out.join("; ")) "." }
            }
        }
    }
}

fn headline(standings: &Standings) -> String {
    let terms = &standings.description.terms;
    let unit = Unit::of(terms);
    let Some((first, share)) = standings
        .entries
        .first()
        .and_then(|first| Some((&first.candidate.label, first.share?)))
    else {
        return format!("No {} gave a result to rank by.", terms.trial);
    };
    let result = format!("{} {}", terms.measure, unit.level(share.mean));
    let Some(lead) = standings.lead(0, 1) else {
        return format!("{first}: {result}.");
    };
    let second = &standings.entries[1];
    let (name, gap) = (
        &second.candidate.label,
        unit.distance(lead.mean) + unit.difference_suffix(),
    );
    if second.failure_count > standings.entries[0].failure_count {
        format!("{first} comes first ({result}), with fewer failures than {name}.")
    } else if !has_interval(lead) {
        format!("{first} comes first ({result}), but one seed cannot tell a lead from noise.")
    } else if lead.few_differ == Some(0) {
        format!("{first} and {name} are level ({result}): no seed told them apart.")
    } else if let Some(few) = few_differ(lead) {
        format!("{first} comes first ({result}), but its lead over {name} is not clear: {few}.")
    } else if lead.low > 0.0 {
        format!("{first} wins ({result}). Its lead of {gap} over {name} is clear.")
    } else {
        format!(
            "{first} comes first ({result}), but its lead of {gap} over {name} may be only noise."
        )
    }
}

pub(super) fn table(standings: &Standings) -> Markup {
    let about = &standings.description;
    let unit = Unit::of(&about.terms);
    let shares = standings.entries.iter().filter_map(|entry| entry.share);
    let scale = Scale::for_levels(
        unit,
        shares.flat_map(|share| [share.low, share.mean, share.high]),
    );
    html! {
        section.card #ranking {
            h2 { "Ranking" }
            p { (heading(&about.terms.measure)) ", averaged over the scenarios, with its 95% interval. " (which_is_better(about))
                @if standings.entries.iter().filter_map(|entry| entry.share).any(|share| !scale.holds(share.mean)) {
                    " A hollow marker is off the scale."
                }
            }
            div.scroll { table {
                thead { tr {
                    th.wide { "#" }
                    th { "Entry" }
                    th.number { (heading(&about.terms.measure)) }
                    th.bars { (axis(scale)) }
                    th.number.wide { "Lead over the next" }
                    th.number.wide { "Failures" }
                    th.number.wide { "Time per " (about.terms.trial) }
                } }
                tbody { @for (place, entry) in standings.entries.iter().enumerate() { tr {
                    td.muted.wide { (place + 1) }
                    th {
                        (label(place, entry))
                        @if entry.candidate.label != entry.candidate.strategy { small { (entry.candidate.strategy) } }
                    }
                    @if let Some(share) = entry.share {
                        td.number { strong { (unit.level(share.mean)) } small { (unit.level_interval(share)) } (caveat(share)) }
                        td.bars { (interval_bar(scale, share, Series(place))) }
                    } @else {
                        td.number { (MISSING) } td {}
                    }
                    td.number.wide { @if let Some(lead) = standings.lead(place, place + 1) { (difference(unit, lead)) } }
                    td.number.wide.bad[entry.failure_count > 0] { (entry.failure_count) small { "of " (count(entry.dives, &about.terms.trial)) } }
                    td.number.wide { (duration(entry.seconds_per_dive)) }
                } } }
            } }
        }
    }
}

pub(super) fn differences(standings: &Standings) -> Markup {
    let unit = Unit::of(&standings.description.terms);
    let entries = || standings.entries.iter().enumerate();
    html! { @if standings.entries.len() > 1 {
        section.card #differences {
            h2 { "Paired differences" }
            p {
                "How much better each row did than each column on the same seeds"
                @if unit == Unit::Percent { ", in percentage points" }
                ". A lead whose 95% interval includes 0 is marked as noise."
            }
            div.scroll { table.matrix {
                thead { tr { th {} @for (place, entry) in entries() { th { (label(place, entry)) } } } }
                tbody { @for (row, entry) in entries() { tr {
                    th { (label(row, entry)) }
                    @for (column, _) in entries() {
                        @if let Some(lead) = standings.lead(row, column).filter(|_| row != column) {
                            td.ahead[lead.low > 0.0].behind[lead.high < 0.0].noise[!lead.excludes_zero()] { (difference(unit, lead)) }
                        } @else {
                            td.blank {}
                        }
                    }
                } } }
            } }
        }
    } }
}

fn difference(unit: Unit, lead: Estimate) -> Markup {
    html! {
        (unit.difference(lead.mean))
        @if !lead.excludes_zero() { " " span.tag { "noise" } }
        small { (unit.difference_interval(lead)) }
        (caveat(lead))
    }
}

fn caveat(estimate: Estimate) -> Markup {
    html! { @if let Some(few) = few_differ(estimate) { small { (few) } } }
}
