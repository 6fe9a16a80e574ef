//! Converts an `isnork dive` command to the Python call that plays the same dive.
//!
//! A run's files store shell commands, whichever front end wrote them. A message to a Python user
//! shows the call instead.

use clap::{ArgAction, Args, Command};
use isnork::DiveRequest;
use isnork::lab::Registry;
use isnork_bridge::Player;
use isnork_text::is_name;
use isnork_text::spelling::{keyword, python_string};

/// The options whose value is text, even if it looks like a number.
const TEXT_OPTIONS: [&str; 5] = ["board", "rules", "params", "space", "player_folder"];

/// Returns the call of `isnork.dive` for a shell command, or `None` for a command of any other
/// kind, such as a user's script or a companion game's `play`.
pub fn dive_call(shell_command: &str) -> Option<String> {
    let words = Player::words(shell_command).ok()?;
    let mut words = words.iter().map(String::as_str);
    if (words.next()?, words.next()?) != ("isnork", "dive") {
        return None;
    }

    let parser = DiveRequest::augment_args(Command::new("dive"));
    let mut arguments = Vec::new();
    let mut assignments = Vec::new();
    let mut allowed = Vec::new();
    while let Some(flag) = words.next() {
        let name = keyword(flag);
        let mut options = parser.get_arguments();
        let option = options.find(|option| option.get_id() == name.as_str())?;
        if matches!(option.get_action(), ArgAction::SetTrue) {
            arguments.push(format!("{name}=True"));
            continue;
        }

        let value = words.next()?;
        match name.as_str() {
            "set" => {
                let (parameter, value) = value.split_once('=')?;
                assignments.push(format!("{}: {}", python_string(parameter), literal(value)));
            }
            "allow" => allowed.push(python_string(value)),
            "strategy" => arguments.push(format!("strategy={}", strategy(value))),
            _ if TEXT_OPTIONS.contains(&name.as_str()) => {
                arguments.push(format!("{name}={}", python_string(value)));
            }
            _ => arguments.push(format!("{name}={}", literal(value))),
        }
    }

    if !allowed.is_empty() {
        arguments.push(format!("allow=[{}]", allowed.join(", ")));
    }
    if !assignments.is_empty() {
        arguments.push(format!("set={{{}}}", assignments.join(", ")));
    }
    Some(format!("isnork.dive({})", arguments.join(", ")))
}

/// Returns the Python expression for a strategy. A plain name that is not built in belongs to a
/// class that no file holds, so the expression is that class itself.
fn strategy(name: &str) -> String {
    // The second class of the same name has a suffix such as `-2`.
    let class = name.split_once('-').map_or(name, |(class, _)| class);
    if is_name(class) && Registry::default().get(name).is_err() {
        class.to_owned()
    } else {
        python_string(name)
    }
}

/// Returns a value as a Python literal. Text such as `010`, which a number would not be written
/// as, stays a string.
fn literal(text: &str) -> String {
    let is_whole = text
        .parse::<i128>()
        .is_ok_and(|whole| whole.to_string() == text);
    let is_real = text.parse::<f64>().is_ok_and(|real| {
        real.is_finite() && [real.to_string(), format!("{real:?}")].contains(&text.to_owned())
    });
    match text {
        "true" => "True".to_owned(),
        "false" => "False".to_owned(),
        _ if is_whole || is_real => text.to_owned(),
        _ => python_string(text),
    }
}
