//! Packs a frame's fields into dibits (pairs of bits), and unpacks and checks them.
//!
//! A frame has 24 bits, and the most significant bit is sent first. The table gives the width of
//! each field in bits:
//!
//! | start | turn | submarine | station | activity | data | checksum |
//! |---|---|---|---|---|---|---|
//! | 2 | 2 | 3 | 2 | 3 | 7 | 5 |

use std::{fmt, str::FromStr};

use crate::signal::{DIBITS, START_DIBIT};

/// The total width in bits of a frame's five fields (turn, submarine, station, activity and data).
/// The checksum covers exactly these bits.
const PAYLOAD_BITS: u32 = 17;
const CHECKSUM_BITS: u32 = 5;
const CHECKSUM_MASK: u8 = 0b11111;
/// The CRC's polynomial, x⁵ + x² + 1, without its leading term.
const CRC_POLYNOMIAL: u8 = 0b00101;

/// The fields of one transmission: turn, submarine, station, activity and data.
///
/// A frame is displayed and parsed as 12 base-4 digits, one for each dibit, such as `311003133202`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Frame {
    /// The five fields, packed into the low 17 bits.
    payload: u32,
}

/// The reason why some fields, dibits or digits do not form a valid frame.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FrameError {
    /// A value does not fit its field.
    #[error("{field} is {value}, but must be from 0 to {most}")]
    TooLarge {
        /// The field's name.
        field: &'static str,
        /// The value that was given for the field.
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
        /// The checksum that the dibits carry.
        found: u8,
        /// The checksum that was computed from the fields.
        expected: u8,
    },
}

impl Frame {
    /// Packs the fields into a frame. Only `turn` modulo 4 is kept.
    ///
    /// Returns an error if another field is too large. `submarine` and `activity` may be at most 7,
    /// `station` at most 3, and `data` at most 127.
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

    /// Unpacks a frame from its dibits. Returns an error if a dibit is above 3, or if the start
    /// dibit or the checksum is wrong.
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

    /// Returns the frame's 12 dibits in the order in which they are sent, including the start dibit
    /// and the checksum.
    pub fn dibits(self) -> [u8; DIBITS] {
        let body = u32::from(START_DIBIT) << PAYLOAD_BITS | self.payload;
        let bits = body << CHECKSUM_BITS | u32::from(self.checksum());
        std::array::from_fn(|index| {
            let shift = 2 * (DIBITS - 1 - index);
            (bits >> shift & 0b11) as u8
        })
    }

    /// Returns the number of the turn in which the frame was sent, modulo 4.
    pub fn turn(self) -> u8 {
        self.field(15, 2)
    }

    /// Returns the number of the sending submarine, from 0 to 7.
    pub fn submarine(self) -> u8 {
        self.field(12, 3)
    }

    /// Returns the number of the sending station, from 0 to 3.
    pub fn station(self) -> u8 {
        self.field(10, 2)
    }

    /// Returns the activity field, from 0 to 7. The game uses it for the kind of message.
    pub fn activity(self) -> u8 {
        self.field(7, 3)
    }

    /// Returns the data field, from 0 to 127. The game mostly uses it for a cell's number.
    pub fn data(self) -> u8 {
        self.field(0, 7)
    }

    /// Extracts a field from the payload, by shifting right by `shift` and keeping the low `bits`
    /// bits.
    fn field(self, shift: u32, bits: u32) -> u8 {
        (self.payload >> shift & ((1 << bits) - 1)) as u8
    }

    /// Computes the payload's CRC-5. The register starts as all ones, and takes the most
    /// significant bit first.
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
        // Any byte but the digits 0 to 3 becomes a number above 3, which `from_dibits` refuses.
        Self::from_dibits(digits.map(|digit| digit.wrapping_sub(b'0')))
    }
}
