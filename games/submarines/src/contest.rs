//! Presents the game as an [`Objective`], so that tournaments and the tuner can score crews.

use isnork_tournament::{
    self as tournament, Candidate, Description, Goal, Objective, Scenario, Terms, Trial,
};

use crate::{Crew, Direct, Error, Match, Outcome, Replay, Rules, game::check_loss};

/// An objective that scores a crew by the fraction of its matches that it wins.
///
/// The crew under test operates one submarine, and the seed decides which. A fixed opponent crew
/// operates all the other submarines.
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
    matchups: Vec<Matchup>,
    /// The program to name in the command that repeats a match, if it is not `isnork`.
    program: Option<String>,
}

/// One scenario of a contest: an opponent, and the conditions of the matches against it.
#[derive(Clone, Debug)]
struct Matchup {
    opponent: Crew,
    rules: Rules,
    /// The probability that a station misses a frame.
    loss: f64,
}

impl Contest {
    /// Creates a contest with no scenarios. Add them with [`Contest::against`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the executable's name in the `submarines play` command lines that reports print so that
    /// the reader can repeat a match. The default is `isnork`.
    #[must_use]
    pub fn with_program(mut self, program: impl Into<String>) -> Self {
        self.program = Some(program.into());
        self
    }

    /// Adds a scenario: matches against `opponent` under `rules`, in which each station misses each
    /// frame with the probability `loss`. Returns an error unless `loss` is from 0 to 1.
    pub fn against(mut self, opponent: Crew, rules: Rules, loss: f64) -> Result<Self, Error> {
        self.matchups.push(Matchup {
            opponent,
            rules,
            loss: check_loss(loss)?,
        });
        Ok(self)
    }
}

impl Matchup {
    /// Returns the number of the submarine that the candidate operates in the match with this seed.
    fn seat(&self, seed: u64) -> u8 {
        (seed % u64::from(self.rules.submarines())) as u8
    }

    /// Creates the match with this seed between the candidate and the opponent.
    fn set_up(
        &self,
        candidate: &Candidate,
        seed: u64,
    ) -> Result<Match, Box<dyn std::error::Error>> {
        let mut crews = vec![self.opponent.clone(); self.rules.submarines().into()];
        let crew: Crew = candidate.strategy.parse()?;
        crews[usize::from(self.seat(seed))] = crew.with_values(&candidate.values)?;
        Ok(Match::new(self.rules, seed, &crews).with_loss(self.loss)?)
    }

    /// Plays one match. The outcome's value is 1 if the candidate won, and otherwise 0.
    fn play(
        &self,
        candidate: &Candidate,
        seed: u64,
    ) -> Result<tournament::Outcome, Box<dyn std::error::Error>> {
        candidate.announce();
        let mut game = self.set_up(candidate, seed)?;
        let outcome = game.play();

        let won = outcome == Outcome::Winner(self.seat(seed));
        let drawn = !matches!(outcome, Outcome::Winner(_));
        let lost = !won && !drawn;
        let columns = [drawn.into(), lost.into(), game.turns_played().into()];
        Ok(tournament::Outcome::new(won.into()).columns(columns))
    }

    /// Describes this opponent and these rules as a tournament scenario, for reports. A stored run
    /// can be resumed only if the details that are added with `fact` are unchanged.
    fn scenario(&self) -> Scenario {
        let rules = self.rules;
        let opponent = self.opponent.name();
        let mut label = format!("against {} {opponent}", rules.submarines() - 1);
        if self.loss > 0.0 {
            label += &format!(", loss {}", self.loss);
        }

        let mut scenario = Scenario::new(label)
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
            self.matchups.iter().map(Matchup::scenario),
        )
        .terms(Terms::new("hunt", "won", "win rate"))
        .at_least(0.0)
        .at_most(1.0)
        .columns(["drawn", "lost", "turns"])
        .meanings(&[
            (
                "win rate",
                "The fraction of hunts won. A draw is not a win.",
            ),
            ("drawn", "The fraction of hunts that ended in a draw."),
            ("lost", "The fraction of hunts that a rival won."),
            ("turns", "The number of turns that a hunt lasted."),
        ])
        .feature_meanings(&[
            ("submarines", "The number of submarines in the match."),
            ("loss", "The probability that a station misses a frame."),
            ("copies", "The number of times that each frame is sent."),
            (
                "turns",
                "The number of turns after which the match is a draw.",
            ),
        ])
    }

    fn evaluate(&self, candidates: &[Candidate], scenario: usize, seed: u64) -> Trial {
        let play = |candidate| {
            let played = self.matchups[scenario].play(candidate, seed);
            played.unwrap_or_else(|error| tournament::Outcome::failed(error.to_string()))
        };
        Trial::new(candidates.iter().map(play).collect())
    }

    fn record(&self, candidate: &Candidate, scenario: usize, seed: u64) -> Option<(String, f64)> {
        let matchup = &self.matchups[scenario];
        let seat = matchup.seat(seed);
        let mut game = matchup.set_up(candidate, seed).ok()?;
        let mut crews = vec![matchup.opponent.name(); matchup.rules.submarines().into()];
        crews[usize::from(seat)] = &candidate.label;

        let mut replay = Replay::new(&game, crews);
        replay.fact(format!("seed {seed}"));
        while game.outcome().is_none() {
            let sent = game.play_turn(&mut Direct);
            replay.record(&game, &sent);
        }

        let won = game.outcome()? == Outcome::Winner(seat);
        Some((replay.page(), won.into()))
    }

    /// Returns the `submarines play` command that repeats one match. The command gives the opponent
    /// its default parameters, even if the scenario's opponent has others.
    fn command(&self, candidate: &Candidate, scenario: usize, seed: u64) -> String {
        let matchup = &self.matchups[scenario];
        let Matchup {
            opponent,
            rules,
            loss,
        } = matchup;
        let submarines = rules.submarines();
        let seat = matchup.seat(seed);
        let mut crews = vec![opponent.name(); submarines.into()];
        crews[usize::from(seat)] = &candidate.strategy;
        let crews = crews.join(",");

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
        for assignment in &assignments {
            command += &format!(" --set {}", tournament::shell_quote(assignment));
        }
        command
    }
}
