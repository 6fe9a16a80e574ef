//! The crate's integration tests. This file has what they share: a toy game whose true shares are
//! known, and a few helpers.

mod comparisons;
mod examples;
mod failures;
mod folders;
mod intervals;
mod late;
mod paired_test;
mod rankings;
mod results;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use isnork_parameters::{Parameter, Space};
use isnork_tournament::{
    Candidate, Description, Estimate, Goal, Objective, Outcome, Scenario, Standing, Standings,
    Terms, Trial,
};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// A game in which a candidate's true share is its `skill`, in every scenario that has a prize.
///
/// Three strategies misbehave. On seed 3, `panicky` panics and `undefined` scores NaN. `shy` takes
/// part in only half of the trials.
struct Toy {
    goal: Goal,
    /// The mean weight of a trial in each scenario.
    prizes: Vec<f64>,
    /// An amount that is added to every share, to imitate a change to the game.
    bonus: f64,
    /// The number of trials that have been played.
    trials: AtomicU64,
    /// The index of the trial in which the game raises `stop_flag`, to imitate an interrupt.
    stop_at_trial: Option<u64>,
    stop_flag: Arc<AtomicBool>,
}

impl Toy {
    fn new(prizes: &[f64]) -> Self {
        Self {
            goal: Goal::Raise,
            prizes: prizes.to_vec(),
            bonus: 0.0,
            trials: AtomicU64::new(0),
            stop_at_trial: None,
            stop_flag: Arc::default(),
        }
    }
}

impl Objective for Toy {
    fn describe(&self) -> Description {
        let scenarios = self.prizes.iter().enumerate().map(|(index, prize)| {
            Scenario::new(format!("pond {index}"))
                .setting("pond", index)
                .fact(format!("pond {index}"), prize)
        });
        Description::new("Toy", self.goal, scenarios)
            .terms(Terms::new("dive", "score", "share").weight("ceiling"))
            .columns(["odd"])
    }

    fn evaluate(&self, candidates: &[Candidate], scenario: usize, seed: u64) -> Trial {
        let trial = self.trials.fetch_add(1, Ordering::SeqCst);
        if self.stop_at_trial == Some(trial) {
            interrupt(&self.stop_flag);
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

/// Raises a run's stop flag, after a pause in which the run can receive the trials so far.
fn interrupt(stop_flag: &AtomicBool) {
    std::thread::sleep(Duration::from_millis(200));
    stop_flag.store(true, Ordering::SeqCst);
}

/// Returns an entry for the [`Toy`] game.
fn entry(strategy: &str, skill: f64) -> Candidate {
    let space = Space::new([Parameter::real("skill", 0.0..=1.0, skill)]).unwrap();
    Candidate::new(strategy, space.defaults())
}

/// Returns two entries for the [`Toy`] game, whose true shares differ by 0.1.
fn pair() -> [Candidate; 2] {
    [entry("weak", 0.4), entry("strong", 0.5)]
}

/// Returns the entries' labels, with the best entry first.
fn labels(standings: &Standings) -> Vec<&str> {
    standings
        .entries
        .iter()
        .map(|entry| entry.candidate.label.as_str())
        .collect()
}

/// Returns the index in the standings of the entry with this label.
fn position(standings: &Standings, label: &str) -> usize {
    let labels = labels(standings);
    labels.iter().position(|&other| other == label).unwrap()
}

/// Returns the results of the entry with this label.
fn find<'a>(standings: &'a Standings, label: &str) -> &'a Standing {
    &standings.entries[position(standings, label)]
}

/// Returns whether there is an estimate, and its confidence interval contains the true value.
fn covers(estimate: Option<Estimate>, truth: f64) -> bool {
    estimate.is_some_and(|estimate| (estimate.low..=estimate.high).contains(&truth))
}
