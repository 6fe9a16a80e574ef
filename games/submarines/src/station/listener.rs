//! Applies the messages that a station hears to its state.
//!
//! Every station hears every frame, including the enemies' positions. This module decides which of
//! that information reaches the station's display.

use crate::outcome::FleetStatus;
use crate::rules::MOST_SUBMARINES;
use crate::schedule::{Phase, Slot};
use crate::{Cell, Event, Message, Ping, Report, Role, View};

/// A station's knowledge: its display, and the state that is hidden from its operator.
pub(super) struct Listener {
    pub(super) view: View,
    pub(super) this_turn: ThisTurn,
    fleet: FleetStatus,
    /// The turn and cell of the latest detonation of this submarine's own torpedo. It stays `None`
    /// at every station but TORPEDO.
    own_detonation: Option<Detonation>,
}

/// The state that a station keeps only until the end of the turn.
#[derive(Default)]
pub(super) struct ThisTurn {
    /// Whether an enemy's ping has reached the submarine, so that SONAR must send ECHO.
    pub(super) owes_echo: bool,
    /// Whether an enemy's ECHO or DETONATION has been heard, so that CONN must send ACK.
    pub(super) owes_ack: bool,
    /// The ping that this submarine's SONAR has sent.
    own_ping: Option<Ping>,
    /// Whether a message has been heard in this turn, indexed by phase and then by sending
    /// submarine. Messages may be sent several times, and this lets the station ignore the repeats.
    heard: [[bool; MOST_SUBMARINES as usize]; Phase::ALL.len()],
}

#[derive(Clone, Copy)]
struct Detonation {
    turn: u32,
    cell: Cell,
}

impl Listener {
    pub(super) fn new(view: View) -> Self {
        Self {
            view,
            this_turn: ThisTurn::default(),
            fleet: FleetStatus::default(),
            own_detonation: None,
        }
    }

    /// Sets the current turn. If the turn has changed, the previous turn's state is cleared.
    pub(super) fn enter_turn(&mut self, turn: u32) {
        if turn != self.view.turn {
            self.view.turn = turn;
            self.this_turn = ThisTurn::default();
        }
    }

    /// Updates the station's knowledge with a message that was sent in `slot`. Ignores the message
    /// if it is from another turn, or repeats a message that was already heard.
    pub(super) fn hear(&mut self, slot: Slot, message: Message) {
        let heard = &mut self.this_turn.heard[slot.phase as usize][usize::from(slot.submarine)];
        if slot.turn != self.view.turn || *heard {
            return;
        }
        *heard = true;

        self.react(slot.submarine, message);
        self.fleet.note(slot, message);
    }

    /// Updates the station for a message from the submarine `sender`. Adds a report to the display
    /// if the operator may know of the message.
    fn react(&mut self, sender: u8, message: Message) {
        let is_ours = sender == self.view.submarine;
        // CONN holds the true state, and the other two stations copy it from CONN's messages.
        let follows_sender = is_ours && self.view.role != Role::Conn;

        match message {
            Message::Position(pose) if follows_sender => {
                self.view.pose = pose;
                self.view.afloat = true;
            }
            Message::Ping(ping) if is_ours => {
                self.this_turn.own_ping = Some(ping);
                self.report(sender, ping.origin(), Event::OwnPing(ping));
            }
            Message::Ping(ping) if self.view.afloat && ping.covers(self.view.pose.cell) => {
                self.this_turn.owes_echo = true;
                self.report(sender, ping.origin(), Event::Pinged);
            }
            Message::Echo(cell) if !is_ours => {
                self.this_turn.owes_ack = true;
                if self
                    .this_turn
                    .own_ping
                    .is_some_and(|ping| ping.covers(cell))
                {
                    self.report(sender, cell, Event::Echo);
                }
            }
            Message::Launched(cell) => self.report(sender, cell, Event::Launched),
            Message::Detonation(cell) => {
                if !is_ours {
                    self.this_turn.owes_ack = true;
                }
                match self.view.role {
                    Role::Conn if cell == self.view.pose.cell => self.view.afloat = false,
                    Role::Torpedo if is_ours => {
                        let turn = self.view.turn;
                        self.own_detonation = Some(Detonation { turn, cell });
                    }
                    _ => {}
                }
            }
            Message::Hit(cell) => {
                if follows_sender {
                    self.view.pose.cell = cell;
                    self.view.afloat = false;
                }
                // A sunk submarine repeats its HIT in every turn, so only the first is reported.
                let is_news = !self.fleet.sunk[usize::from(sender)];
                if is_news && self.has_just_detonated_on(cell) {
                    self.report(sender, cell, Event::Hit);
                }
            }
            _ => {}
        }
    }

    /// Returns whether this station's torpedo detonated on `cell` in this turn or the previous one.
    /// The previous turn counts because the victim's first HIT may have been lost.
    fn has_just_detonated_on(&self, cell: Cell) -> bool {
        self.own_detonation.is_some_and(|detonation| {
            detonation.cell == cell && self.view.turn <= detonation.turn + 1
        })
    }

    fn report(&mut self, submarine: u8, cell: Cell, event: Event) {
        self.view.reports.push(Report {
            turn: self.view.turn,
            submarine,
            cell,
            event,
        });
    }
}
