//! How the measure depends on each parameter, on pairs of them, and on the settings.

use isnork_parameters::Parameter;
use maud::{Markup, html};
use tuner::{Estimate, Finding, Interaction, Trend, Tuning};

use super::findings::{as_good, curve, in_cases, level_gain};
use super::gains::gain_scale;
use crate::chart::{Cell, Curve, HeatMap, Reading, Scale, Side};
use crate::figures::{Unit, number, value};

/// Curves without a clear effect are folded away where a run has more curves than this.
const MOST_UNFOLDED: usize = 9;

fn in_units(tuning: &Tuning) -> &'static str {
    match Unit::of(&tuning.description.terms) {
        Unit::Percent => ", in percentage points",
        Unit::Plain => "",
    }
}

pub(super) fn curves(tuning: &Tuning) -> Markup {
    let terms = &tuning.description.terms;
    let mut all = Vec::from_iter(
        tuning
            .parameters
            .iter()
            .filter_map(|it| Some((it, curve(tuning, it)?))),
    );
    all.sort_by(|(_, a), (_, b)| {
        a.is_level()
            .cmp(&b.is_level())
            .then(b.depth().total_cmp(&a.depth()))
    });
    let unfolded = if all.len() > MOST_UNFOLDED {
        all.partition_point(|it| !it.1.is_level())
    } else {
        all.len()
    };
    let (shown, folded) = all.split_at(unfolded);
    // No scale is much finer than the usual one, or a flat curve's noise would look like a hill.
    let usual = shown
        .get(shown.len() / 2)
        .map_or(0.0, |(_, curve)| curve.depth());
    let floor = Estimate::new(-tuning.description.goal.sign() * usual, 0.0, 1.0);
    let plot = |&(finding, curve): &(&Finding, &tuner::Curve)| {
        let changes = curve.points.iter().map(|point| point.change);
        let mut marks = vec![("start", finding.start.clone())];
        let has_cases = in_cases(tuning, finding).next().is_some();
        let has_moved = !has_cases && finding.tuned != finding.start;
        marks.extend(has_moved.then(|| ("tuned", finding.tuned.clone())));
        let reading = |point: &tuner::CurvePoint| Reading {
            value: point.value.clone(),
            estimate: point.change,
            is_as_good_as_best: point.is_as_good_as_best,
            failures: String::new(),
        };
        let chart = Curve {
            title: curve.parameter.clone(),
            note: match curve.is_level() {
                _ if has_cases => {
                    format!("Tuned by case. As one value for all: {}.", as_good(curve))
                }
                _ if curve.is_flat => "Flat: any effect is small.".to_owned(),
                true => format!("Too few {}s to tell.", terms.trial),
                false => format!("As good as the best: {}.", as_good(curve)),
            },
            parameter: &finding.parameter,
            readings: curve.points.iter().map(reading).collect(),
            marks,
            y: gain_scale(Unit::of(terms), changes.chain([floor])),
        };
        chart.render()
    };
    html! { @if !all.is_empty() {
        section.card #curves {
            h2 { "What each parameter does" }
            p {
                "The change in " (terms.measure) (in_units(tuning)) " when one parameter alone leaves the values to use, with a 95% band. "
                "Values in green are as good as the best."
                @if !tuning.best.cases().is_empty() { " The parameter takes that value in every case, so the whole curve may lie below 0." }
                @if !tuning.held_out.is_empty() { " Held-out scenarios are not counted." }
            }
            div.multiples { @for it in shown { (plot(it)) } }
            @if !folded.is_empty() {
                details { summary { "The " (folded.len()) " curves without a clear effect" } div.multiples { @for it in folded { (plot(it)) } } }
            }
        }
    } }
}

fn parameter<'a>(tuning: &'a Tuning, name: &str) -> Option<&'a Parameter> {
    tuning
        .parameters
        .iter()
        .map(|it| &it.parameter)
        .find(|it| it.name == name)
}

pub(super) fn interactions(tuning: &Tuning) -> Markup {
    let about = &tuning.description;
    let map = |it: &Interaction| {
        let side = |index: usize| {
            Some(Side {
                parameter: parameter(tuning, &it.parameters[index])?,
                values: &it.values[index],
            })
        };
        let changes = || it.changes.iter().flatten();
        let cell = |&estimate: &Estimate| Cell {
            estimate: Some(estimate),
            ..Cell::default()
        };
        let map = HeatMap {
            title: it.parameters.join(" and "),
            note: match it.is_clear {
                true => "What one does depends on the other.",
                false => "Their effects may simply add up.",
            }
            .to_owned(),
            down: side(0)?,
            across: side(1)?,
            cells: changes().map(cell).collect(),
            scale: Scale::covering(Unit::of(&about.terms), changes().map(|it| it.mean))
                .of_differences(),
            goal: about.goal,
        };
        Some(map.render())
    };
    let maps = Vec::from_iter(tuning.explanation.interactions.iter().filter_map(map));
    html! { @if !maps.is_empty() {
        section.card #interactions {
            h2 { "The pairs that interact most" }
            p { "The change in " (about.terms.measure) (in_units(tuning)) " when both take other values. A stronger blue is better." }
            div.multiples style="--least:380px" { @for map in maps { (map) } }
        }
    } }
}

pub(super) fn trends(tuning: &Tuning) -> Markup {
    let mut trends = Vec::from_iter(tuning.explanation.trends.iter().filter(|_| !tuning.adapts));
    trends.sort_by_key(|trend| &trend.setting);
    let unit = Unit::of(&tuning.description.terms);
    let table = |same: &[&Trend]| {
        html! {
            div.scroll { table.dense {
                thead { tr {
                    th { "Parameter" }
                    @for level in &same[0].levels { th.number { (same[0].setting) " = " (number(level.setting)) } }
                } }
                tbody { @for trend in same { tr {
                    th {
                        @if let Some(level) = trend.levels.first() { code { (level.curve.parameter) } }
                    }
                    @for level in &trend.levels { td.number {
                        @if let Some(gain) = level_gain(tuning, level) {
                            strong { (value(&level.best)) } small { (unit.difference(gain.mean)) " (" (unit.difference_interval(gain)) ")" }
                        } @else { span.muted { (value(&level.best)) } }
                    } }
                } } }
            } }
        }
    };
    html! { @if !trends.is_empty() {
        section.card #trends {
            h2 { "How the best values move with the settings" }
            p {
                "A bold value clearly beats the one to use over the scenarios with that setting, and is expected to lose in none of them. "
                "Under it is its gain" (in_units(tuning)) ". Elsewhere no such value is known. Settings that change together in the suite cannot be told apart."
            }
            div.multiples style="--least:380px" { @for same in trends.chunk_by(|a, b| a.setting == b.setting) { (table(same)) } }
        }
    } }
}
