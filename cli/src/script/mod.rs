//! `--objective`, with which a run evaluates the user's own script instead of playing dives.

mod instances;
mod objective;

use std::path::PathBuf;

use anyhow::{Context, ensure};
use isnork_bridge::Script;
use isnork_parameters::{Space, Values};
use isnork_text::excerpt;
use isnork_text::spelling::{either, option};
use isnork_tournament::{Goal, Objective};
use serde::{Deserialize, Serialize};

use crate::players::{self, CourseFields, PlayerArgs, Seconds};
use objective::ScriptObjective;

/// The strategy name that stands for the script. A run with `--objective` has no other strategy.
pub const STRATEGY: &str = "script";
const HEADING: &str = "Your own script as the objective, instead of iSnork";
/// The ids of the options that apply only to iSnork, and so conflict with `--objective`.
const GAME_OPTIONS: [&str; 11] = [
    "sandbox",
    "suite",
    "board",
    "d",
    "r",
    "n",
    "rules",
    "rescue_penalty",
    "mute",
    "startup_limit",
    "turn_limit",
];
const DEFAULT_CALL_LIMIT: Seconds = Seconds(600.0);

/// The options that describe a script, its parameters and its instances.
#[derive(Default, clap::Args, Serialize, Deserialize)]
#[command(about = None, long_about = None)]
pub struct ScriptArgs {
    /// The script to evaluate. It is run as COMMAND --seed K [--instance LINE] --NAME VALUE ..., and
    /// the last number that it prints is its result
    #[arg(long, value_name = "COMMAND", help_heading = HEADING, conflicts_with_all = GAME_OPTIONS)]
    objective: Option<String>,
    /// A TOML file whose [[parameters]] tables declare the script's parameters, or the fields of a
    /// "course:" player
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    space: Option<PathBuf>,
    /// A file with one scenario on each line. The script receives the line as --instance
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    instances: Option<PathBuf>,
    /// Treat a lower result as better
    #[arg(long, alias = "minimize", help_heading = HEADING)]
    minimise: bool,
    /// The time that one call of the script may take [default: 600]
    #[arg(long, value_name = "SECONDS", help_heading = HEADING)]
    call_limit: Option<Seconds>,
    /// The contents of the files of `--space` and `--instances`, once they have been read.
    #[arg(skip)]
    loaded: Loaded,
}

/// The contents of the files of `--space` and `--instances`. A run's folder stores them as an array.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "(Space, Vec<String>)", into = "(Space, Vec<String>)")]
struct Loaded {
    space: Space,
    instances: Vec<String>,
}

impl From<(Space, Vec<String>)> for Loaded {
    fn from((space, instances): (Space, Vec<String>)) -> Self {
        Self { space, instances }
    }
}

impl From<Loaded> for (Space, Vec<String>) {
    fn from(loaded: Loaded) -> Self {
        (loaded.space, loaded.instances)
    }
}

isnork_commands::impl_merge!(ScriptArgs {
    values: [objective, space, instances, minimise, call_limit, loaded],
});

impl ScriptArgs {
    /// Returns whether `--objective` was given.
    pub fn is_given(&self) -> bool {
        self.objective.is_some()
    }

    /// Checks the options, and reads the files of `--space` and `--instances`.
    pub fn load(&mut self) -> anyhow::Result<()> {
        if self.is_given() {
            self.load_for_script()
        } else {
            self.load_for_game()
        }
    }

    /// Loads the options of a run without `--objective`. Fails if an option that only applies to a
    /// script was given, and reads any `--space` file, which then describes a `course:` player.
    fn load_for_game(&mut self) -> anyhow::Result<()> {
        for (flag, is_given) in [
            ("--instances", self.instances.is_some()),
            ("--minimise", self.minimise),
            ("--call-limit", self.call_limit.is_some()),
        ] {
            ensure!(
                !is_given,
                "{} is for {}",
                option(flag),
                either(
                    "a script; name one with --objective COMMAND",
                    "a function or a script; give one in objective="
                )
            );
        }

        self.loaded.space = match &self.space {
            Some(path) => Space::load(path)?,
            None => Space::default(),
        };
        Ok(())
    }

    /// Reads the script's parameters from the `--space` file, and its instances from the
    /// `--instances` file, if there is one.
    fn load_for_script(&mut self) -> anyhow::Result<()> {
        let path = self.space.as_ref().with_context(|| {
            let needs = either(
                "--objective needs --space FILE",
                "a script in objective= needs a file in space=",
            );
            format!("{needs}, with a [[parameters]] table for each of the script's parameters")
        })?;
        let space = Space::load(path)?;
        for name in space.parameters().iter().map(|parameter| &parameter.name) {
            ensure!(
                name != "seed" && (name != "instance" || self.instances.is_none()),
                "{}: isnork itself gives the script --{name}, so give that parameter another name",
                path.display()
            );
        }

        let instances = match &self.instances {
            Some(path) => instances::read(path)?,
            None => Vec::new(),
        };
        self.loaded = Loaded { space, instances };
        Ok(())
    }

    /// Returns the Java fields that `--space` declares as the parameters of a `course:` player.
    /// Returns `None` if there is no `--space`, or if `--space` describes an `--objective` script.
    pub fn course_fields(&self) -> Option<CourseFields> {
        if self.is_given() {
            return None;
        }
        Some(CourseFields {
            file: self.space.clone()?,
            space: self.loaded.space.clone(),
        })
    }

    /// Returns the files that the results depend on: the script's code, the files that its instances
    /// name, and the files of `--space` and `--instances`.
    pub fn files(&self) -> Vec<PathBuf> {
        let command = self.objective.as_deref().unwrap_or_default();
        let mut files = players::named_files(command, "".as_ref());
        for line in &self.loaded.instances {
            files.extend(instances::files(line));
        }
        files.extend(self.space.clone());
        files.extend(self.instances.clone());
        files
    }

    /// Returns the default values of the script's parameters. Fails unless `strategy` is [`STRATEGY`].
    pub fn defaults(&self, strategy: &str) -> anyhow::Result<Values> {
        ensure!(
            strategy == STRATEGY,
            "there is no strategy `{}`; with {} the only one is `{STRATEGY}`",
            excerpt(strategy),
            option("--objective")
        );
        Ok(self.loaded.space.defaults())
    }

    /// Returns the objective that calls the script, with `--call-limit` as the limit of each call.
    pub fn objective(&self, players: &PlayerArgs) -> anyhow::Result<Box<dyn Objective>> {
        let limit = players.limit(self.call_limit.unwrap_or(DEFAULT_CALL_LIMIT));
        let command = self.objective.as_deref().unwrap_or_default();
        let options = players.options().turn_limit(limit);
        let goal = if self.minimise {
            Goal::Lower
        } else {
            Goal::Raise
        };
        Ok(Box::new(ScriptObjective {
            script: Script::new(command, options).with_context(|| option("--objective"))?,
            instances: self.loaded.instances.clone(),
            goal,
        }))
    }
}
