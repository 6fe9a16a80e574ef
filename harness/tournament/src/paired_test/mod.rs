//! The sequential paired test that decides whether a new player is better than an old one.
//!
//! `compare` and the tuner's final test both use it. The two players play the same seeds, and the
//! caller looks at the results from time to time to see whether it may stop. Looking repeatedly at
//! an ordinary confidence interval would give too many false alarms, so early looks use a
//! confidence sequence, which holds at all looks at once.

mod failures;

use self::failures::Failures;
use crate::{Description, Estimate, Tally, Trial};

/// The chance that the confidence interval of the gain ever excludes the true gain, however often
/// the results are checked during a test.
const RISK: f64 = 0.05;
/// The weight, in seeds, of the prior in Robbins's normal mixture, which gives confidence intervals
/// that stay valid when checked repeatedly. They are tightest at about ten times this many seeds.
const PRIOR_SEEDS: f64 = 8.0;
/// The 97.5% point of the normal distribution, on which an ordinary 95% interval rests.
const ORDINARY_Z: f64 = 1.96;
/// A test with a fixed number of trials stops early for its gain only if the gain is over this many
/// times the half-width of its interval. Such a stop is almost never wrong, so the interval after
/// the last trial needs no correction (the Haybittle–Peto rule).
const OVERWHELMING: f64 = 3.0;

/// How long a [`PairedTest`] may go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Horizon {
    /// The test has no fixed end. It always uses a confidence sequence, which is an interval that
    /// is wide enough to stay valid however often the results are checked.
    Open,
    /// The test ends after this many trials at the latest. After the last trial it uses an ordinary
    /// 95% interval, which is narrower than the intervals that allow for stopping early.
    Fixed(u64),
}

/// One of the two players in a [`PairedTest`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// The player to beat.
    Old,
    /// The challenger.
    New,
}

/// What dives from outside a [`PairedTest`], such as a tuner's search, have shown about the game.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Background {
    /// Whether those dives depended on their seeds.
    pub luck: Luck,
    /// The size, in shares, of the worst rare disaster that may strike the new player. It is 0 if
    /// no disaster was seen.
    pub disaster: f64,
}

/// Whether a player's result depends on the seed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Luck {
    /// There is no evidence either way.
    #[default]
    Unknown,
    /// The same player has got different results from different seeds.
    Seen,
    /// Many dives could have shown an effect of the seed, and none did.
    Absent,
}

/// The results of the old and the new player in one trial. Each array has the old player first.
#[derive(Clone, Copy, Debug)]
pub struct Pair {
    /// The index of the scenario.
    pub scenario: usize,
    /// The seed that both players played.
    pub seed: u64,
    /// The weight of the trial, against which its values are measured.
    pub weight: f64,
    /// The value that each dive counts as. A failed dive has one only if the game played it out.
    pub values: [Option<f64>; 2],
    /// Whether each dive failed.
    pub failed: [bool; 2],
}

impl Pair {
    /// Creates a pair from a trial whose outcomes are the old player's and then the new player's. A
    /// failed dive gets no value.
    pub fn new(scenario: usize, seed: u64, trial: &Trial) -> Self {
        let values = [trial.outcomes[0].value, trial.outcomes[1].value];
        Self {
            scenario,
            seed,
            weight: trial.weight,
            values,
            failed: values.map(|value| value.is_none()),
        }
    }
}

/// The interim result of a [`PairedTest`], from the trials so far. A caller checks it to decide
/// whether to stop.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Look {
    /// How much better the new player did, with a 95% interval that allows for the repeated looks
    /// and for rare disasters. There is no gain until both players have a value in the same trial.
    pub gain: Option<Estimate>,
    /// The player that clearly fails more often than the other, if one does.
    pub fails_more: Option<Side>,
    /// Whether the new player has failed more often, but not yet clearly so. The gain then comes
    /// from the dives that survived, and must not end the test in the new player's favour.
    pub new_may_fail_more: bool,
    /// Whether the players' results have so far been the same on every seed, but too few trials
    /// have been played to be sure. A few more may show that the gain has no uncertainty at all.
    pub may_become_exact: bool,
    /// Whether a test with a fixed horizon should stop, because it has reached its last trial or
    /// because more trials would not change its result.
    pub is_settled: bool,
}

/// A sequential test of a new player against an old one, on paired seeds.
///
/// The independent unit is the seed. Give every trial a seed of its own, or else build the test
/// with [`with_shared_seeds`](Self::with_shared_seeds).
///
/// ```
/// use isnork_tournament::{Description, Goal, Horizon, Outcome, Pair, PairedTest, Scenario, Trial};
///
/// let about = Description::new("Dice", Goal::Raise, [Scenario::new("one die")]);
/// let mut test = PairedTest::new(&about, Horizon::Fixed(100));
/// for seed in 0..100 {
///     let (old, new) = ((seed % 6) as f64, (seed % 5) as f64 + 2.0);
///     let trial = Trial::new(vec![Outcome::new(old), Outcome::new(new)]);
///     test.add(Pair::new(0, seed, &trial));
/// }
///
/// let look = test.look();
/// assert!(look.is_settled && look.gain.unwrap().low > 0.0);
/// ```
#[derive(Clone, Debug)]
pub struct PairedTest {
    about: Description,
    horizon: Horizon,
    background: Background,
    scenarios_share_seeds: bool,
    /// The trials in which both players have a value.
    paired: Tally,
    /// Every dive that has a value, even if the other player's dive in that trial has none. It
    /// gives a player a share even if its rival always fails.
    unpaired: Tally,
    by_scenario: Vec<ScenarioRecord>,
    failures: Failures,
    trials: u64,
    /// The number of trials in which both players got exactly the same values as in the first trial
    /// of that scenario.
    repeats: u64,
    /// The smallest value so far of the new player's share minus the old player's in a single
    /// trial.
    least_difference: f64,
    greatest_difference: f64,
}

/// What a [`PairedTest`] remembers of one scenario.
#[derive(Clone, Copy, Debug, Default)]
struct ScenarioRecord {
    trials: u64,
    first_values: Option<[Option<f64>; 2]>,
}

impl PairedTest {
    /// This many dives that repeat an earlier result exactly show that the seed does not matter.
    /// By the rule of three, they rule out an effect on more than 1 seed in 10.
    pub const CONVINCING_REPEATS: u64 = 30;

    /// The number of trials that a test should play before it ends in the new player's favour. If
    /// none of them fails, the player's failure rate is below 1 in 5 with 95% confidence.
    pub const TRIALS_TO_SEE_FAILURES: u64 = 15;

    /// Starts a test in which every trial has a seed of its own.
    pub fn new(about: &Description, horizon: Horizon) -> Self {
        let scenarios = about.scenarios.len();
        let tally = Tally::with_distinct_seeds(2, scenarios).within(about.bounds);
        Self {
            about: about.clone(),
            horizon,
            background: Background::default(),
            scenarios_share_seeds: false,
            paired: tally.clone(),
            unpaired: tally,
            by_scenario: vec![ScenarioRecord::default(); scenarios],
            failures: Failures::default(),
            trials: 0,
            repeats: 0,
            least_difference: f64::INFINITY,
            greatest_difference: f64::NEG_INFINITY,
        }
    }

    /// Starts a test that plays every scenario on each seed. Call `look` only when every scenario
    /// has been played equally often.
    pub fn with_shared_seeds(about: &Description, horizon: Horizon) -> Self {
        let tally = Tally::with_shared_seeds(2, about.scenarios.len()).within(about.bounds);
        Self {
            scenarios_share_seeds: true,
            paired: tally.clone(),
            unpaired: tally,
            ..Self::new(about, horizon)
        }
    }

    /// Gives the test what is known from dives outside it: whether results depend on the seed, and
    /// how large a rare disaster can be.
    #[must_use]
    pub fn knowing(self, background: Background) -> Self {
        Self { background, ..self }
    }

    /// Adds one trial.
    pub fn add(&mut self, pair: Pair) {
        let Pair {
            scenario, weight, ..
        } = pair;
        self.trials += 1;
        self.failures.add(pair.seed, pair.failed);

        let record = &mut self.by_scenario[scenario];
        let round = record.trials;
        record.trials += 1;
        match record.first_values {
            None => record.first_values = Some(pair.values),
            Some(first) if first == pair.values => self.repeats += 1,
            Some(_) => self.background.luck = Luck::Seen,
        }

        for (side, value) in pair.values.into_iter().enumerate() {
            if let Some(value) = value {
                self.unpaired.add(round, scenario, side, value, weight);
            }
        }
        if let [Some(old), Some(new)] = pair.values {
            self.paired.add(round, scenario, 0, old, weight);
            self.paired.add(round, scenario, 1, new, weight);
            if weight > 0.0 {
                let difference = (new - old) / weight;
                self.least_difference = self.least_difference.min(difference);
                self.greatest_difference = self.greatest_difference.max(difference);
            }
        }
    }

    /// Returns the number of trials so far.
    pub fn trials(&self) -> u64 {
        self.trials
    }

    /// Returns the number of trials so far in one scenario.
    pub fn trials_in(&self, scenario: usize) -> u64 {
        self.by_scenario[scenario].trials
    }

    /// Returns the number of seeds on which this player failed more often than the other. Where a
    /// seed is played once, those are the trials in which this player alone failed.
    pub fn lone_failures(&self, side: Side) -> u64 {
        self.failures.count(side)
    }

    /// Returns a player's share of one scenario, or of the suite if `scenario` is `None`. The share
    /// comes from the trials in which both players have a value, or from the player's own dives if
    /// there are no such trials.
    pub fn share(&self, side: Side, scenario: Option<usize>) -> Option<f64> {
        let paired = self.paired.share(side as usize, scenario);
        let share = paired.or_else(|| self.unpaired.share(side as usize, scenario))?;
        Some(share.mean)
    }

    /// Returns the new player's gain in one scenario, or in the suite if `scenario` is `None`. Its
    /// ordinary 95% interval is not valid for deciding when to stop, so use [`Self::look`] for
    /// that.
    pub fn gain(&self, scenario: Option<usize>) -> Option<Estimate> {
        let mut gain = self.paired.lead(1, 0, self.about.goal.sign(), scenario)?;
        if self.is_exact() {
            gain.low = gain.mean;
            gain.high = gain.mean;
            gain.few_differ = None;
        }
        Some(gain)
    }

    /// Returns the largest difference from this player's share that counts as small. That is 0.02
    /// if the measure is a percentage, and otherwise a fifth of the standard deviation of its
    /// dives.
    pub fn small_difference(&self, side: Side) -> f64 {
        self.unpaired
            .small_difference(side as usize, None, &self.about.terms)
    }

    /// Evaluates the trials so far: the new player's gain, whether either player fails more often,
    /// and whether the test should stop.
    pub fn look(&self) -> Look {
        let is_last = matches!(self.horizon, Horizon::Fixed(most) if self.trials >= most);
        let fails_more = match self.horizon {
            Horizon::Open => self.failures.clear_at_any_look(RISK),
            Horizon::Fixed(_) if is_last => self.failures.clear_at_last_look(),
            Horizon::Fixed(_) => self.failures.clear_before_last_look(),
        };
        let new_may_fail_more = self.failures.new_may_fail_more(self.seeds());
        let may_become_exact = self.has_only_repeats() && !self.is_exact();

        let mut gain = self.gain(None);
        let mut is_overwhelming = gain.is_none() && fails_more == Some(Side::Old);
        if self.is_exact() {
            is_overwhelming = true;
        } else if let Some(gain) = &mut gain {
            if is_last {
                let lowest = gain.mean - self.rule_of_three(self.background.disaster);
                gain.low = gain.low.min(lowest);
            } else {
                let z = self.sequence_z();
                let below = (gain.mean - gain.low) * z / ORDINARY_Z;
                let above = (gain.high - gain.mean) * z / ORDINARY_Z;
                let unseen = self.rule_of_three(self.possible_disaster());
                is_overwhelming =
                    gain.mean.abs() > unseen.max(OVERWHELMING * below.midpoint(above));
                gain.low = gain.mean - below.max(unseen);
                gain.high = gain.mean + above.max(unseen);
            }
        }

        let is_settled = is_last
            || fails_more == Some(Side::New)
            || is_overwhelming && !new_may_fail_more && !may_become_exact;
        Look {
            gain,
            fails_more,
            new_may_fail_more,
            may_become_exact,
            is_settled,
        }
    }

    /// Returns the number of independent seeds so far.
    fn seeds(&self) -> f64 {
        if self.scenarios_share_seeds {
            self.trials as f64 / self.by_scenario.len() as f64
        } else {
            self.trials as f64
        }
    }

    /// Returns the half-width of the confidence sequence in standard errors, from Robbins's normal
    /// mixture.
    fn sequence_z(&self) -> f64 {
        let prior_part = PRIOR_SEEDS / self.seeds();
        let boundary = libm::log((1.0 + self.seeds() / PRIOR_SEEDS) / (RISK * RISK));
        ((1.0 + prior_part) * boundary).sqrt()
    }

    /// Returns how far disasters of this size could move the mean although the test has met none.
    /// An event that has not happened in n trials may still have a chance of 3 / n.
    fn rule_of_three(&self, disaster: f64) -> f64 {
        3.0 * disaster / self.trials as f64
    }

    /// Returns the size, in shares, of the rare disaster that the gain's interval allows for before
    /// the last trial. That is the game's whole range of shares, or else the range of the
    /// differences seen between the players. It is never less than the disaster known from outside
    /// the test.
    fn possible_disaster(&self) -> f64 {
        let [least, most] = self.about.bounds;
        let range = match (self.about.floor.or(least), most) {
            (Some(least), Some(most)) => most - least,
            _ => self.greatest_difference - self.least_difference,
        };
        range.max(self.background.disaster)
    }

    /// Returns whether some scenario has been played again, and no result has ever depended on its
    /// seed. This is always false in a game with bounds, where results often tie at a bound by luck.
    fn has_only_repeats(&self) -> bool {
        self.about.bounds == [None, None] && self.background.luck != Luck::Seen && self.repeats > 0
    }

    /// Returns whether the players ignore their seeds, so that the gain is known exactly.
    fn is_exact(&self) -> bool {
        let is_convincing =
            self.background.luck == Luck::Absent || self.repeats >= Self::CONVINCING_REPEATS;
        self.has_only_repeats()
            && is_convincing
            && self.by_scenario.iter().all(|record| record.trials > 0)
    }
}
