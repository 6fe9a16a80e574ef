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
    /// Where that puts the creature. See [`Convention::locate`].
    pub cell: Cell,
}

/// Follows some snorkelers' letters, and puts them together into reports.
///
/// A silent minute abandons an unfinished word. Nonsense is dropped, and so is a word that begins
/// before [`Convention::first_minute`].
#[derive(Clone, Debug)]
pub struct Listener {
    senders: Range<usize>,
    /// The word that each of `senders` is in the middle of.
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
    /// A listener to these snorkelers, from minute 0.
    pub fn new(senders: Range<usize>) -> Self {
        Self {
            partial_words: vec![PartialWord::default(); senders.len()],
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
