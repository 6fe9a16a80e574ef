//! Shares trials among scenarios in given proportions, without any randomness.

/// A smooth weighted round robin over the scenarios.
///
/// In each turn, every scenario earns its proportion as credit. The scenario with the most credit
/// is chosen, and pays 1. That spreads each scenario's turns as evenly as possible.
pub(crate) struct WeightedRoundRobin {
    /// How many turns each scenario is owed.
    credits: Vec<f64>,
}

impl WeightedRoundRobin {
    /// Creates a round robin over this many scenarios.
    pub fn new(scenarios: usize) -> Self {
        // Tiny differences in credit break ties. Multiples of the golden ratio scatter them, so the
        // first turns sample the whole suite and do not go through it in order.
        const GOLDEN_RATIO: f64 = 0.618_033_988_749_895;
        let credits = (0..scenarios)
            .map(|scenario| (scenario as f64 * GOLDEN_RATIO).fract() * 1e-6)
            .collect();
        Self { credits }
    }

    /// Returns the index of the scenario whose turn it is. `proportions` has an element for each
    /// scenario, and must add up to 1.
    pub fn next(&mut self, proportions: &[f64]) -> usize {
        for (credit, proportion) in self.credits.iter_mut().zip(proportions) {
            *credit += proportion;
        }
        let scenario = (0..self.credits.len())
            .max_by(|&a, &b| self.credits[a].total_cmp(&self.credits[b]))
            .unwrap_or(0);
        self.credits[scenario] -= 1.0;
        scenario
    }
}
