//! The chunks before the samples.
//!
//! `hound` writes our files but does not read them: it refuses 64-bit floats and the open-ended
//! length of a piped file, loses its place after a chunk of odd length, and cannot say which
//! encoding it has refused.

use std::io::{self, Read};

use super::Error;
use crate::SampleRate;

const PCM: u16 = 1;
const FLOAT: u16 = 3;
const EXTENSIBLE: u16 = 0xfffe;

/// Programs that write to a pipe cannot know the length, and put 0 or at least this much.
const OPEN_ENDED: u32 = 0x7fff_0000;

#[derive(Clone, Copy, Debug)]
pub(super) struct Format {
    pub(super) rate: SampleRate,
    pub(super) channels: usize,
    pub(super) sample_bytes: usize,
    pub(super) float: bool,
}

/// Reads up to the first sample. Returns the format and the samples' length in bytes, if known.
pub(super) fn read(input: &mut impl Read) -> Result<(Format, Option<u64>), Error> {
    let magic = read_up_to(input, 12)?;
    if !(magic.starts_with(b"RIFF") && magic.get(8..) == Some(b"WAVE")) {
        return Err(Error::NotWav(kind_of_file(&magic)));
    }
    let mut format = None;
    loop {
        let Ok::<[u8; 8], _>([name @ .., a, b, c, d]) = read_up_to(input, 8)?.try_into() else {
            return Err(Error::Damaged("the file ends before its samples begin"));
        };
        let length = u32::from_le_bytes([a, b, c, d]);
        let mut unread = u64::from(length) + u64::from(length % 2);
        match &name {
            b"data" => {
                let format =
                    format.ok_or(Error::Damaged("no format chunk precedes the samples"))?;
                return Ok((
                    format,
                    (1..OPEN_ENDED).contains(&length).then_some(length.into()),
                ));
            }
            b"fmt " => {
                let chunk = read_up_to(input, length.min(40).into())?;
                unread -= chunk.len() as u64;
                format = Some(parse_format(&chunk)?);
            }
            _ => {}
        }
        io::copy(&mut input.take(unread), &mut io::sink())?;
    }
}

fn read_up_to(input: &mut impl Read, length: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    input.take(length).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn parse_format(chunk: &[u8]) -> Result<Format, Error> {
    let word = |at: usize| match chunk.get(at..at + 2) {
        Some(&[low, high]) => Ok(u16::from_le_bytes([low, high])),
        _ => Err(Error::Damaged("the format chunk is too short")),
    };
    let tag = if word(0)? == EXTENSIBLE {
        word(24)?
    } else {
        word(0)?
    };
    let (channels, frame_bytes, bits) = (word(2)?, word(12)?, word(14)?);
    if tag != PCM && tag != FLOAT {
        return Err(Error::Encoding(name_of_encoding(tag)));
    }
    if !(1..=2).contains(&channels) {
        return Err(Error::Channels(channels));
    }
    let rate = SampleRate::new(u32::from(word(4)?) | u32::from(word(6)?) << 16)?;
    let sample_bytes = frame_bytes / channels;
    if frame_bytes % channels != 0 || bits.div_ceil(8) > sample_bytes {
        return Err(Error::Damaged("the block size does not fit the samples"));
    }
    match (tag, sample_bytes) {
        (PCM, 1..=4) | (FLOAT, 4 | 8) => Ok(Format {
            rate,
            channels: channels.into(),
            sample_bytes: sample_bytes.into(),
            float: tag == FLOAT,
        }),
        (PCM, _) => Err(Error::Encoding(format!("{bits}-bit integers"))),
        _ => Err(Error::Encoding(format!("{bits}-bit floats"))),
    }
}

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
