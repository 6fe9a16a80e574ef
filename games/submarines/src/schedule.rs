//! Who may speak when. A turn is a SYNC slot, then five phases with a slot for each submarine.

use isnork_submarine_modem::Frame;

use crate::{Message, Role, Rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    Steer,
    Ping,
    Fire,
    Echo,
    Confirm,
}

impl Phase {
    pub(crate) const ALL: [Self; 5] = [
        Self::Steer,
        Self::Ping,
        Self::Fire,
        Self::Echo,
        Self::Confirm,
    ];

    pub(crate) fn speaker(self) -> Role {
        match self {
            Self::Steer | Self::Confirm => Role::Conn,
            Self::Ping | Self::Echo => Role::Sonar,
            Self::Fire => Role::Torpedo,
        }
    }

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

/// A slot that belongs to a submarine.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slot {
    pub(crate) turn: u32,
    pub(crate) phase: Phase,
    pub(crate) submarine: u8,
}

impl Slot {
    /// The message in `frame`, if it is one that belongs in this slot.
    pub(crate) fn accept(self, frame: Frame) -> Option<Message> {
        if frame.submarine() != self.submarine || u32::from(frame.turn()) != self.turn % 4 {
            return None;
        }
        Message::from_frame(frame).filter(|&message| self.phase.admits(message))
    }
}

impl Rules {
    /// The number of slots in a turn, with SYNC's.
    pub fn slots(self) -> u32 {
        1 + Phase::ALL.len() as u32 * self.slots_per_phase()
    }

    /// The slot at `index` in a turn. There is none at 0, which is SYNC's, or past the end.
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
