//! The sizes and rules with which a dive is played.

use ocean_core::{GeometryError, Grid, Sight};
use scoring::Rules;

/// The conditions of a dive other than its board and seed: the grid size `d`, the sight radius `r`,
/// the team size `n`, the rule set and the rescue penalty.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setting {
    grid: Grid,
    sight: Sight,
    n: usize,
    rules: Rules,
    rescue_penalty: u32,
}

/// The error for a setting that is outside the game's limits.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SettingError {
    /// The grid size `d` or the sight radius `r` is out of range.
    #[error(transparent)]
    Geometry(#[from] GeometryError),
    /// The team size `n` is not between 1 and [`Setting::MAX_N`].
    #[error("n is {0}, but must be from 1 to {max}", max = Setting::MAX_N)]
    TeamSize(usize),
}

impl Setting {
    /// The maximum number of snorkelers in a team.
    pub const MAX_N: usize = 1000;
    /// The default penalty for each snorkeler who ends the dive away from the boat, in points.
    pub const DEFAULT_RESCUE_PENALTY: u32 = 1000;

    /// Returns the setting in which `n` snorkelers with a sight radius of `r` cells swim on a grid
    /// that extends `d` cells from the boat.
    ///
    /// The setting has the standard rules and the default rescue penalty.
    ///
    /// # Errors
    ///
    /// Returns an error if `d`, `r` or `n` is outside the game's limits.
    pub fn new(d: u32, r: f64, n: usize) -> Result<Self, SettingError> {
        let grid = Grid::new(d)?;
        let sight = Sight::new(r)?;
        if !(1..=Self::MAX_N).contains(&n) {
            return Err(SettingError::TeamSize(n));
        }
        Ok(Self {
            grid,
            sight,
            n,
            rules: Rules::default(),
            rescue_penalty: Self::DEFAULT_RESCUE_PENALTY,
        })
    }

    /// Sets the rule set.
    #[must_use]
    pub fn with_rules(self, rules: Rules) -> Self {
        Self { rules, ..self }
    }

    /// Sets the penalty for each snorkeler who ends the dive away from the boat, in points.
    #[must_use]
    pub fn with_rescue_penalty(self, rescue_penalty: u32) -> Self {
        Self {
            rescue_penalty,
            ..self
        }
    }

    /// Returns the grid, whose size is [`Self::d`].
    #[inline]
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// Returns the snorkelers' sight, whose radius is [`Self::r`].
    #[inline]
    pub fn sight(&self) -> Sight {
        self.sight
    }

    /// Returns the grid size, which is the number of cells from the boat to each edge.
    #[inline]
    pub fn d(&self) -> u32 {
        self.grid.d()
    }

    /// Returns the sight radius, in cells.
    #[inline]
    pub fn r(&self) -> f64 {
        self.sight.r()
    }

    /// Returns the number of snorkelers in the team.
    #[inline]
    pub fn n(&self) -> usize {
        self.n
    }

    /// Returns the rule set under which the dive is played.
    #[inline]
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Returns the penalty for each snorkeler who ends the dive away from the boat, in points.
    #[inline]
    pub fn rescue_penalty(&self) -> u32 {
        self.rescue_penalty
    }
}
