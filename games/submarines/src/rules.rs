//! The settings on which all the stations of a match must agree.

use isnork_submarine_modem::FRAME_MILLISECONDS;

use crate::{Error, error::within};

/// The most submarines in a match. A frame has three bits for the submarine's number.
pub(crate) const MOST_SUBMARINES: u8 = 8;
/// The number of turns from a torpedo's launch to its detonation.
pub(crate) const TORPEDO_TURNS: u32 = 2;
/// The least distance in cells between two submarines at the start of a match.
pub(crate) const START_DISTANCE: u8 = 4;

/// The settings of a match, on which all its stations must agree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rules {
    submarines: u8,
    copies: u8,
    turns: u32,
    slot_milliseconds: u32,
    sonar_may_rest: bool,
}

impl Rules {
    /// Returns the standard rules for a match of 2 to 8 submarines. Each frame is sent once, a time
    /// slot lasts 2 s, and the match is a draw after 200 turns.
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

    /// Sets how many times each frame is sent, from 1 to 3. Each phase of a turn is repeated that
    /// many times, so a station that misses a frame has another chance to hear it.
    pub fn with_copies(self, copies: u8) -> Result<Self, Error> {
        Ok(Self {
            copies: within("the number of copies", copies, 1, 3)?,
            ..self
        })
    }

    /// Sets the number of turns, from 1 to 1,000, after which the match is a draw.
    pub fn with_turns(self, turns: u32) -> Result<Self, Error> {
        Ok(Self {
            turns: within("the number of turns", turns, 1, 1000)?,
            ..self
        })
    }

    /// Sets the length of a time slot, from 1.3 to 10 s. A frame takes 1.3 s, and the rest of the
    /// slot allows for latency.
    pub fn with_slot_seconds(self, seconds: f64) -> Result<Self, Error> {
        let frame_seconds = f64::from(FRAME_MILLISECONDS) / 1000.0;
        let seconds = within("a slot's seconds", seconds, frame_seconds, 10.0)?;
        Ok(Self {
            slot_milliseconds: (seconds * 1000.0).round() as u32,
            ..self
        })
    }

    /// Sets whether SONAR may be idle in two consecutive turns. By default it may not.
    pub fn with_sonar_rest(self, sonar_may_rest: bool) -> Self {
        Self {
            sonar_may_rest,
            ..self
        }
    }

    /// Returns the named numbers that the `[[case]]` conditions of a parameter file can test:
    /// `submarines`, `loss`, `copies` and `turns`. `loss` is the probability that a station misses
    /// a frame.
    pub fn features(&self, loss: f64) -> isnork_parameters::Features {
        isnork_parameters::Features::new()
            .with("submarines", self.submarines().into())
            .with("loss", loss)
            .with("copies", self.copies().into())
            .with("turns", self.turns().into())
    }

    /// Returns the number of submarines in the match.
    pub fn submarines(self) -> u8 {
        self.submarines
    }

    /// Returns how many times each frame is sent.
    pub fn copies(self) -> u8 {
        self.copies
    }

    /// Returns the number of turns after which the match is a draw.
    pub fn turns(self) -> u32 {
        self.turns
    }

    /// Returns the length of a time slot in seconds.
    pub fn slot_seconds(self) -> f64 {
        f64::from(self.slot_milliseconds) / 1000.0
    }

    /// Returns whether SONAR may be idle in two consecutive turns.
    pub fn sonar_may_rest(self) -> bool {
        self.sonar_may_rest
    }

    pub(crate) fn slot_milliseconds(self) -> u32 {
        self.slot_milliseconds
    }

    /// Returns `submarine` if the match has a submarine with that number, and otherwise an error.
    pub(crate) fn check_submarine(self, submarine: u8) -> Result<u8, Error> {
        within("the submarine's number", submarine, 0, self.submarines - 1)
    }
}
