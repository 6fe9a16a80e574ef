//! Sets of pieces, stored as bit sets: piece `i` is bit `i % 64` of word `i / 64`.

use std::fmt;

/// A borrowed set of pieces, such as the pieces that a Friend knows or the traces on a cell.
///
/// Pieces and Friends are numbered alike: Friend `i` starts the game with piece `i`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Pieces<'a>(&'a [u64]);

impl<'a> Pieces<'a> {
    /// Returns whether the set holds the piece with this number.
    pub fn contains(self, piece: usize) -> bool {
        self.0
            .get(piece / 64)
            .is_some_and(|word| (word >> (piece % 64)) & 1 == 1)
    }

    /// Returns the number of pieces in the set.
    pub fn count(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Returns the number of pieces that are in this set but not in `other`.
    pub fn count_beyond(self, other: Pieces) -> usize {
        let word_pairs = self.0.iter().zip(other.0);
        word_pairs
            .map(|(ours, theirs)| (ours & !theirs).count_ones() as usize)
            .sum()
    }

    /// Iterates over the pieces in the set, in ascending order.
    pub fn iter(self) -> impl Iterator<Item = usize> + 'a {
        set_bits(self.0.iter().copied())
    }

    /// Iterates over the pieces that are in this set but not in `other`, in ascending order.
    pub fn beyond(self, other: Pieces<'a>) -> impl Iterator<Item = usize> + 'a {
        let word_pairs = self.0.iter().zip(other.0);
        set_bits(word_pairs.map(|(ours, theirs)| ours & !theirs))
    }

    /// Returns the words of the bit set, for callers that test 64 pieces at a time.
    pub(crate) fn words(self) -> &'a [u64] {
        self.0
    }
}

impl fmt::Debug for Pieces<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}

/// Iterates over the positions of the 1 bits in a bit set, in ascending order.
fn set_bits(words: impl Iterator<Item = u64>) -> impl Iterator<Item = usize> {
    words.enumerate().flat_map(|(index, mut word)| {
        std::iter::from_fn(move || {
            if word == 0 {
                return None;
            }
            let bit = word.trailing_zeros() as usize;
            // This clears the lowest 1 bit.
            word &= word - 1;
            Some(index * 64 + bit)
        })
    })
}

/// Many sets of pieces in one flat allocation, such as a set for each Friend or for each cell.
pub(crate) struct PieceSets {
    words_per_set: usize,
    words: Vec<u64>,
}

impl PieceSets {
    /// Creates `sets` empty sets, each of which can hold the pieces numbered below `pieces`.
    pub fn new(sets: usize, pieces: usize) -> Self {
        let words_per_set = pieces.div_ceil(64);
        let words = vec![0; sets * words_per_set];
        Self {
            words_per_set,
            words,
        }
    }

    pub fn get(&self, set: usize) -> Pieces<'_> {
        Pieces(&self.words[set * self.words_per_set..][..self.words_per_set])
    }

    pub fn insert(&mut self, set: usize, piece: usize) {
        self.words[set * self.words_per_set + piece / 64] |= 1 << (piece % 64);
    }

    pub fn remove(&mut self, set: usize, piece: usize) {
        self.words[set * self.words_per_set + piece / 64] &= !(1 << (piece % 64));
    }

    /// Adds all of `pieces` to the set with the index `set`.
    pub fn extend(&mut self, set: usize, pieces: Pieces) {
        let words = &mut self.words[set * self.words_per_set..];
        for (word, added) in words.iter_mut().zip(pieces.0) {
            *word |= added;
        }
    }

    /// Adds the pieces of the set `from` to the set `into`. The two indices must differ.
    pub fn merge(&mut self, from: usize, into: usize) {
        let range = |set| set * self.words_per_set..(set + 1) * self.words_per_set;
        let [from, into] = self
            .words
            .get_disjoint_mut([range(from), range(into)])
            .expect("two different sets");
        for (word, added) in into.iter_mut().zip(from) {
            *word |= *added;
        }
    }
}
