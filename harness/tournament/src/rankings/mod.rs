//! Ranks the entries in the whole suite and in each part of it, and finds the ranks that are only
//! noise.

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

use crate::statistics::FloorRule;
use crate::{Estimate, RankBy, Standing, Standings};

/// An entry's place in one ranking, which covers the whole suite or one [`Part`]. Ranks start at 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// One more than the number of entries that did better. Entries with equal results share a rank.
    pub rank: usize,
    /// The best rank that noise allows: the entry's rank if it overtook every rival that is not
    /// clearly ahead of it.
    pub best_rank: usize,
    /// The worst rank that noise allows: the entry's rank if it fell behind every rival that it does
    /// not clearly lead.
    pub worst_rank: usize,
    /// The entry's share of the scenarios that this ranking covers.
    pub share: Option<Estimate>,
    /// The number of the entry's dives that failed in those scenarios.
    pub failures: u64,
}

impl Place {
    /// Returns whether the entry is level with another entry, or differs from it only by noise.
    pub fn is_tied(&self) -> bool {
        self.best_rank < self.worst_rank
    }
}

/// The facts that order entries before any score is compared: whether the entry started, and how
/// often its dives failed. An entry in a greater tier ranks above an entry in a lesser tier, and
/// that order is never put down to noise.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct Tier {
    has_started: bool,
    /// The fraction of the entry's dives that were [demoting failures](Standing::demoting_failures),
    /// negated so that higher is better.
    reliability: f64,
}

/// The figures that order the entries. They are compared field by field, and greater is better.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
struct SortKey {
    tier: Tier,
    /// The [figure that is ranked](Standings::merit). It is `None` where the share alone decides.
    merit: Option<f64>,
    /// The entry's share, negated if lower is better.
    share: Option<f64>,
}

impl SortKey {
    /// Compares two keys so that the better one sorts first.
    fn best_first(&self, other: &Self) -> Ordering {
        other.partial_cmp(self).unwrap_or(Ordering::Equal)
    }
}

impl Standing {
    /// Returns the entry's tier in a ranking of these scenarios.
    fn tier(&self, scenarios: &[usize]) -> Tier {
        let counts = self.counts_in(scenarios);
        let failure_rate = counts.demoting_failures as f64 / counts.dives.max(1) as f64;
        Tier {
            has_started: self.has_started,
            reliability: -failure_rate,
        }
    }
}

impl Standings {
    /// Sorts the entries, with the best first.
    pub(crate) fn sort(&mut self) {
        let suite = self.all_scenarios();
        let mut entries = std::mem::take(&mut self.entries);
        let key = |entry: &Standing| self.sort_key(entry, &suite, entry.share, self.merit(entry));
        entries.sort_by(|a, b| key(a).best_first(&key(b)));
        self.entries = entries;
    }

    /// Ranks the entries in each part of the suite, sorts them by the grading's figure, and gives
    /// each entry its overall place.
    pub(crate) fn rank(&mut self) {
        self.rank_in_parts();
        self.floor_rule = self.choose_floor_rule();
        self.sort();

        let suite = self.all_scenarios();
        let overall = match self.grading.rank_by {
            RankBy::FlooredMean | RankBy::Mean => self.places_by_share(&suite, self.floor_rule),
            RankBy::MeanRank | RankBy::InterquartileMean => self.places_by_merit(&suite),
        };
        for (entry, place) in self.entries.iter_mut().zip(overall) {
            entry.place = place;
        }
        self.decider = deciders::find(self);
    }

    /// Divides the suite into parts. Then gives each entry its place in each part, its mean rank and
    /// its interquartile mean.
    fn rank_in_parts(&mut self) {
        let mut ranked_scenarios = self.all_scenarios();
        ranked_scenarios.retain(|&scenario| {
            self.entries
                .iter()
                .any(|entry| entry.by_scenario[scenario].is_some())
        });
        self.parts = parts::divide(&self.description, &ranked_scenarios);

        let by_part: Vec<Vec<Place>> = self
            .parts
            .iter()
            .map(|part| self.places_by_share(&part.scenarios, FloorRule::Ignored))
            .collect();
        // The parts that are single scenarios come first.
        let by_scenario = &by_part[..ranked_scenarios.len()];
        for (position, entry) in self.entries.iter_mut().enumerate() {
            entry.places = by_part.iter().map(|places| places[position]).collect();
            entry.mean_rank = mean_rank(by_scenario, position);
            let middle = middle_half(entry).into_iter();
            entry.interquartile_mean = self.tally.share_of(entry.index, middle);
        }
    }

    /// Decides whether the ranking uses floored shares. It does so only if the grading asks for them
    /// and some entry's share of a scenario lies below the floor.
    fn choose_floor_rule(&self) -> FloorRule {
        let Some(floor) = self.description.floor else {
            return FloorRule::Ignored;
        };
        let floor_matters = self
            .entries
            .iter()
            .flat_map(|entry| entry.by_scenario.iter().flatten())
            .any(|share| share.mean < floor);
        if self.grading.rank_by == RankBy::FlooredMean && floor_matters {
            FloorRule::OnScenarios
        } else {
            FloorRule::Ignored
        }
    }

    fn all_scenarios(&self) -> Vec<usize> {
        (0..self.description.scenarios.len()).collect()
    }

    /// Returns the entry's value of the figure that the grading ranks by.
    pub(crate) fn ranked_figure(&self, entry: &Standing) -> Option<Estimate> {
        match self.grading.rank_by {
            RankBy::FlooredMean | RankBy::Mean => self.counted_share(entry),
            RankBy::MeanRank => entry.mean_rank,
            RankBy::InterquartileMean => entry.interquartile_mean,
        }
    }

    /// Returns the entry's *merit*: the figure that the grading ranks by, negated if lower is better.
    fn merit(&self, entry: &Standing) -> Option<Estimate> {
        let figure = self.ranked_figure(entry)?;
        let sign = if self.grading.rank_by == RankBy::MeanRank {
            -1.0
        } else {
            self.description.goal.sign()
        };
        // Negating an interval swaps its ends.
        let one_end = sign * figure.low;
        let other_end = sign * figure.high;
        Some(Estimate {
            mean: sign * figure.mean,
            low: one_end.min(other_end),
            high: one_end.max(other_end),
            ..figure
        })
    }

    /// Returns the key by which an entry is sorted in a ranking of these scenarios. `merit` is the
    /// figure that the grading ranks by, negated if lower is better.
    fn sort_key(
        &self,
        entry: &Standing,
        scenarios: &[usize],
        share: Option<Estimate>,
        merit: Option<Estimate>,
    ) -> SortKey {
        SortKey {
            tier: entry.tier(scenarios),
            merit: merit.map(|merit| merit.mean),
            share: share.map(|share| self.description.goal.sign() * share.mean),
        }
    }

    /// Returns each entry's place by its share of these scenarios. One entry clearly leads another
    /// if the interval of their paired lead lies above 0.
    ///
    /// Entries have a floored share only of the whole suite, so use the floor only for the suite.
    fn places_by_share(&self, scenarios: &[usize], floor_rule: FloorRule) -> Vec<Place> {
        let sign = self.description.goal.sign();
        let shares: Vec<_> = self
            .entries
            .iter()
            .map(|entry| self.tally.share_of(entry.index, scenarios.iter().copied()))
            .collect();
        let merit = |entry: &Standing| {
            if floor_rule == FloorRule::OnScenarios {
                entry.floored_share
            } else {
                None
            }
        };
        let clearly_leads = |a: &Standing, b: &Standing| {
            let scenarios = scenarios.iter().copied();
            self.tally
                .lead_in([a.index, b.index], sign, scenarios, floor_rule)
                .is_some_and(|lead| lead.low > 0.0)
        };
        self.assign_places(scenarios, &shares, merit, clearly_leads)
    }

    /// Returns each entry's place by its mean rank or its interquartile mean. Those figures have no
    /// paired lead, so one entry clearly leads another only if their intervals do not overlap.
    fn places_by_merit(&self, scenarios: &[usize]) -> Vec<Place> {
        let shares: Vec<_> = self.entries.iter().map(|entry| entry.share).collect();
        let clearly_leads = |a: &Standing, b: &Standing| match (self.merit(a), self.merit(b)) {
            (Some(a), Some(b)) => a.low > b.high,
            _ => false,
        };
        self.assign_places(scenarios, &shares, |entry| self.merit(entry), clearly_leads)
    }

    /// Returns each entry's place in these scenarios, by comparing every pair of entries. `shares`
    /// and the result are both in the order of [`Self::entries`].
    fn assign_places(
        &self,
        scenarios: &[usize],
        shares: &[Option<Estimate>],
        merit: impl Fn(&Standing) -> Option<Estimate>,
        clearly_leads: impl Fn(&Standing, &Standing) -> bool,
    ) -> Vec<Place> {
        // Every entry starts with the widest range of ranks, and each clear lead narrows two ranges.
        let mut keys = Vec::with_capacity(self.entries.len());
        let mut places = Vec::with_capacity(self.entries.len());
        for (entry, &share) in self.entries.iter().zip(shares) {
            keys.push(self.sort_key(entry, scenarios, share, merit(entry)));
            places.push(Place {
                rank: 1,
                best_rank: 1,
                worst_rank: self.entries.len(),
                share,
                failures: entry.counts_in(scenarios).failures,
            });
        }

        for (above, above_key) in keys.iter().enumerate() {
            for (below, below_key) in keys.iter().enumerate() {
                if above_key.best_first(below_key) != Ordering::Less {
                    continue;
                }
                places[below].rank += 1;

                let is_ahead_by_rule = above_key.tier > below_key.tier || below_key.share.is_none();
                if is_ahead_by_rule || clearly_leads(&self.entries[above], &self.entries[below]) {
                    places[above].worst_rank -= 1;
                    places[below].best_rank += 1;
                }
            }
        }
        places
    }
}

/// Returns the mean of one entry's ranks in the scenarios, or `None` if there are no scenarios.
/// `position` is the entry's index in each scenario's list of places.
///
/// Entries with equal results get the mid-rank, so two entries that share first place each count
/// 1.5. The interval runs from the mean of the entry's best ranks to the mean of its worst ranks.
fn mean_rank(by_scenario: &[Vec<Place>], position: usize) -> Option<Estimate> {
    if by_scenario.is_empty() {
        return None;
    }

    let mut sum_of_ranks = 0.0;
    let mut sum_of_best = 0.0;
    let mut sum_of_worst = 0.0;
    for places in by_scenario {
        let own = places[position];
        let sharing_rank = places.iter().filter(|other| other.rank == own.rank).count();
        sum_of_ranks += own.rank as f64 + (sharing_rank - 1) as f64 / 2.0;
        sum_of_best += own.best_rank as f64;
        sum_of_worst += own.worst_rank as f64;
    }

    let scenarios = by_scenario.len() as f64;
    Some(Estimate {
        mean: sum_of_ranks / scenarios,
        low: sum_of_best / scenarios,
        high: sum_of_worst / scenarios,
        ..Estimate::default()
    })
}

/// Returns the scenarios that count towards an entry's interquartile mean. The quarter with the
/// entry's lowest shares is left out, and so is the quarter with its highest.
fn middle_half(entry: &Standing) -> Vec<usize> {
    let mut shares: Vec<(usize, f64)> = entry
        .by_scenario
        .iter()
        .enumerate()
        .filter_map(|(scenario, &share)| Some((scenario, share?.mean)))
        .collect();
    shares.sort_by(|(_, a), (_, b)| a.total_cmp(b));

    // A quarter is rounded to the nearest whole scenario, so that three scenarios give their median.
    let quarter = (shares.len() + 1) / 4;
    shares[quarter..shares.len() - quarter]
        .iter()
        .map(|&(scenario, _)| scenario)
        .collect()
}
