//! Where one enemy may be: a probability for each cell, heading and last action.

use crate::{Cell, Heading, Ping, Pose, board::CELLS, rules::START_DISTANCE};

/// The chance that an enemy within our ping gives no echo, since frames get lost.
const UNHEARD: f32 = 0.05;
/// A sighting is believed even where we thought the enemy could not be.
const SURPRISE: f32 = 1e-6;

const IDLED: usize = 0;
const MOVED: usize = 1;
const TURNED: usize = 2;

/// The odds of an enemy's actions against idling, where they are legal.
#[derive(Clone, Copy)]
pub(super) struct Habits {
    pub(super) move_odds: f32,
    pub(super) turn_odds: f32,
}

/// By heading, then by last action, which decides what the enemy may do next.
type CellBelief = [[f32; 3]; 6];

#[derive(Clone)]
pub(super) struct Belief(Vec<CellBelief>);

impl Belief {
    pub(super) fn at_start(our_cell: Cell) -> Self {
        let mut belief = Self(vec![CellBelief::default(); CELLS]);
        for cell in Cell::all().filter(|cell| cell.distance(our_cell) >= START_DISTANCE) {
            for last_actions in &mut belief.0[cell.index()] {
                last_actions[IDLED] = 1.0;
            }
        }
        belief.normalise();
        belief
    }

    pub(super) fn chance(&self, cell: Cell) -> f32 {
        self.0[cell.index()].as_flattened().iter().sum()
    }

    pub(super) fn headings_at(&self, cell: Cell) -> [f32; 6] {
        self.0[cell.index()].map(|actions| actions.iter().sum())
    }

    /// The belief once the enemy's CONN has acted again.
    pub(super) fn a_turn_later(&self, habits: Habits) -> Self {
        let mut next = vec![CellBelief::default(); CELLS];
        for cell in Cell::all().filter(|&cell| self.chance(cell) > 0.0) {
            for heading in Heading::ALL {
                let ahead = Pose { cell, heading }.ahead().next();
                let move_odds = if ahead.is_some() {
                    habits.move_odds
                } else {
                    0.0
                };
                let now = self.0[cell.index()][heading.index()];
                let after_idle = now[IDLED] / (1.0 + move_odds + habits.turn_odds);
                let after_move = now[MOVED] / (1.0 + habits.turn_odds);
                let after_turn = now[TURNED] / (1.0 + move_odds);

                next[cell.index()][heading.index()][IDLED] = after_idle + after_move + after_turn;
                if let Some(ahead) = ahead {
                    next[ahead.index()][heading.index()][MOVED] =
                        move_odds * (after_idle + after_turn);
                }
                for side in [heading.left(), heading.right()] {
                    next[cell.index()][side.index()][TURNED] +=
                        habits.turn_odds / 2.0 * (after_idle + after_move);
                }
            }
        }
        Self(next)
    }

    /// What was believed of the heading on that cell is kept, so two sightings give a course.
    pub(super) fn seen_at(&mut self, cell: Cell) {
        let kept = self.0[cell.index()].map(|actions| actions.map(|chance| chance + SURPRISE));
        self.0.fill(CellBelief::default());
        self.0[cell.index()] = kept;
        self.normalise();
    }

    /// This changes nothing if the enemy was seen in the same turn.
    pub(super) fn missed_by(&mut self, ping: Ping) {
        for cell in ping.area() {
            for chance in self.0[cell.index()].as_flattened_mut() {
                *chance *= UNHEARD;
            }
        }
        self.normalise();
    }

    fn normalise(&mut self) {
        let scale = 1.0 / Cell::all().map(|cell| self.chance(cell)).sum::<f32>();
        for chance in self.0.as_flattened_mut().as_flattened_mut() {
            *chance *= scale;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HABITS: Habits = Habits {
        move_odds: 1.0,
        turn_odds: 1.0,
    };

    fn cell(q: i8, r: i8) -> Cell {
        Cell::at(q, r).unwrap()
    }

    #[test]
    fn no_probability_leaks_off_the_board() {
        let mut belief = Belief::at_start(cell(0, 0));
        for _ in 0..50 {
            belief = belief.a_turn_later(HABITS);
        }
        assert!((Cell::all().map(|cell| belief.chance(cell)).sum::<f32>() - 1.0).abs() < 1e-3);
    }

    #[test]
    fn two_sightings_give_a_course_and_rule_out_a_second_move() {
        let mut belief = Belief::at_start(cell(-6, 0));
        belief.seen_at(cell(0, 0));
        belief = belief.a_turn_later(HABITS);
        belief.seen_at(cell(1, 0));
        belief = belief.a_turn_later(HABITS);
        assert!(belief.chance(cell(1, 0)) > 0.99);
        belief = belief.a_turn_later(HABITS);
        assert!(belief.chance(cell(2, 0)) > 0.15);
        assert!(belief.chance(cell(0, 0)) < 0.001);
    }

    #[test]
    fn a_silent_ping_moves_belief_elsewhere() {
        let before = Belief::at_start(cell(-6, 0));
        let mut after = before.clone();
        after.missed_by(Ping::Omni(cell(0, 0)));
        assert!(after.chance(cell(1, 0)) < before.chance(cell(1, 0)) / 10.0);
        assert!(after.chance(cell(6, 0)) > before.chance(cell(6, 0)));
    }
}
