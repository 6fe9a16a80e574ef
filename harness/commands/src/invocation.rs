//! The steps that every command takes between its request and its trials.
//!
//! A command calls [`Invocation::begin`], turns its entries into candidates with
//! [`admit`](Invocation::admit) and [`defaults`](Invocation::defaults), hands
//! [`run_options`](Invocation::run_options) to a tournament or the tuner, and ends with
//! [`finish`](Invocation::finish).

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Once};

use anyhow::{Context, ensure};
use clap::Args;
use isnork_parameters::Values;
use isnork_runs::{
    Candidate, Description, Existing, Run, RunOptions, SavedRun, Setup, Trust, UnderWay, files_in,
    write_atomically,
};
use isnork_text::spelling::option;

use crate::entries::Entry;
use crate::folders::RunFolder;
use crate::{
    Applicant, Completed, Error, Event, Game, GivenOptions, Monitor, Options, Purpose, Request,
    Results, Workers, handouts, migration, program,
};

/// The largest value that `--threads` accepts.
const MAX_THREADS: usize = 4096;

/// One call of a command. It collects what the command learns about its run while it reads its
/// options and entries, and then turns that into the [`RunOptions`] of the runner.
pub(crate) struct Invocation<'a> {
    pub game: &'a mut dyn Game,
    pub monitor: &'a Monitor,
    pub folder: RunFolder,
    /// What the run's folder will store to rebuild the run: its options, and the files that must
    /// stay unchanged for it to resume.
    pub setup: Setup,
    /// The labels of the entries that this call adds, replaces or drops.
    pub changed_labels: Vec<String>,
    /// The entries that the run once had, and that have been dropped or replaced.
    pub former_entries: Vec<Candidate>,
    /// The files and folders that the command reads, which a new run must not overwrite.
    pub inputs: Vec<PathBuf>,
    /// The expected total number of dives, or 0 until that is known.
    pub total_dives: Arc<AtomicU64>,
    workers: Workers,
    /// Whether the run has begun to play trials. From then on, an I/O error is not the fault of the
    /// input.
    is_under_way: Arc<AtomicBool>,
}

impl<'a> Invocation<'a> {
    /// Finds the run's folder, and reads the files that the game's options name.
    ///
    /// `stored` is the part of the command's options that a folder stores. If a run is resumed, both
    /// `stored` and the game's options are first completed from that run.
    pub fn begin<O: Args>(
        command: &str,
        game: &'a mut dyn Game,
        request: &Request<O>,
        stored: &mut dyn Options,
        monitor: &'a Monitor,
    ) -> anyhow::Result<Self> {
        if let Some(threads) = request.workers.threads {
            ensure!(
                (1..=MAX_THREADS).contains(&threads),
                "{} must be from 1 to {MAX_THREADS}",
                option("--threads")
            );
        }

        let game_name = game.about().name;
        let folder = RunFolder::find(&request.destination, game_name, command, monitor)?;
        if let Some(saved) = &folder.saved {
            resume_options(saved, command, game, stored, &request.given)
                .context("cannot read the options that the run's folder holds")?;
        }
        game.load(Purpose::of(command))?;

        let mut setup = Setup::default();
        setup.game = game_name.into();
        setup.command = command.into();
        setup.program = program().into();
        match (game.options().to_json(), stored.to_json()) {
            (Ok(scenarios), Ok(options)) => {
                setup.scenarios = scenarios;
                setup.options = options;
            }
            (Err(error), _) | (_, Err(error)) => monitor.warn(format!(
                "the options cannot be saved ({error}), so repeat them to resume"
            )),
        }

        Ok(Self {
            inputs: game.inputs(),
            game,
            monitor,
            folder,
            setup,
            changed_labels: Vec::new(),
            former_entries: Vec::new(),
            total_dives: Arc::default(),
            workers: request.workers.clone(),
            is_under_way: Arc::default(),
        })
    }

    /// Returns the run that is resumed, if there is one.
    pub fn resumed_run(&self) -> Option<&Run> {
        self.folder.saved.as_ref().map(|saved| &saved.run)
    }

    /// Returns a candidate for each entry, marked as trusted or confined as the game decides. The
    /// candidates have no parameter values yet. No confined entry can read the run's folder, the
    /// roster, or the files of a former entry.
    pub fn admit(
        &self,
        entries: &[Entry],
        roster: Option<&Path>,
    ) -> anyhow::Result<Vec<Candidate>> {
        let mut private = vec![self.folder.path.clone()];
        private.extend(roster.map(Path::to_owned));

        let applicants: Vec<Applicant> = entries.iter().map(Entry::applicant).collect();
        // The game keeps applicants from each other's files, so the former entries apply as well.
        let former = self.former_entries.iter().map(|candidate| Applicant {
            candidate: candidate.clone(),
            allowed: Vec::new(),
        });
        let everyone: Vec<Applicant> = applicants.iter().cloned().chain(former).collect();
        let rights = self.game.trust(&everyone, &private)?;

        let mut candidates = Vec::new();
        for (Applicant { mut candidate, .. }, trust) in applicants.into_iter().zip(rights) {
            candidate.trust = trust;
            candidates.push(candidate);
        }
        Ok(candidates)
    }

    /// Returns an entry's default values. The entry's files are added to the watched files first,
    /// because asking for the defaults may start its program. A run refuses to resume if a watched
    /// file has changed.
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
        if let Trust::Confined { readable } = &entry.trust {
            let files = readable.iter().filter(|path| path.is_file());
            self.inputs.extend(files.cloned());
        }
        self.game.defaults(entry, Purpose::of(&self.setup.command))
    }

    /// Records every file in a submission's folder, so that the run refuses to resume if one
    /// changes. The submission may compute the names of the files that it reads, so any file there
    /// can affect its results.
    pub fn watch_folder(&mut self, label: &str, folder: &Path) {
        for file in files_in(folder) {
            self.setup.watch(label, &file);
        }
    }

    /// Returns the run's size, which is its budget or its number of seeds. The size is the `given`
    /// value, or else the resumed run's size, or else the `default`.
    pub fn size(&self, given: Option<u64>, default: u64) -> u64 {
        let resumed = self.resumed_run().map(|run| run.size);
        given.or(resumed).unwrap_or(default)
    }

    /// Returns the options for playing trials on this machine without saving them.
    pub fn unsaved_run_options(&self) -> RunOptions<'static> {
        static SILENCED: Once = Once::new();
        SILENCED.call_once(isnork_runs::silence_caught_panics);
        RunOptions::new()
            .inline(self.workers.inline)
            .threads(self.workers.threads.unwrap_or(0))
            .stop_flag(self.monitor.stop.clone())
    }

    /// Tells the monitor that the run begins, and returns the options with which to play it.
    pub fn run_options(&self, about: &Description) -> RunOptions<'static> {
        self.monitor.send(Event::Started(self.folder.path.clone()));
        let under_way = UnderWay::default();
        let options = self
            .folder
            .attach(self.unsaved_run_options())
            .renewing(&self.changed_labels)
            .inputs(&self.inputs)
            .setup(self.setup.clone())
            .under_way(under_way.clone())
            .on_progress(self.progress_reporter(about, under_way));

        let monitor = self.monitor.clone();
        match &self.workers.cluster {
            Some(address) => options.cluster(address, move |problem| monitor.warn(problem)),
            None => options,
        }
    }

    /// Returns the function that passes the number of dives so far on to the monitor. Its first
    /// call shows that the folder is this run's, so that call also writes the caller's files.
    fn progress_reporter(
        &self,
        about: &Description,
        under_way: UnderWay,
    ) -> impl FnMut(u64) + use<> {
        let monitor = self.monitor.clone();
        let total_dives = self.total_dives.clone();
        let is_under_way = self.is_under_way.clone();
        let unit = about.terms.trial.clone();
        let folder = self.folder.path.clone();
        let mut unwritten = self.folder.caller_files.clone();
        move |done| {
            for file in unwritten.drain(..) {
                if let Err(error) = write_atomically(&folder.join(file.name), file.text.as_bytes())
                {
                    monitor.warn(error);
                }
            }
            is_under_way.store(true, Relaxed);
            monitor.send(Event::Progress {
                done,
                total: Some(total_dives.load(Relaxed)).filter(|&total| total > 0),
                unit: unit.clone(),
                slowest: under_way.longest(),
            });
        }
    }

    /// Converts a runner's error into the command's error. If the run cannot be resumed because
    /// something has changed, the advice in `if_changed` is appended to the message.
    pub fn explain(&self, error: isnork_runs::Error, if_changed: &str) -> Error {
        let is_changed = matches!(error, isnork_runs::Error::Changed { .. });
        let is_io = matches!(error, isnork_runs::Error::Io { .. });
        match error.into() {
            Error::BadInput(message) if is_changed => Error::BadInput(format!(
                "{message}\nUndo the change to continue this run, or choose another {} to start a new one.{if_changed}",
                option("--out")
            )),
            Error::BadInput(message) if is_io && self.is_under_way.load(Relaxed) => {
                Error::Failed(message)
            }
            other => other,
        }
    }

    /// Wraps the command's results for its caller. If `--force` has replaced an earlier run, also
    /// removes the earlier run's handouts.
    pub fn finish(self, results: Results) -> Result<Completed, Error> {
        // A tournament has refreshed the handouts itself, and a check replaces nothing.
        let keeps_handouts = matches!(results, Results::Tournament { .. } | Results::Check(_));
        if self.folder.existing == Existing::Replace && !keeps_handouts {
            handouts::remove_all_but(&self.folder.path, &[])?;
        }
        Ok(Completed {
            folder: self.folder.path,
            results,
        })
    }
}

/// Copies into the game's and the command's options the values that the `saved` run used. Options
/// that the user has `given` keep their values.
///
/// Nothing is taken from a run of another game or command. The runner refuses such a run later,
/// with a message that names the difference.
fn resume_options(
    saved: &SavedRun,
    command: &str,
    game: &mut dyn Game,
    stored: &mut dyn Options,
    given: &GivenOptions,
) -> anyhow::Result<()> {
    let Some(setup) = migration::setup(saved, command, game)? else {
        return Ok(());
    };
    if setup.game == game.about().name && setup.command == command {
        game.options().resume(&setup.scenarios, given)?;
        stored.resume(&setup.options, given)?;
        migration::keep_former_defaults(game, &saved.run);
    }
    Ok(())
}
