//! The options for players in other processes, which several commands share.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use isnork_bridge::Options;
use isnork_parameters::Space;
use isnork_snorkeler::TimeLimits;
use isnork_text::spelling::either;
use serde::{Deserialize, Serialize};

const HEADING: &str = "Players in other processes";
const STARTUP_LIMIT: Seconds = Seconds(Options::DEFAULT_STARTUP_LIMIT.as_secs_f64());
const TURN_LIMIT: Seconds = Seconds(Options::DEFAULT_TURN_LIMIT.as_secs_f64());

/// The time limits, working folder and sandbox of the players that run in other processes.
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[command(about = None, long_about = None)]
pub struct PlayerArgs {
    /// The time that a player may take to start, and to get ready for each dive
    #[arg(long, value_name = "SECONDS", help_heading = HEADING)]
    #[arg(default_value_t = STARTUP_LIMIT)]
    startup_limit: Seconds,
    /// The time that a player may take to answer one turn
    #[arg(long, value_name = "SECONDS", help_heading = HEADING)]
    #[arg(default_value_t = TURN_LIMIT)]
    turn_limit: Seconds,
    /// The total time that a team may take to answer in one dive [default: no limit]
    #[arg(long, value_name = "SECONDS", help_heading = HEADING)]
    dive_limit: Option<Seconds>,
    /// The folder in which players run. Relative paths in their commands start there
    #[arg(long, value_name = "DIR", help_heading = HEADING)]
    player_folder: Option<PathBuf>,
    /// Run the players that the command line names in a sandbox. A roster's players always get one,
    /// unless you give --no-sandbox
    #[arg(long, help_heading = HEADING)]
    #[serde(default)]
    pub(super) sandbox: bool,
    /// Trust a roster's players, and run them with your own permissions
    #[arg(long, conflicts_with = "sandbox", help_heading = HEADING)]
    #[serde(default)]
    pub(super) no_sandbox: bool,
    /// A file or folder that every player in a sandbox may read; can be repeated
    #[arg(long, value_name = "PATH", help_heading = HEADING)]
    #[serde(default)]
    pub(super) allow: Vec<PathBuf>,
    /// Turn off the time limits, for example so that a debugger can pause the player
    #[arg(long, help_heading = HEADING)]
    no_time_limits: bool,
    /// Give each snorkeler her own process, even if the player can run a whole team in one
    #[arg(long, help_heading = HEADING)]
    #[serde(default)]
    separate_processes: bool,
    /// Show everything that players write to stderr, with the snorkeler and minute of each line
    #[arg(long, help_heading = HEADING)]
    #[serde(default)]
    pub show_stderr: bool,
    /// The fields of a course player that are its parameters, if `--space` was given.
    #[arg(skip)]
    #[serde(skip)]
    pub fields: Option<CourseFields>,
}

/// The Java fields that the `--space` file declares as the parameters of a course player (a Java
/// player written for the course's simulator).
#[derive(Clone, Debug)]
pub struct CourseFields {
    /// The file that `--space` names.
    pub file: PathBuf,
    /// The parameters that the file declares, one for each field.
    pub space: Space,
}

isnork_commands::impl_merge!(PlayerArgs {
    values: [
        startup_limit,
        turn_limit,
        dive_limit,
        player_folder,
        sandbox,
        no_sandbox,
        allow,
        no_time_limits,
        separate_processes,
        show_stderr,
        fields,
    ],
});

impl PlayerArgs {
    /// Converts these command-line options to the `Options` with which `isnork_bridge` starts a
    /// player.
    pub fn options(&self) -> Options {
        Options::default()
            .startup_limit(self.limit(self.startup_limit))
            .turn_limit(self.turn_limit())
            .dive_limit(self.dive_limit.and_then(|limit| self.limit(limit)))
            .separate_processes(self.separate_processes)
            .show_stderr(self.show_stderr)
            .share_cores(true)
    }

    /// Returns a copy of these options whose `fields` are loaded from the `--space` file `file`.
    /// That file declares which Java fields of a `course:` player are parameters.
    pub fn with_space(&self, file: Option<&Path>) -> anyhow::Result<Self> {
        let fields = match file {
            Some(file) => Some(CourseFields {
                file: file.to_owned(),
                space: Space::load(file)?,
            }),
            None => None,
        };
        Ok(Self {
            fields,
            ..self.clone()
        })
    }

    /// Returns a copy of these options with `--separate-processes` turned on.
    pub(super) fn with_separate_processes(&self) -> Self {
        Self {
            separate_processes: true,
            ..self.clone()
        }
    }

    /// Returns the value of `--player-folder`.
    pub(super) fn folder(&self) -> Option<&Path> {
        self.player_folder.as_deref()
    }

    /// Returns `--separate-processes` and the time limits as command-line text, for a printed
    /// command that repeats a dive. Options that have their default value are left out.
    pub fn to_words(&self) -> Vec<String> {
        let mut words = Vec::new();
        if self.separate_processes {
            words.push("--separate-processes".to_owned());
        }
        if self.no_time_limits {
            words.push("--no-time-limits".to_owned());
            return words;
        }

        if self.startup_limit != STARTUP_LIMIT {
            words.push(format!("--startup-limit {}", self.startup_limit));
        }
        if self.turn_limit != TURN_LIMIT {
            words.push(format!("--turn-limit {}", self.turn_limit));
        }
        if let Some(limit) = self.dive_limit {
            words.push(format!("--dive-limit {limit}"));
        }
        words
    }

    /// Returns the time limits for a player that runs inside this process, such as a Python class.
    pub fn time_limits(&self) -> TimeLimits {
        TimeLimits {
            start_up: self.limit(self.startup_limit),
            turn: self.turn_limit(),
        }
    }

    /// Returns the time allowed for one turn, or `None` if there is no limit.
    pub(super) fn turn_limit(&self) -> Option<Duration> {
        self.limit(self.turn_limit)
    }

    /// Converts a limit to a duration. Returns `None`, which means no limit, under
    /// `--no-time-limits` or if the limit is too long for a [`Duration`].
    pub fn limit(&self, Seconds(seconds): Seconds) -> Option<Duration> {
        if self.no_time_limits {
            return None;
        }
        Duration::try_from_secs_f64(seconds).ok()
    }
}

/// A time limit in seconds. Parsing accepts only finite numbers above 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "f64")]
pub struct Seconds(pub f64);

impl TryFrom<f64> for Seconds {
    type Error = &'static str;

    fn try_from(seconds: f64) -> Result<Self, Self::Error> {
        if seconds.is_finite() && seconds > 0.0 {
            Ok(Self(seconds))
        } else {
            Err(either(
                "give a number of seconds above 0, such as 0.5, or use --no-time-limits",
                "give a number of seconds above 0, such as 0.5, or use no_time_limits=True",
            ))
        }
    }
}

impl FromStr for Seconds {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // Text that is not a number gets the same message as a number that is out of range.
        text.parse().unwrap_or(f64::NAN).try_into()
    }
}

impl fmt::Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
