//! Decodes teammates' letters into reports as the dive goes on.

use crate::{Convention, History, Reading, Report, Word};
use ocean_core::Cell;
use std::ops::Range;

/// A complete word that a [`Listener`] has decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Heard {
    /// The index of the snorkeler who pressed the word.
    pub sender: usize,
    /// The minute of the word's first letter, which is when the sender saw the creature.
    pub minute: u32,
    /// The letters that the sender pressed.
    pub word: Word,
    /// The report that the word encodes.
    pub report: Report,
    /// The cell in which the report places the creature, as computed by [`Convention::locate`].
    pub cell: Cell,
}

/// Follows the letters of a range of snorkelers, and decodes them into reports.
///
/// The letters of a word must come in consecutive minutes: if a sender pauses, her unfinished word
/// is discarded. The listener also discards letters that form no word, and any word that begins
/// before [`Convention::first_minute`].
#[derive(Clone, Debug)]
pub struct Listener {
    senders: Range<usize>,
    /// For each snorkeler in `senders`, the letters of the word that she has begun but not
    /// finished.
    partial_words: Vec<PartialWord>,
    /// The first minute whose letters have not been read yet.
    next_minute: u32,
}

/// The letters that one sender has pressed since her current word began.
#[derive(Clone, Copy, Debug, Default)]
struct PartialWord {
    word: Word,
    /// The minute in which the word's next letter is due. A letter in any other minute starts a
    /// new word.
    continues_at: u32,
}

impl Listener {
    /// Returns a listener that follows the snorkelers whose indices are in `senders`, starting from
    /// minute 0.
    pub fn new(senders: Range<usize>) -> Self {
        Self {
            partial_words: vec![PartialWord::default(); senders.len()],
            senders,
            next_minute: 0,
        }
    }

    /// Reads the letters that were added to `history` since the last call, and calls `hear` for
    /// each word that they complete.
    ///
    /// Nothing is read if the listener's range of senders goes beyond the history's team.
    #[inline]
    pub fn catch_up<C: Convention + ?Sized>(
        &mut self,
        convention: &C,
        history: &History,
        mut hear: impl FnMut(Heard),
    ) {
        while history.has_letters_at(self.next_minute) && self.senders.end <= history.snorkelers() {
            let now = self.next_minute;
            self.next_minute += 1;
            history.for_each_press(now, self.senders.clone(), |sender, letter| {
                let partial = &mut self.partial_words[sender - self.senders.start];
                if partial.continues_at != now {
                    partial.word = Word::default();
                }
                if !partial.word.push(letter) {
                    return;
                }

                match convention.read(&partial.word) {
                    Reading::Unfinished => partial.continues_at = now + 1,
                    Reading::Nonsense => {}
                    Reading::Report(report) => {
                        let word = partial.word;
                        let minute = now + 1 - word.letters().len() as u32;
                        if minute >= convention.first_minute()
                            && let Some(&sender_cell) = history.cells_at(minute).get(sender)
                        {
                            let cell = convention.locate(&report, sender_cell);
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
            });
        }
    }
}
