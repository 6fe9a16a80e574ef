//! Collects or forwards a child process's stderr, in a bounded amount of memory.

use super::failure::printable;
use std::io::{self, Write};

/// The most bytes of stderr that are held in memory.
const KEPT_BYTES: usize = 4096;
/// The most lines of a process's stderr that a failure message quotes. This is enough for a Java
/// stack trace, which has the cause on its first line.
const SHOWN_LINES: usize = 30;

/// Receives a process's stderr.
///
/// By default, the last [`KEPT_BYTES`] are kept so that a failure can quote them. After
/// [`Self::forward_with_prefix`], every line is written to the host's stderr instead.
#[derive(Debug, Default)]
pub(super) struct Stderr {
    /// The last bytes of the process's stderr. If lines are being forwarded to the host's stderr,
    /// this holds only the current incomplete line.
    bytes: Vec<u8>,
    /// The text that goes before each forwarded line, or `None` if lines are not forwarded.
    prefix: Option<String>,
}

impl Stderr {
    /// Adds bytes that the process has written.
    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);

        if self.prefix.is_some() {
            if let Some(last_newline) = self.bytes.iter().rposition(|&byte| byte == b'\n') {
                self.forward(last_newline + 1);
            }
            // A very long line is forwarded in pieces, so that none of it is lost.
            if self.bytes.len() > KEPT_BYTES {
                self.forward(self.bytes.len());
            }
        }

        let excess = self.bytes.len().saturating_sub(KEPT_BYTES);
        self.bytes.drain(..excess);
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

    /// Returns the last lines of the output, or `None` if the lines were forwarded instead.
    pub(super) fn last_lines(&self) -> Option<String> {
        if self.prefix.is_some() {
            return None;
        }

        let text = String::from_utf8_lossy(self.bytes.trim_ascii_end());
        let lines: Vec<String> = text
            .lines()
            // A JVM prints this notice about the options that the sandbox gives it.
            .filter(|line| !line.starts_with("Picked up JAVA_TOOL_OPTIONS"))
            .map(|line| line.chars().map(printable).collect())
            .collect();
        let first_shown = lines.len().saturating_sub(SHOWN_LINES);
        Some(lines[first_shown..].join("\n"))
    }
}

impl Drop for Stderr {
    fn drop(&mut self) {
        self.forward(self.bytes.len());
    }
}
