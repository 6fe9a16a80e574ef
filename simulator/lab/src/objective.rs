//! iSnork as tournaments and the tuner see it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Instant;

use creatures::{Board, Species};
use isnork_dive::{Dive, DiveError, RULES_VERSION};
use isnork_files::Format;
use isnork_snorkeler::{Briefing, Setting, Shortage, Strategy};
use isnork_tournament::{
    Aftermath, Candidate, Description, FolderFilter, Goal, HomeFile, Objective, Outcome, Played,
    Scenario, Terms, Trial, shell_quote,
};

use crate::{Error, Lab, PlayerKind, failure, home, losses};

const COLUMNS: [&str; 5] = ["stranded", "earned", "danger", "rescue", "never_found"];
const AUDITED_DIVES: usize = 3;

/// The definitions that reports give for the measure, the columns and the causes of loss.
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
        let rules = self.list(|setting| setting.rules().to_string());
        let mut description = Description::new("iSnork", Goal::Raise, self.scenarios())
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
            .fact(
                "rescue penalty",
                self.list(|setting| setting.rescue_penalty().to_string()),
            )
            .fact("mute", self.muted)
            .fact("rules version", RULES_VERSION);
        (description.causes, description.item) = (losses::causes(), "species".to_owned());
        description.floor = Some(-1.0);
        for strategy in self.registry.iter() {
            description = description.revision(strategy.name(), strategy.revision());
        }
        if self.commands_name_files() {
            description.directory = std::env::current_dir()
                .ok()
                .map(|it| it.display().to_string());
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
                Err(Error::Dive(DiveError::Snorkeler { fault, .. })) if fault.is::<Shortage>() => {
                    return Trial::aborted(format!("cannot play `{}`: {fault}", candidate.label));
                }
                played => played.unwrap_or_else(|error| failed(&error)),
            };
            outcomes.push(outcome.seconds(start.elapsed().as_secs_f64()));
        }
        Trial::new(outcomes).weight(dive.ceiling().to_f64())
    }

    fn is_repeatable(&self, candidate: &Candidate) -> bool {
        (self.strategy(candidate).ok()).is_none_or(|it| it.is_repeatable())
    }

    fn record(&self, candidate: &Candidate, scenario: usize, seed: u64) -> Option<(String, f64)> {
        let directory = std::env::current_dir().ok();
        let filter = FolderFilter::new(directory.as_deref(), candidate);
        let recorded = self.recorded(candidate, scenario, seed, |text| filter.message(text));
        let (page, outcome) = recorded.ok()?;
        Some((page, outcome.score.to_f64()))
    }

    fn command(&self, candidate: &Candidate, scenario: usize, seed: u64) -> String {
        self.dive_command(candidate, scenario, seed, false)
    }

    fn home_command(&self, candidate: &Candidate, scenario: usize, seed: u64) -> String {
        self.dive_command(candidate, scenario, seed, true)
    }

    fn home_files(&self, candidate: &Candidate, scenario: usize) -> Vec<HomeFile> {
        let board = self.board_file(scenario).cloned();
        board
            .into_iter()
            .chain(home::space_file(candidate))
            .collect()
    }

    /// Snorkelers that share a process could pass each other more than letters.
    fn audit(&self, dives: &[Played]) -> Option<String> {
        let mut dives = Vec::from_iter(
            dives
                .iter()
                .filter(|it| self.suite.scenario(it.scenario).1.n() > 1),
        );
        dives.dedup_by_key(|it| (it.scenario, it.seed));
        let usual = self.strategy(dives.first()?.candidate).ok()?;
        let apart = match usual.apart()? {
            Ok(apart) => apart,
            Err(fault) => {
                return Some(format!(
                    "could not be checked in separate processes: {fault}"
                ));
            }
        };
        dives.into_iter().take(AUDITED_DIVES).find_map(|played| {
            let Played { candidate, scenario, seed, value } = *played;
            let dive = self.for_candidate(self.prepare(scenario, seed).ok()?, candidate);
            let score = |strategy: &dyn Strategy| {
                let team = strategy.team(dive.briefing(), &self.values(candidate, dive.briefing()));
                dive.play(&team).map(|it| it.score.to_f64())
            };
            let now = match score(&*apart) {
                Ok(now) if now == value => return None,
                Ok(now) => format!("scores {now}"),
                Err(error) => format!("fails ({error})"),
            };
            let reason = match score(&**usual) {
                Ok(again) if again == value => "Its snorkelers seem to share more than the iSnork carries",
                _ => "It does not repeat its dives in one process either, so that shows no sharing",
            };
            Some(format!(
                "plays differently in separate processes: a dive that scored {value} then {now}. {reason}. To see it:\n  {} --separate-processes",
                self.command(candidate, scenario, seed)
            ))
        })
    }
}

impl Lab {
    /// For use `at_home`, it names none of this machine's folders.
    fn dive_command(
        &self,
        candidate: &Candidate,
        scenario: usize,
        seed: u64,
        at_home: bool,
    ) -> String {
        let local = |path: &str| match Path::new(path).file_name().filter(|_| at_home) {
            Some(name) => name.to_string_lossy().into_owned(),
            None => path.to_owned(),
        };
        let (named, setting) = self.suite.scenario(scenario);
        let (d, r, n, rules) = (setting.d(), setting.r(), setting.n(), setting.rules());
        let source = if at_home && let Some(file) = self.board_file(scenario) {
            file.name.clone()
        } else {
            local(&named.source)
        };
        let source = if source.starts_with('-') {
            format!("./{source}")
        } else {
            source
        };
        let mut command = format!(
            "{} dive --board {} -d {d} -r {r} -n {n} --rules {rules} --strategy {} --seed {seed}",
            shell_quote(&local(&self.program)),
            shell_quote(&source),
            shell_quote(&candidate.strategy),
        );
        if setting.rescue_penalty() != Setting::DEFAULT_RESCUE_PENALTY {
            command += &format!(" --rescue-penalty {}", setting.rescue_penalty());
        }
        if self.mutes(candidate) {
            command += " --mute";
        }
        command.extend(
            self.player(candidate)
                .filter(|_| !at_home)
                .map(|it| it.local_options.as_str()),
        );
        if at_home && let Some(file) = home::space_file(candidate) {
            command += &format!(" --space {}", file.name);
        }
        command += &self.dive_options;
        // `dive` starts from this rule set's defaults, which need not be the candidate's.
        let defaults = self
            .strategy(candidate)
            .map(|strategy| strategy.parameters(rules).defaults());
        // Only cases need the dive's own counts, and they cost its whole ocean.
        let briefing = match candidate.values.cases() {
            [] => Briefing::new(setting, named.board.clone()),
            _ => Dive::new(&named.board, setting, seed).briefing().clone(),
        };
        for (parameter, value) in self.values(candidate, &briefing).iter() {
            if !defaults
                .as_ref()
                .is_ok_and(|defaults| defaults.get(&parameter.name) == Some(value))
            {
                command += &format!(
                    " --set {}",
                    shell_quote(&format!("{}={value}", parameter.name))
                );
            }
        }
        command
    }

    /// A failure has its aftermath, unless it is the machine's.
    fn outcome(
        &self,
        candidate: &Candidate,
        dive: &Dive,
        scenario: usize,
    ) -> Result<Outcome, Error> {
        let ending = dive.play_out(&self.team(candidate, dive)?, None)?;
        let stored = |played: &isnork_dive::Outcome| {
            let points = [
                played.earned,
                played.danger,
                played.rescue,
                played.never_found,
            ];
            let columns = [played.stranded as f64]
                .into_iter()
                .chain(points.map(|it| it.to_f64()));
            let mut outcome = Outcome::new(played.score.to_f64()).columns(columns);
            outcome.losses = losses::pooled(played, self.species_in(scenario));
            outcome
        };
        let played_out = stored(&ending.outcome);
        let Some(failure) = ending.failure else {
            return Ok(played_out);
        };
        if matches!(&failure.error, DiveError::Snorkeler { fault, .. } if fault.is::<Shortage>()) {
            return Err(failure.error.into());
        }

        let so_far = stored(&failure.outcome_so_far);
        let mut failed = Outcome::failed(failure::message(&failure));
        failed.aftermath = Some(Box::new(Aftermath { played_out, so_far }));
        Ok(failed)
    }

    fn species_in(&self, scenario: usize) -> &BTreeMap<u16, String> {
        &self.named_species[scenario / self.suite.settings().len()]
    }

    fn scenarios(&self) -> impl Iterator<Item = Scenario> {
        let settings = self.suite.settings();
        self.suite
            .scenarios()
            .enumerate()
            .map(move |(index, (named, setting))| {
                let (board, rules, d, r, n) = (
                    &named.name,
                    setting.rules(),
                    setting.d(),
                    setting.r(),
                    setting.n(),
                );
                let mut scenario = Scenario::new(format!("{board} {rules} d={d} r={r} n={n}"))
                    .setting("board", board)
                    .setting("rules", rules)
                    .setting("d", d)
                    .setting("r", r)
                    .setting("n", n);
                scenario.features = Briefing::new(setting, named.board.clone()).features();
                scenario.items.clone_from(self.species_in(index));
                if rules.briefs_exact_counts() {
                    let briefed = |count: fn(&Species) -> u32| {
                        let exact = |it: &Species| it.clone().count(count(it), count(it));
                        let board = Board::new(named.board.species().iter().map(exact)).ok()?;
                        Some(Briefing::new(setting, board).features())
                    };
                    let extremes = [briefed(|it| it.min_count), briefed(|it| it.max_count)];
                    scenario.extremes.extend(extremes.into_iter().flatten());
                }
                // Once for each board is enough for a resumed run to notice a change.
                match index % settings.len() {
                    0 => scenario.fact(
                        format!("the board `{board}`"),
                        Format::Csv.write(&named.board),
                    ),
                    _ => scenario,
                }
            })
    }

    /// Whether a command may name a file: a board, the program, or a player's own command.
    fn commands_name_files(&self) -> bool {
        self.suite
            .boards()
            .iter()
            .any(|it| Path::new(&it.source).is_file())
            || self.program.contains(std::path::is_separator)
            || !self.players.is_empty()
            || self
                .registry
                .iter()
                .any(|strategy| PlayerKind::of(strategy.name()) != PlayerKind::Registered)
    }

    /// The different values that the settings have for something.
    fn list(&self, part: impl Fn(&Setting) -> String) -> String {
        let values: BTreeSet<_> = self.suite.settings().iter().map(part).collect();
        Vec::from_iter(values).join(", ")
    }
}
