//! The game's messages, and their encoding in a frame's station, activity and data fields.

use std::{fmt, str::FromStr};

use isnork_submarine_modem::{Frame, FrameError};

use crate::{Cell, Error, Heading, Ping, Pose};

/// The value of a frame's data field when the message refers to no cell.
const NO_CELL: u8 = 127;

// The values of a frame's station field.
const CONN: u8 = 0;
const SONAR: u8 = 1;
const TORPEDO: u8 = 2;
const TIMEKEEPER: u8 = 3;

/// A SYNC frame has seven bits of data, so it carries the turn's number modulo this value.
pub(crate) const SYNC_CYCLE: u32 = 128;

/// One of a submarine's three stations.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    /// The station that steers. It holds the submarine's true position.
    Conn,
    /// The station that sends pings, and answers other submarines' pings with echoes.
    Sonar,
    /// The station that fires torpedoes.
    Torpedo,
}

impl Role {
    /// The three stations, in the order of their numbers in a frame's station field.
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

/// What a frame says. The frame also carries the turn and the sending submarine's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Message {
    /// CONN reports its submarine's cell and heading to the submarine's other stations.
    Position(Pose),
    /// CONN reports that its submarine has been sunk on this cell.
    Hit(Cell),
    /// CONN acknowledges another submarine's ECHO or DETONATION, which shows that its own submarine
    /// is still afloat.
    Ack,
    /// SONAR sends this ping.
    Ping(Ping),
    /// SONAR answers the pings that reached it in this turn, and gives its own cell.
    Echo(Cell),
    /// TORPEDO reports that it has fired from this cell. The message does not give the target.
    Launched(Cell),
    /// TORPEDO reports that its torpedo explodes on this cell.
    Detonation(Cell),
    /// The timekeeper marks the start of a turn, and gives the turn's number modulo 128.
    Sync(u8),
}

impl Message {
    /// Decodes the message in `frame`. Returns `None` if the fields are not a message of the game.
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

    /// Encodes the message as the frame that `submarine` sends during `turn`. Returns an error if a
    /// number is too large for its field.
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

    /// Returns the SYNC frame with which the timekeeper begins `turn`.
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

/// Describes a frame in words, such as `turn 1, submarine 2 CONN: ACK`.
///
/// The turn is given as the frame carries it: modulo 128 in a SYNC, and otherwise modulo 4.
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
