//! The [`Strategy`] and [`Snorkeler`] traits, and the [`Team`] that connects them.

use crate::{Action, Briefing, Fault, Note, Printout, Seat, View};
use isnork_parameters::{Space, Values};
use isnork_protocol::Convention;
use scoring::Rules;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

/// A way to play the game, with parameters that can be tuned.
///
/// One strategy value serves many dives on many threads at once. State that changes during a dive
/// belongs in a [`Snorkeler`].
pub trait Strategy: Send + Sync {
    /// Returns the name that identifies this strategy in commands and results.
    fn name(&self) -> &str;

    /// Returns one sentence that says what this strategy does. The default is empty.
    fn description(&self) -> &str {
        ""
    }

    /// Returns this strategy's parameters, with their defaults for the given rule set. By default,
    /// a strategy has no parameters.
    fn parameters(&self, _rules: Rules) -> Space {
        Space::empty()
    }

    /// Returns whether the same seed and parameter values always give the same dive. The default is
    /// `true`.
    ///
    /// If this is `false`, a resumed run does not expect a dive that it plays again to match the
    /// stored result.
    fn is_repeatable(&self) -> bool {
        true
    }

    /// Returns the revision number of this strategy's behaviour. The default is 1.
    ///
    /// Increase the number whenever a change to the code makes the same parameter values play
    /// differently. A run that was started with another revision then cannot be resumed, so results
    /// of the two are never mixed.
    fn revision(&self) -> u32 {
        1
    }

    /// Returns the files on which this strategy's behaviour depends, such as a player's source
    /// code. By default there are none.
    ///
    /// A run cannot be resumed after one of these files has changed.
    fn files(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Returns a version of this strategy that runs each snorkeler in a separate process.
    ///
    /// Only a strategy whose snorkelers share an external process implements this method. Others
    /// return `None`, which is the default. Playing a dive both ways checks that the snorkelers
    /// communicate only through the iSnork.
    fn apart(&self) -> Option<Result<Arc<dyn Strategy>, Fault>> {
        None
    }

    /// Returns a version of this strategy that fails a dive in which it hangs.
    ///
    /// Only a strategy that runs a user's script inside this process implements this method. Others
    /// return `None`, which is the default.
    fn with_time_limits(&self, _limits: TimeLimits) -> Option<Arc<dyn Strategy>> {
        None
    }

    /// Returns a warning about mistakes that the strategy has made without failing a dive, such as a
    /// malformed note. No mistake is reported twice. The default is `None`.
    fn take_warning(&self) -> Option<String> {
        None
    }

    /// Returns whether the strategy has printed something that went neither to the user nor into a
    /// replay. The default is `false`.
    fn has_unshown_output(&self) -> bool {
        false
    }

    /// Returns whether the strategy has played dives, and has neither printed anything nor failed in
    /// any of them. The default is `false`, which means that this is not known.
    fn is_silent(&self) -> bool {
        false
    }

    /// Creates the team for one dive. `values` holds a value for each of [`Self::parameters`].
    fn team(&self, briefing: &Briefing, values: &Values) -> Team;

    /// Like [`Self::team`], but a recorded dive may leave out what the snorkelers print, if that
    /// makes it faster. Nothing was left out if [`Self::is_silent`] is true after the dive.
    fn team_without_printouts(&self, briefing: &Briefing, values: &Values) -> Team {
        self.team(briefing, values)
    }
}

/// The time that the user allows a player for one answer. `None` means no limit.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TimeLimits {
    /// The time in which a snorkeler must get ready for a dive.
    pub start_up: Option<Duration>,
    /// The time in which a snorkeler must choose an action.
    pub turn: Option<Duration>,
}

/// The decision-making and memory of one member of a team, for one dive.
pub trait Snorkeler {
    /// Returns the snorkeler's action for the minute that `view` shows.
    ///
    /// The engine calls this method once in every minute, in order. With [`Senses::Blind`], it
    /// skips the minutes in which she is in the middle of a step.
    ///
    /// # Errors
    ///
    /// Returning an error fails the dive.
    fn act(&mut self, view: &View) -> Result<Action, Fault>;

    /// Gives the snorkeler an early look at the view that her next call to [`Self::act`] will get.
    ///
    /// The engine calls this method only for teams with [`Senses::Preview`]. By default it does
    /// nothing.
    fn preview(&mut self, _view: &View) -> Result<(), Fault> {
        Ok(())
    }

    /// Returns an explanation of the snorkeler's latest action, to show in a replay. This method is
    /// called only when a dive is being recorded.
    fn note(&self) -> Option<Note> {
        None
    }

    /// Hands over what the snorkeler has printed, to show in a replay. This method is called only if
    /// her [seat is watched](Seat::is_watched), once, when the dive has ended or her team has failed.
    fn take_printout(&mut self) -> Option<Printout> {
        None
    }
}

/// How much of the view a team's snorkelers need. The engine saves time by not computing the rest.
///
/// Senses do not affect scoring. A snorkeler is paid for the creatures in sight even if her view
/// does not list them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Senses {
    /// Each snorkeler gets her whole view in every minute.
    #[default]
    Full,
    /// Views list no creatures, and a snorkeler is asked to act only when she is free to start a
    /// step.
    Blind,
    /// Each snorkeler gets her whole view, and in each minute she is shown it through
    /// [`Snorkeler::preview`] before any snorkeler acts. That lets snorkelers in other processes
    /// compute their actions in parallel.
    Preview,
}

/// A factory for the snorkelers of one dive, with what the engine and the replay need to know about
/// them.
pub struct Team {
    make: Box<dyn Fn(Seat) -> Box<dyn Snorkeler>>,
    senses: Senses,
    convention: Option<Arc<dyn Convention>>,
    refusal: Option<String>,
}

impl Team {
    /// Returns a team that calls `make` to create the snorkeler for each seat.
    pub fn new<S: Snorkeler + 'static>(make: impl Fn(Seat) -> S + 'static) -> Self {
        Self {
            make: Box::new(move |seat| Box::new(make(seat))),
            senses: Senses::Full,
            convention: None,
            refusal: None,
        }
    }

    /// Declares how much of the view the snorkelers need. The default is [`Senses::Full`].
    #[must_use]
    pub fn with_senses(self, senses: Senses) -> Self {
        Self { senses, ..self }
    }

    /// Declares the convention in which the team talks, so that a replay can show what its letters
    /// mean.
    #[must_use]
    pub fn with_convention(self, convention: Arc<dyn Convention>) -> Self {
        Self {
            convention: Some(convention),
            ..self
        }
    }

    /// Declares that the team cannot play this dive, because the dive exceeds one of the team's
    /// limits.
    ///
    /// The engine then returns an error with `reason` as its message, and plays nothing.
    #[must_use]
    pub fn refusing(self, reason: impl Into<String>) -> Self {
        Self {
            refusal: Some(reason.into()),
            ..self
        }
    }

    /// Returns the reason that was given to [`Self::refusing`], or `None` if the team can play.
    pub fn refusal(&self) -> Option<&str> {
        self.refusal.as_deref()
    }

    /// Creates the snorkeler for `seat`.
    pub fn snorkeler(&self, seat: Seat) -> Box<dyn Snorkeler> {
        (self.make)(seat)
    }

    /// Returns how much of the view the snorkelers need.
    pub fn senses(&self) -> Senses {
        self.senses
    }

    /// Returns the convention that was given to [`Self::with_convention`], if any.
    pub fn convention(&self) -> Option<&Arc<dyn Convention>> {
        self.convention.as_ref()
    }
}
