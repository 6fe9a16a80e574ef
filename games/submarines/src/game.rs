//! A whole match in memory.

use isnork_submarine_modem::Frame;
use rand::Rng;
use rand_chacha::ChaCha8Rng;

use crate::schedule::Slot;
use crate::{Channel, Crew, Direct, Error, Message, Operator, Outcome, Role, Rules, View};
use crate::{error::within, seed::Stream, station::Station};

/// All the stations of a match, on one perfect clock. It passes frames between them and judges
/// the end, but holds no position of its own.
pub struct Match {
    rules: Rules,
    stations: Vec<Station>,
    turns_played: u32,
    loss: f64,
    loss_random: ChaCha8Rng,
}

/// A frame that was sent, and its fate.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Transmission {
    /// Its slot in the turn, from 0.
    pub slot: u32,
    /// The frame.
    pub frame: Frame,
    /// How many stations did not hear it.
    pub missed_by: u8,
}

impl Match {
    /// Puts the submarines on their starting cells. Submarine `i` is manned by `crews[i]`, and
    /// the list is repeated if it is short. With no crews, every order is missing.
    pub fn new(rules: Rules, seed: u64, crews: &[Crew]) -> Self {
        let mut crews = crews.iter().cycle();
        let mut stations = Vec::new();
        for (submarine, start) in (0..).zip(rules.starts(seed)) {
            let crew = crews.next();
            for role in Role::ALL {
                let operator: Box<dyn Operator> = match crew {
                    Some(crew) => crew.operator(seed, submarine, role),
                    None => Box::new(|_: &View| None),
                };
                stations.push(Station::new(rules, submarine, role, start, operator));
            }
        }
        Self {
            rules,
            stations,
            turns_played: 0,
            loss: 0.0,
            loss_random: Stream::Loss.of(seed),
        }
    }

    /// Makes each station miss each frame of the others with this probability, on its own.
    pub fn with_loss(self, loss: f64) -> Result<Self, Error> {
        Ok(Self {
            loss: check_loss(loss)?,
            ..self
        })
    }

    /// Gives one station to another operator.
    pub fn seat(
        &mut self,
        submarine: u8,
        role: Role,
        operator: Box<dyn Operator>,
    ) -> Result<(), Error> {
        self.rules.check_submarine(submarine)?;
        self.stations[station_index(submarine, role)].seat(operator);
        Ok(())
    }

    /// The match's settings.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The number of whole turns so far.
    pub fn turns_played(&self) -> u32 {
        self.turns_played
    }

    /// What a station shows. CONN's pose and TORPEDO's torpedo are the true ones.
    ///
    /// # Panics
    ///
    /// If the match has no such submarine.
    pub fn view(&self, submarine: u8, role: Role) -> &View {
        self.stations[station_index(submarine, role)].view()
    }

    /// The result, once there is one.
    pub fn outcome(&self) -> Option<Outcome> {
        let torpedo_running = self
            .stations
            .iter()
            .any(|station| station.view().torpedo.is_some());
        Outcome::judge(
            self.rules,
            self.turns_played,
            |submarine| self.view(submarine, Role::Conn).afloat,
            torpedo_running,
        )
    }

    /// Plays to the end on the fast path.
    pub fn play(&mut self) -> Outcome {
        loop {
            if let Some(outcome) = self.outcome() {
                return outcome;
            }
            self.play_turn(&mut Direct);
        }
    }

    /// Plays one turn over `channel`, and returns the frames sent in it.
    pub fn play_turn(&mut self, channel: &mut dyn Channel) -> Vec<Transmission> {
        // The stations share a clock here, so a missed SYNC costs them nothing.
        let sync = Message::sync_frame(self.turns_played);
        let missed_by = if channel.carry(Some(sync)) == Some(sync) {
            0
        } else {
            self.stations.len() as u8
        };
        let mut sent = vec![Transmission {
            slot: 0,
            frame: sync,
            missed_by,
        }];

        for index in 1..self.rules.slots() {
            sent.extend(self.play_slot(index, channel));
        }
        self.turns_played += 1;
        sent
    }

    /// Plays the slot at `index` in the current turn, and returns the frame sent in it, if any.
    fn play_slot(&mut self, index: u32, channel: &mut dyn Channel) -> Option<Transmission> {
        let slot = self.rules.slot(self.turns_played, index)?;

        // Every station must be told that the slot begins, though only its owner may send.
        let mut sent = None;
        for station in &mut self.stations {
            if let Some(frame) = station.begin(slot) {
                sent = Some(frame);
            }
        }

        let arrived = channel.carry(sent);
        let listeners = match arrived {
            Some(frame) => self.deliver(slot, frame),
            None => 0,
        };

        let frame = sent?;
        // A frame that the channel has changed counts as missed by everyone.
        let heard_by = if arrived == sent { listeners } else { 0 };
        Some(Transmission {
            slot: index,
            frame,
            missed_by: self.stations.len() as u8 - 1 - heard_by,
        })
    }

    /// Passes a frame to every station but its sender, subject to random loss. Returns the number
    /// of stations that heard the frame.
    fn deliver(&mut self, slot: Slot, frame: Frame) -> u8 {
        let Some(message) = slot.accept(frame) else {
            return 0;
        };
        let sender = station_index(slot.submarine, slot.phase.speaker());
        let mut listeners = 0;
        for (index, station) in self.stations.iter_mut().enumerate() {
            if index != sender && !self.loss_random.random_bool(self.loss) {
                station.hear(slot, message);
                listeners += 1;
            }
        }
        listeners
    }
}

pub(crate) fn check_loss(loss: f64) -> Result<f64, Error> {
    within("the share of frames lost", loss, 0.0, 1.0)
}

/// Returns a station's index in the match's list of stations.
fn station_index(submarine: u8, role: Role) -> usize {
    usize::from(submarine) * Role::ALL.len() + role as usize
}
