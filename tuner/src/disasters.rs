//! Rare disasters that the search has met, and that the shorter final test may miss.
//!
//! An answer can gain a little on most seeds and lose far more on a few. A test of a few dozen
//! trials often meets none of those seeds. The search has played many more, so its dives near the
//! answer show how often disasters strike there, and the verdict charges the answer for them.

use isnork_parameters::Values;
use isnork_tournament::{Description, Side, Trial};

use crate::cube::{Cube, Point};
use crate::history::{History, Row};
use crate::phase::{Phase, SEEDS_PER_PHASE};
use crate::session::Session;
use crate::{Error, Proposal};

/// A disaster lies below the first decile of its scenario's shares, by this many times the distance
/// between the first and the ninth decile. This is Tukey's far-out fence, with deciles in place of
/// quartiles so that only rare results can pass it.
const FENCE: f64 = 3.0;
/// At most this many disastrous dives of the search are played again, to learn whether bad luck or
/// the parameter values caused them.
const MOST_CHECKS: u64 = 4;
/// The tuner replays one disastrous dive to find its cause for every this many dives that the final
/// test can spare. Each such check costs up to two dives.
const SPARE_DIVES_PER_CHECK: u64 = 16;
/// If the final test meets fewer disastrous dives than the search's dives near the answer predict,
/// by this many standard deviations, the answer is taken to be safer than those nearby values. That
/// happens by chance in about 1 run of 100.
const REFUTING_DEVIATIONS: f64 = 2.3;

/// The disasters, which are rare dives far worse than usual, that a run has seen with values near
/// its start and near its answer.
pub(crate) struct Disasters {
    /// 1 if the goal is a high share, and -1 if it is a low one.
    sign: f64,
    /// What counts as a disaster in each scenario. A scenario without any dives has `None`.
    thresholds: Vec<Option<Threshold>>,
    /// The disasters near the start, for each scenario.
    start: Vec<Exposure>,
    /// The disasters near the answer, for each scenario.
    answer: Vec<Exposure>,
    /// The share lost in the worst disaster that bad luck caused with values near the answer, or 0
    /// if there was none.
    worst: f64,
}

/// What separates a disaster from an ordinary result in one scenario.
#[derive(Clone, Copy)]
struct Threshold {
    /// The median share.
    usual: f64,
    /// Shares below this are disasters.
    fence: f64,
}

impl Threshold {
    /// Finds the threshold from the shares of a scenario's dives. Returns `None` if there are no
    /// shares.
    fn new(mut shares: Vec<f64>) -> Option<Self> {
        shares.sort_by(f64::total_cmp);
        let tenth = shares.len() / 10;
        let low = *shares.get(tenth)?;
        let high = shares[shares.len() - 1 - tenth];
        Some(Self {
            usual: shares[shares.len() / 2],
            fence: low - FENCE * (high - low),
        })
    }

    /// Returns what a dive with this share lost to a disaster, or 0 for an ordinary dive.
    fn loss(self, share: f64) -> f64 {
        if share < self.fence {
            self.usual - share
        } else {
            0.0
        }
    }
}

/// The counts of disastrous dives in one scenario, for either the start or the answer.
#[derive(Clone, Copy, Default)]
struct Exposure {
    /// The count over the search's dives whose values were near the start, or near the answer.
    search: Count,
    /// The count over the final test's dives, which played exactly the start, or exactly the
    /// answer.
    test: Count,
}

/// A tally of the disasters in some dives. Dives on the same seed share their luck, so together
/// they count as one seed.
#[derive(Clone, Copy, Default)]
struct Count {
    /// The number of seeds that were played.
    seeds: f64,
    /// The number of played seeds on which a disaster struck.
    disasters: f64,
    /// The total share that the disasters cost.
    loss: f64,
}

impl Count {
    /// Adds a dive that counts as the fraction `part` of a seed. `loss` is 0 for an ordinary dive.
    fn add(&mut self, loss: f64, part: f64) {
        self.seeds += part;
        if loss > 0.0 {
            self.disasters += part;
            self.loss += part * loss;
        }
    }
}

/// A dive of the search that played values near the start or near the answer.
struct Neighbour<'a> {
    /// The trial that the dive belongs to.
    row: &'a Row,
    /// The index of the dive within its trial.
    candidate: usize,
    /// The squared distance from the dive's values to the start or the answer, whichever is nearer.
    distance: f64,
    /// The share that the dive lost to a disaster, or 0 for an ordinary dive.
    loss: f64,
}

impl Disasters {
    /// Finds the disasters (rare, very bad results) among the search's dives, and plays a few more
    /// dives to learn their cause. `limit` is the run's total of dives by the end of the final
    /// test, and the survey leaves that test enough of them.
    pub fn survey(
        session: &mut Session,
        history: &History,
        answer: &Values,
        limit: u64,
    ) -> Result<Self, Error> {
        let about = session.runner.description().clone();
        let scenarios = about.scenarios.len();
        // Inherited dives may come from other code, and their seeds cannot be played again.
        let rows = &history.rows[session.inherited_trials..];
        let mut disasters = Self {
            sign: about.goal.sign(),
            thresholds: thresholds(rows, &about),
            start: vec![Exposure::default(); scenarios],
            answer: vec![Exposure::default(); scenarios],
            worst: 0.0,
        };

        let [near_start, mut near_answer] =
            disasters.neighbours(rows, &history.cube, &about, answer);
        disasters.keep_bad_luck(session, &history.cube, &mut near_answer, limit)?;
        for (exposures, neighbours) in [
            (&mut disasters.start, near_start),
            (&mut disasters.answer, near_answer),
        ] {
            for same_seed in neighbours.chunk_by(|a, b| std::ptr::eq(a.row, b.row)) {
                let count = &mut exposures[same_seed[0].row.scenario].search;
                for dive in same_seed {
                    count.add(dive.loss, 1.0 / same_seed.len() as f64);
                }
            }
        }
        Ok(disasters)
    }

    /// Returns the loss in the worst disaster that may strike the answer, or 0 if none was seen.
    pub fn worst(&self) -> f64 {
        self.worst
    }

    /// Adds a trial of the final test. Its first outcome is the start's, and its second is the
    /// answer's.
    pub fn add_test_trial(&mut self, scenario: usize, trial: &Trial) {
        for side in [Side::Old, Side::New] {
            let value = trial.outcomes[side as usize].value;
            if let Some(loss) = self.loss(scenario, value, trial.weight) {
                let exposures = match side {
                    Side::Old => &mut self.start,
                    Side::New => &mut self.answer,
                };
                exposures[scenario].test.add(loss, 1.0);
            }
        }
    }

    /// Returns how much the final test overstates the answer's gain, because the answer met
    /// disastrous dives less often in the test than it and nearby values did over the whole run.
    /// The result is never negative.
    pub fn missed_by_test(&self) -> f64 {
        if self.worst == 0.0 {
            return 0.0;
        }
        // A count of rare events is often too low, so one more is assumed, as in Laplace's rule of
        // succession.
        let seeds: f64 = self
            .answer
            .iter()
            .map(|exposure| exposure.search.seeds + exposure.test.seeds)
            .sum();
        (missed(&self.answer) + self.worst / seeds - missed(&self.start)).max(0.0)
    }

    /// Returns the share that a dive lost to a disaster, which is 0 for an ordinary dive. Returns
    /// `None` if the dive failed or has no share.
    fn loss(&self, scenario: usize, value: Option<f64>, weight: f64) -> Option<f64> {
        Some(self.thresholds[scenario]?.loss(share(value, weight, self.sign)?))
    }

    /// Returns the dives near the start and the dives near the answer, each in the order of play.
    ///
    /// Every dive is assigned to the start or the answer, whichever is nearer. Of the dives on each
    /// side, only the nearer half is kept.
    fn neighbours<'a>(
        &self,
        rows: &'a [Row],
        cube: &Cube,
        about: &Description,
        answer: &Values,
    ) -> [Vec<Neighbour<'a>>; 2] {
        // Values with cases lie at a different point in each scenario.
        let points = |values: &Values| -> Vec<Point> {
            about
                .scenarios
                .iter()
                .map(|scenario| cube.point(cube.pick(&values.resolve(&scenario.features))))
                .collect()
        };
        let (starts, answers) = (points(cube.start()), points(answer));

        let mut sides = [Vec::new(), Vec::new()];
        for row in rows {
            for (candidate, (values, &value)) in row.lineup.iter().zip(&row.results).enumerate() {
                let Some(loss) = self.loss(row.scenario, value, row.weight) else {
                    continue;
                };
                let point = cube.point(values.iter());
                let to_start = squared_distance(&point, &starts[row.scenario]);
                let to_answer = squared_distance(&point, &answers[row.scenario]);
                let side = if to_answer < to_start {
                    Side::New
                } else {
                    Side::Old
                };
                sides[side as usize].push(Neighbour {
                    row,
                    candidate,
                    distance: to_start.min(to_answer),
                    loss,
                });
            }
        }
        sides.map(nearer_half)
    }

    /// Sets the loss to 0 in those dives of `near_answer` whose disaster is no risk to the answer,
    /// and stores the worst remaining loss.
    ///
    /// The disasters are checked from the worst down. Once one of them proves to be bad luck, the
    /// smaller ones are taken to be bad luck too.
    fn keep_bad_luck(
        &mut self,
        session: &mut Session,
        cube: &Cube,
        near_answer: &mut [Neighbour],
        limit: u64,
    ) -> Result<(), Error> {
        let spare = session
            .room(limit)
            .saturating_sub(2 * session.scenarios() as u64);
        let mut checks = 0..MOST_CHECKS.min(spare / SPARE_DIVES_PER_CHECK);
        let mut disasters: Vec<_> = near_answer
            .iter_mut()
            .filter(|dive| dive.loss > 0.0)
            .collect();
        disasters.sort_by(|a, b| b.loss.total_cmp(&a.loss));
        for disaster in disasters {
            if let Some(check) = checks.next()
                && self.is_bad_luck(session, cube, disaster, check)?
            {
                self.worst = disaster.loss;
                break;
            }
            disaster.loss = 0.0;
        }
        Ok(())
    }

    /// Plays up to two dives to learn whether a disaster could strike the answer and not the start.
    ///
    /// If the same values meet the disaster again on a new seed, the values are to blame, and the
    /// test will see whether the answer shares their fault. If the start meets the disaster on the
    /// same seed, that seed hurts everyone, and it does not change the gain.
    fn is_bad_luck(
        &self,
        session: &mut Session,
        cube: &Cube,
        disaster: &Neighbour,
        check: u64,
    ) -> Result<bool, Error> {
        let Neighbour { row, loss, .. } = *disaster;
        let mut happens_again = |phase: Phase, seed_index: u64, values: Values| {
            let proposal = Proposal::new(row.scenario, seed_index, [values]);
            let mut loss_again = None;
            session.play(phase, std::iter::once(proposal), |_, trial| {
                if let Some(threshold) = self.thresholds[row.scenario]
                    && let Some(share) = share(trial.outcomes[0].value, trial.weight, self.sign)
                {
                    loss_again = Some(threshold.usual - share);
                }
            })?;
            // The disaster has happened again if the dive fails, or loses over half as much.
            Ok::<_, Error>(loss_again.is_none_or(|again| again > loss / 2.0))
        };
        let values = cube.with(row.lineup[disaster.candidate].iter().cloned());
        // The race counts its seeds up from the first, so the last ones are unused.
        let new_seed = SEEDS_PER_PHASE - 1 - check;
        Ok(!happens_again(Phase::Choose, new_seed, values)?
            && !happens_again(Phase::Search, row.seed_index, cube.start().clone())?)
    }
}

/// Returns a dive's share with higher being better, unless the dive failed or had no weight.
fn share(value: Option<f64>, weight: f64, sign: f64) -> Option<f64> {
    if weight > 0.0 {
        Some(sign * value? / weight)
    } else {
        None
    }
}

/// Returns each scenario's threshold, from all the dives in these rows.
fn thresholds(rows: &[Row], about: &Description) -> Vec<Option<Threshold>> {
    let mut shares = vec![Vec::new(); about.scenarios.len()];
    for row in rows {
        for &value in &row.results {
            shares[row.scenario].extend(share(value, row.weight, about.goal.sign()));
        }
    }
    shares.into_iter().map(Threshold::new).collect()
}

fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum()
}

/// Keeps the half of `dives` whose parameter values are nearest to the start or the answer: those
/// whose `distance` is at most the median.
fn nearer_half(mut dives: Vec<Neighbour>) -> Vec<Neighbour> {
    let mut distances: Vec<f64> = dives.iter().map(|dive| dive.distance).collect();
    distances.sort_by(f64::total_cmp);
    if let Some(&median) = distances.get(distances.len() / 2) {
        dives.retain(|dive| dive.distance <= median);
    }
    dives
}

/// Returns how much the final test understates the share that the start, or the answer, loses to
/// disasters. `exposures` has that candidate's counts for each scenario. The result is the mean
/// loss over the search and the test together, minus the mean loss in the test alone.
fn missed(exposures: &[Exposure]) -> f64 {
    let (mut missed, mut scenarios) = (0.0, 0.0);
    let (mut predicted, mut met) = (0.0, 0.0);
    for Exposure { search, test } in exposures {
        if test.seeds == 0.0 {
            continue;
        }
        scenarios += 1.0;
        missed += (search.loss + test.loss) / (search.seeds + test.seeds) - test.loss / test.seeds;
        if search.seeds > 0.0 {
            predicted += test.seeds * search.disasters / search.seeds;
            met += test.disasters;
        }
    }
    // The number of rare events has a Poisson distribution, whose variance equals its mean.
    let is_refuted = predicted - met > REFUTING_DEVIATIONS * predicted.sqrt();
    if is_refuted || scenarios == 0.0 {
        0.0
    } else {
        missed / scenarios
    }
}
