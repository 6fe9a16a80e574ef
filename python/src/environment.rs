//! The crate `isnork-environment`, with NumPy's arrays.

use std::sync::mpsc;

use isnork::DiveRequest;
use isnork::lab::dive::DiveError;
use isnork::lab::snorkeler::Shortage;
use isnork_commands::{self as commands, Event, Monitor};
use isnork_environment::Error;
use numpy::{IntoPyArray, PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::commands::request;
use crate::errors::{bad_input, raised};
use crate::snorkelers::observation;
use crate::strategy::{Entrant, PythonStrategy};

#[pyclass(frozen, module = "isnork._native")]
pub struct Environment {
    inner: isnork_environment::Environment,
    board: String,
    #[pyo3(get)]
    agents: Vec<usize>,
    #[pyo3(get)]
    features: Vec<String>,
    #[pyo3(get)]
    warnings: Vec<String>,
}

#[pymethods]
impl Environment {
    /// `keywords` are those of a dive, whose strategy gets `seats`.
    #[new]
    fn new(
        keywords: &str,
        entrants: Vec<Entrant>,
        seats: Vec<usize>,
        creatures: usize,
    ) -> PyResult<Self> {
        let (registry, (sender, events)) =
            (PythonStrategy::registry(entrants, None)?, mpsc::channel());
        let monitor = Monitor::new(move |event| drop(sender.send(event)));
        let setup = request(keywords).and_then(|it: DiveRequest| it.set_up(&registry, &monitor));
        let setup = setup.map_err(raised)?;
        let setting = *setup.dive.briefing().setting();
        let mut inner = isnork_environment::Environment::new(setup.board.board, setting)
            .muted(setup.muted)
            .listing(creatures);
        if !seats.is_empty() {
            inner =
                (inner.with_teammates(setup.strategy, setup.values, &seats)).map_err(refused)?;
        }
        let warnings = events.try_iter().filter_map(|event| match event {
            Event::Warning(text) => Some(text),
            _ => None,
        });
        Ok(Self {
            board: setup.board.name,
            agents: inner.agents().to_vec(),
            features: inner.feature_names().map_err(refused)?,
            warnings: warnings.collect(),
            inner,
        })
    }

    fn start(&self, first_seed: u64, oceans: usize) -> PyResult<Batch> {
        let batch = isnork_environment::Batch::new(&self.inner, first_seed, oceans);
        Ok(Batch {
            inner: batch.map_err(refused)?,
            title: format!("Agents on {}", self.board),
        })
    }
}

/// Snorkelers cannot change threads, so neither can a batch.
#[pyclass(unsendable, module = "isnork._native")]
pub struct Batch {
    inner: isnork_environment::Batch,
    title: String,
}

#[pymethods]
impl Batch {
    fn observe<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        observation(py, self.inner.observe())
    }

    fn step<'py>(
        &mut self,
        actions: PyReadonlyArray1<'py, i64>,
    ) -> PyResult<Bound<'py, PyArray1<f64>>> {
        let rewards = self.inner.step(actions.as_slice()?).map_err(refused)?;
        Ok(rewards.into_pyarray(actions.py()))
    }

    /// Each dive's score and ceiling, once they have ended.
    fn outcomes(&self) -> Option<Vec<(f64, f64)>> {
        let outcomes = self.inner.outcomes()?.iter();
        Some(Vec::from_iter(
            outcomes.map(|it| (it.score.to_f64(), it.ceiling.to_f64())),
        ))
    }

    fn replay(&self, ocean: usize) -> PyResult<String> {
        self.inner.replay(ocean, &self.title).map_err(refused)
    }
}

fn refused(error: Error) -> PyErr {
    match &error {
        Error::Dive(DiveError::Snorkeler { fault, .. }) => raised(match fault.is::<Shortage>() {
            true => commands::Error::Interrupted,
            false => commands::Error::Failed(error.to_string()),
        }),
        _ => bad_input(error),
    }
}
