use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Error, Parameter, Value, Values, text};

/// A checked list of parameters. Clones are cheap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Space {
    parameters: Arc<[Parameter]>,
}

impl Space {
    /// Checks each declaration, and that no two share a name.
    pub fn new(parameters: impl IntoIterator<Item = Parameter>) -> Result<Self, Error> {
        let parameters: Arc<[Parameter]> = parameters.into_iter().collect();
        let mut names = BTreeSet::new();
        for parameter in parameters.iter() {
            let repeated = !names.insert(parameter.name.to_ascii_lowercase());
            if let Some(flaw) = parameter
                .flaw()
                .or(repeated.then_some("it is declared twice"))
            {
                return Err(Error::Declaration {
                    name: text::excerpt(&parameter.name),
                    problem: flaw.to_owned(),
                });
            }
        }
        Ok(Self { parameters })
    }

    /// A space without parameters.
    pub fn empty() -> Self {
        Self::default()
    }

    /// The parameters, in their declared order.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// The number of parameters.
    pub fn len(&self) -> usize {
        self.parameters.len()
    }

    /// Whether there are no parameters.
    pub fn is_empty(&self) -> bool {
        self.parameters.is_empty()
    }

    /// The parameter of this name, in any case. The error suggests the nearest name.
    pub fn find(&self, name: &str) -> Result<&Parameter, Error> {
        self.index_of(name).map(|index| &self.parameters[index])
    }

    pub(crate) fn index_of(&self, name: &str) -> Result<usize, Error> {
        let names = || {
            self.parameters
                .iter()
                .map(|parameter| parameter.name.as_str())
        };
        names()
            .position(|known| known.eq_ignore_ascii_case(name))
            .ok_or_else(|| {
                let hint = match text::did_you_mean(name, names()) {
                    Some(nearest) => format!("did you mean `{nearest}`?"),
                    None if self.is_empty() => "there are none to set".to_owned(),
                    None => format!(
                        "the parameters are {}",
                        names().collect::<Vec<_>>().join(", ")
                    ),
                };
                Error::Unknown {
                    name: text::excerpt(name),
                    hint,
                }
            })
    }

    /// Every parameter at its default.
    pub fn defaults(&self) -> Values {
        Values::unchecked(
            self.clone(),
            self.parameters.iter().map(|p| p.default.clone()).collect(),
        )
    }

    /// Checks one value for each parameter, in the declared order.
    pub fn values(&self, values: Vec<Value>) -> Result<Values, Error> {
        if values.len() != self.len() {
            let problem = format!("{} values for {} parameters", values.len(), self.len());
            return Err(Error::Syntax(problem));
        }
        match self
            .parameters
            .iter()
            .zip(&values)
            .find(|(parameter, value)| !parameter.admits(value))
        {
            Some((parameter, value)) => Err(parameter.refuse(&value.to_string())),
            None => Ok(Values::unchecked(self.clone(), values)),
        }
    }

    /// The same parameters, with those of `values` that they admit as their defaults.
    #[must_use]
    pub fn with_defaults(&self, values: &Values) -> Self {
        let with_default = |parameter: &Parameter| {
            let value = values
                .get(&parameter.name)
                .filter(|value| parameter.admits(value));
            Parameter {
                default: value.unwrap_or(&parameter.default).clone(),
                ..parameter.clone()
            }
        };
        Self {
            parameters: self.parameters.iter().map(with_default).collect(),
        }
    }

    /// Reads the text of a parameter file. What it leaves out keeps its default.
    pub fn parse(&self, text: &str) -> Result<Values, Error> {
        let mut values = self.defaults();
        values.apply(text)?;
        Ok(values)
    }

    /// Reads a parameter file. What it leaves out keeps its default.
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
