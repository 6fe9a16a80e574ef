//! Turns a station's reports into beliefs about every enemy, and about their torpedoes.

use super::belief::{Belief, Habits};
use crate::{Cell, Event, Ping, Report, View, board::CELLS, rules::TORPEDO_TURNS};

/// The expected number of enemies on each cell.
pub(super) type Density = [f32; CELLS];

/// An enemy's torpedo, whose target we are not told.
pub(super) struct Threat {
    pub(super) due: u32,
    pub(super) origin: Cell,
    /// The chance that the firer had each heading.
    pub(super) headings: [f32; 6],
    /// Where we were when it was fired.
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
    /// The turn that the beliefs describe. They already include the enemies' moves in this turn.
    turn: u32,
    reports_read: usize,
    /// Our ping of this turn, whose echoes may be yet to come.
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

    pub(super) fn catch_up(&mut self, view: &View) {
        for report in &view.reports()[self.reports_read..] {
            self.go_to_turn(report.turn);
            self.read(report, view.pose().cell);
        }
        self.reports_read = view.reports().len();
        self.go_to_turn(view.turn());
        self.threats.retain(|threat| threat.due >= view.turn());
    }

    /// Where the enemies will be so many turns from now.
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
