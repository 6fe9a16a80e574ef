//! Collects or forwards a child process's stderr, in a bounded amount of memory.

use super::failure::printable;
use std::io::{self, Write};

const KEPT_BYTES: usize = 4096;
/// Enough for a Java stack trace, whose cause stands at the top.
const SHOWN_LINES: usize = 30;

/// A process's stderr, in bounded memory: its end is kept, or all is passed on.
#[derive(Debug, Default)]
pub(super) struct Stderr {
    /// The end of the output or, when forwarding, a line that is still incomplete.
    bytes: Vec<u8>,
    /// What each line starts with, if lines are passed on.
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

    /// Writes each further line to the host's stderr, after `prefix`. An incomplete line is first
    /// written with the previous prefix.
    pub(super) fn forward_with_prefix(&mut self, prefix: String) {
        self.forward(self.bytes.len());
        self.prefix = Some(prefix);
    }

    /// Moves the first `length` bytes to the host's stderr, if lines are being forwarded.
    fn forward(&mut self, length: usize) {
        let Some(prefix) = &self.prefix else { return };
        for line in self.bytes[..length].split_inclusive(|&byte| byte == b'\n') {
            let line = line.strip_suffix(b"\n").unwrap_or(line);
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
            // A JVM's word on the sandbox's own options.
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
