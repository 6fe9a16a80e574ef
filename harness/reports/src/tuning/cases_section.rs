//! The section of a tuning run's report that gives each scenario's values, when the values have
//! cases.

use isnork_parameters::Values;
use maud::{Markup, html};
use tuner::{Tuning, Verdict};

use super::cases::{CaseTable, values_of};
use crate::glossary::{self, Definition};

/// Renders each scenario's values from [`Tuning::best`], or nothing if those have no cases.
pub(super) fn values_to_use(tuning: &Tuning) -> Markup {
    let title = if tuning.verdict == Verdict::Unfinished {
        "The provisional values in each scenario"
    } else {
        "The values to use in each scenario"
    };
    section(tuning, &tuning.best, "cases", title)
}

/// Renders each scenario's values from the answer, if the final test turned down an answer that has
/// cases.
pub(super) fn rejected_values(tuning: &Tuning) -> Markup {
    let Some(rejected) = &tuning.rejected else {
        return Markup::default();
    };
    let title = "The rejected values in each scenario";
    section(tuning, &rejected.values, "rejected-cases", title)
}

fn section(tuning: &Tuning, values: &Values, id: &str, title: &str) -> Markup {
    let Some(table) = CaseTable::new(&tuning.description, values) else {
        return Markup::default();
    };
    let meanings: Vec<_> = table
        .features
        .iter()
        .filter_map(|feature| Some(Definition::of_name(feature.name, feature.meaning?)))
        .collect();
    html! {
        section.card id=(id) {
            h2 { (title) }
            p {
                "These parameters have different values in different scenarios. The parameter "
                "file chooses between the values by rules called cases, so one file serves all "
                "the scenarios."
            }
            (values_table(tuning, &table))

            h3 { "The cases" }
            ul.cases { @for case in &table.cases { li { (case) } } }

            h3 { "The features that the cases test" }
            p.note { "A feature is a number that describes a scenario." }
            (glossary::list(&meanings))
            details {
                summary { "The features of each scenario" }
                (features_table(&table))
            }
        }
    }
}

/// Renders a row of values for each scenario, under a row with the start's values. On a phone the
/// table has no headings, so each cell carries its own name in `data-name`.
fn values_table(tuning: &Tuning, table: &CaseTable) -> Markup {
    let cells = |values: &[String]| {
        html! {
            @for (parameter, value) in table.parameters.iter().zip(values) {
                td.number data-name=(parameter.name) { (value) }
            }
        }
    };
    html! {
        div.scroll {
            table.by-case.pinned {
                thead {
                    tr {
                        th { "Scenario" }
                        @for parameter in &table.parameters {
                            th.number { code { (parameter.name) } div { (parameter.unit) } }
                        }
                        th.number { "Case" }
                    }
                }
                tbody {
                    // A start that has cases of its own has no single row of values.
                    @if tuning.start.cases().is_empty() {
                        tr.start.muted {
                            th { "Start, for comparison" }
                            (cells(&values_of(&table.parameters, &tuning.start)))
                            td {}
                        }
                    }
                    @for scenario in &table.scenarios {
                        tr {
                            th { (scenario.label) }
                            (cells(&scenario.values))
                            td.number.case data-name="Case" { (scenario.cases) }
                        }
                    }
                }
            }
        }
    }
}

fn features_table(table: &CaseTable) -> Markup {
    html! {
        div.scroll {
            table.by-case.pinned {
                thead {
                    tr {
                        th { "Scenario" }
                        @for feature in &table.features { th.number { code { (feature.name) } } }
                    }
                }
                tbody {
                    @for scenario in &table.scenarios {
                        tr {
                            th { (scenario.label) }
                            @for (feature, value) in table.features.iter().zip(&scenario.features) {
                                td.number data-name=(feature.name) { (value) }
                            }
                        }
                    }
                }
            }
        }
    }
}
