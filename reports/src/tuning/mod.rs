//! The report of a tuning run.

mod gains;
mod parameters;

use crate::figures::{Unit, count, heading, number};
use crate::report;
use maud::{Markup, html};
use tuner::{Tuning, Verdict};

/// The HTML file that reports a tuning run, in the words of its
/// [`Description`](tuner::Description).
pub fn tuning_report(tuning: &Tuning) -> String {
    let about = &tuning.description;
    report::frame(format!("{}: tuning {}", about.title, tuning.strategy), about)
        .fact(format!("solver {}", tuning.solver_name))
        .fact(format!("seed {}", tuning.seed))
        .markup(html! {
            (verdict(tuning))
            (gains::progress(tuning))
            (parameters::table(tuning))
            (gains::by_scenario(tuning))
            @if tuning.failure_count > 0 {
                section.card #failures { h2 { "Failures" } (report::failures(about, tuning.failure_count, &tuning.failures)) }
            }
            section.card #best { h2 { "The values to use" } p { "As a parameter file." } (report::command(&tuning.best.to_toml())) }
            (report::conditions(about))
        })
        .render()
}

fn verdict(tuning: &Tuning) -> Markup {
    let terms = &tuning.description.terms;
    let unit = Unit::of(terms);
    html! {
        section.card.verdict #verdict {
            p { @match tuning.verdict {
                Verdict::Improved => "The tuned values beat the start in the final test, on seeds that the search never saw.",
                Verdict::NoGain => "The final test showed no clear gain, so the start is kept.",
                _ => "The run stopped before its final test, so no gain is confirmed.",
            } }
            @if let Some(rejected) = &tuning.rejected {
                p.muted {
                    "The search's answer gained " (unit.difference(rejected.test.gain.mean)) (unit.difference_suffix())
                    " (" (unit.difference_interval(rejected.test.gain)) ")"
                    @if rejected.failed { ", but it failed where the start did not" }
                    "."
                }
            }
            div.stats {
                @if let Some(test) = tuning.test {
                    div.stat { (heading(&terms.measure)) " at the start" strong #start { (unit.level(test.start)) } }
                    div.stat { (heading(&terms.measure)) " after tuning" strong #tuned { (unit.level(test.tuned)) } (report::which_is_better(&tuning.description)) }
                    div.stat {
                        "Gain" @if unit == Unit::Percent { ", in percentage points" }
                        strong #gain { (unit.difference(test.gain.mean)) }
                        "95% interval: " (unit.difference_interval(test.gain))
                    }
                }
                div.stat {
                    (heading(&terms.trial)) "s spent" strong { (number(tuning.dives_used as f64)) }
                    "of " (count(tuning.budget, &terms.trial)) " allowed"
                }
            }
        }
    }
}
