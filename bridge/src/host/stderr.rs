use super::failure::printable;

const KEPT_BYTES: usize = 4096;
/// Enough for a Java stack trace, whose cause stands at the top.
const SHOWN_LINES: usize = 30;

/// The end of a process's stderr, in bounded memory.
#[derive(Debug, Default)]
pub(super) struct Tail(Vec<u8>);

impl Tail {
    pub(super) fn push(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
        self.0.drain(..self.0.len().saturating_sub(KEPT_BYTES));
    }

    pub(super) fn text(&self) -> String {
        let text = String::from_utf8_lossy(self.0.trim_ascii_end());
        let lines: Vec<String> = text
            .lines()
            .map(|line| line.chars().map(printable).collect())
            .collect();
        lines[lines.len().saturating_sub(SHOWN_LINES)..].join("\n")
    }
}
