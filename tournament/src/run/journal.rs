//! Every trial's result, in order. Numbers are little-endian:
//!
//! ```text
//! record  = length:u32 key:u64 weight:f64 outcome*     length counts the bytes after itself
//! outcome = seconds:f32 (0 | 1 count:u32 value:f64 column:f64* | 2 length:u32 message)
//! ```
//!
//! The tags 0, 1 and 2 are single bytes, for absent, scored and failed.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Digest;
use crate::{Error, Outcome, Trial};

/// A place in the journal, with the digest of all before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Mark {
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

pub(super) struct Journal {
    file: BufReader<File>,
    path: PathBuf,
    /// The end of the records on disk that this run has used or written.
    end: Mark,
    /// The bytes after `end` that may still be replayed.
    unread: u64,
    unsaved: Vec<u8>,
}

impl Journal {
    /// Checks that the file is intact up to `saved`. What follows was cut short, and is ignored.
    pub fn open(file: File, path: PathBuf, saved: Mark) -> Result<Self, Error> {
        let file = BufReader::new(file);
        let mut journal = Self {
            file,
            path,
            end: Mark::START,
            unread: saved.length,
            unsaved: Vec::new(),
        };
        if journal
            .scan(saved.length)
            .map_err(Error::io(&journal.path))?
            != saved
        {
            return Err(journal.damaged());
        }
        Ok(journal)
    }

    fn scan(&mut self, length: u64) -> io::Result<Mark> {
        let (mut mark, mut bytes) = (Mark::START, self.file.by_ref().take(length));
        while let chunk @ [_, ..] = bytes.fill_buf()? {
            let count = chunk.len();
            mark = mark.after(chunk);
            bytes.consume(count);
        }
        self.file.rewind()?;
        Ok(mark)
    }

    fn damaged(&self) -> Error {
        let problem = "is damaged: it does not match the checkpoint".to_owned();
        Error::Damaged {
            path: self.path.clone(),
            problem,
        }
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

    /// The next record, if it has this key. Any other key ends the replay.
    pub fn replay(&mut self, key: u64) -> Result<Option<Trial>, Error> {
        if self.unread == 0 {
            return Ok(None);
        }
        let (mut length, mut record) = ([0; 4], Vec::new());
        self.file
            .read_exact(&mut length)
            .map_err(Error::io(&self.path))?;
        let mut bytes = self.file.by_ref().take(u32::from_le_bytes(length).into());
        bytes
            .read_to_end(&mut record)
            .map_err(Error::io(&self.path))?;
        let (saved_key, trial) = decode(&record).ok_or_else(|| self.damaged())?;
        if saved_key != key {
            self.unread = 0;
            return Ok(None);
        }
        self.unread = self
            .unread
            .saturating_sub((length.len() + record.len()) as u64);
        self.end = self.end.after(&length).after(&record);
        Ok(Some(trial))
    }

    pub fn append(&mut self, key: u64, trial: &Trial) {
        let (out, start) = (&mut self.unsaved, 0u32.to_le_bytes());
        let at = out.len();
        out.extend(start);
        out.extend(key.to_le_bytes());
        out.extend(trial.weight.to_le_bytes());
        for outcome in &trial.outcomes {
            out.extend((outcome.seconds.unwrap_or(0.0) as f32).to_le_bytes());
            if let Some(message) = &outcome.failure {
                out.push(2);
                out.extend((message.len() as u32).to_le_bytes());
                out.extend(message.as_bytes());
            } else if let Some(value) = &outcome.value {
                out.push(1);
                out.extend((outcome.columns.len() as u32).to_le_bytes());
                out.extend(
                    [value]
                        .into_iter()
                        .chain(&outcome.columns)
                        .flat_map(|x| x.to_le_bytes()),
                );
            } else {
                out.push(0);
            }
        }
        let length = (out.len() - at - start.len()) as u32;
        out[at..at + start.len()].copy_from_slice(&length.to_le_bytes());
    }

    /// Puts the appended records on disk, in place of anything after the end.
    pub fn flush(&mut self) -> Result<(), Error> {
        let mut file = self.file.get_ref();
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

fn decode(mut record: &[u8]) -> Option<(u64, Trial)> {
    fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
        bytes.split_off(..N)?.try_into().ok()
    }
    let bytes = &mut record;
    let key = u64::from_le_bytes(take(bytes)?);
    let mut trial = Trial::new(Vec::new()).weight(f64::from_le_bytes(take(bytes)?));
    while !bytes.is_empty() {
        let seconds = f32::from_le_bytes(take(bytes)?);
        let outcome = match take(bytes)? {
            [0] => Outcome::absent(),
            [1] => {
                let count = u32::from_le_bytes(take(bytes)?);
                let mut figure = || take(bytes).map(f64::from_le_bytes);
                let outcome = Outcome::new(figure()?);
                Outcome {
                    columns: (0..count).map(|_| figure()).collect::<Option<_>>()?,
                    ..outcome
                }
            }
            [2] => {
                let length = u32::from_le_bytes(take(bytes)?) as usize;
                Outcome::failed(str::from_utf8(bytes.split_off(..length)?).ok()?)
            }
            _ => return None,
        };
        trial.outcomes.push(outcome.seconds(seconds.into()));
    }
    Some((key, trial))
}
