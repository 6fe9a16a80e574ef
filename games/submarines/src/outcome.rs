//! How a match ends.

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
    /// This submarine is the last afloat.
    Winner(u8),
    /// A draw: all have sunk.
    NoSurvivor,
    /// A draw: the turns ran out.
    OutOfTurns,
}

impl Outcome {
    /// The result after so many whole turns, if there is one.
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

/// Who has sunk and whether a torpedo runs, as far as the frames tell. No operator sees it.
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
            // One misread HIT must not count a submarine out for good.
            Message::Position(_) => self.sunk[usize::from(slot.submarine)] = false,
            Message::Launched(_) => self.last_detonation_due = Some(slot.turn + TORPEDO_TURNS),
            _ => {}
        }
    }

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
