//! Conditional parameters, which have an effect only when other parameters have certain values.
//!
//! For example, `tabu.size` may matter only when `tabu.on` is true. We then call `tabu.on` the
//! *parent* of `tabu.size`, and say that `tabu.size` is *active* when its condition holds.

use std::collections::{BTreeMap, BTreeSet};

use crate::space::InvalidParameter;
use crate::{Parameter, Value, Values};
use isnork_text as text;

impl Values {
    /// Returns whether `parameter` has any effect under these values.
    ///
    /// A parameter is active if its [conditions](Parameter::active_when) hold, and the parameters
    /// that the conditions name are active too. A parameter without conditions is always active.
    pub fn is_active(&self, parameter: &Parameter) -> bool {
        let mut to_check = vec![parameter];
        let mut seen = BTreeSet::new();
        while let Some(child) = to_check.pop() {
            for (name, wanted) in &child.active_when {
                let Some((parent, value)) = self.iter().find(|(parent, _)| parent.name == *name)
                else {
                    return false;
                };
                if !wanted.contains(value) {
                    return false;
                }
                if seen.insert(name) {
                    to_check.push(parent);
                }
            }
        }
        true
    }

    /// Returns the parameters that are [active](Self::is_active), each with its value.
    pub fn active(&self) -> impl Iterator<Item = (&Parameter, &Value)> {
        self.iter()
            .filter(|(parameter, _)| self.is_active(parameter))
    }
}

/// Checks the `active_when` conditions of all parameters, and rewrites them in a standard form.
///
/// In that form, each parent's name is spelt as it was declared, and each listed value has the
/// parent's type. [`Values::is_active`] can then compare names and values exactly.
pub(crate) fn normalize_conditions(parameters: &mut [Parameter]) -> Result<(), InvalidParameter> {
    for index in 0..parameters.len() {
        let mut conditions = BTreeMap::new();
        for (name, values) in &parameters[index].active_when {
            let (name, values) = normalize_condition(parameters, name, values)
                .map_err(|problem| invalid_condition(parameters, index, &problem))?;
            conditions.insert(name, values);
        }
        parameters[index].active_when = conditions;
    }

    if let Some(index) = find_circular_dependency(parameters) {
        let problem = "the conditions go round in a circle";
        return Err(invalid_condition(parameters, index, problem));
    }
    Ok(())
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

/// Returns the index of the first parameter that is part of a cycle of conditions, or that depends
/// on such a cycle.
fn find_circular_dependency(parameters: &[Parameter]) -> Option<usize> {
    // This is a topological sort. Each round removes the parameters whose parents have all been
    // removed, so only a cycle can leave any parameter behind.
    let mut remaining: BTreeSet<_> = parameters.iter().map(|parameter| &parameter.name).collect();
    loop {
        let count_before = remaining.len();
        for parameter in parameters {
            let mut parents = parameter.active_when.keys();
            if !parents.any(|parent| remaining.contains(parent)) {
                remaining.remove(&parameter.name);
            }
        }
        if remaining.len() == count_before {
            break;
        }
    }

    parameters
        .iter()
        .position(|parameter| remaining.contains(&parameter.name))
}

/// Returns the error for a mistake in the conditions of the parameter at `index`.
fn invalid_condition(parameters: &[Parameter], index: usize, problem: &str) -> InvalidParameter {
    let problem = format!("in `active_when`, {problem}");
    InvalidParameter::new(index, &parameters[index], problem)
}
