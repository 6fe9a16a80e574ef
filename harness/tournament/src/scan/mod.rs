//! How a strategy's share depends on one or two of its parameters.
//!
//! A [`Scan`] turns each entry into one candidate for each point of a grid. A tournament plays
//! them on the same seeds, and the scan reads its standings.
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
use grid::name_in;

/// The most values on a range of a curve, and of a map.
const MOST_VALUES: [usize; 2] = [13, 9];
/// The most points, over all entries.
const MOST_POINTS: usize = 10_000;

/// One or two parameters to vary.
#[derive(Clone, Debug)]
pub struct Scan {
    varied: Vec<String>,
}

impl Scan {
    /// Each text is `NAME` for the parameter's whole range, `NAME=LOW..HIGH` or `NAME=A,B,C`.
    pub fn new(varied: impl IntoIterator<Item = impl Into<String>>) -> Result<Self, Error> {
        let varied: Vec<String> = varied.into_iter().map(Into::into).collect();
        let problem = match &varied[..] {
            [a, b] if name_in(a).eq_ignore_ascii_case(name_in(b)) => {
                format!(
                    "`{0}` is varied twice; list its values once, as in {0}=A,B",
                    name_in(a)
                )
            }
            [_] | [_, _] => return Ok(Self { varied }),
            _ => format!("a scan varies one or two parameters, not {}", varied.len()),
        };
        Err(Error::Settings(problem))
    }

    /// For each entry, a candidate at each point. The last parameter changes fastest.
    pub fn points(&self, entries: &[Candidate]) -> Result<Vec<Candidate>, Error> {
        let mut all = Vec::new();
        for entry in entries {
            let mut points = vec![entry.clone()];
            for text in &self.varied {
                let refuse = |problem: String| {
                    Error::Settings(format!(
                        "cannot vary `{text}` for `{}`: {problem}",
                        entry.label
                    ))
                };
                let most = MOST_VALUES[self.varied.len() - 1];
                let axis = Axis::parse(text, entry.values.space(), most).map_err(refuse)?;
                let count = entries.len() * points.len() * axis.values.len();
                if count > MOST_POINTS {
                    return Err(Error::Settings(format!(
                        "the scan has {count} points or more, and the limit is {MOST_POINTS}; list fewer values"
                    )));
                }
                let name = &axis.parameter.name;
                for base in std::mem::take(&mut points) {
                    for value in &axis.values {
                        let mut point = base
                            .clone()
                            .labelled(format!("{} {name}={value}", base.label));
                        let set = point.values.set_value(name, value.clone());
                        set.map_err(|error| refuse(error.to_string()))?;
                        points.push(point);
                    }
                }
            }
            all.extend(points);
        }
        Ok(all)
    }

    /// Each entry's results, from a tournament of [`Self::points`].
    pub fn surfaces(&self, standings: &Standings) -> Vec<Surface> {
        let names = Vec::from_iter(self.varied.iter().map(|text| name_in(text)));
        let mut points = Vec::from_iter(&standings.entries);
        points.sort_by_key(|point| point.index);
        let entry_of = |point: &Standing| {
            let Candidate { label, values, .. } = &point.candidate;
            let entry = names.iter().rev().try_fold(label.as_str(), |label, name| {
                let name = &values.space().find(name).ok()?.name;
                label.strip_suffix(&format!(" {name}={}", values.get(name)?))
            });
            entry.map(str::to_owned)
        };
        (points.chunk_by(|a, b| entry_of(a) == entry_of(b)))
            .filter_map(|points| Surface::new(entry_of(points[0])?, &names, points, standings))
            .collect()
    }
}
