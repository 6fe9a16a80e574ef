//! The options with which `tournament`, `tune`, `scan` and `compare` choose the scenarios to play.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use isnork_commands::{Monitor, impl_merge};
use isnork_files::{Format, NamedBoard, Suite};
use isnork_snorkeler::{Rules, Setting};
use isnork_text::spelling::option;
use serde::{Deserialize, Serialize};

use crate::players::PlayerArgs;
use crate::script::ScriptArgs;
use crate::{defaults, strategy};

/// The options that say which boards and settings a run plays, and how its players are run.
#[derive(clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "Scenarios (separate values with commas; every combination is played)", about = None, long_about = None)]
pub struct Scenarios {
    /// A suite file, or "builtin" for all built-in boards under four settings
    #[arg(long, value_name = "FILE", conflicts_with_all = ["board", "d", "r", "n"])]
    suite: Option<PathBuf>,
    /// Board files, names of built-in boards, or generated:K for the random board of seed K
    #[arg(long, default_value = defaults::BOARD)]
    board: Vec<PathBuf>,
    /// The distance from the boat to each wall, in cells
    #[arg(short, value_delimiter = ',', default_values_t = [defaults::D], allow_negative_numbers = true)]
    d: Vec<u32>,
    /// The radius of sight, in cells
    #[arg(short, value_delimiter = ',', default_values_t = [defaults::R], allow_negative_numbers = true)]
    r: Vec<f64>,
    /// The number of snorkelers
    #[arg(short, value_delimiter = ',', default_values_t = [defaults::N], allow_negative_numbers = true)]
    n: Vec<usize>,
    /// The rule sets to play under [default: those of the suite, or standard]
    #[arg(long, value_delimiter = ',', value_parser = strategy::rules_parser(), ignore_case = true)]
    rules: Vec<String>,
    /// The penalty for each snorkeler who ends the dive away from the boat [default: that of the
    /// suite, or 1000]
    #[arg(long, value_name = "POINTS", allow_negative_numbers = true)]
    rescue_penalty: Option<u32>,
    /// Deliver no letters, so that the snorkelers cannot talk
    #[arg(long)]
    pub(crate) mute: bool,
    #[command(flatten)]
    pub(crate) players: PlayerArgs,
    #[command(flatten)]
    pub(crate) script: ScriptArgs,
    /// The suite that the options describe, once it has been loaded. A run's folder stores it.
    #[arg(skip)]
    loaded: Option<Loaded>,
}

impl_merge!(Scenarios {
    values: [suite, board, d, r, n, rules, rescue_penalty, mute, loaded],
    groups: [players, script],
});

impl Scenarios {
    /// Builds the suite that the options describe, and sends the boards' warnings to `monitor`.
    pub(crate) fn load(&mut self, monitor: &Monitor) -> anyhow::Result<()> {
        let mut suite = match &self.suite {
            Some(source) => {
                // clap rejects this conflict within one command line. It can still arise between the
                // command line and the stored options of a resumed run.
                let others_are_default = self.board == [Path::new(defaults::BOARD)]
                    && self.d == [defaults::D]
                    && self.r == [defaults::R]
                    && self.n == [defaults::N];
                ensure!(
                    others_are_default,
                    "a run has either {} or {}, {}, {} and {}, and cannot change on resuming",
                    option("--suite"),
                    option("--board"),
                    option("-d"),
                    option("-r"),
                    option("-n")
                );
                Suite::open(source)?
            }
            None => {
                let boards = self.board_sources().map(NamedBoard::open);
                Suite::cross(boards.collect::<Result<_, _>>()?, &self.d, &self.r, &self.n)?
            }
        };

        if !self.rules.is_empty() {
            let rules: Result<Vec<Rules>, _> = self.rules.iter().map(|name| name.parse()).collect();
            suite = suite.with_rules(&rules?)?;
        }
        if let Some(penalty) = self.rescue_penalty {
            suite = suite.with_rescue_penalty(penalty);
        }

        for warning in suite.warnings() {
            monitor.warn(warning);
        }
        self.loaded = Some(Loaded(suite));
        Ok(())
    }

    /// Returns the files and names that `--board` lists.
    pub(crate) fn board_sources(&self) -> impl Iterator<Item = &Path> {
        self.board.iter().flat_map(|list| split_boards(list))
    }

    /// Sets the suite to play, in place of the one that [`Self::load`] would open.
    pub(crate) fn set_suite(&mut self, suite: Suite) {
        self.loaded = Some(Loaded(suite));
    }

    /// Returns the files that the scenarios were loaded from: the suite's file, the board files,
    /// and the files behind `--space`, `--instances` and `--objective`.
    pub(crate) fn inputs(&self) -> Vec<PathBuf> {
        let mut inputs = self.script.files();
        inputs.extend(self.suite.clone());
        if let Some(Loaded(suite)) = &self.loaded {
            let boards = suite.boards().iter();
            inputs.extend(boards.map(|board| PathBuf::from(&board.source)));
        }
        inputs.retain(|path| path.is_file());
        inputs
    }

    /// Returns the loaded suite. Fails if no suite has been loaded or restored from a run's folder.
    pub(crate) fn suite(&self) -> anyhow::Result<&Suite> {
        let Loaded(suite) = self
            .loaded
            .as_ref()
            .context("the run's boards are not stored")?;
        Ok(suite)
    }
}

/// Splits a value of `--board` at its commas, unless the whole value names an existing file.
fn split_boards(list: &Path) -> Vec<&Path> {
    match list.to_str() {
        Some(text) if !list.exists() => text
            .split(',')
            .map(|source| Path::new(source.trim()))
            .collect(),
        _ => vec![list],
    }
}

/// A suite that is serialised with the contents of its boards, so that a stored run can be opened
/// without the user's files.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "StoredSuite", try_from = "StoredSuite")]
struct Loaded(Suite);

/// The form in which a run's folder stores a suite.
#[derive(Serialize, Deserialize)]
struct StoredSuite {
    boards: Vec<StoredBoard>,
    settings: Vec<StoredSetting>,
}

/// A board's name, its source and its text in TOML. A run's folder stores them as an array.
type StoredBoard = (String, String, String);

/// A setting's d, r, n, rules and rescue penalty. A run's folder stores them as an array.
type StoredSetting = (u32, f64, usize, String, u32);

impl From<Loaded> for StoredSuite {
    fn from(Loaded(suite): Loaded) -> Self {
        let mut boards = Vec::new();
        for named in suite.boards() {
            let toml = Format::Toml.write(&named.board);
            boards.push((named.name.clone(), named.source.clone(), toml));
        }

        let mut settings = Vec::new();
        for setting in suite.settings() {
            let (d, r, n) = (setting.d(), setting.r(), setting.n());
            let rules = setting.rules().to_string();
            settings.push((d, r, n, rules, setting.rescue_penalty()));
        }
        Self { boards, settings }
    }
}

impl TryFrom<StoredSuite> for Loaded {
    type Error = anyhow::Error;

    fn try_from(stored: StoredSuite) -> anyhow::Result<Self> {
        let mut boards = Vec::new();
        for (name, source, toml) in stored.boards {
            let (board, _warnings) = Format::Toml.read(&toml)?;
            let mut board = NamedBoard::new(name, board);
            board.source = source;
            boards.push(board);
        }

        let mut settings = Vec::new();
        for (d, r, n, rules, penalty) in stored.settings {
            settings.push(
                Setting::new(d, r, n)?
                    .with_rules(rules.parse()?)
                    .with_rescue_penalty(penalty),
            );
        }
        Ok(Self(Suite::new(boards, settings)?))
    }
}

#[test]
fn a_stored_suite_reads_back_whole() {
    let text = "boards = ['kraken', 'generated:2']\nrules = ['standard', 'classic']\nrescue_penalty = 7\nd = 12\nr = 2.7\nn = 2";
    let suite = Suite::parse(text, "".as_ref()).unwrap();
    let json = serde_json::to_string(&Loaded(suite.clone())).unwrap();
    assert_eq!(serde_json::from_str::<Loaded>(&json).unwrap().0, suite);
}
