//! The page that one entry's authors get. It has no other entry's name or result, no folder of this
//! machine, and only the seeds of the dives that it shows.

use super::entries::{dive_facts, failure_groups};
use super::{level, seeds};
use crate::figures::{self, Unit, count, heading, rank_interval};
use crate::{losses, remarks, report};
use isnork_tournament::{Description, Place, Scope, Standing, Standings};
use maud::{Markup, html};
use std::path::{MAIN_SEPARATOR, Path};

/// The files beside a [`handout`] to which it links its [notable dives](Standing::notable_dives).
pub const HANDOUT_REPLAYS: [&str; 5] = [
    "best.html",
    "worst.html",
    "loss-1.html",
    "loss-2.html",
    "loss-3.html",
];

const WEAKEST_SHOWN: usize = 5;
/// With fewer seeds, intervals are so wide that a range of ranks would mislead.
const FEW_SEEDS: u64 = 5;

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
            @if !entry.losses.by_item.is_empty() {
                section.card #losses {
                    h2 { "Where you lose points" }
                    p { "The gap between your plain mean " (about.terms.measure) " and 100%, by cause, and then its largest parts." }
                    (losses::by_cause(about, "", &[("All scenarios", &entry.losses.by_cause)]))
                    (losses::largest(about, &entry.losses, |loss, dive| dive.replay.as_ref().map(|_| HANDOUT_REPLAYS[2 + loss].to_owned())))
                }
            }
            (scenarios(standings, place))
            @if entry.failure_count > 0 {
                section.card #failures {
                    h2 { "Your failures" }
                    (failure_groups(about, entry, |it| [&it.first.message, &it.home_command].map(|text| without_folders(text, about, entry))))
                    p.note { "Run the commands in your player’s folder." }
                }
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

/// The text with paths that start in the entry's folder, and other absolute ones cut to their last part.
fn without_folders(text: &str, about: &Description, entry: &Standing) -> String {
    let directory = Path::new(about.directory.as_deref().unwrap_or(""));
    let own = entry.candidate.folder.as_deref();
    let folders = own.map(|it| directory.join(it)).into_iter();
    let folders = folders
        .chain(own.map(Path::to_owned))
        .chain([directory.to_owned()]);
    let folders = folders.filter(|it| it.file_name().is_some());
    let folders = Vec::from_iter(folders.map(|it| format!("{}{MAIN_SEPARATOR}", it.display())));
    let (mut kept, mut rest) = (String::new(), text);
    while let Some(next) = rest.chars().next() {
        let before = kept.chars().next_back().unwrap_or(' ');
        let starts_path = before.is_whitespace() || "\"'`(=:".contains(before);
        if let Some(inside) = folders
            .iter()
            .find_map(|it| rest.strip_prefix(it))
            .filter(|_| starts_path)
        {
            rest = inside;
        } else if starts_path && next == '/' {
            // In quotes, a path may hold spaces.
            let is_end = |it: char| {
                if "\"'`".contains(before) {
                    it == before || it == '\n'
                } else {
                    it.is_whitespace()
                }
            };
            let path = &rest[..rest.find(is_end).unwrap_or(rest.len())];
            let last = path.trim_end_matches('/').rfind('/').filter(|&it| it > 0);
            kept.extend(last.is_none().then_some('/'));
            rest = &rest[last.unwrap_or(0) + 1..];
        } else {
            kept.push(next);
            rest = &rest[next.len_utf8()..];
        }
    }
    kept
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
                @if own.is_tied() && standings.seeds < FEW_SEEDS { " With only " (count(standings.seeds, "seed")) ", close ranks may be down to luck." }
                @else if own.is_tied() { " That is a tie within noise, which allows any rank from " (own.best_rank) " to " (own.worst_rank) "." }
            }
            @if !standings.finished { p.bad { "The tournament is unfinished, so this may change." } }
            div.stats {
                @let share = standings.counted_share(entry);
                div.stat { (heading(&terms.measure)) (level(unit, share)) }
                @if share != entry.share { div.stat { "Plain mean" (level(unit, entry.share)) } }
                @if let Some(mean) = entry.mean_rank.filter(|_| standings.has_several_scenarios()) {
                    div.stat { "Mean rank in the scenarios" strong { (figures::rank(mean.mean)) } small { (rank_interval(mean)) } }
                    div.stat { "Interquartile mean" (level(unit, entry.interquartile_mean)) }
                }
                div.stat { "Failures" strong { (entry.failure_count) } small { "of " (count(entry.dives, &terms.trial)) } }
            }
            p.note {
                (report::which_is_better(&standings.description)) " Ranges are 95% intervals. "
                @if let Some(floor) = remarks::on_floor(standings).filter(|_| standings.counted_share(entry) != entry.share) { (floor) " " }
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
    let mut rows = Vec::from_iter(
        scenarios.map(|(index, part)| (part, standings.entries[place].places[index])),
    );
    let merit = |own: &Place| own.share.map_or(f64::NEG_INFINITY, |it| sign * it.mean);
    rows.sort_by(|(_, a), (_, b)| b.rank.cmp(&a.rank).then(merit(a).total_cmp(&merit(b))));
    let table = |range: std::ops::Range<usize>| {
        html! { div.scroll { table.handout {
            thead { tr { th { "Scenario" } th.number { "Rank" } th.number { (heading(&about.terms.measure)) } } }
            tbody { @for (part, own) in &rows[range] { tr {
                th { (part.name) @if own.failures > 0 { small.bad { (count(own.failures, "failure")) } } }
                td.number { span.rank { (own.rank) } }
                td.number { (level(unit, own.share)) }
            } } }
        } } }
    };
    let shown = rows.len().min(WEAKEST_SHOWN);
    html! { @if shown > 0 {
        section.card #scenarios {
            h2 { "Your weakest scenarios" }
            p { "Your lowest rank comes first. Where a share’s interval is wide, so is the doubt about its rank." }
            (table(0..shown))
            @if rows.len() > shown { details { summary { "The other " (rows.len() - shown) } (table(shown..rows.len())) } }
        }
    } }
}
