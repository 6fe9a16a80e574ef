//! What both commands do round a run: the folder, the backend, progress and signals.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use isnork_tournament::run::{Existing, SavedRun, Threads, write_atomically};
use isnork_tournament::{Description, Failure, RunOptions};

use super::cluster::Cluster;
use super::{Error, Game, command_line, open_page, print};
use crate::output::{note, warn};

/// How long dives under way may hold up an interrupt. Progress is saved well before that.
const GRACE: Duration = Duration::from_millis(1500);
/// How often a log, which has no bar, gets a line of progress.
const LOG_INTERVAL: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, clap::Args)]
#[command(next_help_heading = "Running")]
pub(super) struct RunArgs {
    /// Folder for the results [default: a new one under runs/]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Continue the run in --out (or the latest), with the options it was started with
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

pub(super) struct Launch<'a> {
    args: &'a RunArgs,
    game: &'a Game<'a>,
    pub description: Description,
    folder: PathBuf,
    again: String,
    bar: ProgressBar,
    started: Instant,
}

impl<'a> Launch<'a> {
    pub fn new(args: &'a RunArgs, game: &'a Game) -> Self {
        let numbered = || command_line::numbered_folder(&command_line::to_remember(), args.resume);
        let folder = args.out.clone().unwrap_or_else(numbered);
        let has_bar = !args.quiet && std::io::stderr().is_terminal();
        let bar = if has_bar {
            ProgressBar::no_length()
        } else {
            ProgressBar::hidden()
        };
        let again = command_line::to_continue(&folder);
        Self {
            args,
            game,
            description: game.objective.describe(),
            folder,
            again,
            bar,
            started: Instant::now(),
        }
    }

    /// The budget or number of seeds: as given, or else that of the run being resumed.
    pub fn size(&self, given: Option<u64>, default: u64) -> Result<u64, Error> {
        if !self.args.resume {
            return Ok(given.unwrap_or(default));
        }
        let saved = SavedRun::read(&self.folder).map_err(|error| self.explain(error))?;
        if saved.is_none() && !self.folder.exists() {
            warn(format!(
                "there is no run in {} to resume, so one starts",
                self.folder.display()
            ));
        }
        Ok(given.or(saved.map(|saved| saved.size())).unwrap_or(default))
    }

    /// Sets up a run of about `total` dives.
    pub fn options(&self, total: u64) -> Result<RunOptions<'a>, Error> {
        let existing = match (self.args.resume, self.args.force) {
            (true, _) => Existing::Resume,
            (_, true) => Existing::Replace,
            _ => Existing::Refuse,
        };
        keep_caught_panics_quiet();
        let options = RunOptions::new()
            .folder(&self.folder)
            .existing(existing)
            .arguments(command_line::to_remember())
            .threads(self.args.threads.unwrap_or(0).into())
            .stop_flag(self.stop_on_signals())
            .on_progress(self.progress(total));
        Ok(match &self.args.cluster {
            Some(address) => options.backend(Cluster::connect(address, self.game)?),
            None => options,
        })
    }

    fn progress(&self, total: u64) -> impl FnMut(u64) + Send + use<> {
        let dives = format!("{}s", self.description.terms.trial);
        let template = format!("{{wide_bar}} {{human_pos}}/{{human_len}} {dives}, {{eta}} left");
        let (bar, quiet) = (self.bar.clone(), self.args.quiet);
        bar.set_style(
            ProgressStyle::with_template(&template)
                .unwrap_or_else(|_| ProgressStyle::default_bar()),
        );
        bar.set_length(total);
        let mut logged_at = Instant::now();
        move |done| {
            bar.set_position(done);
            if bar.is_hidden() && !quiet && logged_at.elapsed() >= LOG_INTERVAL {
                note(format!("{done} of {total} {dives}"));
                logged_at = Instant::now();
            }
        }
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

        let stop = Arc::new(AtomicBool::new(false));
        for signal in [SIGINT, SIGTERM] {
            if let Err(error) = signal_hook::flag::register(signal, stop.clone()) {
                warn(format!(
                    "cannot catch signals ({error}); --resume still works after one"
                ));
            }
        }
        // Caught, a limit on file sizes is an error like a full disk, and does not kill us.
        #[cfg(unix)]
        let _ = signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default());

        let (stopped, bar, again) = (stop.clone(), self.bar.clone(), self.again.clone());
        std::thread::spawn(move || {
            while !stopped.load(Ordering::SeqCst) {
                std::thread::sleep(Duration::from_millis(100));
            }
            std::thread::sleep(GRACE);
            bar.finish_and_clear();
            note(Error::Interrupted(again));
            std::process::exit(Error::INTERRUPTED.into());
        });
        stop
    }

    pub fn explain(&self, error: isnork_tournament::Error) -> Error {
        Error::of_run(error, &self.again)
    }

    pub fn end_progress(&self) {
        self.bar.finish_and_clear();
    }

    pub fn warn_of_left_out(&self, scenarios: impl IntoIterator<Item = usize>) {
        let terms = &self.description.terms;
        for scenario in scenarios {
            warn(format!(
                "{} is left out: its {} is 0, so it has no {}",
                self.description.scenarios[scenario].label,
                terms.weight.as_deref().unwrap_or("weight"),
                terms.measure
            ));
        }
    }

    pub fn warn_of_failures(&self, who: &str, count: u64, first: Option<&Failure>) {
        let Some(Failure {
            message, command, ..
        }) = first
        else {
            return;
        };
        let dives = super::table::counted(count, &self.description.terms.trial);
        warn(format!(
            "{who} failed in {dives}. The first: {message}\nTo reproduce:\n  {command}"
        ));
    }

    /// Writes the report, says where the results are, and fails if the run is unfinished.
    pub fn finish(self, report: &str, files: &str, is_finished: bool) -> Result<(), Error> {
        let path = self.folder.join("report.html");
        write_atomically(&path, report.as_bytes()).map_err(|error| self.explain(error))?;
        print(format!(
            "\nResults are in {}: {files}, report.html",
            self.folder.display()
        ))?;
        if !is_finished {
            return Err(Error::Interrupted(self.again));
        }
        self.logger()(format!(
            "Took {:.1} s.",
            self.started.elapsed().as_secs_f64()
        ));
        if self.args.open {
            open_page(&path);
        }
        Ok(())
    }
}

/// A panic in a dive is caught and recorded, and thousands of backtraces would bury the results.
pub(super) fn keep_caught_panics_quiet() {
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !std::thread::current()
            .name()
            .is_some_and(|name| name.starts_with(Threads::NAME))
        {
            usual(panic);
        }
    }));
}
