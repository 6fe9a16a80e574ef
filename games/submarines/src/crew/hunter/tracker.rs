//! Turns a station's reports into an estimate of every enemy's position, and a list of the enemy
//! torpedoes that are running.

use super::belief::{Belief, Habits};
use crate::{Cell, Event, Ping, Report, View, board::CELLS, rules::TORPEDO_TURNS};

/// The expected number of enemies on each cell.
pub(super) type Density = [f32; CELLS];

/// An enemy's running torpedo. Its launch is announced, but its target is not.
pub(super) struct Threat {
    /// The turn in which the torpedo detonates.
    pub(super) due: u32,
    /// The cell from which the torpedo was fired.
    pub(super) origin: Cell,
    /// For each heading, the probability that the enemy had that heading when it fired.
    pub(super) headings: [f32; 6],
    /// The cell that our submarine was on when the torpedo was fired.
    pub(super) our_cell: Cell,
}

/// An enemy that is not known to have sunk, and the estimate of its position.
struct Enemy {
    submarine: u8,
    belief: Belief,
}

/// All that one of the hunter's stations has inferred about the enemies.
pub(super) struct Tracker {
    habits: Habits,
    enemies: Vec<Enemy>,
    /// The turn that the estimates of the enemies' positions describe. The estimates already
    /// include the enemies' moves in this turn.
    turn: u32,
    /// How many entries of `View::reports` have already been used to update the estimates.
    reports_read: usize,
    /// The ping that our submarine sent in this turn. The lack of an echo counts as evidence only
    /// when the turn is over, because echoes may still arrive until then.
    ping: Option<Ping>,
    pub(super) threats: Vec<Threat>,
}

impl Tracker {
    pub(super) fn new(view: &View, habits: Habits) -> Self {
        let belief = Belief::at_start(view.start()).a_turn_later(habits);
        let others = (0..view.rules().submarines()).filter(|&other| other != view.submarine());
        let enemies = others
            .map(|submarine| Enemy {
                submarine,
                belief: belief.clone(),
            })
            .collect();
        Self {
            habits,
            enemies,
            turn: 0,
            reports_read: 0,
            ping: None,
            threats: Vec::new(),
        }
    }

    /// Updates the estimates of the enemies' positions with the reports in `view` that have not
    /// been read yet, and advances the estimates to the current turn.
    pub(super) fn catch_up(&mut self, view: &View) {
        for report in &view.reports()[self.reports_read..] {
            self.go_to_turn(report.turn);
            self.read(report, view.pose().cell);
        }
        self.reports_read = view.reports().len();
        self.go_to_turn(view.turn());
        self.threats.retain(|threat| threat.due >= view.turn());
    }

    /// Returns the expected number of enemies on each cell, `turns` turns from now.
    pub(super) fn forecast(&self, turns: u32) -> Density {
        let mut density = [0.0; CELLS];
        for enemy in &self.enemies {
            let mut belief = enemy.belief.clone();
            for _ in 0..turns {
                belief = belief.a_turn_later(self.habits);
            }
            for cell in Cell::all() {
                density[cell.index()] += belief.chance(cell);
            }
        }
        density
    }

    /// Advances the estimates of the enemies' positions to `turn`. If our submarine pinged in the
    /// turn that ends, enemies that gave no echo first become less likely to be in the ping's area.
    fn go_to_turn(&mut self, turn: u32) {
        for _ in self.turn..turn {
            let ping = self.ping.take();
            for Enemy { belief, .. } in &mut self.enemies {
                if let Some(ping) = ping {
                    belief.missed_by(ping);
                }
                *belief = belief.a_turn_later(self.habits);
            }
        }
        self.turn = turn;
    }

    /// Updates what is known of the enemies and their torpedoes with one report from the station's
    /// display. `our_cell` is the cell that our submarine is on.
    fn read(&mut self, report: &Report, our_cell: Cell) {
        let is_reported = |enemy: &Enemy| enemy.submarine == report.submarine;
        match report.event {
            Event::OwnPing(ping) => self.ping = Some(ping),
            Event::Hit => self.enemies.retain(|enemy| !is_reported(enemy)),
            Event::Pinged | Event::Echo | Event::Launched => {
                let Some(enemy) = self.enemies.iter_mut().find(|enemy| is_reported(enemy)) else {
                    return;
                };
                enemy.belief.seen_at(report.cell);
                if report.event == Event::Launched {
                    self.threats.push(Threat {
                        due: report.turn + TORPEDO_TURNS,
                        origin: report.cell,
                        headings: enemy.belief.headings_at(report.cell),
                        our_cell,
                    });
                }
            }
        }
    }
}
