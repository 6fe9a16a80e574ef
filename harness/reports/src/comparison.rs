//! Whether a change helped, in words for the page and the terminal alike.

use crate::figures::{Unit, count, duration, has_interval, identical, number};
use crate::tournament::{extreme, failures, level, seeds};
use crate::{losses, remarks, report};
use isnork_tournament::{Comparison, Verdict};
use maud::html;

const CHANGES_SHOWN: usize = 3;

/// The verdict, in a sentence or two.
pub fn verdict(comparison: &Comparison) -> String {
    let terms = &comparison.standings.description.terms;
    let unit = Unit::of(terms);
    let margin = unit.distance(comparison.margin) + unit.difference_suffix();
    let [old, new] = [0, 1].map(|side| comparison.standings.entries[side].failure_count);
    let mut sentence = match comparison.verdict {
        Verdict::Better => "The new one is better.".to_owned(),
        Verdict::Worse => "The new one is worse.".to_owned(),
        Verdict::Same => format!("The two are the same, within {margin}."),
        Verdict::Identical => {
            let how = comparison.gain.and_then(|it| identical(it, terms));
            return format!("The two were {} each.", how.unwrap_or_default());
        }
        Verdict::Inconclusive => match comparison.dives_needed {
            Some(more) => format!(
                "It is inconclusive, and needs about {}.",
                count(more, &format!("more {}", terms.trial))
            ),
            None => "It is inconclusive.".to_owned(),
        },
    };
    if let Some(mut gain) = comparison.gain.filter(|it| has_interval(*it)) {
        gain.identical_on = None;
        let (mean, suffix) = (unit.difference(gain.mean), unit.difference_suffix());
        sentence += &format!(
            " The gain is {mean}{suffix} (95% interval {}).",
            unit.difference_interval(gain)
        );
    }
    if old + new > 0 {
        sentence += &format!(
            " The old one failed in {}, and the new one in {new}.",
            count(old, &terms.trial)
        );
    }
    sentence
}

/// The losses that changed most, by cause and item, such as `9.1% → 2.0% lost by never finding Whale`.
pub fn largest_changes(comparison: &Comparison) -> Vec<String> {
    let (about, mut shares) = (
        &comparison.standings.description,
        std::collections::BTreeMap::new(),
    );
    for (side, entry) in comparison.standings.entries.iter().enumerate() {
        for loss in &entry.losses.by_item {
            shares.entry(loss.phrase(about)).or_insert([0.0; 2])[side] = loss.share;
        }
    }
    let mut shares = Vec::from_iter(shares.into_iter().filter(|(_, [old, new])| old != new));
    shares.sort_by(|(_, a), (_, b)| (b[1] - b[0]).abs().total_cmp(&(a[1] - a[0]).abs()));
    let unit = Unit::of(&about.terms);
    let shown = shares.into_iter().take(CHANGES_SHOWN);
    Vec::from_iter(shown.map(|(phrase, [old, new])| {
        format!("{} → {} lost by {phrase}", unit.level(old), unit.level(new))
    }))
}

/// The HTML file that reports a comparison.
pub fn comparison_report(comparison: &Comparison) -> String {
    let standings = &comparison.standings;
    let (about, unit) = (
        &standings.description,
        Unit::of(&standings.description.terms),
    );
    let (dive, changes) = (&about.terms.trial, largest_changes(comparison));
    let [old, new] = comparison.seconds;
    report::frame(format!("{} comparison", about.title), about)
        .fact(seeds(standings))
        .fact(count(comparison.dives, dive))
        .markup(html! {
            section.card.verdict #verdict {
                p { (verdict(comparison)) }
                @if !standings.finished { p.bad { "The run was interrupted." } }
                div.stats {
                    @for (side, entry) in ["Old", "New"].iter().zip(&standings.entries) {
                        div.stat { (side) ": " (entry.candidate.label) (level(unit, entry.share)) }
                    }
                    div.stat { "Time per " (dive) strong { (number((100.0 * new / old).round() / 100.0)) " ×" } small { (duration(old)) " → " (duration(new)) } }
                }
                p.note {
                    (report::which_is_better(about)) " The gain’s interval holds wherever the run stops. "
                    @if let Some(rule) = remarks::on_failures(standings) { (rule) }
                }
            }
            (losses::changes(about, ["Old", "New"], &comparison.losses))
            @if !changes.is_empty() {
                section.card #changes { h2 { "The largest changes" } ul { @for change in changes { li { (change) } } } }
            }
            @if !comparison.differing.is_empty() {
                section.card #differing {
                    h2 { "The " (dive) "s that differ most" }
                    @for [old, new] in &comparison.differing {
                        div.multiples.failure style="--least:420px" { (extreme(about, "Old", old)) (extreme(about, "New", new)) }
                    }
                }
            }
            (failures(standings))
            (report::conditions(about))
        })
        .render()
}
