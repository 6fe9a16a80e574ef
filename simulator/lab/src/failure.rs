//! A stand-in for a team that cannot start, and the message that reports a failed dive.

use isnork_dive::{DiveError, TeamFailure};
use isnork_snorkeler::{Action, Fault, Snorkeler, Team, View};

/// A snorkeler who fails at her first turn, with this message.
struct NonStarter(String);

impl Snorkeler for NonStarter {
    fn act(&mut self, _: &View) -> Result<Action, Fault> {
        Err(self.0.as_str().into())
    }
}

/// Returns a team that stands in for a player that cannot start. The team fails in minute 0 with the
/// message `problem`, so its dive can be played out and replayed like any other failed dive.
pub fn non_starting_team(problem: String) -> Team {
    Team::new(move |_| NonStarter(problem.clone()))
}

/// Returns the message that says when and why the team failed.
///
/// The message always contains `failed in minute N`, from which
/// [`failure_minute`](isnork_tournament::Outcome::failure_minute) parses the minute.
pub(crate) fn message(failure: &TeamFailure) -> String {
    let TeamFailure { error, minute, .. } = failure;
    match error {
        DiveError::Snorkeler { .. } => error.to_string(),
        _ => format!("{error} (failed in minute {minute})"),
    }
}
