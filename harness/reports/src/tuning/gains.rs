//! The answer's gain over the start, both as the run went on and in each scenario.

use maud::{Markup, html};
use tuner::{Comparison, Tuning};

use super::lookup::answer_heading;
use super::scenarios::{ScenarioRow, scenario_rows};
use crate::chart::{Line, Plot, Point, Scale, Series, axis, gain_bar};
use crate::figures::{Unit, count, has_interval};

const VALIDATION: Series = Series(0);
const FINAL_TEST: Series = Series(1);

/// The progress chart spans at least this many dives, so that its ticks are whole numbers.
const LEAST_DIVES_SPANNED: u64 = 5;

/// Renders a chart of the gain against the number of dives spent.
pub(super) fn progress(tuning: &Tuning) -> Markup {
    let test = tuning.test.filter(|test| test.gain.mean.is_finite());
    html! {
        section.card #progress {
            h2 { "Progress" }
            p {
                "The chart shows how much better than the start the search's answer was as the "
                "run went on, with 95% intervals. A validation is a check during the search. Like "
                "the final test, it is played on seeds that the search does not use."
            }
            div.legend {
                (VALIDATION.label("Validation"))
                @if test.is_some() { (FINAL_TEST.label("Final test")) }
            }
            (progress_plot(tuning, test).render())
        }
    }
}

/// Returns a plot of the gain over the start against the dives spent. A line joins the validations,
/// which are checks made during the search. The final test, if there is one, is a separate point.
fn progress_plot(tuning: &Tuning, test: Option<Comparison>) -> Plot {
    let terms = &tuning.description.terms;
    let unit = Unit::of(terms);

    // The line begins at the start, which has no gain over itself.
    let mut validation_points = vec![Point {
        x: 0.0,
        y: 0.0,
        interval: Some([0.0, 0.0]),
        tip: "The start".into(),
    }];
    let mut gains = Vec::new();
    for validation in &tuning.validations {
        let comparison = validation.comparison;
        gains.push(comparison.gain);
        if comparison.gain.mean.is_finite() {
            validation_points.push(progress_point(
                tuning,
                "Validation",
                validation.dives,
                comparison,
            ));
        }
    }
    let mut test_points = Vec::new();
    if let Some(test) = test {
        gains.push(test.gain);
        test_points.push(progress_point(
            tuning,
            "Final test",
            tuning.dives_used,
            test,
        ));
    }

    let last_dive = tuning.dives_used.max(LEAST_DIVES_SPANNED);
    let x = Scale::covering(Unit::Plain, [0.0, last_dive as f64]);
    Plot {
        title: format!("Gain in {}{}", terms.measure, unit.difference_clause()),
        x_name: format!("{}s spent", terms.trial),
        x,
        x_ticks: x.ticks().collect(),
        y: Scale::for_gains(unit, gains.into_iter()),
        backdrop: Markup::default(),
        lines: vec![
            Line {
                series: VALIDATION,
                points: validation_points,
            },
            Line {
                series: FINAL_TEST,
                points: test_points,
            },
        ],
    }
}

/// Returns the point for a comparison with the start that was made after this many `dives`.
fn progress_point(tuning: &Tuning, name: &str, dives: u64, comparison: Comparison) -> Point {
    let terms = &tuning.description.terms;
    let unit = Unit::of(terms);
    let gain = comparison.gain;
    Point {
        x: dives as f64,
        y: gain.mean,
        interval: if has_interval(gain) {
            Some([gain.low, gain.high])
        } else {
            None
        },
        tip: format!(
            "{name} after {}\n{} against {} for the start\nGain {} ({})",
            count(dives, &terms.trial),
            unit.level(comparison.tuned),
            unit.level(comparison.start),
            unit.difference(gain.mean),
            unit.difference_interval(gain),
        ),
    }
}

/// Renders the results of the final test in each scenario, unless the answer is the start.
pub(super) fn by_scenario(tuning: &Tuning) -> Markup {
    let rows = scenario_rows(tuning);
    if rows.is_empty() || *tuning.answer() == tuning.start {
        return Markup::default();
    }
    let unit = Unit::of(&tuning.description.terms);
    let scale = Scale::for_gains(unit, rows.iter().map(|row| row.test.gain));
    html! {
        section.card #scenarios {
            @if tuning.rejected.is_some() {
                h2 { "The rejected answer, by scenario" }
                p {
                    "The start is kept. These are the results of the values in rejected.toml, "
                    "which the final test turned down."
                }
            } @else {
                h2 { "Gain by scenario" }
            }
            p {
                "The table shows the " (tuning.description.terms.measure) " in the final test, "
                "and the gain" (unit.difference_clause()) ". "
                "A hollow marker shows a gain that may be only noise."
            }
            div.scroll {
                table.dense.folded {
                    thead {
                        tr {
                            th { "Scenario" }
                            th.number { "Start" }
                            th.number { (answer_heading(tuning)) }
                            th.number { "Gain" }
                            th.number { "95% interval" }
                            th.bars { (axis(scale)) }
                        }
                    }
                    tbody { @for row in &rows { (scenario_row(row, unit, scale)) } }
                }
            }
        }
    }
}

fn scenario_row(row: &ScenarioRow, unit: Unit, scale: Scale) -> Markup {
    let gain = row.test.gain;
    html! {
        tr {
            th { (row.label) }
            td.number { (unit.level(row.test.start)) }
            td.number { (unit.level(row.test.tuned)) }
            td.number { strong { (unit.difference(gain.mean)) } }
            td.number.muted { (unit.difference_interval(gain)) }
            td.bars {
                @if gain.mean.is_finite() { (gain_bar(scale, gain)) }
            }
        }
    }
}
