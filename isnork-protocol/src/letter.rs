use std::fmt::{self, Write};
use std::num::NonZeroU8;

/// One of the keys A to Z.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Letter(NonZeroU8);

impl Letter {
    /// How many letters there are.
    pub const COUNT: usize = 26;

    pub(crate) const A: Self = Self(NonZeroU8::MIN);

    /// The letter at this place in the alphabet, where A is 0.
    #[inline]
    pub fn from_index(index: usize) -> Option<Self> {
        if index < Self::COUNT {
            Some(Self(NonZeroU8::MIN.saturating_add(index as u8)))
        } else {
            None
        }
    }

    /// The letter for an ASCII letter of either case.
    pub fn from_char(character: char) -> Option<Self> {
        // A character before 'A' wraps round to an index that is out of range.
        let index = (character.to_ascii_uppercase() as usize).wrapping_sub('A' as usize);
        Self::from_index(index)
    }

    /// The place in the alphabet, where A is 0.
    #[inline]
    pub const fn index(self) -> usize {
        self.0.get() as usize - 1
    }

    /// The letter in upper case.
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

/// Letters that one snorkeler presses in consecutive minutes. The default has none.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Word {
    letters: [Letter; Self::MAX_LETTERS],
    length: u8,
    /// The letters as a number in base 26, the most significant first.
    number: u64,
}

impl Word {
    /// The length of the longest word.
    pub const MAX_LETTERS: usize = 7;

    /// This word with one more letter, or `None` if it is full.
    #[inline]
    #[must_use]
    pub fn followed_by(mut self, letter: Letter) -> Option<Self> {
        if self.push(letter) { Some(self) } else { None }
    }

    /// Adds a letter, and returns whether there was room.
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

    /// The letters, in the order in which they are pressed.
    #[inline]
    pub fn letters(&self) -> &[Letter] {
        &self.letters[..self.length.into()]
    }

    /// `number` in base 26, with the most significant of `length` letters first.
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
