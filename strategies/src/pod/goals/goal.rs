//! The types for a diver's goal, and for the situation in which she chooses it.

use crate::pod::beliefs::tracks::{TrackId, Tracks};
use crate::pod::beliefs::worth::Worth;
use crate::pod::context::Context;
use crate::pod::geometry::Point;
use crate::pod::goals::costs::Costs;
use isnork_snorkeler::{Cell, View};

/// Why a diver is going to a goal's target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    /// Follow the planned route, to search for creatures.
    Explore,
    /// Go and see a creature whose position is roughly known.
    Chase(TrackId),
    /// Keep a moving prize in sight and keep reporting it, so that teammates can find it.
    Shadow(TrackId),
    /// Step off the sheltering boat, to be paid for the creatures in sight.
    Outing,
    /// Keep still and let creatures come by, because swimming is too risky.
    Lurk,
    /// Stay at or near the boat, because nothing is worth the risk.
    Rest,
    /// Return to the boat, because time is running out.
    Home,
}

/// Where a diver wants to be, and what she expects to gain by going there.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub purpose: Purpose,
    pub target: Point,
    /// The distance from the target, in cells, within which she has arrived.
    pub radius: f32,
    /// The happiness per minute that she expects from the goal. Goals are compared by this rate.
    pub rate: f32,
}

impl Goal {
    pub const HOME: Self = Self::at(Purpose::Home, Point::BOAT, 0.0);

    /// Returns the goal of being exactly at `target`.
    pub const fn at(purpose: Purpose, target: Point, rate: f32) -> Self {
        Self {
            purpose,
            target,
            radius: 0.0,
            rate,
        }
    }

    /// Returns the track of the creature that the diver is chasing or shadowing, if any.
    pub fn track(&self) -> Option<TrackId> {
        match self.purpose {
            Purpose::Chase(track_id) | Purpose::Shadow(track_id) => Some(track_id),
            _ => None,
        }
    }
}

/// Everything that a diver reads to choose one goal and one step.
///
/// Its methods are grouped by topic, in [`choice`](super::choice), [`outing`](super::outing) and
/// [`movers`](crate::pod::danger::movers).
pub struct Situation<'a> {
    pub context: &'a Context,
    pub view: &'a View<'a>,
    pub tracks: &'a Tracks,
    pub worth: &'a Worth,
    pub costs: &'a Costs,
    /// The current cell of each member of the squad.
    pub squad: &'a [Cell],
    /// The diver's own index in `squad`.
    pub me: usize,
}
