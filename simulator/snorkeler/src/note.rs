//! The notes with which a snorkeler explains herself in a replay.

use ocean_core::Cell;

/// A snorkeler's explanation of her plan, which is shown in replays. A note has no effect on the
/// dive.
///
/// ```
/// use isnork_snorkeler::{Cell, Mark, Note};
///
/// let note = Note::new("keeping clear")
///     .goal(Some(Cell::BOAT))
///     .meaning("a shark is north of me")
///     .marks([Mark::new(Cell::new(2, 7), "shark?")]);
/// assert_eq!(note.marks[0].text, "shark?");
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Note {
    /// A few words on what the snorkeler is doing.
    pub text: String,
    /// The cell towards which the snorkeler is heading, if she has a goal.
    pub goal: Option<Cell>,
    /// A few words on what the letter of her latest action means. They are ignored if she pressed
    /// no letter.
    pub meaning: String,
    /// The cells that the replay marks for as long as her notes list them.
    pub marks: Vec<Mark>,
}

/// A cell that a snorkeler points out in a replay, such as where she believes a shark to be.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mark {
    /// The cell on which the mark is drawn.
    pub cell: Cell,
    /// The label beside the mark, which may be empty.
    pub text: String,
}

impl Mark {
    /// Returns a mark on `cell`, with `text` as its label.
    pub fn new(cell: Cell, text: impl Into<String>) -> Self {
        let text = text.into();
        Self { cell, text }
    }
}

impl Note {
    /// The most characters that a replay keeps of a note's text, of its meaning, and of each mark's
    /// text.
    pub const MAX_CHARS: usize = 200;
    /// The most marks that a replay keeps of one note.
    pub const MAX_MARKS: usize = 50;

    /// Returns a note with the given text, and nothing else.
    pub fn new(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    /// Sets the cell towards which the snorkeler is heading.
    #[must_use]
    pub fn goal(self, goal: Option<Cell>) -> Self {
        Self { goal, ..self }
    }

    /// Says what the letter of the snorkeler's latest action means.
    #[must_use]
    pub fn meaning(self, meaning: impl Into<String>) -> Self {
        let meaning = meaning.into();
        Self { meaning, ..self }
    }

    /// Sets the cells that the replay marks.
    #[must_use]
    pub fn marks(self, marks: impl IntoIterator<Item = Mark>) -> Self {
        let marks = marks.into_iter().collect();
        Self { marks, ..self }
    }

    /// Returns the note without whatever exceeds [`Self::MAX_CHARS`] and [`Self::MAX_MARKS`].
    #[must_use]
    pub fn shortened(mut self) -> Self {
        self.marks.truncate(Self::MAX_MARKS);
        let labels = self.marks.iter_mut().map(|mark| &mut mark.text);
        for text in labels.chain([&mut self.text, &mut self.meaning]) {
            if let Some((end, _)) = text.char_indices().nth(Self::MAX_CHARS) {
                text.truncate(end);
            }
        }
        self
    }
}
