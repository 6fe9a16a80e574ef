//! The traits that an iSnork strategy implements, and the types that they use.
//!
//! A strategy has three levels:
//!
//! - A [`Strategy`] declares the parameters. For each dive, it turns a [`Briefing`] into a team.
//! - A [`Team`] creates one snorkeler for each [`Seat`].
//! - A [`Snorkeler`] receives a [`View`] in each minute, and returns an [`Action`].
//!
//! The levels reflect the rule that snorkelers may communicate only through the iSnork. Anything
//! that is computed from the briefing alone, such as a codebook, is the same for everyone, so a
//! team can compute it once and share it read-only. Any state that changes during the dive must
//! belong to a single snorkeler.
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

mod abridged;
mod action;
mod briefing;
mod note;
mod printout;
mod seat;
mod setting;
mod steering;
mod strategy;
mod view;

pub use abridged::{AbridgedLog, Gap, LogEntry, log_allowance, page_bytes};
pub use action::{Action, Fault, Shortage};
pub use briefing::Briefing;
pub use note::{Mark, Note};
pub use printout::Printout;
pub use seat::Seat;
pub use setting::{Setting, SettingError};
pub use steering::Steering;
pub use strategy::{Senses, Snorkeler, Strategy, Team, TimeLimits};
pub use view::{Sighting, View};

pub use creatures::Species;
pub use isnork_parameters::{Error as ParameterError, Features, Parameter, Space, Values};
pub use isnork_protocol::{History, Letter};
pub use ocean_core::{Cell, Direction, Grid, LAST_MINUTE, Sight};
pub use scoring::Rules;
