//! A slow, plain engine that follows `docs/rules.md` line by line, for comparison with the real
//! engine.
//!
//! The two engines share the ocean's creatures, but this engine has its own geometry and scoring.

use creatures::Ocean;
use isnork_snorkeler::{Cell, Direction, History, Rules, Seat, Setting, Sighting, Team, View};
use std::collections::{HashMap, HashSet};

/// Everything that the reference engine tracks about one snorkeler.
#[derive(Default)]
struct SnorkelerState {
    cell: Cell,
    /// The step that she is in the middle of, if any.
    step: Option<Step>,
    /// The species and id of every creature that she has seen.
    seen: HashSet<(usize, u32)>,
    /// For each species, how many individuals she has been credited with.
    paid: HashMap<usize, usize>,
    /// The species that have cost her a penalty, which matters under the standard rules.
    penalised: HashSet<usize>,
    score: f64,
}

fn distance(a: Cell, b: Cell) -> f64 {
    f64::from((a.x - b.x).pow(2) + (a.y - b.y).pow(2)).sqrt()
}

/// A step that a snorkeler is in the middle of.
struct Step {
    to: Cell,
    end_minute: u32,
}

impl SnorkelerState {
    /// Starts a step in `minute`, unless the step would leave the grid of size `d`.
    fn start_step(&mut self, direction: Direction, minute: u32, d: i32) {
        let to = self.cell + direction.offset();
        let is_diagonal = to.x != self.cell.x && to.y != self.cell.y;
        let duration = if is_diagonal { 3 } else { 2 };
        if to.x.abs() <= d && to.y.abs() <= d {
            self.step = Some(Step {
                to,
                end_minute: minute + duration,
            });
        }
    }

    /// Scores one creature that is in her sight for one minute.
    fn score(&mut self, ocean: &Ocean, rules: Rules, creature: &Sighting) {
        let classic = rules == Rules::Classic;
        if classic && self.cell == Cell::BOAT {
            return;
        }
        let species = &ocean.board().species()[creature.species];
        let happiness = f64::from(species.happiness);
        let too_close = species.dangerous && distance(self.cell, creature.cell) <= 1.5;
        if self.seen.insert((creature.species, creature.id)) && !(classic && too_close) {
            let paid = self.paid.entry(creature.species).or_default();
            self.score += happiness * [1.0, 0.5, 0.25].get(*paid).unwrap_or(&0.0);
            *paid += 1;
        }
        if too_close && (classic || self.penalised.insert(creature.species)) {
            self.score -= 2.0 * happiness;
        }
    }
}

/// Plays a dive. Returns each snorkeler's score, including any rescue penalty, and her last cell.
pub fn play(ocean: &Ocean, setting: &Setting, seed: u64, team: &Team) -> Vec<(f64, Cell)> {
    let n = setting.n();
    let classic = setting.rules() == Rules::Classic;
    let paths: Vec<Vec<Cell>> = (0..ocean.creatures().len())
        .map(|index| ocean.path(index).collect())
        .collect();
    let mut creatures: Vec<Sighting> = ocean
        .creatures()
        .iter()
        .map(|creature| Sighting::new(creature.species, creature.id, creature.start))
        .collect();
    let mut snorkelers: Vec<_> = Seat::all(seed)
        .take(n)
        .map(|seat| team.snorkeler(seat))
        .collect();
    let mut states: Vec<SnorkelerState> = (0..n).map(|_| SnorkelerState::default()).collect();
    let mut history = History::new(n);

    for minute in 0..=480 {
        for state in &mut states {
            if let Some(step) = state.step.take_if(|step| step.end_minute == minute) {
                state.cell = step.to;
            }
        }
        for (creature, path) in creatures.iter_mut().zip(&paths) {
            let cell = path[minute as usize];
            if classic && cell != creature.cell {
                creature.heading = Direction::from_offset(cell - creature.cell);
            }
            creature.cell = cell;
        }
        let cells: Vec<Cell> = states.iter().map(|state| state.cell).collect();
        history.record_cells(&cells);

        let mut letters = Vec::new();
        for (index, (state, snorkeler)) in states.iter_mut().zip(&mut snorkelers).enumerate() {
            let in_sight: Vec<Sighting> = creatures
                .iter()
                .copied()
                .filter(|creature| distance(state.cell, creature.cell) <= setting.r())
                .collect();
            for creature in &in_sight {
                state.score(ocean, setting.rules(), creature);
            }
            let view = View::new(setting, &history, minute, index)
                .seeing(&in_sight)
                .under_way(state.step.is_some());
            let action = snorkeler.act(&view).unwrap();
            letters.push(action.letter);
            if state.step.is_none()
                && let Some(direction) = action.step
            {
                state.start_step(direction, minute, setting.d() as i32);
            }
        }
        history.record_letters(&letters);
    }

    let rescue = |state: &SnorkelerState| {
        if state.cell == Cell::BOAT {
            0.0
        } else {
            f64::from(setting.rescue_penalty())
        }
    };
    states
        .iter()
        .map(|state| (state.score - rescue(state), state.cell))
        .collect()
}
