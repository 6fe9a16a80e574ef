//! Everything that this crate knows about runs that earlier versions stored.
//!
//! A stored run must keep its results when it is opened or resumed, so it keeps the defaults and the
//! schedule with which it began.

use isnork_runs::Run;

use crate::seeds::{Schedule, Seeds};
use crate::{Description, FailedAs, Grading, RankBy};

/// The default grading of runs that were begun before their game had a floor.
const GRADING_BEFORE_FLOORS: Grading = Grading {
    failed_as: FailedAs::Last,
    rank_by: RankBy::Mean,
    handouts: false,
};

/// A comparison that version 0.1.0 began plays every scenario at least this many times before it
/// first checks for a verdict.
const ROUNDS_BEFORE_FIRST_LOOK: u64 = 3;

/// Returns the grading that applies where neither the caller nor `grading.json` chooses one.
/// `stored` is the run that the folder already holds, and `current` describes today's game.
pub(crate) fn default_grading(stored: Option<&Run>, current: &Description) -> Grading {
    let was_stored_without_floor = stored.is_some_and(|run| run.description.floor.is_none());
    if was_stored_without_floor && current.floor.is_some() {
        GRADING_BEFORE_FLOORS
    } else {
        Grading::default()
    }
}

/// Returns the seed schedule to assume for a stored run that does not state its schedule. Version
/// 0.1.0 played all its tournaments and comparisons in rounds, and did not store that fact.
pub(crate) fn unnamed_schedule() -> Schedule {
    Schedule::Rounds
}

/// Returns the schedule with which a stored comparison must go on. Its journal holds no seeds, so
/// another schedule would assign the stored results to the wrong trials.
pub(crate) fn stored_schedule(stored: Option<&Run>) -> Option<Schedule> {
    let seeds: Seeds = stored?.plan()?;
    Some(seeds.schedule)
}

/// Returns how many seeds a comparison that version 0.1.0 began must play before it first checks
/// for a verdict, or `None` for any other comparison. Each of those seeds is played in all the
/// `scenarios`.
pub(crate) fn seeds_before_first_look(
    schedule: Schedule,
    scenarios: u64,
    least_trials: u64,
) -> Option<u64> {
    match schedule {
        Schedule::Rounds => {
            let rounds = least_trials.div_ceil(scenarios);
            Some(rounds.max(ROUNDS_BEFORE_FIRST_LOOK))
        }
        Schedule::Shuffled => None,
    }
}

/// Returns whether a comparison may hold back a clear verdict to gather more evidence. A comparison
/// that version 0.1.0 began may not, because that version stopped at its first clear verdict, and
/// the stored run must keep that verdict.
pub(crate) fn may_postpone_verdict(schedule: Schedule) -> bool {
    schedule != Schedule::Rounds
}
