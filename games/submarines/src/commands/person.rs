//! Lets a person operate a station from the terminal.

use std::cell::{Cell as Flag, RefCell};
use std::io::{self, BufRead};
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver, SyncSender};

use crate::{Cell, Operator, Order, View};

use super::screen;
use anyhow::anyhow;
use isnork_commands::failed;
use isnork_commands::terminal::output;

/// An operator that prints its station's display on the terminal, and reads orders from standard
/// input.
///
/// Clones share their state. The match can therefore own one clone while the command uses another
/// to poll the keyboard.
#[derive(Clone)]
pub struct Person {
    keyboard: Rc<Keyboard>,
    state: Rc<RefCell<StationState>>,
}

/// Standard input, which all the stations that a person operates share.
struct Keyboard {
    /// The lines that have been typed, trimmed and in lower case.
    lines: Receiver<String>,
    pace: Pace,
    /// Whether standard input has reached its end.
    ended: Flag<bool>,
    /// Whether the person has asked to quit.
    quit: Flag<bool>,
}

/// Whether the match waits for the person.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Pace {
    /// The match stops until each order has been typed.
    Waiting,
    /// The match runs in real time, so orders are typed in advance.
    Live,
}

/// What has been printed and typed at one station.
#[derive(Default)]
struct StationState {
    /// The last view that the person was shown.
    shown: Option<View>,
    /// In a real-time match, the last order that was typed. It is kept as text and parsed again
    /// when it is the station's time to act, because the submarine may have moved or turned by
    /// then.
    typed: Option<String>,
}

/// Prints a message. Errors are ignored, because a closed terminal must not stop the match.
fn say(text: impl std::fmt::Display) {
    let _ = output::print(text);
}

impl Person {
    /// Creates operators for `count` stations, which all read from standard input. The match waits
    /// for each of their orders.
    pub fn sharing_a_keyboard(count: usize) -> anyhow::Result<Vec<Self>> {
        // A match without people must leave standard input alone.
        if count == 0 {
            return Ok(Vec::new());
        }
        let keyboard = Keyboard::open(Pace::Waiting)?;
        let person = |_| Self {
            keyboard: keyboard.clone(),
            state: Rc::default(),
        };
        Ok((0..count).map(person).collect())
    }

    /// Creates an operator for a live match, in which orders are typed in advance. The caller must
    /// call [`Person::read_keyboard`] often.
    pub fn live() -> anyhow::Result<Self> {
        Ok(Self {
            keyboard: Keyboard::open(Pace::Live)?,
            state: Rc::default(),
        })
    }

    pub fn has_quit(&self) -> bool {
        self.keyboard.quit.get()
    }

    /// Handles the lines typed since the last call, without waiting. The last order among them is
    /// kept until it is the station's time to act.
    pub fn read_keyboard(&self) {
        let state = &mut *self.state.borrow_mut();
        let Some(view) = &state.shown else { return };
        for line in self.keyboard.lines.try_iter() {
            if self.keyboard.run_command(&line, view) {
                continue;
            }
            match legal_order(&line, view) {
                Ok(order) => say(format_args!("Next order: {order}.")),
                Err(fault) => say(format_args!(
                    "Next order: {line:?}, but as things stand {fault}."
                )),
            }
            state.typed = Some(line);
        }
    }

    /// Prints the board, and prompts until the person types a legal order. Returns `None` if the
    /// person quits or the input ends.
    fn ask(&self, view: &View) -> Option<Order> {
        let keyboard = &self.keyboard;
        if keyboard.is_active() {
            say(screen::draw(view));
        }
        while keyboard.is_active() {
            say(format_args!(
                "Your order? {} (Enter: {})",
                screen::choices(view),
                view.default_order()
            ));
            match keyboard.lines.recv() {
                Ok(line) if keyboard.run_command(&line, view) => {}
                Ok(line) => match legal_order(&line, view) {
                    Ok(order) => return Some(order),
                    Err(fault) => say(format_args!("No: {fault}.")),
                },
                Err(_) => {
                    keyboard.ended.set(true);
                    say("The input has ended, so the match plays on without your orders.");
                }
            }
        }
        None
    }
}

impl Operator for Person {
    fn order(&mut self, view: &View) -> Option<Order> {
        self.watch(view);
        if self.keyboard.pace == Pace::Waiting {
            return self.ask(view);
        }
        let typed = self.state.borrow_mut().typed.take()?;
        match legal_order(&typed, view) {
            Ok(order) => Some(order),
            Err(fault) => {
                say(format_args!("Order {typed:?} not taken: {fault}."));
                None
            }
        }
    }

    /// Prints what has changed since the last view that the person was shown.
    fn watch(&mut self, view: &View) {
        let mut state = self.state.borrow_mut();
        if state.shown.as_ref() == Some(view) || self.has_quit() {
            return;
        }
        let before = state.shown.replace(view.clone());
        let before = before.as_ref();
        if before.is_none() {
            say(help(view));
        }

        let role = view.role();
        let reports_shown = before.map_or(0, |before| before.reports().len());
        for report in &view.reports()[reports_shown..] {
            say(format_args!("Turn {}, {role}: {report}.", report.turn));
        }

        if !view.afloat() {
            if before.is_none_or(View::afloat) {
                say(format_args!(
                    "Turn {}, {role}: we have been sunk.",
                    view.turn()
                ));
            }
            return;
        }

        // A live match never stops to prompt, so the board is printed whenever it changes.
        let is_live = self.keyboard.pace == Pace::Live;
        if is_live && before.is_none_or(|before| needs_redrawing(before, view)) {
            say(format_args!(
                "{}\nType your next order: {}",
                screen::draw(view),
                screen::choices(view)
            ));
        }
    }
}

impl Keyboard {
    /// Starts a thread that reads standard input, so that a live match can poll for lines.
    fn open(pace: Pace) -> anyhow::Result<Rc<Self>> {
        let (sender, lines) = mpsc::sync_channel(1);
        let reader = std::thread::Builder::new().spawn(move || forward_lines(&sender));
        if let Err(error) = reader {
            return Err(failed(anyhow!(
                "cannot start a thread to read the keyboard: {error}"
            )));
        }
        Ok(Rc::new(Self {
            lines,
            pace,
            ended: false.into(),
            quit: false.into(),
        }))
    }

    /// Returns whether more orders can come, which they cannot after `quit` or the end of input.
    fn is_active(&self) -> bool {
        !self.ended.get() && !self.quit.get()
    }

    /// Carries out `line` if it is the command `help` or `quit`. Returns whether it was a command.
    fn run_command(&self, line: &str, view: &View) -> bool {
        match line {
            "q" | "quit" | "exit" => self.quit.set(true),
            "?" | "h" | "help" => say(help(view)),
            _ => return false,
        }
        true
    }
}

/// Sends each line of standard input to `sender`, trimmed and in lower case, until the input ends
/// or the receiver is dropped.
fn forward_lines(sender: &SyncSender<String>) {
    for bytes in io::stdin().lock().split(b'\n').map_while(Result::ok) {
        let line = String::from_utf8_lossy(&bytes);
        // Input that comes from a file may begin with a byte order mark.
        let line = line.trim_start_matches('\u{feff}').trim().to_lowercase();
        if sender.send(line).is_err() {
            return;
        }
    }
}

/// Returns whether a view has changed in a way that affects the choice of the next order.
fn needs_redrawing(before: &View, after: &View) -> bool {
    before.turn() != after.turn()
        || before.pose() != after.pose()
        || before.last_order() != after.last_order()
        || before.torpedo() != after.torpedo()
}

/// Returns the instructions for the view's station.
fn help(view: &View) -> String {
    format!(
        "{}\n{}\nYou can shorten an order to its first letter. Type help for this text, or quit.",
        screen::duties(view.role()),
        screen::LEGEND
    )
}

/// Parses a typed order, and checks that the station can take it. An empty line stands for the
/// default order. The error is an explanation for the person.
fn legal_order(line: &str, view: &View) -> Result<Order, String> {
    let words: Vec<&str> = line
        .split([' ', '\t', ',', '(', ')'])
        .filter(|word| !word.is_empty())
        .collect();
    let fire_at = |target: Option<Cell>| {
        target
            .map(Order::Fire)
            .ok_or("the target is not on the board")
    };
    let order = match words[..] {
        [] => view.default_order(),
        ["i" | "idle"] => Order::Idle,
        ["m" | "move"] => Order::Move,
        ["l" | "left"] | ["turn", "left"] => Order::Left,
        ["r" | "right"] | ["turn", "right"] => Order::Right,
        ["o" | "omni"] => Order::Omni,
        ["d" | "directed"] => Order::Directed,
        ["f" | "fire", cells] => match cells.parse::<usize>() {
            Ok(cells @ 1..) => fire_at(view.pose().ahead().nth(cells - 1))?,
            _ => return Err("fire takes a number of cells, from 1".into()),
        },
        ["f" | "fire", q, r] => match (q.parse(), r.parse()) {
            (Ok(q), Ok(r)) => fire_at(Cell::at(q, r))?,
            _ => fire_at(None)?,
        },
        _ => return Err("that is not an order".into()),
    };
    view.check(order).map_err(|illegal| illegal.to_string())?;
    Ok(order)
}
