//! The report of a tuning run, and the findings that the terminal shares with it.

mod cases;
mod cases_section;
mod curves;
mod findings;
mod gains;
mod lookup;
mod parameters;
mod scenarios;
mod sentences;
mod summary;
mod trends;

pub use cases::{CaseTable, Feature, ScenarioValues};
pub use findings::{Findings, Notable};
pub use scenarios::{ScenarioRow, scenario_rows};
pub use sentences::{best_so_far, early_end, latest_answer};

use isnork_text::spelling;
use isnork_tournament::Failure;
use maud::{Markup, html};
use tuner::Tuning;

use crate::figures::count;
use crate::{losses, report};

/// Returns the HTML page that reports a tuning run, in the words of the game's
/// [`Description`](tuner::Description).
pub fn tuning_report(tuning: &Tuning) -> String {
    let about = &tuning.description;
    let findings = spelling::for_files(|| Findings::new(tuning));
    let body = html! {
        (summary::verdict(tuning, &findings))
        (cases_section::values_to_use(tuning))
        (summary::values(tuning, &findings))
        (curves::curves(tuning))
        (curves::interactions(tuning))
        (trends::section(tuning))
        (losses::changes(about, "Start", lookup::answer_heading(tuning), &tuning.losses))
        (gains::by_scenario(tuning))
        (cases_section::rejected_values(tuning))
        (gains::progress(tuning))
        (parameters::section(tuning))
        (failures(tuning))
        (report::footer(about))
    };
    report::frame(
        format!("{}: tuning {}", about.title, tuning.strategy),
        about,
    )
    .fact(format!("solver: {}", tuning.solver_name))
    .fact(format!("seed {}", tuning.seed))
    .markup(body)
    .render()
}

/// Renders the first failed dive, and then a collapsed list of the other failures that the run kept.
fn failures(tuning: &Tuning) -> Markup {
    if tuning.failure_count == 0 {
        return Markup::default();
    }
    let about = &tuning.description;
    let describe = |failure: &Failure| {
        html! {
            div.failure {
                (about.scenarios[failure.scenario].label) ", seed " (failure.seed)
                pre { (failure.message) }
                (report::copyable(&failure.command))
            }
        }
    };
    html! {
        section.card #failures {
            h2 { "Failures" }
            p.note { (count(tuning.failure_count, &about.terms.trial)) " failed." }
            @if let [first, others @ ..] = &tuning.failures[..] {
                (describe(first))
                @if !others.is_empty() {
                    details {
                        summary { "The next " (count(others.len() as u64, "failure")) }
                        @for failure in others { (describe(failure)) }
                    }
                }
            }
        }
    }
}
