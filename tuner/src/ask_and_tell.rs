//! What a solver is, and what it sees of a run.

use std::ops::Range;
use std::sync::Arc;

use isnork_parameters::{Parameter, Values};
use isnork_tournament::{Description, Trial};
use rand_chacha::ChaCha8Rng;

use crate::Error;
use crate::history::History;
use crate::phase::Phase;

/// A solver: it asks for batches of trials, is told their results, and gives its answer.
///
/// The tuner does the rest: threads, validation, the final test and the files. A run resumes by
/// replaying its results to a new solver, so take all randomness from [`Context::generator`].
///
/// ```
/// use tuner::{AskAndTell, Candidate, Context, Error, FnObjective, Goal, Parameter};
/// use tuner::{Proposal, Space, Tuner, Values, Verdict};
///
/// /// Plays eleven points along the diagonal on seed after seed, and adds up their results.
/// struct Diagonal;
///
/// fn point(context: &Context, step: usize) -> Values {
///     context.values_at(&vec![step as f64 / 10.0; context.axes()])
/// }
///
/// impl AskAndTell for Diagonal {
///     fn name(&self) -> &str {
///         "diagonal"
///     }
///
///     fn ask(&mut self, context: &Context) -> Result<Vec<Proposal>, Error> {
///         if context.dives_left() < 11 {
///             return Ok(Vec::new());
///         }
///         let points: Vec<Values> = (0..11).map(|step| point(context, step)).collect();
///         let seed_index = context.history().trials().len() as u64;
///         Ok(vec![Proposal::new(0, seed_index, points)])
///     }
///
///     fn answer(&mut self, context: &Context) -> Option<Values> {
///         let mut totals = [0.0; 11];
///         for trial in context.history().trials() {
///             for (total, dive) in totals.iter_mut().zip(trial.dives()) {
///                 *total += dive.result.unwrap_or(f64::NEG_INFINITY);
///             }
///         }
///         let best = (0..11).max_by(|&a, &b| totals[a].total_cmp(&totals[b]))?;
///         Some(point(context, best))
///     }
/// }
///
/// let space = Space::new([Parameter::real("heat", 100.0..=300.0, 120.0)])?;
/// let taste = FnObjective::new(Goal::Raise, |values, seed| {
///     -(values.real("heat") + (seed % 21) as f64 - 230.0).abs()
/// });
/// let start = Candidate::new("bread", space.defaults());
/// let tuning = Tuner::new(&taste, start).custom_solver(Diagonal).budget(1000).run()?;
///
/// assert_eq!((tuning.verdict, tuning.best.real("heat")), (Verdict::Improved, 220.0));
/// assert_eq!(tuning.solver_name, "diagonal");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait AskAndTell: Send {
    /// Its name in results. A run resumes only under the name with which it began.
    fn name(&self) -> &str;

    /// The next trials, which are played in parallel. An empty batch ends the search.
    fn ask(&mut self, context: &Context) -> Result<Vec<Proposal>, Error>;

    /// Takes the results of the last batch, in its order. [`Context::history`] has them too.
    fn tell(&mut self, _context: &Context, _trials: Vec<Trial>) {}

    /// Its present answer, which is taken after each batch for the path and for validation.
    /// `None` skips both.
    fn answer(&mut self, context: &Context) -> Option<Values>;

    /// Its best answers at the end, favourite first. A race on new seeds picks one to test.
    fn finalists(&mut self, context: &Context) -> Vec<Values> {
        self.answer(context).into_iter().collect()
    }
}

/// A trial to be played.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Proposal {
    /// An index into [`Description::scenarios`].
    pub scenario: usize,
    /// Which of the search's seeds to use, from 0. The same index gives the same seed.
    pub seed_index: u64,
    /// The candidates that share that seed. Each costs one dive.
    pub candidates: Arc<[Values]>,
}

impl Proposal {
    /// A trial of these candidates.
    pub fn new(scenario: usize, seed_index: u64, candidates: impl Into<Arc<[Values]>>) -> Self {
        Self {
            scenario,
            seed_index,
            candidates: candidates.into(),
        }
    }

    /// The trials that take `candidates` round the scenarios, one for each seed index.
    pub(crate) fn round_robin(
        scenarios: usize,
        seed_indices: Range<u64>,
        candidates: Arc<[Values]>,
    ) -> impl Iterator<Item = Self> + Send {
        seed_indices.map(move |seed_index| {
            let scenario = (seed_index % scenarios as u64) as usize;
            Self::new(scenario, seed_index, candidates.clone())
        })
    }
}

/// What a solver may know of the run.
#[derive(Clone, Debug)]
pub struct Context {
    pub(crate) description: Description,
    pub(crate) history: History,
    pub(crate) seed: u64,
    pub(crate) dives: u64,
    pub(crate) dives_left: u64,
}

impl Context {
    /// The parameters to search, with the bounds of the search, in the declared order.
    pub fn searched(&self) -> impl Iterator<Item = &Parameter> {
        self.history.cube.searched().iter().flatten()
    }

    /// The values to beat. Candidates keep these for the parameters that are not searched.
    pub fn start(&self) -> &Values {
        self.history.cube.start()
    }

    /// The number of axes of the unit cube that covers the region: one for each searched parameter.
    pub fn axes(&self) -> usize {
        self.history.cube.axes.len()
    }

    /// The values at a point of that cube. Coordinates outside it count as on its surface.
    ///
    /// # Panics
    ///
    /// If `point` has fewer coordinates than there are [`axes`](Self::axes).
    pub fn values_at(&self, point: &[f64]) -> Values {
        assert!(
            point.len() >= self.axes(),
            "a point has a coordinate for each axis"
        );
        self.history.cube.values(point)
    }

    /// The scenarios and the goal.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// All of the search's trials so far.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// The dives that the run has played, validation included.
    pub fn dives_used(&self) -> u64 {
        self.dives
    }

    /// The most dives that the next batch may have.
    pub fn dives_left(&self) -> u64 {
        self.dives_left
    }

    /// The run's seed.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// A generator that follows from the run's seed. Each call starts it afresh, so keep it.
    pub fn generator(&self) -> ChaCha8Rng {
        Phase::Search.generator(self.seed)
    }
}
