//! Named, bounded, documented parameters, and their files.
//!
//! A [`Space`] declares the parameters, and [`Values`] holds one valid value for each. A [`Case`]
//! gives other values in the scenarios whose [`Features`] meet its conditions.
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
