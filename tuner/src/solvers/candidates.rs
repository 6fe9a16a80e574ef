//! The candidates of the model's search.
//!
//! Most lie near the answer, where dives are steady and say most about what to change next. The
//! rest look afar by Thompson sampling: each is the top of one surface that the dives make plausible.

use std::ops::Range;

use isnork_parameters::Values;
use rand::Rng;

use crate::landscape::Landscape;
use crate::model::{Point, Surface};

/// The candidates that share a seed.
pub(crate) const CANDIDATES: usize = 6;
/// The model is not asked before there are this many dives for each parameter.
const BLIND_DIVES: usize = 4;
/// How far a parameter strays, as a part of its range: when it is searched, and when it is not.
const REACH: f64 = 0.22;
const JITTER: f64 = 0.055;
/// The chances of a probe or crossing, and of a neighbour. What is left looks afar.
const CHECKS: f64 = 0.19;
const NEIGHBOURS: f64 = 0.48;
/// With this many parameters, crossings are as common as probes. Among a few, they would make an
/// idle parameter seem to matter, since it would mostly have its start value beside theirs.
const CROSSING_PARAMETERS: f64 = 12.0;
/// The neighbours' temperature is this part of the noise over the root of the parameters, at the
/// second number of dives for each parameter. It falls as the last power of the dives.
const TEMPERATURE: (f64, f64, f64) = (0.5, 100.0, 0.13);
/// The range of what the model's doubt is multiplied by. Plain Thompson sampling seeks good dives
/// along the way; only the answer counts here, which gains from looking further afield.
const BOLDNESS: Range<f64> = 1.6..3.2;
/// About this many parameters go afar at once. With dozens, one of them would ruin every dive.
const FAR_PARAMETERS: f64 = 5.0;

/// What the model knows of a group of scenarios.
pub(super) struct Guide {
    pub best: Point,
    pub surface: Surface,
    /// The standard deviation of a good dive, on the surface's scale.
    pub noise: f64,
}

/// Candidates that all differ, since the same values on the same seed would teach nothing. When
/// adapting, half of them seek the top of the scenario's `own` surface.
pub(super) fn draw(
    landscape: &mut Landscape,
    guide: Option<&Guide>,
    own: Option<&Surface>,
) -> Vec<Values> {
    let guide = guide.filter(|_| landscape.dives.len() >= BLIND_DIVES * landscape.axes.len());
    let mut points: Vec<Point> = Vec::new();
    for _ in 0..CANDIDATES {
        let mut point = match (guide, own, landscape.generator.random()) {
            (None, _, true) => landscape.jitter(landscape.start(), REACH),
            (None, _, false) => landscape.random_point(),
            (Some(guide), Some(own), true) => afar(landscape, guide.best.clone(), own),
            (Some(guide), _, _) => guided(landscape, guide),
        };
        for _ in 0..20 {
            if !points.contains(&point) {
                points.push(point);
                break;
            }
            landscape.vary_one(&mut point);
        }
    }
    points.iter().map(|point| landscape.values(point)).collect()
}

fn guided(landscape: &mut Landscape, guide: &Guide) -> Point {
    let (mut best, kind) = (guide.best.clone(), landscape.generator.random::<f64>());
    let parameters = best.len() as f64;
    if kind < CHECKS / (1.0 + (parameters / CROSSING_PARAMETERS).powi(2)) {
        // It checks the model where that is too sure to look.
        landscape.vary_one(&mut best);
        best
    } else if kind < CHECKS {
        // It asks which of the changes from the start were worth making.
        let chance = landscape.generator.random();
        let crossing = landscape.cross(best, &landscape.start(), chance);
        landscape.jitter(crossing, JITTER)
    } else if kind < CHECKS + NEIGHBOURS {
        let age = landscape.dives.len() as f64 / (TEMPERATURE.1 * parameters);
        let part = TEMPERATURE.0 / parameters.sqrt() / libm::pow(age, TEMPERATURE.2);
        let temperature = (part * guide.noise).max(f64::MIN_POSITIVE);
        (guide.surface).scatter(best, REACH, temperature, &mut landscape.generator)
    } else {
        afar(landscape, best, &guide.surface)
    }
}

fn afar(landscape: &mut Landscape, best: Point, surface: &Surface) -> Point {
    let elsewhere = match landscape.generator.random() {
        true => landscape.random_point(),
        false => landscape.recent_point(),
    };
    let boldness = landscape.generator.random_range(BOLDNESS);
    let drawn = surface.plausible(boldness, &mut landscape.generator);
    let top = drawn.rough_top(&[best.clone(), elsewhere]);
    let near = landscape.jitter(best, JITTER);
    landscape.cross(near, &top, (FAR_PARAMETERS / top.len() as f64).min(1.0))
}
