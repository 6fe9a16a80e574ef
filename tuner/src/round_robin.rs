/// Deals scenarios out in given proportions, as evenly as it can.
pub(crate) struct WeightedRoundRobin {
    credits: Vec<f64>,
}

impl WeightedRoundRobin {
    pub fn new(scenarios: usize) -> Self {
        // Unequal at first, so that early deals mix the suite and do not run down it in order.
        const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;
        Self {
            credits: (0..scenarios)
                .map(|s| (s as f64 * GOLDEN_RATIO).fract() * 1e-6)
                .collect(),
        }
    }

    /// The scenario that is furthest behind its proportion. The proportions sum to 1.
    pub fn next(&mut self, proportions: &[f64]) -> usize {
        self.credits
            .iter_mut()
            .zip(proportions)
            .for_each(|(credit, part)| *credit += part);
        let by_credit = |a: &usize, b: &usize| self.credits[*a].total_cmp(&self.credits[*b]);
        let scenario = (0..self.credits.len()).max_by(by_credit).unwrap_or(0);
        self.credits[scenario] -= 1.0;
        scenario
    }
}
