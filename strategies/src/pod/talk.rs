//! Choosing what to say.

use crate::pod::beliefs::track::Track;
use crate::pod::beliefs::tracks::Tracks;
use crate::pod::context::Context;
use isnork_protocol::{Convention, Reading, Report, Word};
use isnork_snorkeler::{Cell, View};
use std::ops::Range;
use std::sync::Arc;

/// After this many times `repeat_after`, a report is worth as much as the first.
const STALE: f32 = 3.0;

/// The team's convention as outsiders must read it: the letter of minute 0 reports nothing.
pub struct AfterSoundCheck(pub Arc<dyn Convention>);

impl Convention for AfterSoundCheck {
    fn spell(&self, report: &Report) -> Option<Word> {
        self.0.spell(report)
    }

    fn read(&self, word: &Word) -> Reading {
        self.0.read(word)
    }

    fn locate(&self, report: &Report, from: Cell) -> Cell {
        self.0.locate(report, from)
    }

    fn position_error(&self) -> f64 {
        self.0.position_error()
    }

    fn first_minute(&self) -> u32 {
        1
    }
}

/// The word for the news that is most worth telling.
#[inline]
pub fn best_news(
    context: &Context,
    view: &View,
    tracks: &mut Tracks,
    squad: Range<usize>,
) -> Option<Word> {
    let mut best = (0.0, None);
    for (place, track) in tracks.in_view() {
        let value = news_value(context, track, view.minute());
        if value > best.0 && is_nearest(view, squad.clone(), track) {
            best = (value, Some(place));
        }
    }
    let track = tracks.get_mut(best.1?);
    track.announced = Some(view.minute());
    let report = Report::of(track.species)
        .id(track.id)
        .offset(track.cell - view.cell());
    context.convention.spell(&report.heading(track.heading))
}

/// Whether nobody in the squad is nearer to the creature. If all who see it spoke, they would
/// keep each other from other news.
fn is_nearest(view: &View, squad: Range<usize>, track: &Track) -> bool {
    let own = (view.cell().distance_squared(track.cell), view.index());
    (view.team_cells()[squad.clone()].iter().zip(squad))
        .all(|(cell, index)| (cell.distance_squared(track.cell), index) >= own)
}

/// What telling the squad of this creature now is worth.
#[inline]
fn news_value(context: &Context, track: &Track, minute: u32) -> f32 {
    let kind = &context.species[track.species];
    let Some(announced) = track.announced else {
        return kind.news_worth;
    };
    // Where sight is short, a warning helps even those who have seen it.
    let is_warning = kind.penalty > 0.0 && context.short_sight.is_some();
    if !kind.moves || track.unaware == 0 && !is_warning {
        return 0.0;
    }
    let staleness = (minute - announced) as f32 / context.parameters.repeat_after;
    let is_too_soon = if kind.is_prize() {
        minute - announced < context.effort.prize_repeat
    } else {
        staleness < 1.0
    };
    if is_too_soon {
        0.0
    } else {
        kind.news_worth * (staleness / STALE).min(1.0)
    }
}
