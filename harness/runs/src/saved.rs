//! A stored run, read back without its game.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::checkpoint::Checkpoint;
use crate::{
    Candidate, Description, Error, Existing, FormatOne, HomeFile, Objective, Run, RunOptions, Trial,
};

/// The run in a folder, as an objective that plays nothing. With [`Self::options`], its plan goes
/// through its journal and writes its results again.
#[non_exhaustive]
pub struct SavedRun {
    /// Where it is stored.
    pub folder: PathBuf,
    /// Its description.
    pub run: Run,
    /// The run's objective, rebuilt. It is asked only for the commands that repeat dives.
    pub game: Option<Box<dyn Objective>>,
    /// The keys that [`record_disclosure`](crate::record_disclosure) has stored in the folder.
    pub disclosed: BTreeSet<String>,
    /// Extra data that only format-1 folders hold.
    pub format_one: Option<FormatOne>,
}

impl SavedRun {
    /// The run that `folder` holds, if any.
    pub fn read(folder: &Path) -> Result<Option<Self>, Error> {
        Ok(Checkpoint::read(folder)?.map(|it| Self {
            folder: folder.to_owned(),
            run: it.run,
            game: None,
            disclosed: it.disclosed,
            format_one: it.format_one,
        }))
    }

    /// The run that `folder` must hold.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let problem = format!(
            "{} holds no run: it has no checkpoint.json",
            folder.display()
        );
        Self::read(folder)?.ok_or(Error::Settings(problem))
    }

    /// How the game and the scenarios of `run` differ from its own; empty if they do not.
    pub fn objective_changes(&self, run: &Run) -> Vec<String> {
        run.objective_changes_from(match &self.format_one {
            Some(stored) => stored.comparable_with(Vec::new()).0,
            None => run.facts_of(&self.run),
        })
    }

    /// The options that replay its journal.
    pub fn options(&self) -> Result<RunOptions<'static>, Error> {
        if self.run.description.scenarios.is_empty() {
            return Err(Error::Settings(format!(
                "{} is of a format that does not store its scenarios; restore its result files, or run this where its boards and suite are",
                self.folder.display()
            )));
        }
        Ok(RunOptions::new()
            .folder(&self.folder)
            .existing(Existing::Replay))
    }
}

impl Objective for SavedRun {
    fn describe(&self) -> Description {
        self.run.description.clone()
    }

    fn evaluate(&self, _: &[Candidate], _: usize, _: u64) -> Trial {
        Trial::aborted("a saved run plays nothing")
    }

    fn command(&self, candidate: &Candidate, scenario: usize, seed: u64) -> String {
        let scenarios = &self.run.description.scenarios;
        let stored = |it: &FormatOne| it.command(&candidate.label, &scenarios[scenario], seed);
        let rebuilt = || Some(self.game.as_ref()?.command(candidate, scenario, seed));
        (self.format_one.as_ref().and_then(stored).or_else(rebuilt)).unwrap_or_default()
    }

    fn home_command(&self, candidate: &Candidate, scenario: usize, seed: u64) -> String {
        (self.game.as_ref())
            .map_or_else(String::new, |it| it.home_command(candidate, scenario, seed))
    }

    fn home_files(&self, candidate: &Candidate, scenario: usize) -> Vec<HomeFile> {
        match &self.game {
            Some(game) => game.home_files(candidate, scenario),
            None => Vec::new(),
        }
    }
}
