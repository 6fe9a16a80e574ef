//! Records what the snorkelers think: their notes, their marks and what they print.
//! `assets/replay/thoughts.js` reads the result.
//!
//! A player decides how much it says. So each snorkeler has an [`AbridgedLog`] for each kind of
//! thought, which limits the size of the page.

use crate::recording::coordinates;
use isnork_dive::Frame;
use isnork_snorkeler::{AbridgedLog, Mark, Note, Printout, log_allowance, page_bytes};
use serde::Serialize;
use std::collections::HashMap;

/// The bytes that a note or a mark takes in the page besides its text.
const ENTRY_BYTES: usize = 16;
/// How many times a snorkeler's allowance her marks may take. She sends up to 50 at a time.
const MARK_ALLOWANCES: usize = 2;

/// The thoughts of each snorkeler, by index.
pub(crate) struct Thoughts(Vec<Mind>);

/// The thoughts of one snorkeler.
struct Mind {
    /// Each change of her note. The notes' marks have been moved to `marks`.
    notes: AbridgedLog<Note>,
    /// Each change of her marks.
    marks: AbridgedLog<Vec<Mark>>,
    printed: AbridgedLog<String>,
}

impl Mind {
    fn add_note(&mut self, minute: u32, note: Note) {
        let empty = Note::default();
        let previous = self.notes.last().unwrap_or(&empty);
        if note == *previous {
            return;
        }
        // The page stores a repeated text only once.
        let mut bytes = ENTRY_BYTES + page_bytes(&note.meaning);
        if note.text != previous.text {
            bytes += page_bytes(&note.text);
        }
        self.notes.push(minute, note, bytes);
    }

    fn add_marks(&mut self, minute: u32, marks: Vec<Mark>) {
        let previous = self.marks.last().map_or(&[][..], Vec::as_slice);
        if marks == previous {
            return;
        }
        let mut bytes = ENTRY_BYTES * (1 + marks.len());
        for mark in &marks {
            if previous.iter().all(|old| old.text != mark.text) {
                bytes += page_bytes(&mark.text);
            }
        }
        self.marks.push(minute, marks, bytes);
    }
}

impl Thoughts {
    /// Returns the thoughts of a team that has not begun its dive.
    pub(crate) fn new(team_size: usize) -> Self {
        let allowance = log_allowance(team_size);
        let minds = (0..team_size).map(|_| Mind {
            notes: AbridgedLog::new(allowance),
            marks: AbridgedLog::new(MARK_ALLOWANCES * allowance),
            printed: AbridgedLog::new(allowance),
        });
        Self(minds.collect())
    }

    /// Records the notes and marks of the next minute.
    pub(crate) fn add_minute(&mut self, frame: &Frame) {
        for (index, mind) in self.0.iter_mut().enumerate() {
            let mut note = frame.note(index).unwrap_or_default().shortened();
            if frame.letters()[index].is_none() {
                note.meaning.clear();
            }
            mind.add_marks(frame.minute(), std::mem::take(&mut note.marks));
            mind.add_note(frame.minute(), note);
        }
    }

    /// Records all that one snorkeler has printed.
    pub(crate) fn add_printout(&mut self, snorkeler: usize, printout: Printout) {
        self.0[snorkeler].printed = printout.into_lines();
    }

    /// Returns the data for the page. Every text that a player wrote goes through `filter`.
    pub(crate) fn pack(&self, filter: &dyn Fn(&str) -> String) -> impl Serialize {
        let mut texts = Texts::default();
        let mut snorkelers = Vec::new();
        for mind in &self.0 {
            snorkelers.push(PackedMind {
                notes: PackedLog::of(&mind.notes, |note| {
                    let text = texts.intern(&note.text);
                    (
                        text,
                        note.goal.map(coordinates),
                        texts.intern(&note.meaning),
                    )
                }),
                marks: PackedLog::of(&mind.marks, |marks| {
                    marks
                        .iter()
                        .map(|mark| (mark.cell.x, mark.cell.y, texts.intern(&mark.text)))
                        .collect()
                }),
                printed: PackedLog::of(&mind.printed, |line| texts.intern(line)),
            });
        }

        let texts = texts.in_order.iter().map(|text| filter(text)).collect();
        Packed { texts, snorkelers }
    }
}

/// The JSON form of [`Thoughts`].
#[derive(Serialize)]
struct Packed {
    /// The distinct texts of the whole team. Snorkelers repeat themselves, so each is stored once.
    texts: Vec<String>,
    snorkelers: Vec<PackedMind>,
}

/// An index into [`Packed::texts`].
type TextIndex = usize;
/// The JSON form of a note, which is `[text, goal, meaning]`.
type PackedNote = (TextIndex, Option<[i32; 2]>, TextIndex);
/// The JSON form of a mark, which is `[x, y, text]`.
type PackedMark = (i32, i32, TextIndex);

#[derive(Serialize)]
struct PackedMind {
    notes: PackedLog<PackedNote>,
    marks: PackedLog<Vec<PackedMark>>,
    printed: PackedLog<TextIndex>,
}

/// The JSON form of an [`AbridgedLog`].
#[derive(Serialize)]
struct PackedLog<Item> {
    /// The entries that were kept, each as `[minute, item]`.
    entries: Vec<(u32, Item)>,
    gap: Option<PackedGap>,
}

/// The JSON form of a log's [`Gap`](isnork_snorkeler::Gap).
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PackedGap {
    /// The number of entries that come before the gap.
    position: usize,
    count: u64,
    first_minute: u32,
    last_minute: u32,
}

impl<Item> PackedLog<Item> {
    fn of<'a, T>(log: &'a AbridgedLog<T>, mut pack: impl FnMut(&'a T) -> Item) -> Self {
        Self {
            entries: log
                .entries()
                .map(|entry| (entry.minute, pack(&entry.item)))
                .collect(),
            gap: log.gap().map(|gap| PackedGap {
                position: log.entries_before_gap(),
                count: gap.count,
                first_minute: gap.first_minute,
                last_minute: gap.last_minute,
            }),
        }
    }
}

/// Numbers distinct texts in the order in which they first appear.
#[derive(Default)]
struct Texts<'a> {
    in_order: Vec<&'a str>,
    indexes: HashMap<&'a str, TextIndex>,
}

impl<'a> Texts<'a> {
    /// Returns the index of `text`, and adds the text to the list if it is new.
    fn intern(&mut self, text: &'a str) -> TextIndex {
        *self.indexes.entry(text).or_insert_with(|| {
            self.in_order.push(text);
            self.in_order.len() - 1
        })
    }
}
