//! The table of all parameters, with each one's path through the search and what changing it gained.

use maud::{Markup, html};
use tuner::{Bound, Finding, Tuning};

use super::lookup::{answer_heading, is_set_by_a_case};
use crate::chart::{Scale, axis, gain_bar, sparkline};
use crate::figures::{MISSING, Unit, value};

/// Renders the table of all a tuning run's parameters, ordered by how much changing each one
/// gained, the largest gain first.
pub(super) fn section(tuning: &Tuning) -> Markup {
    let terms = &tuning.description.terms;
    let importance = |finding: &Finding| finding.loss.map_or(f64::NEG_INFINITY, |loss| loss.mean);
    let mut findings: Vec<_> = tuning.parameters.iter().collect();
    findings.sort_by(|left, right| {
        let by_importance = importance(right).total_cmp(&importance(left));
        by_importance.then(right.searched.cmp(&left.searched))
    });

    // The table has a column of bars only if some parameter's importance was measured.
    let losses: Vec<_> = findings.iter().filter_map(|finding| finding.loss).collect();
    let bar_scale = if losses.is_empty() {
        None
    } else {
        Some(Scale::for_gains(Unit::of(terms), losses.into_iter()))
    };

    html! {
        section.card #parameters {
            h2 { "Parameters" }
            p {
                "The path shows how the search moved a parameter, from the first " (terms.trial)
                " on the left to the end of the search on the right. The box spans the "
                "parameter's bounds, and the dashed line is its start value. "
                @if bar_scale.is_some() {
                    "“Lost if put back” is the cost of returning only this parameter to its start "
                    "value" (Unit::of(terms).difference_clause()) ". "
                    "A hollow marker shows a cost that may be only noise."
                } @else {
                    "“Lost if put back” is measured only when the values have changed."
                }
            }
            div.scroll {
                table.dense.folded {
                    thead {
                        tr {
                            th { "Name" }
                            th.number { "Start" }
                            th.number { (answer_heading(tuning)) }
                            th.path { "Path" }
                            th.number { "Lost if put back" }
                            @if let Some(scale) = bar_scale { th.bars { (axis(scale)) } }
                        }
                    }
                    tbody { @for finding in findings { (row(tuning, finding, bar_scale)) } }
                }
            }
        }
    }
}

fn row(tuning: &Tuning, finding: &Finding, bar_scale: Option<Scale>) -> Markup {
    let unit = Unit::of(&tuning.description.terms);
    let parameter = &finding.parameter;
    let rejected_value = tuning
        .rejected
        .as_ref()
        .and_then(|rejected| rejected.values.get(&parameter.name));
    html! {
        tr {
            th { (name_and_tags(finding)) }
            td.number.muted { (value(&finding.start)) }
            td.number {
                strong { (value(rejected_value.unwrap_or(&finding.tuned))) }
                small { (parameter.unit) }
                @if is_set_by_a_case(tuning, finding) { small { "unless a case sets it" } }
            }
            td.path {
                @if finding.searched { (path(tuning, finding)) }
                small { (parameter.kind) }
            }
            @if let Some(loss) = finding.loss {
                td.number {
                    (unit.difference(loss.mean))
                    small { (unit.difference_interval(loss)) }
                }
            } @else {
                td.number.muted { (MISSING) }
            }
            @if let Some(scale) = bar_scale {
                td.bars {
                    @if let Some(loss) = finding.loss { (gain_bar(scale, loss)) }
                }
            }
        }
    }
}

/// Renders a parameter's name and meaning, with a tag if it was fixed or ended at a bound.
fn name_and_tags(finding: &Finding) -> Markup {
    html! {
        code { (finding.parameter.name) } " "
        @if !finding.searched {
            span.tag { "fixed" }
        } @else if let Some(bound) = finding.at_bound {
            span.tag.bad data-tip="A value beyond this bound may be even better." {
                @match bound {
                    Bound::Low => "at its lower bound",
                    Bound::High => "at its upper bound",
                }
            }
        }
        small { (finding.parameter.meaning) }
    }
}

/// Renders a small chart of how the search's best value for this parameter changed during the run.
fn path(tuning: &Tuning, finding: &Finding) -> Markup {
    let parameter = &finding.parameter;
    let search_length = tuning.path.last().map_or(0, |last| last.dives).max(1) as f64;
    let points = tuning.path.iter().filter_map(|waypoint| {
        let value = waypoint.values.get(&parameter.name)?;
        Some((
            waypoint.dives as f64 / search_length,
            parameter.position(value),
        ))
    });
    sparkline(points, parameter.position(&finding.start))
}
