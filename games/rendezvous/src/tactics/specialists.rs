//! Tactics for single games, in which every Friend plays the same strategy. The Friends can then
//! agree beforehand that Friend 0 has a special role.

use super::prelude::*;

/// Friend 0 walks east around the board for the whole game. The other Friends walk south until
/// they stand on its trace, and wait there for it to pass.
#[derive(Clone)]
pub struct HorizontalVertical {
    /// Whether this Friend has reached the row along which Friend 0 walks.
    arrived: bool,
}

impl Tactic for HorizontalVertical {
    fn new(_: &Values, _: &Setting) -> Self {
        Self { arrived: false }
    }

    fn propose(&mut self, view: &View, _: &mut FriendRng) -> Option<Step> {
        self.arrived |= view.traces(Step::Stay).contains(0);
        if view.id() == 0 {
            Some(Step::East)
        } else if self.arrived {
            Some(Step::Stay)
        } else {
            Some(Step::South)
        }
    }
}

/// A tactic in which Friend 0 sweeps the board in horizontal bands, and steps aside to meet each
/// adjacent Friend who knows different pieces. The other Friends never move.
#[derive(Clone)]
pub struct Sweeper {
    /// The number of steps east in one sweep.
    across: u32,
    /// The number of steps south between two sweeps.
    down: u32,
    /// The number of steps since the current sweep began, not counting detours.
    walked: u32,
    /// The move that leads back to the sweep's path, if the Friend has just stepped aside to meet
    /// someone.
    way_back: Option<Step>,
}

impl Tactic for Sweeper {
    fn parameters() -> Vec<Parameter> {
        vec![
            Parameter::integer("band", 1..=5, 3)
                .unit("rows")
                .meaning("Steps south between sweeps"),
            Parameter::integer("short_of_lap", 0..=3, 1)
                .unit("steps")
                .meaning("How much shorter than the board's width each sweep is"),
        ]
    }

    fn new(values: &Values, setting: &Setting) -> Self {
        Self {
            across: setting
                .width()
                .saturating_sub(count_value(values, "short_of_lap")),
            down: count_value(values, "band"),
            walked: 0,
            way_back: None,
        }
    }

    fn propose(&mut self, view: &View, rng: &mut FriendRng) -> Option<Step> {
        if view.id() != 0 {
            return Some(Step::Stay);
        }

        if let Some(back) = self.way_back.take() {
            return Some(back);
        }
        if let Some(detour) = pick_where(rng, |step| view.has_partner(step)) {
            self.way_back = Some(detour.opposite());
            return Some(detour);
        }

        let step = if self.walked < self.across {
            Step::East
        } else {
            Step::South
        };
        self.walked = (self.walked + 1) % (self.across + self.down);
        Some(step)
    }
}
