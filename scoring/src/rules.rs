//! The two rule sets, and the ways in which they differ.

use std::fmt;
use std::str::FromStr;

/// A rule set, which is displayed and parsed as `standard` or `classic`.
///
/// The game comes from a university course, whose written problem statement and Java simulator
/// disagree. There is a rule set for each, and a method for each difference between them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Rules {
    /// The rules of the course's written problem statement.
    #[default]
    Standard,
    /// The rules that the course's Java simulator implements.
    Classic,
}

impl Rules {
    /// All the rule sets.
    pub const ALL: &[Self] = &[Self::Standard, Self::Classic];

    /// Returns the name of this rule set, as it is written in files and command-line options.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::Classic => "classic",
        }
    }

    /// Returns whether each dangerous creature costs a penalty in every minute that it is too
    /// close.
    ///
    /// If not, a snorkeler pays the penalty at most once for each species.
    #[inline]
    pub const fn penalises_every_minute(self) -> bool {
        matches!(self, Self::Classic)
    }

    /// Returns whether scoring is suspended for a snorkeler on the boat's cell.
    ///
    /// If so, she earns nothing there, pays no danger penalty, and no creature is marked as seen.
    #[inline]
    pub const fn boat_shelters(self) -> bool {
        matches!(self, Self::Classic)
    }

    /// Returns whether a dangerous creature pays its happiness even if it is already too close when
    /// a snorkeler first sees it.
    ///
    /// If not, that individual never pays her.
    #[inline]
    pub const fn pays_when_too_close(self) -> bool {
        matches!(self, Self::Standard)
    }

    /// Returns whether the briefing gives the exact number of individuals of each species in this
    /// dive.
    ///
    /// If not, the briefing gives the board's ranges, from which those numbers were drawn.
    #[inline]
    pub const fn briefs_exact_counts(self) -> bool {
        matches!(self, Self::Standard)
    }

    /// Returns whether snorkelers can see a creature's heading, which is the direction of its last
    /// completed step.
    #[inline]
    pub const fn shows_headings(self) -> bool {
        matches!(self, Self::Classic)
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Rules {
    type Err = UnknownRules;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let name = text.trim();
        Self::ALL
            .iter()
            .find(|rules| rules.name().eq_ignore_ascii_case(name))
            .copied()
            .ok_or_else(|| UnknownRules(text.to_owned()))
    }
}

/// The error from parsing text that is not the name of a rule set.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownRules(String);

impl fmt::Display for UnknownRules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "there is no rule set {:?}: use standard or classic",
            self.0
        )
    }
}

impl std::error::Error for UnknownRules {}
