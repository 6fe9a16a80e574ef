//! The player's side of the protocol.

use crate::wire::{self, Answer, DiveStart, Flaw, MessageType, Turn};
use isnork_snorkeler::{Action, Briefing, Fault, History, Senses, Snorkeler, Strategy, View};
use std::io::{self, BufRead, Read, Write};

/// Room for a turn that shows the largest board whole, twice over.
const MAX_LINE_BYTES: usize = 16 << 20;

/// Why [`serve`] stopped before the end of its input.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ServeError {
    /// The host broke the protocol.
    #[error("line {line} from the host: {problem}")]
    #[non_exhaustive]
    Message {
        /// The line, counted from 1.
        line: u64,
        /// What is wrong with it.
        problem: String,
    },
    /// The strategy could not go on.
    #[error("the strategy failed: {0}")]
    Strategy(Fault),
    /// Reading or writing failed.
    #[error("cannot talk to the host: {0}")]
    Io(#[from] io::Error),
}

/// Plays one snorkeler of `strategy` for the host at the other end, until its input ends.
///
/// The snorkeler is shown just what the engine would show her, so she acts the same.
pub fn serve(
    strategy: &dyn Strategy,
    mut input: impl BufRead,
    mut output: impl Write,
) -> Result<(), ServeError> {
    let mut session = Session {
        strategy,
        line_number: 0,
        has_had_hello: false,
        dive: None,
    };

    let mut line = Vec::new();
    loop {
        line.clear();
        // Reading one byte beyond the limit reveals a line that is too long.
        let mut limited_input = input.by_ref().take(MAX_LINE_BYTES as u64 + 1);
        if limited_input.read_until(b'\n', &mut line)? == 0 {
            return Ok(());
        }

        session.line_number += 1;
        if line.len() > MAX_LINE_BYTES {
            let problem = format!("it is longer than {} MiB", MAX_LINE_BYTES >> 20);
            return Err(bad_line(session.line_number, problem));
        }
        if !line.trim_ascii().is_empty() {
            output.write_all(&session.answer(&line)?)?;
            output.flush()?;
        }
    }
}

fn bad_line(line_number: u64, problem: impl ToString) -> ServeError {
    ServeError::Message {
        line: line_number,
        problem: problem.to_string(),
    }
}

struct Session<'a> {
    strategy: &'a dyn Strategy,
    /// The number of the latest line, counted from 1.
    line_number: u64,
    has_had_hello: bool,
    /// The dive that the latest `dive` message started.
    dive: Option<CurrentDive>,
}

impl Session<'_> {
    fn answer(&mut self, line: &[u8]) -> Result<Vec<u8>, ServeError> {
        let line_number = self.line_number;
        let refuse = |flaw: Flaw| bad_line(line_number, flaw);

        let message_type = MessageType::of(line).map_err(refuse)?;
        match (message_type, &mut self.dive) {
            (MessageType::Hello, _) if !self.has_had_hello => {
                self.has_had_hello = true;
                wire::answer_hello(line, self.strategy).map_err(refuse)
            }
            (MessageType::Dive, _) if self.has_had_hello => {
                let start = DiveStart::read(line, |rules| self.strategy.parameters(rules))
                    .map_err(refuse)?;
                self.dive = Some(CurrentDive::new(self.strategy, start));
                Ok(wire::write_ready())
            }
            (MessageType::Turn, Some(dive)) => {
                let turn = dive.read_turn(line).map_err(refuse)?;
                dive.play(&turn).map_err(ServeError::Strategy)
            }
            _ => Err(bad_line(
                line_number,
                format_args!(
                    "\"{message_type}\" is out of place: a host sends one \"hello\", \
                     and then each \"dive\" followed by its \"turn\"s"
                ),
            )),
        }
    }
}

/// The snorkeler of the dive in progress, and what she has been told so far.
struct CurrentDive {
    snorkeler: Box<dyn Snorkeler>,
    senses: Senses,
    briefing: Briefing,
    history: History,
    index: usize,
    minute: u32,
}

impl CurrentDive {
    fn new(strategy: &dyn Strategy, start: DiveStart) -> Self {
        let team = strategy.team(&start.briefing, &start.values);
        Self {
            index: start.seat.index(),
            snorkeler: team.snorkeler(start.seat),
            senses: team.senses(),
            history: History::new(start.briefing.setting().n()),
            briefing: start.briefing,
            minute: 0,
        }
    }

    /// Parses the next `turn` message, and adds it to the history.
    fn read_turn(&mut self, line: &[u8]) -> Result<Turn, Flaw> {
        Turn::read(
            line,
            &self.briefing,
            self.index,
            self.minute,
            &mut self.history,
        )
    }

    /// Asks the snorkeler for her action in `turn`, and returns the line of the `action` message.
    fn play(&mut self, turn: &Turn) -> Result<Vec<u8>, Fault> {
        let setting = self.briefing.setting();
        let view =
            View::new(setting, &self.history, self.minute, self.index).under_way(!turn.can_step);
        self.minute += 1;

        // As in the engine, a blind snorkeler sees no creatures and is asked only when she can step.
        let action = match self.senses {
            Senses::Blind if !turn.can_step => Action::WAIT,
            Senses::Blind => self.snorkeler.act(&view)?,
            _ => self.snorkeler.act(&view.seeing(&turn.creatures))?,
        };
        let answer = Answer {
            action,
            note: self.snorkeler.note(),
            sleep_until: None,
        };
        Ok(answer.write(&view))
    }
}
