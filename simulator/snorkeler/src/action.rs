//! What a snorkeler gives back to the engine: her action, or an error.

use isnork_protocol::Letter;
use ocean_core::Direction;
use std::error::Error;

/// What a snorkeler does in one minute. She may start a step, press a letter, or do both or
/// neither.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Action {
    /// The direction of the step to start, or `None` to wait.
    ///
    /// The step is ignored if the snorkeler is in the middle of another step. A step that would
    /// leave the grid counts as waiting.
    pub step: Option<Direction>,
    /// The letter to press on the iSnork, if any.
    pub letter: Option<Letter>,
}

impl Action {
    /// The action that starts no step and presses no letter.
    pub const WAIT: Self = Self::new(None);

    /// Returns the action that starts `step`, or waits if `step` is `None`. The action presses no
    /// letter.
    #[inline]
    pub const fn new(step: Option<Direction>) -> Self {
        Self { step, letter: None }
    }

    /// Sets the letter to press. `None` presses nothing.
    #[inline]
    #[must_use]
    pub const fn pressing(self, letter: Option<Letter>) -> Self {
        Self { letter, ..self }
    }
}

/// The error that a snorkeler returns when she cannot continue. Any such error fails the dive.
pub type Fault = Box<dyn Error + Send + Sync>;

/// A [`Fault`] that is not the strategy's doing: the computer has run out of a resource, such as
/// processes.
///
/// A run that meets this error stops, and does not count the dive against the strategy.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Shortage(pub String);
