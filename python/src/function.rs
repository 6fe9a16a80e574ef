//! Lets the commands evaluate a user's Python function instead of playing dives.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::ensure;
use isnork::lab::parameters::Value;
use isnork::lab::snorkeler::{Fault, Shortage};
use isnork::lab::tournament::{Description, Goal, Objective, Outcome, Scenario, Terms, Trial};
use isnork::prelude::{Candidate, Parameter, Space, Values};
use isnork_bridge::messages;
use isnork_commands::{About, Game, Options, Purpose};
use isnork_text::excerpt;
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::errors::to_fault;
use crate::gate::Gate;
use crate::source::{self, Source};

/// The name of the `Game` that wraps a user's Python function, and of that game's only strategy.
pub const NAME: &str = "function";

/// A Python function to evaluate, with its parameters and instances. The fields are read from an
/// `isnork._function.Function`.
#[derive(FromPyObject)]
pub struct Function {
    /// The function's name in Python.
    name: String,
    /// A wrapper around the function. It takes the values as JSON, the seed and the scenario's
    /// index, and returns a float.
    call: Py<PyAny>,
    /// The `isnork._function.FirstCalls` that watches the calls for a mistake in the function.
    first_calls: Py<PyAny>,
    /// The parameters' declarations as JSON. They are not used if there is a `space_file`.
    declarations: String,
    /// The TOML file that declares the parameters, if the user gave a file.
    space_file: Option<PathBuf>,
    /// The Python literal of each choice that is not a string, by parameter and then by label. For
    /// example, the label `false` has the literal `False`.
    choice_literals: HashMap<String, HashMap<String, String>>,
    /// The file that defines the function, or `None` if there is none, as in a notebook.
    source: Option<Source>,
    /// The instances, one for each scenario. The list is empty if the function takes no instance.
    instances: Vec<Instance>,
}

/// One of the problem instances on which a function is evaluated.
#[derive(FromPyObject)]
struct Instance {
    /// The instance's `repr`, which names its scenario.
    label: String,
    /// The name and value of each numeric feature.
    features: Vec<(String, f64)>,
}

impl Instance {
    fn to_scenario(&self) -> Scenario {
        let mut scenario = Scenario::new(&self.label);
        for (name, number) in &self.features {
            scenario = scenario.feature(name, *number);
        }
        let setting = ("instance".to_owned(), self.label.clone());
        scenario.settings.push(setting);
        scenario
    }
}

/// Returns the values as a JSON object. It is written by hand, so that Python's dict keeps the order
/// of the declarations.
pub fn values_json<'a>(values: impl Iterator<Item = (&'a Parameter, &'a Value)>) -> String {
    let members: Vec<_> = values
        .map(|(parameter, value)| format!("\"{}\":{}", parameter.name, json!(value)))
        .collect();
    format!("{{{}}}", members.join(","))
}

impl Function {
    /// Returns whether the function takes an instance.
    pub fn has_instances(&self) -> bool {
        !self.instances.is_empty()
    }

    /// Calls the function once, and returns its result. An exception becomes a fault.
    fn evaluate(&self, values: &Values, scenario: usize, seed: u64) -> Result<f64, Fault> {
        let values_json = values_json(values.active());
        Python::attach(|py| {
            self.call
                .call1(py, (values_json, seed, scenario))
                .and_then(|result| result.extract(py))
                .map_err(|error| to_fault(py, error))
        })
    }

    /// Returns a parameter's value as it would be written in Python code.
    fn python_literal(&self, parameter: &Parameter, value: &Value) -> String {
        if let Some(literals) = self.choice_literals.get(&parameter.name)
            && let Some(literal) = literals.get(&value.to_string())
        {
            return literal.clone();
        }
        match json!(value) {
            Json::Bool(true) => "True".to_owned(),
            Json::Bool(false) => "False".to_owned(),
            other => other.to_string(),
        }
    }
}

/// The options that a function takes in place of a game's options for scenarios.
#[derive(Clone, clap::Args, Serialize, Deserialize)]
pub struct FunctionOptions {
    /// Whether lower results are better.
    #[arg(long)]
    minimise: bool,
}

isnork_commands::impl_merge!(FunctionOptions { values: [minimise] });

/// Presents a user's Python function as a [`Game`] with a single strategy, so that commands such as
/// `tune` can evaluate it. The same type is the game's [`Objective`].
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
        source::dependencies(self.function.source.as_ref())
    }

    fn defaults(&mut self, candidate: &Candidate, _: Purpose) -> anyhow::Result<Values> {
        ensure!(
            candidate.strategy == NAME,
            "there is no strategy `{}`; with a function as the objective the only one is `{NAME}`",
            excerpt(&candidate.strategy)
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
        let instances = &self.function.instances;
        let scenarios = if instances.is_empty() {
            vec![Scenario::new("all")]
        } else {
            instances.iter().map(Instance::to_scenario).collect()
        };
        let goal = if self.options.minimise {
            Goal::Lower
        } else {
            Goal::Raise
        };

        let mut description = Description::new("Objective", goal, scenarios)
            .terms(Terms::new("call", "value", "mean value"))
            .fact(NAME, &self.function.name);
        // The function may pass its seed to `numpy.random.seed`, which refuses seeds over 32 bits.
        description.short_seeds = true;
        description
    }

    fn evaluate(&self, candidates: &[Candidate], scenario: usize, seed: u64) -> Trial {
        let _permit = self.gate.enter();
        let mut outcomes = Vec::new();
        for candidate in candidates {
            let outcome = match self.function.evaluate(&candidate.values, scenario, seed) {
                Ok(result) => Outcome::new(result),
                Err(fault) if fault.is::<Shortage>() || self.is_broken() => {
                    return Trial::aborted(fault.to_string());
                }
                Err(fault) => Outcome::failed(fault.to_string()),
            };
            outcomes.push(outcome);
        }
        Trial::new(outcomes)
    }

    fn is_broken(&self) -> bool {
        let _permit = self.gate.enter();
        Python::attach(|py| {
            let mistake = self.function.first_calls.getattr(py, "mistake");
            mistake.is_ok_and(|mistake| !mistake.is_none(py))
        })
    }

    /// Returns the Python expression that repeats one call, such as `loss({"x": 1.0}, 7)`.
    fn command(&self, candidate: &Candidate, scenario: usize, seed: u64) -> String {
        let function = &self.function;
        let items: Vec<_> = candidate
            .values
            .active()
            .map(|(parameter, value)| {
                let literal = function.python_literal(parameter, value);
                format!("\"{}\": {literal}", parameter.name)
            })
            .collect();

        let mut arguments = format!("{{{}}}, {seed}", items.join(", "));
        if let Some(instance) = function.instances.get(scenario) {
            arguments.push_str(", ");
            arguments.push_str(&instance.label);
        }
        format!("{}({arguments})", function.name)
    }
}
