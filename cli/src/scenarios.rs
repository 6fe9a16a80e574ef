//! The options with which `tournament` and `tune` choose what to play.

use std::path::{Path, PathBuf};

use isnork_files::{NamedBoard, Suite};
use isnork_snorkeler::Rules;

use crate::{defaults, output, strategy};

#[derive(clap::Args)]
#[command(next_help_heading = "Scenarios (lists have commas, and give their cross product)")]
pub struct ScenarioArgs {
    /// A suite file, or "builtin" for all built-in boards under four settings
    #[arg(long, value_name = "FILE", conflicts_with_all = ["board", "d", "r", "n"])]
    suite: Option<PathBuf>,
    /// Files, built-in boards' names, or generated:K
    #[arg(long, default_value = defaults::BOARD)]
    board: Vec<PathBuf>,
    /// Cells from the boat to each wall
    #[arg(short, value_delimiter = ',', default_values_t = [defaults::D], allow_negative_numbers = true)]
    d: Vec<u32>,
    /// The radius of sight, in cells
    #[arg(short, value_delimiter = ',', default_values_t = [defaults::R], allow_negative_numbers = true)]
    r: Vec<f64>,
    /// The number of snorkelers
    #[arg(short, value_delimiter = ',', default_values_t = [defaults::N], allow_negative_numbers = true)]
    n: Vec<usize>,
    /// Rule sets [default: the suite's, or standard]
    #[arg(long, value_delimiter = ',', value_parser = strategy::rules_parser(), ignore_case = true)]
    rules: Vec<Rules>,
    /// What each snorkeler who ends away from the boat costs [default: the suite's, or 1000]
    #[arg(long, value_name = "POINTS", allow_negative_numbers = true)]
    rescue_penalty: Option<u32>,
    /// Drop all letters
    #[arg(long)]
    pub mute: bool,
}

impl ScenarioArgs {
    /// Opens the boards, and prints their warnings.
    pub fn suite(&self) -> anyhow::Result<Suite> {
        let mut suite = match &self.suite {
            Some(source) => Suite::open(source)?,
            None => {
                let boards = self
                    .board
                    .iter()
                    .flat_map(|list| split(list))
                    .map(NamedBoard::open);
                Suite::cross(boards.collect::<Result<_, _>>()?, &self.d, &self.r, &self.n)?
            }
        };
        if !self.rules.is_empty() {
            suite = suite.with_rules(&self.rules)?;
        }
        if let Some(penalty) = self.rescue_penalty {
            suite = suite.with_rescue_penalty(penalty);
        }
        suite.warnings().for_each(output::warn);
        Ok(suite)
    }
}

/// A comma separates boards, unless it is part of a file's name.
fn split(list: &Path) -> Vec<&Path> {
    match list.to_str() {
        Some(text) if !list.exists() => text
            .split(',')
            .map(|source| Path::new(source.trim()))
            .collect(),
        _ => vec![list],
    }
}

/// The suite's rule sets, in the order in which they first appear.
pub fn rule_sets(suite: &Suite) -> Vec<Rules> {
    let mut rule_sets = Vec::new();
    for setting in suite.settings() {
        if !rule_sets.contains(&setting.rules()) {
            rule_sets.push(setting.rules());
        }
    }
    rule_sets
}
