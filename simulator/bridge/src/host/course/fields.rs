//! A player's fields as parameters. `HostedFields.java` finds them, and rewrites their uses.

use super::compiler::Build;
use super::{CourseError, java};
use crate::StartError;
use isnork_parameters::{Kind, Origin, Parameter, Space, Value};
use isnork_text::hint;
use std::fs;
use std::path::{Path, PathBuf};

/// A field with a literal value.
#[derive(Debug)]
struct Field {
    /// With its package and classes.
    name: String,
    /// A primitive's name, or `string`.
    kind: String,
    /// `file:line`.
    place: String,
    /// Why it is no setting, if it is none: `assigned`, `unused`, or `label` for a case label.
    role: String,
    literal: String,
    value: String,
}

pub(super) struct Fields {
    /// It wants every source that the player uses.
    build: Build,
    all: Vec<Field>,
}

impl Fields {
    pub(super) fn of(build: &Build, classes: &Path) -> Result<Self, StartError> {
        let (mut build, wanted) = (build.clone(), build.wanted.clone());
        build.want(|it| {
            wanted.contains(&it.place())
                || classes.join(it.place().with_extension("class")).exists()
        });
        let mut fields = Self {
            build,
            all: Vec::new(),
        };
        for line in read(&fields.analyse("")?.join("fields"))?.lines() {
            if let [file, line, name, kind, role, literal, value] =
                line.split('\t').collect::<Vec<_>>()[..]
                && let Some(place) = file
                    .parse()
                    .ok()
                    .and_then(|it: usize| fields.build.wanted.get(it))
                && let Some(source) = fields.build.sources.iter().find(|it| it.place() == *place)
            {
                let [name, kind, role, literal, value] =
                    [name, kind, role, literal, value].map(str::to_owned);
                let place = format!("{}:{line}", source.origin.display());
                fields.all.push(Field {
                    name,
                    kind,
                    place,
                    role,
                    literal,
                    value,
                });
            }
        }
        Ok(fields)
    }

    fn analyse(&self, tuned: &str) -> Result<PathBuf, StartError> {
        let mut tool = java(&self.build.libraries[0], "HostedFields");
        tool.push(tuned.to_owned());
        self.build.run(tool)
    }

    /// Those whose name ends with these parts.
    fn named(&self, name: &str) -> Vec<&Field> {
        let ending = format!(".{name}");
        let fits = |it: &&Field| it.name == name || it.name.ends_with(&ending);
        self.all.iter().filter(fits).collect()
    }

    /// `Class.FIELD`, with as much before it as tells it apart.
    fn short_name<'a>(&self, field: &'a Field) -> &'a str {
        let starts = field.name.rmatch_indices('.').skip(1);
        let mut names = starts.map(|(dot, _)| &field.name[dot + 1..]);
        names
            .find(|it| self.named(it).len() == 1)
            .unwrap_or(&field.name)
    }

    pub(super) fn suggestions(&self) -> Result<Space, CourseError> {
        let mut parameters = Vec::<Parameter>::new();
        for field in self.all.iter().filter(|it| it.role != "label") {
            let name = self.short_name(field);
            let is_new = |it: &Parameter| !it.name.eq_ignore_ascii_case(name);
            let suggested = field
                .suggestion(name)
                .filter(|_| parameters.iter().all(is_new));
            // Java allows names that a space does not.
            parameters.extend(suggested.filter(|it| Space::new([it.clone()]).is_ok()));
        }
        Space::new(parameters).map_err(|error| CourseError::Field(error.to_string()))
    }

    /// The space with the source's values as its defaults, and the classes that read it.
    pub(super) fn make_variable(mut self, space: &Space) -> Result<(Space, PathBuf), StartError> {
        let (mut parameters, mut tuned) = (Vec::new(), Vec::new());
        let is_known = |it: &Parameter| !self.named(&it.name).is_empty();
        let refuse = match space.parameters().iter().any(is_known) {
            true => CourseError::Field,
            false => CourseError::NoField,
        };
        for parameter in space.parameters() {
            let name = &parameter.name;
            let declared = match self.named(name)[..] {
                [field] if tuned.contains(&&*field.name) => Err("is named twice".to_owned()),
                [field] => {
                    tuned.push(&*field.name);
                    (field.declare(parameter)).map_err(|why| format!("at {} {why}", field.place))
                }
                [a, b, ..] => Err(format!(
                    "may be `{}` or `{}`; write one of them",
                    a.name, b.name
                )),
                [] => Err(format!(
                    "is no field with a literal value in the code that it uses; {}",
                    hint(
                        name,
                        "fields",
                        self.all.iter().map(|it| self.short_name(it))
                    )
                )),
            };
            parameters.push(declared.map_err(|why| refuse(format!("`{name}` {why}")))?);
        }
        let rewritten = self.analyse(&tuned.join(","))?;
        for source in &mut self.build.sources {
            if let Some(file) = self
                .build
                .wanted
                .iter()
                .position(|it| *it == source.place())
            {
                source.text = read(&rewritten.join(file.to_string()))?;
            }
        }
        let classes = self.build.compile().map_err(|error| match error {
            StartError::Course(CourseError::Compile(said)) => CourseError::Field(format!(
                "Java needs one of the space's fields to be constant:\n{said}"
            ))
            .into(),
            other => other,
        })?;
        let space =
            Space::new(parameters).map_err(|error| CourseError::Field(error.to_string()))?;
        Ok((space, classes))
    }
}

impl Field {
    /// The largest value of a whole type that a message carries exactly.
    fn largest(&self) -> Option<i64> {
        let types = [("byte", 7), ("short", 15), ("int", 31), ("long", 53)];
        let (_, bits) = types.iter().find(|it| it.0 == self.kind)?;
        Some((1 << bits) - 1)
    }

    /// From half its value to twice that.
    fn suggestion(&self, name: &str) -> Option<Parameter> {
        let mut parameter = match (self.value.parse::<f64>(), self.largest()) {
            _ if self.kind == "boolean" => Parameter::boolean(name, self.value == "true"),
            (Ok(_), Some(largest)) => {
                let value = self.value.parse::<i64>().ok()?.clamp(-largest - 1, largest);
                let (half, twice) = (value / 2, if value == 0 { 4 } else { 2 * value });
                let bounds = half.min(twice).max(-largest - 1)..=half.max(twice).min(largest);
                Parameter::integer(name, bounds, value)
            }
            (Ok(value), None) if self.kind != "string" => {
                let (half, twice) = (value / 2.0, if value == 0.0 { 1.0 } else { 2.0 * value });
                Parameter::real(name, half.min(twice)..=half.max(twice), value)
            }
            _ => return None,
        };
        parameter.is_minor = !self.role.is_empty();
        Some(parameter.meaning(match &*self.role {
            "assigned" => format!("{}, and the player changes it", self.place),
            "unused" => format!("{}, and nothing reads it", self.place),
            _ => self.place.clone(),
        }))
    }

    fn declare(&self, parameter: &Parameter) -> Result<Parameter, String> {
        if self.role == "label" {
            return Err("is a `case` label, which Java needs to be constant".to_owned());
        }
        let holds = |number: f64| match self.largest() {
            Some(largest) => number.fract() == 0.0 && (number + 0.5).abs() <= largest as f64 + 0.5,
            None => self.kind != "boolean" && self.kind != "string",
        };
        let fits = match (&parameter.kind, parameter.kind.bounds()) {
            (Kind::Boolean, _) => self.kind == "boolean",
            (Kind::Choice { labels }, _) => {
                self.kind == "string" || labels.iter().all(|it| it.parse().is_ok_and(holds))
            }
            (kind, bounds) => {
                bounds.is_some_and(|(low, high)| holds(low) && holds(high))
                    && (kind.is_whole() || self.largest().is_none())
            }
        };
        if !fits {
            return Err(format!(
                "has the type {}, which cannot hold {}",
                self.kind, parameter.kind
            ));
        }
        let is_same = |it: &&String| {
            **it == self.value
                || it
                    .parse::<f64>()
                    .is_ok_and(|it| self.value.parse() == Ok(it))
        };
        let default = match &parameter.kind {
            Kind::Choice { labels } => labels.iter().find(is_same).cloned().map(Value::Choice),
            _ => parameter.parse(&self.value).ok(),
        };
        let mut parameter = parameter.clone();
        parameter.default = default.ok_or_else(|| {
            format!(
                "starts at {}, and the space allows only {}",
                self.literal, parameter.kind
            )
        })?;
        let own = self.name.rsplit('.').next().unwrap_or_default();
        let form = match &*self.kind {
            "float" => "{}f",
            "long" => "{}L",
            "string" => "\"{}\"",
            _ => "{}",
        };
        parameter.origin = Some(Origin {
            place: self.place.clone(),
            text: format!("{own} = {}", self.literal),
            form: format!("{own} = {form}"),
        });
        Ok(parameter)
    }
}

fn read(file: &Path) -> Result<String, CourseError> {
    fs::read_to_string(file).map_err(|cause| CourseError::Unreadable(file.to_owned(), cause))
}
