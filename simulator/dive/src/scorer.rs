//! Scores each snorkeler's sightings.
//!
//! Most creatures cannot change a given snorkeler's score, because they are far away or have
//! already paid her. So the scorer keeps a [reach](Reaches) for each pair of snorkeler and
//! creature, and works in two passes. A fast SIMD pass finds the creatures that may be within
//! their reach. Only those get the exact test of sight, and a call to the snorkeler's ledger.

use crate::positions::{Group, LANES, NO_REACH, Positions, Reaches, Viewpoint, each_lane, reach};
use crate::{Cause, Dive, Event, Loss};
use creatures::Creature;
use fearless_simd::{Simd, prelude::*};
use isnork_snorkeler::{Cell, LAST_MINUTE, Sight};
use scoring::{Effect, Interest, Ledger, PAYING_PLACES, Points};
use std::ops::Range;

/// What one species has paid and cost the whole team so far.
#[derive(Clone, Copy, Default)]
struct SpeciesTotals {
    /// The number of individuals that have paid at least one snorkeler.
    found: u32,
    earned: Points,
    penalties: Points,
    first_payment_minute: u32,
    first_penalty_minute: u32,
}

/// A result of the scorer's approximate SIMD test of distance: a snorkeler, and the creatures in
/// one group of 32 that may be near enough to change her score.
#[derive(Clone, Copy, Default)]
struct NearMatch {
    snorkeler: u32,
    /// A bit mask of the group's creatures that may be near the snorkeler, with a bit for each SIMD
    /// lane.
    lanes: u32,
}

/// The scores of a team during one dive.
pub(crate) struct Scorer<'a> {
    dive: &'a Dive,
    sight: Sight,
    /// The sight radius in whole cells, capped at 127. It is the entry in `reaches` for a creature
    /// that can still pay the snorkeler.
    sight_reach: i8,
    boat_shelters: bool,
    /// Each snorkeler's score so far, with the creatures that she has seen.
    ledgers: Vec<Ledger<'a>>,
    /// Each snorkeler's position, in the form that SIMD comparisons need. The list is padded to an
    /// even length, because `find_near_matches` takes two snorkelers at a time.
    viewpoints: Vec<Viewpoint>,
    /// The distance within which each creature can still change each snorkeler's score. The table
    /// is in row-major order, with a row for each group of 32 creatures and a column for each entry
    /// of `viewpoints`.
    reaches: Vec<Reaches>,
    /// A reusable buffer in which `find_near_matches` lists the snorkelers who may be near a
    /// creature of the group that is being scored.
    near_matches: Vec<NearMatch>,
    /// For each creature, whether it has paid at least one snorkeler.
    found: Vec<bool>,
    /// The team's totals for each species.
    totals: Vec<SpeciesTotals>,
    minute: u32,
    /// The current minute's payments and penalties, or `None` if the dive is not being recorded.
    events: Option<Vec<Event>>,
}

impl<'a> Scorer<'a> {
    /// Returns the scorer for a team that has seen nothing yet.
    pub(crate) fn new(dive: &'a Dive) -> Self {
        let setting = dive.briefing.setting();
        let creatures = dive.ocean.creatures();
        let sight_reach = reach(setting.sight().whole_cells());
        let ledger = Ledger::new(&dive.tariff);

        // All snorkelers start with the same reaches. The padding has no reach.
        let padded_n = setting.n().next_multiple_of(2);
        let mut reaches = vec![[NO_REACH; LANES]; creatures.len().div_ceil(LANES) * padded_n];
        for (group, row) in creatures
            .chunks(LANES)
            .zip(reaches.chunks_exact_mut(padded_n))
        {
            let mut initial = [NO_REACH; LANES];
            for (reach, creature) in initial.iter_mut().zip(group) {
                *reach = reach_for(ledger.interest(creature.species, creature.id), sight_reach);
            }
            row[..setting.n()].fill(initial);
        }

        Self {
            dive,
            sight: setting.sight(),
            sight_reach,
            boat_shelters: setting.rules().boat_shelters(),
            ledgers: vec![ledger; setting.n()],
            viewpoints: vec![Viewpoint::default(); padded_n],
            reaches,
            near_matches: vec![NearMatch::default(); padded_n],
            found: vec![false; creatures.len()],
            totals: vec![SpeciesTotals::default(); dive.ocean.counts().len()],
            minute: 0,
            events: None,
        }
    }

    /// Makes the scorer list each minute's payments and penalties in [`Self::events`].
    pub(crate) fn keep_events(&mut self) {
        self.events = Some(Vec::new());
    }

    /// Scores every snorkeler's sightings in `minute`. `cells` has each snorkeler's cell.
    #[inline(always)]
    pub(crate) fn score<S: Simd>(
        &mut self,
        simd: S,
        positions: &Positions,
        cells: &[Cell],
        minute: u32,
    ) {
        self.minute = minute;
        if let Some(events) = &mut self.events {
            events.clear();
        }
        for (viewpoint, &cell) in self.viewpoints.iter_mut().zip(cells) {
            *viewpoint = Viewpoint::at(cell);
        }

        for (group_index, group) in positions.groups.iter().enumerate() {
            let match_count = self.find_near_matches(simd, group_index, group);
            if match_count > 0 {
                self.check_near_matches(group_index, group, cells, match_count);
            }
        }

        if let Some(events) = &mut self.events {
            events.sort_unstable_by_key(|event| (event.snorkeler, event.creature));
        }
    }

    /// Finds the snorkelers whose score a creature in `group` may be near enough to change, with a
    /// fast SIMD test that can give false positives. Writes them to the start of `near_matches`,
    /// and returns how many there are.
    #[inline(always)]
    fn find_near_matches<S: Simd>(&mut self, simd: S, group_index: usize, group: &Group) -> usize {
        let row_length = self.viewpoints.len();
        let row = &self.reaches[group_index * row_length..][..row_length];
        let (viewpoint_pairs, _) = self.viewpoints.as_chunks::<2>();
        let (reach_pairs, _) = row.as_chunks::<2>();

        let mut count = 0;
        for (pair, (viewpoints, reaches)) in viewpoint_pairs.iter().zip(reach_pairs).enumerate() {
            let first = group.out_of_reach(simd, &viewpoints[0], &reaches[0]);
            let second = group.out_of_reach(simd, &viewpoints[1], &reaches[1]);
            // Usually nothing is near either snorkeler, and one test dismisses both.
            if !(first & second).all_true() {
                for (snorkeler, out_of_reach) in [(2 * pair, first), (2 * pair + 1, second)] {
                    // To avoid a branch, always write the entry, but keep it only if it has lanes.
                    self.near_matches[count] = NearMatch {
                        snorkeler: snorkeler as u32,
                        lanes: !(out_of_reach.to_bitmask() as u32),
                    };
                    count += usize::from(!out_of_reach.all_true());
                }
            }
        }
        count
    }

    /// Scores the creatures of `group` that snorkelers really see. Only the possible sightings that
    /// `find_near_matches` wrote to the first `count` entries of `near_matches` are tested.
    #[inline(never)]
    fn check_near_matches(
        &mut self,
        group_index: usize,
        group: &Group,
        cells: &[Cell],
        count: usize,
    ) {
        for entry in 0..count {
            let NearMatch { snorkeler, lanes } = self.near_matches[entry];
            let snorkeler = snorkeler as usize;
            // The fast pass can match the padding viewpoint, which has no cell.
            let Some(&cell) = cells.get(snorkeler) else {
                continue;
            };
            if self.boat_shelters && cell == Cell::BOAT {
                continue;
            }

            for lane in each_lane(lanes) {
                let creature = group_index * LANES + lane;
                let creature_cell = group.cell(lane);
                // The fast pass can also match an empty lane of the last group.
                if self.sight.reaches(cell, creature_cell) && creature < self.found.len() {
                    self.score_sighting(snorkeler, creature, cell.is_too_close_to(creature_cell));
                }
            }
        }
    }

    /// Scores one snorkeler's sighting of one creature. Then updates `reaches`, so that later
    /// minutes skip the creatures that can no longer change her score.
    #[inline(never)]
    fn score_sighting(&mut self, snorkeler: usize, creature: usize, too_close: bool) {
        let Creature { species, id, .. } = self.dive.ocean.creatures()[creature];
        let ledger = &mut self.ledgers[snorkeler];
        let Effect {
            earned, penalty, ..
        } = ledger.see(species, id, too_close);

        let totals = &mut self.totals[species];
        if penalty > Points::ZERO {
            if totals.penalties == Points::ZERO {
                totals.first_penalty_minute = self.minute;
            }
            totals.penalties += penalty;
        }
        if earned > Points::ZERO {
            if totals.found == 0 {
                totals.first_payment_minute = self.minute;
            }
            totals.found += u32::from(!self.found[creature]);
            self.found[creature] = true;
            totals.earned += earned;
        }

        // After a species' last payment, its unseen individuals lose their value to her as well.
        let affected = if earned > Points::ZERO && ledger.places_used(species) == PAYING_PLACES {
            let first = creature - id as usize;
            first..first + self.dive.ocean.counts()[species] as usize
        } else {
            creature..creature + 1
        };
        let reach = reach_for(ledger.interest(species, id), self.sight_reach);
        self.set_reach(snorkeler, affected, reach);

        // The engine ends a recording that exceeds the limit, so further events are not stored.
        if let Some(events) = &mut self.events
            && earned + penalty > Points::ZERO
            && events.len() <= Dive::MAX_EVENTS
        {
            events.push(Event {
                snorkeler,
                creature,
                earned,
                penalty,
            });
        }
    }

    /// Sets the distance, `reach`, within which each of `creatures` can still change the score of
    /// `snorkeler`. The range of creature indices may span several groups of 32.
    #[inline(always)]
    fn set_reach(&mut self, snorkeler: usize, mut creatures: Range<usize>, reach: i8) {
        while !creatures.is_empty() {
            let group_index = creatures.start / LANES;
            let first_lane = creatures.start % LANES;
            let lanes = first_lane..LANES.min(first_lane + creatures.len());
            creatures.start += lanes.len();
            self.reaches[group_index * self.viewpoints.len() + snorkeler][lanes].fill(reach);
        }
    }

    pub(crate) fn ledger(&self, snorkeler: usize) -> &Ledger<'a> {
        &self.ledgers[snorkeler]
    }

    /// Returns the current minute's payments and penalties. There are none unless
    /// [`Self::keep_events`] was called.
    pub(crate) fn events(&self) -> &[Event] {
        self.events.as_deref().unwrap_or_default()
    }

    /// Returns the team's losses so far for each species: the points that the species has not
    /// paid yet, and the penalties that it has cost.
    pub(crate) fn losses(&self) -> Vec<Loss> {
        let n = self.ledgers.len();
        // Each species has up to three losses, and the outcome may add one for rescues.
        let mut losses = Vec::with_capacity(3 * self.totals.len() + 1);

        let stocks = self.dive.tariff.stocks();
        for (species, (stock, totals)) in stocks.iter().zip(&self.totals).enumerate() {
            // This is what the team would have earned if everyone had seen each creature found.
            let payments = (0..totals.found.min(PAYING_PLACES)).map(|earlier| stock.pay(earlier));
            let value_found = payments.sum::<Points>() * n;
            let never_found = stock.ceiling() * n - value_found;
            let not_reached = value_found - totals.earned;

            for (cause, points, minute) in [
                (Cause::NeverFound, never_found, LAST_MINUTE),
                (Cause::NotReached, not_reached, totals.first_payment_minute),
                (Cause::Danger, totals.penalties, totals.first_penalty_minute),
            ] {
                if points > Points::ZERO {
                    losses.push(Loss {
                        cause,
                        species: Some(species),
                        points,
                        minute,
                    });
                }
            }
        }
        losses
    }
}

/// Returns the distance, along each axis, within which a creature with this `interest` can change a
/// snorkeler's score: `sight_reach` if it can still pay her, 1 if it can only penalise her, and
/// otherwise `NO_REACH`.
fn reach_for(interest: Interest, sight_reach: i8) -> i8 {
    match interest {
        Interest::None => NO_REACH,
        Interest::TooClose => 1,
        Interest::InSight => sight_reach,
    }
}
