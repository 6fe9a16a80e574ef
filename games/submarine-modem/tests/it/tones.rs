//! Tests of the modulator, the demodulator and the noise.

use isnork_submarine_modem::{Demodulator, Frame, Modulator, SampleRate, WhiteNoise};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::line::{decode, random_frame, tones, trial};

/// Returns `count` random frames, which are the same on every run.
fn frames(count: usize) -> Vec<Frame> {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    (0..count).map(|_| random_frame(&mut random)).collect()
}

/// Returns the sound of the frames, with no extra silence between them.
fn back_to_back(frames: &[Frame], hz: u32) -> Vec<f32> {
    let modulator = Modulator::new(SampleRate::new(hz).unwrap());
    frames
        .iter()
        .flat_map(|&frame| modulator.sound(frame))
        .collect()
}

fn frames_in(sound: &[f32], hz: u32) -> Vec<Frame> {
    decode(sound, hz).iter().map(|heard| heard.frame).collect()
}

#[test]
fn the_modulator_sends_continuous_half_scale_tones_with_fades_and_quiet() {
    let frame = frames(1)[0];
    let sound = back_to_back(&[frame], 48_000);
    let expected = tones(&frame.dibits(), 48_000, 1.0, 0.0);
    assert_eq!(sound.len(), 62_400);
    // The tones last 57,600 samples, and each of the two fades takes 240 of them.
    assert!((240..57_360).all(|index| (sound[index] - expected[index]).abs() < 1e-4));
    assert!(
        sound[..24]
            .iter()
            .chain(&sound[57_576..57_600])
            .all(|sample| sample.abs() < 0.05)
    );
    assert!(sound[57_600..].iter().all(|&sample| sample == 0.0));
}

#[test]
fn each_frame_is_heard_within_its_own_slot_at_every_common_rate() {
    for hz in [8_000, 11_025, 16_000, 22_050, 44_100, 48_000, 96_000] {
        let rate = SampleRate::new(hz).unwrap();
        let (modulator, mut demodulator) = (Modulator::new(rate), Demodulator::new(rate));
        let count = if hz == 8_000 { 1000 } else { 20 };
        for (slot, frame) in frames(count).into_iter().enumerate() {
            let heard = demodulator.push(&modulator.sound(frame).collect::<Vec<_>>());
            assert_eq!(heard.len(), 1, "{frame} at {hz} Hz");
            assert_eq!(heard[0].frame, frame);
            assert!((heard[0].seconds - 1.3 * slot as f64).abs() < 0.011);
        }
    }
}

#[test]
fn at_0_db_nothing_is_lost_whatever_the_start_level_phase_and_clock() {
    for (count, hz) in [(400, 8_000), (100, 48_000)] {
        let tally = trial(count, hz, 0.0, 7);
        assert_eq!((tally.lost, tally.wrong), (0, 0), "{hz} Hz");
    }
}

#[test]
fn at_the_edge_of_hearing_frames_are_lost_but_not_misread() {
    let tally = trial(1000, 8_000, -12.0, 5);
    assert!(
        (1..40).contains(&tally.lost) && tally.wrong == 0,
        "{tally:?}"
    );
}

#[test]
fn how_the_stream_is_cut_changes_nothing() {
    let mut sound = back_to_back(&frames(4), 11_025);
    WhiteNoise::new(0.0, 2).add_to(&mut sound);
    let whole = decode(&sound, 11_025);
    assert_eq!(whole.len(), 4);
    for size in [1, 7, 110, 4096] {
        let mut demodulator = Demodulator::new(SampleRate::new(11_025).unwrap());
        let mut heard: Vec<_> = sound
            .chunks(size)
            .flat_map(|piece| demodulator.push(piece))
            .collect();
        heard.extend(demodulator.finish());
        assert_eq!(heard, whole);
    }
}

#[test]
fn noise_of_any_colour_holds_no_frames() {
    let mut white = vec![0.0; 8_000 * 600];
    WhiteNoise::new(0.0, 3).add_to(&mut white);
    // A one-pole filter makes the noise stronger at low frequencies, or at high ones if the pole is
    // negative.
    let filtered = |pole: f32| -> Vec<f32> {
        let mut state = 0.0;
        let step = |sample: &f32| {
            state = pole * state + sample;
            state
        };
        white.iter().map(step).collect()
    };
    for pole in [0.0, 0.99, -0.9] {
        assert_eq!(frames_in(&filtered(pole), 8_000), []);
    }
}

#[test]
fn silence_and_endless_tones_hold_no_frames() {
    assert_eq!(frames_in(&[0.0; 40_000], 8_000), []);
    let mut random = ChaCha8Rng::seed_from_u64(4);
    let melody: Vec<u8> = (0..3000).map(|_| random.random_range(0..4)).collect();
    assert_eq!(frames_in(&tones(&melody, 8_000, 1.0, 0.0), 8_000), []);
}

#[test]
fn a_frame_cut_short_is_not_completed_from_noise() {
    let mut noise = WhiteNoise::new(0.0, 5);
    for (index, frame) in frames(300).into_iter().enumerate() {
        let mut sound = tones(&frame.dibits()[..11 - index % 3], 16_000, 1.0, 0.0);
        sound.resize(24_000, 0.0);
        noise.add_to(&mut sound);
        assert_eq!(frames_in(&sound, 16_000), []);
    }
}

#[test]
fn a_file_may_end_with_the_last_tone() {
    let frame = frames(1)[0];
    assert_eq!(
        frames_in(&tones(&frame.dibits(), 8_000, 1.0, 1.0), 8_000),
        [frame]
    );
}

#[test]
fn neighbours_may_differ_by_40_db() {
    let sent = frames(60);
    let mut sound = back_to_back(&sent, 8_000);
    // A frame is 10,400 samples long, so this turns every other frame down by 40 dB.
    for faint in sound.chunks_mut(10_400).step_by(2) {
        for sample in faint {
            *sample *= 0.01;
        }
    }
    assert_eq!(frames_in(&sound, 8_000), sent);
}

#[test]
fn echoes_hum_an_offset_and_clipping_do_no_harm() {
    let sent = frames(60);
    let dry = back_to_back(&sent, 16_000);
    let past = |index: usize, delay: usize| index.checked_sub(delay).map_or(0.0, |then| dry[then]);
    let mut room = Vec::new();
    for (index, direct) in dry.iter().enumerate() {
        let with_echoes =
            direct + 0.4 * past(index, 211) + 0.25 * past(index, 757) + 0.15 * past(index, 1531);
        let offset = 0.2;
        // Mains hum at 50 Hz has a period of 320 samples.
        let hum = 0.3 * ((index % 320) as f32 * 0.019_635).sin();
        room.push((with_echoes + offset + hum).clamp(-0.7, 0.7));
    }
    assert_eq!(frames_in(&room, 16_000), sent);
}

#[test]
fn the_stream_recovers_from_samples_that_are_not_numbers() {
    let sent = frames(2);
    let mut sound = vec![f32::NAN, f32::INFINITY, f32::MAX];
    sound.resize(4_000, 0.0);
    sound.extend(back_to_back(&sent, 8_000));
    assert_eq!(frames_in(&sound, 8_000), sent);
}

#[test]
fn noise_at_0_db_has_the_power_of_the_tones_and_stable_values() {
    let mut noise = vec![0.0; 100_000];
    WhiteNoise::new(0.0, 1).add_to(&mut noise);
    let power = noise.iter().map(|sample| sample * sample).sum::<f32>() / 1e5;
    assert!((power - 0.125).abs() < 0.002, "{power}");
    assert_eq!(noise[..2], [-0.083_030_97, -0.498_799_38]);
}
