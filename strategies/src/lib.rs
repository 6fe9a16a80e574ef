//! The built-in iSnork players.
//!
//! - [`Pod`] is the strongest. Its snorkelers search together, talk and dodge danger.
//! - [`Sweep`] swims a spiral. Its source is short, and is a good start for a strategy of your own.
//! - [`Random`] and [`Idle`] are baselines to compare other strategies with.
//!
//! To add a built-in strategy, implement [`Strategy`] in a new module and list it in [`all`].
//!
//! This example plays one dive with `pod`'s default parameters:
//!
//! ```
//! use creatures::Board;
//! use isnork_dive::Dive;
//! use isnork_snorkeler::{Rules, Setting, Strategy};
//!
//! let pod = strategies::Pod;
//! let values = pod.parameters(Rules::Standard).defaults();
//! let dive = Dive::new(&Board::generate(1), Setting::new(20, 5.0, 4)?, 1);
//! let outcome = dive.play(&pod.team(dive.briefing(), &values))?;
//! assert_eq!(outcome.stranded, 0);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod idle;
mod pod;
mod random;
mod sweep;

pub use idle::Idle;
pub use pod::Pod;
pub use random::Random;
pub use sweep::Sweep;

use isnork_snorkeler::Strategy;
use std::sync::Arc;

/// Returns every built-in strategy, with the strongest first.
pub fn all() -> Vec<Arc<dyn Strategy>> {
    vec![
        Arc::new(Pod),
        Arc::new(Sweep),
        Arc::new(Random),
        Arc::new(Idle),
    ]
}

/// Returns the built-in strategy called `name`, or `None` if there is none.
pub fn by_name(name: &str) -> Option<Arc<dyn Strategy>> {
    all().into_iter().find(|strategy| strategy.name() == name)
}
