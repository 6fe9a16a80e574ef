use crate::{Points, Rules};

/// How many individuals of a species pay a snorkeler.
pub const PAYING_PLACES: u32 = 3;

/// One species in one dive, as scoring sees it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stock {
    happiness: u32,
    pub(crate) dangerous: bool,
    pub(crate) count: u32,
}

impl Stock {
    /// `count` individuals of a species that is worth `happiness`.
    pub const fn new(happiness: u32, dangerous: bool, count: u32) -> Self {
        Self {
            happiness,
            dangerous,
            count,
        }
    }

    /// What an individual pays a snorkeler whom `earlier` others have paid already.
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

    /// What being too close to an individual costs.
    #[inline]
    pub const fn penalty(self) -> Points {
        if self.dangerous {
            Points::whole(2 * self.happiness as i64)
        } else {
            Points::ZERO
        }
    }

    /// The most that the species can pay one snorkeler.
    pub fn ceiling(self) -> Points {
        (0..self.count.min(PAYING_PLACES))
            .map(|earlier| self.pay(earlier))
            .sum()
    }
}

/// What the creatures of one dive are worth, under one rule set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tariff {
    pub(crate) rules: Rules,
    pub(crate) stocks: Vec<Stock>,
    /// For each species, how many individuals the species before it have.
    pub(crate) first_individual: Vec<usize>,
    pub(crate) individuals: usize,
}

impl Tariff {
    /// The tariff for these species, which are numbered in this order from 0.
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

    /// The species, in order.
    pub fn stocks(&self) -> &[Stock] {
        &self.stocks
    }

    /// The score that no team of `snorkelers` can beat.
    pub fn ceiling(&self, snorkelers: usize) -> Points {
        let per_snorkeler: Points = self.stocks.iter().map(|stock| stock.ceiling()).sum();
        per_snorkeler * snorkelers
    }
}
