//! A plain engine that follows the rules page line by line. It shares only the ocean with the
//! real one, and has its own geometry and scoring.

use creatures::Ocean;
use isnork_snorkeler::{Cell, Direction, History, Rules, Seat, Setting, Sighting, Team, View};
use std::collections::{HashMap, HashSet};

#[derive(Default)]
struct Person {
    cell: Cell,
    /// Where her step leads, and when it ends.
    step: Option<(Cell, u32)>,
    seen: HashSet<(usize, u32)>,
    paid: HashMap<usize, usize>,
    penalised: HashSet<usize>,
    score: f64,
}

fn distance(a: Cell, b: Cell) -> f64 {
    f64::from((a.x - b.x).pow(2) + (a.y - b.y).pow(2)).sqrt()
}

impl Person {
    fn score(&mut self, ocean: &Ocean, classic: bool, creature: &Sighting) {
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

/// Each snorkeler's score, with any rescue penalty, and her last cell.
pub fn play(ocean: &Ocean, setting: &Setting, seed: u64, team: &Team) -> Vec<(f64, Cell)> {
    let (n, d, classic) = (
        setting.n(),
        setting.d() as i32,
        setting.rules() == Rules::Classic,
    );
    let paths: Vec<Vec<Cell>> = (0..ocean.creatures().len())
        .map(|index| ocean.path(index).collect())
        .collect();
    let mut creatures: Vec<Sighting> = ocean
        .creatures()
        .iter()
        .map(|who| Sighting::new(who.species, who.id, who.start))
        .collect();
    let mut minds: Vec<_> = Seat::all(seed)
        .take(n)
        .map(|seat| team.snorkeler(seat))
        .collect();
    let mut people: Vec<Person> = (0..n).map(|_| Person::default()).collect();
    let mut history = History::new(n);

    for minute in 0..=480 {
        for person in &mut people {
            if let Some((to, _)) = person.step.take_if(|step| step.1 == minute) {
                person.cell = to;
            }
        }
        for (creature, path) in creatures.iter_mut().zip(&paths) {
            let cell = path[minute as usize];
            if classic && cell != creature.cell {
                creature.heading = Direction::from_offset(cell - creature.cell);
            }
            creature.cell = cell;
        }
        history.record_cells(&people.iter().map(|person| person.cell).collect::<Vec<_>>());

        let mut letters = Vec::new();
        for (index, (person, mind)) in people.iter_mut().zip(&mut minds).enumerate() {
            let in_sight: Vec<Sighting> = creatures
                .iter()
                .copied()
                .filter(|creature| distance(person.cell, creature.cell) <= setting.r())
                .collect();
            for creature in &in_sight {
                person.score(ocean, classic, creature);
            }
            let view = View::new(setting, &history, minute, index)
                .seeing(&in_sight)
                .under_way(person.step.is_some());
            let action = mind.act(&view).unwrap();
            letters.push(action.letter);
            if let (None, Some(direction)) = (person.step, action.step) {
                let to = person.cell + direction.offset();
                let minutes = if to.x != person.cell.x && to.y != person.cell.y {
                    3
                } else {
                    2
                };
                if to.x.abs() <= d && to.y.abs() <= d {
                    person.step = Some((to, minute + minutes));
                }
            }
        }
        history.record_letters(&letters);
    }
    let rescue = |person: &Person| {
        if person.cell == Cell::BOAT {
            0.0
        } else {
            f64::from(setting.rescue_penalty())
        }
    };
    people
        .iter()
        .map(|person| (person.score - rescue(person), person.cell))
        .collect()
}
