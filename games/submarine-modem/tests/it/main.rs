//! The modem, as its users see it.

mod frames;
mod line;
mod tones;
mod wav_files;
