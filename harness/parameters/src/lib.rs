//! Declares a program's tunable parameters, checks their values, and reads and writes their files.
//!
//! A [`Space`] lists the parameters with their types and bounds. [`Values`] holds one valid value
//! for each parameter.
//!
//! A value may also depend on the scenario, which is the situation that the program runs in, such
//! as one board with one team size. [`Features`] describes a scenario by named numbers. A [`Case`]
//! overrides some values in the scenarios whose features meet its conditions.
//!
//! ```
//! use isnork_parameters::{Features, Parameter, Space};
//!
//! let space = Space::new([
//!     Parameter::real("danger_radius", 1.0..=6.0, 2.5).unit("cells"),
//!     Parameter::integer("return_margin", 0..=60, 10).meaning("Slack on the way home"),
//!     Parameter::boolean("talk", true),
//! ])?;
//! let mut values = space.parse("return_margin = 20\ntalk = no")?;
//! values.assign("danger_radius=3")?;
//!
//! assert_eq!(values.real("danger_radius"), 3.0);
//! assert_eq!(values.integer("return_margin"), 20);
//! assert_eq!(space.parse(&values.to_toml())?, values);
//!
//! values.apply("[[case]]\nwhen = 'r < 5'\nreturn_margin = 30")?;
//! let murky = Features::new().with("r", 3.0);
//! assert_eq!(values.resolve(&murky).integer("return_margin"), 30);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod activity;
mod case;
mod error;
mod features;
mod file;
mod parameter;
mod space;
mod space_file;
mod values;

pub use case::{Case, Comparison, Condition};
pub use error::Error;
pub use features::Features;
pub use parameter::{Kind, Origin, Parameter, Value};
pub use space::Space;
pub use values::{StoredValues, Values};
