//! Who won, and which leads are more than noise.

use super::places::{TIES, rank};
use super::{caveat, difference, label, level};
use crate::chart::{Scale, Series, axis, interval_bar};
use crate::figures::{self, Unit, count, duration, few_differ, has_interval, heading};
use crate::remarks;
use crate::report::which_is_better;
use isnork_tournament::{RankBy, Standing, Standings};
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
            @if let Some(swamped) = remarks::on_decider(standings) { p.bad { (swamped) " See the mean ranks below." } }
            @for finding in remarks::on_audits(standings) { p.bad.audit { (finding) } }
            @if let Some(floor) = remarks::on_floor(standings) { p.note { (floor) } }
            @if let Some(non_starters) = remarks::on_non_starters(standings) { p.bad { (non_starters) } }
            @if let Some(rule) = remarks::on_failures(standings) { p.bad { (rule) } }
            @if let Some(cut_offs) = remarks::on_cut_offs(standings) { p.bad { (cut_offs) } }
            @if !left_out.is_empty() {
                p.note { "Left out, since the " (about.terms.weight.as_deref().unwrap_or("weight")) " is always 0: " (left_out.join("; ")) "." }
            }
        }
    }
}

fn headline(standings: &Standings) -> String {
    let terms = &standings.description.terms;
    let unit = Unit::of(terms);
    if standings.entries.iter().all(|entry| !entry.has_started) {
        return "No entry started.".to_owned();
    }
    let Some((first, share)) = standings
        .entries
        .first()
        .and_then(|first| Some((&first.candidate.label, standings.counted_share(first)?)))
    else {
        return format!("No {} gave a result to rank by.", terms.trial);
    };
    let winner = &standings.entries[0];
    let figure = match standings.grading.rank_by {
        RankBy::MeanRank => winner.mean_rank.map(|it| figures::rank(it.mean)),
        _ => winner.interquartile_mean.map(|it| unit.level(it.mean)),
    };
    if let Some((name, figure)) = remarks::order(standings).zip(figure) {
        let doubt = if winner.place.is_tied() {
            ", but its lead may be only noise"
        } else {
            ""
        };
        return format!("{first} comes first ({name} {figure}){doubt}.");
    }
    let result = format!(
        "{} {}",
        remarks::counted_measure(standings),
        unit.level(share.mean)
    );
    if standings
        .entries
        .get(1)
        .is_some_and(|second| !second.has_started)
    {
        return format!("{first} comes first ({result}), as the only entry that started.");
    }
    let Some(lead) = standings.lead(0, 1) else {
        return format!("{first}: {result}.");
    };
    let second = &standings.entries[1];
    let fails_more = |rival: &Standing| rival.demoting_failures > winner.demoting_failures;
    if fails_more(second) {
        let name = &second.candidate.label;
        return format!("{first} comes first ({result}), with fewer failures than {name}.");
    }
    // A steady runner-up can be clearly beaten while an erratic entry below it is not.
    let rivals = standings
        .entries
        .iter()
        .enumerate()
        .skip(1)
        .filter(|(_, rival)| rival.has_started && !fails_more(rival));
    let mut leads = rivals.filter_map(|(place, rival)| Some((rival, standings.lead(0, place)?)));
    let (rival, lead) = leads
        .find(|(_, lead)| lead.low <= 0.0)
        .unwrap_or((second, lead));
    let (name, gap) = (
        &rival.candidate.label,
        unit.distance(lead.mean) + unit.difference_suffix(),
    );
    if let Some(identical) = figures::identical(lead, terms) {
        format!("{first} and {name} are level ({result}): they were {identical}.")
    } else if !has_interval(lead) {
        format!("{first} comes first ({result}), but one seed cannot tell a lead from noise.")
    } else if let Some(few) = few_differ(lead) {
        format!("{first} comes first ({result}), but its lead over {name} is not clear: {few}.")
    } else if lead.low <= 0.0 {
        format!(
            "{first} comes first ({result}), but its lead of {gap} over {name} may be only noise."
        )
    } else if standings
        .decider
        .as_ref()
        .is_some_and(|decider| decider.above == 0)
    {
        format!("{first} comes first ({result}), but its lead rests on one part of the suite.")
    } else {
        format!("{first} wins ({result}). Its lead of {gap} over {name} is clear.")
    }
}

pub(super) fn table(standings: &Standings) -> Markup {
    let about = &standings.description;
    let unit = Unit::of(&about.terms);
    let shares = standings
        .entries
        .iter()
        .filter_map(|entry| standings.counted_share(entry));
    let scale = Scale::for_levels(
        unit,
        shares.flat_map(|share| [share.low, share.mean, share.high]),
    );
    let measure = heading(&remarks::counted_measure(standings));
    html! {
        section.card #ranking {
            h2 { "Ranking" }
            p { (measure) ", averaged over the scenarios, with its 95% interval. " (which_is_better(about))
                @if let Some(name) = remarks::order(standings) { " The order is that of the " (name) "." }
                @if unit == Unit::Percent && standings.entries.len() > 1 { " Leads are in percentage points (pp)." }
                @if standings.entries.iter().any(|entry| entry.place.is_tied()) { " " (TIES) }
                @if standings.entries.iter().filter_map(|entry| standings.counted_share(entry)).any(|share| !scale.holds(share.mean)) {
                    " A hollow marker is off the scale."
                }
            }
            div.scroll { table.stacked {
                thead { tr {
                    th { "#" }
                    th { "Entry" }
                    th.number { (measure) }
                    th.bars { (axis(scale)) }
                    th.number.wide { "Lead over the next" }
                    th.number.wide { "Failures" }
                    th.number.wide { "Time per " (about.terms.trial) }
                } }
                tbody { @for (place, entry) in standings.entries.iter().enumerate() { tr {
                    td.place { (rank(entry.place)) }
                    th {
                        (label(place, entry))
                        @if entry.candidate.label != entry.candidate.strategy { small { (entry.candidate.strategy) } }
                        @for name in entry.candidate.switched_on() { small { (name) } }
                        @if !entry.has_started { small.bad { "did not start" } }
                        @if entry.cut_off > 0 { small.bad { (count(entry.cut_off, &about.terms.trial)) " cut off" } }
                    }
                    @let share = standings.counted_share(entry);
                    td.number {
                        (level(unit, share)) @if let Some(share) = share { (caveat(share)) }
                        @if let Some(plain) = entry.share.filter(|&it| Some(it) != share) { small { (about.terms.measure) " " (unit.level(plain.mean)) } }
                    }
                    td.bars { @if let Some(share) = share { (interval_bar(scale, share, Series(place))) } }
                    td.number.lead data-name="Lead over the next" { @if let Some(lead) = standings.lead_over_next(place) { (difference(&about.terms, lead)) } }
                    td.number.failed.bad[entry.failure_count > 0] data-name="Failures" { (entry.failure_count) small { "of " (count(entry.dives, &about.terms.trial)) } }
                    td.number.time data-name={ "Time per " (about.terms.trial) } { (duration(entry.seconds_per_dive)) }
                } } }
            } }
        }
    }
}
