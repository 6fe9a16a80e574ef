//! A parameter tuner for noisy, seeded simulations.
//!
//! A run spends one budget of dives (evaluations) on phases that each have seeds of their own: a
//! search, which fits a Gaussian process to the dives so far; a test against the start; and a check
//! of the curves that [explain](Explanation) the answer. Its [`Verdict`] says how sure the gain is.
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
//! For several scenarios, weights, or work that candidates on one seed can share, implement
//! [`Objective`]. [`Tuner::adapt`] then finds values that depend on the scenario. For a solver of your own, implement [`AskAndTell`].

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
pub use region::Region;
pub use results::{Comparison, Finding, Rejected, Tuning, Validation, Verdict, Waypoint};
pub use solvers::Solver;
pub use tuner::Tuner;
