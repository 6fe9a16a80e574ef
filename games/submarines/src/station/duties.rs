//! What each station does when one of its phases begins.

use super::Station;
use crate::rules::TORPEDO_TURNS;
use crate::schedule::Phase;
use crate::{Message, Order, Ping, Torpedo};

impl Station {
    /// Does the station's work for one of its own phases, which may include taking an order from
    /// the operator. Returns the message to send in the phase, if there is one.
    pub(super) fn do_duty(&mut self, phase: Phase) -> Option<Message> {
        let (afloat, cell) = (self.view().afloat, self.view().pose.cell);
        let this_turn = &self.listener.this_turn;
        match phase {
            Phase::Steer | Phase::Confirm if !afloat => Some(Message::Hit(cell)),
            Phase::Ping | Phase::Echo if !afloat => None,
            Phase::Steer => Some(self.steer()),
            Phase::Ping => self.ping(),
            Phase::Fire => self.detonate().or_else(|| self.fire()),
            Phase::Echo if this_turn.owes_echo => Some(Message::Echo(cell)),
            Phase::Confirm if this_turn.owes_ack => Some(Message::Ack),
            Phase::Echo | Phase::Confirm => None,
        }
    }

    /// Carries out CONN's order, and returns the new POSITION.
    fn steer(&mut self) -> Message {
        let order = self.take_order();
        let view = &mut self.listener.view;
        view.pose = order.steer(view.pose, view.last_order).unwrap_or(view.pose);
        view.last_order = Some(order);
        Message::Position(view.pose)
    }

    /// Carries out SONAR's order, and returns the PING unless SONAR is idle.
    fn ping(&mut self) -> Option<Message> {
        let order = self.take_order();
        let view = &mut self.listener.view;
        view.last_order = Some(order);
        match order {
            Order::Omni => Some(Message::Ping(Ping::Omni(view.pose.cell))),
            Order::Directed => Some(Message::Ping(Ping::Directed(view.pose))),
            _ => None,
        }
    }

    /// Detonates the running torpedo if it is due, even if the submarine has sunk since firing.
    fn detonate(&mut self) -> Option<Message> {
        let view = &mut self.listener.view;
        let torpedo = view.torpedo.take_if(|torpedo| torpedo.due <= view.turn)?;
        Some(Message::Detonation(torpedo.target))
    }

    /// Carries out TORPEDO's order, and returns LAUNCHED if it fires. No order is taken after the
    /// submarine has sunk, or while its torpedo is running.
    fn fire(&mut self) -> Option<Message> {
        if !self.view().afloat || self.view().torpedo.is_some() {
            return None;
        }
        let order = self.take_order();
        let view = &mut self.listener.view;
        view.last_order = Some(order);
        let Order::Fire(target) = order else {
            return None;
        };
        view.torpedo = Some(Torpedo {
            target,
            due: view.turn + TORPEDO_TURNS,
        });
        Some(Message::Launched(view.pose.cell))
    }
}
