//! Draws random numbers from the normal distribution.

use rand::Rng;

/// Returns `count` draws from the standard normal distribution, by Marsaglia's polar method. The
/// logarithm comes from `libm`, so the draws are the same on every processor.
pub(crate) fn normals(generator: &mut impl Rng, count: usize) -> Vec<f64> {
    // The method yields draws in pairs, so it may make one too many.
    let mut draws = Vec::with_capacity(count + 1);
    while draws.len() < count {
        let x = 2.0 * generator.random::<f64>() - 1.0;
        let y = 2.0 * generator.random::<f64>() - 1.0;
        let squared_radius = x * x + y * y;
        if squared_radius > 0.0 && squared_radius < 1.0 {
            let factor = (-2.0 * libm::log(squared_radius) / squared_radius).sqrt();
            draws.extend([x * factor, y * factor]);
        }
    }
    draws.truncate(count);
    draws
}
