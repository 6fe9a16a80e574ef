//! Scores each snorkeler's sightings, and skips the creatures that can no longer matter to her.

use crate::positions::{Eye, Group, LANES, NO_REACH, Positions, Reaches, each_lane, reach};
use crate::{Cause, Dive, Event, Loss};
use fearless_simd::{Simd, prelude::*};
use isnork_snorkeler::{Cell, LAST_MINUTE, Sight};
use scoring::{Effect, Interest, Ledger, PAYING_PLACES, Points};

/// What one species has done to the whole team.
#[derive(Clone, Copy, Default)]
struct Account {
    /// The individuals that have paid anyone.
    found: u32,
    earned: Points,
    penalties: Points,
    /// The minutes of its first payment and its first penalty.
    first_paid: u32,
    first_bit: u32,
}

pub(crate) struct Scorer<'a> {
    dive: &'a Dive,
    sight: Sight,
    sight_reach: i8,
    boat_shelters: bool,
    ledgers: Vec<Ledger<'a>>,
    /// One for each snorkeler, padded to an even number, since the search takes two at a time.
    eyes: Vec<Eye>,
    /// For each group of creatures, an entry for each eye.
    reaches: Vec<Reaches>,
    /// The snorkelers who may be within reach of the group in hand, and the lanes.
    pending: Vec<(u32, u32)>,
    /// Whether each creature has paid anyone.
    found: Vec<bool>,
    accounts: Vec<Account>,
    minute: u32,
    /// This minute's events, if anyone is recording.
    events: Option<Vec<Event>>,
}

impl<'a> Scorer<'a> {
    pub(crate) fn new(dive: &'a Dive, recording: bool) -> Self {
        let (setting, creatures) = (dive.briefing.setting(), dive.ocean.creatures());
        let sight_reach = reach(setting.sight().whole_cells());
        let (ledger, eyes) = (Ledger::new(&dive.tariff), setting.n().next_multiple_of(2));
        let mut reaches = vec![[NO_REACH; LANES]; creatures.len().div_ceil(LANES) * eyes];
        for (members, reaches) in creatures.chunks(LANES).zip(reaches.chunks_exact_mut(eyes)) {
            let mut at_first = [NO_REACH; LANES];
            for (reach, who) in at_first.iter_mut().zip(members) {
                *reach = reach_of(ledger.interest(who.species, who.id), sight_reach);
            }
            reaches[..setting.n()].fill(at_first);
        }
        Self {
            dive,
            sight: setting.sight(),
            sight_reach,
            boat_shelters: setting.rules().boat_shelters(),
            ledgers: vec![ledger; setting.n()],
            eyes: vec![Eye::default(); eyes],
            reaches,
            pending: vec![(0, 0); eyes],
            found: vec![false; creatures.len()],
            accounts: vec![Account::default(); dive.ocean.counts().len()],
            minute: 0,
            events: recording.then(Vec::new),
        }
    }

    /// Scores everyone's sightings for one minute.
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
        for (eye, &cell) in self.eyes.iter_mut().zip(cells) {
            *eye = Eye::at(cell);
        }
        for (index, group) in positions.groups.iter().enumerate() {
            let reaches = &self.reaches[index * self.eyes.len()..][..self.eyes.len()];
            let pairs = self
                .eyes
                .as_chunks::<2>()
                .0
                .iter()
                .zip(reaches.as_chunks::<2>().0);
            let mut waiting = 0;
            for (pair, (eyes, reaches)) in pairs.enumerate() {
                let first = group.beyond(simd, &eyes[0], &reaches[0]);
                let second = group.beyond(simd, &eyes[1], &reaches[1]);
                if !(first & second).all_true() {
                    for (snorkeler, beyond) in [(2 * pair, first), (2 * pair + 1, second)] {
                        self.pending[waiting] = (snorkeler as u32, !(beyond.to_bitmask() as u32));
                        waiting += usize::from(!beyond.all_true());
                    }
                }
            }
            if waiting > 0 {
                self.check(index, &positions.groups[index], cells, waiting);
            }
        }
        if let Some(events) = &mut self.events {
            events.sort_unstable_by_key(|event| (event.snorkeler, event.creature));
        }
    }

    /// Makes the exact test for the first `waiting` entries of `pending`.
    #[inline(never)]
    fn check(&mut self, index: usize, group: &Group, cells: &[Cell], waiting: usize) {
        for entry in 0..waiting {
            let (snorkeler, lanes) = (self.pending[entry].0 as usize, self.pending[entry].1);
            let Some(&cell) = cells
                .get(snorkeler)
                .filter(|&&cell| !(self.boat_shelters && cell == Cell::BOAT))
            else {
                continue;
            };
            for lane in each_lane(lanes) {
                let (creature, there) = (index * LANES + lane, group.cell(lane));
                if self.sight.reaches(cell, there) && creature < self.found.len() {
                    self.settle(snorkeler, creature, cell.is_too_close_to(there));
                }
            }
        }
    }

    #[inline(never)]
    fn settle(&mut self, snorkeler: usize, creature: usize, too_close: bool) {
        let (ledger, who) = (
            &mut self.ledgers[snorkeler],
            self.dive.ocean.creatures()[creature],
        );
        let Effect {
            earned, penalty, ..
        } = ledger.see(who.species, who.id, too_close);
        let mut changed = creature..creature + 1;
        let account = &mut self.accounts[who.species];
        if penalty > Points::ZERO {
            if account.penalties == Points::ZERO {
                account.first_bit = self.minute;
            }
            account.penalties += penalty;
        }
        if earned > Points::ZERO {
            if account.found == 0 {
                account.first_paid = self.minute;
            }
            account.found += u32::from(!std::mem::replace(&mut self.found[creature], true));
            account.earned += earned;
            if ledger.places_used(who.species) == PAYING_PLACES {
                let first = creature - who.id as usize;
                changed = first..first + self.dive.ocean.counts()[who.species] as usize;
            }
        }
        let reach = reach_of(ledger.interest(who.species, who.id), self.sight_reach);
        while !changed.is_empty() {
            let (index, lane) = (changed.start / LANES, changed.start % LANES);
            let lanes = lane..LANES.min(lane + changed.len());
            changed.start += lanes.len();
            self.reaches[index * self.eyes.len() + snorkeler][lanes].fill(reach);
        }
        if let Some(events) = self
            .events
            .as_mut()
            .filter(|events| earned + penalty > Points::ZERO && events.len() <= Dive::MAX_EVENTS)
        {
            events.push(Event {
                snorkeler,
                creature,
                earned,
                penalty,
            });
        }
    }

    pub(crate) fn ledger(&self, snorkeler: usize) -> &Ledger<'a> {
        &self.ledgers[snorkeler]
    }

    pub(crate) fn events(&self) -> &[Event] {
        self.events.as_deref().unwrap_or_default()
    }

    /// What each species has cost the team so far, or has not yet paid it.
    pub(crate) fn losses(&self) -> Vec<Loss> {
        let (mut losses, n) = (
            Vec::with_capacity(3 * self.accounts.len() + 1),
            self.ledgers.len(),
        );
        let stocks = self.dive.tariff.stocks().iter().zip(&self.accounts);
        for (species, (stock, account)) in stocks.enumerate() {
            let paid = (0..account.found.min(PAYING_PLACES)).map(|earlier| stock.pay(earlier));
            let found = paid.sum::<Points>() * n;
            for (cause, points, minute) in [
                (Cause::NeverFound, stock.ceiling() * n - found, LAST_MINUTE),
                (
                    Cause::NotReached,
                    found - account.earned,
                    account.first_paid,
                ),
                (Cause::Danger, account.penalties, account.first_bit),
            ] {
                if points > Points::ZERO {
                    let species = Some(species);
                    losses.push(Loss {
                        cause,
                        species,
                        points,
                        minute,
                    });
                }
            }
        }
        losses
    }
}

fn reach_of(interest: Interest, sight_reach: i8) -> i8 {
    match interest {
        Interest::None => NO_REACH,
        Interest::TooClose => 1,
        Interest::InSight => sight_reach,
    }
}
