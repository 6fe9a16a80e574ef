//! Collects or forwards a child process's stderr, in a bounded amount of memory.

use super::failure::printable;
use isnork_snorkeler::Printout;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// The most bytes from the end of stderr that are kept for a failure to quote.
const KEPT_BYTES: usize = 4096;
/// The most bytes of what a process prints at start-up that reach a replay.
const START_UP_BYTES: usize = 32 << 10;
/// The most lines of a process's stderr that a failure message quotes. This is enough for a Java
/// stack trace, which has the cause on its first line.
const SHOWN_LINES: usize = 30;

/// A snorkeler's printout, which the [`Stderr`] of her process writes to. It is shared so that it
/// outlives a process that fails.
#[derive(Clone, Debug)]
pub(super) struct SharedPrintout(Arc<Mutex<Printout>>);

impl SharedPrintout {
    pub(super) fn new(printout: Printout) -> Self {
        Self(Arc::new(Mutex::new(printout)))
    }

    pub(super) fn lock(&self) -> MutexGuard<'_, Printout> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Receives a process's stderr.
///
/// By default, the last [`KEPT_BYTES`] are kept so that a failure can quote them. After
/// [`Self::forward_with_prefix`], every line is written to the host's stderr instead. In both cases,
/// [`Self::copy_to`] also copies the output to a snorkeler's printout.
#[derive(Debug)]
pub(super) struct Stderr {
    /// The last bytes of the process's stderr. If lines are being forwarded to the host's stderr,
    /// this holds only the current incomplete line.
    bytes: Vec<u8>,
    /// The greatest length of `bytes`.
    capacity: usize,
    /// Whether `bytes` has lost its start, and so may begin in the middle of a line.
    has_overflowed: bool,
    /// The text that goes before each forwarded line, or `None` if lines are not forwarded.
    prefix: Option<String>,
    printout: Option<SharedPrintout>,
    /// The first bytes that arrived while there was no printout to copy them to.
    uncopied: Vec<u8>,
}

impl Default for Stderr {
    fn default() -> Self {
        Self::keeping(KEPT_BYTES)
    }
}

impl Stderr {
    /// Returns a receiver that keeps the last `capacity` bytes.
    pub(super) fn keeping(capacity: usize) -> Self {
        Self {
            bytes: Vec::new(),
            capacity,
            has_overflowed: false,
            prefix: None,
            printout: None,
            uncopied: Vec::new(),
        }
    }

    /// Adds bytes that the process has written.
    pub(super) fn push(&mut self, bytes: &[u8]) {
        if let Some(printout) = &self.printout {
            printout.lock().write(bytes);
        } else {
            let room = START_UP_BYTES - self.uncopied.len();
            self.uncopied.extend(&bytes[..bytes.len().min(room)]);
        }
        self.bytes.extend_from_slice(bytes);

        if self.prefix.is_some() {
            if let Some(last_newline) = self.bytes.iter().rposition(|&byte| byte == b'\n') {
                self.forward(last_newline + 1);
            }
            // A very long line is forwarded in pieces, so that none of it is lost.
            if self.bytes.len() > self.capacity {
                self.forward(self.bytes.len());
            }
        }

        let excess = self.bytes.len().saturating_sub(self.capacity);
        self.has_overflowed |= excess > 0;
        self.bytes.drain(..excess);
    }

    /// From now on, copies the output to `printout`. The first printout also gets what the process
    /// printed at start-up.
    pub(super) fn copy_to(&mut self, printout: &SharedPrintout) {
        let start_up = std::mem::take(&mut self.uncopied);
        for line in players_lines(&String::from_utf8_lossy(&start_up)) {
            printout.lock().write(format!("{line}\n").as_bytes());
        }
        if start_up.len() == START_UP_BYTES {
            printout
                .lock()
                .write(b"[The rest of what was printed at start-up is left out.]\n");
        }
        self.printout = Some(printout.clone());
    }

    /// Returns whether the player has printed nothing at all. Lines that have been forwarded do not
    /// count.
    pub(super) fn is_empty(&self) -> bool {
        let text = String::from_utf8_lossy(&self.bytes);
        !self.has_overflowed && players_lines(&text).next().is_none()
    }

    /// Returns whether the process has printed something that was neither forwarded nor copied.
    pub(super) fn has_unshown_output(&self) -> bool {
        let text = String::from_utf8_lossy(&self.uncopied);
        self.prefix.is_none() && players_lines(&text).any(|line| !line.trim().is_empty())
    }

    /// From now on, writes each line of the process's stderr to the host's stderr, with `prefix`
    /// before it. A pending incomplete line is first written with the previous prefix, if there was
    /// one.
    pub(super) fn forward_with_prefix(&mut self, prefix: String) {
        self.forward(self.bytes.len());
        self.prefix = Some(prefix);
    }

    /// Moves the first `length` bytes to the host's stderr, if lines are being forwarded.
    fn forward(&mut self, length: usize) {
        let Some(prefix) = &self.prefix else { return };
        for line in self.bytes[..length].split_inclusive(|&byte| byte == b'\n') {
            let line = line.strip_suffix(b"\n").unwrap_or(line);
            // One write for each line keeps the lines of different threads from mixing.
            let _ = io::stderr().write_all(&[prefix.as_bytes(), line, b"\n"].concat());
        }
        self.bytes.drain(..length);
    }

    /// Returns the output that has been kept.
    pub(super) fn kept_text(&self) -> String {
        let text = String::from_utf8_lossy(self.bytes.trim_ascii_end());
        // A line without its start may begin inside a path, which a handout could not recognise.
        match text.split_once('\n') {
            Some((_, whole_lines)) if self.has_overflowed => whole_lines.to_owned(),
            _ => text.into_owned(),
        }
    }

    /// Returns the last lines of the output, or `None` if the lines were forwarded instead.
    pub(super) fn last_lines(&self) -> Option<String> {
        if self.prefix.is_some() {
            return None;
        }

        let text = self.kept_text();
        let lines: Vec<String> = players_lines(&text)
            .map(|line| line.chars().map(printable).collect())
            .collect();
        let first_shown = lines.len().saturating_sub(SHOWN_LINES);
        Some(lines[first_shown..].join("\n"))
    }
}

/// Returns the lines of `text` without the notices in which a JVM lists the options that it has
/// found in its environment. Those options come from the sandbox or from the host's machine.
fn players_lines(text: &str) -> impl Iterator<Item = &str> {
    const JVM_NOTICES: [&str; 3] = [
        "Picked up JAVA_TOOL_OPTIONS",
        "Picked up _JAVA_OPTIONS",
        "NOTE: Picked up JDK_JAVA_OPTIONS",
    ];
    text.lines()
        .filter(|line| !JVM_NOTICES.iter().any(|notice| line.starts_with(notice)))
}

impl Drop for Stderr {
    fn drop(&mut self) {
        self.forward(self.bytes.len());
    }
}
