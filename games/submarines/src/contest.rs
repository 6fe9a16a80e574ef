//! The game as an objective, for tournaments and the tuner.

use isnork_tournament::{
    self as tournament, Candidate, Description, Goal, Objective, Scenario, Terms, Trial,
};

use crate::{Crew, Direct, Error, Match, Outcome, Replay, Rules, game::check_loss};

/// Scores a crew by the share of matches that it wins. It mans one submarine, a different one
/// from seed to seed, and a fixed opponent mans all the others.
///
/// ```
/// use isnork_submarines::{Contest, Crew, Rules};
/// use isnork_tournament::{Candidate, Tournament};
///
/// let contest = Contest::new().against(Crew::random(), Rules::new(2)?, 0.0)?;
/// let entries = [Crew::random(), Crew::hunter()].map(|crew| Candidate::new(crew.name(), crew.values().clone()));
/// let standings = Tournament::new(&contest, entries.to_vec()).seeds(20).run()?;
/// assert_eq!(standings.entries[0].candidate.label, "hunter");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Contest {
    bouts: Vec<Bout>,
    program: Option<String>,
}

#[derive(Clone, Debug)]
struct Bout {
    opponent: Crew,
    rules: Rules,
    loss: f64,
}

impl Contest {
    /// A contest with no scenarios yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Names the program whose `submarines play` command repeats a game. By default it is `isnork`.
    #[must_use]
    pub fn with_program(mut self, program: impl Into<String>) -> Self {
        self.program = Some(program.into());
        self
    }

    /// Adds a scenario, in which each station misses this share of the frames.
    pub fn against(mut self, opponent: Crew, rules: Rules, loss: f64) -> Result<Self, Error> {
        self.bouts.push(Bout {
            opponent,
            rules,
            loss: check_loss(loss)?,
        });
        Ok(self)
    }
}

impl Bout {
    fn seat(&self, seed: u64) -> u8 {
        (seed % u64::from(self.rules.submarines())) as u8
    }

    fn set_up(
        &self,
        candidate: &Candidate,
        seed: u64,
    ) -> Result<Match, Box<dyn std::error::Error>> {
        let mut crews = vec![self.opponent.clone(); self.rules.submarines().into()];
        crews[usize::from(self.seat(seed))] = candidate
            .strategy
            .parse::<Crew>()?
            .with_values(&candidate.values)?;
        Ok(Match::new(self.rules, seed, &crews).with_loss(self.loss)?)
    }

    fn play(
        &self,
        candidate: &Candidate,
        seed: u64,
    ) -> Result<tournament::Outcome, Box<dyn std::error::Error>> {
        candidate.announce();
        let (seat, mut game) = (self.seat(seed), self.set_up(candidate, seed)?);
        let outcome = game.play();
        let (won, drawn) = (
            outcome == Outcome::Winner(seat),
            !matches!(outcome, Outcome::Winner(_)),
        );
        let columns = [
            drawn.into(),
            (!won && !drawn).into(),
            game.turns_played().into(),
        ];
        Ok(tournament::Outcome::new(won.into()).columns(columns))
    }

    fn scenario(&self) -> Scenario {
        let (rules, opponent) = (self.rules, self.opponent.name());
        let lossy = if self.loss > 0.0 {
            format!(", loss {}", self.loss)
        } else {
            String::new()
        };
        let mut scenario = Scenario::new(format!(
            "against {} {opponent}{lossy}",
            rules.submarines() - 1
        ))
        .setting("opponent", opponent)
        .setting("submarines", rules.submarines())
        .setting("loss", self.loss)
        .fact("--copies", rules.copies())
        .fact("--turns", rules.turns())
        .fact("--sonar-may-rest", rules.sonar_may_rest())
        .fact(
            format!("the parameters of {opponent}"),
            self.opponent.values().to_toml(),
        );
        scenario.features = rules.features(self.loss);
        scenario
    }
}

impl Objective for Contest {
    fn describe(&self) -> Description {
        Description::new(
            "The Hunt for Red Mithuna",
            Goal::Raise,
            self.bouts.iter().map(Bout::scenario),
        )
        .terms(Terms::new("hunt", "won", "win rate"))
        .at_least(0.0)
        .at_most(1.0)
        .columns(["drawn", "lost", "turns"])
    }

    fn evaluate(&self, candidates: &[Candidate], scenario: usize, seed: u64) -> Trial {
        let play = |candidate| {
            let played = self.bouts[scenario].play(candidate, seed);
            played.unwrap_or_else(|error| tournament::Outcome::failed(error.to_string()))
        };
        Trial::new(candidates.iter().map(play).collect())
    }

    fn record(&self, candidate: &Candidate, scenario: usize, seed: u64) -> Option<(String, f64)> {
        let bout = &self.bouts[scenario];
        let (seat, mut game) = (bout.seat(seed), bout.set_up(candidate, seed).ok()?);
        let mut crews = vec![bout.opponent.name(); bout.rules.submarines().into()];
        crews[usize::from(seat)] = &candidate.label;
        let mut replay = Replay::new(&game, crews);
        replay.fact(format!("seed {seed}"));
        while game.outcome().is_none() {
            let sent = game.play_turn(&mut Direct);
            replay.record(&game, &sent);
        }
        Some((
            replay.page(),
            (game.outcome()? == Outcome::Winner(seat)).into(),
        ))
    }

    /// The command gives the opponent its default parameters.
    fn command(&self, candidate: &Candidate, scenario: usize, seed: u64) -> String {
        let bout @ Bout {
            opponent,
            rules,
            loss,
        } = &self.bouts[scenario];
        let (seat, submarines) = (bout.seat(seed), rules.submarines());
        let name = |submarine| {
            if submarine == seat {
                candidate.strategy.as_str()
            } else {
                opponent.name()
            }
        };
        let crews = (0..submarines).map(name).collect::<Vec<_>>().join(",");
        let mut command = format!(
            "{} submarines play --submarines {submarines} --crew {} --seed {seed} --loss {loss} --copies {} --turns {}",
            tournament::shell_quote(self.program.as_deref().unwrap_or("isnork")),
            tournament::shell_quote(&crews),
            rules.copies(),
            rules.turns()
        );
        if rules.sonar_may_rest() {
            command += " --sonar-may-rest";
        }
        let assignments = candidate.values.assignments();
        if !assignments.is_empty() {
            command += &format!(" --set-for {seat}");
        }
        assignments.iter().fold(command, |command, set| {
            format!("{command} --set {}", tournament::shell_quote(set))
        })
    }
}
