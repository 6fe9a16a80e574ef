//! Sends words over the iSnork, one letter a minute.

use crate::{Letter, Word};

/// Keeps track of the word that a snorkeler is sending, and gives her its letters one minute at a
/// time.
#[derive(Clone, Debug, Default)]
pub struct Speaker {
    /// The word that is being sent, or that was sent last.
    word: Word,
    /// The number of letters of `word` that the snorkeler has sent so far.
    pressed: usize,
}

impl Speaker {
    /// Returns the letter to press in this minute, or `None` if there is nothing to say.
    ///
    /// If the current word is finished, this method calls `next_word` and starts on the word that
    /// it returns.
    ///
    /// Call this method in every minute, even while the snorkeler is in the middle of a step.
    /// Listeners discard a word that has a pause in it.
    #[inline]
    pub fn letter(&mut self, next_word: impl FnOnce() -> Option<Word>) -> Option<Letter> {
        if self.pressed == self.word.letters().len() {
            self.word = next_word()?;
            self.pressed = 0;
        }
        let letter = *self.word.letters().get(self.pressed)?;
        self.pressed += 1;
        Some(letter)
    }
}
