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
                .map(|it| losses::named_species(&it.board))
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
        Ok(Self::new(Suite::new(
            [NamedBoard::open(board)?],
            [setting],
        )?))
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
        if self
            .player(candidate)
            .is_none_or(|it| it.strategy.is_none())
        {
            let (candidate, local_options) = (candidate.clone(), spaced(local_options));
            self.players.insert(
                0,
                Player {
                    candidate,
                    strategy,
                    local_options,
                },
            );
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
        let space = self
            .registry
            .get(strategy)?
            .parameters(self.suite.settings()[0].rules());
        Ok(Candidate::new(strategy, space.defaults()))
    }

    /// The named strategy with its defaults for each of the suite's rule sets: those of the first,
    /// and a case for the other.
    pub fn candidate_for_all_rules(&self, strategy: &str) -> Result<Candidate, Error> {
        let mut candidate = self.candidate(strategy)?;
        let mut rule_sets = self.suite.settings().iter().map(Setting::rules);
        let first = rule_sets.next();
        if let Some(rules) = rule_sets.find(|&rules| Some(rules) != first) {
            let (own, other) = (
                &candidate.values,
                self.registry.get(strategy)?.parameters(rules),
            );
            let admitted = own.space().with_defaults(&other.defaults()).defaults();
            let differing = admitted
                .iter()
                .filter(|(it, value)| own.get(&it.name) != Some(value));
            let when = Condition::new(
                "classic",
                Comparison::Equal,
                (rules == Rules::Classic).into(),
            );
            let case = differing.fold(Case::new([when]), |case, (it, value)| {
                case.with_value(&it.name, value.clone())
            });
            candidate.values = candidate
                .values
                .with_case(case)
                .expect("its own space admits the values");
        }
        Ok(candidate)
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
        let board = filter(&self.suite.scenario(scenario).0.name);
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
        Ok(Dive::new(&named.board, setting, seed))
    }

    pub(crate) fn for_candidate(&self, dive: Dive, candidate: &Candidate) -> Dive {
        dive.muted(self.mutes(candidate))
    }

    pub(crate) fn mutes(&self, candidate: &Candidate) -> bool {
        self.muted || candidate.switched_on().any(|it| it == "muted")
    }

    pub(crate) fn player(&self, candidate: &Candidate) -> Option<&Player> {
        self.players
            .iter()
            .find(|player| player.candidate.is_same_program(candidate))
    }

    pub(crate) fn strategy(&self, candidate: &Candidate) -> Result<&Arc<dyn Strategy>, Error> {
        let own = self.player(candidate).and_then(|it| it.strategy.as_ref());
        own.map_or_else(|| self.registry.get(&candidate.strategy), Ok)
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
        // Candidates are declared for the first rule set. Under another, a parameter may differ.
        if rules != self.suite.settings()[0].rules()
            && let Ok(strategy) = self.strategy(candidate)
        {
            values = Cow::Owned(redeclare(&values, &strategy.parameters(rules)));
        }
        values
    }
}

fn spaced(options: impl IntoIterator<Item = String>) -> String {
    options.into_iter().map(|it| format!(" {it}")).collect()
}

/// The values in another space. Its default stays where it does not admit a value, and where the
/// value is only a default that stood in for it.
fn redeclare(values: &Values, space: &Space) -> Values {
    let pick = |parameter: &Parameter| {
        let found = values.iter().find(|(it, _)| it.name == parameter.name);
        let found = found.filter(|&(it, value)| {
            parameter.admits(value) && (*value != it.default || it.admits(&parameter.default))
        });
        found.map_or(&parameter.default, |(_, value)| value).clone()
    };
    let picked = space.values(space.parameters().iter().map(pick).collect());
    picked.expect("each value is admitted")
}
