//! The report's claims about how its players placed in their class's tournaments.
//!
//! The other players in those tournaments are lost. So the report's own strategies are ranked
//! against each other instead, and a claim only has to hold as a rough trend.

use std::cell::OnceCell;

use super::evidence::*;
use super::{Claim, Finding, Verdict};
use crate::Lineup;

pub const CLAIMS: &[Claim] = &[
    Claim::ranked(
        "combined-single",
        "Combined is in the top half of 46% of single games",
        combined_single,
    ),
    Claim::ranked(
        "combined-specialists",
        "Combined is behind the specialists in single games",
        combined_specialists,
    ),
    Claim::ranked(
        "combined-mixed",
        "Combined is weak in mixed games with large boards and many Friends",
        combined_mixed,
    ),
    Claim::ranked(
        "combined-near-average",
        "In 75% of its poor mixed placings, combined is within a standard deviation of average",
        combined_near_average,
    ),
    Claim::ranked(
        "pinkeye-mixed",
        "Pinkeye is in the top three of 40% of mixed games",
        pinkeye_mixed,
    ),
    Claim::ranked(
        "pinkeye-single",
        "Pinkeye is in the top three of 52% of single games, and the top four of 81%",
        pinkeye_single,
    ),
    Claim::ranked(
        "pinkeye-more-friends",
        "Pinkeye places better with more Friends",
        pinkeye_more_friends,
    ),
];

/// The strategies that are ranked against each other to test the student report's claims about how
/// its players placed in tournaments.
const FIELD: [&str; 12] = [
    "combined",
    "pinkeye",
    "horizontal-vertical",
    "sweeper",
    "diagonal",
    "local-spiral",
    "zigzag",
    "focused",
    "greedy",
    "weighted",
    "bees-switching",
    "bees-capped",
];

// These are indices into `FIELD`.
const COMBINED: usize = 0;
const PINKEYE: usize = 1;
const HORIZONTAL_VERTICAL: usize = 2;
const SWEEPER: usize = 3;

/// The side lengths, in cells, of the square boards on which the ranking tournaments are played.
const SIDES: [u32; 3] = [10, 20, 40];

/// The numbers of Friends with which each board is played.
const FRIEND_COUNTS: [usize; 3] = [3, 9, 30];

/// The student report says in what fraction of games a strategy placed well. A measured fraction
/// agrees with the reported fraction if the two differ by at most this much.
const TOLERANCE: f64 = 0.2;

/// The results of one tournament on one board with one number of Friends.
#[derive(Debug)]
struct Configuration {
    side: u32,
    friends: usize,
    /// The mean number of rounds of each strategy in [`FIELD`].
    means: [f64; FIELD.len()],
}

impl Configuration {
    /// Returns the rank, by fewest mean rounds, of the strategy at the index `strategy` in
    /// [`FIELD`]. The best rank is 1, and tied strategies share the better rank.
    fn place(&self, strategy: usize) -> usize {
        let own_mean = self.means[strategy];
        let ahead = self.means.iter().filter(|&&mean| mean < own_mean).count();
        ahead + 1
    }

    /// Returns whether a strategy's mean number of rounds is within one standard deviation of the
    /// average of all the strategies' means. `strategy` is an index into `FIELD`.
    fn is_near_average(&self, strategy: usize) -> bool {
        let distance = (self.means[strategy] - mean(&self.means)).abs();
        distance <= variance(&self.means).sqrt()
    }
}

/// The results of two tournaments: one in which a strategy plays every Friend (`single`), and one
/// in which its teammates' strategies are drawn at random (`mixed`). Each is played when a claim
/// first needs it, and is then cached.
#[derive(Debug)]
pub struct Rankings {
    seeds: u64,
    single: OnceCell<Vec<Configuration>>,
    mixed: OnceCell<Vec<Configuration>>,
}

impl Rankings {
    pub fn new(seeds: u64) -> Self {
        Self {
            seeds,
            single: OnceCell::new(),
            mixed: OnceCell::new(),
        }
    }

    fn single(&self) -> &[Configuration] {
        self.single.get_or_init(|| self.play(&Lineup::single()))
    }

    fn mixed(&self) -> &[Configuration] {
        self.mixed
            .get_or_init(|| self.play(&Lineup::mixed(FIELD.map(named)).expect("a pool")))
    }

    /// Plays every strategy in `FIELD` under `lineup`, and returns the mean rounds for each
    /// combination of a board size and a number of Friends.
    fn play(&self, lineup: &Lineup) -> Vec<Configuration> {
        let mut table = Vec::new();
        for side in SIDES {
            for friends in FRIEND_COUNTS {
                let setting = square_with_short_cutoff(side, friends);
                let means = FIELD.map(named).map(|tested| {
                    let rounds = |seed| lineup.game(&tested, setting, seed).finish().rounds.into();
                    mean(&sample(self.seeds, rounds))
                });
                table.push(Configuration {
                    side,
                    friends,
                    means,
                });
            }
        }
        table
    }
}

/// Tests the claim that a strategy ranks in the top `place` in a given fraction of the tournaments
/// in `table`. The claim holds if the measured fraction is within `TOLERANCE` of `reported`.
fn reaches(table: &[Configuration], strategy: usize, place: usize, reported: f64) -> Finding {
    let count = table
        .iter()
        .filter(|configuration| configuration.place(strategy) <= place)
        .count();
    let share = count as f64 / table.len() as f64;
    Verdict::holds_if((share - reported).abs() <= TOLERANCE).because(format!(
        "It is in the top {place} of {} strategies in {count} of {} settings",
        FIELD.len(),
        table.len()
    ))
}

fn combined_single(rankings: &Rankings) -> Finding {
    reaches(rankings.single(), COMBINED, FIELD.len() / 2, 0.46)
}

/// Tests whether `horizontal-vertical` or `sweeper` needs fewer rounds than `combined` in more than
/// half of the settings, in games where one strategy plays every Friend.
fn combined_specialists(rankings: &Rankings) -> Finding {
    let table = rankings.single();
    let [circler, sweeper] = [HORIZONTAL_VERTICAL, SWEEPER].map(|specialist| {
        table
            .iter()
            .filter(|configuration| configuration.means[specialist] < configuration.means[COMBINED])
            .count()
    });
    Verdict::holds_if(2 * circler.max(sweeper) > table.len()).because(format!(
        "Of {} settings, horizontal-vertical is ahead of it in {circler} and sweeper in {sweeper}",
        table.len()
    ))
}

/// Tests whether the mean rank of `combined` is in the worse half when its teammates' strategies
/// are drawn at random. The smallest board and the smallest number of Friends are left out.
fn combined_mixed(rankings: &Rankings) -> Finding {
    let mut places = Vec::new();
    for configuration in rankings.mixed() {
        if configuration.side > SIDES[0] && configuration.friends > FRIEND_COUNTS[0] {
            places.push(configuration.place(COMBINED) as f64);
        }
    }

    let middle_place = (FIELD.len() + 1) as f64 / 2.0;
    Verdict::holds_if(mean(&places) > middle_place).because(format!(
        "Mean place {:.1} of {} on 20x20 and 40x40 with 9 and 30 Friends",
        mean(&places),
        FIELD.len()
    ))
}

fn combined_near_average(rankings: &Rankings) -> Finding {
    let mut poor_placings = 0;
    let mut near_average = 0;
    for configuration in rankings.mixed() {
        if configuration.place(COMBINED) > FIELD.len() / 2 {
            poor_placings += 1;
            near_average += u32::from(configuration.is_near_average(COMBINED));
        }
    }
    if poor_placings == 0 {
        return Verdict::Unclear.because("It never places in the bottom half".to_owned());
    }

    let share = f64::from(near_average) / f64::from(poor_placings);
    Verdict::holds_if(share >= 0.75 - TOLERANCE).because(format!(
        "It is that close to the average in {near_average} of its {poor_placings} placings in the bottom half"
    ))
}

fn pinkeye_mixed(rankings: &Rankings) -> Finding {
    reaches(rankings.mixed(), PINKEYE, 3, 0.4)
}

fn pinkeye_single(rankings: &Rankings) -> Finding {
    let table = rankings.single();
    let top_three = reaches(table, PINKEYE, 3, 0.52);
    let top_four = reaches(table, PINKEYE, 4, 0.81);

    let verdict = top_three.verdict.and(top_four.verdict);
    verdict.because(format!("{}. {}", top_three.evidence, top_four.evidence))
}

fn pinkeye_more_friends(rankings: &Rankings) -> Finding {
    let [few, some, many] = FRIEND_COUNTS.map(|friends| {
        let configurations = rankings.single().iter().chain(rankings.mixed());
        let places: Vec<_> = configurations
            .filter(|configuration| configuration.friends == friends)
            .map(|configuration| configuration.place(PINKEYE) as f64)
            .collect();
        mean(&places)
    });
    Verdict::holds_if(many < few).because(format!(
        "Mean place, single and mixed: {few:.1} with 3 Friends, {some:.1} with 9, {many:.1} with 30"
    ))
}
