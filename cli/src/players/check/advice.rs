//! What is allowed, but most likely not what the author wants.

use std::time::Duration;

use isnork_bridge::Player;

use super::cases::Case;
use super::log::{Log, Turn};

type Played<'a> = &'a [(Case, Log)];

pub fn stranded(played: Played) -> Option<String> {
    let (case, log) = played.iter().find(|(_, log)| log.outcome.stranded > 0)?;
    let (index, one) = log
        .outcome
        .snorkelers
        .iter()
        .enumerate()
        .find(|(_, one)| one.is_stranded())?;
    Some(format!(
        "snorkeler {index} ends at {}, away from the boat, which costs {} ({})",
        one.end, one.rescue, case.label
    ))
}

pub fn off_the_grid(played: Played) -> Option<String> {
    played.iter().find_map(|(case, log)| {
        let grid = case.dive.briefing().setting().grid();
        log.turns.iter().find_map(|&Turn { snorkeler, minute, cell, action, .. }| {
            let step = action.step.filter(|&step| grid.step(cell, step).is_none())?;
            Some(format!(
                "snorkeler {snorkeler} steps {step} from {cell} in minute {minute}: that is off the grid, and counts as waiting ({})",
                case.label
            ))
        })
    })
}

pub fn restarts(played: Played, player: &Player) -> Option<String> {
    let needed = played
        .iter()
        .map(|(case, _)| case.dive.briefing().setting().n())
        .max()?;
    (player.processes_started() > if player.shares_a_process() { 1 } else { needed })
        .then(|| "it ends after a dive and must be started again, which is slow: read on until stdin ends".to_owned())
}

pub fn near_the_limit(played: Played, limit: Option<Duration>) -> Option<String> {
    let (slowest, limit) = (turn_times(played).max()?, limit?);
    (slowest > limit / 2).then(|| {
        format!(
            "a turn took {slowest:.1?} of the {limit:?} allowed, so a busier machine may fail it"
        )
    })
}

pub fn speed(played: Played) -> String {
    let mean = turn_times(played).sum::<Duration>() / turn_times(played).count().max(1) as u32;
    let slowest = turn_times(played).max().unwrap_or_default();
    format!("a turn takes {mean:.0?} on average, and {slowest:.0?} at most")
}

/// Minute 0 is left out, since it includes the start-up.
fn turn_times(played: Played<'_>) -> impl Iterator<Item = Duration> {
    played
        .iter()
        .flat_map(|(_, log)| &log.turns)
        .filter(|turn| turn.minute > 0)
        .map(|turn| turn.time)
}
