//! The trait that every solver implements, and the types through which a solver sees a run.

use std::ops::Range;
use std::sync::Arc;

use isnork_parameters::{Parameter, Values};
use isnork_tournament::{Description, Trial};
use rand_chacha::ChaCha8Rng;

use crate::Error;
use crate::history::History;
use crate::phase::Phase;

/// A search algorithm with an ask-and-tell interface.
///
/// The tuner calls [`ask`](Self::ask) for a batch of trials, plays them, and passes the results to
/// [`tell`](Self::tell). That repeats until `ask` returns an empty batch. The tuner also takes care
/// of the threads, the validations, the final test and the files.
///
/// A solver must be deterministic, because a run resumes by replaying its stored results to a new
/// solver. Take all randomness from [`Context::generator`].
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
    /// Returns the name under which the solver appears in the results. A saved run can be resumed
    /// only by a solver of the same name.
    fn name(&self) -> &str;

    /// Returns the next batch of trials, which the tuner plays in parallel. An empty batch ends the
    /// search.
    ///
    /// The batch may have at most [`Context::dives_left`] dives. [`Refusal`](crate::Refusal) lists
    /// the other rules.
    fn ask(&mut self, context: &Context) -> Result<Vec<Proposal>, Error>;

    /// Receives the results of the last batch, in the order of its proposals. The default does
    /// nothing, because [`Context::history`] has the same results.
    fn tell(&mut self, _context: &Context, _trials: Vec<Trial>) {}

    /// Returns the values that the solver currently thinks best.
    ///
    /// The tuner calls this after each batch, to record [`Tuning::path`](crate::Tuning::path) and
    /// to validate the values. Returning `None` skips both for that batch.
    fn answer(&mut self, context: &Context) -> Option<Values>;

    /// Returns the best candidates when the search is over, with the solver's favourite first.
    ///
    /// If there are several, a race on new seeds picks one for the final test. The default returns
    /// only the [`answer`](Self::answer).
    fn finalists(&mut self, context: &Context) -> Vec<Values> {
        self.answer(context).into_iter().collect()
    }
}

/// A trial that a solver asks for, in which some candidates play one scenario on the same seed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Proposal {
    /// The index of the scenario in [`Description::scenarios`].
    pub scenario: usize,
    /// Which of the search's seeds to use, counted from 0. The same index always gives the same
    /// seed.
    pub seed_index: u64,
    /// The candidates to play. Each costs one dive of the budget.
    pub candidates: Arc<[Values]>,
}

impl Proposal {
    /// Creates a trial in which `candidates` play this scenario on the seed with this index.
    pub fn new(scenario: usize, seed_index: u64, candidates: impl Into<Arc<[Values]>>) -> Self {
        Self {
            scenario,
            seed_index,
            candidates: candidates.into(),
        }
    }

    /// Returns one trial of `candidates` for each seed index. Successive trials cycle through the
    /// scenarios.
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

/// A solver's view of the run: the space to search, the trials so far and the remaining budget.
#[derive(Clone, Debug)]
pub struct Context {
    pub(crate) description: Description,
    pub(crate) history: History,
    pub(crate) seed: u64,
    pub(crate) dives: u64,
    pub(crate) dives_left: u64,
}

impl Context {
    /// Returns the parameters to search, in the declared order. Their bounds are those of the
    /// search, which may be narrower than the declared ones.
    pub fn searched(&self) -> impl Iterator<Item = &Parameter> {
        self.history.cube.searched().iter().flatten()
    }

    /// Returns the values that the search has to beat. Every candidate must keep these values for
    /// the parameters that are not searched.
    pub fn start(&self) -> &Values {
        self.history.cube.start()
    }

    /// Returns the number of searched parameters. That is also the number of coordinates in a point
    /// for [`values_at`](Self::values_at).
    pub fn axes(&self) -> usize {
        self.history.cube.axes.len()
    }

    /// Converts a point of the unit cube to parameter values.
    ///
    /// Each coordinate runs from 0, the lower bound of a searched parameter, to 1, its upper bound.
    /// A coordinate outside that range gives the nearer bound.
    ///
    /// # Panics
    ///
    /// Panics if `point` has fewer coordinates than there are [`axes`](Self::axes).
    pub fn values_at(&self, point: &[f64]) -> Values {
        assert!(
            point.len() >= self.axes(),
            "a point has a coordinate for each axis"
        );
        self.history.cube.values(point)
    }

    /// Returns the description of the objective, which has its scenarios and its goal.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// Returns all trials that the search has played or inherited so far.
    pub fn history(&self) -> &History {
        &self.history
    }

    /// Returns the number of dives that the run has played, including those of validations.
    pub fn dives_used(&self) -> u64 {
        self.dives
    }

    /// Returns the number of dives that the search may still play. The next batch must not have
    /// more.
    pub fn dives_left(&self) -> u64 {
        self.dives_left
    }

    /// Returns the seed of the run.
    pub fn seed(&self) -> u64 {
        self.seed
    }

    /// Returns a random number generator that is derived from the run's seed. Every call returns a
    /// generator in the same state, so call this once and keep the result.
    pub fn generator(&self) -> ChaCha8Rng {
        Phase::Search.generator(self.seed)
    }
}
