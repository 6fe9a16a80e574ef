//! Implements [`Objective`] for [`Lab`], which lets tournaments and the tuner play iSnork.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Instant;

use creatures::{Board, Species};
use isnork_dive::{Dive, DiveError, RULES_VERSION};
use isnork_files::Format;
use isnork_snorkeler::{Briefing, Features, Setting, Shortage, Strategy};
use isnork_tournament::{
    Aftermath, Candidate, Description, FolderFilter, Goal, HomeFile, Objective, Outcome, Played,
    Scenario, Terms, Trial, shell_quote,
};

use crate::{Error, Lab, PlayerKind, failure, home, losses};

/// The names of the figures that each dive reports beside its score. The first counts snorkelers,
/// and the others are points.
const COLUMNS: [&str; 5] = ["stranded", "earned", "danger", "rescue", "never_found"];
/// The largest number of an entry's dives that `audit` plays again, to check that its snorkelers
/// communicate only through the iSnork.
const AUDITED_DIVES: usize = 3;

/// Who will run a command that repeats a dive.
#[derive(Clone, Copy, PartialEq)]
enum Audience {
    /// The user who started the run, on the same machine.
    Host,
    /// The team that wrote the entry, who run the command in their own folder. The command must not
    /// name any folder of the machine that played the run.
    Authors,
}

/// The definitions that reports show for the share, for each dive's extra figures, and for the
/// causes of lost points. Each pair is a name and its definition.
const MEANINGS: &[(&str, &str)] = &[
    (
        "share",
        "The team's score divided by the ceiling, which is the most that it could earn.",
    ),
    (
        "earned",
        "The points that the team earned by seeing creatures.",
    ),
    (
        "stranded",
        "The number of snorkelers who were not at the boat at the end.",
    ),
    (
        "never_found",
        "Points missed because nobody found a creature.",
    ),
    (
        "not_reached",
        "Points missed because only some of the snorkelers saw a creature.",
    ),
    (
        "danger",
        "Penalties for coming too close to dangerous creatures.",
    ),
    (
        "rescue",
        "Penalties for snorkelers who were not at the boat at the end.",
    ),
    (
        "failure",
        "Points missed in dives where the player crashed, broke the protocol or timed out.",
    ),
];

impl Objective for Lab {
    fn describe(&self) -> Description {
        let rules = self.distinct_values(|setting| setting.rules().to_string());
        let rescue_penalties = self.distinct_values(|setting| setting.rescue_penalty().to_string());
        let scenarios =
            (0..self.suite.scenarios().len()).map(|index| self.describe_scenario(index));

        let mut description = Description::new("iSnork", Goal::Raise, scenarios)
            .terms(Terms::new("dive", "score", "share").weight("ceiling"))
            .at_most(1.0)
            .columns(COLUMNS)
            .unit("snorkelers", &COLUMNS[..1])
            .unit("points", &COLUMNS[1..])
            .unit("points", &["score", "ceiling"])
            .meanings(MEANINGS)
            .feature_meanings(Briefing::FEATURE_MEANINGS)
            .resolving_cases()
            .fact("rules", rules)
            .fact("rescue penalty", rescue_penalties)
            .fact("mute", self.muted)
            .fact("rules version", RULES_VERSION);
        description.causes = losses::causes();
        // Nobody can avoid a dangerous creature that starts beside the boat.
        description.unavoidable_at_start = vec![isnork_dive::Cause::Danger as u8];
        description.item = "species".to_owned();
        description.floor = Some(-1.0);

        for strategy in self.registry.iter() {
            description = description.revision(strategy.name(), strategy.revision());
        }
        if self.commands_name_files() {
            description.directory = std::env::current_dir()
                .ok()
                .map(|directory| directory.display().to_string());
        }
        description
    }

    fn evaluate(&self, candidates: &[Candidate], scenario: usize, seed: u64) -> Trial {
        let failed = |error: &Error| Outcome::failed(error.to_string());
        let mut dive = match self.prepare(scenario, seed) {
            Ok(dive) => dive,
            Err(error) => return Trial::new(vec![failed(&error); candidates.len()]),
        };

        let mut outcomes = Vec::new();
        for candidate in candidates {
            candidate.announce();
            dive = self.for_candidate(dive, candidate);
            let start = Instant::now();
            let outcome = match self.outcome(candidate, &dive, scenario) {
                Ok(outcome) => outcome,
                Err(Error::Dive(DiveError::Snorkeler { fault, .. })) if fault.is::<Shortage>() => {
                    return Trial::aborted(format!("cannot play `{}`: {fault}", candidate.label));
                }
                Err(error) => failed(&error),
            };
            outcomes.push(outcome.seconds(start.elapsed().as_secs_f64()));
        }
        Trial::new(outcomes).weight(dive.ceiling().to_f64())
    }

    fn is_repeatable(&self, candidate: &Candidate) -> bool {
        match self.strategy(candidate) {
            Ok(strategy) => strategy.is_repeatable(),
            // An unknown strategy fails in the same way every time.
            Err(_) => true,
        }
    }

    fn record(&self, candidate: &Candidate, scenario: usize, seed: u64) -> Option<(String, f64)> {
        let directory = std::env::current_dir().ok();
        let filter = FolderFilter::new(directory.as_deref(), candidate);
        let recorded = self.recorded(candidate, scenario, seed, |text| filter.message(text));
        let (page, outcome) = recorded.ok()?;
        Some((page, outcome.score.to_f64()))
    }

    fn command(&self, candidate: &Candidate, scenario: usize, seed: u64) -> String {
        self.dive_command(candidate, scenario, seed, Audience::Host)
    }

    fn home_command(&self, candidate: &Candidate, scenario: usize, seed: u64) -> String {
        self.dive_command(candidate, scenario, seed, Audience::Authors)
    }

    fn home_files(&self, candidate: &Candidate, scenario: usize) -> Vec<HomeFile> {
        let board = self.board_file(scenario).cloned();
        board
            .into_iter()
            .chain(home::space_file(candidate))
            .collect()
    }

    /// Plays a few dives again with a separate process for each snorkeler. Snorkelers who share a
    /// process could pass each other more information than the letters that the rules allow.
    fn audit(&self, dives: &[Played]) -> Option<String> {
        // A lone snorkeler has nobody to share anything with.
        let has_teammates = |played: &&Played| {
            let (_, setting) = self.suite.scenario(played.scenario);
            setting.n() > 1
        };
        let mut dives: Vec<&Played> = dives.iter().filter(has_teammates).collect();
        dives.dedup_by_key(|played| (played.scenario, played.seed));

        let shared = self.strategy(dives.first()?.candidate).ok()?;
        let separate = match shared.apart()? {
            Ok(separate) => separate,
            Err(fault) => {
                return Some(format!(
                    "could not be checked in separate processes: {fault}"
                ));
            }
        };
        dives
            .into_iter()
            .take(AUDITED_DIVES)
            .find_map(|played| self.audit_dive(played, &**shared, &*separate))
    }
}

impl Lab {
    /// Plays one dive again, and returns a message if its score changes when each snorkeler has a
    /// process of her own. `shared` is the player in one process, and `separate` is the same player
    /// in separate processes.
    fn audit_dive(
        &self,
        played: &Played,
        shared: &dyn Strategy,
        separate: &dyn Strategy,
    ) -> Option<String> {
        let Played {
            candidate,
            scenario,
            seed,
            value,
        } = *played;
        let dive = self.for_candidate(self.prepare(scenario, seed).ok()?, candidate);
        let score_of = |strategy: &dyn Strategy| {
            let team = strategy.team(dive.briefing(), &self.values(candidate, dive.briefing()));
            dive.play(&team).map(|outcome| outcome.score.to_f64())
        };

        let difference = match score_of(separate) {
            Ok(score) if score == value => return None,
            Ok(score) => format!("scores {score}"),
            Err(error) => format!("fails ({error})"),
        };
        let reason = if score_of(shared).is_ok_and(|score| score == value) {
            "Its snorkelers seem to share more than the iSnork carries"
        } else {
            "It does not repeat its dives in one process either, so that shows no sharing"
        };
        let command = self.command(candidate, scenario, seed);
        Some(format!(
            "plays differently in separate processes: a dive that scored {value} then {difference}. {reason}. To see it:\n  {command} --separate-processes"
        ))
    }

    /// Returns the `dive` command that repeats one dive of this candidate.
    fn dive_command(
        &self,
        candidate: &Candidate,
        scenario: usize,
        seed: u64,
        audience: Audience,
    ) -> String {
        let (_, setting) = self.suite.scenario(scenario);
        let mut command = format!(
            "{} dive --board {} -d {} -r {} -n {} --rules {} --strategy {} --seed {seed}",
            shell_quote(&path_for(audience, &self.program)),
            shell_quote(&self.board_argument(scenario, audience)),
            setting.d(),
            setting.r(),
            setting.n(),
            setting.rules(),
            shell_quote(&candidate.strategy),
        );

        if setting.rescue_penalty() != Setting::DEFAULT_RESCUE_PENALTY {
            command += &format!(" --rescue-penalty {}", setting.rescue_penalty());
        }
        if self.mutes(candidate) {
            command += " --mute";
        }
        match audience {
            Audience::Host => {
                if let Some(player) = self.player(candidate) {
                    command += &player.local_options;
                }
            }
            Audience::Authors => {
                if let Some(file) = home::space_file(candidate) {
                    command += &format!(" --space {}", file.name);
                }
            }
        }
        command += &self.dive_options;
        command += &self.set_options(candidate, scenario, seed);
        command
    }

    /// Returns the argument of `--board` that names a scenario's board.
    fn board_argument(&self, scenario: usize, audience: Audience) -> String {
        let (named, _) = self.suite.scenario(scenario);
        let source = if audience == Audience::Authors
            && let Some(file) = self.board_file(scenario)
        {
            file.name.clone()
        } else {
            path_for(audience, &named.source)
        };

        // A name that starts with a dash would be taken for an option.
        if source.starts_with('-') {
            format!("./{source}")
        } else {
            source
        }
    }

    /// Returns a `--set` option for each value of the candidate that differs from its default in this
    /// dive. Each option has a space before it.
    fn set_options(&self, candidate: &Candidate, scenario: usize, seed: u64) -> String {
        let (named, setting) = self.suite.scenario(scenario);

        // `dive` starts from the defaults of this rule set, which need not be the candidate's defaults.
        let defaults = self
            .strategy(candidate)
            .map(|strategy| strategy.parameters(setting.rules()).defaults());
        // The dive's own briefing is slow to make, since that generates the whole ocean. Only cases
        // need it, because they may depend on the counts of creatures in this very dive.
        let briefing = if candidate.values.cases().is_empty() {
            Briefing::new(setting, named.board.clone())
        } else {
            Dive::new(&named.board, setting, seed).briefing().clone()
        };

        let mut options = String::new();
        for (parameter, value) in self.values(candidate, &briefing).iter() {
            let is_default = defaults
                .as_ref()
                .is_ok_and(|defaults| defaults.get(&parameter.name) == Some(value));
            if !is_default {
                let assignment = format!("{}={value}", parameter.name);
                options += &format!(" --set {}", shell_quote(&assignment));
            }
        }
        options
    }

    /// Plays one candidate's dive to its end. If the team fails, the result is a failed outcome,
    /// whose `aftermath` holds the results at the moment of failure and at the last minute. If the
    /// machine is to blame, because it ran short of resources, the result is an error.
    fn outcome(
        &self,
        candidate: &Candidate,
        dive: &Dive,
        scenario: usize,
    ) -> Result<Outcome, Error> {
        let ending = dive.play_out(&self.team(candidate, dive)?, None)?;
        self.report_warning(candidate);
        let played_out = self.stored_outcome(&ending.outcome, scenario);
        let Some(failure) = ending.failure else {
            return Ok(played_out);
        };
        if matches!(&failure.error, DiveError::Snorkeler { fault, .. } if fault.is::<Shortage>()) {
            return Err(failure.error.into());
        }

        let so_far = self.stored_outcome(&failure.outcome_so_far, scenario);
        let mut failed = Outcome::failed(failure::message(&failure));
        failed.aftermath = Some(Box::new(Aftermath { played_out, so_far }));
        Ok(failed)
    }

    /// Converts the engine's outcome to the form that runs store, with the figures of [`COLUMNS`].
    fn stored_outcome(&self, played: &isnork_dive::Outcome, scenario: usize) -> Outcome {
        let mut outcome = Outcome::new(played.score.to_f64()).columns([
            played.stranded as f64,
            played.earned.to_f64(),
            played.danger.to_f64(),
            played.rescue.to_f64(),
            played.never_found.to_f64(),
        ]);
        outcome.losses = losses::pooled(played, self.species_in(scenario));
        outcome
    }

    /// Returns the names of the species on this scenario's board whose lost points are reported
    /// separately, keyed by their index on the board.
    fn species_in(&self, scenario: usize) -> &BTreeMap<u16, String> {
        &self.named_species[scenario / self.suite.settings().len()]
    }

    /// Describes the suite's scenario with this index.
    fn describe_scenario(&self, index: usize) -> Scenario {
        let (named, setting) = self.suite.scenario(index);
        let (board, rules) = (&named.name, setting.rules());
        let (d, r, n) = (setting.d(), setting.r(), setting.n());

        let mut scenario = Scenario::new(format!("{board} {rules} d={d} r={r} n={n}"))
            .setting("board", board)
            .setting("rules", rules)
            .setting("d", d)
            .setting("r", r)
            .setting("n", n);
        scenario.features = Briefing::new(setting, named.board.clone()).features();
        scenario.items.clone_from(self.species_in(index));

        // When the briefing gives exact counts of creatures, the features vary from seed to seed.
        if rules.briefs_exact_counts() {
            let fewest = features_with_counts(&named.board, setting, |species| species.min_count);
            let most = features_with_counts(&named.board, setting, |species| species.max_count);
            scenario.extremes.extend(fewest.into_iter().chain(most));
        }

        // One scenario of each board is enough for a resumed run to notice that the board has changed.
        let is_first_of_board = index.is_multiple_of(self.suite.settings().len());
        if is_first_of_board {
            scenario = scenario.fact(
                format!("the board `{board}`"),
                Format::Csv.write(&named.board),
            );
        }
        scenario
    }

    /// Returns whether a command that repeats a dive may hold a path, and so must be run in the
    /// right folder. The path may be that of a board, of a player or of the program.
    fn commands_name_files(&self) -> bool {
        let has_board_file = self
            .suite
            .boards()
            .iter()
            .any(|named| Path::new(&named.source).is_file());
        let has_external_player = !self.players.is_empty()
            || self
                .registry
                .iter()
                .any(|strategy| PlayerKind::of(strategy.name()) != PlayerKind::Registered);
        has_board_file || has_external_player || self.program.contains(std::path::is_separator)
    }

    /// Returns the distinct values of one property over the suite's settings, sorted and separated
    /// by commas.
    fn distinct_values(&self, property: impl Fn(&Setting) -> String) -> String {
        let distinct: BTreeSet<String> = self.suite.settings().iter().map(property).collect();
        let sorted: Vec<String> = distinct.into_iter().collect();
        sorted.join(", ")
    }
}

/// Returns `path` as it should appear in a command that repeats a dive. The user who started the
/// run gets the whole path, and an entry's authors get only the file name.
fn path_for(audience: Audience, path: &str) -> String {
    match (audience, Path::new(path).file_name()) {
        (Audience::Authors, Some(name)) => name.to_string_lossy().into_owned(),
        _ => path.to_owned(),
    }
}

/// Returns the features of a dive in which each species has exactly `count(species)` creatures.
/// Returns `None` if those counts do not make a valid board.
fn features_with_counts(
    board: &Board,
    setting: Setting,
    count: fn(&Species) -> u32,
) -> Option<Features> {
    let with_exact_count =
        |species: &Species| species.clone().count(count(species), count(species));
    let board = Board::new(board.species().iter().map(with_exact_count)).ok()?;
    Some(Briefing::new(setting, board).features())
}
