//! The journal is a binary file with one record for each trial, in the order of the trials.
//!
//! In this grammar, a bare number is a one-byte [tag], and all other numbers are little-endian.
//!
//! ```text
//! record  = length:u32 key:u64 weight:f64 outcome* note?
//! outcome = seconds:f32 ( 0                           the candidate was absent
//!                       | 1 score
//!                       | 2 message                   a failure, in format 1
//!                       | 3 failure
//!                       | 5 score losses
//!                       | 6 failure outcome outcome   a failure with its aftermath
//!                       )
//! score   = count:u32 value:f64 column:f64*
//! losses  = count:u32 (cause:u8 item:u16 moment:u16 amount:f64)*
//! failure = message command
//! note    = 0:f32 4 message
//! message = command = length:u32 text
//! ```
//!
//! A record's `length` counts the bytes after that field, and its `key` is the hash of the trial's
//! job. A score's `count` is the number of its columns. An `item` of 65535 stands for no item.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::{Aftermath, Error, Loss, Outcome, Trial};

/// The bytes that say which kind of outcome follows.
mod tag {
    pub const ABSENT: u8 = 0;
    pub const SCORE: u8 = 1;
    /// A failure as format 1 stored it. This tag is read, but never written.
    pub const FAILURE_WITHOUT_COMMAND: u8 = 2;
    pub const FAILURE: u8 = 3;
    pub const NOTE: u8 = 4;
    pub const SCORE_WITH_LOSSES: u8 = 5;
    pub const FAILURE_WITH_AFTERMATH: u8 = 6;
}

/// The start of a note. It has the layout of an outcome's start: 0 seconds, and then the tag.
const NOTE_PREFIX: [u8; 5] = [0, 0, 0, 0, tag::NOTE];
/// The size of the field that holds a record's length.
const LENGTH_BYTES: usize = size_of::<u32>();
/// The number that the journal stores for a loss whose `item` is `None`.
const NO_ITEM: u16 = u16::MAX;

/// A position in the journal: the number of bytes before it, and the digest of those bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Position {
    length: u64,
    digest: u64,
}

impl Position {
    pub const START: Self = Self {
        length: 0,
        digest: Digest::EMPTY.0,
    };

    /// Returns the position that follows these bytes, if they start at this position.
    fn after(self, bytes: &[u8]) -> Self {
        let digest = Digest(self.digest).bytes(bytes).0;
        Self {
            length: self.length + bytes.len() as u64,
            digest,
        }
    }
}

/// Reads a shared file from an offset of its own, so that several readers can use one file handle.
struct Cursor {
    file: Arc<File>,
    offset: u64,
}

impl Read for Cursor {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.file.seek(SeekFrom::Start(self.offset))?;
        let count = self.file.read(bytes)?;
        self.offset += count as u64;
        Ok(count)
    }
}

/// The numbers of trials and dives in a part of the journal.
#[derive(Default)]
pub(crate) struct Counts {
    pub trials: u64,
    pub dives: u64,
}

/// Replays the records of a journal, and then appends new records after the last one replayed.
pub(crate) struct Journal {
    reader: BufReader<Cursor>,
    path: PathBuf,
    /// The end of the last record that this run has replayed or written to disk.
    end: Position,
    /// The number of bytes after `end` that may still be replayed.
    unread: u64,
    /// The records that have been appended, but not yet written to disk.
    unsaved: Vec<u8>,
}

impl Journal {
    /// Returns a journal that replays the records from `start` to `saved`, with the numbers of
    /// trials and dives in those records.
    ///
    /// Fails unless the whole file is intact up to `saved`. Any bytes after `saved` come from a
    /// write that was interrupted, and are ignored.
    pub fn open(
        file: File,
        path: PathBuf,
        start: Position,
        saved: Position,
    ) -> Result<(Self, Counts), Error> {
        let mut whole = Self::between(file.into(), path, Position::START, saved);
        let mut counts = Counts::default();
        let mut has_reached_start = start == Position::START;
        while let Some(trial) = whole.next_trial()? {
            if has_reached_start {
                counts.trials += 1;
                counts.dives += trial.outcomes.len() as u64;
            }
            has_reached_start |= whole.end == start;
        }

        if whole.end != saved || !has_reached_start {
            return Err(whole.damaged());
        }
        Ok((whole.part(start, saved), counts))
    }

    fn between(file: Arc<File>, path: PathBuf, start: Position, end: Position) -> Self {
        Self {
            reader: BufReader::new(Cursor {
                file,
                offset: start.length,
            }),
            path,
            end: start,
            unread: end.length.saturating_sub(start.length),
            unsaved: Vec::new(),
        }
    }

    /// Returns another reader of the same file, which replays the records from `start` to `end`.
    pub fn part(&self, start: Position, end: Position) -> Self {
        let file = self.reader.get_ref().file.clone();
        Self::between(file, self.path.clone(), start, end)
    }

    fn damaged(&self) -> Error {
        Error::damaged(&self.path, "is damaged: it does not match the checkpoint")
    }

    pub fn end(&self) -> Position {
        self.end
    }

    pub fn is_replaying(&self) -> bool {
        self.unread > 0
    }

    pub fn has_unsaved(&self) -> bool {
        !self.unsaved.is_empty()
    }

    /// Returns the next record's trial without checking which job it belongs to, or `None` once all
    /// saved records have been read.
    pub fn next_trial(&mut self) -> Result<Option<Trial>, Error> {
        self.replay(|_, _| true)
    }

    /// Returns the next record's trial, if `is_wanted` accepts the record's key and trial. A record
    /// that is not wanted ends the replay, and the next [`Self::flush`] overwrites it.
    pub fn replay(
        &mut self,
        is_wanted: impl FnOnce(u64, &Trial) -> bool,
    ) -> Result<Option<Trial>, Error> {
        if self.unread == 0 {
            return Ok(None);
        }

        let length = self.read(LENGTH_BYTES as u32)?;
        let length: [u8; LENGTH_BYTES] = length.try_into().map_err(|_| self.damaged())?;
        let record = self.read(u32::from_le_bytes(length))?;
        let (key, trial) = decode(&record).ok_or_else(|| self.damaged())?;
        if !is_wanted(key, &trial) {
            self.unread = 0;
            return Ok(None);
        }

        let consumed = (length.len() + record.len()) as u64;
        self.unread = self.unread.saturating_sub(consumed);
        self.end = self.end.after(&length).after(&record);
        Ok(Some(trial))
    }

    /// Reads the next `count` bytes, or fewer if the file ends first.
    fn read(&mut self, count: u32) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        let mut limited = self.reader.by_ref().take(count.into());
        limited
            .read_to_end(&mut bytes)
            .map_err(Error::io(&self.path))?;
        Ok(bytes)
    }

    /// Adds a record in memory. [`Self::flush`] writes it to disk.
    pub fn append(&mut self, key: u64, trial: &Trial, note: &str) {
        let out = &mut self.unsaved;
        let record_start = out.len();
        let body_start = record_start + LENGTH_BYTES;

        // The length is filled in below, once it is known.
        out.extend([0; LENGTH_BYTES]);
        out.extend(key.to_le_bytes());
        out.extend(trial.weight.to_le_bytes());
        for outcome in &trial.outcomes {
            put_outcome(out, outcome);
        }
        if !note.is_empty() {
            out.extend(NOTE_PREFIX);
            put_text(out, note);
        }

        let length = (out.len() - body_start) as u32;
        out[record_start..body_start].copy_from_slice(&length.to_le_bytes());
    }

    /// Writes the appended records to disk, in place of anything that the file holds after `end`.
    pub fn flush(&mut self) -> Result<(), Error> {
        let mut file = &*self.reader.get_ref().file;
        let mut write = || {
            file.set_len(self.end.length)?;
            file.seek(SeekFrom::Start(self.end.length))?;
            file.write_all(&self.unsaved)?;
            file.sync_data()
        };
        write().map_err(Error::io(&self.path))?;
        self.end = self.end.after(&self.unsaved);
        self.unsaved.clear();
        Ok(())
    }
}

fn put_text(out: &mut Vec<u8>, text: &str) {
    out.extend((text.len() as u32).to_le_bytes());
    out.extend(text.as_bytes());
}

fn put_outcome(out: &mut Vec<u8>, outcome: &Outcome) {
    let seconds = outcome.seconds.unwrap_or(0.0) as f32;
    out.extend(seconds.to_le_bytes());

    if let Some(message) = &outcome.failure {
        out.push(if outcome.aftermath.is_some() {
            tag::FAILURE_WITH_AFTERMATH
        } else {
            tag::FAILURE
        });
        put_text(out, message);
        put_text(out, outcome.command.as_deref().unwrap_or(""));
        if let Some(aftermath) = &outcome.aftermath {
            put_outcome(out, &aftermath.played_out);
            put_outcome(out, &aftermath.so_far);
        }
    } else if let Some(value) = outcome.value {
        if outcome.losses.is_empty() {
            out.push(tag::SCORE);
            put_score(out, value, &outcome.columns);
        } else {
            out.push(tag::SCORE_WITH_LOSSES);
            put_score(out, value, &outcome.columns);
            put_losses(out, &outcome.losses);
        }
    } else {
        out.push(tag::ABSENT);
    }
}

fn put_score(out: &mut Vec<u8>, value: f64, columns: &[f64]) {
    out.extend((columns.len() as u32).to_le_bytes());
    out.extend(value.to_le_bytes());
    for figure in columns {
        out.extend(figure.to_le_bytes());
    }
}

fn put_losses(out: &mut Vec<u8>, losses: &[Loss]) {
    out.extend((losses.len() as u32).to_le_bytes());
    for loss in losses {
        out.push(loss.cause);
        out.extend(loss.item.unwrap_or(NO_ITEM).to_le_bytes());
        out.extend(loss.moment.to_le_bytes());
        out.extend(loss.amount.to_le_bytes());
    }
}

/// Removes the first `N` bytes from `bytes` and returns them. Like the other `take_` functions, it
/// returns `None` if the record is malformed.
fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

fn take_text(bytes: &mut &[u8]) -> Option<String> {
    let length = u32::from_le_bytes(take(bytes)?) as usize;
    String::from_utf8(bytes.split_off(..length)?.to_vec()).ok()
}

/// Whether an outcome in a journal record belongs directly to the trial, or is nested in a failed
/// outcome.
#[derive(Clone, Copy, PartialEq)]
enum Level {
    /// The outcome belongs directly to the trial, and is not nested in another outcome.
    Trial,
    /// The outcome is nested in a failed outcome, as its `played_out` or `so_far` result. It cannot
    /// have nested outcomes itself, so a damaged record cannot make the decoder recurse without
    /// limit.
    Aftermath,
}

fn take_outcome(bytes: &mut &[u8], level: Level) -> Option<Outcome> {
    let seconds = f32::from_le_bytes(take(bytes)?);
    let [kind] = take(bytes)?;

    let outcome = match kind {
        tag::ABSENT => Outcome::absent(),
        tag::SCORE => take_score(bytes)?,
        tag::SCORE_WITH_LOSSES => {
            let mut outcome = take_score(bytes)?;
            outcome.losses = take_losses(bytes)?;
            outcome
        }
        tag::FAILURE_WITHOUT_COMMAND => Outcome::failed(take_text(bytes)?),
        tag::FAILURE if level == Level::Trial => take_failure(bytes)?,
        tag::FAILURE_WITH_AFTERMATH if level == Level::Trial => {
            let mut outcome = take_failure(bytes)?;
            let played_out = take_outcome(bytes, Level::Aftermath)?;
            let so_far = take_outcome(bytes, Level::Aftermath)?;
            outcome.aftermath = Some(Box::new(Aftermath { played_out, so_far }));
            outcome
        }
        _ => return None,
    };
    Some(outcome.seconds(seconds.into()))
}

fn take_score(bytes: &mut &[u8]) -> Option<Outcome> {
    let column_count = u32::from_le_bytes(take(bytes)?);
    let mut outcome = Outcome::new(f64::from_le_bytes(take(bytes)?));
    for _ in 0..column_count {
        outcome.columns.push(f64::from_le_bytes(take(bytes)?));
    }
    Some(outcome)
}

fn take_losses(bytes: &mut &[u8]) -> Option<Vec<Loss>> {
    let count = u32::from_le_bytes(take(bytes)?);
    let mut losses = Vec::new();
    for _ in 0..count {
        losses.push(Loss {
            cause: u8::from_le_bytes(take(bytes)?),
            item: match u16::from_le_bytes(take(bytes)?) {
                NO_ITEM => None,
                item => Some(item),
            },
            moment: u16::from_le_bytes(take(bytes)?),
            amount: f64::from_le_bytes(take(bytes)?),
        });
    }
    Some(losses)
}

fn take_failure(bytes: &mut &[u8]) -> Option<Outcome> {
    let mut outcome = Outcome::failed(take_text(bytes)?);
    outcome.command = Some(take_text(bytes)?);
    Some(outcome)
}

/// Decodes a record without its length field, and returns its key and its trial.
fn decode(mut record: &[u8]) -> Option<(u64, Trial)> {
    let bytes = &mut record;
    let key = u64::from_le_bytes(take(bytes)?);
    let weight = f64::from_le_bytes(take(bytes)?);

    let mut trial = Trial::new(Vec::new()).weight(weight);
    while !bytes.is_empty() {
        if let Some(mut note) = bytes.strip_prefix(&NOTE_PREFIX) {
            trial.note = take_text(&mut note)?;
            break;
        }
        trial.outcomes.push(take_outcome(bytes, Level::Trial)?);
    }
    Some((key, trial))
}
