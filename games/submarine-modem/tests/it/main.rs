//! Tests of the modem through its public interface.

mod frames;
mod line;
mod tones;
mod wav_files;
