//! Shows a running command's messages and progress in the terminal, and handles Ctrl-C.

use std::io::IsTerminal;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{MultiProgress, ProgressBar, ProgressDrawTarget, ProgressStyle};
use isnork_runs::shell_quote;
use isnork_text::excerpt;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::output::{EXIT_INTERRUPTED, note, warn};
use crate::game::STANDARD_PROGRAM;
use crate::{Error, Event, Monitor, program};

/// How long the trials in progress may delay the exit after an interrupt. The run saves its
/// progress well within this time.
const GRACE_PERIOD: Duration = Duration::from_millis(1500);
/// How often a line of progress is printed when stderr is not a terminal, and so has no progress
/// bar.
const LOG_INTERVAL: Duration = Duration::from_secs(10);
/// A trial that has been running for this long is named in the progress display.
const SLOW_TRIAL: Duration = Duration::from_secs(1);
/// A run that has lasted this long is worth the time that an optimised build takes.
const LONG_RUN: Duration = Duration::from_secs(3);
/// The warning that a long run of a user's debug build gets.
const DEBUG_WARNING: &str = "this program was built in debug mode, which can be 100 times slower; \
    add --release, as in `cargo run --release`";

/// Shows a command's events on stderr. Clones share one progress bar and one stop flag.
#[derive(Clone)]
pub struct Terminal {
    is_quiet: bool,
    bar: ProgressBar,
    /// The line below the bar. It is drawn only once a search has reported its best values.
    best_line: ProgressBar,
    stop: Arc<AtomicBool>,
    run: Arc<Mutex<RunState>>,
}

/// What the terminal knows about the run that it is showing.
struct RunState {
    folder: PathBuf,
    /// Whether the run has reported progress. By then its folder has recorded any change of
    /// entries, and `--force` has taken effect.
    is_under_way: bool,
    /// When the last line of progress was printed.
    logged_at: Instant,
    /// The slowest trial that was seen since the last line of progress was printed.
    slowest: Option<SlowTrial>,
    /// The description of a search's best values so far.
    best: Option<String>,
    /// When to warn that the program is a debug build. It is `None` if no warning is due.
    debug_warning_at: Option<Instant>,
}

impl RunState {
    /// Returns true once, at the first call after the run of a debug build has become long.
    fn is_debug_warning_due(&mut self, now: Instant) -> bool {
        self.debug_warning_at.take_if(|due| now >= *due).is_some()
    }
}

/// A trial that has been running for at least [`SLOW_TRIAL`].
struct SlowTrial {
    /// The label of the entry that is playing.
    label: String,
    elapsed: Duration,
}

impl Terminal {
    /// Creates a terminal display. If `is_quiet` is true, it shows notes and warnings but no
    /// progress.
    pub fn new(is_quiet: bool) -> Self {
        let run = RunState {
            folder: PathBuf::new(),
            is_under_way: false,
            logged_at: Instant::now(),
            slowest: None,
            best: None,
            debug_warning_at: is_users_debug_build().then(|| Instant::now() + LONG_RUN),
        };
        let lines = if !is_quiet && std::io::stderr().is_terminal() {
            MultiProgress::new()
        } else {
            MultiProgress::with_draw_target(ProgressDrawTarget::hidden())
        };
        let add_line = |template| {
            let style = ProgressStyle::with_template(template).expect("the template is valid");
            lines.add(ProgressBar::no_length().with_style(style))
        };
        Self {
            is_quiet,
            bar: add_line("{wide_bar} {human_pos}/{human_len} {prefix}s, {eta} left{msg}"),
            best_line: add_line("{wide_msg}"),
            stop: Arc::default(),
            run: Arc::new(run.into()),
        }
    }

    /// Returns a monitor that shows a command's events in this terminal, and stops the command on
    /// Ctrl-C.
    pub fn monitor(&self) -> Monitor {
        let terminal = self.clone();
        let mut monitor = Monitor::new(move |event| terminal.show(event));
        monitor.stop = self.stop.clone();
        monitor
    }

    fn lock_run(&self) -> MutexGuard<'_, RunState> {
        self.run.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Shows one event. The progress bar is hidden while a message is printed.
    pub(super) fn show(&self, event: Event) {
        match event {
            Event::Status(_) if self.is_quiet => {}
            Event::Note(text) | Event::Status(text) => self.bar.suspend(|| note(text)),
            Event::Warning(text) => self.bar.suspend(|| warn(text)),
            Event::Started(folder) => {
                self.lock_run().folder = folder;
                self.stop_on_signals();
            }
            Event::Best(text) => self.show_best(text),
            Event::Progress {
                done,
                total,
                unit,
                slowest,
            } => {
                let slow = slowest
                    .map(|(label, elapsed)| SlowTrial { label, elapsed })
                    .filter(|trial| trial.elapsed >= SLOW_TRIAL);
                self.show_progress(done, total, &unit, slow);
            }
        }
    }

    /// Shows a search's best values on a line below the progress bar, which is cut to the
    /// terminal's width.
    fn show_best(&self, text: String) {
        self.best_line.set_message(text.clone());
        self.lock_run().best = Some(text);
    }

    /// Updates the progress bar. Without a bar, prints a line of progress every [`LOG_INTERVAL`].
    fn show_progress(&self, done: u64, total: Option<u64>, unit: &str, slow: Option<SlowTrial>) {
        let mut run = self.lock_run();
        run.is_under_way = true;
        if run.is_debug_warning_due(Instant::now()) {
            self.bar.suspend(|| warn(DEBUG_WARNING));
        }

        if let Some(total) = total {
            self.bar.set_length(total);
        }
        self.bar.set_prefix(unit.to_owned());
        self.bar.set_message(slow_remark(slow.as_ref(), unit));
        self.bar.set_position(done);

        if let Some(slow) = slow
            && run
                .slowest
                .as_ref()
                .is_none_or(|slowest| slow.elapsed >= slowest.elapsed)
        {
            run.slowest = Some(slow);
        }

        if self.bar.is_hidden() && !self.is_quiet && run.logged_at.elapsed() >= LOG_INTERVAL {
            let of_total = total.map_or(String::new(), |total| format!(" of {total}"));
            let remark = slow_remark(run.slowest.take().as_ref(), unit);
            let best = run
                .best
                .as_ref()
                .map_or(String::new(), |best| format!("; {best}"));
            note(format!("{done}{of_total} {unit}s{remark}{best}"));
            run.logged_at = Instant::now();
        }
    }

    /// Makes Ctrl-C and SIGTERM set the stop flag, so that the run can save its progress and stop.
    fn stop_on_signals(&self) {
        for signal in [SIGINT, SIGTERM] {
            if let Err(error) = signal_hook::flag::register(signal, self.stop.clone()) {
                warn(format!(
                    "cannot catch signals ({error}); --resume still works after one"
                ));
            }
        }
    }

    /// Starts a thread that ends the process if the run has not stopped within [`GRACE_PERIOD`] of
    /// a signal.
    pub(super) fn start_watchdog(&self) -> Result<(), Error> {
        let terminal = self.clone();
        let watch = move || {
            while !terminal.stop.load(Ordering::SeqCst) {
                std::thread::sleep(Duration::from_millis(100));
            }
            std::thread::sleep(GRACE_PERIOD);
            let _ = terminal.end::<()>(Err(Error::Interrupted));
            std::process::exit(EXIT_INTERRUPTED.into());
        };
        match std::thread::Builder::new().spawn(watch) {
            Ok(_detached) => Ok(()),
            Err(error) => Err(Error::Failed(format!(
                "the machine cannot start a thread: {error}; free some processes or memory, and try again. Nothing was changed."
            ))),
        }
    }

    /// Clears the progress bar, and returns the command's `result`. If the run stopped early, the
    /// user is told how to continue it: on stderr after an interrupt, or else in the error message.
    pub(super) fn end<T>(&self, result: Result<T, Error>) -> Result<T, Error> {
        self.best_line.finish_and_clear();
        self.bar.finish_and_clear();
        let run = self.lock_run();
        let how = format!("To continue:\n  {}", command_to_continue(&run));
        match result {
            Err(Error::Halted(message)) => return Err(Error::Halted(format!("{message} {how}"))),
            Err(Error::Interrupted) => note(format!("{} {how}", Error::Interrupted)),
            _ => {}
        }
        result
    }
}

/// Returns whether this is a user's own program, built without `--release`. Such a program has
/// strategies of its own, and has therefore given its name. Our own debug builds optimise the
/// dives, and need no warning.
fn is_users_debug_build() -> bool {
    cfg!(debug_assertions) && program() != STANDARD_PROGRAM
}

/// Returns the text that is appended to a line of progress to name a slow trial. The text is empty
/// if no trial is slow.
fn slow_remark(slow: Option<&SlowTrial>, unit: &str) -> String {
    let Some(SlowTrial { label, elapsed }) = slow else {
        return String::new();
    };
    format!(
        "; `{}` has taken {} s for one {unit}",
        excerpt(label),
        elapsed.as_secs()
    )
}

/// Returns the shell command that continues a stopped run: the command that the user typed, with
/// `--out` and `--resume`.
///
/// Once the run is under way, its folder has recorded `--add`, `--replace` and `--drop`, so those
/// options are left out. Before then, the command keeps them, and also keeps `--force` in place of
/// `--resume`.
fn command_to_continue(run: &RunState) -> String {
    let typed: Vec<String> = std::env::args_os()
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    let must_force = !run.is_under_way && typed.iter().any(|word| word == "--force");
    let is_left_out = |option: &str| {
        let changes_entries = ["--add", "--replace", "--drop"].contains(&option);
        option == "--out" || (run.is_under_way && changes_entries)
    };

    let mut words = Vec::new();
    let mut typed = typed.into_iter();
    while let Some(word) = typed.next() {
        if is_left_out(&word) {
            // The next word is the option's value.
            typed.next();
            continue;
        }
        let is_left_out_with_value = word
            .split_once('=')
            .is_some_and(|(option, _)| is_left_out(option));
        if !is_left_out_with_value && word != "--resume" && word != "--force" {
            words.push(word);
        }
    }

    let mut folder = run.folder.display().to_string();
    if folder.starts_with('-') {
        // Otherwise the folder's name would be parsed as an option.
        folder.insert_str(0, "./");
    }
    let mode = if must_force { "--force" } else { "--resume" };
    words.extend(["--out".to_owned(), folder, mode.to_owned()]);

    let quoted: Vec<_> = words.iter().map(|word| shell_quote(word)).collect();
    quoted.join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_debug_build_is_mentioned_once_and_only_in_a_long_run() {
        let terminal = Terminal::new(true);
        let mut run = terminal.lock_run();
        let started = Instant::now();
        // The standard program is never mentioned, however long it runs.
        assert!(!run.is_debug_warning_due(started + 100 * LONG_RUN));

        run.debug_warning_at = Some(started + LONG_RUN);
        let moments = [0, 1, 2].map(|runs| started + runs * LONG_RUN);
        let is_due = moments.map(|now| run.is_debug_warning_due(now));
        assert_eq!(is_due, [false, true, false]);
    }
}
