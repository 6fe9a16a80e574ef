//! A valid value for every parameter of a space, and the ways to read and change those values.

use std::path::Path;

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

use crate::{Case, Error, Features, Parameter, Space, Value, file};
use isnork_text as text;

/// One valid value for each parameter of a [`Space`].
///
/// These are the *base values*. There may also be [`Case`]s, which override the base values in
/// some scenarios. The getters ignore the cases, so call [`resolve`](Self::resolve) first to get
/// the values for a particular scenario.
///
/// The getters search for a parameter by name. Call them once, outside any hot loop.
///
/// `Values` serializes as a map from name to value, with any cases under the key `[[case]]`.
///
/// # Panics
///
/// A typed getter such as [`real`](Self::real) panics if no parameter has that name and type. Only
/// a bug in the program can cause this, because the user's input is checked when a value is set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Values {
    space: Space,
    /// The base value of each parameter, in the order of `space`.
    values: Vec<Value>,
    cases: Vec<Case>,
}

impl Values {
    /// Creates values without cases. The caller must supply one valid value for each parameter.
    pub(crate) fn unchecked(space: Space, values: Vec<Value>) -> Self {
        Self {
            space,
            values,
            cases: Vec::new(),
        }
    }

    /// Returns the space that declares these parameters.
    pub fn space(&self) -> &Space {
        &self.space
    }

    /// Returns each parameter with its base value, in the declared order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Parameter, &Value)> {
        self.space.parameters().iter().zip(&self.values)
    }

    /// Returns the base value of the parameter with this name. Letter case must match.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.iter()
            .find(|(parameter, _)| parameter.name == name)
            .map(|(_, value)| value)
    }

    /// Returns the base value of a real parameter. Panics if no real parameter has this name.
    #[track_caller]
    pub fn real(&self, name: &str) -> f64 {
        match self.get(name) {
            Some(&Value::Real(real)) => real,
            _ => undeclared("real", name),
        }
    }

    /// Returns the base value of an integer parameter. Panics if no integer parameter has this
    /// name.
    #[track_caller]
    pub fn integer(&self, name: &str) -> i64 {
        match self.get(name) {
            Some(&Value::Integer(integer)) => integer,
            _ => undeclared("integer", name),
        }
    }

    /// Returns the base value of a boolean parameter. Panics if no boolean parameter has this name.
    #[track_caller]
    pub fn boolean(&self, name: &str) -> bool {
        match self.get(name) {
            Some(&Value::Boolean(boolean)) => boolean,
            _ => undeclared("boolean", name),
        }
    }

    /// Returns the chosen label of a choice parameter. Panics if no choice parameter has this name.
    #[track_caller]
    pub fn choice(&self, name: &str) -> &str {
        match self.get(name) {
            Some(Value::Choice(label)) => label,
            _ => undeclared("choice", name),
        }
    }

    /// Returns the cases in the order in which they apply. A later case overrides an earlier case.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// Validates a case, and adds it after the existing cases. A case that sets no values is
    /// dropped.
    pub fn with_case(mut self, mut case: Case) -> Result<Self, Error> {
        // Parsing the conditions' text checks their feature names and their numbers.
        Case::parse(&case.when())?;
        for (name, value) in &mut case.values {
            let index = self.check_value(name, value)?;
            // The stored name is spelt as it was declared, whatever letter case the user typed.
            name.clone_from(&self.space.parameters()[index].name);
        }
        if !case.values.is_empty() {
            self.cases.push(case);
        }
        Ok(self)
    }

    /// Returns the values to use in a scenario with these features.
    ///
    /// The result starts from the base values, and applies in order each case whose conditions
    /// hold. The result has no cases of its own.
    #[must_use]
    pub fn resolve(&self, features: &Features) -> Self {
        let mut resolved = Self::unchecked(self.space.clone(), self.values.clone());
        for case in self.cases.iter().filter(|case| case.holds(features)) {
            for (name, value) in case.values() {
                let index = self.space.index_of(name).expect("`with_case` checked it");
                resolved.values[index] = value.clone();
            }
        }
        resolved
    }

    /// Returns an error if a case tests a feature that is not among `features`. Such a case would
    /// never apply, so the name is probably misspelt.
    pub fn check_features(&self, features: &Features) -> Result<(), Error> {
        for case in &self.cases {
            let mut names = case.conditions().iter().map(|condition| &condition.feature);
            if let Some(name) = names.find(|name| features.get(name).is_none()) {
                return Err(Error::Feature {
                    when: text::excerpt(&case.when()),
                    name: text::excerpt(name),
                    hint: text::hint(name, "features", features.iter().map(|(name, _)| name)),
                });
            }
        }
        Ok(())
    }

    /// Sets a parameter for all scenarios, from text such as `2.5`, `40.0` or `yes`.
    pub fn set(&mut self, name: &str, given: &str) -> Result<(), Error> {
        self.set_value(name, self.space.find(name)?.parse(given)?)
    }

    /// Sets a parameter for all scenarios, by changing its base value and removing it from every
    /// case. The value must have the parameter's type and lie within its bounds.
    pub fn set_value(&mut self, name: &str, value: Value) -> Result<(), Error> {
        let index = self.check_value(name, &value)?;
        self.values[index] = value;

        for case in &mut self.cases {
            case.values
                .retain(|(overridden, _)| !overridden.eq_ignore_ascii_case(name));
        }
        self.cases.retain(|case| !case.values.is_empty());
        Ok(())
    }

    /// Checks that the parameter `name` exists and can take `value`, and returns its index.
    fn check_value(&self, name: &str, value: &Value) -> Result<usize, Error> {
        let index = self.space.index_of(name)?;
        let parameter = &self.space.parameters()[index];
        if !parameter.admits(value) {
            return Err(parameter.refuse(&value.to_string()));
        }
        Ok(index)
    }

    /// Sets a parameter for all scenarios, from text of the form `NAME=VALUE`.
    pub fn assign(&mut self, assignment: &str) -> Result<(), Error> {
        let (name, given) = assignment.split_once('=').ok_or_else(|| {
            Error::Syntax(format!(
                "`{}` is not of the form NAME=VALUE",
                text::excerpt(assignment)
            ))
        })?;
        self.set(name.trim(), given)
    }

    /// Returns the text `NAME=VALUE` for each parameter whose base value differs from its default.
    pub fn assignments(&self) -> Vec<String> {
        self.iter()
            .filter(|(parameter, value)| parameter.default != **value)
            .map(|(parameter, value)| format!("{}={value}", parameter.name))
            .collect()
    }

    /// Parses the text of a parameter file, sets its values and adds its cases. If there is an
    /// error, `self` is left unchanged.
    pub fn apply(&mut self, text: &str) -> Result<(), Error> {
        *self = file::read(text, self.clone())?;
        Ok(())
    }

    /// Reads a parameter file, sets its values and adds its cases. If there is an error, `self` is
    /// left unchanged.
    pub fn apply_file(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let text = text::read(path)?;
        if text.trim().is_empty() {
            let problem = "the file is empty; write one `name = value` on each line";
            return Err(Error::Syntax(format!("{}: {problem}", path.display())));
        }
        self.apply(&text).map_err(|error| error.in_file(path))
    }

    /// Returns the text of a parameter file that reads back as exactly these values.
    pub fn to_toml(&self) -> String {
        file::write(self)
    }
}

/// Panics because a typed getter was asked for a parameter that is not declared.
#[track_caller]
fn undeclared(kind: &str, name: &str) -> ! {
    panic!("no {kind} parameter `{name}` is declared")
}

impl Serialize for Values {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let entries = self.values.len() + usize::from(!self.cases.is_empty());
        let mut map = serializer.serialize_map(Some(entries))?;
        for (parameter, value) in self.iter() {
            map.serialize_entry(&parameter.name, value)?;
        }
        if !self.cases.is_empty() {
            map.serialize_entry("[[case]]", &self.cases)?;
        }
        map.end()
    }
}

/// A wrapper that serializes [`Values`] together with their [`Space`], so that they can be
/// deserialized and validated again.
///
/// Plain `Values` serialize only names, values and cases, which is not enough to rebuild them.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "(Space, Vec<Value>, Vec<Case>)")]
pub struct StoredValues(pub Values);

impl Serialize for StoredValues {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(stored) = self;
        (&stored.space, &stored.values, &stored.cases).serialize(serializer)
    }
}

impl TryFrom<(Space, Vec<Value>, Vec<Case>)> for StoredValues {
    type Error = Error;

    fn try_from((space, values, cases): (Space, Vec<Value>, Vec<Case>)) -> Result<Self, Error> {
        let mut values = space.values(values)?;
        for case in cases {
            values = values.with_case(case)?;
        }
        Ok(Self(values))
    }
}
