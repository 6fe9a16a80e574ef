use isnork_runs::Played;
use isnork_text::protect_cell;

use crate::rankings::Duels;
use crate::statistics::Tally;
use crate::{
    Candidate, Decider, Description, Error, Estimate, Failure, FailureGroup, Grading, HomeFile,
    Losses, Objective, Outcome, Part, Place, RankBy, Replay, Scope, Secret,
};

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
    /// What the seeds were drawn from instead, if they are secret.
    pub secret: Option<Secret>,
    /// False if the run was interrupted.
    pub finished: bool,
    /// How the entries are ordered.
    pub grading: Grading,
    /// Best first.
    pub entries: Vec<Standing>,
    /// The scenarios whose weight was always 0, which count towards no share.
    pub left_out: Vec<usize>,
    /// Each scenario in which an entry has a share, then each of their boards and settings.
    pub parts: Vec<Part>,
    /// A part that decides the order by itself, if one does.
    pub decider: Option<Decider>,
    pub(crate) is_floored: bool,
    pub(crate) tally: Tally,
    pub(crate) duels: Duels,
}

/// The results of one entry. Failed dives count towards its shares and means as
/// [`Grading::failed_as`] says.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Standing {
    /// The entry.
    pub candidate: Candidate,
    /// False if the entry could not be launched, or failed in the first minute of every dive. Such an
    /// entry ranks below all that started, whatever its dives count as.
    pub has_started: bool,
    /// Its share of the suite, if any dive had a weight.
    pub share: Option<Estimate>,
    /// The same, with no scenario counted below the game's [floor](Description::floor).
    pub floored_share: Option<Estimate>,
    /// What its share lacks, if the game says.
    pub losses: Losses,
    /// What is wrong, if it did not repeat its results where it [could not cheat](Objective::audit).
    pub audit: Option<String>,
    /// Its share of each scenario.
    pub by_scenario: Vec<Option<Estimate>>,
    /// The mean of its ranks in the scenarios.
    pub mean_rank: Option<Estimate>,
    /// Its share of the middle half of the scenarios, as its own shares order them.
    pub interquartile_mean: Option<Estimate>,
    /// Its place in the whole suite.
    pub place: Place,
    /// Its place in each of the [`Standings::parts`].
    pub places: Vec<Place>,
    /// The number of its dives, failed ones included.
    pub dives: u64,
    /// The number of them that count towards its means.
    pub counted: u64,
    /// The number of them that were [cut off](Description::columns).
    pub cut_off: u64,
    /// The mean value of a dive.
    pub mean_value: f64,
    /// The mean of each of the [`Description::columns`].
    pub column_means: Vec<f64>,
    /// The number of dives that failed.
    pub failure_count: u64,
    /// Those of them that count towards no mean, and rank it below entries with fewer such.
    pub demoting_failures: u64,
    /// The first [`Failure::KEPT`] of them.
    pub failures: Vec<Failure>,
    /// The first [`Failure::KEPT`] kinds of them, the commonest first.
    pub failure_groups: Vec<FailureGroup>,
    /// The files that the [home commands](FailureGroup::home_command) of its failures name.
    pub home_files: Vec<HomeFile>,
    /// The mean time of a dive.
    pub seconds_per_dive: f64,
    /// Of the dives that the entry finished, the one with the best value for its weight.
    pub best: Option<Dive>,
    /// The dive that counts as the least for its weight, which may be a failed one. A failed dive that
    /// demotes the entry is worse than any other, and an ignored one is judged as it was played out.
    pub worst: Option<Dive>,
    /// Dives that another grading may make the worst. They get replays too, since a report that
    /// changes the grading plays nothing.
    pub(crate) spare_dives: Vec<Dive>,
    /// For each scenario, the number of its dives, its failures and its demoting failures.
    pub(crate) counts: Vec<[u64; 3]>,
    /// If it is submitted, the last dive that it finished in each scenario.
    pub(crate) latest: Vec<Dive>,
    /// Its place in the tally.
    pub(crate) index: usize,
}

impl Standing {
    pub(crate) fn counts_in(&self, scenarios: &[usize]) -> [u64; 3] {
        [0, 1, 2].map(|kind| scenarios.iter().map(|&it| self.counts[it][kind]).sum())
    }

    /// Its best dive, its worst, and those that show its largest losses.
    pub fn notable_dives(&self) -> impl Iterator<Item = Option<&Dive>> {
        let losses = (0..Losses::SHOWN).map(|it| self.losses.by_item.get(it)?.dive.as_ref());
        [self.best.as_ref(), self.worst.as_ref()]
            .into_iter()
            .chain(losses)
    }

    pub(crate) fn notable_dives_mut(&mut self) -> impl Iterator<Item = (&Candidate, &mut Dive)> {
        let losses = self.losses.by_item.iter_mut().flat_map(|it| &mut it.dive);
        let dives = self.best.iter_mut().chain(&mut self.worst).chain(losses);
        let dives = dives.chain(&mut self.spare_dives);
        dives.map(|dive| (&self.candidate, dive))
    }
}

/// One dive worth watching.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Dive {
    /// The scenario's index.
    pub scenario: usize,
    /// The seed.
    pub seed: u64,
    /// The candidate's value. For a failed dive, this is the value after the dive was played out, and
    /// NaN if the game could not play it out.
    pub value: f64,
    /// How the dive failed, if it did.
    pub failure: Option<DiveFailure>,
    /// The trial's weight.
    pub weight: f64,
    /// The command that plays it again.
    pub command: String,
    /// The page that replays it, if the run's folder has one.
    pub replay: Option<Replay>,
}

/// The failure of a [`Dive`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct DiveFailure {
    /// What went wrong.
    pub message: String,
    /// The value that the dive counts as in the means. Only an entry's worst dive has one, and only if
    /// that value is not a rival's.
    pub counted_value: Option<f64>,
}

impl Dive {
    /// Returns the dive that had this outcome, which may be a failure.
    pub(crate) fn of(scenario: usize, seed: u64, outcome: &Outcome, weight: f64) -> Self {
        let value = outcome.final_value().unwrap_or(f64::NAN);
        let failure = outcome.failure.clone().map(|message| DiveFailure {
            message,
            counted_value: None,
        });
        Self {
            failure,
            ..Self::new(scenario, seed, value, weight)
        }
    }

    pub(crate) fn new(scenario: usize, seed: u64, value: f64, weight: f64) -> Self {
        Self {
            scenario,
            seed,
            value,
            weight,
            failure: None,
            command: String::new(),
            replay: None,
        }
    }

    pub(crate) fn with_command(
        self,
        objective: &dyn Objective,
        about: &Description,
        entry: &Candidate,
    ) -> Self {
        let flat = about.resolve(std::slice::from_ref(entry), self.scenario);
        let command = objective.command(&flat[0], self.scenario, self.seed);
        Self { command, ..self }
    }

    pub(crate) fn played<'a>(&self, candidate: &'a Candidate) -> Played<'a> {
        let Self {
            scenario,
            seed,
            value,
            ..
        } = *self;
        Played {
            candidate,
            scenario,
            seed,
            value,
        }
    }
}

impl Standings {
    /// The game's floor, if the order has it and some entry's share of a scenario lies below it.
    pub fn floor(&self) -> Option<f64> {
        self.description.floor.filter(|_| self.is_floored)
    }

    /// The entry's share as the order counts it.
    pub fn counted_share(&self, entry: &Standing) -> Option<Estimate> {
        if self.is_floored {
            entry.floored_share
        } else {
            entry.share
        }
    }

    pub(crate) fn settle_floor(&mut self) {
        let mut shares = self.entries.iter().flat_map(|it| &it.by_scenario).flatten();
        let floor = self
            .description
            .floor
            .filter(|_| self.grading.rank_by == RankBy::FlooredMean);
        self.is_floored = floor.is_some_and(|floor| shares.any(|it| it.mean < floor));
    }

    /// How much better `entries[a]` did than `entries[b]` on the same seeds, in
    /// [counted shares](Self::counted_share). Positive is better under either goal.
    pub fn lead(&self, a: usize, b: usize) -> Option<Estimate> {
        let (a, b) = (self.entries.get(a)?, self.entries.get(b)?);
        let (sign, all) = (
            self.description.goal.sign(),
            0..self.description.scenarios.len(),
        );
        let mut lead = (self.tally).lead_in([a.index, b.index], sign, all, self.is_floored)?;
        // One player under two labels leaves no doubt.
        if lead.identical_on.is_some()
            && a.candidate.clone().labelled(&b.candidate.label) == b.candidate
        {
            (lead.low, lead.high) = (0.0, 0.0);
        }
        Some(lead)
    }

    /// Returns the lead of `entries[place]` over the next entry. There is none over an entry that did
    /// not start, since no figure decides that entry's rank.
    pub fn lead_over_next(&self, place: usize) -> Option<Estimate> {
        if !self.entries.get(place + 1)?.has_started {
            return None;
        }
        self.lead(place, place + 1)
    }

    /// Whether the suite has scenarios enough for mean ranks to say more than the order.
    pub fn has_several_scenarios(&self) -> bool {
        self.parts
            .get(1)
            .is_some_and(|it| it.scope == Scope::Scenario)
    }

    /// The text of `summary.csv`: one row for each entry, best first.
    pub(crate) fn summary(&self) -> Result<Vec<u8>, Error> {
        let about = &self.description;
        let means = [&about.terms.value].into_iter().chain(&about.columns);
        let (common_names, common_values): (Vec<_>, Vec<_>) = about
            .common_settings()
            .map(|(name, value)| (name.clone(), isnork_runs::setting_cell(value)))
            .unzip();

        let mut header = vec!["rank".to_owned(), "strategy".to_owned()];
        header.extend(with_interval(&about.terms.measure.replace(' ', "_")));
        header.extend(with_interval("behind_first"));
        header.extend([format!("{}s", about.terms.trial), "failures".to_owned()]);
        header.extend(means.map(|name| format!("{name}_per_{}", about.terms.trial)));
        header.extend(common_names);
        header.extend(
            ["mean_rank", "interquartile_mean"]
                .into_iter()
                .flat_map(with_interval),
        );
        header.push("identical_to".to_owned());
        header.extend(
            about
                .floor
                .iter()
                .flat_map(|_| with_interval("floored_share")),
        );
        header.push("started".to_owned());
        let mut rows = vec![header];
        for (place, entry) in self.entries.iter().enumerate() {
            let mut row = vec![
                (place + 1).to_string(),
                protect_cell(&entry.candidate.label).into(),
            ];
            row.extend(cells(entry.share));
            row.extend(cells(self.lead(0, place)));
            row.extend([entry.dives.to_string(), entry.failure_count.to_string()]);
            let scored = entry.counted > 0;
            let means = [&entry.mean_value].into_iter().chain(&entry.column_means);
            row.extend(means.map(|&mean| if scored { figure(mean) } else { String::new() }));
            row.extend(common_values.iter().cloned());
            row.extend(
                [entry.mean_rank, entry.interquartile_mean]
                    .into_iter()
                    .flat_map(cells),
            );
            // Equal results are neighbours.
            let is_twin = |&above: &usize| {
                self.lead(above, place)
                    .is_some_and(|it| it.identical_on.is_some())
            };
            let twin = (0..place)
                .rev()
                .take_while(|&above| {
                    self.entries[above].share.map(|it| it.mean) == entry.share.map(|it| it.mean)
                })
                .find(is_twin);
            row.push(twin.map_or_else(String::new, |it| {
                protect_cell(&self.entries[it].candidate.label).into()
            }));
            row.extend(about.floor.iter().flat_map(|_| cells(entry.floored_share)));
            row.push(entry.has_started.to_string());
            rows.push(row);
        }
        to_csv(rows)
    }
}

pub(crate) fn to_csv(rows: Vec<Vec<String>>) -> Result<Vec<u8>, Error> {
    let write = || -> csv::Result<_> {
        let mut csv = csv::Writer::from_writer(Vec::new());
        rows.iter().try_for_each(|row| csv.write_record(row))?;
        csv.into_inner().map_err(|error| error.into_error().into())
    };
    write().map_err(|error| Error::Settings(error.to_string()))
}

/// The names of an estimate's three columns.
pub(crate) fn with_interval(name: &str) -> [String; 3] {
    [name.into(), format!("{name}_low"), format!("{name}_high")]
}

pub(crate) fn cells(estimate: Option<Estimate>) -> [String; 3] {
    match estimate {
        Some(it) if it.identical_on.is_some() && it.low < it.high => {
            [figure(it.mean), String::new(), String::new()]
        }
        Some(it) => [it.mean, it.low, it.high].map(figure),
        None => Default::default(),
    }
}

fn figure(figure: f64) -> String {
    if figure.is_finite() {
        figure.to_string()
    } else {
        String::new()
    }
}
