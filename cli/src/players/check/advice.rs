//! The warnings of `check-player`, about behaviour that is allowed but probably not intended.

use std::time::Duration;

use isnork_bridge::Player;

use super::log::PlayedCase;

/// Returns a warning about the first snorkeler who ended a test dive away from the boat, if any
/// did.
pub fn stranded(played: &[PlayedCase]) -> Option<String> {
    for PlayedCase { case, log } in played {
        for (index, snorkeler) in log.outcome.snorkelers.iter().enumerate() {
            if snorkeler.is_stranded() {
                return Some(format!(
                    "snorkeler {index} ends at {}, away from the boat, which costs {} ({})",
                    snorkeler.end, snorkeler.rescue, case.label
                ));
            }
        }
    }
    None
}

/// Returns a warning about the first step in the test dives that would have taken a snorkeler off
/// the grid, if there was one.
pub fn off_the_grid(played: &[PlayedCase]) -> Option<String> {
    for PlayedCase { case, log } in played {
        let grid = case.dive.briefing().setting().grid();
        for turn in &log.turns {
            if let Some(step) = turn.action.step
                && grid.step(turn.cell, step).is_none()
            {
                return Some(format!(
                    "snorkeler {} steps {step} from {} in minute {}: that is off the grid, and \
                     counts as waiting ({})",
                    turn.snorkeler, turn.cell, turn.minute, case.label
                ));
            }
        }
    }
    None
}

/// Warns if more processes were started than the largest team needs, which means that the player
/// exits between dives.
pub fn restarts(played: &[PlayedCase], player: &Player) -> Option<String> {
    let largest_team = played
        .iter()
        .map(|played| played.case.dive.briefing().setting().n())
        .max()?;
    let needed = if player.shares_a_process() {
        1
    } else {
        largest_team
    };
    if player.processes_started() <= needed {
        return None;
    }
    Some(
        "the player exits after a dive and must be started again, which is slow: keep reading \
         until stdin ends"
            .to_owned(),
    )
}

/// Warns if the slowest turn took more than half of the turn limit.
pub fn near_the_limit(played: &[PlayedCase], limit: Option<Duration>) -> Option<String> {
    let limit = limit?;
    let slowest = turn_times(played).max()?;
    if slowest <= limit / 2 {
        return None;
    }
    Some(format!(
        "a turn took {slowest:.1?} of the {limit:?} allowed, so a busier machine may fail it"
    ))
}

/// Returns a sentence that gives the mean and the longest time of a turn.
pub fn speed(played: &[PlayedCase]) -> String {
    let total: Duration = turn_times(played).sum();
    let mean = total / turn_times(played).count().max(1) as u32;
    let slowest = turn_times(played).max().unwrap_or_default();
    format!("a turn takes {mean:.0?} on average, and {slowest:.0?} at most")
}

/// Returns the time that each turn took. Minute 0 is left out, because it includes the start-up.
fn turn_times(played: &[PlayedCase]) -> impl Iterator<Item = Duration> {
    played
        .iter()
        .flat_map(|played| &played.log.turns)
        .filter(|turn| turn.minute > 0)
        .map(|turn| turn.time)
}
