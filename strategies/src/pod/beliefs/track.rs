//! What a diver knows of one creature.

use crate::pod::context::Context;
use crate::pod::geometry::Point;
use creatures::Forecast;
use isnork_snorkeler::{Cell, Direction};

#[derive(Clone, Debug)]
pub struct Track {
    pub species: usize,
    pub id: u32,
    /// Where it was in `minute`.
    pub cell: Cell,
    pub minute: u32,
    pub heading: Option<Direction>,
    /// When it entered `cell`, if she saw that.
    pub arrived: Option<u32>,
    /// Whether `cell` comes from a report, which may be rounded.
    pub is_reported: bool,
    /// Whether it is fresh enough to matter.
    pub is_scored: bool,
    /// Whether she went where it should be, and did not find it.
    pub is_missed: bool,
    /// When the squad last heard of it.
    pub announced: Option<u32>,
    pub unseen_by: u32,
    pub is_active: bool,
    /// Whether it has changed since she last chose a goal.
    pub is_fresh: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub mean: Point,
    pub variance: f32,
}

impl Track {
    pub fn new(species: usize, id: u32, squad_size: usize) -> Self {
        Self {
            species,
            id,
            cell: Cell::BOAT,
            minute: 0,
            heading: None,
            arrived: None,
            is_reported: true,
            is_scored: false,
            is_missed: false,
            announced: None,
            unseen_by: u32::MAX >> (u32::BITS as usize - squad_size),
            is_active: false,
            is_fresh: false,
        }
    }

    /// The mean and the variance per axis of its place in `minute`.
    #[inline]
    pub fn forecast(&self, context: &Context, minute: u32) -> Estimate {
        let last_known = Point::from(self.cell);
        let report_variance = if self.is_reported {
            context.report_error * context.report_error / 4.0
        } else {
            0.0
        };
        if !context.species[self.species].moves {
            return Estimate {
                mean: last_known,
                variance: report_variance,
            };
        }

        let walk = Forecast::after(minute - self.minute);
        let Some(heading) = self.heading else {
            return Estimate {
                mean: last_known,
                variance: walk.variance + report_variance,
            };
        };

        let d = context.setting.d() as f32;
        let drifted = last_known.moved(Point::unit(heading), walk.drift);
        Estimate {
            mean: Point::new(drifted.x.clamp(-d, d), drifted.y.clamp(-d, d)),
            variance: (walk.variance - walk.drift * walk.drift / 2.0).max(0.0) + report_variance,
        }
    }

    /// Whether she could go and be paid for it.
    pub fn is_lead(&self) -> bool {
        self.is_active && !self.is_scored
    }

    pub fn is_unseen_by(&self, member: usize) -> bool {
        (self.unseen_by >> member) & 1 == 1
    }

    pub fn note_seen_by(&mut self, member: usize) {
        self.unseen_by &= !(1 << member);
    }

    /// Notes which of `squad` have the creature in sight at `cell`, in a way that counts.
    pub fn note_witnesses(&mut self, context: &Context, squad: &[Cell], cell: Cell) {
        let sight = context.setting.sight();
        let mut unchecked = self.unseen_by;
        while unchecked != 0 {
            let member = unchecked.trailing_zeros() as usize;
            unchecked &= unchecked - 1;

            let diver = squad[member];
            if sight.reaches(diver, cell) && !context.is_sheltered(diver) {
                self.note_seen_by(member);
            }
        }
    }
}
