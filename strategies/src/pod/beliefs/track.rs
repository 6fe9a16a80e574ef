//! What a diver knows of one creature.

use crate::pod::context::Context;
use crate::pod::geometry::{Point, point, unit};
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
    /// Whether it has had its one chance to pay her.
    pub spent: bool,
    /// Whether she went where it should be, and did not find it.
    pub missed: bool,
    /// When the squad last heard of it.
    pub announced: Option<u32>,
    /// A bit for each member of the squad who has not seen it. Kept up for moving prizes only.
    pub unaware: u32,
    /// Whether it is fresh enough to matter.
    pub is_listed: bool,
    /// Whether it has changed since she last chose a goal.
    pub is_fresh: bool,
}

impl Track {
    /// The mean and the variance per axis of its place in `minute`.
    #[inline]
    pub fn forecast(&self, context: &Context, minute: u32) -> (Point, f32) {
        let (x, y) = point(self.cell);
        // The variance per axis of a disc of that radius.
        let blur = if self.is_reported {
            context.report_error * context.report_error / 4.0
        } else {
            0.0
        };
        if !context.species[self.species].moves {
            return ((x, y), blur);
        }
        let Forecast {
            drift, variance, ..
        } = Forecast::after(minute - self.minute);
        let Some((east, north)) = self.heading.map(unit) else {
            return ((x, y), variance + blur);
        };
        let d = context.setting.d() as f32;
        let mean = (
            (x + east * drift).clamp(-d, d),
            (y + north * drift).clamp(-d, d),
        );
        (mean, (variance - drift * drift / 2.0).max(0.0) + blur)
    }

    /// Whether she could go and be paid for it.
    pub fn is_lead(&self) -> bool {
        self.is_listed && !self.spent
    }

    /// Notes which of `squad` have the creature in sight at `cell`, in a way that counts.
    pub fn note_witnesses(&mut self, context: &Context, squad: &[Cell], cell: Cell) {
        let (mut left, sight) = (self.unaware, context.setting.sight());
        while left != 0 {
            let member = left.trailing_zeros();
            left &= left - 1;
            let diver = squad[member as usize];
            if sight.reaches(diver, cell) && !context.is_sheltered(diver) {
                self.unaware &= !(1 << member);
            }
        }
    }
}
