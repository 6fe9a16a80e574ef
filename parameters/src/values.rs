use std::path::Path;

use serde::{Serialize, Serializer};

use crate::{Error, Parameter, Space, Value, file, text};

/// One valid value for each parameter of a [`Space`]. It serializes as a map by name.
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
}

impl Values {
    pub(crate) fn unchecked(space: Space, values: Vec<Value>) -> Self {
        Self { space, values }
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

    /// Sets one value from text such as `2.5`, `40.0` or `yes`.
    pub fn set(&mut self, name: &str, given: &str) -> Result<(), Error> {
        let index = self.space.index_of(name)?;
        self.values[index] = self.space.parameters()[index].parse(given)?;
        Ok(())
    }

    /// Sets one value, which must have the parameter's type and lie within its bounds.
    pub fn set_value(&mut self, name: &str, value: Value) -> Result<(), Error> {
        let index = self.space.index_of(name)?;
        let parameter = &self.space.parameters()[index];
        if !parameter.admits(&value) {
            return Err(parameter.refuse(&value.to_string()));
        }
        self.values[index] = value;
        Ok(())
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

    /// `NAME=VALUE` for every value that differs from its default.
    pub fn assignments(&self) -> Vec<String> {
        (self.iter())
            .filter(|(parameter, value)| parameter.default != **value)
            .map(|(parameter, value)| format!("{}={value}", parameter.name))
            .collect()
    }

    /// Sets the values that the text of a parameter file names. An error changes nothing.
    pub fn apply(&mut self, text: &str) -> Result<(), Error> {
        *self = file::read(text, None, self.clone())?;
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
        *self = file::read(&text, Some(path), self.clone())?;
        Ok(())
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
        serializer.collect_map(
            self.iter()
                .map(|(parameter, value)| (&parameter.name, value)),
        )
    }
}
