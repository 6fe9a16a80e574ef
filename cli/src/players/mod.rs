//! Players in other processes: `exec:` and `course:` names, `check-player` and `serve-player`.

mod args;
mod check;
mod exec;
mod serve;

pub use args::{PlayerArgs, Seconds};
pub use check::{Args as CheckArgs, run as check};
pub use exec::{entrant, files, is_exec, named_files, strategy};
pub use serve::{Args as ServeArgs, run as serve};
