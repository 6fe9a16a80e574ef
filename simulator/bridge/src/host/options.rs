//! The time limits and other settings for running a player's processes.

use std::time::Duration;

/// How a [`Player`](crate::Player)'s processes are run. The limits are in wall-clock time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    pub(super) startup_limit: Option<Duration>,
    pub(super) turn_limit: Option<Duration>,
    pub(super) dive_limit: Option<Duration>,
    pub(super) show_stderr: bool,
    pub(super) separate_processes: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            startup_limit: Some(Self::DEFAULT_STARTUP_LIMIT),
            turn_limit: Some(Self::DEFAULT_TURN_LIMIT),
            dive_limit: None,
            show_stderr: false,
            separate_processes: false,
        }
    }
}

impl Options {
    /// Enough for `java Player.java` to compile on a busy machine.
    pub const DEFAULT_STARTUP_LIMIT: Duration = Duration::from_secs(20);
    /// Enough for a pause to collect garbage on a busy machine.
    pub const DEFAULT_TURN_LIMIT: Duration = Duration::from_secs(2);

    /// Sets the time for answering `hello`, and again for each `dive`. `None` waits for ever.
    #[must_use]
    pub fn startup_limit(self, startup_limit: Option<Duration>) -> Self {
        Self {
            startup_limit,
            ..self
        }
    }

    /// Sets the time for answering each `turn`. `None` waits for ever.
    #[must_use]
    pub fn turn_limit(self, turn_limit: Option<Duration>) -> Self {
        Self { turn_limit, ..self }
    }

    /// Sets the time for all of a team's answers in one dive. Starting a process does not count.
    /// There is no such limit by default.
    #[must_use]
    pub fn dive_limit(self, dive_limit: Option<Duration>) -> Self {
        Self { dive_limit, ..self }
    }

    /// Sets whether the processes' stderr is passed on to the host's, each line after its
    /// snorkeler and minute. If not, a [`Failure`](crate::Failure) quotes the end of it.
    #[must_use]
    pub fn show_stderr(self, show_stderr: bool) -> Self {
        Self {
            show_stderr,
            ..self
        }
    }

    /// Sets whether each snorkeler has her own process even if the player offers to play a whole
    /// team in one. That is slower, but teammates then share no variables.
    #[must_use]
    pub fn separate_processes(self, separate_processes: bool) -> Self {
        Self {
            separate_processes,
            ..self
        }
    }

    pub(super) fn time_to_start(self) -> Duration {
        self.startup_limit.unwrap_or(Duration::MAX)
    }
}
