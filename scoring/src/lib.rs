//! Scores an iSnork dive under either rule set, in exact quarter-points.
//!
//! A [`Tariff`] says what the creatures of one dive are worth. It holds a [`Stock`] for each
//! species, and the [`Rules`] in force. Each snorkeler has a [`Ledger`], which keeps her score:
//! call [`Ledger::see`] for each creature that she sees in each minute.
//!
//! This crate knows no geometry. The caller decides which creatures are in sight, and which of them
//! are too close.
//!
//! ```
//! use scoring::{Ledger, Points, Rules, Stock, Tariff};
//!
//! // Species 0 has five harmless turtles, with a happiness of 40.
//! let turtles = Stock::new(40, false, 5);
//! let tariff = Tariff::new(Rules::Standard, [turtles]);
//!
//! // Turtle 0 pays 40, and nothing when it is seen again. Turtle 3 then pays half.
//! let mut ledger = Ledger::new(&tariff);
//! let (species, too_close) = (0, false);
//! for id in [0, 0, 3] {
//!     ledger.see(species, id, too_close);
//! }
//! assert_eq!(ledger.earned(), Points::whole(40 + 20));
//! assert_eq!(tariff.ceiling(1), Points::whole(40 + 20 + 10));
//! ```

mod ledger;
mod points;
mod rules;
mod tariff;

pub use ledger::{Effect, Interest, Ledger};
pub use points::Points;
pub use rules::{Rules, UnknownRules};
pub use tariff::{PAYING_PLACES, Stock, Tariff};
