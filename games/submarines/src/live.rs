//! One station, or the timekeeper, on a line of real sound. The samples are its clock.

use std::collections::VecDeque;

use isnork_submarine_modem::{Demodulator, Frame, Heard, Modulator, SampleRate};

use crate::{Error, Message, Operator, Outcome, Role, Rules};
use crate::{message::SYNC_CYCLE, outcome::FleetStatus, schedule::Slot, station::Station};

/// The timekeeper lets the line settle for this long before the first SYNC.
const LEAD_SECONDS: f64 = 1.0;
/// A frame belongs to a slot if it starts at most this share of a slot early, or the rest late.
const EARLY_SHARE: f64 = 0.2;

/// One party to a match whose other parties are elsewhere. It does no input or output itself.
pub struct Live {
    rules: Rules,
    /// None for the timekeeper.
    station: Option<Station>,
    fleet: FleetStatus,
    /// The position in the schedule, which is `None` until a station hears its first SYNC.
    clock: Option<Clock>,
    rate: SampleRate,
    samples: u64,
    modulator: Modulator,
    demodulator: Demodulator,
    unsent: VecDeque<f32>,
    outcome: Option<Outcome>,
}

#[derive(Clone, Copy)]
struct Clock {
    turn: u32,
    /// When the turn's SYNC slot began, in seconds.
    origin: f64,
    next_slot: u32,
    synced: bool,
}

impl Clock {
    /// Returns the time at which the next slot begins, in seconds from the first sample.
    fn next_slot_time(self, rules: Rules) -> f64 {
        self.origin + f64::from(self.next_slot) * rules.slot_seconds()
    }
}

/// Something that happened during a call of [`Live::exchange`].
///
/// Do not show the frames to an operator, because they reveal more than the rules let an operator
/// know.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LiveEvent {
    /// We began to send a frame.
    Sent {
        /// The turn, in full.
        turn: u32,
        /// The frame.
        frame: Frame,
    },
    /// Another's frame came in its proper slot.
    Heard {
        /// The turn, in full.
        turn: u32,
        /// The frame.
        frame: Frame,
    },
    /// This turn's SYNC was not heard, so the turn runs on the local clock.
    MissedSync(u32),
}

impl Live {
    /// The timekeeper, which starts the match at once and sends SYNC every turn.
    pub fn timekeeper(rules: Rules, rate: SampleRate) -> Self {
        Self {
            rules,
            station: None,
            fleet: FleetStatus::default(),
            clock: Some(Clock {
                turn: 0,
                origin: LEAD_SECONDS,
                next_slot: 0,
                synced: true,
            }),
            rate,
            samples: 0,
            modulator: Modulator::new(rate),
            demodulator: Demodulator::new(rate),
            unsent: VecDeque::new(),
            outcome: None,
        }
    }

    /// A station, which waits for a SYNC. The match's common `seed` gives it its starting cell.
    pub fn station(
        rules: Rules,
        rate: SampleRate,
        seed: u64,
        (submarine, role): (u8, Role),
        operator: Box<dyn Operator>,
    ) -> Result<Self, Error> {
        rules.check_submarine(submarine)?;
        let start = rules.starts(seed)[usize::from(submarine)];
        let mut station = Station::new(rules, submarine, role, start, operator);
        station.show();
        Ok(Self {
            station: Some(station),
            clock: None,
            ..Self::timekeeper(rules, rate)
        })
    }

    /// The result, as far as the frames heard here tell.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Takes the sound just heard, and fills `reply`, of the same length, with the sound to send
    /// next. Slots begin only between calls, so pass about 20 ms at a time.
    pub fn exchange(&mut self, heard: &[f32], reply: &mut [f32]) -> Vec<LiveEvent> {
        let mut events = Vec::new();
        self.samples += heard.len() as u64;
        if self.outcome.is_none() {
            for heard in self.demodulator.push(heard) {
                events.extend(self.hear(heard));
            }
            self.run_clock(&mut events);
        }
        reply.fill_with(|| self.unsent.pop_front().unwrap_or(0.0));
        events
    }

    fn hear(&mut self, Heard { seconds, frame, .. }: Heard) -> Option<LiveEvent> {
        if let Message::Sync(turn) = Message::from_frame(frame)? {
            if self.is_timekeeper() {
                return None;
            }
            let turn = self.align(turn, seconds);
            return Some(LiveEvent::Heard { turn, frame });
        }

        let slot = self.slot_at(seconds)?;
        let message = slot.accept(frame)?;
        if let Some(station) = &mut self.station {
            // A microphone picks up the station's own frames, which it has applied already.
            let view = station.view();
            if view.submarine == slot.submarine && view.role == slot.phase.speaker() {
                return None;
            }
            station.hear(slot, message);
        }
        self.fleet.note(slot, message);
        Some(LiveEvent::Heard {
            turn: slot.turn,
            frame,
        })
    }

    fn is_timekeeper(&self) -> bool {
        self.station.is_none()
    }

    /// Returns the slot that a frame belongs to if it began at `seconds`. Returns `None` if that
    /// is a SYNC slot, or if the match has not begun.
    fn slot_at(&self, seconds: f64) -> Option<Slot> {
        let clock = self.clock?;
        let slots_since_sync = (seconds - clock.origin) / self.rules.slot_seconds();
        // The offset can be negative, because a late frame from the last slot of a turn is
        // decoded after the next turn has begun.
        let offset = (slots_since_sync + EARLY_SHARE).floor() as i64;

        let slots = i64::from(self.rules.slots());
        let turn = u32::try_from(i64::from(clock.turn) + offset.div_euclid(slots)).ok()?;
        self.rules.slot(turn, offset.rem_euclid(slots) as u32)
    }

    /// Sets the clock by a SYNC that began at the time `origin`, and returns the turn's full number.
    fn align(&mut self, turn_in_cycle: u8, origin: f64) -> u32 {
        // SYNC carries the turn modulo 128. Add the whole cycles that bring it nearest to the
        // local clock's turn.
        let announced = u32::from(turn_in_cycle);
        let local = self.clock.map_or(0, |clock| clock.turn);
        let cycles = (local + SYNC_CYCLE / 2).saturating_sub(announced) / SYNC_CYCLE;
        let turn = announced + cycles * SYNC_CYCLE;

        // No slot is played twice, even if the local clock has run ahead.
        let next_slot = match self.clock {
            Some(clock) if clock.turn == turn => clock.next_slot.max(1),
            _ => 1,
        };
        self.clock = Some(Clock {
            turn,
            origin,
            next_slot,
            synced: true,
        });
        turn
    }

    fn run_clock(&mut self, events: &mut Vec<LiveEvent>) {
        let Some(mut clock) = self.clock else { return };
        let now = self.samples as f64 / f64::from(self.rate.hz());
        if now >= clock.next_slot_time(self.rules) && clock.next_slot == self.rules.slots() {
            clock = Clock {
                turn: clock.turn + 1,
                origin: clock.next_slot_time(self.rules),
                next_slot: 0,
                synced: self.is_timekeeper(),
            };
        }
        // Judging goes on through the SYNC slot, for the sake of a HIT that comes late.
        if clock.next_slot <= 1 {
            self.outcome = self.fleet.outcome(self.rules, clock.turn);
        }

        if now >= clock.next_slot_time(self.rules) && self.outcome.is_none() {
            // A missed SYNC is reported one slot late, because a SYNC may be decoded after its own
            // slot has ended.
            if clock.next_slot == 2 && !clock.synced {
                events.push(LiveEvent::MissedSync(clock.turn));
            }
            if let Some(frame) = self.begin_slot(clock) {
                self.unsent = self.modulator.sound(frame).collect();
                events.push(LiveEvent::Sent {
                    turn: clock.turn,
                    frame,
                });
            }
            clock.next_slot += 1;
        }
        self.clock = Some(clock);
    }

    fn begin_slot(&mut self, clock: Clock) -> Option<Frame> {
        match &mut self.station {
            Some(station) => {
                let slot = self.rules.slot(clock.turn, clock.next_slot)?;
                let frame = station.begin(slot)?;
                self.fleet.note(slot, slot.accept(frame)?);
                Some(frame)
            }
            None if clock.next_slot == 0 => Some(Message::sync_frame(clock.turn)),
            None => None,
        }
    }
}
