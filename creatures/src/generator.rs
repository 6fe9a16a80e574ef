//! Generates random boards.
//!
//! A board is made of *guilds*. A guild is a group of species with the same role in the game, such
//! as common fish or rare prizes. The generator picks a kind of board, then the guilds that the
//! board has, and then the species of each guild.

use crate::Species;
use crate::streams::stream;
use rand::Rng;
use rand_chacha::ChaCha8Rng;
use std::ops::RangeInclusive;

/// The ranges and probabilities from which the random board generator draws a group of similar
/// species, such as prizes or hazards.
struct Guild {
    /// The start of each species' name, which is followed by a number.
    name: &'static str,
    /// The range from which the number of species in this group is drawn.
    species: RangeInclusive<u32>,
    /// The range of each species' happiness.
    happiness: RangeInclusive<u32>,
    /// The range of each species' maximum number of individuals.
    max_count: RangeInclusive<u32>,
    /// The probability that a species moves.
    moving_chance: f64,
    /// The probability that a species is dangerous.
    danger_chance: f64,
}

/// A few plentiful, harmless species of little value.
const COMMON: Guild = Guild {
    name: "Common",
    species: 1..=5,
    happiness: 1..=8,
    max_count: 10..=60,
    moving_chance: 0.5,
    danger_chance: 0.0,
};

/// A few species of middling value, with several individuals each.
const SCARCE: Guild = Guild {
    name: "Scarce",
    species: 1..=4,
    happiness: 20..=200,
    max_count: 2..=8,
    moving_chance: 0.8,
    danger_chance: 0.1,
};

/// Very valuable species with only one or two individuals.
const PRIZE: Guild = Guild {
    name: "Prize",
    species: 1..=3,
    happiness: 100..=1000,
    max_count: 1..=2,
    moving_chance: 0.75,
    danger_chance: 0.35,
};

/// Plentiful dangerous species with a moderate penalty.
const HAZARD: Guild = Guild {
    name: "Hazard",
    species: 1..=2,
    happiness: 5..=80,
    max_count: 6..=50,
    moving_chance: 0.6,
    danger_chance: 1.0,
};

/// One plentiful dangerous species with a very large penalty.
const SWARM: Guild = Guild {
    name: "Swarm",
    species: 1..=1,
    happiness: 100..=1000,
    max_count: 15..=70,
    moving_chance: 0.9,
    danger_chance: 1.0,
};

/// Many species of little value, with few individuals each.
const RARITY: Guild = Guild {
    name: "Rarity",
    species: 15..=120,
    happiness: 1..=10,
    max_count: 1..=5,
    moving_chance: 0.65,
    danger_chance: 0.1,
};

/// Many species of little value, with many individuals each.
const SCHOOL: Guild = Guild {
    name: "School",
    species: 8..=25,
    happiness: 2..=10,
    max_count: 5..=80,
    moving_chance: 0.75,
    danger_chance: 0.15,
};

/// A recipe for one kind of board.
struct BoardKind {
    /// How often this kind is drawn, relative to the other kinds.
    weight: usize,
    /// The groups of species that the board may have, each with the probability that it is
    /// included. The first probability is always 1, so that no board is empty.
    guilds: &'static [(&'static Guild, f64)],
}

const BOARD_KINDS: [BoardKind; 5] = [
    BoardKind {
        weight: 5,
        guilds: &[
            (&PRIZE, 1.0),
            (&SCARCE, 0.5),
            (&COMMON, 0.6),
            (&HAZARD, 0.4),
        ],
    },
    BoardKind {
        weight: 1,
        guilds: &[(&SCARCE, 1.0), (&COMMON, 0.8), (&HAZARD, 0.4)],
    },
    BoardKind {
        weight: 2,
        guilds: &[(&RARITY, 1.0), (&COMMON, 0.4)],
    },
    BoardKind {
        weight: 1,
        guilds: &[(&SCHOOL, 1.0), (&SCARCE, 0.2)],
    },
    BoardKind {
        weight: 1,
        guilds: &[(&SWARM, 1.0), (&COMMON, 0.3), (&PRIZE, 0.2)],
    },
];

/// Returns the species of the random board for `seed`.
///
/// Changing the order of the random draws in this module would change the board of every seed.
pub(crate) fn random_species(seed: u64) -> Vec<Species> {
    let mut rng = stream(b"isnork board generator 1", seed);
    let kind = draw_kind(&mut rng);

    let mut species = Vec::new();
    for &(guild, chance) in kind.guilds {
        if rng.random_bool(chance) {
            for number in 1..=draw_low(&mut rng, &guild.species) {
                species.push(draw_species(&mut rng, guild, number));
            }
        }
    }
    species
}

/// Draws a kind of board, with a probability in proportion to its weight.
fn draw_kind(rng: &mut ChaCha8Rng) -> &'static BoardKind {
    let tickets: Vec<&BoardKind> = BOARD_KINDS
        .iter()
        .flat_map(|kind| std::iter::repeat_n(kind, kind.weight))
        .collect();
    tickets[rng.random_range(0..tickets.len() as u32) as usize]
}

/// Draws one species of `guild`. Its name ends in `number`, as in "Prize 2".
fn draw_species(rng: &mut ChaCha8Rng, guild: &Guild, number: u32) -> Species {
    let max_count = draw_low(rng, &guild.max_count);
    let min_count = rng.random_range(max_count.div_ceil(3)..=max_count);
    let happiness = draw_low(rng, &guild.happiness);
    let moves = rng.random_bool(guild.moving_chance);
    let dangerous = rng.random_bool(guild.danger_chance);

    Species::new(format!("{} {number}", guild.name), happiness)
        .moves(moves)
        .dangerous(dangerous)
        .count(min_count, max_count)
}

/// Returns the smaller of two uniform draws from `range`, so that low values are the most common.
fn draw_low(rng: &mut ChaCha8Rng, range: &RangeInclusive<u32>) -> u32 {
    let first = rng.random_range(range.clone());
    let second = rng.random_range(range.clone());
    first.min(second)
}
