//! What else is known of each entry: its parameters, its columns, its failures and its extremes.

use super::label;
use crate::chart::{Scale, Series, axis, stacked_bar};
use crate::figures::{MISSING, Unit, count, duration, heading, number};
use crate::{losses, report};
use isnork_tournament::{Description, Dive, FailureGroup, Standing, Standings};
use maud::{Markup, html};

/// For each strategy with several entries, the parameters in which they differ.
pub(super) fn parameters(standings: &Standings) -> Markup {
    let entries = || super::leading(standings);
    let tables = entries().filter_map(|(place, first)| {
        let kin: Vec<_> = entries().filter(|(_, entry)| entry.candidate.strategy == first.candidate.strategy).collect();
        let differing: Vec<_> = (first.candidate.values.iter())
            .filter(|&(parameter, value)| kin.iter().any(|(_, entry)| entry.candidate.values.get(&parameter.name) != Some(value)))
            .collect();
        (kin[0].0 == place && !differing.is_empty()).then(|| html! {
            div.scroll.short { table {
                thead { tr { th { (first.candidate.strategy) } @for (place, entry) in &kin { th.number { (label(*place, entry)) } } } }
                tbody { @for (parameter, _) in differing { tr {
                    th { code { (parameter.name) } @if !parameter.unit.is_empty() { " (" (parameter.unit) ")" } small { (parameter.meaning) } }
                    @for (_, entry) in &kin {
                        td.number { (entry.candidate.values.get(&parameter.name).map_or(MISSING.into(), crate::figures::value)) }
                    }
                } } }
            } }
        })
    });
    let tables: Vec<_> = tables.collect();
    html! { @if !tables.is_empty() {
        section.card #parameters {
            h2 { "Parameters" }
            p { "Where entries of one strategy differ." }
            @for table in tables { (table) }
        }
    } }
}

/// The columns that make up the stacked bar, each with its index, sign and look: `earned`, and as
/// many after it as account for the gap between it and the value.
fn stacked_columns(standings: &Standings) -> Vec<(usize, f64, Series)> {
    const LOSSES: [Series; 3] = [Series(1), Series(3), Series(6)];
    let columns = &standings.description.columns;
    let Some(earned) = columns.iter().position(|name| name == "earned") else {
        return Vec::new();
    };
    let adds_up = |entry: &Standing, last: usize| {
        let (gain, loss) = (
            entry.column_means[earned],
            entry.column_means[earned + 1..=last].iter().sum::<f64>(),
        );
        entry.counted == 0
            || (gain - loss - entry.mean_value).abs() <= 1e-9 * (gain.abs() + loss.abs())
    };
    let all_add_up = |&last: &usize| standings.entries.iter().all(|entry| adds_up(entry, last));
    let Some(last) = (earned..columns.len()).rfind(all_add_up) else {
        return Vec::new();
    };
    let losses = (earned + 1..=last)
        .zip(LOSSES.into_iter().cycle())
        .map(|(index, series)| (index, -1.0, series));
    [(earned, 1.0, Series(0))]
        .into_iter()
        .chain(losses)
        .collect()
}

pub(super) fn breakdown(standings: &Standings) -> Markup {
    let about = &standings.description;
    let stacked = stacked_columns(standings);
    let reach = |entry: &Standing, side: f64| {
        stacked
            .iter()
            .filter(|column| column.1 == side)
            .map(|column| side * entry.column_means[column.0])
            .sum()
    };
    let reaches = standings
        .entries
        .iter()
        .flat_map(|entry| [reach(entry, -1.0), reach(entry, 1.0)]);
    let scale = Scale::covering(Unit::Plain, reaches.chain([0.0]));
    let unit = |name| html! { @if let Some(unit) = about.units.get(name) { small { (unit) } } };
    let counts_failures = standings
        .entries
        .iter()
        .any(|entry| entry.counted > entry.dives - entry.failure_count);
    html! {
        section.card #breakdown {
            h2 { "The average " (about.terms.trial) }
            p {
                "Plain means over all scenarios, so those with large figures count for more."
                @if stacked.len() > 1 { " Losses lie to the left of 0." }
                @if counts_failures { " The means include failed " (about.terms.trial) "s, with the figures that they count as, so a figure here may be the result of a failure." }
            }
            div.scroll { table.pinned {
                thead { tr {
                    th { "Entry" }
                    @if !stacked.is_empty() { th.bars { (axis(scale)) } }
                    th.number { (heading(&about.terms.value)) (unit(&about.terms.value)) }
                    @for (index, name) in about.columns.iter().enumerate() { th.number {
                        @if let Some((.., series)) = stacked.iter().find(|column| column.0 == index) { span.swatch style=(series.style()) {} }
                        (heading(name)) (unit(name))
                    } }
                    th.number { "Time" }
                } }
                tbody { @for entry in &standings.entries { tr {
                    @let mean = |mean: f64| if entry.counted > 0 { number(mean) } else { MISSING.into() };
                    th { (entry.candidate.label) }
                    @if !stacked.is_empty() { td.bars {
                        (stacked_bar(scale, stacked.iter().map(|&(index, sign, series)| {
                            let value = entry.column_means[index];
                            (sign * value, series, format!("{}: {}", heading(&about.columns[index]), mean(value)))
                        })))
                    } }
                    td.number { strong { (mean(entry.mean_value)) } }
                    @for &column in &entry.column_means { td.number { (mean(column)) } }
                    td.number { (duration(entry.seconds_per_dive)) }
                } } }
            } }
        }
    }
}

pub(super) fn losses(standings: &Standings) -> Markup {
    let about = &standings.description;
    let entries = || super::leading(standings).filter(|it| !it.1.losses.by_item.is_empty());
    let rows = Vec::from_iter(
        entries().map(|(_, it)| (it.candidate.label.as_str(), &*it.losses.by_cause)),
    );
    html! { @if !rows.is_empty() {
        section.card #losses {
            h2 { "Where points are lost" }
            p { "The gap between each entry’s " (about.terms.measure) " and 100%, by cause, and then its largest parts. losses.csv has all of them." }
            (losses::by_cause(about, "Entry", &rows))
            div.multiples style="--least:520px" { @for (place, entry) in entries() { div {
                h3 { (label(place, entry)) }
                (losses::largest(about, &entry.losses, |_, dive| Some(dive.replay.as_ref()?.path.clone())))
            } } }
        }
    } }
}

pub(crate) fn failures(standings: &Standings) -> Markup {
    let failed: Vec<_> = standings
        .entries
        .iter()
        .enumerate()
        .filter(|(_, entry)| entry.failure_count > 0)
        .collect();
    html! { @if !failed.is_empty() {
        section.card #failures {
            h2 { "Failures" }
            @for (place, entry) in failed {
                h3 { (label(place, entry)) }
                (failure_groups(&standings.description, entry, |it| [it.first.message.clone(), it.first.command.clone()]))
            }
        }
    } }
}

/// The first failure of each kind, with the message and the command that `show` gives.
pub(super) fn failure_groups(
    about: &Description,
    entry: &Standing,
    show: impl Fn(&FailureGroup) -> [String; 2],
) -> Markup {
    let dives = |number| count(number, &about.terms.trial);
    let ungrouped =
        entry.failure_count - entry.failure_groups.iter().map(|it| it.count).sum::<u64>();
    html! {
        p.note { (dives(entry.failure_count)) " failed. Failures that differ only in numbers, such as when they came, are shown once." }
        @for group in &entry.failure_groups { div.failure {
            strong { (dives(group.count)) } " in " (count(group.scenarios.len() as u64, "scenario"))
            ", first on " (about.scenarios[group.first.scenario].label) ", seed " (group.first.seed)
            @let [message, command] = show(group);
            pre { (message) }
            (report::command(&command))
        } }
        @if ungrouped > 0 { p.failure { (dives(ungrouped)) " failed in yet other ways." } }
    }
}

pub(super) fn extremes(standings: &Standings) -> Markup {
    let about = &standings.description;
    html! {
        section.card #extremes {
            h2 { "Best and worst " (about.terms.trial) "s" }
            @for (place, entry) in standings.entries.iter().enumerate().filter(|(_, entry)| entry.worst.is_some()) {
                h3 { (label(place, entry)) }
                div.multiples style="--least:420px" {
                    @if let Some(dive) = &entry.best { (extreme(about, "Best", dive)) }
                    @if let Some(dive) = &entry.worst { (extreme(about, "Worst", dive)) }
                }
            }
        }
    }
}

pub(crate) fn extreme(about: &Description, title: &str, dive: &Dive) -> Markup {
    let replay = dive.replay.as_ref().map(|it| it.path.as_str());
    html! { div.note { (dive_facts(about, title, dive, replay)) (report::command(&dive.command)) } }
}

/// Describes a dive by its result, or by its failure and what that counts as. The text links to the
/// `address` of the dive's replay, if it has one.
pub(super) fn dive_facts(
    about: &Description,
    title: &str,
    dive: &Dive,
    address: Option<&str>,
) -> Markup {
    let terms = &about.terms;
    let figure = |name: &str, figure: f64| match about.units.get(name) {
        Some(unit) => format!("{name} {} {unit}", number(figure)),
        None => format!("{name} {}", number(figure)),
    };
    let result = |value: f64| match &terms.weight {
        Some(weight) => format!(
            "{} {} ({}, {})",
            terms.measure,
            Unit::of(terms).level(value / dive.weight),
            figure(&terms.value, value),
            figure(weight, dive.weight)
        ),
        None => figure(&terms.value, value),
    };
    let place = format!(
        "on {}, seed {}",
        about.scenarios[dive.scenario].label, dive.seed
    );
    html! {
        strong { (title) } ": "
        @if let Some(failure) = &dive.failure {
            span.bad { "failed" } " " (place) "."
            @if !dive.value.is_nan() { " Played out, it came to " (result(dive.value)) "." }
            @if let Some(counted) = failure.counted_value.filter(|&counted| counted != dive.value) {
                " It counts as " (result(counted)) "."
            }
        } @else {
            (result(dive.value)) ", " (place) "."
        }
        @if let Some((replay, address)) = dive.replay.as_ref().zip(address) {
            " " a href=(address) { "Watch it" }
            @if !replay.is_faithful { " (played again for the replay, it ended otherwise)" }
        }
    }
}
