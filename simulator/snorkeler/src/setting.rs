use ocean_core::{GeometryError, Grid, Sight};
use scoring::Rules;

/// The conditions of a dive, apart from its board and its seed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setting {
    grid: Grid,
    sight: Sight,
    n: usize,
    rules: Rules,
    rescue_penalty: u32,
}

/// A setting outside the game's limits.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum SettingError {
    /// A bad `d` or `r`.
    #[error(transparent)]
    Geometry(#[from] GeometryError),
    /// `n` is not between 1 and [`Setting::MAX_N`].
    #[error("n is {0}, but must be from 1 to {max}", max = Setting::MAX_N)]
    TeamSize(usize),
}

impl Setting {
    /// The largest team.
    pub const MAX_N: usize = 1000;
    /// What a snorkeler who ends away from the boat costs, unless set otherwise.
    pub const DEFAULT_RESCUE_PENALTY: u32 = 1000;

    /// `n` snorkelers who see `r` cells, on a grid that reaches `d` cells from the boat, under
    /// the standard rules.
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

    /// Sets the rescue penalty, in points.
    #[must_use]
    pub fn with_rescue_penalty(self, rescue_penalty: u32) -> Self {
        Self {
            rescue_penalty,
            ..self
        }
    }

    /// The grid, which holds `d`.
    #[inline]
    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// The sight, which holds `r`.
    #[inline]
    pub fn sight(&self) -> Sight {
        self.sight
    }

    /// Cells from the boat to a wall.
    #[inline]
    pub fn d(&self) -> u32 {
        self.grid.d()
    }

    /// The radius of sight, in cells.
    #[inline]
    pub fn r(&self) -> f64 {
        self.sight.r()
    }

    /// The size of the team.
    #[inline]
    pub fn n(&self) -> usize {
        self.n
    }

    /// The rule set.
    #[inline]
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// What each snorkeler who ends away from the boat costs, in points.
    #[inline]
    pub fn rescue_penalty(&self) -> u32 {
        self.rescue_penalty
    }
}
