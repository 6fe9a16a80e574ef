//! The report of a tuning run.

mod curves;
mod findings;
mod gains;
mod parameters;
mod scenarios;

pub use findings::{Findings, Notable};
pub(crate) use gains::{gain_scale, gain_series};
pub use scenarios::{ScenarioRow, scenario_rows};

use crate::figures::{MISSING, Unit, count, few_differ, heading, number, value};
use crate::report;
use maud::{Markup, html};
use tuner::{Tuning, Verdict};

/// The HTML file that reports a tuning run, in the words of its
/// [`Description`](tuner::Description).
pub fn tuning_report(tuning: &Tuning) -> String {
    let (about, findings) = (&tuning.description, Findings::new(tuning));
    report::frame(format!("{}: tuning {}", about.title, tuning.strategy), about)
        .fact(format!("solver {}", tuning.solver_name))
        .fact(format!("seed {}", tuning.seed))
        .markup(html! {
            (verdict(tuning, &findings))
            (values(tuning, &findings))
            (curves::curves(tuning))
            (curves::interactions(tuning))
            (curves::trends(tuning))
            (crate::losses::changes(about, ["Start", answer_name(tuning)], &tuning.losses))
            (gains::by_scenario(tuning))
            (gains::progress(tuning))
            (parameters::table(tuning))
            @if tuning.failure_count > 0 {
                section.card #failures { h2 { "Failures" } (report::failures(about, tuning.failure_count, &tuning.failures)) }
            }
            (report::conditions(about))
        })
        .render()
}

/// Returns the column heading for the values that the final test played against the start.
fn answer_name(tuning: &Tuning) -> &'static str {
    if tuning.rejected.is_some() {
        "Rejected"
    } else {
        "Tuned"
    }
}

fn verdict(tuning: &Tuning, findings: &Findings) -> Markup {
    let terms = &tuning.description.terms;
    let unit = Unit::of(terms);
    html! {
        section.card.verdict #verdict {
            p { (findings.verdict) }
            div.stats {
                @if let Some(test) = tuning.test {
                    div.stat { (heading(&terms.measure)) " at the start" strong #start { (unit.level(test.start)) } }
                    div.stat { (heading(&terms.measure)) " of the search's answer" strong #tuned { (unit.level(test.tuned)) } (report::which_is_better(&tuning.description)) }
                    div.stat {
                        "Gain" @if unit == Unit::Percent { ", in percentage points" }
                        strong #gain { (unit.difference(test.gain.mean)) }
                        "95% interval: " (unit.difference_interval(test.gain))
                        @if let Some(few) = few_differ(test.gain) { "; " (few) }
                    }
                }
                @if let Some(test) = tuning.held_out_test {
                    div.stat {
                        "Gain in " (count(tuning.held_out.len() as u64, "held-out scenario"))
                        strong #held-out { (unit.difference(test.gain.mean)) }
                        "95% interval: " (unit.difference_interval(test.gain))
                    }
                }
                div.stat {
                    (heading(&terms.trial)) "s spent" strong { (number(tuning.dives_used as f64)) }
                    @if tuning.budget < u64::MAX { "of " (count(tuning.budget, &terms.trial)) " allowed" }
                }
            }
        }
    }
}

/// The few parameters that mattered, and how to use the answer.
fn values(tuning: &Tuning, findings: &Findings) -> Markup {
    let unit = Unit::of(&tuning.description.terms);
    let is_finished = tuning.verdict != Verdict::Unfinished;
    html! {
        section.card #best {
            h2 { @if is_finished { "The values to use" } @else { "The provisional values" } }
            @if is_finished && !findings.notable.is_empty() {
                div.scroll { table.dense {
                    thead { tr {
                        th { "Parameter" } th.number { "Start" } th.number { "Tuned" }
                        th.number { "Lost if put back" } th.number { "As good as the best" }
                    } }
                    tbody { @for Notable { finding, tuned, as_good } in &findings.notable { tr {
                        th { code { (finding.parameter.name) } }
                        td.number.muted { (value(&finding.start)) }
                        td.number { strong { (tuned) } }
                        td.number {
                            @if let Some(loss) = finding.loss { (unit.difference(loss.mean)) small { (unit.difference_interval(loss)) } } @else { (MISSING) }
                        }
                        td.number { (as_good) }
                    } } }
                } }
            }
            @for case in &findings.cases { p { code { (case) } } }
            @for edit in &findings.edits { p { code { (edit) } } }
            @for remark in &findings.remarks { p { (remark) } }
            @if is_finished && tuning.best != tuning.start && !tuning.command.is_empty() {
                p.note { "They are in best.toml, beside this page. This plays them once, in the first scenario:" }
                (report::command(&tuning.command))
            }
            details { summary { "The whole parameter file" } (report::command(&tuning.best.to_toml())) }
        }
    }
}
