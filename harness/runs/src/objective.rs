//! The trait that a game implements to be played by a runner, and the results that it returns.

use isnork_parameters::Values;
use serde::{Deserialize, Serialize};

use crate::{Candidate, Description, Goal, HomeFile, Loss, Played, Scenario};

/// A noisy, seeded simulation that scores candidates.
pub trait Objective: Sync {
    /// Returns the game's scenarios, its goal, and the terms that reports should use.
    fn describe(&self) -> Description;

    /// Plays every candidate on one scenario and seed, and returns their outcomes in the same
    /// order.
    ///
    /// The result must depend only on the arguments. All candidates come in one call so that the
    /// objective can compute once whatever the seed determines. The runner shuffles their order
    /// from seed to seed.
    ///
    /// The runner turns a panic, or a value that is not finite, into a failed outcome. It also
    /// resolves the cases in the candidates' values for this scenario, unless the objective has
    /// opted out with [`Description::resolving_cases`].
    fn evaluate(&self, candidates: &[Candidate], scenario: usize, seed: u64) -> Trial;

    /// Returns whether the candidate always gets the same result on the same scenario and seed. If
    /// it does not, neither a resumed run nor a cluster's worker is expected to reproduce its
    /// results.
    fn is_repeatable(&self, _candidate: &Candidate) -> bool {
        true
    }

    /// Returns whether the objective has found its own code to be at fault, and has
    /// [aborted](Trial::aborted) a trial for that reason.
    ///
    /// The runner then withdraws the trials that it has played since the run began or resumed.
    /// Their failures would otherwise count against the candidates once the code is fixed.
    fn is_broken(&self) -> bool {
        false
    }

    /// Returns the shell command that plays one dive again. Quote its arguments with
    /// [`shell_quote`](crate::shell_quote).
    fn command(&self, candidate: &Candidate, scenario: usize, seed: u64) -> String {
        let strategy = &candidate.strategy;
        let values = candidate.values.assignments().join(" ");
        format!("{strategy} on scenario {scenario}, seed {seed} {values}")
    }

    /// Returns the command with which the candidate's authors can play one dive again on their own
    /// machine. They have their own files and the [`Self::home_files`], and no others.
    fn home_command(&self, candidate: &Candidate, scenario: usize, seed: u64) -> String {
        self.command(candidate, scenario, seed)
    }

    /// Returns the files that [`Self::home_command`] names, other than the candidate's own. Two files
    /// with the same name must have the same text.
    fn home_files(&self, _candidate: &Candidate, _scenario: usize) -> Vec<HomeFile> {
        Vec::new()
    }

    /// Checks that a candidate has not cheated. The objective plays a few of the candidate's dives
    /// again in a way that makes cheating impossible, and returns a message if the values differ.
    fn audit(&self, _dives: &[Played]) -> Option<String> {
        None
    }

    /// Plays one dive again, and returns an HTML page that replays it, along with the dive's value.
    /// Returns `None` if the game has no such page.
    ///
    /// The page is copied into handouts, so any message on it must have passed through a
    /// [`FolderFilter`](crate::FolderFilter).
    fn record(&self, _: &Candidate, _scenario: usize, _seed: u64) -> Option<(String, f64)> {
        None
    }
}

/// The result of playing some candidates on one scenario and seed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trial {
    /// The figure that the outcomes' values are measured against, such as the highest possible
    /// score.
    pub weight: f64,
    /// One outcome for each candidate, in the order of the candidates.
    pub outcomes: Vec<Outcome>,
    /// The reason why the machine could not play the trial, if the trial was
    /// [aborted](Self::aborted).
    #[serde(skip)]
    pub(crate) abort: Option<String>,
    /// The [note](crate::Job::note) of the trial's job. It is set only in a trial read from a
    /// journal.
    #[serde(skip)]
    pub(crate) note: String,
}

impl Trial {
    /// Returns a trial with these outcomes and a weight of 1.
    pub fn new(outcomes: Vec<Outcome>) -> Self {
        Self {
            weight: 1.0,
            outcomes,
            abort: None,
            note: String::new(),
        }
    }

    /// Returns a trial that the machine could not play, through no fault of the candidates. The run
    /// stops with this message, and a resumed run plays the trial again.
    pub fn aborted(message: impl Into<String>) -> Self {
        Self {
            abort: Some(message.into()),
            ..Self::new(Vec::new())
        }
    }

    /// Sets the weight, which must be finite and not negative.
    #[must_use]
    pub fn weight(mut self, weight: f64) -> Self {
        self.weight = weight;
        self
    }
}

/// How one candidate did in one trial.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Outcome {
    /// The candidate's value, such as its score. It is `None` if the candidate failed or took no
    /// part.
    pub value: Option<f64>,
    /// The message that says why the candidate failed, or `None` if it did not fail.
    pub failure: Option<String>,
    /// One figure for each name in [`Description::columns`].
    pub columns: Vec<f64>,
    /// The time that the dive took, in seconds.
    pub seconds: Option<f64>,
    /// For a failed dive, the command that repeats it with the options that applied when it failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// A breakdown of the gap between the value and the trial's weight, by cause.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub losses: Vec<Loss>,
    /// The results that a failed dive can be graded by, in a game that can go on without the
    /// candidate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub aftermath: Option<Box<Aftermath>>,
}

/// Two results of a failed dive, either of which a tournament may count as the dive's value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aftermath {
    /// The outcome at the normal end of the dive, with the candidate doing nothing after its
    /// failure.
    pub played_out: Outcome,
    /// The outcome at the moment of the failure.
    pub so_far: Outcome,
}

impl Outcome {
    /// Returns the outcome of a candidate that played to the end and got this value.
    pub fn new(value: f64) -> Self {
        Self {
            value: Some(value),
            ..Self::default()
        }
    }

    /// Returns the outcome of a candidate that failed. Unless the outcome is given an
    /// [`Self::aftermath`], the candidate ranks below every candidate that never failed.
    pub fn failed(message: impl Into<String>) -> Self {
        Self {
            failure: Some(message.into()),
            ..Self::default()
        }
    }

    /// Returns the outcome of a candidate that took no part in the trial. That happens when a game
    /// draws only some of a tournament's entries for each trial.
    pub fn absent() -> Self {
        Self::default()
    }

    /// Sets the game's own figures, one for each name in [`Description::columns`].
    #[must_use]
    pub fn columns(mut self, figures: impl IntoIterator<Item = f64>) -> Self {
        self.columns = figures.into_iter().collect();
        self
    }

    /// Sets the time that this candidate's dive took. An outcome without a time is given an even
    /// share of the whole trial's time.
    #[must_use]
    pub fn seconds(mut self, seconds: f64) -> Self {
        self.seconds = Some(seconds);
        self
    }

    /// Returns the value that a replay of the dive ends with. For a failed dive, that is the value
    /// at the dive's normal end, or `None` if the game did not go on after the failure.
    pub fn final_value(&self) -> Option<f64> {
        self.value
            .or_else(|| self.aftermath.as_ref()?.played_out.value)
    }

    /// Returns the minute of the dive in which the candidate failed, if that is known.
    ///
    /// A game that plays failed dives out gives the minute in the failure's message, with the words
    /// `failed in minute 7`. The message is the only place where a journal stores it.
    pub fn failure_minute(&self) -> Option<u16> {
        self.aftermath.as_ref()?;
        let (_, rest) = self.failure.as_ref()?.split_once("failed in minute ")?;
        let digits = rest
            .split(|character: char| !character.is_ascii_digit())
            .next()?;
        digits.parse().ok()
    }

    /// Returns whether the candidate took no part in the trial.
    pub fn is_absent(&self) -> bool {
        self.value.is_none() && self.failure.is_none()
    }
}

/// An [`Objective`] with one scenario, made from a function of the parameter values and a seed.
#[derive(Clone, Debug)]
pub struct FnObjective<F> {
    goal: Goal,
    function: F,
}

impl<F: Fn(&Values, u64) -> f64 + Sync> FnObjective<F> {
    /// Wraps `function`, which should draw all its randomness from the seed.
    pub fn new(goal: Goal, function: F) -> Self {
        Self { goal, function }
    }
}

impl<F: Fn(&Values, u64) -> f64 + Sync> Objective for FnObjective<F> {
    fn describe(&self) -> Description {
        Description::new("Objective", self.goal, [Scenario::new("all")])
    }

    fn evaluate(&self, candidates: &[Candidate], _: usize, seed: u64) -> Trial {
        let play = |candidate: &Candidate| Outcome::new((self.function)(&candidate.values, seed));
        Trial::new(candidates.iter().map(play).collect())
    }
}
