//! The test dives that `check-player` plays.

use creatures::{Board, Species};
use isnork_dive::Dive;
use isnork_files::{NamedBoard, Suite};
use isnork_parameters::{Kind, Parameter, Value};
use isnork_snorkeler::{Rules, Setting, Strategy, Values};
use isnork_tournament::{Candidate, shell_quote};

use crate::players::{PlayerArgs, local_options};

/// One test dive of `check-player`, with the parameter values that the player is given for it.
pub struct Case {
    /// A few words that tell the user what the dive tests.
    pub label: String,
    pub dive: Dive,
    pub values: Values,
    /// The board's file or built-in name, as `--board` would take it. It is `None` for a board that
    /// is constructed in code for the test.
    board: Option<String>,
}

impl Case {
    /// Creates a test dive on `board`, with seed 1 and the player's default parameter values.
    fn new(label: &str, board: &Board, setting: Setting, player: &dyn Strategy) -> Self {
        let values = player.parameters(setting.rules()).defaults();
        Self {
            label: label.to_owned(),
            dive: Dive::new(board, setting, 1),
            values,
            board: None,
        }
    }

    /// Creates a test dive on the built-in board called `board`.
    fn built_in(label: &str, board: &'static str, setting: Setting, player: &dyn Strategy) -> Self {
        let (named, _) = NamedBoard::built_in()
            .find(|(named, _)| named.name == board)
            .expect("the board is built in");
        Self {
            board: Some(board.to_owned()),
            ..Self::new(label, &named.board, setting, player)
        }
    }

    /// Returns the `isnork dive` command that repeats this test dive, or `None` if the board has
    /// neither a file nor a built-in name.
    pub fn command(&self, entry: &Candidate, players: &PlayerArgs) -> Option<String> {
        let setting = self.dive.briefing().setting();
        let command = format!(
            "{} dive --strategy {} --board {} -d {} -r {} -n {} --rules {} --seed {}",
            shell_quote(isnork_commands::program()),
            shell_quote(&entry.strategy),
            shell_quote(self.board.as_ref()?),
            setting.d(),
            setting.r(),
            setting.n(),
            setting.rules(),
            self.dive.seed()
        );
        let mut words = vec![command];

        let penalty = setting.rescue_penalty();
        if penalty != Setting::DEFAULT_RESCUE_PENALTY {
            words.push(format!("--rescue-penalty {penalty}"));
        }

        let mut entry = entry.clone();
        entry.values = self.values.clone();
        words.extend(local_options(&entry, players));
        words.extend(players.to_words());

        for assignment in self.values.assignments() {
            words.push(format!("--set {}", shell_quote(&assignment)));
        }
        Some(words.join(" "))
    }
}

fn setting(d: u32, r: f64, n: usize, rules: Rules) -> Setting {
    Setting::new(d, r, n)
        .expect("the setting is within the limits")
        .with_rules(rules)
}

/// Returns one test dive for each scenario of the suite.
pub fn of_suite(suite: &Suite, player: &dyn Strategy) -> Vec<Case> {
    let case = |(named, setting): (&NamedBoard, Setting)| {
        let (rules, d, r, n) = (setting.rules(), setting.d(), setting.r(), setting.n());
        let label = format!("{} {rules} d={d} r={r} n={n}", named.name);
        Case {
            board: Some(named.source.clone()),
            ..Case::new(&label, &named.board, setting, player)
        }
    };
    suite.scenarios().map(case).collect()
}

/// Returns the test dives that `check-player` plays without `--suite`: two ordinary dives, and then
/// edge cases that the authors of players tend to forget.
pub fn dives(player: &dyn Strategy) -> Vec<Case> {
    use Rules::{Classic, Standard};
    let odd = Board::new([
        Species::new("Raie \"léopard\" \\ 🐟", Board::MAX_HAPPINESS).dangerous(true),
        Species::new("Twin", 0).moves(true).count(2, 2),
        Species::new("Twin", 5).count(0, 0),
    ])
    .expect("the board is within the limits");
    let empty = Board::new([]).expect("a board may be empty");
    vec![
        Case::built_in(
            "standard rules",
            "reef",
            setting(30, 5.0, 4, Standard),
            player,
        ),
        Case::built_in(
            "classic rules",
            "kraken",
            setting(25, 5.0, 3, Classic),
            player,
        ),
        Case::built_in(
            "one snorkeler, fractional r",
            "whale",
            setting(60, 2.5, 1, Standard),
            player,
        ),
        Case::built_in(
            "more species than letters",
            "menagerie",
            setting(20, 6.0, 2, Classic),
            player,
        ),
        Case::built_in(
            "all of a tiny ocean in sight",
            "reef",
            setting(1, 5.0, 2, Standard),
            player,
        ),
        Case::new(
            "odd names, happiness 0, count 0",
            &odd,
            setting(8, 3.0, 2, Standard),
            player,
        ),
        Case::new("no species", &empty, setting(8, 3.0, 2, Classic), player),
    ]
}

/// Returns a test dive for each extreme value of each of the player's parameters, because a tuner
/// may try any of those values. A value that equals the default is skipped.
///
/// A parameter is tested under the classic rules only if the standard rules lack it, or give it other
/// bounds.
pub fn bounds(player: &dyn Strategy) -> impl Iterator<Item = Case> {
    let standard = player.parameters(Rules::Standard);
    let classic = player.parameters(Rules::Classic);
    let is_same_as_standard = |parameter: &Parameter| {
        standard
            .find(&parameter.name)
            .is_ok_and(|other| other.kind == parameter.kind)
    };

    let mut changes = Vec::new();
    for (rules, space) in [(Rules::Standard, &standard), (Rules::Classic, &classic)] {
        for parameter in space.parameters() {
            if rules == Rules::Classic && is_same_as_standard(parameter) {
                continue;
            }
            for value in extremes(&parameter.kind) {
                if value != parameter.default {
                    changes.push((rules, parameter.name.clone(), value));
                }
            }
        }
    }

    changes.into_iter().map(move |(rules, name, value)| {
        let mut case = Case::built_in(
            &format!("{name} = {value}"),
            "reef",
            setting(20, 5.0, 2, rules),
            player,
        );
        case.values
            .set_value(&name, value)
            .expect("a parameter admits its own bounds");
        case
    })
}

/// Returns the two bounds of a numeric parameter, or every value of a boolean or a choice.
fn extremes(kind: &Kind) -> Vec<Value> {
    match kind {
        &Kind::Real { low, high } | &Kind::LogReal { low, high } => {
            vec![Value::Real(low), Value::Real(high)]
        }
        &Kind::Integer { low, high } | &Kind::LogInteger { low, high } => {
            vec![Value::Integer(low), Value::Integer(high)]
        }
        Kind::Boolean => vec![Value::Boolean(false), Value::Boolean(true)],
        Kind::Choice { labels } => labels.iter().cloned().map(Value::Choice).collect(),
        _ => Vec::new(),
    }
}
