//! A four-tone audio modem, which turns [`Frame`]s into sound and finds frames in sound.
//!
//! A frame is 12 dibits, and a dibit is a pair of bits. The [`Modulator`] sends each dibit as one
//! of the four [`TONES_HZ`] for 0.1 s, and ends the frame with 0.1 s of silence. The
//! [`Demodulator`] recovers the frames from a stream of samples.
//!
//! ```
//! use isnork_submarine_modem::{Demodulator, Frame, Modulator, SampleRate, WhiteNoise};
//!
//! let frame: Frame = "311003133202".parse()?;
//! let mut sound: Vec<f32> = Modulator::new(SampleRate::STANDARD).sound(frame).collect();
//! WhiteNoise::new(0.0, 1).add_to(&mut sound);
//!
//! let heard = Demodulator::new(SampleRate::STANDARD).push(&sound);
//! assert_eq!(heard[0].frame, frame);
//! # Ok::<(), isnork_submarine_modem::FrameError>(())
//! ```

mod demodulator;
mod frame;
mod modulator;
mod noise;
mod signal;
pub mod wav;

pub use demodulator::{Demodulator, Heard};
pub use frame::{Frame, FrameError};
pub use modulator::Modulator;
pub use noise::WhiteNoise;
pub use signal::{FRAME_MILLISECONDS, SampleRate, TONES_HZ, UnsupportedRate};
