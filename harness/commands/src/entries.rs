//! Entries as users give them, and the application of `--params` and `--set` to their values.
//!
//! An entry names a strategy and says where its values come from. The `lineup` module turns entries
//! into candidates, which hold the values themselves.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use isnork_parameters::{Error as ParameterError, Features, Values};
use isnork_runs::Candidate;
use isnork_text::spelling::{either, option};
use serde::{Deserialize, Deserializer, Serialize};

use crate::{About, Applicant, Monitor};

/// Applies a parameter file and then each `NAME=VALUE` in `set` to one strategy's `values`. Fails
/// if a case in the file tests a feature that is not in `features`.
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
    for assignment in set {
        values.assign(assignment).with_context(|| option("--set"))?;
    }
    Ok(())
}

/// Fails if two `NAME=VALUE` assignments give one name different values. Otherwise the last would
/// silently override the first.
pub(crate) fn refuse_repeats(assignments: &[impl AsRef<str>]) -> anyhow::Result<()> {
    let mut given = HashMap::new();
    for assignment in assignments {
        let Some((name, value)) = assignment.as_ref().split_once('=') else {
            continue;
        };
        let (name, value) = (name.trim(), value.trim());
        if let Some(first) = given.insert(name.to_lowercase(), value)
            && first != value
        {
            bail!(
                "`{name}` is given twice, as `{first}` and as `{value}`; keep one, or compare values with `{}`",
                either("scan --vary", "scan(vary=...)")
            );
        }
    }
    Ok(())
}

/// One participant in a run, as the command line or a roster describes it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Entry {
    /// The entry's name in the results.
    pub label: String,
    /// The name of a built-in strategy, or the command or path of an external program.
    pub strategy: String,
    /// The entry's own parameter file.
    pub params: Option<PathBuf>,
    /// `NAME=VALUE` assignments, which are applied after any parameter file.
    pub set: Vec<String>,
    /// The working folder of the entry's program.
    pub folder: Option<PathBuf>,
    /// Whether the entry is the user's own or a submission.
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

/// Whether an entry is the user's own or was submitted by somebody else.
///
/// A run's folder stores the origin as the list of allowed paths, which is `null` for the user's
/// own entry.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Option<Vec<PathBuf>>", into = "Option<Vec<PathBuf>>")]
pub(crate) enum Origin {
    /// The user named the entry in an option.
    #[default]
    Own,
    /// A roster lists the entry, so it is somebody else's work and the game may confine it.
    Submitted {
        /// The paths that the entry may read in addition to its own files.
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

    /// Returns the [`Applicant`] from which the game decides whether to trust this entry.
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

    /// Returns whether the entry is an [external program](About::is_program).
    pub fn is_program(&self, game: &About) -> bool {
        (game.is_program)(&self.strategy)
    }

    /// Adds the entry's label to `error`. If the label is just the strategy's name, the error is
    /// returned unchanged, because it names the strategy already.
    pub fn name_in_error(&self, error: anyhow::Error) -> anyhow::Error {
        if self.label == self.strategy {
            error
        } else {
            error.context(format!("for `{}`", self.label))
        }
    }

    /// Parses `LABEL=STRATEGY@PARAMS`. The label and the parameter file are optional. Without a
    /// label, the whole text becomes the label.
    pub fn parse(text: &str, game: &About) -> anyhow::Result<Self> {
        let is_program = game.is_program;
        let (label, rest) = match text.split_once('=') {
            Some((label, rest)) if !is_program(text) => (label.trim(), rest.trim()),
            _ => (text, text),
        };

        // A program's command may itself contain `@`, as in `ssh user@host`. In a command, `@` is
        // therefore a separator only if a parameter file follows it.
        let is_file =
            |path: &str| path.to_lowercase().ends_with(".toml") || Path::new(path).is_file();
        let at = if is_program(rest) {
            unquoted_positions(rest, '@')
                .into_iter()
                .find(|&at| is_file(&rest[at + 1..]))
        } else {
            rest.find('@')
        };
        let (strategy, params) = match at {
            Some(at) => (rest[..at].trim(), Some(&rest[at + 1..])),
            None => (rest, None),
        };

        if label.is_empty() || strategy.is_empty() || params == Some("") {
            bail!("`{text}` is not of the form LABEL=STRATEGY[@PARAMS]");
        }
        Ok(Self {
            params: params.map(PathBuf::from),
            ..Self::new(label, strategy)
        })
    }
}

/// An entry as an option such as `--entry` gives it: either unparsed text or separate fields.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub(crate) enum GivenEntry {
    /// Text from a command line, which is parsed once the game is known.
    Typed(String),
    /// An entry whose fields were given separately, for example from Python.
    Parts(Entry),
}

impl From<String> for GivenEntry {
    fn from(text: String) -> Self {
        Self::Typed(text)
    }
}

impl GivenEntry {
    /// Returns the entry that this value describes. If the text is exactly the label of a `known`
    /// entry, returns that entry.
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

/// Splits a comma-separated list of strategies. A comma inside quotes is part of a program's
/// command, and does not split the list.
pub(crate) fn split_list(list: &str) -> Vec<&str> {
    let mut names = Vec::new();
    let mut start = 0;
    for comma in unquoted_positions(list, ',') {
        names.push(list[start..comma].trim());
        start = comma + 1;
    }
    names.push(list[start..].trim());
    names
}

/// Returns the byte positions at which `wanted` occurs outside single or double quotes.
fn unquoted_positions(text: &str, wanted: char) -> Vec<usize> {
    let mut positions = Vec::new();
    let mut open_quote = None;
    for (index, character) in text.char_indices() {
        match open_quote {
            None if character == '"' || character == '\'' => open_quote = Some(character),
            None if character == wanted => positions.push(index),
            Some(quote) if character == quote => open_quote = None,
            _ => {}
        }
    }
    positions
}

/// What to do if `--params` or `--set` applies to none of the entries.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum IfUnused {
    /// Return an error, because the user has probably mistyped a name.
    Fail,
    /// Continue as if the option had not been given.
    Continue,
}

/// Applies `--params` or `--set` to every candidate that has the parameters that the option names.
///
/// `apply` changes one candidate's values, and `option` names the option in messages. A candidate
/// that has other parameters is skipped with a warning.
pub(crate) fn apply_shared_option<'a>(
    option: &str,
    candidates: impl Iterator<Item = &'a mut Candidate>,
    if_unused: IfUnused,
    monitor: &Monitor,
    apply: impl Fn(&mut Values) -> Result<(), ParameterError>,
) -> anyhow::Result<()> {
    let mut is_used = false;
    let mut skipped = Vec::new();
    for candidate in candidates {
        // An entry that does not start may be the one that the option was meant for.
        is_used |= candidate.problem.is_some();
        match apply(&mut candidate.values) {
            Ok(()) => is_used = true,
            Err(error) if is_unknown_parameter(&error) => skipped.push((&*candidate, error)),
            Err(error) => bail!("for `{}`: {error}", candidate.label),
        }
    }

    if !is_used && if_unused == IfUnused::Fail {
        // The strategy with the most parameters is the likeliest to have been meant.
        let likeliest = skipped
            .iter()
            .max_by_key(|(candidate, _)| candidate.values.space().len());
        match likeliest {
            Some((candidate, error)) => bail!("for `{}`: {error}", candidate.label),
            None => bail!("{option} applies to nothing, since every entry has its own file"),
        }
    }

    for (candidate, _) in skipped {
        if !candidate.values.space().is_empty() {
            monitor.warn(format!(
                "{option} is not applied to `{}`, which has other parameters",
                candidate.label
            ));
        }
    }
    Ok(())
}

/// Returns whether `error` is about a parameter that the strategy does not have.
fn is_unknown_parameter(error: &ParameterError) -> bool {
    match error {
        ParameterError::Line { problem, .. } => is_unknown_parameter(problem),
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
        for text in ["=fast", "a=", "a=fast@"] {
            assert!(Entry::parse(text, &GAME).is_err(), "{text}");
        }
    }

    #[test]
    fn lists_split_outside_quotes() {
        assert_eq!(
            split_list("fast, shell:run '1,2',idle"),
            ["fast", "shell:run '1,2'", "idle"]
        );
    }
}
