//! The traces that Friends leave on the cells that they visit, and their optional expiry.

use super::pieces::{PieceSets, Pieces};
use super::setting::Setting;

/// The traces on every cell of the board. Cells are identified by [`Setting::index`].
pub(super) struct Traces {
    sets: PieceSets,
    /// The records of when traces expire, or `None` if traces are permanent, as they are by
    /// default.
    expiry: Option<Expiry>,
}

/// The bookkeeping for traces that expire.
///
/// Expired traces are removed lazily, when their cell comes into a Friend's view, so that a round
/// never has to visit the whole board.
struct Expiry {
    /// The number of rounds for which a trace lasts after it was last laid.
    life: u32,
    friends: usize,
    /// The round in which each trace was last laid, indexed by `cell * friends + piece`.
    laid: Vec<u32>,
    /// For each cell, a round before which none of its traces can expire. Until that round, the
    /// cell's traces need not be checked.
    safe_until: Vec<u32>,
}

impl Traces {
    pub fn new(setting: &Setting) -> Self {
        let (cells, friends) = (setting.cells(), setting.friends());
        Self {
            sets: PieceSets::new(cells, friends),
            expiry: setting.trace_life().map(|life| Expiry {
                life: life.get(),
                friends,
                laid: vec![0; cells * friends],
                safe_until: vec![0; cells],
            }),
        }
    }

    pub fn get(&self, cell: usize) -> Pieces<'_> {
        self.sets.get(cell)
    }

    /// Leaves a trace of one piece on a cell, or renews the trace if it is there already.
    pub fn lay(&mut self, cell: usize, piece: usize, round: u32) {
        self.sets.insert(cell, piece);
        if let Some(expiry) = &mut self.expiry {
            expiry.laid[cell * expiry.friends + piece] = round;
        }
    }

    /// Leaves or renews a trace of each of `pieces` on a cell.
    pub fn lay_all(&mut self, cell: usize, pieces: Pieces, round: u32) {
        if self.expiry.is_none() {
            self.sets.extend(cell, pieces);
        } else {
            for piece in pieces.iter() {
                self.lay(cell, piece, round);
            }
        }
    }

    /// Removes from a cell the traces that have expired by the end of `round`.
    pub fn remove_expired(&mut self, cell: usize, round: u32) {
        let Some(expiry) = &mut self.expiry else {
            return;
        };
        if round < expiry.safe_until[cell] {
            return;
        }

        let mut oldest_kept = round;
        let mut expired = Vec::new();
        for piece in self.sets.get(cell).iter() {
            let laid = expiry.laid[cell * expiry.friends + piece];
            if round - laid >= expiry.life {
                expired.push(piece);
            } else {
                oldest_kept = oldest_kept.min(laid);
            }
        }

        expiry.safe_until[cell] = oldest_kept.saturating_add(expiry.life);
        for piece in expired {
            self.sets.remove(cell, piece);
        }
    }
}
