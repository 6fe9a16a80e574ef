//! A station: a state machine whose only input is frames, and whose only output is frames.

mod duties;
mod listener;

use isnork_submarine_modem::Frame;

use crate::schedule::{Phase, Slot};
use crate::{Message, Operator, Order, Pose, Role, Rules, View};
use listener::Listener;

pub(crate) struct Station {
    listener: Listener,
    operator: Box<dyn Operator>,
    /// The turn and phase for which `message` was decided. The station acts once in a phase, and
    /// repeats the same message in every copy of the phase.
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

    pub(crate) fn seat(&mut self, operator: Box<dyn Operator>) {
        self.operator = operator;
    }

    /// Call at the start of every slot. Returns the frame to send in it, which the station has
    /// applied to itself already: a line need not return a sender's own sound.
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

    /// Takes a message that [`Slot::accept`] has passed.
    pub(crate) fn hear(&mut self, slot: Slot, message: Message) {
        self.listener.hear(slot, message);
        self.show();
    }

    pub(crate) fn show(&mut self) {
        self.operator.watch(&self.listener.view);
    }

    fn take_order(&mut self) -> Order {
        let view = &self.listener.view;
        match self.operator.order(view) {
            Some(order) if view.check(order).is_ok() => order,
            _ => view.default_order(),
        }
    }
}
