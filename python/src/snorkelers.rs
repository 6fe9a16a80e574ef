//! A Python object as a snorkeler.

use std::rc::Rc;

use isnork::prelude::*;
use isnork_bridge::{Sleep, messages};
use isnork_environment::{Observations, Observer};
use numpy::IntoPyArray;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyList, PyString, PyTuple};
use serde_json::{Map, Value};

use crate::errors::fault;
use crate::gate::Pass;

/// What her `act` takes and gives.
pub enum Mind {
    /// The protocol's `turn` and `action`.
    Player {
        grid: Grid,
        sleep: Sleep,
        note: Option<Note>,
    },
    /// The environment's observation and numbered action.
    Policy(Observer),
}

impl Mind {
    pub fn player(grid: Grid) -> Self {
        let (sleep, note) = Default::default();
        Self::Player { grid, sleep, note }
    }
}

pub struct PythonSnorkeler {
    /// A failure to start waits for her first turn, where it can end the dive.
    started: Result<(Py<PyAny>, Mind), Fault>,
    _pass: Option<Rc<Pass>>,
}

impl PythonSnorkeler {
    pub fn new(started: Result<(Py<PyAny>, Mind), Fault>, _pass: Option<Rc<Pass>>) -> Self {
        Self { started, _pass }
    }
}

impl Snorkeler for PythonSnorkeler {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        let (object, mind) = match &mut self.started {
            Ok(started) => started,
            Err(fault) => return Err(std::mem::replace(fault, "she never started".into())),
        };
        match mind {
            Mind::Player { grid, sleep, note } => {
                if sleep.skips(view) {
                    return Ok(Action::WAIT);
                }
                let fields = Python::attach(|py| {
                    let answer = ask(object.bind(py), turn(py, view))?;
                    fields(&answer).ok_or_else(|| refusal(&answer, "a dict of plain values"))
                })?;
                let answer = messages::read_action(fields, view, *grid)?;
                sleep.until(answer.sleep_until);
                *note = answer.note;
                Ok(answer.action)
            }
            Mind::Policy(observer) => Python::attach(|py| {
                let mut seen = Observations::default();
                observer.observe(view, &mut seen);
                let answer = ask(object.bind(py), observation(py, seen))?;
                let number =
                    (answer.extract()).map_err(|_: PyErr| refusal(&answer, "an action's number"));
                Ok(isnork_environment::action(number?)?)
            }),
        }
    }

    fn note(&self) -> Option<Note> {
        match &self.started {
            Ok((_, Mind::Player { note, .. })) => note.clone(),
            _ => None,
        }
    }
}

fn ask<'py>(
    object: &Bound<'py, PyAny>,
    question: PyResult<Bound<'py, PyDict>>,
) -> Result<Bound<'py, PyAny>, Fault> {
    let py = object.py();
    let answer = question.and_then(|it| object.call_method1(intern!(py, "act"), (it,)));
    answer.map_err(|error| fault(py, error))
}

fn refusal(answer: &Bound<PyAny>, due: &str) -> Fault {
    let answer = isnork_text::excerpt(&format!("{answer:?}"));
    format!("`act` returned {answer}, where {due} is due").into()
}

/// An action's fields. None holds more than a flat list, so nothing is followed any deeper.
fn fields(answer: &Bound<PyAny>) -> Option<Map<String, Value>> {
    if answer.is_none() {
        return Some(Map::new());
    }
    let field = |(name, value): (Bound<PyAny>, Bound<PyAny>)| {
        let value = if value.is_instance_of::<PyTuple>() || value.is_instance_of::<PyList>() {
            let items = value.try_iter().ok()?;
            items
                .map(|item| plain(&item.ok()?))
                .collect::<Option<_>>()?
        } else {
            plain(&value)?
        };
        Some((name.extract().ok()?, value))
    };
    answer.cast::<PyDict>().ok()?.iter().map(field).collect()
}

fn plain(value: &Bound<PyAny>) -> Option<Value> {
    Some(match value {
        _ if value.is_none() => Value::Null,
        _ if let Ok(text) = value.cast::<PyString>() => text.to_string_lossy().into(),
        _ if let Ok(switch) = value.cast::<PyBool>() => switch.is_true().into(),
        _ if let Ok(real) = value.cast::<PyFloat>() => real.value().into(),
        _ => value.extract::<i64>().ok()?.into(),
    })
}

/// What `json.loads` makes of the protocol's `turn`. Parsing one would double a turn's time.
fn turn<'py>(py: Python<'py>, view: &View) -> PyResult<Bound<'py, PyDict>> {
    let pair = |cell: &Cell| [cell.x, cell.y];
    let (cells, before) = (view.team_cells(), view.minute().checked_sub(1));
    let pressed = before.map_or(&[][..], |minute| view.history().letters_at(minute));
    let letter = |seat| Some(Letter::to_char((*pressed.get(seat)?)?));
    let letters = (0..cells.len()).map(|seat: usize| letter(seat));
    let creatures = PyList::empty(py);
    for seen in view.creatures() {
        let creature = PyDict::new(py);
        creature.set_item(intern!(py, "species"), seen.species)?;
        creature.set_item(intern!(py, "id"), seen.id)?;
        creature.set_item(intern!(py, "cell"), pair(&seen.cell))?;
        if let Some(heading) = seen.heading {
            creature.set_item(intern!(py, "heading"), heading.to_string())?;
        }
        creatures.append(creature)?;
    }
    let turn = PyDict::new(py);
    turn.set_item(intern!(py, "type"), intern!(py, "turn"))?;
    turn.set_item(intern!(py, "index"), view.index())?;
    turn.set_item(intern!(py, "minute"), view.minute())?;
    turn.set_item(intern!(py, "can_step"), view.can_step())?;
    turn.set_item(
        intern!(py, "cells"),
        PyList::new(py, cells.iter().map(pair))?,
    )?;
    turn.set_item(intern!(py, "letters"), PyList::new(py, letters)?)?;
    turn.set_item(intern!(py, "creatures"), creatures)?;
    Ok(turn)
}

/// Flat arrays, under PettingZoo's names.
pub fn observation(py: Python, seen: Observations) -> PyResult<Bound<PyDict>> {
    let observation = PyDict::new(py);
    observation.set_item(intern!(py, "observation"), seen.features.into_pyarray(py))?;
    observation.set_item(intern!(py, "action_mask"), seen.masks.into_pyarray(py))?;
    Ok(observation)
}
