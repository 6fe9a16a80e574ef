//! Turns `--strategy`, `--entry`, `--params` and `--set` into candidates.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use isnork_parameters::{Error as ParameterError, Features, Values};
use isnork_runs::Candidate;
use serde::{Deserialize, Deserializer, Serialize};

use crate::{About, Applicant, Monitor};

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
    #[serde(rename = "allow")]
    pub origin: Origin,
    /// The game's [switches](About::switches) that are on for this entry. Every value is `true`.
    #[serde(flatten, deserialize_with = "switches_that_are_on")]
    pub switches: BTreeMap<String, bool>,
}

/// Reads an entry's switches, and drops those that are off so that equal entries compare equal.
fn switches_that_are_on<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<BTreeMap<String, bool>, D::Error> {
    let mut switches = BTreeMap::<String, bool>::deserialize(deserializer)?;
    switches.retain(|_, is_on| *is_on);
    Ok(switches)
}

/// Whose work an entry is.
///
/// A run's folder stores this as the list of allowed paths, which is `null` for the user's own entry.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Option<Vec<PathBuf>>", into = "Option<Vec<PathBuf>>")]
pub(crate) enum Origin {
    /// The user named the entry in an option.
    #[default]
    Own,
    /// A roster lists the entry, so it is somebody else's work and the game may confine it.
    Submitted {
        /// The paths that the entry may read beside its own files.
        allowed: Vec<PathBuf>,
    },
}

impl From<Option<Vec<PathBuf>>> for Origin {
    fn from(stored: Option<Vec<PathBuf>>) -> Self {
        match stored {
            None => Self::Own,
            Some(allowed) => Self::Submitted { allowed },
        }
    }
}

impl From<Origin> for Option<Vec<PathBuf>> {
    fn from(origin: Origin) -> Self {
        match origin {
            Origin::Own => None,
            Origin::Submitted { allowed } => Some(allowed),
        }
    }
}

impl Entry {
    pub fn new(label: &str, strategy: &str) -> Self {
        Self {
            label: label.to_owned(),
            strategy: strategy.to_owned(),
            ..Self::default()
        }
    }

    /// Returns the entry in the form in which the game decides its rights.
    pub fn applicant(&self) -> Applicant {
        let mut candidate = Candidate::new(&self.strategy, Values::default()).labelled(&self.label);
        candidate.folder.clone_from(&self.folder);
        candidate.switches.clone_from(&self.switches);

        let allowed = match &self.origin {
            Origin::Own => Vec::new(),
            Origin::Submitted { allowed } => {
                candidate.is_submitted = true;
                allowed.clone()
            }
        };
        Applicant { candidate, allowed }
    }

    /// Returns whether the entry is an [outside program](About::is_program).
    pub fn is_program(&self, game: &About) -> bool {
        (game.is_program)(&self.strategy)
    }

    /// Names the entry in an error, unless its strategy's name does that.
    pub fn blame(&self, error: anyhow::Error) -> anyhow::Error {
        match self.label == self.strategy {
            true => error,
            false => error.context(format!("for `{}`", self.label)),
        }
    }

    /// Reads `LABEL=STRATEGY@PARAMS`, of which only the strategy is needed.
    pub fn parse(text: &str, game: &About) -> anyhow::Result<Self> {
        let is_program = game.is_program;
        let (label, rest) = match text.split_once('=') {
            Some((label, rest)) if !is_program(text) => (label.trim(), rest.trim()),
            _ => (text, text),
        };
        // A command may hold an `@` of its own.
        let is_file =
            |path: &str| path.to_lowercase().ends_with(".toml") || Path::new(path).is_file();
        let at = if is_program(rest) {
            unquoted(rest, '@').find(|&at| is_file(&rest[at + 1..]))
        } else {
            rest.find('@')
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
    /// Returns the entry. A label alone picks the entry with that label from those that are `known`.
    pub fn entry<'a>(
        &self,
        known: impl IntoIterator<Item = &'a Entry>,
        game: &About,
    ) -> anyhow::Result<Entry> {
        match self {
            Self::Typed(text) => match known.into_iter().find(|entry| entry.label == *text) {
                Some(entry) => Ok(entry.clone()),
                None => Entry::parse(text, game),
            },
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

    const GAME: About = About {
        is_program: |name| name.starts_with("shell:"),
        ..About::of_one("", &["fast"])
    };

    #[test]
    fn a_stored_entry_keeps_its_origin_and_its_switches() {
        let read = |json| serde_json::from_str::<Entry>(json).unwrap();
        assert_eq!(
            read(r#"{"label": "a", "strategy": "fast", "blind": false, "allow": null}"#),
            Entry::new("a", "fast")
        );

        let submitted = read(r#"{"label": "a", "strategy": "fast", "blind": true, "allow": []}"#);
        let candidate = submitted.applicant().candidate;
        assert!(candidate.is_submitted);
        assert!(candidate.switched_on().eq(["blind"]));

        let written = serde_json::to_value(&submitted).unwrap();
        assert_eq!(written["blind"], true);
        assert_eq!(written["allow"], serde_json::json!([]));
    }

    #[test]
    fn entries_split_into_label_strategy_and_file() {
        for (text, label, strategy, params) in [
            ("fast", "fast", "fast", None),
            ("new=fast@a=b@c.toml", "new", "fast", Some("a=b@c.toml")),
            (
                "shell:run --level=2",
                "shell:run --level=2",
                "shell:run --level=2",
                None,
            ),
            ("me=shell:ssh a@b play", "me", "shell:ssh a@b play", None),
            (
                "me=shell:ssh 'a@b' play@best.toml",
                "me",
                "shell:ssh 'a@b' play",
                Some("best.toml"),
            ),
        ] {
            assert_eq!(
                Entry::parse(text, &GAME).unwrap(),
                Entry {
                    params: params.map(PathBuf::from),
                    ..Entry::new(label, strategy)
                }
            );
        }
        assert!(
            ["=fast", "a=", "a=fast@"]
                .iter()
                .all(|text| Entry::parse(text, &GAME).is_err())
        );
    }

    #[test]
    fn lists_split_outside_quotes() {
        assert_eq!(
            split_list("fast, shell:run '1,2',idle"),
            ["fast", "shell:run '1,2'", "idle"]
        );
    }
}
