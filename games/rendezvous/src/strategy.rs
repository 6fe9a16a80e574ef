use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use isnork_parameters::{Space, Values};
use isnork_tournament::Candidate;

use crate::{Error, Game, Player, Setting};

/// A function that makes a fresh player on each call, for the Friends of one game.
pub(crate) type PlayerMaker = Box<dyn Fn() -> Box<dyn Player>>;

/// A function that prepares a strategy for one game, from its parameter values and the setting.
type Factory = dyn Fn(&Values, &Setting) -> PlayerMaker + Send + Sync;

/// A named way to play, with a value for each of its parameters. Clones are cheap.
#[derive(Clone)]
pub struct Strategy {
    name: String,
    summary: String,
    values: Values,
    factory: Arc<Factory>,
}

impl Strategy {
    /// A strategy of your own. `player` runs once a game, and each Friend gets a clone.
    pub fn new<P: Player + Clone + 'static>(
        name: impl Into<String>,
        parameters: Space,
        player: impl Fn(&Values, &Setting) -> P + Send + Sync + 'static,
    ) -> Self {
        Self {
            name: name.into(),
            summary: String::new(),
            values: parameters.defaults(),
            factory: Arc::new(move |values, setting| {
                let player = player(values, setting);
                Box::new(move || Box::new(player.clone()))
            }),
        }
    }

    /// Says what the strategy does, in a line.
    #[must_use]
    pub fn with_summary(mut self, summary: impl Into<String>) -> Self {
        self.summary = summary.into();
        self
    }

    /// Takes these values and cases, each of which must suit the parameter of its name.
    pub fn with_values(mut self, values: &Values) -> Result<Self, Error> {
        for (parameter, value) in values.iter() {
            self.values.set_value(&parameter.name, value.clone())?;
        }
        for case in values.cases() {
            self.values = self.values.with_case(case.clone())?;
        }
        Ok(self)
    }

    /// Sets one parameter from `NAME=VALUE`.
    pub fn with(mut self, assignment: &str) -> Result<Self, Error> {
        self.values.assign(assignment)?;
        Ok(self)
    }

    /// The name that commands know it by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What it does, in a line.
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// Its parameters and their current values.
    pub fn values(&self) -> &Values {
        &self.values
    }

    /// The strategy as a tournament's entry or the tuner's start.
    pub fn candidate(&self) -> Candidate {
        Candidate::new(&self.name, self.values.clone())
    }

    /// A single game: this strategy plays every Friend.
    pub fn game(&self, setting: Setting, seed: u64) -> Game {
        let make_player = self.player_maker(&setting);
        Game::new(setting, seed, |_| make_player())
    }

    /// One player, for games that you seat yourself.
    pub fn player(&self, setting: &Setting) -> Box<dyn Player> {
        self.player_maker(setting)()
    }

    /// Prepares the strategy for one game, and returns the function that makes its players.
    pub(crate) fn player_maker(&self, setting: &Setting) -> PlayerMaker {
        (self.factory)(&self.resolved(setting).values, setting)
    }

    /// The strategy with flat values, as it plays in this setting.
    pub(crate) fn resolved(&self, setting: &Setting) -> Self {
        Self {
            values: self.values.resolve(&setting.features()),
            ..self.clone()
        }
    }

    /// Replaces the strategy's defaults with the values in the text of a built-in parameter file.
    pub(crate) fn with_defaults(mut self, file_text: &str) -> Self {
        let space = self.values.space();
        let values = space.parse(file_text).expect("built-in values are valid");
        self.values = space.with_defaults(&values).defaults();
        self
    }
}

/// Reads a built-in strategy's name, and any `:NAME=VALUE` after it.
impl FromStr for Strategy {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut parts = text.split(':');
        let mut strategy = Strategy::builtin(parts.next().unwrap_or_default())?;
        for assignment in parts {
            strategy = strategy.with(assignment)?;
        }
        Ok(strategy)
    }
}

/// The name, and `:NAME=VALUE` for each value that is not the default.
impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)?;
        for assignment in self.values.assignments() {
            write!(f, ":{assignment}")?;
        }
        Ok(())
    }
}

impl fmt::Debug for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
