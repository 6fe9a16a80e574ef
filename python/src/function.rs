//! A Python function in place of the game.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::ensure;
use isnork::lab::snorkeler::Shortage;
use isnork::lab::tournament::{Description, Goal, Objective, Outcome, Scenario, Terms, Trial};
use isnork::prelude::{Candidate, Parameter, Space, Values};
use isnork_bridge::messages;
use isnork_commands::{About, Game, Options, Purpose};
use isnork_text::excerpt;
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};

use crate::errors::fault;
use crate::gate::Gate;

/// The name of the game, and of its only strategy.
const NAME: &str = "function";

/// `isnork._function.Function`.
#[derive(FromPyObject)]
pub struct Function {
    name: String,
    /// It takes the values in JSON, the seed and the scenario's index.
    call: Py<PyAny>,
    /// The parameters in JSON, unless a file has them.
    declarations: String,
    space_file: Option<PathBuf>,
    /// For each parameter, how Python writes the labels that stand for no text.
    choices: HashMap<String, HashMap<String, String>>,
    source: crate::source::Source,
    /// Each one's label and features.
    instances: Vec<(String, Vec<(String, f64)>)>,
}

#[derive(Clone, clap::Args, Serialize, Deserialize)]
pub struct FunctionOptions {
    #[arg(long)]
    minimise: bool,
}

isnork_commands::impl_merge!(FunctionOptions { values: [minimise] });

/// It is its own objective.
#[derive(Clone)]
pub struct FunctionGame {
    pub function: Arc<Function>,
    pub gate: Arc<Gate>,
    pub options: FunctionOptions,
}

impl Game for FunctionGame {
    fn about(&self) -> About {
        About::of_one(NAME, &[NAME])
    }

    fn options(&mut self) -> &mut dyn Options {
        &mut self.options
    }

    fn inputs(&self) -> Vec<PathBuf> {
        self.function.space_file.iter().cloned().collect()
    }

    fn files(&self, _: &Candidate) -> Vec<PathBuf> {
        crate::source::files(&self.function.source)
    }

    fn defaults(
        &mut self,
        Candidate { strategy, .. }: &Candidate,
        _: Purpose,
    ) -> anyhow::Result<Values> {
        ensure!(
            strategy == NAME,
            "there is no strategy `{}`; with a function as the objective the only one is `{NAME}`",
            excerpt(strategy)
        );
        let space = match &self.function.space_file {
            Some(path) => Space::load(path)?,
            None => messages::read_parameters(&self.function.declarations)?,
        };
        Ok(space.defaults())
    }

    fn objective(&mut self, _: &[Candidate], _: Purpose) -> anyhow::Result<Box<dyn Objective>> {
        Ok(Box::new(self.clone()))
    }
}

impl Objective for FunctionGame {
    fn describe(&self) -> Description {
        let Function {
            name, instances, ..
        } = &*self.function;
        let mut scenarios = Vec::from_iter(instances.iter().map(|(label, features)| {
            let scenario = Scenario::new(label);
            let mut scenario =
                (features.iter()).fold(scenario, |it, (name, number)| it.feature(name, *number));
            scenario
                .settings
                .push(("instance".to_owned(), label.clone()));
            scenario
        }));
        if scenarios.is_empty() {
            scenarios.push(Scenario::new("all"));
        }
        let goal = [Goal::Raise, Goal::Lower][usize::from(self.options.minimise)];
        let mut about = Description::new("Objective", goal, scenarios)
            .terms(Terms::new("call", "value", "mean value"))
            .fact(NAME, name);
        // NumPy's legacy generator refuses larger ones.
        about.short_seeds = true;
        about
    }

    fn evaluate(&self, candidates: &[Candidate], scenario: usize, seed: u64) -> Trial {
        let (_pass, mut outcomes) = (self.gate.enter(), Vec::new());
        for candidate in candidates {
            let value = Python::attach(|py| {
                let pair = |(it, value): (&Parameter, _)| {
                    format!("\"{}\":{}", it.name, serde_json::json!(value))
                };
                let values = format!(
                    "{{{}}}",
                    Vec::from_iter(candidate.values.active().map(pair)).join(",")
                );
                let value = self.function.call.call1(py, (values, seed, scenario));
                (value.and_then(|it| it.extract(py))).map_err(|error| fault(py, error))
            });
            outcomes.push(match value {
                Ok(value) => Outcome::new(value),
                Err(fault) if fault.is::<Shortage>() => return Trial::aborted(fault.to_string()),
                Err(fault) => Outcome::failed(fault.to_string()),
            });
        }
        Trial::new(outcomes)
    }

    fn command(&self, candidate: &Candidate, scenario: usize, seed: u64) -> String {
        let pairs = candidate.values.active().map(|(parameter, value)| {
            let written = self
                .function
                .choices
                .get(&parameter.name)
                .and_then(|it| it.get(&value.to_string()));
            let value = written
                .cloned()
                .unwrap_or_else(|| match serde_json::json!(value) {
                    serde_json::Value::Bool(true) => "True".to_owned(),
                    serde_json::Value::Bool(false) => "False".to_owned(),
                    other => other.to_string(),
                });
            format!("\"{}\": {value}", parameter.name)
        });
        let Function {
            name, instances, ..
        } = &*self.function;
        let instance = instances.get(scenario).map(|it| format!(", {}", it.0));
        let (values, instance) = (
            Vec::from_iter(pairs).join(", "),
            instance.unwrap_or_default(),
        );
        format!("{name}({{{values}}}, {seed}{instance})")
    }
}
