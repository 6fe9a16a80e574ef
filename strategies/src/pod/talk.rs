//! Choosing which creature to report.
//!
//! A report takes a minute for each of its letters, so a diver reports only the most valuable
//! creature in her sight. The team's convention turns the report into letters.

use crate::pod::beliefs::track::Track;
use crate::pod::beliefs::tracks::Tracks;
use crate::pod::context::Context;
use isnork_protocol::{Convention, Reading, Report, Word};
use isnork_snorkeler::{Cell, View};
use std::ops::Range;
use std::sync::Arc;

/// Reporting a creature again is worth as much as the first report once this many times
/// `repeat_after` minutes have passed. Until then, the worth grows in proportion to the time.
const REPEATS_TO_FULL_WORTH: f32 = 3.0;

/// Wraps the team's convention for outside readers, such as the replay. It tells them to skip the
/// letter of minute 0, which only tests the iSnork.
pub struct AfterTestLetter(pub Arc<dyn Convention>);

impl Convention for AfterTestLetter {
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

/// Returns the word for the creature in sight that is most worth reporting, and marks that creature
/// as announced. Returns `None` if there is nothing to report.
#[inline]
pub fn best_news(
    context: &Context,
    view: &View,
    tracks: &mut Tracks,
    squad: Range<usize>,
) -> Option<Word> {
    let mut best_id = None;
    let mut best_value = 0.0;
    for (track_id, track) in tracks.in_view() {
        let value = news_value(context, track, view.minute());
        if value > best_value && is_nearest(view, squad.clone(), track) {
            best_id = Some(track_id);
            best_value = value;
        }
    }

    let track = tracks.get_mut(best_id?);
    track.announced = Some(view.minute());
    let report = Report::of(track.species)
        .id(track.id)
        .offset(track.cell - view.cell())
        .heading(track.heading);
    context.convention.spell(&report)
}

/// Returns whether this diver is the nearest of her squad to the creature. The lower index wins a
/// tie. Only the nearest diver reports a creature, which leaves the others free for other news.
fn is_nearest(view: &View, squad: Range<usize>, track: &Track) -> bool {
    let own_rank = (view.cell().distance_squared(track.cell), view.index());
    let cells = &view.team_cells()[squad.clone()];
    cells
        .iter()
        .zip(squad)
        .all(|(cell, index)| (cell.distance_squared(track.cell), index) >= own_rank)
}

/// Returns the points that reporting this creature in `minute` is worth to a teammate.
#[inline]
fn news_value(context: &Context, track: &Track, minute: u32) -> f32 {
    let facts = &context.species[track.species];
    let Some(announced) = track.announced else {
        return facts.news_worth;
    };

    // Only a moving creature is reported again, and only while somebody needs to know. With short
    // sight, a warning of danger helps even the teammates who have already seen the creature.
    let is_warning = facts.is_dangerous() && context.short_sight.is_some();
    let is_needed = track.unseen_by != 0 || is_warning;
    if !facts.moves || !is_needed {
        return 0.0;
    }

    let age = minute - announced;
    let staleness = age as f32 / context.parameters.repeat_after;
    let is_too_soon = if facts.is_prize() {
        age < context.effort.prize_repeat
    } else {
        staleness < 1.0
    };
    if is_too_soon {
        0.0
    } else {
        facts.news_worth * (staleness / REPEATS_TO_FULL_WORTH).min(1.0)
    }
}
