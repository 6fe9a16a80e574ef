//! Finds strategies by name, and implements `isnork strategies`, which lists them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use isnork_commands::files::write_file;
use isnork_commands::terminal::output;
use isnork_commands::{BOLD, Event, Monitor, Purpose};
use isnork_lab::{PlayerKind, Registry};
use isnork_runs::resolve_path;
use isnork_snorkeler::{Rules, Space, Strategy};
use isnork_text::spelling::{either, option};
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
    /// The strategies to show [default: all]. "exec:COMMAND" asks a player for its parameters, and
    /// "course:CLASS PATH" lists the fields of a Java player that can be tuned
    names: Vec<String>,
    /// The rule set whose defaults are shown
    #[arg(long, default_value_t = Rules::default().to_string(), value_parser = rules_parser(), ignore_case = true)]
    rules: String,
    /// Write one strategy's parameters to a new file, which you can edit and pass to --space
    #[arg(long, value_name = "FILE")]
    write_space: Option<PathBuf>,
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    players: PlayerArgs,
}

/// The description of one strategy that `isnork strategies` shows.
#[derive(Serialize)]
#[non_exhaustive]
pub struct Listing {
    /// The name by which commands refer to the strategy.
    pub name: String,
    /// A short account of how the strategy plays.
    pub description: String,
    /// The strategy's parameters, with their bounds and defaults.
    pub parameters: Space,
}

impl Listing {
    /// Describes `strategy`, with its defaults for `rules`.
    fn of(strategy: &dyn Strategy, rules: Rules) -> Self {
        Self {
            name: strategy.name().into(),
            description: strategy.description().into(),
            parameters: strategy.parameters(rules),
        }
    }
}

/// Describes the strategies that the request names, or all registered strategies if it names none.
/// Also writes the file of `--write-space`, if the request has that option.
pub fn strategies(
    request: &StrategiesRequest,
    registry: &Registry,
    monitor: &Monitor,
) -> anyhow::Result<Vec<Listing>> {
    let rules = request.rules.parse()?;

    let mut listings = Vec::new();
    for name in &request.names {
        let strategy = find(name, registry, &request.players, monitor)?;
        let mut listing = Listing::of(&*strategy, rules);
        if let PlayerKind::Course { class_and_path } = PlayerKind::of(name) {
            listing.parameters = tunable_fields(name, class_and_path, &request.players)?;
            listing.description += &format!(
                ". Any of these fields can be tuned with {}; {} starts one.",
                option("--space"),
                either("--write-space FILE", "write_space=FILE")
            );
        }
        listings.push(listing);
    }

    if let Some(file) = &request.write_space {
        let [listing] = &listings[..] else {
            bail!(
                "{} takes the parameters of one strategy; name it",
                option("--write-space")
            );
        };
        write_space(file, listing)?;
        monitor.send(Event::Note(format!("Wrote {}", file.display())));
    }

    if listings.is_empty() {
        for strategy in registry.iter() {
            listings.push(Listing::of(&**strategy, rules));
        }
    }
    Ok(listings)
}

/// Compiles the `course:` player called `name`, and returns a suggested parameter for each of its
/// Java fields that can be tuned.
fn tunable_fields(name: &str, class_and_path: &str, args: &PlayerArgs) -> anyhow::Result<Space> {
    let entry = players::sole_entry(name, args)?;
    players::compile(class_and_path, &entry, args)
        .and_then(|player| player.fields())
        .map_err(|error| players::explain(&entry, Purpose::Tune, error))
}

/// Writes a strategy's parameters to a new file, in the format that `--space` reads.
fn write_space(file: &Path, listing: &Listing) -> anyhow::Result<()> {
    let parameters = listing.parameters.parameters();
    ensure!(
        parameters.iter().any(|parameter| !parameter.is_minor),
        "`{}` has nothing to tune",
        listing.name
    );
    ensure!(
        !resolve_path(file).is_file(),
        "{} exists already; remove it, or name another file",
        file.display()
    );
    write_file(file, listing.parameters.to_toml())?;
    Ok(())
}

/// Prints the listings as text or as JSON, whichever the request asks for.
pub(crate) fn print(request: &StrategiesRequest, listings: &[Listing]) -> anyhow::Result<()> {
    if request.json {
        output::print(json!({"rules": request.rules, "strategies": listings}))
    } else {
        let descriptions: Vec<String> = listings.iter().map(describe).collect();
        output::print(descriptions.join("\n\n"))
    }
}

/// Returns a strategy's name and description, followed by a table of its parameters.
fn describe(strategy: &Listing) -> String {
    let heading = format!("{BOLD}{}{BOLD:#}: {}", strategy.name, strategy.description);
    let space = &strategy.parameters;
    if space.is_empty() {
        return format!("{heading}\n  No parameters.");
    }

    let columns = ["parameter", "default", "bounds", "unit", "meaning"];
    let mut rows = vec![columns.map(String::from).to_vec()];
    for parameter in space.parameters() {
        let mut meaning = parameter.meaning.clone();
        if parameter.is_minor {
            meaning += " (tuned only if named)";
        }
        rows.push(vec![
            parameter.name.clone(),
            parameter.default.to_string(),
            parameter.kind.to_string(),
            parameter.unit.clone(),
            meaning,
        ]);
    }

    let indented_table = isnork_commands::table("<><", &rows).replace('\n', "\n  ");
    format!("{heading}\n  {indented_table}")
}

/// Returns the strategy called `name`. If the name is that of a program, the program is started.
pub fn find(
    name: &str,
    registry: &Registry,
    players: &PlayerArgs,
    monitor: &Monitor,
) -> anyhow::Result<Arc<dyn Strategy>> {
    registry.check_kind(name)?;
    let entry = players::sole_entry(name, players)?;
    if PlayerKind::of(name).is_program() {
        Ok(Arc::new(players::start_alone(&entry, players, monitor)?))
    } else {
        Ok(registry.clone().load(name)?.clone())
    }
}

/// Returns the files that the strategy called `name` reads when it plays. `strategy` is the loaded
/// strategy, if there is one, and is used only if `name` does not stand for a separate program.
pub fn input_files(
    name: &str,
    strategy: Option<&dyn Strategy>,
    players: &PlayerArgs,
) -> anyhow::Result<Vec<PathBuf>> {
    let mut files = if PlayerKind::of(name).is_program() {
        players::files(&players::sole_entry(name, players)?, players)
    } else {
        strategy.map(Strategy::files).unwrap_or_default()
    };
    // The list includes every file that the source mentions. A web page that is mentioned there is
    // a replay that the program asks for, and not something that the player reads.
    files.retain(|file| file.extension().is_none_or(|ending| ending != "html"));
    Ok(files)
}

/// Returns the parser of `--rules`. It lists the rule sets, so that clap can show them in the help,
/// in completions and in suggestions.
pub fn rules_parser() -> impl TypedValueParser<Value = String> {
    PossibleValuesParser::new(Rules::ALL.iter().map(|rules| rules.name()))
        .try_map(|name| name.parse::<Rules>().map(|rules| rules.to_string()))
}
