//! A single dive that the results point to, such as an entry's best or worst.

use isnork_runs::Played;

use crate::{Candidate, Description, Objective, Outcome, Replay};

/// One dive that is worth watching, with the means to play it again.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dive {
    /// The index of the dive's scenario in [`Description::scenarios`].
    pub scenario: usize,
    /// The seed on which the dive was played.
    pub seed: u64,
    /// The dive's result, such as its score. If the candidate failed, this is the result after the
    /// game played the dive to its end without the candidate, or NaN if the game cannot do that.
    pub value: f64,
    /// How the dive failed, or `None` if the candidate finished it.
    pub failure: Option<DiveFailure>,
    /// The number by which the dive's value is divided to give a share. In iSnork it is the
    /// ceiling.
    pub weight: f64,
    /// The shell command that plays the dive again.
    pub command: String,
    /// The page that replays the dive, if the run's folder has such a page.
    pub replay: Option<Replay>,
}

/// The failure of a [`Dive`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DiveFailure {
    /// The error message that says what went wrong.
    pub message: String,
    /// The value that stands for this failed dive in the entry's means. It is given only for an
    /// entry's worst dive, and not if the grading takes the value from a rival.
    pub counted_value: Option<f64>,
}

impl Dive {
    /// Returns a finished dive that has no command or replay yet.
    pub(crate) fn new(scenario: usize, seed: u64, value: f64, weight: f64) -> Self {
        Self {
            scenario,
            seed,
            value,
            weight,
            failure: None,
            command: String::new(),
            replay: None,
        }
    }

    /// Returns the dive that had this outcome, which may be a failure.
    pub(crate) fn of(scenario: usize, seed: u64, outcome: &Outcome, weight: f64) -> Self {
        let value = outcome.final_value().unwrap_or(f64::NAN);
        let failure = outcome.failure.clone().map(|message| DiveFailure {
            message,
            counted_value: None,
        });
        Self {
            failure,
            ..Self::new(scenario, seed, value, weight)
        }
    }

    /// Fills in the command with which `entry` plays this dive again.
    pub(crate) fn with_command(
        self,
        objective: &dyn Objective,
        about: &Description,
        entry: &Candidate,
    ) -> Self {
        let resolved = about.resolve(std::slice::from_ref(entry), self.scenario);
        let command = objective.command(&resolved[0], self.scenario, self.seed);
        Self { command, ..self }
    }

    /// Converts this dive of `candidate` to the `Played` that is needed to record a replay of the
    /// dive or to audit it.
    pub(crate) fn played<'a>(&self, candidate: &'a Candidate) -> Played<'a> {
        Played {
            candidate,
            scenario: self.scenario,
            seed: self.seed,
            value: self.value,
        }
    }
}
