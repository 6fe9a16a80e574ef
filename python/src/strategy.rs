//! Lets a user's Python class play as a strategy.

use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use isnork::lab::snorkeler::{Printout, TimeLimits};
use isnork::lab::{PlayerKind, Registry};
use isnork::prelude::*;
use isnork_bridge::{MalformedFields, Notebook, messages};
use isnork_environment::Observer;
use pyo3::prelude::*;

use crate::errors::{bad_input, to_fault};
use crate::gate::Gate;
use crate::snorkelers::{ClassInstance, Interface, PythonSnorkeler};
use crate::source::{self, Source};
use crate::supervisor::{Method, Supervisor};
use crate::watchdog::Watchdog;

/// The prefix, without its colon, that marks a strategy's name as a Python class to load from a
/// file, as in `python:FILE:CLASS`.
const LOADER: &str = "python";

/// A user's class, with what is known about it. The fields are read from an
/// `isnork._strategies.StrategyClass`.
#[derive(FromPyObject)]
pub struct StrategyClass {
    /// The name by which a command's options refer to the class.
    name: String,
    /// The first line of the class's docstring.
    description: String,
    /// A callable that takes the protocol's `dive` message as a dict, and returns a new instance of
    /// the class.
    instantiate: Py<PyAny>,
    /// The declarations of the class's parameters, as JSON.
    declarations: String,
    /// For a subclass of `isnork.Policy`, the number of creatures that its observations list. For
    /// any other class, `None`.
    creatures: Option<usize>,
    /// The file that defines the class, or `None` if there is none, as in a notebook.
    source: Option<Source>,
}

impl StrategyClass {
    /// Creates an instance of the user's class, to control the snorkeler in `seat` for one dive.
    fn new_instance(
        &self,
        py: Python,
        briefing: &Briefing,
        values: &Values,
        seat: &Seat,
        notebook: Notebook,
        supervisor: &Supervisor,
    ) -> Result<ClassInstance, Fault> {
        let interface = match self.creatures {
            Some(creatures) => Interface::Policy(Observer::new(briefing, creatures)?),
            None => Interface::player(briefing.setting().grid(), notebook),
        };
        let dive_json = messages::write_dive(briefing, values, seat);
        let dive = py
            .import("json")?
            .call_method1("loads", (dive_json,))
            .map_err(|error| to_fault(py, error))?;
        let object = supervisor.call(py, Method::Init, || self.instantiate.call1(py, (dive,)))?;
        Ok(ClassInstance { object, interface })
    }
}

/// A strategy whose snorkelers are instances of a Python class.
#[derive(Clone)]
pub struct PythonStrategy {
    class: Arc<StrategyClass>,
    /// The parameters that the class declares.
    space: Space,
    /// The semaphore through which a dive's thread enters the Python interpreter. It is `None` if
    /// dives are played only on the Python thread that asked for them, as in a
    /// reinforcement-learning environment.
    gate: Option<Arc<Gate>>,
    limits: TimeLimits,
    malformed_fields: MalformedFields,
}

impl PythonStrategy {
    /// Returns the strategy for a class. Fails if the class's parameters are declared wrongly.
    pub fn new(class: StrategyClass, gate: Option<Arc<Gate>>) -> Result<Self, Fault> {
        Ok(Self {
            space: messages::read_parameters(&class.declarations)?,
            class: Arc::new(class),
            gate,
            limits: TimeLimits::default(),
            malformed_fields: MalformedFields::default(),
        })
    }

    /// Returns a registry of the built-in strategies and the given `classes`. The registry also
    /// loads a class from its file when it is asked for a name such as `python:FILE`.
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

    /// Loads the strategy with a name such as `python:FILE` or `python:FILE:CLASS`.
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

    fn with_time_limits(&self, limits: TimeLimits) -> Option<Arc<dyn Strategy>> {
        Some(Arc::new(Self {
            limits,
            ..self.clone()
        }))
    }

    fn take_warning(&self) -> Option<String> {
        self.malformed_fields.take_warning()
    }

    fn team(&self, briefing: &Briefing, values: &Values) -> Team {
        // The snorkelers share one permit, so the thread stays attached for the whole dive.
        let permit = self.gate.as_ref().map(Gate::enter);
        let strategy = self.clone();
        let briefing = briefing.clone();
        let values = values.clone();
        let mut watchdog = None;
        if self.limits != TimeLimits::default() {
            watchdog = Python::attach(Watchdog::start).map(Rc::new);
        }

        Team::new(move |seat| {
            Python::attach(|py| {
                let mut printout = None;
                if seat.is_watched() {
                    printout = Some(Printout::new(briefing.setting().n()));
                }
                let supervisor = Supervisor::new(py, strategy.limits, watchdog.clone(), printout);
                let notebook = Notebook::new(strategy.malformed_fields.clone());
                let instance = strategy.class.new_instance(
                    py,
                    &briefing,
                    &values,
                    &seat,
                    notebook,
                    &supervisor,
                );

                let mut snorkeler = PythonSnorkeler::new(instance, supervisor, permit.clone());
                // Only a command has a gate, and nothing else calls `take_warning`.
                if strategy.gate.is_none() {
                    snorkeler.print_warnings_about(strategy.malformed_fields.clone());
                }
                snorkeler
            })
        })
    }
}
