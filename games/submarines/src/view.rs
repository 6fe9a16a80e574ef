//! A station's display: all that its operator may know.

use std::fmt;

use crate::{Cell, Order, Ping, Pose, Role, Rules};

/// What one station shows. It holds no reference to the match, or to any other station.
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

/// A torpedo on its way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Torpedo {
    /// Where it will detonate.
    pub target: Cell,
    /// The turn in which it will.
    pub due: u32,
}

/// A line on the display: a submarine was on a cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// When.
    pub turn: u32,
    /// Which submarine.
    pub submarine: u8,
    /// Where.
    pub cell: Cell,
    /// How it is known.
    pub event: Event,
}

/// What a report tells of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// Our own SONAR pinged.
    OwnPing(Ping),
    /// Its ping reached us.
    Pinged,
    /// It echoed from within our ping.
    Echo,
    /// It fired a torpedo.
    Launched,
    /// Our torpedo sank it. Only TORPEDO is told.
    Hit,
}

impl View {
    /// The match's settings.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// The number of our submarine.
    pub fn submarine(&self) -> u8 {
        self.submarine
    }

    /// Which station this is.
    pub fn role(&self) -> Role {
        self.role
    }

    /// The turn, from 0.
    pub fn turn(&self) -> u32 {
        self.turn
    }

    /// The cell on which we started.
    pub fn start(&self) -> Cell {
        self.start
    }

    /// Where we are. Only CONN is sure; the others have the last POSITION that they heard.
    pub fn pose(&self) -> Pose {
        self.pose
    }

    /// Whether we are afloat, as far as this station knows.
    pub fn afloat(&self) -> bool {
        self.afloat
    }

    /// The last action that this station took.
    pub fn last_order(&self) -> Option<Order> {
        self.last_order
    }

    /// Our running torpedo. Only TORPEDO knows of it.
    pub fn torpedo(&self) -> Option<Torpedo> {
        self.torpedo
    }

    /// All the match's reports, oldest first. The list only grows.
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
