//! The half of `tune` and `tournament` that every game shares: options, the output folder,
//! progress, Ctrl-C, clusters, and the results on the terminal and in `report.html`.

mod cluster;
mod command_line;
mod entries;
mod error;
mod launch;
mod table;
mod tournament;
mod tune;

use std::path::Path;
use std::process::{Command, Stdio};

use isnork_tournament::Objective;

use crate::output::warn;

pub use cluster::work;
pub use command_line::arguments;
pub use error::Error;
pub use tournament::{TournamentArgs, tournament};
pub use tune::{TuneArgs, tune};

/// A game as the drivers see it.
pub struct Game<'a> {
    /// The name by which a cluster's worker knows the game.
    pub name: &'static str,
    pub objective: &'a dyn Objective,
    /// Self-contained text from which that worker rebuilds the objective.
    pub recipe: String,
}

/// Shows a page in the user's browser, or says why not.
pub fn open_page(path: &Path) {
    let opener = match std::env::consts::OS {
        "macos" => "open",
        "windows" => "explorer",
        _ => "xdg-open",
    };
    let browser = std::env::var_os("BROWSER").filter(|browser| !browser.is_empty());
    // An absolute path cannot be taken for an option.
    let opened = std::path::absolute(path).and_then(|path| {
        let mut command = Command::new(browser.unwrap_or_else(|| opener.into()));
        command
            .arg(path)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
    });
    if let Err(error) = opened {
        warn(format!(
            "cannot start a browser ({error}); open {} yourself",
            path.display()
        ));
    }
}

fn print(result: impl std::fmt::Display) -> Result<(), Error> {
    crate::output::print(result).map_err(|error| Error::Failed(format!("{error:#}")))
}
