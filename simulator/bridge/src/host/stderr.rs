use super::failure::printable;
use std::io::{self, Write};

const KEPT_BYTES: usize = 4096;
/// Enough for a Java stack trace, whose cause stands at the top.
const SHOWN_LINES: usize = 30;

/// A process's stderr, in bounded memory: its end is kept, or all is passed on.
#[derive(Debug, Default)]
pub(super) struct Tail {
    bytes: Vec<u8>,
    /// What each line starts with, if lines are passed on.
    prefix: Option<String>,
}

impl Tail {
    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.bytes.extend_from_slice(bytes);
        if self.prefix.is_some() {
            let last_newline = self.bytes.iter().rposition(|&byte| byte == b'\n');
            self.pass_on(last_newline.map_or(0, |at| at + 1));
            if self.bytes.len() > KEPT_BYTES {
                self.pass_on(self.bytes.len());
            }
        }
        self.bytes
            .drain(..self.bytes.len().saturating_sub(KEPT_BYTES));
    }

    /// Passes each line on to the host's stderr from now on, after `prefix`.
    pub(super) fn show(&mut self, prefix: String) {
        self.pass_on(self.bytes.len());
        self.prefix = Some(prefix);
    }

    fn pass_on(&mut self, length: usize) {
        let Some(prefix) = &self.prefix else { return };
        for line in self.bytes[..length].split_inclusive(|&byte| byte == b'\n') {
            let line = line.strip_suffix(b"\n").unwrap_or(line);
            let _ = io::stderr().write_all(&[prefix.as_bytes(), line, b"\n"].concat());
        }
        self.bytes.drain(..length);
    }

    /// The last lines, unless they were passed on.
    pub(super) fn text(&self) -> Option<String> {
        let text = String::from_utf8_lossy(self.bytes.trim_ascii_end());
        let lines: Vec<String> = text
            .lines()
            // A JVM's word on the sandbox's own options.
            .filter(|line| !line.starts_with("Picked up JAVA_TOOL_OPTIONS"))
            .map(|line| line.chars().map(printable).collect())
            .collect();
        let last = &lines[lines.len().saturating_sub(SHOWN_LINES)..];
        self.prefix.is_none().then(|| last.join("\n"))
    }
}

impl Drop for Tail {
    fn drop(&mut self) {
        self.pass_on(self.bytes.len());
    }
}
