use ocean_core::LAST_MINUTE;

/// How much of its direction a creature keeps per step, on average: 0.79 less one turn's 0.03.
const CORRELATION_PER_STEP: f64 = 0.76;
const MINUTES_PER_STEP: f64 = 2.5;
const CORRELATION_PER_MINUTE: f64 = 0.896_036;
const MEAN_SQUARED_STEP: f64 = 1.5;
const MEAN_STEP: f64 = (1.0 + std::f64::consts::SQRT_2) / 2.0;

/// Where a moving creature in open water is likely to be, some minutes after it was seen.
///
/// These are the moments of a correlated random walk whose steps all take 2.5 minutes. From
/// ten minutes on they are within about a tenth of the real walk's.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Forecast {
    /// The mean distance covered along its last heading, in cells.
    pub drift: f32,
    /// The variance of its place along each axis if the heading is unknown, in square cells.
    /// A known heading takes half the squared drift off it.
    pub variance: f32,
}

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
    /// The forecast `minutes` ahead. It stops changing at the length of a dive.
    #[inline]
    pub fn after(minutes: u32) -> Self {
        TABLE[minutes.min(LAST_MINUTE) as usize]
    }
}
