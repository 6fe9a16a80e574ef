
use std::path::PathBuf;
use std::sync::Arc;

use isnork::lab::{PlayerKind, Registry};
use isnork::prelude::*;
use isnork_bridge::messages;
use isnork_environment::Observer;
use pyo3::prelude::*;

use crate::errors::{bad_input, to_fault};
use crate::gate::Gate;
use crate::snorkelers::{ClassInstance, Interface, PythonSnorkeler};
use crate::source::{self, Source};

const LOADER: &str = "python";

#[derive(FromPyObject)]
pub struct StrategyClass {
    name: String,
    description: String,
    instantiate: Py<PyAny>,
    declarations: String,
    creatures: Option<usize>,
    source: Option<Source>,
}

impl StrategyClass {
    fn new_instance(
        &self,
        py: Python,
        briefing: &Briefing,
        values: &Values,
        seat: &Seat,
    ) -> Result<ClassInstance, Fault> {
        let interface = match self.creatures {
            Some(creatures) => Interface::Policy(Observer::new(briefing, creatures)?),
            None => Interface::player(briefing.setting().grid()),
        };
        let dive_json = messages::write_dive(briefing, values, seat);
        let object = py
            .import("json")?
            .call_method1("loads", (dive_json,))
            .and_then(|dive| self.instantiate.call1(py, (dive,)))
            .map_err(|error| to_fault(py, error))?;
        Ok(ClassInstance { object, interface })
    }
}

pub struct PythonStrategy {
    class: Arc<StrategyClass>,
    space: Space,
    gate: Option<Arc<Gate>>,
}

impl PythonStrategy {
    pub fn new(class: StrategyClass, gate: Option<Arc<Gate>>) -> Result<Self, Fault> {
        Ok(Self {
            space: messages::read_parameters(&class.declarations)?,
            class: Arc::new(class),
            gate,
        })
    }

    pub fn registry(classes: Vec<StrategyClass>, gate: Option<Arc<Gate>>) -> PyResult<Registry> {
        let mut registry = Registry::default();
        for class in classes {
            let name = class.name.clone();
            let strategy = Self::new(class, gate.clone())
                .map_err(|error| bad_input(format!("{name}: {error}")))?;
            registry.add(Arc::new(strategy));
        }

        let loader = move |name: &str| match PlayerKind::of(name) {
            PlayerKind::Loaded { loader: LOADER, .. } => Some(Self::load(name, gate.as_ref())),
            _ => None,
        };
        Ok(registry.with_loader(loader))
    }

    fn load(name: &str, gate: Option<&Arc<Gate>>) -> Result<Arc<dyn Strategy>, Fault> {
        let _permit = gate.map(Gate::enter);
        let class = Python::attach(|py| {
            py.import("isnork._strategies")
                .and_then(|module| module.call_method1("load", (name,))?.extract())
                .map_err(|error| to_fault(py, error))
        })?;
        Ok(Arc::new(Self::new(class, gate.cloned())?))
    }
}

impl Strategy for PythonStrategy {
    fn name(&self) -> &str {
        &self.class.name
    }

    fn description(&self) -> &str {
        &self.class.description
    }

    fn parameters(&self, _: Rules) -> Space {
        self.space.clone()
    }

    fn files(&self) -> Vec<PathBuf> {
        source::dependencies(self.class.source.as_ref())
    }

    fn team(&self, briefing: &Briefing, values: &Values) -> Team {
        let permit = self.gate.as_ref().map(Gate::enter);
        let class = self.class.clone();
        let briefing = briefing.clone();
        let values = values.clone();

        Team::new(move |seat| {
            let instance = Python::attach(|py| class.new_instance(py, &briefing, &values, &seat));
            PythonSnorkeler::new(instance, permit.clone())
        })
    }
}
