//! The settings on which all the stations of a match must agree.

use isnork_submarine_modem::FRAME_MILLISECONDS;

use crate::{Error, error::within};

/// The most submarines in a match. A frame has three bits for the submarine's number.
pub(crate) const MOST_SUBMARINES: u8 = 8;
/// The number of turns from a torpedo's launch to its detonation.
pub(crate) const TORPEDO_TURNS: u32 = 2;
/// Submarines start at least this far apart.
pub(crate) const START_DISTANCE: u8 = 4;

/// The settings of a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    submarines: u8,
    copies: u8,
    turns: u32,
    slot_milliseconds: u32,
    sonar_may_rest: bool,
}

impl Rules {
    /// The standard rules for 2 to 8 submarines: one copy of each frame, 2 s slots, 200 turns.
    pub fn new(submarines: u8) -> Result<Self, Error> {
        let submarines = within("the number of submarines", submarines, 2, MOST_SUBMARINES)?;
        Ok(Self {
            submarines,
            copies: 1,
            turns: 200,
            slot_milliseconds: 2000,
            sonar_may_rest: false,
        })
    }

    /// Runs each phase 1 to 3 times, so that a lost frame has another chance.
    pub fn with_copies(self, copies: u8) -> Result<Self, Error> {
        Ok(Self {
            copies: within("the number of copies", copies, 1, 3)?,
            ..self
        })
    }

    /// Declares a draw after 1 to 1,000 turns.
    pub fn with_turns(self, turns: u32) -> Result<Self, Error> {
        Ok(Self {
            turns: within("the number of turns", turns, 1, 1000)?,
            ..self
        })
    }

    /// Sets the length of a slot, from 1.3 to 10 s. All beyond 1.3 s is room for latency.
    pub fn with_slot_seconds(self, seconds: f64) -> Result<Self, Error> {
        let frame_seconds = f64::from(FRAME_MILLISECONDS) / 1000.0;
        let seconds = within("a slot's seconds", seconds, frame_seconds, 10.0)?;
        Ok(Self {
            slot_milliseconds: (seconds * 1000.0).round() as u32,
            ..self
        })
    }

    /// Lets SONAR stay idle two turns running.
    pub fn with_sonar_rest(self, sonar_may_rest: bool) -> Self {
        Self {
            sonar_may_rest,
            ..self
        }
    }

    /// The numbers that a parameter file's cases may test, where a station misses this share of
    /// the frames.
    pub fn features(&self, loss: f64) -> isnork_parameters::Features {
        isnork_parameters::Features::new()
            .with("submarines", self.submarines().into())
            .with("loss", loss)
            .with("copies", self.copies().into())
            .with("turns", self.turns().into())
    }

    /// The number of submarines.
    pub fn submarines(self) -> u8 {
        self.submarines
    }

    /// How many times each phase runs.
    pub fn copies(self) -> u8 {
        self.copies
    }

    /// The number of turns after which the match is a draw.
    pub fn turns(self) -> u32 {
        self.turns
    }

    /// The length of a slot.
    pub fn slot_seconds(self) -> f64 {
        f64::from(self.slot_milliseconds) / 1000.0
    }

    /// Whether SONAR may stay idle two turns running.
    pub fn sonar_may_rest(self) -> bool {
        self.sonar_may_rest
    }

    pub(crate) fn slot_milliseconds(self) -> u32 {
        self.slot_milliseconds
    }

    pub(crate) fn check_submarine(self, submarine: u8) -> Result<u8, Error> {
        within("the submarine's number", submarine, 0, self.submarines - 1)
    }
}
