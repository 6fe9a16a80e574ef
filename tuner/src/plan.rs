//! The specification of a tuning run, and the part of it that the run's checkpoint stores.

use std::time::Duration;

use isnork_parameters::Kind;
use isnork_runs::{Candidate, Facts, Plan, Run};
use serde::{Deserialize, Serialize};

use crate::budget;
use crate::cube::Cube;
use crate::record::StoredValues;
use crate::solvers::REVISION;

/// Everything that defines one tuning run, whether it comes from a [`Tuner`](crate::Tuner)'s
/// settings or from a folder.
pub(crate) struct RunSpec {
    /// The description of the run that the checkpoint stores. Its size is the budget, and its only
    /// candidate is the start.
    pub run: Run,
    /// The settings specific to tuning, which `run` also holds in serialised form.
    pub plan: SearchPlan,
    /// The space that the solver searches.
    pub cube: Cube,
}

impl RunSpec {
    /// Returns the candidate that the run tries to beat.
    pub fn start(&self) -> &Candidate {
        &self.run.candidates[0]
    }

    /// Returns the time limit of a run that has not yet turned that limit into a budget of dives.
    /// Returns `None` once it has, or if the run has no time limit.
    pub fn time_to_measure(&self) -> Option<Duration> {
        if self.run.size != budget::OPEN {
            return None;
        }
        Duration::try_from_secs_f64(self.plan.seconds?).ok()
    }
}

/// The settings that only a tuning run has, and its latest result. The checkpoint stores them as
/// the plan of the [`Run`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SearchPlan {
    /// The seed from which all of the run's randomness is derived.
    pub seed: u64,
    /// The name of the solver.
    pub solver: String,
    /// The range in which each of the start's parameters is searched. A fixed parameter has `None`.
    pub ranges: Vec<Option<Kind>>,
    /// Whether the answer may give different values to different scenarios.
    pub adapts: bool,
    /// The time limit that the run was given in place of a budget, in seconds. Until the run has
    /// turned that limit into a budget of dives, its size is [`budget::OPEN`].
    pub seconds: Option<f64>,
    /// The [`REVISION`] of the solvers that asked for the trials in the journal.
    pub revision: u32,
    /// The folder of the earlier run whose search dives this run began with, if any.
    pub from: Option<String>,
    /// Whether the run was begun by another revision of the solvers, and has been
    /// [migrated](crate::migration).
    pub is_migrated: bool,
    /// The text of `summary.json` when the run last finished, or `None` if it has never finished.
    pub conclusion: Option<String>,
    /// The number of dives after which the caller ended the search, if it did. A resumed run ends
    /// its search at the same point, unless it is given a larger budget.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search_ended_at: Option<u64>,
    /// The solver's latest answer, for whoever opens the run while it plays or after it was killed.
    /// A finished run has `None`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latest: Option<StoredWaypoint>,
}

/// The stored form of a [`Waypoint`](crate::Waypoint).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StoredWaypoint {
    pub dives: u64,
    pub values: StoredValues,
}

impl SearchPlan {
    /// Returns an empty plan for the current revision of the solvers.
    pub fn current() -> Self {
        Self {
            revision: REVISION,
            ..Self::default()
        }
    }
}

impl Plan for SearchPlan {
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
        let mut add = |name: &str, value: &dyn ToString| {
            facts.push((name.to_owned(), value.to_string()));
        };
        for start in candidates {
            add("the strategy", &start.strategy);
            add("the seed", &self.seed);
            add("the solver", &self.solver);
            if let Some(folder) = &self.from {
                add("the run that it begins with", folder);
            }
            if self.adapts {
                add("adapting to the scenario", &true);
            }
            for ((parameter, value), range) in start.values.iter().zip(&self.ranges) {
                let range = match range {
                    Some(kind) => kind.to_string(),
                    None => "fixed".to_owned(),
                };
                add(&format!("the start value of `{}`", parameter.name), value);
                add(&format!("the range of `{}`", parameter.name), &range);
            }
        }
        facts
    }
}
