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
        let settings = distinct_settings(settings);
        let mut boards = distinct_boards(boards);
        rename_clashing_boards(&mut boards);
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
        for &d in d {
            for &r in r {
                for &n in n {
                    settings.push(Setting::new(d, r, n).map_err(Error::new)?);
                }
            }
        }
        Self::new(boards, settings)
    }

    /// Opens a suite. `source` is the path of a suite file, or `builtin` for the suite of the
    /// built-in boards.
    pub fn open(source: impl AsRef<Path>) -> Result<Self, Error> {
        let path = source.as_ref();
        let name = path.to_string_lossy();
        // The spelling `built-in` is accepted too.
        let plain_name = name.replace('-', "");
        if plain_name.eq_ignore_ascii_case(built_in::SUITE_NAME) {
            return Self::parse(built_in::SUITE, Path::new(""));
        }

        if matches!(path.try_exists(), Ok(false)) {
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
        let settings = rules.iter().flat_map(|&rule_set| {
            self.settings
                .iter()
                .map(move |setting| setting.with_rules(rule_set))
        });
        Self::new(self.boards, settings)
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
        let board = &self.boards[index / self.settings.len()];
        let setting = self.settings[index % self.settings.len()];
        (board, setting)
    }

    /// Returns the warnings about all the suite's boards, which the caller should show to the user.
    pub fn warnings(&self) -> impl Iterator<Item = &Warning> {
        self.boards.iter().flat_map(|board| &board.warnings)
    }

    /// Checks the number of scenarios, which is the product of the lengths of the suite's lists.
    fn check_size(lengths: impl IntoIterator<Item = usize>) -> Result<(), Error> {
        let limit = Self::MAX_SCENARIOS;
        let scenarios = lengths.into_iter().fold(1, usize::saturating_mul);
        if scenarios == 0 {
            let message = "the suite is empty; give at least one board and one setting";
            return Err(Error::new(message));
        }
        if scenarios > limit {
            let message = format!("a suite has at most {limit} scenarios; shorten its lists");
            return Err(Error::new(message));
        }
        Ok(())
    }
}

/// Collects the settings without repeats. It stops as soon as there are too many for any suite.
fn distinct_settings(settings: impl IntoIterator<Item = Setting>) -> Vec<Setting> {
    let mut distinct = Vec::new();
    let mut seen = HashSet::new();
    for setting in settings {
        // A setting cannot be hashed directly, because `r` is a floating-point number.
        let key = (
            setting.d(),
            setting.r().to_bits(),
            setting.n(),
            setting.rules(),
            setting.rescue_penalty(),
        );
        if seen.insert(key) {
            distinct.push(setting);
        }
        if distinct.len() > Suite::MAX_SCENARIOS {
            break;
        }
    }
    distinct
}

/// Collects the boards without repeats. A board is a repeat if an earlier board has the same
/// `source`, such as a path, and the same species.
fn distinct_boards(boards: impl IntoIterator<Item = NamedBoard>) -> Vec<NamedBoard> {
    let mut seen = HashSet::new();
    boards
        .into_iter()
        .filter(|named| seen.insert((named.source.clone(), named.board.clone())))
        .collect()
}

/// Makes the boards' names unique. A board whose name is taken is renamed to its source, followed
/// by as many `+` signs as are needed, and gets a warning.
fn rename_clashing_boards(boards: &mut [NamedBoard]) {
    // A board whose name is already its source, such as a built-in board, has no other name to
    // fall back on. So such boards claim their names first.
    let mut by_priority: Vec<_> = boards.iter_mut().collect();
    by_priority.sort_by_key(|board| board.name != board.source);

    let mut taken = HashSet::new();
    for board in by_priority {
        if taken.insert(board.name.clone()) {
            continue;
        }

        // Names appear in result files, which must be the same on every system.
        let mut new_name = board.source.replace(std::path::MAIN_SEPARATOR, "/");
        while !taken.insert(new_name.clone()) {
            new_name.push('+');
        }
        let message = format!(
            "two boards are named `{}`, so results call one of them `{new_name}`",
            board.name
        );
        board.warnings.push(Warning::new(message));
        board.name = new_name;
    }
}
