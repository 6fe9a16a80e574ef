//! Conditional parameters, which have an effect only when other parameters have certain values.
//!
//! For example, `tabu.size` may matter only when `tabu.on` is true. We then call `tabu.on` the
//! *parent* of `tabu.size`, and say that `tabu.size` is *active* when its condition holds.

use std::collections::BTreeMap;

use crate::space::InvalidParameter;
use crate::{Parameter, Value, Values};
use isnork_text as text;

impl Values {
    /// Returns whether `parameter` has any effect under these values.
    ///
    /// A parameter is active if its [conditions](Parameter::active_when) hold, and the parameters
    /// that the conditions name are active too. A parameter without conditions is always active.
    pub fn is_active(&self, parameter: &Parameter) -> bool {
        let activity = self.activity();
        parameter.active_when.iter().all(|(name, wanted)| {
            self.iter()
                .zip(&activity)
                .any(|((parent, value), &is_active)| {
                    parent.name == *name && is_active && wanted.contains(value)
                })
        })
    }

    /// Returns whether each parameter is [active](Self::is_active), in the declared order. This
    /// checks every condition once, so it is much faster than asking about each parameter in turn.
    pub fn activity(&self) -> Vec<bool> {
        let values: Vec<&Value> = self.iter().map(|(_, value)| value).collect();
        let mut activity = vec![true; values.len()];
        for link in self.space().dependencies() {
            activity[link.child] &=
                activity[link.parent] && link.wanted.contains(values[link.parent]);
        }
        activity
    }

    /// Returns the parameters that are [active](Self::is_active), each with its value.
    pub fn active(&self) -> impl Iterator<Item = (&Parameter, &Value)> {
        self.iter()
            .zip(self.activity())
            .filter(|(_, is_active)| *is_active)
            .map(|(assignment, _)| assignment)
    }
}

/// A condition that makes one parameter (the child) take effect only for certain values of another
/// (the parent). Both are given by their index in the space.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Dependency {
    child: usize,
    parent: usize,
    /// The values of the parent under which the child is active.
    wanted: Vec<Value>,
}

/// Checks the `active_when` conditions of all parameters, and rewrites them in a standard form.
///
/// In that form, each parent's name is spelt as it was declared, and each listed value has the
/// parent's type. [`Values::is_active`] can then compare names and values exactly.
///
/// Returns all the conditions, with those of a parent before those of its children.
pub(crate) fn normalize_conditions(
    parameters: &mut [Parameter],
) -> Result<Vec<Dependency>, InvalidParameter> {
    for index in 0..parameters.len() {
        let mut conditions = BTreeMap::new();
        for (name, values) in &parameters[index].active_when {
            let (name, values) = normalize_condition(parameters, name, values)
                .map_err(|problem| invalid_condition(parameters, index, &problem))?;
            conditions.insert(name, values);
        }
        parameters[index].active_when = conditions;
    }

    sort_dependencies(parameters).map_err(|index| {
        invalid_condition(parameters, index, "the conditions go round in a circle")
    })
}

/// Returns the declared name of the parent `name`, and `values` converted to the parent's type.
/// The error is a message for the user.
fn normalize_condition(
    parameters: &[Parameter],
    name: &str,
    values: &[Value],
) -> Result<(String, Vec<Value>), String> {
    let parent = parameters
        .iter()
        .find(|parameter| parameter.name.eq_ignore_ascii_case(name));
    let Some(parent) = parent else {
        let names: Vec<_> = parameters
            .iter()
            .map(|parameter| parameter.name.as_str())
            .collect();
        return Err(text::unknown("parameter", name, &names));
    };

    let parent_is_numeric = parent.kind.bounds().is_some();
    if parent_is_numeric || values.is_empty() {
        return Err(format!(
            "`{name}` must be a switch or a choice, with one value or more"
        ));
    }

    let values = values
        .iter()
        .map(|value| parent.parse(&value.to_string()))
        .collect::<Result<_, _>>()
        .map_err(|error| error.to_string())?;
    Ok((parent.name.clone(), values))
}

/// Lists all conditions, with those of a parent before those of its children. If there is no such
/// order, returns the index of the first parameter that depends on a circle of conditions.
fn sort_dependencies(parameters: &[Parameter]) -> Result<Vec<Dependency>, usize> {
    let index_of: BTreeMap<&String, usize> = parameters
        .iter()
        .enumerate()
        .map(|(index, parameter)| (&parameter.name, index))
        .collect();
    let mut dependencies = Vec::new();
    let mut is_listed = vec![false; parameters.len()];
    // Each pass lists the parameters whose parents have all been listed.
    while let Some(first_left) = is_listed.iter().position(|is_listed| !is_listed) {
        let mut has_progress = false;
        for (child, parameter) in parameters.iter().enumerate().skip(first_left) {
            let mut parents = parameter.active_when.keys();
            if is_listed[child] || parents.any(|name| !is_listed[index_of[name]]) {
                continue;
            }
            for (name, wanted) in &parameter.active_when {
                dependencies.push(Dependency {
                    child,
                    parent: index_of[name],
                    wanted: wanted.clone(),
                });
            }
            is_listed[child] = true;
            has_progress = true;
        }
        if !has_progress {
            return Err(first_left);
        }
    }
    Ok(dependencies)
}

/// Returns the error for a mistake in the conditions of the parameter at `index`.
fn invalid_condition(parameters: &[Parameter], index: usize, problem: &str) -> InvalidParameter {
    let problem = format!("in `active_when`, {problem}");
    InvalidParameter::new(index, &parameters[index], problem)
}
