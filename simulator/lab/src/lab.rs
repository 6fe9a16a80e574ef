use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use isnork_dive::{Dive, Outcome};
use isnork_files::{NamedBoard, Suite};
use isnork_parameters::{Case, Comparison, Condition, Parameter};
use isnork_snorkeler::{Briefing, Rules, Setting, Space, Strategy, Team, Values};
use isnork_tournament::{Candidate, HomeFile, Tournament};
use isnork_viewer::Replay;
use tuner::Tuner;

use crate::{Error, Registry, home, losses, non_starting_team};

/// A suite, and the strategies that can play it.
///
/// It is the [`Objective`](isnork_tournament::Objective) of iSnork: a dive's value is its score,
/// and its weight is the ceiling. Each seed's ocean is computed once for all candidates.
#[derive(Clone)]
pub struct Lab {
    pub(crate) suite: Suite,
    /// For each board, the species that losses name.
    pub(crate) named_species: Vec<BTreeMap<u16, String>>,
    /// For each board, the file that handouts include. It is filled when a failure first needs one.
    board_files: OnceLock<Vec<Option<HomeFile>>>,
    pub(crate) muted: bool,
    pub(crate) program: String,
    pub(crate) dive_options: String,
    pub(crate) registry: Registry,
    /// See [`Self::with_player`].
    pub(crate) players: Vec<Player>,
}

/// A program that some candidates have to themselves.
#[derive(Clone)]
pub(crate) struct Player {
    candidate: Candidate,
    strategy: Option<Arc<dyn Strategy>>,
    pub local_options: String,
}

impl Lab {
    /// A lab with the built-in strategies.
    pub fn new(suite: Suite) -> Self {
        Self {
            named_species: suite
                .boards()
                .iter()
                .map(|named| losses::named_species(&named.board))
                .collect(),
            suite,
            board_files: OnceLock::new(),
            muted: false,
            program: "isnork".to_owned(),
            dive_options: String::new(),
            registry: Registry::default(),
            players: Vec::new(),
        }
    }

    /// A lab with one scenario. `board` is a file, a built-in board's name, or `generated:K`.
    pub fn on(board: impl AsRef<Path>, setting: Setting) -> Result<Self, Error> {
        let suite = Suite::new([NamedBoard::open(board)?], [setting])?;
        Ok(Self::new(suite))
    }

    /// Adds a strategy, in place of any with the same name.
    #[must_use]
    pub fn with_strategy(mut self, strategy: impl Strategy + 'static) -> Self {
        self.registry.add(Arc::new(strategy));
        self
    }

    /// Plays these strategies, in place of those that it has.
    #[must_use]
    pub fn with_registry(self, registry: Registry) -> Self {
        Self { registry, ..self }
    }

    /// Names the program whose `dive` command repeats a dive. By default it is `isnork`.
    #[must_use]
    pub fn with_program(self, program: impl Into<String>) -> Self {
        Self {
            program: program.into(),
            ..self
        }
    }

    /// Adds options, already quoted, to each command that repeats a dive.
    #[must_use]
    pub fn with_dive_options(self, options: impl IntoIterator<Item = String>) -> Self {
        Self {
            dive_options: spaced(options),
            ..self
        }
    }

    /// Gives the candidates that are [the same program](Candidate::is_same_program) as `candidate` a
    /// strategy of their own. `strategy` is `None` if the program has not been started. The commands
    /// that repeat its dives include `local_options`, except for the commands that go to its authors.
    #[must_use]
    pub fn with_player(
        mut self,
        candidate: &Candidate,
        strategy: Option<Arc<dyn Strategy>>,
        local_options: impl IntoIterator<Item = String>,
    ) -> Self {
        let is_started = self
            .player(candidate)
            .is_some_and(|player| player.strategy.is_some());
        if !is_started {
            let player = Player {
                candidate: candidate.clone(),
                strategy,
                local_options: spaced(local_options),
            };
            // Lookups take the first match, so this player hides any earlier one that had not started.
            self.players.insert(0, player);
        }
        self
    }

    /// Sets whether every letter is dropped. A candidate's switch `muted` does that for it alone.
    #[must_use]
    pub fn muted(self, muted: bool) -> Self {
        Self { muted, ..self }
    }

    /// The boards and settings.
    pub fn suite(&self) -> &Suite {
        &self.suite
    }

    /// The named strategy with its defaults for the suite's first rule set.
    pub fn candidate(&self, strategy: &str) -> Result<Candidate, Error> {
        let space = self.registry.get(strategy)?.parameters(self.first_rules());
        Ok(Candidate::new(strategy, space.defaults()))
    }

    /// The named strategy with its defaults for each of the suite's rule sets: those of the first,
    /// and a case for the other.
    pub fn candidate_for_all_rules(&self, strategy: &str) -> Result<Candidate, Error> {
        let mut candidate = self.candidate(strategy)?;
        let mut rule_sets = self.suite.settings().iter().map(Setting::rules);
        let Some(other_rules) = rule_sets.find(|&rules| rules != self.first_rules()) else {
            return Ok(candidate);
        };

        // Express the other rule set's defaults in the candidate's own space.
        let other_space = self.registry.get(strategy)?.parameters(other_rules);
        let own_space = candidate.values.space();
        let other_defaults = own_space.with_defaults(&other_space.defaults()).defaults();

        let is_classic = other_rules == Rules::Classic;
        let condition = Condition::new("classic", Comparison::Equal, is_classic.into());
        let mut case = Case::new([condition]);
        for (parameter, value) in other_defaults.iter() {
            if candidate.values.get(&parameter.name) != Some(value) {
                case = case.with_value(&parameter.name, value.clone());
            }
        }

        candidate.values = candidate
            .values
            .with_case(case)
            .expect("its own space admits the values");
        Ok(candidate)
    }

    /// Returns the rules of the suite's first setting, for which candidates are declared.
    fn first_rules(&self) -> Rules {
        self.suite.settings()[0].rules()
    }

    /// Plays one dive. `scenario` is a place in [`Suite::scenarios`], so 0 where there is one.
    pub fn dive(
        &self,
        candidate: &Candidate,
        scenario: usize,
        seed: u64,
    ) -> Result<Outcome, Error> {
        let dive = self.for_candidate(self.prepare(scenario, seed)?, candidate);
        Ok(dive.play(&self.team(candidate, &dive)?)?)
    }

    /// Plays one dive, and returns the HTML page that replays it. A failed dive is played out, and its
    /// page says when and why it failed.
    pub fn replay(
        &self,
        candidate: &Candidate,
        scenario: usize,
        seed: u64,
    ) -> Result<String, Error> {
        let (page, _) = self.recorded(candidate, scenario, seed, str::to_owned)?;
        Ok(page)
    }

    /// Plays one dive, and returns its replay and its outcome. Text that may hold a path goes through
    /// `filter` before it reaches the page.
    pub(crate) fn recorded(
        &self,
        candidate: &Candidate,
        scenario: usize,
        seed: u64,
        filter: impl Fn(&str) -> String,
    ) -> Result<(String, Outcome), Error> {
        let dive = self.for_candidate(self.prepare(scenario, seed)?, candidate);
        let team = self.team(candidate, &dive)?;
        let (named, _) = self.suite.scenario(scenario);
        let board = filter(&named.name);
        let mut replay = Replay::new(&dive, &team).title(format!("{} on {board}", candidate.label));

        let ending = dive.play_out(&team, Some(&mut replay))?;
        if let Some(failure) = &ending.failure {
            replay = replay.failed(failure.minute, filter(&failure.error.to_string()));
        }
        Ok((replay.page(&ending.outcome), ending.outcome))
    }

    /// Returns the file that a team needs to play on a scenario's board, unless the board is built in.
    pub(crate) fn board_file(&self, scenario: usize) -> Option<&HomeFile> {
        let files = self
            .board_files
            .get_or_init(|| home::board_files(self.suite.boards()));
        files[scenario / self.suite.settings().len()].as_ref()
    }

    /// A tournament of these entries on the suite, ready to set up and run.
    /// Given a folder, it writes its report too.
    pub fn tournament(&self, entries: impl IntoIterator<Item = Candidate>) -> Tournament<'_> {
        Tournament::new(self, entries).report(isnork_reports::tournament_report)
    }

    /// A search for better parameters than `start`'s on the suite, ready to set up and run.
    /// Given a folder, it writes its report too.
    pub fn tuner(&self, start: Candidate) -> Result<Tuner<'_>, Error> {
        self.strategy(&start)?;
        self.check_tunable()?;
        Ok(Tuner::new(self, start).report(isnork_reports::tuning_report))
    }

    /// Refuses a suite in which no dive can earn anything.
    pub fn check_tunable(&self) -> Result<(), Error> {
        if self
            .suite
            .boards()
            .iter()
            .any(|named| named.board.can_pay())
        {
            return Ok(());
        }
        let boards = match self.suite.boards() {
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
        Ok(Dive::new(&named.board, setting, seed))
    }

    pub(crate) fn for_candidate(&self, dive: Dive, candidate: &Candidate) -> Dive {
        dive.muted(self.mutes(candidate))
    }

    pub(crate) fn mutes(&self, candidate: &Candidate) -> bool {
        self.muted || candidate.switched_on().any(|switch| switch == "muted")
    }

    pub(crate) fn player(&self, candidate: &Candidate) -> Option<&Player> {
        self.players
            .iter()
            .find(|player| player.candidate.is_same_program(candidate))
    }

    pub(crate) fn strategy(&self, candidate: &Candidate) -> Result<&Arc<dyn Strategy>, Error> {
        if let Some(player) = self.player(candidate)
            && let Some(strategy) = &player.strategy
        {
            return Ok(strategy);
        }
        self.registry.get(&candidate.strategy)
    }

    pub(crate) fn team(&self, candidate: &Candidate, dive: &Dive) -> Result<Team, Error> {
        if let Some(problem) = candidate.problem.clone() {
            return Ok(non_starting_team(problem));
        }
        let strategy = self.strategy(candidate)?;
        Ok(strategy.team(dive.briefing(), &self.values(candidate, dive.briefing())))
    }

    /// The flat values with which the candidate plays one dive.
    pub(crate) fn values<'a>(
        &'a self,
        candidate: &'a Candidate,
        briefing: &Briefing,
    ) -> Cow<'a, Values> {
        let rules = briefing.setting().rules();
        let mut values = Cow::Borrowed(&candidate.values);
        if !values.cases().is_empty() {
            values = Cow::Owned(values.resolve(&briefing.features()));
        }

        // Candidates are declared for the first rule set. Under the other rule set, a parameter may
        // have another range or default.
        if rules != self.first_rules()
            && let Ok(strategy) = self.strategy(candidate)
        {
            values = Cow::Owned(redeclare(&values, &strategy.parameters(rules)));
        }
        values
    }
}

fn spaced(options: impl IntoIterator<Item = String>) -> String {
    options
        .into_iter()
        .map(|option| format!(" {option}"))
        .collect()
}

/// The values in another space. Its default stays where it does not admit a value, and where the
/// value is only a default that stood in for it.
fn redeclare(values: &Values, space: &Space) -> Values {
    let value_for = |parameter: &Parameter| {
        let found = values
            .iter()
            .find(|(original, _)| original.name == parameter.name);
        if let Some((original, value)) = found {
            let is_stand_in = *value == original.default && !original.admits(&parameter.default);
            if parameter.admits(value) && !is_stand_in {
                return value.clone();
            }
        }
        parameter.default.clone()
    };
    let new_values = space.parameters().iter().map(value_for).collect();
    space.values(new_values).expect("each value is admitted")
}
