//! `isnork roster`, which drafts a roster from a folder of submissions.
//!
//! The command only reads the teams' files, and runs none of their code. [`python`] and [`java`] list
//! the entry points in a submission, [`choice`] orders them, and [`draft`] writes the roster's text.

mod choice;
mod draft;
mod files;
mod imports;
mod java;
mod python;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use isnork_commands::terminal::output;

use self::draft::Draft;

/// Expands to the initialiser of a static regular expression.
macro_rules! pattern {
    ($text:literal) => {
        std::sync::LazyLock::new(|| regex::Regex::new($text).expect("the pattern is valid"))
    };
}

use pattern;

/// Draft a roster from a folder of submissions, and find each team's player
#[derive(clap::Args)]
#[command(after_help = "Examples:
  isnork roster submissions > roster.toml
  isnork tournament --roster roster.toml --check

The roster's paths start in the current folder, so save the roster there. No submission is run.")]
pub struct Args {
    /// The folder that has a subfolder for each team
    folder: PathBuf,
}

/// One team's subfolder, and the players that it holds.
struct Submission {
    /// The subfolder, as seen from the current folder.
    folder: PathBuf,
    /// The subfolder's name.
    name: String,
    entry_points: Vec<EntryPoint>,
    /// The archives in the subfolder, as seen from there. They may hold a player that was not found.
    archives: Vec<PathBuf>,
}

/// A file at which a player starts. Its paths are relative to the submission's folder.
struct EntryPoint {
    file: PathBuf,
    /// The full name of the Java class, or `None` for a Python player.
    class: Option<String>,
    /// The contents of the file, or of the class if the file is a jar.
    code: String,
    /// The player, written as in `--strategy`.
    strategy: String,
    /// The folder in which the player must run. The paths in `strategy` start there.
    working_folder: PathBuf,
}

/// Prints the roster, and a warning for each thing in it that the instructor should look at.
pub fn run(args: &Args) -> anyhow::Result<()> {
    let (subfolders, loose_files) = list(&args.folder)?;
    ensure!(
        !subfolders.is_empty(),
        "{} has no subfolders; give each team a subfolder, and unpack any archive into it",
        args.folder.display()
    );

    let mut submissions: Vec<Submission> = subfolders.into_iter().map(Submission::read).collect();
    choice::put_likeliest_first(&mut submissions);

    let mut draft = Draft::new();
    for file in loose_files {
        // An archive that has been unpacked beside itself needs no mention.
        let is_unpacked = file.with_extension("").is_dir();
        if files::is_code(&file) || (files::is_archive(&file) && !is_unpacked) {
            draft.add_loose_file(&file);
        }
    }
    for submission in &submissions {
        draft.add_entry(submission);
    }

    for warning in &draft.warnings {
        output::warn(warning);
    }
    output::print(draft.text.trim_end())
}

/// Returns the teams' subfolders of `folder`, and the files beside them. Both lists are sorted.
fn list(folder: &Path) -> anyhow::Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder)
        .and_then(|items| items.map(|item| Ok(item?.path())).collect())
        .with_context(|| format!("cannot read the folder {}", folder.display()))?;
    paths.retain(|path| !files::is_clutter(path));
    paths.sort();
    Ok(paths.into_iter().partition(|path| path.is_dir()))
}

/// Returns the identifiers and other words in a piece of code.
fn words(code: &str) -> impl Iterator<Item = &str> {
    code.split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|word| !word.is_empty())
}

impl Submission {
    fn read(folder: PathBuf) -> Self {
        let mut paths = files::list(&folder);
        let mut entry_points = java::entry_points(&folder, &paths);
        entry_points.extend(python::entry_points(&folder, &paths));
        paths.retain(|path| files::is_archive(path));

        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        Self {
            name: name.into_owned(),
            folder,
            entry_points,
            archives: paths,
        }
    }
}
