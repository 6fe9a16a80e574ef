//! Collects what one snorkeler prints during a dive, for the replay.

use crate::{AbridgedLog, log_allowance, page_bytes};

/// The number of characters at which a line is cut off.
const MAX_LINE_CHARS: usize = 500;
/// The most bytes of one line that are held. They hold more than [`MAX_LINE_CHARS`] characters.
const MAX_LINE_BYTES: usize = (MAX_LINE_CHARS + 1) * char::MAX_LEN_UTF8;
/// The bytes that a line takes in a replay besides its text.
const LINE_OVERHEAD_BYTES: usize = 10;

/// The lines that one snorkeler has printed in one dive, each with its minute.
///
/// A printout takes a bounded amount of memory. Long lines are cut off, and the lines in the middle
/// are dropped once the snorkeler has used up her [`log_allowance`].
///
/// ```
/// let mut printout = isnork_snorkeler::Printout::new(4);
/// printout.begin_minute(7);
/// printout.write(b"a shark");
/// printout.write(b"!\n");
///
/// let lines = printout.into_lines();
/// assert_eq!(lines.last().unwrap(), "a shark!");
/// ```
#[derive(Clone, Debug)]
pub struct Printout {
    lines: AbridgedLog<String>,
    minute: u32,
    /// The start of a line whose newline has not come yet.
    unfinished: Vec<u8>,
}

impl Printout {
    /// Returns an empty printout, in minute 0, for a member of a team of this size.
    pub fn new(team_size: usize) -> Self {
        Self {
            lines: AbridgedLog::new(log_allowance(team_size)),
            minute: 0,
            unfinished: Vec::new(),
        }
    }

    /// Ends any unfinished line, and assigns the text that follows to `minute`.
    pub fn begin_minute(&mut self, minute: u32) {
        if !self.unfinished.is_empty() {
            self.end_line();
        }
        self.minute = minute;
    }

    /// Adds printed text in UTF-8. The result does not depend on how the text is split into calls.
    pub fn write(&mut self, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let text = piece.strip_suffix(b"\n").unwrap_or(piece);
            let room = MAX_LINE_BYTES - self.unfinished.len();
            self.unfinished.extend(&text[..text.len().min(room)]);
            if piece.ends_with(b"\n") {
                self.end_line();
            }
        }
    }

    /// Returns the lines, including an unfinished last one.
    pub fn into_lines(mut self) -> AbridgedLog<String> {
        self.begin_minute(self.minute);
        self.lines
    }

    fn end_line(&mut self) {
        let text = String::from_utf8_lossy(&self.unfinished);
        let mut characters = text.trim_end_matches('\r').chars();
        let mut line: String = characters.by_ref().take(MAX_LINE_CHARS).collect();
        if characters.next().is_some() {
            line.push('…');
        }
        self.unfinished.clear();

        let bytes = LINE_OVERHEAD_BYTES + page_bytes(&line);
        self.lines.push(self.minute, line, bytes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lines_do_not_depend_on_how_the_text_arrives() {
        let long_line = "🐟".repeat(MAX_LINE_CHARS);
        let text = format!("é\r\n\n{long_line}\n{long_line}{long_line}\nunfinished");
        let expected = ["é", "", &long_line, &format!("{long_line}…"), "unfinished"];

        for chunk_size in [1, 7, text.len()] {
            let mut printout = Printout::new(1);
            for chunk in text.as_bytes().chunks(chunk_size) {
                printout.write(chunk);
            }
            let lines = printout.into_lines();
            let texts: Vec<_> = lines.entries().map(|line| line.item.as_str()).collect();
            assert_eq!(texts, expected);
        }
    }
}
