use crate::{Letter, Word};

/// Presses words, a letter a minute.
#[derive(Clone, Debug, Default)]
pub struct Speaker {
    word: Word,
    pressed: usize,
}

impl Speaker {
    /// This minute's letter: the next of the word in hand, or else the first of `next_word`'s.
    /// Call it in every minute, also under way, since a pause abandons a word.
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
