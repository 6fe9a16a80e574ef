//! Choosing what to say, and saying it a letter at a time.

use super::lore::Lore;
use super::track::Track;
use super::tracks::Tracks;
use isnork_protocol::{Report, Word};
use isnork_snorkeler::{Letter, View};

#[derive(Default)]
pub(super) struct Voice {
    word: Word,
    pressed: usize,
}

impl Voice {
    /// This minute's letter: the next of the word in hand, or the first of the best news.
    pub(super) fn next_letter(
        &mut self,
        lore: &Lore,
        view: &View,
        tracks: &mut Tracks,
    ) -> Option<Letter> {
        if self.pressed == self.word.letters().len() {
            let mut best = (0.0, None);
            for (place, track) in tracks.in_view() {
                let value = news_value(lore, track, view.minute());
                if value > best.0 {
                    best = (value, Some(place));
                }
            }
            let track = tracks.get_mut(best.1?);
            track.announced = Some(view.minute());
            let report = Report::of(track.species)
                .id(track.id)
                .offset(track.cell - view.cell());
            (self.word, self.pressed) = (lore.convention.spell(&report.heading(track.heading))?, 0);
        }
        self.pressed += 1;
        Some(self.word.letters()[self.pressed - 1])
    }
}

/// What telling the squad of this creature now is worth.
#[inline]
fn news_value(lore: &Lore, track: &Track, minute: u32) -> f32 {
    let kind = &lore.kinds[track.species];
    let Some(announced) = track.announced else {
        return kind.news_worth;
    };
    // Where sight is short, a warning helps even those who have seen it.
    let is_warning = kind.penalty > 0.0 && lore.trails.is_some();
    if !kind.moves || track.unaware == 0 && !is_warning {
        return 0.0;
    }
    let staleness = (minute - announced) as f32 / lore.knobs.repeat_after;
    if staleness < 1.0 && !kind.is_prize() {
        0.0
    } else {
        kind.news_worth * (staleness / 3.0).min(1.0)
    }
}
