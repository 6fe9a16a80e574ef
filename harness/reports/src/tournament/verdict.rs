//! The first section of a tournament's report, which says who won and how sure that is.

use isnork_tournament::{Estimate, RankBy, Standing, Standings};
use maud::{Markup, html};

use crate::figures::{self, Unit, few_differ, has_interval};
use crate::glossary::{self, Definition};
use crate::remarks;

/// Renders the headline, followed by any warnings about the results.
pub(super) fn section(standings: &Standings) -> Markup {
    let about = &standings.description;
    let weight = about.terms.weight.as_deref().unwrap_or("weight");
    let left_out: Vec<_> = standings
        .left_out
        .iter()
        .map(|&index| about.scenarios[index].label.as_str())
        .collect();
    let terms = vec![
        Definition::new(
            "Entry",
            "One competitor: a strategy with its parameter values.",
        ),
        Definition::new(
            "Lead",
            "How much better one entry did than another on the same seeds. A lead is clear if its \
             whole interval is above 0.",
        ),
    ];
    html! {
        section.card.verdict #verdict {
            p { (headline(standings)) }
            @if !standings.finished {
                p.bad {
                    "The run was interrupted. These are the results of the seeds that it finished."
                }
            }
            @if let Some(decider) = remarks::on_decider(standings) {
                p.bad { (decider) " See the mean ranks below." }
            }
            @for finding in remarks::on_audits(standings) {
                p.bad.audit { (finding) }
            }
            @if let Some(floor) = remarks::on_floor(standings) {
                p.note { (floor) }
            }
            @if let Some(non_starters) = remarks::on_non_starters(standings) {
                p.bad { (non_starters) }
            }
            @if let Some(rule) = remarks::on_failures(standings) {
                p.bad { (rule) }
            }
            @if let Some(cut_offs) = remarks::on_cut_offs(standings) {
                p.bad { (cut_offs) }
            }
            @if !left_out.is_empty() {
                p.note {
                    "These scenarios are left out, because their " (weight) " is always 0: "
                    (left_out.join("; ")) "."
                }
            }
            (glossary::for_report(about, terms))
        }
    }
}

/// Says which entry came first, and whether its lead is clear.
fn headline(standings: &Standings) -> String {
    let terms = &standings.description.terms;
    if standings.entries.iter().all(|entry| !entry.has_started) {
        return "No entry started.".to_owned();
    }
    let winner = &standings.entries[0];
    let Some(share) = standings.counted_share(winner) else {
        return format!("No {} gave a result to rank by.", terms.trial);
    };
    if let Some(headline) = headline_for_other_order(standings, winner) {
        return headline;
    }

    let first = &winner.candidate.label;
    let measure = remarks::counted_measure(standings);
    let result = format!("{measure} {}", Unit::of(terms).level(share.mean));
    if standings
        .entries
        .get(1)
        .is_some_and(|second| !second.has_started)
    {
        return format!("{first} comes first ({result}), as the only entry that started.");
    }
    let Some(lead_over_second) = standings.lead(0, 1) else {
        return format!("{first}: {result}.");
    };
    let second = &standings.entries[1];
    if second.demoting_failures > winner.demoting_failures {
        let name = &second.candidate.label;
        return format!("{first} comes first ({result}), with fewer failures than {name}.");
    }

    let (rival, lead) = unbeaten_rival(standings).unwrap_or((second, lead_over_second));
    headline_for_lead(standings, &result, rival, lead)
}

/// Returns the headline if the entries are ranked by mean rank or by interquartile mean.
fn headline_for_other_order(standings: &Standings, winner: &Standing) -> Option<String> {
    let order = remarks::order(standings)?;
    let figure = match standings.grading.rank_by {
        RankBy::MeanRank => figures::rank(winner.mean_rank?.mean),
        _ => Unit::of(&standings.description.terms).level(winner.interquartile_mean?.mean),
    };
    let doubt = if winner.place.is_tied() {
        ", but its lead may be only noise"
    } else {
        ""
    };
    let first = &winner.candidate.label;
    Some(format!("{first} comes first ({order} {figure}){doubt}."))
}

/// Returns the highest-ranked rival that the winner has not clearly beaten, with the winner's lead
/// over it. This need not be the runner-up: a steady runner-up can be clearly beaten while an
/// erratic entry below it is not.
fn unbeaten_rival(standings: &Standings) -> Option<(&Standing, Estimate)> {
    let winner = &standings.entries[0];
    for (place, rival) in standings.entries.iter().enumerate().skip(1) {
        let is_demoted = !rival.has_started || rival.demoting_failures > winner.demoting_failures;
        if !is_demoted
            && let Some(lead) = standings.lead(0, place)
            && lead.low <= 0.0
        {
            return Some((rival, lead));
        }
    }
    None
}

/// Returns the headline for a winner that has `lead` over `rival`. `result` is the winner's own
/// result, such as `share 90.8%`.
fn headline_for_lead(
    standings: &Standings,
    result: &str,
    rival: &Standing,
    lead: Estimate,
) -> String {
    let terms = &standings.description.terms;
    let first = &standings.entries[0].candidate.label;
    let name = &rival.candidate.label;
    let gap = Unit::of(terms).distance_with_unit(lead.mean);
    let rests_on_one_part = standings
        .decider
        .as_ref()
        .is_some_and(|decider| decider.above == 0);

    if let Some(identical) = figures::identical(lead, terms) {
        format!("{first} and {name} are tied ({result}): they were {identical}.")
    } else if !has_interval(lead) {
        format!("{first} comes first ({result}), but one seed cannot tell a lead from noise.")
    } else if let Some(few) = few_differ(lead) {
        format!("{first} comes first ({result}), but its lead over {name} is not clear: {few}.")
    } else if lead.low <= 0.0 {
        format!(
            "{first} comes first ({result}), but its lead of {gap} over {name} may be only noise."
        )
    } else if rests_on_one_part {
        format!("{first} comes first ({result}), but its lead rests on one part of the suite.")
    } else {
        format!("{first} wins ({result}). Its lead of {gap} over {name} is clear.")
    }
}
