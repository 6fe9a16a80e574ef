
use std::sync::Arc;

use clap::Args;
use isnork::lab::Registry;
use isnork::{DiveRequest, Isnork};
use isnork_commands::terminal::output::open_page;
use isnork_commands::{
    self as commands, Completed, Error, Game, Monitor, ReportRequest, Request, Results,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value as Json, json};

use crate::function::{Function, FunctionGame};
use crate::gate::Gate;
use crate::outline::outline;

pub fn parse_request<T: Args + Serialize + DeserializeOwned>(keywords: &str) -> anyhow::Result<T> {
    commands::from_keywords(&serde_json::from_str(keywords)?)
}

pub struct Context {
    pub keywords: String,
    pub registry: Registry,
    pub function: Option<Function>,
    pub gate: Arc<Gate>,
    pub monitor: Monitor,
}

#[derive(Args, Serialize, Deserialize)]
struct RunKeywords<G: Args, O: Args> {
    #[command(flatten)]
    scenarios: G,
    #[command(flatten)]
    request: Request<O>,
}

impl Context {
    pub fn call(self, command: &str) -> anyhow::Result<Json> {
        commands::name_program("isnork");

        match command {
            "dive" => self.dive(),
            "strategies" => self.strategies(),
            "tournament" => self.run(commands::tournament),
            "compare" => self.run(commands::compare),
            "tune" => self.run(commands::tune),
            "scan" => self.run(commands::scan),
            "report" => self.report(),
            _ => anyhow::bail!("there is no command `{command}`"),
        }
    }

    fn dive(&self) -> anyhow::Result<Json> {
        let request: DiveRequest = parse_request(&self.keywords)?;
        let played = isnork::dive(&request, &self.registry, &self.monitor)?;
        if let Some(page) = request.page_to_open() {
            open_page(page);
        }
        Ok(json!([played.to_json(), played.replay]))
    }

    fn strategies(&self) -> anyhow::Result<Json> {
        let request = parse_request(&self.keywords)?;
        let strategies = isnork::strategies(&request, &self.registry, &self.monitor)?;
        Ok(json!(strategies))
    }

    fn report(&self) -> anyhow::Result<Json> {
        let isnork = Isnork::without_players(self.registry.clone(), &self.monitor);
        let mut games = isnork::all_games(isnork);
        let request: ReportRequest = serde_json::from_str(&self.keywords)?;
        let completed = commands::report(&mut games, request, &self.monitor)?;
        Ok(outline(&completed))
    }

    fn run<O: Args + Serialize + DeserializeOwned>(
        self,
        command: fn(&mut dyn Game, Request<O>, &Monitor) -> Result<Completed, Error>,
    ) -> anyhow::Result<Json> {
        let monitor = self.monitor;
        let (mut game, request): (Box<dyn Game>, Request<O>) = match self.function {
            Some(function) => {
                let RunKeywords { scenarios, request } = parse_request(&self.keywords)?;
                let game = FunctionGame {
                    function: Arc::new(function),
                    gate: self.gate,
                    options: scenarios,
                };
                (Box::new(game), request)
            }
            None => {
                let RunKeywords { scenarios, request } = parse_request(&self.keywords)?;
                let game = Isnork::new(scenarios, self.registry, &monitor);
                (Box::new(game), request)
            }
        };

        let opens_report = request.presentation.open;
        let completed = command(&mut *game, request, &monitor)?;
        for warning in completed.warnings() {
            monitor.warn(&warning);
        }
        if !completed.is_finished() {
            return Err(Error::Interrupted.into());
        }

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
