//! Runs one station, or the timekeeper, against a live stream of sound.
//!
//! Time is measured by counting the samples that have been heard. The timekeeper's SYNC frames keep
//! the stations' clocks aligned.

use std::collections::VecDeque;

use isnork_submarine_modem::{Demodulator, Frame, Heard, Modulator, SampleRate};

use crate::{Error, Message, Operator, Outcome, Role, Rules};
use crate::{message::SYNC_CYCLE, outcome::FleetStatus, schedule::Slot, station::Station};

/// How long the timekeeper waits before it sends the SYNC frame that starts the first turn, so that
/// the audio connection can settle.
const LEAD_SECONDS: f64 = 1.0;
/// The fraction of a time slot by which a received frame may start early and still count as sent in
/// that slot. A frame may start late by up to one minus this fraction of a slot.
const EARLY_SHARE: f64 = 0.2;

/// One participant in a live match: a station or the timekeeper. The other participants usually run
/// in other processes.
///
/// This type does no input or output. The caller passes sound in and out through
/// [`Live::exchange`].
pub struct Live {
    rules: Rules,
    /// The station that this participant runs, or `None` for the timekeeper.
    station: Option<Station>,
    fleet: FleetStatus,
    /// The current turn and time slot, or `None` until a station first hears the timekeeper's
    /// start-of-turn (SYNC) frame.
    clock: Option<Clock>,
    rate: SampleRate,
    /// The number of samples heard so far, which measures the time.
    samples: u64,
    modulator: Modulator,
    demodulator: Demodulator,
    /// The remaining samples of the frame that is being sent.
    unsent: VecDeque<f32>,
    outcome: Option<Outcome>,
}

/// A participant's position in the schedule of turns and slots.
#[derive(Clone, Copy)]
struct Clock {
    turn: u32,
    /// The time at which the current turn began, in seconds from the first audio sample.
    origin: f64,
    /// The index of the next time slot to begin, counted from 0 at the start of the turn.
    next_slot: u32,
    /// Whether the timekeeper's SYNC frame, which marks the start of the turn, has been heard in
    /// this turn. It is always true for the timekeeper itself.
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
    /// This participant began to send a frame.
    Sent {
        /// The number of the turn in which the frame is sent. The frame itself carries only the
        /// lowest bits of this number.
        turn: u32,
        /// The frame that is being sent.
        frame: Frame,
    },
    /// Another participant's frame arrived in its proper slot.
    Heard {
        /// The number of the turn in which the frame was sent. The frame itself carries only the
        /// lowest bits of this number.
        turn: u32,
        /// The frame that was heard.
        frame: Frame,
    },
    /// The station did not hear the timekeeper's start-of-turn (SYNC) frame in the turn with this
    /// number, so it times that turn by its own clock.
    MissedSync(u32),
}

impl Live {
    /// Creates the timekeeper, which sends a SYNC frame at the start of every turn. Its first SYNC,
    /// after one second of sound, begins the match.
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

    /// Creates a station, which stays silent until it hears a SYNC frame.
    ///
    /// All the stations of a match must have the same `seed`, because it decides the starting
    /// cells. Returns an error if `rules` have no such submarine.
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

    /// Returns the match's result as judged from the frames that this participant has heard, or
    /// `None` if the match is not over.
    pub fn outcome(&self) -> Option<Outcome> {
        self.outcome
    }

    /// Takes the sound that was just heard, and fills `reply` with the sound to send next. The two
    /// slices must have the same length. Returns the events that happened in that time.
    ///
    /// A slot can begin only between two calls, so pass about 20 ms at a time.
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

    /// Handles a frame from the demodulator. Returns `None` if the frame is ignored, because it is
    /// this participant's own or does not belong in its slot.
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

    /// Returns the time slot of a frame that began `seconds` after the first audio sample. Returns
    /// `None` for the timekeeper's slot at the start of a turn, or if the match has not begun.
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

    /// Aligns the local clock with a start-of-turn (SYNC) frame that began at `origin` seconds.
    /// `turn_in_cycle` is the turn's number modulo 128, and the unreduced number is returned.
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

    /// Advances the schedule to the present. This starts the next turn or slot if it is due, and
    /// checks between turns whether the match is over.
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

        // The result is judged throughout the SYNC slot, because the previous turn's last HIT may
        // arrive late.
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

    /// Begins the time slot `clock.next_slot`, and returns the frame that the local station or
    /// timekeeper sends in that slot, if any.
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
