//! Turns the fields that a player's actions have for the replay into notes, and into a warning about
//! those that are malformed.

use crate::wire::{Answer, Omission};
use isnork_snorkeler::{Note, View};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// Holds one snorkeler's current [`Note`], which each of her actions updates.
#[derive(Debug)]
pub struct Notebook {
    note: Note,
    malformed_fields: MalformedFields,
}

impl Notebook {
    /// Returns an empty notebook, which reports malformed fields to `malformed_fields`.
    pub fn new(malformed_fields: MalformedFields) -> Self {
        Self {
            note: Note::default(),
            malformed_fields,
        }
    }

    /// Moves the note out of `answer`, which is the snorkeler's answer to `view`. Her earlier marks
    /// stay unless the answer has others.
    pub fn update(&mut self, answer: &mut Answer, view: &View) {
        let mut thoughts = std::mem::take(&mut answer.thoughts);
        if !thoughts.replaces_marks {
            thoughts.note.marks = std::mem::take(&mut self.note.marks);
        }
        self.note = thoughts.note;

        for omission in &thoughts.omissions {
            self.malformed_fields.add(omission, view);
        }
    }

    /// Returns the snorkeler's current note.
    pub fn note(&self) -> Note {
        self.note.clone()
    }
}

/// The fields that have been left out of one player's actions because they were malformed. Clones
/// share one list, so that each field is reported once, however many dives get it wrong.
#[derive(Clone, Debug, Default)]
pub struct MalformedFields(Arc<Mutex<Vec<MalformedField>>>);

#[derive(Debug)]
struct MalformedField {
    name: &'static str,
    /// A sentence on the field's first malformed value. It is `None` once it has been reported.
    unreported: Option<String>,
}

impl MalformedFields {
    /// Returns one warning about all the fields that have not been reported yet, if there are any.
    pub fn take_warning(&self) -> Option<String> {
        let sentences: Vec<String> = self
            .lock()
            .iter_mut()
            .filter_map(|field| field.unreported.take())
            .collect();
        if sentences.is_empty() {
            return None;
        }
        Some(format!(
            "sent something for the replay that is left out, and does not affect the dive:\n  {}",
            sentences.join("\n  ")
        ))
    }

    fn add(&self, omission: &Omission, view: &View) {
        let Omission {
            field: name,
            expected,
            sent,
        } = omission;
        let mut fields = self.lock();
        if fields.iter().all(|field| field.name != *name) {
            let sentence = format!(
                "`{name}` must be {expected}, but in minute {} snorkeler {} sent {sent}",
                view.minute(),
                view.index()
            );
            fields.push(MalformedField {
                name,
                unreported: Some(sentence),
            });
        }
    }

    fn lock(&self) -> MutexGuard<'_, Vec<MalformedField>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
