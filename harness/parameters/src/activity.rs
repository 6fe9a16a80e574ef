//! Conditional parameters, which have an effect only when other parameters have certain values.
//!
//! For example, `tabu.size` may matter only when `tabu.on` is true. We then call `tabu.on` the
//! *parent* of `tabu.size`, and say that `tabu.size` is *active* when its condition holds.

use std::collections::{BTreeMap, BTreeSet};

use crate::{Error, Parameter, Value, Values};
use isnork_text as text;

impl Values {
    /// Returns whether `parameter` has any effect under these values.
    ///
    /// A parameter is active if its [conditions](Parameter::active_when) hold, and the parameters
    /// that the conditions name are active too. A parameter without conditions is always active.
    pub fn is_active(&self, parameter: &Parameter) -> bool {
        let (mut unchecked, mut seen) = (vec![parameter], BTreeSet::new());
        while let Some(child) = unchecked.pop() {
            for (name, wanted) in &child.active_when {
                match self.iter().find(|(it, _)| it.name == *name) {
                    Some((parent, value)) if wanted.contains(value) => {
                        unchecked.extend(seen.insert(name).then_some(parent));
                    }
                    _ => return false,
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

/// Checks the conditions, and spells their names and values as the parents do.
pub(crate) fn settle(parameters: &mut [Parameter]) -> Result<(), (usize, Error)> {
    let refuse = |parameters: &[Parameter], index: usize, problem: String| {
        let name = text::excerpt(&parameters[index].name);
        let problem = format!("in `active_when`, {problem}");
        (index, Error::Declaration { name, problem })
    };
    for index in 0..parameters.len() {
        let conditions = parameters[index].active_when.iter();
        let settled = conditions.map(|(name, values)| condition(parameters, name, values));
        let settled = settled.collect::<Result<BTreeMap<_, _>, _>>();
        parameters[index].active_when = settled.map_err(|it| refuse(parameters, index, it))?;
    }
    // Whatever cannot be ordered after its parents lies on or under a circle.
    let mut waiting = BTreeSet::from_iter(parameters.iter().map(|it| &it.name));
    loop {
        let is_ready = |it: &&Parameter| {
            waiting.contains(&it.name)
                && !it.active_when.keys().any(|parent| waiting.contains(parent))
        };
        let ready = Vec::from_iter(parameters.iter().filter(is_ready));
        if ready.is_empty() {
            let stuck = parameters.iter().position(|it| waiting.contains(&it.name));
            let problem = || "the conditions go round in a circle".to_owned();
            return stuck.map_or(Ok(()), |index| Err(refuse(parameters, index, problem())));
        }
        ready.iter().for_each(|it| _ = waiting.remove(&it.name));
    }
}

fn condition(
    parameters: &[Parameter],
    name: &str,
    values: &[Value],
) -> Result<(String, Vec<Value>), String> {
    let Some(parent) = parameters
        .iter()
        .find(|it| it.name.eq_ignore_ascii_case(name))
    else {
        let names = Vec::from_iter(parameters.iter().map(|it| it.name.as_str()));
        return Err(text::unknown("parameter", name, &names));
    };
    if parent.kind.bounds().is_some() || values.is_empty() {
        return Err(format!(
            "`{name}` must be a switch or a choice, with one value or more"
        ));
    }
    let values = values.iter().map(|it| parent.parse(&it.to_string()));
    let values = values
        .collect::<Result<_, _>>()
        .map_err(|it| it.to_string())?;
    Ok((parent.name.clone(), values))
}
