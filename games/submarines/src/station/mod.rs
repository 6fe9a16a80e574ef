//! One station of a submarine: a state machine that communicates with the others only by frames.
//!
//! [`listener`] handles the messages that the station hears, and [`duties`] decides what it sends.

mod duties;
mod listener;

use isnork_submarine_modem::Frame;

use crate::schedule::{Phase, Slot};
use crate::{Message, Operator, Order, Pose, Role, Rules, View};
use listener::Listener;

/// A CONN, SONAR or TORPEDO station, together with its operator.
pub(crate) struct Station {
    listener: Listener,
    operator: Box<dyn Operator>,
    /// The turn and phase for which `message` was decided. The station acts only once in a phase,
    /// even if the rules have it send the same message several times.
    decided_for: Option<(u32, Phase)>,
    message: Option<Message>,
}

impl Station {
    pub(crate) fn new(
        rules: Rules,
        submarine: u8,
        role: Role,
        start: Pose,
        operator: Box<dyn Operator>,
    ) -> Self {
        let view = View {
            rules,
            submarine,
            role,
            turn: 0,
            start: start.cell,
            pose: start,
            afloat: true,
            last_order: None,
            torpedo: None,
            reports: Vec::new(),
        };
        Self {
            listener: Listener::new(view),
            operator,
            decided_for: None,
            message: None,
        }
    }

    pub(crate) fn view(&self) -> &View {
        &self.listener.view
    }

    /// Replaces the station's operator.
    pub(crate) fn seat(&mut self, operator: Box<dyn Operator>) {
        self.operator = operator;
    }

    /// Tells the station that a slot begins, and returns the frame that the station sends in the
    /// slot. It must be called for every slot.
    ///
    /// The station applies its own message to itself here, because a connection need not return a
    /// sender's own sound.
    pub(crate) fn begin(&mut self, slot: Slot) -> Option<Frame> {
        self.listener.enter_turn(slot.turn);
        if slot.phase.speaker() != self.view().role {
            return None;
        }

        let this_phase = Some((slot.turn, slot.phase));
        if self.decided_for != this_phase {
            self.decided_for = this_phase;
            self.message = self.do_duty(slot.phase);
        }
        if slot.submarine != self.view().submarine {
            return None;
        }

        let message = self.message?;
        self.hear(slot, message);
        message.to_frame(slot.turn, slot.submarine).ok()
    }

    /// Updates the station's knowledge with a message, and shows the updated display to the
    /// operator. The message must already have passed the checks of [`Slot::accept`].
    pub(crate) fn hear(&mut self, slot: Slot, message: Message) {
        self.listener.hear(slot, message);
        self.show();
    }

    /// Shows the current display to the operator.
    pub(crate) fn show(&mut self) {
        self.operator.watch(&self.listener.view);
    }

    /// Asks the operator for an order. A missing or illegal order is replaced by the default order.
    fn take_order(&mut self) -> Order {
        let view = &self.listener.view;
        match self.operator.order(view) {
            Some(order) if view.check(order).is_ok() => order,
            _ => view.default_order(),
        }
    }
}
