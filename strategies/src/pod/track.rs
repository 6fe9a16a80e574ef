//! What a diver knows of one creature.

use super::lore::Lore;
use super::point::{Point, point, unit};
use creatures::Forecast;
use isnork_snorkeler::{Cell, Direction};

#[derive(Clone, Debug)]
pub(super) struct Track {
    pub(super) species: usize,
    pub(super) id: u32,
    /// Where it was in `minute`.
    pub(super) cell: Cell,
    pub(super) minute: u32,
    pub(super) heading: Option<Direction>,
    /// When it entered `cell`, if she saw that.
    pub(super) arrived: Option<u32>,
    /// Whether `cell` comes from a report, which may be rounded.
    pub(super) hearsay: bool,
    /// Whether it has had its one chance to pay her.
    pub(super) spent: bool,
    /// Whether she went where it should be, and did not find it.
    pub(super) missed: bool,
    /// When the squad last heard of it.
    pub(super) announced: Option<u32>,
    /// A bit for each member of the squad who has not seen it. Kept up for moving prizes only.
    pub(super) unaware: u32,
    /// Whether it is fresh enough to matter.
    pub(super) is_listed: bool,
}

impl Track {
    /// The mean and the variance per axis of its place in `minute`.
    pub(super) fn forecast(&self, lore: &Lore, minute: u32) -> (Point, f32) {
        let (x, y) = point(self.cell);
        let blur = if self.hearsay {
            lore.report_error * lore.report_error / 4.0
        } else {
            0.0
        };
        if !lore.kinds[self.species].moves {
            return ((x, y), blur);
        }
        let Forecast {
            drift, variance, ..
        } = Forecast::after(minute - self.minute);
        let Some((east, north)) = self.heading.map(unit) else {
            return ((x, y), variance + blur);
        };
        let d = lore.setting.d() as f32;
        let mean = (
            (x + east * drift).clamp(-d, d),
            (y + north * drift).clamp(-d, d),
        );
        (mean, (variance - drift * drift / 2.0).max(0.0) + blur)
    }

    /// Whether she could go and be paid for it.
    pub(super) fn is_lead(&self) -> bool {
        self.is_listed && !self.spent
    }

    /// Notes which of `squad` have the creature in sight at `cell`, in a way that counts.
    pub(super) fn note_witnesses(&mut self, lore: &Lore, squad: &[Cell], cell: Cell) {
        let mut unaware = self.unaware;
        while unaware != 0 {
            let member = unaware.trailing_zeros();
            unaware &= unaware - 1;
            let diver = squad[member as usize];
            if lore.setting.sight().reaches(diver, cell) && !lore.is_sheltered(diver) {
                self.unaware &= !(1 << member);
            }
        }
    }
}
