//! Some values against the start, on the same seeds.

use isnork_tournament::{Description, Estimate, Tally, Trial};

use crate::Comparison;

/// The start's and a challenger's results on the same trials.
pub(crate) struct Duel {
    /// The two where both finished, and then each wherever it did.
    tally: Tally,
    sign: f64,
    rounds: Vec<[u64; 3]>,
    pub trials: u64,
    /// The trials in which the start alone failed, and the challenger alone.
    pub failures: [u64; 2],
    /// Each scenario's first results, and whether any other differed.
    firsts: Vec<Option<[Option<f64>; 2]>>,
    pub has_luck: bool,
}

impl Duel {
    pub fn new(about: &Description) -> Self {
        let scenarios = about.scenarios.len();
        Self {
            tally: Tally::with_distinct_seeds(4, scenarios).within(about.bounds),
            sign: about.goal.sign(),
            rounds: vec![[0; 3]; scenarios],
            trials: 0,
            failures: [0; 2],
            firsts: vec![None; scenarios],
            has_luck: false,
        }
    }

    /// Adds a trial of the start and the challenger.
    pub fn add(&mut self, scenario: usize, trial: &Trial) {
        let values = [0, 1].map(|side| trial.outcomes[side].value);
        self.trials += 1;
        self.has_luck |= *self.firsts[scenario].get_or_insert(values) != values;
        let rounds = &mut self.rounds[scenario];
        for side in 0..2 {
            match (values[side], values[1 - side]) {
                (Some(value), other) => {
                    self.tally
                        .add(rounds[side], scenario, 2 + side, value, trial.weight);
                    rounds[side] += 1;
                    if other.is_some() {
                        self.tally
                            .add(rounds[2], scenario, side, value, trial.weight);
                    }
                }
                (None, other) => self.failures[side] += u64::from(other.is_some()),
            }
        }
        rounds[2] += u64::from(!values.contains(&None));
    }

    /// The trials of this scenario that both have finished.
    pub fn paired_rounds(&self, scenario: usize) -> u64 {
        self.rounds[scenario][2]
    }

    /// Whether this side (the challenger is 1) fails more often than the other, by McNemar's exact
    /// test at 5%.
    pub fn fails_more(&self, side: usize) -> bool {
        let (own, all) = (
            self.failures[side],
            (self.failures[0] + self.failures[1]) as f64,
        );
        let log_factorial = |count: f64| libm::lgamma(count + 1.0);
        let chance = |count: u64| {
            let ways = log_factorial(all)
                - log_factorial(count as f64)
                - log_factorial(all - count as f64);
            libm::exp(ways - all * std::f64::consts::LN_2)
        };
        (own..=all as u64).map(chance).sum::<f64>() < 0.05
    }

    /// The result in one scenario, or else over the suite. What failures leave unknown is NaN.
    pub fn comparison(&self, scenario: Option<usize>) -> Option<Comparison> {
        let share = |side| {
            Some(
                self.tally
                    .share(side, scenario)
                    .or_else(|| self.tally.share(2 + side, scenario))?
                    .mean,
            )
        };
        let (start, tuned) = (share(0), share(1));
        start.or(tuned)?;
        let mut unknown = Estimate::new(0.0, 0.0, 0.0);
        unknown.mean = f64::NAN;
        Some(Comparison {
            start: start.unwrap_or(f64::NAN),
            tuned: tuned.unwrap_or(f64::NAN),
            gain: self
                .tally
                .lead(1, 0, self.sign, scenario)
                .unwrap_or(unknown),
        })
    }

    /// The gain over its standard error, by Student's interval alone; 0 if it has none.
    pub fn z_score(&self) -> f64 {
        let lead = self.tally.student_lead(1, 0, self.sign).unwrap_or_default();
        Some(1.96 * lead.mean / (lead.mean - lead.low))
            .filter(|it| !it.is_nan())
            .unwrap_or(0.0)
    }

    /// The largest change in the share that counts as small.
    pub fn small_difference(&self, about: &Description) -> f64 {
        self.tally.small_difference(3, None, &about.terms)
    }
}
