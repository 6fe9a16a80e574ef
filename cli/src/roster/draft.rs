//! Writes the text of a roster, with a comment and a warning wherever the instructor has to decide.

use std::collections::HashSet;
use std::path::Path;

use isnork_text::quoted;

use super::files::{has_extension, with_slashes};
use super::{EntryPoint, Submission};

/// The strategy of an entry for which no player was found. It names no program, so the team stays in
/// the results as one that did not start.
const NO_PLAYER: &str = "exec:./no-player-was-found";

/// A roster that is being written.
pub(super) struct Draft {
    pub text: String,
    pub warnings: Vec<String>,
    labels: HashSet<String>,
}

impl Draft {
    pub fn new() -> Self {
        Self {
            text: "# The paths start in the folder where `isnork roster` ran, so keep this file there.\n\n"
                .to_owned(),
            warnings: Vec::new(),
            labels: HashSet::new(),
        }
    }

    /// Notes a file that lies beside the teams' subfolders, and may be a submission.
    pub fn add_loose_file(&mut self, file: &Path) {
        let file = with_slashes(file);
        self.warn(&format!(
            "{file} is in no subfolder, so it has no entry. If it is a submission, move or unpack it into a subfolder."
        ));
        self.text.push('\n');
    }

    /// Adds the entry of a submission, whose likeliest entry point must come first.
    pub fn add_entry(&mut self, submission: &Submission) {
        self.text += "[[entry]]\n";
        let label = self.free_label(&submission.name);
        self.text += &format!("label = {}\n", quoted(&label));

        let chosen = submission.entry_points.first();
        self.text += &keys(submission, chosen);
        match submission.entry_points.as_slice() {
            [] => self.explain_missing_player(&label, submission),
            [_] => {}
            [chosen, others @ ..] => self.list_alternatives(&label, submission, chosen, others),
        }

        let is_expressible = submission.folder.to_str().is_some()
            && !submission
                .name
                .contains(|character: char| character.is_control() || character == '\\');
        if !is_expressible {
            self.warn(&format!(
                "`{label}` will not start, because a roster cannot spell the name of its folder. Rename the folder."
            ));
        }
        self.text.push('\n');
    }

    /// Returns a label that no earlier entry has. A roster ignores the spaces around a label, so two
    /// subfolders can want the same label.
    fn free_label(&mut self, name: &str) -> String {
        let name = printable(name);
        let wanted = match name.trim() {
            "" => "unnamed",
            trimmed => trimmed,
        };

        let mut label = wanted.to_owned();
        let mut number = 1;
        while !self.labels.insert(label.clone()) {
            number += 1;
            label = format!("{wanted} ({number})");
        }
        if number > 1 {
            self.warn(&format!(
                "Another entry is called `{wanted}`, so this one is `{label}`."
            ));
        }
        label
    }

    fn explain_missing_player(&mut self, label: &str, submission: &Submission) {
        let advice = match submission.archives.first() {
            Some(archive) => {
                let archive = with_slashes(&submission.folder.join(archive));
                format!("Unpack {archive}, and draft the roster again.")
            }
            None => "If there is a player, write its `strategy` in the roster.".to_owned(),
        };
        self.warn(&format!(
            "`{label}` has no Python or Java player that could be found, so it will not start. {advice}"
        ));
    }

    fn list_alternatives(
        &mut self,
        label: &str,
        submission: &Submission,
        chosen: &EntryPoint,
        others: &[EntryPoint],
    ) {
        let other_names: Vec<String> = others.iter().map(describe).collect();
        self.warn(&format!(
            "`{label}` has several players. Make sure that the team meant {}, and not {}.",
            describe(chosen),
            other_names.join(" or ")
        ));
        for other in others {
            self.text += "#\n";
            for line in keys(submission, Some(other)).lines() {
                self.text += &format!("# {line}\n");
            }
        }
    }

    /// Adds a warning, and the same words as a comment at the end of the roster.
    fn warn(&mut self, message: &str) {
        let message = printable(message);
        self.text += &format!("# {message}\n");
        self.warnings.push(message);
    }
}

/// Returns the lines of an entry that say what is played, and where.
fn keys(submission: &Submission, entry_point: Option<&EntryPoint>) -> String {
    let strategy = entry_point.map_or(NO_PLAYER, |entry_point| &entry_point.strategy);
    let mut lines = format!("strategy = {}\n", quoted(&printable(strategy)));

    let whole = path_value(&submission.folder);
    match entry_point.map(|entry_point| &entry_point.working_folder) {
        Some(inner) if !inner.as_os_str().is_empty() => {
            let folder = path_value(&submission.folder.join(inner));
            lines += &format!("folder = {folder}\nallow = [{whole}]\n");
        }
        _ => lines += &format!("folder = {whole}\n"),
    }
    lines
}

/// Returns a folder's path as a TOML string that the roster's reader takes for the same folder.
fn path_value(folder: &Path) -> String {
    let mut text = printable(&with_slashes(folder));
    // The reader trims the value, and takes `~` for the home folder.
    if text.starts_with(|first: char| first.is_whitespace() || first == '~') {
        text.insert_str(0, "./");
    }
    if text.ends_with(char::is_whitespace) {
        text.push('/');
    }
    quoted(&text)
}

/// Names an entry point by its file, and also by its class if the file is a jar.
fn describe(entry_point: &EntryPoint) -> String {
    let file = with_slashes(&entry_point.file);
    match &entry_point.class {
        Some(class) if has_extension(&entry_point.file, "jar") => {
            format!("{class} in {file}")
        }
        _ => file,
    }
}

/// Replaces control characters. The teams choose their files' names, and a line break in a name could
/// otherwise end a comment and add keys to the roster.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}
