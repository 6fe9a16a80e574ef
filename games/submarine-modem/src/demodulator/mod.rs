//! Sound to frames.
//!
//! [`filters`] boils each 10 ms block down to one phasor a tone. After every block, [`history`]
//! asks whether a frame's worth of tones has just ended. Several neighbouring blocks say yes, and
//! only the best aligned of them is put to the checksum: five bits would not stand many tries.

mod filters;
mod history;

use crate::{Frame, SampleRate};
use filters::{BLOCK_MILLISECONDS, ToneFilters};
use history::{Detection, FRAME_BLOCKS, History, SPAN_BLOCKS};

/// How long a candidate waits for a better one. It is settled before its frame's 1.3 s are over.
const PATIENCE_BLOCKS: i64 = 2;

/// A frame found in the sound.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Heard {
    /// When its first tone began, in seconds from the first sample, to about 0.01 s.
    pub seconds: f64,
    /// The frame, whose start and checksum are right.
    pub frame: Frame,
}

/// Finds frames in a stream of mono samples, in constant memory.
///
/// The level, the phase and the start are unknown to it, and the sender's clock may be up to 1%
/// fast or slow. How the stream is cut into calls does not change the result.
#[derive(Clone, Debug)]
pub struct Demodulator {
    filters: ToneFilters,
    history: History,
    /// The best aligned detection so far of a frame that has not been reported yet.
    best: Option<Detection>,
    /// The block at which the last frame that was heard ended. No frame can start earlier.
    free_from: i64,
    rate: SampleRate,
}

impl Demodulator {
    /// A demodulator for samples at `rate`.
    pub fn new(rate: SampleRate) -> Self {
        Self {
            filters: ToneFilters::new(rate),
            history: History::new(),
            best: None,
            free_from: i64::MIN,
            rate,
        }
    }

    /// Takes the next samples, and returns the frames that ended in them.
    pub fn push(&mut self, mut samples: &[f32]) -> Vec<Heard> {
        let mut heard = Vec::new();
        while let Some(block) = self.filters.next_block(&mut samples) {
            self.history.push(block);
            heard.extend(self.look_for_frame());
        }
        heard
    }

    /// Ends the stream, and returns a last frame whose trailing quiet was cut off.
    pub fn finish(mut self) -> Vec<Heard> {
        self.push(&vec![0.0; self.rate.samples_in(200)])
    }

    fn look_for_frame(&mut self) -> Option<Heard> {
        let start = self.history.block_count() - SPAN_BLOCKS;
        if start < self.free_from {
            return None;
        }
        if let Some(detection) = self.history.detect(start)
            && self.best.is_none_or(|best| detection.fit > best.fit)
        {
            self.best = Some(detection);
        }

        let best = self
            .best
            .take_if(|best| start >= best.start + PATIENCE_BLOCKS)?;
        let frame = Frame::from_dibits(best.dibits).ok()?;
        self.free_from = best.start + FRAME_BLOCKS;
        let seconds = (best.start.max(0) * i64::from(BLOCK_MILLISECONDS)) as f64 / 1000.0;
        Some(Heard { seconds, frame })
    }
}
