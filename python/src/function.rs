//! A Python function in place of the game.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::ensure;
use clap::Parser;
use isnork::lab::parameters::text::excerpt;
use isnork::lab::snorkeler::Shortage;
use isnork::lab::tournament::{Description, Goal, Objective, Outcome, Scenario, Terms, Trial};
use isnork::prelude::{Candidate, Parameter, Space, Values};
use isnork_bridge::messages;
use isnork_commands::{About, Experiment, Game, Purpose};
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
    source: crate::source::Source,
    /// Each one's label and features.
    instances: Vec<(String, Vec<(String, f64)>)>,
}

#[derive(Parser)]
#[command(no_binary_name = true)]
struct Args {
    #[command(subcommand)]
    command: Experiment<FunctionGame>,
}

#[derive(clap::Args, Serialize, Deserialize)]
struct Options {
    #[arg(long, alias = "minimize")]
    minimise: bool,
}

impl Function {
    /// Runs `tune`, `scan` or `tournament`.
    pub fn run(self, words: &[OsString], gate: Arc<Gate>) -> anyhow::Result<()> {
        let function = Arc::new(self);
        (Args::try_parse_from(words)?.command).run(&mut FunctionGame { function, gate })
    }
}

#[derive(Clone)]
struct FunctionGame {
    function: Arc<Function>,
    gate: Arc<Gate>,
}

impl Game for FunctionGame {
    type Scenarios = Options;

    const ABOUT: About = About {
        name: NAME,
        entries: &[NAME],
        seeds: 30,
        tuned: NAME,
        budget: 2_000,
        tournament_examples: "",
        tune_examples: "",
    };

    fn takes_parameter_files(_: &Options) -> bool {
        false
    }

    fn files(&self, _: &Options, _: &Candidate) -> Vec<PathBuf> {
        crate::source::files(&self.function.source)
    }

    fn defaults(&mut self, _: &Options, strategy: &str, _: Purpose) -> anyhow::Result<Values> {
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

    fn objective(
        &mut self,
        options: &Options,
        _: &[Candidate],
        _: Purpose,
    ) -> anyhow::Result<Box<dyn Objective>> {
        let goal = if options.minimise {
            Goal::Lower
        } else {
            Goal::Raise
        };
        Ok(Box::new(FunctionObjective(self.clone(), goal)))
    }
}

struct FunctionObjective(FunctionGame, Goal);

impl Objective for FunctionObjective {
    fn describe(&self) -> Description {
        let Function {
            name, instances, ..
        } = &*self.0.function;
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
        let mut about = Description::new("Objective", self.1, scenarios)
            .terms(Terms::new("call", "value", "mean value"))
            .fact(NAME, name);
        // NumPy's legacy generator refuses larger ones.
        about.short_seeds = true;
        about
    }

    fn evaluate(&self, candidates: &[Candidate], scenario: usize, seed: u64) -> Trial {
        let (_pass, mut outcomes) = (self.0.gate.enter(), Vec::new());
        for candidate in candidates {
            let value = Python::attach(|py| {
                let pair = |(it, value): (&Parameter, _)| {
                    format!("\"{}\":{}", it.name, serde_json::json!(value))
                };
                let values = format!(
                    "{{{}}}",
                    Vec::from_iter(candidate.values.active().map(pair)).join(",")
                );
                let value = self.0.function.call.call1(py, (values, seed, scenario));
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
            let value = match serde_json::json!(value) {
                serde_json::Value::Bool(true) => "True".to_owned(),
                serde_json::Value::Bool(false) => "False".to_owned(),
                other => other.to_string(),
            };
            format!("\"{}\": {value}", parameter.name)
        });
        let Function {
            name, instances, ..
        } = &*self.0.function;
        let instance = instances.get(scenario).map(|it| format!(", {}", it.0));
        let (values, instance) = (
            Vec::from_iter(pairs).join(", "),
            instance.unwrap_or_default(),
        );
        format!("{name}({{{values}}}, {seed}{instance})")
    }
}
