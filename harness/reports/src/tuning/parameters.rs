//! Each parameter's path through the search, and what it was worth.

use super::gains::{gain_scale, gain_series};
use crate::chart::{axis, interval_bar, sparkline};
use crate::figures::{MISSING, Unit, value};
use maud::{Markup, html};
use tuner::{Bound, Finding, Tuning};

pub(super) fn table(tuning: &Tuning) -> Markup {
    let terms = &tuning.description.terms;
    let unit = Unit::of(terms);
    let importance = |finding: &Finding| finding.loss.map_or(f64::NEG_INFINITY, |loss| loss.mean);
    let mut findings: Vec<_> = tuning.parameters.iter().collect();
    findings.sort_by(|a, b| {
        importance(b)
            .total_cmp(&importance(a))
            .then(b.searched.cmp(&a.searched))
    });
    let scale = gain_scale(unit, findings.iter().filter_map(|finding| finding.loss));
    let rejected = tuning.rejected.as_ref().map(|rejected| &rejected.values);
    let measured = findings.iter().any(|finding| finding.loss.is_some());
    html! {
        section.card #parameters {
            h2 { "Parameters" }
            p {
                "A path runs from the first " (terms.trial) " to the end of the search, between the parameter's bounds; the dashed line is its start. "
                @if measured {
                    "Importance is the gain that is lost by putting it back"
                    ". A hollow marker may be only noise."
                } @else {
                    "Importance is measured only when the values have changed."
                }
            }
            div.scroll { table.dense.folded {
                thead { tr {
                    th { "Name" } th.number { "Start" } th.number { @if rejected.is_some() { "Rejected" } @else { "Tuned" } } th.path { "Path" }
                    th.number { "Importance" } @if measured { th.bars { (axis(scale)) } }
                } }
                tbody { @for finding in findings { tr {
                    th { (name(finding)) }
                    td.number.muted { (value(&finding.start)) }
                    @let answer = rejected.and_then(|values| values.get(&finding.parameter.name));
                    td.number { strong { (value(answer.unwrap_or(&finding.tuned))) } small { (finding.parameter.unit) } }
                    td.path { @if finding.searched { (path(tuning, finding)) } small { (finding.parameter.kind) } }
                    @if let Some(loss) = finding.loss {
                        td.number { (unit.difference(loss.mean)) small { (unit.difference_interval(loss)) } }
                        td.bars { (interval_bar(scale, loss, gain_series(loss))) }
                    } @else {
                        td.number.muted { (MISSING) } @if measured { td.bars {} }
                    }
                } } }
            } }
        }
    }
}

fn name(finding: &Finding) -> Markup {
    html! {
        code { (finding.parameter.name) } " "
        @match finding.at_bound {
            _ if !finding.searched => span.tag { "fixed" },
            Some(bound) => span.tag.bad data-tip="There may be more to gain beyond it." {
                @if bound == Bound::Low { "at its lower bound" } @else { "at its upper bound" }
            },
            None => {},
        }
        small { (finding.parameter.meaning) }
    }
}

fn path(
    tuning: &Tuning,
    Finding {
        parameter, start, ..
    }: &Finding,
) -> Markup {
    let end = tuning.path.last().map_or(0, |last| last.dives).max(1) as f64;
    let points = tuning.path.iter().filter_map(|waypoint| {
        Some((
            waypoint.dives as f64 / end,
            parameter.position(waypoint.values.get(&parameter.name)?),
        ))
    });
    sparkline(points, parameter.position(start))
}
