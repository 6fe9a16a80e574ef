//! Plays a whole match in memory.

use isnork_submarine_modem::Frame;
use rand::Rng;
use rand_chacha::ChaCha8Rng;

use crate::schedule::Slot;
use crate::{Channel, Crew, Direct, Error, Message, Operator, Outcome, Role, Rules, View};
use crate::{error::within, seed::Stream, station::Station};

/// A simulated match, which runs all the stations of all the submarines on one shared clock.
///
/// The match passes frames between the stations, and decides when the game is over. It stores no
/// positions, because each submarine's CONN station holds the true position.
pub struct Match {
    rules: Rules,
    /// All the stations, ordered by submarine and then by role.
    stations: Vec<Station>,
    turns_played: u32,
    /// The probability that a station misses a frame.
    loss: f64,
    loss_random: ChaCha8Rng,
}

/// A frame that was sent during a [`Match`], with its time and the number of stations that missed
/// it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Transmission {
    /// The number of the time slot within the turn. Slot 0 belongs to the timekeeper's SYNC.
    pub slot: u32,
    /// The frame as it was sent.
    pub frame: Frame,
    /// The number of stations that did not hear the frame.
    pub missed_by: u8,
}

impl Match {
    /// Creates a match with the submarines on the starting cells that `seed` gives them.
    ///
    /// `crews[i]` operates submarine `i`, and the list repeats if it is too short. If the list is
    /// empty, nobody gives orders, so every station takes its [`View::default_order`].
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

    /// Makes each station miss each frame from another station with the probability `loss`,
    /// independently of the other listeners. Returns an error unless `loss` is from 0 to 1.
    pub fn with_loss(self, loss: f64) -> Result<Self, Error> {
        Ok(Self {
            loss: check_loss(loss)?,
            ..self
        })
    }

    /// Replaces the operator of one station. Returns an error if the match has no such submarine.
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

    /// Returns the match's settings.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Returns the number of turns that have been completed.
    pub fn turns_played(&self) -> u32 {
        self.turns_played
    }

    /// Returns what one station displays. The pose in CONN's view is the submarine's true pose,
    /// and the torpedo in TORPEDO's view is the true torpedo.
    ///
    /// # Panics
    ///
    /// Panics if the match has no such submarine.
    pub fn view(&self, submarine: u8, role: Role) -> &View {
        self.stations[station_index(submarine, role)].view()
    }

    /// Returns the match's result, or `None` if the match is not over.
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

    /// Plays the rest of the match over the [`Direct`] channel, and returns the result.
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
        // The stations share one clock here, so a missed SYNC is counted but has no effect.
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

/// Returns `loss` if it is a probability, and otherwise an error.
pub(crate) fn check_loss(loss: f64) -> Result<f64, Error> {
    within("the share of frames lost", loss, 0.0, 1.0)
}

/// Returns a station's index in the match's list of stations.
fn station_index(submarine: u8, role: Role) -> usize {
    usize::from(submarine) * Role::ALL.len() + role as usize
}
