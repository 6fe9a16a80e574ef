//! Decides when a match is over, and who has won.

use std::fmt;

use crate::{
    Message, Rules,
    rules::{MOST_SUBMARINES, TORPEDO_TURNS},
    schedule::Slot,
};

/// The result of a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Outcome {
    /// The submarine with this number has won, because it is the last one afloat.
    Winner(u8),
    /// The match is a draw, because every submarine has sunk.
    NoSurvivor,
    /// The match is a draw, because it has reached the turn limit.
    OutOfTurns,
}

impl Outcome {
    /// Returns the result after `turns` complete turns, or `None` if the match goes on. Nobody wins
    /// while a torpedo is running, because the torpedo may still sink the last submarine.
    pub(crate) fn judge(
        rules: Rules,
        turns: u32,
        afloat: impl Fn(u8) -> bool,
        torpedo_running: bool,
    ) -> Option<Self> {
        let mut afloat = (0..rules.submarines()).filter(|&submarine| afloat(submarine));
        match (afloat.next(), afloat.next()) {
            (None, _) if !torpedo_running => Some(Self::NoSurvivor),
            (Some(last), None) if !torpedo_running => Some(Self::Winner(last)),
            _ if turns >= rules.turns() => Some(Self::OutOfTurns),
            _ => None,
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Winner(submarine) => write!(f, "submarine {submarine} wins"),
            Self::NoSurvivor => f.write_str("a draw: no survivor"),
            Self::OutOfTurns => f.write_str("a draw: out of turns"),
        }
    }
}

/// Which submarines have sunk and whether a torpedo is running, as far as the frames heard so far
/// tell. Operators are never shown this information.
#[derive(Clone, Debug, Default)]
pub(crate) struct FleetStatus {
    /// Whether each submarine has sunk, indexed by the submarine's number.
    pub(crate) sunk: [bool; MOST_SUBMARINES as usize],
    /// The turn in which the most recently launched torpedo detonates.
    last_detonation_due: Option<u32>,
}

impl FleetStatus {
    /// Updates the status with a message that was sent in `slot`.
    pub(crate) fn note(&mut self, slot: Slot, message: Message) {
        match message {
            Message::Hit(_) => self.sunk[usize::from(slot.submarine)] = true,
            // A POSITION proves that the submarine is afloat, which corrects a misread HIT.
            Message::Position(_) => self.sunk[usize::from(slot.submarine)] = false,
            Message::Launched(_) => self.last_detonation_due = Some(slot.turn + TORPEDO_TURNS),
            _ => {}
        }
    }

    /// Returns the result after `turns` complete turns, or `None` if the match goes on.
    pub(crate) fn outcome(&self, rules: Rules, turns: u32) -> Option<Outcome> {
        let running = self.last_detonation_due.is_some_and(|due| due >= turns);
        Outcome::judge(
            rules,
            turns,
            |submarine| !self.sunk[usize::from(submarine)],
            running,
        )
    }
}
