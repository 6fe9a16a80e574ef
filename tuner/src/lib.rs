//! A parameter tuner for noisy, seeded simulations.
//!
//! Give a [`Tuner`] some parameters, a function that scores their values on a seed, and a budget of
//! evaluations. It searches for better values, and then tests them on seeds that the search never
//! saw. The [`Verdict`] of the resulting [`Tuning`] says how sure the gain is.
//!
//! ```
//! use tuner::{FnObjective, Goal, Parameter, Space, Candidate, Tuner, Verdict};
//!
//! let space = Space::new([
//!     Parameter::real("heat", 100.0..=300.0, 120.0).unit("°C"),
//!     Parameter::integer("minutes", 5..=60, 10),
//! ])?;
//! let complaints = FnObjective::new(Goal::Lower, |values, seed| {
//!     let oven_error = (seed % 21) as f64 - 10.0;
//!     (values.real("heat") + oven_error - 220.0).abs() + (values.integer("minutes") - 35).abs() as f64
//! });
//!
//! let start = Candidate::new("bread", space.defaults());
//! let tuning = Tuner::new(&complaints, start).budget(3000).run()?;
//!
//! assert_eq!(tuning.verdict, Verdict::Improved);
//! assert_eq!(tuning.best.integer("minutes"), 35);
//! assert!((tuning.best.real("heat") - 220.0).abs() < 3.0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Terms
//!
//! - A *candidate* is a set of parameter values. The *start* is the candidate to beat, and the
//!   *answer* is the candidate that the search ends with.
//! - A *scenario* is one setting in which candidates are scored, and the *suite* is all scenarios.
//! - A *dive* is one evaluation of one candidate, in one scenario and on one seed. The budget
//!   counts dives.
//! - A *trial* is the dives of several candidates in the same scenario and on the same seed. They
//!   share their luck, which makes them easy to compare.
//! - A candidate's *share* is the figure that is tuned. In one scenario, it is the sum of the
//!   candidate's results divided by the sum of the trials' weights. Without weights, that is the
//!   mean result. Every scenario counts equally in the share of the suite.
//!
//! # The phases of a run
//!
//! All phases spend the same budget, and each has seeds of its own.
//!
//! 1. **Search.** A [`Solver`] proposes candidates and learns from their results. A long search
//!    also pauses for a [`Validation`] from time to time, to show its progress.
//! 2. **Choose.** If the solver ends with several finalists, a race picks the answer among them.
//! 3. **Test.** The answer plays against the start. It replaces the start only if it does better.
//! 4. **Explain.** The remaining dives vary the best values, to check the curves in the
//!    [`Explanation`] of what each parameter does.
//!
//! # Going further
//!
//! - Implement [`Objective`] if you have several scenarios, weights, or work that the candidates of
//!   a trial can share. [`Tuner::adapt`] can then find values that depend on the scenario.
//! - Pass a [`Region`] to fix some parameters, or to narrow their bounds.
//! - Name a folder in the [`RunOptions`] to save the run, so that it can be resumed.
//! - Implement [`AskAndTell`] to search with a solver of your own.

mod ask_and_tell;
mod axis;
mod beginning;
mod budget;
mod cube;
mod disasters;
mod error;
mod explain;
mod explanation;
mod files;
mod history;
mod inherited;
mod migration;
mod model;
mod normals;
mod phase;
mod pipeline;
mod plan;
mod progress;
mod race;
mod record;
mod region;
mod results;
mod round_robin;
mod saved;
mod search;
mod session;
mod solvers;
mod summary;
mod test;
mod trial_log;
mod tuner;

pub use ask_and_tell::{AskAndTell, Context, Proposal};
pub use axis::Bound;
pub use error::{Error, Refusal};
pub use explanation::{Curve, CurvePoint, Explanation, Interaction, Level, Trend};
pub use history::{History, PastDive, PastTrial};
pub use isnork_parameters::{Parameter, Space, Values};
pub use isnork_tournament::{
    Candidate, Description, Estimate, Failure, FnObjective, Goal, Objective, Outcome, RunOptions,
    Scenario, Terms, Trial,
};
pub use model::{Acquisition, Block, Observations, Posterior, Site, Surrogate};
pub use region::Region;
pub use results::{Comparison, Finding, Rejected, Tuning, Validation, Verdict, Waypoint};
pub use solvers::{BayesianSearch, Solver};
pub use tuner::Tuner;
