//! What each species pays and costs in one dive, and the ceiling that follows from that.

use crate::{Points, Rules};

/// The number of individuals of one species that can pay a snorkeler.
///
/// The first pays the species' full happiness, the second pays half, and the third pays a quarter.
pub const PAYING_PLACES: u32 = 3;

/// The facts that scoring needs about one species in one dive: its happiness, whether it is
/// dangerous, and how many individuals it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stock {
    happiness: u32,
    pub(crate) dangerous: bool,
    pub(crate) count: u32,
}

impl Stock {
    /// Returns a stock of `count` individuals of a species that is worth `happiness`.
    pub const fn new(happiness: u32, dangerous: bool, count: u32) -> Self {
        Self {
            happiness,
            dangerous,
            count,
        }
    }

    /// Returns what a newly seen individual pays a snorkeler who has already been paid for
    /// `earlier` individuals of this species.
    #[inline]
    pub const fn pay(self, earlier: u32) -> Points {
        // Each point of happiness pays 4 quarters, then 2, then 1.
        let quarters_per_point = if earlier < PAYING_PLACES {
            4 >> earlier
        } else {
            0
        };
        Points::from_quarters(self.happiness as i128 * quarters_per_point)
    }

    /// Returns the penalty for being too close to an individual. It is twice the happiness for a
    /// dangerous species, and zero for a harmless species.
    #[inline]
    pub const fn penalty(self) -> Points {
        if self.dangerous {
            Points::whole(2 * self.happiness as i64)
        } else {
            Points::ZERO
        }
    }

    /// Returns the most that one snorkeler can earn from this species.
    pub fn ceiling(self) -> Points {
        (0..self.count.min(PAYING_PLACES))
            .map(|earlier| self.pay(earlier))
            .sum()
    }
}

/// What the creatures of one dive are worth, under one rule set.
///
/// A tariff does not change during the dive, so the [`Ledger`](crate::Ledger)s of all snorkelers
/// share it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tariff {
    pub(crate) rules: Rules,
    pub(crate) stocks: Vec<Stock>,
    /// For each species, the total number of individuals in all earlier species. Adding a
    /// creature's id to its species' entry gives the creature's index among all creatures.
    pub(crate) first_individual: Vec<usize>,
    /// The total number of individuals in all species.
    pub(crate) individuals: usize,
}

impl Tariff {
    /// Returns the tariff for the given species. A species is identified by its index in `stocks`.
    pub fn new(rules: Rules, stocks: impl IntoIterator<Item = Stock>) -> Self {
        let stocks: Vec<Stock> = stocks.into_iter().collect();
        let mut individuals = 0;
        let mut first_individual = Vec::with_capacity(stocks.len());
        for stock in &stocks {
            first_individual.push(individuals);
            individuals += stock.count as usize;
        }
        Self {
            rules,
            stocks,
            first_individual,
            individuals,
        }
    }

    /// Returns the stock of each species, in the order that was given to [`Self::new`].
    pub fn stocks(&self) -> &[Stock] {
        &self.stocks
    }

    /// Returns the ceiling for a team of `snorkelers`: its score if every member earned the most
    /// from every species and paid no penalty.
    pub fn ceiling(&self, snorkelers: usize) -> Points {
        let per_snorkeler: Points = self.stocks.iter().map(|stock| stock.ceiling()).sum();
        per_snorkeler * snorkelers
    }
}
