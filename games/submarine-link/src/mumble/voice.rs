//! Encodes the client's sound as Opus packets, and decodes and mixes the other speakers' packets.

use std::collections::{HashMap, VecDeque};

use opus::{Application, Bitrate, Channels, Decoder, Encoder};

use super::packet::Packet;
use crate::Error;

pub(super) const SAMPLE_RATE: u32 = 48_000;
/// The number of samples in 10 ms, which is the unit in which voice packets' sequence numbers
/// count.
const SEQUENCE_SAMPLES: i64 = 480;
/// The number of samples in each packet that the client sends: 20 ms.
const PACKET_SAMPLES: usize = 960;
/// The most samples that an Opus packet can hold: 120 ms.
const LONGEST_PACKET_SAMPLES: usize = 5_760;
/// The size of the buffer into which a packet is encoded.
const MOST_OPUS_BYTES: usize = 1_000;

/// The bit rate of the Opus data, where the server's bandwidth limit allows it.
const BITS_A_SECOND: u32 = 32_000;
/// The bandwidth that is set aside for packet headers. The server counts headers against its limit,
/// and silently drops the packets that exceed the limit.
const HEADER_BITS_A_SECOND: u32 = 18_000;
const LEAST_BITS_A_SECOND: u32 = 8_000;

/// The length of the jitter buffer, 200 ms. A speaker's first packet is played this long after it
/// arrives, so that later packets can be delayed by as much without leaving a gap.
const JITTER_SAMPLES: i64 = 9_600;
/// How far from now, in samples, a voice packet may be scheduled to play: from 0.5 s ago to 2 s
/// ahead. Outside this range, the sender's sequence number or clock must have jumped, so the mixer
/// restarts that sender's decoder and timing.
const DUE_SAMPLES: std::ops::Range<i64> = -24_000..96_000;

fn failure(error: opus::Error) -> Error {
    Error::Sound(format!("Opus failed: {error}"))
}

/// Encodes the sound that the client sends. It produces no packets during silence.
pub(super) struct Voice {
    encoder: Encoder,
    /// The samples that do not fill a whole packet yet.
    unsent: Vec<f32>,
    /// The sequence number of the next packet. It also advances during silence.
    sequence: u64,
    /// Whether the previous 20 ms held any sound.
    talking: bool,
}

impl Voice {
    /// Creates an encoder whose bit rate fits `max_bandwidth`, which is the server's limit in bits
    /// a second, if the server has a limit.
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

    /// Appends `sound` to the samples that wait to be sent, and returns an Opus packet for each
    /// complete 20 ms. Silence gives no packets, except for one that marks the end of a sound.
    pub(super) fn encode(&mut self, sound: &[f32]) -> Result<Vec<Packet>, Error> {
        self.unsent.extend(sound);
        let mut packets = Vec::new();
        for piece in self.unsent.chunks_exact(PACKET_SAMPLES) {
            let talking = piece.iter().any(|&sample| sample != 0.0);
            // The first silent piece is sent too, to flush the end of the sound from the encoder.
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

/// Decodes each speaker's packets separately, and adds their sounds together.
///
/// A packet is placed in time by its sequence number, so that a late or lost packet does not shift
/// the packets that follow it.
#[derive(Default)]
pub(super) struct Mixer {
    /// The users who have started talking and whose last packet has not arrived, by their session
    /// id.
    speakers: HashMap<u64, Speaker>,
    /// The mixed samples that have not been played yet. The first is the sample at `now`.
    future: VecDeque<f32>,
    /// The mixer's clock, which is the number of samples played so far.
    now: i64,
}

/// The Opus decoder and the playback timing of one user who is talking. Times are counted in
/// samples since the mixer began to play.
struct Speaker {
    decoder: Decoder,
    /// The time at which a packet with the sequence number 0 would play.
    origin: i64,
    /// The time, in samples since the mixer began to play, at which this user's latest packet ends.
    end: i64,
}

impl Mixer {
    /// Decodes a packet from the speaker `id`, and adds it to the mix. A packet that cannot be
    /// decoded leaves a gap in the sound.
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

    /// Stops waiting for a speaker who has left the server.
    pub(super) fn forget(&mut self, id: u64) {
        self.speakers.remove(&id);
    }

    /// Returns whether playing the next `samples` samples would leave a gap, because some user is
    /// still talking and that user's packets have not arrived yet.
    pub(super) fn is_starved(&self, samples: usize) -> bool {
        self.speakers
            .values()
            .any(|speaker| speaker.end < self.now + samples as i64)
    }

    /// Fills `heard` with the next samples of the mixed sound. A user whose received sound has all
    /// been played is forgotten, so that the client stops waiting for that user's packets.
    pub(super) fn play(&mut self, heard: &mut [f32]) {
        heard.fill_with(|| self.future.pop_front().unwrap_or(0.0));
        self.now += heard.len() as i64;
        self.speakers.retain(|_, speaker| speaker.end >= self.now);
    }
}

#[cfg(test)]
mod tests;
