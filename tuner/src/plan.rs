//! What a tuning run's folder stores of it.

use isnork_runs::{Candidate, Facts, Plan};
use serde::{Deserialize, Serialize};

/// How a tuning run searches.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Search {
    /// The seed from which the whole run follows.
    pub seed: u64,
    /// The solver's name.
    pub solver: String,
    /// For each of the start's parameters, the values that are searched, or none if it is fixed.
    pub ranges: Vec<Option<isnork_parameters::Kind>>,
    /// Whether the answer may depend on the scenario.
    pub adapts: bool,
    /// The time that it was given in place of a budget. Its size is `u64::MAX` until that fixes one.
    pub seconds: Option<f64>,
    /// The revision of the solvers that asked for the journal's trials. Those before 1 left no notes.
    pub revision: u32,
    /// The folder whose search it begins with.
    pub from: Option<String>,
    /// Whether it has taken over its own dives from another revision.
    pub is_migrated: bool,
    /// The summary of its latest result, once it has one.
    pub conclusion: Option<String>,
}

impl Plan for Search {
    const NAME: &str = "tuning";
    const SIZE: &str = "the budget";
    const PLAYS_ALL: bool = false;
    const RESULT_FILES: &[&str] = &[
        "trials.csv",
        "inherited.json",
        "best.toml",
        "rejected.toml",
        "provisional.toml",
        "curves.csv",
        "summary.json",
    ];

    fn facts(&self, candidates: &[Candidate]) -> Facts {
        let mut facts = Facts::new();
        let mut fact =
            |name: &str, value: &dyn ToString| facts.push((name.to_owned(), value.to_string()));
        for start in candidates {
            fact("the strategy", &start.strategy);
            fact("the seed", &self.seed);
            fact("the solver", &self.solver);
            if let Some(folder) = &self.from {
                fact("the run that it begins with", folder);
            }
            if self.adapts {
                fact("adapting to the scenario", &true);
            }
            for ((parameter, value), range) in start.values.iter().zip(&self.ranges) {
                let range = range
                    .as_ref()
                    .map_or("fixed".to_owned(), ToString::to_string);
                fact(&format!("the start value of `{}`", parameter.name), value);
                fact(&format!("the range of `{}`", parameter.name), &range);
            }
        }
        facts
    }
}
