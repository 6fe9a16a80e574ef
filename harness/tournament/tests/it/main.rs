//! Tournaments on a toy game whose true shares are known.

mod comparisons;
mod failures;
mod folders;
mod intervals;
mod late;
mod paired_test;
mod rankings;
mod results;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use isnork_parameters::{Parameter, Space};
use isnork_tournament::{Candidate, Description, Goal, Objective, Outcome, Scenario, Terms, Trial};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A candidate's true share is its `skill`, in every scenario that has a prize.
struct Toy {
    goal: Goal,
    prizes: Vec<f64>,
    bonus: f64,
    trials: AtomicU64,
    /// The flag is raised in the trial with this number.
    stop: (u64, Arc<AtomicBool>),
}

impl Toy {
    fn new(prizes: &[f64]) -> Self {
        let (prizes, stop) = (prizes.to_vec(), (u64::MAX, Arc::default()));
        Self {
            goal: Goal::Raise,
            prizes,
            bonus: 0.0,
            trials: 0.into(),
            stop,
        }
    }
}

impl Objective for Toy {
    fn describe(&self) -> Description {
        let scenario = |(index, prize)| {
            Scenario::new(format!("pond {index}"))
                .setting("pond", index)
                .fact(format!("pond {index}"), prize)
        };
        Description::new(
            "Toy",
            self.goal,
            self.prizes.iter().enumerate().map(scenario),
        )
        .terms(Terms::new("dive", "score", "share").weight("ceiling"))
        .columns(["odd"])
    }

    fn evaluate(&self, candidates: &[Candidate], scenario: usize, seed: u64) -> Trial {
        if self.trials.fetch_add(1, Ordering::SeqCst) == self.stop.0 {
            // Long enough for the trials so far to be delivered.
            std::thread::sleep(std::time::Duration::from_millis(200));
            self.stop.1.store(true, Ordering::SeqCst);
        }
        // A seed's luck is the same in every scenario, as when scenarios share an ocean.
        let mut generator = ChaCha8Rng::seed_from_u64(seed);
        let weight = self.prizes[scenario] * generator.random_range(0.5..1.5);
        let luck = generator.random_range(-0.5..0.5);
        let play = |candidate: &Candidate| {
            let share = candidate.values.real("skill") + luck + generator.random_range(-0.1..0.1);
            match candidate.strategy.as_str() {
                "panicky" if seed == 3 => panic!("lost my mask"),
                "undefined" if seed == 3 => Outcome::new(f64::NAN),
                "shy" if generator.random() => Outcome::absent(),
                _ => Outcome::new((share + self.bonus) * weight).columns([(seed % 2) as f64]),
            }
        };
        Trial::new(candidates.iter().map(play).collect()).weight(weight)
    }

    fn command(&self, candidate: &Candidate, scenario: usize, seed: u64) -> String {
        format!("toy {} {scenario} {seed}", candidate.strategy)
    }
}

fn entry(strategy: &str, skill: f64) -> Candidate {
    Candidate::new(
        strategy,
        Space::new([Parameter::real("skill", 0.0..=1.0, skill)])
            .unwrap()
            .defaults(),
    )
}

fn pair() -> [Candidate; 2] {
    [entry("weak", 0.4), entry("strong", 0.5)]
}
