//! A Python class as a strategy.

use std::rc::Rc;
use std::sync::Arc;

use isnork::lab::{PlayerKind, Registry};
use isnork::prelude::*;
use isnork_bridge::messages;
use isnork_environment::Observer;
use pyo3::prelude::*;

use crate::errors::{bad_input, fault};
use crate::gate::{Gate, Pass};
use crate::snorkelers::{Mind, PythonSnorkeler};
use crate::source::{self, Source};

/// The word before the colon in a name such as `python:FILE:CLASS`.
const LOADER: &str = "python";

/// `isnork._strategies.Entrant`.
#[derive(FromPyObject)]
pub struct Entrant {
    name: String,
    description: String,
    /// Makes a snorkeler from her briefing.
    make: Py<PyAny>,
    /// JSON.
    declarations: String,
    /// For a policy, the creatures that its observations list.
    creatures: Option<usize>,
    source: Source,
}

pub struct PythonStrategy {
    entrant: Arc<Entrant>,
    space: Space,
    /// None where the dives are played on a thread of Python's own.
    gate: Option<Arc<Gate>>,
}

impl PythonStrategy {
    pub fn new(entrant: Entrant, gate: Option<Arc<Gate>>) -> Result<Self, Fault> {
        Ok(Self {
            space: messages::read_parameters(&entrant.declarations)?,
            entrant: Arc::new(entrant),
            gate,
        })
    }

    /// The built-in strategies, these, and those that `python:FILE` names.
    pub fn registry(entrants: Vec<Entrant>, gate: Option<Arc<Gate>>) -> PyResult<Registry> {
        let mut registry = Registry::default();
        for entrant in entrants {
            let name = entrant.name.clone();
            let strategy = Self::new(entrant, gate.clone());
            registry.add(Arc::new(
                strategy.map_err(|error| bad_input(format!("{name}: {error}")))?,
            ));
        }
        let loader = move |name: &str| match PlayerKind::of(name) {
            PlayerKind::Loaded { loader: LOADER, .. } => Some(Self::load(name, &gate)),
            _ => None,
        };
        Ok(registry.with_loader(loader))
    }

    fn load(name: &str, gate: &Option<Arc<Gate>>) -> Result<Arc<dyn Strategy>, Fault> {
        let _pass = gate.as_ref().map(Gate::enter);
        let entrant = Python::attach(|py| {
            let module = py.import("isnork._strategies");
            let loaded = module.and_then(|it| it.call_method1("load", (name,))?.extract());
            loaded.map_err(|error| fault(py, error))
        })?;
        Ok(Arc::new(Self::new(entrant, gate.clone())?))
    }
}

impl Strategy for PythonStrategy {
    fn name(&self) -> &str {
        &self.entrant.name
    }

    fn description(&self) -> &str {
        &self.entrant.description
    }

    fn parameters(&self, _: Rules) -> Space {
        self.space.clone()
    }

    fn files(&self) -> Vec<std::path::PathBuf> {
        source::files(&self.entrant.source)
    }

    fn team(&self, briefing: &Briefing, values: &Values) -> Team {
        let pass: Option<Rc<Pass>> = self.gate.as_ref().map(Gate::enter);
        let (entrant, briefing, values) = (self.entrant.clone(), briefing.clone(), values.clone());
        Team::new(move |seat| {
            let start = |py: Python| -> Result<_, Fault> {
                let mind = match entrant.creatures {
                    Some(creatures) => Mind::Policy(Observer::new(&briefing, creatures)?),
                    None => Mind::player(briefing.setting().grid()),
                };
                let dive = messages::write_dive(&briefing, &values, &seat);
                let dive = py.import("json")?.call_method1("loads", (dive,));
                let object = dive.and_then(|dive| entrant.make.call1(py, (dive,)));
                Ok((object.map_err(|error| fault(py, error))?, mind))
            };
            PythonSnorkeler::new(Python::attach(start), pass.clone())
        })
    }
}
