//! Who ranks where, in the whole suite and in each part of it, and how much of that is noise.

mod deciders;
mod duels;
mod parts;
mod tables;

use std::cmp::Ordering;

pub use deciders::Decider;
pub use duels::Duel;
pub(crate) use duels::Duels;
pub use parts::{Part, Scope};
pub(crate) use tables::tables;

use crate::{Estimate, RankBy, Standing, Standings};

/// An entry's place in one ranking. Ranks start at 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// One more than the number of entries that did better. Equal results share a rank.
    pub rank: usize,
    /// The rank if every lead over it that may be noise were reversed.
    pub best_rank: usize,
    /// The rank if every lead of its own that may be noise were reversed.
    pub worst_rank: usize,
    /// Its share of these scenarios.
    pub share: Option<Estimate>,
    /// The number of its dives in them that failed.
    pub failures: u64,
}

impl Place {
    /// Whether only noise sets it apart from another entry.
    pub fn is_tied(&self) -> bool {
        self.best_rank < self.worst_rank
    }
}

/// What orders entries: having started, then less failing, then more merit, then more by the share.
#[derive(Clone, Copy)]
struct Key {
    has_started: bool,
    failing: f64,
    merit: Option<f64>,
    share: Option<f64>,
}

impl Key {
    /// Returns the part of the key that rules decide. It comes before any figure, and has no noise.
    fn class(&self) -> (bool, f64) {
        (self.has_started, -self.failing)
    }

    fn order(&self, other: &Self) -> Ordering {
        let parts = |key: &Self| (key.class(), key.merit, key.share);
        parts(other)
            .partial_cmp(&parts(self))
            .unwrap_or(Ordering::Equal)
    }
}

impl Standings {
    /// Puts the entries in order.
    pub(crate) fn sort(&mut self) {
        let (all, mut entries) = (self.all_scenarios(), std::mem::take(&mut self.entries));
        let key = |entry: &Standing| self.key(entry, &all, entry.share, self.merit(entry));
        entries.sort_by(|a, b| key(a).order(&key(b)));
        self.entries = entries;
    }

    /// Ranks the entries in each part and by each measure, and puts them in order.
    pub(crate) fn rank(&mut self) {
        let all = self.all_scenarios();
        let has_share = |&scenario: &usize| {
            self.entries
                .iter()
                .any(|it| it.by_scenario[scenario].is_some())
        };
        let ranked = Vec::from_iter(all.iter().copied().filter(has_share));
        self.parts = parts::of(&self.description, &ranked);
        let by_part = Vec::from_iter(
            self.parts
                .iter()
                .map(|part| self.places(&part.scenarios, false)),
        );
        for (index, entry) in self.entries.iter_mut().enumerate() {
            entry.places = by_part.iter().map(|places| places[index]).collect();
            entry.mean_rank = mean_rank(&by_part[..ranked.len()], index);
            entry.interquartile_mean = self.tally.share_of(entry.index, middle_half(entry));
        }
        self.settle_floor();
        self.sort();
        let overall = match self.grading.rank_by {
            RankBy::FlooredMean | RankBy::Mean => self.places(&all, self.is_floored),
            _ => self.places_by_merit(&all),
        };
        for (entry, place) in self.entries.iter_mut().zip(overall) {
            entry.place = place;
        }
        self.decider = deciders::find(self);
    }

    fn all_scenarios(&self) -> Vec<usize> {
        (0..self.description.scenarios.len()).collect()
    }

    /// The figure that the entry is ranked by, turned so that higher is better.
    fn merit(&self, entry: &Standing) -> Option<Estimate> {
        let sign = self.description.goal.sign();
        let (figure, sign) = match self.grading.rank_by {
            RankBy::FlooredMean | RankBy::Mean => (self.counted_share(entry)?, sign),
            RankBy::MeanRank => (entry.mean_rank?, -1.0),
            RankBy::InterquartileMean => (entry.interquartile_mean?, sign),
        };
        let [a, b] = [sign * figure.low, sign * figure.high];
        Some(Estimate {
            mean: sign * figure.mean,
            low: a.min(b),
            high: a.max(b),
            ..figure
        })
    }

    fn key(
        &self,
        entry: &Standing,
        scenarios: &[usize],
        share: Option<Estimate>,
        merit: Option<Estimate>,
    ) -> Key {
        let [dives, _, demoting] = entry.counts_in(scenarios);
        Key {
            has_started: entry.has_started,
            failing: demoting as f64 / dives.max(1) as f64,
            merit: merit.map(|it| it.mean),
            share: share.map(|it| self.description.goal.sign() * it.mean),
        }
    }

    /// Each entry's place by its share of these scenarios.
    fn places(&self, scenarios: &[usize], is_floored: bool) -> Vec<Place> {
        let (each, sign) = (|| scenarios.iter().copied(), self.description.goal.sign());
        let shares = Vec::from_iter(
            self.entries
                .iter()
                .map(|it| self.tally.share_of(it.index, each())),
        );
        self.place_all(
            scenarios,
            &shares,
            |entry| entry.floored_share.filter(|_| is_floored),
            |a, b| {
                let lead = self
                    .tally
                    .lead_in([a.index, b.index], sign, each(), is_floored);
                lead.is_some_and(|lead| lead.low > 0.0)
            },
        )
    }

    /// Each entry's place by a figure that has no paired lead, so that a lead is clear only where
    /// the two intervals are apart.
    fn places_by_merit(&self, scenarios: &[usize]) -> Vec<Place> {
        let shares = Vec::from_iter(self.entries.iter().map(|it| it.share));
        self.place_all(
            scenarios,
            &shares,
            |it| self.merit(it),
            |a, b| (self.merit(a).zip(self.merit(b))).is_some_and(|(a, b)| a.low > b.high),
        )
    }

    fn place_all(
        &self,
        scenarios: &[usize],
        shares: &[Option<Estimate>],
        merit: impl Fn(&Standing) -> Option<Estimate>,
        is_clear_lead: impl Fn(&Standing, &Standing) -> bool,
    ) -> Vec<Place> {
        let entries = || self.entries.iter().zip(shares);
        let keys =
            Vec::from_iter(entries().map(|(it, &share)| self.key(it, scenarios, share, merit(it))));
        let mut places = Vec::from_iter(entries().map(|(entry, &share)| Place {
            rank: 1,
            best_rank: 1,
            worst_rank: keys.len(),
            share,
            failures: entry.counts_in(scenarios)[1],
        }));
        for (a, above) in keys.iter().enumerate() {
            for (b, below) in keys
                .iter()
                .enumerate()
                .filter(|(_, it)| above.order(it).is_lt())
            {
                places[b].rank += 1;
                let is_by_rule = above.class() > below.class() || below.share.is_none();
                if is_by_rule || is_clear_lead(&self.entries[a], &self.entries[b]) {
                    places[a].worst_rank -= 1;
                    places[b].best_rank += 1;
                }
            }
        }
        places
    }
}

/// The mean over the scenarios, where entries with equal results split the ranks that they fill.
/// Its interval runs from the mean of the best ranks to that of the worst.
fn mean_rank(by_scenario: &[Vec<Place>], entry: usize) -> Option<Estimate> {
    let mean = |of: &dyn Fn(&[Place]) -> f64| {
        by_scenario.iter().map(|places| of(places)).sum::<f64>() / by_scenario.len() as f64
    };
    (!by_scenario.is_empty()).then(|| Estimate {
        mean: mean(&|places| {
            let rank = places[entry].rank;
            let equals = places.iter().filter(|it| it.rank == rank).count();
            rank as f64 + (equals - 1) as f64 / 2.0
        }),
        low: mean(&|places| places[entry].best_rank as f64),
        high: mean(&|places| places[entry].worst_rank as f64),
        ..Estimate::default()
    })
}

/// The entry's scenarios, without the quarter with its lowest shares and that with its highest.
fn middle_half(entry: &Standing) -> impl Iterator<Item = usize> + use<> {
    let shares = entry.by_scenario.iter().enumerate();
    let mut shares =
        Vec::from_iter(shares.filter_map(|(scenario, it)| Some((it.as_ref()?.mean, scenario))));
    shares.sort_by(|a, b| a.0.total_cmp(&b.0));
    // To the nearest whole scenario, so that three have their median.
    let quarter = (shares.len() + 1) / 4;
    shares.truncate(shares.len() - quarter);
    shares
        .into_iter()
        .skip(quarter)
        .map(|(_, scenario)| scenario)
}
