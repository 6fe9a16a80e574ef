//! A command as the terminal follows it: remarks, a bar or a log of progress, and Ctrl-C.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use isnork_runs::shell_quote;
use isnork_text::excerpt;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::output::{INTERRUPTED, note, warn};
use crate::{Error, Event, Monitor};

/// How long dives under way may hold up an interrupt. Progress is saved well before that.
const GRACE: Duration = Duration::from_millis(1500);
/// How often a log, which has no bar, gets a line of progress.
const LOG_INTERVAL: Duration = Duration::from_secs(10);
/// Progress names a dive that has gone on for this long.
const SLOW_DIVE: Duration = Duration::from_secs(1);

/// Shows a command's events on stderr.
#[derive(Clone)]
pub struct Terminal {
    is_quiet: bool,
    bar: ProgressBar,
    stop: Arc<AtomicBool>,
    run: Arc<Mutex<Followed>>,
}

/// The run so far.
struct Followed {
    folder: PathBuf,
    is_under_way: bool,
    logged_at: Instant,
    /// The slowest dive that was seen since the log's last line.
    slowest: Option<(String, Duration)>,
}

impl Terminal {
    /// One that shows progress unless it `is_quiet`.
    pub fn new(is_quiet: bool) -> Self {
        let run = Followed {
            folder: PathBuf::new(),
            is_under_way: false,
            logged_at: Instant::now(),
            slowest: None,
        };
        let bar = match !is_quiet && std::io::stderr().is_terminal() {
            true => ProgressBar::no_length(),
            false => ProgressBar::hidden(),
        };
        let style = ProgressStyle::with_template(
            "{wide_bar} {human_pos}/{human_len} {prefix}s, {eta} left{msg}",
        );
        bar.set_style(style.expect("the template is valid"));
        Self {
            is_quiet,
            bar,
            stop: Arc::default(),
            run: Arc::new(run.into()),
        }
    }

    /// What a command reports to.
    pub fn monitor(&self) -> Monitor {
        let terminal = self.clone();
        let mut monitor = Monitor::new(move |event| terminal.show(event));
        monitor.stop = self.stop.clone();
        monitor
    }

    fn run(&self) -> MutexGuard<'_, Followed> {
        self.run.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn show(&self, event: Event) {
        match event {
            Event::Status(_) if self.is_quiet => {}
            Event::Note(text) | Event::Status(text) => self.bar.suspend(|| note(text)),
            Event::Warning(text) => self.bar.suspend(|| warn(text)),
            Event::Started(folder) => {
                self.run().folder = folder;
                self.stop_on_signals();
            }
            Event::Progress {
                done,
                total,
                unit,
                slowest,
            } => {
                self.progress(done, total, &unit, slowest.filter(|it| it.1 >= SLOW_DIVE));
            }
        }
    }

    fn progress(
        &self,
        done: u64,
        total: Option<u64>,
        unit: &str,
        slow: Option<(String, Duration)>,
    ) {
        let remark = |slow: Option<(String, Duration)>| {
            slow.map_or(String::new(), |(label, time)| {
                format!(
                    "; `{}` has taken {} s for one {unit}",
                    excerpt(&label),
                    time.as_secs()
                )
            })
        };
        let mut run = self.run();
        run.is_under_way = true;
        total.into_iter().for_each(|it| self.bar.set_length(it));
        self.bar.set_prefix(unit.to_owned());
        self.bar.set_message(remark(slow.clone()));
        self.bar.set_position(done);
        run.slowest = run
            .slowest
            .take()
            .into_iter()
            .chain(slow)
            .max_by_key(|it| it.1);
        if self.bar.is_hidden() && !self.is_quiet && run.logged_at.elapsed() >= LOG_INTERVAL {
            let total = total.map_or(String::new(), |it| format!(" of {it}"));
            note(format!(
                "{done}{total} {unit}s{}",
                remark(run.slowest.take())
            ));
            run.logged_at = Instant::now();
        }
    }

    fn stop_on_signals(&self) {
        for signal in [SIGINT, SIGTERM] {
            if let Err(error) = signal_hook::flag::register(signal, self.stop.clone()) {
                warn(format!(
                    "cannot catch signals ({error}); --resume still works after one"
                ));
            }
        }
    }

    /// Starts a thread that ends the process if a run has not stopped within [`GRACE`] of a signal.
    pub(super) fn start_watchdog(&self) -> Result<(), Error> {
        let terminal = self.clone();
        let watch = move || {
            while !terminal.stop.load(Ordering::SeqCst) {
                std::thread::sleep(Duration::from_millis(100));
            }
            std::thread::sleep(GRACE);
            let _ = terminal.end::<()>(Err(Error::Interrupted));
            std::process::exit(INTERRUPTED.into());
        };
        match std::thread::Builder::new().spawn(watch) {
            Ok(_detached) => Ok(()),
            Err(error) => Err(Error::Failed(format!(
                "the machine cannot start a thread: {error}; free some processes or memory, and try again. Nothing was changed."
            ))),
        }
    }

    /// Clears the bar, and says how to continue a run that has stopped.
    pub(super) fn end<T>(&self, result: Result<T, Error>) -> Result<T, Error> {
        self.bar.finish_and_clear();
        let run = self.run();
        let how = format!(
            "To continue:\n  {}",
            to_continue(&run.folder, run.is_under_way)
        );
        match result {
            Err(Error::Halted(message)) => return Err(Error::Halted(format!("{message} {how}"))),
            Err(Error::Interrupted) => note(format!("{} {how}", Error::Interrupted)),
            _ => {}
        }
        result
    }
}

fn typed() -> impl Iterator<Item = String> {
    std::env::args_os().map(|word| word.to_string_lossy().into_owned())
}

/// The shell command that continues the present run, before or after its folder has taken in any
/// change of entries, or has been replaced.
fn to_continue(folder: &Path, is_amended: bool) -> String {
    let is_spent = |option: &str| {
        option == "--out" || is_amended && ["--add", "--replace", "--drop"].contains(&option)
    };
    let (mut words, mut typed) = (Vec::new(), typed());
    while let Some(word) = typed.next() {
        match word.as_str() {
            option if is_spent(option) => drop(typed.next()),
            "--resume" | "--force" => {}
            _ if word
                .split_once('=')
                .is_some_and(|(option, _)| is_spent(option)) => {}
            _ => words.push(word),
        }
    }
    let folder = folder.display().to_string();
    let here = if folder.starts_with('-') { "./" } else { "" };
    let is_to_replace = !is_amended && self::typed().any(|word| word == "--force");
    words.extend([
        "--out".to_owned(),
        format!("{here}{folder}"),
        if is_to_replace { "--force" } else { "--resume" }.to_owned(),
    ]);
    Vec::from_iter(words.iter().map(|word| shell_quote(word))).join(" ")
}
