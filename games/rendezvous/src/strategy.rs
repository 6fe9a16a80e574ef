use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use isnork_parameters::{Space, Values};
use isnork_tournament::Candidate;

use crate::{Error, Game, Player, Setting};

/// Makes the players of one game.
pub(crate) type Players = Box<dyn Fn() -> Box<dyn Player>>;
type Factory = dyn Fn(&Values, &Setting) -> Players + Send + Sync;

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
        self.values = (values.cases().iter().cloned()).try_fold(self.values, Values::with_case)?;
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
        let players = self.players(&setting);
        Game::new(setting, seed, |_| players())
    }

    /// One player, for games that you seat yourself.
    pub fn player(&self, setting: &Setting) -> Box<dyn Player> {
        self.players(setting)()
    }

    pub(crate) fn players(&self, setting: &Setting) -> Players {
        (self.factory)(&self.resolved(setting).values, setting)
    }

    /// The strategy with flat values, as it plays in this setting.
    pub(crate) fn resolved(&self, setting: &Setting) -> Self {
        Self {
            values: self.values.resolve(&setting.features()),
            ..self.clone()
        }
    }

    /// Makes the values in a built-in parameter file the defaults.
    pub(crate) fn with_defaults(mut self, file: &str) -> Self {
        let space = self.values.space();
        let values = space.parse(file).expect("built-in values are valid");
        self.values = space.with_defaults(&values).defaults();
        self
    }
}

/// Reads a built-in strategy's name, and any `:NAME=VALUE` after it.
impl FromStr for Strategy {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let mut parts = text.split(':');
        let strategy = Strategy::builtin(parts.next().unwrap_or_default())?;
        parts.try_fold(strategy, Strategy::with)
    }
}

/// The name, and `:NAME=VALUE` for each value that is not the default.
impl fmt::Display for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.name)?;
        let assignments = self.values.assignments();
        assignments.iter().try_for_each(|set| write!(f, ":{set}"))
    }
}

impl fmt::Debug for Strategy {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
