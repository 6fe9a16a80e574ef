//! The stored description of a run, and the trait for the different kinds of run.

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::watched::Watched;
use crate::{Candidate, Description};

/// The version of this program.
pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The names and values of the things that a run's results depend on. A run resumes only if its
/// facts are unchanged.
///
/// Folders of format 1 store such a list, so the wording of a fact's name must not change.
pub type Facts = Vec<(String, String)>;

/// A kind of run, such as a tournament or a search, with the options that are particular to it.
pub trait Plan: Serialize + DeserializeOwned {
    /// The name of this kind of run, in the checkpoint and in messages.
    const NAME: &str;
    /// The words for [`Run::size`] in messages, such as `the budget`.
    const SIZE: &str;
    /// Whether every candidate plays every scenario [`Run::size`] times.
    ///
    /// If not, the size is a number of dives. A resumed run then replays the journal only for as
    /// long as the plan asks for the jobs that are stored there.
    const PLAYS_ALL: bool;
    /// The names of all the files that such a run may write into its folder, apart from
    /// `report.html`. A run that replaces this one removes these files, and no others.
    const RESULT_FILES: &[&str];

    /// Returns the facts about the plan and its candidates that must stay the same for a run to
    /// resume. The name of a fact about one candidate must end with ``of `LABEL` ``.
    fn facts(&self, candidates: &[Candidate]) -> Facts;
}

/// The constants and the `facts` method of a [`Plan`], with the plan's type erased.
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
    /// The version of the program that last saved the run. Another version may resume the run,
    /// provided that the revisions of the rules and the strategies in the
    /// [`description`](Self::description) are the same.
    pub version: String,
    /// The run's serialized [`Plan`]. The map has one entry, whose key is [`Plan::NAME`].
    pub(crate) kind: BTreeMap<String, Json>,
    /// The run's number of seeds, or its budget of dives. The size may grow when the run is
    /// resumed.
    pub size: u64,
    /// The candidates that take part.
    pub candidates: Vec<Candidate>,
    /// The objective's description of its game and scenarios.
    pub description: Description,
    /// The data from which a command line rebuilds the objective, if a command line started the
    /// run.
    pub setup: Option<Setup>,
    #[serde(skip)]
    pub(crate) plan: AnyPlan,
}

/// What a command line needs to rebuild a run. It does that to resume the run, to report on it, and
/// to play it on a cluster's workers. The game and the command each store their options as JSON, in
/// a shape of their own.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Setup {
    /// The game's name on the command line.
    pub game: String,
    /// The command's name, such as `tune`.
    pub command: String,
    /// The program's name or path, as it appears in printed commands.
    pub program: String,
    /// The game's options, with the contents of the files that they name.
    pub scenarios: serde_json::Value,
    /// The command's own options.
    pub options: serde_json::Value,
    /// The files that must stay unchanged for the run to resume.
    #[serde(flatten)]
    pub(crate) watched: Watched,
}

impl Setup {
    /// Records that the results of the entry `label` depend on `file`, so that the run does not
    /// resume if the file changes. A file that does not exist is ignored.
    pub fn watch(&mut self, label: &str, file: &Path) {
        self.watched.add(label, file);
    }
}

impl Run {
    /// Returns the description of a run, stamped with this program's version.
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

    /// Returns the run's plan, or `None` if the plan is not of type `P`.
    pub fn plan<P: Plan>(&self) -> Option<P> {
        P::deserialize(self.kind.get(P::NAME)?).ok()
    }

    /// Replaces the run's plan with another plan of the same type.
    pub fn set_plan<P: Plan>(&mut self, plan: &P) {
        self.kind.insert(P::NAME.to_owned(), json!(plan));
    }

    /// Returns the largest number of dives that `saved` can have played, given this run's plan and
    /// scenarios.
    pub(crate) fn max_dives_of(&self, saved: &Self) -> u64 {
        if self.plan.plays_all {
            let dives_per_seed = saved.candidates.len() * self.description.scenarios.len();
            saved.size.saturating_mul(dives_per_seed as u64)
        } else {
            saved.size
        }
    }
}
