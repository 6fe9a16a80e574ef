//! Accumulates one entry's losses dive by dive, and turns the sums into its [`Losses`].

use std::collections::BTreeMap;

use isnork_runs::Job;

use super::{LossRow, Losses, Shortfall};
use crate::{Description, Dive, Outcome};

/// The running sums of one entry's losses in one scenario.
#[derive(Clone, Default)]
pub(crate) struct LossSums {
    /// The number of dives that count towards the means.
    dives: f64,
    /// The total weight of those dives.
    weight: f64,
    by_source: BTreeMap<Source, SourceSum>,
}

/// The cause and the item of a [`Loss`](crate::Loss).
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Source {
    cause: usize,
    item: Option<u16>,
}

/// The total loss to one cause and item in one scenario, with the dive in which the player
/// could have avoided most of that loss.
#[derive(Clone, Default)]
struct SourceSum {
    /// The total loss, in the game's own units.
    amount: f64,
    /// The part of `amount` that was not [unavoidable](Description::is_unavoidable).
    avoidable: f64,
    example: Option<Example>,
}

/// The dive in which one cause and item cost most, apart from dives in which the loss was
/// unavoidable.
#[derive(Clone)]
struct Example {
    /// The loss, as a share of the dive's weight.
    share: f64,
    dive: Dive,
    /// When the loss shows in the dive's replay.
    moment: u16,
}

/// The loss to one cause and item across the suite.
struct SuiteLoss {
    /// The loss as a share of the suite.
    share: f64,
    /// The loss in the scenario where it is largest, as a share of that scenario.
    largest: Shortfall,
    /// The loss in the scenario where its avoidable part is largest, which supplies the example.
    most_avoidable: Shortfall,
}

impl LossSums {
    /// Adds the losses of one dive. `counted` is the outcome that the dive counts as under the
    /// grading, and `played` is what really happened. The two differ only for a failed dive.
    pub fn add(
        &mut self,
        about: &Description,
        job: &Job,
        weight: f64,
        counted: &Outcome,
        played: &Outcome,
    ) {
        self.dives += 1.0;
        self.weight += weight;
        for loss in about.losses(counted, weight).iter() {
            let source = Source {
                cause: usize::from(loss.cause),
                item: loss.item,
            };
            let is_declared = source.cause < about.causes.len();
            if !is_declared {
                continue;
            }
            let sum = self.by_source.entry(source).or_default();
            sum.amount += loss.amount;
            // The losses that are derived for an outcome without a list have no real moments.
            if !counted.losses.is_empty() && about.is_unavoidable(loss) {
                continue;
            }
            sum.avoidable += loss.amount;

            let Some(played_value) = played.final_value() else {
                continue;
            };
            // A failed dive competes as an example by what it really lost, so that every grading
            // chooses the same example.
            let amount = if played.failure.is_some() {
                weight - played_value
            } else {
                loss.amount
            };
            let share = amount / weight;
            if sum.example.as_ref().is_none_or(|old| share > old.share) {
                sum.example = Some(Example {
                    share,
                    dive: Dive::of(job.scenario, job.seed, played, weight),
                    moment: loss.moment,
                });
            }
        }
    }

    /// Returns an entry's losses, given its sums in each scenario.
    pub fn total(by_scenario: &[Self], about: &Description) -> Losses {
        let mut losses = Losses {
            by_cause: vec![0.0; about.causes.len()],
            ..Losses::default()
        };
        // Like a share, a loss in the suite is the plain mean over the scenarios that have a weight.
        let weighted_scenarios = by_scenario.iter().filter(|sums| sums.has_weight()).count() as f64;
        // Items are matched by name, because their numbers differ from scenario to scenario.
        let mut by_cause_and_name = BTreeMap::new();

        for (scenario, sums) in by_scenario.iter().enumerate() {
            losses.rows.extend(sums.rows(about, scenario));
            if !sums.has_weight() {
                losses.by_scenario.push(None);
                continue;
            }

            let mut by_cause = vec![0.0; about.causes.len()];
            for shortfall in sums.shortfalls(about, scenario) {
                let share_of_suite = shortfall.share / weighted_scenarios;
                by_cause[shortfall.cause] += shortfall.share;
                losses.by_cause[shortfall.cause] += share_of_suite;

                let in_suite = by_cause_and_name
                    .entry((shortfall.cause, shortfall.item.clone()))
                    .or_insert_with(|| SuiteLoss {
                        share: 0.0,
                        largest: shortfall.clone(),
                        most_avoidable: shortfall.clone(),
                    });
                in_suite.share += share_of_suite;
                if shortfall.avoidable_share > in_suite.most_avoidable.avoidable_share {
                    in_suite.most_avoidable = shortfall.clone();
                }
                if shortfall.share > in_suite.largest.share {
                    in_suite.largest = shortfall;
                }
            }
            losses.by_scenario.push(Some(by_cause));
        }

        losses.by_item = by_cause_and_name
            .into_values()
            .filter(|loss| loss.share > 0.0)
            .map(|loss| Shortfall {
                share: loss.share,
                scenario: loss.largest.scenario,
                ..loss.most_avoidable
            })
            .collect();
        losses.by_item.sort_by(|a, b| b.share.total_cmp(&a.share));
        drop_unused_examples(&mut losses.by_item, about);
        losses
    }

    fn has_weight(&self) -> bool {
        self.weight > 0.0
    }

    /// Returns the loss to each cause and item, as a share of this one scenario.
    fn shortfalls(&self, about: &Description, scenario: usize) -> impl Iterator<Item = Shortfall> {
        self.by_source.iter().map(move |(source, sum)| {
            let example = sum.example.as_ref();
            let moment = example.map_or(0, |example| example.moment);
            let anchor = match source.item {
                Some(item) => format!("#t={moment}&{}={item}", about.item),
                None => format!("#t={moment}"),
            };
            Shortfall {
                cause: source.cause,
                item: source.item_name(about, scenario),
                share: sum.amount / self.weight,
                avoidable_share: sum.avoidable / self.weight,
                scenario,
                dive: example.map(|example| example.dive.clone()),
                anchor,
            }
        })
    }

    /// Returns this scenario's rows of `losses.csv`. Items that have the same name share a row.
    fn rows(&self, about: &Description, scenario: usize) -> impl Iterator<Item = LossRow> {
        let mut amounts = BTreeMap::new();
        for (source, sum) in &self.by_source {
            let name = source.item_name(about, scenario);
            *amounts.entry((source.cause, name)).or_insert(0.0) += sum.amount;
        }
        amounts
            .into_iter()
            .map(move |((cause, item), amount)| LossRow {
                scenario,
                cause,
                item,
                points: amount / self.dives,
                share: if self.has_weight() {
                    Some(amount / self.weight)
                } else {
                    None
                },
            })
    }
}

impl Source {
    /// Returns the item's name in this scenario. Items without a name are pooled under a name such as
    /// `other species`. The name is empty if the cause has no items.
    fn item_name(self, about: &Description, scenario: usize) -> String {
        let names = &about.scenarios[scenario].items;
        let cause_has_items = about.causes[self.cause].phrase.contains("{}");
        match self.item.and_then(|item| names.get(&item)) {
            Some(name) => name.clone(),
            None if cause_has_items => format!("other {}", about.item),
            None => String::new(),
        }
    }
}

/// Removes the example dives that no report will show, so that they get no replays.
///
/// Another grading may move failures into or out of the largest losses, and rebuilding a report
/// cannot record replays. So the loss to failures keeps its dive, and so do the [`Losses::SHOWN`]
/// largest of the other losses.
fn drop_unused_examples(largest_first: &mut [Shortfall], about: &Description) {
    let failure = about.failure_cause();
    let other_losses = largest_first
        .iter_mut()
        .filter(|loss| Some(loss.cause) != failure);
    for loss in other_losses.skip(Losses::SHOWN) {
        loss.dive = None;
    }
}
