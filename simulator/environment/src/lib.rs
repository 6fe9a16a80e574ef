//! Presents iSnork dives as episodes for reinforcement learning.
//!
//! An *agent* is a snorkeler whose actions come from the caller. An [`Environment`] describes the
//! dives to play, and says which seats belong to agents and which to an ordinary strategy. A
//! [`Batch`] plays many such dives in lockstep: it takes numbered actions, and returns observations
//! and rewards.
//!
//! An [`Observer`] converts a snorkeler's view to an array of numbers. Batches use it for training,
//! and a strategy can use it to run a trained policy in an ordinary dive.
//!
//! ```
//! use creatures::Board;
//! use isnork_environment::{Batch, Environment};
//! use isnork_snorkeler::Setting;
//!
//! let environment = Environment::new(Board::generate(1), Setting::new(30, 5.0, 2)?);
//! // Play three dives, from seed 1 on. Action 0 makes each of their two agents wait.
//! let mut batch = Batch::new(&environment, 1, 3)?;
//! let mut total = 0.0;
//! while batch.outcomes().is_none() {
//!     assert_eq!(batch.observe().masks.len(), 3 * 2 * isnork_environment::ACTIONS);
//!     total += batch.step(&[0; 3 * 2])?.iter().sum::<f64>();
//! }
//! let scores = batch.outcomes().unwrap().iter().map(|outcome| outcome.score.to_f64());
//! assert_eq!(total, scores.sum::<f64>());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod action;
mod batch;
mod environment;
mod episode;
mod error;
mod observer;

pub use action::{ACTIONS, STEPS, action};
pub use batch::Batch;
pub use environment::Environment;
pub use error::Error;
pub use observer::{Observations, Observer};
