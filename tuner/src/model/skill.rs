//! Whether the parameters do anything at all.

use super::Model;
use super::matrix::dot;
use super::observations::Block;
use crate::Tuning;
use crate::history::History;

/// Each of this many parts of the run is forecast from those before it.
const PARTS: usize = 5;

impl Model {
    /// How well the surrogate forecasts which candidates of a block do better, as a z-score. It is a
    /// prequential test, so it is standard normal on a flat objective, whatever the noise and the search.
    pub fn skill(history: &History, tuning: &Tuning) -> f64 {
        let mut model = Self::new(&history.cube, &tuning.description, &tuning.held_out);
        model.weigh(history);
        let blocks = std::mem::take(&mut model.observations.blocks);
        let mut agreements = Vec::new();
        for part in blocks.chunks(blocks.len().div_ceil(PARTS).max(1)) {
            if !model.observations.blocks.is_empty() {
                model.surrogate.fit(&model.observations);
                agreements.extend(part.iter().map(|it| model.agreement(it)));
            }
            model.observations.blocks.extend_from_slice(part);
        }
        agreements.iter().sum::<f64>() / dot(&agreements, &agreements).sqrt().max(f64::MIN_POSITIVE)
    }

    /// The covariance of a block's forecasts with its results.
    fn agreement(&self, block: &Block) -> f64 {
        let strata = Vec::from_iter((0..block.mix.len()).filter(|&it| block.mix[it] > 0.0));
        let weight: f64 = strata.iter().map(|&it| self.observations.weights[it]).sum();
        let mut mean = self.surrogate.mean(&strata);
        let forecasts = Vec::from_iter(block.points.iter().map(|it| mean(it) / weight));
        let centre = forecasts.iter().sum::<f64>() / forecasts.len() as f64;
        dot(
            &Vec::from_iter(forecasts.iter().map(|it| it - centre)),
            &block.values,
        )
    }
}
