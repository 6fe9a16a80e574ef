use std::fmt;
use std::str::FromStr;

/// A rule set. It prints and parses as `standard` or `classic`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Rules {
    /// The course's problem statement.
    #[default]
    Standard,
    /// The course's simulator.
    Classic,
}

impl Rules {
    /// Every rule set.
    pub const ALL: &[Self] = &[Self::Standard, Self::Classic];

    /// The name that files and options use.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Standard => "standard",
            Self::Classic => "classic",
        }
    }

    /// Whether danger costs every minute for every creature, and not once per species.
    #[inline]
    pub const fn penalises_every_minute(self) -> bool {
        matches!(self, Self::Classic)
    }

    /// Whether nothing is scored, for good or ill, on the boat's cell.
    #[inline]
    pub const fn boat_shelters(self) -> bool {
        matches!(self, Self::Classic)
    }

    /// Whether a dangerous creature that is first seen too close still pays.
    #[inline]
    pub const fn pays_when_too_close(self) -> bool {
        matches!(self, Self::Standard)
    }

    /// Whether the briefing has this dive's counts, and not the board's ranges.
    #[inline]
    pub const fn briefs_exact_counts(self) -> bool {
        matches!(self, Self::Standard)
    }

    /// Whether a creature in sight shows its last completed step.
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

/// Text that names no rule set.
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
