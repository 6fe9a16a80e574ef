//! What each station does when one of its phases begins.

use super::Station;
use crate::rules::TORPEDO_TURNS;
use crate::schedule::Phase;
use crate::{Message, Order, Ping, Torpedo};

impl Station {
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

    fn steer(&mut self) -> Message {
        let order = self.take_order();
        let view = &mut self.listener.view;
        view.pose = order.steer(view.pose, view.last_order).unwrap_or(view.pose);
        view.last_order = Some(order);
        Message::Position(view.pose)
    }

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

    fn detonate(&mut self) -> Option<Message> {
        let view = &mut self.listener.view;
        let torpedo = view.torpedo.take_if(|torpedo| torpedo.due <= view.turn)?;
        Some(Message::Detonation(torpedo.target))
    }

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
