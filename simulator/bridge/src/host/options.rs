//! The time limits and other settings for running a player's processes.

use std::time::Duration;

/// The settings for running a [`Player`](crate::Player)'s processes: the time limits, whether stderr
/// is shown, and whether a team may share a process. The limits are in wall-clock time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    pub(super) startup_limit: Option<Duration>,
    pub(super) turn_limit: Option<Duration>,
    pub(super) dive_limit: Option<Duration>,
    pub(super) show_stderr: bool,
    pub(super) separate_processes: bool,
    pub(super) share_cores: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            startup_limit: Some(Self::DEFAULT_STARTUP_LIMIT),
            turn_limit: Some(Self::DEFAULT_TURN_LIMIT),
            dive_limit: None,
            show_stderr: false,
            separate_processes: false,
            share_cores: false,
        }
    }
}

impl Options {
    /// The default start-up limit. It is long enough for `java Player.java` to compile the player on
    /// a busy machine.
    pub const DEFAULT_STARTUP_LIMIT: Duration = Duration::from_secs(20);
    /// The default turn limit. It is long enough for a garbage collection on a busy machine.
    pub const DEFAULT_TURN_LIMIT: Duration = Duration::from_secs(2);

    /// Sets the time that a player's process has to answer the `hello` message. The same limit
    /// applies afresh to each `dive` message. `None` means no limit.
    #[must_use]
    pub fn startup_limit(self, startup_limit: Option<Duration>) -> Self {
        Self {
            startup_limit,
            ..self
        }
    }

    /// Sets the time that a process has to answer each `turn`. `None` means no limit.
    #[must_use]
    pub fn turn_limit(self, turn_limit: Option<Duration>) -> Self {
        Self { turn_limit, ..self }
    }

    /// Sets the total time that a team has for all of its answers in one dive. The time taken to
    /// start a process does not count. The default is `None`, which means no limit.
    #[must_use]
    pub fn dive_limit(self, dive_limit: Option<Duration>) -> Self {
        Self { dive_limit, ..self }
    }

    /// Sets whether the processes' stderr is forwarded to the host's stderr, with each line labelled
    /// by its snorkeler and minute. By default it is not, and a [`Failure`](crate::Failure) quotes
    /// the last lines instead.
    #[must_use]
    pub fn show_stderr(self, show_stderr: bool) -> Self {
        Self {
            show_stderr,
            ..self
        }
    }

    /// Sets whether each snorkeler has her own process, even if the player offers to play a whole
    /// team in one process. Separate processes are slower, but teammates then share no variables.
    #[must_use]
    pub fn separate_processes(self, separate_processes: bool) -> Self {
        Self {
            separate_processes,
            ..self
        }
    }

    /// Sets whether the thread that plays a dive may be pinned to one core together with the
    /// player's process, until that dive ends. On Linux, this can halve the time of a quick player
    /// that plays a whole team in one process.
    ///
    /// It is off by default, because a thread or a process that your own code starts in the middle
    /// of such a dive would stay on that one core.
    #[must_use]
    pub fn share_cores(self, share_cores: bool) -> Self {
        Self {
            share_cores,
            ..self
        }
    }

    /// Returns the start-up limit, or [`Duration::MAX`] if there is none.
    pub(super) fn time_to_start(self) -> Duration {
        self.startup_limit.unwrap_or(Duration::MAX)
    }
}
