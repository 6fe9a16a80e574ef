//! Suites, which combine boards and settings into the scenarios of a tournament or a tuning run.

use std::collections::HashSet;
use std::path::Path;

use isnork_snorkeler::{Rules, Setting};
use isnork_text as text;

use crate::{Error, NamedBoard, Warning, built_in, suite_file};

/// A list of boards and a list of settings, which together define the scenarios to play.
///
/// A *scenario* is one board with one setting. The suite has a scenario for every such pair.
#[derive(Clone, Debug, PartialEq)]
pub struct Suite {
    boards: Vec<NamedBoard>,
    settings: Vec<Setting>,
}

impl Suite {
    /// The largest number of scenarios that a suite may have.
    pub const MAX_SCENARIOS: usize = 100_000;

    /// Creates a suite, which needs at least one board and one setting.
    ///
    /// A repeated board or setting is dropped. Playing the same dives twice would narrow the
    /// confidence intervals without adding any information.
    ///
    /// If two different boards have the same name, one of them is renamed to its source, such as
    /// its path, and gets a warning.
    pub fn new(
        boards: impl IntoIterator<Item = NamedBoard>,
        settings: impl IntoIterator<Item = Setting>,
    ) -> Result<Self, Error> {
        let mut seen = HashSet::new();
        let is_new = |it: &Setting| {
            seen.insert((
                it.d(),
                it.r().to_bits(),
                it.n(),
                it.rules(),
                it.rescue_penalty(),
            ))
        };
        let settings: Vec<_> = settings
            .into_iter()
            .filter(is_new)
            .take(Self::MAX_SCENARIOS + 1)
            .collect();
        let boards = with_distinct_names(boards);
        Self::check_size([boards.len(), settings.len()])?;
        Ok(Self { boards, settings })
    }

    /// Creates a suite whose settings are all the combinations of the values in `d`, `r` and `n`,
    /// under the standard rules.
    pub fn cross(
        boards: Vec<NamedBoard>,
        d: &[u32],
        r: &[f64],
        n: &[usize],
    ) -> Result<Self, Error> {
        Self::check_size([boards.len(), d.len(), r.len(), n.len()])?;
        let mut settings = Vec::new();
        for (&d, &r) in d.iter().flat_map(|d| r.iter().map(move |r| (d, r))) {
            for &n in n {
                settings.push(Setting::new(d, r, n).map_err(Error::new)?);
            }
        }
        Self::new(boards, settings)
    }

    /// Opens a suite. `source` is the path of a suite file, or `builtin` for the suite of the
    /// built-in boards.
    pub fn open(source: impl AsRef<Path>) -> Result<Self, Error> {
        let path = source.as_ref();
        let name = path.to_string_lossy();
        if name
            .replace('-', "")
            .eq_ignore_ascii_case(built_in::SUITE_NAME)
        {
            return Self::parse(built_in::SUITE, Path::new(""));
        } else if matches!(path.try_exists(), Ok(false)) {
            let fix = format!(
                "give a file, or `{}` for the built-in suite",
                built_in::SUITE_NAME
            );
            return Err(Error::new(format!("there is no suite `{name}`; {fix}")));
        }
        let folder = path.parent().unwrap_or(path);
        Self::parse(&text::read(path)?, folder).map_err(|error| error.in_file(path))
    }

    /// Parses the text of a suite file, and opens its boards. The boards' paths are relative to
    /// `folder`.
    pub fn parse(text: &str, folder: &Path) -> Result<Self, Error> {
        suite_file::read(text, folder)
    }

    /// Replaces the suite's rule sets. Each setting is played once under each of `rules`.
    pub fn with_rules(self, rules: &[Rules]) -> Result<Self, Error> {
        let under = |&rules| {
            self.settings
                .iter()
                .map(move |setting| setting.with_rules(rules))
        };
        Self::new(self.boards, rules.iter().flat_map(under))
    }

    /// Replaces the rescue penalty in every setting. The team pays this penalty for each snorkeler
    /// who is not at the boat when a dive ends.
    #[must_use]
    pub fn with_rescue_penalty(self, penalty: u32) -> Self {
        let settings = self
            .settings
            .iter()
            .map(|setting| setting.with_rescue_penalty(penalty));
        Self::new(self.boards, settings).expect("the suite has not grown")
    }

    /// Returns the suite's boards. No two boards have the same name.
    pub fn boards(&self) -> &[NamedBoard] {
        &self.boards
    }

    /// Returns the suite's settings. No two settings are equal.
    pub fn settings(&self) -> &[Setting] {
        &self.settings
    }

    /// Returns every scenario as a board and a setting. All the scenarios of the first board come
    /// first, then those of the second board, and so on.
    pub fn scenarios(&self) -> impl ExactSizeIterator<Item = (&NamedBoard, Setting)> {
        (0..self.boards.len() * self.settings.len()).map(|index| self.scenario(index))
    }

    /// Returns the scenario at `index` in the order of [`Self::scenarios`].
    ///
    /// # Panics
    ///
    /// Panics if `index` is not less than the number of scenarios.
    pub fn scenario(&self, index: usize) -> (&NamedBoard, Setting) {
        (
            &self.boards[index / self.settings.len()],
            self.settings[index % self.settings.len()],
        )
    }

    /// Returns the warnings about all the suite's boards, which the caller should show to the user.
    pub fn warnings(&self) -> impl Iterator<Item = &Warning> {
        self.boards.iter().flat_map(|board| &board.warnings)
    }

    fn check_size(factors: impl IntoIterator<Item = usize>) -> Result<(), Error> {
        match factors.into_iter().fold(1, usize::saturating_mul) {
            0 => Err(Error::new(
                "the suite is empty; give at least one board and one setting",
            )),
            1..=Self::MAX_SCENARIOS => Ok(()),
            _ => Err(Error::new(format!(
                "a suite has at most {} scenarios; shorten its lists",
                Self::MAX_SCENARIOS
            ))),
        }
    }
}

fn with_distinct_names(boards: impl IntoIterator<Item = NamedBoard>) -> Vec<NamedBoard> {
    let (mut seen, mut names) = (HashSet::new(), HashSet::new());
    let mut boards: Vec<_> = boards
        .into_iter()
        .filter(|it| seen.insert((it.source.clone(), it.board.clone())))
        .collect();
    // A board whose name is its source has no other name to fall back on, so it chooses first.
    let mut in_turn: Vec<_> = boards.iter_mut().collect();
    in_turn.sort_by_key(|board| board.name != board.source);
    for board in in_turn {
        if !names.insert(board.name.clone()) {
            let mut name = board.source.clone();
            while !names.insert(name.clone()) {
                name.push('+');
            }
            let doubt = format!(
                "two boards are named `{}`, so results call one of them `{name}`",
                board.name
            );
            board.warnings.push(Warning::new(doubt));
            board.name = name;
        }
    }
    boards
}
