//! The files that describe a run's result. They hold nothing that depends on the machine.

use isnork_runs::Runner;
use isnork_tournament::Estimate;
use serde_json::{Value, json};

use crate::cube::Cube;
use crate::session::Session;
use crate::{Comparison, Error, Finding, Tuning};

const FORMAT_VERSION: u64 = 1;

/// Brings the counts and the findings up to date with the session and `tuning.best`.
pub(crate) fn take_stock(
    tuning: &mut Tuning,
    session: &Session,
    cube: &Cube,
    losses: &[Option<Estimate>],
) {
    tuning.dives_used = session.runner.dives();
    tuning.failure_count = session.failure_count;
    tuning.failures.clone_from(&session.failures);
    let values = tuning
        .start
        .iter()
        .zip(tuning.best.iter())
        .zip(cube.searched());
    tuning.parameters = (values.enumerate())
        .map(
            |(index, (((declared, start), (_, tuned)), searched))| Finding {
                parameter: searched.as_ref().unwrap_or(declared).clone(),
                start: start.clone(),
                tuned: tuned.clone(),
                searched: searched.is_some(),
                loss: losses.get(index).copied().flatten(),
                at_bound: cube.bound_at(index, tuned),
            },
        )
        .collect();
}

pub(crate) fn write(runner: &Runner, tuning: &Tuning) -> Result<(), Error> {
    if runner.folder().is_none() {
        return Ok(());
    }
    runner.write_file("best.toml", tuning.best.to_toml().as_bytes())?;
    match &tuning.rejected {
        Some(rejected) => {
            runner.write_file("rejected.toml", rejected.values.to_toml().as_bytes())?
        }
        None => runner.remove_file("rejected.toml")?,
    }
    Ok(runner.write_file(
        "summary.json",
        format!("{:#}\n", summary(tuning)).as_bytes(),
    )?)
}

fn summary(tuning: &Tuning) -> Value {
    let about = &tuning.description;
    let map = |pairs: &[(String, String)]| Value::from_iter(pairs.iter().cloned());
    let scenarios = about.scenarios.iter().zip(&tuning.by_scenario).map(|(scenario, test)| {
        json!({"label": scenario.label, "settings": map(&scenario.settings), "test": test.map(comparison)})
    });
    let parameters = tuning.parameters.iter().map(|finding| {
        json!({
            "name": finding.parameter.name,
            "start": finding.start,
            "tuned": finding.tuned,
            "searched": finding.searched,
            "loss": finding.loss,
            "at_bound": finding.at_bound,
        })
    });
    let validations = (tuning.validations.iter())
        .map(|validation| with(validation.comparison, "dives", validation.dives.into()));
    json!({
        "format_version": FORMAT_VERSION,
        "game": about.title,
        "goal": about.goal,
        "settings": map(&about.facts),
        "strategy": tuning.strategy,
        "solver": tuning.solver_name,
        "seed": tuning.seed,
        "budget": tuning.budget,
        "dives_used": tuning.dives_used,
        "verdict": tuning.verdict,
        "test": tuning.test.map(comparison),
        "rejected": tuning.rejected.as_ref().map(|r| with(r.test, "failed", r.failed.into())),
        "parameters": Value::from_iter(parameters),
        "losses_one_at_a_time": tuning.losses_one_at_a_time,
        "scenarios": Value::from_iter(scenarios),
        "validations": Value::from_iter(validations),
        "failure_count": tuning.failure_count,
        "failures": tuning.failures,
    })
}

fn comparison(Comparison { start, tuned, gain }: Comparison) -> Value {
    json!({
        "start_share": start,
        "tuned_share": tuned,
        "gain": gain.mean,
        "gain_low": gain.low,
        "gain_high": gain.high,
    })
}

fn with(figures: Comparison, name: &str, value: Value) -> Value {
    let mut object = comparison(figures);
    object[name] = value;
    object
}
