//! Finds a top of a fitted surface. Along one parameter the surface has a few terms, and its
//! highest point can be found over the whole range, so the climb goes one parameter at a time.

use rand::Rng;
use rand::distr::Open01;

use super::basis::{Axis, Basis, MOST_DEGREE};
use super::matrix::dot;

/// A number is first tried at this many steps over its range.
const GRID: u32 = 12;
/// A number is drawn at most this many times its reach away.
const FURTHEST: f64 = 2.5;

impl Basis {
    /// Climbs from `point` for at most `sweeps` passes over the parameters.
    pub fn climb(&self, weights: &[f64], mut point: Vec<f64>, sweeps: usize) -> (Vec<f64>, f64) {
        let mut height = self.value(weights, &point);
        let mut trail = point.clone();
        for _ in 0..sweeps {
            let mut table = self.table(&point);
            for (axis, place) in point.iter_mut().enumerate() {
                *place = highest(self.axes[axis], &self.slice(weights, &table, axis), *place);
                self.update(&mut table, axis, *place);
            }
            let reached = self.value(weights, &point);
            if reached <= height {
                break;
            }
            height = reached;
            // Sweeps only zigzag along a slanted ridge, but their ends line up with it.
            let from = std::mem::replace(&mut trail, point.clone());
            loop {
                let further = self.beyond(&from, &point);
                let there = self.value(weights, &further);
                if there <= height || there.is_nan() {
                    break;
                }
                (point, height) = (further, there);
            }
        }
        (point, height)
    }

    /// Twice as far from `from` as `point` is.
    fn beyond(&self, from: &[f64], point: &[f64]) -> Vec<f64> {
        let step = |((axis, from), &at): ((&Axis, &f64), &f64)| match axis {
            Axis::Labels(_) => at,
            _ => axis.snap(2.0 * at - from),
        };
        self.axes.iter().zip(from).zip(point).map(step).collect()
    }
}

/// Where the factors, so weighted, have their greatest sum. A tie goes to `present`.
fn highest(axis: Axis, weights: &[f64], present: f64) -> f64 {
    let better = |best: (f64, f64), other: (f64, f64)| if other.1 > best.1 { other } else { best };
    if let Axis::Labels(_) = axis {
        let labels = (0..).map(f64::from).zip(weights.iter().copied());
        return labels.fold((present, weights[present as usize]), better).0;
    }
    let at = |place: f64| {
        let mut factors = [0.0; MOST_DEGREE];
        axis.evaluate(place, &mut factors[..weights.len()]);
        dot(weights, &factors)
    };
    let tried = |place: f64| (axis.snap(place), at(axis.snap(place)));
    let grid = (0..=GRID).map(|step| tried(f64::from(step) / f64::from(GRID)));
    let mut best = grid.fold(tried(present), better);
    let mut reach = 0.5 / f64::from(GRID);
    for _ in 0..3 {
        // The top of the parabola through three points.
        let (left, right) = (at(best.0 - reach), at(best.0 + reach));
        let bend = 2.0 * best.1 - left - right;
        if bend > 0.0 {
            best = better(best, tried(best.0 + reach * (right - left) / (2.0 * bend)));
        }
        reach /= 8.0;
    }
    best.0
}

/// A place about `reach` from `present`, whose odds are the exponential of the factors' sum: the
/// highest of some tries, once each has Gumbel noise added.
pub(crate) fn drawn(
    axis: Axis,
    weights: &[f64],
    present: f64,
    reach: f64,
    generator: &mut impl Rng,
) -> f64 {
    let shift = generator.random::<f64>();
    let places = match axis {
        Axis::Labels(labels) => Vec::from_iter((0..labels as u32).map(f64::from)),
        Axis::Steps(steps) if steps <= u64::from(GRID) => {
            Vec::from_iter((0..=steps).map(|step| step as f64 / steps as f64))
        }
        _ => {
            let (low, high) = (
                (present - FURTHEST * reach).max(0.0),
                (present + FURTHEST * reach).min(1.0),
            );
            let across = |step| (f64::from(step) + shift) / f64::from(GRID);
            Vec::from_iter((0..GRID).map(|step| axis.snap(low + (high - low) * across(step))))
        }
    };
    let mut factors = vec![0.0; weights.len()];
    let tried = |place: f64| {
        if !weights.is_empty() {
            axis.evaluate(place, &mut factors);
        }
        let luck = -libm::log(-libm::log(generator.sample(Open01)));
        let height = dot(weights, &factors);
        (place, height + axis.log_odds(present, place, reach) + luck)
    };
    let highest = places
        .into_iter()
        .map(tried)
        .max_by(|a, b| a.1.total_cmp(&b.1));
    highest.expect("an axis has places").0
}
