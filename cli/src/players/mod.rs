//! Players that run in other processes.
//!
//! This module starts and confines the players whose names begin with `exec:` or `course:`. It also
//! has the commands `check-player` and `serve-player`.

mod args;
mod check;
mod confinement;
mod exec;
mod serve;

pub use args::{CourseFields, PlayerArgs, Seconds};
pub use check::{Args as CheckArgs, run as check};
pub use confinement::trust;
pub use exec::{
    chosen_file, compile, explain, files, local_options, named_files, sole_entry, start,
    start_alone,
};
pub use serve::{Args as ServeArgs, run as serve};
