//! One station, or the timekeeper, on a line of real sound. The samples are its clock.

use std::collections::VecDeque;

use isnork_submarine_modem::{Demodulator, Frame, Heard, Modulator, SampleRate};

use crate::{Error, Message, Operator, Outcome, Role, Rules};
use crate::{message::SYNC_CYCLE, outcome::Census, station::Station};

/// The timekeeper lets the line settle for this long before the first SYNC.
const LEAD_SECONDS: f64 = 1.0;
/// A frame belongs to a slot if it starts at most this share of a slot early, or the rest late.
const EARLY_SHARE: f64 = 0.2;

/// One party to a match whose other parties are elsewhere. It does no input or output itself.
pub struct Live {
    rules: Rules,
    /// None for the timekeeper.
    station: Option<Station>,
    census: Census,
    /// None until a station hears its first SYNC.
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

/// Something that happened on the line. Frames tell more than an operator may know.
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
            census: Census::default(),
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
        let start = rules.starts(seed)[usize::from(rules.check_submarine(submarine)?)];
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
            self.station.as_ref()?;
            let turn = self.align(turn, seconds);
            return Some(LiveEvent::Heard { turn, frame });
        }
        let clock = self.clock?;
        // A late frame from the last slot of a turn is decoded after the next turn has begun.
        let slots = i64::from(self.rules.slots());
        let offset =
            ((seconds - clock.origin) / self.rules.slot_seconds() + EARLY_SHARE).floor() as i64;
        let turn = u32::try_from(i64::from(clock.turn) + offset.div_euclid(slots)).ok()?;
        let slot = self.rules.slot(turn, offset.rem_euclid(slots) as u32)?;
        let message = slot.accept(frame)?;
        if let Some(station) = &mut self.station {
            if (station.view().submarine, station.view().role)
                == (slot.submarine, slot.phase.speaker())
            {
                return None;
            }
            station.hear(slot, message);
        }
        self.census.note(slot, message);
        Some(LiveEvent::Heard { turn, frame })
    }

    /// Sets the clock by a SYNC that began at `origin`, and returns the turn in full.
    fn align(&mut self, turn_in_cycle: u8, origin: f64) -> u32 {
        let (told, local) = (
            u32::from(turn_in_cycle),
            self.clock.map_or(0, |clock| clock.turn),
        );
        let turn = told + (local + SYNC_CYCLE / 2).saturating_sub(told) / SYNC_CYCLE * SYNC_CYCLE;
        // No slot is played twice, even if the local clock has run ahead.
        let next_slot = self
            .clock
            .filter(|clock| clock.turn == turn)
            .map_or(1, |clock| clock.next_slot.max(1));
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
        let due =
            |clock: Clock| clock.origin + f64::from(clock.next_slot) * self.rules.slot_seconds();
        if now >= due(clock) && clock.next_slot == self.rules.slots() {
            clock = Clock {
                turn: clock.turn + 1,
                origin: due(clock),
                next_slot: 0,
                synced: self.station.is_none(),
            };
        }
        // Judging goes on through the SYNC slot, for the sake of a HIT that comes late.
        if clock.next_slot <= 1 {
            self.outcome = self.census.outcome(self.rules, clock.turn);
        }
        if now >= due(clock) && self.outcome.is_none() {
            // Said a slot late, since a SYNC itself may be decoded after its slot has ended.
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
        let Some(station) = &mut self.station else {
            return (clock.next_slot == 0).then(|| Message::sync_frame(clock.turn));
        };
        let slot = self.rules.slot(clock.turn, clock.next_slot)?;
        let frame = station.begin(slot)?;
        self.census.note(slot, slot.accept(frame)?);
        Some(frame)
    }
}
