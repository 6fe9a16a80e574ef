//! The player's side of the protocol.

use crate::wire::{self, Answer, Assignment, Flaw, Turn, Type};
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
        lines: 0,
        greeted: false,
        diver: None,
    };
    let mut line = Vec::new();
    loop {
        line.clear();
        if input
            .by_ref()
            .take(MAX_LINE_BYTES as u64 + 1)
            .read_until(b'\n', &mut line)?
            == 0
        {
            return Ok(());
        }
        session.lines += 1;
        if line.len() > MAX_LINE_BYTES {
            return Err(refusal(
                session.lines,
                format_args!("it is longer than {} MiB", MAX_LINE_BYTES >> 20),
            ));
        }
        if !line.trim_ascii().is_empty() {
            output.write_all(&session.answer(&line)?)?;
            output.flush()?;
        }
    }
}

fn refusal(line: u64, problem: impl ToString) -> ServeError {
    ServeError::Message {
        line,
        problem: problem.to_string(),
    }
}

struct Session<'a> {
    strategy: &'a dyn Strategy,
    lines: u64,
    greeted: bool,
    diver: Option<Diver>,
}

impl Session<'_> {
    fn answer(&mut self, line: &[u8]) -> Result<Vec<u8>, ServeError> {
        let number = self.lines;
        let flawed = |flaw: Flaw| refusal(number, flaw);
        match (
            Type::of(line).map_err(flawed)?,
            self.greeted,
            &mut self.diver,
        ) {
            (Type::Hello, false, _) => {
                self.greeted = true;
                wire::answer_hello(line, self.strategy).map_err(flawed)
            }
            (Type::Dive, true, diver) => {
                let assignment = Assignment::read(line, |rules| self.strategy.parameters(rules))
                    .map_err(flawed)?;
                *diver = Some(Diver::new(self.strategy, assignment));
                Ok(wire::write_ready())
            }
            (Type::Turn, _, Some(diver)) => {
                let turn = Turn::read(
                    line,
                    &diver.briefing,
                    diver.index,
                    diver.minute,
                    &mut diver.history,
                );
                diver
                    .play(&turn.map_err(flawed)?)
                    .map_err(ServeError::Strategy)
            }
            (found, ..) => {
                let order =
                    "a host sends one \"hello\", and then each \"dive\" followed by its \"turn\"s";
                Err(refusal(
                    number,
                    format_args!("\"{found}\" is out of place: {order}"),
                ))
            }
        }
    }
}

/// The snorkeler of the dive that is under way.
struct Diver {
    snorkeler: Box<dyn Snorkeler>,
    senses: Senses,
    briefing: Briefing,
    history: History,
    index: usize,
    minute: u32,
}

impl Diver {
    fn new(
        strategy: &dyn Strategy,
        Assignment {
            briefing,
            values,
            seat,
        }: Assignment,
    ) -> Self {
        let team = strategy.team(&briefing, &values);
        Self {
            index: seat.index(),
            snorkeler: team.snorkeler(seat),
            senses: team.senses(),
            history: History::new(briefing.setting().n()),
            briefing,
            minute: 0,
        }
    }

    fn play(&mut self, turn: &Turn) -> Result<Vec<u8>, Fault> {
        let view = View::new(
            self.briefing.setting(),
            &self.history,
            self.minute,
            self.index,
        )
        .under_way(!turn.can_step);
        self.minute += 1;
        let action = match self.senses {
            Senses::Blind if !turn.can_step => Action::WAIT,
            Senses::Blind => self.snorkeler.act(&view)?,
            _ => self.snorkeler.act(&view.seeing(&turn.creatures))?,
        };
        Ok(Answer {
            action,
            note: self.snorkeler.note(),
            sleep_until: None,
        }
        .write(&view))
    }
}
