//! Explains the gap between an entry's share and 1, by scenario, cause and item.
//!
//! A *cause* is a way of losing points, such as coming too close to a dangerous creature. An *item*
//! is the thing to which a loss is put down. In iSnork, the items are species.

mod changes;
mod sums;

use isnork_runs::setting_cell;

pub use changes::{LossChange, LossTally};
pub(crate) use sums::LossSums;

use crate::table::{text_cell, to_csv};
use crate::{Description, Dive, Error, Standings};

/// The points that an entry missed or forfeited, as shares, split by cause. Together with the share
/// that the entry did get, they add up to 1.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Losses {
    /// The share of the suite that was lost to each of the [`Description::causes`].
    pub by_cause: Vec<f64>,
    /// For each scenario, the share that was lost to each cause. A scenario in which the entry has
    /// no share is `None`.
    pub by_scenario: Vec<Option<Vec<f64>>>,
    /// The loss to each combination of cause and item, with the largest loss first.
    pub by_item: Vec<Shortfall>,
    /// The entry's rows in `losses.csv`.
    rows: Vec<LossRow>,
}

impl Losses {
    /// The number of losses from [`Self::by_item`] that a report shows, each with an example dive.
    pub const SHOWN: usize = 3;
}

/// What one combination of cause and item, such as coming too close to sharks, cost an entry.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Shortfall {
    /// The index of the cause in [`Description::causes`].
    pub cause: usize,
    /// The name of the item. It is empty if the cause has no items.
    pub item: String,
    /// The size of the loss, as a share of the suite.
    pub share: f64,
    /// The part of the loss that the player could have avoided, as a share of the scenario in which
    /// that part is largest.
    avoidable_share: f64,
    /// The index of the scenario in which this loss is largest.
    pub scenario: usize,
    /// The dive to learn from: of those in which the player could have avoided this loss, the one in
    /// which it was largest, in the scenario where such dives lose most. It is kept only for the
    /// losses that a report may show.
    pub dive: Option<Dive>,
    /// The URL fragment, such as `#t=50`, that opens the dive's replay at the moment of the loss.
    pub anchor: String,
}

impl Shortfall {
    /// Returns whether all of this loss was [unavoidable](Description::is_unavoidable). It then has
    /// no dive to learn from.
    pub fn is_unavoidable(&self) -> bool {
        self.avoidable_share == 0.0
    }

    /// Returns the cause and the item in words, such as `coming too close to Shark`.
    pub fn phrase(&self, about: &Description) -> String {
        about.causes[self.cause].phrase.replace("{}", &self.item)
    }
}

/// What one cause and item cost an entry in one scenario.
#[derive(Clone, Debug)]
struct LossRow {
    scenario: usize,
    cause: usize,
    item: String,
    /// The mean loss in a dive, in the game's own units.
    points: f64,
    /// The loss as a share of the scenario, or `None` if the scenario has no weight.
    share: Option<f64>,
}

/// Returns the contents of `losses.csv`.
pub(crate) fn table(standings: &Standings) -> Result<Vec<u8>, Error> {
    let about = &standings.description;
    let mut header = vec!["strategy".to_owned()];
    for (name, _) in &about.scenarios[0].settings {
        header.push(name.clone());
    }
    header.extend(["cause", &about.item, "points", "share"].map(str::to_owned));

    let mut rows = vec![header];
    for entry in &standings.entries {
        for loss in &entry.losses.rows {
            let mut row = vec![text_cell(&entry.candidate.label)];
            for (_, value) in &about.scenarios[loss.scenario].settings {
                row.push(setting_cell(value));
            }
            row.extend([
                about.causes[loss.cause].name.clone(),
                text_cell(&loss.item),
                loss.points.to_string(),
                loss.share.map_or(String::new(), |share| share.to_string()),
            ]);
            rows.push(row);
        }
    }
    to_csv(rows)
}
