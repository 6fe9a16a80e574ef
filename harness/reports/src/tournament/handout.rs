//! The handout, which is the page that tells one entry's authors how their entry did.
//!
//! A handout must not reveal another entry's name or result, a folder on this machine, or any seed
//! except those of the dives that it shows.

use std::borrow::Cow;
use std::path::{Path, is_separator};

use isnork_tournament::{
    Description, Dive, FailureGroup, FolderFilter, HomeFile, Place, Scope, Standing, Standings,
};
use maud::{Markup, html};

use crate::dives::{self, FailureText};
use crate::figures::{self, Unit, count, heading, rank_interval};
use crate::glossary::{self, Definition};
use crate::losses::{self, LossRow};
use crate::remarks;
use crate::report::{self, level};

/// The file names under which a [`handout`] links to the replays of its entry's [notable
/// dives](Standing::notable_dives). The caller must write the replays beside the handout.
pub const HANDOUT_REPLAYS: [&str; 5] = [
    "best.html",
    "worst.html",
    "loss-1.html",
    "loss-2.html",
    "loss-3.html",
];

/// The number of an entry's weakest scenarios that its handout shows openly. The other scenarios
/// are in a collapsed table.
const WEAKEST_SHOWN: usize = 5;

/// With fewer seeds than this, a handout gives no range of possible ranks, because the intervals
/// are so wide that the range would mislead.
const FEW_SEEDS: u64 = 5;

/// The HTML that precedes the name in a handout's link to one of its [files](Standing::home_files).
const FILE_LINK: &str = " data-home-file=\"";

/// Returns the HTML file that tells `standings.entries[place]` how it did. The page links to
/// [`HANDOUT_REPLAYS`] and to the entry's [files](Standing::home_files), which belong beside it.
pub fn handout(standings: &Standings, place: usize) -> String {
    let entry = &standings.entries[place];
    let directory = standings.description.directory.as_deref().map(Path::new);
    let filter = FolderFilter::new(directory, &entry.candidate);
    let about = &*with_filtered_labels(&standings.description, &filter);

    let title = format!(
        "{} in the {} tournament",
        entry.candidate.label, about.title
    );
    let body = html! {
        (verdict(standings, entry))
        (losses_section(about, entry))
        (weakest_scenarios(standings, about, entry))
        (failures(about, entry, &filter))
        (best_and_worst_dives(about, entry))
    };
    report::frame(title, about)
        .fact(report::seeds(standings))
        .markup(body)
        .render()
}

/// Returns the names of the [files](Standing::home_files) that were written beside this [`handout`].
pub fn handout_files(page: &str) -> Vec<&str> {
    let links = page.split(FILE_LINK).skip(1);
    let names = links.filter_map(|rest| rest.split('"').next());
    names.filter(|name| HomeFile::is_valid_name(name)).collect()
}

/// Returns whether an HTML page is a [`handout`], and so may be overwritten by a newer handout.
pub fn is_handout(page: &str) -> bool {
    page.contains(" data-handout>")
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

/// Renders the entry's rank and its main figures.
fn verdict(standings: &Standings, entry: &Standing) -> Markup {
    let about = &standings.description;
    html! {
        section.card.verdict #verdict data-handout {
            p { (rank_sentences(standings, entry)) }
            @if !standings.finished {
                p.bad { "The tournament is unfinished, so this may change." }
            }
            div.stats { (main_figures(standings, entry)) }
            p.note {
                "For the " (about.terms.measure) ", "
                (report::which_is_better(about).to_lowercase()) " Ranges are 95% intervals. "
                @if let Some(floor) = remarks::on_floor(standings) { (floor) " " }
                @if entry.failure_count > 0 {
                    (remarks::on_failures(standings).unwrap_or_default())
                }
            }
            (glossary::for_report(about, own_terms(standings)))
        }
    }
}

/// Returns the glossary entries for the handout's [`main_figures`] that the game does not define,
/// such as `Mean rank` and `Failures`.
fn own_terms(standings: &Standings) -> Vec<Definition> {
    let terms = &standings.description.terms;
    let mut definitions = Vec::new();
    if standings.has_several_scenarios() {
        definitions.push(Definition::new(
            "Mean rank",
            "The average of your ranks in the scenarios, where 1 is the best.",
        ));
        definitions.push(Definition::new(
            "Interquartile mean",
            format!(
                "Your {} after dropping your best quarter and worst quarter of the scenarios.",
                terms.measure
            ),
        ));
    }
    definitions.push(Definition::new(
        "Failures",
        format!(
            "The {}s that your player did not finish, for example because it crashed.",
            terms.trial
        ),
    ));
    definitions
}

/// Renders the entry's rank, and says how far luck may have decided it.
fn rank_sentences(standings: &Standings, entry: &Standing) -> Markup {
    let place = entry.place;
    let measure = remarks::counted_measure(standings);
    html! {
        "Rank " (place.rank) " of " (standings.entries.len())
        @if entry.has_started {
            ", by " (remarks::order(standings).unwrap_or(&measure)) "."
            @if place.is_tied() && standings.seeds < FEW_SEEDS {
                " With only " (count(standings.seeds, "seed")) ", close ranks may be down to luck."
            } @else if place.is_tied() {
                " Allowing for luck, your true rank could be anywhere from "
                (place.best_rank) " to " (place.worst_rank) "."
            }
        } @else {
            ". Your player did not start, so it ranks below every entry that did. "
            a href="#failures" { "See why" } "."
        }
    }
}

fn main_figures(standings: &Standings, entry: &Standing) -> Markup {
    let terms = &standings.description.terms;
    let unit = Unit::of(terms);
    html! {
        @if standings.floor().is_some() {
            div.stat {
                (heading(&remarks::counted_measure(standings)))
                (level(unit, entry.floored_share))
            }
        }
        div.stat { (heading(&terms.measure)) (level(unit, entry.share)) }
        @if let Some(mean_rank) = entry.mean_rank.filter(|_| standings.has_several_scenarios()) {
            div.stat {
                "Mean rank in the scenarios"
                strong { (figures::rank(mean_rank.mean)) }
                small { (rank_interval(mean_rank)) }
            }
            div.stat { "Interquartile mean" (level(unit, entry.interquartile_mean)) }
        }
        div.stat {
            "Failures"
            strong { (entry.failure_count) }
            small { "of " (count(entry.dives, &terms.trial)) }
        }
    }
}

fn losses_section(about: &Description, entry: &Standing) -> Markup {
    if entry.losses.by_item.is_empty() {
        return Markup::default();
    }
    let rows = [LossRow {
        label: "All scenarios",
        by_cause: &entry.losses.by_cause,
    }];
    let [_best, _worst, loss_replays @ ..] = HANDOUT_REPLAYS;
    let replay_url =
        |index: usize, dive: &Dive| dive.replay.as_ref().map(|_| loss_replays[index].to_owned());
    html! {
        section.card #losses {
            h2 { "Where you lose points" }
            p {
                "The table splits the gap between your " (about.terms.measure) " and 100% by "
                "cause. Below it are your largest single losses, which are the first things to fix."
            }
            (losses::by_cause(about, "", &rows))
            (losses::cause_definitions(about, &rows))
            (losses::largest(about, &entry.losses, replay_url))
        }
    }
}

/// An entry's result in one scenario.
struct ScenarioResult<'a> {
    label: &'a str,
    place: Place,
}

/// Renders the entry's rank and result in each scenario, the worst rank first. `about` supplies the
/// scenarios' labels, from which folders have been removed.
fn weakest_scenarios(standings: &Standings, about: &Description, entry: &Standing) -> Markup {
    let mut results = Vec::new();
    for (part, &place) in standings.parts.iter().zip(&entry.places) {
        if part.scope == Scope::Scenario {
            let label = &about.scenarios[part.scenarios[0]].label;
            results.push(ScenarioResult { label, place });
        }
    }
    if results.is_empty() {
        return Markup::default();
    }

    // Among equal ranks, the worse result comes first.
    let merit = |place: Place| {
        place
            .share
            .map_or(f64::NEG_INFINITY, |share| about.goal.sign() * share.mean)
    };
    results.sort_by(|left, right| {
        let by_rank = right.place.rank.cmp(&left.place.rank);
        by_rank.then(merit(left.place).total_cmp(&merit(right.place)))
    });
    let (weakest, others) = results.split_at(results.len().min(WEAKEST_SHOWN));
    html! {
        section.card #scenarios {
            h2 { "Your weakest scenarios" }
            p {
                "The scenario with your worst rank comes first. A wide interval under a result "
                "means that the rank in that scenario is uncertain."
            }
            (scenario_table(about, weakest))
            @if !others.is_empty() {
                details {
                    summary { "The other " (count(others.len() as u64, "scenario")) }
                    (scenario_table(about, others))
                }
            }
        }
    }
}

fn scenario_table(about: &Description, results: &[ScenarioResult]) -> Markup {
    let rows = results.iter().map(|ScenarioResult { label, place }| {
        html! {
            tr {
                th {
                    (label)
                    @if place.failures > 0 { small.bad { (count(place.failures, "failure")) } }
                }
                td.number { span.rank { (place.rank) } }
                td.number { (level(Unit::of(&about.terms), place.share)) }
            }
        }
    });
    html! {
        div.scroll {
            table.handout {
                thead {
                    tr {
                        th { "Scenario" }
                        th.number { "Rank" }
                        th.number { (heading(&about.terms.measure)) }
                    }
                }
                tbody { @for row in rows { (row) } }
            }
        }
    }
}

/// Lists the entry's kinds of failure, each with a command that repeats it in the entry's own folder.
fn failures(about: &Description, entry: &Standing, filter: &FolderFilter) -> Markup {
    if entry.failure_count == 0 {
        return Markup::default();
    }
    let text_of = |group: &FailureGroup| FailureText {
        message: filter.message(&group.first.message),
        command: filter.command(&group.home_command),
    };
    html! {
        section.card #failures {
            h2 { "Your failures" }
            (dives::failure_groups(about, entry, text_of))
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
    }
}

fn best_and_worst_dives(about: &Description, entry: &Standing) -> Markup {
    let Some(worst) = &entry.worst else {
        return Markup::default();
    };
    let [best_replay, worst_replay, ..] = HANDOUT_REPLAYS;
    html! {
        section.card #extremes {
            h2 { "Your best and worst " (about.terms.trial) "s" }
            @if let Some(best) = &entry.best {
                div.note { (dives::summary(about, "Best", best, Some(best_replay))) }
            }
            div.note { (dives::summary(about, dives::worst_title(about), worst, Some(worst_replay))) }
        }
    }
}
