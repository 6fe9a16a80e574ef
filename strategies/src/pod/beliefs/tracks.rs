//! The creatures that a diver knows of, from her own eyes and from reports.

use crate::pod::beliefs::track::Track;
use crate::pod::beliefs::worth::Worth;
use crate::pod::context::{Context, SpeciesFacts};
use crate::pod::geometry::{distance_squared, point};
use isnork_protocol::Heard;
use isnork_snorkeler::{Cell, Direction, LAST_MINUTE, Sighting, View};
use scoring::PAYING_PLACES;
use std::ops::Range;

/// Minutes without a report after which the next one of a prize is news again.
const NEWS_AFTER: u32 = 10;
/// Minutes for which she minds a danger or a prize that has paid her already.
const SPENT_MEMORY: f32 = 30.0;

pub struct Tracks {
    all: Vec<Track>,
    /// For each individual, its place in `all` plus one, or 0.
    places: Vec<u32>,
    /// The tracks that are fresh enough to matter: leads, prizes and moving dangers.
    listed: Vec<u32>,
    /// The leads and prizes that she has seen or heard of since she last chose a goal.
    fresh: Vec<u32>,
    /// The track of each creature in this minute's view that may still matter.
    in_view: Vec<u32>,
    squad: Range<usize>,
    last_cell: Cell,
}

/// About how many tracks the whole team will hold by the end of the dive.
pub fn foreseen(context: &Context) -> usize {
    let in_sight = (4.0 * context.r * context.r / context.area).min(1.0);
    let met = (in_sight + context.swept_per_minute * LAST_MINUTE as f32).min(1.0);
    // What she sees from a sheltering boat pays nothing, and so settles nothing.
    let unpaid = if context.is_sheltered(Cell::BOAT) {
        in_sight
    } else {
        0.0
    };
    let of_kind = |kind: &SpeciesFacts| {
        let count = kind.max_count as f32;
        let can_settle = kind.penalty == 0.0 && kind.news_worth == 0.0;
        (met * count).min(if can_settle {
            PAYING_PLACES as f32 + unpaid * count
        } else {
            count
        })
    };
    context.species.iter().map(of_kind).sum::<f32>() as usize * context.setting.n()
}

impl Tracks {
    pub fn new(context: &Context, squad: Range<usize>) -> Self {
        let places = vec![0; context.individuals];
        Self {
            all: Vec::new(),
            places,
            listed: Vec::new(),
            in_view: Vec::new(),
            fresh: Vec::new(),
            squad,
            last_cell: Cell::BOAT,
        }
    }

    pub fn get(&self, place: u32) -> &Track {
        &self.all[place as usize]
    }

    pub fn get_mut(&mut self, place: u32) -> &mut Track {
        &mut self.all[place as usize]
    }

    pub fn listed(&self) -> impl Iterator<Item = (u32, &Track)> {
        self.listed.iter().map(|&place| (place, self.get(place)))
    }

    /// The tracks that may offer a better goal than when she last chose: all that are listed, or
    /// only the fresh ones.
    pub fn candidates(&self, all: bool) -> &[u32] {
        if all { &self.listed } else { &self.fresh }
    }

    /// Notes that she has chosen a goal, which rests on the track `kept` if on any.
    pub fn chose(&mut self, kept: Option<u32>) {
        for place in self.fresh.drain(..) {
            self.all[place as usize].is_fresh = false;
        }
        if let Some(place) = kept {
            self.freshen(place);
        }
    }

    #[inline]
    fn freshen(&mut self, place: u32) {
        if !std::mem::replace(&mut self.all[place as usize].is_fresh, true) {
            self.fresh.push(place);
        }
    }

    /// Notes a minute with nothing in sight.
    #[inline]
    pub fn see_nothing(&mut self, here: Cell) {
        self.in_view.clear();
        self.last_cell = here;
    }

    pub fn in_view(&self) -> impl Iterator<Item = (u32, &Track)> {
        self.in_view.iter().map(|&place| (place, self.get(place)))
    }

    #[inline]
    fn place_of(&mut self, kind: &SpeciesFacts, species: usize, id: u32, worth: &mut Worth) -> u32 {
        let individual = kind.first_individual + id as usize;
        if self.places[individual] == 0 {
            self.places[individual] = self.start_track(species, id, worth);
        }
        self.places[individual] - 1
    }

    /// Returns the new track's place plus one.
    #[cold]
    fn start_track(&mut self, species: usize, id: u32, worth: &mut Worth) -> u32 {
        worth.identify(species, id);
        self.all.push(Track {
            species,
            id,
            cell: Cell::BOAT,
            minute: 0,
            heading: None,
            arrived: None,
            is_reported: true,
            spent: false,
            missed: false,
            announced: None,
            unaware: u32::MAX >> (32 - self.squad.len()),
            is_listed: false,
            is_fresh: false,
        });
        self.all.len() as u32
    }

    #[inline]
    fn list(&mut self, place: u32, worth: &mut Worth) {
        let track = &mut self.all[place as usize];
        if !track.is_listed {
            track.is_listed = true;
            self.listed.push(place);
            if track.is_lead() {
                worth.count_lead(track.species, 1);
            }
        }
    }

    /// Takes in the creatures in sight. Returns whether any of them is news that changes plans.
    pub fn look(
        &mut self,
        context: &Context,
        view: &View,
        worth: &mut Worth,
        mut found_hazard: impl FnMut(&Sighting),
    ) -> bool {
        let (minute, here) = (view.minute(), view.cell());
        let is_scored = !context.is_sheltered(here);
        let mut is_news = false;
        self.in_view.clear();
        for sighting in view.creatures() {
            if worth.is_ignored(sighting.species) {
                continue;
            }
            let kind = &context.species[sighting.species];
            let place = self.place_of(kind, sighting.species, sighting.id, worth);
            let track = &mut self.all[place as usize];
            let is_told = kind.news_worth == 0.0 || track.announced.is_some();
            if !kind.moves
                && track.spent
                && is_told
                && is_scored
                && !here.is_too_close_to(sighting.cell)
            {
                continue;
            }
            self.in_view.push(place);
            if kind.moves {
                let was_in_sight = !track.is_reported && track.minute + 1 == minute;
                if !was_in_sight {
                    // If it is where she could see a minute ago, it has only just come.
                    let has_just_come = minute > 0
                        && context
                            .setting
                            .sight()
                            .reaches(self.last_cell, sighting.cell);
                    track.arrived = (has_just_come || minute == 0).then_some(minute);
                    track.heading = sighting.heading;
                    is_news |= kind.is_prize();
                } else if track.cell != sighting.cell {
                    track.arrived = Some(minute);
                    track.heading = Direction::from_offset(sighting.cell - track.cell);
                }
            } else if track.is_reported && kind.penalty > 0.0 {
                found_hazard(sighting);
            }
            (track.cell, track.minute, track.is_reported, track.missed) =
                (sighting.cell, minute, false, false);
            if kind.moves && kind.is_prize() {
                track.note_witnesses(
                    context,
                    &view.team_cells()[self.squad.clone()],
                    sighting.cell,
                );
            }
            let too_close = kind.penalty > 0.0 && here.is_too_close_to(sighting.cell);
            if is_scored && !track.spent {
                if track.is_lead() {
                    worth.count_lead(track.species, -1);
                }
                track.spent = true;
                worth.count_seen(
                    track.species,
                    !too_close || context.setting.rules().pays_when_too_close(),
                );
                is_news |= kind.is_prize();
            }
            if too_close && !context.setting.rules().penalises_every_minute() {
                worth.count_penalty(track.species);
            }
            let is_candidate = !track.spent || kind.moves && kind.is_prize() && track.unaware != 0;
            if !track.is_listed
                && (!track.spent || kind.moves && (kind.penalty > 0.0 || kind.is_prize()))
            {
                self.list(place, worth);
            }
            if is_candidate {
                self.freshen(place);
            }
        }
        self.last_cell = here;
        is_news
    }

    /// Takes in a teammate's report. Returns whether it is news that changes plans.
    #[inline]
    pub fn hear(
        &mut self,
        context: &Context,
        view: &View,
        heard: &Heard,
        worth: &mut Worth,
    ) -> bool {
        let species = heard.report.species;
        let kind = &context.species[species];
        let Some(id) = heard
            .report
            .id
            .or_else(|| self.guess_id(context, kind, heard))
        else {
            return false;
        };
        let place = self.place_of(kind, species, id, worth);
        let track = &mut self.all[place as usize];
        let is_news = kind.is_prize()
            && !track.spent
            && (!track.is_listed || track.missed || track.minute + NEWS_AFTER < heard.minute);
        track.announced = Some(heard.minute);
        if kind.moves && kind.is_prize() && track.unaware != 0 {
            track.unaware &= !(1 << (heard.sender - self.squad.start));
            if heard.report.offset.is_some() {
                track.note_witnesses(
                    context,
                    &view.history().cells_at(heard.minute)[self.squad.clone()],
                    heard.cell,
                );
            }
        }
        if track.minute < heard.minute && (kind.moves || track.is_reported) {
            track.cell = heard.cell;
            (track.minute, track.heading, track.arrived) =
                (heard.minute, heard.report.heading, None);
            (track.is_reported, track.missed) = (true, false);
            if !track.spent {
                self.list(place, worth);
                self.freshen(place);
            } else if kind.moves && kind.penalty > 0.0 {
                self.list(place, worth);
            }
        }
        is_news
    }

    /// Which individual a report of the species alone is about: the nearest one that it could
    /// be, or else one that she knows nothing of.
    #[inline(never)]
    fn guess_id(&self, context: &Context, kind: &SpeciesFacts, heard: &Heard) -> Option<u32> {
        let places = &self.places[kind.first_individual..][..kind.max_count as usize];
        let unlikeliness = |&(place, _): &(&u32, u32)| {
            let Some(track) = place.checked_sub(1).map(|place| self.get(place)) else {
                return 1.0;
            };
            let (mean, variance) = track.forecast(context, heard.minute.max(track.minute));
            // Twice the squared distance to expect: r² from the sender, and the walk on two axes.
            distance_squared(mean, point(heard.cell))
                / (2.0 * context.r * context.r + 4.0 * variance)
        };
        let guesses = places
            .iter()
            .zip(0..)
            .map(|guess| (unlikeliness(&guess), guess.1));
        guesses.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, id)| id)
    }

    /// Drops the tracks that are too old to say where their creature is, or no longer matter.
    pub fn forget_stale(&mut self, context: &Context, minute: u32, worth: &mut Worth) {
        self.listed.retain(|&place| {
            let track = &mut self.all[place as usize];
            let kind = &context.species[track.species];
            let memory = if kind.is_prize() {
                context.parameters.prize_memory
            } else {
                context.parameters.memory
            };
            let age = (minute - track.minute) as f32;
            let is_kept = match (kind.moves, track.spent) {
                (true, false) => age <= memory,
                (true, true) => age <= SPENT_MEMORY && (kind.penalty > 0.0 || kind.is_prize()),
                (false, spent) => !spent && !track.missed,
            };
            if !is_kept && track.is_lead() {
                worth.count_lead(track.species, -1);
            }
            track.is_listed = is_kept;
            is_kept
        });
    }
}
