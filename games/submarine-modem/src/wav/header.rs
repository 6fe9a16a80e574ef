//! Parses a WAV file's header: the chunks that come before the samples.
//!
//! We write files with the crate `hound`, but do not read them with it. It refuses 64-bit floats
//! and the open-ended length of a piped file. It also loses its place after a chunk of odd length,
//! and cannot say which encoding it has refused.

use std::io::{self, Read};

use super::Error;
use crate::SampleRate;

// The format tags. In an extensible format chunk, the real tag comes later in the chunk.
const PCM: u16 = 1;
const FLOAT: u16 = 3;
const EXTENSIBLE: u16 = 0xfffe;

/// In a WAV header, a data length of 0 or of at least this value means that the length is unknown.
/// Programs write such values when they stream to a pipe.
const OPEN_ENDED: u32 = 0x7fff_0000;

/// The length of an extensible format chunk, which is the longest kind that we parse.
const LONGEST_FORMAT_BYTES: u32 = 40;

/// How a file's samples are stored.
#[derive(Clone, Copy, Debug)]
pub(super) struct Format {
    pub(super) rate: SampleRate,
    pub(super) channels: usize,
    /// The size of one sample of one channel.
    pub(super) sample_bytes: usize,
    pub(super) encoding: Encoding,
}

/// The type of number that a sample is stored as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Encoding {
    Integer,
    Float,
}

/// Reads the header, and leaves `input` at the first sample. Returns the format, and the samples'
/// total length in bytes if the header states it.
pub(super) fn read(input: &mut impl Read) -> Result<(Format, Option<u64>), Error> {
    let magic = read_up_to(input, 12)?;
    if !(magic.starts_with(b"RIFF") && magic.get(8..) == Some(b"WAVE")) {
        return Err(Error::NotWav(kind_of_file(&magic)));
    }

    let mut format = None;
    loop {
        // A chunk begins with a four-letter name and a 32-bit length.
        let chunk_header = read_up_to(input, 8)?;
        let ([name, length], _) = chunk_header.as_chunks::<4>() else {
            return Err(Error::Damaged("the file ends before its samples begin"));
        };
        let length = u32::from_le_bytes(*length);
        // A chunk of odd length is followed by a byte of padding.
        let mut unread = u64::from(length) + u64::from(length % 2);

        match name {
            b"data" => {
                let format =
                    format.ok_or(Error::Damaged("no format chunk precedes the samples"))?;
                if length == 0 || length >= OPEN_ENDED {
                    return Ok((format, None));
                }
                return Ok((format, Some(length.into())));
            }
            b"fmt " => {
                let chunk = read_up_to(input, length.min(LONGEST_FORMAT_BYTES).into())?;
                unread -= chunk.len() as u64;
                format = Some(parse_format(&chunk)?);
            }
            _ => {}
        }
        io::copy(&mut input.take(unread), &mut io::sink())?;
    }
}

/// Reads `length` bytes, or fewer if the input ends first.
fn read_up_to(input: &mut impl Read, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Parses the body of the `fmt ` chunk, and checks that the reader supports the format.
fn parse_format(chunk: &[u8]) -> Result<Format, Error> {
    let u16_at = |offset: usize| match chunk.get(offset..offset + 2) {
        Some(&[low, high]) => Ok(u16::from_le_bytes([low, high])),
        _ => Err(Error::Damaged("the format chunk is too short")),
    };
    let tag = match u16_at(0)? {
        EXTENSIBLE => u16_at(24)?,
        tag => tag,
    };
    let channels = u16_at(2)?;
    let hz = u32::from(u16_at(4)?) | u32::from(u16_at(6)?) << 16;
    // A block holds one sample of each channel.
    let block_bytes = u16_at(12)?;
    let bits = u16_at(14)?;

    let encoding = match tag {
        PCM => Encoding::Integer,
        FLOAT => Encoding::Float,
        _ => return Err(Error::Encoding(name_of_encoding(tag))),
    };
    if !(1..=2).contains(&channels) {
        return Err(Error::Channels(channels));
    }
    let rate = SampleRate::new(hz)?;
    let sample_bytes = block_bytes / channels;
    if block_bytes % channels != 0 || bits.div_ceil(8) > sample_bytes {
        return Err(Error::Damaged("the block size does not fit the samples"));
    }

    match (encoding, sample_bytes) {
        (Encoding::Integer, 1..=4) | (Encoding::Float, 4 | 8) => Ok(Format {
            rate,
            channels: channels.into(),
            sample_bytes: sample_bytes.into(),
            encoding,
        }),
        (Encoding::Integer, _) => Err(Error::Encoding(format!("{bits}-bit integers"))),
        (Encoding::Float, _) => Err(Error::Encoding(format!("{bits}-bit floats"))),
    }
}

/// Describes an unsupported format tag, in words that follow "the samples are".
fn name_of_encoding(tag: u16) -> String {
    match tag {
        0x02 | 0x11 => "compressed as ADPCM".into(),
        0x06 => "compressed as A-law".into(),
        0x07 => "compressed as mu-law".into(),
        0x31 => "compressed as GSM".into(),
        0x55 => "compressed as MP3".into(),
        _ => format!("in the unknown encoding {tag:#06x}"),
    }
}

/// Guesses the type of a file that is not WAV from its first bytes, for an error message.
fn kind_of_file(magic: &[u8]) -> &'static str {
    match magic {
        [] => "an empty file",
        [b'I', b'D', b'3', ..] | [0xff, 0xfb | 0xfa | 0xf3 | 0xf2, ..] => "MP3",
        [b'O', b'g', b'g', b'S', ..] => "Ogg",
        [b'f', b'L', b'a', b'C', ..] => "FLAC",
        [b'F', b'O', b'R', b'M', ..] => "AIFF",
        [b'R', b'F', b'6', b'4', ..] => "RF64",
        [b'R', b'I', b'F', b'X', ..] => "big-endian RIFX",
        [_, _, _, _, b'f', b't', b'y', b'p', ..] => "MP4 or M4A",
        [b'R', b'I', b'F', b'F', ..] if magic.len() < 12 => "the cut-off start of a RIFF header",
        _ => "something without a RIFF/WAVE header",
    }
}
