//! The opening sections of a tuning run's report: the verdict, and the values to use.

use maud::{Markup, html};
use tuner::{Comparison, Tuning, Verdict};

use super::findings::{Findings, Notable};
use super::sentences::{early_end, latest_answer};
use crate::figures::{MISSING, Unit, count, few_differ, heading, number, value};
use crate::glossary::{self, Definition};
use crate::report;

/// Renders the verdict, with the results of the final test and the number of dives spent.
pub(super) fn verdict(tuning: &Tuning, findings: &Findings) -> Markup {
    let terms = &tuning.description.terms;
    let unit = Unit::of(terms);
    html! {
        section.card.verdict #verdict {
            p { (findings.verdict) }
            @for sentence in [latest_answer(tuning), early_end(tuning)].into_iter().flatten() {
                p { (sentence) }
            }
            div.stats {
                @if let Some(test) = tuning.test { (test_figures(tuning, test)) }
                @if let Some(test) = tuning.held_out_test {
                    div.stat {
                        "Gain in " (count(tuning.held_out.len() as u64, "held-out scenario"))
                        strong #held-out { (unit.difference(test.gain.mean)) }
                        "95% interval: " (unit.difference_interval(test.gain))
                    }
                }
                div.stat {
                    (heading(&terms.trial)) "s spent"
                    strong { (number(tuning.dives_used as f64)) }
                    // A run without a limit on its dives has the largest possible budget.
                    @if tuning.budget < u64::MAX {
                        "of " (count(tuning.budget, &terms.trial)) " allowed"
                    }
                }
            }
            (glossary::for_report(&tuning.description, own_terms(tuning)))
        }
    }
}

/// Defines the terms that only a tuning run's report uses.
fn own_terms(tuning: &Tuning) -> Vec<Definition> {
    let mut definitions = vec![
        Definition::new(
            "Start",
            "The parameter values from which the tuner started.",
        ),
        Definition::new(
            "Answer",
            "The best values that the search found. They become the tuned values if they pass the \
             final test.",
        ),
        Definition::new(
            "Final test",
            "A comparison of the answer with the start, on seeds that the search never used.",
        ),
        Definition::new(
            "Gain",
            "How much better the answer did than the start. A positive gain is always better.",
        ),
        Definition::new("Solver", "The method that chose which values to try."),
    ];
    if !tuning.held_out.is_empty() {
        definitions.push(Definition::new(
            "Held-out scenario",
            "A scenario that the search never used. A gain there shows that the tuned values also \
             work in new scenarios.",
        ));
    }
    definitions
}

/// Renders the results of the start and the answer in the final test, and the gain.
fn test_figures(tuning: &Tuning, test: Comparison) -> Markup {
    let about = &tuning.description;
    let unit = Unit::of(&about.terms);
    let measure = heading(&about.terms.measure);
    html! {
        div.stat {
            (measure) " at the start"
            strong #start { (unit.level(test.start)) }
        }
        div.stat {
            (measure) " of the search's answer"
            strong #tuned { (unit.level(test.tuned)) }
            (report::which_is_better(about))
        }
        div.stat {
            "Gain" (unit.difference_clause())
            strong #gain { (unit.difference(test.gain.mean)) }
            "95% interval: " (unit.difference_interval(test.gain))
            @if let Some(caveat) = few_differ(test.gain) { "; " (caveat) }
        }
    }
}

/// Renders the notable parameters, the advice, and the instructions for using the values.
pub(super) fn values(tuning: &Tuning, findings: &Findings) -> Markup {
    let is_finished = tuning.verdict != Verdict::Unfinished;
    let has_new_values = is_finished && tuning.best != tuning.start;
    html! {
        section.card #best {
            h2 {
                @if !is_finished {
                    "The provisional values"
                } @else if !tuning.best.cases().is_empty() {
                    "What each parameter gained"
                } @else {
                    "The values to use"
                }
            }
            @if is_finished && !findings.notable.is_empty() {
                (notable_table(tuning, &findings.notable))
                (glossary::list(&column_definitions(tuning)))
            }
            @for edit in &findings.edits { p { code { (edit) } } }
            @for remark in &findings.remarks { p { (remark) } }
            @if has_new_values && !tuning.command.is_empty() {
                p.note {
                    "The tuned values are in best.toml, in the same folder as this page. "
                    "This command plays them once, in the first scenario:"
                }
                (report::copyable(&tuning.command))
            }
            details {
                summary { "The whole parameter file" }
                (report::copyable(&tuning.best.to_toml()))
            }
        }
    }
}

fn notable_table(tuning: &Tuning, notable: &[Notable]) -> Markup {
    let unit = Unit::of(&tuning.description.terms);
    let rows = notable.iter().map(|notable| {
        let finding = notable.finding;
        html! {
            tr {
                th { code { (finding.parameter.name) } small { (finding.parameter.meaning) } }
                td.number.muted { (value(&finding.start)) }
                td.number { strong { (notable.tuned) } }
                td.number {
                    @if let Some(loss) = finding.loss {
                        (unit.difference(loss.mean))
                        small { (unit.difference_interval(loss)) }
                    } @else {
                        (MISSING)
                    }
                }
                td.number { (notable.as_good) }
            }
        }
    });
    html! {
        div.scroll {
            table.dense {
                thead {
                    tr {
                        th { "Parameter" }
                        th.number { "Start" }
                        th.number { "Tuned" }
                        th.number { "Lost if put back" }
                        th.number { "As good as the best" }
                    }
                }
                tbody { @for row in rows { (row) } }
            }
        }
    }
}

/// Returns the definitions of `Lost if put back` and `As good as the best`, which head two columns
/// in the table of tuned parameters.
fn column_definitions(tuning: &Tuning) -> [Definition; 2] {
    let terms = &tuning.description.terms;
    let lost = format!(
        "How much worse the {} would be{}, if only this parameter went back to its start value. \
         The range is the 95% interval.",
        terms.measure,
        Unit::of(terms).difference_clause()
    );
    let as_good = format!(
        "The values that did not do clearly worse than the best value. “Cannot tell” means that \
         there were too few {}s to rule out any value.",
        terms.trial
    );
    [
        Definition::new("Lost if put back", lost),
        Definition::new("As good as the best", as_good),
    ]
}
