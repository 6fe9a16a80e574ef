//! Implements [`Objective`] for a script, so that tournaments and the tuner can evaluate it.

use isnork_bridge::Script;
use isnork_tournament::{
    Candidate, Description, Goal, Objective, Outcome, Terms, Trial, shell_quote,
};

use super::instances;

/// An objective that calls the user's script once for each candidate in a trial.
pub(super) struct ScriptObjective {
    pub script: Script,
    /// The line of `--instances` for each scenario. The list is empty without that option.
    pub instances: Vec<String>,
    pub goal: Goal,
}

impl ScriptObjective {
    /// Returns the arguments for one call of the script: `--seed`, any `--instance`, and
    /// `--NAME VALUE` for each parameter except those that an `active_when` condition switches off.
    fn arguments(&self, candidate: &Candidate, scenario: usize, seed: u64) -> Vec<String> {
        let mut words = vec!["--seed".to_owned(), seed.to_string()];
        if let Some(line) = self.instances.get(scenario) {
            words.extend(["--instance".to_owned(), line.clone()]);
        }
        for (parameter, value) in candidate.values.active() {
            words.extend([format!("--{}", parameter.name), value.to_string()]);
        }
        words
    }

    /// Returns the script's command followed by `arguments`, quoted for a shell.
    fn command_with(&self, arguments: &[String]) -> String {
        let words = self.script.words().iter().chain(arguments);
        let quoted: Vec<_> = words.map(|word| shell_quote(word)).collect();
        quoted.join(" ")
    }
}

impl Objective for ScriptObjective {
    fn describe(&self) -> Description {
        let mut about = Description::new(
            "Objective",
            self.goal,
            instances::scenarios(&self.instances),
        )
        .terms(Terms::new("call", "value", "mean value"))
        .fact("--objective", self.command_with(&[]));
        // Scripts get short seeds, because NumPy's legacy generator and R reject large ones.
        about.short_seeds = true;
        about.directory = std::env::current_dir()
            .ok()
            .map(|path| path.display().to_string());
        about
    }

    fn evaluate(&self, candidates: &[Candidate], scenario: usize, seed: u64) -> Trial {
        let mut outcomes = Vec::new();
        for candidate in candidates {
            let arguments = self.arguments(candidate, scenario, seed);
            let outcome = match self.script.call(&arguments) {
                Ok(value) => Outcome::new(value),
                // A machine that is short of resources is not the candidate's fault.
                Err(error) if error.is_shortage() => return Trial::aborted(error.to_string()),
                Err(error) => Outcome::failed(error.to_string()),
            };
            outcomes.push(outcome);
        }
        Trial::new(outcomes)
    }

    fn command(&self, candidate: &Candidate, scenario: usize, seed: u64) -> String {
        self.command_with(&self.arguments(candidate, scenario, seed))
    }
}
