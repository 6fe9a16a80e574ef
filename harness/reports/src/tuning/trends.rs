//! Tables of how each parameter's best value changes with a numeric setting, such as the team size.

use maud::{Markup, html};
use tuner::{Trend, Tuning};

use super::lookup::level_gain;
use crate::figures::{Unit, number, value};

/// Renders a table for each numeric setting, such as the team size, that shows how the parameters'
/// best values change with it. A run that adapts its values to the scenario has no tables.
pub(super) fn section(tuning: &Tuning) -> Markup {
    if tuning.adapts || tuning.explanation.trends.is_empty() {
        return Markup::default();
    }
    let mut trends: Vec<_> = tuning.explanation.trends.iter().collect();
    trends.sort_by_key(|trend| &trend.setting);
    let by_setting = trends.chunk_by(|left, right| left.setting == right.setting);

    let unit = Unit::of(&tuning.description.terms);
    html! {
        section.card #trends {
            h2 { "How the best values move with the settings" }
            p {
                "Each column stands for the scenarios with one value of a setting. A bold value "
                "clearly beats the value to use in those scenarios, and is not expected to lose "
                "in any of them. Under it is its gain" (unit.difference_clause()) ". A grey value "
                "is the value to use, for which nothing better is known. If two settings always "
                "change together in the suite, their effects cannot be told apart."
            }
            div.multiples style="--least:380px" {
                @for trends in by_setting { (table(tuning, trends)) }
            }
        }
    }
}

/// Renders the parameters' best values against one setting, such as the team size. The table has a
/// row for each parameter and a column for each value of the setting.
fn table(tuning: &Tuning, trends: &[&Trend]) -> Markup {
    let first = trends[0];
    html! {
        div.scroll {
            table.dense.pinned {
                thead {
                    tr {
                        th { "Parameter" }
                        @for level in &first.levels {
                            th.number { (first.setting) " = " (number(level.setting)) }
                        }
                    }
                }
                tbody { @for trend in trends { (row(tuning, trend)) } }
            }
        }
    }
}

fn row(tuning: &Tuning, trend: &Trend) -> Markup {
    let unit = Unit::of(&tuning.description.terms);
    html! {
        tr {
            th {
                @if let Some(level) = trend.levels.first() { code { (level.curve.parameter) } }
            }
            @for level in &trend.levels {
                td.number {
                    @if let Some(gain) = level_gain(tuning, level) {
                        strong { (value(&level.best)) }
                        small {
                            (unit.difference(gain.mean)) " (" (unit.difference_interval(gain)) ")"
                        }
                    } @else {
                        span.muted { (value(&level.best)) }
                    }
                }
            }
        }
    }
}
