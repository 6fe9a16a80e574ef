//! A run's folder and stored options, from a request until its trials are played.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Once};

use anyhow::{Context, ensure};
use isnork_parameters::Values;
use isnork_runs::{
    Candidate, Description, Existing, Run, RunOptions, SavedRun, Setup, UnderWay, files_in,
};

use crate::folders::{NewFolder, latest_folder};
use crate::migration::Syntax;
use crate::options::complete;
use crate::{
    Completed, Error, Event, Game, Monitor, Options, Purpose, Results, Running, handouts,
    migration, program,
};

const MOST_THREADS: usize = 4096;

pub(crate) struct Launch<'a> {
    pub game: &'a mut dyn Game,
    pub monitor: &'a Monitor,
    pub folder: PathBuf,
    /// The run that is resumed.
    pub saved: Option<Run>,
    pub setup: Setup,
    /// The labels of the entries that it adds, replaces or drops.
    pub renewed: Vec<String>,
    /// The files and folders that the command reads, which a new run must not overwrite.
    pub inputs: Vec<PathBuf>,
    /// About how many dives there will be, or 0 until that is known.
    pub total: Arc<AtomicU64>,
    running: Running,
    /// Whether the run has reached its trials, after which a failure is no fault of the input.
    is_under_way: Arc<AtomicBool>,
    _claim: Option<NewFolder>,
}

impl<'a> Launch<'a> {
    /// Finds the run's folder, completes the game's options and the command's `stored` ones from any
    /// run that is resumed, and reads the files that they name.
    pub fn open(
        syntax @ (command, _): Syntax,
        game: &'a mut dyn Game,
        stored: &mut dyn Options,
        (running, given): (Running, &[String]),
        monitor: &'a Monitor,
    ) -> anyhow::Result<Self> {
        ensure!(
            running
                .threads
                .is_none_or(|it| (1..=MOST_THREADS).contains(&it)),
            "--threads must be from 1 to {MOST_THREADS}"
        );
        let name = game.about().name;
        let stem = format!("{name}-{command}");
        let stem = stem.trim_start_matches('-');
        let is_new = running.out.is_none() && !running.resume;
        let claim = is_new.then(|| NewFolder::claim(stem)).transpose()?;
        let folder = (running.out.clone())
            .or_else(|| Some(claim.as_ref()?.0.clone()))
            .unwrap_or_else(|| latest_folder(stem));
        if running.resume && !folder.exists() {
            monitor.warn(format!(
                "there is no run in {} to resume, so one starts",
                folder.display()
            ));
        }
        let saved = running
            .resume
            .then(|| SavedRun::read(&folder))
            .transpose()?
            .flatten();
        if let Some(saved) = &saved {
            let mut resume = || {
                let setup = migration::setup(saved, syntax, game, stored)?;
                if let Some(setup) = setup.filter(|it| it.game == name && it.command == command) {
                    complete(game.options(), &setup.scenarios, given)?;
                    complete(stored, &setup.options, given)?;
                    game.keep_defaults(&saved.run);
                }
                anyhow::Ok(())
            };
            resume().context("cannot read the options that the run's folder holds")?;
        }
        game.load(Purpose::of(command))?;

        let mut setup = Setup::default();
        (setup.game, setup.command, setup.program) =
            (name.into(), command.into(), program().into());
        match game
            .options()
            .to_json()
            .and_then(|it| Ok((it, stored.to_json()?)))
        {
            Ok(stored) => (setup.scenarios, setup.options) = stored,
            Err(error) => monitor.warn(format!(
                "the options cannot be saved ({error}), so repeat them to resume"
            )),
        }
        Ok(Self {
            inputs: game.inputs(),
            game,
            monitor,
            folder,
            saved: saved.map(|it| it.run),
            setup,
            renewed: Vec::new(),
            total: Arc::default(),
            running,
            is_under_way: Arc::default(),
            _claim: claim,
        })
    }

    /// Has the game confine the entries, away from the run's folder and from any roster.
    pub fn admit(
        &mut self,
        entries: &mut [Candidate],
        roster: Option<&Path>,
    ) -> anyhow::Result<()> {
        let private = [self.folder.as_path()].into_iter().chain(roster);
        self.game
            .admit(entries, &Vec::from_iter(private.map(Path::to_owned)))
    }

    /// An entry's defaults. Its files are noted first, since asking it may start it.
    pub fn defaults(&mut self, entry: &Candidate) -> anyhow::Result<Values> {
        for switch in entry.switched_on() {
            ensure!(
                self.game.about().switches.contains(&switch),
                "an entry of this game cannot be {switch}"
            );
        }
        for file in self.game.files(entry) {
            self.setup.watch(&entry.label, &file);
        }
        let readable = entry.readable.iter().flatten();
        self.inputs
            .extend(readable.filter(|path| path.is_file()).cloned());
        self.game.defaults(entry, Purpose::of(&self.setup.command))
    }

    /// Notes every file of a submission, since its code may work their names out.
    pub fn watch_folder(&mut self, label: &str, folder: &Path) {
        (files_in(folder).iter()).for_each(|file| self.setup.watch(label, file));
    }

    /// The budget or number of seeds: as given, or else that of the run being resumed.
    pub fn size(&self, given: Option<u64>, default: u64) -> u64 {
        given
            .or(self.saved.as_ref().map(|run| run.size))
            .unwrap_or(default)
    }

    /// Sets up trials that leave no run behind.
    pub fn start_unsaved(&self) -> RunOptions<'static> {
        static SILENCED: Once = Once::new();
        SILENCED.call_once(isnork_runs::silence_caught_panics);
        RunOptions::new()
            .inline(self.running.inline)
            .threads(self.running.threads.unwrap_or(0))
            .stop_flag(self.monitor.stop.clone())
    }

    /// Sets up the run.
    pub fn start(&self, about: &Description) -> RunOptions<'static> {
        self.monitor.send(Event::Started(self.folder.clone()));
        let under_way = UnderWay::default();
        let options = (self.start_unsaved())
            .renewing(&self.renewed)
            .under_way(under_way.clone())
            .folder(&self.folder)
            .inputs(&self.inputs)
            .setup(self.setup.clone())
            .existing(match (self.running.resume, self.running.force) {
                (true, _) => Existing::Resume,
                (_, true) => Existing::Replace,
                _ => Existing::Refuse,
            });
        let (monitor, total, is_under_way) = (
            self.monitor.clone(),
            self.total.clone(),
            self.is_under_way.clone(),
        );
        let unit = about.terms.trial.clone();
        let options = options.on_progress(move |done| {
            is_under_way.store(true, Relaxed);
            let total = Some(total.load(Relaxed)).filter(|&it| it > 0);
            monitor.send(Event::Progress {
                done,
                total,
                unit: unit.clone(),
                slowest: under_way.longest(),
            });
        });
        let monitor = self.monitor.clone();
        match &self.running.cluster {
            Some(address) => options.cluster(address, move |problem| monitor.warn(problem)),
            None => options,
        }
    }

    /// `if_changed` says what else to do about a run that cannot be resumed.
    pub fn explain(&self, error: isnork_runs::Error, if_changed: &str) -> Error {
        use isnork_runs::Error::{Changed, Io};
        let (is_changed, is_io) = (matches!(error, Changed { .. }), matches!(error, Io { .. }));
        match error.into() {
            Error::BadInput(message) if is_changed => Error::BadInput(format!(
                "{message}\nUndo the change to continue this run, or choose another --out to start a new one.{if_changed}"
            )),
            Error::BadInput(message) if is_io && self.is_under_way.load(Relaxed) => {
                Error::Failed(message)
            }
            other => other,
        }
    }

    pub fn finish(self, results: Results) -> Result<Completed, Error> {
        if self.running.force && !matches!(results, Results::Tournament { .. } | Results::Check(_))
        {
            handouts::remove_all_but(&self.folder, &[])?;
        }
        Ok(Completed {
            folder: self.folder.clone(),
            results,
        })
    }
}
