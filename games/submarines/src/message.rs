//! What frames mean.

use std::{fmt, str::FromStr};

use isnork_submarine_modem::{Frame, FrameError};

use crate::{Cell, Error, Heading, Ping, Pose};

const NO_CELL: u8 = 127;

// The values of a frame's station field.
const CONN: u8 = 0;
const SONAR: u8 = 1;
const TORPEDO: u8 = 2;
const TIMEKEEPER: u8 = 3;
/// SYNC carries the turn modulo this.
pub(crate) const SYNC_CYCLE: u32 = 128;

/// One of a submarine's three stations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// Steers, and owns the true position.
    Conn,
    /// Pings, and answers pings.
    Sonar,
    /// Fires.
    Torpedo,
}

impl Role {
    /// The stations, in the order of their addresses.
    pub const ALL: [Self; 3] = [Self::Conn, Self::Sonar, Self::Torpedo];
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["CONN", "SONAR", "TORPEDO"][*self as usize])
    }
}

impl FromStr for Role {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let named = Self::ALL
            .into_iter()
            .find(|role| role.to_string().eq_ignore_ascii_case(name.trim()));
        named.ok_or_else(|| Error::UnknownRole(name.into()))
    }
}

/// The content of a frame, apart from its turn and submarine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Message {
    /// CONN tells its crewmates where they are.
    Position(Pose),
    /// CONN has sunk on this cell.
    Hit(Cell),
    /// CONN has heard another submarine's ECHO or DETONATION, and is afloat.
    Ack,
    /// SONAR pings.
    Ping(Ping),
    /// SONAR, on this cell, answers the turn's pings.
    Echo(Cell),
    /// TORPEDO has fired from this cell.
    Launched(Cell),
    /// TORPEDO's torpedo explodes on this cell.
    Detonation(Cell),
    /// The timekeeper begins this turn, modulo 128.
    Sync(u8),
}

impl Message {
    /// The message in `frame`, unless its fields make none.
    pub fn from_frame(frame: Frame) -> Option<Self> {
        let cell = Cell::numbered(frame.data());
        let pose = || {
            Some(Pose {
                cell: cell?,
                heading: Heading::numbered(frame.activity())?,
            })
        };
        Some(match (frame.station(), frame.activity()) {
            (CONN, 0..=5) => Self::Position(pose()?),
            (CONN, 6) => Self::Hit(cell?),
            (CONN, 7) if frame.data() == NO_CELL => Self::Ack,
            (SONAR, 0..=5) => Self::Ping(Ping::Directed(pose()?)),
            (SONAR, 6) => Self::Ping(Ping::Omni(cell?)),
            (SONAR, 7) => Self::Echo(cell?),
            (TORPEDO, 0) => Self::Launched(cell?),
            (TORPEDO, 1) => Self::Detonation(cell?),
            (TIMEKEEPER, 0) if frame.submarine() == 0 => Self::Sync(frame.data()),
            _ => return None,
        })
    }

    /// The frame in which `submarine` sends this during `turn`.
    pub fn to_frame(self, turn: u32, submarine: u8) -> Result<Frame, FrameError> {
        let (station, activity, data) = match self {
            Self::Position(pose) => (CONN, pose.heading.number(), pose.cell.number()),
            Self::Hit(cell) => (CONN, 6, cell.number()),
            Self::Ack => (CONN, 7, NO_CELL),
            Self::Ping(Ping::Directed(pose)) => (SONAR, pose.heading.number(), pose.cell.number()),
            Self::Ping(Ping::Omni(cell)) => (SONAR, 6, cell.number()),
            Self::Echo(cell) => (SONAR, 7, cell.number()),
            Self::Launched(cell) => (TORPEDO, 0, cell.number()),
            Self::Detonation(cell) => (TORPEDO, 1, cell.number()),
            Self::Sync(turn) => (TIMEKEEPER, 0, turn),
        };
        Frame::new(turn, submarine, station, activity, data)
    }

    /// The timekeeper's frame that begins `turn`.
    pub fn sync_frame(turn: u32) -> Frame {
        Self::Sync((turn % SYNC_CYCLE) as u8)
            .to_frame(turn, 0)
            .expect("seven bits hold the turn modulo 128")
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let cell_text = |cell: Cell| format!("cell {} {cell}", cell.number());
        let pose_text = |pose: Pose| {
            format!(
                "heading {} ({}), {}",
                pose.heading.number(),
                pose.heading,
                cell_text(pose.cell)
            )
        };
        match *self {
            Self::Position(pose) => write!(f, "POSITION, {}", pose_text(pose)),
            Self::Hit(cell) => write!(f, "HIT, {}", cell_text(cell)),
            Self::Ack => write!(f, "ACK"),
            Self::Ping(Ping::Directed(pose)) => write!(f, "directed PING, {}", pose_text(pose)),
            Self::Ping(Ping::Omni(cell)) => write!(f, "omni PING, {}", cell_text(cell)),
            Self::Echo(cell) => write!(f, "ECHO, {}", cell_text(cell)),
            Self::Launched(cell) => write!(f, "LAUNCHED, {}", cell_text(cell)),
            Self::Detonation(cell) => write!(f, "DETONATION, {}", cell_text(cell)),
            Self::Sync(turn) => write!(f, "SYNC, turn {turn}"),
        }
    }
}

/// A frame in words. Outside SYNC, the turn is modulo 4.
pub fn meaning(frame: Frame) -> String {
    let (turn, submarine, station) = (frame.turn(), frame.submarine(), frame.station());
    let message = Message::from_frame(frame);
    let role = Role::ALL.get(usize::from(station));
    match (message, role) {
        (Some(message), Some(role)) => {
            format!("turn {turn}, submarine {submarine} {role}: {message}")
        }
        (Some(message), None) => format!("timekeeper: {message}"),
        (None, _) => format!(
            "no message of the game: turn {turn}, submarine {submarine}, station {station}, activity {}, data {}",
            frame.activity(),
            frame.data()
        ),
    }
}
