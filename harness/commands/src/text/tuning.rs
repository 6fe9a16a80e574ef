//! A tuning run's result in words.

use isnork_reports::figures::{Unit, count, few_differ, value};
use isnork_reports::tuning::{Findings, Notable, ScenarioRow, scenario_rows};
use tuner::{Bound, Comparison, Goal, Tuning, Verdict};

use super::{change, failures, left_out, suite_line, table};

/// With more scenarios than this, the terminal shows those that gained most and least.
const MOST_SCENARIOS_SHOWN: usize = 8;

pub(super) fn warnings(tuning: &Tuning) -> Vec<String> {
    let is_complete = tuning.verdict != Verdict::Unfinished && tuning.failure_count == 0;
    let is_left_out = |&it: &usize| is_complete && tuning.by_scenario[it].is_none();
    let about = &tuning.description;
    let mut warnings = left_out(
        about,
        &Vec::from_iter((0..tuning.by_scenario.len()).filter(is_left_out)),
    );
    warnings.extend(failures(
        about,
        &tuning.strategy,
        tuning.failure_count,
        &tuning.failures,
    ));
    warnings
}

pub(super) fn paragraphs(tuning: &Tuning) -> Vec<String> {
    let (about, unit) = (&tuning.description, Unit::of(&tuning.description.terms));
    let findings = Findings::new(tuning);
    let dives = count(tuning.dives_used, &about.terms.trial);
    let mut parts = vec![
        format!(
            "Tuned `{}` on {} with {dives}.",
            tuning.strategy,
            suite_line(about)
        ),
        verdict(tuning, &findings, unit),
    ];
    if tuning.verdict != Verdict::Unfinished && !tuning.is_outranked {
        parts.extend((!findings.notable.is_empty()).then(|| parameters(&findings.notable, unit)));
        parts.extend([&findings.cases, &findings.edits, &findings.remarks].map(|it| it.join("\n")));
        if tuning.best != tuning.start && tuning.by_scenario.len() > 1 {
            parts.push(scenario_gains(tuning, unit));
        }
    }
    parts.retain(|part| !part.is_empty());
    parts
}

fn verdict(tuning: &Tuning, findings: &Findings, unit: Unit) -> String {
    let about = &tuning.description;
    let answer = if tuning.rejected.is_some() {
        "rejected answer"
    } else {
        "tuned"
    };
    let line = |test: &Comparison| {
        format!(
            "start {}, {answer} {}, gain {}{} (95% interval {}{})",
            unit.level(test.start),
            unit.level(test.tuned),
            unit.difference(test.gain.mean),
            unit.difference_suffix(),
            unit.difference_interval(test.gain),
            few_differ(test.gain).map_or(String::new(), |few| format!("; {few}"))
        )
    };
    let kept = match tuning.is_outranked {
        true => {
            "best.toml, curves.csv, summary.json and the report keep the earlier, tested result"
        }
        false => "best.toml keeps the start",
    };
    let Some(test) = &tuning.test else {
        return format!(
            "Unfinished, so nothing new is tested: {kept}. provisional.toml holds the latest values that led in validation."
        );
    };
    let direction = if about.goal == Goal::Lower {
        " (lower is better)"
    } else {
        ""
    };
    let mut lines = vec![format!(
        "On untouched seeds, the {}{direction}:\n  {}",
        about.terms.measure,
        line(test)
    )];
    lines.extend(tuning.held_out_test.iter().map(|test| {
        format!(
            "In the {} held out of the search:\n  {}",
            count(tuning.held_out.len() as u64, "scenario"),
            line(test)
        )
    }));
    if tuning.is_outranked {
        lines.push(format!("That proves no gain, so {kept}."));
    } else if tuning.verdict != Verdict::Improved || tuning.test_failures != [0; 2] {
        lines.push(findings.verdict.clone());
    }
    lines.extend(tuning.rejected.iter().map(|rejected| {
        let values = rejected
            .values
            .iter()
            .zip(tuning.start.iter())
            .filter(|(own, start)| own.1 != start.1);
        let changes = Vec::from_iter(
            values.map(|((parameter, own), _)| format!("{} {}", parameter.name, value(own))),
        );
        format!("That answer is in rejected.toml: {}.", changes.join(", "))
    }));
    lines.join("\n")
}

fn parameters(notable: &[Notable], unit: Unit) -> String {
    let heading = [
        "parameter",
        "start",
        "tuned",
        "",
        "lost if put back",
        "as good as the best",
        "",
    ];
    let row = |notable: &Notable| {
        let finding = notable.finding;
        let unmeasured = if finding.start == finding.tuned {
            "unchanged"
        } else {
            "not measured"
        };
        let note = match finding.at_bound {
            Some(Bound::Low) => "at its lower bound",
            Some(Bound::High) => "at its upper bound",
            None => "",
        };
        vec![
            finding.parameter.name.clone(),
            value(&finding.start),
            notable.tuned.clone(),
            finding.parameter.unit.clone(),
            (finding.loss).map_or(unmeasured.to_owned(), |loss| change(unit, loss)),
            notable.as_good.clone(),
            note.to_owned(),
        ]
    };
    let rows = [heading.map(str::to_owned).to_vec()]
        .into_iter()
        .chain(notable.iter().map(row));
    table("<>><><<", &Vec::from_iter(rows))
}

fn scenario_gains(tuning: &Tuning, unit: Unit) -> String {
    let has_cases = !tuning.best.cases().is_empty();
    let row = |ScenarioRow {
                   label, cases, test, ..
               }| {
        let figures = [
            label.to_owned(),
            unit.level(test.start),
            unit.level(test.tuned),
            change(unit, test.gain),
        ];
        Vec::from_iter(figures.into_iter().chain(cases.map(|[_, case, _]| case)))
    };
    let heading = &["scenario", "start", "tuned", "gain", "case"][..4 + usize::from(has_cases)];
    let mut rows = Vec::from_iter(scenario_rows(tuning).into_iter().map(row));
    if rows.len() > MOST_SCENARIOS_SHOWN {
        let (middle, mut gap) = (3..rows.len() - 3, vec![String::new(); heading.len()]);
        gap[0] = format!("({} more in the report)", middle.len());
        rows.splice(middle, [gap]);
    }
    rows.insert(0, heading.iter().map(|&it| it.to_owned()).collect());
    table("<>>><", &rows)
}
