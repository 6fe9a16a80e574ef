//! The page that one entry's authors get. It names no other entry, and has no command or path.

use super::entries::{dive_facts, failure_groups};
use super::places::{TIES, rank};
use super::{level, seeds};
use crate::figures::{self, MISSING, Unit, count, heading, rank_interval};
use crate::{remarks, report};
use isnork_tournament::{Scope, Standings};
use maud::{Markup, html};

/// The files beside a [`handout`] to which it links its best and its worst dive.
pub const HANDOUT_REPLAYS: [&str; 2] = ["best.html", "worst.html"];

const WEAKEST_SHOWN: usize = 5;

/// The HTML file that tells `standings.entries[place]` how it did.
pub fn handout(standings: &Standings, place: usize) -> String {
    let (about, entry) = (&standings.description, &standings.entries[place]);
    let dive = &about.terms.trial;
    let dives = ["Best", "Worst"]
        .into_iter()
        .zip([&entry.best, &entry.worst])
        .zip(HANDOUT_REPLAYS);
    report::frame(format!("{} in the {} tournament", entry.candidate.label, about.title), about)
        .fact(seeds(standings))
        .markup(html! {
            (verdict(standings, place))
            (scenarios(standings, place))
            @if entry.failure_count > 0 {
                section.card #failures { h2 { "Your failures" } (failure_groups(about, entry, |_| Markup::default())) }
            }
            @if entry.best.is_some() {
                section.card #extremes {
                    h2 { "Your best and worst " (dive) "s" }
                    @for ((title, dive), file) in dives { @if let Some(dive) = dive {
                        div.note { (dive_facts(about, title, dive, Some(file))) }
                    } }
                }
            }
        })
        .render()
}

/// Whether a page is a [`handout`], and so may be replaced by a newer one.
pub fn is_handout(page: &str) -> bool {
    page.contains(" data-handout>")
}

fn verdict(standings: &Standings, place: usize) -> Markup {
    let (terms, entry) = (&standings.description.terms, &standings.entries[place]);
    let (unit, own) = (Unit::of(terms), entry.place);
    html! {
        section.card.verdict #verdict data-handout {
            p {
                "Rank " (own.rank) " of " (standings.entries.len()) ", by " (remarks::order(standings).unwrap_or(&terms.measure)) "."
                @if own.is_tied() { " That is a tie within noise, which allows any rank from " (own.best_rank) " to " (own.worst_rank) "." }
            }
            @if !standings.finished { p.bad { "The tournament is unfinished, so this may change." } }
            div.stats {
                div.stat { (heading(&terms.measure)) (level(unit, entry.share)) }
                @if let Some(mean) = entry.mean_rank.filter(|_| standings.has_several_scenarios()) {
                    div.stat { "Mean rank in the scenarios" strong { (figures::rank(mean.mean)) } small { (rank_interval(mean)) } }
                    div.stat { "Interquartile mean" (level(unit, entry.interquartile_mean)) }
                }
                div.stat { "Failures" strong { (entry.failure_count) } small { "of " (count(entry.dives, &terms.trial)) } }
            }
            p.note {
                (report::which_is_better(&standings.description)) " Ranges are 95% intervals. "
                @if let Some(rule) = remarks::on_failures(standings).filter(|_| entry.failure_count > 0) { (rule) }
            }
        }
    }
}

fn scenarios(standings: &Standings, place: usize) -> Markup {
    let about = &standings.description;
    let (unit, sign) = (Unit::of(&about.terms), about.goal.sign());
    let scenarios = standings
        .parts
        .iter()
        .enumerate()
        .filter(|(_, it)| it.scope == Scope::Scenario);
    let mut rows = Vec::from_iter(scenarios.map(|(index, part)| {
        let others = standings
            .entries
            .iter()
            .enumerate()
            .filter(|it| it.0 != place);
        let shares = others.filter_map(|(_, other)| Some(other.places[index].share?.mean));
        let best = shares.max_by(|a, b| (sign * a).total_cmp(&(sign * b)));
        let own = standings.entries[place].places[index];
        let lead = own.share.map_or(f64::NEG_INFINITY, |it| {
            sign * (it.mean - best.unwrap_or(0.0))
        });
        (part, own, best, lead)
    }));
    rows.sort_by(|a, b| b.1.rank.cmp(&a.1.rank).then(a.3.total_cmp(&b.3)));
    let table = |range: std::ops::Range<usize>| {
        html! { div.scroll { table.handout {
            thead { tr { th { "Scenario" } th.number { "Rank" } th.number { (heading(&about.terms.measure)) } th.number { "Best rival" } } }
            tbody { @for (part, own, best, _) in &rows[range] { tr {
                th { (part.name) @if own.failures > 0 { small.bad { (count(own.failures, "failure")) } } }
                td.number { (rank(*own)) }
                td.number { (level(unit, own.share)) }
                td.number { (best.map_or(MISSING.into(), |best| unit.level(best))) }
            } } }
        } } }
    };
    let shown = rows.len().min(WEAKEST_SHOWN);
    html! { @if shown > 0 {
        section.card #scenarios {
            h2 { "Your weakest scenarios" }
            p { "Your lowest rank comes first, then the widest gap to the best rival. " (TIES) }
            (table(0..shown))
            @if rows.len() > shown { details { summary { "The other " (rows.len() - shown) } (table(shown..rows.len())) } }
        }
    } }
}
