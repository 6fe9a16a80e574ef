//! Lets a Python object play as a snorkeler, by converting her views to dicts and the results of
//! her `act` method to actions.

use std::rc::Rc;

use isnork::lab::snorkeler::Printout;
use isnork::prelude::*;
use isnork_bridge::{MalformedFields, Notebook, Sleep, messages};
use isnork_environment::{Observations, Observer};
use numpy::IntoPyArray;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyFloat, PyList, PyString, PyTuple};
use serde_json::{Map, Value, json};

use crate::gate::Permit;
use crate::supervisor::{Method, Supervisor};

/// The most levels of lists and dicts in a field of an action. `marks` has this many.
const MAX_DEPTH: usize = 3;
/// The most items of a list or a dict that are converted. One more than `marks` may have is enough
/// to notice that there are too many.
const MAX_ITEMS: usize = Note::MAX_MARKS + 1;

/// What a snorkeler's `act` method takes and returns, with the state that the conversion needs.
pub enum Interface {
    /// `act` takes the player protocol's `turn` message, and returns the fields of an `action`.
    Player {
        /// The ocean's grid, which is needed to read an action.
        grid: Grid,
        /// Tracks the turns that the snorkeler has asked to skip with `sleep_until`.
        sleep: Sleep,
        notebook: Notebook,
    },
    /// `act` takes an observation of the reinforcement-learning environment, and returns the number
    /// of an action.
    Policy(Observer),
}

impl Interface {
    /// Returns an `Interface::Player` in its initial state, which is awake.
    pub fn player(grid: Grid, notebook: Notebook) -> Self {
        Self::Player {
            grid,
            sleep: Sleep::default(),
            notebook,
        }
    }
}

/// An instance of a user's Python class, which controls one snorkeler in one dive.
pub struct ClassInstance {
    /// The Python object, which has an `act` method.
    pub object: Py<PyAny>,
    pub interface: Interface,
}

/// A snorkeler whose decisions are made by a Python object.
pub struct PythonSnorkeler {
    /// The Python object, or the error that its constructor raised. Only a turn can fail a dive, so
    /// the error is kept until the snorkeler's first turn.
    instance: Result<ClassInstance, Fault>,
    supervisor: Supervisor,
    /// The malformed fields about which the snorkeler herself prints a warning, if she does.
    fields_to_report: Option<MalformedFields>,
    /// Keeps the thread attached to the interpreter until the whole team has been dropped.
    _permit: Option<Rc<Permit>>,
}

impl PythonSnorkeler {
    pub fn new(
        instance: Result<ClassInstance, Fault>,
        supervisor: Supervisor,
        permit: Option<Rc<Permit>>,
    ) -> Self {
        Self {
            instance,
            supervisor,
            fields_to_report: None,
            _permit: permit,
        }
    }

    /// Makes the snorkeler print the warning about these fields to stderr.
    pub fn print_warnings_about(&mut self, fields: MalformedFields) {
        self.fields_to_report = Some(fields);
    }
}

impl Snorkeler for PythonSnorkeler {
    fn act(&mut self, view: &View) -> Result<Action, Fault> {
        let ClassInstance { object, interface } = match &mut self.instance {
            Ok(instance) => instance,
            // A fault cannot be cloned, so a placeholder takes its place.
            Err(fault) => return Err(std::mem::replace(fault, "she never started".into())),
        };

        let supervisor = &self.supervisor;
        match interface {
            Interface::Player {
                grid,
                sleep,
                notebook,
            } => {
                if sleep.skips(view) {
                    return Ok(Action::WAIT);
                }
                let fields = Python::attach(|py| {
                    let returned =
                        call_act(supervisor, object.bind(py), view, turn_dict(py, view))?;
                    action_fields(&returned).ok_or_else(|| {
                        wrong_return_value(&returned, "a dict whose keys are strings")
                    })
                })?;

                let mut reply = messages::read_action(fields, view, *grid)?;
                sleep.until(reply.sleep_until);
                notebook.update(&mut reply, view);
                if let Some(fields) = &self.fields_to_report
                    && let Some(warning) = fields.take_warning()
                {
                    eprintln!("warning: the class {warning}");
                }
                Ok(reply.action)
            }
            Interface::Policy(observer) => Python::attach(|py| {
                let mut observations = Observations::default();
                observer.observe(view, &mut observations);

                let returned = call_act(
                    supervisor,
                    object.bind(py),
                    view,
                    observation_dict(py, observations),
                )?;
                let Ok(number) = returned.extract() else {
                    return Err(wrong_return_value(&returned, "an action's number"));
                };
                Ok(isnork_environment::action(number)?)
            }),
        }
    }

    fn note(&self) -> Option<Note> {
        match &self.instance.as_ref().ok()?.interface {
            Interface::Player { notebook, .. } => Some(notebook.note()),
            Interface::Policy(_) => None,
        }
    }

    fn take_printout(&mut self) -> Option<Printout> {
        self.supervisor.printout()
    }
}

/// Calls `object.act(argument)`, and returns the result. An exception becomes a fault, whether it
/// arose in the call or while the argument was being built.
fn call_act<'py>(
    supervisor: &Supervisor,
    object: &Bound<'py, PyAny>,
    view: &View,
    argument: PyResult<Bound<'py, PyDict>>,
) -> Result<Bound<'py, PyAny>, Fault> {
    let py = object.py();
    let minute = view.minute();
    supervisor.call(py, Method::Act { minute }, || {
        object.call_method1(intern!(py, "act"), (argument?,))
    })
}

/// Returns the fault for an `act` method that returned something other than what is `expected`.
fn wrong_return_value(returned: &Bound<PyAny>, expected: &str) -> Fault {
    let returned = isnork_text::excerpt(&format!("{returned:?}"));
    format!("`act` returned {returned}, where {expected} is due").into()
}

/// Converts the value that a Python snorkeler's `act` method returned to the JSON fields of an
/// `action` message. Python's `None` gives an empty map.
///
/// Returns `None` for anything else than a dict whose keys are strings.
fn action_fields(returned: &Bound<PyAny>) -> Option<Map<String, Value>> {
    let mut fields = Map::new();
    if returned.is_none() {
        return Some(fields);
    }

    for (name, value) in returned.cast::<PyDict>().ok()?.iter() {
        fields.insert(name.extract().ok()?, to_json(&value, MAX_DEPTH));
    }
    Some(fields)
}

/// Converts a value to JSON, with at most `depth` levels of lists and dicts. That limit stops a dict
/// that contains itself from recursing for ever.
///
/// A value that cannot be converted becomes an object that names its type. No field of an action
/// takes such an object, so the protocol's own checks decide whether the mistake fails the dive.
fn to_json(value: &Bound<PyAny>, depth: usize) -> Value {
    if depth > 0 {
        let convert = |item: Bound<PyAny>| to_json(&item, depth - 1);
        if let Ok(tuple) = value.cast::<PyTuple>() {
            return tuple.iter().take(MAX_ITEMS).map(convert).collect();
        }
        if let Ok(list) = value.cast::<PyList>() {
            return list.iter().take(MAX_ITEMS).map(convert).collect();
        }
        if let Ok(dict) = value.cast::<PyDict>() {
            let entries = dict.iter().take(MAX_ITEMS);
            return entries
                .map(|(key, item)| (key.to_string(), convert(item)))
                .collect();
        }
    }
    scalar_to_json(value).unwrap_or_else(|| {
        let type_name = value.get_type().name().map(|name| name.to_string());
        json!({"Python type": type_name.unwrap_or_default()})
    })
}

/// Converts Python's `None`, or a string, boolean, float or integer, to JSON. Returns `None` for a
/// value of any other type.
fn scalar_to_json(value: &Bound<PyAny>) -> Option<Value> {
    if value.is_none() {
        Some(Value::Null)
    } else if let Ok(text) = value.cast::<PyString>() {
        Some(text.to_string_lossy().into())
    } else if let Ok(boolean) = value.cast::<PyBool>() {
        Some(boolean.is_true().into())
    } else if let Ok(float) = value.cast::<PyFloat>() {
        Some(float.value().into())
    } else {
        value.extract::<i64>().ok().map(Value::from)
    }
}

/// Returns the dict that `json.loads` would make of the protocol's `turn` message for this view.
///
/// The dict is built directly, because writing and parsing the JSON would double a turn's time.
fn turn_dict<'py>(py: Python<'py>, view: &View) -> PyResult<Bound<'py, PyDict>> {
    let coordinates = |cell: &Cell| [cell.x, cell.y];
    let cells = view.team_cells().iter().map(coordinates);

    let previous_letters = match view.minute().checked_sub(1) {
        Some(previous_minute) => view.history().letters_at(previous_minute),
        None => &[],
    };
    let letters = (0..cells.len()).map(|seat| {
        let letter = previous_letters.get(seat).copied().flatten();
        letter.map(Letter::to_char)
    });

    let creatures = PyList::empty(py);
    for sighting in view.creatures() {
        let creature = PyDict::new(py);
        creature.set_item(intern!(py, "species"), sighting.species)?;
        creature.set_item(intern!(py, "id"), sighting.id)?;
        creature.set_item(intern!(py, "cell"), coordinates(&sighting.cell))?;
        if let Some(heading) = sighting.heading {
            creature.set_item(intern!(py, "heading"), heading.to_string())?;
        }
        creatures.append(creature)?;
    }

    let turn = PyDict::new(py);
    turn.set_item(intern!(py, "type"), intern!(py, "turn"))?;
    turn.set_item(intern!(py, "index"), view.index())?;
    turn.set_item(intern!(py, "minute"), view.minute())?;
    turn.set_item(intern!(py, "can_step"), view.can_step())?;
    turn.set_item(intern!(py, "cells"), PyList::new(py, cells)?)?;
    turn.set_item(intern!(py, "letters"), PyList::new(py, letters)?)?;
    turn.set_item(intern!(py, "creatures"), creatures)?;
    Ok(turn)
}

/// Returns observations as a dict of two flat NumPy arrays, under the keys that PettingZoo uses.
pub fn observation_dict(py: Python, observations: Observations) -> PyResult<Bound<PyDict>> {
    let features = observations.features.into_pyarray(py);
    let masks = observations.masks.into_pyarray(py);

    let dict = PyDict::new(py);
    dict.set_item(intern!(py, "observation"), features)?;
    dict.set_item(intern!(py, "action_mask"), masks)?;
    Ok(dict)
}
