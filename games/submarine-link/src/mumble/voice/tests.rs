//! The modem's tones through real Opus.

use isnork_submarine_modem::{Demodulator, Frame, Modulator, SampleRate, WhiteNoise};

use super::*;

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
        .map(|i| frame(i.wrapping_mul(0x9e37_79b9)))
        .collect()
}

/// The frames at uneven starts and levels, from clocks that are 0.5% fast and slow in turn.
fn sound(frames: &[Frame], mut noise: Option<WhiteNoise>) -> Vec<f32> {
    let modulators = [47_760, 48_240].map(|hz| Modulator::new(SampleRate::new(hz).unwrap()));
    let mut sound = Vec::new();
    for (i, &frame) in frames.iter().enumerate() {
        let mut piece: Vec<f32> = std::iter::repeat_n(0.0, 5_000 + i * 397 % 4_000)
            .chain(modulators[i % 2].sound(frame))
            .collect();
        noise.iter_mut().for_each(|noise| noise.add_to(&mut piece));
        sound.extend(piece.iter().map(|sample| sample * [0.5, 0.1, 0.02][i % 3]));
    }
    sound.resize(sound.len().next_multiple_of(PACKET_SAMPLES) + 48_000, 0.0);
    sound
}

/// The frames heard when packets arrive only every `burst` ticks, and every 40th never does if `lossy`.
fn through_opus(sound: &[f32], bandwidth: u32, burst: usize, lossy: bool) -> Vec<Frame> {
    let (mut voice, mut mixer) = (Voice::new(Some(bandwidth)).unwrap(), Mixer::default());
    let mut demodulator = Demodulator::new(SampleRate::STANDARD);
    let (mut found, mut held, mut heard) = (Vec::new(), Vec::new(), [0.0; PACKET_SAMPLES]);
    for (tick, piece) in sound.chunks(PACKET_SAMPLES).enumerate() {
        held.extend(
            voice
                .encode(piece)
                .unwrap()
                .into_iter()
                .filter(|_| !lossy || tick % 40 != 0),
        );
        if tick % burst == 0 {
            held.drain(..).for_each(|packet| mixer.add(1, &packet));
        }
        mixer.play(&mut heard);
        found.extend(demodulator.push(&heard).iter().map(|heard| heard.frame));
    }
    found
}

#[test]
fn ninety_nine_frames_in_a_hundred_survive_noise_at_0_db_a_wrong_clock_and_opus() {
    let sent = frames(500);
    let found = through_opus(
        &sound(&sent, Some(WhiteNoise::new(0.0, 1))),
        72_000,
        1,
        false,
    );
    println!("{} of {} frames", found.len(), sent.len());
    assert!(found.len() >= 495 && found.iter().all(|frame| sent.contains(frame)));
}

#[test]
fn clean_frames_survive_jitter_and_a_stingy_server() {
    let sent = frames(40);
    for (bandwidth, burst) in [(72_000, 1), (72_000, 8), (36_000, 1)] {
        assert_eq!(
            through_opus(&sound(&sent, None), bandwidth, burst, false),
            sent,
            "{bandwidth} {burst}"
        );
    }
}

#[test]
fn packets_shrink_when_the_server_lowers_its_limit() {
    let (mut voice, sound) = (Voice::new(Some(72_000)).unwrap(), [0.1; PACKET_SAMPLES]);
    let bits_a_second = |voice: &mut Voice| voice.encode(&sound).unwrap()[0].opus.len() * 8 * 50;
    assert_eq!(bits_a_second(&mut voice), 32_000);
    voice.fit(36_000).unwrap();
    assert_eq!(bits_a_second(&mut voice), 18_000);
}

#[test]
fn a_lost_packet_does_not_shift_the_rest_of_its_frame() {
    let sent = frames(40);
    let found = through_opus(&sound(&sent, None), 72_000, 1, true);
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
        let (mut mixer, mut heard) = (Mixer::default(), vec![0.0; 48_000]);
        for pair in packets[0].iter().zip(&packets[1]).map(<[_; 2]>::from) {
            speakers
                .iter()
                .for_each(|&speaker| mixer.add(speaker as u64, pair[speaker]));
        }
        mixer.play(&mut heard);
        heard
    };
    let sum: Vec<f32> = mix(&[0])
        .iter()
        .zip(mix(&[1]))
        .map(|(a, b)| a + b)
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
    packets[2..].iter().for_each(|packet| mixer.add(1, packet));
    assert!(!mixer.is_starved(10 * 48_000));
}
