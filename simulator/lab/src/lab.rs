//! The [`Lab`], from which single dives, tournaments and tuning runs are started.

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

/// A suite of scenarios, and the strategies that can play it.
///
/// A lab is iSnork's [`Objective`](isnork_tournament::Objective). A dive's value is its score, and
/// its weight is its ceiling. The ocean of each seed is computed once for all candidates.
#[derive(Clone)]
pub struct Lab {
    pub(crate) suite: Suite,
    /// For each board, the names of the species whose lost points are reported separately, keyed by
    /// their index on the board.
    pub(crate) named_species: Vec<BTreeMap<u16, String>>,
    /// For each board, the copy of its file that goes into handouts, or `None` if it needs no file.
    /// The list is computed on first use.
    board_files: OnceLock<Vec<Option<HomeFile>>>,
    /// Whether the iSnork is muted for every candidate, so that no snorkeler's letters reach her
    /// teammates.
    pub(crate) muted: bool,
    /// The executable with which each printed command for repeating a dive starts. See
    /// [`Self::with_program`].
    pub(crate) program: String,
    /// The extra options for every printed command that repeats a dive, each with a space before
    /// it.
    pub(crate) dive_options: String,
    pub(crate) registry: Registry,
    /// The programs that were added with [`Self::with_player`], the latest first.
    pub(crate) players: Vec<Player>,
    /// Receives the strategies' warnings. See [`Self::with_warning_listener`].
    warning_listener: Arc<dyn Fn(String) + Send + Sync>,
}

/// A program that plays particular candidates, in place of the registry's strategy of the same
/// name.
#[derive(Clone)]
pub(crate) struct Player {
    /// A candidate that identifies the program. The program plays every candidate for which
    /// `is_same_program` with this candidate is true.
    candidate: Candidate,
    /// The running program, or `None` if it has not been started.
    strategy: Option<Arc<dyn Strategy>>,
    /// The extra command-line options that `isnork dive` needs to repeat this program's dives on
    /// this machine, each with a space before it.
    pub local_options: String,
}

impl Lab {
    /// Returns a lab for this suite, with the built-in strategies.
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
            warning_listener: Arc::new(drop),
        }
    }

    /// Returns a lab with one scenario. `board` is a file, a built-in board's name, or
    /// `generated:K`.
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

    /// Replaces all of the lab's strategies with those of `registry`.
    #[must_use]
    pub fn with_registry(self, registry: Registry) -> Self {
        Self { registry, ..self }
    }

    /// Sets the executable that is named in the printed commands that repeat a dive, as in
    /// `isnork dive`. The default is `isnork`.
    #[must_use]
    pub fn with_program(self, program: impl Into<String>) -> Self {
        Self {
            program: program.into(),
            ..self
        }
    }

    /// Sets options that are added to each command that repeats a dive. They must be quoted for the
    /// shell already.
    #[must_use]
    pub fn with_dive_options(self, options: impl IntoIterator<Item = String>) -> Self {
        Self {
            dive_options: spaced(options),
            ..self
        }
    }

    /// Registers `strategy` as the player of every candidate that is [the same
    /// program](Candidate::is_same_program) as `candidate`, in place of the registry's strategy.
    /// `strategy` is `None` if the program has not been started. Does nothing if a started program
    /// is already registered for those candidates.
    ///
    /// `local_options` are added to the commands that repeat the program's dives, except for the
    /// commands that go to its authors.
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

    /// Sets the function that receives [warnings](Strategy::take_warning) about the strategies while
    /// they play a run, on any thread. By default the warnings are discarded.
    #[must_use]
    pub fn with_warning_listener(self, listener: impl Fn(String) + Send + Sync + 'static) -> Self {
        Self {
            warning_listener: Arc::new(listener),
            ..self
        }
    }

    /// Passes any new warning about the candidate's strategy to the listener.
    pub(crate) fn report_warning(&self, candidate: &Candidate) {
        if let Ok(strategy) = self.strategy(candidate)
            && let Some(warning) = strategy.take_warning()
        {
            (self.warning_listener)(format!("`{}` {warning}", candidate.label));
        }
    }

    /// Sets whether every letter that a snorkeler sends is dropped. To mute only one candidate,
    /// turn on its switch `muted` instead.
    #[must_use]
    pub fn muted(self, muted: bool) -> Self {
        Self { muted, ..self }
    }

    /// Returns the suite, which holds the boards and the settings.
    pub fn suite(&self) -> &Suite {
        &self.suite
    }

    /// Returns a candidate that plays the named strategy, with the strategy's default values for
    /// the suite's first rule set.
    pub fn candidate(&self, strategy: &str) -> Result<Candidate, Error> {
        let space = self.registry.get(strategy)?.parameters(self.first_rules());
        Ok(Candidate::new(strategy, space.defaults()))
    }

    /// Returns a candidate that plays the named strategy with the right defaults under each of the
    /// suite's rule sets. Its values are the defaults for the first rule set, and a case holds the
    /// defaults for the other.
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

    /// Returns the rule set of the suite's first setting. A candidate's parameters have the ranges
    /// and defaults that its strategy declares for this rule set.
    fn first_rules(&self) -> Rules {
        self.suite.settings()[0].rules()
    }

    /// Plays one dive. `scenario` is an index into [`Suite::scenarios`], so it is 0 in a lab with
    /// one scenario.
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
        let (named, _) = self.suite.scenario(scenario);
        let title = format!("{} on {}", candidate.label, filter(&named.name));
        let record = |team: Team| {
            let mut replay = Replay::new(&dive, &team).title(title.clone());
            let ending = dive.play_out(&team, Some(&mut replay))?;
            Ok::<_, Error>((replay, ending))
        };

        // Keeping printouts makes a dive of an external player several times slower. So a player that
        // has never printed goes without them, and plays again if it prints in this dive after all.
        let mut silent_recording = None;
        if let Ok(strategy) = self.strategy(candidate)
            && strategy.is_silent()
            && candidate.problem.is_none()
        {
            let values = self.values(candidate, dive.briefing());
            let recording = record(strategy.team_without_printouts(dive.briefing(), &values))?;
            if strategy.is_silent() {
                silent_recording = Some(recording);
            }
        }
        let (mut replay, ending) = match silent_recording {
            Some(recording) => recording,
            None => record(self.team(candidate, &dive)?)?,
        };

        self.report_warning(candidate);
        if let Some(failure) = &ending.failure {
            replay = replay.failed(failure.minute, filter(&failure.error.to_string()));
        }
        let page = replay.filtered_page(&ending.outcome, &filter);
        Ok((page, ending.outcome))
    }

    /// Returns the board file that a handout includes so that its team can repeat a dive of this
    /// scenario. Returns `None` if the board needs no file, as a built-in or generated board does
    /// not.
    pub(crate) fn board_file(&self, scenario: usize) -> Option<&HomeFile> {
        let files = self
            .board_files
            .get_or_init(|| home::board_files(self.suite.boards()));
        files[scenario / self.suite.settings().len()].as_ref()
    }

    /// Returns a tournament of these entries on the suite, ready to be configured and run. If the
    /// tournament is given a folder, it also writes its report there.
    pub fn tournament(&self, entries: impl IntoIterator<Item = Candidate>) -> Tournament<'_> {
        Tournament::new(self, entries).report(isnork_reports::tournament_report)
    }

    /// Returns a tuner that searches the suite for better parameter values than those of `start`,
    /// ready to be configured and run. If the tuner is given a folder, it also writes its report
    /// there.
    pub fn tuner(&self, start: Candidate) -> Result<Tuner<'_>, Error> {
        self.strategy(&start)?;
        self.check_tunable()?;
        Ok(Tuner::new(self, start).report(isnork_reports::tuning_report))
    }

    /// Fails if no dive in the suite can earn any points, since there is then nothing to tune for.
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

    /// Sets up the dive of this scenario and seed, which any number of candidates can then play.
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

    /// Mutes or unmutes a prepared dive, as this candidate requires.
    pub(crate) fn for_candidate(&self, dive: Dive, candidate: &Candidate) -> Dive {
        dive.muted(self.mutes(candidate))
    }

    /// Returns whether the iSnork is muted in this candidate's dives, either by the lab or by the
    /// candidate's own `muted` switch.
    pub(crate) fn mutes(&self, candidate: &Candidate) -> bool {
        self.muted || candidate.switched_on().any(|switch| switch == "muted")
    }

    /// Returns the program that [`Self::with_player`] added for this candidate, if there is one.
    pub(crate) fn player(&self, candidate: &Candidate) -> Option<&Player> {
        self.players
            .iter()
            .find(|player| player.candidate.is_same_program(candidate))
    }

    /// Returns the candidate's own running program if it has one, and otherwise the registry's
    /// strategy.
    pub(crate) fn strategy(&self, candidate: &Candidate) -> Result<&Arc<dyn Strategy>, Error> {
        if let Some(player) = self.player(candidate)
            && let Some(strategy) = &player.strategy
        {
            return Ok(strategy);
        }
        self.registry.get(&candidate.strategy)
    }

    /// Creates the candidate's team for one dive.
    pub(crate) fn team(&self, candidate: &Candidate, dive: &Dive) -> Result<Team, Error> {
        if let Some(problem) = candidate.problem.clone() {
            return Ok(non_starting_team(problem));
        }
        let strategy = self.strategy(candidate)?;
        Ok(strategy.team(dive.briefing(), &self.values(candidate, dive.briefing())))
    }

    /// Returns the parameter values with which the candidate plays the dive that has this briefing.
    /// The cases that match the briefing's features are applied, and the values are converted to
    /// the parameter ranges of the dive's rule set.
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

/// Joins the options, with a space before each, so that they can be appended to a command.
fn spaced(options: impl IntoIterator<Item = String>) -> String {
    options
        .into_iter()
        .map(|option| format!(" {option}"))
        .collect()
}

/// Converts `values` to another `space`, matching the parameters by name.
///
/// A parameter keeps its value, except that it takes its default in `space` in two situations. One
/// is that `values` has no value for it that `space` allows. The other is that its value is its old
/// default, and its old range did not allow the new default, so that the value could not have been
/// set to it.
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
