//! What a diver knows about one individual creature.

use crate::pod::context::Context;
use crate::pod::geometry::Point;
use creatures::Forecast;
use isnork_snorkeler::{Cell, Direction};

/// The latest sighting or report of one creature, and what the creature still means to the diver.
#[derive(Clone, Debug)]
pub struct Track {
    /// The index of the creature's species in the briefing.
    pub species: usize,
    /// The creature's id within its species.
    pub id: u32,
    /// The cell in which the creature was last seen or reported.
    pub cell: Cell,
    /// The minute in which the creature was in `cell`.
    pub minute: u32,
    /// The direction of the creature's last step, if the diver knows it.
    pub heading: Option<Direction>,
    /// The minute in which the creature entered `cell`, if the diver knows it.
    pub arrived: Option<u32>,
    /// Whether `cell` comes from a teammate's report and not from the diver's own sight. A reported
    /// position may be rounded.
    pub is_reported: bool,
    /// Whether the game has already counted the diver's sighting of the creature, so that seeing it
    /// again earns her nothing.
    pub is_scored: bool,
    /// Whether the diver went to where the creature should be, and did not find it.
    pub is_missed: bool,
    /// The minute in which somebody in the squad last reported the creature.
    pub announced: Option<u32>,
    /// One bit for each member of the squad who has not seen the creature. The bits are kept up to
    /// date only for moving prizes, which are creatures worth calling teammates to.
    pub unseen_by: u32,
    /// Whether the track is recent and relevant enough to be used in planning.
    pub is_active: bool,
    /// Whether the track has been updated since the diver last chose a goal.
    pub is_fresh: bool,
}

/// Where a creature is expected to be at some time.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub mean: Point,
    /// The variance of the position along each axis, in square cells.
    pub variance: f32,
}

impl Track {
    /// Returns the track of a creature that is about to be seen or reported for the first time.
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

    /// Predicts the creature's position in `minute`, which must not be before [`Self::minute`].
    #[inline]
    pub fn forecast(&self, context: &Context, minute: u32) -> Estimate {
        let last_known = Point::from(self.cell);
        // A report places a creature somewhere in a disc. A disc's variance along each axis is a
        // quarter of its squared radius.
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

        // A known heading moves the mean along it, and explains part of the walk's variance.
        let d = context.setting.d() as f32;
        let drifted = last_known.moved(Point::unit(heading), walk.drift);
        Estimate {
            mean: Point::new(drifted.x.clamp(-d, d), drifted.y.clamp(-d, d)),
            variance: (walk.variance - walk.drift * walk.drift / 2.0).max(0.0) + report_variance,
        }
    }

    /// Returns whether the creature is a *lead*, which is one worth going to see: the diver roughly
    /// knows where it is, and the game has not yet counted her sighting of it.
    pub fn is_lead(&self) -> bool {
        self.is_active && !self.is_scored
    }

    /// Returns whether the squad's `member`, counted from 0, has yet to see the creature.
    pub fn is_unseen_by(&self, member: usize) -> bool {
        (self.unseen_by >> member) & 1 == 1
    }

    /// Records that the squad's `member`, counted from 0, has seen the creature.
    pub fn note_seen_by(&mut self, member: usize) {
        self.unseen_by &= !(1 << member);
    }

    /// Records which members of the squad can see the creature when it is at `cell`. `squad` has
    /// each member's cell. A member who shelters on the boat does not count, because she cannot
    /// score there.
    pub fn note_witnesses(&mut self, context: &Context, squad: &[Cell], cell: Cell) {
        let sight = context.setting.sight();
        let mut unchecked = self.unseen_by;
        while unchecked != 0 {
            // Take the lowest set bit, and clear it.
            let member = unchecked.trailing_zeros() as usize;
            unchecked &= unchecked - 1;

            let diver = squad[member];
            if sight.reaches(diver, cell) && !context.is_sheltered(diver) {
                self.note_seen_by(member);
            }
        }
    }
}
