//! WAV files, read and written as streams of mono samples.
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

/// Why a WAV file cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file or the disk failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
    /// The file is of another kind, which is named.
    #[error("this is {0}, not a WAV file")]
    NotWav(&'static str),
    /// The header makes no sense.
    #[error("the WAV header is damaged: {0}")]
    Damaged(&'static str),
    /// The samples are compressed, or of an unusual width.
    #[error(
        "the samples are {0}; save them as 8- to 32-bit integer PCM, or as 32- or 64-bit float"
    )]
    Encoding(String),
    /// The sound is neither mono nor stereo.
    #[error("there are {0} channels; save the sound as mono or stereo")]
    Channels(u16),
    /// The sample rate is out of range.
    #[error(transparent)]
    Rate(#[from] crate::UnsupportedRate),
    /// The sound outgrew the format.
    #[error("a WAV file holds at most 4 GiB; use a lower sample rate or less sound")]
    TooLong,
}
