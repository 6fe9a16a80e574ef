//! Every trial's result, in order. Numbers are little-endian:
//!
//! ```text
//! record  = length:u32 key:u64 weight:f64 outcome* note?     length counts the bytes after itself
//! outcome = seconds:f32 (0 | 1 score | 2 message | 3 failure | 5 score losses | 6 failure outcome outcome)
//! score   = count:u32 value:f64 column:f64*
//! losses  = count:u32 (cause:u8 item:u16 moment:u16 amount:f64)*      item is 65535 for none
//! failure = message command
//! note    = 0:f32 4 message
//! message = command = length:u32 text
//! ```
//!
//! The tags are single bytes. 0 is absent, 2 a failure in format 1, and 6 one with its aftermath.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::digest::Digest;
use crate::{Aftermath, Error, Loss, Outcome, Trial};

const NOTE: [u8; 5] = [0, 0, 0, 0, 4];

/// A place in the journal, with the digest of all before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Mark {
    length: u64,
    digest: u64,
}

impl Mark {
    pub const START: Self = Self {
        length: 0,
        digest: Digest::EMPTY.0,
    };

    fn after(self, bytes: &[u8]) -> Self {
        let digest = Digest(self.digest).bytes(bytes).0;
        Self {
            length: self.length + bytes.len() as u64,
            digest,
        }
    }
}

/// Reads from a place of its own in a shared file.
struct Cursor(Arc<File>, u64);

impl Read for Cursor {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.seek(SeekFrom::Start(self.1))?;
        self.0.read(bytes).inspect(|&count| self.1 += count as u64)
    }
}

pub(crate) struct Journal {
    file: BufReader<Cursor>,
    path: PathBuf,
    /// The end of the records on disk that this run has used or written.
    end: Mark,
    /// The bytes after `end` that may still be replayed.
    unread: u64,
    unsaved: Vec<u8>,
}

impl Journal {
    /// Checks that the file is intact up to `saved`, and counts the trials and the dives from
    /// `start` to there. What follows was cut short, and is ignored.
    pub fn open(
        file: File,
        path: PathBuf,
        start: Mark,
        saved: Mark,
    ) -> Result<(Self, u64, u64), Error> {
        let mut whole = Self::between(file.into(), path, Mark::START, saved);
        let (mut trials, mut dives, mut has_started) = (0, 0, start == Mark::START);
        while let Some(trial) = whole.replay(|_, _| true)? {
            if has_started {
                trials += 1;
                dives += trial.outcomes.len() as u64;
            }
            has_started |= whole.end == start;
        }
        if whole.end != saved || !has_started {
            return Err(whole.damaged());
        }
        Ok((whole.part(start, saved), trials, dives))
    }

    fn between(file: Arc<File>, path: PathBuf, start: Mark, end: Mark) -> Self {
        Self {
            file: BufReader::new(Cursor(file, start.length)),
            path,
            end: start,
            unread: end.length.saturating_sub(start.length),
            unsaved: Vec::new(),
        }
    }

    /// The same file, to be replayed from `start` to `end`.
    pub fn part(&self, start: Mark, end: Mark) -> Self {
        Self::between(self.file.get_ref().0.clone(), self.path.clone(), start, end)
    }

    fn damaged(&self) -> Error {
        Error::damaged(&self.path, "is damaged: it does not match the checkpoint")
    }

    pub fn end(&self) -> Mark {
        self.end
    }

    pub fn is_replaying(&self) -> bool {
        self.unread > 0
    }

    pub fn has_unsaved(&self) -> bool {
        !self.unsaved.is_empty()
    }

    /// The next record, if its key and trial are the ones wanted. Any other ends the replay.
    pub fn replay(
        &mut self,
        is_wanted: impl FnOnce(u64, &Trial) -> bool,
    ) -> Result<Option<Trial>, Error> {
        if self.unread == 0 {
            return Ok(None);
        }
        let length: [u8; 4] = self.read(4)?.try_into().map_err(|_| self.damaged())?;
        let record = self.read(u32::from_le_bytes(length))?;
        let (key, trial) = decode(&record).ok_or_else(|| self.damaged())?;
        if !is_wanted(key, &trial) {
            self.unread = 0;
            return Ok(None);
        }
        self.unread = self
            .unread
            .saturating_sub((length.len() + record.len()) as u64);
        self.end = self.end.after(&length).after(&record);
        Ok(Some(trial))
    }

    /// The next bytes, or as many of them as there are.
    fn read(&mut self, count: u32) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        let read = self
            .file
            .by_ref()
            .take(count.into())
            .read_to_end(&mut bytes);
        read.map(|_| bytes).map_err(Error::io(&self.path))
    }

    pub fn append(&mut self, key: u64, trial: &Trial, note: &str) {
        let (out, start) = (&mut self.unsaved, 0u32.to_le_bytes());
        let at = out.len();
        out.extend(start);
        out.extend(key.to_le_bytes());
        out.extend(trial.weight.to_le_bytes());
        (trial.outcomes.iter()).for_each(|it| put_outcome(out, it));
        if !note.is_empty() {
            out.extend(NOTE);
            put_text(out, note);
        }
        let length = (out.len() - at - start.len()) as u32;
        out[at..at + start.len()].copy_from_slice(&length.to_le_bytes());
    }

    /// Puts the appended records on disk, in place of anything after the end.
    pub fn flush(&mut self) -> Result<(), Error> {
        let mut file = &*self.file.get_ref().0;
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
    out.extend((outcome.seconds.unwrap_or(0.0) as f32).to_le_bytes());
    if let Some(message) = &outcome.failure {
        out.push(if outcome.aftermath.is_some() { 6 } else { 3 });
        put_text(out, message);
        put_text(out, outcome.command.as_deref().unwrap_or(""));
        if let Some(aftermath) = &outcome.aftermath {
            put_outcome(out, &aftermath.played_out);
            put_outcome(out, &aftermath.so_far);
        }
    } else if let Some(value) = &outcome.value {
        out.push(if outcome.losses.is_empty() { 1 } else { 5 });
        out.extend((outcome.columns.len() as u32).to_le_bytes());
        let figures = [value].into_iter().chain(&outcome.columns);
        out.extend(figures.flat_map(|it| it.to_le_bytes()));
        if !outcome.losses.is_empty() {
            out.extend((outcome.losses.len() as u32).to_le_bytes());
        }
        for loss in &outcome.losses {
            out.push(loss.cause);
            out.extend(loss.item.unwrap_or(u16::MAX).to_le_bytes());
            out.extend(loss.moment.to_le_bytes());
            out.extend(loss.amount.to_le_bytes());
        }
    } else {
        out.push(0);
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}

fn take_text(bytes: &mut &[u8]) -> Option<String> {
    let length = u32::from_le_bytes(take(bytes)?) as usize;
    String::from_utf8(bytes.split_off(..length)?.to_vec()).ok()
}

fn take_outcome(bytes: &mut &[u8], is_aftermath: bool) -> Option<Outcome> {
    let (mut outcome, seconds) = (Outcome::absent(), f32::from_le_bytes(take(bytes)?));
    let [tag] = take(bytes)?;
    match tag {
        0 => {}
        1 | 5 => {
            let count = u32::from_le_bytes(take(bytes)?);
            let mut figure = || take(bytes).map(f64::from_le_bytes);
            outcome.value = Some(figure()?);
            outcome.columns = (0..count).map(|_| figure()).collect::<Option<_>>()?;
        }
        2 => outcome.failure = Some(take_text(bytes)?),
        3 | 6 if !is_aftermath => {
            (outcome.failure, outcome.command) = (Some(take_text(bytes)?), Some(take_text(bytes)?));
        }
        _ => return None,
    }
    if tag == 5 {
        for _ in 0..u32::from_le_bytes(take(bytes)?) {
            outcome.losses.push(Loss {
                cause: u8::from_le_bytes(take(bytes)?),
                item: Some(u16::from_le_bytes(take(bytes)?)).filter(|&it| it != u16::MAX),
                moment: u16::from_le_bytes(take(bytes)?),
                amount: f64::from_le_bytes(take(bytes)?),
            });
        }
    } else if tag == 6 {
        let (played_out, so_far) = (take_outcome(bytes, true)?, take_outcome(bytes, true)?);
        outcome.aftermath = Some(Box::new(Aftermath { played_out, so_far }));
    }
    Some(outcome.seconds(seconds.into()))
}

fn decode(mut record: &[u8]) -> Option<(u64, Trial)> {
    let bytes = &mut record;
    let key = u64::from_le_bytes(take(bytes)?);
    let mut trial = Trial::new(Vec::new()).weight(f64::from_le_bytes(take(bytes)?));
    while !bytes.is_empty() {
        match bytes.strip_prefix(&NOTE) {
            Some(mut note) => {
                return Some((
                    key,
                    Trial {
                        note: take_text(&mut note)?,
                        ..trial
                    },
                ));
            }
            None => trial.outcomes.push(take_outcome(bytes, false)?),
        }
    }
    Some((key, trial))
}
