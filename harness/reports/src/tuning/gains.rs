//! The gain over the start: as the run went on, and in each scenario.

use super::answer_name;
use super::scenarios::{ScenarioRow, scenario_rows};
use crate::chart::{Plot, Point, Scale, Series, axis, interval_bar};
use crate::figures::{Unit, count, has_interval};
use maud::{Markup, html};
use tuner::{Comparison, Estimate, Tuning};

const VALIDATION: Series = Series(0);
const FINAL_TEST: Series = Series(1);

pub(crate) fn gain_scale(unit: Unit, gains: impl Iterator<Item = Estimate>) -> Scale {
    Scale::covering(
        unit,
        gains
            .flat_map(|gain| [gain.low, gain.mean, gain.high])
            .filter(|it| !it.is_nan())
            .chain([0.0]),
    )
    .of_differences()
}

/// Blue for a clear gain, orange for a clear loss, and hollow for noise.
pub(crate) fn gain_series(gain: Estimate) -> Series {
    match (gain.excludes_zero(), gain.mean > 0.0) {
        (true, true) => Series(0),
        (true, false) => Series(1),
        (false, _) => Series::FAINT,
    }
}

pub(super) fn progress(tuning: &Tuning) -> Markup {
    let terms = &tuning.description.terms;
    let unit = Unit::of(terms);
    let point = |name: &str,
                 dives: u64,
                 Comparison {
                     start, tuned, gain, ..
                 }: Comparison| Point {
        x: dives as f64,
        y: gain.mean,
        interval: has_interval(gain).then_some((gain.low, gain.high)),
        tip: format!(
            "{name} after {}\n{} against {}\nGain {} ({})",
            count(dives, &terms.trial),
            unit.level(tuned),
            unit.level(start),
            unit.difference(gain.mean),
            unit.difference_interval(gain),
        ),
    };
    let test = tuning.test.filter(|it| it.gain.mean.is_finite());
    let start = Point {
        x: 0.0,
        y: 0.0,
        interval: Some((0.0, 0.0)),
        tip: "The start".into(),
    };
    let checks = tuning
        .validations
        .iter()
        .filter(|check| check.comparison.gain.mean.is_finite())
        .map(|check| point("Validation", check.dives, check.comparison));
    let comparisons = tuning
        .validations
        .iter()
        .map(|check| check.comparison)
        .chain(test);
    let x = Scale::covering(Unit::Plain, [0.0, tuning.dives_used.max(5) as f64]);
    let plot = Plot {
        title: format!(
            "Gain in {}{}",
            terms.measure,
            if unit == Unit::Percent {
                ", in percentage points"
            } else {
                ""
            }
        ),
        x_name: format!("{}s spent", terms.trial),
        x,
        backdrop: Markup::default(),
        x_ticks: x.ticks().collect(),
        y: gain_scale(unit, comparisons.map(|comparison| comparison.gain)),
        lines: vec![
            (VALIDATION, [start].into_iter().chain(checks).collect()),
            (
                FINAL_TEST,
                test.map(|test| point("Final test", tuning.dives_used, test))
                    .into_iter()
                    .collect(),
            ),
        ],
    };
    html! {
        section.card #progress {
            h2 { "Progress" }
            p { "The search's answer against the start, with 95% intervals, on seeds that the search does not use. A positive gain is better." }
            div.legend { (VALIDATION.label("Validation")) @if test.is_some() { (FINAL_TEST.label("Final test")) } }
            (plot.render())
        }
    }
}

pub(super) fn by_scenario(tuning: &Tuning) -> Markup {
    let about = &tuning.description;
    let unit = Unit::of(&about.terms);
    let rows = scenario_rows(tuning);
    let scale = gain_scale(unit, rows.iter().map(|row| row.test.gain));
    html! { @if !rows.is_empty() && *tuning.answer() != tuning.start {
        section.card #scenarios {
            @if tuning.rejected.is_some() {
                h2 { "The rejected answer, by scenario" }
                p { "The start is kept. These are the results of the values in rejected.toml, which the final test turned down." }
            } @else {
                h2 { "Gain by scenario" }
            }
            p { "The figures come from the final test, with 95% intervals. A hollow marker may be only noise." }
            div.scroll { table.dense.folded {
                thead { tr {
                    th { "Scenario" } th.number { "Start" } th.number { (answer_name(tuning)) } th.number { "Gain" }
                    th.number { "Interval" } th.bars { (axis(scale)) }
                } }
                tbody { @for ScenarioRow { label, cases, test } in rows { tr {
                    th {
                        (label)
                        @for (name, text) in ["Features", "Case", "Values"].iter().zip(cases.into_iter().flatten()) { small { (name) ": " (text) } }
                    }
                    td.number { (unit.level(test.start)) }
                    td.number { (unit.level(test.tuned)) }
                    td.number { strong { (unit.difference(test.gain.mean)) } }
                    td.number.muted { (unit.difference_interval(test.gain)) }
                    td.bars { @if test.gain.mean.is_finite() { (interval_bar(scale, test.gain, gain_series(test.gain))) } }
                } } }
            } }
        }
    } }
}
