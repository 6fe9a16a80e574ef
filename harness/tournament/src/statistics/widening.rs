//! Widens Student's interval for outcomes that a sample holds too few of, or none.
//!
//! If the truth lies away from the mean because of rare outcomes, they add to its variance too.
//! Each side allows for that as Wilson's interval does, with outcomes of the size that the sample's
//! skew shows or, where results tie, of the size that the game makes possible. `docs/intervals.md`
//! has the coverage that this gives.

use super::{Estimate, UNIT};

/// The square of the normal distribution's 97.5% point.
const Z_SQUARED: f64 = 3.841_459;
/// A sample's skew understates the true one.
const SKEW_FACTOR: f64 = 1.3;
/// A small sample cannot show its tails, so each side grows by up to this part, and by half of it
/// at this many seeds.
const SMALL_SAMPLE: (f64, f64) = (0.45, 24.0);
/// The allowance for unseen outcomes fades out as this many trials depart from the commonest result.
const ENOUGH_DEPARTURES: f64 = 30.0;
/// Fewer seeds that differ are too few to go by: four that fall one way do so 1 time in 16.
const FEW: usize = 5;
/// Single results that agree to this part of their size are equal but for rounding.
const ROUNDING: f64 = 4.0 * f64::EPSILON;

/// The least and the most that a figure can be, where they are known.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Bounds {
    pub least: Option<f64>,
    pub most: Option<f64>,
}

impl Bounds {
    pub fn of_differences(self) -> Self {
        let most = self.most.zip(self.least).map(|(most, least)| most - least);
        let least = most.map(|most| -most);
        Self { least, most }
    }

    /// A bound that the figure itself breaks is wrong, and is ignored.
    pub fn clip(self, mut estimate: Estimate) -> Estimate {
        let least = self.least.filter(|&least| least <= estimate.mean);
        let most = self.most.filter(|&most| most >= estimate.mean);
        estimate.low = estimate.low.max(least.unwrap_or(f64::NEG_INFINITY));
        estimate.high = estimate.high.min(most.unwrap_or(f64::INFINITY));
        estimate
    }
}

/// A figure for one scenario. Its lists have an item for each group of rounds.
pub(super) struct Stratum {
    pub figure: f64,
    /// How far each group pulls on the figure, if it was played.
    pub pulls: Vec<Option<f64>>,
    /// Each group's own figure.
    results: Vec<Option<f64>>,
    /// Whether the group differs, in the sense of [`Estimate::few_differ`].
    differs: Vec<bool>,
    pub trials: f64,
    summary: Summary,
    /// How far an outcome that was not seen might lie below the figure, and above it.
    reach: [f64; 2],
    /// The same, for when the suite shows no spread at all to go by.
    blind_reach: [f64; 2],
}

#[derive(Clone, Copy)]
struct Summary {
    count: usize,
    /// The commonest result, and the number of times that it came.
    mode: (f64, usize),
    range: f64,
    tolerance: f64,
}

impl Summary {
    fn of(results: &[Option<f64>], trials: f64, least_tolerance: f64) -> Self {
        let mut sorted: Vec<f64> = results.iter().flatten().copied().collect();
        sorted.sort_by(f64::total_cmp);
        let [low, high] = [sorted.first(), sorted.last()].map(|end| end.copied().unwrap_or(0.0));
        let summed = trials / sorted.len().max(1) as f64;
        let tolerance = least_tolerance.max(ROUNDING * summed.sqrt() * high.max(-low));
        let runs = sorted.chunk_by(|a, b| b - a <= tolerance);
        let longest = runs.max_by_key(|run| run.len());
        Self {
            count: sorted.len(),
            mode: longest.map_or((0.0, 0), |run| (run[0], run.len())),
            range: high - low,
            tolerance,
        }
    }

    /// Whether each group that was played gave something other than `usual`.
    fn departures(self, usual: f64, pulls: &[Option<f64>], results: &[Option<f64>]) -> Vec<bool> {
        let is_usual = |result: f64| (result - usual).abs() <= self.tolerance;
        (pulls.iter().zip(results))
            .map(|(pull, result)| pull.is_some() && !result.is_some_and(is_usual))
            .collect()
    }
}

impl Stratum {
    pub fn new(
        figure: f64,
        trials: f64,
        pulls: Vec<Option<f64>>,
        results: Vec<Option<f64>>,
        bounds: Bounds,
    ) -> Self {
        let summary = Summary::of(&results, trials, 0.0);
        let usual = match summary.mode {
            (mode, 2..) => mode,
            _ => f64::NAN,
        };
        // Where there is no bound, a disaster may cost all that there is, or all that has been seen.
        // With no bounds at all the figure's size may be a mere offset, so any spread comes first.
        let has_scale =
            bounds.least.or(bounds.most).is_some() || summary.range <= summary.tolerance;
        let sizes = [
            has_scale.then_some(figure),
            Some(summary.range),
            bounds.least,
            bounds.most,
        ];
        let scale = (sizes.into_iter().flatten()).fold(0.0, |scale, size| size.abs().max(scale));
        let scale = if scale > 0.0 { scale } else { 1.0 / UNIT };
        let reach = [bounds.least, bounds.most]
            .map(|bound| bound.map_or(scale, |bound| (bound - figure).abs()));
        Self {
            differs: summary.departures(usual, &pulls, &results),
            figure,
            pulls,
            results,
            trials,
            summary,
            reach,
            blind_reach: reach,
        }
    }

    /// This less `other`, paired by group.
    pub fn less(&self, other: &Self, bounds: Bounds) -> Self {
        let pulls: Vec<_> = (self.pulls.iter().zip(&other.pulls))
            .map(|(a, b)| a.or(*b).map(|_| a.unwrap_or(0.0) - b.unwrap_or(0.0)))
            .collect();
        let results: Vec<_> = (self.results.iter().zip(&other.results))
            .map(|(a, b)| a.zip(*b).map(|(a, b)| a - b))
            .collect();
        let tolerance = self.summary.tolerance.max(other.summary.tolerance);
        let summary = Summary::of(&results, self.trials, tolerance);
        // A steady lead may be reversed, and either side may have a disaster or a windfall.
        let own = summary.range.max(2.0 * summary.mode.0.abs());
        let full = [0, 1].map(|side| own.max(self.reach[side]).max(other.reach[1 - side]));
        // With no bounds, the shares' size may be a mere offset, beside which any gain is small.
        let (reach, blind_reach) = if bounds.least.or(bounds.most).is_some() {
            (full, full)
        } else if summary.mode.0.abs() <= tolerance {
            (
                [own.max(self.summary.range).max(other.summary.range); 2],
                full,
            )
        } else {
            ([own; 2], [own; 2])
        };
        Self {
            figure: self.figure - other.figure,
            differs: summary.departures(0.0, &pulls, &results),
            pulls,
            results,
            trials: self.trials.min(other.trials),
            summary,
            reach,
            blind_reach,
        }
    }
}

/// Widens `student`, the interval of the mean of `strata`, on whose sum the seeds have these `pulls`.
pub(super) fn widen(
    student: Estimate,
    strata: &[Stratum],
    pulls: &[f64],
    share_seeds: bool,
) -> Estimate {
    let (seeds, margin) = (pulls.len() as f64, student.high - student.mean);
    let differing = if share_seeds {
        let differs = |&group: &usize| strata.iter().any(|stratum| stratum.differs[group]);
        (0..strata[0].differs.len()).filter(differs).count()
    } else {
        let groups = strata.iter().flat_map(|stratum| &stratum.differs);
        groups.filter(|&&differs| differs).count()
    };

    let largest = pulls
        .iter()
        .fold(f64::MIN_POSITIVE, |most, pull| pull.abs().max(most));
    let scaled = || pulls.iter().map(|pull| pull / largest);
    let skew = scaled().map(|x| x * x * x).sum::<f64>() / scaled().map(|x| x * x).sum::<f64>();
    let skew = SKEW_FACTOR * skew * largest / strata.len() as f64;
    let size = (seeds / SMALL_SAMPLE.1) * (seeds / SMALL_SAMPLE.1);
    let least = margin * (1.0 + SMALL_SAMPLE.0 / (1.0 + size * size));
    let is_blind = differing == 0 || margin <= strata[0].summary.tolerance;

    let [below, above] = [(0, -skew), (1, skew)].map(|(side, skew)| {
        // The pull of one rare outcome on the mean. Without any spread the skew is NaN, and drops out.
        let pull = unseen_pull(strata, side, share_seeds, is_blind).max(skew);
        let half = Z_SQUARED / 2.0 * pull;
        least.max(half + libm::hypot(half, margin))
    });
    Estimate {
        mean: student.mean,
        low: student.mean - below,
        high: student.mean + above,
        few_differ: (differing < FEW.min(pulls.len())).then_some(differing),
        identical_on: None,
    }
}

/// How far one outcome of a kind not yet seen would pull the mean, faded by the evidence that
/// results are well spread. If all results are equal, this gives about the rule of three.
fn unseen_pull(strata: &[Stratum], side: usize, share_seeds: bool, is_blind: bool) -> f64 {
    let mean =
        |of: &dyn Fn(&Stratum) -> f64| strata.iter().map(of).sum::<f64>() / strata.len() as f64;
    let reach = mean(&|stratum| {
        let Summary { count, mode, .. } = stratum.summary;
        let ties = mode.1.saturating_sub(1) as f64 / (count.max(2) - 1) as f64;
        match is_blind {
            true => stratum.blind_reach[side],
            false => stratum.reach[side] * ties * ties,
        }
    });
    let departures: usize = strata
        .iter()
        .map(|s| s.summary.count - s.summary.mode.1)
        .sum();
    let fade = (1.0 - departures as f64 / ENOUGH_DEPARTURES).max(0.0);
    let (trials, scenarios) = (mean(&|stratum| stratum.trials), strata.len() as f64);
    // A bad seed may strike one scenario or all of those that share it. The root lies between.
    let chances = match share_seeds {
        true => (trials + Z_SQUARED) * scenarios.sqrt(),
        false => trials * scenarios + Z_SQUARED,
    };
    fade * reach / chances
}
