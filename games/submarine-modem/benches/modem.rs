//! Measures the modem's speed and memory.
//!
//! Criterion counts one second of sound as one element, so its "elements a second" say how many
//! times faster than real time the modem runs.
#![allow(missing_docs)]

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use isnork_submarine_modem::{Demodulator, Frame, Modulator, SampleRate, WhiteNoise};

/// Measures how fast ten frames, which last 13 s, are encoded and decoded.
fn speed(criterion: &mut Criterion) {
    let frames: Vec<Frame> = (0..10)
        .map(|index| Frame::new(index.into(), index % 8, 0, index % 6, 12 * index).unwrap())
        .collect();
    let mut group = criterion.benchmark_group("seconds of sound");
    group.throughput(Throughput::Elements(13));
    for hz in [48_000, 96_000] {
        let rate = SampleRate::new(hz).unwrap();
        let modulator = Modulator::new(rate);
        let encode = || {
            frames
                .iter()
                .flat_map(|&frame| modulator.sound(frame))
                .collect::<Vec<f32>>()
        };
        group.bench_function(format!("encode at {hz} Hz"), |bencher| bencher.iter(encode));

        let mut sound = encode();
        WhiteNoise::new(0.0, 1).add_to(&mut sound);
        let mut demodulator = Demodulator::new(rate);
        group.bench_function(format!("decode at {hz} Hz"), |bencher| {
            bencher.iter(|| assert_eq!(demodulator.push(black_box(&sound)).len(), frames.len()));
        });
    }
    group.finish();
}

/// Prints the process's peak memory after decoding more and more of one stream. The figure comes
/// from `/proc`, so it is known only on Linux.
fn memory(_: &mut Criterion) {
    let frame = Frame::new(1, 2, 0, 3, 63).unwrap();
    let mut sound: Vec<f32> = Modulator::new(SampleRate::STANDARD).sound(frame).collect();
    WhiteNoise::new(0.0, 1).add_to(&mut sound);
    let mut demodulator = Demodulator::new(SampleRate::STANDARD);
    let mut decoded = 0;
    for frames in [30, 300, 3_000] {
        for _ in decoded..frames {
            assert_eq!(demodulator.push(&sound).len(), 1);
        }
        decoded = frames;
        let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
        println!(
            "peak memory after {} s of sound: {}",
            frames * 13 / 10,
            peak.map_or("unknown", str::trim)
        );
    }
}

criterion_group!(benches, memory, speed);
criterion_main!(benches);
