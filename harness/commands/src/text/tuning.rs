//! Formats the results of `tune` as text.

use isnork_reports::figures::{Unit, count, few_differ, value};
use isnork_reports::remarks;
use isnork_reports::tuning::{
    CaseTable, Findings, Notable, early_end, latest_answer, scenario_rows,
};
use tuner::{Bound, Comparison, Goal, Rejected, Tuning, Verdict};

use super::common::{change, describe_suite, failure_warning, left_out_warnings};
use super::table::{heading_row, table};

/// If a suite has more scenarios than this, the table of the gain in each scenario leaves out its
/// middle rows.
const MOST_SCENARIOS_SHOWN: usize = 8;

/// When the table of the gain in each scenario is shortened, it keeps this many rows at the top,
/// and as many at the bottom.
const ROWS_AT_EACH_END: usize = 3;

/// The table of the tuned values in each scenario is not printed if it has more rows than this. The
/// text then refers to `report.html`.
const MOST_CASE_ROWS: usize = 32;

/// The table of the tuned values in each scenario is not printed if it has more parameters than
/// this. The text then refers to `report.html`.
const MOST_CASE_PARAMETERS: usize = 8;

/// Returns the warnings about scenarios that were left out and dives that failed.
pub(super) fn warnings(tuning: &Tuning) -> Vec<String> {
    let about = &tuning.description;
    let mut warnings = Vec::new();

    // In a finished run without failures, a scenario can lack a result only if its weight is 0.
    if tuning.verdict != Verdict::Unfinished && tuning.failure_count == 0 {
        let left_out: Vec<_> = (0..tuning.by_scenario.len())
            .filter(|&scenario| tuning.by_scenario[scenario].is_none())
            .collect();
        warnings.extend(left_out_warnings(about, &left_out));
    }
    warnings.extend(failure_warning(
        about,
        &tuning.strategy,
        tuning.failure_count,
        &tuning.failures,
    ));
    warnings
}

/// Returns the paragraphs of the results, beginning with the verdict.
pub(super) fn paragraphs(tuning: &Tuning) -> Vec<String> {
    let about = &tuning.description;
    let unit = Unit::of(&about.terms);
    let findings = Findings::new(tuning);
    let dives = count(tuning.dives_used, &about.terms.trial);
    let mut paragraphs = vec![
        format!(
            "Tuned `{}` on {} with {dives}.",
            tuning.strategy,
            describe_suite(about)
        ),
        verdict(tuning, &findings),
    ];
    paragraphs.extend(latest_answer(tuning));
    paragraphs.extend(early_end(tuning));
    // In these two situations, best.toml does not hold the values that the rest would describe.
    if tuning.verdict == Verdict::Unfinished || tuning.is_outranked {
        return paragraphs;
    }

    if !findings.notable.is_empty() {
        paragraphs.push(parameter_table(&findings.notable, unit));
        paragraphs.push(parameter_legend(tuning));
    }
    if let Some(cases) = CaseTable::new(about, &tuning.best) {
        paragraphs.push(values_by_scenario(&cases));
        paragraphs.push(cases.cases.join("\n"));
        paragraphs.extend(feature_legend(&cases));
    }
    for sentences in [&findings.edits, &findings.remarks] {
        if !sentences.is_empty() {
            paragraphs.push(sentences.join("\n"));
        }
    }
    if tuning.best != tuning.start && tuning.by_scenario.len() > 1 {
        paragraphs.push(gains_table(tuning, unit));
    }
    paragraphs
}

/// Gives the result of the final test, and says which values the run's folder keeps.
fn verdict(tuning: &Tuning, findings: &Findings) -> String {
    let about = &tuning.description;
    let kept = if tuning.is_outranked {
        "best.toml, curves.csv, summary.json and the report keep the earlier, tested result"
    } else {
        "best.toml keeps the start"
    };
    let Some(test) = &tuning.test else {
        return format!(
            "Unfinished, so nothing new is tested: {kept}. provisional.toml holds the latest \
             values that beat the start in a check during the search."
        );
    };

    let direction = if about.goal == Goal::Lower {
        " (lower is better)"
    } else {
        ""
    };
    let mut lines = vec![
        format!(
            "On untouched seeds, the {}{direction}:",
            about.terms.measure
        ),
        test_line(tuning, test),
    ];
    if let Some(held_out_test) = &tuning.held_out_test {
        let scenarios = count(tuning.held_out.len() as u64, "scenario");
        lines.push(format!("In the {scenarios} held out of the search:"));
        lines.push(test_line(tuning, held_out_test));
    }

    // The figures of a proven gain speak for themselves, unless some dives in the test failed.
    if tuning.is_outranked {
        lines.push(format!("That proves no gain, so {kept}."));
    } else if tuning.verdict != Verdict::Improved || tuning.test_failures != [0; 2] {
        lines.push(findings.verdict.clone());
    }
    if let Some(rejected) = &tuning.rejected {
        lines.push(rejected_line(tuning, rejected));
    }
    lines.join("\n")
}

/// Returns an indented line with the start's result, the answer's result and the gain.
fn test_line(tuning: &Tuning, test: &Comparison) -> String {
    let unit = Unit::of(&tuning.description.terms);
    let answer = if tuning.rejected.is_some() {
        "rejected answer"
    } else {
        "tuned"
    };
    let mut interval = unit.difference_interval(test.gain);
    if let Some(caveat) = few_differ(test.gain) {
        interval += &format!("; {caveat}");
    }
    format!(
        "  start {}, {answer} {}, gain {}{} (95% interval {interval})",
        unit.level(test.start),
        unit.level(test.tuned),
        unit.difference(test.gain.mean),
        unit.difference_suffix(),
    )
}

/// Returns a line about tuned values that the final test rejected. It says where they are stored,
/// and lists those that differ from the start values.
fn rejected_line(tuning: &Tuning, rejected: &Rejected) -> String {
    let mut changes = Vec::new();
    for ((parameter, answer), (_, start)) in rejected.values.iter().zip(tuning.start.iter()) {
        if answer != start {
            changes.push(format!("{} {}", parameter.name, value(answer)));
        }
    }
    format!("That answer is in rejected.toml: {}.", changes.join(", "))
}

/// Returns a table of the parameters that changed or clearly matter.
fn parameter_table(notable: &[Notable], unit: Unit) -> String {
    let mut rows = vec![heading_row(&[
        "parameter",
        "start",
        "tuned",
        "",
        "lost if put back",
        "as good as the best",
        "",
    ])];
    for notable in notable {
        let finding = notable.finding;
        let loss = match finding.loss {
            Some(loss) => change(unit, loss),
            None if finding.start == finding.tuned && !notable.depends_on_scenario => {
                "unchanged".to_owned()
            }
            None => "not measured".to_owned(),
        };
        let note = match finding.at_bound {
            _ if notable.depends_on_scenario => "",
            Some(Bound::Low) => "at its lower bound",
            Some(Bound::High) => "at its upper bound",
            None => "",
        };
        rows.push(vec![
            finding.parameter.name.clone(),
            value(&finding.start),
            notable.tuned.clone(),
            finding.parameter.unit.clone(),
            loss,
            notable.as_good.clone(),
            note.to_owned(),
        ]);
    }
    table("<>><><<", &rows)
}

/// Returns text that explains the figure in which results are given, such as the share, and the
/// columns of the table of parameters.
fn parameter_legend(tuning: &Tuning) -> String {
    let mut lines = Vec::new();
    lines.extend(remarks::on_measure(&tuning.description));
    lines.push(
        "Lost if put back: The cost of undoing only this change, with its 95% interval.".to_owned(),
    );
    lines.push(
        "As good as the best: The values that did not do clearly worse than the best value."
            .to_owned(),
    );
    lines.join("\n")
}

/// Returns a table of the values that each scenario gets, or refers to the report if the table
/// would be too large for a terminal.
fn values_by_scenario(cases: &CaseTable) -> String {
    if cases.scenarios.len() > MOST_CASE_ROWS || cases.parameters.len() > MOST_CASE_PARAMETERS {
        return "report.html has a table of the values to use in each scenario.".to_owned();
    }

    let mut heading = vec!["scenario".to_owned()];
    heading.extend(
        cases
            .parameters
            .iter()
            .map(|parameter| parameter.name.clone()),
    );
    heading.push("case".to_owned());

    let mut rows = vec![heading];
    for scenario in &cases.scenarios {
        let mut row = vec![scenario.label.to_owned()];
        row.extend(scenario.values.iter().cloned());
        row.push(scenario.cases.clone());
        rows.push(row);
    }
    format!(
        "The values to use in each scenario:\n{}",
        table("<>", &rows)
    )
}

/// Returns text that defines the scenario features, such as `n`, on which the tuned values depend.
/// Returns `None` if the game defines none of them.
fn feature_legend(cases: &CaseTable) -> Option<String> {
    let definitions: Vec<_> = cases
        .features
        .iter()
        .filter_map(|feature| Some(format!("  {}: {}", feature.name, feature.meaning?)))
        .collect();
    if definitions.is_empty() {
        return None;
    }
    Some(format!(
        "The cases test these features of a scenario:\n{}",
        definitions.join("\n")
    ))
}

/// Returns a table of the final test's result in each scenario, the largest gain first.
fn gains_table(tuning: &Tuning, unit: Unit) -> String {
    let heading = heading_row(&["scenario", "start", "tuned", "gain (95% interval)"]);
    let mut rows = Vec::new();
    for scenario in scenario_rows(tuning) {
        rows.push(vec![
            scenario.label.to_owned(),
            unit.level(scenario.test.start),
            unit.level(scenario.test.tuned),
            change(unit, scenario.test.gain),
        ]);
    }

    if rows.len() > MOST_SCENARIOS_SHOWN {
        let middle = ROWS_AT_EACH_END..rows.len() - ROWS_AT_EACH_END;
        let mut placeholder = vec![String::new(); heading.len()];
        placeholder[0] = format!("({} more in the report)", middle.len());
        rows.splice(middle, [placeholder]);
    }
    rows.insert(0, heading);
    table("<>>>", &rows)
}
