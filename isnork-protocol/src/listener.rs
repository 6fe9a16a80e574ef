use crate::{Convention, History, Reading, Report, Word};
use ocean_core::Cell;
use std::ops::Range;

/// A whole word from a teammate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Heard {
    /// Who pressed it.
    pub sender: usize,
    /// The minute of its first letter, when the sender saw the creature.
    pub minute: u32,
    /// The letters.
    pub word: Word,
    /// What they say.
    pub report: Report,
    /// Where that puts the creature. A rounded position can lie just off the grid.
    pub cell: Cell,
}

/// Follows some snorkelers' letters, and puts them together into reports.
///
/// A silent minute abandons an unfinished word, and nonsense is dropped.
#[derive(Clone, Debug)]
pub struct Listener {
    senders: Range<usize>,
    unfinished: Vec<Word>,
    next_minute: u32,
}

impl Listener {
    /// A listener to these snorkelers, from minute 0.
    pub fn new(senders: Range<usize>) -> Self {
        Self {
            unfinished: vec![Word::default(); senders.len()],
            senders,
            next_minute: 0,
        }
    }

    /// Reads the letters that are new since the last call, and passes on each word that they end.
    #[inline]
    pub fn catch_up<C: Convention + ?Sized>(
        &mut self,
        convention: &C,
        history: &History,
        mut hear: impl FnMut(Heard),
    ) {
        while let Some(letters @ [_, ..]) = history
            .letters_at(self.next_minute)
            .get(self.senders.clone())
        {
            self.next_minute += 1;
            for (place, (letter, unfinished)) in
                letters.iter().zip(&mut self.unfinished).enumerate()
            {
                let so_far = std::mem::take(unfinished);
                let Some(word) = letter.and_then(|letter| so_far.followed_by(letter)) else {
                    continue;
                };
                match convention.read(&word) {
                    Reading::Unfinished => *unfinished = word,
                    Reading::Nonsense => {}
                    Reading::Report(report) => {
                        let sender = self.senders.start + place;
                        let minute = self.next_minute - word.letters().len() as u32;
                        if let Some(&from) = history.cells_at(minute).get(sender) {
                            let cell = from + report.offset.unwrap_or_default();
                            hear(Heard {
                                sender,
                                minute,
                                word,
                                report,
                                cell,
                            });
                        }
                    }
                }
            }
        }
    }
}
