//! The player's side of the protocol, which lets another host play one of our strategies.

use crate::narrator::{Narrator, ThoughtsFeature};
use crate::wire::{self, Answer, DiveStart, Flaw, MessageType, Thoughts, Turn};
use isnork_snorkeler::{Action, Briefing, Fault, History, Senses, Snorkeler, Strategy, View};
use std::io::{self, BufRead, Read, Write};

/// The longest line that a host may send. This is twice the length of a turn that lists every
/// creature of the largest board.
const MAX_LINE_BYTES: usize = 16 << 20;

/// Why [`serve`] stopped before the end of its input.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ServeError {
    /// The host sent a line that breaks the protocol.
    #[error("line {line} from the host: {problem}")]
    #[non_exhaustive]
    Message {
        /// The number of the line in the input, counted from 1.
        line: u64,
        /// A description of what is wrong with the line.
        problem: String,
    },
    /// The strategy's snorkeler returned an error instead of an action.
    #[error("the strategy failed: {0}")]
    Strategy(Fault),
    /// Reading from the host or writing to it failed.
    #[error("cannot talk to the host: {0}")]
    Io(#[from] io::Error),
}

/// Acts as a player process for `strategy`. Reads a host's messages from `input` and writes the
/// answers to `output`, until the input ends.
///
/// One snorkeler is played in each dive. She gets exactly the view that our own engine would give
/// her, so she acts the same as she does there.
pub fn serve(
    strategy: &dyn Strategy,
    mut input: impl BufRead,
    mut output: impl Write,
) -> Result<(), ServeError> {
    let mut session = Session {
        strategy,
        line_number: 0,
        has_had_hello: false,
        thoughts_feature: ThoughtsFeature::NotOffered,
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

/// The state of the conversation with one host.
struct Session<'a> {
    strategy: &'a dyn Strategy,
    /// The number of the latest line that was read from the host, counted from 1.
    line_number: u64,
    has_had_hello: bool,
    thoughts_feature: ThoughtsFeature,
    /// The dive that the latest `dive` message started.
    dive: Option<CurrentDive>,
}

impl Session<'_> {
    /// Handles one line from the host, and returns the line of the answer.
    fn answer(&mut self, line: &[u8]) -> Result<Vec<u8>, ServeError> {
        let line_number = self.line_number;
        let refuse = |flaw: Flaw| bad_line(line_number, flaw);

        let message_type = MessageType::of(line).map_err(refuse)?;
        match (message_type, &mut self.dive) {
            (MessageType::Hello, _) if !self.has_had_hello => {
                self.has_had_hello = true;
                if wire::offers_thoughts(line) {
                    self.thoughts_feature = ThoughtsFeature::Offered;
                }
                wire::answer_hello(line, self.strategy).map_err(refuse)
            }
            (MessageType::Dive, _) if self.has_had_hello => {
                let start = DiveStart::read(line, |rules| self.strategy.parameters(rules))
                    .map_err(refuse)?;
                self.dive = Some(CurrentDive::new(
                    self.strategy,
                    start,
                    self.thoughts_feature,
                ));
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
    /// Explains her actions to the host. It is `None` if the host says that nobody watches the dive.
    narrator: Option<Narrator>,
    senses: Senses,
    briefing: Briefing,
    history: History,
    /// The snorkeler's index in her team.
    index: usize,
    /// The minute that the next `turn` must have.
    minute: u32,
}

impl CurrentDive {
    fn new(strategy: &dyn Strategy, start: DiveStart, feature: ThoughtsFeature) -> Self {
        let team = strategy.team(&start.briefing, &start.values);
        let index = start.seat.index();
        let mut narrator = None;
        if start.seat.is_watched() {
            narrator = Some(Narrator::new(feature, &start.briefing, &team, index));
        }
        Self {
            index,
            narrator,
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
        let thoughts = match &mut self.narrator {
            Some(narrator) => {
                let note = self.snorkeler.note().unwrap_or_default();
                narrator.narrate(note, action.letter, &view)
            }
            None => Thoughts::default(),
        };
        let answer = Answer {
            action,
            thoughts,
            sleep_until: None,
        };
        Ok(answer.write(&view))
    }
}
