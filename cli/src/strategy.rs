//! Strategies by name, and `isnork strategies`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use isnork_commands::files::write_file;
use isnork_commands::terminal::output;
use isnork_commands::{BOLD, Event, Monitor, Purpose};
use isnork_lab::{PlayerKind, Registry};
use isnork_runs::resolve_path;
use isnork_snorkeler::{Rules, Space, Strategy};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::players::{self, PlayerArgs};

/// List the strategies, with their parameters, bounds and defaults
#[derive(clap::Args, Serialize, Deserialize)]
#[command(after_help = "Examples:
  isnork strategies
  isnork strategies pod --rules classic
  isnork strategies \"course:isnork.g1.MyPlayer src\" --write-space space.toml")]
pub struct StrategiesRequest {
    /// Show only these; "exec:COMMAND" asks a player for its parameters, and "course:CLASS PATH"
    /// lists the fields that can be tuned
    names: Vec<String>,
    /// The rule set whose defaults are shown
    #[arg(long, default_value_t = Rules::default().to_string(), value_parser = rules_parser(), ignore_case = true)]
    rules: String,
    /// Write one strategy's parameters to a new file, to edit and then give to --space
    #[arg(long, value_name = "FILE")]
    write_space: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    players: PlayerArgs,
}

/// A strategy, as it declares itself.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Listing {
    /// Its name.
    pub name: String,
    /// What it does.
    pub description: String,
    /// Its parameters.
    pub parameters: Space,
}

/// The strategies that the request names, or else all.
pub fn strategies(
    request: &StrategiesRequest,
    registry: &Registry,
    monitor: &Monitor,
) -> anyhow::Result<Vec<Listing>> {
    let (rules, args) = (request.rules.parse()?, &request.players);
    let listing = |it: &Arc<dyn Strategy>| Listing {
        name: it.name().into(),
        description: it.description().into(),
        parameters: it.parameters(rules),
    };
    let mut listed = Vec::new();
    for name in &request.names {
        let mut listing = listing(&find(name, registry, args, monitor)?);
        if let PlayerKind::Course { class_and_path } = PlayerKind::of(name) {
            let entry = players::alone(name, args)?;
            let fields =
                players::compile(class_and_path, &entry, args).and_then(|player| player.fields());
            listing.parameters =
                fields.map_err(|it| players::explain(&entry, Purpose::Tune, it))?;
            listing.description +=
                ". Any of these fields can be tuned with --space; --write-space FILE starts one.";
        }
        listed.push(listing);
    }
    if let Some(file) = &request.write_space {
        let [
            Listing {
                name, parameters, ..
            },
        ] = &listed[..]
        else {
            bail!("--write-space takes the parameters of one strategy; name it");
        };
        ensure!(
            parameters.parameters().iter().any(|it| !it.is_minor),
            "`{name}` has nothing to tune"
        );
        ensure!(
            !resolve_path(file).is_file(),
            "{} exists already; remove it, or name another file",
            file.display()
        );
        write_file(file, parameters.to_toml())?;
        monitor.send(Event::Note(format!("Wrote {}", file.display())));
    }
    if listed.is_empty() {
        listed.extend(registry.iter().map(listing));
    }
    Ok(listed)
}

pub(crate) fn print(request: &StrategiesRequest, listed: &[Listing]) -> anyhow::Result<()> {
    match request.json {
        true => output::print(json!({"rules": request.rules, "strategies": listed})),
        false => output::print(Vec::from_iter(listed.iter().map(describe)).join("\n\n")),
    }
}

fn describe(strategy: &Listing) -> String {
    let heading = format!("{BOLD}{}{BOLD:#}: {}", strategy.name, strategy.description);
    let space = &strategy.parameters;
    if space.is_empty() {
        return format!("{heading}\n  No parameters.");
    }
    let mut rows = vec![
        ["parameter", "default", "bounds", "unit", "meaning"]
            .map(String::from)
            .to_vec(),
    ];
    rows.extend(space.parameters().iter().map(|it| {
        vec![
            it.name.clone(),
            it.default.to_string(),
            it.kind.to_string(),
            it.unit.clone(),
            match it.is_minor {
                true => format!("{} (tuned only if named)", it.meaning),
                false => it.meaning.clone(),
            },
        ]
    }));
    format!(
        "{heading}\n  {}",
        isnork_commands::table("<><", &rows).replace('\n', "\n  ")
    )
}

/// A registered strategy, or a player in another process.
pub fn find(
    name: &str,
    registry: &Registry,
    players: &PlayerArgs,
    monitor: &Monitor,
) -> anyhow::Result<Arc<dyn Strategy>> {
    let entry = players::alone(name, players)?;
    if PlayerKind::of(name).is_program() {
        Ok(Arc::new(players::start_alone(&entry, players, monitor)?))
    } else {
        Ok(registry.clone().load(name)?.clone())
    }
}

/// Returns the files that `strategy`, which was found under `name`, reads when it plays.
pub fn input_files(
    name: &str,
    strategy: Option<&dyn Strategy>,
    players: &PlayerArgs,
) -> anyhow::Result<Vec<PathBuf>> {
    let mut files = if PlayerKind::of(name).is_program() {
        players::files(&players::alone(name, players)?, players)
    } else {
        strategy.map(Strategy::files).unwrap_or_default()
    };
    // The list includes every file that the source mentions. A web page that is mentioned there is
    // a replay that the program asks for, and not something that the player reads.
    files.retain(|file| file.extension().is_none_or(|ending| ending != "html"));
    Ok(files)
}

/// Parses `--rules`, so that help, completions and suggestions know its values.
pub fn rules_parser() -> impl TypedValueParser<Value = String> {
    PossibleValuesParser::new(Rules::ALL.iter().map(|rules| rules.name()))
        .try_map(|name| name.parse::<Rules>().map(|it| it.to_string()))
}
