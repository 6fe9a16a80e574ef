//! A log of limited size, which keeps a talkative snorkeler from bloating a replay.

use std::collections::VecDeque;

/// The size of a log that all the snorkelers of a team share equally, in bytes.
const TEAM_BYTES: usize = 1_000_000;
/// The size of one snorkeler's log in a very large team, in bytes.
const MIN_SNORKELER_BYTES: usize = 20_000;
/// The size of one snorkeler's log in a small team, in bytes.
const MAX_SNORKELER_BYTES: usize = 100_000;

/// Returns the number of bytes that one snorkeler's log may take in a team of this size. Each
/// snorkeler has her own allowance, so a talkative one takes nothing from her teammates.
pub fn log_allowance(team_size: usize) -> usize {
    (TEAM_BYTES / team_size.max(1)).clamp(MIN_SNORKELER_BYTES, MAX_SNORKELER_BYTES)
}

/// Returns the number of bytes that `text` takes in a web page, as a JSON string.
pub fn page_bytes(text: &str) -> usize {
    let bytes_of = |character: char| match character {
        '"' | '\\' | '\t' | '\n' => 2,
        '<' | '\0'..' ' => r"\u003c".len(),
        _ => character.len_utf8(),
    };
    text.chars().map(bytes_of).sum()
}

/// One item of an [`AbridgedLog`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LogEntry<T> {
    /// The minute to which the item belongs.
    pub minute: u32,
    /// The item itself, such as a printed line.
    pub item: T,
    /// The part of the log's size that the item takes.
    bytes: usize,
}

/// The entries that an [`AbridgedLog`] has dropped from its middle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Gap {
    /// The number of entries that were dropped.
    pub count: u64,
    /// The minute of the first dropped entry.
    pub first_minute: u32,
    /// The minute of the last dropped entry.
    pub last_minute: u32,
}

/// A list of items by minute that drops its middle when it outgrows its size. Half of the size goes
/// to the first entries, and half to the last, which show how the dive ended.
#[derive(Clone, Debug)]
pub struct AbridgedLog<T> {
    half_size: usize,
    head: Vec<LogEntry<T>>,
    head_bytes: usize,
    gap: Option<Gap>,
    tail: VecDeque<LogEntry<T>>,
    tail_bytes: usize,
}

impl<T> AbridgedLog<T> {
    /// Returns an empty log that keeps entries of `size` bytes in all.
    pub fn new(size: usize) -> Self {
        Self {
            half_size: size / 2,
            head: Vec::new(),
            head_bytes: 0,
            gap: None,
            tail: VecDeque::new(),
            tail_bytes: 0,
        }
    }

    /// Appends an item that takes this many `bytes`. The newest item is kept however large it is.
    pub fn push(&mut self, minute: u32, item: T, bytes: usize) {
        let entry = LogEntry {
            minute,
            item,
            bytes,
        };
        if self.tail.is_empty() && self.head_bytes + bytes <= self.half_size {
            self.head_bytes += bytes;
            self.head.push(entry);
            return;
        }

        while self.tail_bytes + bytes > self.half_size
            && let Some(dropped) = self.tail.pop_front()
        {
            self.tail_bytes -= dropped.bytes;
            let gap = self.gap.get_or_insert(Gap {
                count: 0,
                first_minute: dropped.minute,
                last_minute: dropped.minute,
            });
            gap.count += 1;
            gap.last_minute = dropped.minute;
        }
        self.tail_bytes += bytes;
        self.tail.push_back(entry);
    }

    /// Returns the entries that have been kept, in order.
    pub fn entries(&self) -> impl Iterator<Item = &LogEntry<T>> {
        self.head.iter().chain(&self.tail)
    }

    /// Returns what has been dropped, if anything has.
    pub fn gap(&self) -> Option<Gap> {
        self.gap
    }

    /// Returns the number of [`Self::entries`] that come before the [`Self::gap`].
    pub fn entries_before_gap(&self) -> usize {
        self.head.len()
    }

    /// Returns the newest item.
    pub fn last(&self) -> Option<&T> {
        let entry = self.tail.back().or(self.head.last())?;
        Some(&entry.item)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_full_log_keeps_its_start_and_its_end() {
        let mut log = AbridgedLog::new(40);
        for minute in 0..4 {
            log.push(minute, (), 10);
        }
        assert_eq!((log.entries().count(), log.gap()), (4, None));

        for minute in 4..100 {
            log.push(minute, (), 10);
        }
        let minutes: Vec<_> = log.entries().map(|entry| entry.minute).collect();
        assert_eq!(minutes, [0, 1, 98, 99]);
        let gap = Gap {
            count: 96,
            first_minute: 2,
            last_minute: 97,
        };
        assert_eq!((log.entries_before_gap(), log.gap()), (2, Some(gap)));
    }
}
