//! What every command does round a run: the folder, the backend, progress and signals.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Once};
use std::time::{Duration, Instant};

use anyhow::anyhow;
use indicatif::{ProgressBar, ProgressStyle};
use isnork_parameters::Values;
use isnork_parameters::text::excerpt;
use isnork_reports::figures::count;
use isnork_runs::{
    Candidate, Description, Error, Existing, Failure, Run, RunOptions, Setup, UnderWay, files_in,
    shell_quote,
};

use crate::exit::{self, Interrupted};
use crate::invocation::{self, NewFolder};
use crate::output::{note, open_page, print, warn};
use crate::{Caller, Event, Game, Purpose, handouts, tournament};

/// How long dives under way may hold up an interrupt. Progress is saved well before that.
const GRACE: Duration = Duration::from_millis(1500);
/// How often a log, which has no bar, gets a line of progress.
const LOG_INTERVAL: Duration = Duration::from_secs(10);
/// Progress names a dive that has gone on for this long.
const SLOW_DIVE: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Running")]
pub(crate) struct RunArgs {
    /// Folder for the results [default: a new one under runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Continue the run in --out (or the latest), and take the options left out from it
    #[arg(long)]
    resume: bool,
    /// Replace the run in --out
    #[arg(long, conflicts_with = "resume")]
    force: bool,
    /// Threads to use; results are the same on any number [default: one for each core]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
    /// Play on the Dask cluster with this scheduler
    #[arg(long, value_name = "tcp://HOST:PORT")]
    cluster: Option<String>,
    /// Open report.html when done
    #[arg(long)]
    open: bool,
    /// Show no progress
    #[arg(long)]
    quiet: bool,
}

pub(crate) struct Launch {
    /// The run that is resumed.
    pub saved: Option<Run>,
    pub setup: Option<Setup>,
    /// The labels of the entries that it adds, replaces or drops.
    pub renewed: Vec<String>,
    args: RunArgs,
    folder: PathBuf,
    _claim: Option<NewFolder>,
    /// How to continue, before the run is under way and after.
    again: [String; 2],
    bar: ProgressBar,
    /// Whether the run has reached its trials, after which a failure is no fault of the input.
    is_under_way: Arc<AtomicBool>,
    started: Instant,
}

impl Launch {
    /// Chooses the folder for this game's command, and reads the run that is to be resumed.
    pub fn new(args: RunArgs, game: &str, command: &str) -> anyhow::Result<Self> {
        let stem = format!("{game}-{command}");
        let stem = stem.trim_start_matches('-');
        let is_new = args.out.is_none() && !args.resume;
        let claim = is_new.then(|| NewFolder::claim(stem)).transpose()?;
        let folder = (args.out.clone())
            .or_else(|| Some(claim.as_ref()?.0.clone()))
            .unwrap_or_else(|| invocation::latest_folder(stem));
        if args.resume && !folder.exists() {
            warn(format!(
                "there is no run in {} to resume, so one starts",
                folder.display()
            ));
        }
        let again = match Caller::current() {
            Some(caller) => {
                caller.send(Event::Folder(folder.clone()));
                [(); 2].map(|()| format!("call it again, with resume and with out {folder:?}"))
            }
            None => [false, true].map(|is_amended| invocation::to_continue(&folder, is_amended)),
        };
        let has_bar = !args.quiet && Caller::current().is_none() && std::io::stderr().is_terminal();
        Ok(Self {
            saved: if args.resume {
                Run::read(&folder)?
            } else {
                None
            },
            setup: None,
            renewed: Vec::new(),
            args,
            again,
            folder,
            _claim: claim,
            bar: if has_bar {
                ProgressBar::no_length()
            } else {
                ProgressBar::hidden()
            },
            is_under_way: Arc::default(),
            started: Instant::now(),
        })
    }

    /// A strategy's defaults.
    pub fn defaults<G: Game>(
        &mut self,
        game: &mut G,
        scenarios: &G::Scenarios,
        strategy: &str,
        purpose: Purpose,
    ) -> anyhow::Result<Values> {
        self.declare(
            game,
            scenarios,
            &Candidate::new(strategy, Values::default()),
            purpose,
        )
    }

    /// An entry's defaults. Its files are noted first, since asking it may start it.
    pub fn declare<G: Game>(
        &mut self,
        game: &mut G,
        scenarios: &G::Scenarios,
        entry: &Candidate,
        purpose: Purpose,
    ) -> anyhow::Result<Values> {
        if let Some(setup) = &mut self.setup {
            for file in game.files(scenarios, entry) {
                setup.watch(&entry.label, &file);
            }
        }
        game.declare(scenarios, entry, purpose)
    }

    /// Notes every file of a submission, since its code may work their names out.
    pub fn watch_folder(&mut self, label: &str, folder: &Path) {
        if let Some(setup) = &mut self.setup {
            (files_in(folder).iter()).for_each(|file| setup.watch(label, file));
        }
    }

    /// A way to get the command that continues the run.
    fn again(&self) -> impl Fn() -> String + Send + use<> {
        let (again, is_under_way) = (self.again.clone(), self.is_under_way.clone());
        move || again[usize::from(is_under_way.load(Ordering::Relaxed))].clone()
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The budget or number of seeds: as given, or else that of the run being resumed.
    pub fn size(&self, given: Option<u64>, default: u64) -> u64 {
        given
            .or(self.saved.as_ref().map(|run| run.size))
            .unwrap_or(default)
    }

    /// Sets up a run of about `total` dives.
    pub fn options(
        &self,
        about: &Description,
        total: impl Into<Option<u64>>,
    ) -> RunOptions<'static> {
        let existing = match (self.args.resume, self.args.force) {
            (true, _) => Existing::Resume,
            (_, true) => Existing::Replace,
            _ => Existing::Refuse,
        };
        static SILENCED: Once = Once::new();
        SILENCED.call_once(isnork_runs::silence_caught_panics);
        let under_way = UnderWay::default();
        let options = RunOptions::new()
            .renewing(&self.renewed)
            .under_way(under_way.clone())
            .folder(&self.folder)
            .existing(existing)
            .inline(Caller::current().is_some_and(|it| it.is_inline))
            .threads(self.args.threads.unwrap_or(0).into())
            .stop_flag(self.stop_on_signals())
            .on_progress(self.progress(&about.terms.trial, total.into(), under_way));
        let options = self.setup.iter().cloned().fold(options, RunOptions::setup);
        match &self.args.cluster {
            Some(address) => options.cluster(address, |problem| warn(problem)),
            None => options,
        }
    }

    fn progress(
        &self,
        dive: &str,
        total: Option<u64>,
        under_way: UnderWay,
    ) -> impl FnMut(u64) + Send + use<> {
        let (dives, is_under_way) = (format!("{dive}s"), self.is_under_way.clone());
        let template =
            format!("{{wide_bar}} {{human_pos}}/{{human_len}} {dives}, {{eta}} left{{msg}}");
        let (bar, quiet) = (self.bar.clone(), self.args.quiet);
        bar.set_style(
            ProgressStyle::with_template(&template)
                .unwrap_or_else(|_| ProgressStyle::default_bar()),
        );
        total.into_iter().for_each(self.total_setter());
        let (mut logged_at, caller) = (Instant::now(), Caller::current());
        let dive = dive.to_owned();
        // A log names the slowest dive that was seen since its last line.
        let mut slowest: Option<(String, Duration)> = None;
        let remark = move |slow: Option<(String, Duration)>| {
            slow.map_or(String::new(), |(label, time)| {
                format!(
                    "; `{}` has taken {} s for one {dive}",
                    excerpt(&label),
                    time.as_secs()
                )
            })
        };
        move |done| {
            let slow = under_way.longest().filter(|(_, time)| *time >= SLOW_DIVE);
            bar.set_message(remark(slow.clone()));
            slowest = slowest.take().into_iter().chain(slow).max_by_key(|it| it.1);
            is_under_way.store(true, Ordering::Relaxed);
            bar.set_position(done);
            if let Some(caller) = caller.as_ref().filter(|_| !quiet) {
                let (total, unit) = (bar.length(), dives.clone());
                caller.send(Event::Progress { done, total, unit });
            } else if bar.is_hidden() && !quiet && logged_at.elapsed() >= LOG_INTERVAL {
                let total = bar.length().map_or(String::new(), |it| format!(" of {it}"));
                note(format!("{done}{total} {dives}{}", remark(slowest.take())));
                logged_at = Instant::now();
            }
        }
    }

    /// A way to give the progress its total.
    pub fn total_setter(&self) -> impl Fn(u64) + Send + use<> {
        let bar = self.bar.clone();
        move |total| bar.set_length(total)
    }

    /// A way to print a line of progress without tearing the bar.
    pub fn logger(&self) -> impl Fn(String) + Send + use<> {
        let (bar, quiet) = (self.bar.clone(), self.args.quiet);
        move |line| {
            if !quiet {
                bar.suspend(|| note(line));
            }
        }
    }

    fn stop_on_signals(&self) -> Arc<AtomicBool> {
        use signal_hook::consts::{SIGINT, SIGTERM};

        if let Some(caller) = Caller::current() {
            return caller.stop;
        }
        let stop = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            if let Err(error) = signal_hook::flag::register(signal, stop.clone()) {
                warn(format!(
                    "cannot catch signals ({error}); --resume still works after one"
                ));
            }
        }
        let (stopped, bar, again) = (stop.clone(), self.bar.clone(), self.again());
        std::thread::spawn(move || {
            while !stopped.load(Ordering::SeqCst) {
                std::thread::sleep(Duration::from_millis(100));
            }
            std::thread::sleep(GRACE);
            bar.finish_and_clear();
            note(Interrupted(again()));
            std::process::exit(exit::INTERRUPTED.into());
        });
        stop
    }

    /// Adds the fix, in the command line's terms.
    pub fn explain(&self, error: Error) -> anyhow::Error {
        use std::io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        let again = self.again()();
        let late = match &self.setup {
            Some(setup) if setup.command == tournament::COMMAND => {
                " If an entry is meant to change, name it in --add, --replace or --drop.".to_owned()
            }
            _ if self.saved.as_ref().is_some_and(|it| it.search().is_some()) => format!(
                " If the strategy is meant to change, give the new run --from {0} to begin with this one's dives, or --params {0}/best.toml to start at its values.",
                shell_quote(&self.folder.to_string_lossy())
            ),
            _ => String::new(),
        };
        match &error {
            Error::Occupied { is_run: true, .. } => anyhow!(
                "{error}; add --resume to continue it or --force to replace it, or choose another --out"
            ),
            Error::Occupied { .. } => {
                anyhow!("{error}; choose another --out, or add --force to write there all the same")
            }
            Error::Changed { .. } => anyhow!(
                "{error}\nUndo the change to continue this run, or choose another --out to start a new one.{late}"
            ),
            Error::Io { cause, .. }
                if matches!(cause.kind(), StorageFull | QuotaExceeded | FileTooLarge) =>
            {
                exit::failed(anyhow!(
                    "{error}\nWhat was saved is intact. Make room, then continue:\n  {again}"
                ))
            }
            Error::Interrupted => Interrupted(again).into(),
            Error::Io { .. } if self.is_under_way.load(Ordering::Relaxed) => exit::failed(error),
            Error::Backend(_) => exit::failed(anyhow!(
                "{error}\nWhat was saved is intact. To continue:\n  {again}"
            )),
            _ => error.into(),
        }
    }

    pub fn end_progress(&self) {
        self.bar.finish_and_clear();
    }

    /// Says where the results are, and fails if the run is unfinished.
    pub fn finish(self, files: &str, is_finished: bool) -> anyhow::Result<()> {
        if self.args.force
            && (self.setup.as_ref()).is_some_and(|it| it.command != tournament::COMMAND)
        {
            handouts::remove_all_but(&self.folder, &[])?;
        }
        print(format!(
            "\nResults are in {}: {files}, report.html",
            self.folder.display()
        ))?;
        if !is_finished {
            return Err(Interrupted(self.again()()).into());
        }
        self.logger()(format!(
            "Took {:.1} s.",
            self.started.elapsed().as_secs_f64()
        ));
        if self.args.open {
            open_page(&self.folder.join("report.html"));
        }
        Ok(())
    }
}

pub(crate) fn warn_of_left_out(about: &Description, scenarios: impl IntoIterator<Item = usize>) {
    for scenario in scenarios {
        warn(format!(
            "{} is left out: its {} is 0, so it has no {}",
            about.scenarios[scenario].label,
            about.terms.weight.as_deref().unwrap_or("weight"),
            about.terms.measure
        ));
    }
}

pub(crate) fn warn_of_failures(
    about: &Description,
    label: &str,
    failures: u64,
    first: Option<&Failure>,
) {
    if let Some(Failure {
        message, command, ..
    }) = first
    {
        let place = about
            .directory
            .as_ref()
            .map_or_else(String::new, |it| format!(", in {it}"));
        let dives = count(failures, &about.terms.trial);
        warn(format!(
            "`{label}` failed in {dives}. The first: {message}\nTo reproduce{place}:\n  {command}"
        ));
    }
}
