use ocean_core::LAST_MINUTE;

/// How much of its direction a creature keeps per step, on average: 0.79 less one turn's 0.03.
const KEPT_PER_STEP: f64 = 0.76;
const MINUTES_PER_STEP: f64 = 2.5;
/// `KEPT_PER_STEP` to the power of 1 / `MINUTES_PER_STEP`.
const KEPT_PER_MINUTE: f64 = 0.896_036;
/// Half of all steps are diagonal.
const MEAN_SQUARED_STEP: f64 = 1.5;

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
    let (kept, lost) = (KEPT_PER_STEP, 1.0 - KEPT_PER_STEP);
    let mut still_kept = 1.0;
    let mut minutes = 1;
    while minutes < table.len() {
        still_kept *= KEPT_PER_MINUTE;
        let steps = minutes as f64 / MINUTES_PER_STEP;
        let steps_ahead = kept * (1.0 - still_kept) / lost;
        let squared_steps = (steps * (1.0 + kept) - 2.0 * steps_ahead) / lost;
        table[minutes] = Forecast {
            drift: (steps_ahead * (1.0 + std::f64::consts::SQRT_2) / 2.0) as f32,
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
