//! Wraps the crate `isnork-environment` for Python, with observations and rewards as NumPy arrays.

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

/// The board, setting and teammates that all episodes of a reinforcement-learning environment share.
#[pyclass(frozen, module = "isnork._native")]
pub struct Environment {
    inner: isnork_environment::Environment,
    /// The board's name, for the titles of replays.
    board_name: String,
    /// The seat of each agent, which is her index in the team.
    #[pyo3(get)]
    agents: Vec<usize>,
    /// The name of each number in an observation.
    #[pyo3(get)]
    features: Vec<String>,
    /// The warnings about the options, for Python to issue.
    #[pyo3(get)]
    warnings: Vec<String>,
}

#[pymethods]
impl Environment {
    /// Sets up an environment from `keywords`, which holds the options of a dive as a JSON object.
    ///
    /// The strategy in those options plays the `seats`, and agents play the other seats. An
    /// observation lists up to `creatures` creatures.
    #[new]
    fn new(
        keywords: &str,
        classes: Vec<StrategyClass>,
        seats: Vec<usize>,
        creatures: usize,
    ) -> PyResult<Self> {
        // Episodes are played on the Python thread that steps them, so the classes need no gate.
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

    /// Starts a dive in each of `oceans` oceans, with consecutive seeds from `first_seed` on.
    fn start(&self, first_seed: u64, oceans: usize) -> PyResult<Batch> {
        let batch = isnork_environment::Batch::new(&self.inner, first_seed, oceans);
        Ok(Batch {
            inner: batch.map_err(environment_exception)?,
            title: format!("Agents on {}", self.board_name),
        })
    }
}

/// Dives that are stepped together, one minute at a time.
///
/// Snorkelers are not `Send`, so a batch must stay on the thread that started it.
#[pyclass(unsendable, module = "isnork._native")]
pub struct Batch {
    inner: isnork_environment::Batch,
    /// The title of the dives' replays.
    title: String,
}

#[pymethods]
impl Batch {
    /// Returns the observations of all agents in all oceans, as a dict of flat arrays.
    fn observe<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        observation_dict(py, self.inner.observe())
    }

    /// Plays one minute. `actions` has an action for each agent, ocean by ocean. Returns the rewards
    /// in the same order.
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

    /// Returns each dive's score and ceiling, or `None` if the dives have not ended.
    fn outcomes(&self) -> Option<Vec<(f64, f64)>> {
        let outcomes = self.inner.outcomes()?;
        let scores_and_ceilings = outcomes
            .iter()
            .map(|outcome| (outcome.score.to_f64(), outcome.ceiling.to_f64()))
            .collect();
        Some(scores_and_ceilings)
    }

    /// Returns the HTML replay of the finished dive in the ocean with this index.
    fn replay(&self, ocean: usize) -> PyResult<String> {
        self.inner
            .replay(ocean, &self.title)
            .map_err(environment_exception)
    }
}

/// Converts an environment's error to a Python exception.
///
/// A teammate who fails gives a `RunError`, and one who is interrupted gives a `KeyboardInterrupt`.
/// Every other error is the caller's mistake, and gives an `InputError`.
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
