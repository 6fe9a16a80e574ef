//! Turns `--strategy`, `--entry`, `--params` and `--set` into candidates.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use isnork_parameters::{Error as ParameterError, Features, Values};
use isnork_runs::Candidate;
use serde::{Deserialize, Serialize};

use crate::Monitor;

/// How the names start that hold a command or a path.
const EXTERNAL: [&str; 2] = ["exec:", "course:"];

/// Applies `--params` and then each `--set` to one strategy's values. Their cases may test only
/// `features`.
pub fn adjust(
    values: &mut Values,
    params: Option<&Path>,
    set: &[String],
    features: &Features,
) -> anyhow::Result<()> {
    if let Some(file) = params {
        values.apply_file(file)?;
        values
            .check_features(features)
            .with_context(|| file.display().to_string())?;
    }
    refuse_repeats(set)?;
    set.iter()
        .try_for_each(|assignment| values.assign(assignment))
        .context("--set")
}

/// Refuses two different `NAME=VALUE` for one name, since only the last would count.
pub(crate) fn refuse_repeats(assignments: &[impl AsRef<str>]) -> anyhow::Result<()> {
    let mut given = HashMap::new();
    for (name, value) in assignments
        .iter()
        .filter_map(|it| it.as_ref().split_once('='))
    {
        let (name, value) = (name.trim(), value.trim());
        if let Some(first) = given
            .insert(name.to_lowercase(), value)
            .filter(|&first| first != value)
        {
            bail!(
                "`{name}` is given twice, as `{first}` and as `{value}`; keep one, or compare values with `scan --vary`"
            );
        }
    }
    Ok(())
}

/// An entry as it is typed, or as a roster lists it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Entry {
    pub label: String,
    pub strategy: String,
    pub params: Option<PathBuf>,
    /// `NAME=VALUE`, after any file.
    pub set: Vec<String>,
    pub folder: Option<PathBuf>,
    pub muted: bool,
    /// For a roster's entry, what it may read beside its own files.
    pub allow: Option<Vec<PathBuf>>,
}

impl Entry {
    pub fn new(label: &str, strategy: &str) -> Self {
        Self {
            label: label.to_owned(),
            strategy: strategy.to_owned(),
            ..Self::default()
        }
    }

    /// The entry, as yet without values.
    pub fn candidate(&self) -> Candidate {
        let mut candidate = Candidate::new(&self.strategy, Values::default()).labelled(&self.label);
        candidate.folder.clone_from(&self.folder);
        (candidate.is_submitted, candidate.readable) = (self.allow.is_some(), self.allow.clone());
        candidate
            .switches
            .extend(self.muted.then(|| ("muted".to_owned(), true)));
        candidate
    }

    pub fn is_external(&self) -> bool {
        EXTERNAL.iter().any(|it| self.strategy.starts_with(it))
    }

    /// Names the entry in an error, unless its strategy's name does that.
    pub fn blame(&self, error: anyhow::Error) -> anyhow::Error {
        match self.label == self.strategy {
            true => error,
            false => error.context(format!("for `{}`", self.label)),
        }
    }

    /// Reads `LABEL=STRATEGY@PARAMS`, of which only the strategy is needed.
    pub fn parse(text: &str) -> anyhow::Result<Self> {
        let is_external = |name: &str| EXTERNAL.iter().any(|prefix| name.starts_with(prefix));
        let (label, rest) = match text.split_once('=') {
            Some((label, rest)) if !is_external(text) => (label.trim(), rest.trim()),
            _ => (text, text),
        };
        // A command may hold an `@` of its own.
        let is_file =
            |path: &str| path.to_lowercase().ends_with(".toml") || Path::new(path).is_file();
        let at = match is_external(rest) {
            true => unquoted(rest, '@').find(|&at| is_file(&rest[at + 1..])),
            false => rest.find('@'),
        };
        let (strategy, params) = at.map_or((rest, None), |at| {
            (rest[..at].trim(), Some(&rest[at + 1..]))
        });
        if label.is_empty() || strategy.is_empty() || params == Some("") {
            bail!("`{text}` is not of the form LABEL=STRATEGY[@PARAMS]");
        }
        Ok(Self {
            params: params.map(PathBuf::from),
            ..Self::new(label, strategy)
        })
    }
}

/// An entry as an option gives it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum Given {
    Typed(String),
    Parts(Entry),
}

impl From<String> for Given {
    fn from(text: String) -> Self {
        Self::Typed(text)
    }
}

impl Given {
    /// The entry, which a label alone may pick from those `known`.
    pub fn entry<'a>(&self, mut known: impl Iterator<Item = &'a Entry>) -> anyhow::Result<Entry> {
        match self {
            Self::Typed(text) => known
                .find(|it| it.label == *text)
                .cloned()
                .map_or_else(|| Entry::parse(text), Ok),
            Self::Parts(entry) => Ok(entry.clone()),
        }
    }
}

/// The names in a comma list. A comma in quotes belongs to a command.
pub(crate) fn split_list(list: &str) -> Vec<&str> {
    let mut from = 0;
    let ends = unquoted(list, ',').chain([list.len()]);
    ends.map(|end| list[std::mem::replace(&mut from, end + 1)..end].trim())
        .collect()
}

fn unquoted(text: &str, wanted: char) -> impl Iterator<Item = usize> {
    let mut open_quote = None;
    text.char_indices().filter_map(move |(index, c)| {
        match (open_quote, c) {
            (None, '"' | '\'') => open_quote = Some(c),
            (Some(quote), _) if quote == c => open_quote = None,
            _ => {}
        }
        (c == wanted && open_quote.is_none()).then_some(index)
    })
}

/// Applies an option to each candidate that has the parameters it names. With `must_fit`, at least
/// one must.
pub(crate) fn apply_to_those_it_fits<'a>(
    option: &str,
    candidates: impl Iterator<Item = &'a mut Candidate>,
    must_fit: bool,
    monitor: &Monitor,
    apply: impl Fn(&mut Values) -> Result<(), ParameterError>,
) -> anyhow::Result<()> {
    let (mut has_fitted, mut misfits) = (false, Vec::new());
    for candidate in candidates {
        has_fitted |= candidate.problem.is_some();
        match apply(&mut candidate.values) {
            Ok(()) => has_fitted = true,
            Err(error) if names_a_stranger(&error) => misfits.push((&*candidate, error)),
            Err(error) => bail!("for `{}`: {error}", candidate.label),
        }
    }
    if must_fit && !has_fitted {
        // The strategy with the most parameters is the likeliest to have been meant.
        match misfits
            .iter()
            .max_by_key(|(misfit, _)| misfit.values.space().len())
        {
            Some((candidate, error)) => bail!("for `{}`: {error}", candidate.label),
            None => bail!("{option} applies to nothing, since every entry has its own file"),
        }
    }
    for (candidate, _) in misfits
        .iter()
        .filter(|(misfit, _)| !misfit.values.space().is_empty())
    {
        monitor.warn(format!(
            "{option} is not applied to `{}`, which has other parameters",
            candidate.label
        ));
    }
    Ok(())
}

fn names_a_stranger(error: &ParameterError) -> bool {
    match error {
        ParameterError::Line { problem, .. } => names_a_stranger(problem),
        other => matches!(other, ParameterError::Unknown { .. }),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn entries_split_into_label_strategy_and_file() {
        for (text, label, strategy, params) in [
            ("pod", "pod", "pod", None),
            ("new=pod@a=b@c.toml", "new", "pod", Some("a=b@c.toml")),
            (
                "exec:run --level=2",
                "exec:run --level=2",
                "exec:run --level=2",
                None,
            ),
            ("me=exec:ssh a@b play", "me", "exec:ssh a@b play", None),
            (
                "me=exec:ssh 'a@b' play@best.toml",
                "me",
                "exec:ssh 'a@b' play",
                Some("best.toml"),
            ),
        ] {
            assert_eq!(
                Entry::parse(text).unwrap(),
                Entry {
                    params: params.map(PathBuf::from),
                    ..Entry::new(label, strategy)
                }
            );
        }
        assert!(
            ["=pod", "a=", "a=pod@"]
                .iter()
                .all(|text| Entry::parse(text).is_err())
        );
    }

    #[test]
    fn lists_split_outside_quotes() {
        assert_eq!(
            split_list("pod, exec:run '1,2',idle"),
            ["pod", "exec:run '1,2'", "idle"]
        );
    }
}
