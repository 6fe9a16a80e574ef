//! Random boards, built from guilds: groups of species that play one part on a board.

use crate::Species;
use crate::streams::stream;
use rand::Rng;
use rand_chacha::ChaCha8Rng;
use std::ops::RangeInclusive;

struct Guild {
    name: &'static str,
    species: RangeInclusive<u32>,
    happiness: RangeInclusive<u32>,
    count: RangeInclusive<u32>,
    moving_chance: f64,
    danger_chance: f64,
}

const fn guild(
    name: &'static str,
    [species, happiness, count]: [RangeInclusive<u32>; 3],
    moving_chance: f64,
    danger_chance: f64,
) -> Guild {
    Guild {
        name,
        species,
        happiness,
        count,
        moving_chance,
        danger_chance,
    }
}

// The ranges are of species, happiness and individuals.
const COMMON: Guild = guild("Common", [1..=5, 1..=8, 10..=60], 0.5, 0.0);
const SCARCE: Guild = guild("Scarce", [1..=4, 20..=200, 2..=8], 0.8, 0.1);
const PRIZE: Guild = guild("Prize", [1..=3, 100..=1000, 1..=2], 0.75, 0.35);
const HAZARD: Guild = guild("Hazard", [1..=2, 5..=80, 6..=50], 0.6, 1.0);
const SWARM: Guild = guild("Swarm", [1..=1, 100..=1000, 15..=70], 0.9, 1.0);
const RARITY: Guild = guild("Rarity", [15..=120, 1..=10, 1..=5], 0.65, 0.1);
const SCHOOL: Guild = guild("School", [8..=25, 2..=10, 5..=80], 0.75, 0.15);

/// Each kind of board: its weight in the draw, and the chance that it has each guild.
/// The first guild is certain.
const KINDS: [(u32, &[(&Guild, f64)]); 5] = [
    (
        5,
        &[
            (&PRIZE, 1.0),
            (&SCARCE, 0.5),
            (&COMMON, 0.6),
            (&HAZARD, 0.4),
        ],
    ),
    (1, &[(&SCARCE, 1.0), (&COMMON, 0.8), (&HAZARD, 0.4)]),
    (2, &[(&RARITY, 1.0), (&COMMON, 0.4)]),
    (1, &[(&SCHOOL, 1.0), (&SCARCE, 0.2)]),
    (1, &[(&SWARM, 1.0), (&COMMON, 0.3), (&PRIZE, 0.2)]),
];

pub(crate) fn random_species(seed: u64) -> Vec<Species> {
    let mut rng = stream(b"isnork board generator 1", seed);
    let kinds: Vec<_> = KINDS
        .iter()
        .flat_map(|&(weight, guilds)| (0..weight).map(move |_| guilds))
        .collect();
    let guilds = kinds[rng.random_range(0..kinds.len() as u32) as usize];
    let mut species = Vec::new();
    for &(guild, chance) in guilds {
        if rng.random_bool(chance) {
            for number in 1..=skewed(&mut rng, &guild.species) {
                species.push(member(&mut rng, guild, number));
            }
        }
    }
    species
}

fn member(rng: &mut ChaCha8Rng, guild: &Guild, number: u32) -> Species {
    let most = skewed(rng, &guild.count);
    let fewest = rng.random_range(most.div_ceil(3)..=most);
    Species::new(
        format!("{} {number}", guild.name),
        skewed(rng, &guild.happiness),
    )
    .moves(rng.random_bool(guild.moving_chance))
    .dangerous(rng.random_bool(guild.danger_chance))
    .count(fewest, most)
}

/// The smaller of two draws, since modest figures are the usual ones.
fn skewed(rng: &mut ChaCha8Rng, range: &RangeInclusive<u32>) -> u32 {
    rng.random_range(range.clone())
        .min(rng.random_range(range.clone()))
}
