//! A station's display, which holds everything that the station's operator is allowed to know.

use std::fmt;

use crate::{Cell, Order, Ping, Pose, Role, Rules};

/// What one station displays to its operator.
///
/// A view holds no reference to the match or to any other station, so an operator cannot use it to
/// learn more than the rules allow.
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    pub(crate) rules: Rules,
    pub(crate) submarine: u8,
    pub(crate) role: Role,
    pub(crate) turn: u32,
    pub(crate) start: Cell,
    pub(crate) pose: Pose,
    pub(crate) afloat: bool,
    pub(crate) last_order: Option<Order>,
    pub(crate) torpedo: Option<Torpedo>,
    pub(crate) reports: Vec<Report>,
}

/// A torpedo that has been fired and has not detonated yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Torpedo {
    /// The cell on which the torpedo will detonate.
    pub target: Cell,
    /// The turn in which the torpedo will detonate.
    pub due: u32,
}

/// One line on a station's display, which says that a submarine was on a certain cell in a certain
/// turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The turn in which the station learned of the event.
    pub turn: u32,
    /// The number of the submarine that the report is about.
    pub submarine: u8,
    /// The cell that the submarine was on.
    pub cell: Cell,
    /// The event that revealed the submarine's cell.
    pub event: Event,
}

/// The event that a [`Report`] tells of. "Our" submarine is the one whose station shows the report.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// Our own SONAR sent this ping.
    OwnPing(Ping),
    /// The reported submarine sent a ping that reached our submarine.
    Pinged,
    /// The reported submarine sent an echo from inside the area of our ping.
    Echo,
    /// The reported submarine fired a torpedo.
    Launched,
    /// Our torpedo sank the reported submarine. Only our TORPEDO station shows this event.
    Hit,
}

impl View {
    /// Returns the match's settings.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Returns the number of the submarine that this station is aboard.
    pub fn submarine(&self) -> u8 {
        self.submarine
    }

    /// Returns which of the submarine's three stations this is.
    pub fn role(&self) -> Role {
        self.role
    }

    /// Returns the current turn's number, counting from 0.
    pub fn turn(&self) -> u32 {
        self.turn
    }

    /// Returns the cell on which this station's submarine started.
    pub fn start(&self) -> Cell {
        self.start
    }

    /// Returns the cell and heading of this station's submarine. CONN has the true pose. SONAR and
    /// TORPEDO have the pose in the last POSITION frame that they heard from CONN.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// Returns whether this station's submarine is afloat, as far as the station knows.
    pub fn afloat(&self) -> bool {
        self.afloat
    }

    /// Returns the last order that this station carried out, or `None` before its first.
    pub fn last_order(&self) -> Option<Order> {
        self.last_order
    }

    /// Returns the submarine's running torpedo, if there is one. Only TORPEDO knows of the torpedo,
    /// so the other stations' views always return `None`.
    pub fn torpedo(&self) -> Option<Torpedo> {
        self.torpedo
    }

    /// Returns all the reports that this station has shown during the match, oldest first. Reports
    /// are never removed, so an operator can remember how many it has read.
    pub fn reports(&self) -> &[Report] {
        &self.reports
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            submarine, cell, ..
        } = self;
        match self.event {
            Event::OwnPing(Ping::Omni(_)) => write!(f, "we pinged all round {cell}"),
            Event::OwnPing(Ping::Directed(pose)) => {
                write!(f, "we pinged {} from {cell}", pose.heading)
            }
            Event::Pinged => write!(f, "submarine {submarine} pinged us from {cell}"),
            Event::Echo => write!(f, "echo of submarine {submarine} at {cell}"),
            Event::Launched => write!(f, "submarine {submarine} launched a torpedo from {cell}"),
            Event::Hit => write!(f, "HIT: we sank submarine {submarine} at {cell}"),
        }
    }
}
