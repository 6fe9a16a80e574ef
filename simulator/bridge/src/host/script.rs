//! A program that is run once for each number that it gives.

use super::failure::{Failure, StartError, quote};
use super::process::Process;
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
    /// Splits `command` as [`Player::start`] does. A call is one turn, so
    /// it has the `options`' turn limit.
    pub fn new(command: &str, options: Options) -> Result<Self, StartError> {
        let words = Player::words(command)?;
        words.first().ok_or(StartError::EmptyCommand)?;
        Ok(Self { words, options })
    }

    /// The program and its own arguments.
    pub fn words(&self) -> &[String] {
        &self.words
    }

    /// Runs it with these further arguments. Nothing that it starts outlives the call.
    pub fn call(&self, arguments: &[String]) -> Result<f64, StartError> {
        let words = [&self.words, arguments].concat();
        let process = Process::spawn(&Program::new(words, &Home::default())?, self.options)?;
        let limit = self.options.turn_limit.unwrap_or(Duration::MAX);
        let (status, written) = (process.finish(limit))
            .map_err(|error| Failure::of_script(format!("cannot be reached: {error}"), None))?;
        let mut lines = written
            .stdout
            .trim_ascii()
            .rsplit(|byte| b"\r\n".contains(byte));
        let last = lines.next().unwrap_or_default();
        let text = String::from_utf8_lossy(last);
        let problem = match (
            status,
            text.trim_start_matches('\u{feff}').trim().parse::<f64>(),
        ) {
            (None, _) => format!("was stopped at the call limit of {} s", limit.as_secs_f64()),
            (Some(status), _) if !status.success() => format!("failed ({status})"),
            (_, Ok(number)) if number.is_finite() => return Ok(number),
            _ if last.is_empty() => "printed nothing; its last line must be one number".to_owned(),
            _ => format!(
                "printed `{}` last, which is not one finite number",
                quote(last)
            ),
        };
        Err(Failure::of_script(problem, written.stderr.text()).into())
    }
}
