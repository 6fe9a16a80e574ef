//! What the model of a run's dives says about the parameters.

use isnork_parameters::Value;
use isnork_tournament::Estimate;
use serde::{Deserialize, Serialize};

/// How the share depends on the parameters, round [`Tuning::best`](crate::Tuning::best).
///
/// Every change is in the objective's own measure, so a rise is better only under
/// [`Goal::Raise`](crate::Goal::Raise).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Explanation {
    /// One for each searched parameter that is active, in the declared order.
    pub curves: Vec<Curve>,
    /// The pairs of parameters that interact most, strongest first.
    pub interactions: Vec<Interaction>,
    /// How the best values move with the scenarios' numeric settings, if the answer has no cases.
    pub trends: Vec<Trend>,
    /// What values that depend on the scenario would gain on top, if that is clear and the run did
    /// not [adapt](crate::Tuner::adapt).
    pub adapting_gain: Option<Estimate>,
}

/// The change in the share when one parameter alone takes another value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Curve {
    /// The parameter's name.
    pub parameter: String,
    /// From the low bound to the high one, or in the order of the labels.
    pub points: Vec<CurvePoint>,
    /// Whether every band lies within a [small](isnork_tournament::Tally::small_difference) change.
    #[serde(default)]
    pub is_flat: bool,
}

/// One value on a [`Curve`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CurvePoint {
    /// The parameter's value.
    pub value: Value,
    /// The change, with its 95% band.
    pub change: Estimate,
    /// Whether the dives cannot tell it from the curve's best value.
    pub is_as_good_as_best: bool,
}

impl Curve {
    /// Whether no value is clearly worse than another. Unless it is also flat, there are too few
    /// dives to tell.
    pub fn is_level(&self) -> bool {
        self.points.iter().all(|point| point.is_as_good_as_best)
    }

    /// The distance between its highest and its lowest point.
    pub fn depth(&self) -> f64 {
        let changes = self.points.iter().map(|point| point.change.mean);
        let highest = changes.clone().fold(f64::MIN, f64::max);
        let lowest = changes.fold(f64::MAX, f64::min);
        highest - lowest
    }
}

/// The change in the share when two parameters take other values together.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Interaction {
    /// Their names.
    pub parameters: [String; 2],
    /// The values of each.
    pub values: [Vec<Value>; 2],
    /// A row for each value of the first, with a change for each value of the second.
    pub changes: Vec<Vec<Estimate>>,
    /// Whether what one does clearly depends on the other.
    pub is_clear: bool,
}

/// How one parameter's curve differs between the scenarios with different values of a setting.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Trend {
    /// The setting's name.
    pub setting: String,
    /// For its values in rising order, the parameter's best value and its curve round there.
    pub levels: Vec<Level>,
    /// Whether some level has a better value than the answer's.
    pub is_clear: bool,
}

/// One value of the setting in a [`Trend`]. Where it has many, this is the mean of some neighbours.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Level {
    /// The setting's value.
    pub setting: f64,
    /// The value that clearly beats the answer's there and loses in none of those scenarios, or else
    /// the answer's.
    pub best: Value,
    /// Its curve, with the other parameters as in the answer.
    pub curve: Curve,
}
