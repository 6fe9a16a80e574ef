//! The page that one entry's authors get. It has no other entry's name or result, no folder of this
//! machine, and only the seeds of the dives that it shows.

use super::entries::{dive_facts, failure_groups};
use super::{level, seeds};
use crate::figures::{self, Unit, count, heading, rank_interval};
use crate::{losses, remarks, report};
use isnork_tournament::{
    Description, FailureGroup, FolderFilter, HomeFile, Place, Scope, Standing, Standings,
};
use maud::{Markup, html};
use std::borrow::Cow;
use std::path::{Path, is_separator};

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

/// The attribute of a handout's link to one of its [files](Standing::home_files).
const FILE_LINK: &str = " data-home-file=\"";

/// Returns the HTML file that tells `standings.entries[place]` how it did. The page links to
/// [`HANDOUT_REPLAYS`] and to the entry's [files](Standing::home_files), which belong beside it.
pub fn handout(standings: &Standings, place: usize) -> String {
    let entry = &standings.entries[place];
    let directory = standings.description.directory.as_deref().map(Path::new);
    let filter = FolderFilter::new(directory, &entry.candidate);
    let about = &*with_filtered_labels(&standings.description, &filter);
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
                    p { "The gap between your " (about.terms.measure) " and 100%, by cause, and then its largest parts." }
                    (losses::by_cause(about, "", &[("All scenarios", &entry.losses.by_cause)]))
                    (losses::largest(about, &entry.losses, |loss, dive| dive.replay.as_ref().map(|_| HANDOUT_REPLAYS[2 + loss].to_owned())))
                }
            }
            (scenarios(standings, about, place))
            (failures(about, entry, &filter))
            @if entry.worst.is_some() {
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

/// Returns the description without folders in its scenarios' labels. A label holds a path where two
/// boards have the same file name.
fn with_filtered_labels<'a>(about: &'a Description, filter: &FolderFilter) -> Cow<'a, Description> {
    let mut filtered = Cow::Borrowed(about);
    for (index, scenario) in about.scenarios.iter().enumerate() {
        if scenario.label.contains(is_separator) {
            filtered.to_mut().scenarios[index].label = filter.message(&scenario.label);
        }
    }
    filtered
}

/// Lists the entry's kinds of failure, each with a command that repeats it in the entry's own folder.
fn failures(about: &Description, entry: &Standing, filter: &FolderFilter) -> Markup {
    let show = |group: &FailureGroup| {
        [
            filter.message(&group.first.message),
            filter.command(&group.home_command),
        ]
    };
    html! { @if entry.failure_count > 0 {
        section.card #failures {
            h2 { "Your failures" }
            (failure_groups(about, entry, show))
            p.note {
                "Run the commands in your player’s folder."
                @if !entry.home_files.is_empty() {
                    " First copy these files there from the folder of this page: "
                    @for (index, file) in entry.home_files.iter().enumerate() {
                        @if index > 0 { ", " }
                        a href=(file.name) data-home-file=(file.name) { (file.name) }
                    }
                    "."
                }
            }
        }
    } }
}

/// Returns the names of the [files](Standing::home_files) that were written beside this [`handout`].
pub fn handout_files(page: &str) -> Vec<&str> {
    let links = page.split(FILE_LINK).skip(1);
    let names = links.filter_map(|rest| rest.split('"').next());
    names.filter(|name| HomeFile::is_valid_name(name)).collect()
}

/// Whether a page is a [`handout`], and so may be replaced by a newer one.
pub fn is_handout(page: &str) -> bool {
    page.contains(" data-handout>")
}

fn verdict(standings: &Standings, place: usize) -> Markup {
    let (terms, entry) = (&standings.description.terms, &standings.entries[place]);
    let (unit, own) = (Unit::of(terms), entry.place);
    let measure = remarks::counted_measure(standings);
    let entries = standings.entries.len();
    html! {
        section.card.verdict #verdict data-handout {
            p {
                @if entry.has_started {
                    "Rank " (own.rank) " of " (entries) ", by " (remarks::order(standings).unwrap_or(&measure)) "."
                    @if own.is_tied() && standings.seeds < FEW_SEEDS { " With only " (count(standings.seeds, "seed")) ", close ranks may be down to luck." }
                    @else if own.is_tied() { " That is a tie within noise, which allows any rank from " (own.best_rank) " to " (own.worst_rank) "." }
                } @else {
                    "Rank " (own.rank) " of " (entries) ". Your player did not start, so it ranks below every entry that did. "
                    a href="#failures" { "See why" } "."
                }
            }
            @if !standings.finished { p.bad { "The tournament is unfinished, so this may change." } }
            div.stats {
                @if standings.floor().is_some() { div.stat { (heading(&measure)) (level(unit, entry.floored_share)) } }
                div.stat { (heading(&terms.measure)) (level(unit, entry.share)) }
                @if let Some(mean) = entry.mean_rank.filter(|_| standings.has_several_scenarios()) {
                    div.stat { "Mean rank in the scenarios" strong { (figures::rank(mean.mean)) } small { (rank_interval(mean)) } }
                    div.stat { "Interquartile mean" (level(unit, entry.interquartile_mean)) }
                }
                div.stat { "Failures" strong { (entry.failure_count) } small { "of " (count(entry.dives, &terms.trial)) } }
            }
            p.note {
                (report::which_is_better(&standings.description)) " Ranges are 95% intervals. "
                @if let Some(floor) = remarks::on_floor(standings) { (floor) " " }
                @if let Some(rule) = remarks::on_failures(standings).filter(|_| entry.failure_count > 0) { (rule) }
            }
        }
    }
}

fn scenarios(standings: &Standings, about: &Description, place: usize) -> Markup {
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
                th { (about.scenarios[part.scenarios[0]].label) @if own.failures > 0 { small.bad { (count(own.failures, "failure")) } } }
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
