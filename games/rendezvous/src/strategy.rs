//! Strategies: named, parameterised ways of making the players of a game.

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

/// A named way to play, with a value for each of its parameters.
///
/// A strategy makes a separate [`Player`] for each Friend that it controls. Cloning a strategy is
/// cheap.
#[derive(Clone)]
pub struct Strategy {
    name: String,
    summary: String,
    values: Values,
    factory: Arc<Factory>,
}

impl Strategy {
    /// Creates a strategy of your own, with its parameters at their defaults.
    ///
    /// `player` is called once per game, and each Friend gets a clone of the player that it
    /// returns.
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

    /// Sets the one-line description of the strategy.
    #[must_use]
    pub fn with_summary(mut self, summary: impl Into<String>) -> Self {
        self.summary = summary.into();
        self
    }

    /// Copies `values` into the strategy's parameters, matching them by name. Any cases (values
    /// that apply only in some settings) are copied too.
    ///
    /// # Errors
    /// Fails if the strategy has no parameter of some name, or if a value is not allowed.
    pub fn with_values(mut self, values: &Values) -> Result<Self, Error> {
        for (parameter, value) in values.iter() {
            self.values.set_value(&parameter.name, value.clone())?;
        }
        for case in values.cases() {
            self.values = self.values.with_case(case.clone())?;
        }
        Ok(self)
    }

    /// Sets one parameter from text of the form `NAME=VALUE`.
    pub fn with(mut self, assignment: &str) -> Result<Self, Error> {
        self.values.assign(assignment)?;
        Ok(self)
    }

    /// Returns the name by which commands and tournament entries refer to the strategy.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the one-line description of the strategy.
    pub fn summary(&self) -> &str {
        &self.summary
    }

    /// Returns the strategy's parameters with their current values.
    pub fn values(&self) -> &Values {
        &self.values
    }

    /// Returns the strategy's name and values as a [`Candidate`], which can enter a tournament or
    /// be the tuner's starting point.
    pub fn candidate(&self) -> Candidate {
        Candidate::new(&self.name, self.values.clone())
    }

    /// Starts a game in which this strategy plays every Friend.
    pub fn game(&self, setting: Setting, seed: u64) -> Game {
        let make_player = self.player_maker(&setting);
        Game::new(setting, seed, |_| make_player())
    }

    /// Makes the player for one Friend, for use with [`Game::new`] or [`Game::with_starts`].
    pub fn player(&self, setting: &Setting) -> Box<dyn Player> {
        self.player_maker(setting)()
    }

    /// Prepares the strategy for one game, and returns the function that makes its players.
    pub(crate) fn player_maker(&self, setting: &Setting) -> PlayerMaker {
        (self.factory)(&self.resolved(setting).values, setting)
    }

    /// Returns a copy of the strategy with the parameter values that apply in `setting`.
    /// Conditional values (the cases of a parameter file) are applied if they match, and are then
    /// removed.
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

/// Parses the name of a built-in strategy, followed by any number of `:NAME=VALUE` assignments.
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

/// Writes the strategy's name, followed by `:NAME=VALUE` for each value that is not the default.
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
