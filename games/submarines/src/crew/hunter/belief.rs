//! A Bayesian estimate of where one enemy is: a probability for each combination of cell, heading
//! and last action.

use crate::{Cell, Heading, Ping, Pose, board::CELLS, rules::START_DISTANCE};

/// The assumed probability that no echo is heard from an enemy inside our ping, because a frame was
/// lost.
const UNHEARD: f32 = 0.05;
/// A tiny probability that is added to a cell when an enemy is seen there, so that the sighting is
/// believed even if the cell's estimated probability was 0.
const SURPRISE: f32 = 1e-6;

// The indices of an enemy's possible last actions in a `CellBelief`.
const IDLED: usize = 0;
const MOVED: usize = 1;
const TURNED: usize = 2;

/// A model of how an enemy steers: in each turn it chooses at random, with these odds, among the
/// legal actions of idling, moving and turning.
#[derive(Clone, Copy)]
pub(super) struct Habits {
    /// How many times more likely the enemy is to move than to idle, when moving is legal.
    pub(super) move_odds: f32,
    /// How many times more likely the enemy is to turn than to idle, when turning is legal.
    pub(super) turn_odds: f32,
}

/// The probabilities that an enemy is on one cell, indexed by the enemy's heading and then by its
/// last action. The last action matters because an enemy may not move twice or turn twice in a row.
type CellBelief = [[f32; 3]; 6];

/// A probability distribution over one enemy's cell, heading and last action, indexed by cell.
#[derive(Clone)]
pub(super) struct Belief(Vec<CellBelief>);

impl Belief {
    /// Returns the belief at the start of a match. The enemy is equally likely to have any heading,
    /// and to be on any cell that is far enough from `our_cell`.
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

    /// Returns the probability that the enemy is on `cell`.
    pub(super) fn chance(&self, cell: Cell) -> f32 {
        self.0[cell.index()].as_flattened().iter().sum()
    }

    /// Returns, for each heading, the probability that the enemy is on `cell` with that heading.
    pub(super) fn headings_at(&self, cell: Cell) -> [f32; 6] {
        self.0[cell.index()].map(|actions| actions.iter().sum())
    }

    /// Returns the distribution of the enemy's state one turn later, assuming that the enemy idles,
    /// moves or turns at random with the odds in `habits`.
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

                // Each state's probability is divided by the total odds of the actions that are
                // legal in that state. The quotient is the probability of idling next, and
                // multiplying it by an action's odds gives the probability of that action.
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

    /// Updates the belief with a sighting of the enemy on `cell`. The relative probabilities of the
    /// headings on that cell are kept, so two sightings reveal the enemy's course.
    pub(super) fn seen_at(&mut self, cell: Cell) {
        let kept = self.0[cell.index()].map(|actions| actions.map(|chance| chance + SURPRISE));
        self.0.fill(CellBelief::default());
        self.0[cell.index()] = kept;
        self.normalise();
    }

    /// Updates the enemy's position estimate after `ping` got no echo from that enemy. The enemy
    /// becomes less likely to be on the cells that the ping covered.
    ///
    /// If the enemy was seen in the same turn, all the probability is on one cell, and this update
    /// changes nothing.
    pub(super) fn missed_by(&mut self, ping: Ping) {
        for cell in ping.area() {
            for chance in self.0[cell.index()].as_flattened_mut() {
                *chance *= UNHEARD;
            }
        }
        self.normalise();
    }

    /// Scales the probabilities so that their sum is 1.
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
