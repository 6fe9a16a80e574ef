//! A tuning run's result, on the terminal.

use isnork_reports::figures::{Unit, count, few_differ, value};
use isnork_reports::tuning::{Findings, Notable};
use tuner::{Bound, Comparison, Goal, Tuning, Verdict};

use crate::launch::{warn_of_failures, warn_of_left_out};
use crate::output::print;
use crate::table;

/// With more scenarios than this, the terminal shows those that gained most and least.
const MOST_SCENARIOS_SHOWN: usize = 8;

/// Prints the warnings and the result.
pub(crate) fn present(tuning: &Tuning) -> anyhow::Result<()> {
    let (about, unit) = (&tuning.description, Unit::of(&tuning.description.terms));
    let is_complete = tuning.verdict != Verdict::Unfinished && tuning.failure_count == 0;
    let scenarios = 0..tuning.by_scenario.len();
    warn_of_left_out(
        about,
        scenarios.filter(|&s| is_complete && tuning.by_scenario[s].is_none()),
    );
    warn_of_failures(
        about,
        &tuning.strategy,
        tuning.failure_count,
        tuning.failures.first(),
    );

    let dives = count(tuning.dives_used, &about.terms.trial);
    let mut parts = vec![
        format!(
            "Tuned `{}` on {} with {dives}.",
            tuning.strategy,
            table::suite_line(about)
        ),
        verdict(tuning, unit),
    ];
    if tuning.verdict != Verdict::Unfinished && !tuning.is_outranked {
        let findings = Findings::new(tuning);
        parts.extend((!findings.notable.is_empty()).then(|| parameters(&findings.notable, unit)));
        parts.extend([findings.cases.join("\n"), findings.remarks.join("\n")]);
        if tuning.verdict == Verdict::Improved && tuning.by_scenario.len() > 1 {
            parts.push(scenario_gains(tuning, unit));
        }
    }
    parts.retain(|part| !part.is_empty());
    print(parts.join("\n\n"))
}

fn verdict(tuning: &Tuning, unit: Unit) -> String {
    let about = &tuning.description;
    let line = |test: &Comparison| {
        format!(
            "start {}, tuned {}, gain {}{} (95% interval {}{})",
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
    let result = format!(
        "On untouched seeds, the {}{direction}:\n  {}",
        about.terms.measure,
        line(test)
    );
    match (&tuning.rejected, tuning.verdict, &tuning.held_out_test) {
        (_, Verdict::Improved, None) => result,
        (_, Verdict::Improved, Some(test)) => format!(
            "{result}\nIn the {} held out of the search:\n  {}",
            count(tuning.held_out.len() as u64, "scenario"),
            line(test)
        ),
        (None, ..) => format!("{result}\nNo gain: the search found nothing better, so {kept}."),
        (Some(rejected), ..) => format!(
            "{result}\nNo gain: the search's answer {}, so {kept}. That answer is in rejected.toml:\n  {}",
            if rejected.failed {
                "failed in the test"
            } else {
                "was not clearly better"
            },
            line(&rejected.test)
        ),
    }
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
            (finding.loss).map_or(unmeasured.to_owned(), |loss| table::change(unit, loss)),
            notable.as_good.clone(),
            note.to_owned(),
        ]
    };
    let rows = [heading.map(str::to_owned).to_vec()]
        .into_iter()
        .chain(notable.iter().map(row));
    table::render("<>><><<", &Vec::from_iter(rows))
}

fn scenario_gains(tuning: &Tuning, unit: Unit) -> String {
    let scenarios = tuning.description.scenarios.iter().zip(&tuning.by_scenario);
    let mut tested: Vec<_> = scenarios
        .filter_map(|(scenario, test)| Some((&scenario.label, (*test)?)))
        .collect();
    tested.sort_by(|a, b| b.1.gain.mean.total_cmp(&a.1.gain.mean));
    let mut rows: Vec<Vec<String>> = (tested.into_iter())
        .map(|(label, test)| {
            vec![
                label.clone(),
                unit.level(test.start),
                unit.level(test.tuned),
                table::change(unit, test.gain),
            ]
        })
        .collect();
    if rows.len() > MOST_SCENARIOS_SHOWN {
        let middle = 3..rows.len() - 3;
        let gap = [
            format!("({} more in the report)", middle.len()),
            String::new(),
            String::new(),
            String::new(),
        ];
        rows.splice(middle, [gap.to_vec()]);
    }
    rows.insert(
        0,
        ["scenario", "start", "tuned", "gain"]
            .map(str::to_owned)
            .to_vec(),
    );
    table::render("<>>>", &rows)
}
