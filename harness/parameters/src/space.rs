//! The validated list of a program's parameters.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::activity::Dependency;
use crate::{Error, Parameter, Value, Values, activity, space_file};
use isnork_text as text;

/// A validated list of parameter declarations, which defines the space that a tuner searches.
///
/// Clones share the list, so cloning is cheap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Space {
    parameters: Arc<[Parameter]>,
    /// The `active_when` conditions of all the parameters. A parameter's own conditions come before
    /// any condition that tests that parameter.
    dependencies: Arc<[Dependency]>,
}

/// An error in a list of declarations, with the position of the parameter that caused it. The
/// reader of a space file uses the position to find the line.
pub(crate) struct InvalidParameter {
    pub(crate) index: usize,
    pub(crate) error: Error,
}

impl InvalidParameter {
    pub(crate) fn new(index: usize, parameter: &Parameter, problem: impl Into<String>) -> Self {
        let error = Error::Declaration {
            name: text::excerpt(&parameter.name),
            problem: problem.into(),
        };
        Self { index, error }
    }
}

impl Space {
    /// The largest number of parameters that a space may have.
    pub const MOST_PARAMETERS: usize = 5_000;

    /// Creates a space from parameter declarations. It is an error if a declaration is invalid, or
    /// if two parameters have the same name.
    pub fn new(parameters: impl IntoIterator<Item = Parameter>) -> Result<Self, Error> {
        Self::checked(parameters.into_iter().collect()).map_err(|invalid| invalid.error)
    }

    /// Reads a space file, which is TOML with one `[[parameters]]` table for each parameter.
    ///
    /// Each table has a `name` and a `kind`. A number also needs `low` and `high`, and a choice
    /// needs `labels`. The keys `default`, `active_when`, `unit` and `meaning` are optional.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        space_file::read(&text::read(path)?).map_err(|problem| Error::from(problem).in_file(path))
    }

    /// Returns the text of a space file, which [`Self::load`] reads. The [minor](Parameter::minor)
    /// parameters are left out.
    pub fn to_toml(&self) -> String {
        space_file::write(self.parameters())
    }

    /// Creates a space as [`Self::new`] does, but an error also gives the index of the invalid
    /// parameter.
    pub(crate) fn checked(mut parameters: Vec<Parameter>) -> Result<Self, InvalidParameter> {
        let limit = Self::MOST_PARAMETERS;
        if let Some(first_extra) = parameters.get(limit) {
            let count = parameters.len();
            let problem = format!("there are {count} parameters, and the limit is {limit}");
            return Err(InvalidParameter::new(limit, first_extra, problem));
        }

        let mut names = BTreeSet::new();
        for (index, parameter) in parameters.iter().enumerate() {
            let invalid = |problem| InvalidParameter::new(index, parameter, problem);
            parameter.validate().map_err(invalid)?;
            if !names.insert(parameter.name.to_ascii_lowercase()) {
                return Err(invalid("it is declared twice"));
            }
        }

        let dependencies = activity::normalize_conditions(&mut parameters)?;
        Ok(Self {
            dependencies: dependencies.into(),
            parameters: parameters.into(),
        })
    }

    /// Creates a space without parameters.
    pub fn empty() -> Self {
        Self::default()
    }

    /// Returns the `active_when` conditions of all the parameters. A parameter's own conditions
    /// come before any condition that tests that parameter.
    pub(crate) fn dependencies(&self) -> &[Dependency] {
        &self.dependencies
    }

    /// Returns the parameters, in their declared order.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// Returns the number of parameters.
    pub fn len(&self) -> usize {
        self.parameters.len()
    }

    /// Returns whether the space has no parameters.
    pub fn is_empty(&self) -> bool {
        self.parameters.is_empty()
    }

    /// Returns the parameter with this name, ignoring letter case. If the name is unknown, the
    /// error suggests the most similar name.
    pub fn find(&self, name: &str) -> Result<&Parameter, Error> {
        self.index_of(name).map(|index| &self.parameters[index])
    }

    /// Returns the index of the parameter that [`Self::find`] would return.
    pub(crate) fn index_of(&self, name: &str) -> Result<usize, Error> {
        let names = self.parameters.iter().map(|parameter| &*parameter.name);
        let index = names
            .clone()
            .position(|known| known.eq_ignore_ascii_case(name));
        index.ok_or_else(|| Error::Unknown {
            name: text::excerpt(name),
            hint: text::hint(name, "parameters", names),
        })
    }

    /// Returns the values in which every parameter has its default.
    pub fn defaults(&self) -> Values {
        let defaults = self
            .parameters
            .iter()
            .map(|parameter| parameter.default.clone())
            .collect();
        Values::unchecked(self.clone(), defaults)
    }

    /// Creates [`Values`] from a list with one value for each parameter, in the declared order. It
    /// is an error if the list has the wrong length or a value is invalid.
    pub fn values(&self, values: Vec<Value>) -> Result<Values, Error> {
        if values.len() != self.len() {
            let problem = format!("{} values for {} parameters", values.len(), self.len());
            return Err(Error::Syntax(problem));
        }
        for (parameter, value) in self.parameters.iter().zip(&values) {
            if !parameter.admits(value) {
                return Err(parameter.refuse(&value.to_string()));
            }
        }
        Ok(Values::unchecked(self.clone(), values))
    }

    /// Returns a copy of this space whose defaults are taken from `values`.
    ///
    /// A parameter keeps its own default if `values` has no valid value for it.
    #[must_use]
    pub fn with_defaults(&self, values: &Values) -> Self {
        let mut parameters = self.parameters.to_vec();
        for parameter in &mut parameters {
            if let Some(value) = values.get(&parameter.name)
                && parameter.admits(value)
            {
                parameter.default = value.clone();
            }
        }
        Self {
            parameters: parameters.into(),
            dependencies: self.dependencies.clone(),
        }
    }

    /// Parses the text of a parameter file. A parameter that the text does not set keeps its
    /// default.
    pub fn parse(&self, text: &str) -> Result<Values, Error> {
        let mut values = self.defaults();
        values.apply(text)?;
        Ok(values)
    }

    /// Reads values from a parameter file. A parameter that the file does not set keeps its
    /// default.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Values, Error> {
        let mut values = self.defaults();
        values.apply_file(path)?;
        Ok(values)
    }
}

impl Serialize for Space {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.parameters().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Space {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::new(Vec::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
