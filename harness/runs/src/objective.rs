use isnork_parameters::Values;
use serde::{Deserialize, Serialize};

use crate::{Candidate, Description, Goal, HomeFile, Loss, Played, Scenario};

/// A noisy, seeded simulation that scores candidates.
pub trait Objective: Sync {
    /// The scenarios, the goal and the game's words.
    fn describe(&self) -> Description;

    /// Plays every candidate on one scenario and seed, and returns their outcomes in order.
    ///
    /// The result must depend on the arguments alone. The candidates come together so that what
    /// the seed fixes can be computed once, in an order that varies with the seed. A panic, or a value that is not finite, becomes a
    /// failed outcome. Their values have no cases, unless [`Description::resolving_cases`].
    fn evaluate(&self, candidates: &[Candidate], scenario: usize, seed: u64) -> Trial;

    /// False for a candidate whose results depend on more than the arguments. Neither a resumed
    /// run nor a cluster's worker is then expected to repeat them.
    fn is_repeatable(&self, _candidate: &Candidate) -> bool {
        true
    }

    /// The shell command that plays one dive again. See [`shell_quote`](crate::shell_quote).
    fn command(&self, candidate: &Candidate, scenario: usize, seed: u64) -> String {
        let strategy = &candidate.strategy;
        let values = candidate.values.assignments().join(" ");
        format!("{strategy} on scenario {scenario}, seed {seed} {values}")
    }

    /// The same for the candidate's authors, who have their own files and no others.
    fn home_command(&self, candidate: &Candidate, scenario: usize, seed: u64) -> String {
        self.command(candidate, scenario, seed)
    }

    /// Returns the files that [`Self::home_command`] names, other than the candidate's own. Two files
    /// with the same name must have the same text.
    fn home_files(&self, _candidate: &Candidate, _scenario: usize) -> Vec<HomeFile> {
        Vec::new()
    }

    /// Plays a few of one candidate's dives again, where it cannot break the game's rules, and says
    /// what is wrong if their values differ.
    fn audit(&self, _dives: &[Played]) -> Option<String> {
        None
    }

    /// Plays one dive again, and returns an HTML page that replays it, and its value. There is none
    /// if the game has no such page. Handouts copy the page, so any message on it must have passed a
    /// [`FolderFilter`](crate::FolderFilter).
    fn record(&self, _: &Candidate, _scenario: usize, _seed: u64) -> Option<(String, f64)> {
        None
    }
}

/// The result of playing some candidates on one scenario and seed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trial {
    /// What the values are measured against, such as the highest possible score.
    pub weight: f64,
    /// One for each candidate.
    pub outcomes: Vec<Outcome>,
    /// Why the machine could not play it, if it could not.
    #[serde(skip)]
    pub(crate) abort: Option<String>,
    /// Its job's note, if it comes from a journal.
    #[serde(skip)]
    pub(crate) note: String,
}

impl Trial {
    /// A trial of weight 1.
    pub fn new(outcomes: Vec<Outcome>) -> Self {
        Self {
            weight: 1.0,
            outcomes,
            abort: None,
            note: String::new(),
        }
    }

    /// The machine could not play the trial, through no fault of the candidates. The run stops
    /// with this message, and a resumed run plays the trial again.
    pub fn aborted(message: impl Into<String>) -> Self {
        Self {
            abort: Some(message.into()),
            ..Self::new(Vec::new())
        }
    }

    /// Sets the weight, which is 0 or more.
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
    /// Its value, unless it failed or took no part.
    pub value: Option<f64>,
    /// Why it failed, if it did.
    pub failure: Option<String>,
    /// One figure for each of the [`Description::columns`].
    pub columns: Vec<f64>,
    /// The time it took.
    pub seconds: Option<f64>,
    /// The command that repeats a failure, under the options in force when it happened.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// The parts of the gap between its value and the trial's weight.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub losses: Vec<Loss>,
    /// What a failure may count as, in a game that can go on without the candidate.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub aftermath: Option<Box<Aftermath>>,
}

/// The results of a dive that failed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Aftermath {
    /// At the end, where the candidate did nothing after its failure.
    pub played_out: Outcome,
    /// At the failure.
    pub so_far: Outcome,
}

impl Outcome {
    /// The candidate played to the end.
    pub fn new(value: f64) -> Self {
        Self {
            value: Some(value),
            ..Self::default()
        }
    }

    /// The candidate failed. Without an [`Self::aftermath`], it then ranks below all that never did.
    pub fn failed(message: impl Into<String>) -> Self {
        Self {
            failure: Some(message.into()),
            ..Self::default()
        }
    }

    /// The candidate took no part, as when a line-up is drawn from a tournament's entries.
    pub fn absent() -> Self {
        Self::default()
    }

    /// Adds the game's own figures.
    #[must_use]
    pub fn columns(mut self, figures: impl IntoIterator<Item = f64>) -> Self {
        self.columns = figures.into_iter().collect();
        self
    }

    /// Gives this candidate's own time. Without it, the trial's time is shared evenly.
    #[must_use]
    pub fn seconds(mut self, seconds: f64) -> Self {
        self.seconds = Some(seconds);
        self
    }

    /// The value that a replay of it ends with.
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

    /// Whether the candidate took no part.
    pub fn is_absent(&self) -> bool {
        self.value.is_none() && self.failure.is_none()
    }
}

/// An [`Objective`] with one scenario, made from a function of the values and a seed.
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
