//! Where entries lose what they might have had, by scenario, cause and item.

use std::collections::BTreeMap;

use isnork_runs::{Job, setting_cell};
use isnork_text::protect_cell;

use crate::standings::to_csv;
use crate::{Description, Dive, Error, Estimate, Outcome, Standings, Tally};

/// An entry's losses, as shares. They add up to what its share lacks of 1.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Losses {
    /// For each of the [`Description::causes`].
    pub by_cause: Vec<f64>,
    /// The same for each scenario that has a share.
    pub by_scenario: Vec<Option<Vec<f64>>>,
    /// By cause and item, the largest first.
    pub by_item: Vec<Shortfall>,
    /// The rows of `losses.csv`: scenario, cause, item, mean and share.
    rows: Vec<(usize, usize, String, f64, Option<f64>)>,
}

impl Losses {
    /// How many of [`Self::by_item`] a report shows, each with a dive.
    pub const SHOWN: usize = 3;
}

/// What one cause and item cost an entry.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shortfall {
    /// Its place in [`Description::causes`].
    pub cause: usize,
    /// The item's name, if the cause has items.
    pub item: String,
    /// Its share of the suite.
    pub share: f64,
    /// The scenario in which it costs most.
    pub scenario: usize,
    /// The dive there in which it cost most.
    pub dive: Option<Dive>,
    /// The end of the address at which a replay of that dive shows it.
    pub anchor: String,
}

impl Shortfall {
    /// Such as `coming too close to Shark`.
    pub fn phrase(&self, about: &Description) -> String {
        about.causes[self.cause].phrase.replace("{}", &self.item)
    }
}

/// One entry's sums in one scenario.
#[derive(Clone, Default)]
pub(crate) struct LossSums {
    dives: f64,
    weight: f64,
    by_item: BTreeMap<(u8, Option<u16>), (f64, Option<Example>)>,
}

/// The dive in which one cause and item cost most.
#[derive(Clone)]
struct Example {
    /// The loss, as a share of the dive's weight.
    share: f64,
    dive: Dive,
    /// When the loss shows in the dive's replay.
    moment: u16,
}

impl LossSums {
    /// Adds the losses of the outcome that a dive is `counted` as. `played` is what really happened.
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
        let is_known = |cause: u8| usize::from(cause) < about.causes.len();
        for loss in about
            .losses(counted, weight)
            .iter()
            .filter(|it| is_known(it.cause))
        {
            let (sum, example) = self.by_item.entry((loss.cause, loss.item)).or_default();
            *sum += loss.amount;

            let Some(played_value) = played.final_value() else {
                continue;
            };
            // A failure is shown where it really cost most, so the example is the same under any grading.
            let amount = if played.failure.is_some() {
                weight - played_value
            } else {
                loss.amount
            };
            let share = amount / weight;
            if example.as_ref().is_none_or(|old| share > old.share) {
                *example = Some(Example {
                    share,
                    dive: Dive::of(job.scenario, job.seed, played, weight),
                    moment: loss.moment,
                });
            }
        }
    }

    /// An entry's losses, from its sums in each scenario.
    pub fn total(all: &[Self], about: &Description) -> Losses {
        let mut losses = Losses {
            by_cause: vec![0.0; about.causes.len()],
            ..Losses::default()
        };
        let scenarios = all.iter().filter(|it| it.weight > 0.0).count() as f64;
        let mut by_item = BTreeMap::<_, (f64, Shortfall)>::new();
        for (scenario, sums) in all.iter().enumerate() {
            let (mut by_cause, mut named) = (vec![0.0; about.causes.len()], BTreeMap::new());
            for (&(cause, item), (sum, example)) in &sums.by_item {
                let (cause, share) = (usize::from(cause), sum / sums.weight);
                let example = example.as_ref();
                let name = match item.and_then(|it| about.scenarios[scenario].items.get(&it)) {
                    Some(name) => name.clone(),
                    None if about.causes[cause].phrase.contains("{}") => {
                        format!("other {}", about.item)
                    }
                    None => String::new(),
                };
                *named.entry((cause, name.clone())).or_insert(0.0) += sum;
                if sums.weight > 0.0 {
                    by_cause[cause] += share;
                    losses.by_cause[cause] += share / scenarios;
                    let chosen = item.map_or(String::new(), |it| format!("&{}={it}", about.item));
                    let here = Shortfall {
                        cause,
                        item: name.clone(),
                        share,
                        scenario,
                        dive: example.map(|example| example.dive.clone()),
                        anchor: format!("#t={}{chosen}", example.map_or(0, |it| it.moment)),
                    };
                    let (total, worst) =
                        by_item.entry((cause, name)).or_insert((0.0, here.clone()));
                    *total += share / scenarios;
                    if share > worst.share {
                        *worst = here;
                    }
                }
            }
            losses
                .by_scenario
                .push((sums.weight > 0.0).then_some(by_cause));
            losses
                .rows
                .extend(named.into_iter().map(|((cause, item), sum)| {
                    (
                        scenario,
                        cause,
                        item,
                        sum / sums.dives,
                        (sums.weight > 0.0).then(|| sum / sums.weight),
                    )
                }));
        }
        let totals = by_item
            .into_values()
            .map(|(share, worst)| Shortfall { share, ..worst });
        losses.by_item = totals.filter(|it| it.share > 0.0).collect();
        losses.by_item.sort_by(|a, b| b.share.total_cmp(&a.share));

        // Another grading may move failures into or out of the largest losses, and a report makes no
        // replays. So failures keep their dive, and so do the largest losses without them.
        let failure = about.failure_cause();
        let losses_of_play = losses
            .by_item
            .iter_mut()
            .filter(|loss| Some(loss.cause) != failure);
        for loss in losses_of_play.skip(Losses::SHOWN) {
            loss.dive = None;
        }
        losses
    }
}

/// The text of `losses.csv`.
pub(crate) fn table(standings: &Standings) -> Result<Vec<u8>, Error> {
    let about = &standings.description;
    let names = about.scenarios[0].settings.iter().map(|it| it.0.as_str());
    let header = ["strategy"].into_iter().chain(names);
    let header = header.chain(["cause", &about.item, "points", "share"]);
    let mut rows = vec![header.map(str::to_owned).collect()];
    for entry in &standings.entries {
        for (scenario, cause, item, mean, share) in &entry.losses.rows {
            let mut row = vec![protect_cell(&entry.candidate.label).into_owned()];
            row.extend(
                about.scenarios[*scenario]
                    .settings
                    .iter()
                    .map(|it| setting_cell(&it.1)),
            );
            row.extend([
                about.causes[*cause].name.clone(),
                protect_cell(item).into_owned(),
            ]);
            row.extend([
                mean.to_string(),
                share.map_or(String::new(), |it| it.to_string()),
            ]);
            rows.push(row);
        }
    }
    to_csv(rows)
}

/// What one cause cost two candidates on the same seeds, as shares.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub struct LossChange {
    /// The first one's loss.
    pub before: f64,
    /// The second one's.
    pub after: f64,
    /// How much less the second one loses.
    pub gain: Estimate,
}

/// Two candidates' losses by cause, dive for dive.
#[derive(Clone, Debug)]
pub struct LossTally {
    by_cause: Vec<Tally>,
    /// Whether the last cause is [`Cause::FAILURE`](crate::Cause::FAILURE).
    ends_with_failure: bool,
}

impl LossTally {
    /// `empty` is a tally of two candidates.
    pub fn new(about: &Description, empty: &Tally) -> Self {
        let causes = about.causes.len();
        Self {
            by_cause: vec![empty.clone(); causes],
            ends_with_failure: about
                .failure_cause()
                .is_some_and(|cause| cause + 1 == causes),
        }
    }

    /// Adds a trial in which both dives count towards the means, given the outcomes that they count as.
    pub fn add(
        &mut self,
        about: &Description,
        (round, scenario): (u64, usize),
        weight: f64,
        both: [&Outcome; 2],
    ) {
        for (side, outcome) in both.into_iter().enumerate() {
            let losses = about.losses(outcome, weight);
            for (cause, tally) in (0..).zip(&mut self.by_cause) {
                let own = losses.iter().filter(|it| it.cause == cause);
                tally.add(round, scenario, side, own.map(|it| it.amount).sum(), weight);
            }
        }
    }

    /// For each of the [`Description::causes`], unless no trial had a weight. The last cause, failure,
    /// is left out if it cost neither side anything.
    pub fn changes(&self) -> Vec<LossChange> {
        let change = |tally: &Tally| {
            Some(LossChange {
                before: tally.share(0, None)?.mean,
                after: tally.share(1, None)?.mean,
                gain: tally.lead(0, 1, 1.0, None)?,
            })
        };
        let mut changes: Vec<_> = self.by_cause.iter().filter_map(change).collect();
        if self.ends_with_failure {
            changes.pop_if(|failure| failure.before == 0.0 && failure.after == 0.0);
        }
        changes
    }
}
