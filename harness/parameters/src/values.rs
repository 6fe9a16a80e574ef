use std::path::Path;

use serde::ser::SerializeMap;
use serde::{Deserialize, Serialize, Serializer};

use crate::{Case, Error, Features, Parameter, Space, Value, file};
use isnork_text as text;

/// One valid value for each parameter of a [`Space`]. It serializes as a map by name.
///
/// It may also carry [`Case`]s. The getters give the base values, so [`resolve`](Self::resolve)
/// it for a scenario first. The map then has the cases under the key `[[case]]`.
///
/// The typed getters search by name, so read them once, outside any hot loop.
///
/// # Panics
///
/// A typed getter panics if no parameter of that name and type is declared. That is a mistake in
/// the program: users' input is checked when it is set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Values {
    space: Space,
    values: Vec<Value>,
    cases: Vec<Case>,
}

impl Values {
    pub(crate) fn unchecked(space: Space, values: Vec<Value>) -> Self {
        Self {
            space,
            values,
            cases: Vec::new(),
        }
    }

    /// The declarations.
    pub fn space(&self) -> &Space {
        &self.space
    }

    /// Each parameter with its value, in the declared order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Parameter, &Value)> {
        self.space.parameters().iter().zip(&self.values)
    }

    /// The value of the parameter with exactly this name.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.iter()
            .find(|(parameter, _)| parameter.name == name)
            .map(|(_, value)| value)
    }

    /// The value of a real parameter, linear or logarithmic.
    #[track_caller]
    pub fn real(&self, name: &str) -> f64 {
        match self.get(name) {
            Some(&Value::Real(real)) => real,
            _ => undeclared("real", name),
        }
    }

    /// The value of an integer parameter.
    #[track_caller]
    pub fn integer(&self, name: &str) -> i64 {
        match self.get(name) {
            Some(&Value::Integer(integer)) => integer,
            _ => undeclared("integer", name),
        }
    }

    /// The value of a boolean parameter.
    #[track_caller]
    pub fn boolean(&self, name: &str) -> bool {
        match self.get(name) {
            Some(&Value::Boolean(boolean)) => boolean,
            _ => undeclared("boolean", name),
        }
    }

    /// The label of a choice parameter.
    #[track_caller]
    pub fn choice(&self, name: &str) -> &str {
        match self.get(name) {
            Some(Value::Choice(label)) => label,
            _ => undeclared("choice", name),
        }
    }

    /// The cases, in the order in which they apply.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// Checks a case, and adds it after the others.
    pub fn with_case(mut self, mut case: Case) -> Result<Self, Error> {
        // Conditions that can be read back from their text are sound.
        Case::parse(&case.when())?;
        for (name, value) in &mut case.values {
            name.clone_from(&self.space.parameters()[self.admit(name, value)?].name);
        }
        if !case.values.is_empty() {
            self.cases.push(case);
        }
        Ok(self)
    }

    /// The values for one scenario, without cases. Every case that holds applies, in order.
    #[must_use]
    pub fn resolve(&self, features: &Features) -> Self {
        let mut flat = Self::unchecked(self.space.clone(), self.values.clone());
        let holding = self.cases.iter().filter(|case| case.holds(features));
        for (name, value) in holding.flat_map(Case::values) {
            let index = self.space.index_of(name).expect("`with_case` checked it");
            flat.values[index] = value.clone();
        }
        flat
    }

    /// Checks that the cases test only features that are among `features`.
    pub fn check_features(&self, features: &Features) -> Result<(), Error> {
        for case in &self.cases {
            let mut names = case.conditions().iter().map(|test| &test.feature);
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

    /// Sets one value for all scenarios, from text such as `2.5`, `40.0` or `yes`.
    pub fn set(&mut self, name: &str, given: &str) -> Result<(), Error> {
        self.set_value(name, self.space.find(name)?.parse(given)?)
    }

    /// Sets one value for all scenarios. It must have the parameter's type and lie within its
    /// bounds.
    pub fn set_value(&mut self, name: &str, value: Value) -> Result<(), Error> {
        let index = self.admit(name, &value)?;
        self.values[index] = value;
        self.cases.retain_mut(|case| {
            (case.values).retain(|(set, _)| !set.eq_ignore_ascii_case(name));
            !case.values.is_empty()
        });
        Ok(())
    }

    /// The index of the parameter, if it can take `value`.
    fn admit(&self, name: &str, value: &Value) -> Result<usize, Error> {
        let index = self.space.index_of(name)?;
        let parameter = &self.space.parameters()[index];
        if !parameter.admits(value) {
            return Err(parameter.refuse(&value.to_string()));
        }
        Ok(index)
    }

    /// Sets one value from `NAME=VALUE`.
    pub fn assign(&mut self, assignment: &str) -> Result<(), Error> {
        let (name, given) = assignment.split_once('=').ok_or_else(|| {
            Error::Syntax(format!(
                "`{}` is not of the form NAME=VALUE",
                text::excerpt(assignment)
            ))
        })?;
        self.set(name.trim(), given)
    }

    /// `NAME=VALUE` for every base value that differs from its default.
    pub fn assignments(&self) -> Vec<String> {
        (self.iter())
            .filter(|(parameter, value)| parameter.default != **value)
            .map(|(parameter, value)| format!("{}={value}", parameter.name))
            .collect()
    }

    /// Sets the values that the text of a parameter file names. An error changes nothing.
    pub fn apply(&mut self, text: &str) -> Result<(), Error> {
        *self = file::read(text, self.clone())?;
        Ok(())
    }

    /// Sets the values that a parameter file names. An error changes nothing.
    pub fn apply_file(&mut self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        let text = text::read(path)?;
        if text.trim().is_empty() {
            let problem = "the file is empty; write one `name = value` on each line";
            return Err(Error::Syntax(format!("{}: {problem}", path.display())));
        }
        self.apply(&text).map_err(|error| error.in_file(path))
    }

    /// The text of a parameter file that reads back as exactly these values.
    pub fn to_toml(&self) -> String {
        file::write(self)
    }
}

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

/// [`Values`] that serialize whole, with their space and cases, and are checked when read back.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(try_from = "(Space, Vec<Value>, Vec<Case>)")]
pub struct StoredValues(pub Values);

impl Serialize for StoredValues {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        (&self.0.space, &self.0.values, &self.0.cases).serialize(serializer)
    }
}

impl TryFrom<(Space, Vec<Value>, Vec<Case>)> for StoredValues {
    type Error = Error;

    fn try_from((space, values, cases): (Space, Vec<Value>, Vec<Case>)) -> Result<Self, Error> {
        let base = space.values(values)?;
        (cases.into_iter().try_fold(base, Values::with_case)).map(Self)
    }
}
