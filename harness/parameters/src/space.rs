use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Error, Parameter, Value, Values, activity, space_file};
use isnork_text as text;

/// A checked list of parameters. Clones are cheap.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Space {
    parameters: Arc<[Parameter]>,
}

impl Space {
    /// The most parameters in a space.
    pub const MOST_PARAMETERS: usize = 5_000;

    /// Checks each declaration, and that no two share a name.
    pub fn new(parameters: impl IntoIterator<Item = Parameter>) -> Result<Self, Error> {
        Self::checked(parameters.into_iter().collect()).map_err(|(_, error)| error)
    }

    /// Reads a TOML file that has a `[[parameters]]` table for each parameter, with its `name`,
    /// `kind`, its `low` and `high` or its `labels`, and any `default`, `active_when`, `unit` and
    /// `meaning`.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        space_file::read(&text::read(path)?).map_err(|problem| Error::from(problem).in_file(path))
    }

    /// The text that [`Self::load`] reads, without the minor parameters.
    pub fn to_toml(&self) -> String {
        space_file::write(self.parameters())
    }

    /// The error comes with the index of the parameter at fault.
    pub(crate) fn checked(mut parameters: Vec<Parameter>) -> Result<Self, (usize, Error)> {
        if let Some(extra) = parameters.get(Self::MOST_PARAMETERS) {
            let (count, most) = (parameters.len(), Self::MOST_PARAMETERS);
            let problem = format!("there are {count} parameters, and the limit is {most}");
            return Err((
                most,
                Error::Declaration {
                    name: text::excerpt(&extra.name),
                    problem,
                },
            ));
        }
        let mut names = BTreeSet::new();
        for (index, parameter) in parameters.iter().enumerate() {
            let repeated = !names.insert(parameter.name.to_ascii_lowercase());
            if let Some(flaw) = parameter
                .flaw()
                .or(repeated.then_some("it is declared twice"))
            {
                let (name, problem) = (text::excerpt(&parameter.name), flaw.to_owned());
                return Err((index, Error::Declaration { name, problem }));
            }
        }
        activity::settle(&mut parameters)?;
        Ok(Self {
            parameters: parameters.into(),
        })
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
        let names = self.parameters.iter().map(|parameter| &*parameter.name);
        let index = (names.clone()).position(|known| known.eq_ignore_ascii_case(name));
        index.ok_or_else(|| Error::Unknown {
            name: text::excerpt(name),
            hint: text::hint(name, "parameters", names),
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
