//! How much one moving creature is expected to cost a diver who dodges it well.
//!
//! The table solves that duel by value iteration. A state is the creature's offset from the
//! diver, its last heading, and the minutes since it arrived. The unit is one penalty. It depends
//! on the rule set alone, so it is computed once.

use super::danger::outcome;
use creatures::turn_probability;
use isnork_snorkeler::{Cell, Direction, Rules, Sight};
use std::sync::{LazyLock, OnceLock};
pub(super) type Trails = Vec<[[[f32; 8]; HORIZON]; 9]>;

/// The largest offset in the table, along each axis.
pub(super) const REACH: i32 = 6;
const SIDE: usize = 2 * REACH as usize + 1;
const PHASES: usize = 3;
/// Heading and phase, both known.
const GAITS: usize = 8 * PHASES;
/// Each of heading and phase may also be unknown.
const GUESSES: usize = 9 * (PHASES + 1);
const SWEEPS: usize = 14;

/// A number for each offset and gait.
type Field = Vec<[f32; GAITS]>;

/// The minutes ahead that [`Evasion::contact`] covers.
pub(super) const HORIZON: usize = 8;
/// The largest sideways offset that a row of [`Contact`] can be read from, sixteen values on.
pub(super) const ROW_REACH: i32 = 16;

/// For each minute from 1 to [`HORIZON`] and each offset from a creature, the chance that a
/// diver there is too close. The last minute also has the cost of the duel from then on.
pub(super) type Contact = [[[f32; 2 * ROW_REACH as usize]; SIDE]; HORIZON];

/// What a step risks from creatures out of sight, beyond what waiting risks, in penalties at a
/// density of one creature per cell.
#[derive(Clone, Copy, Debug)]
pub(super) struct UnseenRisk {
    /// For a straight step, then for a diagonal one.
    pub(super) moving: [f32; 2],
    pub(super) fixed: [f32; 2],
}

pub(super) struct Evasion {
    contacts: Vec<Contact>,
    /// For each offset and guess, the cost of the duel after each step, and after waiting.
    aftermaths: Vec<[[f32; 9]; GUESSES]>,
    /// For each offset, what a step north and one north-east add to the cost of waiting.
    step_risks: Vec<[f32; 2]>,
    minutes_in_contact: f32,
    /// What each step adds to the cost of waiting.
    surcharges: [Field; 8],
    trails: [OnceLock<Trails>; 20],
}

fn offsets() -> impl Iterator<Item = Cell> {
    (-REACH..=REACH).flat_map(|y| (-REACH..=REACH).map(move |x| Cell::new(x, y)))
}

#[inline]
pub(super) fn place(offset: Cell) -> Option<usize> {
    let (x, y) = ((offset.x + REACH) as usize, (offset.y + REACH) as usize);
    (x < SIDE && y < SIDE).then(|| y * SIDE + x)
}

fn at(field: &Field, offset: Cell, gait: usize) -> f32 {
    place(offset).map_or(0.0, |place| field[place][gait])
}

fn tabulate(mut value: impl FnMut(Cell, usize) -> f32) -> Field {
    offsets()
        .map(|offset| std::array::from_fn(|gait| value(offset, gait)))
        .collect()
}

/// The chance that a creature's next step is diagonal, so that it waits a third minute.
fn diagonal_chance(heading: Direction) -> f32 {
    let diagonals = Direction::ALL.into_iter().filter(|next| next.is_diagonal());
    diagonals
        .map(|next| turn_probability(heading, next) as f32)
        .sum()
}

/// The expectation of `field` one minute later, while the diver stays.
fn minute_before(field: &Field) -> Field {
    let mut before = field.clone();
    for (offset, gaits) in offsets().zip(&mut before) {
        let on_arrival =
            Direction::ALL.map(|step| at(field, offset.step(step), step.index() * PHASES));
        for (heading, phases) in Direction::ALL
            .into_iter()
            .zip(gaits.as_chunks_mut::<PHASES>().0)
        {
            let mut arriving = [0.0; 2];
            for step in Direction::ALL {
                arriving[usize::from(step.is_diagonal())] +=
                    turn_probability(heading, step) as f32 * on_arrival[step.index()];
            }
            let diagonal = diagonal_chance(heading);
            *phases = [
                phases[1],
                arriving[0] + diagonal * phases[2],
                arriving[1] / diagonal,
            ];
        }
    }
    before
}

/// The expectations of `field` 1, 2, 3 and more minutes later.
fn minutes_before<const MINUTES: usize>(field: &Field) -> [Field; MINUTES] {
    let mut latest = field.clone();
    std::array::from_fn(|_| {
        latest = minute_before(&latest);
        latest.clone()
    })
}

/// How likely each gait is, given what is known of it.
fn gait_chances(heading: Option<usize>, phase: Option<usize>) -> [f32; GAITS] {
    let weights: [f32; GAITS] = std::array::from_fn(|gait| {
        let fits = heading.is_none_or(|known| known == gait / PHASES)
            && phase.is_none_or(|known| known == gait % PHASES);
        let lasts = if gait % PHASES == 2 {
            diagonal_chance(Direction::ALL[gait / PHASES])
        } else {
            1.0
        };
        if fits { lasts } else { 0.0 }
    });
    let total: f32 = weights.iter().sum();
    weights.map(|weight| weight / total)
}

fn mix(gaits: &[f32; GAITS], chances: &[f32; GAITS]) -> f32 {
    gaits
        .iter()
        .zip(chances)
        .map(|(value, chance)| value * chance)
        .sum()
}

impl Evasion {
    pub(super) fn under(rules: Rules) -> &'static Self {
        static EVERY_MINUTE: LazyLock<Evasion> = LazyLock::new(|| Evasion::solve(true));
        static ONCE: LazyLock<Evasion> = LazyLock::new(|| Evasion::solve(false));
        if rules.penalises_every_minute() {
            &EVERY_MINUTE
        } else {
            &ONCE
        }
    }

    fn solve(costs_every_minute: bool) -> Self {
        let fumble: f32 = std::env::var("FUMBLE").map_or(0.05, |v| v.parse().unwrap());
        let is_contact = |offset: Cell| offset.is_too_close_to(Cell::BOAT);
        let contacts: [Field; HORIZON] =
            minutes_before(&tabulate(|offset, _| f32::from(is_contact(offset))));
        let mut best = tabulate(|_, _| 0.0);
        // The eight steps, then waiting.
        let mut actions: Vec<Field> = Vec::new();
        for _ in 0..SWEEPS {
            let on_arrival: [Field; 3] = minutes_before(&tabulate(|offset, gait| {
                f32::from(is_contact(offset)) + at(&best, offset, gait)
            }));
            let action = |shift: Cell, minutes: usize| {
                tabulate(|offset, gait| {
                    if is_contact(offset) && !costs_every_minute {
                        return 0.0;
                    }
                    let under_way: f32 = contacts[..minutes - 1]
                        .iter()
                        .map(|field| at(field, offset, gait))
                        .sum();
                    let cost = under_way + at(&on_arrival[minutes - 1], offset - shift, gait);
                    if costs_every_minute {
                        cost
                    } else {
                        cost.min(1.0)
                    }
                })
            };
            let steps = Direction::ALL
                .into_iter()
                .map(|step| action(step.offset(), step.minutes() as usize));
            actions = steps.chain([action(Cell::BOAT, 1)]).collect();
            best = tabulate(|offset, gait| {
                let costs = actions.iter().map(|field| at(field, offset, gait));
                (1.0 - fumble) * costs.clone().fold(f32::MAX, f32::min)
                    + fumble * costs.sum::<f32>() / 9.0
            });
        }

        let later: [Field; HORIZON] = minutes_before(&best);
        let guesses: [[f32; GAITS]; GUESSES] = std::array::from_fn(|guess| {
            let (heading, phase) = (guess / (PHASES + 1), guess % (PHASES + 1));
            gait_chances(
                (heading < 8).then_some(heading),
                (phase < PHASES).then_some(phase),
            )
        });
        let contact = |chances: &[f32; GAITS]| {
            let mut table = [[[0.0; 2 * ROW_REACH as usize]; SIDE]; HORIZON];
            for (minute, layer) in table.iter_mut().enumerate() {
                for (place, offset) in offsets().enumerate() {
                    let duel = if minute + 1 == HORIZON {
                        mix(&later[minute][place], chances)
                    } else {
                        0.0
                    };
                    layer[(REACH - offset.y) as usize][(ROW_REACH - offset.x) as usize] =
                        mix(&contacts[minute][place], chances) + duel;
                }
            }
            table
        };
        let aftermath = |offset: Cell, chances: &[f32; GAITS]| {
            std::array::from_fn(|action| {
                let (next, minutes) = outcome(Cell::BOAT, action);
                place(offset - next).map_or(0.0, |place| {
                    mix(&later[minutes as usize - 1][place], chances)
                })
            })
        };
        let any_gait = &guesses[GUESSES - 1];
        let step_risk = |place: usize| {
            [0, 1].map(|step| {
                mix(&actions[step][place], any_gait) - mix(&actions[8][place], any_gait)
            })
        };
        Self {
            contacts: guesses.iter().map(contact).collect(),
            aftermaths: offsets()
                .map(|offset| guesses.each_ref().map(|chances| aftermath(offset, chances)))
                .collect(),
            step_risks: (0..SIDE * SIDE).map(step_risk).collect(),
            surcharges: std::array::from_fn(|step| tabulate(|offset, gait| at(&actions[step], offset, gait) - at(&actions[8], offset, gait))),
 trails: Default::default(),
minutes_in_contact: if costs_every_minute { 2.0 } else { 1.0 },
        }
    }

    /// The place in a row of the table of what is known of a creature's gait.
    #[inline]
    pub(super) fn guess(heading: Option<Direction>, minutes_in_cell: Option<u32>) -> usize {
        heading.map_or(8, Direction::index) * (PHASES + 1)
            + minutes_in_cell.map_or(PHASES, |minutes| (minutes as usize).min(PHASES - 1))
    }

    #[inline]
    pub(super) fn contact(&self, guess: usize) -> &Contact {
        &self.contacts[guess]
    }

    /// The cost of the duel after each action, unless the creature is too far off to matter.
    #[inline]
    pub(super) fn aftermath(&self, offset: Cell, guess: usize) -> Option<&[f32; 9]> {
        Some(&self.aftermaths[place(offset)?][guess])
    }

    pub(super) fn trails(&self, sight: Sight) -> Option<&Trails> {
        let is_hidden = |offset: Cell| !sight.reaches(Cell::BOAT, offset);
        let class = offsets().filter(|&o| !is_hidden(o)).map(|o| o.distance_squared(Cell::BOAT)).max()?;
        Some(self.trails.get(class as usize)?.get_or_init(|| {
            let seen: [Field; HORIZON] = minutes_before(&tabulate(|offset, _| f32::from(!is_hidden(offset))));
            let risks: [[Field; HORIZON]; 8] = std::array::from_fn(|step| minutes_before(&tabulate(|offset, gait| if is_hidden(offset) { at(&self.surcharges[step], offset, gait) } else { 0.0 })));
            let chances: [_; 9] = std::array::from_fn(|h| gait_chances((h < 8).then_some(h), None));
            (0..SIDE * SIDE).map(|place| std::array::from_fn(|h| std::array::from_fn(|age| {
                let hidden = (1.0 - mix(&seen[age][place], &chances[h])).max(0.1);
                std::array::from_fn(|step| (mix(&risks[step][age][place], &chances[h]) / hidden).max(0.0))
            }))).collect()
        }))
    }

    pub(super) fn unseen_risk(&self, sight: Sight) -> UnseenRisk {
        let mut risk = UnseenRisk {
            moving: [0.0; 2],
            fixed: [0.0; 2],
        };
        for (offset, step_risks) in offsets()
            .zip(&self.step_risks)
            .filter(|(offset, _)| !sight.reaches(Cell::BOAT, *offset))
        {
            for (kind, step) in [Direction::North, Direction::NorthEast]
                .into_iter()
                .enumerate()
            {
                risk.moving[kind] += step_risks[kind];
                risk.fixed[kind] +=
                    f32::from(offset.is_too_close_to(step.offset())) * self.minutes_in_contact;
            }
        }
        risk.moving = risk.moving.map(|risk| risk.max(0.0));
        risk
    }
}
