//! A goal, and the situation in which it is chosen.

use crate::pod::beliefs::tracks::{TrackId, Tracks};
use crate::pod::beliefs::worth::Worth;
use crate::pod::context::Context;
use crate::pod::geometry::Point;
use crate::pod::goals::costs::Costs;
use isnork_snorkeler::{Cell, View};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Purpose {
    Explore,
    Chase(TrackId),
    Shadow(TrackId),
    /// Step off the boat to be paid for what is in sight.
    Outing,
    /// Let creatures come by, where swimming is too risky.
    Lurk,
    /// Nothing is worth the risk.
    Rest,
    /// Time is running out.
    Home,
}

#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub purpose: Purpose,
    pub target: Point,
    /// How near the target is near enough, in cells.
    pub radius: f32,
    /// Happiness per minute.
    pub rate: f32,
}

impl Goal {
    pub const HOME: Self = Self::at(Purpose::Home, Point::BOAT, 0.0);

    pub const fn at(purpose: Purpose, target: Point, rate: f32) -> Self {
        Self {
            purpose,
            target,
            radius: 0.0,
            rate,
        }
    }

    /// The track that it rests on.
    pub fn track(&self) -> Option<TrackId> {
        match self.purpose {
            Purpose::Chase(track_id) | Purpose::Shadow(track_id) => Some(track_id),
            _ => None,
        }
    }
}

/// Everything that one decision rests on.
pub struct Situation<'a> {
    pub context: &'a Context,
    pub view: &'a View<'a>,
    pub tracks: &'a Tracks,
    pub worth: &'a Worth,
    pub costs: &'a Costs,
    /// The squad's cells, and her place among them.
    pub squad: &'a [Cell],
    pub me: usize,
}
