
use std::sync::mpsc;

use isnork::DiveRequest;
use isnork::lab::dive::DiveError;
use isnork::lab::snorkeler::Shortage;
use isnork_commands::{self as commands, Event, Monitor};
use isnork_environment::Error;
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::commands::parse_request;
use crate::errors::{bad_input, to_exception};
use crate::snorkelers::observation_dict;
use crate::strategy::{PythonStrategy, StrategyClass};

#[pyclass(frozen, module = "isnork._native")]
pub struct Environment {
    inner: isnork_environment::Environment,
    board_name: String,
    #[pyo3(get)]
    agents: Vec<usize>,
    #[pyo3(get)]
    features: Vec<String>,
    #[pyo3(get)]
    warnings: Vec<String>,
}

#[pymethods]
impl Environment {
    #[new]
    fn new(
        keywords: &str,
        classes: Vec<StrategyClass>,
        seats: Vec<usize>,
        creatures: usize,
    ) -> PyResult<Self> {
        let registry = PythonStrategy::registry(classes, None)?;
        let (event_sender, events) = mpsc::channel();
        let monitor = Monitor::new(move |event| {
            let _ = event_sender.send(event);
        });
        let request: DiveRequest = parse_request(keywords).map_err(to_exception)?;
        let setup = request.set_up(&registry, &monitor).map_err(to_exception)?;

        let setting = *setup.dive.briefing().setting();
        let mut inner = isnork_environment::Environment::new(setup.board.board, setting)
            .muted(setup.muted)
            .listing(creatures);
        if !seats.is_empty() {
            inner = inner
                .with_teammates(setup.strategy, setup.values, &seats)
                .map_err(environment_exception)?;
        }

        let warnings = events.try_iter().filter_map(|event| match event {
            Event::Warning(text) => Some(text),
            _ => None,
        });
        Ok(Self {
            board_name: setup.board.name,
            agents: inner.agents().to_vec(),
            features: inner.feature_names().map_err(environment_exception)?,
            warnings: warnings.collect(),
            inner,
        })
    }

    fn start(&self, first_seed: u64, oceans: usize) -> PyResult<Batch> {
        let batch = isnork_environment::Batch::new(&self.inner, first_seed, oceans);
        Ok(Batch {
            inner: batch.map_err(environment_exception)?,
            title: format!("Agents on {}", self.board_name),
        })
    }
}

#[pyclass(unsendable, module = "isnork._native")]
pub struct Batch {
    inner: isnork_environment::Batch,
    title: String,
}

#[pymethods]
impl Batch {
    fn observe<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        observation_dict(py, self.inner.observe())
    }

    fn step<'py>(
        &mut self,
        actions: PyReadonlyArray1<'py, i64>,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let rewards = self
            .inner
            .step(actions.as_slice()?)
            .map_err(environment_exception)?;
        Ok(rewards.into_pyarray(actions.py()))
    }

    fn outcomes(&self) -> Option<Vec<(f64, f64)>> {
        let outcomes = self.inner.outcomes()?;
        let scores_and_ceilings = outcomes
            .iter()
            .map(|outcome| (outcome.score.to_f64(), outcome.ceiling.to_f64()))
            .collect();
        Some(scores_and_ceilings)
    }

    fn replay(&self, ocean: usize) -> PyResult<String> {
        self.inner
            .replay(ocean, &self.title)
            .map_err(environment_exception)
    }
}

fn environment_exception(error: Error) -> PyErr {
    let Error::Dive(DiveError::Snorkeler { fault, .. }) = &error else {
        return bad_input(error);
    };
    if fault.is::<Shortage>() {
        to_exception(commands::Error::Interrupted)
    } else {
        to_exception(commands::Error::Failed(error.to_string()))
    }
}
