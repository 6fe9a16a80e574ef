//! The letters that a snorkeler can press, and words made of them.

use std::fmt::{self, Write};
use std::num::NonZeroU8;

/// One of the iSnork's keys, A to Z.
///
/// An `Option<Letter>` takes only one byte, because A is stored as 1 and not as 0.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Letter(NonZeroU8);

impl Letter {
    /// The number of different letters.
    pub const COUNT: usize = 26;

    pub(crate) const A: Self = Self(NonZeroU8::MIN);

    /// Returns the letter at `index` in the alphabet, where A is 0. Returns `None` if `index` is 26
    /// or more.
    #[inline]
    pub fn from_index(index: usize) -> Option<Self> {
        if index < Self::COUNT {
            Some(Self(NonZeroU8::MIN.saturating_add(index as u8)))
        } else {
            None
        }
    }

    /// Converts an ASCII letter in upper or lower case. Returns `None` for any other character.
    pub fn from_char(character: char) -> Option<Self> {
        // A character before 'A' wraps round to an index that is out of range.
        let index = (character.to_ascii_uppercase() as usize).wrapping_sub('A' as usize);
        Self::from_index(index)
    }

    /// Returns this letter's index in the alphabet, from 0 for A to 25 for Z.
    #[inline]
    pub const fn index(self) -> usize {
        self.0.get() as usize - 1
    }

    /// Returns this letter as an upper-case character.
    pub const fn to_char(self) -> char {
        (b'A' + self.index() as u8) as char
    }
}

impl fmt::Display for Letter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_char(self.to_char())
    }
}

impl fmt::Debug for Letter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// A sequence of letters that one snorkeler presses in consecutive minutes.
///
/// A word has at most [`Self::MAX_LETTERS`] letters. To build a word, start from a [`Letter`] or
/// from the empty `Word::default()`, and call [`Self::followed_by`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Word {
    /// The first `length` entries are the word. The rest are always A, so that equal words compare
    /// equal.
    letters: [Letter; Self::MAX_LETTERS],
    length: u8,
    /// The word read as a number in base 26, where A is 0 and the first letter is the most
    /// significant digit.
    number: u64,
}

impl Word {
    /// The maximum number of letters in a word.
    pub const MAX_LETTERS: usize = 7;

    /// Returns this word with `letter` appended, or `None` if the word already has
    /// [`Self::MAX_LETTERS`] letters.
    #[inline]
    #[must_use]
    pub fn followed_by(mut self, letter: Letter) -> Option<Self> {
        if self.push(letter) { Some(self) } else { None }
    }

    /// Appends `letter` and returns `true`. If the word is full, leaves it unchanged and returns
    /// `false`.
    #[inline]
    pub(crate) fn push(&mut self, letter: Letter) -> bool {
        let Some(free) = self.letters.get_mut(usize::from(self.length)) else {
            return false;
        };
        *free = letter;
        self.length += 1;
        self.number = self.number * Letter::COUNT as u64 + letter.index() as u64;
        true
    }

    /// Returns the word's letters, in the order in which they are pressed.
    #[inline]
    pub fn letters(&self) -> &[Letter] {
        &self.letters[..self.length.into()]
    }

    /// Returns the word of `length` letters that spells `number` in base 26, or `None` if `length`
    /// is more than a word can hold.
    pub(crate) fn from_number(mut number: u64, length: usize) -> Option<Self> {
        let mut word = Self {
            length: length as u8,
            number,
            ..Self::default()
        };
        for letter in word.letters.get_mut(..length)?.iter_mut().rev() {
            *letter = Letter::from_index((number % Letter::COUNT as u64) as usize)?;
            number /= Letter::COUNT as u64;
        }
        Some(word)
    }

    /// Returns the word read as a number in base 26. This is the inverse of [`Self::from_number`].
    #[inline]
    pub(crate) fn number(&self) -> u64 {
        self.number
    }
}

impl From<Letter> for Word {
    fn from(letter: Letter) -> Self {
        let mut word = Self::default();
        word.push(letter);
        word
    }
}

impl Default for Word {
    #[inline]
    fn default() -> Self {
        Self {
            letters: [Letter::A; Self::MAX_LETTERS],
            length: 0,
            number: 0,
        }
    }
}

impl fmt::Display for Word {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for letter in self.letters() {
            letter.fmt(f)?;
        }
        Ok(())
    }
}
