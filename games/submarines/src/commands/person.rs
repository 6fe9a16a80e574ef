//! A person at a station, in the terminal.

use std::cell::{Cell as Flag, RefCell};
use std::io::{self, BufRead};
use std::rc::Rc;
use std::sync::mpsc::{self, Receiver};

use crate::{Cell, Operator, Order, View};

use super::screen;
use anyhow::anyhow;
use isnork_commands::failed;
use isnork_commands::terminal::output;

/// An operator that shows its view on the terminal and reads orders from it. Clones are one person.
#[derive(Clone)]
pub struct Person {
    keyboard: Rc<Keyboard>,
    desk: Rc<RefCell<Desk>>,
}

struct Keyboard {
    lines: Receiver<String>,
    /// Whether the match waits for each order. A live match cannot.
    patient: bool,
    ended: Flag<bool>,
    quit: Flag<bool>,
}

#[derive(Default)]
struct Desk {
    shown: Option<View>,
    /// In a live match, the last order typed. It is read again when the phase begins.
    typed: Option<String>,
}

/// A terminal that has gone away must not stop the match.
fn say(text: impl std::fmt::Display) {
    let _ = output::print(text);
}

impl Person {
    /// People at several stations, whose orders the match waits for.
    pub fn sharing_a_keyboard(count: usize) -> anyhow::Result<Vec<Self>> {
        // A match without people must leave standard input alone.
        if count == 0 {
            return Ok(Vec::new());
        }
        let keyboard = Keyboard::open(true)?;
        let person = |_| Self {
            keyboard: keyboard.clone(),
            desk: Rc::default(),
        };
        Ok((0..count).map(person).collect())
    }

    /// A person who types orders ahead of time, while [`Person::read_keyboard`] is called often.
    pub fn live() -> anyhow::Result<Self> {
        Ok(Self {
            keyboard: Keyboard::open(false)?,
            desk: Rc::default(),
        })
    }

    pub fn has_quit(&self) -> bool {
        self.keyboard.quit.get()
    }

    pub fn read_keyboard(&self) {
        let desk = &mut *self.desk.borrow_mut();
        let Some(view) = &desk.shown else { return };
        for line in self
            .keyboard
            .lines
            .try_iter()
            .filter(|line| !self.keyboard.obey(line, view))
        {
            match legal_order(&line, view) {
                Ok(order) => say(format_args!("Next order: {order}.")),
                Err(fault) => say(format_args!(
                    "Next order: {line:?}, but as things stand {fault}."
                )),
            }
            desk.typed = Some(line);
        }
    }

    fn ask(&self, view: &View) -> Option<Order> {
        let keyboard = &self.keyboard;
        if !keyboard.ended.get() && !keyboard.quit.get() {
            say(screen::draw(view));
        }
        while !keyboard.ended.get() && !keyboard.quit.get() {
            say(format_args!(
                "Your order? {} (Enter: {})",
                screen::choices(view),
                view.default_order()
            ));
            match keyboard.lines.recv() {
                Ok(line) if keyboard.obey(&line, view) => {}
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
        if self.keyboard.patient {
            return self.ask(view);
        }
        let typed = self.desk.borrow_mut().typed.take()?;
        legal_order(&typed, view)
            .inspect_err(|fault| say(format_args!("Order {typed:?} not taken: {fault}.")))
            .ok()
    }

    fn watch(&mut self, view: &View) {
        let mut desk = self.desk.borrow_mut();
        if desk.shown.as_ref() == Some(view) || self.has_quit() {
            return;
        }
        let before = desk.shown.replace(view.clone());
        if before.is_none() {
            say(help(view));
        }
        for report in &view.reports()[before.as_ref().map_or(0, |before| before.reports().len())..]
        {
            say(format_args!(
                "Turn {}, {}: {report}.",
                report.turn,
                view.role()
            ));
        }
        let state = |view: &View| (view.turn(), view.pose(), view.last_order(), view.torpedo());
        if !view.afloat() && before.as_ref().is_none_or(View::afloat) {
            say(format_args!(
                "Turn {}, {}: we have been sunk.",
                view.turn(),
                view.role()
            ));
        } else if view.afloat()
            && !self.keyboard.patient
            && before.as_ref().map(state) != Some(state(view))
        {
            say(format_args!(
                "{}\nType your next order: {}",
                screen::draw(view),
                screen::choices(view)
            ));
        }
    }
}

impl Keyboard {
    fn open(patient: bool) -> anyhow::Result<Rc<Self>> {
        let (typed, lines) = mpsc::sync_channel(1);
        let reader = std::thread::Builder::new().spawn(move || {
            let mut lines = io::stdin().lock().split(b'\n').map_while(Result::ok);
            let tidy = |line: &[u8]| {
                String::from_utf8_lossy(line)
                    .trim_start_matches('\u{feff}')
                    .trim()
                    .to_lowercase()
            };
            lines.try_for_each(|line| typed.send(tidy(&line)))
        });
        if let Err(error) = reader {
            return Err(failed(anyhow!(
                "cannot start a thread to read the keyboard: {error}"
            )));
        }
        Ok(Rc::new(Self {
            lines,
            patient,
            ended: false.into(),
            quit: false.into(),
        }))
    }

    /// Carries out a line that is no order, and says whether it was one.
    fn obey(&self, line: &str, view: &View) -> bool {
        match line {
            "q" | "quit" | "exit" => self.quit.set(true),
            "?" | "h" | "help" => say(help(view)),
            _ => return false,
        }
        true
    }
}

fn help(view: &View) -> String {
    format!(
        "{}\n{}\nA first letter will do. Type help for this text, or quit.",
        screen::duties(view.role()),
        screen::LEGEND
    )
}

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
        ["f" | "fire", q, r] => fire_at(
            q.parse()
                .ok()
                .zip(r.parse().ok())
                .and_then(|(q, r)| Cell::at(q, r)),
        )?,
        _ => return Err("that is not an order".into()),
    };
    view.check(order)
        .map(|()| order)
        .map_err(|illegal| illegal.to_string())
}
