//! The adapter that lets tournaments and the tuner play this game.

use std::time::Instant;

use isnork_tournament::{
    Candidate, Description, Goal, Objective, Outcome, Scenario, Terms, Trial, shell_quote,
};

use crate::{Error, Lineup, RULES_VERSION, Replay, Setting, Strategy};

/// The figure that is averaged over games to score a strategy. Lower is better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Measure {
    /// The number of rounds. Rare games that are cut off can dominate the mean, so its confidence
    /// interval is reliable only if the sample is large enough to include such games.
    Rounds,
    /// The natural logarithm of the number of rounds. Saving 10% of the rounds then counts the
    /// same in short games as in long games.
    #[default]
    LogRounds,
}

/// The game as an [`Objective`] for tournaments and the tuner.
///
/// A contest has one scenario for each combination of a [`Setting`] and a [`Lineup`].
#[derive(Clone, Debug)]
pub struct Contest {
    settings: Vec<Setting>,
    lineups: Vec<Lineup>,
    measure: Measure,
    own_strategies: Vec<Strategy>,
    program: Option<String>,
}

impl Contest {
    /// Creates a contest on these settings. By default the tested strategy plays every Friend,
    /// and games are scored by [`Measure::LogRounds`].
    pub fn new(settings: impl IntoIterator<Item = Setting>) -> Self {
        Self {
            settings: settings.into_iter().collect(),
            lineups: vec![Lineup::single()],
            measure: Measure::default(),
            own_strategies: Vec::new(),
            program: None,
        }
    }

    /// Replaces the contest's line-ups. Every setting is played under each line-up.
    #[must_use]
    pub fn with_lineups(mut self, lineups: impl IntoIterator<Item = Lineup>) -> Self {
        self.lineups = lineups.into_iter().collect();
        self
    }

    /// Sets the figure that is averaged over games.
    #[must_use]
    pub fn with_measure(mut self, measure: Measure) -> Self {
        self.measure = measure;
        self
    }

    /// Registers a strategy of your own, so that candidates can refer to it by name. The built-in
    /// strategies need no registration.
    #[must_use]
    pub fn with_strategy(mut self, strategy: Strategy) -> Self {
        self.own_strategies.push(strategy);
        self
    }

    /// Sets the executable's name in the `rendezvous play` command lines that reports print so that
    /// the reader can repeat a game. The default is `isnork`.
    #[must_use]
    pub fn with_program(mut self, program: impl Into<String>) -> Self {
        self.program = Some(program.into());
        self
    }

    /// Returns the setting and the line-up of a scenario. The scenarios run through all the
    /// settings under the first line-up, then under the second, and so on.
    fn scenario(&self, index: usize) -> (Setting, &Lineup) {
        let count = self.settings.len();
        (self.settings[index % count], &self.lineups[index / count])
    }

    fn describe_scenario(&self, index: usize) -> Scenario {
        let (setting, lineup) = self.scenario(index);
        let kind = if lineup.pool().is_empty() {
            "single".to_owned()
        } else if lineup.own_share() == 0.0 {
            "mixed".to_owned()
        } else {
            format!("mixed {}", lineup.own_share())
        };

        // A resumed run is compared with the stored one by these settings and facts, so their
        // names and their formatting must not change.
        let mut scenario = Scenario::new(format!("{setting} {kind}"))
            .setting("board", format!("{}x{}", setting.width(), setting.height()))
            .setting("n", setting.friends())
            .setting("lineup", kind)
            .fact("--carried-traces", setting.carried_traces())
            .fact("--trace-life", format!("{:?}", setting.trace_life()))
            .fact("--cutoff", setting.cutoff())
            .fact("--with", format!("{:?}", lineup.pool()));
        scenario.features = setting.features();
        scenario
    }

    /// Returns the strategy that a candidate names, with the candidate's values. A registered
    /// strategy takes precedence over a built-in strategy of the same name.
    fn strategy(&self, candidate: &Candidate) -> Result<Strategy, Error> {
        let name = &candidate.strategy;
        let strategy = match self.own_strategies.iter().find(|own| own.name() == name) {
            Some(own) => own.clone(),
            None => Strategy::builtin(name)?,
        };
        strategy.with_values(&candidate.values)
    }

    /// Plays and times one game.
    fn play(&self, candidate: &Candidate, scenario: usize, seed: u64) -> Outcome {
        let strategy = match self.strategy(candidate) {
            Ok(strategy) => strategy,
            Err(error) => return Outcome::failed(error.to_string()),
        };
        let (setting, lineup) = self.scenario(scenario);

        candidate.announce();
        let started = Instant::now();
        let outcome = lineup.game(&strategy, setting, seed).finish();
        self.measured(outcome)
            .seconds(started.elapsed().as_secs_f64())
    }

    /// Converts a game's outcome to the value and the extra columns that a tournament stores.
    fn measured(&self, outcome: crate::Outcome) -> Outcome {
        let rounds = f64::from(outcome.rounds);
        let cut_off = f64::from(!outcome.finished);
        match self.measure {
            Measure::Rounds => Outcome::new(rounds).columns([cut_off]),
            // A game with one Friend takes 0 rounds, and 0 has no logarithm.
            Measure::LogRounds => {
                Outcome::new(libm::log(rounds.max(1.0))).columns([rounds, cut_off])
            }
        }
    }
}

impl Objective for Contest {
    fn describe(&self) -> Description {
        let count = self.settings.len() * self.lineups.len();
        let scenarios = (0..count).map(|index| self.describe_scenario(index));
        let (value, measure, columns): (_, _, &[&str]) = match self.measure {
            Measure::Rounds => ("rounds", "mean rounds", &["cut_off"]),
            Measure::LogRounds => ("log_rounds", "mean log rounds", &["rounds", "cut_off"]),
        };
        Description::new("Rendezvous", Goal::Lower, scenarios)
            .terms(Terms::new("game", value, measure))
            .at_least(0.0)
            .columns(columns.iter().copied())
            .meanings(&[
                (
                    "mean log rounds",
                    "The mean of the natural logarithm of the number of rounds. A difference of \
                     0.1 is about 10% more or fewer rounds.",
                ),
                (
                    "cut_off",
                    "The fraction of games that were stopped at the limit on rounds.",
                ),
            ])
            .feature_meanings(&[
                ("width", "The width of the board, in cells."),
                ("height", "The height of the board, in cells."),
                ("n", "The number of Friends."),
                ("density", "The number of Friends per cell."),
            ])
            .fact("--measure", value)
            .fact("the rules' version", RULES_VERSION)
    }

    fn evaluate(&self, candidates: &[Candidate], scenario: usize, seed: u64) -> Trial {
        let play = |candidate| self.play(candidate, scenario, seed);
        Trial::new(candidates.iter().map(play).collect())
    }

    fn record(&self, candidate: &Candidate, scenario: usize, seed: u64) -> Option<(String, f64)> {
        let strategy = self.strategy(candidate).ok()?;
        let (setting, lineup) = self.scenario(scenario);
        let seats = lineup.seats(&strategy, &setting, seed);
        let names = seats.iter().map(|seat| seat.name().to_owned()).collect();

        let mut game = lineup.game(&strategy, setting, seed);
        let replay = Replay::record(&mut game, names).ok()?;
        let page = replay.page([candidate.label.clone(), format!("seed {seed}")]);
        Some((page, self.measured(game.outcome()).value?))
    }

    fn command(&self, candidate: &Candidate, scenario: usize, seed: u64) -> String {
        let (setting, lineup) = self.scenario(scenario);
        let mut command = format!(
            "{} rendezvous play --width {} --height {} -n {} --seed {seed}",
            shell_quote(self.program.as_deref().unwrap_or("isnork")),
            setting.width(),
            setting.height(),
            setting.friends(),
        );
        if setting.carried_traces() {
            command += " --carried-traces";
        }

        let mut option = |name: &str, value: &dyn ToString| {
            command += &format!(" --{name} {}", shell_quote(&value.to_string()));
        };
        option("strategy", &candidate.strategy);
        for assignment in candidate.values.assignments() {
            option("set", &assignment);
        }
        for other in lineup.pool() {
            option("with", &other.resolved(&setting));
        }
        if !lineup.pool().is_empty() && lineup.own_share() > 0.0 {
            option("own-share", &lineup.own_share());
        }
        if let Some(life) = setting.trace_life() {
            option("trace-life", &life);
        }
        if setting.cutoff() != Setting::CUTOFF_PER_CELL * setting.cells() as u32 {
            option("cutoff", &setting.cutoff());
        }
        command
    }
}
