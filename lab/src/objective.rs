//! iSnork as tournaments and the tuner see it.

use std::collections::BTreeSet;
use std::time::Instant;

use creatures::{Board, Species};
use isnork_dive::{Dive, DiveError, RULES_VERSION};
use isnork_files::Format;
use isnork_snorkeler::{Briefing, Setting, Shortage};
use isnork_tournament::{
    Candidate, Description, Goal, Objective, Outcome, Scenario, Terms, Trial, shell_quote,
};

use crate::{Error, Lab};

const COLUMNS: [&str; 5] = ["stranded", "earned", "danger", "rescue", "never_found"];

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
            .resolving_cases()
            .fact("rules", rules)
            .fact(
                "rescue penalty",
                self.list(|setting| setting.rescue_penalty().to_string()),
            )
            .fact("mute", self.muted)
            .fact("rules version", RULES_VERSION);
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
            let outcome = match self.outcome(candidate, &dive) {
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
        let (page, outcome) = self.recorded(candidate, scenario, seed).ok()?;
        Some((page, outcome.score.to_f64()))
    }

    fn command(&self, candidate: &Candidate, scenario: usize, seed: u64) -> String {
        let (named, setting) = self.suite.scenario(scenario);
        let (d, r, n, rules) = (setting.d(), setting.r(), setting.n(), setting.rules());
        let source = if named.source.starts_with('-') {
            format!("./{}", named.source)
        } else {
            named.source.clone()
        };
        let mut command = format!(
            "{} dive --board {} -d {d} -r {r} -n {n} --rules {rules} --strategy {} --seed {seed}",
            shell_quote(&self.program),
            shell_quote(&source),
            shell_quote(&candidate.strategy),
        );
        if setting.rescue_penalty() != Setting::DEFAULT_RESCUE_PENALTY {
            command += &format!(" --rescue-penalty {}", setting.rescue_penalty());
        }
        if self.mutes(candidate) {
            command += " --mute";
        }
        command += self
            .folder_of(candidate)
            .map_or(&self.dive_options, |(_, own)| own);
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
}

impl Lab {
    fn outcome(&self, candidate: &Candidate, dive: &Dive) -> Result<Outcome, Error> {
        let played = dive.play(&self.team(candidate, dive)?)?;
        let points = [
            played.earned,
            played.danger,
            played.rescue,
            played.never_found,
        ]
        .map(|points| points.to_f64());
        Ok(Outcome::new(played.score.to_f64())
            .columns([played.stranded as f64].into_iter().chain(points)))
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
            .any(|it| std::path::Path::new(&it.source).is_file())
            || self.program.contains(std::path::is_separator)
            || !self.folders.is_empty()
            || self.registry.iter().any(|it| it.name().contains(':'))
    }

    /// The different values that the settings have for something.
    fn list(&self, part: impl Fn(&Setting) -> String) -> String {
        let values: BTreeSet<_> = self.suite.settings().iter().map(part).collect();
        Vec::from_iter(values).join(", ")
    }
}
