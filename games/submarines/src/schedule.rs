//! The schedule that decides which station may send in each time slot.
//!
//! A turn begins with a slot for the timekeeper's SYNC frame. Five phases follow, and each phase
//! has one slot for each submarine. If frames are sent more than once, each phase repeats its
//! slots.

use isnork_submarine_modem::Frame;

use crate::{Message, Role, Rules};

/// One of the five parts of a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    /// CONN carries out its order and sends POSITION, or sends HIT if it has sunk.
    Steer,
    /// SONAR carries out its order, and may send PING.
    Ping,
    /// The phase in which the TORPEDO station may fire, or announce that its torpedo detonates.
    Fire,
    /// The phase in which the SONAR station sends an ECHO message if an enemy's ping reached its
    /// submarine in this turn.
    Echo,
    /// CONN sends HIT if it has sunk, or ACK if it heard another submarine's ECHO or DETONATION.
    Confirm,
}

impl Phase {
    /// The phases in the order in which they are played.
    pub(crate) const ALL: [Self; 5] = [
        Self::Steer,
        Self::Ping,
        Self::Fire,
        Self::Echo,
        Self::Confirm,
    ];

    /// Returns the station that sends during this phase.
    pub(crate) fn speaker(self) -> Role {
        match self {
            Self::Steer | Self::Confirm => Role::Conn,
            Self::Ping | Self::Echo => Role::Sonar,
            Self::Fire => Role::Torpedo,
        }
    }

    /// Returns whether `message` is of a kind that may be sent during this phase.
    fn admits(self, message: Message) -> bool {
        matches!(
            (self, message),
            (Self::Steer, Message::Position(_) | Message::Hit(_))
                | (Self::Ping, Message::Ping(_))
                | (Self::Fire, Message::Launched(_) | Message::Detonation(_))
                | (Self::Echo, Message::Echo(_))
                | (Self::Confirm, Message::Hit(_) | Message::Ack)
        )
    }
}

/// A time slot in which one submarine may send. The phase decides which of its stations sends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub(crate) turn: u32,
    pub(crate) phase: Phase,
    pub(crate) submarine: u8,
}

impl Slot {
    /// Decodes the message in `frame`. Returns `None` unless the frame's sender, turn and kind of
    /// message are right for this slot.
    pub(crate) fn accept(self, frame: Frame) -> Option<Message> {
        if frame.submarine() != self.submarine || u32::from(frame.turn()) != self.turn % 4 {
            return None;
        }
        Message::from_frame(frame).filter(|&message| self.phase.admits(message))
    }
}

impl Rules {
    /// Returns the number of time slots in a turn, including the timekeeper's SYNC slot.
    pub fn slots(self) -> u32 {
        1 + Phase::ALL.len() as u32 * self.slots_per_phase()
    }

    /// Returns the slot at `index` in a turn. Returns `None` for index 0, which is the SYNC slot,
    /// and for an index past the end of the turn.
    pub(crate) fn slot(self, turn: u32, index: u32) -> Option<Slot> {
        let index = index.checked_sub(1)?;
        let phase = *Phase::ALL.get((index / self.slots_per_phase()) as usize)?;
        Some(Slot {
            turn,
            phase,
            submarine: (index % u32::from(self.submarines())) as u8,
        })
    }

    fn slots_per_phase(self) -> u32 {
        u32::from(self.submarines()) * u32::from(self.copies())
    }
}
