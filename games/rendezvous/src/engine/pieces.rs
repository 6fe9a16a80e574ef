use std::fmt;

/// A set of pieces: what a Friend knows, or the traces on a cell. Piece `i` starts with Friend `i`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Pieces<'a>(&'a [u64]);

impl<'a> Pieces<'a> {
    /// Whether the set holds this piece.
    pub fn contains(self, piece: usize) -> bool {
        self.0
            .get(piece / 64)
            .is_some_and(|word| (word >> (piece % 64)) & 1 == 1)
    }

    /// The number of pieces.
    pub fn count(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// The number of pieces that `other` lacks.
    pub fn count_beyond(self, other: Pieces) -> usize {
        let word_pairs = self.0.iter().zip(other.0);
        word_pairs
            .map(|(ours, theirs)| (ours & !theirs).count_ones() as usize)
            .sum()
    }

    /// The pieces, in rising order.
    pub fn iter(self) -> impl Iterator<Item = usize> + 'a {
        set_bits(self.0.iter().copied())
    }

    /// The pieces that `other` lacks, in rising order.
    pub fn beyond(self, other: Pieces<'a>) -> impl Iterator<Item = usize> + 'a {
        let word_pairs = self.0.iter().zip(other.0);
        set_bits(word_pairs.map(|(ours, theirs)| ours & !theirs))
    }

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
            word &= word - 1;
            Some(index * 64 + bit)
        })
    })
}

/// Many sets of pieces in one flat allocation.
pub(crate) struct PieceSets {
    words_per_set: usize,
    words: Vec<u64>,
}

impl PieceSets {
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

    pub fn extend(&mut self, set: usize, pieces: Pieces) {
        let words = &mut self.words[set * self.words_per_set..];
        for (word, added) in words.iter_mut().zip(pieces.0) {
            *word |= added;
        }
    }

    /// Adds the set `from` to the different set `into`.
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
