use isnork_parameters::text::protect_cell;

use crate::statistics::Tally;
use crate::{Candidate, Description, Estimate, Failure};

/// The results of a tournament.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Standings {
    /// The objective's account of itself.
    pub description: Description,
    /// The number of seeds on which every scenario was played.
    pub seeds: u64,
    /// The first of those seeds; the rest follow it.
    pub first_seed: u64,
    /// False if the run was interrupted.
    pub finished: bool,
    /// Best first. Entries that failed come after all that did not, most failures last.
    pub entries: Vec<Standing>,
    /// The scenarios whose weight was always 0, which count towards no share.
    pub left_out: Vec<usize>,
    pub(crate) tally: Tally,
}

/// The results of one entry. Failed dives count towards none of its means.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Standing {
    /// The entry.
    pub candidate: Candidate,
    /// Its share of the suite, if any dive had a weight.
    pub share: Option<Estimate>,
    /// Its share of each scenario.
    pub by_scenario: Vec<Option<Estimate>>,
    /// The number of its dives, failed ones included.
    pub dives: u64,
    /// The mean value of a dive.
    pub mean_value: f64,
    /// The mean of each of the [`Description::columns`].
    pub column_means: Vec<f64>,
    /// The number of dives that failed.
    pub failure_count: u64,
    /// The first [`Failure::KEPT`] of them.
    pub failures: Vec<Failure>,
    /// The mean time of a dive.
    pub seconds_per_dive: f64,
    /// The dive with the best value for its weight.
    pub best: Option<Dive>,
    /// The dive with the worst.
    pub worst: Option<Dive>,
    /// Its place in the tally.
    pub(crate) index: usize,
}

/// One dive worth watching.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dive {
    /// The scenario's index.
    pub scenario: usize,
    /// The seed.
    pub seed: u64,
    /// The candidate's value.
    pub value: f64,
    /// The trial's weight.
    pub weight: f64,
    /// The command that plays it again.
    pub command: String,
}

impl Standings {
    /// How much better `entries[a]` did than `entries[b]` on the same seeds. Positive is better
    /// under either goal.
    pub fn lead(&self, a: usize, b: usize) -> Option<Estimate> {
        let (a, b) = (self.entries.get(a)?.index, self.entries.get(b)?.index);
        self.tally.lead(a, b, self.description.goal.sign(), None)
    }

    /// The text of `summary.csv`: one row for each entry, best first.
    pub(crate) fn to_csv(&self) -> csv::Result<Vec<u8>> {
        let about = &self.description;
        let means = [&about.terms.value].into_iter().chain(&about.columns);
        let (common_names, common_values): (Vec<_>, Vec<_>) = about
            .common_settings()
            .map(|(name, value)| (name.clone(), isnork_runs::setting_cell(value)))
            .unzip();

        let mut csv = csv::Writer::from_writer(Vec::new());
        let mut header = vec!["rank".to_owned(), "strategy".to_owned()];
        header.extend(with_interval(&about.terms.measure.replace(' ', "_")));
        header.extend(with_interval("behind_first"));
        header.extend([format!("{}s", about.terms.trial), "failures".to_owned()]);
        header.extend(means.map(|name| format!("{name}_per_{}", about.terms.trial)));
        csv.write_record(header.iter().chain(&common_names))?;
        for (place, entry) in self.entries.iter().enumerate() {
            let mut row = vec![
                (place + 1).to_string(),
                protect_cell(&entry.candidate.label).into(),
            ];
            row.extend(cells(entry.share));
            row.extend(cells(self.lead(0, place)));
            row.extend([entry.dives.to_string(), entry.failure_count.to_string()]);
            let scored = entry.dives > entry.failure_count;
            let means = [&entry.mean_value].into_iter().chain(&entry.column_means);
            row.extend(means.map(|&mean| if scored { figure(mean) } else { String::new() }));
            csv.write_record(row.iter().chain(&common_values))?;
        }
        csv.into_inner().map_err(|error| error.into_error().into())
    }
}

/// The names of an estimate's three columns.
pub(crate) fn with_interval(name: &str) -> [String; 3] {
    [name.into(), format!("{name}_low"), format!("{name}_high")]
}

pub(crate) fn cells(estimate: Option<Estimate>) -> [String; 3] {
    estimate.map_or_else(Default::default, |e| [e.mean, e.low, e.high].map(figure))
}

fn figure(figure: f64) -> String {
    if figure.is_finite() {
        figure.to_string()
    } else {
        String::new()
    }
}
