//! Converts Python's keywords to a command's typed request, and runs the command.

use std::sync::Arc;

use clap::Args;
use isnork::lab::Registry;
use isnork::{DiveRequest, Isnork};
use isnork_commands::terminal::output::open_page;
use isnork_commands::{
    self as commands, Completed, Error, Game, Monitor, ReportRequest, Request, Results,
};
use isnork_runs::SavedRun;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::function::{Function, FunctionGame};
use crate::gate::Gate;
use crate::outline::outline;
use crate::resuming;

/// Parses a Python call's keyword arguments, given as a JSON object, into a command's options `T`.
/// An option that is left out gets its default.
pub fn parse_request<T: Args + Serialize + DeserializeOwned>(keywords: &str) -> anyhow::Result<T> {
    commands::from_keywords(&serde_json::from_str(keywords)?)
}

/// Everything that a command needs in order to run.
pub struct Context {
    /// The command's options, as a JSON object.
    pub keywords: String,
    /// The strategies that the options may name.
    pub registry: Registry,
    /// The Python function to evaluate instead of playing dives, if the user gave one.
    pub function: Option<Function>,
    /// The semaphore through which the command's threads enter the Python interpreter.
    pub gate: Arc<Gate>,
    /// Takes the command's events, and tells the command when to stop.
    pub monitor: Monitor,
}

/// All the options of a command that makes a run. `G` holds the game's own options, and `O` holds
/// the options that belong to this command alone.
#[derive(Args, Serialize, Deserialize)]
struct RunKeywords<G: Args, O: Args> {
    #[command(flatten)]
    scenarios: G,
    #[command(flatten)]
    request: Request<O>,
}

impl Context {
    /// Runs the command with this name, and returns its result as JSON.
    pub fn call(self, command: &str) -> anyhow::Result<Json> {
        // The program's name can be set only once in a process. Without this line, loading the run
        // of a companion game would put that game's name into the results of all later calls.
        commands::name_program("isnork");

        match command {
            "dive" => self.dive(),
            "strategies" => self.strategies(),
            "tournament" => self.run(command, commands::tournament),
            "compare" => self.run(command, commands::compare),
            "tune" => self.run(command, commands::tune),
            "scan" => self.run(command, commands::scan),
            "report" => self.report(),
            _ => anyhow::bail!("there is no command `{command}`"),
        }
    }

    /// Plays one dive. Returns a pair of the dive's results and its replay page, which is null
    /// unless the dive was recorded.
    fn dive(&self) -> anyhow::Result<Json> {
        let request: DiveRequest = parse_request(&self.keywords)?;
        let played = isnork::dive(&request, &self.registry, &self.monitor)?;
        if let Some(page) = request.page_to_open() {
            open_page(page);
        }
        Ok(json!([played.to_json(), played.replay]))
    }

    /// Returns a list of the strategies, each with its parameters.
    fn strategies(&self) -> anyhow::Result<Json> {
        let request = parse_request(&self.keywords)?;
        let strategies = isnork::strategies(&request, &self.registry, &self.monitor)?;
        Ok(json!(strategies))
    }

    /// Rebuilds the result files of a stored run, and returns the run's [`outline`], a JSON summary
    /// for Python.
    fn report(&self) -> anyhow::Result<Json> {
        let isnork = Isnork::without_players(self.registry.clone(), &self.monitor);
        let mut games = isnork::all_games(isnork);
        let request: ReportRequest = serde_json::from_str(&self.keywords)?;
        let completed = commands::report(&mut games, request, &self.monitor)?;
        Ok(outline(&completed))
    }

    /// Runs `tournament`, `compare`, `tune` or `scan`, and returns the resulting run's [`outline`],
    /// a JSON summary for Python.
    fn run<O: Args + Serialize + DeserializeOwned>(
        self,
        name: &str,
        command: fn(&mut dyn Game, Request<O>, &Monitor) -> Result<Completed, Error>,
    ) -> anyhow::Result<Json> {
        let monitor = self.monitor;
        let function = self.function.map(Arc::new);
        let (mut game, request): (Box<dyn Game>, Request<O>) = match function.clone() {
            Some(function) => {
                let RunKeywords { scenarios, request } = parse_request(&self.keywords)?;
                let game = FunctionGame {
                    function,
                    gate: self.gate,
                    options: scenarios,
                };
                (Box::new(game), request)
            }
            None => {
                let RunKeywords { scenarios, request } = parse_request(&self.keywords)?;
                let game = Isnork::new(scenarios, self.registry.clone(), &monitor);
                (Box::new(game), request)
            }
        };

        let opens_report = request.presentation.open;
        let destination = request.destination.clone();
        let missing_object = |game: &dyn Game| {
            let saved = SavedRun::open(destination.folder(game.about().name, name)?).ok()?;
            resuming::missing_object(&saved, function.as_deref(), &self.registry)
        };
        let completed = match command(&mut *game, request, &monitor) {
            Err(Error::BadInput(message)) if destination.resume => {
                return Err(Error::BadInput(missing_object(&*game).unwrap_or(message)).into());
            }
            other => other?,
        };
        for warning in completed.warnings() {
            monitor.warn(&warning);
        }
        if !completed.is_finished() {
            return Err(Error::Interrupted.into());
        }

        // A check has no report, and Python returns its problems in a table instead of raising.
        if let Results::Check(_) = completed.results {
            return Ok(outline(&completed));
        }
        if opens_report {
            open_page(&completed.folder.join("report.html"));
        }
        completed.passes()?;
        Ok(outline(&completed))
    }
}
