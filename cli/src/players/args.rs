//! The options for players in other processes, which several commands share.

use std::path::{Path, PathBuf};
use std::time::Duration;

use isnork_bridge::Options;
use isnork_tournament::shell_quote;
use serde::{Deserialize, Serialize};

const HEADING: &str = "Players in other processes";

#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
pub struct PlayerArgs {
    /// The time for a player to start, and to get ready for each dive
    #[arg(long, value_name = "SECONDS", help_heading = HEADING, value_parser = seconds)]
    #[arg(default_value_t = Options::DEFAULT_STARTUP_LIMIT.as_secs_f64())]
    startup_limit: f64,
    /// The time for a player to answer one turn
    #[arg(long, value_name = "SECONDS", help_heading = HEADING, value_parser = seconds)]
    #[arg(default_value_t = Options::DEFAULT_TURN_LIMIT.as_secs_f64())]
    turn_limit: f64,
    /// The time for all of a team's answers in one dive [default: no limit]
    #[arg(long, value_name = "SECONDS", help_heading = HEADING, value_parser = seconds)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    dive_limit: Option<f64>,
    /// The working folder of the players, where the paths in their names start
    #[arg(long, value_name = "DIR", help_heading = HEADING)]
    #[serde(default, skip_serializing_if = "Option::is_none")]
    player_folder: Option<PathBuf>,
    /// Lift the limits, so that a debugger can pause the player
    #[arg(long, help_heading = HEADING)]
    no_time_limits: bool,
    /// Give each snorkeler her own process, even if the player offers one for the whole team
    #[arg(long, help_heading = HEADING)]
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    separate_processes: bool,
    /// Show all that the players write to stderr, each line with its snorkeler and minute
    #[arg(long, help_heading = HEADING)]
    #[serde(skip)]
    show_stderr: bool,
}

impl PlayerArgs {
    pub fn options(&self) -> Options {
        Options::default()
            .startup_limit(self.limit(self.startup_limit))
            .turn_limit(self.turn_limit())
            .dive_limit(self.dive_limit.and_then(|limit| self.limit(limit)))
            .separate_processes(self.separate_processes)
            .show_stderr(self.show_stderr)
    }

    /// These options, for a player with a working folder of its own.
    pub fn in_folder(&self, folder: &Path) -> Self {
        Self {
            player_folder: Some(folder.to_owned()),
            ..self.clone()
        }
    }

    pub(super) fn with_separate_processes(&self) -> Self {
        Self {
            separate_processes: true,
            ..self.clone()
        }
    }

    pub(super) fn folder(&self) -> Option<&Path> {
        self.player_folder.as_deref()
    }

    /// The options that give another command the same folder, processes and time limits.
    pub fn to_words(&self) -> Vec<String> {
        let folder = (self.folder())
            .map(|it| format!("--player-folder {}", shell_quote(&it.to_string_lossy())));
        let separate = (self.separate_processes).then(|| "--separate-processes".to_owned());
        folder
            .into_iter()
            .chain(separate)
            .chain(self.limit_words())
            .collect()
    }

    fn limit_words(&self) -> Vec<String> {
        if self.no_time_limits {
            return vec!["--no-time-limits".to_owned()];
        }
        let limits = [
            (
                "--startup-limit",
                self.startup_limit,
                Options::DEFAULT_STARTUP_LIMIT,
            ),
            ("--turn-limit", self.turn_limit, Options::DEFAULT_TURN_LIMIT),
        ];
        let changed = limits
            .into_iter()
            .filter(|(_, limit, usual)| *limit != usual.as_secs_f64());
        changed
            .map(|(option, limit, _)| format!("{option} {limit}"))
            .chain(self.dive_limit.map(|limit| format!("--dive-limit {limit}")))
            .collect()
    }

    pub(super) fn turn_limit(&self) -> Option<Duration> {
        self.limit(self.turn_limit)
    }

    pub fn limit(&self, seconds: f64) -> Option<Duration> {
        Duration::try_from_secs_f64(seconds)
            .ok()
            .filter(|_| !self.no_time_limits)
    }
}

pub fn seconds(text: &str) -> Result<f64, &'static str> {
    (text.parse().ok())
        .filter(|seconds: &f64| seconds.is_finite() && *seconds > 0.0)
        .ok_or("give a number of seconds above 0, such as 0.5, or use --no-time-limits")
}
