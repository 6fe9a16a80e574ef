//! The figures on which both ends of the line agree.

/// The tone of each dibit, from 00 to 11.
pub const TONES_HZ: [u32; 4] = [1000, 1250, 1667, 2500];

/// The length of a frame, with its trailing quiet.
pub const FRAME_MILLISECONDS: u32 = 1300;

pub(crate) const DIBITS: usize = 12;
pub(crate) const DIBIT_MILLISECONDS: u32 = 100;
pub(crate) const START_DIBIT: u8 = 0b11;

/// Half scale leaves room for noise: a clipped 1250 Hz tone would leak into 2500 Hz.
pub(crate) const AMPLITUDE: f32 = 0.5;

/// Samples a second, from 8,000 to 96,000.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SampleRate(u32);

/// A sample rate outside the modem's range.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the sample rate is {0} Hz, but must be from 8000 to 96000 Hz")]
pub struct UnsupportedRate(u32);

impl SampleRate {
    /// 48 kHz.
    pub const STANDARD: Self = Self(48_000);

    /// Checks that the modem can work at `hz`.
    pub fn new(hz: u32) -> Result<Self, UnsupportedRate> {
        match hz {
            8_000..=96_000 => Ok(Self(hz)),
            _ => Err(UnsupportedRate(hz)),
        }
    }

    /// Samples a second.
    pub fn hz(self) -> u32 {
        self.0
    }

    /// The number of whole samples in so many milliseconds.
    pub fn samples_in(self, milliseconds: u32) -> usize {
        (u64::from(self.0) * u64::from(milliseconds) / 1000) as usize
    }
}
