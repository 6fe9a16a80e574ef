//! The 24 bits of a frame, most significant first:
//!
//! | start | turn | submarine | station | activity | data | checksum |
//! |---|---|---|---|---|---|---|
//! | 2 | 2 | 3 | 2 | 3 | 7 | 5 |

use std::{fmt, str::FromStr};

use crate::signal::{DIBITS, START_DIBIT};

const PAYLOAD_BITS: u32 = 17;
const CHECKSUM_BITS: u32 = 5;
const CHECKSUM_MASK: u8 = 0b11111;
/// The CRC's polynomial, x⁵ + x² + 1, without its leading term.
const CRC_POLYNOMIAL: u8 = 0b00101;

/// The fields of one transmission. It is displayed and parsed as 12 base-4 digits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    payload: u32,
}

/// Why some fields or dibits make no frame.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FrameError {
    /// A value does not fit its field.
    #[error("{field} is {value}, but must be from 0 to {most}")]
    TooLarge {
        /// The field's name.
        field: &'static str,
        /// The value given.
        value: u8,
        /// The largest value that fits.
        most: u8,
    },
    /// The input is not 12 dibits.
    #[error("a frame is 12 digits from 0 to 3, such as 311003133202")]
    NotDibits,
    /// The first dibit is not 3.
    #[error("a frame starts with the digit 3")]
    Start,
    /// The checksum does not match the fields.
    #[error("the checksum is {found}, but these fields give {expected}")]
    Checksum {
        /// The checksum in the dibits.
        found: u8,
        /// The checksum of the fields.
        expected: u8,
    },
}

impl Frame {
    /// Packs the fields. Only `turn` modulo 4 is kept.
    pub fn new(
        turn: u32,
        submarine: u8,
        station: u8,
        activity: u8,
        data: u8,
    ) -> Result<Self, FrameError> {
        let fields = [
            ("submarine", submarine, 3),
            ("station", station, 2),
            ("activity", activity, 3),
            ("data", data, 7),
        ];
        let mut payload = turn % 4;
        for (field, value, bits) in fields {
            let most = (1 << bits) - 1;
            if value > most {
                return Err(FrameError::TooLarge { field, value, most });
            }
            payload = payload << bits | u32::from(value);
        }
        Ok(Self { payload })
    }

    /// Unpacks dibits, checking the start and the checksum.
    pub fn from_dibits(dibits: [u8; DIBITS]) -> Result<Self, FrameError> {
        if dibits.iter().any(|&dibit| dibit > 3) {
            return Err(FrameError::NotDibits);
        }
        if dibits[0] != START_DIBIT {
            return Err(FrameError::Start);
        }

        let mut bits = 0;
        for &dibit in &dibits[1..] {
            bits = bits << 2 | u32::from(dibit);
        }
        let frame = Self {
            payload: bits >> CHECKSUM_BITS,
        };

        let found = bits as u8 & CHECKSUM_MASK;
        let expected = frame.checksum();
        if found != expected {
            return Err(FrameError::Checksum { found, expected });
        }
        Ok(frame)
    }

    /// The dibits in the order in which they are sent.
    pub fn dibits(self) -> [u8; DIBITS] {
        let body = u32::from(START_DIBIT) << PAYLOAD_BITS | self.payload;
        let bits = body << CHECKSUM_BITS | u32::from(self.checksum());
        std::array::from_fn(|index| {
            let shift = 2 * (DIBITS - 1 - index);
            (bits >> shift & 0b11) as u8
        })
    }

    /// The turn modulo 4.
    pub fn turn(self) -> u8 {
        self.field(15, 2)
    }

    /// The sending submarine, 0 to 7.
    pub fn submarine(self) -> u8 {
        self.field(12, 3)
    }

    /// The sending station, 0 to 3.
    pub fn station(self) -> u8 {
        self.field(10, 2)
    }

    /// The activity, 0 to 7.
    pub fn activity(self) -> u8 {
        self.field(7, 3)
    }

    /// The data, 0 to 127.
    pub fn data(self) -> u8 {
        self.field(0, 7)
    }

    fn field(self, shift: u32, bits: u32) -> u8 {
        (self.payload >> shift & ((1 << bits) - 1)) as u8
    }

    /// CRC-5 with the polynomial x⁵ + x² + 1, from a register of all ones.
    fn checksum(self) -> u8 {
        let mut register = CHECKSUM_MASK;
        for position in (0..PAYLOAD_BITS).rev() {
            let bit = (self.payload >> position & 1) as u8;
            let feedback = (register >> 4) ^ bit;
            register = (register << 1 & CHECKSUM_MASK) ^ (feedback * CRC_POLYNOMIAL);
        }
        register
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for dibit in self.dibits() {
            write!(f, "{dibit}")?;
        }
        Ok(())
    }
}

impl FromStr for Frame {
    type Err = FrameError;

    fn from_str(digits: &str) -> Result<Self, FrameError> {
        let digits: [u8; DIBITS] = digits
            .as_bytes()
            .try_into()
            .map_err(|_| FrameError::NotDibits)?;
        Self::from_dibits(digits.map(|digit| digit.wrapping_sub(b'0')))
    }
}
