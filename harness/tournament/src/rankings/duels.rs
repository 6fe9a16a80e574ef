//! Counts how often each entry beat each other entry, drew with it and lost to it.

use std::cmp::Ordering;

use crate::{Scope, Standings};

/// One entry's numbers of wins, draws and losses against one rival, counted in either dives or
/// scenarios.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Duel {
    /// The number of times that the entry did better than the rival.
    pub won: u64,
    /// The number of times that the two did equally well.
    pub level: u64,
    /// The number of times that the entry did worse than the rival.
    pub lost: u64,
}

impl Duel {
    /// Returns the number of times that the two entries were compared.
    pub fn total(&self) -> u64 {
        self.won + self.level + self.lost
    }

    /// Returns the entry's win rate, in which a draw counts as half a win. There is no rate if the
    /// two entries were never compared.
    pub fn rate(&self) -> Option<f64> {
        if self.total() == 0 {
            return None;
        }
        let points = self.won as f64 + self.level as f64 / 2.0;
        Some(points / self.total() as f64)
    }

    /// Counts one comparison, in which `Greater` means that the entry did better than the rival.
    fn add(&mut self, result: Ordering) {
        match result {
            Ordering::Greater => self.won += 1,
            Ordering::Equal => self.level += 1,
            Ordering::Less => self.lost += 1,
        }
    }
}

/// The numbers of dives that each entry won, drew and lost against each other entry.
#[derive(Clone, Debug)]
pub(crate) struct Duels {
    /// The wins, draws and losses, indexed by the entry's [index](crate::Standing::index) and then
    /// by the rival's. The table is empty in a tournament without rankings.
    table: Vec<Vec<Duel>>,
}

impl Duels {
    pub fn new(entries: usize) -> Self {
        Self {
            table: vec![vec![Duel::default(); entries]; entries],
        }
    }

    /// Adds one trial. `merits` has each entry's value, negated if lower is better, or `None` for an
    /// entry whose dive does not count.
    pub fn add(&mut self, merits: &[Option<f64>]) {
        for (row, own) in self.table.iter_mut().zip(merits) {
            for (duel, rival) in row.iter_mut().zip(merits) {
                if let (Some(own), Some(rival)) = (own, rival)
                    && let Some(result) = own.partial_cmp(rival)
                {
                    duel.add(result);
                }
            }
        }
    }
}

impl Standings {
    /// Counts the dives in which `entries[a]` did better than, as well as, and worse than
    /// `entries[b]` on the same scenario and seed. An entry that did not start loses every dive to
    /// an entry that did.
    pub fn dives_against(&self, a: usize, b: usize) -> Duel {
        let entry = &self.entries[a];
        let rival = &self.entries[b];
        let duel = match self.duels.table.get(entry.index) {
            Some(row) => row[rival.index],
            None => Duel::default(),
        };
        match entry.has_started.cmp(&rival.has_started) {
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

    /// Counts the scenarios in which `entries[a]` ranks above `entries[b]` (won), has the same rank
    /// (level), and ranks below it (lost).
    pub fn scenarios_against(&self, a: usize, b: usize) -> Duel {
        let places = self.entries[a].places.iter().zip(&self.entries[b].places);
        let mut duel = Duel::default();
        for (part, (own, rival)) in self.parts.iter().zip(places) {
            if part.scope == Scope::Scenario {
                // A lower rank is better.
                duel.add(rival.rank.cmp(&own.rank));
            }
        }
        duel
    }
}
