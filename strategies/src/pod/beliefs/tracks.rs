//! All the creatures that a diver knows of, from her own sight and from her squad's reports.
//!
//! A track is never deleted. To keep planning fast, [`Tracks`] has three short lists of the tracks
//! that matter at the moment: the active ones, the fresh ones and the ones in view.

use crate::pod::beliefs::track::Track;
use crate::pod::beliefs::worth::Worth;
use crate::pod::context::{Context, SpeciesFacts};
use isnork_protocol::Heard;
use isnork_snorkeler::{Cell, Direction, LAST_MINUTE, Sighting, View};
use scoring::PAYING_PLACES;
use std::ops::Range;

/// A report of a prize (a highly valuable creature) makes the diver reconsider her route if her
/// last position for that creature is more than this many minutes older than the report.
const NEWS_AFTER: u32 = 10;
/// A moving creature that is dangerous or a prize stays in the diver's planning for this many
/// minutes after it was last located, even though she has already scored it.
const SCORED_MEMORY: f32 = 30.0;

/// The index of a track in one diver's [`Tracks`].
pub type TrackId = u32;

/// Everything that one diver knows about individual creatures: a track for each creature that she
/// has seen or heard of.
pub struct Tracks {
    all: Vec<Track>,
    /// For each possible individual, its [`TrackId`] plus one, or 0 if it has no track. Zeroed
    /// memory is cheap to allocate, which matters on a board with very many creatures.
    slots: Vec<u32>,
    /// The tracks that are used in planning. They are those of the located creatures that the diver
    /// has yet to score, and of recently located prizes and dangerous moving creatures.
    active: Vec<TrackId>,
    /// The tracks of the unscored creatures and the prizes that the diver has seen or heard of
    /// since she last chose a goal.
    fresh: Vec<TrackId>,
    /// The creatures in sight in this minute, except those that have ceased to matter.
    in_view: Vec<TrackId>,
    /// The indices of the divers in the squad.
    squad: Range<usize>,
    /// The diver's cell in the previous minute.
    last_cell: Cell,
}

/// Estimates how many tracks the whole team will hold by the end of the dive.
pub fn expected_count(context: &Context) -> usize {
    // These are shares of the ocean: what a diver sees at one time, and in the whole dive.
    let in_sight = (4.0 * context.r * context.r / context.area).min(1.0);
    let ever_seen = (in_sight + context.swept_per_minute * LAST_MINUTE as f32).min(1.0);
    // Creatures that she sees from shelter get tracks, but do not pay.
    let seen_unpaid = if context.is_sheltered(Cell::BOAT) {
        in_sight
    } else {
        0.0
    };

    let tracks_of_species = |facts: &SpeciesFacts| {
        let count = facts.max_count as f32;
        // She ignores a harmless species that nobody reports, once it has paid in full.
        let will_be_ignored = !facts.is_dangerous() && facts.news_worth == 0.0;
        let most = if will_be_ignored {
            PAYING_PLACES as f32 + seen_unpaid * count
        } else {
            count
        };
        (ever_seen * count).min(most)
    };
    let per_diver: f32 = context.species.iter().map(tracks_of_species).sum();
    per_diver as usize * context.setting.n()
}

impl Tracks {
    pub fn new(context: &Context, squad: Range<usize>) -> Self {
        Self {
            all: Vec::new(),
            slots: vec![0; context.individuals],
            active: Vec::new(),
            fresh: Vec::new(),
            in_view: Vec::new(),
            squad,
            last_cell: Cell::BOAT,
        }
    }

    pub fn get(&self, track_id: TrackId) -> &Track {
        &self.all[track_id as usize]
    }

    pub fn get_mut(&mut self, track_id: TrackId) -> &mut Track {
        &mut self.all[track_id as usize]
    }

    /// Returns the tracks that are used in planning. They are those of the located creatures that
    /// the diver has yet to score, and of recently located prizes and dangerous moving creatures.
    pub fn active(&self) -> impl Iterator<Item = (TrackId, &Track)> {
        self.active.iter().map(|&id| (id, self.get(id)))
    }

    /// Returns the tracks of the creatures in sight, in the order in which the diver's `View` lists
    /// them. Creatures that have ceased to matter to her are left out.
    pub fn in_view(&self) -> impl Iterator<Item = (TrackId, &Track)> {
        self.in_view.iter().map(|&id| (id, self.get(id)))
    }

    /// Returns the ids of the [active](Self::active) tracks.
    pub fn active_ids(&self) -> &[TrackId] {
        &self.active
    }

    /// Returns the ids of the tracks that may offer a better goal than when the diver last chose
    /// one, together with the track of her current goal.
    pub fn fresh_ids(&self) -> &[TrackId] {
        &self.fresh
    }

    /// Empties the list of recently updated ("fresh") tracks, after the diver has chosen a goal.
    /// `goal_track`, the creature that the goal is about, stays on the list so that the next choice
    /// considers it again.
    pub fn note_goal_chosen(&mut self, goal_track: Option<TrackId>) {
        for track_id in self.fresh.drain(..) {
            self.all[track_id as usize].is_fresh = false;
        }
        if let Some(track_id) = goal_track {
            self.mark_fresh(track_id);
        }
    }

    #[inline]
    fn mark_fresh(&mut self, track_id: TrackId) {
        let track = &mut self.all[track_id as usize];
        if !track.is_fresh {
            track.is_fresh = true;
            self.fresh.push(track_id);
        }
    }

    /// Adds a track to the list of those that are used in planning, unless it is already there.
    #[inline]
    fn activate(&mut self, track_id: TrackId, worth: &mut Worth) {
        let track = &mut self.all[track_id as usize];
        if !track.is_active {
            track.is_active = true;
            self.active.push(track_id);
            if track.is_lead() {
                worth.add_lead(track.species);
            }
        }
    }

    /// Returns the track of the individual `id` of `species`, which is created if there is none.
    #[inline]
    fn find_or_create(
        &mut self,
        facts: &SpeciesFacts,
        species: usize,
        id: u32,
        worth: &mut Worth,
    ) -> TrackId {
        let individual = facts.first_individual + id as usize;
        if self.slots[individual] == 0 {
            self.slots[individual] = self.create(species, id, worth) + 1;
        }
        self.slots[individual] - 1
    }

    #[cold]
    fn create(&mut self, species: usize, id: u32, worth: &mut Worth) -> TrackId {
        worth.identify(species, id);
        let track_id = self.all.len() as TrackId;
        self.all.push(Track::new(species, id, self.squad.len()));
        track_id
    }

    /// Records a minute in which the diver, at `here`, has no creature in sight.
    #[inline]
    pub fn see_nothing(&mut self, here: Cell) {
        self.in_view.clear();
        self.last_cell = here;
    }

    /// Updates the tracks and `worth` from the creatures in sight, and calls `found_hazard` for
    /// each hazard that the diver sees for the first time.
    ///
    /// Returns whether there is news that should change her route: a moving prize has come into
    /// sight, or a prize has been scored.
    pub fn look(
        &mut self,
        context: &Context,
        view: &View,
        worth: &mut Worth,
        mut found_hazard: impl FnMut(&Sighting),
    ) -> bool {
        let (minute, here) = (view.minute(), view.cell());
        let rules = context.setting.rules();
        let is_scoring = !context.is_sheltered(here);
        let mut is_news = false;
        self.in_view.clear();

        for sighting in view.creatures() {
            if worth.is_ignored(sighting.species) {
                continue;
            }
            let facts = &context.species[sighting.species];
            let track_id = self.find_or_create(facts, sighting.species, sighting.id, worth);
            let track = &mut self.all[track_id as usize];

            // A fixed creature that has been scored and reported matters only when it is too close,
            // or when she plans an outing from shelter.
            let needs_no_report = facts.news_worth == 0.0 || track.announced.is_some();
            let is_finished = !facts.moves && track.is_scored && needs_no_report;
            if is_finished && is_scoring && !here.is_too_close_to(sighting.cell) {
                continue;
            }
            self.in_view.push(track_id);

            // Update where the creature is, how it moves, and who has seen it.
            if facts.moves {
                let was_in_sight = !track.is_reported && track.minute + 1 == minute;
                if was_in_sight {
                    observe_step(track, sighting, minute);
                } else {
                    observe_entry(track, sighting, context, minute, self.last_cell);
                    is_news |= facts.is_prize();
                }
            } else if track.is_reported && facts.is_dangerous() {
                found_hazard(sighting);
            }
            track.cell = sighting.cell;
            track.minute = minute;
            track.is_reported = false;
            track.is_missed = false;
            let is_moving_prize = facts.moves && facts.is_prize();
            if is_moving_prize {
                let squad = &view.team_cells()[self.squad.clone()];
                track.note_witnesses(context, squad, sighting.cell);
            }

            // Mirror the game's scoring in her own accounts.
            let is_too_close = facts.is_dangerous() && here.is_too_close_to(sighting.cell);
            if is_scoring && !track.is_scored {
                if track.is_lead() {
                    worth.remove_lead(track.species);
                }
                track.is_scored = true;
                if is_too_close && !rules.pays_when_too_close() {
                    worth.count_forfeited(track.species);
                } else {
                    worth.count_paid(track.species);
                }
                is_news |= facts.is_prize();
            }
            if is_too_close && !rules.penalises_every_minute() {
                worth.clear_penalty(track.species);
            }

            // Put the track on the lists that planning reads.
            let is_mover = facts.moves && facts.is_dangerous();
            let matters = !track.is_scored || is_mover || is_moving_prize;
            let offers_goal = !track.is_scored || (is_moving_prize && track.unseen_by != 0);
            if !track.is_active && matters {
                self.activate(track_id, worth);
            }
            if offers_goal {
                self.mark_fresh(track_id);
            }
        }

        self.last_cell = here;
        is_news
    }

    /// Updates the tracks and `worth` from a teammate's report.
    ///
    /// Returns whether the report is news that should change the diver's route: it locates a prize
    /// that she has yet to see, and of which she had no recent position.
    #[inline]
    pub fn hear(
        &mut self,
        context: &Context,
        view: &View,
        heard: &Heard,
        worth: &mut Worth,
    ) -> bool {
        let report = &heard.report;
        let facts = &context.species[report.species];
        let Some(id) = report.id.or_else(|| self.guess_id(context, facts, heard)) else {
            return false;
        };
        let track_id = self.find_or_create(facts, report.species, id, worth);
        let track = &mut self.all[track_id as usize];

        let is_news = facts.is_prize()
            && !track.is_scored
            && (!track.is_active || track.is_missed || track.minute + NEWS_AFTER < heard.minute);
        track.announced = Some(heard.minute);

        if facts.moves && facts.is_prize() && track.unseen_by != 0 {
            track.note_seen_by(heard.sender - self.squad.start);
            if report.offset.is_some() {
                let squad = &view.history().cells_at(heard.minute)[self.squad.clone()];
                track.note_witnesses(context, squad, heard.cell);
            }
        }

        // A rounded report never replaces her own exact sighting of a fixed creature.
        if track.minute < heard.minute && (facts.moves || track.is_reported) {
            track.cell = heard.cell;
            track.minute = heard.minute;
            track.heading = report.heading;
            track.arrived = None;
            track.is_reported = true;
            track.is_missed = false;
            if !track.is_scored {
                self.activate(track_id, worth);
                self.mark_fresh(track_id);
            } else if facts.moves && facts.is_dangerous() {
                self.activate(track_id, worth);
            }
        }
        is_news
    }

    /// Guesses which individual is meant by a report that names only a species.
    ///
    /// The guess is the tracked individual that best fits the reported position. If none fits well,
    /// it is an individual without a track. Returns `None` if the species has no individuals.
    #[inline(never)]
    fn guess_id(&self, context: &Context, facts: &SpeciesFacts, heard: &Heard) -> Option<u32> {
        /// The misfit, or badness of match with the report, that is assumed for an individual
        /// without a track. A tracked individual has this misfit when its squared distance from the
        /// reported position is twice the expected one.
        const UNTRACKED_MISFIT: f32 = 1.0;

        let misfit = |slot: u32| {
            let Some(track_id) = slot.checked_sub(1) else {
                return UNTRACKED_MISFIT;
            };
            let track = self.get(track_id);
            let expected = track.forecast(context, heard.minute.max(track.minute));
            // The expected squared distance is r² for the sender's sight, plus the variance of the
            // creature's walk along each of two axes.
            let twice_expected = 2.0 * context.r * context.r + 4.0 * expected.variance;
            expected.mean.distance_squared(heard.cell.into()) / twice_expected
        };

        let slots = &self.slots[facts.first_individual..][..facts.max_count as usize];
        let misfits = slots.iter().map(|&slot| misfit(slot)).enumerate();
        let (id, _) = misfits.min_by(|(_, one), (_, other)| one.total_cmp(other))?;
        Some(id as u32)
    }

    /// Deactivates the tracks that are too old to locate their creature, or have ceased to matter.
    pub fn forget_stale(&mut self, context: &Context, minute: u32, worth: &mut Worth) {
        self.active.retain(|&track_id| {
            let track = &mut self.all[track_id as usize];
            let is_kept = stays_active(track, context, minute);
            if !is_kept && track.is_lead() {
                worth.remove_lead(track.species);
            }
            track.is_active = is_kept;
            is_kept
        });
    }
}

/// Updates the heading and arrival time of a moving creature that was also in sight a minute ago.
#[inline]
fn observe_step(track: &mut Track, sighting: &Sighting, minute: u32) {
    if track.cell != sighting.cell {
        track.arrived = Some(minute);
        track.heading = Direction::from_offset(sighting.cell - track.cell);
    }
}

/// Updates the heading and arrival time of a moving creature that has just come into sight.
/// `last_cell` is where the diver was a minute ago.
#[inline]
fn observe_entry(
    track: &mut Track,
    sighting: &Sighting,
    context: &Context,
    minute: u32,
    last_cell: Cell,
) {
    // If she could see the creature's cell a minute ago, the creature must have just stepped in.
    let has_just_arrived = minute == 0 || context.setting.sight().reaches(last_cell, sighting.cell);
    track.arrived = if has_just_arrived { Some(minute) } else { None };
    track.heading = sighting.heading;
}

/// Returns whether an active track is still of use for planning in `minute`.
#[inline]
fn stays_active(track: &Track, context: &Context, minute: u32) -> bool {
    let facts = &context.species[track.species];
    if !facts.moves {
        return !track.is_scored && !track.is_missed;
    }

    let age = (minute - track.minute) as f32;
    if track.is_scored {
        age <= SCORED_MEMORY && (facts.is_dangerous() || facts.is_prize())
    } else if facts.is_prize() {
        age <= context.parameters.prize_memory
    } else {
        age <= context.parameters.memory
    }
}
