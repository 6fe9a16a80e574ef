//! The request that a command takes, which is parsed from a command line or from a caller's
//! keywords.

use std::path::PathBuf;

use anyhow::{Context, bail, ensure};
use clap::{Args, Command};
use isnork_text::spelling::{keyword, option};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use crate::GivenOptions;

/// What a command is asked to do, apart from the game's own options.
///
/// Only the command's `options` can change the results, and only they are stored with the run.
#[derive(Clone, Debug, Args, Serialize, Deserialize)]
#[group(skip)]
#[command(about = None, long_about = None)]
pub struct Request<O: Args> {
    /// The options that are particular to this command.
    #[command(flatten)]
    pub options: O,
    /// The folder that gets the results.
    #[command(flatten)]
    pub destination: Destination,
    /// The threads or machines that play the trials.
    #[command(flatten)]
    pub workers: Workers,
    /// What the user is shown. The commands ignore this part, which is for their callers.
    #[command(flatten)]
    pub presentation: Presentation,
    /// The names of the options that the user gave, including the game's options. A resumed run
    /// takes all other options from its folder.
    #[arg(skip)]
    pub given: GivenOptions,
}

/// Chooses a run's folder, and what happens to a run that the folder holds already.
#[derive(Clone, Debug, Args, Serialize, Deserialize)]
#[group(skip)]
#[command(next_help_heading = "Running", about = None, long_about = None)]
pub struct Destination {
    /// The folder for the results [default: a new folder under runs/]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Continue the run in --out, or else the latest run under runs/. Options that you leave out
    /// keep the run's values
    #[arg(long)]
    pub resume: bool,
    /// Overwrite the run that is already in --out
    #[arg(long, conflicts_with = "resume")]
    pub force: bool,
    /// The caller's own files, which are written to the folder as soon as the run is under way. A
    /// run that replaces this one removes them.
    #[arg(skip)]
    pub caller_files: Vec<CallerFile>,
}

/// A file that a command's caller keeps in the run's folder.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CallerFile {
    /// The file's name, without a folder.
    pub name: String,
    /// The file's contents.
    pub text: String,
}

/// Chooses the threads or machines that play a run's trials.
#[derive(Clone, Debug, Args, Serialize, Deserialize)]
#[group(skip)]
#[command(next_help_heading = "Running", about = None, long_about = None)]
pub struct Workers {
    /// The number of threads. It does not affect the results [default: one for each core]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub threads: Option<usize>,
    /// Play on a Dask cluster, whose scheduler is at this address
    #[arg(long, value_name = "tcp://HOST:PORT")]
    pub cluster: Option<String>,
    /// Whether the trials are played on the thread that makes the call.
    #[arg(skip)]
    pub inline: bool,
}

/// Chooses what the user is shown during and after a run.
#[derive(Clone, Copy, Debug, Args, Serialize, Deserialize)]
#[group(skip)]
#[command(next_help_heading = "Running", about = None, long_about = None)]
pub struct Presentation {
    /// Open report.html when done
    #[arg(long)]
    pub open: bool,
    /// Do not show progress
    #[arg(long)]
    pub quiet: bool,
}

/// Returns the options `T` with their default values, as an empty command line would give them.
///
/// # Panics
///
/// Panics if `T` has a required option.
pub fn defaults<T: Args>() -> T {
    let matches = T::augment_args(Command::new("")).try_get_matches_from([""]);
    matches
        .and_then(|matches| T::from_arg_matches(&matches))
        .expect("no option is required")
}

/// Returns the options `T`, where each keyword sets the option of the same name and the other
/// options keep their [`defaults`].
///
/// Callers such as Python give their options in this way. The values are checked just as the values
/// on a command line are.
pub fn from_keywords<T: Args + Serialize + DeserializeOwned>(
    keywords: &Map<String, Json>,
) -> anyhow::Result<T> {
    let parser = T::augment_args(Command::new(""));
    let mut options = serde_json::to_value(defaults::<T>())?;
    for (name, value) in keywords {
        let typed_name = keyword(name);
        let field = find_option(&mut options, name)
            .with_context(|| format!("{typed_name}= does not apply here"))?;
        *field = value.clone();

        // Checking after each keyword tells which one is at fault.
        match T::deserialize(&options) {
            Ok(_) => {}
            // Some messages begin with the name of their option already.
            Err(error) if error.to_string().starts_with(&option(&format!("--{name}"))) => {
                bail!("{error}")
            }
            Err(error) => return Err(error).context(format!("{typed_name}={value}")),
        }

        // Options that conflict on a command line conflict as keywords too.
        let arguments = parser
            .get_arguments()
            .filter(|argument| argument.get_id() == name);
        for conflict in arguments.flat_map(|argument| parser.get_arg_conflicts_with(argument)) {
            let other = conflict.get_id();
            ensure!(
                !keywords.contains_key(other.as_str()),
                "{name}= cannot be used with {other}="
            );
        }
    }
    Ok(T::deserialize(options)?)
}

/// Returns the option called `name`, in `options` or in any group of options within them.
fn find_option<'a>(options: &'a mut Json, name: &str) -> Option<&'a mut Json> {
    for (key, value) in options.as_object_mut()? {
        if value.is_object() {
            if let Some(option) = find_option(value, name) {
                return Some(option);
            }
        } else if key == name {
            return Some(value);
        }
    }
    None
}
