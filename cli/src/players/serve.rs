//! `isnork serve-player`, which plays a built-in strategy over the player protocol.

use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::sync::Arc;

use creatures::Board;
use isnork_bridge::ServeError;
use isnork_commands::failed;
use isnork_commands::terminal::output;
use isnork_lab::Registry;
use isnork_snorkeler::{Briefing, Rules, Setting, Space, Strategy, Team, Values};

use crate::defaults;

/// Play a built-in strategy for another simulator, using JSON lines on stdin and stdout
#[derive(clap::Args)]
#[command(after_help = "Examples:
  echo '{\"type\":\"hello\",\"protocol\":1}' | isnork serve-player --strategy pod
  isnork dive --strategy \"exec:isnork serve-player --params best.toml\"

Each process plays one snorkeler. docs/players.md describes the protocol.")]
pub struct Args {
    /// The name of the built-in strategy to play. The isnork that pip installs also takes
    /// "python:FILE[:CLASS]"
    #[arg(long, default_value = defaults::STRATEGY)]
    strategy: String,
    /// A parameter file. The host is told that its values are the defaults
    #[arg(long, value_name = "FILE")]
    params: Option<PathBuf>,
    /// Set the default of one parameter, overriding --params; can be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
}

/// Answers a host's messages on stdin and stdout, until the host closes either of them.
pub fn run(args: &Args, registry: &Registry) -> anyhow::Result<()> {
    let strategy = Preset::new(args, registry)?;
    if io::stdin().is_terminal() {
        output::note(
            r#"Waiting for a host's lines, the first of which is {"type":"hello","protocol":1}"#,
        );
    }
    match isnork_bridge::serve(&strategy, io::stdin().lock(), io::stdout().lock()) {
        Ok(()) => Ok(()),
        Err(ServeError::Io(error)) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        Err(error @ ServeError::Message { .. }) => Err(error.into()),
        Err(error) => Err(failed(error)),
    }
}

/// A strategy whose defaults have been changed by `--params` and `--set`.
struct Preset {
    strategy: Arc<dyn Strategy>,
    /// For each rule set, the strategy's default values after `--params` and `--set` have been
    /// applied.
    presets: BTreeMap<Rules, Values>,
}

impl Preset {
    fn new(args: &Args, registry: &Registry) -> anyhow::Result<Self> {
        let strategy = registry.clone().load(&args.strategy)?.clone();

        // The features are needed only to check the names in a parameter file's cases, and every
        // briefing has the same names.
        let setting = Setting::new(defaults::D, defaults::R, defaults::N)?;
        let features = Briefing::new(setting, Board::new([])?).features();
        let mut presets = BTreeMap::new();
        for &rules in Rules::ALL {
            let mut values = strategy.parameters(rules).defaults();
            isnork_commands::adjust(&mut values, args.params.as_deref(), &args.set, &features)?;
            presets.insert(rules, values);
        }
        Ok(Self { strategy, presets })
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
        let preset = &self.presets[&rules];
        preset.space().with_defaults(preset)
    }

    /// Creates the team. A value in `from_host` that differs from the declared default overrides
    /// `--params` and `--set`. The parameter file's conditional cases apply only to the parameters
    /// that the host left at their defaults.
    fn team(&self, briefing: &Briefing, from_host: &Values) -> Team {
        let mut values = self.presets[&briefing.setting().rules()].clone();
        for (parameter, value) in from_host.iter() {
            if *value != parameter.default {
                values
                    .set_value(&parameter.name, value.clone())
                    .expect("the host's values are within the declared bounds");
            }
        }
        self.strategy
            .team(briefing, &values.resolve(&briefing.features()))
    }
}
