use std::borrow::Cow;

use isnork_parameters::Values;
use serde::{Deserialize, Serialize};

use crate::{Description, Goal, Scenario};

/// A noisy, seeded simulation that scores candidates.
pub trait Objective: Sync {
    /// The scenarios, the goal and the game's words.
    fn describe(&self) -> Description;

    /// Plays every candidate on one scenario and seed, and returns their outcomes in order.
    ///
    /// The result must depend on the arguments alone. The candidates come together so that what
    /// the seed fixes can be computed once. A panic, or a value that is not finite, becomes a
    /// failed outcome.
    fn evaluate(&self, candidates: &[Candidate], scenario: usize, seed: u64) -> Trial;

    /// The shell command that plays one dive again. See [`shell_quote`].
    fn command(&self, candidate: &Candidate, scenario: usize, seed: u64) -> String {
        let values = candidate.values.assignments().join(" ");
        format!(
            "{} on scenario {scenario}, seed {seed} {values}",
            candidate.strategy
        )
    }
}

/// A strategy with values for its parameters.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// Its name in results.
    pub label: String,
    /// The name by which the objective knows the strategy.
    pub strategy: String,
    /// The strategy's parameters.
    pub values: Values,
}

impl Candidate {
    /// A candidate labelled with its strategy's name.
    pub fn new(strategy: impl Into<String>, values: Values) -> Self {
        let strategy = strategy.into();
        Self {
            label: strategy.clone(),
            strategy,
            values,
        }
    }

    /// Sets the label.
    #[must_use]
    pub fn labelled(mut self, label: impl Into<String>) -> Self {
        self.label = label.into();
        self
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
}

impl Trial {
    /// A trial of weight 1.
    pub fn new(outcomes: Vec<Outcome>) -> Self {
        Self {
            weight: 1.0,
            outcomes,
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
}

impl Outcome {
    /// The candidate played to the end.
    pub fn new(value: f64) -> Self {
        Self {
            value: Some(value),
            ..Self::default()
        }
    }

    /// The candidate failed. It then ranks below every candidate that never did.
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

/// Quotes `word`, where needed, so that a POSIX shell reads it as one literal argument.
///
/// ```
/// assert_eq!(isnork_tournament::shell_quote("it's $5"), r"'it'\''s $5'");
/// ```
pub fn shell_quote(word: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-+=:,./@%".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else {
        format!("'{}'", word.replace('\'', r"'\''")).into()
    }
}
