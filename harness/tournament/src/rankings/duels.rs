//! Who beats whom, and how often.

use std::cmp::Ordering;

use crate::{Scope, Standings};

/// How one entry did against another, in like dives or in like scenarios.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Duel {
    /// How often it did better.
    pub won: u64,
    /// How often they did equally well.
    pub level: u64,
    /// How often it did worse.
    pub lost: u64,
}

impl Duel {
    /// The number of meetings.
    pub fn total(&self) -> u64 {
        self.won + self.level + self.lost
    }

    /// The share of them that it won, where a level one counts as half.
    pub fn rate(&self) -> Option<f64> {
        (self.total() > 0)
            .then(|| (self.won as f64 + self.level as f64 / 2.0) / self.total() as f64)
    }

    fn add(&mut self, own: Ordering) {
        *match own {
            Ordering::Greater => &mut self.won,
            Ordering::Equal => &mut self.level,
            Ordering::Less => &mut self.lost,
        } += 1;
    }
}

/// Every entry's duel with every other, dive by dive.
#[derive(Clone, Debug)]
pub(crate) struct Duels(Vec<Vec<Duel>>);

impl Duels {
    pub fn new(entries: usize) -> Self {
        Self(vec![vec![Duel::default(); entries]; entries])
    }

    /// Adds one trial, from the merit of each entry that counts in it.
    pub fn add(&mut self, merits: &[Option<f64>]) {
        for (duels, own) in self.0.iter_mut().zip(merits) {
            for (duel, other) in duels.iter_mut().zip(merits) {
                if let Some(order) = own
                    .zip(*other)
                    .and_then(|(own, other)| own.partial_cmp(&other))
                {
                    duel.add(order);
                }
            }
        }
    }
}

impl Standings {
    /// How `entries[a]` did against `entries[b]` in dives of the same scenario and seed.
    /// An entry that did not start loses every dive to one that did.
    pub fn dives_against(&self, a: usize, b: usize) -> Duel {
        let (own, other) = (&self.entries[a], &self.entries[b]);
        let row = self.duels.0.get(own.index);
        let duel = row.map(|duels| duels[other.index]).unwrap_or_default();
        match own.has_started.cmp(&other.has_started) {
            Ordering::Equal => duel,
            Ordering::Greater => Duel {
                won: duel.total(),
                ..Duel::default()
            },
            Ordering::Less => Duel {
                lost: duel.total(),
                ..Duel::default()
            },
        }
    }

    /// How `entries[a]` ranks against `entries[b]` in the scenarios.
    pub fn scenarios_against(&self, a: usize, b: usize) -> Duel {
        let mut duel = Duel::default();
        let places = self.entries[a].places.iter().zip(&self.entries[b].places);
        for (_, (a, b)) in self
            .parts
            .iter()
            .zip(places)
            .filter(|(part, _)| part.scope == Scope::Scenario)
        {
            duel.add(b.rank.cmp(&a.rank));
        }
        duel
    }
}
