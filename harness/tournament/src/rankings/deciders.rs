//! Finds a part of the suite that decides the order of two entries by itself.
//!
//! Reports warn about such a part, because the overall order then says little about the rest of the
//! suite.

use crate::{Part, RankBy, Scope, Standing, Standings};

/// A part of the suite dominates the order of two entries if the leader's mean lead in that part is
/// at least this many times the mean absolute gap between the two in the other scenarios.
const DOMINANCE_RATIO: f64 = 5.0;

/// A part of the suite without which two entries would change places.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decider {
    /// The index of the part in [`Standings::parts`].
    pub part: usize,
    /// The index in [`Standings::entries`] of the entry that ranks higher because of this part.
    pub above: usize,
    /// The index in `Standings::entries` of the entry that ranks lower overall, although it does
    /// better than the entry `above` outside this part of the suite.
    pub below: usize,
    /// The lead of the entry `below` over the entry `above` in the rest of the suite.
    pub lead_without: f64,
}

/// Looks for a part of the suite without which two entries would change places. Pairs of entries
/// are tried from the top of the ranking down, and the first such part is returned.
pub(super) fn find(standings: &Standings) -> Option<Decider> {
    // One extreme scenario cannot dominate a mean rank or an interquartile mean.
    let rank_by = standings.grading.rank_by;
    if !matches!(rank_by, RankBy::FlooredMean | RankBy::Mean) {
        return None;
    }

    let suite = standings.all_scenarios();
    let entries = &standings.entries;
    for above in 0..entries.len() {
        for below in above + 1..entries.len() {
            // The order of entries in different tiers does not depend on their shares.
            if entries[above].tier(&suite) == entries[below].tier(&suite)
                && let Some(decider) = find_for_pair(standings, above, below)
            {
                return Some(decider);
            }
        }
    }
    None
}

/// Returns the part that decides the order of two entries, if there is one. If several parts do,
/// the smallest is chosen, and among equally small parts the one with the largest effect.
fn find_for_pair(standings: &Standings, above: usize, below: usize) -> Option<Decider> {
    let leader = &standings.entries[above];
    let follower = &standings.entries[below];
    let in_suite = Gaps::between(standings, leader, follower, &standings.all_scenarios());
    if in_suite.sum <= 0.0 {
        return None;
    }

    let mut deciders = Vec::new();
    for (index, part) in standings.parts.iter().enumerate() {
        let in_part = Gaps::between(standings, leader, follower, &part.scenarios);
        let in_rest = in_suite.without(in_part);
        // The rest must reverse the order, and must be at least half of the suite.
        if in_rest.sum >= 0.0 || in_rest.count < in_part.count {
            continue;
        }

        // If two entries are nearly level, almost any scenario tips their order, which deserves no
        // warning. So the part must dominate the mean, or the reversal without it must be clear.
        let dominates =
            in_part.sum / in_part.count >= DOMINANCE_RATIO * in_rest.absolute_sum / in_rest.count;
        let is_scenario = part.scope == Scope::Scenario;
        if dominates || (is_scenario && clearly_leads_without(standings, follower, leader, part)) {
            deciders.push(Decider {
                part: index,
                above,
                below,
                lead_without: -in_rest.sum / in_rest.count,
            });
        }
    }

    let size = |decider: &Decider| standings.parts[decider.part].scenarios.len();
    deciders.into_iter().min_by(|a, b| {
        let larger_effect_first = b.lead_without.total_cmp(&a.lead_without);
        size(a).cmp(&size(b)).then(larger_effect_first)
    })
}

/// Returns whether `entry` has a clear lead over `rival` in the scenarios outside `part`.
fn clearly_leads_without(
    standings: &Standings,
    entry: &Standing,
    rival: &Standing,
    part: &Part,
) -> bool {
    let sign = standings.description.goal.sign();
    let rest = standings
        .all_scenarios()
        .into_iter()
        .filter(|scenario| !part.scenarios.contains(scenario));
    standings
        .tally
        .lead_in([entry.index, rival.index], sign, rest, standings.floor_rule)
        .is_some_and(|lead| lead.low > 0.0)
}

/// The totals of the gaps between two entries' shares, over some scenarios. A gap is positive if the
/// higher-ranked entry did better in that scenario.
#[derive(Clone, Copy, Default)]
struct Gaps {
    /// The number of scenarios in which both entries have a share.
    count: f64,
    sum: f64,
    absolute_sum: f64,
}

impl Gaps {
    /// Adds up the differences between two entries' shares in these scenarios. If the ranking uses
    /// floored shares, a share below the game's floor counts as the floor.
    fn between(
        standings: &Standings,
        leader: &Standing,
        follower: &Standing,
        scenarios: &[usize],
    ) -> Self {
        let sign = standings.description.goal.sign();
        let floor = standings.floor().unwrap_or(f64::NEG_INFINITY);
        let mut gaps = Self::default();
        for &scenario in scenarios {
            if let Some(leader_share) = leader.by_scenario[scenario]
                && let Some(follower_share) = follower.by_scenario[scenario]
            {
                let gap = sign * (leader_share.mean.max(floor) - follower_share.mean.max(floor));
                gaps.count += 1.0;
                gaps.sum += gap;
                gaps.absolute_sum += gap.abs();
            }
        }
        gaps
    }

    /// Returns the totals that are left when the scenarios of `part` are taken out.
    fn without(self, part: Self) -> Self {
        Self {
            count: self.count - part.count,
            sum: self.sum - part.sum,
            absolute_sum: self.absolute_sum - part.absolute_sum,
        }
    }
}
