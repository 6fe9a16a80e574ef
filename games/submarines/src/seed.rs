//! Derives a match's random numbers from its seed, and draws the starting positions.

use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Cell, Heading, Pose, Role, Rules, rules::START_DISTANCE};

/// One purpose for which a match draws random numbers. Each purpose has its own ChaCha stream, so
/// drawing more numbers for one purpose does not change the numbers for the others.
#[derive(Clone, Copy)]
pub(crate) enum Stream {
    /// The submarines' starting cells and headings.
    Start,
    /// The frames that stations miss.
    Loss,
    /// The white noise on an audio channel.
    Noise,
    /// The choices of a computer crew at one station of one submarine.
    Operator(u8, Role),
}

impl Stream {
    /// Returns this stream's generator for the match with this seed.
    pub(crate) fn of(self, seed: u64) -> ChaCha8Rng {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        random.set_stream(match self {
            Self::Start => 0,
            Self::Loss => 1,
            Self::Noise => 2,
            Self::Operator(submarine, role) => 16 + 3 * u64::from(submarine) + role as u64,
        });
        random
    }
}

/// Returns a random element of `items`, or `None` if the slice is empty.
pub(crate) fn pick<T: Copy>(items: &[T], random: &mut ChaCha8Rng) -> Option<T> {
    if items.is_empty() {
        return None;
    }
    // Drawing a `u32` gives the same result on 32-bit and 64-bit processors.
    let index = random.random_range(0..items.len() as u32);
    Some(items[index as usize])
}

impl Rules {
    /// Returns each submarine's starting cell and heading in the match with this seed. Any two
    /// submarines start at least 4 cells apart.
    pub fn starts(self, seed: u64) -> Vec<Pose> {
        let mut random = Stream::Start.of(seed);
        let mut poses: Vec<Pose> = Vec::new();
        while poses.len() < self.submarines().into() {
            let is_far_enough = |cell: &Cell| {
                poses
                    .iter()
                    .all(|pose| pose.cell.distance(*cell) >= START_DISTANCE)
            };
            let free: Vec<Cell> = Cell::all().filter(is_far_enough).collect();
            let cell = pick(&free, &mut random);
            let heading = pick(&Heading::ALL, &mut random);
            match (cell, heading) {
                (Some(cell), Some(heading)) => poses.push(Pose { cell, heading }),
                // The submarines placed so far leave no room for another, so start again.
                _ => poses.clear(),
            }
        }
        poses
    }
}
