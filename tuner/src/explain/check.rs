//! Checks the curves with direct dives on fresh seeds, and corrects them.
//!
//! The model fits the top closely and the slopes loosely, so a narrow peak's curves come out too
//! shallow. What the direct dives differ by is taken as a Gaussian process along each curve, in
//! proportion to its height. Its size is learned: small where the model holds, so that the bands
//! stay narrow, and large where it does not.

use rand::distr::Distribution;
use rand::distr::weighted::WeightedIndex;

use super::{LEAST_MISFIT, Request, Sample, Slice, View};
use crate::landscape::Landscape;
use crate::model::{Axis, Group, Model, Triangle};
use crate::phase::Phase;
use crate::round_robin::WeightedRoundRobin;
use crate::session::Session;
use crate::solvers::candidates::CANDIDATES;
use crate::solvers::model::proportions;
use crate::{Error, Proposal};

/// More dives would sharpen nothing that a reader can see.
const MOST_DIVES: u64 = 24_000;
/// The misfit is one of this many sizes, each twice the last.
const SIZES: u32 = 5;
/// What the logarithm of the likelihood must gain for each doubling.
const RELUCTANCE: f64 = 1.0;
/// The distance, as a part of the range, over which a number's misfit is half as alike.
const LENGTH: f64 = 0.25;
/// No dive counts as more than this many standard deviations, since disasters are not normal.
const OUTLIER: f64 = 3.0;

/// The direct dives at one value: their number, and the sums of their residuals and variances.
#[derive(Clone, Copy, Default)]
struct Residuals {
    count: f64,
    sum: f64,
    variance: f64,
}

/// What a sample's misfit is in proportion to.
fn height(sample: &Sample) -> f64 {
    sample.gain.mean.abs() + 3.0 * sample.gain.deviation()
}

pub(super) fn check(
    session: &mut Session,
    landscape: &Landscape,
    model: &Model,
    groups: &[Group],
    request: &Request,
    slices: &mut [Slice],
) -> Result<(), Error> {
    let residuals = play(session, landscape, model, groups, request, slices)?;
    let fit = |doublings: u32| {
        let size = LEAST_MISFIT * f64::from(1 << doublings);
        let each = slices.iter().zip(&residuals);
        let fits = Vec::from_iter(
            each.map(|(slice, seen)| regress(landscape.axes[slice.axis], slice, seen, size)),
        );
        let likelihood: f64 = fits.iter().map(|fit| fit.0).sum();
        (likelihood - RELUCTANCE * f64::from(doublings), fits)
    };
    let likeliest = (0..SIZES).map(fit).max_by(|a, b| a.0.total_cmp(&b.0));
    for (slice, (_, corrections)) in slices
        .iter_mut()
        .zip(likeliest.into_iter().flat_map(|it| it.1))
    {
        for (sample, (mean, variance)) in slice.samples.iter_mut().zip(corrections) {
            sample.gain.mean += mean;
            // However many dives agree, a value has quirks of its own that no curve follows.
            sample.misfit = variance + (LEAST_MISFIT / 2.0 * sample.gain.mean).powi(2);
        }
    }
    Ok(())
}

/// Plays the best values beside some of the curves' points, the higher ones more often.
fn play(
    session: &mut Session,
    landscape: &Landscape,
    model: &Model,
    groups: &[Group],
    request: &Request,
    slices: &[Slice],
) -> Result<Vec<Vec<Residuals>>, Error> {
    let mut residuals = Vec::from_iter(
        slices
            .iter()
            .map(|it| vec![Residuals::default(); it.samples.len()]),
    );
    let points = Vec::from_iter(
        slices
            .iter()
            .flat_map(|it| (0..it.samples.len()).map(|i| (it.axis, i))),
    );
    let odds = |&(axis, index): &(usize, usize)| {
        let samples = &slices[axis].samples;
        (height(&samples[index]) / samples.len() as f64).sqrt()
    };
    let mut room = session.room(request.limit).min(MOST_DIVES) as usize;
    let (Ok(lottery), CANDIDATES..) = (WeightedIndex::new(points.iter().map(odds)), room) else {
        return Ok(residuals);
    };
    let (parts, mut generator) = (
        proportions(model),
        Phase::Importance.generator(session.seed),
    );
    let mut schedule = WeightedRoundRobin::new(parts.len());
    let (mut designs, mut batch) = (Vec::new(), Vec::new());
    while room >= CANDIDATES {
        let mut probes =
            Vec::from_iter((1..CANDIDATES).map(|_| points[lottery.sample(&mut generator)]));
        probes.sort_unstable();
        probes.dedup();
        let mut candidates = vec![request.best.clone(); probes.len() + 1];
        for (values, &(axis, index)) in candidates[1..].iter_mut().zip(&probes) {
            let value = slices[axis].samples[index].value.clone();
            values.set_value(&landscape.parameters[axis].name, value)?;
        }
        room -= candidates.len();
        let (seed_index, stratum) = (batch.len() as u64, schedule.next(&parts));
        batch.push(Proposal::new(
            landscape.scenario(stratum, seed_index),
            seed_index,
            candidates,
        ));
        designs.push((stratum, probes));
    }

    let alone = |stratum: usize| {
        let mut own = Vec::from_iter(
            groups
                .iter()
                .filter(|it| it.strata.contains(&stratum))
                .cloned(),
        );
        own[0].strata = vec![stratum];
        View::of(model, &own, Model::mean_surface)
    };
    let views = Vec::from_iter((0..parts.len()).map(alone));
    session.play(
        Phase::Importance,
        batch.into_iter(),
        |number, scenario, trial| {
            let (stratum, probes) = (designs[number].0, &designs[number].1);
            let to_gain = landscape.sign * landscape.dives.to_share(scenario);
            let weight = model.parts[stratum] / parts[stratum];
            for (&(axis, index), outcome) in probes.iter().zip(&trial.outcomes[1..]) {
                let Some((best, probe)) = trial.outcomes[0].value.zip(outcome.value) else {
                    continue;
                };
                let expected = views[stratum]
                    .gain(&[(axis, slices[axis].samples[index].place)])
                    .mean;
                let residual = to_gain * (probe - best) - expected;
                let noise = 2.0 * model.noise[stratum].powi(2)
                    + model.misfits[stratum] * expected * expected;
                let seen = &mut residuals[axis][index];
                seen.count += 1.0;
                seen.sum += weight * residual;
                seen.variance += weight * weight * noise.max((residual / OUTLIER).powi(2));
            }
        },
    )?;
    Ok(residuals)
}

/// The logarithm of the residuals' likelihood under a misfit of this size, and the misfit's mean
/// and variance at each sample.
fn regress(
    axis: Axis,
    slice: &Slice,
    residuals: &[Residuals],
    size: f64,
) -> (f64, Vec<(f64, f64)>) {
    let heights = Vec::from_iter(slice.samples.iter().map(|sample| size * height(sample)));
    let covariance = |a: usize, b: usize| {
        let apart = (slice.samples[a].place - slice.samples[b].place) / LENGTH;
        let likeness = match axis {
            Axis::Labels(_) => f64::from(a == b),
            _ => 1.0 / (1.0 + apart * apart),
        };
        heights[a] * heights[b] * likeness
    };
    let seen = Vec::from_iter((0..residuals.len()).filter(|&i| residuals[i].variance > 0.0));
    let row = |(i, &a): (usize, &usize)| seen[..=i].iter().map(|&b| covariance(a, b)).collect();
    let noise = seen
        .iter()
        .map(|&i| residuals[i].variance / residuals[i].count.powi(2));
    let rows = seen.iter().enumerate().map(row).collect();
    let factor = Triangle { rows }.factor(noise);
    let whiten = |mut vector: Vec<f64>| {
        factor.solve(&mut vector);
        vector
    };
    let means = whiten(
        seen.iter()
            .map(|&i| residuals[i].sum / residuals[i].count)
            .collect(),
    );
    let terms = means.iter().zip(&factor.rows);
    let likelihood = terms
        .map(|(z, row)| -z * z / 2.0 - libm::log(row[row.len() - 1]))
        .sum();
    let at = |a: usize| {
        let links = whiten(seen.iter().map(|&b| covariance(a, b)).collect());
        let dot = |other: &[f64]| links.iter().zip(other).map(|(a, b)| a * b).sum::<f64>();
        (dot(&means), (covariance(a, a) - dot(&links)).max(0.0))
    };
    (likelihood, (0..residuals.len()).map(at).collect())
}
