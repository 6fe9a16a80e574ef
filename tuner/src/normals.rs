//! Draws from the normal distribution.

use rand::Rng;

/// Standard normal draws by Marsaglia's polar method, the same on every processor.
pub(crate) fn normals(generator: &mut impl Rng, count: usize) -> Vec<f64> {
    let mut draws = Vec::with_capacity(count + 1);
    while draws.len() < count {
        let [x, y] = [(); 2].map(|()| 2.0 * generator.random::<f64>() - 1.0);
        let square = x * x + y * y;
        if square > 0.0 && square < 1.0 {
            let stretch = (-2.0 * libm::log(square) / square).sqrt();
            draws.extend([x * stretch, y * stretch]);
        }
    }
    draws.truncate(count);
    draws
}
