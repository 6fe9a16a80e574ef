//! Prints a table of the frames lost at each level of white noise. Then counts the false frames
//! that the demodulator finds in ten hours of noise alone.

use isnork_submarine_modem::{Demodulator, SampleRate, WhiteNoise};

#[path = "../tests/it/line.rs"]
mod line;

const FRAMES: u32 = 2000;
const NOISE_HOURS: u32 = 10;

fn main() {
    println!("| Signal to noise | Lost at 48 kHz | Misread | Lost at 8 kHz | Misread |");
    println!("|---|---|---|---|---|");
    for snr_db in [0, -8, -10, -12, -14, -16, -18, -20, -22] {
        print!("| {snr_db} dB |");
        for hz in [48_000, 8_000] {
            let tally = line::trial(FRAMES, hz, snr_db.into(), 2024);
            print!(
                " {:.2}% | {} |",
                100.0 * f64::from(tally.lost) / f64::from(FRAMES),
                tally.wrong
            );
        }
        println!();
    }

    let mut demodulator = Demodulator::new(SampleRate::new(8_000).expect("8 kHz is in range"));
    let mut noise = WhiteNoise::new(0.0, 2024);
    let mut found = 0;
    for _second in 0..NOISE_HOURS * 3600 {
        let mut samples = [0.0; 8_000];
        noise.add_to(&mut samples);
        found += demodulator.push(&samples).len();
    }
    println!("\n{found} frames in {NOISE_HOURS} hours of noise alone");
}
