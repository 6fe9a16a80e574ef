use isnork_protocol::Letter;
use ocean_core::{Cell, Direction};
use std::error::Error;

/// What a snorkeler does in one minute.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Action {
    /// The step to start. It is ignored while under way, and counts as waiting if off the grid.
    pub step: Option<Direction>,
    /// The letter to press.
    pub letter: Option<Letter>,
}

impl Action {
    /// No step and no letter.
    pub const WAIT: Self = Self::new(None);

    /// A step, or with `None` a wait, and no letter.
    #[inline]
    pub const fn new(step: Option<Direction>) -> Self {
        Self { step, letter: None }
    }

    /// Sets the letter.
    #[inline]
    #[must_use]
    pub const fn pressing(self, letter: Option<Letter>) -> Self {
        Self { letter, ..self }
    }
}

/// Why a snorkeler cannot go on. It fails the dive.
pub type Fault = Box<dyn Error + Send + Sync>;

/// A [`Fault`] that is not hers: the host has run out of something, such as processes. A run stops
/// there, and does not count the dive.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Shortage(pub String);

/// What a snorkeler has in mind, for people who watch a replay. It has no effect on the dive.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// A few words.
    pub text: String,
    /// Where she is heading.
    pub goal: Option<Cell>,
}

impl Note {
    /// A note without a goal.
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            goal: None,
        }
    }

    /// Sets the goal.
    #[must_use]
    pub fn goal(self, goal: Option<Cell>) -> Self {
        Self { goal, ..self }
    }
}
