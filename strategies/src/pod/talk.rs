//! Choosing what to say.

use crate::pod::beliefs::track::Track;
use crate::pod::beliefs::tracks::Tracks;
use crate::pod::context::Context;
use isnork_protocol::{Convention, Reading, Report, Word};
use isnork_snorkeler::{Cell, View};
use std::ops::Range;
use std::sync::Arc;

const REPEATS_TO_FULL_WORTH: f32 = 3.0;

/// The team's convention as outsiders must read it: the letter of minute 0 reports nothing.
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

/// The word for the news that is most worth telling.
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

/// Whether nobody in the squad is nearer to the creature. If all who see it spoke, they would
/// keep each other from other news.
fn is_nearest(view: &View, squad: Range<usize>, track: &Track) -> bool {
    let own_rank = (view.cell().distance_squared(track.cell), view.index());
    let cells = &view.team_cells()[squad.clone()];
    cells
        .iter()
        .zip(squad)
        .all(|(cell, index)| (cell.distance_squared(track.cell), index) >= own_rank)
}

/// What telling the squad of this creature now is worth.
#[inline]
fn news_value(context: &Context, track: &Track, minute: u32) -> f32 {
    let facts = &context.species[track.species];
    let Some(announced) = track.announced else {
        return facts.news_worth;
    };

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
