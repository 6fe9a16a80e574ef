//! The score of an iSnork dive under both rule sets, in exact quarter-points.
//!
//! A [`Tariff`] says what the creatures of one dive are worth. Each snorkeler has a [`Ledger`],
//! which is told what she sees. This crate knows no geometry: the caller says what is in sight
//! and what is too close.
//!
//! ```
//! use scoring::{Ledger, Points, Rules, Stock, Tariff};
//!
//! let turtles = Stock::new(40, false, 5);
//! let tariff = Tariff::new(Rules::Standard, [turtles]);
//! let mut ledger = Ledger::new(&tariff);
//! for id in [0, 0, 3] {
//!     ledger.see(0, id, false);
//! }
//! assert_eq!(ledger.earned(), Points::whole(60));
//! assert_eq!(tariff.ceiling(1), Points::whole(70));
//! ```

mod ledger;
mod points;
mod rules;
mod tariff;

pub use ledger::{Effect, Interest, Ledger};
pub use points::Points;
pub use rules::{Rules, UnknownRules};
pub use tariff::{PAYING_PLACES, Stock, Tariff};
