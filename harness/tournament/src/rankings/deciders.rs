//! Finds a part of the suite that swamps the mean.

use crate::{Part, RankBy, Scope, Standings};

/// A part swamps the rest if two entries are this many times as far apart in it.
const SWAMPING: f64 = 5.0;

/// A part of the suite without which two entries would change places.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decider {
    /// Its index in [`Standings::parts`].
    pub part: usize,
    /// The place in [`Standings::entries`] of the entry that it puts ahead.
    pub above: usize,
    /// That of the entry which does better in the rest of the suite.
    pub below: usize,
    /// How much better it does there.
    pub lead_without: f64,
}

/// The decider of the highest pair that has one.
pub(super) fn find(standings: &Standings) -> Option<Decider> {
    if !matches!(
        standings.grading.rank_by,
        RankBy::FlooredMean | RankBy::Mean
    ) {
        return None;
    }
    let (all, entries) = (standings.all_scenarios(), &standings.entries);
    let class = |entry| standings.key(entry, &all, None, None).class();
    (0..entries.len())
        .flat_map(|above| (above + 1..entries.len()).map(move |below| (above, below)))
        .filter(|&(above, below)| class(&entries[above]) == class(&entries[below]))
        .find_map(|(above, below)| of_pair(standings, above, below))
}

fn of_pair(standings: &Standings, above: usize, below: usize) -> Option<Decider> {
    let (a, b) = (&standings.entries[above], &standings.entries[below]);
    let sign = standings.description.goal.sign();
    let gap = |scenario: usize| {
        let floor = standings.floor().unwrap_or(f64::NEG_INFINITY);
        Some(
            sign * (a.by_scenario[scenario]?.mean.max(floor)
                - b.by_scenario[scenario]?.mean.max(floor)),
        )
    };
    let sums = |scenarios: &[usize]| {
        let gaps = scenarios.iter().filter_map(|&scenario| gap(scenario));
        gaps.fold([0.0; 3], |[count, sum, size], gap| {
            [count + 1.0, sum + gap, size + gap.abs()]
        })
    };
    let all = standings.all_scenarios();
    let whole = sums(&all);
    let decide = |(index, part): (usize, &Part)| {
        let [count, sum, size] = sums(&part.scenarios);
        let (rest_count, rest_sum, rest_size) = (whole[0] - count, whole[1] - sum, whole[2] - size);
        if whole[1] <= 0.0 || rest_sum >= 0.0 || rest_count < count {
            return None;
        }
        // Any scenario tips a pair that is nearly level, which is no cause for a warning.
        let is_clearly_reversed = || {
            let rest = all
                .iter()
                .copied()
                .filter(|it| !part.scenarios.contains(it));
            let lead =
                standings
                    .tally
                    .lead_in([b.index, a.index], sign, rest, standings.is_floored);
            lead.is_some_and(|lead| lead.low > 0.0)
        };
        let swamps = sum / count >= SWAMPING * rest_size / rest_count;
        (swamps || part.scope == Scope::Scenario && is_clearly_reversed()).then_some(Decider {
            part: index,
            above,
            below,
            lead_without: -rest_sum / rest_count,
        })
    };
    let deciders = standings.parts.iter().enumerate().filter_map(decide);
    // The smallest part, and of those the one that matters most.
    let size = |it: &Decider| standings.parts[it.part].scenarios.len();
    deciders.min_by(|a, b| {
        size(a)
            .cmp(&size(b))
            .then(b.lead_without.total_cmp(&a.lead_without))
    })
}
