use crate::{Action, Briefing, Fault, Note, Seat, View};
use isnork_parameters::{Space, Values};
use isnork_protocol::Convention;
use scoring::Rules;
use std::path::PathBuf;
use std::sync::Arc;

/// A way to play, with parameters to tune. One value serves many dives, on many threads.
pub trait Strategy: Send + Sync {
    /// The name in results.
    fn name(&self) -> &str;

    /// What it does, in a sentence.
    fn description(&self) -> &str {
        ""
    }

    /// Its parameters, with the defaults for this rule set. There are none unless it says so.
    fn parameters(&self, _rules: Rules) -> Space {
        Space::empty()
    }

    /// Whether the same seed gives the same dive. If not, a resumed run does not expect it to.
    fn is_repeatable(&self) -> bool {
        true
    }

    /// Raise it when the same values come to play other dives. A run that an earlier revision
    /// played is then not continued with this one.
    fn revision(&self) -> u32 {
        1
    }

    /// The files that decide how it plays. A run is not continued once one of them has changed.
    fn files(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// If its snorkelers share a process, the same strategy with a new process for each.
    fn apart(&self) -> Option<Result<Arc<dyn Strategy>, Fault>> {
        None
    }

    /// The team for one dive. `values` has a value for each of [`Self::parameters`].
    fn team(&self, briefing: &Briefing, values: &Values) -> Team;
}

/// One player in one dive.
pub trait Snorkeler {
    /// Decides one minute. It is called in every minute, in order, unless [`Senses`] say otherwise.
    fn act(&mut self, view: &View) -> Result<Action, Fault>;

    /// Shows her the view that [`Self::act`] is about to get, under [`Senses::Preview`].
    fn preview(&mut self, _view: &View) -> Result<(), Fault> {
        Ok(())
    }

    /// What she has in mind after her last action. Only recorders ask.
    fn note(&self) -> Option<Note> {
        None
    }
}

/// What a team's snorkelers make use of. The engine saves the work of showing them the rest.
///
/// Scoring is the same for all: a snorkeler is paid for what is in sight, looked at or not.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Senses {
    /// The whole view, every minute.
    #[default]
    Full,
    /// The view lists no creatures, and she is asked only when she can step.
    Blind,
    /// Like `Full`, but everyone gets a [`Snorkeler::preview`] before anyone acts, so that
    /// snorkelers in other processes can think at the same time.
    Preview,
}

/// The maker of one dive's snorkelers.
pub struct Team {
    make: Box<dyn Fn(Seat) -> Box<dyn Snorkeler>>,
    senses: Senses,
    convention: Option<Arc<dyn Convention>>,
    refusal: Option<String>,
}

impl Team {
    /// A team whose snorkelers come from `make`.
    pub fn new<S: Snorkeler + 'static>(make: impl Fn(Seat) -> S + 'static) -> Self {
        Self {
            make: Box::new(move |seat| Box::new(make(seat))),
            senses: Senses::Full,
            convention: None,
            refusal: None,
        }
    }

    /// Declares what the snorkelers make use of.
    #[must_use]
    pub fn with_senses(self, senses: Senses) -> Self {
        Self { senses, ..self }
    }

    /// Declares how the team spells, so that a replay can show what its letters mean.
    #[must_use]
    pub fn with_convention(self, convention: Arc<dyn Convention>) -> Self {
        Self {
            convention: Some(convention),
            ..self
        }
    }

    /// Declares that the dive is beyond the team's limits, so that it is not played.
    #[must_use]
    pub fn refusing(self, reason: impl Into<String>) -> Self {
        Self {
            refusal: Some(reason.into()),
            ..self
        }
    }

    /// Why the team does not play this dive, if it does not.
    pub fn refusal(&self) -> Option<&str> {
        self.refusal.as_deref()
    }

    /// A new snorkeler for `seat`.
    pub fn snorkeler(&self, seat: Seat) -> Box<dyn Snorkeler> {
        (self.make)(seat)
    }

    /// What the snorkelers make use of.
    pub fn senses(&self) -> Senses {
        self.senses
    }

    /// How the team spells, if it has said.
    pub fn convention(&self) -> Option<&Arc<dyn Convention>> {
        self.convention.as_ref()
    }
}
