//! Writes samples to a 16-bit mono WAV file.

use std::io::{self, Seek, Write};

use super::Error;
use crate::SampleRate;

/// The largest number of samples that a [`Writer`] can put in one file. A WAV header stores the
/// file's length in 32 bits, and each sample takes 2 bytes. The header is allowed 100 bytes.
pub const MOST_SAMPLES: u64 = (u32::MAX as u64 - 100) / 2;

/// Writes a 16-bit mono WAV file. Call [`Writer::finish`] after the last samples.
pub struct Writer<W: Write + Seek> {
    output: hound::WavWriter<W>,
}

impl<W: Write + Seek> Writer<W> {
    /// Starts a file by writing its header to `output`.
    pub fn new(output: W, rate: SampleRate) -> Result<Self, Error> {
        let spec = hound::WavSpec {
            channels: 1,
            sample_rate: rate.hz(),
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        Ok(Self {
            output: hound::WavWriter::new(output, spec).map_err(io_error)?,
        })
    }

    /// Appends samples to the file, clipping them at ±1. If the file would exceed [`MOST_SAMPLES`],
    /// writes nothing and returns [`Error::TooLong`].
    pub fn write(&mut self, samples: &[f32]) -> Result<(), Error> {
        if u64::from(self.output.len()) + samples.len() as u64 > MOST_SAMPLES {
            return Err(Error::TooLong);
        }
        let mut piece = self.output.get_i16_writer(samples.len() as u32);
        for sample in samples {
            piece.write_sample((sample * 32768.0) as i16);
        }
        piece.flush().map_err(io_error)
    }

    /// Puts the length in the header and flushes the file.
    pub fn finish(self) -> Result<(), Error> {
        self.output.finalize().map_err(io_error)
    }
}

fn io_error(error: hound::Error) -> Error {
    match error {
        hound::Error::IoError(error) => error.into(),
        other => io::Error::other(other).into(),
    }
}
