//! Reads the samples of a WAV file a piece at a time, so that a file of any length fits in memory.

use std::io::{Read, Take};

use super::Error;
use super::header::{self, Encoding, Format};
use crate::SampleRate;

/// The largest number of mono samples that one call to [`Reader::read`] returns.
const PIECE_SAMPLES: usize = 8192;

/// Reads a WAV file as a stream of mono samples. The file may be mono or stereo, with 8- to 32-bit
/// integer samples or 32- or 64-bit floats.
#[derive(Debug)]
pub struct Reader<R> {
    input: Take<R>,
    format: Format,
    /// Whether the header states the length of the samples. The header of a piped file does not.
    length_known: bool,
    /// Whether the last read found no more bytes.
    ended: bool,
    bytes: Vec<u8>,
    samples: Vec<f32>,
    /// The sum of the normalised correlations between the left and right channels, with one term
    /// for each buffer read so far. It is negative if one channel is inverted.
    correlation: f32,
    /// The factor, 1 or -1, by which the right channel is multiplied before mixing.
    right_sign: f32,
}

impl<R: Read> Reader<R> {
    /// Reads the file's header from `input`. Returns an error if the file is not WAV, or is in a
    /// format that the reader does not support.
    pub fn new(mut input: R) -> Result<Self, Error> {
        let (format, length) = header::read(&mut input)?;
        Ok(Self {
            input: input.take(length.unwrap_or(u64::MAX)),
            format,
            length_known: length.is_some(),
            ended: false,
            bytes: Vec::new(),
            samples: Vec::new(),
            correlation: 0.0,
            right_sign: 1.0,
        })
    }

    /// Returns the file's sample rate.
    pub fn rate(&self) -> SampleRate {
        self.format.rate
    }

    /// Returns the next samples, mixed to mono, with full scale at ±1. Returns an empty slice at
    /// the end of the file.
    pub fn read(&mut self) -> Result<&[f32], Error> {
        let Format {
            channels,
            sample_bytes,
            encoding,
            ..
        } = self.format;

        self.bytes.clear();
        let piece_bytes = (PIECE_SAMPLES * channels * sample_bytes) as u64;
        let bytes_read = (&mut self.input)
            .take(piece_bytes)
            .read_to_end(&mut self.bytes)?;
        self.ended = bytes_read == 0;

        self.samples.clear();
        let stored = self.bytes.chunks_exact(sample_bytes);
        self.samples
            .extend(stored.map(|bytes| decode_sample(bytes, encoding)));
        if channels == 2 {
            self.mix_to_mono();
        }
        Ok(&self.samples)
    }

    /// Returns whether the file ended sooner than its header promised. The answer is `false` until
    /// [`Reader::read`] has reached the end.
    pub fn was_cut_short(&self) -> bool {
        self.ended && self.length_known && self.input.limit() > 0
    }

    /// Replaces each pair of stereo samples by their mean.
    ///
    /// A balanced microphone on a stereo input inverts one channel, so a plain mean would be
    /// silent. The right channel is therefore negated while the channels are negatively correlated.
    fn mix_to_mono(&mut self) {
        let (pairs, _) = self.samples.as_chunks::<2>();
        let power: f32 = pairs
            .iter()
            .map(|[left, right]| left * left + right * right)
            .sum();
        let product: f32 = pairs.iter().map(|[left, right]| 2.0 * left * right).sum();
        if power.is_normal() {
            self.correlation += product / power;
        }
        // The sign changes only on clear evidence. Otherwise unrelated channels could flip it back
        // and forth in the middle of a tone.
        if self.correlation.abs() > 0.25 {
            self.right_sign = self.correlation.signum();
        }

        let length = pairs.len();
        for index in 0..length {
            let left = self.samples[2 * index];
            let right = self.samples[2 * index + 1];
            self.samples[index] = (left + self.right_sign * right) / 2.0;
        }
        self.samples.truncate(length);
    }
}

/// Converts one little-endian sample to a float with full scale at ±1. A sample that is infinite
/// or not a number becomes 0.
fn decode_sample(bytes: &[u8], encoding: Encoding) -> f32 {
    // An integer of any width is placed in the high bytes of an `i32`, so one scale fits all.
    let integer = |bytes| i32::from_le_bytes(bytes) as f32 / -(i32::MIN as f32);
    let value = match *bytes {
        // Only 8-bit samples are unsigned. Flipping the top bit makes them signed.
        [a] => integer([0, 0, 0, a ^ 0x80]),
        [a, b] => integer([0, 0, a, b]),
        [a, b, c] => integer([0, a, b, c]),
        [a, b, c, d] if encoding == Encoding::Float => f32::from_le_bytes([a, b, c, d]),
        [a, b, c, d] => integer([a, b, c, d]),
        _ => bytes.try_into().map_or(0.0, f64::from_le_bytes) as f32,
    };
    if value.is_finite() { value } else { 0.0 }
}
