//! Scores each snorkeler's sightings, and skips the creatures that can no longer matter to her.

use crate::shoal::{NO_REACH, Reaches, Shoal, reach, uniform_reaches};
use crate::{Dive, Event};
use fearless_simd::Simd;
use isnork_snorkeler::{Cell, Sight};
use scoring::{Effect, Interest, Ledger, PAYING_PLACES, Points};

pub(crate) struct Scorer<'a> {
    dive: &'a Dive,
    sight: Sight,
    sight_reach: i8,
    boat_shelters: bool,
    accounts: Vec<Account<'a>>,
    /// Whether each creature has paid anyone.
    found: Vec<bool>,
    /// The creatures that matter to the snorkeler in hand, and whether each is too close.
    pending: Vec<(usize, bool)>,
    /// This minute's events, if anyone is recording.
    events: Option<Vec<Event>>,
}

#[derive(Clone)]
struct Account<'a> {
    ledger: Ledger<'a>,
    reaches: Vec<Reaches>,
}

impl<'a> Scorer<'a> {
    pub(crate) fn new(dive: &'a Dive, recording: bool) -> Self {
        let (setting, creatures) = (dive.briefing.setting(), dive.ocean.creatures());
        let sight_reach = reach(setting.sight().whole_cells());
        let ledger = Ledger::new(&dive.tariff);
        let mut reaches = uniform_reaches(creatures.len(), NO_REACH);
        for (reach, creature) in reaches.as_flattened_mut().iter_mut().zip(creatures) {
            *reach = reach_of(ledger.interest(creature.species, creature.id), sight_reach);
        }
        Self {
            dive,
            sight: setting.sight(),
            sight_reach,
            boat_shelters: setting.rules().boat_shelters(),
            accounts: vec![Account { ledger, reaches }; setting.n()],
            found: vec![false; creatures.len()],
            pending: Vec::with_capacity(creatures.len()),
            events: recording.then(Vec::new),
        }
    }

    /// Scores everyone's sightings for one minute.
    #[inline(always)]
    pub(crate) fn score<S: Simd>(&mut self, simd: S, shoal: &Shoal, cells: &[Cell]) {
        if let Some(events) = &mut self.events {
            events.clear();
        }
        for (snorkeler, &cell) in cells.iter().enumerate() {
            if self.boat_shelters && cell == Cell::BOAT {
                continue;
            }
            shoal.search(
                simd,
                cell,
                &self.accounts[snorkeler].reaches,
                |creature, there| {
                    if self.sight.reaches(cell, there) {
                        self.pending.push((creature, cell.is_too_close_to(there)));
                    }
                },
            );
            if !self.pending.is_empty() {
                self.settle(snorkeler);
            }
        }
    }

    #[inline(never)]
    fn settle(&mut self, snorkeler: usize) {
        let Account { ledger, reaches } = &mut self.accounts[snorkeler];
        let reaches = reaches.as_flattened_mut();
        for (creature, too_close) in self.pending.drain(..) {
            let who = self.dive.ocean.creatures()[creature];
            let Effect {
                earned, penalty, ..
            } = ledger.see(who.species, who.id, too_close);
            reaches[creature] = reach_of(ledger.interest(who.species, who.id), self.sight_reach);
            if earned > Points::ZERO {
                self.found[creature] = true;
                if ledger.places_used(who.species) == PAYING_PLACES {
                    let kin = &mut reaches[creature - who.id as usize..];
                    kin[..self.dive.ocean.counts()[who.species] as usize].fill(reach_of(
                        ledger.interest(who.species, who.id),
                        self.sight_reach,
                    ));
                }
            }
            if let Some(events) = self
                .events
                .as_mut()
                .filter(|_| earned + penalty > Points::ZERO)
            {
                events.push(Event {
                    snorkeler,
                    creature,
                    earned,
                    penalty,
                });
            }
        }
    }

    pub(crate) fn ledger(&self, snorkeler: usize) -> &Ledger<'a> {
        &self.accounts[snorkeler].ledger
    }

    pub(crate) fn events(&self) -> &[Event] {
        self.events.as_deref().unwrap_or_default()
    }

    /// The ceiling, less the ceiling of the creatures that paid someone.
    pub(crate) fn never_found(&self) -> Points {
        let mut found = self.found.iter();
        let stocks = self
            .dive
            .tariff
            .stocks()
            .iter()
            .zip(self.dive.ocean.counts());
        let missed = stocks.flat_map(|(stock, &count)| {
            let found = found
                .by_ref()
                .take(count as usize)
                .filter(|&&found| found)
                .count() as u32;
            (found..count.min(PAYING_PLACES)).map(|earlier| stock.pay(earlier))
        });
        missed.sum::<Points>() * self.accounts.len()
    }
}

fn reach_of(interest: Interest, sight_reach: i8) -> i8 {
    match interest {
        Interest::None => NO_REACH,
        Interest::TooClose => 1,
        Interest::InSight => sight_reach,
    }
}
