//! Dive, compare and tune iSnork strategies from Rust, with this one dependency.
//!
//! A [`Lab`] holds a [`Suite`](files::Suite) and some strategies: the built-in ones, and yours.
//!
//! ```
//! use isnork_lab::prelude::*;
//!
//! /// Swims straight out, and turns back in time.
//! struct Spoke(Direction);
//!
//! impl Snorkeler for Spoke {
//!     fn act(&mut self, view: &View) -> Result<Action, Fault> {
//!         let out = view.can_return_after(self.0, 0);
//!         Ok(Action::new(if out { Some(self.0) } else { view.cell().direction_to(Cell::BOAT) }))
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
//!
//! let lab = Lab::on("lagoon", Setting::new(30, 5.0, 4)?)?.with_strategy(Spokes);
//! let entries = [lab.candidate("idle")?, lab.candidate("spokes")?];
//! let standings = lab.tournament(entries).seeds(20).run()?;
//! assert_eq!(standings.entries[0].candidate.label, "spokes");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod error;
mod failure;
mod home;
mod lab;
mod losses;
mod objective;
mod player_kind;
mod registry;

pub use error::Error;
pub use failure::non_starting_team;
pub use lab::Lab;
pub use losses::CAUSES;
pub use player_kind::PlayerKind;
pub use registry::Registry;

pub use isnork_dive as dive;
pub use isnork_files as files;
pub use isnork_parameters as parameters;
pub use isnork_protocol as protocol;
pub use isnork_reports as reports;
pub use isnork_snorkeler as snorkeler;
pub use isnork_tournament as tournament;
pub use isnork_viewer as viewer;
pub use {creatures, scoring, strategies, tuner};

/// The names that a strategy and its experiments usually need.
pub mod prelude {
    pub use crate::Lab;
    pub use creatures::Board;
    pub use isnork_files::{NamedBoard, Suite};
    pub use isnork_protocol::{
        Codebook, Convention, Heard, Listener, Reading, Report, Speaker, SpeciesLetters, Word,
        check_round_trip,
    };
    pub use isnork_snorkeler::{
        Action, Briefing, Cell, Direction, Fault, Features, Grid, History, Letter, Mark, Note,
        Parameter, Rules, Seat, Senses, Setting, Sighting, Snorkeler, Space, Species, Steering,
        Strategy, Team, Values, View,
    };
    pub use isnork_tournament::{Candidate, RunOptions, Stopping};
    pub use strategies::Pod;
}
