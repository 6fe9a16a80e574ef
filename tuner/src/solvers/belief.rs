//! A fitted model, together with the points that are best according to it.

use isnork_parameters::Values;

use crate::cube::Point;
use crate::history::History;
use crate::model::{Leaf, Model, Tails};

/// The answer has cases only if they beat a single set of values by this many standard deviations.
const CASE_EVIDENCE: f64 = 1.2;

/// What one model believes about the objective.
pub(super) struct Belief {
    pub model: Model,
    /// How the model treats outliers.
    tails: Tails,
    /// Whether different strata may play different points.
    adapts: bool,
    /// The best single point for all strata together.
    pub whole: Leaf,
    /// The best policy. It is the leaves of a policy tree if the search adapts, and otherwise
    /// `whole` alone.
    pub policy: Vec<Leaf>,
    /// The best point of each stratum on its own. The list is empty unless the search adapts.
    pub stratum_optima: Vec<Point>,
}

impl Belief {
    /// Creates the belief that the start is best.
    pub fn new(model: Model, tails: Tails, adapts: bool) -> Self {
        let whole = Leaf {
            cuts: Vec::new(),
            strata: model.all_strata(),
            point: model.cube.origin(),
        };
        Self {
            model,
            tails,
            adapts,
            policy: vec![whole.clone()],
            whole,
            stratum_optima: Vec::new(),
        }
    }

    /// Refits the model to `history`, and finds the best points again. The local searches start
    /// from the previous best point, the best point played, and the `hint` if there is one.
    pub fn update(&mut self, history: &History, hint: Option<&Point>) {
        let model = &mut self.model;
        model.fit(history, self.tails);
        let elite = model.elite(&self.whole.strata);
        let mut origins = vec![self.whole.point.clone()];
        origins.extend(elite.first().cloned());
        origins.extend(hint.cloned());
        self.whole.point = model.cautious_optimum(&self.whole.strata, &origins, &elite);

        if self.adapts {
            self.stratum_optima = model.stratum_optima(&self.policy, &self.stratum_optima);
            let leaves = self.policy.iter().chain([&self.whole]);
            let known: Vec<Point> = leaves
                .map(|leaf| &leaf.point)
                .chain(&self.stratum_optima)
                .cloned()
                .collect();
            self.policy = model.split(self.whole.clone(), &known);
        } else {
            self.policy = vec![self.whole.clone()];
        }
    }

    /// Returns whether the model predicts that its best policy beats `other` by more than this many
    /// standard `deviations`.
    pub fn prefers_own_to(&self, other: &[Leaf], deviations: f64) -> bool {
        self.model.gain(&self.policy, other).at_least(deviations) > 0.0
    }

    /// Returns the values to give as the search's final answer. Keeping the leaves of a policy in
    /// the answer takes more evidence than exploring them did.
    pub fn final_values(&self) -> Values {
        let whole = std::slice::from_ref(&self.whole);
        if self.prefers_own_to(whole, CASE_EVIDENCE) {
            self.model.values(&self.policy)
        } else {
            self.model.values(whole)
        }
    }
}
