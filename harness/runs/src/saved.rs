//! Reads a stored run back without its game.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::checkpoint::{Checkpoint, Snapshot};
use crate::{Candidate, Description, Error, Existing, HomeFile, Objective, Run, RunOptions, Trial};

/// A run that has been read from its folder.
///
/// It also serves as an [`Objective`] that plays nothing. Running the run's plan on that objective,
/// with [`Self::options`], replays the journal and writes the result files again.
#[non_exhaustive]
pub struct SavedRun {
    /// The folder in which the run is stored.
    pub folder: PathBuf,
    /// The run's stored description.
    pub run: Run,
    /// The run's real objective, if the caller has rebuilt it. It is used only for the commands
    /// that repeat dives, and for the files that those commands need.
    pub game: Option<Box<dyn Objective>>,
    /// The checkpoint as it was read. A run that starts from it does not parse the file again.
    pub(crate) snapshot: Arc<Snapshot>,
}

impl SavedRun {
    /// Reads the run in `folder`. Returns `None` if the folder has no checkpoint.
    pub fn read(folder: &Path) -> Result<Option<Self>, Error> {
        let Some(snapshot) = Snapshot::read(folder)? else {
            return Ok(None);
        };
        Ok(Some(Self {
            folder: folder.to_owned(),
            run: snapshot.checkpoint.run.clone(),
            game: None,
            snapshot: Arc::new(snapshot),
        }))
    }

    pub(crate) fn checkpoint(&self) -> &Checkpoint {
        &self.snapshot.checkpoint
    }

    /// Returns whether the secret seeds drawn from `key` have been shown to the entries' authors,
    /// as [`record_disclosure`](crate::record_disclosure) records.
    pub fn has_disclosed(&self, key: &str) -> bool {
        self.checkpoint().disclosed.contains(key)
    }

    /// Reads the run in `folder`. Fails if the folder has no checkpoint.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let problem = format!(
            "{} holds no run: it has no checkpoint.json",
            folder.display()
        );
        Self::read(folder)?.ok_or(Error::Settings(problem))
    }

    /// Returns the ways in which the game and the scenarios of `run` differ from those of the saved
    /// run. The list is empty if they are the same.
    pub fn objective_changes(&self, run: &Run) -> Vec<String> {
        let legacy = &self.checkpoint().legacy;
        let (stored_facts, _) = legacy.comparable_facts(run.facts_of(&self.run), Vec::new());
        run.objective_changes_from(stored_facts)
    }

    /// Returns the options with which a runner replays this run's journal and plays nothing.
    pub fn options(&self) -> Result<RunOptions<'static>, Error> {
        if self.run.description.scenarios.is_empty() {
            return Err(Error::Settings(format!(
                "{} is of a format that does not store its scenarios; restore its result files, or run this where its boards and suite are",
                self.folder.display()
            )));
        }
        Ok(RunOptions::new().resuming(self).existing(Existing::Replay))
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
        let legacy = &self.checkpoint().legacy;
        let scenarios = &self.run.description.scenarios;
        if let Some(stored) = legacy.command(&candidate.label, &scenarios[scenario], seed) {
            return stored;
        }
        match &self.game {
            Some(game) => game.command(candidate, scenario, seed),
            None => String::new(),
        }
    }

    fn home_command(&self, candidate: &Candidate, scenario: usize, seed: u64) -> String {
        match &self.game {
            Some(game) => game.home_command(candidate, scenario, seed),
            None => String::new(),
        }
    }

    fn home_files(&self, candidate: &Candidate, scenario: usize) -> Vec<HomeFile> {
        match &self.game {
            Some(game) => game.home_files(candidate, scenario),
            None => Vec::new(),
        }
    }
}
