//! The results of a tournament, and of each entry in it.

use crate::rankings::Duels;
use crate::statistics::{FloorRule, Tally};
use crate::{
    Candidate, Decider, Description, Dive, Estimate, Failure, FailureGroup, Grading, HomeFile,
    Losses, Part, Place, Scope, Secret,
};

/// The results of a tournament.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Standings {
    /// The description of the game and its scenarios.
    pub description: Description,
    /// The number of seeds on which every scenario was played.
    pub seeds: u64,
    /// The first seed. The other seeds are the numbers that follow it.
    pub first_seed: u64,
    /// The key from which the seeds were drawn, if they are secret. `first_seed` is then not used.
    pub secret: Option<Secret>,
    /// Whether the run reached its end. It is false if the run was interrupted.
    pub finished: bool,
    /// The rules by which the entries are ordered.
    pub grading: Grading,
    /// Each entry's results, with the best entry first.
    pub entries: Vec<Standing>,
    /// The indices of the scenarios whose weight was 0 in every trial. They count towards no share.
    pub left_out: Vec<usize>,
    /// The parts of the suite that have their own ranking. Each scenario in which some entry has a
    /// share comes first, followed by the boards and then the settings of those scenarios.
    pub parts: Vec<Part>,
    /// A part of the suite that decides the order of two entries by itself, if there is such a part.
    pub decider: Option<Decider>,
    /// Whether the order and the leads use floored shares.
    pub(crate) floor_rule: FloorRule,
    pub(crate) tally: Tally,
    pub(crate) duels: Duels,
}

/// The results of one entry. Failed dives count towards its shares and means as
/// [`Grading::failed_as`] says.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Standing {
    /// The entry's label, strategy and parameter values.
    pub candidate: Candidate,
    /// False if the entry could not be launched, or failed in the first minute of every dive. Such an
    /// entry ranks below all that started, whatever its dives count as.
    pub has_started: bool,
    /// The entry's share of the suite, or `None` if none of its counted dives had a weight.
    pub share: Option<Estimate>,
    /// The entry's share of the suite, with no scenario counted below the game's
    /// [floor](Description::floor).
    pub floored_share: Option<Estimate>,
    /// The gap between the entry's share and 100%, split by cause. It is empty if the game names no
    /// causes of loss.
    pub losses: Losses,
    /// The problem that the game's [audit](crate::Objective::audit) found, if it found one. An audit
    /// plays some of the entry's dives again where cheating is impossible, and compares the results.
    pub audit: Option<String>,
    /// The entry's share of each scenario, in the order of [`Description::scenarios`].
    pub by_scenario: Vec<Option<Estimate>>,
    /// The mean of the entry's ranks in the scenarios.
    pub mean_rank: Option<Estimate>,
    /// The mean of the entry's shares of the scenarios, without the lowest and the highest quarter.
    pub interquartile_mean: Option<Estimate>,
    /// The entry's rank in the whole suite, with the range of ranks that noise allows.
    pub place: Place,
    /// The entry's rank in each of the [`Standings::parts`], such as a single scenario or board.
    pub places: Vec<Place>,
    /// The number of the entry's dives, including those that failed.
    pub dives: u64,
    /// The number of dives that count towards the entry's means.
    pub counted: u64,
    /// The number of dives that the game [cut off](Description::columns) before their end.
    pub cut_off: u64,
    /// The mean value of the dives that count.
    pub mean_value: f64,
    /// The mean of each of the [`Description::columns`], over the dives that count.
    pub column_means: Vec<f64>,
    /// The number of dives that failed.
    pub failure_count: u64,
    /// The number of failed dives that the grading punishes by rank, and leaves out of the means. The
    /// entry ranks below every entry that has a lower rate of such failures.
    pub demoting_failures: u64,
    /// The entry's first failures, up to [`Failure::KEPT`] of them.
    pub failures: Vec<Failure>,
    /// The entry's failures, grouped by message, with the largest group first. Only the first
    /// [`Failure::KEPT`] different messages get a group.
    pub failure_groups: Vec<FailureGroup>,
    /// The files that the entry's authors need to run the
    /// [commands that repeat its failures](FailureGroup::home_command).
    pub home_files: Vec<HomeFile>,
    /// The mean time that a dive took, in seconds.
    pub seconds_per_dive: f64,
    /// The time that the slowest dive took, in seconds.
    pub longest_seconds: f64,
    /// Of the dives that the entry finished, the dive with the best ratio of value to weight.
    pub best: Option<Dive>,
    /// The dive that counts as the worst ratio of value to weight, which may be a failed dive. A
    /// demoting failure is worse than any other dive. A failure that the grading ignores is judged by
    /// its value when it was played out.
    pub worst: Option<Dive>,
    /// The dives that could be the worst under another grading. They get replays too, because a
    /// report that changes the grading cannot play anything.
    pub(crate) spare_dives: Vec<Dive>,
    /// The numbers of dives and failures in each scenario.
    pub(crate) counts: Vec<DiveCounts>,
    /// For a submitted entry, the last dive that it finished in each scenario. The audit plays
    /// these dives again to check for cheating.
    pub(crate) latest: Vec<Dive>,
    /// The entry's index in the order in which the entries were given, which the tally uses too.
    pub(crate) index: usize,
}

/// The numbers of an entry's dives and failures in one or more scenarios.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct DiveCounts {
    pub dives: u64,
    pub failures: u64,
    /// See [`Standing::demoting_failures`].
    pub demoting_failures: u64,
}

impl DiveCounts {
    /// Adds up the counts of several scenarios.
    pub fn total(by_scenario: impl Iterator<Item = Self>) -> Self {
        let mut total = Self::default();
        for counts in by_scenario {
            total.dives += counts.dives;
            total.failures += counts.failures;
            total.demoting_failures += counts.demoting_failures;
        }
        total
    }
}

impl Standing {
    /// Returns the numbers of the entry's dives and failures in these scenarios together.
    pub(crate) fn counts_in(&self, scenarios: &[usize]) -> DiveCounts {
        DiveCounts::total(scenarios.iter().map(|&scenario| self.counts[scenario]))
    }

    /// Returns the entry's best dive, its worst dive, and a dive for each of its [`Losses::SHOWN`]
    /// largest losses, in that order. A dive that the entry does not have is `None`.
    pub fn notable_dives(&self) -> impl Iterator<Item = Option<&Dive>> {
        let of_losses =
            (0..Losses::SHOWN).map(|index| self.losses.by_item.get(index)?.dive.as_ref());
        [self.best.as_ref(), self.worst.as_ref()]
            .into_iter()
            .chain(of_losses)
    }

    /// Returns every dive that should be linked to a replay, each with the entry that played it.
    pub(crate) fn dives_to_replay(&mut self) -> impl Iterator<Item = (&Candidate, &mut Dive)> {
        let losses = self.losses.by_item.iter_mut();
        self.best
            .iter_mut()
            .chain(&mut self.worst)
            .chain(losses.filter_map(|loss| loss.dive.as_mut()))
            .chain(&mut self.spare_dives)
            .map(|dive| (&self.candidate, dive))
    }
}

impl Standings {
    /// Returns the game's floor if it affects the ranking. It does if the entries are ranked by
    /// floored share, and some entry's share of a scenario lies below the floor.
    pub fn floor(&self) -> Option<f64> {
        if self.is_floored() {
            self.description.floor
        } else {
            None
        }
    }

    /// Returns the entry's floored share if the [floor](Self::floor) affects the ranking, and
    /// otherwise its plain share.
    pub fn counted_share(&self, entry: &Standing) -> Option<Estimate> {
        if self.is_floored() {
            entry.floored_share
        } else {
            entry.share
        }
    }

    fn is_floored(&self) -> bool {
        self.floor_rule == FloorRule::OnScenarios
    }

    /// Returns how much better `entries[a]` did than `entries[b]` on the same seeds, as a
    /// difference of [the shares that the ranking uses](Self::counted_share). A positive lead
    /// favours `a`, even in a game where lower is better.
    pub fn lead(&self, a: usize, b: usize) -> Option<Estimate> {
        let entry = self.entries.get(a)?;
        let rival = self.entries.get(b)?;
        let sign = self.description.goal.sign();
        let suite = 0..self.description.scenarios.len();
        let pair = [entry.index, rival.index];
        let mut lead = self.tally.lead_in(pair, sign, suite, self.floor_rule)?;

        // One player under two labels would have identical results on unseen seeds too.
        if lead.identical_on.is_some() && is_same_player(&entry.candidate, &rival.candidate) {
            lead.low = 0.0;
            lead.high = 0.0;
        }
        Some(lead)
    }

    /// Returns the lead of `entries[place]` over the next entry. There is no lead over an entry that
    /// did not start, since no figure decides that entry's rank.
    pub fn lead_over_next(&self, place: usize) -> Option<Estimate> {
        if !self.entries.get(place + 1)?.has_started {
            return None;
        }
        self.lead(place, place + 1)
    }

    /// Returns whether any entry comes from a roster. The run then has a `grades.csv`.
    pub fn has_submissions(&self) -> bool {
        let mut entries = self.entries.iter();
        entries.any(|entry| entry.candidate.is_submitted)
    }

    /// Returns whether at least two scenarios are ranked. With only one, the mean ranks and the
    /// interquartile means would just repeat the overall order.
    pub fn has_several_scenarios(&self) -> bool {
        self.parts
            .get(1)
            .is_some_and(|part| part.scope == Scope::Scenario)
    }
}

/// Returns whether two entries differ in nothing but their labels.
pub(crate) fn is_same_player(entry: &Candidate, other: &Candidate) -> bool {
    entry.clone().labelled(&other.label) == *other
}
