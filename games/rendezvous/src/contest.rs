use std::time::Instant;

use isnork_tournament::{
    Candidate, Description, Goal, Objective, Outcome, Scenario, Terms, Trial, shell_quote,
};

use crate::{Error, Lineup, RULES_VERSION, Replay, Setting, Strategy};

/// What is averaged over games. Lower is better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Measure {
    /// Rounds. The longest games count most, so an interval holds only once the sample has its
    /// share of those that are cut off.
    Rounds,
    /// The natural logarithm of the rounds, so that saving a tenth counts the same in any setting.
    #[default]
    LogRounds,
}

/// The game as an objective for tournaments and the tuner: each setting under each line-up.
#[derive(Clone, Debug)]
pub struct Contest {
    settings: Vec<Setting>,
    lineups: Vec<Lineup>,
    measure: Measure,
    own_strategies: Vec<Strategy>,
    program: Option<String>,
}

impl Contest {
    /// Single games on these settings, measured in log rounds.
    pub fn new(settings: impl IntoIterator<Item = Setting>) -> Self {
        Self {
            settings: settings.into_iter().collect(),
            lineups: vec![Lineup::single()],
            measure: Measure::default(),
            own_strategies: Vec::new(),
            program: None,
        }
    }

    /// Plays each setting under each of these line-ups instead.
    #[must_use]
    pub fn with_lineups(mut self, lineups: impl IntoIterator<Item = Lineup>) -> Self {
        self.lineups = lineups.into_iter().collect();
        self
    }

    /// Sets what is averaged.
    #[must_use]
    pub fn with_measure(mut self, measure: Measure) -> Self {
        self.measure = measure;
        self
    }

    /// Lets candidates name a strategy of your own, besides the built-in ones.
    #[must_use]
    pub fn with_strategy(mut self, strategy: Strategy) -> Self {
        self.own_strategies.push(strategy);
        self
    }

    /// Names the program whose `rendezvous play` command repeats a game. By default it is `isnork`.
    #[must_use]
    pub fn with_program(mut self, program: impl Into<String>) -> Self {
        self.program = Some(program.into());
        self
    }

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

    fn strategy(&self, candidate: &Candidate) -> Result<Strategy, Error> {
        let name = &candidate.strategy;
        let strategy = match self.own_strategies.iter().find(|own| own.name() == name) {
            Some(own) => own.clone(),
            None => Strategy::builtin(name)?,
        };
        strategy.with_values(&candidate.values)
    }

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

    fn measured(&self, outcome: crate::Outcome) -> Outcome {
        let rounds = f64::from(outcome.rounds);
        let cut_off = f64::from(!outcome.finished);
        match self.measure {
            Measure::Rounds => Outcome::new(rounds).columns([cut_off]),
            // A lone Friend needs no round at all.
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
