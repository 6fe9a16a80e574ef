//! Runs a scoring script: a program that is started once for each number that it prints.

use super::failure::{Failure, StartError, quote};
use super::process::{Finished, Process};
use super::program::Program;
use super::{Home, Options, Player};
use std::time::Duration;

/// A program that takes arguments, and prints a number on the last line of its stdout.
#[derive(Clone, Debug)]
pub struct Script {
    words: Vec<String>,
    options: Options,
}

impl Script {
    /// Creates a script from `command`, which is split into words as [`Player::start`] describes.
    ///
    /// The turn limit in `options` is the time limit for each call.
    pub fn new(command: &str, options: Options) -> Result<Self, StartError> {
        let words = Player::words(command)?;
        if words.is_empty() {
            return Err(StartError::EmptyCommand);
        }
        Ok(Self { words, options })
    }

    /// Returns the words of the command: the program, and the arguments that every call has.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// Runs the script with `arguments` added to its command, and returns the number that it prints.
    ///
    /// Any processes that the script starts are killed before this returns.
    pub fn call(&self, arguments: &[String]) -> Result<f64, StartError> {
        let program = Program::new([&self.words, arguments].concat(), &Home::default())?;
        let limit = self.options.turn_limit.unwrap_or(Duration::MAX);
        let Finished {
            status,
            output,
            shortage,
        } = Process::spawn(&program, self.options)?
            .finish(limit)
            .map_err(|error| Failure::of_script(&format!("cannot be reached: {error}"), None))?;

        if let Some(shortage) = shortage {
            return Err(StartError::Shortage(shortage));
        }

        let result = match status {
            None => Err(format!(
                "was stopped at the call limit of {} s",
                limit.as_secs_f64()
            )),
            Some(status) if !status.success() => Err(format!("failed ({status})")),
            Some(_) => number_on_last_line(&output.stdout),
        };
        result.map_err(|problem| Failure::of_script(&problem, output.stderr.last_lines()).into())
    }
}

/// Parses the last non-blank line of a script's `stdout` as a finite number. The error's text is
/// worded to follow "the script", as in "printed nothing".
fn number_on_last_line(stdout: &[u8]) -> Result<f64, String> {
    let last_line = stdout
        .trim_ascii()
        .rsplit(|byte| b"\r\n".contains(byte))
        .next()
        .unwrap_or_default();
    if last_line.is_empty() {
        return Err("printed nothing; its last line must be one number".to_owned());
    }

    // Some Windows programs start their output with a byte order mark.
    let text = String::from_utf8_lossy(last_line);
    match text.trim_start_matches('\u{feff}').trim().parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number),
        _ => Err(format!(
            "printed `{}` last, which is not one finite number",
            quote(last_line)
        )),
    }
}
