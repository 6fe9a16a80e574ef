//! Puts a served snorkeler's notes, and the meanings of her letters, into her actions.

use crate::wire::Thoughts;
use isnork_protocol::{Convention, Heard, Listener};
use isnork_snorkeler::{Briefing, History, Letter, Mark, Note, Team, View};
use std::sync::Arc;

/// Says whether a host takes the fields `meaning` and `marks`.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ThoughtsFeature {
    Offered,
    NotOffered,
}

/// Chooses the fields for the replay in the actions of one snorkeler in one dive.
pub(crate) struct Narrator {
    feature: ThoughtsFeature,
    briefing: Briefing,
    /// The convention of the snorkeler's team, which gives her words their meanings.
    convention: Option<Arc<dyn Convention>>,
    /// The team's cells and her own letters, including the letter that she has just pressed.
    history: History,
    listener: Listener,
    /// The marks that the host is drawing.
    sent_marks: Vec<Mark>,
}

impl Narrator {
    /// Returns the narrator for the member of `team` who has this `index`.
    pub(crate) fn new(
        feature: ThoughtsFeature,
        briefing: &Briefing,
        team: &Team,
        index: usize,
    ) -> Self {
        Self {
            feature,
            briefing: briefing.clone(),
            convention: team.convention().cloned(),
            history: History::new(briefing.setting().n()),
            listener: Listener::new(index..index + 1),
            sent_marks: Vec::new(),
        }
    }

    /// Returns the fields for the action in which the snorkeler presses `letter` in answer to
    /// `view`. Call this method in every minute.
    pub(crate) fn narrate(
        &mut self,
        mut note: Note,
        letter: Option<Letter>,
        view: &View,
    ) -> Thoughts {
        if self.feature == ThoughtsFeature::NotOffered {
            return Thoughts {
                note: Note::new(note.text).goal(note.goal),
                ..Thoughts::default()
            };
        }

        let word = self.completed_word(letter, view);
        if letter.is_none() {
            note.meaning.clear();
        } else if note.meaning.is_empty() {
            note.meaning = word
                .and_then(|word| self.describe(word))
                .unwrap_or_default();
        }

        let replaces_marks = note.marks != self.sent_marks;
        if replaces_marks {
            self.sent_marks.clone_from(&note.marks);
        }
        Thoughts {
            note,
            replaces_marks,
            ..Thoughts::default()
        }
    }

    /// Records this minute, and returns the word of the team's convention that `letter` completes.
    fn completed_word(&mut self, letter: Option<Letter>, view: &View) -> Option<Heard> {
        let convention = self.convention.as_deref()?;
        let mut letters = vec![None; view.team_cells().len()];
        letters[view.index()] = letter;
        self.history.record_cells(view.team_cells());
        self.history.record_letters(&letters);

        let mut completed = None;
        self.listener
            .catch_up(convention, &self.history, |heard| completed = Some(heard));
        completed
    }

    /// Describes a word, as in `MKI: Octopus #2 near (-6, -13)`.
    fn describe(&self, heard: Heard) -> Option<String> {
        let species = self.briefing.species().get(heard.report.species)?;
        let mut text = format!("{}: {}", heard.word, species.name);
        if let Some(id) = heard.report.id {
            text += &format!(" #{id}");
        }
        if heard.report.offset.is_some() {
            text += &format!(" near {}", heard.cell);
        } else {
            text += " in sight";
        }
        Some(text)
    }
}
