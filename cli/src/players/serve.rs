//! `isnork serve-player`.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Context;
use isnork_bridge::ServeError;
use isnork_snorkeler::{Briefing, Rules, Space, Strategy, Team, Values};

use crate::{defaults, exit, output, strategy};

/// Play a built-in strategy for another simulator, in JSON lines on stdin and stdout
#[derive(clap::Args)]
#[command(after_help = "Examples:
  echo '{\"type\":\"hello\",\"protocol\":1}' | isnork serve-player --strategy pod
  isnork dive --strategy \"exec:isnork serve-player --params best.toml\"

One process plays one snorkeler. docs/players.md describes the protocol.")]
pub struct Args {
    /// A built-in strategy
    #[arg(long, default_value = defaults::STRATEGY)]
    strategy: String,
    /// A parameter file, whose values are declared to the host as the defaults
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,
    /// Set one default, after --params; repeatable
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
}

pub fn run(args: &Args) -> anyhow::Result<()> {
    let strategy = Preset::new(args)?;
    if io::stdin().is_terminal() {
        output::note(
            r#"Waiting for a host's lines, the first of which is {"type":"hello","protocol":1}"#,
        );
    }
    match isnork_bridge::serve(&strategy, io::stdin().lock(), io::stdout().lock()) {
        Ok(()) => Ok(()),
        Err(ServeError::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        Err(error @ ServeError::Message { .. }) => Err(error.into()),
        Err(error) => Err(exit::failed(error)),
    }
}

/// A strategy with other defaults.
struct Preset {
    strategy: Arc<dyn Strategy>,
    spaces: Vec<(Rules, Space)>,
}

impl Preset {
    fn new(args: &Args) -> anyhow::Result<Self> {
        let strategy = strategy::built_in(&args.strategy)?;
        let mut spaces = Vec::new();
        for &rules in Rules::ALL {
            let space = strategy.parameters(rules);
            let mut values = args
                .params
                .as_ref()
                .map_or_else(|| Ok(space.defaults()), |file| space.read(file))?;
            for assignment in &args.set {
                values
                    .assign(assignment)
                    .with_context(|| format!("--set for {}", args.strategy))?;
            }
            spaces.push((rules, space.with_defaults(&values)));
        }
        Ok(Self { strategy, spaces })
    }
}

impl Strategy for Preset {
    fn name(&self) -> &str {
        self.strategy.name()
    }

    fn description(&self) -> &str {
        self.strategy.description()
    }

    fn parameters(&self, rules: Rules) -> Space {
        let found = self.spaces.iter().find(|(known, _)| *known == rules);
        found.map_or_else(
            || self.strategy.parameters(rules),
            |(_, space)| space.clone(),
        )
    }

    fn team(&self, briefing: &Briefing, values: &Values) -> Team {
        self.strategy.team(briefing, values)
    }
}
