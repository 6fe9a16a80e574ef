//! Sound to Opus packets, and many speakers' packets back to one sound.

use std::collections::{HashMap, VecDeque};

use opus::{Application, Bitrate, Channels, Decoder, Encoder};

use super::packet::Packet;
use crate::Error;

pub(super) const SAMPLE_RATE: u32 = 48_000;
const SEQUENCE_SAMPLES: i64 = 480;
const PACKET_SAMPLES: usize = 960;
const LONGEST_PACKET_SAMPLES: usize = 5_760;
const MOST_OPUS_BYTES: usize = 1_000;

const BITS_A_SECOND: u32 = 32_000;
/// The server counts headers against its bandwidth limit, and silently drops what exceeds it.
const HEADER_BITS_A_SECOND: u32 = 18_000;
const LEAST_BITS_A_SECOND: u32 = 8_000;

/// A speaker's first packet waits 200 ms, so that later ones may be that much more delayed.
const JITTER_SAMPLES: i64 = 9_600;
/// A packet due outside this range from now starts afresh: its speaker's count or clock has jumped.
const DUE_SAMPLES: std::ops::Range<i64> = -24_000..96_000;

fn failure(error: opus::Error) -> Error {
    Error::Sound(format!("Opus failed: {error}"))
}

/// Encodes what we say, and sends nothing while we are silent.
pub(super) struct Voice {
    encoder: Encoder,
    unsent: Vec<f32>,
    sequence: u64,
    talking: bool,
}

impl Voice {
    pub(super) fn new(max_bandwidth: Option<u32>) -> Result<Self, Error> {
        let mut encoder =
            Encoder::new(SAMPLE_RATE, Channels::Mono, Application::Audio).map_err(failure)?;
        encoder.set_vbr(false).map_err(failure)?;
        let mut voice = Self {
            encoder,
            unsent: Vec::new(),
            sequence: 0,
            talking: false,
        };
        voice.limit_bandwidth(max_bandwidth.unwrap_or(u32::MAX))?;
        Ok(voice)
    }

    /// Sets the bit rate to keep within the server's limit, which is in bits a second. The server
    /// may change its limit at any time.
    pub(super) fn limit_bandwidth(&mut self, max_bandwidth: u32) -> Result<(), Error> {
        let room = max_bandwidth.saturating_sub(HEADER_BITS_A_SECOND);
        let bits = room.clamp(LEAST_BITS_A_SECOND, BITS_A_SECOND) as i32;
        self.encoder
            .set_bitrate(Bitrate::Bits(bits))
            .map_err(failure)
    }

    pub(super) fn encode(&mut self, sound: &[f32]) -> Result<Vec<Packet>, Error> {
        self.unsent.extend(sound);
        let mut packets = Vec::new();
        for piece in self.unsent.chunks_exact(PACKET_SAMPLES) {
            let talking = piece.iter().any(|&sample| sample != 0.0);
            // The first silent piece is sent too: it flushes the end of the sound from the encoder.
            if talking || self.talking {
                let opus = self
                    .encoder
                    .encode_vec_float(piece, MOST_OPUS_BYTES)
                    .map_err(failure)?;
                packets.push(Packet {
                    sequence: self.sequence,
                    last: !talking,
                    opus,
                });
            }
            if self.talking && !talking {
                self.encoder.reset_state().map_err(failure)?;
            }
            self.talking = talking;
            self.sequence += PACKET_SAMPLES as u64 / SEQUENCE_SAMPLES as u64;
        }

        let encoded = self.unsent.len() / PACKET_SAMPLES * PACKET_SAMPLES;
        self.unsent.drain(..encoded);
        Ok(packets)
    }
}

/// Places each packet by its sequence number, so that one late packet does not shift the rest.
#[derive(Default)]
pub(super) struct Mixer {
    speakers: HashMap<u64, Speaker>,
    /// The mix from `now` on.
    future: VecDeque<f32>,
    now: i64,
}

struct Speaker {
    decoder: Decoder,
    /// The sample at which its sequence number 0 would play.
    origin: i64,
    /// The sample up to which its sound has arrived.
    end: i64,
}

impl Mixer {
    /// A packet that cannot be decoded is a gap in the sound.
    pub(super) fn add(&mut self, id: u64, packet: &Packet) {
        let offset = i64::from(packet.sequence as u32) * SEQUENCE_SAMPLES;
        let known = self
            .speakers
            .remove(&id)
            .filter(|speaker| DUE_SAMPLES.contains(&(speaker.origin + offset - self.now)));
        let fresh = || {
            let decoder = Decoder::new(SAMPLE_RATE, Channels::Mono).ok()?;
            Some(Speaker {
                decoder,
                origin: self.now + JITTER_SAMPLES - offset,
                end: self.now,
            })
        };
        let Some(mut speaker) = known.or_else(fresh) else {
            return;
        };

        let mut sound = [0.0; LONGEST_PACKET_SAMPLES];
        let length = match packet.opus.as_slice() {
            [] => 0,
            opus => speaker
                .decoder
                .decode_float(opus, &mut sound, false)
                .unwrap_or(0),
        };

        // Samples whose time has passed have a negative position, and are dropped.
        let first_position = speaker.origin + offset - self.now;
        for (position, sample) in (first_position..).zip(&sound[..length]) {
            if let Ok(index) = usize::try_from(position) {
                self.future.resize(self.future.len().max(index + 1), 0.0);
                self.future[index] += sample;
            }
        }

        speaker.end = speaker.origin + offset + length as i64;
        if !packet.last {
            self.speakers.insert(id, speaker);
        }
    }

    pub(super) fn forget(&mut self, id: u64) {
        self.speakers.remove(&id);
    }

    /// Whether someone is in the middle of a sound whose next `samples` have not arrived.
    pub(super) fn is_starved(&self, samples: usize) -> bool {
        self.speakers
            .values()
            .any(|speaker| speaker.end < self.now + samples as i64)
    }

    /// Speakers whose sound has run out are not waited for again.
    pub(super) fn play(&mut self, heard: &mut [f32]) {
        heard.fill_with(|| self.future.pop_front().unwrap_or(0.0));
        self.now += heard.len() as i64;
        self.speakers.retain(|_, speaker| speaker.end >= self.now);
    }
}

#[cfg(test)]
mod tests;
