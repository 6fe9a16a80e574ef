//! Measures how a strategy's share depends on one or two of its parameters.
//!
//! A [`Scan`] turns each entry into one candidate for each point of a grid. A tournament plays
//! those candidates on the same seeds. The scan then arranges the tournament's standings into a
//! [`Surface`] for each entry.
//!
//! ```
//! use isnork_parameters::{Parameter, Space, Value};
//! use isnork_tournament::scan::Scan;
//! use isnork_tournament::{Candidate, FnObjective, Goal, Tournament};
//!
//! let space = Space::new([Parameter::integer("depth", 0..=8, 0)])?;
//! let game = FnObjective::new(Goal::Lower, |values, seed| {
//!     (values.integer("depth").abs_diff(3) + seed % 7) as f64
//! });
//! let scan = Scan::new(["depth=1..5"])?;
//! let points = scan.points(&[Candidate::new("diver", space.defaults())])?;
//! let standings = Tournament::new(&game, points).seeds(20).run()?;
//!
//! let overall = &scan.surfaces(&standings)[0].overall;
//! assert_eq!(overall.best().unwrap().values, [Value::Integer(3)]);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod grid;
mod surface;
mod tables;

pub use grid::Axis;
pub use surface::{Point, Profile, Surface};
pub use tables::tables;

use crate::{Candidate, Error, Standing, Standings};
use grid::parameter_name;

/// The most values that a range gets when one parameter is varied, which gives a curve.
const MOST_VALUES_ON_CURVE: usize = 13;
/// The most values that each range gets when two parameters are varied, which gives a map.
const MOST_VALUES_ON_MAP: usize = 9;
/// The most points that a scan may have, for all its entries together.
const MOST_POINTS: usize = 10_000;

/// A request to vary one or two parameters over a grid of values.
#[derive(Clone, Debug)]
pub struct Scan {
    /// The text that describes each axis. It is parsed for each entry separately, because entries may
    /// have different parameters.
    varied: Vec<String>,
}

impl Scan {
    /// Returns a scan of one or two parameters. Each text is `NAME` for the parameter's whole range,
    /// `NAME=LOW..HIGH` for a part of its range, or `NAME=A,B,C` for a list of values.
    pub fn new(varied: impl IntoIterator<Item = impl Into<String>>) -> Result<Self, Error> {
        let varied: Vec<String> = varied.into_iter().map(Into::into).collect();
        if !(1..=2).contains(&varied.len()) {
            return Err(Error::Settings(format!(
                "a scan varies one or two parameters, not {}",
                varied.len()
            )));
        }
        if let [first, second] = &varied[..] {
            let name = parameter_name(first);
            if name.eq_ignore_ascii_case(parameter_name(second)) {
                return Err(Error::Settings(format!(
                    "`{name}` is varied twice; list its values once, as in {name}=A,B"
                )));
            }
        }
        Ok(Self { varied })
    }

    /// Returns a candidate for each entry at each point of the grid, with a label such as
    /// `diver depth=3`. The last parameter changes fastest.
    pub fn points(&self, entries: &[Candidate]) -> Result<Vec<Candidate>, Error> {
        let mut points = Vec::new();
        for entry in entries {
            points.extend(self.points_of(entry, entries.len())?);
        }
        Ok(points)
    }

    /// Returns a candidate for `entry` at each point of the grid. `entry_count` is the number of
    /// entries in the whole scan.
    fn points_of(&self, entry: &Candidate, entry_count: usize) -> Result<Vec<Candidate>, Error> {
        let most_values = if self.varied.len() == 1 {
            MOST_VALUES_ON_CURVE
        } else {
            MOST_VALUES_ON_MAP
        };

        // Each axis replaces every point so far by one point for each of its own values.
        let mut points = vec![entry.clone()];
        for text in &self.varied {
            let refuse = |problem: String| {
                let label = &entry.label;
                Error::Settings(format!("cannot vary `{text}` for `{label}`: {problem}"))
            };
            let axis = Axis::parse(text, entry.values.space(), most_values).map_err(refuse)?;
            let count = entry_count * points.len() * axis.values.len();
            if count > MOST_POINTS {
                return Err(Error::Settings(format!(
                    "the scan has {count} points or more, and the limit is {MOST_POINTS}; list fewer values"
                )));
            }

            let name = &axis.parameter.name;
            for base in std::mem::take(&mut points) {
                for value in &axis.values {
                    let label = format!("{} {name}={value}", base.label);
                    let mut point = base.clone().labelled(label);
                    point
                        .values
                        .set_value(name, value.clone())
                        .map_err(|error| refuse(error.to_string()))?;
                    points.push(point);
                }
            }
        }
        Ok(points)
    }

    /// Returns each entry's results, given the standings of a tournament between [`Self::points`].
    pub fn surfaces(&self, standings: &Standings) -> Vec<Surface> {
        let names: Vec<&str> = self
            .varied
            .iter()
            .map(|text| parameter_name(text))
            .collect();

        // In their original order, the points of one entry are next to each other.
        let mut points: Vec<&Standing> = standings.entries.iter().collect();
        points.sort_by_key(|point| point.index);
        points
            .chunk_by(|a, b| entry_label(a, &names) == entry_label(b, &names))
            .filter_map(|points| {
                let label = entry_label(points[0], &names)?;
                Surface::new(label.to_owned(), &names, points, standings)
            })
            .collect()
    }
}

/// Returns the label of the entry to which a point belongs, by removing the ` NAME=VALUE` of each
/// varied parameter from the point's label. Returns `None` if the label does not end in that way.
fn entry_label<'a>(point: &'a Standing, varied_names: &[&str]) -> Option<&'a str> {
    let values = &point.candidate.values;
    let mut label = point.candidate.label.as_str();
    for typed_name in varied_names.iter().rev() {
        // The label has the name as the parameter spells it, which may not be how it was typed.
        let name = &values.space().find(typed_name).ok()?.name;
        label = label.strip_suffix(&format!(" {name}={}", values.get(name)?))?;
    }
    Some(label)
}
