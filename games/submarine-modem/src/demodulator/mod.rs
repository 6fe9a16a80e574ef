//! Finds frames in a stream of sound.
//!
//! [`filters`] reduces each 10 ms block of samples to one phasor for each tone. After every block,
//! [`history`] tests whether the tones of a frame have just ended. A real frame passes that test at
//! several neighbouring blocks. Only the best aligned of those detections has its checksum checked,
//! because a five-bit checksum would often pass by chance if it were tried many times.

mod filters;
mod history;

use crate::{Frame, SampleRate};
use filters::{BLOCK_MILLISECONDS, ToneFilters};
use history::{Detection, FRAME_BLOCKS, History, SPAN_BLOCKS};

/// The number of 10 ms blocks for which a detected frame is held back, in case the same frame is
/// detected again with a more accurate start time. The wait is short enough for a frame to be
/// reported before its 1.3 s are over.
const PATIENCE_BLOCKS: i64 = 2;

/// A frame that the [`Demodulator`] found, with the time at which the frame began.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Heard {
    /// The time at which the frame's first tone began, in seconds from the stream's first sample.
    /// It is accurate to about 0.01 s.
    pub seconds: f64,
    /// The frame. Its start dibit and its checksum have been checked.
    pub frame: Frame,
}

/// Finds frames in a stream of mono samples, in constant memory.
///
/// The demodulator does not need to know a frame's volume, phase or starting time, and the sender's
/// clock may be up to 1% fast or slow. The result does not depend on how the stream is divided
/// among calls to [`Demodulator::push`].
#[derive(Clone, Debug)]
pub struct Demodulator {
    filters: ToneFilters,
    history: History,
    /// The detection with the best-fitting start time so far, for a frame that is not yet reported.
    best: Option<Detection>,
    /// The index of the 10 ms block at which the last reported frame's tones ended. No new frame
    /// can start earlier.
    free_from: i64,
    rate: SampleRate,
}

impl Demodulator {
    /// Creates a demodulator for samples at `rate`.
    pub fn new(rate: SampleRate) -> Self {
        Self {
            filters: ToneFilters::new(rate),
            history: History::new(),
            best: None,
            free_from: i64::MIN,
            rate,
        }
    }

    /// Takes the stream's next samples, and returns the frames that ended within them.
    pub fn push(&mut self, mut samples: &[f32]) -> Vec<Heard> {
        let mut heard = Vec::new();
        while let Some(block) = self.filters.next_block(&mut samples) {
            self.history.push(block);
            heard.extend(self.look_for_frame());
        }
        heard
    }

    /// Ends the stream by appending 200 ms of silence, and returns any frame that this completes.
    /// Without this call, a frame at the very end of a recording would be missed.
    pub fn finish(mut self) -> Vec<Heard> {
        self.push(&vec![0.0; self.rate.samples_in(200)])
    }

    /// Tests whether a frame has just ended. The same frame is detected at several neighbouring
    /// start times, so it is returned only when no better-fitting start has appeared for
    /// `PATIENCE_BLOCKS` blocks of 10 ms, and only if its checksum is right.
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
