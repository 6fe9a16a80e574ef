//! The description of a run.

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::watched::Watched;
use crate::{Candidate, Description};

pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The names and values of what results depend on. Folders of format 1 store such a list, so a name
/// keeps its wording.
pub type Facts = Vec<(String, String)>;

/// What a run does with its candidates, such as a tournament.
pub trait Plan: Serialize + DeserializeOwned {
    /// Its name in the folder and in messages.
    const NAME: &str;
    /// What [`Run::size`] is to it, such as `the budget`.
    const SIZE: &str;
    /// Whether every candidate plays every scenario [`Run::size`] times. If not, the size counts
    /// dives, and the journal is replayed only while the same jobs are asked for.
    const PLAYS_ALL: bool;
    /// The names of all the files that such a run may write into its folder, apart from
    /// `report.html`. A run that replaces this one removes these files, and no others.
    const RESULT_FILES: &[&str];

    /// What must stay as it is for a run to resume. The name of a fact about one candidate ends
    /// with ``of `LABEL` ``.
    fn facts(&self, candidates: &[Candidate]) -> Facts;
}

/// A [`Plan`], whatever its type.
#[derive(Clone, Copy, Debug)]
pub(crate) struct AnyPlan {
    pub size_name: &'static str,
    pub plays_all: bool,
    pub result_files: &'static [&'static str],
    pub facts: fn(&Run) -> Facts,
}

impl Default for AnyPlan {
    fn default() -> Self {
        Self {
            size_name: "the size",
            plays_all: true,
            result_files: &[],
            facts: |_| Facts::new(),
        }
    }
}

/// Everything that a run's results depend on. A run's folder stores it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Run {
    /// The version of the program that last saved the run. Another version may resume it: the
    /// revisions of the rules and the strategies in the [`description`](Self::description) decide that.
    pub version: String,
    /// Its [`Plan`], under that one's name.
    pub(crate) kind: BTreeMap<String, Json>,
    /// Its number of seeds or its budget, which may grow when it is resumed.
    pub size: u64,
    /// Who plays.
    pub candidates: Vec<Candidate>,
    /// The objective's account of itself.
    pub description: Description,
    /// How a command line rebuilds the objective, if one started the run.
    pub setup: Option<Setup>,
    #[serde(skip)]
    pub(crate) plan: AnyPlan,
}

/// What a command line needs to rebuild a run: to resume it, to report on it, and on a cluster's
/// workers. The game and the command each store a type of their own.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Setup {
    /// The game's name on the command line.
    pub game: String,
    /// The command's name, such as `tune`.
    pub command: String,
    /// The program, as printed commands name it.
    pub program: String,
    /// The game's options, with the contents of the files that they name.
    pub scenarios: serde_json::Value,
    /// The command's own options.
    pub options: serde_json::Value,
    #[serde(flatten)]
    pub(crate) watched: Watched,
}

impl Setup {
    /// Notes the contents of a file that this entry's results depend on, if there is such a file.
    pub fn watch(&mut self, label: &str, file: &Path) {
        self.watched.add(label, file);
    }
}

impl Run {
    /// A run of this version of the program.
    pub fn new<P: Plan>(
        plan: &P,
        size: u64,
        candidates: impl IntoIterator<Item = Candidate>,
        description: Description,
    ) -> Self {
        let facts = |run: &Self| match run.plan::<P>() {
            Some(plan) => plan.facts(&run.candidates),
            None => Facts::new(),
        };
        Self {
            version: VERSION.to_owned(),
            kind: [(P::NAME.to_owned(), json!(plan))].into(),
            size,
            candidates: candidates.into_iter().collect(),
            description,
            setup: None,
            plan: AnyPlan {
                size_name: P::SIZE,
                plays_all: P::PLAYS_ALL,
                result_files: P::RESULT_FILES,
                facts,
            },
        }
    }

    /// Its plan, if that is of this type.
    pub fn plan<P: Plan>(&self) -> Option<P> {
        P::deserialize(self.kind.get(P::NAME)?).ok()
    }

    /// Replaces its plan with another of the same type.
    pub fn set_plan<P: Plan>(&mut self, plan: &P) {
        self.kind.insert(P::NAME.to_owned(), json!(plan));
    }

    /// The most dives that `saved` has played, in this run's scenarios.
    pub(crate) fn max_dives_of(&self, saved: &Self) -> u64 {
        if self.plan.plays_all {
            let dives_per_seed = saved.candidates.len() * self.description.scenarios.len();
            saved.size.saturating_mul(dives_per_seed as u64)
        } else {
            saved.size
        }
    }
}
