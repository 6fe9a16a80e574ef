//! A stored run, read back without its game.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use crate::released_results::{self, Row};
use crate::{Candidate, Description, Error, Existing, Objective, Run, RunOptions, Scenario, Trial};

/// The run in a folder, as an objective that plays nothing. With [`Self::options`], a tournament
/// or a search goes through its journal and writes its results again.
pub struct SavedRun {
    /// Its description.
    pub run: Run,
    folder: PathBuf,
    /// Asked only for the commands that repeat dives.
    game: Option<Box<dyn Objective>>,
    /// The commands of failures, where the journal lacks them.
    commands: HashMap<Row, String>,
}

impl SavedRun {
    /// Reads the description in `folder`.
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, Error> {
        let folder = folder.as_ref();
        let run = Run::read(folder)?.ok_or_else(|| {
            Error::Settings(format!(
                "{} holds no run: it has no checkpoint.json",
                folder.display()
            ))
        })?;
        let commands = run
            .released
            .as_ref()
            .and_then(|it| released_results::commands(folder, it.setting_names().len()))
            .unwrap_or_default();
        Ok(Self {
            run,
            folder: folder.to_owned(),
            game: None,
            commands,
        })
    }

    /// Where it is stored.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Takes the commands that repeat dives from the run's objective, rebuilt. Tells whether it
    /// has the run's scenarios; if not, nothing changes.
    ///
    /// A folder of format 1 also takes the game's words and the scenarios, which it does not store.
    pub fn adopt(&mut self, game: Box<dyn Objective>) -> bool {
        if let Some(released) = &self.run.released {
            let mut about = game.describe();
            if about.title != self.run.description.title || !released.has_scenarios_of(&mut about) {
                return false;
            }
            about.facts = std::mem::take(&mut self.run.description.facts);
            about.directory = None;
            self.run.description = about;
        }
        self.game = Some(game);
        true
    }

    /// Its scenarios, or where a folder of format 1 has lost them, the cross product of its
    /// settings. [`Self::adopt`] checks such a guess.
    pub fn likely_scenarios(&self) -> Vec<Scenario> {
        match (&self.run.description.scenarios[..], &self.run.released) {
            ([], Some(released)) => released.cross_product(),
            (scenarios, _) => scenarios.to_vec(),
        }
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
        let row = released_results::row(
            &candidate.label,
            &self.run.description.scenarios[scenario],
            seed,
        );
        let rebuilt = || Some(self.game.as_ref()?.command(candidate, scenario, seed));
        self.commands
            .get(&row)
            .cloned()
            .or_else(rebuilt)
            .unwrap_or_default()
    }
}
