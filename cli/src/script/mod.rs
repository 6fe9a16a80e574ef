//! `--objective`: any script in place of the game.

mod instances;
mod objective;

use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use isnork_bridge::Script;
use isnork_parameters::{Space, Values};
use isnork_text::excerpt;
use isnork_tournament::{Goal, Objective};
use serde::{Deserialize, Serialize};

use crate::players::{self, PlayerArgs, Seconds};
use objective::ScriptObjective;

/// The name of the only strategy.
pub const STRATEGY: &str = "script";
const HEADING: &str = "Any script, in place of the game";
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

#[derive(Default, clap::Args, Serialize, Deserialize)]
pub struct ScriptArgs {
    /// Run COMMAND --seed K [--instance LINE] --NAME VALUE ..., and read the number that it prints last
    #[arg(long, value_name = "COMMAND", help_heading = HEADING, conflicts_with_all = GAME_OPTIONS)]
    objective: Option<String>,
    /// The script's parameters, or a "course:" player's fields, as [[parameters]] tables in TOML
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    space: Option<PathBuf>,
    /// One scenario on each line, which the script gets as --instance
    #[arg(long, value_name = "FILE", help_heading = HEADING)]
    instances: Option<PathBuf>,
    /// A lower number is better
    #[arg(long, alias = "minimize", help_heading = HEADING)]
    minimise: bool,
    /// The time for one call of the script [default: 600]
    #[arg(long, value_name = "SECONDS", help_heading = HEADING)]
    call_limit: Option<Seconds>,
    /// The contents of the two files.
    #[arg(skip)]
    loaded: (Space, Vec<String>),
}

isnork_commands::impl_merge!(ScriptArgs {
    values: [objective, space, instances, minimise, call_limit, loaded],
});

impl ScriptArgs {
    pub fn is_given(&self) -> bool {
        self.objective.is_some()
    }

    /// Reads the files. Without `--objective`, refuses the options that go with it.
    pub fn load(&mut self) -> anyhow::Result<()> {
        if !self.is_given() {
            let given = [
                ("--instances", self.instances.is_some()),
                ("--minimise", self.minimise),
                ("--call-limit", self.call_limit.is_some()),
            ];
            if let Some((option, _)) = given.iter().find(|option| option.1) {
                bail!("{option} is for a script; name one with --objective COMMAND");
            }
            self.loaded.0 = self
                .space
                .as_ref()
                .map(Space::load)
                .transpose()?
                .unwrap_or_default();
            return Ok(());
        }
        let path = self.space.as_ref().context(
            "--objective needs --space FILE, with a [[parameters]] table for each of the script's parameters",
        )?;
        let space = Space::load(path)?;
        for name in space.parameters().iter().map(|parameter| &parameter.name) {
            ensure!(
                name != "seed" && (name != "instance" || self.instances.is_none()),
                "{}: isnork itself gives the script --{name}, so give that parameter another name",
                path.display()
            );
        }
        let instances = self.instances.as_deref().map(instances::read).transpose()?;
        self.loaded = (space, instances.unwrap_or_default());
        Ok(())
    }

    /// The file of `--space` and its contents, if it is for a Java player.
    pub fn fields(&self) -> Option<(PathBuf, Space)> {
        let file = self.space.clone().filter(|_| !self.is_given())?;
        Some((file, self.loaded.0.clone()))
    }

    /// The files that results depend on.
    pub fn files(&self) -> Vec<PathBuf> {
        let code = players::named_files(self.objective.as_deref().unwrap_or_default(), "".as_ref());
        code.into_iter()
            .chain(self.loaded.1.iter().flat_map(|line| instances::files(line)))
            .chain(self.space.clone())
            .chain(self.instances.clone())
            .collect()
    }

    pub fn defaults(&self, strategy: &str) -> anyhow::Result<Values> {
        ensure!(
            strategy == STRATEGY,
            "there is no strategy `{}`; with --objective the only one is `{STRATEGY}`",
            excerpt(strategy)
        );
        Ok(self.loaded.0.defaults())
    }

    pub fn objective(&self, players: &PlayerArgs) -> anyhow::Result<Box<dyn Objective>> {
        let limit = players.limit(self.call_limit.unwrap_or(DEFAULT_CALL_LIMIT));
        let command = self.objective.as_deref().unwrap_or_default();
        Ok(Box::new(ScriptObjective {
            script: Script::new(command, players.options().turn_limit(limit))
                .context("--objective")?,
            instances: self.loaded.1.clone(),
            goal: if self.minimise {
                Goal::Lower
            } else {
                Goal::Raise
            },
        }))
    }
}
