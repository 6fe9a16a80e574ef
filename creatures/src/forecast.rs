//! Predicts how far a moving creature travels in a given time.

use ocean_core::LAST_MINUTE;

/// The mean cosine of the angle between one step of a creature and its next step.
///
/// A creature keeps its direction with probability 0.79, and reverses it with probability 0.03. The
/// other six turns cancel each other out, which leaves 0.79 - 0.03.
const CORRELATION_PER_STEP: f64 = 0.76;
/// The mean duration of a step. Half of all steps take 2 minutes, and half take 3.
const MINUTES_PER_STEP: f64 = 2.5;
/// `CORRELATION_PER_STEP` to the power of 1 / `MINUTES_PER_STEP`. It is written out because `powf`
/// cannot be called in a constant.
const CORRELATION_PER_MINUTE: f64 = 0.896_036;
/// The mean squared length of a step, in square cells. Half of all steps are diagonal.
const MEAN_SQUARED_STEP: f64 = 1.5;
/// The mean length of a step, in cells.
const MEAN_STEP: f64 = (1.0 + std::f64::consts::SQRT_2) / 2.0;

/// An estimate of where a moving creature is, some minutes after it was last seen.
///
/// The estimate is the mean and variance of a correlated random walk whose steps all take 2.5
/// minutes. It ignores the edges of the grid. For ten minutes or more, both figures are within
/// about 10% of those of the creatures' real walk.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Forecast {
    /// The mean distance that the creature has travelled in the direction of its last known
    /// heading, in cells.
    pub drift: f32,
    /// The variance of the creature's position along each axis, in square cells, if its heading is
    /// unknown. If the heading is known, subtract half the square of `drift`.
    pub variance: f32,
}

/// The forecast for each number of minutes, computed at compile time.
///
/// After n steps of length 1 with correlation c, a walk has advanced a = c(1 - cⁿ)/(1 - c) along
/// its first heading on average. Its mean squared displacement is (n(1 + c) - 2a)/(1 - c).
static TABLE: [Forecast; LAST_MINUTE as usize + 1] = {
    let mut table = [Forecast {
        drift: 0.0,
        variance: 0.0,
    }; LAST_MINUTE as usize + 1];
    let correlation = CORRELATION_PER_STEP;
    let decay = 1.0 - correlation;
    // This is cⁿ, the correlation between the last heading seen and the heading after n steps.
    let mut remaining_correlation = 1.0;
    let mut minutes = 1;
    while minutes < table.len() {
        remaining_correlation *= CORRELATION_PER_MINUTE;
        let steps = minutes as f64 / MINUTES_PER_STEP;
        let steps_ahead = correlation * (1.0 - remaining_correlation) / decay;
        let squared_steps = (steps * (1.0 + correlation) - 2.0 * steps_ahead) / decay;
        table[minutes] = Forecast {
            drift: (steps_ahead * MEAN_STEP) as f32,
            // Each of the two axes has half of the mean squared displacement.
            variance: (squared_steps * MEAN_SQUARED_STEP / 2.0) as f32,
        };
        minutes += 1;
    }
    table
};

impl Forecast {
    /// Returns the forecast for a creature that was last seen `minutes` ago. A time longer than a
    /// dive is treated as the length of a dive.
    #[inline]
    pub fn after(minutes: u32) -> Self {
        TABLE[minutes.min(LAST_MINUTE) as usize]
    }
}
