//! Reads and writes WAV files as streams of mono samples.
//!
//! ```
//! use std::io::Cursor;
//! use isnork_submarine_modem::{SampleRate, wav};
//!
//! let mut file = Cursor::new(Vec::new());
//! let mut writer = wav::Writer::new(&mut file, SampleRate::STANDARD)?;
//! writer.write(&[0.0, 0.5, -0.25])?;
//! writer.finish()?;
//!
//! let mut reader = wav::Reader::new(file.get_ref().as_slice())?;
//! assert_eq!(reader.read()?, [0.0, 0.5, -0.25]);
//! # Ok::<(), wav::Error>(())
//! ```

mod header;
mod reader;
mod writer;

pub use reader::Reader;
pub use writer::{MOST_SAMPLES, Writer};

/// The reason why a WAV file cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Reading or writing the underlying file failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The file is not a WAV file. The text says what it appears to be, such as `MP3`.
    #[error("this is {0}, not a WAV file")]
    NotWav(&'static str),
    /// The header is incomplete or contradicts itself. The text says how.
    #[error("the WAV header is damaged: {0}")]
    Damaged(&'static str),
    /// The samples are compressed, or have an unsupported width. The text names their encoding.
    #[error(
        "the samples are {0}; save them as 8- to 32-bit integer PCM, or as 32- or 64-bit float"
    )]
    Encoding(String),
    /// The sound has this number of channels, and so is neither mono nor stereo.
    #[error("there are {0} channels; save the sound as mono or stereo")]
    Channels(u16),
    /// The file's sample rate is outside the modem's range.
    #[error(transparent)]
    Rate(#[from] crate::UnsupportedRate),
    /// The sound needs more than the 4 GiB that a WAV file can hold.
    #[error("a WAV file holds at most 4 GiB; use a lower sample rate or less sound")]
    TooLong,
}
