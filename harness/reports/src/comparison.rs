//! The report of a comparison between an old and a new version of a player. The terminal uses the
//! same sentences.

use std::collections::BTreeMap;

use isnork_tournament::{Comparison, Verdict};
use maud::{Markup, html};

use crate::figures::{Unit, count, duration, has_interval, identical, number};
use crate::{dives, glossary, losses, remarks, report};

/// The most causes of lost points that [`largest_changes`] lists.
const CHANGES_SHOWN: usize = 3;

/// Says whether the new version is better, by how much, and how often each version failed.
pub fn verdict(comparison: &Comparison) -> String {
    let terms = &comparison.standings.description.terms;
    let unit = Unit::of(terms);
    let mut text = match comparison.verdict {
        Verdict::Better => "The new one is better.".to_owned(),
        Verdict::Worse => "The new one is worse.".to_owned(),
        Verdict::Same => {
            let margin = unit.distance_with_unit(comparison.margin);
            format!("The two are the same, within {margin}.")
        }
        Verdict::Identical => {
            let how = comparison.gain.and_then(|gain| identical(gain, terms));
            return format!("The two were {}.", how.unwrap_or_default());
        }
        Verdict::Inconclusive => match comparison.dives_needed {
            Some(more) => format!(
                "The result is inconclusive. Settling it needs about {}.",
                count(more, &format!("more {}", terms.trial))
            ),
            None => "The result is inconclusive.".to_owned(),
        },
    };

    if let Some(mut gain) = comparison.gain
        && has_interval(gain)
    {
        // The verdict rests on the interval, so show its ends even if no dive differed.
        gain.identical_on = None;
        text += &format!(
            " The gain is {}{} (95% interval {}).",
            unit.difference(gain.mean),
            unit.difference_suffix(),
            unit.difference_interval(gain)
        );
    }

    let old_failures = comparison.standings.entries[0].failure_count;
    let new_failures = comparison.standings.entries[1].failure_count;
    if old_failures + new_failures > 0 {
        text += &format!(
            " The old one failed in {}, and the new one in {new_failures}.",
            count(old_failures, &terms.trial)
        );
    }
    text
}

/// Describes the losses that changed most between the two versions, the largest change first. Each
/// line is like `9.1% → 2.0% lost by never finding Whale`.
pub fn largest_changes(comparison: &Comparison) -> Vec<String> {
    let about = &comparison.standings.description;

    // For each kind of loss, the shares that the old version and the new version lose.
    let mut lost: BTreeMap<String, [f64; 2]> = BTreeMap::new();
    for (side, entry) in comparison.standings.entries.iter().enumerate() {
        for loss in &entry.losses.by_item {
            lost.entry(loss.phrase(about)).or_default()[side] = loss.share;
        }
    }

    let mut changed: Vec<_> = lost
        .into_iter()
        .filter(|(_, [old, new])| old != new)
        .collect();
    let size = |[old, new]: &[f64; 2]| (new - old).abs();
    changed.sort_by(|(_, left), (_, right)| size(right).total_cmp(&size(left)));

    let unit = Unit::of(&about.terms);
    changed
        .into_iter()
        .take(CHANGES_SHOWN)
        .map(|(phrase, [old, new])| {
            format!("{} → {} lost by {phrase}", unit.level(old), unit.level(new))
        })
        .collect()
}

/// Returns the HTML page that reports a comparison.
pub fn comparison_report(comparison: &Comparison) -> String {
    let standings = &comparison.standings;
    let about = &standings.description;
    let body = html! {
        (verdict_section(comparison))
        (losses::changes(about, "Old", "New", &comparison.losses))
        (changes_section(comparison))
        (differing_dives_section(comparison))
        (dives::failures(standings))
        (report::footer(about))
    };
    report::frame(format!("{} comparison", about.title), about)
        .fact(report::seeds(standings))
        .fact(count(comparison.dives, &about.terms.trial))
        .markup(body)
        .render()
}

fn verdict_section(comparison: &Comparison) -> Markup {
    let standings = &comparison.standings;
    let about = &standings.description;
    let unit = Unit::of(&about.terms);
    let [old_seconds, new_seconds] = comparison.seconds;
    let time_ratio = (100.0 * new_seconds / old_seconds).round() / 100.0;
    html! {
        section.card.verdict #verdict {
            p { (verdict(comparison)) }
            @if !standings.finished {
                p.bad { "The run was interrupted." }
            }
            div.stats {
                @for (side, entry) in ["Old", "New"].iter().zip(&standings.entries) {
                    div.stat {
                        (side) " " (about.terms.measure) ": " (entry.candidate.label)
                        (report::level(unit, entry.share))
                    }
                }
                div.stat {
                    "Time per " (about.terms.trial) ", new against old"
                    strong { (number(time_ratio)) " ×" }
                    small { (duration(old_seconds)) " → " (duration(new_seconds)) }
                }
            }
            p.note {
                (report::which_is_better(about))
                " Ranges are 95% intervals. The gain is how much better the new one did on the "
                "same seeds. The run stops once the verdict is clear, and the gain’s interval "
                "allows for that. "
                @if let Some(rule) = remarks::on_failures(standings) { (rule) }
            }
            (glossary::for_report(about, Vec::new()))
        }
    }
}

fn changes_section(comparison: &Comparison) -> Markup {
    let changes = largest_changes(comparison);
    html! {
        @if !changes.is_empty() {
            section.card #changes {
                h2 { "The largest changes" }
                p { "Each line gives the old one’s loss, and then the new one’s." }
                ul { @for change in changes { li { (change) } } }
            }
        }
    }
}

fn differing_dives_section(comparison: &Comparison) -> Markup {
    let about = &comparison.standings.description;
    html! {
        @if !comparison.differing.is_empty() {
            section.card #differing {
                h2 { "The " (about.terms.trial) "s that differ most" }
                p { "Each pair has the same scenario and seed, so it shows what the change did." }
                @for [old, new] in &comparison.differing {
                    div.multiples.failure style="--least:420px" {
                        (dives::summary_with_command(about, "Old", old))
                        (dives::summary_with_command(about, "New", new))
                    }
                }
            }
        }
    }
}
