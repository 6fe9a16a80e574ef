//! Reads an [`Explanation`](crate::Explanation) off the model.

mod check;
mod interactions;
mod trends;

use isnork_parameters::{Value, Values};
use isnork_tournament::Estimate;

use crate::landscape::Landscape;
use crate::model::{Axis, Belief, Group, Model, Point, Surface};
use crate::session::Session;
use crate::{Curve, CurvePoint, Error, Explanation, axes};

/// The most values on a number's curve, besides the start's and the best.
const CURVE_POINTS: usize = 26;
/// The plausible errors from which bands are taken.
const ERRORS: usize = 100;
/// The model's own standard deviations are multiplied by this, since it takes its prior as known.
const WIDENING: f64 = 1.4;
/// A curve is taken to be off by this part of its height, unless direct dives show more.
const LEAST_MISFIT: f64 = 0.1;
/// A stretch of a curve is worse than the best if all of it falls short by the first number of
/// standard deviations, and some of it by the second, which allows for the many looks.
const WORSE: (f64, f64) = (1.8, 2.3);
/// Two values take one look, so the mark agrees with the 95% band.
const WORSE_OF_TWO: f64 = 1.984;
/// Adapting is advised if its gain is at least this many standard deviations.
const CLEAR_ADAPTING: f64 = 1.7;

/// What is explained, and with what means.
pub(crate) struct Request<'a> {
    pub best: &'a Values,
    /// How many fits the model needs to have learned its prior.
    pub fits: usize,
    /// The dives that the run may have played once the curves are checked.
    pub limit: u64,
    pub advises_adapting: bool,
}

pub(crate) fn explain(
    session: &mut Session,
    mut landscape: Landscape,
    request: &Request,
) -> Result<Explanation, Error> {
    let model = landscape.fit(request.fits, ERRORS);
    let groups = landscape.groups(request.best);
    let origins = landscape.origins(&groups);
    let view = View::new(&model, &groups);
    let slice = |(axis, parameter): (usize, &isnork_parameters::Parameter)| {
        let mut values = axes::grid(parameter, CURVE_POINTS);
        let own = [landscape.cube.start(), request.best].map(|it| it.get(&parameter.name));
        values.extend(own.into_iter().flatten().cloned());
        values.sort_by(|a, b| axes::place(parameter, a).total_cmp(&axes::place(parameter, b)));
        values.dedup();
        view.slice(&landscape, axis, values)
    };
    let mut slices = Vec::from_iter(landscape.parameters.iter().enumerate().map(slice));
    check::check(session, &landscape, &model, &groups, request, &mut slices)?;

    let adapting_gain = || {
        let whole = model.one_group(&origins);
        let apart = model.split(whole.clone(), &landscape.spans, &origins);
        let gain = model.gain(&apart, &[whole]);
        (gain.at_least(CLEAR_ADAPTING) > 0.0).then(|| estimate(gain.mean, gain.deviation().powi(2)))
    };
    Ok(Explanation {
        interactions: interactions::strongest(&landscape, &model, &groups, &slices),
        trends: trends::all(&landscape, &model, session.runner.description(), &origins),
        adapting_gain: request.advises_adapting.then(adapting_gain).flatten(),
        curves: slices.iter().map(|slice| slice.curve(&landscape)).collect(),
    })
}

/// The model round the points that some groups play.
struct View {
    surfaces: Vec<(Surface, Point)>,
    /// Turns the groups' part of the suite's share into their own share.
    factor: f64,
}

impl View {
    fn new(model: &Model, groups: &[Group]) -> Self {
        Self::of(model, groups, Model::surface)
    }

    fn of(model: &Model, groups: &[Group], surface: fn(&Model, &[usize]) -> Surface) -> Self {
        let part: f64 = groups.iter().map(|it| model.part(&it.strata)).sum();
        let surfaces = groups
            .iter()
            .map(|it| (surface(model, &it.strata), it.point.clone()));
        Self {
            surfaces: surfaces.collect(),
            factor: if part > 0.0 { 1.0 / part } else { 0.0 },
        }
    }

    /// What is gained when these axes take these places in every group.
    fn gain(&self, edits: &[(usize, f64)]) -> Belief {
        let gain = |sum: Belief, (surface, point): &(Surface, Point)| {
            let mut edited = point.clone();
            edits.iter().for_each(|&(axis, place)| edited[axis] = place);
            sum.plus(self.factor, &surface.change(point, &edited))
        };
        self.surfaces.iter().fold(Belief::default(), gain)
    }

    fn slice(&self, landscape: &Landscape, axis: usize, values: Vec<Value>) -> Slice {
        let sample = |value: Value| {
            let place = axes::place(&landscape.parameters[axis], &value);
            let gain = self.gain(&[(axis, place)]);
            Sample {
                misfit: (LEAST_MISFIT * gain.mean).powi(2),
                value,
                place,
                gain,
            }
        };
        Slice {
            axis,
            samples: values.into_iter().map(sample).collect(),
        }
    }
}

/// A curve in the making, on which higher is better.
struct Slice {
    axis: usize,
    samples: Vec<Sample>,
}

struct Sample {
    value: Value,
    place: f64,
    gain: Belief,
    /// The variance of what the model cannot express.
    misfit: f64,
}

impl Slice {
    fn top(&self) -> &Sample {
        let higher = |a: &&Sample, b: &&Sample| a.gain.mean.total_cmp(&b.gain.mean);
        self.samples
            .iter()
            .max_by(higher)
            .expect("a curve has points")
    }

    fn curve(&self, landscape: &Landscape) -> Curve {
        let top = self.top();
        let shortfall = |sample: &Sample| {
            let loss = top.gain.clone().plus(-1.0, &sample.gain);
            let misfit = (top.misfit.sqrt() - sample.misfit.sqrt()).powi(2);
            loss.mean / variance(&loss, misfit).sqrt().max(f64::MIN_POSITIVE)
        };
        let shortfalls = Vec::from_iter(self.samples.iter().map(shortfall));
        let is_ordered = !matches!(landscape.axes[self.axis], Axis::Labels(_));
        let stretches = shortfalls.chunk_by(|&a, &b| is_ordered && a.min(b) > WORSE.0);
        let worse = if self.samples.len() > 2 {
            WORSE.1
        } else {
            WORSE_OF_TWO
        };
        let marks = stretches.flat_map(|stretch| {
            let is_good = stretch.iter().all(|&shortfall| shortfall <= worse);
            std::iter::repeat_n(is_good, stretch.len())
        });
        let point = |(sample, is_as_good_as_best): (&Sample, bool)| CurvePoint {
            value: sample.value.clone(),
            change: change(landscape, &sample.gain, sample.misfit),
            is_as_good_as_best,
        };
        Curve {
            parameter: landscape.parameters[self.axis].name.clone(),
            points: self.samples.iter().zip(marks).map(point).collect(),
        }
    }
}

fn variance(belief: &Belief, misfit: f64) -> f64 {
    (WIDENING * belief.deviation()).powi(2) + misfit
}

/// A gain as a change in the objective's own measure.
fn change(landscape: &Landscape, gain: &Belief, misfit: f64) -> Estimate {
    estimate(landscape.sign * gain.mean, variance(gain, misfit))
}

fn estimate(mean: f64, variance: f64) -> Estimate {
    Estimate::new(mean, variance, ERRORS as f64)
}
