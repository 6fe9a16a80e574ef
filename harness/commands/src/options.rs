//! A command's options: those that are given, and on resuming the rest from the run's folder.

use std::path::PathBuf;

use anyhow::{Context, ensure};
use clap::{Arg, ArgMatches, Args, Command};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

/// What a command is asked to do, apart from the game's own options.
#[derive(Clone, Debug, Args, Serialize, Deserialize)]
#[group(skip)]
#[command(about = None, long_about = None)]
pub struct Request<O: Args> {
    /// The command's options.
    #[command(flatten)]
    pub options: O,
    /// Where and how it is played.
    #[command(flatten)]
    pub running: Running,
    /// The names of the options that were given, the game's included. A resumed run keeps the others.
    #[arg(skip)]
    pub given: Vec<String>,
}

/// Where and how a run is played. None of it changes the results.
#[derive(Clone, Debug, clap::Args, Serialize, Deserialize)]
#[command(next_help_heading = "Running", about = None, long_about = None)]
pub struct Running {
    /// Folder for the results [default: a new one under runs/]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Continue the run in --out (or the latest), and take the options left out from it
    #[arg(long)]
    pub resume: bool,
    /// Replace the run in --out
    #[arg(long, conflicts_with = "resume")]
    pub force: bool,
    /// Threads to use; results are the same on any number [default: one for each core]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub threads: Option<usize>,
    /// Play on the Dask cluster with this scheduler
    #[arg(long, value_name = "tcp://HOST:PORT")]
    pub cluster: Option<String>,
    /// Open report.html when done
    #[arg(long)]
    pub open: bool,
    /// Show no progress
    #[arg(long)]
    pub quiet: bool,
    /// Whether the trials are played on the thread that makes the call.
    #[arg(skip)]
    pub inline: bool,
}

/// Options of any type that a command line reads and a run's folder stores.
pub trait Options {
    /// As they are stored.
    fn to_json(&self) -> serde_json::Result<Json>;
    /// Replaces them with stored ones.
    fn restore(&mut self, stored: Json) -> serde_json::Result<()>;
    /// Adds them to a parser.
    fn declare(&self, parser: Command) -> Command;
    /// Replaces them with what that parser read.
    fn read(&mut self, matches: &ArgMatches) -> Result<(), clap::Error>;
}

impl<T: Args + Serialize + DeserializeOwned> Options for T {
    fn to_json(&self) -> serde_json::Result<Json> {
        serde_json::to_value(self)
    }

    fn restore(&mut self, stored: Json) -> serde_json::Result<()> {
        T::deserialize(stored).map(|stored| *self = stored)
    }

    fn declare(&self, parser: Command) -> Command {
        T::augment_args(parser)
    }

    fn read(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        T::from_arg_matches(matches).map(|read| *self = read)
    }
}

/// The options that a command line has when none is given.
///
/// # Panics
///
/// If one of them is required.
pub fn defaults<T: Args>() -> T {
    let matches = T::augment_args(Command::new("")).try_get_matches_from([""]);
    matches
        .and_then(|it| T::from_arg_matches(&it))
        .expect("no option is required")
}

/// The [`defaults`], with these values for the options of these names.
pub fn from_keywords<T: Args + Serialize + DeserializeOwned>(
    keywords: &Map<String, Json>,
) -> anyhow::Result<T> {
    fn find<'a>(options: &'a mut Json, name: &str) -> Option<&'a mut Json> {
        let within = |(key, value): (&String, &'a mut Json)| match value {
            Json::Object(_) => find(value, name),
            _ => (key == name).then_some(value),
        };
        options.as_object_mut()?.iter_mut().find_map(within)
    }
    let parser = T::augment_args(Command::new(""));
    let mut options = defaults::<T>().to_json()?;
    for (name, value) in keywords {
        *find(&mut options, name).with_context(|| format!("{name}= does not apply here"))? =
            value.clone();
        T::deserialize(&options).with_context(|| format!("{name}={value}"))?;
        let own = parser.get_arguments().filter(|it| it.get_id() == name);
        for other in own
            .flat_map(|it| parser.get_arg_conflicts_with(it))
            .map(Arg::get_id)
        {
            ensure!(
                !keywords.contains_key(other.as_str()),
                "{name}= cannot be used with {other}="
            );
        }
    }
    Ok(T::deserialize(options)?)
}

/// Takes the options that were not `given` from `stored`.
pub(crate) fn complete(
    options: &mut dyn Options,
    stored: &Json,
    given: &[String],
) -> serde_json::Result<()> {
    fn merge(own: &mut Json, stored: &Json, given: &[String]) {
        for (key, value) in stored.as_object().into_iter().flatten() {
            match &mut own[key] {
                _ if given.contains(key) => {}
                group if group.is_object() => merge(group, value, given),
                option => *option = value.clone(),
            }
        }
    }
    let mut own = options.to_json()?;
    merge(&mut own, stored, given);
    options.restore(own)
}
