//! Turns the fields of a Java player into parameters.
//!
//! `java/HostedFields.java` finds the fields and rewrites the sources. This module runs that tool,
//! and matches the fields with the parameters of a [`Space`].

use super::compiler::Build;
use super::{CourseError, jvm};
use crate::StartError;
use isnork_parameters::{Kind, Origin, Parameter, Space, Value};
use isnork_text::hint;
use std::fs;
use std::path::{Path, PathBuf};

/// Says whether a Java player's code only reads one of its fields, changes it, or never uses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Usage {
    /// The code reads the field and never changes it, so the field is probably a setting.
    Read,
    /// The code changes the field, so the field is probably state.
    Assigned,
    /// No code mentions the field.
    Unused,
}

/// A field in a Java player's source that is initialised with a literal, and so might be tuned.
#[derive(Debug)]
struct Field {
    /// The field's position, counted from 0, in the list that `HostedFields.java` writes. That
    /// tool's `rewrite` command identifies the field by this number.
    number: usize,
    /// The full name, such as `isnork.g1.MyPlayer.MARGIN`.
    name: String,
    /// The name of a primitive type, or `string`.
    java_type: String,
    /// Where the field is declared, as `file:line`.
    place: String,
    usage: Usage,
    /// The initialiser as it is written in the source, such as `0x10` or `0.5f`.
    literal: String,
    /// The initialiser's value, written as a parameter value would be: `16` for `0x10`, or `0.5`
    /// for `0.5f`.
    value: String,
    /// The reason why the field must not be tuned, if making it a parameter would change the Java
    /// program's meaning.
    refusal: Option<String>,
}

/// The fields with a literal initialiser in all the code that a player uses.
pub(super) struct Fields {
    /// A build whose targets are all the sources that the player uses.
    build: Build,
    all: Vec<Field>,
}

impl Fields {
    /// Finds the fields in the sources of `build`, which have been compiled into `classes`.
    pub(super) fn find(build: &Build, classes: &Path) -> Result<Self, StartError> {
        let mut used = build.clone();
        used.select_targets(|source| {
            let path = source.relative_path();
            build.targets.contains(&path) || classes.join(path.with_extension("class")).exists()
        });

        let list = read(&run_tool(&used, vec!["list".to_owned()])?.join("fields"))?;
        let all = list
            .lines()
            .enumerate()
            .filter_map(|(number, line)| Field::parse(number, line, &used))
            .collect();
        Ok(Self { build: used, all })
    }

    /// Returns the fields whose full name is `name`, or ends with a dot and `name`.
    fn named(&self, name: &str) -> Vec<&Field> {
        let ending = format!(".{name}");
        self.all
            .iter()
            .filter(|field| field.name == name || field.name.ends_with(&ending))
            .collect()
    }

    /// Returns the shortest ending of the field's full name that matches no other field, but at
    /// least `Class.FIELD`.
    fn short_name<'a>(&self, field: &'a Field) -> &'a str {
        field
            .name
            .rmatch_indices('.')
            .skip(1)
            .map(|(dot, _)| &field.name[dot + 1..])
            .find(|name| self.named(name).len() == 1)
            .unwrap_or(&field.name)
    }

    /// Returns a suggested parameter for each numeric or boolean Java field that
    /// [`Self::make_tunable`] would accept.
    pub(super) fn suggestions(&self) -> Result<Space, CourseError> {
        let mut parameters = Vec::<Parameter>::new();
        for field in &self.all {
            let name = self.short_name(field);
            let Some(parameter) = field.suggestion(name) else {
                continue;
            };
            let is_tunable = self.named(name).len() == 1 && field.bind(&parameter).is_ok();
            // Java allows names that a space does not, and names that differ only in case.
            let is_valid = Space::new([parameter.clone()]).is_ok();
            let is_taken = parameters
                .iter()
                .any(|earlier| earlier.name.eq_ignore_ascii_case(name));
            if is_tunable && is_valid && !is_taken {
                parameters.push(parameter);
            }
        }
        Space::new(parameters).map_err(|error| CourseError::Field(error.to_string()))
    }

    /// Compiles a copy of the sources in which the fields that `space` names are parameters.
    ///
    /// Returns `space` with its defaults replaced by the fields' values in the Java source, and the
    /// folder of the compiled classes.
    pub(super) fn make_tunable(self, space: &Space) -> Result<(Space, PathBuf), StartError> {
        let names_a_field = space
            .parameters()
            .iter()
            .any(|parameter| !self.named(&parameter.name).is_empty());
        let refuse = if names_a_field {
            CourseError::Field
        } else {
            CourseError::NoField
        };

        let mut parameters = Vec::new();
        let mut tuned = Vec::new();
        for parameter in space.parameters() {
            let refusal = |reason: &str| refuse(format!("`{}` {reason}", parameter.name));
            let field = self
                .only_field_named(&parameter.name)
                .map_err(|reason| refusal(&reason))?;
            if tuned.contains(&field.number) {
                return Err(refusal("is named twice").into());
            }
            let bound = field
                .bind(parameter)
                .map_err(|reason| refusal(&format!("at {} {reason}", field.place)))?;
            tuned.push(field.number);
            parameters.push(bound);
        }

        let classes = compile_rewritten(self.build, &tuned)?;
        let space =
            Space::new(parameters).map_err(|error| CourseError::Field(error.to_string()))?;
        Ok((space, classes))
    }

    /// Returns the one field that `name` refers to, or an error if there are none or several. The
    /// error's text is a sentence without its subject, so the caller must put `name` before it.
    fn only_field_named(&self, name: &str) -> Result<&Field, String> {
        match self.named(name)[..] {
            [field] => Ok(field),
            [first, second, ..] => Err(format!(
                "may be `{}` or `{}`; write one of them",
                first.name, second.name
            )),
            [] => {
                let known = self.all.iter().map(|field| self.short_name(field));
                Err(format!(
                    "is no field with a literal value in the code that it uses; {}",
                    hint(name, "fields", known)
                ))
            }
        }
    }
}

/// Runs a command of `HostedFields.java` on the targets of `build`, and returns its output folder.
fn run_tool(build: &Build, command: Vec<String>) -> Result<PathBuf, StartError> {
    let mut tool = jvm::command(&build.libraries[0], "HostedFields", &[]);
    tool.extend(command);
    build.run(tool)
}

/// Rewrites the sources so that the fields with the numbers in `tuned` are parameters, compiles
/// them, and returns the folder of the classes.
fn compile_rewritten(mut build: Build, tuned: &[usize]) -> Result<PathBuf, StartError> {
    let mut command = vec!["rewrite".to_owned()];
    command.extend(tuned.iter().map(usize::to_string));
    let rewritten = run_tool(&build, command)?;

    for source in &mut build.sources {
        let path = source.relative_path();
        if let Some(file_number) = build.targets.iter().position(|target| *target == path) {
            source.text = read(&rewritten.join(file_number.to_string()))?;
        }
    }
    build.compile()
}

/// Returns the location `path:line` for a position that `HostedFields.java` reported. `file_number`
/// is an index into the targets of `build`.
fn place_in(build: &Build, file_number: &str, line: &str) -> Option<String> {
    let target = build.targets.get(file_number.parse::<usize>().ok()?)?;
    let source = build
        .sources
        .iter()
        .find(|source| source.relative_path() == *target)?;
    Some(format!("{}:{line}", source.origin.display()))
}

impl Field {
    /// Parses one tab-separated row of the list of fields that `HostedFields.java` writes. That
    /// tool's `list` method describes the columns.
    fn parse(number: usize, row: &str, build: &Build) -> Option<Self> {
        let columns: Vec<&str> = row.split('\t').collect();
        let (&[file, line, name, java_type, usage, literal, value], rest) =
            columns.split_first_chunk()?;
        let place = place_in(build, file, line)?;
        let refusal = match *rest {
            [reason, file, line] => Some(match place_in(build, file, line) {
                Some(cause) if cause != place => format!("{reason}; see {cause}"),
                _ => reason.to_owned(),
            }),
            _ => None,
        };
        Some(Self {
            number,
            name: name.to_owned(),
            java_type: java_type.to_owned(),
            place,
            usage: match usage {
                "assigned" => Usage::Assigned,
                "unused" => Usage::Unused,
                _ => Usage::Read,
            },
            literal: literal.to_owned(),
            value: value.to_owned(),
            refusal,
        })
    }

    /// Returns the largest value that the field can be given, if it has an integer type.
    fn largest_integer(&self) -> Option<i64> {
        let bits = match self.java_type.as_str() {
            "byte" => 7,
            "short" => 15,
            "int" => 31,
            // The Java host reads every number as a double, which is exact up to 53 bits.
            "long" => 53,
            _ => return None,
        };
        Some((1 << bits) - 1)
    }

    /// Returns the largest value that the field can be given, if it is a `float` or a `double`.
    fn largest_real(&self) -> Option<f64> {
        match self.java_type.as_str() {
            // This is how Java writes the largest float. It lies a little above the exact value.
            "float" => Some(3.402_823_5e38),
            "double" => Some(f64::MAX),
            _ => None,
        }
    }

    /// Returns a parameter that ranges from half the field's value to twice that value. A string
    /// gets no suggestion, since its other values cannot be guessed.
    fn suggestion(&self, name: &str) -> Option<Parameter> {
        let mut parameter = if self.java_type == "string" {
            return None;
        } else if self.java_type == "boolean" {
            Parameter::boolean(name, self.value == "true")
        } else if let Some(largest) = self.largest_integer() {
            let value: i64 = self.value.parse().ok()?;
            let half = value / 2;
            let twice = if value == 0 { 4 } else { 2 * value };
            let low = half.min(twice).max(-largest - 1);
            let high = half.max(twice).min(largest);
            Parameter::integer(name, low..=high, value)
        } else {
            let value: f64 = self.value.parse().ok()?;
            let largest = self.largest_real()?;
            let half = value / 2.0;
            let twice = if value == 0.0 { 1.0 } else { 2.0 * value };
            let twice = twice.clamp(-largest, largest);
            Parameter::real(name, half.min(twice)..=half.max(twice), value)
        };

        parameter.is_minor = self.usage != Usage::Read;
        Some(parameter.meaning(match self.usage {
            Usage::Read => self.place.clone(),
            Usage::Assigned => format!("{}, and the player changes it", self.place),
            Usage::Unused => format!("{}, and nothing reads it", self.place),
        }))
    }

    /// Returns `parameter` with this Java field's value as its default, and the field's declaration
    /// as its origin. Fails if the field cannot be tuned as that parameter. The error's text is a
    /// sentence without its subject, so the caller must put the field's name before it.
    fn bind(&self, parameter: &Parameter) -> Result<Parameter, String> {
        if let Some(reason) = &self.refusal {
            return Err(reason.clone());
        }
        let kind = &parameter.kind;
        if !self.holds_every_value_of(kind) {
            return Err(format!(
                "has the type {}, which cannot hold {kind}",
                self.java_type
            ));
        }

        let default = match kind {
            Kind::Choice { labels } => labels
                .iter()
                .find(|label| self.has_value(label))
                .map(|label| Value::Choice(label.clone())),
            _ => parameter.parse(&self.value).ok(),
        };
        let Some(default) = default else {
            return Err(format!(
                "starts at {}, and the space allows only {kind}",
                self.literal
            ));
        };

        let mut bound = parameter.clone();
        bound.default = default;
        bound.origin = Some(self.origin());
        Ok(bound)
    }

    fn holds_every_value_of(&self, kind: &Kind) -> bool {
        match kind {
            Kind::Boolean => self.java_type == "boolean",
            Kind::Choice { .. } if self.java_type == "string" => true,
            Kind::Choice { labels } => labels
                .iter()
                .all(|label| label.parse().is_ok_and(|number| self.holds(number))),
            _ if self.largest_integer().is_some() && !kind.is_whole() => false,
            _ => kind
                .bounds()
                .is_some_and(|(low, high)| self.holds(low) && self.holds(high)),
        }
    }

    /// Returns whether the field's type can hold `number`.
    fn holds(&self, number: f64) -> bool {
        match self.largest_integer() {
            Some(largest) => {
                let range = (-largest - 1) as f64..=largest as f64;
                number.fract() == 0.0 && range.contains(&number)
            }
            None => self
                .largest_real()
                .is_some_and(|largest| number.abs() <= largest),
        }
    }

    /// Returns whether `label`, one option of a choice parameter, equals this Java field's initial
    /// value. Numbers are compared by value, so `1.0` matches the number 1, but not the string "1".
    fn has_value(&self, label: &str) -> bool {
        if self.java_type == "string" {
            return label == self.value;
        }
        match (label.parse::<f64>(), self.value.parse::<f64>()) {
            (Ok(label), Ok(value)) => label.total_cmp(&value).is_eq(),
            _ => false,
        }
    }

    /// Returns the location and text of the field's Java declaration, and a template for a new
    /// value. A report uses them to tell the user how to put a tuned value into the source.
    fn origin(&self) -> Origin {
        let simple_name = self.name.rsplit('.').next().unwrap_or_default();
        let literal_form = match self.java_type.as_str() {
            "float" => "{}f",
            "long" => "{}L",
            "string" => "\"{}\"",
            _ => "{}",
        };
        Origin {
            place: self.place.clone(),
            text: format!("{simple_name} = {}", self.literal),
            form: format!("{simple_name} = {literal_form}"),
        }
    }
}

fn read(file: &Path) -> Result<String, CourseError> {
    fs::read_to_string(file).map_err(|cause| CourseError::Unreadable(file.to_owned(), cause))
}
