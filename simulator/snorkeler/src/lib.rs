//! The traits that an iSnork strategy implements.
//!
//! A [`Strategy`] declares its parameters. For each dive it turns a [`Briefing`] into a [`Team`],
//! which makes one [`Snorkeler`] for each [`Seat`]. Each minute, a snorkeler gets a [`View`] and
//! answers with an [`Action`].
//!
//! The three levels follow the rules. Whatever comes from the briefing alone, such as a codebook,
//! is the same for everyone, so a team computes it once and shares it read-only. Everything that
//! changes belongs to one snorkeler, and reaches the others only through the iSnork.
//!
//! ```
//! use isnork_snorkeler::{Action, Briefing, Cell, Direction, Fault, Snorkeler, Strategy};
//! use isnork_snorkeler::{Team, Values, View};
//!
//! /// Swims straight out, and turns back in time.
//! struct Spoke(Direction);
//!
//! impl Snorkeler for Spoke {
//!     fn act(&mut self, view: &View) -> Result<Action, Fault> {
//!         let step = if view.can_return_after(self.0, 0) {
//!             Some(self.0)
//!         } else {
//!             view.cell().direction_to(Cell::BOAT)
//!         };
//!         Ok(Action::new(step))
//!     }
//! }
//!
//! struct Spokes;
//!
//! impl Strategy for Spokes {
//!     fn name(&self) -> &str {
//!         "spokes"
//!     }
//!
//!     fn team(&self, _: &Briefing, _: &Values) -> Team {
//!         Team::new(|seat| Spoke(Direction::North.turned(seat.index())))
//!     }
//! }
//! assert_eq!(Spokes.name(), "spokes");
//! ```

mod action;
mod briefing;
mod seat;
mod setting;
mod steering;
mod strategy;
mod view;

pub use action::{Action, Fault, Note, Shortage};
pub use briefing::Briefing;
pub use seat::Seat;
pub use setting::{Setting, SettingError};
pub use steering::Steering;
pub use strategy::{Senses, Snorkeler, Strategy, Team};
pub use view::{Sighting, View};

pub use creatures::Species;
pub use isnork_parameters::{Error as ParameterError, Features, Parameter, Space, Values};
pub use isnork_protocol::{History, Letter};
pub use ocean_core::{Cell, Direction, Grid, LAST_MINUTE, Sight};
pub use scoring::Rules;
