//! Renders single dives: the failed ones, and notable ones such as an entry's best and worst.

use isnork_tournament::{Description, Dive, FailureGroup, Standing, Standings};
use maud::{Markup, html};

use crate::chart::Series;
use crate::figures::{Unit, count, number};
use crate::report;

/// What a page shows for a group of similar failures.
pub(crate) struct FailureText {
    /// The error message of the group's first failure.
    pub(crate) message: String,
    /// The command that reproduces that failure.
    pub(crate) command: String,
}

/// Renders the section that lists every entry's failures, or nothing if no dive failed.
pub(crate) fn failures(standings: &Standings) -> Markup {
    if standings
        .entries
        .iter()
        .all(|entry| entry.failure_count == 0)
    {
        return Markup::default();
    }
    let text_of = |group: &FailureGroup| FailureText {
        message: group.first.message.clone(),
        command: group.first.command.clone(),
    };
    html! {
        section.card #failures {
            h2 { "Failures" }
            @for (place, entry) in standings.entries.iter().enumerate() {
                @if entry.failure_count > 0 {
                    h3 { (Series(place).label(&entry.candidate.label)) }
                    (failure_groups(&standings.description, entry, text_of))
                }
            }
        }
    }
}

/// Renders the first failure in each of an entry's groups of similar failures. `text_of` supplies
/// the message and the command, so that a handout can remove this machine's folders from them.
pub(crate) fn failure_groups(
    about: &Description,
    entry: &Standing,
    text_of: impl Fn(&FailureGroup) -> FailureText,
) -> Markup {
    let dives = |number| count(number, &about.terms.trial);
    let grouped: u64 = entry.failure_groups.iter().map(|group| group.count).sum();
    let ungrouped = entry.failure_count - grouped;
    html! {
        p.note {
            (dives(entry.failure_count)) " failed. "
            "Failures whose messages differ only in their numbers are grouped, "
            "and the first of each group is shown."
        }
        @for group in &entry.failure_groups {
            @let text = text_of(group);
            div.failure {
                strong { (dives(group.count)) }
                " in " (count(group.scenarios.len() as u64, "scenario"))
                ", first on " (about.scenarios[group.first.scenario].label)
                ", seed " (group.first.seed)
                pre { (text.message) }
                (report::copyable(&text.command))
            }
        }
        @if ungrouped > 0 {
            p.failure { (dives(ungrouped)) " failed in other ways, which are not listed." }
        }
    }
}

/// Returns the title of an entry's worst dive, which says so if some losses did not count.
pub(crate) fn worst_title(about: &Description) -> &'static str {
    if about.unavoidable_at_start.is_empty() {
        "Worst"
    } else {
        "Worst, apart from bad luck at the start"
    }
}

/// Renders a dive's [`summary`], followed by the command that plays the dive again.
pub(crate) fn summary_with_command(about: &Description, title: &str, dive: &Dive) -> Markup {
    let replay_url = dive.replay.as_ref().map(|replay| replay.path.as_str());
    html! {
        div.note {
            (summary(about, title, dive, replay_url))
            (report::copyable(&dive.command))
        }
    }
}

/// Describes a dive by its result, or by its failure and what the failure counts as. If the dive
/// has a replay, the text ends with a link to `replay_url`.
pub(crate) fn summary(
    about: &Description,
    title: &str,
    dive: &Dive,
    replay_url: Option<&str>,
) -> Markup {
    let result = |value| describe_result(about, value, dive.weight);
    let scenario = &about.scenarios[dive.scenario].label;
    let place = format!("on {scenario}, seed {}", dive.seed);
    html! {
        strong { (title) } ": "
        @if let Some(failure) = &dive.failure {
            span.bad { "failed" } " " (place) "."
            @if !dive.value.is_nan() {
                " Played out to the end, it came to " (result(dive.value)) "."
            }
            @if let Some(counted) = failure.counted_value.filter(|&value| value != dive.value) {
                " It counts as " (result(counted)) "."
            }
        } @else {
            (result(dive.value)) ", " (place) "."
        }
        @if let Some(url) = replay_url.filter(|_| dive.replay.is_some()) {
            " " (replay_link(dive, url))
        }
    }
}

/// Renders a link to a dive's replay. A replay is recorded by playing the dive a second time, so
/// the link has a warning if the second result differed from the first.
pub(crate) fn replay_link(dive: &Dive, url: &str) -> Markup {
    let is_unfaithful = dive
        .replay
        .as_ref()
        .is_some_and(|replay| !replay.is_faithful);
    html! {
        a href=(url) { "Watch the replay" }
        @if is_unfaithful {
            " (the replay is a second attempt, which had a different result)"
        }
    }
}

/// Describes one dive's result, such as `share 49.0% (score 49, ceiling 100)`.
fn describe_result(about: &Description, value: f64, weight: f64) -> String {
    let terms = &about.terms;
    let named = |name: &str, figure: f64| match about.units.get(name) {
        Some(unit) => format!("{name} {} {unit}", number(figure)),
        None => format!("{name} {}", number(figure)),
    };
    match &terms.weight {
        Some(weight_name) => format!(
            "{} {} ({}, {})",
            terms.measure,
            Unit::of(terms).level(value / weight),
            named(&terms.value, value),
            named(weight_name, weight)
        ),
        None => named(&terms.value, value),
    }
}
