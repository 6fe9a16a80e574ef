//! Everyone hears everything. This is the filter that decides what reaches the display.

use crate::outcome::Census;
use crate::schedule::{Phase, Slot};
use crate::{Cell, Event, Message, Ping, Report, Role, View};

pub(super) struct Listener {
    pub(super) view: View,
    pub(super) this_turn: ThisTurn,
    census: Census,
    /// The turn and cell of our last detonation, on TORPEDO only.
    blast: Option<(u32, Cell)>,
}

#[derive(Default)]
pub(super) struct ThisTurn {
    pub(super) owes_echo: bool,
    pub(super) owes_ack: bool,
    own_ping: Option<Ping>,
    /// For each phase and submarine, whether a copy has been heard.
    heard: [[bool; 8]; Phase::ALL.len()],
}

impl Listener {
    pub(super) fn new(view: View) -> Self {
        Self {
            view,
            this_turn: ThisTurn::default(),
            census: Census::default(),
            blast: None,
        }
    }

    pub(super) fn enter_turn(&mut self, turn: u32) {
        if turn != self.view.turn {
            self.view.turn = turn;
            self.this_turn = ThisTurn::default();
        }
    }

    pub(super) fn hear(&mut self, slot: Slot, message: Message) {
        let heard = &mut self.this_turn.heard[slot.phase as usize][usize::from(slot.submarine)];
        if slot.turn != self.view.turn || std::mem::replace(heard, true) {
            return;
        }
        if let Some((cell, event)) = self.react(slot.submarine, message) {
            self.view.reports.push(Report {
                turn: slot.turn,
                submarine: slot.submarine,
                cell,
                event,
            });
        }
        self.census.note(slot, message);
    }

    /// Updates the station, and returns what to display.
    fn react(&mut self, sender: u8, message: Message) -> Option<(Cell, Event)> {
        let Self {
            view, this_turn, ..
        } = self;
        let ours = sender == view.submarine;
        match message {
            Message::Position(pose) if ours && view.role != Role::Conn => {
                (view.pose, view.afloat) = (pose, true)
            }
            Message::Ping(ping) if ours => {
                this_turn.own_ping = Some(ping);
                return Some((ping.origin(), Event::OwnPing(ping)));
            }
            Message::Ping(ping) if view.afloat && ping.covers(view.pose.cell) => {
                this_turn.owes_echo = true;
                return Some((ping.origin(), Event::Pinged));
            }
            Message::Echo(cell) if !ours => {
                this_turn.owes_ack = true;
                return this_turn
                    .own_ping
                    .filter(|ping| ping.covers(cell))
                    .map(|_| (cell, Event::Echo));
            }
            Message::Launched(cell) => return Some((cell, Event::Launched)),
            Message::Detonation(cell) => {
                this_turn.owes_ack |= !ours;
                match view.role {
                    Role::Conn if cell == view.pose.cell => view.afloat = false,
                    Role::Torpedo if ours => self.blast = Some((view.turn, cell)),
                    _ => {}
                }
            }
            Message::Hit(cell) => {
                if ours && view.role != Role::Conn {
                    (view.pose.cell, view.afloat) = (cell, false);
                }
                // A wreck sends HIT for ever, so only the first counts. It may come a turn late.
                let fresh = !self.census.sunk[usize::from(sender)];
                let our_work = self
                    .blast
                    .is_some_and(|(turn, target)| target == cell && view.turn <= turn + 1);
                return (fresh && our_work).then_some((cell, Event::Hit));
            }
            _ => {}
        }
        None
    }
}
