//! The types that describe how the share depends on the parameters. The `explain` module computes
//! them.

use isnork_parameters::Value;
use isnork_tournament::Estimate;
use serde::{Deserialize, Serialize};

/// How the share changes when parameters move away from [`Tuning::best`](crate::Tuning::best). The
/// figures come from a model that is fitted to the run's dives.
///
/// Every change is in the objective's own units. A positive change is therefore an improvement
/// under [`Goal::Raise`](crate::Goal::Raise), and a loss under [`Goal::Lower`](crate::Goal::Lower).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Explanation {
    /// A curve for each searched parameter that is active in the best values, in the declared
    /// order.
    pub curves: Vec<Curve>,
    /// The pairs of parameters that interact most, strongest first.
    pub interactions: Vec<Interaction>,
    /// How the best value of a parameter depends on a numeric setting of the scenarios. The list is
    /// empty if the run already looked for values that depend on the scenario, or if the best
    /// values have such cases.
    pub trends: Vec<Trend>,
    /// The further gain to expect from values that depend on the scenario. It is set only if that
    /// gain is clear, and the run did not [adapt](crate::Tuner::adapt).
    pub adapting_gain: Option<Estimate>,
}

/// How the share changes when one parameter takes other values, while the rest keep their best
/// values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Curve {
    /// The parameter's name.
    pub parameter: String,
    /// The points of the curve, from the lower bound to the upper one. For a choice, they are in
    /// the order of its labels.
    pub points: Vec<CurvePoint>,
    /// Whether the parameter is known to matter little. That is so if the confidence band of every
    /// point lies within a [small](isnork_tournament::Tally::small_difference) change.
    #[serde(default)]
    pub is_flat: bool,
}

/// One point of a [`Curve`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CurvePoint {
    /// The parameter's value.
    pub value: Value,
    /// The change in the share at this value, with its 95% confidence band.
    pub change: Estimate,
    /// Whether this value is statistically indistinguishable from the best value on the curve.
    pub is_as_good_as_best: bool,
}

impl Curve {
    /// Returns whether no value on the curve is statistically distinguishable from the best one. If
    /// that is so but the curve is not [flat](Self::is_flat), there were too few dives to tell
    /// whether the parameter matters.
    pub fn is_level(&self) -> bool {
        self.points.iter().all(|point| point.is_as_good_as_best)
    }

    /// Returns the difference in share between the highest and the lowest point of the curve.
    pub fn depth(&self) -> f64 {
        let changes = self.points.iter().map(|point| point.change.mean);
        let highest = changes.clone().fold(f64::MIN, f64::max);
        let lowest = changes.fold(f64::MAX, f64::min);
        highest - lowest
    }
}

/// How the share changes when two parameters take other values at the same time.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Interaction {
    /// The names of the two parameters.
    pub parameters: [String; 2],
    /// The values of each of the two parameters, which form a grid.
    pub values: [Vec<Value>; 2],
    /// The change in the share at each point of the grid. `changes[i][j]` belongs to value `i` of
    /// the first parameter and value `j` of the second.
    pub changes: Vec<Vec<Estimate>>,
    /// Whether the effect of one parameter clearly depends on the value of the other.
    pub is_clear: bool,
}

/// How one parameter's curve depends on a numeric setting of the scenarios, such as the size of the
/// team.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trend {
    /// The setting's name.
    pub setting: String,
    /// The parameter's best value and its curve for each value of the setting, or each group of
    /// neighbouring values, from the lowest up.
    pub levels: Vec<Level>,
    /// Whether, for some value of the setting, the model recommends another value of the parameter
    /// than the tuned one.
    pub is_clear: bool,
}

/// The scenarios of a [`Trend`] that share one value of its setting. If the setting has many
/// values, a level groups several neighbouring ones.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Level {
    /// The value of the setting, or the mean of the values that the level groups.
    pub setting: f64,
    /// The parameter value to use at this level. It is the tuned value, unless another value
    /// clearly beats that here and loses in none of the level's scenarios.
    pub best: Value,
    /// The parameter's curve in the level's scenarios, while the other parameters keep their best
    /// values.
    pub curve: Curve,
}
