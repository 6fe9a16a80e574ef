//! Tests that the modem's tones survive the real Opus codec and the mixer.

use isnork_submarine_modem::{Demodulator, Frame, Modulator, SampleRate, WhiteNoise};

use super::*;

/// Returns `count` varied frames, whose fields come from a multiplicative hash of their index.
fn frames(count: u32) -> Vec<Frame> {
    let frame = |bits: u32| {
        let field = |shift: u32, limit: u32| ((bits >> shift) % limit) as u8;
        Frame::new(
            bits >> 30,
            field(27, 8),
            field(25, 4),
            field(22, 8),
            field(15, 128),
        )
        .unwrap()
    };
    (1..=count)
        .map(|index| frame(index.wrapping_mul(0x9e37_79b9)))
        .collect()
}

/// Returns the sound of the frames, with uneven gaps and volumes. The sender's clock is
/// alternately 0.5% fast and 0.5% slow.
fn sound(frames: &[Frame], mut noise: Option<WhiteNoise>) -> Vec<f32> {
    let modulators = [47_760, 48_240].map(|hz| Modulator::new(SampleRate::new(hz).unwrap()));
    let mut sound = Vec::new();
    for (index, &frame) in frames.iter().enumerate() {
        let gap = 5_000 + index * 397 % 4_000;
        let mut piece = vec![0.0; gap];
        piece.extend(modulators[index % 2].sound(frame));
        if let Some(noise) = &mut noise {
            noise.add_to(&mut piece);
        }
        let volume = [0.5, 0.1, 0.02][index % 3];
        sound.extend(piece.iter().map(|sample| sample * volume));
    }
    sound.resize(sound.len().next_multiple_of(PACKET_SAMPLES) + 48_000, 0.0);
    sound
}

/// The conditions under which packets travel. A tick is the 20 ms of one packet.
#[derive(Clone, Copy, Debug)]
struct Network {
    /// The server's limit, in bits a second.
    bandwidth: u32,
    /// Packets are held back, and delivered together once in this many ticks.
    burst: usize,
    /// Whether the packet of every 40th tick is lost.
    lossy: bool,
}

const GOOD_NETWORK: Network = Network {
    bandwidth: 72_000,
    burst: 1,
    lossy: false,
};

/// Encodes the sound, passes it over the network to a mixer, and returns the frames heard there.
fn through_opus(sound: &[f32], network: Network) -> Vec<Frame> {
    let mut voice = Voice::new(Some(network.bandwidth)).unwrap();
    let mut mixer = Mixer::default();
    let mut demodulator = Demodulator::new(SampleRate::STANDARD);
    let mut found = Vec::new();
    let mut held = Vec::new();
    let mut heard = [0.0; PACKET_SAMPLES];

    for (tick, piece) in sound.chunks(PACKET_SAMPLES).enumerate() {
        let packets = voice.encode(piece).unwrap();
        let is_lost = network.lossy && tick % 40 == 0;
        if !is_lost {
            held.extend(packets);
        }
        if tick % network.burst == 0 {
            for packet in held.drain(..) {
                mixer.add(1, &packet);
            }
        }
        mixer.play(&mut heard);
        found.extend(demodulator.push(&heard).iter().map(|heard| heard.frame));
    }
    found
}

#[test]
fn ninety_nine_frames_in_a_hundred_survive_noise_at_0_db_a_wrong_clock_and_opus() {
    let sent = frames(500);
    let noisy = sound(&sent, Some(WhiteNoise::new(0.0, 1)));
    let found = through_opus(&noisy, GOOD_NETWORK);
    println!("{} of {} frames", found.len(), sent.len());
    assert!(found.len() >= 495 && found.iter().all(|frame| sent.contains(frame)));
}

#[test]
fn clean_frames_survive_jitter_and_a_low_bandwidth_limit() {
    let sent = frames(40);
    let jittery = Network {
        burst: 8,
        ..GOOD_NETWORK
    };
    let narrow = Network {
        bandwidth: 36_000,
        ..GOOD_NETWORK
    };
    for network in [GOOD_NETWORK, jittery, narrow] {
        assert_eq!(
            through_opus(&sound(&sent, None), network),
            sent,
            "{network:?}"
        );
    }
}

#[test]
fn packets_shrink_when_the_server_lowers_its_limit() {
    let mut voice = Voice::new(Some(72_000)).unwrap();
    let sound = [0.1; PACKET_SAMPLES];
    let bits_a_second = |voice: &mut Voice| voice.encode(&sound).unwrap()[0].opus.len() * 8 * 50;
    assert_eq!(bits_a_second(&mut voice), 32_000);
    voice.limit_bandwidth(36_000).unwrap();
    assert_eq!(bits_a_second(&mut voice), 18_000);
}

#[test]
fn a_lost_packet_does_not_shift_the_rest_of_its_frame() {
    let sent = frames(40);
    let lossy = Network {
        lossy: true,
        ..GOOD_NETWORK
    };
    let found = through_opus(&sound(&sent, None), lossy);
    assert!(
        found.len() >= 30 && found.iter().all(|frame| sent.contains(frame)),
        "{}",
        found.len()
    );
}

#[test]
fn speakers_are_decoded_apart_and_then_mixed() {
    let tones: Vec<Vec<f32>> = frames(2)
        .iter()
        .map(|&frame| sound(&[frame], None))
        .collect();
    let packets: Vec<_> = tones
        .iter()
        .map(|tone| Voice::new(None).unwrap().encode(tone).unwrap())
        .collect();
    let mix = |speakers: &[usize]| {
        let mut mixer = Mixer::default();
        let mut heard = vec![0.0; 48_000];
        for (first, second) in packets[0].iter().zip(&packets[1]) {
            for &speaker in speakers {
                mixer.add(speaker as u64, [first, second][speaker]);
            }
        }
        mixer.play(&mut heard);
        heard
    };
    let sum: Vec<f32> = mix(&[0])
        .iter()
        .zip(mix(&[1]))
        .map(|(first, second)| first + second)
        .collect();
    assert!(sum.iter().any(|&sample| sample > 0.3));
    assert!(mix(&[0, 1]) == sum);
    assert_eq!(
        packets[0].iter().position(|packet| packet.last),
        Some(packets[0].len() - 1)
    );
}

#[test]
fn a_speaker_is_waited_for_only_in_the_middle_of_a_sound() {
    let packets = Voice::new(None)
        .unwrap()
        .encode(&sound(&frames(1), None))
        .unwrap();
    let mut mixer = Mixer::default();
    mixer.add(1, &packets[0]);
    mixer.play(&mut [0.0; JITTER_SAMPLES as usize + PACKET_SAMPLES]);
    assert!(mixer.is_starved(PACKET_SAMPLES));
    mixer.add(1, &packets[1]);
    assert!(!mixer.is_starved(PACKET_SAMPLES));
    for packet in &packets[2..] {
        mixer.add(1, packet);
    }
    assert!(!mixer.is_starved(10 * 48_000));
}
