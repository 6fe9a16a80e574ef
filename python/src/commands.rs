//! Python's functions as the commands' typed requests, and their results as Python takes them.

use std::collections::BTreeMap;
use std::sync::Arc;

use clap::Args;
use isnork::lab::Registry;
use isnork::lab::parameters::Kind;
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

/// From a JSON object.
pub fn request<T: Args + Serialize + DeserializeOwned>(keywords: &str) -> anyhow::Result<T> {
    commands::from_keywords(&serde_json::from_str(keywords)?)
}

/// What a command is called with.
pub struct Context {
    pub keywords: String,
    pub registry: Registry,
    pub function: Option<Function>,
    pub gate: Arc<Gate>,
    pub monitor: Monitor,
}

#[derive(Args, Serialize, Deserialize)]
struct RunKeywords<S: Args, O: Args> {
    #[command(flatten)]
    scenarios: S,
    #[command(flatten)]
    request: Request<O>,
}

impl Context {
    pub fn call(self, command: &str) -> anyhow::Result<Json> {
        // Or the first run that is loaded would name the program for all later ones.
        commands::name_program("isnork");
        let Self {
            keywords,
            registry,
            monitor,
            ..
        } = &self;
        match command {
            "dive" => {
                let request: DiveRequest = request(keywords)?;
                let played = isnork::dive(&request, registry, monitor)?;
                request.page_to_open().into_iter().for_each(open_page);
                Ok(json!([played.to_json(), played.replay]))
            }
            "strategies" => Ok(json!(isnork::strategies(
                &request(keywords)?,
                registry,
                monitor
            )?)),
            "tournament" => self.run(commands::tournament),
            "compare" => self.run(commands::compare),
            "tune" => self.run(commands::tune),
            "scan" => self.run(commands::scan),
            _ => {
                let mut games =
                    isnork::all_games(Isnork::without_players(registry.clone(), monitor));
                let request: ReportRequest = serde_json::from_str(keywords)?;
                Ok(outline(&commands::report(&mut games, request, monitor)?))
            }
        }
    }

    fn run<O: Args + Serialize + DeserializeOwned>(
        self,
        command: fn(&mut dyn Game, Request<O>, &Monitor) -> Result<Completed, Error>,
    ) -> anyhow::Result<Json> {
        let Self {
            keywords,
            registry,
            function,
            gate,
            monitor,
        } = self;
        let (mut game, request): (Box<dyn Game>, Request<O>) = match function.map(Arc::new) {
            Some(function) => {
                let RunKeywords {
                    scenarios: options,
                    request,
                } = request(&keywords)?;
                (
                    Box::new(FunctionGame {
                        function,
                        gate,
                        options,
                    }),
                    request,
                )
            }
            None => {
                let RunKeywords { scenarios, request } = request(&keywords)?;
                (
                    Box::new(Isnork::new(scenarios, registry, &monitor)),
                    request,
                )
            }
        };
        let open = request.presentation.open;
        let completed = command(&mut *game, request, &monitor)?;
        completed.warnings().iter().for_each(|it| monitor.warn(it));
        if !completed.is_finished() {
            return Err(Error::Interrupted.into());
        }
        if let Results::Check(_) = completed.results {
            return Ok(outline(&completed));
        }
        if open {
            open_page(&completed.folder.join("report.html"));
        }
        completed.passes()?;
        Ok(outline(&completed))
    }
}

/// `isnork._results.Outline`.
fn outline(completed: &Completed) -> Json {
    let (command, about, values) = match &completed.results {
        Results::Tournament { standings, .. } => ("tournament", &standings.description, None),
        Results::Scan { standings, .. } => (
            "scan",
            &standings.description,
            standings.entries.first().map(|it| &it.candidate.values),
        ),
        Results::Tuning { tuning, .. } => ("tune", &tuning.description, Some(&tuning.start)),
        Results::Comparison { comparison, .. } => {
            ("compare", &comparison.standings.description, None)
        }
        Results::Check(all) => return json!(all),
    };
    let parameters = values.iter().flat_map(|it| it.iter()).map(|(it, _)| {
        let kind = match it.kind {
            Kind::Choice { .. } => "text",
            Kind::Real { .. } | Kind::LogReal { .. } => "real",
            _ => "figure",
        };
        (&it.name, kind)
    });
    let mut settings = BTreeMap::new();
    for scenario in &about.scenarios {
        for (name, value) in &scenario.settings {
            let is_number = scenario
                .features
                .get(name)
                .is_some_and(|it| [it.to_string(), format!("{it:?}")].contains(value));
            let kind = settings.entry(name).or_insert("figure");
            *kind = if is_number { kind } else { "text" };
        }
    }
    settings.insert(&about.item, "text");
    let seconds = match &completed.results {
        Results::Comparison { comparison, .. } => comparison.seconds.to_vec(),
        _ => Vec::new(),
    };
    json!({
        "seconds": seconds, "command": command, "folder": completed.folder.to_string_lossy(), "is_finished": completed.is_finished(),
        "text": anstream::adapter::strip_str(&completed.text()).to_string(),
        "settings": settings, "parameters": BTreeMap::from_iter(parameters),
    })
}
