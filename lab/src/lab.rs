use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use isnork_dive::{Dive, Outcome};
use isnork_files::{NamedBoard, Suite};
use isnork_parameters::text::{did_you_mean, excerpt};
use isnork_snorkeler::{Rules, Setting, Strategy, Team, Values};
use isnork_tournament::{Candidate, Tournament};
use isnork_viewer::Replay;
use tuner::Tuner;

use crate::Error;

/// A suite, and the strategies that can play it.
///
/// It is the [`Objective`](isnork_tournament::Objective) of iSnork: a dive's value is its score,
/// and its weight is the ceiling. Each seed's ocean is computed once for all candidates.
#[derive(Clone)]
pub struct Lab {
    pub(crate) suite: Suite,
    pub(crate) muted: bool,
    /// Values that stand in for a candidate's own, by rule set and label.
    pub(crate) stand_ins: BTreeMap<Rules, BTreeMap<String, Values>>,
    strategies: BTreeMap<String, Arc<dyn Strategy>>,
}

impl Lab {
    /// A lab with the built-in strategies.
    pub fn new(suite: Suite) -> Self {
        let empty = Self {
            suite,
            muted: false,
            stand_ins: BTreeMap::new(),
            strategies: BTreeMap::new(),
        };
        strategies::all()
            .into_iter()
            .fold(empty, Self::with_shared_strategy)
    }

    /// A lab with one scenario. `board` is a file, a built-in board's name, or `generated:K`.
    pub fn on(board: impl AsRef<Path>, setting: Setting) -> Result<Self, Error> {
        Ok(Self::new(Suite::new(
            [NamedBoard::open(board)?],
            [setting],
        )?))
    }

    /// Adds a strategy, in place of any with the same name.
    #[must_use]
    pub fn with_strategy(self, strategy: impl Strategy + 'static) -> Self {
        self.with_shared_strategy(Arc::new(strategy))
    }

    /// [`Self::with_strategy`], for one that is already shared.
    #[must_use]
    pub fn with_shared_strategy(mut self, strategy: Arc<dyn Strategy>) -> Self {
        self.strategies.insert(strategy.name().to_owned(), strategy);
        self
    }

    /// Sets whether every letter is dropped.
    #[must_use]
    pub fn muted(self, muted: bool) -> Self {
        Self { muted, ..self }
    }

    /// Under `rules`, plays the candidate with this label with these values instead of its own.
    ///
    /// In a suite that mixes rule sets, this lets one entry have parameters for each.
    #[must_use]
    pub fn with_values_under(mut self, rules: Rules, label: &str, values: Values) -> Self {
        self.stand_ins
            .entry(rules)
            .or_default()
            .insert(label.to_owned(), values);
        self
    }

    /// The boards and settings.
    pub fn suite(&self) -> &Suite {
        &self.suite
    }

    /// The named strategy with its defaults for the suite's first rule set.
    pub fn candidate(&self, strategy: &str) -> Result<Candidate, Error> {
        let space = self
            .strategy(strategy)?
            .parameters(self.suite.settings()[0].rules());
        Ok(Candidate::new(strategy, space.defaults()))
    }

    /// Plays one dive. `scenario` is a place in [`Suite::scenarios`], so 0 where there is one.
    pub fn dive(
        &self,
        candidate: &Candidate,
        scenario: usize,
        seed: u64,
    ) -> Result<Outcome, Error> {
        let dive = self.prepare(scenario, seed)?;
        Ok(dive.play(&self.team(candidate, &dive)?)?)
    }

    /// Plays one dive, and returns the HTML page that replays it.
    pub fn replay(
        &self,
        candidate: &Candidate,
        scenario: usize,
        seed: u64,
    ) -> Result<String, Error> {
        let dive = self.prepare(scenario, seed)?;
        let team = self.team(candidate, &dive)?;
        let board = &self.suite.scenario(scenario).0.name;
        let mut replay = Replay::new(&dive, &team).title(format!("{} on {board}", candidate.label));
        let outcome = dive.play_recorded(&team, &mut replay)?;
        Ok(replay.page(&outcome))
    }

    /// A tournament of these entries on the suite, ready to set up and run.
    pub fn tournament(&self, entries: impl IntoIterator<Item = Candidate>) -> Tournament<'_> {
        Tournament::new(self, entries)
    }

    /// A search for better parameters than `start`'s on the suite, ready to set up and run.
    pub fn tuner(&self, start: Candidate) -> Result<Tuner<'_>, Error> {
        self.strategy(&start.strategy)?;
        self.check_tunable()?;
        Ok(Tuner::new(self, start))
    }

    /// Refuses a suite in which no dive can earn anything.
    pub fn check_tunable(&self) -> Result<(), Error> {
        let boards = match self.suite.boards() {
            boards if boards.iter().any(|named| named.board.can_pay()) => return Ok(()),
            [only] => only.source.clone(),
            _ => "the suite".to_owned(),
        };
        Err(Error::NothingPays { boards })
    }

    pub(crate) fn prepare(&self, scenario: usize, seed: u64) -> Result<Dive, Error> {
        let last = self.suite.scenarios().len() - 1;
        if scenario > last {
            return Err(Error::UnknownScenario {
                index: scenario,
                last,
            });
        }
        let (named, setting) = self.suite.scenario(scenario);
        Ok(Dive::new(&named.board, setting, seed).muted(self.muted))
    }

    pub(crate) fn team(&self, candidate: &Candidate, dive: &Dive) -> Result<Team, Error> {
        let values = self.values(candidate, dive.briefing().setting().rules());
        Ok(self
            .strategy(&candidate.strategy)?
            .team(dive.briefing(), values))
    }

    pub(crate) fn values<'a>(&'a self, candidate: &'a Candidate, rules: Rules) -> &'a Values {
        let stand_in = self
            .stand_ins
            .get(&rules)
            .and_then(|by_label| by_label.get(&candidate.label));
        stand_in.unwrap_or(&candidate.values)
    }

    pub(crate) fn strategy(&self, name: &str) -> Result<&dyn Strategy, Error> {
        self.strategies.get(name).map(Arc::as_ref).ok_or_else(|| {
            let names: Vec<_> = self.strategies.keys().map(String::as_str).collect();
            let hint = match did_you_mean(name, names.iter().copied()) {
                Some(nearest) => format!("did you mean `{nearest}`?"),
                None => format!("use one of {}", names.join(", ")),
            };
            Error::UnknownStrategy {
                name: excerpt(name),
                hint,
            }
        })
    }
}
