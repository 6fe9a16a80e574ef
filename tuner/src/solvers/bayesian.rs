//! The default solver with a surrogate or an acquisition rule of the user's own.

use isnork_parameters::Values;
use isnork_tournament::Trial;

use super::model::ModelSearch;
use crate::model::Thompson;
use crate::{Acquisition, AskAndTell, Context, Error, Proposal, Surrogate};

/// Batch Bayesian optimisation, built from parts that you can replace.
///
/// A [`Surrogate`] predicts the objective from the dives so far, and an [`Acquisition`] rule uses
/// those predictions to choose what to play next. With neither replaced, this is the default solver.
/// Give it to [`Tuner::custom_solver`](crate::Tuner::custom_solver). The run's final test and its
/// curves do not depend on these parts.
///
/// ```
/// use rand_chacha::ChaCha8Rng;
/// use tuner::{Acquisition, BayesianSearch, Candidate, FnObjective, Goal};
/// use tuner::{Parameter, Posterior, Space, Tuner};
///
/// /// Plays the points with the highest upper confidence bound.
/// struct UpperBound;
///
/// impl Acquisition for UpperBound {
///     fn choose(&self, posterior: Posterior, count: usize, _: &mut ChaCha8Rng) -> Vec<usize> {
///         let bound = |site: usize| posterior.means[site] + posterior.covariance[site][site].sqrt();
///         let mut sites: Vec<usize> = (0..posterior.means.len()).collect();
///         sites.sort_by(|&a, &b| bound(b).total_cmp(&bound(a)));
///         sites.truncate(count);
///         sites
///     }
/// }
///
/// let space = Space::new([Parameter::real("x", 0.0..=10.0, 1.0)])?;
/// let loss = FnObjective::new(Goal::Lower, |values, seed| {
///     (values.real("x") - 7.0).powi(2) + (seed % 5) as f64
/// });
/// let tuning = Tuner::new(&loss, Candidate::new("toy", space.defaults()))
///     .custom_solver(BayesianSearch::new("upper-bound").acquisition(UpperBound))
///     .budget(200)
///     .run()?;
///
/// assert!((tuning.best.real("x") - 7.0).abs() < 1.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub struct BayesianSearch {
    name: String,
    surrogate: Option<Box<dyn Surrogate>>,
    acquisition: Option<Box<dyn Acquisition>>,
    /// The search itself. It needs to know the problem, so it is `None` until the tuner first calls
    /// the solver.
    search: Option<ModelSearch>,
}

impl BayesianSearch {
    /// Creates a search with the default parts. A run stores the `name`, and resumes only with a
    /// solver of the same name.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            surrogate: None,
            acquisition: None,
            search: None,
        }
    }

    /// Sets the model that predicts the objective from the dives so far, in place of the default
    /// Gaussian process.
    pub fn surrogate(mut self, surrogate: impl Surrogate + 'static) -> Self {
        self.surrogate = Some(Box::new(surrogate));
        self
    }

    /// Sets the rule that chooses which points to play next, in place of the default Thompson
    /// sampling.
    pub fn acquisition(mut self, acquisition: impl Acquisition + 'static) -> Self {
        self.acquisition = Some(Box::new(acquisition));
        self
    }

    fn search(&mut self, context: &Context) -> &mut ModelSearch {
        self.search.get_or_insert_with(|| {
            let acquisition = self.acquisition.take().unwrap_or(Box::new(Thompson));
            ModelSearch::new(context, &[], false).with_parts(self.surrogate.take(), acquisition)
        })
    }
}

impl AskAndTell for BayesianSearch {
    fn name(&self) -> &str {
        &self.name
    }

    fn ask(&mut self, context: &Context) -> Result<Vec<Proposal>, Error> {
        self.search(context).ask(context)
    }

    fn tell(&mut self, context: &Context, trials: Vec<Trial>) {
        self.search(context).tell(context, trials);
    }

    fn answer(&mut self, context: &Context) -> Option<Values> {
        self.search(context).answer(context)
    }

    fn finalists(&mut self, context: &Context) -> Vec<Values> {
        self.search(context).finalists(context)
    }
}
