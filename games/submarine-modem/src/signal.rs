//! The tones, timing and sample rates on which the sender and the receiver agree.

/// The frequency in hertz that stands for each dibit, in the order 00, 01, 10, 11.
pub const TONES_HZ: [u32; 4] = [1000, 1250, 1667, 2500];

/// The length of a frame in milliseconds, including the silence that follows its tones.
pub const FRAME_MILLISECONDS: u32 = 1300;

/// The number of dibits (pairs of bits) in a frame.
pub(crate) const DIBITS: usize = 12;
pub(crate) const DIBIT_MILLISECONDS: u32 = 100;
/// The dibit with which every frame begins.
pub(crate) const START_DIBIT: u8 = 0b11;

/// The tones' amplitude, where full scale is 1. Half scale leaves room to add noise without
/// clipping. Clipping a 1250 Hz tone would create a harmonic at 2500 Hz, which is another tone.
pub(crate) const AMPLITUDE: f32 = 0.5;

/// A sample rate that the modem supports: from 8,000 to 96,000 samples a second.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SampleRate(u32);

/// The error for a sample rate outside the modem's range of 8,000 to 96,000 Hz.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the sample rate is {0} Hz, but must be from 8000 to 96000 Hz")]
pub struct UnsupportedRate(u32);

impl SampleRate {
    /// The usual sample rate, 48 kHz.
    pub const STANDARD: Self = Self(48_000);

    /// Returns the rate of `hz` samples a second, or an error if the modem does not support it.
    pub fn new(hz: u32) -> Result<Self, UnsupportedRate> {
        match hz {
            8_000..=96_000 => Ok(Self(hz)),
            _ => Err(UnsupportedRate(hz)),
        }
    }

    /// Returns the number of samples a second.
    pub fn hz(self) -> u32 {
        self.0
    }

    /// Returns the number of samples that last `milliseconds`, rounded down.
    pub fn samples_in(self, milliseconds: u32) -> usize {
        (u64::from(self.0) * u64::from(milliseconds) / 1000) as usize
    }
}
